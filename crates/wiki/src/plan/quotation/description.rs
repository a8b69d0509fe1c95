//! Describes a document or a quotation in one plain line.

use evidence::{Text, ends_sentence, introduces};
use sources::{document::Document, vocabulary};

use super::{Quotation, flaws};

const MAX_DESCRIPTION_CHARS: usize = 300;

/// Flaws for a description that is not the document's first sentence. An opening "This is …" speaks
/// of the document, so it is forgiven more.
const FOR_LATER_DESCRIPTION: u32 = 5;

/// A summary is looked for in this many sections, and a description in this many passages.
const OPENING_LENGTH: usize = 3;
const MAX_DESCRIPTION_CANDIDATES: usize = 30;

/// A description that ends in one of these was cut before its examples.
const EXAMPLE_OPENERS: [&str; 2] = ["i.e.", "e.g."];

impl Quotation {
    /// The quotation as one plain line of bounded length.
    pub(crate) fn as_description(&self) -> String {
        let mut line = match &self.label {
            Some(label) => format!("{}:", label.with_strikes()),
            None => String::new(),
        };
        for text in self.texts() {
            if !line.is_empty() {
                line.push_str(if line.ends_with(char::is_alphanumeric) {
                    "; "
                } else {
                    " "
                });
            }
            line.push_str(&text.with_strikes());
            if ends_sentence(text.plain()) {
                break;
            }
        }
        if self.items.len() > 1 && !ends_sentence(&line) && !breaks_off(&line) {
            line.push('.');
        }
        shortened(line)
    }
}

/// Whether a line stops before the list or the examples that it announces.
fn breaks_off(line: &str) -> bool {
    introduces(line) || EXAMPLE_OPENERS.iter().any(|word| line.ends_with(word))
}

/// A line within the length of a description, with a mark if anything is missing from it.
fn shortened(line: String) -> String {
    match line.char_indices().nth(MAX_DESCRIPTION_CHARS) {
        Some((limit, _)) => format!("{} …", &line[..line[..limit].rfind(' ').unwrap_or(limit)]),
        None if breaks_off(&line) => format!("{} …", line.trim_end_matches([':', '：'])),
        None => line,
    }
}

/// Whether a quotation is only a field such as "Release: 2.1", which describes nothing.
fn is_field(quotation: &Quotation) -> bool {
    let line = quotation.as_description();
    flaws::is_label(&line) && !ends_sentence(&line)
}

/// One sentence from the document that says what it is about.
pub(crate) fn describe(document: &Document) -> Option<String> {
    if let Some(stated) = &document.description {
        return Some(shortened(Text::from_plain(stated).with_strikes()));
    }
    let is_summary = |headings: &[Text]| {
        headings
            .last()
            .is_some_and(|heading| vocabulary::is_summary_heading(heading.plain()))
    };
    // A decision record opens with its context, but it is about its decision.
    let is_decision = |headings: &[Text]| {
        let mut headings = headings.iter();
        headings.any(|heading| vocabulary::is_decision_heading(heading.plain()))
    };
    let headings = || {
        document
            .sections
            .iter()
            .map(|section| &section.headings[..])
    };
    let start = (headings().take(OPENING_LENGTH).position(is_summary))
        .or_else(|| headings().position(is_decision))
        .unwrap_or(0);
    let opening = document.sections[start..]
        .iter()
        .flat_map(|section| &section.passages)
        .take(OPENING_LENGTH);
    let repeats_fact = |quotation: &Quotation| {
        quotation.texts().any(|text| {
            document
                .facts
                .iter()
                .any(|fact| fact.value.plain() == text.plain())
        })
    };
    let candidates = opening
        .flat_map(Quotation::candidates)
        .filter(|quotation| !repeats_fact(quotation) && !is_field(quotation))
        .take(MAX_DESCRIPTION_CANDIDATES);

    let best = candidates.enumerate().min_by_key(|(position, quotation)| {
        let mut flaws = quotation.flaws;
        if *position > 0 {
            flaws += FOR_LATER_DESCRIPTION;
        }
        // A note or an entry speaks of a detail, even where it comes first.
        if quotation.label.is_some() {
            flaws += 2 * FOR_LATER_DESCRIPTION;
        }
        flaws
    });
    best.map(|(_, quotation)| quotation.as_description())
}
