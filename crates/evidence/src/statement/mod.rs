//! A sentence in a model's own words, checked against the text that it speaks of.
//!
//! The checks catch markup, copying, invented names, changed quantities and a reversed negation.
//! They cannot show that a sentence follows from its evidence.

mod clause;
mod identifiers;
mod lexemes;
mod lexicon;
mod markup;
mod names;
mod negation;
mod overlap;
mod prose;
mod quantity;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeSet;

use self::{
    lexemes::numerals,
    prose::{Prose, Token},
};
pub use self::{markup::with_code_spans, names::Names, vocabulary::is_negation};
use crate::{
    language::Language,
    quote::Quote,
    text::Text,
    words::{SIGNS_PER_WORD, words},
};

/// A longer statement is no single claim. [`Objection::rule`] repeats this number.
const MAX_CHARS: usize = 700;

/// This many words in a row make a statement a copy. [`Objection::rule`] repeats this number.
const MIN_COPIED_WORDS: usize = 25;

/// Only this much of a context is read as tokens. It can end with a table of many megabytes, of
/// which a model has seen only the start.
const MAX_CONTEXT_BYTES: usize = 32_000;

/// Why a statement was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// It has no letter or digit.
    Empty,
    /// It has too many characters.
    TooLong,
    /// It has a link, an HTML tag or block markup.
    Markup,
    /// It has an identifier, code or a URL that its grounds lack.
    Identifier,
    /// It has a proper name that its grounds lack.
    Name,
    /// It has a number that its grounds lack.
    Number,
    /// It adds or drops a minus sign.
    Sign,
    /// It gives a number another unit.
    Unit,
    /// It gives a number another bound, such as "at most" for "at least".
    Bound,
    /// Two of its quantities have changed places.
    Exchange,
    /// It has a number of its grounds in the place of another.
    Misplaced,
    /// It repeats its evidence with a negation added or removed.
    Negation,
    /// It has next to nothing in common with its evidence.
    Unrelated,
    /// It repeats a long run of its source.
    Copy,
}

impl Objection {
    /// The rule that was broken, in the words that the model is told. It repeats nothing of the
    /// statement.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Empty => "must be a sentence",
            Self::TooLong => "must be shorter than 700 characters",
            Self::Markup => {
                "must be one line of plain text, with no Markdown or HTML except `code`"
            }
            Self::Identifier => "has an identifier, `code` or URL that its passage does not have",
            Self::Name => "has a proper name or an acronym that its passage does not have",
            Self::Number => "has a number that its passage does not have",
            Self::Sign => "has a number with another sign than in its passage",
            Self::Unit => "has a number with another unit than in its passage",
            Self::Bound => "has a number with another bound than in its passage",
            Self::Exchange => "exchanges two numbers of its passage",
            Self::Misplaced => "has a number in a place where its passage has another",
            Self::Negation => "repeats its passage with a negation added or removed",
            Self::Unrelated => "has next to no word in common with its passage",
            Self::Copy => "copies 25 words in a row; use your own words",
        }
    }
}

/// The texts that a statement may draw on.
#[derive(Clone, Copy, Default)]
pub struct Grounds<'a> {
    /// The passages that the statement speaks of, with backticks around their code.
    pub evidence: &'a str,
    /// The file's name, its headings and its facts. Names and numbers may come from here too.
    /// What matters most comes first.
    pub context: &'a str,
    /// What is known of proper names beyond the evidence.
    pub names: Option<&'a Names>,
    /// The parts of the evidence that the model gave as its support.
    pub quotes: &'a [Quote],
    /// Whether the statement may be in another language than its evidence, as an answer may.
    pub may_be_translated: bool,
}

impl Grounds<'_> {
    fn known_text(&self) -> String {
        format!("{}\n{}", self.evidence, self.context)
    }
}

/// A statement and its grounds as tokens.
struct Texts {
    statement: Prose,
    evidence: Prose,
    context: Prose,
    quotes: Vec<Prose>,
    /// Whether the statement is in a language that none of its evidence has, and may be.
    is_translation: bool,
}

impl Texts {
    fn of(text: &Text, grounds: Grounds<'_>) -> Self {
        let likely = Language::detect([grounds.evidence]);
        let own = Language::detect_or([text.plain()], likely);
        let source_language = if own == likely {
            likely
        } else {
            Language::detect_or([grounds.evidence], own)
        };
        let read = |text: &str| Prose::read(text, source_language);
        let evidence = read(grounds.evidence);
        let is_foreign = !evidence.has_line_in(own);
        // Scripts without spaces have no stop words here, so only their signs give them away.
        let is_in_other_script =
            || is_mostly_signs(text.plain()) != is_mostly_signs(grounds.evidence);
        let is_translation = grounds.may_be_translated && (is_foreign || is_in_other_script());
        let language = if is_foreign && !is_translation {
            source_language
        } else {
            own
        };
        Self {
            statement: Prose::read_as(&text.with_backticks(), language),
            evidence,
            context: read(
                &grounds.context[..grounds.context.floor_char_boundary(MAX_CONTEXT_BYTES)],
            ),
            quotes: grounds.quotes.iter().map(|it| read(it.as_str())).collect(),
            is_translation,
        }
    }

