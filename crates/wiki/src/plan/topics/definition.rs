//! Recognises the sentences and the glossary entries that define a term.

use std::ops::Range;

use evidence::{Passage, Text, is_word_character, words};
use sources::{
    document::Section,
    vocabulary::grammar::{Grammar, Sign},
};

use super::phrases::Tokens;

/// In "Closures are anonymous functions that", the relative pronoun comes within this many words.
const MAX_WORDS_BEFORE_CLAUSE: usize = 4;

/// The marks that end a sentence, and those that may enclose a term.
const SENTENCE_ENDS: [char; 6] = ['.', '!', '?', '。', '！', '？'];
const QUOTES: [char; 11] = [' ', '"', '\'', '“', '”', '„', '‘', '’', '「', '」', '*'];

/// Whether the words at `term` are the subject of a sentence that says what they are.
pub(super) fn is_defined_at(tokens: &Tokens<'_>, term: &Range<usize>, grammar: &Grammar) -> bool {
    let rest = text_after(tokens, term);
    let has_defining_verb = grammar
        .defining_verbs
        .iter()
        .filter_map(|verb| after_words(rest, verb))
        .any(|predicate| !is_judgement(predicate, grammar));
    let has_plural_definition = grammar
        .plural_copulas
        .iter()
        .filter_map(|verb| after_words(rest, verb))
        .any(|predicate| is_noun_with_clause(predicate, grammar));
    (has_defining_verb || has_plural_definition) && is_general_subject(tokens, term, grammar)
}

/// Whether a sentence introduces the words at `term` as a name, as in "known as a trait object".
pub(super) fn is_introduced_at(
    tokens: &Tokens<'_>,
    term: &Range<usize>,
    grammar: &Grammar,
) -> bool {
    let before = tokens.text[..tokens.words[term.start].start].trim_end_matches(QUOTES);
    let after = text_after(tokens, term);
    let mut cues_before = grammar.before_new_terms.iter();
    let mut cues_after = grammar.after_new_terms.iter();
    cues_before.any(|cue| before.ends_with(cue))
        || cues_after.any(|cue| after_words(after, cue).is_some())
}

/// The term that a passage explains, if it is an entry of a glossary. The term is the passage's
/// label, or else the heading that the passage follows.
pub(super) fn glossary_term<'a>(
    section: &'a Section,
    passage: &'a Passage,
    is_in_glossary_source: bool,
    grammar: &Grammar,
) -> Option<&'a Text> {
    let glossary_heading = section
        .headings
        .iter()
        .position(|heading| grammar.is_glossary(heading.plain()));
    if !is_in_glossary_source && glossary_heading.is_none() {
        return None;
    }
    if let Some(label) = passage.label() {
        return Some(label);
    }
    let own_headings = &section.headings[glossary_heading.map_or(0, |index| index + 1)..];
    if std::ptr::eq(passage, section.passages.first()?) {
        own_headings.last()
    } else {
        None
    }
}

/// What follows a term, without the translation or abbreviation in brackets that it may have.
fn text_after<'a>(tokens: &Tokens<'a>, term: &Range<usize>) -> &'a str {
    let rest = tokens.text[tokens.bytes_of(term).end..].trim_start_matches(QUOTES);
    let aside = rest
        .strip_prefix(['(', '（'])
        .and_then(|aside| aside.split_once([')', '）']));
    match aside {
        Some((_, rest)) => rest.trim_start(),
        None => rest,
    }
}

/// The rest of `text`, if it starts with `opening` and that ends at the end of a word.
fn after_words<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(opening)?;
    let is_unspaced = opening.chars().any(|sign| Sign::of(sign).is_some());
    if !is_unspaced && rest.starts_with(is_word_character) {
        return None;
    }
    Some(rest.trim_start())
}

fn is_judgement(predicate: &str, grammar: &Grammar) -> bool {
    let mut judgements = grammar.judgements.iter();
    judgements.any(|word| after_words(predicate, word).is_some())
}

/// Tells "functions that capture" from "inferred so that", which has a stop word before its clause.
fn is_noun_with_clause(predicate: &str, grammar: &Grammar) -> bool {
    if is_judgement(predicate, grammar) {
        return false;
    }
    for (index, word) in words(predicate).take(MAX_WORDS_BEFORE_CLAUSE).enumerate() {
        if grammar.relative_pronouns.contains(&word.text) {
            return index > 0;
        }
        if grammar.language.is_stop_word(word.text) {
            return false;
        }
    }
    false
}

/// Whether a term opens its sentence and stands for its whole kind. "A trait" and "Traits" do, and
/// "The trait" means one case. A term of several words is specific enough with any article.
fn is_general_subject(tokens: &Tokens<'_>, term: &Range<usize>, grammar: &Grammar) -> bool {
    let before = tokens.text[..tokens.words[term.start].start].trim_end_matches(QUOTES);
    let opening = before.rsplit(SENTENCE_ENDS).next().unwrap_or(before);
    let opening = opening.trim().to_lowercase();
    opening.is_empty()
        || grammar.indefinite_articles.contains(&opening.as_str())
        || term.len() > 1 && grammar.definite_articles.contains(&opening.as_str())
}
