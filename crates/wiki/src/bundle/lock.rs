//! The lock holds what beleg last rendered for each page, and what the wiki remembers as a whole.
//!
//! Its files have one value a line, so that git can merge them. Users commit these files, so the
//! serde names of the types here never change.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sources::frontmatter;

use crate::bundle::page::{Block, Page};

/// The newest version of the lock. Each file has the lowest version that can hold what it says, so
/// that an upgrade rewrites no file without need.
const NEWEST_VERSION: u32 = 2;

/// The version of the files whose layout has not changed since the first release.
pub(super) const FIRST_VERSION: u32 = 1;

pub(crate) const LOCK_FOLDER: &RelPath = RelPath::new(".lock");
pub(crate) const MANIFEST_FILE: &RelPath = RelPath::new(".lock/wiki.json");
pub(crate) const INDEX_RECORD_FILE: &RelPath = RelPath::new(".lock/index.txt");
pub(crate) const RECORDS_FOLDER: &RelPath = RelPath::new(".lock/pages");

/// The file that holds a page's record.
pub(crate) fn record_file(page: &RelPath) -> RelPathBuf {
    let name = page.strip_suffix(".md").unwrap_or(page);
    format!("{RECORDS_FOLDER}/{name}.json").into()
}

/// The page whose record is in `file`, if that is a record's file.
pub(crate) fn page_of(file: &RelPath) -> Option<RelPathBuf> {
    let name = file
        .strip_prefix(RECORDS_FOLDER.as_str())?
        .strip_prefix('/')?
        .strip_suffix(".json")?;
    Some(format!("{name}.md").into())
}

/// What the wiki remembers as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The folders and files that were ever named to `compile`.
    pub(crate) paths: BTreeSet<RelPathBuf>,
    /// Every term that discovery has proposed, so that one which a person deleted stays deleted.
    pub(crate) discovered: BTreeSet<String>,
    /// The kinds of file that the wiki reads beside those of the first release. It needs version 2.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) formats: BTreeSet<String>,
}

/// What one of the lock's JSON files holds.
pub(crate) trait LockFile: Serialize {
    /// The version that the file is written with.
    fn version(&self) -> u32 {
        FIRST_VERSION
    }
}

impl LockFile for Record {}

impl LockFile for Manifest {
    fn version(&self) -> u32 {
        if self.formats.is_empty() {
            FIRST_VERSION
        } else {
            NEWEST_VERSION
        }
    }
}

/// What the lock keeps of one page. It is the base against which people's edits are found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// When the rendering last changed.
    pub(crate) at: String,
    /// Whether a person wrote the page first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) adopted: bool,
    /// Whether a conflict keeps the page from being updated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) held: bool,
    /// The page's log entries, each after its date. A deleted log is restored from these.
    pub(crate) history: Vec<String>,
    /// The YAML of each frontmatter key, as last rendered.
    pub(crate) frontmatter: Vec<String>,
    pub(crate) rendering: Rendering,
    /// A model's wording for the passages of the page's own sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) wording: Vec<Worded>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) overview: Option<Overview>,
    /// The digest of the claims that were last verified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) verified: Option<Digest>,
}

/// A model's wording for one passage, or the fact that the model failed at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Worded {
    pub(crate) passage: Digest,
    pub(crate) wording: Wording,
    pub(crate) model: String,
    /// How often the passage has been asked for. Counting makes asking again a new request, which
    /// no stored answer matches.
    pub(crate) rounds: u32,
    pub(crate) claims: Vec<WordedClaim>,
}

/// One checked sentence in a model's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WordedClaim {
    /// Plain text, with backticks around code.
    pub(crate) text: String,
    /// The words of the passage that the model gave in support.
    pub(crate) quotes: Vec<String>,
}

/// A model's summary of a page's claims.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overview {
    /// The digest of the page's own passages and their facts, by which the overview is found.
    pub(crate) basis: Digest,
    /// Fingerprints of the gathered sources. They survive renames. A source that matches none makes
    /// the overview stale.
    #[serde(rename = "gathered")]
    pub(crate) source_fingerprints: Vec<Digest>,
    pub(crate) wording: Wording,
    pub(crate) model: String,
    pub(crate) rounds: u32,
    pub(crate) sentences: Vec<Sentence>,
}

/// One sentence of an overview.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sentence {
    /// The heading that the sentence opens or continues. It may be empty.
    pub(crate) heading: String,
    pub(crate) text: String,
    /// The passages whose claims it cites.
    pub(crate) passages: Vec<Digest>,
}

/// Whether a page is about what its own sources describe, or gathers passages about a term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    #[default]
    Concept,
    Topic,
    /// The start page.
    Overview,
}

