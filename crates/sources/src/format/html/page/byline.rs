//! Finds the date and the author in the visible page, where its metadata does not give them.

use super::{
    article::Landmarks,
    metadata::{Metadata, date, fill, name},
};
use crate::{
    format::html::{
        classes::has_class_word,
        tree::{Node, Tree},
    },
    vocabulary::{Words, word_set},
};

/// Words in the classes of the line that says who wrote an article and when.
static BYLINE_WORDS: Words = word_set!("byline dateline meta metadata posted");

/// A byline stands within this many nodes after the title. A later date belongs to something else.
const MAX_NODES_AFTER_TITLE: usize = 80;

/// Fills the gaps in `metadata` from the elements that follow the article's title.
pub(super) fn complete(metadata: &mut Metadata, tree: &Tree, landmarks: Landmarks) {
    let Some(heading) = landmarks.heading else {
        return;
    };
    let after_title = tree
        .root()
        .descendants()
        .skip_while(|node| node.id <= heading)
        .take(MAX_NODES_AFTER_TITLE);
    for element in after_title.filter(|node| node.is_element()) {
        let is_in_byline = element.ancestors().any(|outer| is_byline(outer, heading));
        if element.has("itemprop", "dateModified") {
            fill(&mut metadata.modified, stated_date(element));
        } else if element.has("itemprop", "datePublished")
            || (element.name() == "time" && (is_in_byline || stands_alone(element)))
        {
            let around = element.parent().map(Node::short_text).unwrap_or_default();
            let field = if speaks_of_change(&around) {
                &mut metadata.modified
            } else {
                &mut metadata.published
            };
            fill(field, stated_date(element));
        } else if element.has("itemprop", "author")
            || element.has("rel", "author")
            || (is_in_byline && element.has("class", "author"))
        {
            let inner = element
                .elements()
                .find(|inner| inner.has("itemprop", "name"));
            fill(
                &mut metadata.author,
                name(&inner.unwrap_or(element).short_text()),
            );
        } else if has_class_word(element, &BYLINE_WORDS) {
            add_written_date(metadata, &element.short_text());
        }
    }
}

fn is_byline(element: Node<'_>, heading: usize) -> bool {
    element.name() == "header"
        || (!element.contains(heading) && has_class_word(element, &BYLINE_WORDS))
}

/// Whether a date is all that its parent says, so that it is not part of a sentence.
fn stands_alone(time: Node<'_>) -> bool {
    time.parent().is_some_and(|parent| {
        matches!(parent.name(), "article" | "div" | "p")
            && !parent.children().any(Node::is_visible_text)
    })
}

fn stated_date(element: Node<'_>) -> Option<String> {
    match element
        .attribute("datetime")
        .or(element.attribute("content"))
    {
        Some(value) => date(value),
        None => date(&element.short_text()),
    }
}

fn speaks_of_change(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("modified") || text.contains("updated")
}

/// Reads the date at the end of a line such as "Created by Ada, last modified on Mar 3, 2020".
fn add_written_date(metadata: &mut Metadata, byline: &str) {
    const MAX_DATE_WORDS: usize = 3;
    let Some((before, day)) = byline.rsplit_once(" on ") else {
        return;
    };
    if day.split(' ').count() > MAX_DATE_WORDS {
        return;
    }
    if speaks_of_change(before) {
        fill(&mut metadata.modified, date(day));
    } else {
        fill(&mut metadata.published, date(day));
    }
}
