//! Renders a source's passage as HTML, with the quotes marked and long unquoted stretches folded.

use std::{collections::BTreeSet, ops::Range};

use evidence::{Block, Content, Mark, Style, Text};
use maud::{Markup, html};

use crate::highlight;

/// Unquoted prose up to this length is left open, as context.
const CONTEXT_BYTES: usize = 160;

/// A block, and where it starts in the text of the whole passage.
type Placed<'a> = (usize, &'a Block);

pub(crate) fn render(blocks: &[&Block], quotes: &[String]) -> Markup {
    let (whole, marker) = mark(blocks.iter().copied(), quotes);
    let blocks: Vec<_> = whole
        .into_iter()
        .flat_map(|placed| marker.cut_after_quotes(placed))
        .collect();
    let (placed, marker) = mark(&blocks, quotes);
    let has_prose = blocks.iter().any(|block| !block.is_exhibit());
    let is_open = |(start, block): &Placed<'_>| {
        if marker.0.is_empty() {
            return *start == 0 && has_prose;
        }
        let span = *start..start + block.plain().len();
        marker.within(span).next().is_some()
    };
    let label = blocks.first().and_then(|block| block.label.as_deref());
    html! {
        @if let Some(label) = label { p { strong { (label.plain()) ":" } } }
        @for run in placed.chunk_by(|a, b| is_open(a) == is_open(b)) {
            @if is_open(&run[0]) || is_brief(run) {
                (marker.blocks(run))
            } @else {
                details { summary { (describe(run)) } (marker.blocks(run)) }
            }
        }
    }
}

/// Finds the quotes in the text of all blocks together, since one can run across several.
fn mark<'a>(
    blocks: impl IntoIterator<Item = &'a Block>,
    quotes: &[String],
) -> (Vec<Placed<'a>>, Marker) {
    let (mut text, mut placed) = (String::new(), Vec::new());
    for block in blocks {
        placed.push((text.len(), block));
        text.extend([&block.plain(), "\n"]);
    }
    (
        placed,
        Marker(highlight::ranges(&text, quotes.iter().map(String::as_str))),
    )
}

