//! Judges how much a sentence says about a topic.

use evidence::{Language, Text, words};
use sources::vocabulary::{Words, word_set};

use super::{mentions::TopicFinder, phrases::Tokens};

static INDEFINITE_ARTICLES: Words = word_set!("a an ein eine");
static COPULAS: Words = word_set!("are is ist sind");
static EXPLAINING_VERBS: Words = word_set!(
    "allow allows consist consists define defines enable enables let lets make makes mean means \
     provide provides represent represents bezeichnet bieten bietet definieren definiert \
     erlauben erlaubt ermöglichen ermöglicht"
);

/// How well a sentence speaks of a term, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It says what the term is.
    Defines,
    /// It has the term as its subject.
    Explains,
    /// It has the term somewhere.
    Mentions,
}

/// The fit of a sentence, judging by its first mention of the topic, if it has one.
pub(super) fn of(
    text: &Text,
    finder: &TopicFinder,
    topic: usize,
    language: Language,
) -> Option<Fit> {
    let tokens = Tokens::new(text.plain(), language);
    let (_, term) = finder
        .find(&tokens, language)
        .into_iter()
        .find(|(found, _)| *found == topic)?;
    // "A trait" and "Traits" speak of the concept; "The trait" and `trait` speak of one case.
    let is_general = match &tokens.lowercase[..term.start] {
        [] => !text.code().any(|range| range.start == 0),
        [article] => INDEFINITE_ARTICLES.contains(article.as_ref()),
        _ => false,
    };
    let mut rest = &text.plain()[tokens.bytes_of(&term).end..];
    // A translation or abbreviation in brackets may stand between the term and its verb.
    if let Some(aside) = rest.strip_prefix(" (")
        && let Some((_, after_aside)) = aside.split_once(')')
    {
        rest = after_aside;
    }
    if !is_general || !rest.starts_with(' ') {
        return Some(Fit::Mentions);
    }
    let mut following = words(rest).map(|word| word.text);
    let verb = following.next().unwrap_or_default();
    let after_verb = following.next().unwrap_or_default();
    if COPULAS.contains(verb) && INDEFINITE_ARTICLES.contains(after_verb) {
        Some(Fit::Defines)
    } else if COPULAS.contains(verb) || EXPLAINING_VERBS.contains(verb) {
        Some(Fit::Explains)
    } else {
        Some(Fit::Mentions)
    }
}
