//! Reads a run's terms from `terms.yaml`, and appends the new ones that it discovers.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::Language;
use rayon::prelude::*;

use crate::{
    bundle::{Change, Folder, TERMS_FILE, Transaction, conflict, lock::Manifest},
    corpus::{self, Source},
    plan::{
        naming::Name,
        topics::{self, Term, Terms, phrase_key},
    },
    wording::{self, Session, TermAdvice},
};

pub(super) struct Discovery {
    pub(super) terms: Terms,
    pub(super) manifest: Manifest,
    /// Whether the wiki has no `terms.yaml` yet. Deleting the file starts discovery afresh.
    pub(super) is_new_file: bool,
    /// The terms that this run appends.
    pub(super) added: Vec<String>,
    /// What a person should look at in `terms.yaml`.
    pub(super) warnings: Vec<Diagnostic>,
}

impl Discovery {
    pub(super) fn read(folder: &Folder, mut manifest: Manifest) -> Result<Self> {
        let parse = |text: String| {
            let has_conflict = conflict::is_in(&text);
            let terms = Terms::parse(text).map_err(|it| it.in_file(folder.name_of(TERMS_FILE)));
            match terms {
                Err(error) if has_conflict => Err(error.with_hint(conflict::HINT)),
                terms => terms,
            }
        };
        let terms = folder.read_text(TERMS_FILE)?.map(parse).transpose()?;
        let is_new_file = terms.is_none();
        if is_new_file {
            manifest.discovered.clear();
        }
        let terms = terms.unwrap_or_else(Terms::new_file);
        Ok(Self {
            warnings: terms.repetitions(),
            terms,
            manifest,
            is_new_file,
            added: Vec::new(),
        })
    }

    /// Appends the terms that a model and the rule propose, except those that the wiki has ever
    /// had.
    pub(super) fn extend(
        &mut self,
        sources: &[Source],
        by_rule: bool,
        by_model: Option<&mut Session<'_>>,
    ) {
        if !by_rule && by_model.is_none() {
            return;
        }
        let titles: Vec<_> = sources
            .par_iter()
            .map(|source| Name::of(source).term)
            .collect();
        // Every term that was ever discovered takes up room. So neither a release with other rules
        // nor deleting terms brings a second set of them.
        let limit = topics::max_discovered(sources.len());
        let room = limit.saturating_sub(self.manifest.discovered.len());
        log::debug!("the wiki has room for {room} of {limit} discovered terms");
        let mut candidates = Vec::new();
        if room > 0 || by_model.is_some() {
            candidates = topics::discover(sources, &titles);
        }
        let mut advice = TermAdvice::default();
        if let Some(session) = by_model {
            let best = &candidates[..limit.min(candidates.len())];
            let discovered = &self.manifest.discovered;
            advice =
                wording::propose_terms(session, sources, &titles, &self.terms, discovered, best);
        }
        self.warnings.extend(self.doubts(&advice.ignore));

        let mut known = self.known_phrases(sources);
        let mut new = Vec::new();
        for mut term in advice.terms {
            if known.insert(&term.term) {
                term.aliases.retain(|alias| known.insert(alias));
                new.push(term);
            }
        }
        if by_rule {
            for term in best_unknown(candidates, room, &mut known) {
                if advice.ignore.contains(&term.term) {
                    // It counts as deleted, so that no later run proposes it.
                    self.manifest.discovered.insert(term.term);
                } else {
                    new.push(term);
                }
            }
        }
        log::debug!("discovered {} new terms", new.len());
        if new.is_empty() {
            return;
        }
        match self.terms.with_appended(&new) {
            Ok(extended) => {
                self.terms = extended;
                self.added = new.into_iter().map(|term| term.term).collect();
                self.manifest.discovered.extend(self.added.iter().cloned());
            }
            Err(warning) => self.warnings.push(warning),
        }
    }

    /// A warning about those of the `unwanted` terms that were discovered earlier and are still
    /// listed. They have pages by now, so only a person may remove them.
    fn doubts(&self, unwanted: &BTreeSet<String>) -> Option<Diagnostic> {
        let listed = self.terms.terms.iter().map(|it| it.term.as_str());
        let doubted: Vec<_> = listed
            .filter(|term| unwanted.contains(*term) && self.manifest.discovered.contains(*term))
            .collect();
        if doubted.is_empty() {
            return None;
        }
        let message = format!("the model would ignore: {}", doubted.join(", "));
        Some(Diagnostic::warning("doubtful-term", message).with_hint("delete them if you agree"))
    }

    /// The terms and aliases that are listed, ignored or deleted.
    fn known_phrases(&self, sources: &[Source]) -> PhraseSet {
        let mut known = PhraseSet {
            languages: corpus::languages(sources),
            keys: BTreeSet::new(),
        };
        for spelling in self.terms.terms.iter().flat_map(Term::spellings) {
            known.insert(spelling);
        }
        for unwanted in self.terms.ignore.iter().chain(&self.manifest.discovered) {
            known.insert(unwanted);
        }
        known
    }

    pub(super) fn stage(&self, transaction: &Transaction<'_>) -> Result<Option<Change>> {
        let is_changed = self.is_new_file || !self.added.is_empty();
        if is_changed {
            transaction.stage(TERMS_FILE, Some(&self.terms.text), true)
        } else {
            Ok(None)
        }
    }
}

/// The first `room` of the `candidates` that are not `known`, in alphabetical order.
fn best_unknown(mut candidates: Vec<Term>, room: usize, known: &mut PhraseSet) -> Vec<Term> {
    // A subject that is known by one of its names must not get a second page under another.
    candidates.retain(|term| {
        let new_names = term.spellings().filter(|name| known.insert(name)).count();
        new_names == term.spellings().count()
    });
    candidates.truncate(room);
    candidates.sort_by_key(|term| term.term.to_lowercase());
    candidates
}

/// A set of phrases in which a singular and its plural are the same.
struct PhraseSet {
    languages: BTreeSet<Language>,
    keys: BTreeSet<(Language, Vec<String>)>,
}

impl PhraseSet {
    /// Adds a phrase, and returns whether it is new in every language.
    fn insert(&mut self, phrase: &str) -> bool {
        let mut is_new = true;
        for &language in &self.languages {
            is_new &= self.keys.insert((language, phrase_key(phrase, language)));
        }
        is_new
    }
}
