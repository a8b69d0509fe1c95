//! Finds the article's own title, and tells it from the name of the site.

use super::{
    metadata::{Metadata, Origin},
    purpose::{is_site_header, letters},
};
use crate::{
    format::html::{
        classes::has_class_word,
        elements::heading_level,
        tree::{Node, NodeId, Tree},
    },
    vocabulary::{Words, word_set},
};

/// What sites put between their name and an article's title.
const SEPARATORS: &[&str] = &[
    " | ", " - ", " – ", " — ", " · ", " • ", " :: ", " : ", " » ", " / ",
];

static BREADCRUMB_WORDS: Words = word_set!("breadcrumb breadcrumbs");

/// No site gives an article's title a heading of a lower rank.
const MAX_TITLE_LEVEL: u8 = 3;

/// The title is among this many headings at the start of a page.
const MAX_CANDIDATES: usize = 200;

/// A longer `<title>` is not compared with the headings.
const MAX_TITLE_BYTES: usize = 1000;

pub(super) struct Title {
    /// The heading that shows the title.
    pub(super) heading: Option<NodeId>,
    /// The title, if the page leaves no doubt about it.
    pub(super) stated: Option<String>,
    /// Whether the heading also has the site's name, so that the stated title takes its place.
    pub(super) replaces_heading: bool,
    /// The title to use if no heading turns out to be one.
    pub(super) fallback: Option<String>,
}

struct Candidate<'a> {
    heading: Node<'a>,
    text: String,
    /// Whether `<title>` or a headline in the metadata has the same words.
    is_confirmed: bool,
    is_in_site_header: bool,
}

/// Finds the title of the article whose text is mostly in `core`.
pub(super) fn find(tree: &Tree, metadata: &Metadata, core: NodeId) -> Title {
    let mut known_titles: Vec<&str> = metadata.headlines.iter().map(String::as_str).collect();
    known_titles.extend(metadata.window_title.as_deref());
    known_titles.retain(|title| title.len() <= MAX_TITLE_BYTES);
    let mut candidates = candidates(tree, &known_titles);
    if let Some(window_title) = &metadata.window_title {
        mark_site_name(&mut candidates, window_title, tree.node(core));
    }
    let best = best_candidate(&candidates, metadata, tree.node(core));

    let mut site_names: Vec<String> = metadata.site_name.iter().cloned().collect();
    site_names.extend(first_breadcrumb(tree));
    for candidate in &candidates {
        let is_best = best.is_some_and(|best| best.heading.id == candidate.heading.id);
        if candidate.is_in_site_header && !is_best {
            site_names.push(candidate.text.clone());
        }
    }
    let fallback = known_titles.first().map(|title| {
        let own = without_site_name(title, &site_names);
        // A bar is hardly ever part of a title, and a short part after it is the site's name.
        match own.rsplit_once(" | ") {
            Some((start, end)) if start.len() >= end.len() => start.to_owned(),
            _ => own.to_owned(),
        }
    });
    let Some(best) = best else {
        return Title {
            heading: None,
            stated: None,
            replaces_heading: false,
            fallback,
        };
    };
    let own = without_site_name(&best.text, &site_names);
    // Only the heading's own block spells an exponent or a formula correctly.
    let has_formula = best
        .heading
        .elements()
        .any(|inner| matches!(inner.name(), "math" | "sub" | "sup"));
    let is_sole_h1 = metadata.origin == Origin::Publisher && best.heading.name() == "h1";
    let is_certain = !has_formula && (best.is_confirmed || is_sole_h1);
    Title {
        heading: Some(best.heading.id),
        stated: is_certain.then(|| own.to_owned()),
        replaces_heading: is_certain && own != best.text,
        fallback,
    }
}

fn candidates<'a>(tree: &'a Tree, known_titles: &[&str]) -> Vec<Candidate<'a>> {
    let spellings: Vec<String> = known_titles
        .iter()
        .flat_map(|title| parts_of(title))
        .map(letters)
        .collect();
    let is_high =
        |node: &Node<'_>| heading_level(node.name()).is_some_and(|n| n <= MAX_TITLE_LEVEL);
    let mut candidates = Vec::new();
    for heading in tree.root().elements().filter(is_high).take(MAX_CANDIDATES) {
        let text = heading.short_text();
        let spelling = letters(&text);
        if !spelling.is_empty() {
            candidates.push(Candidate {
                heading,
                text,
                is_confirmed: spellings.contains(&spelling),
                is_in_site_header: heading.ancestors().any(is_site_header) || links_home(heading),
            });
        }
    }
    candidates
}

