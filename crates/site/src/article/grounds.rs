//! Renders what stands beside a claim: its passage as the source has it today.

use evidence::Block;
use maud::{Markup, html};
use wiki::view::{Author, Citation, Claim, Library, Standing};

use crate::{markdown::ShownPassage, passage};

/// One citation of a claim, and the passage that it leads to.
pub(super) struct Grounds<'a> {
    pub(super) claim: &'a Claim,
    pub(super) citation: &'a Citation,
    /// The id of the element that shows it. It has an underscore, which no heading's id has.
    pub(super) id: String,
    /// The passage's blocks. There are none if it was not found.
    pub(super) blocks: Vec<&'a Block>,
}

impl<'a> Grounds<'a> {
    /// The grounds of each citation of the claims, in order.
    pub(super) fn of_all(library: &'a Library, claims: &'a [Claim]) -> Vec<Self> {
        let mut all = Vec::new();
        for claim in claims {
            for citation in &claim.citations {
                let id = format!("claim_{}", all.len() + 1);
                all.push(Self {
                    claim,
                    citation,
                    id,
                    blocks: cited_blocks(library, citation),
                });
            }
        }
        all
    }

    /// The passage as a place that links can lead to, if it was found.
    pub(super) fn shown(&self) -> Option<ShownPassage> {
        let place = self.citation.place.filter(|_| !self.blocks.is_empty())?;
        Some(ShownPassage {
            source: self.citation.source.clone(),
            place,
            id: self.id.clone(),
        })
    }

    /// Where the passage is, as in "tides.md L9-14".
    pub(super) fn label(&self) -> Markup {
        let Citation { source, place, .. } = self.citation;
        html! {
            cite title=(source.as_str()) { (source.file_name()) }
            @if let Some(place) = place { " " span.place { (place.to_string()) } }
        }
    }

    pub(super) fn render(&self) -> Markup {
        let how = match self.claim.author {
            Author::Source if !self.claim.block.is_quotation() => "carried over",
            Author::Source => "quoted",
            Author::Model => "reworded by a model",
            Author::Person if self.citation.passage.is_some() => "reworded by a person",
            Author::Person => "cited by a person",
        };
        html! {
            figure.source {
                figcaption lang="en" {
                    a href={ "#" (self.id) } { (self.label()) } " " span { (how) }
                }
                (fault(self.claim))
                @if !self.blocks.is_empty() {
                    blockquote { (passage::render(&self.blocks, &self.citation.quotes)) }
                }
            }
        }
    }

    /// The passage folded up, for the margin of a paragraph that cites many. `quotes` are all that
    /// the paragraph has from it.
    pub(super) fn render_folded(&self, quotes: &[String]) -> Markup {
        html! {
            details.source {
                summary lang="en" { (self.label()) " " (badge(self.claim)) }
                blockquote id=(self.id) { (passage::render(&self.blocks, quotes)) }
            }
        }
    }
}

/// The passage that a claim was compiled from, even if it has moved. If that is gone, it is
/// whatever stands at the cited place.
fn cited_blocks<'a>(library: &'a Library, citation: &Citation) -> Vec<&'a Block> {
    let Some(document) = library.documents.get(&citation.source) else {
        return Vec::new();
    };
    let passages = || document.passages().map(|(_, passage)| passage);
    if let Some(passage) = passages().find(|passage| Some(passage.digest) == citation.passage) {
        return passage.blocks.iter().collect();
    }
    let Some(place) = citation.place else {
        return Vec::new();
    };
    passages()
        .filter(|passage| passage.place.overlaps(place))
        .flat_map(|passage| &passage.blocks)
        .collect()
}

/// Names what is wrong with a claim, if anything is.
pub(super) fn badge(claim: &Claim) -> Markup {
    let (tone, name) = match claim.standing {
        Standing::Sound | Standing::Uncited => return html! {},
        Standing::Stale => ("warn", "Stale"),
        Standing::Overtaken => ("warn", "Overtaken"),
        Standing::Broken => ("bad", "Broken"),
        Standing::Misquoted => ("bad", "Misquoted"),
    };
    html! { span class={ "badge " (tone) } { (name) } }
}

/// The claim's badge with the reason, if anything is wrong.
pub(super) fn fault(claim: &Claim) -> Markup {
    html! {
        @if let Some(fault) = &claim.fault { p.fault lang="en" { (badge(claim)) " " (fault) } }
    }
}
