//! Shows the links between pages: each page's neighbourhood, and an overview of all.

use std::{cmp::Reverse, collections::BTreeSet};

use maud::{Markup, html};
use project::RelPath;
use rayon::prelude::*;
use serde_json::json;
use wiki::view::{Block, Library};

use crate::{
    address::{self, Target},
    frame::{self, Frame, PART_LENGTH, count},
    map, markdown,
    output::Files,
};

/// The most links on each side of a neighbourhood.
const SIDE_LENGTH: usize = 12;

/// How many of the best-connected pages the overview lists.
const HUBS: usize = 60;

const DATA_FILE: &str = "data/graph.js";

/// Which page links to which. Pages are named by their number in the library.
pub(crate) struct Graph<'a> {
    library: &'a Library,
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
    /// For each page, the outgoing and the incoming links together.
    neighbours: Vec<Vec<usize>>,
}

impl<'a> Graph<'a> {
    pub(crate) fn of(library: &'a Library) -> Self {
        let links_of = |from: usize| {
            let entry = &library.pages[from];
            let text = Block::join(&entry.blocks);
            let pages = markdown::links(&text).filter_map(|link| {
                match Target::of(library, &entry.path, &link) {
                    Target::Page(to, _) if to != from => Some(to),
                    _ => None,
                }
            });
            Vec::from_iter(pages.collect::<BTreeSet<_>>())
        };
        let outgoing: Vec<_> = (0..library.pages.len())
            .into_par_iter()
            .map(links_of)
            .collect();
        let mut incoming = vec![Vec::new(); outgoing.len()];
        for (from, links) in outgoing.iter().enumerate() {
            for to in links {
                incoming[*to].push(from);
            }
        }
        let both = |(a, b): (&Vec<_>, &Vec<_>)| {
            Vec::from_iter(a.iter().chain(b).copied().collect::<BTreeSet<_>>())
        };
        let neighbours = outgoing.iter().zip(&incoming).map(both).collect();
        Self {
            library,
            outgoing,
            incoming,
            neighbours,
        }
    }

    /// A page's backlinks and links as two lists, with lines drawn to the page between them. The
    /// picture needs no script and no mouse.
    pub(crate) fn neighbourhood(&self, page: usize) -> Markup {
        let entry = &self.library.pages[page];
        let here = address::of_page(&entry.path);
        let all_links = address::href(&here, &address::of_links(&entry.path));
        let graph = address::href(&here, address::GRAPH);
        let side = |class: &str, name: &str, pages: &[usize]| {
            let shown = &pages[..pages.len().min(SIDE_LENGTH)];
            html! {
                div class={ "side " (class) } {
                    h3 { (name) " " span.count { (pages.len()) } }
                    ul { @for other in shown { li { (self.link(&here, *other)) } } }
                    (fan(shown.len()))
                }
            }
        };
        html! {
            section.appendix {
                h2 { "Links" }
                @if self.neighbours[page].is_empty() {
                    p.aside { "No page links here, and this one links to none." }
                } @else {
                    div.neighbourhood {
                        (side("incoming", "Backlinks", &self.incoming[page]))
                        p.centre aria-hidden="true" { (entry.title) }
                        (side("outgoing", "Links to", &self.outgoing[page]))
                    }
                    p.more {
                        @if self.has_more(page) {
                            a href=(all_links) { "All links" }
                            " · "
                        }
                        a href={ (graph) "#" (address::href_from_top(&here)) } {
                            "Show in the graph"
                        }
                    }
                }
            }
        }
    }

    fn has_more(&self, page: usize) -> bool {
        self.incoming[page].len().max(self.outgoing[page].len()) > SIDE_LENGTH
    }

    /// All links of a page that has more than its neighbourhood shows.
    pub(crate) fn full_lists(&self, page: usize) -> Files {
        if !self.has_more(page) {
            return Files::new();
        }
        let entry = &self.library.pages[page];
        let first = address::of_links(&entry.path);
        let title = format!("Links of {}", entry.title);
        let incoming = self.incoming[page]
            .iter()
            .map(|other| ("Backlinks", *other));
        let links: Vec<_> = incoming
            .chain(self.outgoing[page].iter().map(|other| ("Links to", *other)))
            .collect();
        let file = |(part, shown): (usize, &[(&str, usize)])| {
            let address = address::of_part(&first, part);
            Frame {
                site: &self.library.name,
                address: &address,
                title: &title,
                description: None,
            }
            .around(html! {
                header.title { h1 { "Links of " (self.link(&first, page)) } }
                @for side in shown.chunk_by(|a, b| a.0 == b.0) {
                    h2.group { (side[0].0) }
                    ul.columns { @for (_, other) in side { li { (self.link(&first, *other)) } } }
                }
                (frame::pager(&first, part, links.len().div_ceil(PART_LENGTH)))
            })
        };
        links.chunks(PART_LENGTH).enumerate().map(file).collect()
    }

