//! Splits a sentence into clauses, and finds what each negation in them is about.

use std::{collections::BTreeSet, mem};

use super::{
    lexemes::Kind,
    prose::{Sentence, Token, stems},
    vocabulary::Sense,
};

/// The words between two commas or conjunctions.
pub(super) struct Clause<'a> {
    pub(super) sentence: &'a Sentence,
    /// Its position among the clauses of its sentence.
    pub(super) index: usize,
    /// Clauses have the same part up to the next "but", or an "and" after a comma.
    pub(super) part: usize,
    /// The comma or the conjunction before it.
    pub(super) opening: Option<&'a Token>,
    pub(super) tokens: &'a [Token],
    pub(super) stems: BTreeSet<&'a str>,
    pub(super) negations: Vec<Negation<'a>>,
    pub(super) role: Role,
}

/// What a clause does in its sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Main,
    /// It follows a word like "because".
    Subordinate,
    /// It follows a word like "if", and so need not be true.
    Condition,
    /// It is like the end of "it uses A, and not B", which says nothing on its own.
    Contrast,
}

/// A word like "not" in its clause.
pub(super) struct Negation<'a> {
    /// The stem of the word that it is about. "But the cache does not" has none.
    pub(super) head: Option<&'a str>,
    /// Another stem that it may be about, like the second in "no specific meaning".
    pub(super) second: Option<&'a str>,
    /// Whether it reaches no further than these, as "without" does.
    pub(super) is_narrow: bool,
    /// Whether it only picks some things out, as in "those that do not pay".
    pub(super) is_relative: bool,
}

pub(super) fn clauses(sentence: &Sentence) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let (mut start, mut part) = (0, 0);
    for (index, tokens) in split(&sentence.tokens).enumerate() {
        let is_contrast = index > 0 && tokens.first().is_some_and(|it| it.has(Sense::Contrast));
        let before = &sentence.tokens[..start];
        let role = match before.last() {
            Some(opening) if opening.has(Sense::Condition) => Role::Condition,
            Some(opening) if opening.has(Sense::Subordinator) => Role::Subordinate,
            _ if is_contrast => Role::Contrast,
            _ => Role::Main,
        };
        part += usize::from(ends_part(before));
        clauses.push(Clause {
            sentence,
            index,
            part,
            opening: before.last(),
            tokens,
            stems: stems(tokens).collect(),
            negations: negations(tokens, sentence),
            role,
        });
        start += tokens.len() + 1;
    }
    clauses
}

/// The runs of tokens between commas and conjunctions. A list of names or numbers stays whole.
fn split(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let is_name = |token: &Token| token.is_code || token.kind == Kind::Numeral;
    let is_joiner = |token: &Token| token.is_among(&[","]) || token.has(Sense::ListJoiner);
    let is_in_list = move |at: usize| {
        let before = tokens[..at].iter().rfind(|it| !is_joiner(it));
        let after = tokens[at..].iter().find(|it| !is_joiner(it));
        is_joiner(&tokens[at]) && before.is_some_and(is_name) && after.is_some_and(is_name)
    };
    let borders =
        (0..tokens.len()).filter(move |at| tokens[*at].separates_clauses() && !is_in_list(*at));
    let mut start = 0;
    borders
        .chain([tokens.len()])
        .map(move |end| &tokens[mem::replace(&mut start, end + 1)..end])
}

/// Without a comma, "and" mostly joins two nouns or two verbs.
fn ends_part(tokens: &[Token]) -> bool {
    match tokens {
        [.., word, last] if last.has(Sense::ListJoiner) => word.is_among(&[","]),
        [.., last] => last.separates_parts(),
        [] => false,
    }
}

/// The last clause of `tokens`, from its end backwards. A colon ends none here, since a label like
/// "Maximum:" belongs to what follows it.
pub(super) fn last_clause_backwards(tokens: &[Token]) -> impl Iterator<Item = &Token> + Clone {
    let backwards = tokens.iter().rev();
    backwards.take_while(|it| !it.separates_clauses() || it.is_among(&[":"]))
}

pub(super) fn is_negation(token: &Token) -> bool {
    !token.is_code && (token.has(Sense::Negation) || token.has(Sense::NarrowNegation))
}

/// Whether only words like "do" follow the "that" after a noun.
fn ends_in_relative_pronoun(tokens: &[Token]) -> bool {
    let noun = tokens.iter().rposition(|token| token.stem.is_some());
    noun.and_then(|at| tokens.get(at + 1))
        .is_some_and(|token| token.has(Sense::Relative))
}

fn negations<'a>(tokens: &'a [Token], sentence: &Sentence) -> Vec<Negation<'a>> {
    let can_be_head = |token: &Token| token.stem.is_some() && !token.has(Sense::Light);
    let can_be_verb = |token: &&Token| {
        can_be_head(token) && !token.is_code && token.written.starts_with(char::is_lowercase)
    };
    let mut negations = Vec::new();
    for index in (0..tokens.len()).filter(|index| is_negation(&tokens[*index])) {
        let is_narrow = tokens[index].has(Sense::NarrowNegation);
        let (before, after) = tokens.split_at(index);
        // "Not more than two" only turns a bound around.
        if after.get(1).is_some_and(|it| {
            it.bound_before().is_some() && after.get(2).is_some_and(Token::is_number)
        }) {
            continue;
        }
        let first = after.iter().position(can_be_head);
        let mut head = first.map(|at| &after[at]);
        let mut second = first.and_then(|at| after.get(at + 1));
        if sentence.vocabulary().puts_verbs_last && !is_narrow {
            let last_word = after.iter().rfind(|token| token.stem.is_some());
            if let Some(verb) = last_word.filter(can_be_verb) {
                second = head.replace(verb);
            }
            head = head.or_else(|| before.iter().rfind(can_be_verb));
        }
        negations.push(Negation {
            head: head.and_then(|it| it.stem.as_deref()),
            second: second.and_then(|it| it.stem.as_deref()),
            is_narrow,
            is_relative: ends_in_relative_pronoun(before),
        });
    }
    negations
}
