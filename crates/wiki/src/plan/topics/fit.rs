//! Chooses the quotation from a passage that says most about a topic.
//!
//! The result decides which passages a page gathers, and paid overviews rest on those. So these
//! word lists are apart from the ones that discovery and descriptions use, which are free to grow.

use evidence::{Language, Passage, Text, ends_sentence, words};
use sources::vocabulary::{Words, word_set};

use super::{
    mentions::{Mention, TopicFinder},
    phrases::Tokens,
};
use crate::plan::quotation::Quotation;

/// A longer list is mostly about other things.
const MAX_ITEMS: usize = 4;

static INDEFINITE_ARTICLES: Words = word_set!("a an ein eine");
static COPULAS: Words = word_set!("are is ist sind");
static EXPLAINING_VERBS: Words = word_set!(
    "allow allows consist consists define defines enable enables let lets make makes mean means \
     provide provides represent represents bezeichnet bieten bietet definieren definiert \
     erlauben erlaubt ermöglichen ermöglicht"
);

/// How well a quotation speaks of a term, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It says what the term is.
    Defines,
    /// It has the term as its subject.
    Explains,
    /// It has the term somewhere.
    Mentions,
    /// It lacks the term, but speaks for a title that has it.
    SpeaksForTitle,
    /// It has the term, but cannot be understood alone.
    Flawed,
    /// It lacks the term.
    Unrelated,
}

/// The best quotation from the passage of a mention, and its fit. A passage without prose has none.
pub(super) fn best_quotation(
    passage: &Passage,
    mention: &Mention,
    finder: &TopicFinder,
    language: Language,
) -> Option<(Fit, Quotation)> {
    let fit_of = |quotation: &Quotation| quotation_fit(quotation, finder, mention.topic, language);
    // The passage's usual quotation comes first, and so wins a tie.
    let mut choices = Vec::new();
    if let Some(usual) = Quotation::choose(passage) {
        let fit = fit_of(&usual);
        if fit == Fit::Unrelated && mention.speaks_for_title && usual.flaws <= Quotation::SOUND {
            return Some((Fit::SpeaksForTitle, usual));
        }
        choices.push((fit, usual));
    }
    for other in Quotation::candidates(passage) {
        let fit = fit_of(&other);
        if fit < Fit::Flawed {
            choices.push((fit, other));
        }
    }
    choices
        .into_iter()
        .min_by_key(|(fit, quotation)| (*fit, quotation.flaws))
}

fn quotation_fit(
    quotation: &Quotation,
    finder: &TopicFinder,
    topic: usize,
    language: Language,
) -> Fit {
    let fits = quotation
        .texts()
        .filter_map(|text| text_fit(text, finder, topic, language));
    let Some(best) = fits.min() else {
        return Fit::Unrelated;
    };
    if quotation.flaws > Quotation::SOUND || quotation.items.len() > MAX_ITEMS {
        return Fit::Flawed;
    }
    let is_one_sentence =
        quotation.items.is_empty() && quotation.texts().all(|text| ends_sentence(text.plain()));
    if is_one_sentence { best } else { Fit::Mentions }
}

/// The fit of a sentence, judging by its first mention of the topic, if it has one.
fn text_fit(text: &Text, finder: &TopicFinder, topic: usize, language: Language) -> Option<Fit> {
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
