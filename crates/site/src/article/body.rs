//! A page's blocks as rows: the wiki's words on one side, and what they rest on beside them.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::grounds::{Evidence, badge, fault};
use crate::markdown::{Renderer, joined};
use sources::slug::slug;
use wiki::view::{
    Entry, Library,
    audit::{Author, Claim},
    lock::Rendered,
    page::{
        Block,
        layers::{DIGEST_NOTICE, opens_source_section},
    },
};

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
    /// Facts, code, tables and lead-ins, as beleg carried them over.
    Carried,
}

impl Body {
    pub(super) fn new(
        library: &Library,
        entry: &Entry,
        address: &str,
        claims: &[Claim<'_>],
    ) -> Self {
        let cited = claims
            .iter()
            .filter(|claim| claim.block.citation.is_some())
            .zip(1..);
        let evidence: Vec<_> = cited
            .filter_map(|(claim, number)| Evidence::of(library, &entry.path, claim, number))
            .collect();
        let mut renderer = Renderer::new(library, &entry.path, address, &entry.page.body);
        let shown = evidence.iter().filter(|found| !found.blocks.is_empty());
        renderer.passages = shown
            .filter_map(|found| Some((found.source.clone(), found.place?, found.id.clone())))
            .collect();
        let rows = Rows {
            library,
            entry,
            renderer,
            claims: claims
                .iter()
                .map(|claim| (claim.block.line, claim))
                .collect(),
            evidence: evidence
                .into_iter()
                .map(|found| (found.claim.block.line, found))
                .collect(),
        };
        rows.render()
    }
}

/// Claims and their evidence go by the line of their block.
struct Rows<'a> {
    library: &'a Library,
    entry: &'a Entry,
    renderer: Renderer<'a>,
    claims: BTreeMap<u32, &'a Claim<'a>>,
    evidence: BTreeMap<u32, Evidence<'a>>,
}