/// Whether a run of blocks is too short to be worth folding.
fn is_brief(run: &[Placed<'_>]) -> bool {
    let bytes: usize = run.iter().map(|(_, block)| block.plain().len()).sum();
    bytes <= CONTEXT_BYTES && run.iter().all(|(_, block)| !block.is_exhibit())
}

/// The label of a folded run of blocks.
fn describe(run: &[Placed<'_>]) -> String {
    if let [(_, block)] = run {
        match block.content {
            Content::Code { .. } => return "Code".to_owned(),
            Content::Table(_) => return "Table".to_owned(),
            _ => {}
        }
    }
    let words: usize = run
        .iter()
        .map(|(_, block)| evidence::length_in_words(&block.plain()))
        .sum();
    format!("{words} more words")
}

/// The ranges to mark, in the text of the whole passage.
struct Marker(Vec<Range<usize>>);

impl Marker {
    /// The marked parts of `span`, counted from its start.
    fn within(&self, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let clipped = self.0.iter().map(move |range| {
            range.start.saturating_sub(span.start)
                ..range.end.min(span.end).saturating_sub(span.start)
        });
        clipped.filter(|range| !range.is_empty())
    }

    /// Cuts a paragraph one sentence after its last quote, if a long rest can then be folded.
    fn cut_after_quotes(&self, (start, block): Placed<'_>) -> Vec<Block> {
        let halves = || {
            let Content::Paragraph(text) = &block.content else {
                return None;
            };
            let length = text.plain().len();
            let quoted = self.within(start..start + length).last()?;
            let next = evidence::sentences(text)
                .into_iter()
                .find(|sentence| sentence.start >= quoted.end)?;
            let half = |range| Block {
                content: Content::Paragraph(text.slice(range)),
                place: block.place,
                label: block.label.clone(),
            };
            (length - next.end > CONTEXT_BYTES)
                .then(|| vec![half(0..next.end), half(next.end..length)])
        };
        halves().unwrap_or_else(|| vec![block.clone()])
    }

    fn blocks(&self, blocks: &[Placed<'_>]) -> Markup {
        html! {
            @for (start, block) in blocks {
                @match &block.content {
                    Content::Heading { text, .. } | Content::Paragraph(text) => {
                        p { (self.text(*start, text)) }
                    },
                    Content::Item { depth, number, text } => {
                        p.item.nested[*depth > 0] data-number=[number] {
                            (self.text(*start, text))
                        }
                    },
                    Content::Code { text, .. } => pre { code { (self.styled(*start, text, &[])) } },
                    Content::Table(rows) => (self.table(*start, rows)),
                }
            }
        }
    }

    /// Follows `Block::plain`, which puts " | " between cells and a line end between rows.
    fn table(&self, mut start: usize, rows: &[Vec<Text>]) -> Markup {
        let mut cell = |text: &Text, is_last: bool| {
            let markup = self.text(start, text);
            start += text.plain().len() + if is_last { "\n".len() } else { " | ".len() };
            markup
        };
        html! {
            table {
                @for (number, row) in rows.iter().enumerate() {
                    tr {
                        @for (column, text) in row.iter().enumerate() {
                            @let content = cell(text, column + 1 == row.len());
                            @if number == 0 { th { (content) } } @else { td { (content) } }
                        }
                    }
                }
            }
        }
    }

    fn text(&self, start: usize, text: &Text) -> Markup {
        self.styled(start, text.plain(), text.marks())
    }

    /// Cuts `text` wherever a quote or a style begins or ends. A source's links stay words.
    fn styled(&self, start: usize, text: &str, styles: &[Mark]) -> Markup {
        let quoted: Vec<_> = self.within(start..start + text.len()).collect();
        let shown = styles
            .iter()
            .filter(|mark| !matches!(mark.style, Style::Link(_)));
        let ranges = quoted.iter().chain(shown.map(|mark| &mark.range));
        let cuts: BTreeSet<_> = ranges
            .flat_map(|range| [range.start, range.end])
            .chain([0, text.len()])
            .collect();
        let pieces: Vec<_> = cuts
            .iter()
            .zip(cuts.iter().skip(1))
            .map(|(from, to)| *from..*to)
            .collect();
        let is_quoted =
            |piece: &Range<usize>| quoted.iter().any(|range| range.contains(&piece.start));
        let piece = |piece: &Range<usize>| {
            let has = |style| {
                styles
                    .iter()
                    .any(|mark| mark.style == style && mark.range.contains(&piece.start))
            };
            let words = text.get(piece.clone()).unwrap_or_default();
            let words = html! { @if has(Style::Code) { code { (words) } } @else { (words) } };
            html! { @if has(Style::Struck) { del { (words) } } @else { (words) } }
        };
        html! {
            @for run in pieces.chunk_by(|a, b| is_quoted(a) == is_quoted(b)) {
                @let words = html! { @for range in run { (piece(range)) } };
                @if is_quoted(&run[0]) { mark { (words) } } @else { (words) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sources::document::Document;

    fn rendered(markdown: &str, quote: &str) -> String {
        let document = Document::from_markdown("a", markdown);
        let blocks: Vec<_> = document
            .passages()
            .flat_map(|(_, passage)| &passage.blocks)
            .collect();
        render(&blocks, &[quote.to_owned()]).0
    }

    #[test]
    fn a_mark_runs_across_styles_and_cells() {
        assert_eq!(
            rendered("Call `a<b` now, or ~~never~~.", "b now"),
            "<p>Call <code>a&lt;</code><mark><code>b</code> now</mark>, or <del>never</del>.</p>"
        );
        let table = rendered(
            "Sizes are these.\n\n| Deck | Größe |\n|---|---|\n| Car | 36 m |",
            "Car 36",
        );
        assert!(
            table.contains("<td><mark>Car</mark></td><td><mark>36</mark> m</td>"),
            "{table}"
        );
    }

    #[test]
    fn a_long_unquoted_stretch_is_folded() {
        let html = rendered(
            &format!("{}\n\nThe tide turns.", "Slack water. ".repeat(20)),
            "tide turns",
        );
        assert!(
            html.starts_with("<details><summary>40 more words</summary><p>Slack"),
            "{html}"
        );
        assert!(
            html.ends_with("</details><p>The <mark>tide turns</mark>.</p>"),
            "{html}"
        );

        let html = rendered(
            &format!("The tide turns. {}", "Slack water. ".repeat(20)),
            "tide turns",
        );
        assert!(
            html.contains("</mark>. Slack water.</p><details><summary>38 more words"),
            "{html}"
        );
    }
}
