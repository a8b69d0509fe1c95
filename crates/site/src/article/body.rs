//! Renders a page's blocks as rows: the wiki's words on one side, and what they rest on beside
//! them.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, PreEscaped, html};
use project::RelPath;
use serde::Serialize;
use sources::slug::slug;
use wiki::view::{Author, Block, Claim, Library, Page};

use super::grounds::{Grounds, badge, fault};
use crate::markdown::{Renderer, ShownPassage};

/// A stretch of a page's text, and the id of the element that shows it.
#[derive(Serialize)]
pub(crate) struct Piece {
    pub(crate) id: String,
    pub(crate) text: String,
}

pub(super) struct Body {
    pub(super) html: Markup,
    pub(super) pieces: Vec<Piece>,
}

/// What a block is on the site.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Heading,
    Claim,
    Overview,
    /// A person's text with no citation.
    Note,
    /// Facts, code, tables and lead-ins, which beleg copied from a source without a citation.
    Copied,
}

impl Body {
    pub(super) fn new(library: &Library, page: &Page, address: &RelPath) -> Self {
        let grounds = Grounds::of_all(library, &page.claims);
        let mut renderer = Renderer::new(library, &page.path, address, &page.blocks);
        for found in &grounds {
            if !found.blocks.is_empty()
                && let Some(place) = found.citation.place
            {
                renderer.passages.push(ShownPassage {
                    source: found.citation.source.clone(),
                    place,
                    id: found.id.clone(),
                });
            }
        }
        let rows = Rows {
            page,
            renderer,
            claims: page
                .claims
                .iter()
                .map(|claim| (claim.block.line(), claim))
                .collect(),
            grounds: grounds
                .into_iter()
                .map(|found| (found.claim.block.line(), found))
                .collect(),
        };
        rows.render()
    }
}

/// Renders one page's rows. Claims and their grounds are found by the line of their block.
struct Rows<'a> {
    page: &'a Page,
    renderer: Renderer<'a>,
    claims: BTreeMap<u32, &'a Claim>,
    grounds: BTreeMap<u32, Grounds<'a>>,
}

