//! Chooses the passages from which an article about code is written.
//!
//! What a part says of itself and what it offers at its top are *essential*: a change there asks for
//! a revision. Members, bodies and private symbols are *background*. They fill the rest of the room,
//! and matter later only if a sentence cites them.

use std::{cmp::Reverse, collections::BTreeSet};

use evidence::{Digest, Passage};
use project::RelPath;
use sources::{document::Section, symbols};

use super::{Planner, interface};
use crate::plan::topics::Pick;

/// The room of an article about a module or a folder, in the bytes that a model is shown.
pub(super) const MAX_BYTES: usize = 24_000;

/// A model sees this much of a head and of a body.
const MAX_HEAD_BYTES: usize = 1200;
const MAX_BODY_BYTES: usize = 2400;

/// About what a request needs to name a passage.
const PASSAGE_OVERHEAD_BYTES: usize = 60;

/// The page of a smaller module says all without an article.
const MIN_MODULE_BYTES: usize = 800;

/// Each module gives a folder's article at most this many passages.
const PASSAGES_OF_MODULE: usize = 3;

/// A folder's README gives this many passages.
const README_PASSAGES: usize = 3;

/// How much of a passage of code a model is shown.
pub(crate) fn shown_limit(passage: &Passage) -> usize {
    if symbols::is_body(passage) {
        MAX_BODY_BYTES
    } else {
        MAX_HEAD_BYTES
    }
}

/// How many conditions and loops a body has, by the keywords that the languages share.
fn count_branches(body: &Passage) -> usize {
    let text = body.plain();
    let words = text.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    words
        .filter(|word| matches!(*word, "if" | "elif" | "for" | "while" | "match" | "case"))
        .count()
}

/// A passage with the index of its source.
type Found<'a> = (usize, &'a Section, &'a Passage);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Essential,
    Background,
}

#[derive(Default)]
struct Picks<'a> {
    picks: Vec<Pick<'a>>,
    bytes: usize,
    taken: BTreeSet<(usize, Digest)>,
}

impl<'a> Picks<'a> {
    /// Takes the passages that are new, up to the first that would bring all above `limit` bytes.
    fn add(&mut self, found: impl IntoIterator<Item = Found<'a>>, limit: usize, need: Need) {
        for (source, section, passage) in found {
            if self.taken.contains(&(source, passage.digest)) {
                continue;
            }
            let length: usize = passage.blocks.iter().map(|it| it.plain().len()).sum();
            let bytes = self.bytes + length.min(shown_limit(passage)) + PASSAGE_OVERHEAD_BYTES;
            if bytes > limit {
                break;
            }
            self.bytes = bytes;
            self.taken.insert((source, passage.digest));
            self.picks.push(Pick {
                source,
                section,
                passage,
                is_rejected_alternative: false,
                is_background: need == Need::Background,
            });
        }
    }

    fn in_order(mut self) -> Vec<Pick<'a>> {
        let key = |it: &Pick<'_>| {
            (
                it.source,
                it.passage.place.first,
                symbols::is_body(it.passage),
            )
        };
        self.picks.sort_by_key(key);
        self.picks
    }
}

impl<'a> Planner<'a> {
    pub(super) fn picks_of_module(&self, path: &RelPath) -> Vec<Pick<'a>> {
        let module = &self.modules[path];
        let mut picks = Picks::default();
        let top_level = module.shown.iter().filter(|it| it.symbol.owner().is_none());
        let heads = top_level.map(|it| (module.source, it.section, it.head));
        picks.add(
            self.doc_of(path).into_iter().chain(heads),
            MAX_BYTES / 2,
            Need::Essential,
        );
        picks.add(self.heads_by_use(path), MAX_BYTES / 2, Need::Background);

