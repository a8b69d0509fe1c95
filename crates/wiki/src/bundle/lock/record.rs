//! What the lock keeps of one page.

use std::collections::BTreeSet;

use evidence::Digest;
use project::RelPath;
use serde::{Deserialize, Serialize};
use sources::frontmatter::{self, Entry};

use super::{Article, FormerWording, Rendering, Worded};
use crate::bundle::page::{Imprint, Location};

/// The base against which people's edits of a page are found, and the wording that was paid for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// When the page last changed in more than its line numbers and its links under "See also".
    pub(crate) at: String,
    /// Whether a person wrote the page first.
    pub(crate) adopted: bool,
    /// Whether a conflict keeps the page from being updated.
    pub(crate) held: bool,
    /// The frontmatter keys that a person set before beleg did, and that are left to the person.
    pub(crate) yielded_keys: Vec<String>,
    /// The page's log entries, each after its date. A deleted log is restored from these.
    pub(crate) history: Vec<String>,
    pub(crate) rendering: Rendering<Imprint>,
    /// A model's wording for the passages of the page's own sources.
    pub(crate) wording: Vec<Worded>,
    /// Its wording for passages that have left the page, the latest first.
    pub(crate) former_wording: Vec<FormerWording>,
    pub(crate) article: Option<Article>,
    pub(crate) signature: Option<Signature>,
    /// The names and paths in the page's own sources that have led to the code at some time.
    pub(crate) mentions: BTreeSet<String>,
    /// The blocks of a deprecated page. No source has their text any more to restore it from.
    pub(crate) orphan_blocks: Vec<String>,
    /// Blocks that have left the page, the latest first. Of some, another copy may have stayed.
    pub(crate) former: Vec<Imprint>,
    /// The blocks that people had deleted when the rendering last changed.
    pub(crate) deleted: BTreeSet<Digest>,
    /// The versions that a merge has brought from other branches, until the next compile. They have
    /// no history, wording or article of their own.
    pub(crate) rivals: Vec<Record>,
    /// The articles that have come with them.
    pub(crate) rival_articles: Vec<Article>,
    /// Whether it was read from a file of the first release, which the next compile rewrites.
    pub(crate) is_stored_in_first_format: bool,
}

/// What `beleg verify` wrote on a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signature {
    /// The frontmatter's entry.
    pub(crate) yaml: String,
    /// The digest of the claims that were verified.
    pub(crate) claims: Digest,
}

impl Signature {
    pub(crate) fn entry(&self) -> Option<Entry> {
        frontmatter::entries(&self.yaml).pop()
    }
}

impl Record {
    /// The page's article, and those from other branches.
    pub(crate) fn articles(&self) -> impl Iterator<Item = &Article> {
        self.article.iter().chain(&self.rival_articles)
    }

    /// The sources of which the record may have any text, some of them more than once.
    pub(crate) fn all_sources(&self) -> impl Iterator<Item = &RelPath> {
        let former = self.former_wording.iter().map(|it| &*it.source);
        self.sources_of_page().chain(former)
    }

    /// The sources that the page lists or that its article quotes, some of them more than once.
    pub(crate) fn sources_of_page(&self) -> impl Iterator<Item = &RelPath> {
        let listed = self.versions().flat_map(|it| &it.rendering.sources);
        let sentences = self.articles().flat_map(Article::sentences);
        let quoted = sentences.flat_map(|sentence| &sentence.support);
        listed
            .map(|it| &*it.path)
            .chain(quoted.map(|it| &*it.source))
    }

    /// Whether the page shows any words of `model`.
    pub(crate) fn has_words_of(&self, model: &str) -> bool {
        let mut claims = self.wording.iter().filter(|it| !it.claims.is_empty());
        let mut sections = self.article.iter().flat_map(|article| &article.sections);
        claims.any(|worded| worded.model == model) || sections.any(|it| it.model == model)
    }

    /// The frontmatter as it was last rendered.
    pub(crate) fn frontmatter(&self, location: Location<'_>) -> Vec<Entry> {
        let mut front = self.rendering.frontmatter(location, &self.at);
        front.retain(|entry| !self.yielded_keys.contains(&entry.key));
        front.extend(self.signature.as_ref().and_then(Signature::entry));
        front
    }
}
