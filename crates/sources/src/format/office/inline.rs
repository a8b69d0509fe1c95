//! Gathers the formatted text of one paragraph or cell, and writes it so that it cannot be misread.

use std::rc::Rc;

use evidence::{Style, Text, TextBuilder, sentences};

use super::{
    equation,
    symbols::{self, SymbolFont},
    xml::Element,
};

/// Stands for something that cannot be read, until its sentence is taken out.
const UNREAD: char = '\u{FFFC}';

const UNKNOWN_SYMBOL: &str = "a sentence with an unknown symbol";

/// Shows where something is left out, so that the words around it do not seem to be neighbours.
const GAP: &str = "[…]";

/// Raised after a number, these make it an ordinal in English, French, Spanish or Italian.
const ORDINAL_ENDINGS: &[&str] = &[
    "st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "eme", "es", "o", "a", "os", "as", "º",
    "ª",
];

/// Where text stands in relation to its line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::format) enum Position {
    #[default]
    Baseline,
    Raised,
    Lowered,
    /// The text is the raised mark of a footnote, which must not pass for an exponent.
    NoteMark,
    /// The text is a whole equation.
    Equation,
}

/// The formatting that bears on the meaning of text.
#[derive(Clone, Default, PartialEq, Eq)]
pub(in crate::format) struct Look {
    pub(in crate::format) position: Position,
    pub(in crate::format) is_struck: bool,
    pub(in crate::format) link: Option<Rc<str>>,
}

#[derive(Clone, Default)]
struct Piece {
    text: String,
    look: Look,
    precedes_note: bool,
}

/// The text of one paragraph or cell.
#[derive(Clone, Default)]
pub(in crate::format) struct Inline {
    /// Runs with one look are joined, since Office splits text anywhere, even within an exponent.
    pieces: Vec<Piece>,
    /// The first thing that could not be read, as the subject of a warning.
    pub(in crate::format) unread: Option<&'static str>,
}

impl Inline {
    /// Appends text that is set in a symbol font, or in an ordinary one.
    pub(in crate::format) fn push(&mut self, text: &str, font: Option<SymbolFont>, look: &Look) {
        // Apple's programs leave this character where a picture stands.
        for character in text.chars().filter(|character| *character != UNREAD) {
            match symbols::shown(character, font) {
                Some(shown) => self.text_with(look).push(shown),
                None => self.push_unread(UNKNOWN_SYMBOL),
            }
        }
    }

    /// Appends a character that is given by its code.
    pub(in crate::format) fn push_symbol(
        &mut self,
        code: Option<u32>,
        font: Option<SymbolFont>,
        look: &Look,
    ) {
        match code.and_then(char::from_u32) {
            Some(character) => self.push(&character.to_string(), font, look),
            None => self.push_unread(UNKNOWN_SYMBOL),
        }
    }

    fn text_with(&mut self, look: &Look) -> &mut String {
        if self
            .pieces
            .last()
            .is_none_or(|last| last.look != *look || last.precedes_note)
        {
            self.pieces.push(Piece {
                look: look.clone(),
                ..Piece::default()
            });
        }
        let last = self.pieces.len() - 1;
        &mut self.pieces[last].text
    }

    /// Appends an `oMath` or an `oMathPara`.
    pub(in crate::format) fn push_equation(&mut self, element: Element<'_>) {
        match equation::linear(element) {
            Some(text) if text.is_empty() => {}
            Some(text) => self.pieces.push(Piece {
                text,
                look: Look {
                    position: Position::Equation,
                    ..Look::default()
                },
                precedes_note: false,
            }),
            None => self.push_unread_equation(),
        }
    }

    pub(in crate::format) fn push_unread_equation(&mut self) {
        self.push_unread("a sentence with an equation that cannot be read");
    }

    /// Notes something without which its sentence would be wrong. `sentence` describes both.
    fn push_unread(&mut self, sentence: &'static str) {
        self.unread.get_or_insert(sentence);
        self.text_with(&Look::default()).push(UNREAD);
    }

    /// Notes the automatic mark of a footnote. It is not written, but keeps two numbers apart.
    pub(in crate::format) fn push_note_reference(&mut self) {
        if let Some(last) = self.pieces.last_mut() {
            last.precedes_note = true;
        }
    }

    /// Notes a blank in a form.
    pub(in crate::format) fn push_gap(&mut self) {
        self.text_with(&Look::default()).push_str(GAP);
    }

    pub(in crate::format) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Whether a finished text holds anything besides gaps.
    pub(in crate::format) fn says_something(text: &Text) -> bool {
        text.plain().split(GAP).any(|part| !part.trim().is_empty())
    }

    /// The text with its own spaces and line ends, and a gap for each sign that is not known.
    pub(in crate::format) fn to_code(&self) -> String {
        let code: String = self
            .pieces
            .iter()
            .map(|piece| piece.text.as_str())
            .collect();
        code.replace(UNREAD, GAP)
    }

    /// The finished text, with a gap in place of each sentence with something unread.
    pub(in crate::format) fn to_text(&self) -> Text {
        let mut builder = TextBuilder::default();
        self.write_to(&mut builder);
        builder.finish()
    }