/// A page as beleg would have it if nobody edited it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rendering {
    pub(crate) kind: Kind,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    /// Whether no passage is left for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) orphan: bool,
    /// The title, and then the overview or the digest notice.
    pub(crate) opening: Vec<Rendered>,
    pub(crate) sections: Vec<SourceSection>,
    /// The "See also" heading and its links.
    pub(crate) related: Vec<Rendered>,
    pub(crate) footnotes: Vec<Rendered>,
}

/// The part of a page that draws on one source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceSection {
    /// The source's path from the project's root.
    pub(crate) source: RelPathBuf,
    /// The label of the source's footnote.
    pub(crate) id: String,
    pub(crate) title: String,
    /// Whether a topic gathered some of its passages. Otherwise the page cites all of them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) gathered: bool,
    /// Whether the title is the document's own, and not made from its path.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) titled: bool,
    /// The digest of the source's date, status and like facts.
    pub(crate) facts: Digest,
    pub(crate) blocks: Vec<Rendered>,
}

/// One block of a rendering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Rendered {
    Text(String),
    Claim {
        passage: Digest,
        text: String,
        /// The model that wrote it, unless it is a quotation.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    Overview {
        draws_on: Vec<Digest>,
        text: String,
    },
}

/// The outcome of asking a model. A passage that was never asked for has none, and is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wording {
    Accepted,
    /// Three answers failed. It is asked for again only with `--retry`.
    Refused,
}

impl Rendered {
    /// The block's Markdown.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Claim { text, .. } | Self::Overview { text, .. } => text,
        }
    }

    /// The model that worded this claim, unless it is a quotation or no claim.
    pub(crate) fn model(&self) -> Option<&str> {
        match self {
            Self::Claim { model, .. } => model.as_deref(),
            Self::Text(_) | Self::Overview { .. } => None,
        }
    }

    /// The passage that this block cites, if it is a claim.
    pub(crate) fn passage(&self) -> Option<Digest> {
        match self {
            Self::Text(_) | Self::Overview { .. } => None,
            Self::Claim { passage, .. } => Some(*passage),
        }
    }
}

impl Rendering {
    pub(crate) fn sources(&self) -> BTreeSet<&RelPath> {
        self.sections
            .iter()
            .map(|section| &*section.source)
            .collect()
    }

    /// All blocks in the order of the page.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Rendered> {
        let sections = self.sections.iter().flat_map(|section| &section.blocks);
        self.opening
            .iter()
            .chain(sections)
            .chain(&self.related)
            .chain(&self.footnotes)
    }

    pub(crate) fn body(&self) -> Vec<Block> {
        self.blocks()
            .map(|block| Block::new(block.text()).resting_on(block.passage()))
            .collect()
    }
}

impl Record {
    /// Whether the page shows any words of `model`.
    pub(crate) fn has_words_of(&self, model: &str) -> bool {
        let wrote_claim = self
            .rendering
            .blocks()
            .any(|block| block.model() == Some(model));
        let wrote_overview = self
            .overview
            .as_ref()
            .is_some_and(|overview| overview.model == model && !overview.sentences.is_empty());
        wrote_claim || wrote_overview
    }

    /// The page as it was last rendered.
    pub(crate) fn page(&self) -> Page {
        Page {
            front: frontmatter::entries(&self.frontmatter.join("\n")),
            body: self.rendering.body(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

pub(crate) fn encode(data: &impl LockFile) -> String {
    let json = serde_json::to_string_pretty(&Versioned {
        version: data.version(),
        data,
    });
    json.expect("the lock holds only strings, lists and structs") + "\n"
}

/// Reads a file of the lock. The error tells a newer format from damage.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let cause = match serde_json::from_slice::<Versioned<T>>(bytes) {
        Ok(file) if file.version <= NEWEST_VERSION => return Ok(file.data),
        Ok(file) => return Err(newer_format(file.version)),
        Err(cause) => cause,
    };
    // A newer format may have another shape, so its version is read alone.
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    if let Ok(Version { version }) = serde_json::from_slice(bytes)
        && version > NEWEST_VERSION
    {
        return Err(newer_format(version));
    }
    let hint = "after a git merge, take either side of this file and of its page; \
                else restore or delete it";
    Err(Diagnostic::error("damaged-lock", format!("the lock is damaged: {cause}")).with_hint(hint))
}

fn newer_format(version: u32) -> Diagnostic {
    let message = format!("it has format {version}, and this beleg knows only {NEWEST_VERSION}");
    Diagnostic::error("newer-format", message).with_hint("upgrade beleg")
}