        // Behaviour lives in the bodies that decide most, which are often private. The most used are wrappers.
        let mut sections = Vec::from_iter(&self.sources[module.source].document.sections);
        sections.sort_by_cached_key(|section| {
            let bodies = section.passages.iter().filter(|it| symbols::is_body(it));
            Reverse(bodies.map(count_branches).sum::<usize>())
        });
        for section in sections {
            let passages = section.passages.iter();
            picks.add(
                passages.map(|it| (module.source, section, it)),
                MAX_BYTES,
                Need::Background,
            );
        }
        if picks.bytes < MIN_MODULE_BYTES {
            return Vec::new();
        }
        picks.in_order()
    }

    /// What a folder and its `parts` say of themselves, and then more from each part in turn.
    pub(super) fn picks_of_parts(
        &self,
        folder: &'a RelPath,
        parts: &[&'a RelPath],
        room: usize,
    ) -> Vec<Pick<'a>> {
        let mut picks = Picks::default();
        picks.add(
            self.introduction(folder).into_iter().take(README_PASSAGES),
            room / 4,
            Need::Essential,
        );
        let introductions = parts
            .iter()
            .filter_map(|it| self.introduction(it).into_iter().next());
        picks.add(introductions, room * 3 / 4, Need::Essential);

        let mut turns = Vec::new();
        for part in parts {
            let offered = self
                .inner_folders(part)
                .into_iter()
                .chain(self.most_used_in(part));
            turns.extend(offered.enumerate());
        }
        turns.sort_by_key(|(turn, _)| *turn);
        picks.add(
            turns.into_iter().map(|(_, found)| found),
            room,
            Need::Background,
        );
        picks.in_order()
    }

    /// What the folders within `part` say of themselves, the largest first. They show how it is
    /// built, while its most used modules are often only helpers.
    fn inner_folders(&self, part: &'a RelPath) -> Vec<Found<'a>> {
        if !self.tree.is_folder(part) {
            return Vec::new();
        }
        let main_folders = self.main_folders(part).into_iter();
        let mut folders = Vec::from_iter(main_folders.flat_map(|it| &self.tree.children[it]));
        folders.retain(|folder| self.tree.is_folder(folder));
        folders.sort_by_cached_key(|folder| Reverse(self.tree.files_in(folder).len()));
        let introductions = folders.into_iter().map(|it| self.introduction(it));
        introductions
            .filter_map(|it| it.into_iter().next())
            .collect()
    }

    /// The most used modules and symbols. Each module gives its best before any gives its second best.
    fn most_used_in(&self, part: &'a RelPath) -> Vec<Found<'a>> {
        let mut files = self.tree.files_in(part);
        files.retain(|file| self.modules.contains_key(file));
        files.sort_by_key(|file| Reverse(self.modules[file].file.weight));
        let mut ranked = Vec::new();
        for file in files {
            let offered = self.doc_of(file).into_iter().chain(self.heads_by_use(file));
            ranked.extend(offered.take(PASSAGES_OF_MODULE).enumerate());
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, found)| found).collect()
    }

    /// The passages in which a file or a folder says what it is for.
    fn introduction(&self, path: &'a RelPath) -> Vec<Found<'a>> {
        if !self.tree.is_folder(path) {
            return Vec::from_iter(self.doc_of(path));
        }
        let mut found = Vec::from_iter(self.entry_of(path).and_then(|it| self.doc_of(it)));
        if let Some(readme) = self.readme_of(path) {
            let passages = self.sources[readme].document.passages();
            let prose = passages.filter(|(_, passage)| passage.prose().next().is_some());
            found.extend(
                prose
                    .take(README_PASSAGES)
                    .map(|(section, it)| (readme, section, it)),
            );
        }
        found
    }

    fn doc_of(&self, path: &RelPath) -> Option<Found<'a>> {
        let source = self.modules.get(path)?.source;
        let (section, doc) = interface::doc_of(&self.sources[source].document)?;
        Some((source, section, doc))
    }

    fn heads_by_use(&self, path: &RelPath) -> impl Iterator<Item = Found<'a>> {
        let module = &self.modules[path];
        let heads = module.by_use.iter().map(|index| module.shown[*index]);
        heads.map(|it| (module.source, it.section, it.head))
    }
}
