//! Tells what an element is for by its name, its role and the words in its classes and its id.

use crate::{
    format::html::{
        classes::{any_in, words_of},
        tree::Node,
    },
    vocabulary::{Words, word_set},
};

/// The ARIA roles of the site around a document.
static SITE_ROLES: Words = word_set!(
    "alertdialog banner complementary contentinfo dialog doc-toc menu menubar navigation search \
     toolbar"
);

/// Whole classes and ids that generators give to navigation.
static NAVIGATION_NAMES: Words = word_set!(
    "breadcrumb breadcrumbs catlinks navbar navbox navfooter navheader printfooter sitesub \
     sphinxsidebar toc"
);

/// Words in the names of the parts of a site.
static SITE_WORDS: Words = word_set!(
    "ad ads adsense advert advertisement advertising banner breadcrumb breadcrumbs byline \
     commentlist comments consent cookie cookies copyright cta disqus feedback footer gdpr \
     masthead menu modal nav navbar navigation newsletter outbrain overlay pager pagination \
     paywall popular popup promo recirc recommendations recommended related replies respond share \
     sharedaddy sharing sidebar signup skip social sponsor sponsored subscribe subscription \
     taboola toolbar trending comment"
);

/// Words that name a part of a site on a publisher's page, but often name content elsewhere.
static PUBLISHER_WORDS: Words = word_set!(
    "author bio categories dateline follow login meta metadata more next prev previous print \
     rail rating search tags teaser timestamp tools widget"
);

/// A class with one of these words first describes the element's state or its subject, as in
/// `has-sidebar` and `tag-social`.
static STATE_WORDS: Words = word_set!("category format has is no tag type with without");

/// Words in the names of the element around an article's text.
static CONTENT_WORDS: Words = word_set!("article content entry main page post story");

static HEADER_NAMES: Words = word_set!("banner header logo masthead site-header site-title top");

/// How sure it is that an element belongs to the site and not to the article.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspicion {
    None,
    /// Its name suggests it on a publisher's page.
    Slight,
    /// Its name suggests it.
    Named,
    /// Its element, its role or a generator's class says so.
    Declared,
}

pub(super) fn suspicion(element: Node<'_>) -> Suspicion {
    let has_site_role = element.list("role").any(|role| SITE_ROLES.contains(role));
    if has_site_role || matches!(element.name(), "nav" | "search") {
        return Suspicion::Declared;
    }
    if element.name() == "aside" && !is_footnote(element) {
        return Suspicion::Declared;
    }
    let mut suspicion = match element.name() {
        "footer" => Suspicion::Named,
        "form" => Suspicion::Slight,
        _ => Suspicion::None,
    };
    for name in names(element) {
        if NAVIGATION_NAMES.contains(name.to_ascii_lowercase().as_str()) {
            return Suspicion::Declared;
        }
        let words = words_of(name);
        // Utility classes such as `md:menu-none` describe looks.
        if name.contains([':', '[']) || any_in(&words[..words.len().min(1)], &STATE_WORDS) {
            continue;
        }
        if any_in(&words, &SITE_WORDS) {
            suspicion = Suspicion::Named;
        } else if any_in(&words, &PUBLISHER_WORDS) {
            suspicion = suspicion.max(Suspicion::Slight);
        }
    }
    suspicion
}

/// The classes, the microdata properties and the id of an element. An id that only repeats the
/// element's heading is left out, since a section about cookies is no cookie notice.
fn names(element: Node<'_>) -> impl Iterator<Item = &str> {
    let id = element
        .attribute("id")
        .filter(|id| !repeats_heading(element, id));
    element
        .list("class")
        .chain(element.list("itemprop"))
        .chain(id)
}

fn repeats_heading(element: Node<'_>, id: &str) -> bool {
    if element.name() != "section" && !element.has("class", "section") {
        return false;
    }
    let heading = element.child_elements().find(|child| child.is_heading());
    let without_number = letters(id.trim_end_matches(char::is_numeric));
    heading.is_some_and(|heading| letters(&heading.short_text()).contains(&without_number))
}

fn is_footnote(element: Node<'_>) -> bool {
    let mut names = element.list("class").chain(element.list("role"));
    names.any(|name| name.contains("note") || name.contains("citation"))
}

/// Whether the page says that this element holds its main content.
pub(super) fn is_main(element: Node<'_>) -> bool {
    element.name() == "main" || element.has("role", "main")
}

/// Whether the page says that this element holds an article.
pub(super) fn is_article(element: Node<'_>) -> bool {
    element.name() == "article"
        || element.has("role", "article")
        || element.has("itemprop", "articleBody")
}

/// Whether an element's name says that it holds the page's content.
pub(super) fn is_named_content(element: Node<'_>) -> bool {
    names(element).any(|name| any_in(&words_of(name), &CONTENT_WORDS))
}

/// Whether this is the header of the whole site, and not that of an article or a section.
pub(super) fn is_site_header(element: Node<'_>) -> bool {
    if element.has("role", "banner") {
        return true;
    }
    let is_header = element.name() == "header"
        || (element.name() == "div" && names(element).any(|name| HEADER_NAMES.contains(name)));
    let is_part =
        |outer: Node<'_>| is_main(outer) || is_article(outer) || outer.name() == "section";
    is_header && !element.ancestors().any(is_part)
}

/// The letters and digits of a text in lower case, for comparing it whatever its punctuation.
pub(super) fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