/// In "Article | Site", the second part is the site's name if its heading stands above the other's.
fn mark_site_name(candidates: &mut [Candidate<'_>], window_title: &str, core: Node<'_>) {
    let Some((own, site)) = SEPARATORS
        .iter()
        .find_map(|separator| window_title.rsplit_once(separator))
    else {
        return;
    };
    let position_of = |part: &str| {
        let spelling = letters(part);
        candidates
            .iter()
            .position(|candidate| letters(&candidate.text) == spelling)
    };
    if let (Some(site), Some(own)) = (position_of(site), position_of(own))
        && site < own
    {
        let heading = candidates[own].heading.id;
        candidates[site].is_in_site_header |= heading < core.id || core.contains(heading);
    }
}

fn best_candidate<'a, 'b>(
    candidates: &'b [Candidate<'a>],
    metadata: &Metadata,
    core: Node<'_>,
) -> Option<&'b Candidate<'a>> {
    let site_name = metadata.site_name.as_deref().map(letters);
    let article = [core]
        .into_iter()
        .chain(core.ancestors())
        .find(|node| matches!(node.name(), "article" | "main") || node.has("role", "main"));
    let is_in_article = |node: Node<'_>| article.is_some_and(|article| article.contains(node.id));
    let first_in_article = candidates.iter().find(|other| is_in_article(other.heading));
    let has_site_header = candidates.iter().any(|other| other.is_in_site_header);

    // Among several headings of level 1, the first is as likely to be that of a section.
    let has_peer = |heading: Node<'_>| {
        candidates.iter().any(|other| {
            other.heading.id != heading.id
                && other.heading.name() == heading.name()
                && !other.is_in_site_header
                && is_in_article(other.heading) == is_in_article(heading)
        })
    };

    let mut best: Option<(&Candidate<'_>, [bool; 5])> = None;
    for candidate in candidates {
        let heading = candidate.heading;
        let is_site_name = site_name == Some(letters(&candidate.text));
        let follows_text = heading.id > core.id && !core.contains(heading.id);
        let is_in_menu = heading
            .ancestors()
            .any(|outer| matches!(outer.name(), "nav" | "aside"));
        // Where the site's name takes the first rank, the article starts at the second.
        let opens_article = has_site_header
            && article.is_some_and(|article| article.name() == "article")
            && first_in_article.is_some_and(|first| first.heading.id == heading.id);
        let is_top_level = heading.name() == "h1";
        let stands_out = (is_top_level || opens_article) && !has_peer(heading);
        let is_too_late =
            follows_text && !is_in_article(heading) && !(is_top_level && candidate.is_confirmed);
        if is_site_name || is_in_menu || is_too_late || !(candidate.is_confirmed || stands_out) {
            continue;
        }
        // The signs of a title, from the strongest to the weakest.
        let is_own = candidate.is_confirmed && !candidate.is_in_site_header;
        let rank = [
            is_own && (is_top_level || is_in_article(heading)),
            is_in_article(heading),
            is_own,
            !candidate.is_in_site_header,
            is_top_level,
        ];
        if best.is_none_or(|(_, best_rank)| rank > best_rank) {
            best = Some((candidate, rank));
        }
    }
    best.map(|(candidate, _)| candidate)
}

/// Whether a heading is a link to the site's front page, as a logo is.
fn links_home(heading: Node<'_>) -> bool {
    let mut near = heading.elements().chain(heading.parent());
    near.any(|node| node.has("rel", "home") || node.attribute("href") == Some("/"))
}

/// The text of the first link in the breadcrumbs, which names the site or the wiki's space.
fn first_breadcrumb(tree: &Tree) -> Option<String> {
    let breadcrumbs = tree.root().elements().find(|element| {
        has_class_word(*element, &BREADCRUMB_WORDS) || element.has("id", "breadcrumbs")
    })?;
    let link = breadcrumbs.elements().find(|inner| inner.name() == "a")?;
    Some(link.short_text())
}

/// A title as a whole, and what stands before and after each of its separators.
fn parts_of(title: &str) -> Vec<&str> {
    let mut parts = vec![title];
    for separator in SEPARATORS.iter().chain(&[": "]) {
        for (at, _) in title.match_indices(separator) {
            parts.push(&title[..at]);
            parts.push(&title[at + separator.len()..]);
        }
    }
    parts
}

fn without_site_name<'a>(title: &'a str, site_names: &[String]) -> &'a str {
    let is_site_name = |part: &str| site_names.iter().any(|name| letters(name) == letters(part));
    for separator in SEPARATORS {
        if let Some((own, end)) = title.rsplit_once(separator)
            && is_site_name(end)
        {
            return own;
        }
        if let Some((start, own)) = title.split_once(separator)
            && is_site_name(start)
        {
            return own;
        }
    }
    title
}