impl Rows<'_> {
    fn render(&self) -> Body {
        let (footnotes, blocks): (Vec<_>, Vec<_>) = self
            .shown_blocks()
            .partition(|block| block.defined_footnote().is_some());
        let continues_row = |before: &&Block, block: &&Block| {
            matches!(
                (self.role(before), self.role(block)),
                (Role::Claim | Role::Carried, Role::Carried) | (Role::Note, Role::Note)
            )
        };
        let (mut html, mut pieces) = (String::new(), Vec::new());
        let (mut ids, mut heading) = (BTreeSet::new(), String::new());
        let mut is_gathered = false;
        for row in blocks.chunk_by(continues_row) {
            let role = self.role(row[0]);
            if role == Role::Heading {
                let name = slug(&row[0].plain());
                let numbered = (1..).map(|number| format!("{name}-{number}"));
                heading = [name.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|id| ids.insert(id.clone()))
                    .unwrap_or(name);
            }
            let markup = match role {
                Role::Heading => self.heading(row[0], &heading),
                Role::Claim => self.claim(row),
                Role::Overview => self.overview(row[0]),
                Role::Note => self.note(row),
                Role::Carried => {
                    html! { div.carried { (self.renderer.blocks(&joined(row.iter().copied()))) } }
                }
            };
            html.push_str(&markup.0);
            if row[0].text.starts_with("## ") {
                is_gathered = row[0].text.starts_with("## [") && self.entry.record.is_some();
            }
            // What a topic gathers is found on its source's own page.
            if !is_gathered
                || self
                    .claims
                    .get(&row[0].line)
                    .is_some_and(|it| it.author == Author::Person)
            {
                pieces.extend(self.piece(row, &heading));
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

    /// All but what the site says in its own way: the title, the digest notice and an unedited "See also".
    fn shown_blocks(&self) -> impl Iterator<Item = &Block> {
        let body = &self.entry.page.body;
        let has_title = body
            .first()
            .is_some_and(|first| first.is_heading() && first.plain() == self.entry.title);
        let related = self
            .entry
            .record
            .as_ref()
            .map_or(&[][..], |record| &record.rendering.related);
        let end = body
            .iter()
            .rposition(|block| block.defined_footnote().is_none())
            .map_or(0, |last| last + 1);
        let last = end.saturating_sub(related.len())..end;
        let is_related = body[last.clone()]
            .iter()
            .map(|block| &block.text)
            .eq(related.iter().map(Rendered::text));
        let is_shown = move |(at, block): &(usize, &Block)| {
            !(has_title && *at == 0
                || is_related && last.contains(at)
                || block.text == DIGEST_NOTICE)
        };
        body.iter()
            .enumerate()
            .filter(is_shown)
            .map(|(_, block)| block)
    }

    fn role(&self, block: &Block) -> Role {
        match self.claims.get(&block.line).map(|claim| claim.author) {
            _ if self.evidence.contains_key(&block.line) => Role::Claim,
            _ if block.is_heading() => Role::Heading,
            Some(Author::Model) => Role::Overview,
            Some(_) => Role::Note,
            None => Role::Carried,
        }
    }

    fn heading(&self, block: &Block, id: &str) -> Markup {
        let words = self.renderer.inline(&block.text);
        html! {
            @match block.text.bytes().take_while(|sign| *sign == b'#').count() {
                ..=2 => h2.origin[opens_source_section(&block.text)] id=(id) { (words) },
                3 => h3 id=(id) { (words) },
                4 => h4 id=(id) { (words) },
                _ => h5 id=(id) { (words) },
            }
        }
    }

    fn claim(&self, row: &[&Block]) -> Markup {
        let evidence = &self.evidence[&row[0].line];
        let markdown = format!("{}\n\n{}", row[0].text, joined(row[1..].iter().copied()));
        html! {
            div.row.claim id=(evidence.id) {
                div.words { (self.renderer.blocks(&markdown)) }
                (evidence.render(self.library))
            }
        }
    }

    fn overview(&self, block: &Block) -> Markup {
        let opening = self
            .entry
            .record
            .iter()
            .flat_map(|record| &record.rendering.opening);
        let draws_on = opening.filter_map(|rendered| match rendered {
            Rendered::Overview { draws_on, text } if Block::new(text).gist() == block.gist() => {
                Some(draws_on)
            }
            _ => None,
        });
        let draws_on: BTreeSet<_> = draws_on.flatten().collect();
        let is_drawn_on =
            |found: &&Evidence<'_>| found.claim.digest.is_some_and(|it| draws_on.contains(&it));
        html! {
            div.row.overview {
                div.words { (self.renderer.blocks(&block.text)) }
                aside.margin lang="en" {
                    "A model's overview, drawn from"
                    ul {
                        @for found in self.evidence.values().filter(is_drawn_on) {
                            li { a href={ "#" (found.id) } { (found.label()) } " " (badge(found.claim)) }
                        }
                    }
                    (fault(self.claims[&block.line]))
                }
            }
        }
    }

    fn note(&self, row: &[&Block]) -> Markup {
        let words = self.renderer.blocks(&joined(row.iter().copied()));
        // Link definitions leave no words.
        let is_among_claims = self.entry.record.is_some() && !words.0.is_empty();
        html! {
            div.row.note[is_among_claims] {
                div.words { (words) }
                @if is_among_claims {
                    aside.margin lang="en" {
                        "A person's note, with no citation"
                        @for block in row { (fault(self.claims[&block.line])) }
                    }
                }
            }
        }
    }

    /// A source's name, and the file that it stands for.
    fn footnote(&self, block: &Block) -> Markup {
        let is_cited = |found: &&Evidence<'_>| {
            found
                .claim
                .block
                .citation
                .as_ref()
                .map(|citation| citation.id.as_str())
                == block.defined_footnote()
        };
        let name = self.renderer.inline(&block.to_markdown());
        html! {
            @match self.evidence.values().find(is_cited) {
                Some(first) => {
                    a href={ "#" (first.id) } { (name) }
                    @if !block.plain().ends_with(&first.source) { " " span.path { (first.source) } }
                },
                None => (name),
            }
        }
    }

    /// What a row adds to the search.
    fn piece(&self, row: &[&Block], heading: &str) -> Option<Piece> {
        let Some(found) = self.evidence.get(&row[0].line) else {
            let text = row
                .iter()
                .map(|block| block.plain())
                .collect::<Vec<_>>()
                .join("\n");
            return (!opens_source_section(&row[0].text)).then(|| Piece {
                id: heading.to_owned(),
                text,
            });
        };
        let repeats_passage = found.claim.author == Author::Source && found.claim.passage.is_some();
        let own_words = (!repeats_passage).then(|| row[0].plain().into());
        let texts: Vec<_> = own_words
            .into_iter()
            .chain(found.blocks.iter().map(|it| it.plain()))
            .collect();
        Some(Piece {
            id: found.id.clone(),
            text: texts.join("\n"),
        })
    }
}
