//! Reads the inline code in a model's sentence, and detects the markup that it may not have.

use crate::{
    text::{Style, Text},
    text_builder::TextBuilder,
};

/// A line that starts like this is a heading, a quotation, a list, a table, a rule or a listing.
const BLOCK_OPENINGS: &[&str] = &["# ", "## ", "### ", "> ", "- ", "* ", "|", "---", "```"];

/// These signs belong to a link, a footnote and a wiki link.
const LINK_SIGNS: &[&str] = &["](", "[^", "[["];

/// A part of a sentence between backticks.
enum Span<'a> {
    Prose(&'a str),
    Code(&'a str),
}

/// Splits a sentence at its backticks. A last backtick without a partner stays in the prose.
fn spans(sentence: &str) -> impl Iterator<Item = Span<'_>> {
    let pairs = sentence.matches('`').count() / 2;
    let parts = sentence.splitn(2 * pairs + 1, '`');
    parts.enumerate().map(|(index, part)| {
        if index % 2 == 0 {
            Span::Prose(part)
        } else {
            Span::Code(part)
        }
    })
}

/// Reads a model's sentence as text. Backticks mark code, and the signs for bold are dropped.
pub fn with_code_spans(proposed: &str) -> Text {
    let mut text = TextBuilder::default();
    for span in spans(proposed) {
        match span {
            Span::Prose(prose) => text.push(&prose.replace("**", ""), 1),
            Span::Code(code) => {
                text.open(Style::Code);
                text.push(code, 1);
                text.close(&Style::Code);
            }
        }
    }
    text.finish()
}

/// Whether a sentence has several paragraphs, the start of a block, a link or an HTML tag.
pub(super) fn has_markup(sentence: &str, known: &str) -> bool {
    sentence.trim().contains("\n\n")
        || sentence.lines().any(opens_block)
        || spans(sentence).any(|span| match span {
            Span::Prose(prose) => has_link(prose) || has_tag(prose, known),
            Span::Code(_) => false,
        })
}

fn opens_block(line: &str) -> bool {
    let line = line.trim_start();
    BLOCK_OPENINGS.iter().any(|start| line.starts_with(start))
}

fn has_link(prose: &str) -> bool {
    LINK_SIGNS.iter().any(|sign| prose.contains(sign))
}

/// Angle brackets are no tag if they hold a URL, or if `known` has them too, as in `Vec<T>`.
fn has_tag(prose: &str, known: &str) -> bool {
    prose.match_indices('<').any(|(at, _)| {
        let rest = &prose[at..];
        let bracketed = match rest.find('>') {
            Some(end) => &rest[..=end],
            None => rest,
        };
        let starts_like_tag =
            rest[1..].starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '!' | '?'));
        starts_like_tag && !known.contains(bracketed) && !bracketed.starts_with("<http")
    })
}
