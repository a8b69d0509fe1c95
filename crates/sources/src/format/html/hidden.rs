//! Finds what a reader of the page does not see as its text: scripts, controls, hidden elements and
//! the comments of reviewers.

use super::{
    classes::has_class,
    elements::{is_block, is_cell},
    styles::{Properties, StyleSheet},
    tabs::Tabs,
    tree::{Node, NodeId, Tree},
};
use crate::vocabulary::{Words, word_set};

/// Elements whose content is never text of the document.
static UNREAD_ELEMENTS: Words = word_set!(
    "audio canvas datalist iframe noembed noframes noscript rp rt script select style svg \
     template textarea title video xml"
);

/// The classes with which common style sheets hide an element or keep it for screen readers.
static HIDING_CLASSES: Words = word_set!(
    "a11y-hidden assistive-text d-none element-invisible hidden hide invisible is-hidden \
     offscreen off-screen screen-reader-only screen-reader-text screenreader-only show-for-sr \
     sr-only sronly u-hidden u-visually-hidden visually-hidden visuallyhidden"
);

/// The classes of marks that generators add to the text: permalinks, edit links, line numbers and
/// the anchors of Word's comments.
static MARK_CLASSES: Words = word_set!(
    "hash-link headerlink lineno linenodiv linenos msocomanchor msocommentreference msocomtxt \
     mw-cite-backlink mw-editsection mw-jump-link skip-link viewcode-link"
);

/// The display values that a class such as `md:block` or `d-lg-flex` sets on wide screens.
const SHOWING_SUFFIXES: &[&str] = &["block", "cell", "flex", "grid", "inline", "row", "table"];

/// An element that is moved this far up or to the left is off the screen in any unit.
const OFF_SCREEN: f32 = -999.0;

/// The nodes to leave out. The panels of `tabs` are read although a script hides them.
pub(super) fn find(tree: &Tree, styles: &StyleSheet, tabs: &Tabs) -> Vec<NodeId> {
    let mut hidden = Vec::new();
    for element in tree.root().elements() {
        if tabs.is_label(element) || is_tex(element) {
            continue;
        }
        let properties = styles.properties(element);
        if is_unread(element, &properties) {
            hidden.push(element.id);
        } else if tabs.is_panel(element) || is_formula_behind_picture(element) {
            continue;
        } else if takes_no_room(element, &properties) {
            hidden.push(element.id);
        } else if is_invisible(element, &properties) {
            // An invisible cell still holds its place, so that its neighbours keep their columns.
            if is_cell(element.name()) {
                hidden.extend(element.children().map(|child| child.id));
            } else {
                hidden.push(element.id);
            }
        }
    }
    hidden
}

/// Whether this is a script that holds a formula for MathJax to show.
pub(super) fn is_tex(element: Node<'_>) -> bool {
    let kind = element.attribute("type").unwrap_or_default();
    element.name() == "script" && kind.starts_with("math/tex")
}

fn is_unread(element: Node<'_>, properties: &Properties) -> bool {
    match element.name() {
        // The heading of a collapsible section may consist of a button.
        "button" => !element.parent().is_some_and(is_heading_of_one_button),
        "dialog" => true,
        "a" if is_permalink(element) => true,
        name => {
            UNREAD_ELEMENTS.contains(name)
                || has_class(element, &MARK_CLASSES)
                || properties.get("mso-element").starts_with("comment")
                || is_google_docs_comment(element)
        }
    }
}

fn is_permalink(link: Node<'_>) -> bool {
    let target = link.attribute("href").unwrap_or_default();
    target.starts_with('#') && matches!(link.short_text().as_str(), "¶" | "§" | "#" | "🔗")
}

fn is_heading_of_one_button(element: Node<'_>) -> bool {
    let mut content = element
        .children()
        .filter(|child| child.is_element() || child.is_visible_text());
    element.is_heading() && content.nth(1).is_none()
}