    /// The graph's page and its data. Pages with no link are left off.
    pub(crate) fn overview(&self) -> Files {
        let mut linked: Vec<_> = (0..self.neighbours.len())
            .filter(|page| !self.neighbours[*page].is_empty())
            .collect();
        linked.sort_by_key(|page| Reverse(self.neighbours[*page].len()));
        let unlinked = self.neighbours.len() - linked.len();
        let frame = Frame {
            site: &self.library.name,
            address: address::GRAPH,
            title: "Graph",
            description: None,
        };
        let page = frame.around(html! {
            header.title {
                h1 { "Graph" }
                ul.facts {
                    li { (count(linked.len(), "linked page")) }
                    li { (count(self.outgoing.iter().map(Vec::len).sum(), "link")) }
                    @if unlinked > 0 { li { (count(unlinked, "page")) " with no link" } }
                }
            }
            @if !linked.is_empty() {
                div.map hidden {
                    canvas tabindex="0" role="img" aria-label="A map of the links"
                        aria-describedby="legend" {}
                    div.zoom {
                        button type="button" value="1.6" aria-label="Zoom in" { "+" }
                        button type="button" value="0.625" aria-label="Zoom out" { "−" }
                    }
                    section.chosen {}
                    p.aside #legend {
                        "Each group gathers the pages around a well-linked one. "
                        "Choose a dot to see its links. "
                        "Keys: arrows move, + and − zoom, "
                        "Enter lists the links, Escape shows all."
                    }
                }
                h2.group { "Best connected" }
                ul.columns {
                    @for page in linked.iter().take(HUBS) {
                        li {
                            (self.link(address::GRAPH, *page)) " "
                            span.count { (self.neighbours[*page].len()) }
                        }
                    }
                }
                script src="assets/graph.js" defer {}
                script src=(DATA_FILE) defer {}
            }
        });
        Files::from([page, (DATA_FILE.into(), self.data(&linked))])
    }

    /// A node for each of the `linked` pages, which refer to each other by their place in that
    /// list.
    fn data(&self, linked: &[usize]) -> String {
        let mut node_of = vec![0; self.neighbours.len()];
        for (node, page) in linked.iter().enumerate() {
            node_of[*page] = node;
        }
        let as_nodes = |page: &usize| {
            self.neighbours[*page]
                .iter()
                .map(|other| node_of[*other])
                .collect()
        };
        let links: Vec<Vec<_>> = linked.iter().map(as_nodes).collect();
        let spots = map::lay_out(&links);
        let node = |((page, spot), links): ((&usize, &map::Spot), &Vec<usize>)| {
            let entry = &self.library.pages[*page];
            let href = address::href_from_top(&address::of_page(&entry.path));
            let map::Spot { x, y, hub } = spot;
            let title = &entry.title;
            json!({ "title": title, "href": href, "x": x, "y": y, "hub": hub, "links": links })
        };
        let nodes: Vec<_> = linked.iter().zip(&spots).zip(&links).map(node).collect();
        frame::data_script(&json!({ "nodes": nodes, "bundles": map::bundles(&links, &spots) }))
    }

    fn link(&self, from: &RelPath, page: usize) -> Markup {
        let entry = &self.library.pages[page];
        html! { a href=(address::href(from, &address::of_page(&entry.path))) { (entry.title) } }
    }
}

/// A curve from each of `rows` rows, 2em high, on the left to the middle of the right edge.
fn fan(rows: usize) -> Markup {
    let curves: String = (0..rows)
        .map(|row| format!("M0 {0}C1 {0} 1 {rows} 2 {rows}", 2 * row + 1))
        .collect();
    html! {
        @if rows > 0 {
            svg viewBox={ "0 0 2 " (2 * rows) } height={ (2 * rows) "em" }
                preserveAspectRatio="none" aria-hidden="true" { path d=(curves) {} }
        }
    }
}
