//! Judges how much a sentence says about a topic.

use evidence::{Language, Text, words};
use sources::vocabulary::{Words, word_set};

use super::{mentions::TopicFinder, phrases::Tokens};

/// A sentence with at most this many words before the term is probably about it.
const MAX_WORDS_BEFORE_SUBJECT: usize = 4;

static INDEFINITE_ARTICLES: Words = word_set!("a an ein eine");
static EXPLAINING_VERBS: Words = word_set!(
    "allow allows are can consist consists define defines enable enables is let lets make makes \
     mean means provide provides represent represents bezeichnet bieten bietet definieren \
     definiert erlauben erlaubt ermöglichen ermöglicht ist kann können sind"
);

/// Words of a sentence that guides the reader through its document, and so says nothing elsewhere.
static GUIDING_WORDS: Words = word_set!(
    "chapter described discussed doc earlier example examples later listing previous section see \
     tutorial us ll abschnitt beispiel codeblock kapitel lass siehe später vorherigen zuvor"
);

/// How well a sentence speaks of a term, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It says what such things are, do or allow in general.
    Explains,
    /// It has the term among its first words.
    Concerns,
    /// It has the term somewhere.
    Mentions,
}

/// Whether a sentence is about its document rather than about any subject.
pub(super) fn guides_reader(sentence: &str) -> bool {
    let lowercase = sentence.to_lowercase();
    lowercase.starts_with("let's")
        || lowercase.starts_with("let’s")
        || words(&lowercase).any(|word| GUIDING_WORDS.contains(word.text))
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
    let verb = tokens.continuation(term.end).unwrap_or_default();
    Some(if is_general && EXPLAINING_VERBS.contains(verb) {
        Fit::Explains
    } else if term.start <= MAX_WORDS_BEFORE_SUBJECT {
        Fit::Concerns
    } else {
        Fit::Mentions
    })
}
