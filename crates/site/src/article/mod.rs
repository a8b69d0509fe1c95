//! One page of the wiki as a page of the site.

mod body;
mod grounds;

use evidence::Language;
use maud::{Markup, html};

use self::body::Body;
pub(super) use self::body::Piece;
use crate::{
    address,
    frame::Frame,
    markdown::Renderer,
    status::{self, Status},
};
use sources::frontmatter;
use wiki::view::{Entry, Library};
use wiki::view::{audit, page::LOG_FILE};

/// How many of its latest log entries a page shows.
const HISTORY_LENGTH: usize = 5;

pub(super) struct Article<'a> {
    library: &'a Library,
    pub(super) entry: &'a Entry,
    pub(super) address: String,
    description: Option<String>,
    pub(super) status: Status,
    pub(super) language: Language,
    /// Its text, for the search.
    pub(super) pieces: Vec<Piece>,
    body: Markup,
}

impl<'a> Article<'a> {
    pub(super) fn new(library: &'a Library, entry: &'a Entry) -> Self {
        let address = address::of_page(&entry.path);
        let claims = audit::claims(
            &entry.path,
            &entry.page,
            entry.record.as_ref(),
            &library.sources,
        );
        let status = Status::of(library, entry, &claims);
        let Body { html, mut pieces } = Body::new(library, entry, &address, &claims);
        let description = entry.page.field("description");
        pieces.splice(
            ..0,
            description.clone().map(|text| Piece {
                id: String::new(),
                text,
            }),
        );
        let language = Language::detect(pieces.iter().map(|piece| piece.text.as_str()));
        Self {
            library,
            entry,
            address,
            description,
            status,
            language,
            pieces,
            body: html,
        }
    }

    pub(super) fn file(&self, neighbourhood: Markup) -> (String, String) {
        let Entry { title, page, .. } = self.entry;
        let generated = frontmatter::find(&page.front, "generated").map(|entry| entry.value());
        let updated = generated
            .as_ref()
            .and_then(|generated| generated["at"].as_str())
            .map(status::day);
        // beleg takes a description from the source, so the page's first claim would repeat it.
        let rendered = self
            .entry
            .record
            .as_ref()
            .and_then(|record| record.rendering.description.as_ref());
        let lead = self
            .description
            .as_ref()
            .filter(|description| Some(*description) != rendered);
        let description = self.description.as_deref();
        Frame { site: &self.library.name, address: &self.address, title, description }.around(html! {
            article.deprecated[self.status.is_deprecated] {
                header.title {
                    p.kind { span { (page.field("type").as_deref().unwrap_or("Page")) } (self.status.marks()) }
                    h1 lang=(self.language_tag()) { (title) }
                    @if let Some(lead) = lead { p.lead lang=(self.language_tag()) { (lead) } }
                    ul.facts {
                        @for fact in self.status.provenance() { li { (fact) } }
                        @if let Some(day) = updated { li { "Updated " (day) } }
                    }
                    (self.status.notices())
                }
                div.text lang=(self.language_tag()) { (self.body) }
                (neighbourhood)
                (self.history())
            }
        })
    }

    /// Chinese, Japanese and Korean share characters that each draws in its own way.
    fn language_tag(&self) -> &'static str {
        let sample = || {
            self.pieces
                .iter()
                .flat_map(|piece| piece.text.chars())
                .take(400)
        };
        let is_common = |signs: std::ops::RangeInclusive<char>| {
            sample().filter(|sign| signs.contains(sign)).count() * 20 > sample().count()
        };
        let scripts = [
            ("ja", 'ぁ'..='ヿ'),
            ("ko", '가'..='힣'),
            ("zh", '一'..='鿿'),
        ];
        let tag = scripts
            .into_iter()
            .find_map(|(tag, signs)| is_common(signs).then_some(tag));
        tag.unwrap_or(self.language.code())
    }

    fn history(&self) -> Markup {
        let history = self
            .entry
            .record
            .as_ref()
            .map_or(&[][..], |record| &record.history);
        let latest = history.iter().rev().take(HISTORY_LENGTH);
        let renderer = Renderer::new(self.library, LOG_FILE, &self.address, &[]);
        html! {
            @if !history.is_empty() {
                section.appendix {
                    h2 { "History" }
                    ul.log {
                        @for (day, entry) in latest.filter_map(|line| line.split_once(' ')) {
                            li { time { (day) } " " span { (renderer.inline(entry)) } }
                        }
                    }
                }
            }
        }
    }
}
