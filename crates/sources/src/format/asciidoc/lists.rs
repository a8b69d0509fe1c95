//! Reads lists. Their nesting comes from the markers: a marker that no open list has starts a list
//! inside the current item.

use evidence::TextBuilder;

use super::{
    reader::{Metadata, Reader, admonition_prefix},
    syntax::{self, Line},
};
use crate::format::marks::push_with_marks;

/// The signs that end a term, with the longest first.
const TERM_ENDS: &[&str] = &["::::", ":::", "::", ";;"];

/// The boxes of a checklist, and what they show.
const CHECKBOXES: &[(&str, &str)] = &[("[ ] ", "☐"), ("[x] ", "☑"), ("[*] ", "☑")];

/// The first line of an item.
pub(super) struct Item<'a> {
    /// What all items of one list have in common, such as `**`, `1.` or `::`.
    marker: &'a str,
    kind: ItemKind<'a>,
    text: &'a str,
}

#[derive(Clone, Copy)]
enum ItemKind<'a> {
    Bullet,
    /// A numbered item, with its number if that is written out.
    Numbered(Option<u32>),
    /// An item with a letter or a Roman numeral, such as `b.`.
    Lettered(&'a str),
    Term(&'a str),
}

pub(super) fn item(line: &str) -> Option<Item<'_>> {
    if line.starts_with("//") {
        return None;
    }
    let line = line.trim_start();
    marked_item(line).or_else(|| term_item(line))
}

fn marked_item(line: &str) -> Option<Item<'_>> {
    let (marker, text) = line.split_once([' ', '\t'])?;
    let is_made_of = |text: &str, signs: &str| text.chars().all(|c| signs.contains(c));
    let (marker, kind) = if marker == "-" || marker == "•" || is_made_of(marker, "*") {
        (marker, ItemKind::Bullet)
    } else if is_made_of(marker, ".") {
        (marker, ItemKind::Numbered(None))
    } else if let Some(callout) = marker.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
        let number = if callout == "." {
            None
        } else {
            Some(callout.parse().ok()?)
        };
        ("<1>", ItemKind::Numbered(number))
    } else if let Some(number) = marker.strip_suffix('.').and_then(|it| it.parse().ok()) {
        ("1.", ItemKind::Numbered(Some(number)))
    } else {
        match marker.as_bytes() {
            [b'a'..=b'z', b'.'] => ("a.", ItemKind::Lettered(marker)),
            [b'A'..=b'Z', b'.'] => ("A.", ItemKind::Lettered(marker)),
            [_, .., b')'] if is_made_of(marker, "ivxIVX)") => ("i)", ItemKind::Lettered(marker)),
            _ => return None,
        }
    };
    Some(Item {
        marker,
        kind,
        text: text.trim_start(),
    })
}

fn term_item(line: &str) -> Option<Item<'_>> {
    let word_ends = line.match_indices([' ', '\t']).map(|(offset, _)| offset);
    for end in word_ends.chain([line.len()]) {
        let (before, text) = line.split_at(end);
        if let Some(marker) = TERM_ENDS.iter().find(|marker| before.ends_with(**marker))
            && before.len() > marker.len()
        {
            let kind = ItemKind::Term(&before[..before.len() - marker.len()]);
            return Some(Item {
                marker,
                kind,
                text: text.trim_start(),
            });
        }
    }
    None
}

