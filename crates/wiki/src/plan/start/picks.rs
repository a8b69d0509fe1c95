//! Chooses the passages from which the start page's introduction can be written.

use std::collections::BTreeSet;

use evidence::{Digest, Passage, length_in_words};
use sources::document::{Document, Section};

use super::{Guide, Planner, definition, records};
use crate::plan::topics::{Extract, Gathered, Pick};

/// What all passages may take together.
const MAX_BYTES: usize = 32_000;

/// What the front pages may take, and what they and the other openings may take if there are
/// records too.
const MAX_FRONT_BYTES: usize = MAX_BYTES / 4;
const MAX_OPENINGS_BYTES: usize = MAX_BYTES * 5 / 8;

/// A front page says within this many passages what the project is and does.
const FRONT_PASSAGES: usize = 6;

/// This many sources stand for a collection that has neither a front page nor parts.
const MAX_SAMPLES: usize = 5;

/// A longer passage is mostly a listing or a table.
const MAX_PASSAGE_BYTES: usize = 4_000;

/// A passage with less prose is a row of badges, a byline or the like.
const MIN_OPENING_WORDS: usize = 5;

/// Describes a start page whose sources do not say what the project is.
const DESCRIPTION: &str = "What this wiki covers, and what to read first.";

type Found<'a> = (&'a Section, &'a Passage);

/// The passages taken so far.
#[derive(Default)]
struct Picks<'a> {
    picks: Vec<Pick<'a>>,
    bytes: usize,
    digests: BTreeSet<Digest>,
}

/// The openings of the `front` pages and of what the `guide` leads to, and the decisions.
pub(super) fn gather<'a>(
    planner: &Planner<'_, 'a>,
    front: &[usize],
    guide: &Guide,
) -> Gathered<'a> {
    let document = |source: usize| &planner.sources[source].document;
    let holds = |source: &usize| !planner.validities[*source].is_void();
    let mut taken = Picks::default();
    for position in 0..FRONT_PASSAGES {
        for source in front {
            let found = opening(document(*source)).nth(position);
            taken.add(*source, found, MAX_FRONT_BYTES);
        }
    }

    let limit = if guide.records.is_empty() {
        MAX_BYTES
    } else {
        MAX_OPENINGS_BYTES
    };
    let first_of_groups = guide.groups.iter().filter_map(|group| {
        let mut sources = planner.order.sources_of(&planner.order.groups[*group]);
        sources.find(|source| planner.is_usable(*source) && holds(source))
    });
    for source in first_of_groups.chain(guide.readings.iter().copied()) {
        taken.add(source, opening(document(source)).next(), limit);
    }
    for source in guide.records.iter().copied().filter(holds) {
        let found =
            records::decision(document(source)).or_else(|| opening(document(source)).next());
        taken.add(source, found, MAX_BYTES);
    }

    // Where no source stands out, the first few show what the others are like. They may be bare
    // listings, or have ceased to hold.
    if taken.picks.is_empty() {
        let sources = planner.order.places.iter().map(|place| place.source);
        let usable = sources.filter(|source| planner.is_usable(*source));
        let firsts = usable.filter_map(|it| Some((it, document(it).passages().next()?)));
        for (source, found) in firsts.take(MAX_SAMPLES) {
            let limit = if taken.picks.is_empty() {
                usize::MAX
            } else {
                MAX_BYTES
            };
            taken.add(source, Some(found), limit);
        }
    }

    let mut picks = taken.picks;
    picks.sort_by_key(|pick| (pick.source, pick.passage.place));
    let definition = definition::find(planner, front, &picks);
    let describe = |definition: &Extract| definition.quotation.as_description();
    Gathered {
        description: Some(definition.as_ref().map_or(DESCRIPTION.to_owned(), describe)),
        definition,
        picks,
        ..Gathered::default()
    }
}

/// The passages that can introduce a document, from its first on.
fn opening(document: &Document) -> impl Iterator<Item = Found<'_>> {
    document.passages().filter(|(_, passage)| {
        let words: usize = passage.prose().map(|it| length_in_words(it.plain())).sum();
        passage.label().is_none()
            && words >= MIN_OPENING_WORDS
            && passage.plain().len() <= MAX_PASSAGE_BYTES
    })
}

impl<'a> Picks<'a> {
    /// Takes a passage, unless it repeats another or would bring all of them above `limit` bytes.
    fn add(&mut self, source: usize, found: Option<Found<'a>>, limit: usize) {
        let Some((section, passage)) = found else {
            return;
        };
        let bytes = self.bytes + passage.plain().len();
        if bytes <= limit && self.digests.insert(passage.digest) {
            self.bytes = bytes;
            self.picks.push(Pick {
                source,
                section,
                passage,
                is_rejected_alternative: false,
                is_background: false,
            });
        }
    }
}
