//! Recognises boxes that set a note or a warning apart, and finds their titles.

use super::{
    classes::{any_in, has_class_word, words_of},
    elements::is_block,
    tree::Node,
};
use crate::{
    names::capitalize,
    vocabulary::{Words, word_set},
};

/// The kinds of box, as classes and titles name them.
static KINDS: Words = word_set!(
    "achtung attention caution danger deprecated hint hinweis important info information note \
     tip warn warning warnung"
);

/// Words that make a class the name of a box, with or without a kind.
static BOX_WORDS: Words = word_set!("admonition admonitionblock callout");

/// Words that make a class the name of a box if a kind stands beside them.
static FRAME_WORDS: Words = word_set!("alert aside block box macro message notecard notice panel");

/// Words that make a class the name of a box if the element starts with a title.
static TITLED_FRAME_WORDS: Words = word_set!("alert box card notice panel");

/// Words in the classes of a box's title.
static TITLE_WORDS: Words = word_set!("header heading label title");

/// Words in the classes of a box's other parts.
static PART_WORDS: Words = word_set!("body container content icon inner text wrapper");

/// An aside that starts with one of these words forbids something.
static FORBIDDING_WORDS: Words = word_set!("avoid beware do don never nie niemals");

/// The words of a summary that only invites a click, such as "Click here to expand".
static TOGGLE_WORDS: Words = word_set!("click collapse description expand here more read show to");

/// A longer first line is the box's text and not its title.
const MAX_TITLE_BYTES: usize = 200;

/// What titles a box.
pub(super) enum Title<'a> {
    /// An element inside the box.
    Element(Node<'a>),
    /// The kind of box, such as "Warning".
    Kind(String),
    /// The box has no title, or its text starts with one.
    None,
}

/// The title of `element`, if it is a box around a note or a warning.
pub(super) fn title_of(element: Node<'_>) -> Option<Title<'_>> {
    if element.name() == "fieldset" {
        let legend = element.children().find(|child| child.name() == "legend");
        return legend.filter(|_| !has_heading(element)).map(Title::Element);
    }
    if !matches!(
        element.name(),
        "aside" | "blockquote" | "div" | "figure" | "p" | "section"
    ) {
        return None;
    }
    let mut is_box = ["note", "doc-notice", "doc-tip"]
        .iter()
        .any(|role| element.has("role", role));
    let mut is_frame = element.name() == "blockquote";
    let mut kind = None;
    for class in element.list("class") {
        let words = words_of(class);
        if any_in(&words, &TITLE_WORDS) || any_in(&words, &PART_WORDS) {
            continue;
        }
        is_box |= any_in(&words, &BOX_WORDS);
        is_frame |= any_in(&words, &TITLED_FRAME_WORDS);
        let names_box = words.len() == 1
            || element.name() == "aside"
            || any_in(&words, &BOX_WORDS)
            || any_in(&words, &FRAME_WORDS);
        // Sites give the class "info" to all sorts of details, such as a byline.
        if names_box && (is_box || !matches!(class, "info" | "information")) {
            let named = words.into_iter().rfind(|word| KINDS.contains(&**word));
            kind = named.or(kind);
        }
    }
    if !is_box && kind.is_none() && !is_aside_with_notice(element) {
        if !is_frame || has_heading(element) {
            return None;
        }
        return title_element(element).map(Title::Element);
    }
    if let Some(title) = title_element(element) {
        return Some(Title::Element(title));
    }
    Some(match kind {
        Some(kind) if !starts_with(element, &KINDS) => Title::Kind(capitalize(&kind)),
        _ => Title::None,
    })
}

/// A frame with headings may lay out a whole page, whose sections must not become labels.
fn has_heading(frame: Node<'_>) -> bool {
    frame.elements().any(Node::is_heading)
}

/// Whether this is an aside that starts like a notice, or that has a title such as Sphinx's.
fn is_aside_with_notice(element: Node<'_>) -> bool {
    let is_title_paragraph =
        |child: Node<'_>| child.has("class", "sidebar-title") || child.has("class", "topic-title");
    element.name() == "aside"
        && (starts_with(element, &KINDS)
            || starts_with(element, &FORBIDDING_WORDS)
            || element
                .child_elements()
                .next()
                .is_some_and(|child| child.name() == "p" && is_title_paragraph(child)))
}

/// Whether the summary of a `<details>` box says nothing about what is in it.
pub(super) fn is_mere_toggle(summary: Node<'_>) -> bool {
    let words = words_of(&summary.short_text());
    words.len() > 1
        && words
            .iter()
            .all(|word| TOGGLE_WORDS.contains(word.as_str()))
}

fn starts_with(element: Node<'_>, list: &Words) -> bool {
    let words = words_of(&element.short_text());
    any_in(&words[..words.len().min(1)], list)
}

/// The element around a box's first text, if it is a heading, is called a title, or is a line in
/// bold type.
fn title_element(notice: Node<'_>) -> Option<Node<'_>> {
    let around_first_text = notice.first_text()?.ancestors();
    let title = around_first_text
        .take_while(|element| element.id != notice.id)
        .filter(|element| {
            element.is_heading()
                || element.name() == "header"
                || has_class_word(*element, &TITLE_WORDS)
                || is_bold_line(*element)
        })
        .last()?;
    (title.short_text().len() <= MAX_TITLE_BYTES).then_some(title)
}

fn is_bold_line(element: Node<'_>) -> bool {
    if !matches!(element.name(), "b" | "strong") {
        return false;
    }
    let is_content = |node: &Node<'_>| node.is_element() || node.is_visible_text();
    match element.following_siblings().find(is_content) {
        Some(next) => is_block(next.name()),
        None => element.parent().is_some_and(is_followed_by_text),
    }
}

fn is_followed_by_text(line: Node<'_>) -> bool {
    line.name() == "p"
        && line
            .following_siblings()
            .any(|next| next.first_text().is_some())
}
