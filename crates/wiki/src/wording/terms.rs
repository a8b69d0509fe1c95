//! `--discover`: asking a model for terms. Its only way into the structure is a file that people review.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use diagnostic::Diagnostic;
use evidence::{Text, length_in_words, words};
use model::{Fault, Message, Schema, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{REFUSED, Session, reason_to_give_up, session::ShowsSources};
use crate::{
    corpus::Source,
    plan::topics::{self, Term, Terms},
};
use sources::{slug::slug, vocabulary};

const OUTLINE_BYTES: usize = 20_000;
const MAX_TERM_WORDS: usize = 5;
const MIN_SOURCES: usize = 2;

static SCHEMA: LazyLock<Schema<Proposals>> = LazyLock::new(Schema::default);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposals {
    #[schemars(length(max = 100))]
    terms: Vec<Proposal>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposal {
    term: String,
    #[schemars(length(max = 10))]
    aliases: Vec<String>,
}

#[derive(Serialize)]
struct Request<'a> {
    documents: &'a [String],
    known: &'a [&'a str],
    problems: Vec<String>,
}

struct TermsTask<'a> {
    sources: &'a [Source],
    outlines: Vec<String>,
    known: Vec<&'a str>,
    proposals: Vec<Proposal>,
}

impl ShowsSources for TermsTask<'_> {
    fn shown_sources(&self) -> BTreeSet<String> {
        self.sources
            .iter()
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
        let request = Request {
            documents: &self.outlines,
            known: &self.known,
            problems: faults.iter().map(Fault::to_string).collect(),
        };
        Message::instruct(include_str!("prompts/terms.txt"), &request)
    }

    fn output_tokens(&self) -> u64 {
        3000
    }

    fn judge(&mut self, answer: Proposals) -> Vec<Fault> {
        self.proposals = answer.terms;
        Vec::new()
    }
}

/// The model's terms that several sources use, with the aliases that some source uses.
/// Terms that were `discovered` are not mentioned, so that asking twice is the same request.
pub(crate) fn propose(
    session: &mut Session<'_>,
    sources: &[Source],
    titles: &[String],
    terms: &Terms,
    discovered: &BTreeSet<String>,
) -> Vec<Term> {
    let known = terms
        .terms
        .iter()
        .map(|term| &term.term)
        .filter(|term| !discovered.contains(*term))
        .chain(&terms.ignore);
    let task = TermsTask {
        sources,
        outlines: outlines(sources, titles),
        known: known.map(String::as_str).take(200).collect(),
        proposals: Vec::new(),
    };
    let ended = session.run("Asking for terms", vec![task], |task, ending| {
        (task, reason_to_give_up(ending, false))
    });
    let Some((task, reason)) = ended.into_iter().next() else {
        return Vec::new();
    };
    session.diagnostics.extend(
        reason.map(|reason| {
            Diagnostic::warning(REFUSED, format!("the model gave no terms: {reason}"))
        }),
    );

    let spellings: Vec<_> = task
        .proposals
        .iter()
        .flat_map(|proposal| [&proposal.term].into_iter().chain(&proposal.aliases))
        .map(String::as_str)
        .collect();
    let counts: BTreeMap<_, _> = spellings
        .iter()
        .copied()
        .zip(topics::sources_using(sources, &spellings))
        .collect();
    let is_plain = |spelling: &str| {
        length_in_words(spelling) <= MAX_TERM_WORDS
            && spelling
                .chars()
                .all(|c| evidence::is_word_character(c) || " -_./+#'".contains(c))
    };
    let languages: BTreeSet<_> = sources
        .iter()
        .map(|source| source.document.language)
        .collect();
    let has_content = |spelling: &str| {
        words(spelling).any(|word| {
            languages
                .iter()
                .all(|language| !language.is_stop_word(&word.text.to_lowercase()))
        })
    };
    // An alias that titles a source would merge two pages, which is a person's decision.
    let page_names: BTreeSet<_> = titles.iter().map(|title| slug(title)).collect();
    let is_used = |spelling: &str, fewest: usize| {
        is_plain(spelling) && has_content(spelling) && counts[spelling] >= fewest
    };
    let term = |proposal: &Proposal| {
        let aliases = proposal
            .aliases
            .iter()
            .filter(|alias| is_used(alias, 1) && !page_names.contains(&slug(alias)))
            .map(|alias| Term::new(alias).term)
            .collect();
        is_used(&proposal.term, MIN_SOURCES).then(|| Term {
            aliases,
            ..Term::new(&proposal.term)
        })
    };
    task.proposals.iter().filter_map(term).collect()
}

/// A line for each source, or for an even sample of them, with its title and headings.
fn outlines(sources: &[Source], titles: &[String]) -> Vec<String> {
    let room = (OUTLINE_BYTES / sources.len().max(1)).max(80);
    let outline = |(source, title): (&Source, &String)| {
        let headings = source
            .document
            .sections
            .iter()
            .filter_map(|section| section.headings.last())
            .map(Text::plain);
        let line = [title.as_str()]
            .into_iter()
            .chain(headings.filter(|heading| !vocabulary::is_generic(heading)))
            .collect::<Vec<_>>()
            .join("; ");
        line[..line.floor_char_boundary(room)].to_owned()
    };
    sources
        .iter()
        .zip(titles)
        .step_by((sources.len() * room).div_ceil(OUTLINE_BYTES).max(1))
        .map(outline)
        .collect()
}
