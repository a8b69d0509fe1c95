//! Finds the element with most of the article's text, and what around it is not the article.

use super::{
    measures::Measures,
    metadata::Origin,
    purpose::{Suspicion, is_article, is_main, suspicion},
};
use crate::format::html::{
    elements::{is_block, is_container},
    notices,
    tree::{Node, NodeId, Tree},
};

/// Prose counts this much inside an element that is named or declared as part of the site.
const NAMED_WEIGHT: f32 = 0.2;
const DECLARED_WEIGHT: f32 = 0.02;

/// Prose counts this much inside `<main>` or `<article>`.
const MARKED_WEIGHT: f32 = 3.0;

/// The prose of a child counts this much for its parent, so that the closest container wins.
const INHERITED_SHARE: f32 = 0.5;

/// A part with this much prose, compared with the part that holds the core, continues the article.
const MIN_CONTINUATION_SHARE: f32 = 0.4;

/// A part with more of its text in links does not continue the article.
const MAX_CONTINUATION_DENSITY: f32 = 0.25;

/// A part that is built like the one with the core may have this much of its text in links.
const MAX_PEER_DENSITY: f32 = 0.5;

/// One stray paragraph, such as a legal notice, does not make an element a running text. Its own
/// paragraphs must have this share of its prose.
const MIN_RUNNING_TEXT_SHARE: f32 = 0.1;

/// Fewer links are a reference and not a menu.
const MIN_MENU_LINKS: usize = 3;

/// The nodes that surely belong to the article.
#[derive(Clone, Copy)]
pub(super) struct Landmarks {
    /// The element that holds the most paragraphs.
    pub(super) core: NodeId,
    /// The heading that shows the title.
    pub(super) heading: Option<NodeId>,
}

impl Landmarks {
    /// Whether `element` is or holds the core or the title.
    pub(super) fn is_in(self, element: Node<'_>) -> bool {
        element.contains(self.core) || self.is_title_in(element)
    }

    fn is_title_in(self, element: Node<'_>) -> bool {
        self.heading.is_some_and(|id| element.contains(id))
    }
}

/// The element whose paragraphs have the most prose. Comments and notices can be longer than the
/// article, so prose counts for less where the names around it raise suspicion.
pub(super) fn find_core(tree: &Tree, measures: &Measures, origin: Origin) -> NodeId {
    // Publishers put `<main>` around the wrong part often enough that it only adds weight.
    let is_trusted = |node: &Node<'_>| {
        origin != Origin::Publisher && is_main(*node) && measures.get(*node).text > 0
    };
    let scope = tree
        .root()
        .elements()
        .find(is_trusted)
        .unwrap_or(tree.root());
    let mut search = CoreSearch {
        measures,
        best: scope.id,
        best_score: 0.0,
    };
    search.score(scope, 1.0, false);
    search.best
}

struct CoreSearch<'a> {
    measures: &'a Measures,
    best: NodeId,
    best_score: f32,
}

impl CoreSearch<'_> {
    /// Scores an element and all inside it, and returns what it adds to its parent's score.
    fn score(&mut self, element: Node<'_>, mut weight: f32, is_in_content: bool) -> f32 {
        let measure = self.measures.get(element);
        if measure.text == 0 {
            return 0.0;
        }
        let is_content = is_main(element) || is_article(element);
        if is_content && !is_in_content {
            weight *= MARKED_WEIGHT;
        }
        // The wrappers of a whole page have all sorts of names, but only they hold these elements.
        let is_wrapper = || {
            element
                .elements()
                .any(|inner| is_main(inner) || inner.name() == "h1")
        };
        match suspicion(element) {
            Suspicion::Declared => weight *= DECLARED_WEIGHT,
            Suspicion::Named | Suspicion::Likely if !is_wrapper() => weight *= NAMED_WEIGHT,
            _ => {}
        }
        // Short texts count a little, so that a page without any prose has a core too.
        let short_text = (measure.text - measure.linked).min(1);
        let mut score = weight * measure.own_prose.max(short_text) as f32;
        for child in element.child_elements() {
            score += self.score(child, weight, is_in_content || is_content);
        }
        if !groups_blocks(element) {
            return score;
        }
        if score > self.best_score {
            self.best_score = score;
            self.best = element.id;
        }
        // An element without blocks inside it serves as a paragraph.
        if measure.own_prose == measure.prose && element.name() == "div" {
            score
        } else {
            score * INHERITED_SHARE
        }
    }
}

fn groups_blocks(element: Node<'_>) -> bool {
    is_container(element.name()) || matches!(element.name(), "body" | "td")
}

