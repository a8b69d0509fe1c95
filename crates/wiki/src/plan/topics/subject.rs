//! What the steps of gathering know about one topic.

use evidence::Passage;
use sources::document::Section;

use super::{
    mentions::{Mention, TopicFinder},
    roles::{Outline, Position, SectionRole},
};
use crate::{corpus::Source, plan::validity::Validity};

/// One topic among all sources. `titles`, `validities` and `outlines` have an entry for each source.
pub(super) struct Subject<'a, 'b> {
    pub(super) sources: &'a [Source],
    pub(super) titles: &'b [String],
    pub(super) validities: &'b [Validity],
    pub(super) outlines: &'b [Outline],
    pub(super) finder: &'b TopicFinder,
    /// The index by which `finder` knows the topic.
    pub(super) topic: usize,
    /// The sources whose own page the topic's is.
    pub(super) own: &'b [usize],
    /// The topic's mentions in the sources that may feed it, sorted by location.
    pub(super) mentions: &'b [Mention],
}

/// Where a passage stands among all sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    pub(super) source: usize,
    pub(super) position: Position,
}

impl Mention {
    pub(super) fn location(&self) -> Location {
        Location {
            source: self.source,
            position: self.position,
        }
    }
}

impl<'a> Subject<'a, '_> {
    pub(super) fn locate(&self, location: Location) -> (&'a Section, &'a Passage) {
        let (section, passage) = location.position;
        let section = &self.sources[location.source].document.sections[section];
        (section, &section.passages[passage])
    }

    pub(super) fn role(&self, location: Location) -> SectionRole {
        self.outlines[location.source].roles[location.position.0]
    }

    /// The passage that speaks for a whole source.
    pub(super) fn summary_of(&self, source: usize) -> Option<Location> {
        let position = self.outlines[source].summary?;
        Some(Location { source, position })
    }

    pub(super) fn mention_at(&self, location: Location) -> Option<&Mention> {
        let found = self
            .mentions
            .binary_search_by_key(&location, Mention::location);
        found.ok().map(|index| &self.mentions[index])
    }

    /// All passages of a source, in order.
    pub(super) fn locations_in(&self, source: usize) -> impl Iterator<Item = Location> {
        let sections = self.sources[source].document.sections.iter().enumerate();
        sections.flat_map(move |(index, section)| {
            (0..section.passages.len()).map(move |passage| Location {
                source,
                position: (index, passage),
            })
        })
    }
}
