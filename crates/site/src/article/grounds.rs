//! What stands beside a claim: its passage as the source has it today.

use evidence::{Block, Passage, Place};
use maud::{Markup, html};

use crate::{passage, paths};
use wiki::view::{
    Library,
    audit::{self, Author, Claim, Standing},
    page::CUT_MARK,
};

pub(super) struct Evidence<'a> {
    pub(super) claim: &'a Claim<'a>,
    /// From the project's root.
    pub(super) source: String,
    pub(super) place: Option<Place>,
    /// The id of the claim's element. No heading's id has an underscore.
    pub(super) id: String,
    pub(super) blocks: Vec<&'a Block>,
}

impl<'a> Evidence<'a> {
    /// None if the claim has no citation.
    pub(super) fn of(
        library: &'a Library,
        page: &str,
        claim: &'a Claim<'a>,
        number: usize,
    ) -> Option<Self> {
        let citation = claim.block.citation.as_ref()?;
        let source = library.folder.name_of(&audit::source_of(page, citation));
        let place = citation.place();
        let passages = || {
            let document = library.documents.get(&source);
            document
                .into_iter()
                .flat_map(|document| document.passages())
                .map(|(_, passage)| passage)
        };
        let is_there = |passage: &&Passage| {
            place.is_some_and(|place| {
                passage.place.first <= place.last && place.first <= passage.place.last
            })
        };
        let blocks = match passages().find(|passage| Some(passage.digest) == claim.digest) {
            Some(passage) => passage.blocks.iter().collect(),
            None => passages()
                .filter(is_there)
                .flat_map(|passage| &passage.blocks)
                .collect(),
        };
        Some(Self {
            claim,
            source,
            place,
            id: format!("claim_{number}"),
            blocks,
        })
    }

    /// Where the passage is, as in "tides.md L9-14".
    pub(super) fn label(&self) -> Markup {
        html! {
            cite title=(self.source) { (paths::file_name(&self.source)) }
            @if let Some(place) = self.place { " " span.place { (place.to_string()) } }
        }
    }

    pub(super) fn render(&self, library: &Library) -> Markup {
        let how = match self.claim.author {
            Author::Source if !self.claim.block.is_quotation() => "carried over",
            Author::Source => "quoted",
            Author::Model => "reworded by a model",
            Author::Person if self.claim.digest.is_some() => "reworded by a person",
            Author::Person => "cited by a person",
        };
        html! {
            figure.source {
                figcaption lang="en" { a href={ "#" (self.id) } { (self.label()) } " " span { (how) } }
                (fault(self.claim))
                @if !self.blocks.is_empty() {
                    blockquote { (passage::render(&self.blocks, &self.quotes(library))) }
                }
            }
        }
    }

    fn quotes(&self, library: &Library) -> Vec<String> {
        let Claim {
            block,
            author,
            digest,
            ..
        } = self.claim;
        match author {
            Author::Model => digest
                .and_then(|digest| library.quotes.get(&digest))
                .cloned()
                .unwrap_or_default(),
            _ if block.is_quotation() => {
                let quoted = block.plain_before_citation();
                quoted
                    .lines()
                    .map(|line| line.trim_end_matches(CUT_MARK).to_owned())
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The name of what is wrong with a claim, if anything.
pub(super) fn badge(claim: &Claim<'_>) -> Markup {
    let (tone, name) = match claim.standing {
        Standing::Sound | Standing::Uncited => return html! {},
        Standing::Stale => ("warn", "Stale"),
        Standing::Overtaken => ("warn", "Overtaken"),
        Standing::Broken => ("bad", "Broken"),
        Standing::Misquoted => ("bad", "Misquoted"),
    };
    html! { span class={ "badge " (tone) } { (name) } }
}

/// The same, with the reason.
pub(super) fn fault(claim: &Claim<'_>) -> Markup {
    html! { @if let Some(fault) = &claim.fault { p.fault lang="en" { (badge(claim)) " " (fault) } } }
}
