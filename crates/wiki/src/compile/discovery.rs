//! A run's terms: those in `terms.yaml`, and the new ones that it appends.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use rayon::prelude::*;

use crate::{
    bundle::{Change, Folder, TERMS_FILE, Transaction, lock::Manifest},
    corpus::Source,
    plan::{
        naming::Name,
        topics::{self, Term, Terms, phrase_key},
    },
    wording::{self, Session},
};

pub(super) struct Discovery {
    pub(super) terms: Terms,
    pub(super) manifest: Manifest,
    pub(super) is_new_file: bool,
    pub(super) added: Vec<String>,
    pub(super) warning: Option<Diagnostic>,
}

impl Discovery {
    pub(super) fn read(folder: &Folder, mut manifest: Manifest) -> Result<Self> {
        let parse =
            |text| Terms::parse(text).map_err(|error| error.in_file(folder.name_of(TERMS_FILE)));
        let terms = folder.read_text(TERMS_FILE)?.map(parse).transpose()?;
        let is_new_file = terms.is_none();
        if is_new_file {
            manifest.discovered.clear();
        }
        Ok(Self {
            terms: terms.unwrap_or_else(Terms::new_file),
            manifest,
            is_new_file,
            added: Vec::new(),
            warning: None,
        })
    }

    /// Appends the terms that a model and the rule propose, except those that the wiki has ever had.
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
        let ask = |session| {
            wording::terms::propose(
                session,
                sources,
                &titles,
                &self.terms,
                &self.manifest.discovered,
            )
        };
        let mut new = by_model.map(ask).unwrap_or_default();
        if by_rule {
            new.extend(
                topics::discover(sources, &titles)
                    .iter()
                    .map(|term| Term::new(term)),
            );
        }

        let languages: BTreeSet<_> = sources
            .iter()
            .map(|source| source.document.language)
            .collect();
        let keys = |phrase: &str| {
            languages
                .iter()
                .map(|language| (*language, phrase_key(phrase, *language)))
                .collect::<Vec<_>>()
        };
        let unwanted = self
            .terms
            .ignore
            .iter()
            .chain(&self.manifest.discovered)
            .map(String::as_str);
        let mut known: BTreeSet<_> = self
            .terms
            .terms
            .iter()
            .flat_map(Term::spellings)
            .chain(unwanted)
            .flat_map(keys)
            .collect();
        let mut is_new = |spelling: &String| {
            keys(spelling)
                .into_iter()
                .filter(|key| !known.insert(key.clone()))
                .count()
                == 0
        };
        new.retain_mut(|term| {
            let is_kept = is_new(&term.term);
            term.aliases.retain(|alias| is_kept && is_new(alias));
            is_kept
        });
        if new.is_empty() {
            return;
        }
        match self.terms.with_appended(&new) {
            Ok(extended) => {
                self.terms = extended;
                self.added = new.into_iter().map(|term| term.term).collect();
                self.manifest.discovered.extend(self.added.iter().cloned());
            }
            Err(warning) => self.warning = Some(warning),
        }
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
