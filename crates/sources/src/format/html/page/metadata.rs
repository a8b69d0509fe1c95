//! Reads what a page says about itself for programs: `<title>`, `<meta>` and JSON-LD.

use evidence::Text;
use serde_json::Value;

use crate::{
    format::html::{
        classes::{any_in, words_of},
        tree::{Node, Tree},
    },
    vocabulary::{Words, word_set},
};

/// Programs that write documentation or export documents, as `<meta name="generator">` names them.
static DOCUMENT_GENERATORS: Words = word_set!(
    "antora asciidoc asciidoctor docbook docfx docusaurus docutils doxygen gitbook javadoc \
     libreoffice makeinfo mdbook mediawiki microsoft mkdocs pandoc quarto rustdoc sphinx \
     starlight texi vitepress vuepress"
);

/// The names of `<meta>` elements by what they give, in lower case and with dots for colons.
static PUBLISHED_KEYS: Words = word_set!(
    "article.published_time citation_publication_date date datepublished dc.date dc.date.issued \
     dcterms.created dcterms.date dcterms.issued pubdate publishdate"
);
static MODIFIED_KEYS: Words =
    word_set!("article.modified_time datemodified dcterms.modified last-modified og.updated_time");
static AUTHOR_KEYS: Words = word_set!("article.author author dc.creator dcterms.creator");
static HEADLINE_KEYS: Words = word_set!("dc.title dcterms.title og.title twitter.title");
static SITE_KEYS: Words = word_set!("application-name og.site_name");

/// A page that loads this many scripts from other servers has advertising or tracking.
const MIN_FOREIGN_SCRIPTS: usize = 2;

/// A longer value is no name and no date.
const MAX_FIELD_BYTES: usize = 150;

/// Where a page comes from, which decides how much of it may be furniture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Origin {
    /// The page does not say. It may be written by hand.
    #[default]
    Unknown,
    /// A program for documentation wrote it.
    Documentation,
    /// It is made to be shared on social networks, or it loads foreign scripts.
    Publisher,
}

#[derive(Default)]
pub(in crate::format::html) struct Metadata {
    pub(super) origin: Origin,
    /// The text of `<title>`.
    pub(super) window_title: Option<String>,
    /// The titles that the page gives to search engines and social networks.
    pub(super) headlines: Vec<String>,
    pub(super) site_name: Option<String>,
    pub(super) published: Option<String>,
    pub(super) modified: Option<String>,
    pub(super) author: Option<String>,
}

impl Metadata {
    pub(in crate::format::html) fn of(tree: &Tree) -> Self {
        let mut metadata = Self::default();
        let mut is_generated = false;
        let mut is_shared = false;
        let mut foreign_scripts = 0;
        for element in tree.root().elements() {
            match element.name() {
                "title" if !element.ancestors().any(|outer| outer.name() == "svg") => {
                    fill(&mut metadata.window_title, one_line(&element.raw_text()));
                }
                "meta" => {
                    let content = element.attribute("content").unwrap_or_default();
                    for key in meta_keys(element) {
                        is_shared |= key.starts_with("og.") || key.starts_with("twitter.");
                        is_generated |= key == "generator"
                            && any_in(&words_of(&content.to_lowercase()), &DOCUMENT_GENERATORS);
                        metadata.add_meta(&key, content);
                    }
                }
                "script" if element.has("type", "application/ld+json") => {
                    if let Ok(value) = serde_json::from_str(&element.raw_text()) {
                        metadata.add_linked_data(&value);
                    }
                }
                "script" => {
                    let source = element.attribute("src").unwrap_or_default();
                    foreign_scripts += usize::from(source.contains("//"));
                }
                _ => {}
            }
        }
        if is_generated {
            metadata.origin = Origin::Documentation;
        } else if is_shared || foreign_scripts >= MIN_FOREIGN_SCRIPTS {
            metadata.origin = Origin::Publisher;
        }
        metadata
    }

    fn add_meta(&mut self, key: &str, content: &str) {
        if PUBLISHED_KEYS.contains(key) {
            fill(&mut self.published, date(content));
        } else if MODIFIED_KEYS.contains(key) {
            fill(&mut self.modified, date(content));
        } else if AUTHOR_KEYS.contains(key) {
            fill(&mut self.author, name(content));
        } else if SITE_KEYS.contains(key) {
            fill(&mut self.site_name, name(content));
        } else if HEADLINE_KEYS.contains(key) {
            self.add_headline(content);
        }
    }

    fn add_headline(&mut self, headline: &str) {
        // There is one for each key at most, unless the page repeats itself.
        if self.headlines.len() <= HEADLINE_KEYS.len() {
            self.headlines.extend(one_line(headline));
        }
    }

    /// Reads the articles in a JSON-LD value. The JSON parser bounds its depth.
    fn add_linked_data(&mut self, value: &Value) {
        if let Some(items) = value.as_array().or(value["@graph"].as_array()) {
            for item in items {
                self.add_linked_data(item);
            }
        } else if let Some(headline) = value["headline"].as_str() {
            self.add_headline(headline);
            fill(
                &mut self.published,
                value["datePublished"].as_str().and_then(date),
            );
            fill(
                &mut self.modified,
                value["dateModified"].as_str().and_then(date),
            );
            fill(&mut self.author, names_in(&value["author"]));
        }
    }
}

fn meta_keys(meta: Node<'_>) -> impl Iterator<Item = String> {
    meta.list("name")
        .chain(meta.list("property"))
        .map(|key| key.to_ascii_lowercase().replace(':', "."))
}

/// Sets a field unless it has a value, so that a page's first statement counts.
pub(super) fn fill(field: &mut Option<String>, value: Option<String>) {
    if field.is_none() {
        *field = value;
    }
}

fn names_in(author: &Value) -> Option<String> {
    match author {
        Value::String(text) => name(text),
        Value::Array(authors) => {
            let names: Vec<_> = authors.iter().filter_map(names_in).collect();
            name(&names.join(", "))
        }
        _ => name(author["name"].as_str()?),
    }
}

/// `text` as a name, unless it is too long or is the address of a profile.
pub(super) fn name(text: &str) -> Option<String> {
    if text.len() > MAX_FIELD_BYTES || text.contains("://") {
        return None;
    }
    let text = text.trim();
    let without_by = text.strip_prefix("By ").or(text.strip_prefix("by "));
    one_line(without_by.unwrap_or(text))
}

/// The day of an ISO 8601 time, or any other date as the page writes it.
pub(super) fn date(text: &str) -> Option<String> {
    let text = text.trim();
    if let Some(day) = text.get(.."2000-01-01".len())
        && day.contains('-')
        && day.parse::<jiff::civil::Date>().is_ok()
    {
        return Some(day.to_owned());
    }
    let has_year = text
        .split(|c: char| !c.is_ascii_digit())
        .any(|part| part.len() == "2000".len());
    if !has_year || text.len() > MAX_FIELD_BYTES {
        return None;
    }
    one_line(text)
}

fn one_line(text: &str) -> Option<String> {
    let line = Text::from_plain(text);
    (!line.is_empty()).then(|| line.plain().to_owned())
}
