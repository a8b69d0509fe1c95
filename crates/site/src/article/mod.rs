//! Renders one page of the wiki as a page of the site.

mod body;
mod grounds;

use std::ops::RangeInclusive;

use evidence::Language;
use maud::{Markup, html};
use project::RelPathBuf;
use wiki::view::{LOG_FILE, Library, Page};

use self::body::{Body, Piece};
use crate::{address, frame::Frame, markdown::Renderer, status};

/// How many of its latest log entries a page shows.
const HISTORY_LENGTH: usize = 5;

/// Language tags with the script that shows each. Chinese is last, since the others use its signs.
const SCRIPTS: [(&str, RangeInclusive<char>); 3] = [
    ("ja", 'ぁ'..='ヿ'),
    ("ko", '가'..='힣'),
    ("zh", '一'..='鿿'),
];

/// A page is in one of those scripts if more than 5% of its first 400 characters are.
const SCRIPT_SAMPLE_LENGTH: usize = 400;
const MIN_SCRIPT_PERCENT: usize = 5;

/// A page whose body has been rendered.
pub(crate) struct Article<'a> {
    library: &'a Library,
    pub(crate) page: &'a Page,
    pub(crate) address: RelPathBuf,
    pub(crate) language: Language,
    /// The page's text, for the search.
    pub(crate) pieces: Vec<Piece>,
    body: Markup,
}

impl<'a> Article<'a> {
    pub(crate) fn new(library: &'a Library, page: &'a Page) -> Self {
        let address = address::of_page(&page.path);
        let Body { html, mut pieces } = Body::new(library, page, &address);
        if let Some(description) = &page.description {
            pieces.insert(
                0,
                Piece {
                    id: String::new(),
                    text: description.clone(),
                },
            );
        }
        let language = Language::detect(pieces.iter().map(|piece| piece.text.as_str()));
        Self {
            library,
            page,
            address,
            language,
            pieces,
            body: html,
        }
    }

    /// The file's address and text. `neighbourhood` shows the page's links.
    pub(crate) fn file(&self, neighbourhood: Markup) -> (RelPathBuf, String) {
        let page = self.page;
        let language = self.language_tag();
        let kind = page.kind.as_deref().unwrap_or("Page");
        let description = page.description.as_deref();
        // A quoted description is not shown, because the page's first claim would repeat it.
        let lead = if page.is_description_quoted {
            None
        } else {
            description
        };
        let frame = Frame {
            site: &self.library.name,
            address: &self.address,
            title: &page.title,
            description,
        };
        frame.around(html! {
            article.deprecated[page.status.is_deprecated] {
                header.title {
                    p.kind { span { (kind) } (status::badges(&page.status)) }
                    h1 lang=(language) { (page.title) }
                    @if let Some(lead) = lead { p.lead lang=(language) { (lead) } }
                    ul.facts {
                        @for fact in status::provenance(page) { li { (fact) } }
                        @if let Some(day) = &page.updated { li { "Updated " (day) } }
                    }
                    (status::notices(&page.status))
                }
                div.text lang=(language) { (self.body) }
                (neighbourhood)
                (self.history())
            }
        })
    }

    /// The `lang` of the text. It matters for Chinese, Japanese and Korean, which share characters
    /// that each draws in its own way.
    fn language_tag(&self) -> &'static str {
        let sample: Vec<_> = self
            .pieces
            .iter()
            .flat_map(|piece| piece.text.chars())
            .take(SCRIPT_SAMPLE_LENGTH)
            .collect();
        for (tag, script) in SCRIPTS {
            let count = sample.iter().filter(|sign| script.contains(*sign)).count();
            if count * 100 > sample.len() * MIN_SCRIPT_PERCENT {
                return tag;
            }
        }
        self.language.code()
    }

    fn history(&self) -> Markup {
        let history = &self.page.history;
        let renderer = Renderer::new(self.library, LOG_FILE, &self.address, &[]);
        html! {
            @if !history.is_empty() {
                section.appendix {
                    h2 { "History" }
                    ul.log {
                        @for entry in history.iter().rev().take(HISTORY_LENGTH) {
                            @let words = renderer.inline(&entry.markdown);
                            li { time { (entry.day) } " " span { (words) } }
                        }
                    }
                }
            }
        }
    }
}