impl Rows<'_> {
    fn render(&self) -> Body {
        let (footnotes, blocks): (Vec<_>, Vec<_>) = self
            .shown_blocks()
            .into_iter()
            .partition(|block| block.defined_footnote().is_some());
        let continues_row = |before: &&Block, block: &&Block| {
            matches!(
                (self.role(before), self.role(block)),
                (Role::Claim | Role::Copied, Role::Copied) | (Role::Note, Role::Note)
            )
        };
        let mut html = String::new();
        let mut pieces = Vec::new();
        let mut ids = BTreeSet::new();
        let mut heading_id = String::new();
        let mut is_gathered = false;
        for row in blocks.chunk_by(continues_row) {
            let first = row[0];
            let markup = match self.role(first) {
                Role::Heading => {
                    heading_id = unique_id(&slug(&first.plain()), &mut ids);
                    self.heading(first, &heading_id)
                }
                Role::Claim => self.claim(row),
                Role::Overview => self.overview(first),
                Role::Note => self.note(row),
                Role::Copied => html! { div.carried { (self.words(row)) } },
            };
            html.push_str(&markup.0);
            if first.is_heading() && first.heading_level() == 2 {
                is_gathered = first.opens_gathered_section() && self.page.is_compiled;
            }
            // What a topic gathers is found on its source's own page, unless a person changed it.
            let is_by_person = self.author(first) == Some(Author::Person);
            if (!is_gathered || is_by_person)
                && let Some(piece) = self.piece(row, &heading_id)
            {
                pieces.push(piece);
            }
        }
        let html = html! {
            (PreEscaped(html))
            @if !footnotes.is_empty() {
                section.appendix {
                    h2 lang="en" { "Sources" }
                    ol.notes {
                        @for (footnote, number) in footnotes.iter().zip(1..) {
                            li id={ "note_" (number) } { (self.footnote(footnote)) }
                        }
                    }
                }
            }
        };
        Body { html, pieces }
    }

    fn author(&self, block: &Block) -> Option<Author> {
        Some(self.claims.get(&block.line())?.author)
    }

    fn words(&self, blocks: &[&Block]) -> Markup {
        self.renderer.blocks(&Block::join(blocks.iter().copied()))
    }

    /// All blocks but those that the site shows in its own way: the title, the digest notice and
    /// the related pages.
    fn shown_blocks(&self) -> Vec<&Block> {
        let page = self.page;
        let mut shown = Vec::new();
        for (index, block) in page.blocks.iter().enumerate() {
            let is_title = index == 0 && block.is_heading() && block.plain() == page.title;
            if !is_title && !page.related_blocks.contains(&index) && !block.is_digest_notice() {
                shown.push(block);
            }
        }
        shown
    }

    fn role(&self, block: &Block) -> Role {
        if self.grounds.contains_key(&block.line()) {
            return Role::Claim;
        }
        if block.is_heading() {
            return Role::Heading;
        }
        match self.author(block) {
            Some(Author::Model) => Role::Overview,
            Some(_) => Role::Note,
            None => Role::Copied,
        }
    }

    fn heading(&self, block: &Block, id: &str) -> Markup {
        let words = self.renderer.inline(block.markdown());
        html! {
            @match block.heading_level() {
                ..=2 => h2.origin[block.opens_source_section()] id=(id) { (words) },
                3 => h3 id=(id) { (words) },
                4 => h4 id=(id) { (words) },
                _ => h5 id=(id) { (words) },
            }
        }
    }

    fn claim(&self, row: &[&Block]) -> Markup {
        let grounds = &self.grounds[&row[0].line()];
        let markdown = format!(
            "{}\n\n{}",
            row[0].markdown(),
            Block::join(row[1..].iter().copied())
        );
        html! {
            div.row.claim id=(grounds.id) {
                div.words { (self.renderer.blocks(&markdown)) }
                (grounds.render())
            }
        }
    }

    fn overview(&self, block: &Block) -> Markup {
        let claim = self.claims[&block.line()];
        let drawn_on = self.grounds.values().filter(|found| {
            found
                .claim
                .passage
                .is_some_and(|it| claim.draws_on.contains(&it))
        });
        html! {
            div.row.overview {
                div.words { (self.renderer.blocks(block.markdown())) }
                aside.margin lang="en" {
                    "A model's overview, drawn from"
                    ul {
                        @for found in drawn_on {
                            li {
                                a href={ "#" (found.id) } { (found.label()) }
                                " " (badge(found.claim))
                            }
                        }
                    }
                    (fault(claim))
                }
            }
        }
    }

    fn note(&self, row: &[&Block]) -> Markup {
        let words = self.words(row);
        // A row of link definitions renders as nothing, and then needs no remark beside it.
        let is_among_claims = self.page.is_compiled && !words.0.is_empty();
        html! {
            div.row.note[is_among_claims] {
                div.words { (words) }
                @if is_among_claims {
                    aside.margin lang="en" {
                        "A person's note, with no citation"
                        @for block in row { (fault(self.claims[&block.line()])) }
                    }
                }
            }
        }
    }

    /// A source's name, and the file that it stands for.
    fn footnote(&self, block: &Block) -> Markup {
        let name = self.renderer.inline(&block.markdown_with_citation());
        let id = block.defined_footnote();
        let cites_it = |found: &&Grounds<'_>| Some(found.citation.footnote.as_str()) == id;
        let Some(first) = self.grounds.values().find(cites_it) else {
            return name;
        };
        let source = first.citation.source.as_str();
        html! {
            a href={ "#" (first.id) } { (name) }
            @if !block.plain().ends_with(source) { " " span.path { (source) } }
        }
    }

    /// What a row adds to the search.
    fn piece(&self, row: &[&Block], heading_id: &str) -> Option<Piece> {
        let Some(found) = self.grounds.get(&row[0].line()) else {
            if row[0].opens_source_section() {
                return None;
            }
            let texts: Vec<_> = row.iter().map(|block| block.plain()).collect();
            return Some(Piece {
                id: heading_id.to_owned(),
                text: texts.join("\n"),
            });
        };
        let mut texts = Vec::new();
        let repeats_passage = found.claim.author == Author::Source && found.claim.has_evidence;
        if !repeats_passage {
            texts.push(row[0].plain().into());
        }
        texts.extend(found.blocks.iter().map(|block| block.plain()));
        Some(Piece {
            id: found.id.clone(),
            text: texts.join("\n"),
        })
    }
}

/// `name`, or else `name-1`, `name-2` and so on: the first that is not `taken` yet.
fn unique_id(name: &str, taken: &mut BTreeSet<String>) -> String {
    let mut id = name.to_owned();
    let mut number = 0;
    while !taken.insert(id.clone()) {
        number += 1;
        id = format!("{name}-{number}");
    }
    id
}
