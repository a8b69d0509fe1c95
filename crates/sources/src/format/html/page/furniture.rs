//! Finds a site's furniture: navigation, banners, notices, share bars, related links and comments.

use super::{
    article::Landmarks,
    measures::Measures,
    metadata::Origin,
    purpose::{Suspicion, is_article, is_main, is_site_header, suspicion},
};
use crate::format::html::{
    elements::{is_block, is_container},
    notices,
    tree::{Node, NodeId, Tree},
    writer::is_data_table,
};

/// An element with more of its text in links is a list of links.
const MIN_LINK_LIST_DENSITY: f32 = 0.5;

/// An element with this much prose, about two paragraphs, is kept despite a slight suspicion.
const MIN_TEXT_BYTES: u32 = 600;

/// An element with a suspicious name needs only this much of its text in links to be furniture.
const MIN_SUSPECT_DENSITY: f32 = 0.3;

struct Finder<'a> {
    measures: &'a Measures,
    origin: Origin,
    landmarks: Landmarks,
    /// Whether the page marks its content as `<main>` or `<article>`.
    marks_content: bool,
    /// The `class` attribute of the article's core.
    core_classes: Option<&'a str>,
    found: Vec<NodeId>,
    /// Headers and footers, which are furniture only if the page has other signs of a site.
    frames: Vec<NodeId>,
}

/// The elements to leave out. None of them holds the title or the core of the article.
pub(super) fn find(
    tree: &Tree,
    measures: &Measures,
    origin: Origin,
    landmarks: Landmarks,
) -> Vec<NodeId> {
    let mut finder = Finder {
        measures,
        origin,
        landmarks,
        marks_content: tree
            .root()
            .elements()
            .any(|node| is_main(node) || is_article(node)),
        core_classes: tree.node(landmarks.core).attribute("class"),
        found: Vec::new(),
        frames: Vec::new(),
    };
    finder.search(tree.root(), false);
    if origin != Origin::Unknown || finder.marks_content || !finder.found.is_empty() {
        finder.found.append(&mut finder.frames);
    }
    finder.found
}

impl Finder<'_> {
    /// Searches the children of `parent`. `is_in_content` says that it is, or is in, a `<main>` or
    /// an `<article>`.
    fn search(&mut self, parent: Node<'_>, is_in_content: bool) {
        for element in parent.child_elements() {
            if !self.landmarks.is_in(element) {
                if is_kept_whole(element) {
                    continue;
                }
                if self.is_frame(element, is_in_content) {
                    self.frames.push(element.id);
                } else if self.is_furniture(element, is_in_content) {
                    self.found.push(element.id);
                    continue;
                }
            }
            self.search(
                element,
                is_in_content || is_main(element) || is_article(element),
            );
        }
    }

    fn is_frame(&self, element: Node<'_>, is_in_content: bool) -> bool {
        let is_footer = element.name() == "footer"
            || element.has("id", "footer")
            || element.has("class", "footer");
        let precedes_title = self.landmarks.heading.is_some_and(|id| element.id < id);
        !is_in_content
            && ((is_footer && !is_attribution(element))
                || (is_site_header(element) && (precedes_title || self.marks_content)))
    }

    fn is_furniture(&self, element: Node<'_>, is_in_content: bool) -> bool {
        if element.is_heading() || is_attribution(element) || self.is_part_of_sentence(element) {
            return false;
        }
        let suspicion = suspicion(element);
        if suspicion < Suspicion::Declared && self.is_like_core(element) {
            return false;
        }
        if self.origin == Origin::Publisher {
            return self.is_publishers_furniture(element, suspicion);
        }
        let name = element.name();
        let is_layout = is_container(name) || matches!(name, "ol" | "ul" | "table" | "td");
        let has_many_links = self.measures.get(element).link_density() > MIN_SUSPECT_DENSITY;
        // Documentation has asides, and classes such as "comment" and "sidebar", in its own text.
        let is_in_manual =
            self.origin == Origin::Documentation && (is_in_content || !self.marks_content);
        match suspicion {
            Suspicion::Declared if is_in_manual && name == "aside" => has_many_links,
            Suspicion::Declared => true,
            Suspicion::Named if is_in_manual => name == "footer" || (is_layout && has_many_links),
            Suspicion::Named => is_layout,
            Suspicion::Likely => is_layout && has_many_links,
            Suspicion::Slight | Suspicion::None => false,
        }
    }

    fn is_publishers_furniture(&self, element: Node<'_>, suspicion: Suspicion) -> bool {
        let measure = self.measures.get(element);
        match suspicion {
            Suspicion::Declared | Suspicion::Named => true,
            _ if element.elements().any(|inner| inner.name() == "pre") => false,
            Suspicion::Likely => true,
            Suspicion::Slight => {
                measure.prose < MIN_TEXT_BYTES || measure.link_density() > MIN_SUSPECT_DENSITY
            }
            Suspicion::None => {
                let is_link_list = is_container(element.name())
                    && measure.prose == 0
                    && measure.link_density() > MIN_LINK_LIST_DENSITY;
                is_link_list || (measure.prose < MIN_TEXT_BYTES && is_teaser(element))
            }
        }
    }

    /// Whether an element has prose and the classes of the core, as a later part of its text does.
    fn is_like_core(&self, element: Node<'_>) -> bool {
        self.core_classes.is_some()
            && element.attribute("class") == self.core_classes
            && self.measures.get(element).prose > 0
    }

    /// Whether taking this element out would leave a gap in a line of text.
    fn is_part_of_sentence(&self, element: Node<'_>) -> bool {
        let has_text = |parent: Node<'_>| {
            self.measures.get(parent).own_prose > 0
                || !(is_container(parent.name()) || parent.name() == "body")
        };
        !is_block(element.name()) && element.parent().is_some_and(has_text)
    }
}

/// Whether this is the start of another article, whose heading links to the rest.
fn is_teaser(element: Node<'_>) -> bool {
    let leads_away = |link: Node<'_>| link.attribute("href").is_some_and(|to| !to.contains('#'));
    let is_linked = |heading: Node<'_>| heading.elements().chain(heading.parent()).any(leads_away);
    element.name() == "article"
        && element
            .elements()
            .find(|inner| inner.is_heading())
            .is_some_and(is_linked)
}

/// Whether nothing inside this element is furniture, whatever its classes are.
fn is_kept_whole(element: Node<'_>) -> bool {
    match element.name() {
        "code" | "math" | "pre" => true,
        "table" => suspicion(element) < Suspicion::Named && is_data_table(element),
        "aside" => notices::title_of(element).is_some(),
        _ => false,
    }
}

/// Whether this is the footer that names the source of a quotation.
fn is_attribution(element: Node<'_>) -> bool {
    let parent = element.parent();
    parent.is_some_and(|parent| matches!(parent.name(), "blockquote" | "figure"))
        && element.name() == "footer"
}
