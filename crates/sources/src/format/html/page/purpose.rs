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
    "breadcrumb breadcrumbs catlinks navbar navbox navfooter navheader page-metadata \
     printfooter sitesub sphinxsidebar toc"
);

/// Words in the names of the parts of a site.
static SITE_WORDS: Words = word_set!(
    "ad ads advert advertisement advertising banner breadcrumb breadcrumbs byline comment \
     commentlist comments consent cookie cookies cta disqus footer gdpr masthead navbar \
     newsletter outbrain pager pagination  promo recirc related share sharing sidebar \
     signup social sponsored subscribe taboola trending"
);

/// Words that name a part of a site, unless a plain page uses them for its subject.
static AMBIGUOUS_WORDS: Words = word_set!(
    "carousel copyright feedback gallery menu modal nav navigation overlay popular popup \
     recommendations recommended replies respond skip slideshow sponsor subscription toolbar"
);

/// The headings of a site's own sections, which stand under an article.
static APPENDIX_WORDS: Words = word_set!("comments newsletter related share subscribe");

/// An element is compared with this many of its parent's first children.
const MAX_PEERS: usize = 20;

/// Words that name a part of a site on a publisher's page, but often name content elsewhere.
static PUBLISHER_WORDS: Words = word_set!(
    "author bio categories dateline follow login meta metadata more next prev previous print \
     rail rating search tags teaser timestamp tools widget"
);

/// A name made of these words, such as `post-body`, outweighs the element's other names.
static CONTENT_WORDS: Words = word_set!("article body content entry main post story text");

/// So few letters can form a word by chance in a name that a program made up.
const MAX_CODE_BYTES: usize = 2;

/// What follows one of these words describes the element's state or its subject, as in
/// `has-sidebar` and `tag-social`.
static STATE_WORDS: Words = word_set!("category format has is no tag type with without");

static HEADER_NAMES: Words = word_set!("banner header logo masthead site-header site-title top");

/// How sure it is that an element belongs to the site and not to the article.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspicion {
    None,
    /// Its name suggests it, if it is a small part of a publisher's page.
    Slight,
    /// Its name suggests it, if it is on a publisher's page or is full of links.
    Likely,
    /// Its name suggests it on any page.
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
    let mut is_called_content = element.has("itemprop", "articleBody");
    for name in names(element) {
        if NAVIGATION_NAMES.contains(name.to_ascii_lowercase().as_str()) {
            return Suspicion::Declared;
        }
        let words = telling_words(name);
        is_called_content |= words.len() > 1
            && words
                .iter()
                .all(|word| CONTENT_WORDS.contains(word.as_str()));
        if any_in(&words, &SITE_WORDS) {
            suspicion = Suspicion::Named;
        } else if any_in(&words, &AMBIGUOUS_WORDS) {
            suspicion = suspicion.max(Suspicion::Likely);
        } else if any_in(&words, &PUBLISHER_WORDS) {
            suspicion = suspicion.max(Suspicion::Slight);
        }
    }
    if is_called_content {
        suspicion.min(Suspicion::Slight)
    } else {
        suspicion
    }
}

/// The words of a name that can say what its element is.
fn telling_words(name: &str) -> Vec<String> {
    // Utility classes such as `md:menu-none` describe looks.
    if name.contains([':', '[']) {
        return Vec::new();
    }
    let mut words: Vec<String> = name
        .split(['-', '_'])
        .filter(|part| !is_hash(part))
        .flat_map(words_of)
        .collect();
    if let Some(state) = words
        .iter()
        .position(|word| STATE_WORDS.contains(word.as_str()))
    {
        words.truncate(state);
    }
    words
}

/// Whether part of a name is made by a program, so that the "ad" in `80ad` means nothing.
fn is_hash(part: &str) -> bool {
    let word = part.trim_end_matches(char::is_numeric);
    word.contains(char::is_numeric) || (word != part && word.len() <= MAX_CODE_BYTES)
}

/// The classes, the microdata properties and the id of an element.
fn names(element: Node<'_>) -> impl Iterator<Item = &str> {
    let id = element
        .attribute("id")
        .filter(|id| !names_subject(element, id));
    // Some style compilers name their classes "aa", "ab", "ac" and so on.
    let is_short = |class: &&str| class.len() <= MAX_CODE_BYTES;
    let is_compiled = element.list("class").filter(is_short).count() > 1;
    let classes = element
        .list("class")
        .filter(move |class| !(is_compiled && is_short(class)));
    classes.chain(element.list("itemprop")).chain(id)
}

/// Whether an id says what an element is about, and not what it is for. A section about cookies is
/// no cookie notice.
fn names_subject(element: Node<'_>, id: &str) -> bool {
    if matches!(element.name(), "dd" | "dl" | "dt" | "li" | "tr") {
        return true;
    }
    if !has_id_of_heading(element) {
        return false;
    }
    // "Comments" is a chapter only where the chapters around it have ids of the same kind.
    let Some(parent) = element.parent() else {
        return true;
    };
    let is_chapter = |peer: Node<'_>| {
        let id = peer.attribute("id").unwrap_or_default();
        has_id_of_heading(peer) && !any_in(&words_of(id), &APPENDIX_WORDS)
    };
    !any_in(&words_of(id), &APPENDIX_WORDS)
        || is_chapter(parent)
        || parent.child_elements().take(MAX_PEERS).any(is_chapter)
}

fn has_id_of_heading(element: Node<'_>) -> bool {
    let Some(id) = element.attribute("id") else {
        return false;
    };
    let heading = element
        .child_elements()
        .take(MAX_PEERS)
        .find(|child| child.is_heading());
    let without_number = letters(id.trim_end_matches(char::is_numeric));
    heading.is_some_and(|heading| letters(&heading.short_text()).contains(&without_number))
}

fn is_footnote(element: Node<'_>) -> bool {
    let mut names = element.list("class").chain(element.list("role"));
    names.any(|name| name.contains("note") || name.contains("citation"))
}

/// Whether the page says that this element holds its main content.
pub(super) fn is_main(element: Node<'_>) -> bool {
    element.name() == "main" || element.has("role", "main") || element.has("id", "main-content")
}

/// Whether the page says that this element holds an article.
pub(super) fn is_article(element: Node<'_>) -> bool {
    element.name() == "article"
        || element.has("role", "article")
        || element.has("itemprop", "articleBody")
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
