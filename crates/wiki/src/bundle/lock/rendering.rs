//! A page as beleg would have it if nobody edited it.

use std::collections::BTreeSet;

use evidence::Digest;
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};
use sources::frontmatter::{Entry, scalar};

use crate::bundle::{
    merge::origins,
    page::{Block, Imprint, Location, Role, layers},
};

/// The version of the pages' layout, which each page gives as `generated.by`. It is independent of
/// the lock's version, because raising it rewrites every page.
const LAYOUT_VERSION: u32 = 2;

/// What a page is for. The names are those of the frontmatter's `type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// It tells what its own sources say.
    #[default]
    Concept,
    /// It gathers passages about a term.
    Topic,
    /// It is the start page.
    Overview,
    /// It is about a file or a folder of code.
    Module,
    /// It answers a saved question.
    Answer,
}

/// A page's parts. A compile makes them of [`Block`]s, and the lock keeps their [`Imprint`]s.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rendering<B = Block> {
    pub(crate) kind: Kind,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    /// Whether no passage is left for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) orphan: bool,
    /// Whether the page still has the layout of the first release.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) first_layout: bool,
    /// The sources that the frontmatter lists: those of `sections` in their order, and then the
    /// gathered ones.
    pub(crate) sources: Vec<CitedSource>,
    /// All before the first section: the title, notices, and the article or the definition.
    pub(crate) opening: Vec<B>,
    pub(crate) sections: Vec<SourceSection<B>>,
    /// What the page gathers: the words that it shows for want of an article, and the list of sources.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub(crate) gathered: Vec<B>,
    /// The "See also" heading and its links. The record's file has them on lines of their own.
    #[serde(skip, default = "Vec::new")]
    pub(crate) related: Vec<B>,
    pub(crate) footnotes: Vec<B>,
}

/// A source that a page draws on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredSource", from = "StoredSource")]
pub(crate) struct CitedSource {
    /// The path from the project's root.
    pub(crate) path: RelPathBuf,
    /// The label of the source's footnote.
    pub(crate) id: String,
    pub(crate) title: String,
    /// Whether the page only gathers some of its passages.
    pub(crate) gathered: bool,
    /// Whether the title is the document's own, and not made from its path.
    pub(crate) titled: bool,
    /// The digest of the source's date, status and like facts.
    pub(crate) facts: Digest,
    /// The digest of the passages that the page has from it.
    pub(crate) passages: Digest,
}

/// The fields of a [`CitedSource`] in their order. With their names, they would be a sixth of the lock.
type StoredSource = (RelPathBuf, String, String, bool, bool, Digest, Digest);

impl From<CitedSource> for StoredSource {
    fn from(it: CitedSource) -> Self {
        (
            it.path,
            it.id,
            it.title,
            it.gathered,
            it.titled,
            it.facts,
            it.passages,
        )
    }
}

impl From<StoredSource> for CitedSource {
    fn from((path, id, title, gathered, titled, facts, passages): StoredSource) -> Self {
        Self {
            path,
            id,
            title,
            gathered,
            titled,
            facts,
            passages,
        }
    }
}

/// The part of a page that cites every passage of one source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceSection<B = Block> {
    /// The source's path from the project's root.
    pub(crate) source: RelPathBuf,
    pub(crate) blocks: Vec<B>,
}

impl CitedSource {
    /// The value of [`CitedSource::passages`] for passages with these digests.
    pub(crate) fn digest_of(passages: impl IntoIterator<Item = Digest>) -> Digest {
        Digest::of_parts(passages.into_iter().map(|it| it.number().to_be_bytes()))
    }
}

