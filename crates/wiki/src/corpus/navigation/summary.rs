//! Reads the `SUMMARY.md` of mdBook and GitBook.

use evidence::{Content, Text};
use project::{RelPath, link};
use sources::{format::markdown, vocabulary};

use super::{Entry, MAX_DEPTH, Menu};

/// The menu in `text`, which lies in `folder`. A file that is mostly prose only shares the name.
pub(super) fn menu(folder: &RelPath, text: &str) -> Option<Menu> {
    let mut menu = Menu::default();
    let mut is_in_part = false;
    let (mut links, mut other_blocks) = (0, 0);
    for (index, block) in markdown::read(text).blocks.iter().enumerate() {
        let chapters = block.prose().map_or(Vec::new(), |it| chapters(it, folder));
        links += chapters.len();
        if chapters.is_empty() && !matches!(block.content, Content::Heading { .. }) {
            other_blocks += 1;
        }
        match &block.content {
            Content::Heading { level: 1, text } if index == 0 => {
                let title = text.plain();
                menu.title = (!vocabulary::is_generic(title)).then(|| title.to_owned());
            }
            Content::Heading { text, .. } => {
                menu.entries.push(group(text));
                is_in_part = true;
            }
            Content::Item { depth, text, .. } => {
                let entry = chapters.into_iter().next().unwrap_or_else(|| group(text));
                let depth = usize::from(*depth) + usize::from(is_in_part);
                insert(&mut menu.entries, depth.min(MAX_DEPTH), entry);
            }
            // The chapters before and after the numbered ones belong to no part.
            _ if !chapters.is_empty() => {
                menu.entries.extend(chapters);
                is_in_part = false;
            }
            _ => {}
        }
    }
    (links > other_blocks).then_some(menu)
}

/// The documents that a text links to, if it starts with a link.
fn chapters(text: &Text, folder: &RelPath) -> Vec<Entry> {
    let opening = text.links().next().map(|(label, _)| label.start);
    if opening.is_none_or(|start| text.plain()[..start].contains(char::is_alphabetic)) {
        return Vec::new();
    }
    let mut chapters = Vec::new();
    for (label, target) in text.links() {
        // A draft chapter has a link without a target.
        let is_file = !target.is_empty() && !link::is_url(target);
        chapters.push(Entry {
            label: Some(text.plain()[label.clone()].to_owned()),
            file: is_file.then(|| folder.join(&link::to_path(target))),
            ..Entry::default()
        });
    }
    chapters
}

fn group(label: &Text) -> Entry {
    Entry {
        label: Some(label.plain().to_owned()),
        ..Entry::default()
    }
}

/// Appends `entry` so many levels below the last of `entries`.
fn insert(entries: &mut Vec<Entry>, depth: usize, entry: Entry) {
    match entries.last_mut() {
        Some(last) if depth > 0 => insert(&mut last.children, depth - 1, entry),
        _ => entries.push(entry),
    }
}
