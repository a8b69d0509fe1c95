//! Parses lists of items, of fields and of a program's options, and line blocks.

use super::{
    lines::{Line, block_after_marker, count_indented, dedent},
    markers::{self, ItemMarker},
    parser::Parser,
    tree::{Field, Node, Snippet, Title},
};

impl Parser<'_> {
    pub(super) fn list(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
        let (first, _) = item_at(lines)?;
        let mut items = Vec::new();
        let mut used = 0;
        while let Some((marker, rest)) = item_at(&lines[used..])
            && (items.is_empty() || marker.continues(first, items.len()))
        {
            let block = item_block(rest, &lines[used..]);
            let mut body = self.parse(&block);
            // An item has a number or a bullet, so a letter that the text may refer to is kept.
            if let ItemMarker::Letter(letter) = marker {
                match body.first_mut() {
                    Some(Node::Paragraph(text)) => text.text.insert_str(0, &format!("{letter} ")),
                    _ => body.insert(
                        0,
                        Node::Paragraph(Snippet::on_line(letter, block[0].number)),
                    ),
                }
            }
            items.push(body);
            used += block.len();
        }
        let first_number = match first {
            ItemMarker::Number(number) => Some(number.unwrap_or(1)),
            ItemMarker::Bullet(_) | ItemMarker::Letter(_) => None,
        };
        out.push(Node::List {
            first_number,
            items,
        });
        Some(used)
    }

    pub(super) fn field_list(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
        let mut fields = Vec::new();
        let mut used = 0;
        while let Some(line) = lines.get(used)
            && let Some((name, rest)) = markers::field(line.text)
        {
            let block = block_after_marker(rest, &lines[used..]);
            fields.push(Field {
                name: Snippet::on_line(name, line.number),
                body: self.parse(&block),
            });
            used += block.len();
        }
        if fields.is_empty() {
            return None;
        }
        out.push(Node::Fields(fields));
        Some(used)
    }

    pub(super) fn option_item(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
        let (options, rest) = markers::program_options(lines[0].text)?;
        let block = block_after_marker(rest, lines);
        if block.iter().all(Line::is_blank) {
            return None;
        }
        let title = Title::Code(Snippet::on_line(options, lines[0].number));
        let body = self.parse(&block);
        out.push(Node::Titled { title, body });
        Some(block.len())
    }

    /// Reads lines that start with `|`. Each stanza becomes a paragraph.
    pub(super) fn line_block(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
        markers::after("|", lines[0].text)?;
        let mut verses = Vec::new();
        for line in lines {
            let text = match markers::after("|", line.text) {
                Some(text) => text,
                None if line.is_indented() => line.text,
                None => break,
            };
            verses.push(Line { text, ..*line });
        }
        for stanza in verses
            .split(Line::is_blank)
            .filter(|stanza| !stanza.is_empty())
        {
            out.push(Node::Paragraph(self.prose(stanza)));
        }
        Some(verses.len())
    }
}

/// The item that starts at the first line. A line such as "A. Einstein was" is an item only if the
/// next line does not continue it as a paragraph.
fn item_at<'a>(lines: &[Line<'a>]) -> Option<(ItemMarker<'a>, &'a str)> {
    let (marker, rest) = markers::item(lines.first()?.text)?;
    let is_item = match (marker, lines.get(1)) {
        (ItemMarker::Bullet(_), _) | (_, None) => true,
        (_, Some(next)) if next.is_blank() || next.is_indented() => true,
        (_, Some(next)) => markers::item(next.text).is_some_and(|(next, _)| next.follows(marker)),
    };
    is_item.then_some((marker, rest))
}

/// The lines of the item whose text starts with `rest`.
fn item_block<'a>(rest: &'a str, lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let marker = &lines[0].text[..lines[0].text.len() - rest.len()];
    let margin = marker.chars().count();
    let below = &lines[1..=count_indented(&lines[1..])];
    let mut block = vec![Line {
        text: rest,
        ..lines[0]
    }];
    if rest.is_empty() {
        block.extend(dedent(below));
        return block;
    }
    // The margin is where the text starts, so that deeper lines are a definition or a listing.
    block.extend(below.iter().map(|line| Line {
        text: &line.text[line.indent().min(margin)..],
        ..*line
    }));
    block
}
