//! Finds the element with most of the article's text, and what around it is not the article.

use super::{
    measures::Measures,
    metadata::Origin,
    purpose::{Suspicion, is_article, is_main, is_named_content, suspicion},
};
use crate::format::html::{
    elements::{is_block, is_container},
    notices,
    tree::{Node, NodeId, ROOT, Tree},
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
pub(super) fn find_core(tree: &Tree, measures: &Measures) -> NodeId {
    let mut search = CoreSearch {
        measures,
        best: ROOT,
        best_score: 0.0,
    };
    search.score(tree.root(), 1.0, false);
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
            Suspicion::Named if !is_wrapper() => weight *= NAMED_WEIGHT,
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
    for pair in path.windows(2) {
        let (parent, inner) = (pair[0], pair[1]);
        let is_around_main = main.is_some_and(|main| inner.id <= main.id);
        if !is_around_main && holds_running_text(parent, measures, landmarks) {
            break;
        }
        let level = Level {
            measures,
            landmarks,
            inner,
            is_inner_named: is_article(inner) || is_named_content(inner),
        };
        for sibling in parent.children().filter(|child| child.id != inner.id) {
            if landmarks.is_title_in(sibling) {
                if is_around_main || origin == Origin::Publisher {
                    add_all_before_title(sibling, landmarks, &mut outside);
                }
            } else if is_around_main || !level.belongs_to_article(sibling, origin) {
                outside.push(sibling.id);
            }
        }
    }
    outside
}

/// Whether an element has paragraphs of its own, so that all inside it is one text.
fn holds_running_text(element: Node<'_>, measures: &Measures, landmarks: Landmarks) -> bool {
    /// One stray paragraph, such as a legal notice, does not make a text.
    const MIN_SHARE: f32 = 0.1;
    let paragraphs = element.children().filter(|child| {
        matches!(child.name(), "blockquote" | "dl" | "p" | "pre") && !child.contains(landmarks.core)
    });
    let measure = measures.get(element);
    let prose = measure.own_prose
        + paragraphs
            .map(|child| measures.get(child).prose)
            .sum::<u32>();
    prose as f32 > MIN_SHARE * measure.prose as f32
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
    /// Whether the page calls `inner` an article or its content.
    is_inner_named: bool,
}

impl Level<'_> {
    fn belongs_to_article(&self, sibling: Node<'_>, origin: Origin) -> bool {
        let measure = self.measures.get(sibling);
        let is_text = measure.link_density() <= MAX_CONTINUATION_DENSITY;
        let is_after_title = self.landmarks.heading.is_none_or(|id| id < sibling.id);
        if origin != Origin::Publisher {
            // Only a list of links beside the marked content is sure to be the site's.
            let is_menu = measure.prose == 0
                && !is_text
                && self.is_inner_named
                && self.landmarks.is_title_in(self.inner);
            return !is_menu;
        }
        if !is_after_title && self.landmarks.heading < Some(self.inner.id + 1) {
            return false;
        }
        // The article is complete in an element that has both its title and its core.
        let is_complete = self.landmarks.is_title_in(self.inner);
        if is_complete && is_article(self.inner) {
            return false;
        }
        let share = measure.share_of(self.measures.get(self.inner));
        let is_lead =
            !is_complete && sibling.id < self.inner.id && self.landmarks.heading.is_some();
        let is_beside_text = !is_complete && !groups_blocks(sibling) && is_block(sibling.name());
        (self.is_like_inner(sibling) && measure.link_density() < 2.0 * MAX_CONTINUATION_DENSITY)
            || (is_text
                && measure.prose > 0
                && (is_lead || share >= MIN_CONTINUATION_SHARE && !is_complete))
            || (is_beside_text && is_text)
            || (!is_complete && has_exhibit(sibling))
    }

    /// Whether a sibling is built like the part with the core, as the sections of one text are.
    fn is_like_inner(&self, sibling: Node<'_>) -> bool {
        let first_class = self.inner.list("class").next();
        sibling.name() == self.inner.name()
            && sibling.list("class").next() == first_class
            && (first_class.is_some()
                || sibling.name() != "div"
                || !self.landmarks.is_title_in(self.inner))
    }
}

/// Whether an element is or holds a listing, a table with headings, or a notice.
fn has_exhibit(element: Node<'_>) -> bool {
    notices::title_of(element).is_some()
        || element
            .elements()
            .any(|inner| matches!(inner.name(), "pre" | "th"))
}
