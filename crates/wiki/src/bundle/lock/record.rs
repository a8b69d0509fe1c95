//! What the lock keeps of one page.

use std::collections::BTreeSet;

use evidence::Digest;
use serde::{Deserialize, Serialize};
use sources::frontmatter::{self, Entry};

use super::{Article, Rendering, Worded};
use crate::bundle::page::{Imprint, Location, Page};

/// The base against which people's edits of a page are found, and the wording that was paid for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// When the page last changed in more than its line numbers.
    pub(crate) at: String,
    /// Whether a person wrote the page first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) adopted: bool,
    /// Whether a conflict keeps the page from being updated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) held: bool,
    /// The frontmatter keys that a person set before beleg did, and that are left to the person.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) yielded_keys: Vec<String>,
    /// The page's log entries, each after its date. A deleted log is restored from these.
    pub(crate) history: Vec<String>,
    pub(crate) rendering: Rendering<Imprint>,
    /// A model's wording for the passages of the page's own sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) wording: Vec<Worded>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) article: Option<Article>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) signature: Option<Signature>,
    /// The names and paths in the page's own sources that have led to the code at some time.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) mentions: BTreeSet<String>,
    /// The blocks of a deprecated page. No source has their text any more to restore it from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) orphan_blocks: Vec<String>,
    /// Whether it was read from a file of the first release, which the next compile rewrites.
    #[serde(skip)]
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

    /// The page as it was last rendered, with only the imprints of its blocks.
    pub(crate) fn base(&self, location: Location<'_>) -> Page {
        Page {
            front: self.frontmatter(location),
            body: self.rendering.base(),
        }
    }
}