    /// Appends the text, with a gap in place of each sentence with something unread.
    pub(in crate::format) fn write_to(&self, builder: &mut TextBuilder) {
        if self.unread.is_none() {
            self.write_pieces(builder);
            return;
        }
        let mut whole = TextBuilder::default();
        self.write_pieces(&mut whole);
        let whole = whole.finish();
        let mut follows_gap = false;
        for range in sentences(&whole) {
            let sentence = whole.slice(range);
            let is_unread = sentence.plain().contains(UNREAD);
            if !is_unread {
                append(builder, &sentence, 1);
            } else if !follows_gap {
                builder.push(GAP, 1);
            }
            builder.space();
            follows_gap = is_unread;
        }
    }

    fn write_pieces(&self, builder: &mut TextBuilder) {
        // Lines are counted within the paragraph, so that header fields can be told apart.
        let mut line = 1;
        let mut previous = &Piece::default();
        for piece in &self.pieces {
            change_marks(builder, &previous.look, &piece.look);
            if would_run_together(previous, piece) {
                builder.space();
            }
            match piece.look.position {
                Position::Raised => write_raised(builder, &previous.text, &piece.text, line),
                Position::Lowered if joins_digits(&previous.text, &piece.text) => {
                    builder.push(&format!("_{}", piece.text), line);
                }
                Position::NoteMark if piece.text.contains(char::is_alphanumeric) => {
                    builder.push(&format!("[{}]", piece.text.trim()), line);
                    if piece.text.ends_with(char::is_whitespace) {
                        builder.space();
                    }
                }
                _ => builder.push(&piece.text, line),
            }
            line += piece.text.matches('\n').count() as u32;
            previous = piece;
        }
        change_marks(builder, &previous.look, &Look::default());
    }
}

fn change_marks(builder: &mut TextBuilder, from: &Look, to: &Look) {
    if from.link != to.link {
        builder.close(&Style::Link(String::new()));
        if let Some(target) = &to.link {
            builder.open(Style::Link(target.to_string()));
        }
    }
    if to.is_struck {
        builder.open(Style::Struck);
    } else {
        builder.close(&Style::Struck);
    }
}

fn joins_digits(before: &str, after: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_digit())
        && after.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether two pieces would read as one number or term, as a 1 before the fraction 1/2 would.
fn would_run_together(previous: &Piece, next: &Piece) -> bool {
    match (previous.look.position, next.look.position) {
        (Position::Equation, Position::Equation) => true,
        (Position::Equation, Position::Baseline) => {
            previous.text.contains(['/', '^', '_', '√'])
                && next.text.starts_with(|c: char| c.is_ascii_alphanumeric())
        }
        (_, Position::Equation) | (Position::Raised | Position::Lowered, Position::Baseline) => {
            joins_digits(&previous.text, &next.text)
        }
        _ => previous.precedes_note && joins_digits(&previous.text, &next.text),
    }
}

/// Writes a superscript, with a `^` wherever it would otherwise read as part of a number or as a
/// factor.
fn write_raised(builder: &mut TextBuilder, before: &str, raised: &str, line: u32) {
    let exponent = raised.trim_end();
    let is_digit = |c: char| c.is_ascii_digit();
    let follows_term = before.ends_with(|c: char| c.is_alphanumeric() || c == ')');
    // A hyphen between digits is no minus, but gives a range of cited works.
    let inner = exponent.trim_matches(['+', '-', '−', '*']);
    let has_operator = inner.contains(['+', '−', '/', '*'])
        || (inner.contains('-') && inner.contains(char::is_alphabetic));
    let is_power = if exponent.starts_with(char::is_alphabetic) {
        before.ends_with(is_digit) && !ORDINAL_ENDINGS.contains(&exponent.to_lowercase().as_str())
    } else {
        let follows_number = before.trim_end_matches(['.', ',']).ends_with(is_digit);
        let unsigned = exponent.trim_start_matches(['+', '-', '−', '–']);
        unsigned.starts_with(is_digit) && (follows_term || follows_number)
    };
    if follows_term && has_operator {
        builder.push(&format!("^({exponent}){}", &raised[exponent.len()..]), line);
    } else if is_power {
        builder.push(&format!("^{raised}"), line);
    } else {
        builder.start_superscript();
        builder.push(raised, line);
    }
}

/// Appends a finished text with its marks.
pub(in crate::format) fn append(builder: &mut TextBuilder, text: &Text, line: u32) {
    let mut borders = Vec::new();
    for mark in text.marks() {
        borders.push((mark.range.start, true, &mark.style));
        borders.push((mark.range.end, false, &mark.style));
    }
    borders.sort_by_key(|(offset, opens, _)| (*offset, *opens));
    let mut written = 0;
    for (offset, opens, style) in borders {
        builder.push(&text.plain()[written..offset], line);
        written = offset;
        if opens {
            builder.open(style.clone());
        } else {
            builder.close(style);
        }
    }
    builder.push(&text.plain()[written..], line);
}