    /// The tokens of the evidence and of its context.
    fn known_tokens(&self) -> impl Iterator<Item = &Token> {
        self.evidence.tokens().chain(self.context.tokens())
    }
}

/// A sentence that has passed the checks. Only they can make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement(Text);

impl Statement {
    /// Accepts a proposed sentence, or gives the first objection to it.
    pub fn check(proposed: &str, grounds: Grounds<'_>) -> Result<Self, Objection> {
        let known = grounds.known_text();
        let text = check_form(proposed, &known)?;
        if !identifiers::are_whole(&text, &known) {
            return Err(Objection::Identifier);
        }
        let texts = Texts::of(&text, grounds);
        quantity::check(&texts)?;
        if !names::are_known(&texts, grounds.names) {
            return Err(Objection::Name);
        }
        // The other checks compare words, which a translation does not share.
        if !texts.is_translation {
            if !overlap::is_sufficient(&texts) {
                return Err(Objection::Unrelated);
            }
            if negation::is_reversed(&texts) {
                return Err(Objection::Negation);
            }
        }
        Ok(Self(text))
    }

    /// Accepts a heading, which may have any words and any capitals, but no identifier or quantity
    /// that its grounds lack.
    pub fn check_heading(proposed: &str, grounds: Grounds<'_>) -> Result<Self, Objection> {
        let text = check_form(proposed, &grounds.known_text())?;
        quantity::check(&Texts::of(&text, grounds))?;
        Ok(Self(text))
    }

    /// Whether a sentence that was accepted once can stay, now that its passages may stand in
    /// another file or under another heading.
    ///
    /// It must be free of markup, and its identifiers and digits must still be known. Every release
    /// has demanded that much, so a stricter [`Self::check`] never costs wording that was paid for.
    pub fn can_stay(accepted: &str, grounds: Grounds<'_>) -> bool {
        let known = grounds.known_text();
        let Ok(text) = check_form(accepted, &known) else {
            return false;
        };
        // Every compile asks this of every claim, and mostly the digits stand there as they are.
        let mut missing: Vec<_> = numerals(text.plain()).collect();
        if !missing.is_empty() {
            let present: BTreeSet<_> = numerals(&known).collect();
            missing.retain(|numeral| !present.contains(numeral));
        }
        missing.is_empty() || quantity::has_only_known_digits(&Texts::of(&text, grounds), &known)
    }

    /// The same statement, unless it repeats a long run of `source`. Case and punctuation are
    /// ignored.
    pub fn unless_copied_from(self, source: &str) -> Result<Self, Objection> {
        let own_words = lowercase_words(self.0.plain());
        let run_length = if is_mostly_signs(self.0.plain()) {
            MIN_COPIED_WORDS * SIGNS_PER_WORD
        } else {
            MIN_COPIED_WORDS
        };
        if own_words.len() < run_length {
            return Ok(self);
        }
        let own_runs: BTreeSet<&[String]> = own_words.windows(run_length).collect();
        let is_copy = lowercase_words(source)
            .windows(run_length)
            .any(|run| own_runs.contains(run));
        if is_copy {
            return Err(Objection::Copy);
        }
        Ok(self)
    }

    /// The sentence, with its inline code marked.
    pub fn text(&self) -> &Text {
        &self.0
    }
}

/// Reads a proposed sentence, and checks its length, its markup and its identifiers.
fn check_form(proposed: &str, known: &str) -> Result<Text, Objection> {
    if proposed.chars().count() > MAX_CHARS {
        return Err(Objection::TooLong);
    }
    let text = with_code_spans(proposed);
    if !text.plain().contains(char::is_alphanumeric) {
        return Err(Objection::Empty);
    }
    if markup::has_markup(proposed, known) || !can_be_stored(&text, known) {
        return Err(Objection::Markup);
    }
    if !identifiers::are_known(&text, known) {
        return Err(Objection::Identifier);
    }
    Ok(text)
}

/// The wiki's lock stores a statement with backticks, and it is checked again from there. So that
/// form must be free of markup too, and must read back as the same text.
fn can_be_stored(text: &Text, known: &str) -> bool {
    let stored = text.with_backticks();
    let read_back = with_code_spans(&stored);
    read_back.plain() == text.plain()
        && read_back.marks() == text.marks()
        && !markup::has_markup(&stored, known)
}

/// Whether a text is mostly in a script that has no spaces.
fn is_mostly_signs(text: &str) -> bool {
    words(text).filter(|word| word.is_single_sign).count() > words(text).count() / 2
}

fn lowercase_words(text: &str) -> Vec<String> {
    words(text).map(|word| word.text.to_lowercase()).collect()
}
