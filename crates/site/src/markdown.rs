//! Renders the wiki's Markdown as HTML in which nothing runs and nothing loads.

use std::collections::BTreeMap;

use evidence::Place;
use maud::{Markup, PreEscaped, html};
use project::{RelPath, RelPathBuf};
use pulldown_cmark::{
    Alignment, BrokenLink, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd,
};
use wiki::view::{Block, Library};

use crate::address::{self, Target};

/// Old-style footnotes need no definition in sight, so a page can be rendered piece by piece.
const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_OLD_FOOTNOTES);

/// Renders pieces of one file of the wiki for one file of the site.
#[derive(Clone)]
pub(crate) struct Renderer<'a> {
    library: &'a Library,
    file: &'a RelPath,
    address: &'a RelPath,
    /// The targets of reference-style links, by their label in lower case.
    references: BTreeMap<String, String>,
    /// The footnotes' ids, in the order in which they are numbered.
    footnotes: Vec<&'a str>,
    pub(crate) passages: Vec<ShownPassage>,
}

/// A passage that a page shows. A link to a place within it leads to its element.
#[derive(Clone)]
pub(crate) struct ShownPassage {
    pub(crate) source: RelPathBuf,
    pub(crate) place: Place,
    /// The id of its element.
    pub(crate) id: String,
}

impl ShownPassage {
    fn contains(&self, source: &RelPath, place: Place) -> bool {
        self.source == source
            && self.place.unit == place.unit
            && self.place.first <= place.first
            && place.last <= self.place.last
    }
}

/// The target of each link in `markdown`.
pub(crate) fn links(markdown: &str) -> impl Iterator<Item = String> {
    Parser::new_ext(markdown, EXTENSIONS).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    })
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(
        library: &'a Library,
        file: &'a RelPath,
        address: &'a RelPath,
        body: &'a [Block],
    ) -> Self {
        let definitions = Block::join(body.iter().filter(|block| block.markdown().contains("]:")));
        let parser = Parser::new_ext(&definitions, EXTENSIONS);
        let references = parser.reference_definitions().iter();
        let references = references
            .map(|(label, link)| (label.to_lowercase(), link.dest.to_string()))
            .collect();
        let footnotes = body.iter().filter_map(Block::defined_footnote).collect();
        Self {
            library,
            file,
            address,
            references,
            footnotes,
            passages: Vec::new(),
        }
    }

    pub(crate) fn blocks(&self, markdown: &str) -> Markup {
        write(self.events(markdown))
    }

    /// The words of a heading, a list item or a paragraph, without the element around them.
    pub(crate) fn inline(&self, markdown: &str) -> Markup {
        let is_wrapper = |tag: TagEnd| {
            use TagEnd::{FootnoteDefinition, Heading, Item, List, Paragraph};
            matches!(
                tag,
                Paragraph | Heading(_) | List(_) | Item | FootnoteDefinition
            )
        };
        write(self.events(markdown).filter(|event| match event {
            Event::Start(tag) => !is_wrapper(tag.to_end()),
            Event::End(tag) => !is_wrapper(*tag),
            _ => true,
        }))
    }

    /// Parses `markdown`, and turns its HTML into text and its images into links. So the only
    /// events with raw HTML are those that are made here.
    fn events<'t>(&'t self, markdown: &'t str) -> impl Iterator<Item = Event<'t>> {
        let defined = |link: BrokenLink<'t>| {
            self.references
                .get(&link.reference.to_lowercase())
                .map(|url| (url.as_str().into(), "".into()))
        };
        let mut open_links = Vec::new();
        Parser::new_with_broken_link_callback(markdown, EXTENSIONS, Some(defined))
            .map(move |event| self.made_safe(event, &mut open_links))
    }

    /// `open_links` tells for each open link or image whether it became an `a` element.
    fn made_safe<'t>(&self, event: Event<'t>, open_links: &mut Vec<bool>) -> Event<'t> {
        match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            // Alignment would be a style attribute, which the security policy forbids.
            Event::Start(Tag::Table(columns)) => {
                Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
            }
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    ..
                },
            ) => {
                let href = if link_type == LinkType::Email {
                    self.href(&format!("mailto:{dest_url}"))
                } else {
                    self.href(&dest_url)
                };
                // Links cannot nest in HTML.
                if let Some(href) = href
                    && !open_links.contains(&true)
                {
                    open_links.push(true);
                    raw(&format!("<a href=\"{}\">", html! { (href) }.0))
                } else {
                    open_links.push(false);
                    raw("<span>")
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let is_link = open_links.pop() == Some(true);
                raw(if is_link { "</a>" } else { "</span>" })
            }
            Event::FootnoteReference(id) => raw(&self.footnote(&id).0),
            other => other,
        }
    }

    fn footnote(&self, id: &str) -> Markup {
        let Some(index) = self.footnotes.iter().position(|other| *other == id) else {
            return html! { "[^" (id) "]" };
        };
        let number = index + 1;
        html! { sup { a href={ "#note_" (number) } { (number) } } }
    }

    /// Where a link leads in the site. One that would be dead or unsafe leads nowhere.
    fn href(&self, link: &str) -> Option<String> {
        let to_page = |page: usize| {
            address::href(
                self.address,
                &address::of_page(&self.library.pages[page].path),
            )
        };
        match Target::of(self.library, self.file, link) {
            Target::Web => Some(link.to_owned()),
            Target::Page(page, None) => Some(to_page(page)),
            Target::Page(page, Some(heading)) => Some(format!("{}#{heading}", to_page(page))),
            Target::List(list) => Some(address::href(self.address, list)),
            Target::Source(source, place) => {
                if let Some(place) = place
                    && let Some(shown) = self.passages.iter().find(|it| it.contains(&source, place))
                {
                    return Some(format!("#{}", shown.id));
                }
                self.library.homes.get(&source).copied().map(to_page)
            }
            Target::Nothing => None,
        }
    }
}

/// An event whose text goes into the HTML as it is.
fn raw(html: &str) -> Event<'static> {
    Event::InlineHtml(html.to_owned().into())
}

fn write<'a>(events: impl Iterator<Item = Event<'a>>) -> Markup {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    PreEscaped(html)
}