impl Reader<'_> {
    /// Reads the list whose first item starts at the first line.
    pub(super) fn list(&mut self, lines: &[Line], metadata: &Metadata) -> usize {
        let Some(first) = item(&lines[0].text) else {
            return 1;
        };
        let start = metadata
            .attributes
            .named("start")
            .and_then(|start| start.parse().ok());
        let has_terms = matches!(first.kind, ItemKind::Term(_));
        match first.kind {
            ItemKind::Numbered(number) => self.collector.open_list(start.or(number).or(Some(1))),
            ItemKind::Bullet | ItemKind::Lettered(_) => self.collector.open_list(None),
            ItemKind::Term(_) => {}
        }
        self.open_lists.push(first.marker.to_owned());
        let mut used = 0;
        loop {
            let rest = &lines[used..];
            used += if has_terms {
                self.term(rest, first.marker)
            } else {
                self.list_item(rest)
            };
            let next = used + count_skipped(&lines[used..]);
            if !starts_item(lines.get(next), first.marker) {
                break;
            }
            used = next;
        }
        self.open_lists.pop();
        if !has_terms {
            self.collector.close_list();
        }
        used
    }

    fn list_item(&mut self, lines: &[Line]) -> usize {
        let used = self.paragraph_length(lines);
        let mut text = lines[..used].to_vec();
        self.collector.begin_item();
        if let Some(item) = item(&lines[0].text) {
            let mut start = item.text;
            // An item has a number or a bullet, so a letter that the text may refer to is kept.
            if let ItemKind::Lettered(letter) = item.kind {
                self.collector
                    .text
                    .push(&format!("{letter} "), lines[0].number);
            }
            if let Some((sign, shown)) = CHECKBOXES.iter().find(|it| start.starts_with(it.0)) {
                self.collector
                    .text
                    .push(&format!("{shown} "), lines[0].number);
                start = &start[sign.len()..];
            }
            text[0] = lines[0].with_text(start);
        }
        // A block such as an image or a note may follow the item's text without a `+`.
        let length = 1 + text[1..]
            .iter()
            .take_while(|line| !starts_block(line))
            .count();
        self.inline.write(&text[..length], &mut self.collector.text);
        self.collector.end_text();
        self.blocks(&text[length..]);
        used + self.attached_blocks(&lines[used..])
    }

    /// Reads one or more terms and their description, which they label.
    fn term(&mut self, lines: &[Line], marker: &str) -> usize {
        let mut title = TextBuilder::default();
        let mut description = Vec::new();
        let mut used = 0;
        while let Some(line) = lines.get(used)
            && let Some(Item {
                kind: ItemKind::Term(term),
                text,
                ..
            }) = item(&line.text)
        {
            if !title.is_empty() {
                title.push(", ", line.number);
            }
            self.inline.write(&[line.with_text(term)], &mut title);
            used += 1;
            if !text.is_empty() {
                description.push(line.with_text(text));
                break;
            }
            used += count_skipped(&lines[used..]);
            if !starts_item(lines.get(used), marker) {
                break;
            }
        }
        let is_description = |line: &&Line| !self.ends_paragraph(line);
        if !description.is_empty() || syntax::heading(&lines[used..]).is_none() {
            for line in lines[used..].iter().take_while(is_description) {
                description.push(line.with_text(line.text.trim_start()));
                used += 1;
            }
        }
        let title = title.finish();
        let block_count = self.collector.reading.blocks.len();
        self.collector.open_box_keeping_title(title.clone());
        self.blocks(&description);
        // A block directly below a bare term is its description, as in a set of tabs.
        if description.is_empty()
            && lines
                .get(used)
                .is_some_and(|line| syntax::delimiter(&line.text).is_some())
        {
            used += self.block(&lines[used..]);
        }
        used += self.attached_blocks(&lines[used..]);
        self.collector.close_box();
        // A title labels only the blocks below it, so without any it would be lost.
        if !self.is_in_table && self.collector.reading.blocks.len() == block_count {
            push_with_marks(&title, lines[0].number, &mut self.collector.text);
            self.collector.end_text();
        }
        used
    }

    /// Reads the rest of an item: blocks after a `+`, indented listings and inner lists.
    fn attached_blocks(&mut self, lines: &[Line]) -> usize {
        let mut used = 0;
        loop {
            let next = used + count_skipped(&lines[used..]);
            let Some(line) = lines.get(next) else {
                return used;
            };
            if line.text == "+" {
                used = next + 1;
                let following = lines.get(used + count_skipped(&lines[used..]));
                if !following.is_some_and(|line| self.continues_open_list(line)) {
                    used += self.block(&lines[used..]);
                }
                continue;
            }
            // Attributes belong to an inner list only if no blank line stands above them.
            let has_attributes = next == used && syntax::attribute_line(&line.text).is_some();
            let start = lines
                .get(next + usize::from(has_attributes))
                .unwrap_or(line);
            let is_inside = item(&start.text).is_some() || line.text.starts_with([' ', '\t']);
            if !is_inside || self.continues_open_list(start) {
                return used;
            }
            used = next + self.block(&lines[next..]);
        }
    }

    fn continues_open_list(&self, line: &Line) -> bool {
        item(&line.text).is_some_and(|item| self.open_lists.iter().any(|open| open == item.marker))
    }
}

fn starts_item(line: Option<&Line>, marker: &str) -> bool {
    line.and_then(|line| item(&line.text))
        .is_some_and(|item| item.marker == marker)
}

fn starts_block(line: &Line) -> bool {
    syntax::block_macro(&line.text).is_some() || admonition_prefix(&line.text).is_some()
}

/// How many lines may be passed over between two items. A comment after a blank line is not among
/// them, because it parts two lists.
fn count_skipped(lines: &[Line]) -> usize {
    let comments = lines.iter().take_while(|line| line.is_comment()).count();
    comments
        + lines[comments..]
            .iter()
            .take_while(|line| line.is_blank())
            .count()
}
