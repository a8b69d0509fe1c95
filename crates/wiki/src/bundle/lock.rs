//! The lock: what beleg last rendered for each page, and what the wiki remembers as a whole.
//!
//! All of it has one value a line, so that git can merge it.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::bundle::page::{Block, Page};
use sources::frontmatter;

/// The version of the lock's files.
pub const FORMAT_VERSION: u32 = 1;

pub const LOCK_FOLDER: &str = ".lock";
pub const MANIFEST_FILE: &str = ".lock/wiki.json";
pub const INDEX_RECORD_FILE: &str = ".lock/index.txt";
pub const RECORDS_FOLDER: &str = ".lock/pages";

pub fn record_file(page: &str) -> String {
    format!(
        "{RECORDS_FOLDER}/{}.json",
        page.strip_suffix(".md").unwrap_or(page)
    )
}

pub fn page_of(record_file: &str) -> Option<String> {
    Some(format!(
        "{}.md",
        record_file
            .strip_prefix(RECORDS_FOLDER)?
            .strip_prefix('/')?
            .strip_suffix(".json")?
    ))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The folders and files that were ever named to `compile`.
    pub paths: BTreeSet<String>,
    /// Every term that discovery has proposed, so that one which a person deleted stays deleted.
    pub discovered: BTreeSet<String>,
}

/// One page's record. With `Blocks` as [`Skipped`], it reads quickly and takes little memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record<Blocks = Vec<Rendered>> {
    /// When the rendering last changed.
    pub at: String,
    /// Whether a person wrote the page first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held: bool,
    /// The page's log entries, each after its date, from which a lost log comes back.
    pub history: Vec<String>,
    pub frontmatter: Vec<String>,
    pub rendering: Rendering<Blocks>,
    /// A model's wording for the passages of the page's own sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wording: Vec<Worded>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overview: Option<Overview>,
    /// The digest of the claims that were last verified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verified: Option<Digest>,
}

/// What a model made of one passage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worded {
    pub passage: Digest,
    pub wording: Wording,
    pub model: String,
    /// How often it has been asked for. This makes asking again a new request.
    pub rounds: u32,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// Plain text, with backticks around code.
    pub text: String,
    pub quotes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    /// The digest of the page's own passages and their facts.
    pub basis: Digest,
    /// By these, the sources that a topic had gathered from are known again.
    pub gathered: Vec<Digest>,
    pub wording: Wording,
    pub model: String,
    pub rounds: u32,
    pub sentences: Vec<Sentence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sentence {
    pub heading: String,
    pub text: String,
    /// The passages whose claims it cites.
    pub passages: Vec<Digest>,
}

pub type Skipped = serde::de::IgnoredAny;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Concept,
    Topic,
}

/// A page as beleg would have it if nobody edited it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rendering<Blocks = Vec<Rendered>> {
    pub kind: Kind,
    pub title: String,
    pub description: Option<String>,
    /// Whether no passage is left for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub orphan: bool,
    pub opening: Blocks,
    pub sections: Vec<SourceSection<Blocks>>,
    pub related: Blocks,
    pub footnotes: Blocks,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceSection<Blocks = Vec<Rendered>> {
    /// From the project's root.
    pub source: String,
    pub id: String,
    pub title: String,
    /// Whether a topic gathered some of its passages. Otherwise the page cites all of them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gathered: bool,
    /// Whether the title is the document's own, and not made from its path.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub titled: bool,
    /// The digest of the source's date, status and like facts.
    pub facts: Digest,
    pub blocks: Blocks,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Rendered {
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

/// A passage that has neither state is quoted, until a model gets to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wording {
    Accepted,
    /// Three answers failed. It is asked for again only with `--retry`.
    Refused,
}

impl Rendered {
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Claim { text, .. } | Self::Overview { text, .. } => text,
        }
    }

    pub fn passage(&self) -> Option<Digest> {
        match self {
            Self::Text(_) | Self::Overview { .. } => None,
            Self::Claim { passage, .. } => Some(*passage),
        }
    }
}

impl<Blocks> Rendering<Blocks> {
    pub fn sources(&self) -> BTreeSet<&str> {
        self.sections
            .iter()
            .map(|section| section.source.as_str())
            .collect()
    }
}

impl Rendering {
    pub fn blocks(&self) -> impl Iterator<Item = &Rendered> {
        let sections = self.sections.iter().flat_map(|section| &section.blocks);
        self.opening
            .iter()
            .chain(sections)
            .chain(&self.related)
            .chain(&self.footnotes)
    }

    pub fn body(&self) -> Vec<Block> {
        self.blocks()
            .map(|block| Block::new(block.text()).resting_on(block.passage()))
            .collect()
    }
}

impl Record {
    /// The models whose words the page shows.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let of_claims = self.rendering.blocks().filter_map(|block| match block {
            Rendered::Claim { model, .. } => model.as_deref(),
            _ => None,
        });
        of_claims.chain(
            self.overview
                .iter()
                .filter(|overview| !overview.sentences.is_empty())
                .map(|overview| overview.model.as_str()),
        )
    }

    /// The text last rendered.
    pub fn page(&self) -> Page {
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

pub fn encode(data: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(&Versioned {
        version: FORMAT_VERSION,
        data,
    });
    json.expect("the lock holds only strings, lists and structs") + "\n"
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    let cause = match serde_json::from_slice::<Versioned<T>>(bytes) {
        Ok(Versioned {
            version: ..=FORMAT_VERSION,
            data,
        }) => return Ok(data),
        other => other.err(),
    };
    Err(match serde_json::from_slice::<Version>(bytes) {
        Ok(Version { version }) if version > FORMAT_VERSION => Diagnostic::error(
            "newer-format",
            format!("it has format {version}, and this beleg knows only {FORMAT_VERSION}"),
        )
        .with_hint("upgrade beleg"),
        _ => Diagnostic::error(
            "damaged-lock",
            format!("the lock is damaged: {}", cause.map(|cause| cause.to_string()).unwrap_or_default()),
        )
        .with_hint(
            "after a git merge, take either side of this file and of its page; else restore or delete it",
        ),
    })
}
