//! Reads the blocks that stand between two delimiters, and paragraphs that are styled like them.

use super::{
    reader::{Metadata, Reader},
    syntax::{Delimited, Line},
};
use crate::format::{code::language_name, collector::Kind, html};

/// The styles that make a listing and are the name of its language.
const LANGUAGE_STYLES: &[&str] = &[
    "mermaid",
    "plantuml",
    "graphviz",
    "ditaa",
    "stem",
    "latexmath",
    "asciimath",
];

/// The kind of block that a style such as `[source]` makes of a paragraph or an open block.
pub(super) fn kind_for_style(style: &str) -> Option<Delimited> {
    match style {
        "source" | "listing" | "literal" => Some(Delimited::Listing),
        "comment" => Some(Delimited::Comment),
        "pass" => Some(Delimited::Passthrough),
        _ if LANGUAGE_STYLES.contains(&style) => Some(Delimited::Listing),
        _ => None,
    }
}

impl Reader<'_> {
    /// Reads the block that the first line opens. Without its `closing` line it takes all the rest.
    pub(super) fn delimited_block(
        &mut self,
        kind: Delimited,
        closing: &str,
        lines: &[Line],
        metadata: &Metadata,
    ) -> usize {
        let length = lines[1..]
            .iter()
            .take_while(|line| line.text != closing)
            .count();
        let content = &lines[1..=length];
        let used = lines.len().min(length + 2);
        match kind_for_style(metadata.attributes.style()).unwrap_or(kind) {
            Delimited::Table => self.table(&lines[..used], content, metadata),
            Delimited::Blocks => {
                self.blocks(content);
                self.attribution(metadata, &lines[used - 1]);
            }
            kind => {
                let fence_language = lines[0].text.strip_prefix("```").unwrap_or_default();
                self.verbatim(kind, content, fence_language.trim(), metadata);
            }
        }
        used
    }

    /// Reads the content of a listing, a comment or a passthrough.
    pub(super) fn verbatim(
        &mut self,
        kind: Delimited,
        lines: &[Line],
        fence_language: &str,
        metadata: &Metadata,
    ) {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
            return;
        };
        if kind == Delimited::Passthrough {
            html::read_fragment(&join_as_numbered(lines), first.number, &mut self.collector);
            self.collector.begin(Kind::Paragraph);
        } else if kind == Delimited::Listing {
            let attributes = &metadata.attributes;
            let language = match attributes.style() {
                "" | "source" if fence_language.is_empty() => attributes.positional(1),
                style if LANGUAGE_STYLES.contains(&style) => style,
                _ => fence_language,
            };
            let mut code = without_margin(lines);
            let substitutions = attributes.named("subs").unwrap_or_default();
            if substitutions.contains("attributes") && !substitutions.contains("-attributes")
                || substitutions.contains("normal")
            {
                code = self.inline.attributes.expand(&code);
            }
            self.collector
                .add_code(language_name(language), &code, first.number, last.number);
            self.collector.end_text();
        }
    }

    /// Adds the author and the work that a quotation names in its attributes.
    pub(super) fn attribution(&mut self, metadata: &Metadata, line: &Line) {
        let attributes = &metadata.attributes;
        if !["quote", "verse"].contains(&attributes.style()) {
            return;
        }
        let mut parts = vec![attributes.positional(1), attributes.positional(2)];
        parts.retain(|part| !part.is_empty());
        if !parts.is_empty() {
            self.paragraph(&[line.with_text(&format!("— {}", parts.join(", ")))]);
        }
    }
}

/// Joins lines so that counting line ends gives each its number in the source. Included lines share
/// a number, and dropped ones leave a gap.
pub(super) fn join_as_numbered<'l>(lines: impl IntoIterator<Item = &'l Line>) -> String {
    let mut text = String::new();
    let mut previous = None;
    for line in lines {
        match previous.map(|number| line.number.saturating_sub(number)) {
            Some(0) => text.push(' '),
            Some(gap) => text.push_str(&"\n".repeat(gap as usize)),
            None => {}
        }
        text.push_str(&line.text);
        previous = Some(line.number);
    }
    text
}

fn without_margin(lines: &[Line]) -> String {
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let margin = lines
        .iter()
        .filter(|line| !line.is_blank())
        .map(indent)
        .min()
        .unwrap_or(0);
    let texts: Vec<_> = lines
        .iter()
        .map(|line| line.text.get(margin..).unwrap_or(""))
        .collect();
    texts.join("\n")
}
