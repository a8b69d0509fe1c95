//! The lock: what beleg last rendered for each page, and what the wiki remembers as a whole.
//!
//! All of it has one value a line, so that git can merge it.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    FORMAT_VERSION, frontmatter,
    page::{Block, Page},
};

pub(crate) const LOCK_FOLDER: &str = ".lock";
pub(crate) const MANIFEST_FILE: &str = ".lock/wiki.json";
pub(crate) const INDEX_RECORD_FILE: &str = ".lock/index.txt";
pub(crate) const RECORDS_FOLDER: &str = ".lock/pages";

pub(crate) fn record_file(page: &str) -> String {
    format!("{RECORDS_FOLDER}/{}.json", page.strip_suffix(".md").unwrap_or(page))
}

pub(crate) fn page_of(record_file: &str) -> Option<String> {
    Some(format!(
        "{}.md",
        record_file.strip_prefix(RECORDS_FOLDER)?.strip_prefix('/')?.strip_suffix(".json")?
    ))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The folders and files that were ever named to `compile`.
    pub(crate) paths: BTreeSet<String>,
    /// Every term that discovery has proposed, so that one which a person deleted stays deleted.
    pub(crate) discovered: BTreeSet<String>,
}

/// One page's record. With `Blocks` as [`Skipped`], it reads quickly and takes little memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record<Blocks = Vec<Rendered>> {
    /// When the rendering last changed.
    pub(crate) at: String,
    /// Whether a person wrote the page first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) adopted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) held: bool,
    /// The page's log entries, each after its date, from which a lost log comes back.
    pub(crate) history: Vec<String>,
    pub(crate) frontmatter: Vec<String>,
    pub(crate) rendering: Rendering<Blocks>,
}

pub(crate) type Skipped = serde::de::IgnoredAny;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    #[default]
    Concept,
    Topic,
}

/// A page as beleg would have it if nobody edited it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rendering<Blocks = Vec<Rendered>> {
    pub(crate) kind: Kind,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    /// Whether no passage is left for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) orphan: bool,
    pub(crate) opening: Blocks,
    pub(crate) sections: Vec<SourceSection<Blocks>>,
    pub(crate) related: Blocks,
    pub(crate) footnotes: Blocks,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceSection<Blocks = Vec<Rendered>> {
    /// From the project's root.
    pub(crate) source: String,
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
    pub(crate) blocks: Blocks,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Rendered {
    Text(String),
    Claim { passage: Digest, wording: Wording, text: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wording {
    /// The source's own sentence.
    Quoted,
}

impl Rendered {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Claim { text, .. } => text,
        }
    }

    pub(crate) fn passage(&self) -> Option<Digest> {
        match self {
            Self::Text(_) => None,
            Self::Claim { passage, .. } => Some(*passage),
        }
    }
}

impl<Blocks> Rendering<Blocks> {
    pub(crate) fn sources(&self) -> BTreeSet<&str> {
        self.sections.iter().map(|section| section.source.as_str()).collect()
    }
}

impl Rendering {
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Rendered> {
        let sections = self.sections.iter().flat_map(|section| &section.blocks);
        self.opening.iter().chain(sections).chain(&self.related).chain(&self.footnotes)
    }

    pub(crate) fn body(&self) -> Vec<Block> {
        self.blocks().map(|block| Block::new(block.text())).collect()
    }
}

impl Record {
    /// The text last rendered.
    pub(crate) fn page(&self) -> Page {
        Page { front: frontmatter::entries(&self.frontmatter.join("\n")), body: self.rendering.body() }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

pub(crate) fn encode(data: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(&Versioned { version: FORMAT_VERSION, data });
    json.expect("the lock holds only strings, lists and structs") + "\n"
}

pub(crate) const NEWER_FORMAT: &str = "newer-format";

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    let cause = match serde_json::from_slice::<Versioned<T>>(bytes) {
        Ok(Versioned { version: ..=FORMAT_VERSION, data }) => return Ok(data),
        other => other.err(),
    };
    Err(match serde_json::from_slice::<Version>(bytes) {
        Ok(Version { version }) if version > FORMAT_VERSION => Diagnostic::error(
            NEWER_FORMAT,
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
