//! The index and the log, with all that people wrote in them, in parts of a bounded length.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::{
    Files,
    address::{self, Target},
    article::Article,
    frame::{self, Frame, PART_LENGTH, count},
    markdown::{Renderer, joined},
};
use wiki::view::Library;
use wiki::view::page::{Block, INDEX_FILE, LOG_FILE, escape};

pub(crate) fn index(library: &Library, articles: &[Article<'_>]) -> Files {
    let page_of = |block: &Block| match Target::of(library, INDEX_FILE, &block.anchor()?) {
        Target::Page(page, _) => Some(page),
        _ => None,
    };
    let listed: BTreeSet<_> = library.index.iter().filter_map(page_of).collect();
    let mut blocks = library.index.clone();
    blocks.extend((listed.len() < articles.len()).then(|| Block::new("# Other pages")));
    let unlisted = library
        .entries
        .iter()
        .enumerate()
        .filter(|(page, _)| !listed.contains(page));
    blocks
        .extend(unlisted.map(|(_, entry)| {
            Block::new(format!("* {}", escape::link(&entry.title, &entry.path)))
        }));

    let stale = articles
        .iter()
        .filter(|article| article.status.is_stale)
        .count();
    let mut facts = vec![
        count(articles.len(), "page"),
        count(library.documents.len(), "source"),
    ];
    facts.extend((stale > 0).then(|| format!("{stale} stale")));
    let list = List {
        file: INDEX_FILE,
        first: address::INDEX,
        title: &library.name,
        class: "entries",
        facts,
    };
    list.files(library, &blocks, |renderer, block| {
        let (name, description) = block
            .text
            .split_once(".md) - ")
            .map_or((block.text.clone(), ""), |(link, rest)| {
                (format!("{link}.md)"), rest)
            });
        html! {
            span.entry {
                (renderer.inline(&name))
                @if let Some(page) = page_of(block) { (articles[page].status.marks()) }
            }
            " " span { (renderer.inline(&escape::at_line_start(description.to_owned()))) }
        }
    })
}

pub(crate) fn log(library: &Library) -> Files {
    let has_title = library
        .log
        .first()
        .is_some_and(|first| first.text.starts_with("# "));
    let facts = vec!["What each compile changed, newest first".to_owned()];
    let list = List {
        file: LOG_FILE,
        first: address::LOG,
        title: "Log",
        class: "log",
        facts,
    };
    list.files(library, &library.log[usize::from(has_title)..], |renderer, block| {
        let entry = block.text[2..].strip_prefix("**").and_then(|rest| rest.split_once("**: "));
        let (operation, rest) = entry.unwrap_or(("Note", &block.text));
        let tone = match operation {
            "Creation" | "Synthesis" => "good",
            "Orphan" => "warn",
            "Hold" => "bad",
            _ => "quiet",
        };
        html! { span class={ "badge " (tone) } { (operation) } " " span { (renderer.inline(rest)) } }
    })
}

struct List<'a> {
    /// In the wiki.
    file: &'a str,
    /// The address of the first part.
    first: &'a str,
    title: &'a str,
    class: &'a str,
    facts: Vec<String>,
}

impl List<'_> {
    fn files(
        &self,
        library: &Library,
        blocks: &[Block],
        item: impl Fn(&Renderer<'_>, &Block) -> Markup,
    ) -> Files {
        let renderer = Renderer::new(library, self.file, self.first, blocks);
        let parts = blocks.len().div_ceil(PART_LENGTH).max(1);
        let file = |part: usize| {
            let (before, rest) = blocks.split_at(part * PART_LENGTH);
            let shown = &rest[..rest.len().min(PART_LENGTH)];
            let is_midway = shown.first().is_some_and(|first| !first.is_heading());
            let resumed = before.iter().rfind(|block| is_midway && block.is_heading());
            let same_kind = |a: &Block, b: &Block| {
                !a.is_heading() && !b.is_heading() && a.is_list_item() == b.is_list_item()
            };
            let address = address::of_part(self.first, part);
            Frame { site: &library.name, address: &address, title: self.title, description: None }.around(
                html! {
                    header.title {
                        h1 { (self.title) }
                        ul.facts { @for fact in &self.facts { li { (fact) } } }
                    }
                    (frame::pager(self.first, part, parts))
                    @if let Some(heading) = resumed { h2.group { (renderer.inline(&heading.text)) } }
                    @for run in shown.chunk_by(same_kind) {
                        @if run[0].is_heading() {
                            h2.group { (renderer.inline(&run[0].text)) }
                        } @else if run[0].is_list_item() {
                            ul class=(self.class) { @for block in run { li { (item(&renderer, block)) } } }
                        } @else {
                            div.words { (renderer.blocks(&joined(run))) }
                        }
                    }
                    (frame::pager(self.first, part, parts))
                },
            )
        };
        (0..parts).map(file).collect()
    }
}
