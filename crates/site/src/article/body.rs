//! Renders a page's blocks as rows: the wiki's words on one side, and what they rest on beside
//! them.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, PreEscaped, html};
use project::RelPath;
use serde::Serialize;
use sources::slug::slug;
use wiki::view::{Author, Block, BlockKey, Citation, Claim, Library, Page};

use super::grounds::{Grounds, fault};
use crate::markdown::Renderer;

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
    /// A part of the article or the excerpts that open the page.
    Opening,
    /// A person's text with no citation.
    Note,
    /// Facts, code, tables and lead-ins, which beleg copied from a source without a citation.
    Copied,
}

impl Body {
    pub(super) fn new(library: &Library, page: &Page, address: &RelPath) -> Self {
        let mut renderer = Renderer::new(library, &page.path, address, &page.blocks);
        let mut grounds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for found in Grounds::of_all(library, &page.claims) {
            if !found.claim.is_in_opening && found.claim.citations.len() == 1 {
                renderer.passages.extend(found.shown());
            }
            grounds
                .entry(found.claim.block.key())
                .or_default()
                .push(found);
        }
        let claims = page.claims.iter();
        let rows = Rows {
            page,
            renderer,
            claims: claims.map(|claim| (claim.block.key(), claim)).collect(),
            grounds,
        };
        rows.render()
    }
}

/// Renders one page's rows. Claims and their grounds are found by the key of their block.
struct Rows<'a> {
    page: &'a Page,
    renderer: Renderer<'a>,
    claims: BTreeMap<BlockKey, &'a Claim>,
    grounds: BTreeMap<BlockKey, Vec<Grounds<'a>>>,
}

impl Rows<'_> {
    fn render(&self) -> Body {
        let (footnotes, blocks): (Vec<_>, Vec<_>) = self
            .shown_blocks()
            .into_iter()
            .partition(|block| block.defined_footnote().is_some());
        let continues_row =
            |before: &&Block, block: &&Block| match (self.role(before), self.role(block)) {
                (Role::Claim | Role::Copied, Role::Copied) | (Role::Note, Role::Note) => true,
                (Role::Opening, Role::Copied) => !block.is_table(),
                (Role::Opening, _) | (_, Role::Opening) => block.continues(before),
                _ => false,
            };
        let mut html = String::new();
        let mut pieces = Vec::new();
        let mut ids = BTreeSet::new();
        let mut heading_id = String::new();
        let mut is_source_list = false;
        for row in blocks.chunk_by(continues_row) {
            let first = row[0];
            // The head of a table claims nothing, and its rows do.
            let is_opening = row.iter().any(|block| self.role(block) == Role::Opening);
            let markup = match self.role(first) {
                _ if is_opening => self.opening(row),
                Role::Heading => {
                    heading_id = unique_id(&slug(&first.plain()), &mut ids);
                    self.heading(first, &heading_id)
                }
                Role::Claim => self.claim(row),
                Role::Note => self.note(row),
                Role::Opening | Role::Copied => html! { div.carried { (self.words(row)) } },
            };
            html.push_str(&markup.0);
            if first.is_heading() && first.heading_level() == 2 {
                is_source_list = first.opens_source_list() && self.page.is_compiled;
            }
            // What a topic gathers is found on its source's own page, unless a person changed it.
            let is_gathered = |block: &&Block| match self.author(block) {
                Some(author) => author == Author::Source && is_opening,
                None => is_source_list || is_opening,
            };
            if !row.iter().all(is_gathered)
                && let Some(piece) = self.piece(row, &heading_id)
            {
                pieces.push(piece);
            }
        }
        let html = html! {
            (PreEscaped(html))
            @if !footnotes.is_empty() {
                section.appendix {
                    h2 lang="en" { "Footnotes" }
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
        Some(self.claims.get(&block.key())?.author)
    }

    fn words(&self, blocks: &[&Block]) -> Markup {
        self.renderer.blocks(&Block::join(blocks.iter().copied()))
    }

    /// All blocks but those that the site shows in its own way: the title, the notice of whose words it has, and
    /// the related pages.
    fn shown_blocks(&self) -> Vec<&Block> {
        let page = self.page;
        let mut shown = Vec::new();
        for (index, block) in page.blocks.iter().enumerate() {
            let is_title = index == 0 && block.is_heading() && block.plain() == page.title;
            if !is_title && !page.related_blocks.contains(&index) && !block.is_authorship_notice() {
                shown.push(block);
            }
        }
        shown
    }

    fn role(&self, block: &Block) -> Role {
        if block.is_heading() {
            return Role::Heading;
        }
        match self.claims.get(&block.key()) {
            None => Role::Copied,
            Some(claim) if claim.is_in_opening || claim.citations.len() > 1 => Role::Opening,
            // A person can cite in a table too, and its rows must stay together.
            Some(claim) if !claim.citations.is_empty() && block.is_table() => Role::Opening,
            Some(claim) if !claim.citations.is_empty() => Role::Claim,
            Some(_) => Role::Note,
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
        let grounds = &self.grounds[&row[0].key()][0];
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

    /// A paragraph, list or table whose sentences have their own citations. Each leads to its
    /// passage in the margin.
    fn opening(&self, row: &[&Block]) -> Markup {
        let cited = row
            .iter()
            .filter_map(|block| self.grounds.get(&block.key()));
        let mut passages: Vec<(&Grounds<'_>, Vec<String>)> = Vec::new();
        for found in cited.flatten() {
            let Citation {
                source,
                place,
                quotes,
                ..
            } = found.citation;
            let is_same = |known: &Citation| known.source == *source && known.place == *place;
            match passages
                .iter_mut()
                .find(|(known, _)| is_same(known.citation))
            {
                Some((_, known_quotes)) => known_quotes.extend_from_slice(quotes),
                None => passages.push((found, quotes.clone())),
            }
        }
        let mut renderer = self.renderer.clone();
        let shown = passages.iter().filter_map(|(found, _)| found.shown());
        renderer.passages.splice(..0, shown);
        let claims: Vec<_> = row
            .iter()
            .filter_map(|it| self.claims.get(&it.key()))
            .collect();
        let has = |author| claims.iter().any(|claim| claim.author == author);
        let how = match (has(Author::Model), has(Author::Person)) {
            (true, true) => "Written by a model and a person, from",
            (true, false) => "Written by a model, from",
            (false, true) => "Written by a person, from",
            (false, false) => "Quoted from",
        };
        html! {
            div.row.overview {
                div.words { (renderer.blocks(&Block::join(row.iter().copied()))) }
                aside.margin {
                    span lang="en" { (how) }
                    @for (found, quotes) in &passages { (found.render_folded(quotes)) }
                    @for claim in &claims { (fault(claim)) }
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
                        @for block in row { (fault(self.claims[&block.key()])) }
                    }
                }
            }
        }
    }

    /// A source's name, and the file that it stands for.
    fn footnote(&self, block: &Block) -> Markup {
        let name = self.renderer.inline(&block.markdown_with_citation());
        let id = block.defined_footnote();
        let cites_it = |found: &&Grounds<'_>| found.citation.footnote.as_deref() == id;
        let Some(first) = self.grounds.values().flatten().find(cites_it) else {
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
        if self.role(row[0]) != Role::Claim {
            if row[0].opens_source_section() {
                return None;
            }
            let texts: Vec<_> = row.iter().map(|block| block.plain()).collect();
            return Some(Piece {
                id: heading_id.to_owned(),
                text: texts.join("\n"),
            });
        }
        let found = &self.grounds[&row[0].key()][0];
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