/// The nodes beside the path from the root to the core that are not part of the article.
pub(super) fn surroundings(
    tree: &Tree,
    measures: &Measures,
    origin: Origin,
    landmarks: Landmarks,
) -> Vec<NodeId> {
    let core = tree.node(landmarks.core);
    let mut path: Vec<Node<'_>> = core.ancestors().collect();
    path.reverse();
    path.push(core);
    let main = path.iter().find(|node| is_main(**node));

    let mut outside = Vec::new();
    let mut is_in_content = false;
    for pair in path.windows(2) {
        let (parent, inner) = (pair[0], pair[1]);
        let is_around_main = main.is_some_and(|main| inner.id <= main.id);
        if !is_around_main && holds_running_text(parent, measures, landmarks) {
            break;
        }
        is_in_content |= is_main(parent) || is_article(parent);
        let level = Level {
            measures,
            landmarks,
            inner,
            is_in_content,
        };
        for sibling in parent.children().filter(|child| child.id != inner.id) {
            if landmarks.is_title_in(sibling) {
                if is_around_main || origin == Origin::Publisher {
                    add_all_before_title(sibling, landmarks, &mut outside);
                }
                continue;
            }
            let is_outside = match origin {
                _ if is_around_main => true,
                Origin::Publisher => !level.continues_article(sibling),
                Origin::Documentation | Origin::Unknown => level.is_menu(sibling),
            };
            if is_outside {
                outside.push(sibling.id);
            }
        }
    }
    outside
}

/// Whether an element has paragraphs of its own, so that all inside it is one text.
fn holds_running_text(element: Node<'_>, measures: &Measures, landmarks: Landmarks) -> bool {
    let paragraphs = element.children().filter(|child| {
        matches!(child.name(), "blockquote" | "dl" | "p" | "pre") && !child.contains(landmarks.core)
    });
    let measure = measures.get(element);
    let prose = measure.own_prose
        + paragraphs
            .map(|child| measures.get(child).prose)
            .sum::<u32>();
    prose as f32 > MIN_RUNNING_TEXT_SHARE * measure.prose as f32
}

fn add_all_before_title(element: Node<'_>, landmarks: Landmarks, outside: &mut Vec<NodeId>) {
    if landmarks.heading == Some(element.id) {
        return;
    }
    for child in element.children() {
        if landmarks.is_title_in(child) {
            add_all_before_title(child, landmarks, outside);
            return;
        }
        outside.push(child.id);
    }
}

/// One step on the path to the core.
struct Level<'a> {
    measures: &'a Measures,
    landmarks: Landmarks,
    /// The element on the path, whose siblings are judged.
    inner: Node<'a>,
    /// Whether `inner` and its siblings stand in `<main>` or in an `<article>`.
    is_in_content: bool,
}

impl Level<'_> {
    /// On a page that is not a publisher's, only a block of links beside the content is the site's.
    fn is_menu(&self, sibling: Node<'_>) -> bool {
        let measure = self.measures.get(sibling);
        !self.is_in_content
            && (groups_blocks(sibling) || self.precedes_title(sibling))
            && sibling.name() != "section"
            && measure.prose == 0
            && measure.link_density() > MAX_PEER_DENSITY
            && sibling
                .elements()
                .filter(|inner| inner.attribute("href").is_some())
                .count()
                >= MIN_MENU_LINKS
    }

    fn precedes_title(&self, sibling: Node<'_>) -> bool {
        // A heading that only follows the core is no boundary.
        let title = self.landmarks.heading;
        title.is_some_and(|id| sibling.id < id && (id < self.inner.id || self.inner.contains(id)))
    }

    /// Whether a sibling on a publisher's page is part of the article.
    fn continues_article(&self, sibling: Node<'_>) -> bool {
        if self.precedes_title(sibling) {
            return false;
        }
        let measure = self.measures.get(sibling);
        let is_peer =
            sibling.name() == self.inner.name() && measure.link_density() < MAX_PEER_DENSITY;
        if self.landmarks.is_title_in(self.inner) {
            // The title and the core are together, so only further sections can follow.
            let class = sibling.attribute("class");
            let is_section = sibling.name() == "section" && self.is_in_content;
            let has_same_class = class.is_some() && class == self.inner.attribute("class");
            return is_peer && !is_article(self.inner) && (is_section || has_same_class);
        }
        let has_same_class = sibling.attribute("class") == self.inner.attribute("class");
        if (is_peer && has_same_class) || has_exhibit(sibling) {
            return true;
        }
        if measure.link_density() > MAX_CONTINUATION_DENSITY {
            return false;
        }
        let is_text_block = is_block(sibling.name()) && !groups_blocks(sibling);
        let is_lead = sibling.id < self.inner.id && self.landmarks.heading.is_some();
        let is_large = measure.share_of(self.measures.get(self.inner)) >= MIN_CONTINUATION_SHARE;
        let has_text = measure.prose > 0 || sibling.elements().any(Node::is_heading);
        is_text_block || is_large || (has_text && (is_lead || self.is_in_content))
    }
}

/// Whether an element is or holds a listing, a table with headings, or a notice.
fn has_exhibit(element: Node<'_>) -> bool {
    notices::title_of(element).is_some()
        || element
            .elements()
            .any(|inner| matches!(inner.name(), "pre" | "th"))
}
