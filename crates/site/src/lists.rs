//! Writes the index and the log, with all that people wrote in them, in parts of a bounded length.

use std::collections::BTreeSet;

use maud::{Markup, html};
use project::RelPath;
use wiki::view::{Block, INDEX_FILE, LOG_FILE, Library};

use crate::{
    address::{self, Target},
    frame::{self, Frame, PART_LENGTH, count},
    markdown::Renderer,
    output::Files,
    status,
};

/// The wiki's index, followed by any pages that it lacks.
pub(crate) fn index(library: &Library) -> Files {
    let page_of = |block: &Block| match Target::of(library, INDEX_FILE, &block.item_link()?) {
        Target::Page(page, _) => Some(page),
        _ => None,
    };
    let pages = &library.pages;
    let listed: BTreeSet<_> = library.index.iter().filter_map(page_of).collect();
    let mut blocks = library.index.clone();
    if listed.len() < pages.len() {
        blocks.push(Block::index_heading("Other pages"));
    }
    for (number, page) in pages.iter().enumerate() {
        if !listed.contains(&number) {
            blocks.push(Block::index_entry(&page.title, &page.path));
        }
    }

    let mut facts = vec![
        count(pages.len(), "page"),
        count(library.documents.len(), "source"),
    ];
    let stale = pages.iter().filter(|page| page.status.is_stale).count();
    if stale > 0 {
        facts.push(format!("{stale} stale"));
    }
    let list = List {
        file: INDEX_FILE,
        first: address::INDEX,
        title: &library.name,
        class: "entries",
        facts,
    };
    list.files(library, &blocks, |renderer, block| {
        let (link, description) = block.link_and_description();
        html! {
            span.entry {
                (renderer.inline(&link))
                @if let Some(page) = page_of(block) { (status::badges(&pages[page].status)) }
            }
            " " span { (renderer.inline(&description)) }
        }
    })
}

pub(crate) fn log(library: &Library) -> Files {
    let blocks = match library.log.split_first() {
        Some((title, rest)) if title.is_heading() && title.heading_level() == 1 => rest,
        _ => &library.log,
    };
    let list = List {
        file: LOG_FILE,
        first: address::LOG,
        title: "Log",
        class: "log",
        facts: vec!["What each compile changed, newest first".to_owned()],
    };
    list.files(library, blocks, log_entry)
}

fn log_entry(renderer: &Renderer<'_>, block: &Block) -> Markup {
    let (operation, details) = block
        .operation_and_details()
        .unwrap_or(("Note", block.markdown()));
    let tone = match operation {
        "Creation" | "Synthesis" => "good",
        "Orphan" => "warn",
        "Hold" => "bad",
        _ => "quiet",
    };
    html! { span class={ "badge " (tone) } { (operation) } " " span { (renderer.inline(details)) } }
}

struct List<'a> {
    /// The list's file in the wiki.
    file: &'a RelPath,
    /// The address of the first part.
    first: &'a RelPath,
    title: &'a str,
    class: &'a str,
    /// What stands below the title.
    facts: Vec<String>,
}

impl List<'_> {
    /// One file for each part. `item` renders one entry.
    fn files(
        &self,
        library: &Library,
        blocks: &[Block],
        item: impl Fn(&Renderer<'_>, &Block) -> Markup,
    ) -> Files {
        let renderer = Renderer::new(library, self.file, self.first, blocks);
        let parts = blocks.len().div_ceil(PART_LENGTH).max(1);
        let same_kind = |a: &Block, b: &Block| {
            !a.is_heading() && !b.is_heading() && a.is_list_item() == b.is_list_item()
        };
        let mut files = Files::new();
        for part in 0..parts {
            let (before, rest) = blocks.split_at(part * PART_LENGTH);
            let shown = &rest[..rest.len().min(PART_LENGTH)];
            // A part that starts in the middle of a group repeats the group's heading.
            let resumed = match shown.first() {
                Some(first) if !first.is_heading() => before.iter().rfind(|it| it.is_heading()),
                _ => None,
            };
            let content = html! {
                header.title {
                    h1 { (self.title) }
                    ul.facts { @for fact in &self.facts { li { (fact) } } }
                }
                (frame::pager(self.first, part, parts))
                @if let Some(heading) = resumed {
                    h2.group { (renderer.inline(heading.markdown())) }
                }
                @for run in shown.chunk_by(same_kind) {
                    @if run[0].is_heading() {
                        h2.group { (renderer.inline(run[0].markdown())) }
                    } @else if run[0].is_list_item() {
                        ul class=(self.class) {
                            @for block in run { li { (item(&renderer, block)) } }
                        }
                    } @else {
                        div.words { (renderer.blocks(&Block::join(run))) }
                    }
                }
                (frame::pager(self.first, part, parts))
            };
            let frame = Frame {
                site: &library.name,
                address: &address::of_part(self.first, part),
                title: self.title,
                description: None,
            };
            let (path, text) = frame.around(content);
            files.insert(path, text);
        }
        files
    }
}