/// Google Docs exports a comment as a link in the text, and a `<div>` that starts with a link back.
fn is_google_docs_comment(element: Node<'_>) -> bool {
    let is_numbered = |link: Node<'_>, prefix: &str| {
        let target = link.attribute("href").unwrap_or_default();
        let number = target.strip_prefix(prefix);
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    if element.name() != "div" {
        return is_numbered(element, "#cmnt");
    }
    let paragraph = element.child_elements().next();
    let link = paragraph.and_then(|paragraph| paragraph.child_elements().next());
    link.is_some_and(|link| is_numbered(link, "#cmnt_ref"))
}

fn takes_no_room(element: Node<'_>, properties: &Properties) -> bool {
    // A browser's search opens an element that is hidden "until-found", like closed details.
    let is_hidden = element
        .attribute("hidden")
        .is_some_and(|value| value != "until-found");
    is_hidden || properties.get("display") == "none" || properties.get("mso-hide") == "all"
}

fn is_invisible(element: Node<'_>, properties: &Properties) -> bool {
    if has_class(element, &HIDING_CLASSES) && !is_shown_on_wide_screens(element) {
        return true;
    }
    // A page that was saved while a dialog was open has this attribute around all its content.
    if element.attribute("aria-hidden") == Some("true") {
        let is_content = |node: Node<'_>| matches!(node.name(), "main" | "h1");
        return element.name() != "main" && !element.elements().any(is_content);
    }
    matches!(properties.get("visibility"), "hidden" | "collapse")
        || is_clipped(properties)
        || is_blank(element, properties)
}

fn is_shown_on_wide_screens(element: Node<'_>) -> bool {
    element.list("class").any(|class| {
        let has_condition = class.contains(':') || class.starts_with("d-");
        has_condition && SHOWING_SUFFIXES.iter().any(|end| class.ends_with(end))
    })
}

/// Whether an element is moved off the screen, or cut down to a pixel or less.
fn is_clipped(properties: &Properties) -> bool {
    let is_at_most =
        |property: &str, limit| properties.number(property).is_some_and(|n| n <= limit);
    let clip = properties.get("clip");
    let is_clipped_away =
        clip.starts_with("rect(") && !clip.contains(|c| matches!(c, '2'..='9' | 'a'));
    let is_tiny =
        is_at_most("height", 1.0) || is_at_most("max-height", 0.0) || is_at_most("width", 1.0);
    ["left", "top", "text-indent"]
        .iter()
        .any(|property| is_at_most(property, OFF_SCREEN))
        || is_clipped_away
        || (is_tiny && properties.get("overflow") == "hidden")
}

/// Whether an element's text has no size or no colour. On a container, the same properties serve
/// layouts and animations, and its text is seen.
fn is_blank(element: Node<'_>, properties: &Properties) -> bool {
    let is_animated = ["animation", "transform", "transition"]
        .iter()
        .any(|property| !properties.get(property).is_empty());
    if properties.number("opacity") == Some(0.0) && !is_animated {
        return !element.elements().any(Node::is_heading);
    }
    let has_no_ink =
        properties.number("font-size") == Some(0.0) || properties.get("color") == "transparent";
    has_no_ink
        && !element.is_heading()
        && !element
            .child_elements()
            .any(|child| is_block(child.name()) || child.attribute("class").is_some())
}

/// Whether this element holds the MathML of a formula that a picture beside it shows.
fn is_formula_behind_picture(element: Node<'_>) -> bool {
    let first_child = element.child_elements().next();
    if first_child.is_none_or(|child| child.name() != "math") {
        return false;
    }
    let mut beside = element.parent().into_iter().flat_map(Node::child_elements);
    let first = beside.next();
    [first, beside.next()]
        .into_iter()
        .flatten()
        .any(|sibling| sibling.id != element.id && sibling.attribute("aria-hidden") == Some("true"))
}