impl<B> Rendering<B> {
    /// All blocks in the order of the page.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &B> {
        let sections = self.sections.iter().flat_map(|section| &section.blocks);
        self.opening
            .iter()
            .chain(sections)
            .chain(&self.gathered)
            .chain(&self.related)
            .chain(&self.footnotes)
    }

    /// The same rendering with what `convert` makes of each block, in the order of the page.
    pub(super) fn map<C>(&self, mut convert: impl FnMut(&B) -> C) -> Rendering<C> {
        let mut convert_all = |blocks: &[B]| blocks.iter().map(&mut convert).collect::<Vec<_>>();
        Rendering {
            kind: self.kind,
            title: self.title.clone(),
            description: self.description.clone(),
            orphan: self.orphan,
            first_layout: self.first_layout,
            sources: self.sources.clone(),
            opening: convert_all(&self.opening),
            sections: self
                .sections
                .iter()
                .map(|section| SourceSection {
                    source: section.source.clone(),
                    blocks: convert_all(&section.blocks),
                })
                .collect(),
            gathered: convert_all(&self.gathered),
            related: convert_all(&self.related),
            footnotes: convert_all(&self.footnotes),
        }
    }

    /// Removes the blocks for which `is_kept` is false.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(&B) -> bool) {
        let sections = self.sections.iter_mut().map(|section| &mut section.blocks);
        let others = [
            &mut self.opening,
            &mut self.gathered,
            &mut self.related,
            &mut self.footnotes,
        ];
        sections
            .chain(others)
            .for_each(|blocks| blocks.retain(&is_kept));
    }

    pub(crate) fn source_paths(&self) -> BTreeSet<&RelPath> {
        self.sources.iter().map(|source| &*source.path).collect()
    }

    /// The frontmatter of a page that was generated at the time `at`.
    pub(crate) fn frontmatter(&self, location: Location<'_>, at: &str) -> Vec<Entry> {
        let mut entries = vec![
            Entry::new("type", &format!("{:?}", self.kind)),
            Entry::new("title", &scalar(&self.title)),
        ];
        if let Some(description) = &self.description {
            entries.push(Entry::new("description", &scalar(description)));
        }
        if self.orphan {
            entries.push(Entry::new("status", "deprecated"));
        }
        let generated = format!("{{ by: beleg/{LAYOUT_VERSION}, at: {at} }}");
        entries.push(Entry::new("generated", &generated));

        let mut sources: Vec<_> = self.sources.iter().collect();
        sources.sort_by_key(|source| &source.path);
        let mut list = String::new();
        for source in sources {
            let id = scalar(&source.id);
            let resource = scalar(&location.path_to_source(&source.path));
            let title = scalar(&source.title);
            list.push_str(&format!(
                "\n  - id: {id}\n    resource: {resource}\n    title: {title}"
            ));
        }
        if !list.is_empty() {
            entries.push(Entry::new("sources", &list));
        }
        entries
    }
}

impl Rendering<Block> {
    pub(crate) fn body(&self) -> Vec<Block> {
        self.blocks().cloned().collect()
    }

    /// Gives the role [`Role::Frame`] to the blocks that claim nothing and are wording all the same.
    pub(crate) fn with_frames(self) -> Self {
        let mut are_wording = layers::which_are_wording(&self.body()).into_iter();
        self.map(|block| {
            let mut block = block.clone();
            if are_wording.next() == Some(true) && block.imprint.role == Role::Fixed {
                block.imprint.role = Role::Frame;
            }
            block
        })
    }

    /// What the lock keeps.
    pub(crate) fn imprints(&self) -> Rendering<Imprint> {
        self.map(|block| block.imprint.clone())
    }
}

impl Rendering<Imprint> {
    /// Whether the two are the same apart from their links under "See also".
    pub(crate) fn differs_only_in_related(&self, other: &Self) -> bool {
        let related = other.related.clone();
        Self {
            related,
            ..self.clone()
        } == *other
    }

    /// Whether a page keeps its time when it becomes `next`. It does if only its links to related
    /// pages change, gathered passages that it does not show, or the start page's lists. Those
    /// follow other pages' sources, so any two branches would otherwise conflict in that time.
    pub(crate) fn keeps_its_time_as(&self, next: &Self) -> bool {
        let shown = |rendering: &Self| {
            let mut shown = rendering.clone();
            shown.related.clear();
            if shown.kind == Kind::Overview {
                shown.description = None;
                shown.opening.retain(|block| block.role == Role::Sentence);
                shown.sources.retain(|source| !source.gathered);
                (shown.gathered, shown.footnotes) = Default::default();
            }
            for source in shown.sources.iter_mut().filter(|source| source.gathered) {
                (source.facts, source.passages) = Default::default();
            }
            shown
        };
        self == next || shown(self) == shown(next)
    }

    /// The blocks without their text. They are the base against which people's edits are found.
    pub(crate) fn base(&self) -> Vec<Block> {
        self.blocks().map(Block::from).collect()
    }

    /// Takes the text of each block from the page's `file`, for a page that cannot be rendered anew.
    /// Merged into that file, the result changes nothing, whatever people have done to it.
    pub(crate) fn with_text_of(&self, file: &[Block]) -> Rendering<Block> {
        let mut blocks = self.base();
        for (origin, written) in origins(&blocks, file).into_iter().zip(file) {
            if let Some(index) = origin.base() {
                let imprint = blocks[index].imprint.clone();
                blocks[index] = written.clone();
                blocks[index].imprint = imprint;
            }
        }
        let mut blocks = blocks.into_iter();
        self.map(|imprint| blocks.next().unwrap_or_else(|| imprint.into()))
    }
}
