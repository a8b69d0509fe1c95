//! Asks a model for terms, for `--discover`. They reach the wiki's structure only through
//! `terms.yaml`, which people review.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use diagnostic::Diagnostic;
use evidence::{Language, Text, length_in_words, words};
use model::{Fault, Message, Schema, Task};
use project::RelPathBuf;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sources::{slug::slug, vocabulary};

use super::{REFUSED, Session, reason_to_give_up, session::ShowsSources};
use crate::{
    corpus::{self, Source},
    plan::topics::{self, Term, Terms},
};

/// The room for all outlines together.
const OUTLINE_BYTES: usize = 20_000;
/// A shorter outline says too little, so a large corpus is sampled instead.
const MIN_OUTLINE_BYTES: usize = 80;
/// How many of the listed terms a request names, so that the model does not propose them again.
const MAX_KNOWN_TERMS: usize = 200;
const OUTPUT_TOKENS: u64 = 3000;
/// The signs that a term may have beside letters and digits.
const TERM_SIGNS: &str = " -_./+#'";

const MAX_TERM_WORDS: usize = 5;
/// A topic gathers from several sources, so a term must occur in this many.
const MIN_SOURCES: usize = 2;

static SCHEMA: LazyLock<Schema<Proposals>> = LazyLock::new(Schema::default);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposals {
    #[schemars(length(max = 100))]
    terms: Vec<Proposal>,
    #[serde(default)]
    ignore: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposal {
    term: String,
    #[schemars(length(max = 10))]
    aliases: Vec<String>,
}

#[derive(Serialize)]
struct TermsRequest<'a> {
    documents: &'a [String],
    known: &'a [&'a str],
    candidates: &'a [&'a str],
    problems: Vec<String>,
}

struct TermsTask<'a> {
    sources: &'a [Source],
    outlines: Vec<String>,
    known: Vec<&'a str>,
    candidates: Vec<&'a str>,
    proposals: Proposals,
}

/// What a model has said about a wiki's terms, as far as it has passed the checks.
#[derive(Default)]
pub(crate) struct TermAdvice {
    /// The terms that several sources use, with the aliases that some source uses.
    pub(crate) terms: Vec<Term>,
    /// The candidates that no reader would look up.
    pub(crate) ignore: BTreeSet<String>,
}

impl ShowsSources for TermsTask<'_> {
    fn shown_sources(&self) -> BTreeSet<RelPathBuf> {
        self.sources
            .iter()
            .filter(|source| !source.is_protected)
            .map(|source| source.path.clone())
            .collect()
    }
}

impl Task for TermsTask<'_> {
    type Answer = Proposals;

    fn phase(&self) -> &'static str {
        "terms"
    }

    fn schema(&self) -> &'static Schema<Proposals> {
        &SCHEMA
    }

    fn messages(&self, faults: &[Fault]) -> Vec<Message> {
        let request = TermsRequest {
            documents: &self.outlines,
            known: &self.known,
            candidates: &self.candidates,
            problems: faults.iter().map(Fault::to_string).collect(),
        };
        Message::instructions_and_data(include_str!("prompts/terms.txt"), &request)
    }

    fn output_tokens(&self) -> u64 {
        OUTPUT_TOKENS
    }

    fn judge(&mut self, answer: Proposals) -> Vec<Fault> {
        self.proposals = answer;
        Vec::new()
    }
}

/// Asks for further terms, and for a verdict on the `candidates`, which the rule has found.
/// Terms that were `discovered` do not count as known, so that asking twice is the same request.
pub(crate) fn propose_terms(
    session: &mut Session<'_>,
    sources: &[Source],
    titles: &[String],
    terms: &Terms,
    discovered: &BTreeSet<String>,
    candidates: &[Term],
) -> TermAdvice {
    let known = terms
        .terms
        .iter()
        .map(|term| &term.term)
        .filter(|term| !discovered.contains(*term))
        .chain(&terms.ignore);
    let task = TermsTask {
        sources,
        outlines: outlines(sources, titles),
        known: known.map(String::as_str).take(MAX_KNOWN_TERMS).collect(),
        candidates: candidates.iter().map(|it| it.term.as_str()).collect(),
        proposals: Proposals::default(),
    };
    let mut ended = session.run("Asking for terms", vec![task], |task, ending| {
        (task.proposals, reason_to_give_up(ending, false))
    });
    let Some((proposals, failure)) = ended.pop() else {
        return TermAdvice::default();
    };
    if let Some(reason) = failure {
        session.diagnostics.push(Diagnostic::warning(
            REFUSED,
            format!("the model gave no terms: {reason}"),
        ));
    }
    let mut ignore = BTreeSet::from_iter(proposals.ignore);
    ignore.retain(|name| candidates.iter().any(|it| it.term == *name));
    TermAdvice {
        terms: usable_terms(&proposals.terms, sources, titles),
        ignore,
    }
}

fn usable_terms(proposals: &[Proposal], sources: &[Source], titles: &[String]) -> Vec<Term> {
    let mut spellings = Vec::new();
    for proposal in proposals {
        spellings.push(proposal.term.as_str());
        spellings.extend(proposal.aliases.iter().map(String::as_str));
    }
    let counts: BTreeMap<_, _> = spellings
        .iter()
        .copied()
        .zip(topics::sources_using(sources, &spellings))
        .collect();
    let languages = corpus::languages(sources);
    let is_usable = |spelling: &str, min_sources: usize| {
        is_plain_phrase(spelling, &languages) && counts[spelling] >= min_sources
    };
    // An alias that titles a source would merge two pages, which is a person's decision.
    let page_names: BTreeSet<_> = titles.iter().map(|title| slug(title)).collect();
    let mut terms = Vec::new();
    for proposal in proposals {
        if !is_usable(&proposal.term, MIN_SOURCES) {
            continue;
        }
        let mut term = Term::new(&proposal.term);
        for alias in &proposal.aliases {
            if is_usable(alias, 1) && !page_names.contains(&slug(alias)) {
                term.aliases.push(Term::new(alias).term);
            }
        }
        terms.push(term);
    }
    terms
}

/// Whether `spelling` is a few ordinary words, of which at least one is no stop word.
fn is_plain_phrase(spelling: &str, languages: &BTreeSet<Language>) -> bool {
    let has_plain_signs = spelling
        .chars()
        .all(|sign| evidence::is_word_character(sign) || TERM_SIGNS.contains(sign));
    let has_content = words(spelling).any(|word| {
        let word = word.text.to_lowercase();
        !languages
            .iter()
            .any(|language| language.is_stop_word(&word))
    });
    length_in_words(spelling) <= MAX_TERM_WORDS && has_plain_signs && has_content
}

/// A line for each source, or for an even sample of them, with its title and headings.
fn outlines(sources: &[Source], titles: &[String]) -> Vec<String> {
    let room = (OUTLINE_BYTES / sources.len().max(1)).max(MIN_OUTLINE_BYTES);
    let outline = |(source, title): (&Source, &String)| {
        let headings = source
            .document
            .sections
            .iter()
            .filter_map(|section| section.headings.last())
            .map(Text::plain);
        let mut parts = vec![title.as_str()];
        parts.extend(headings.filter(|heading| !vocabulary::is_generic(heading)));
        let line = parts.join("; ");
        line[..line.floor_char_boundary(room)].to_owned()
    };
    let step = (sources.len() * room).div_ceil(OUTLINE_BYTES).max(1);
    sources
        .iter()
        .zip(titles)
        .filter(|(source, _)| !source.is_protected)
        .step_by(step)
        .map(outline)
        .collect()
}
