//! Finds the sentence of a front page that says what the project is.

use evidence::{is_word_character, length_in_words, words};
use sources::vocabulary::{
    self,
    grammar::{Grammar, Writing},
};

use super::Planner;
use crate::plan::{
    order::GroupName,
    quotation::Quotation,
    topics::{Extract, Pick},
};

/// A project's name has no more words than this.
const MAX_NAME_WORDS: usize = 5;

/// A front page says what the project is within this many sentences of a passage, if at all.
const MAX_SENTENCES: usize = 6;

/// The first sentence among the picks from the `front` pages that defines the project's name.
pub(super) fn find(
    planner: &Planner<'_, '_>,
    front: &[usize],
    picks: &[Pick<'_>],
) -> Option<Extract> {
    let titles = titles(planner, front);
    for source in front {
        let grammar = Grammar::of(&planner.sources[*source].document);
        let own_picks = picks.iter().enumerate();
        for (index, pick) in own_picks.filter(|(_, pick)| pick.source == *source) {
            let mut candidates = Quotation::candidates(pick.passage).take(MAX_SENTENCES);
            let found = candidates.find(|quotation| {
                let sentence = quotation.sentence.as_ref();
                sentence.is_some_and(|it| defines(it.text.plain(), &titles, grammar))
            });
            if let Some(quotation) = found {
                return Some(Extract {
                    pick: index,
                    quotation,
                });
            }
        }
    }
    None
}

/// The titles in which the project's name is to be expected, in lower case.
fn titles(planner: &Planner<'_, '_>, front: &[usize]) -> Vec<String> {
    let documents = front.iter().map(|it| &planner.sources[*it].document);
    let mut titles: Vec<_> = documents.filter_map(|it| it.title.as_ref()).collect();
    if let Some(menu) = planner.order.groups.iter().find(|group| group.is_menu)
        && let GroupName::Given(names) = &menu.name
    {
        titles.extend(names);
    }
    titles.retain(|title| !vocabulary::is_generic(title));
    titles.iter().map(|title| title.to_lowercase()).collect()
}

/// Whether a sentence says what something is that one of `titles` names. A README whose title is a
/// logo has none, and then any name of one word will do.
fn defines(sentence: &str, titles: &[String], grammar: &Grammar) -> bool {
    let sentence = sentence.to_lowercase();
    let Some(name) = subject_of_definition(&sentence, grammar) else {
        return false;
    };
    let length = length_in_words(name);
    let is_name = words(name).any(|word| !grammar.language.is_stop_word(word.text));
    let is_expected = if titles.is_empty() {
        length == 1
    } else {
        let is_spaced = matches!(grammar.writing, Writing::Spaced | Writing::CapitalNouns);
        let names_it = |title: &String| find_words(title, name, is_spaced).is_some();
        length <= MAX_NAME_WORDS && titles.iter().any(names_it)
    };
    is_name && is_expected
}

/// What stands before "is a" or the like, without its article and any remark in brackets.
fn subject_of_definition<'s>(sentence: &'s str, grammar: &Grammar) -> Option<&'s str> {
    let is_spaced = matches!(grammar.writing, Writing::Spaced | Writing::CapitalNouns);
    let verbs = grammar.defining_verbs.iter();
    let start = verbs
        .filter_map(|verb| find_words(sentence, verb, is_spaced))
        .min()?;
    let subject = sentence[..start].split(['(', '（']).next()?.trim();
    match subject.split_once(' ') {
        Some((article, name)) if grammar.definite_articles.contains(&article) => Some(name),
        _ => Some(subject),
    }
}

/// Where `phrase` first stands in `text`. If spaces separate the words, it must be whole words.
fn find_words(text: &str, phrase: &str, is_spaced: bool) -> Option<usize> {
    let mut starts = text.match_indices(phrase).map(|(start, _)| start);
    starts.find(|start| {
        let is_inside_word = text[..*start].ends_with(is_word_character)
            || text[start + phrase.len()..].starts_with(is_word_character);
        !is_spaced || !is_inside_word
    })
}
