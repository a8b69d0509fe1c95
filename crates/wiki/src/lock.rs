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
    format!(
        "{RECORDS_FOLDER}/{}.json",
        page.strip_suffix(".md").unwrap_or(page)
    )
}

pub(crate) fn page_of(record_file: &str) -> Option<String> {
    Some(format!(
        "{}.md",
        record_file
            .strip_prefix(RECORDS_FOLDER)?
            .strip_prefix('/')?
            .strip_suffix(".json")?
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
    /// A model's wording for the passages of the page's own sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) wording: Vec<Worded>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) overview: Option<Overview>,
    /// The digest of the claims that were last verified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) verified: Option<Digest>,
}

/// What a model made of one passage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Worded {
    pub(crate) passage: Digest,
    pub(crate) wording: Wording,
    pub(crate) model: String,
    /// How often it has been asked for. This makes asking again a new request.
    pub(crate) rounds: u32,
    pub(crate) claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// Plain text, with backticks around code.
    pub(crate) text: String,
    pub(crate) quotes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overview {
    /// The digest of the page's own passages and their facts.
    pub(crate) basis: Digest,
    /// By these, the sources that a topic had gathered from are known again.
    pub(crate) gathered: Vec<Digest>,
    pub(crate) wording: Wording,
    pub(crate) model: String,
    pub(crate) rounds: u32,
    pub(crate) sentences: Vec<Sentence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sentence {
    pub(crate) heading: String,
    pub(crate) text: String,
    /// The passages whose claims it cites.
    pub(crate) passages: Vec<Digest>,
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
pub(crate) enum Wording {
    Accepted,
    /// Three answers failed. It is asked for again only with `--retry`.
    Refused,
}

impl Rendered {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Claim { text, .. } | Self::Overview { text, .. } => text,
        }
    }

    pub(crate) fn passage(&self) -> Option<Digest> {
        match self {
            Self::Text(_) | Self::Overview { .. } => None,
            Self::Claim { passage, .. } => Some(*passage),
        }
    }
}

impl<Blocks> Rendering<Blocks> {
    pub(crate) fn sources(&self) -> BTreeSet<&str> {
        self.sections
            .iter()
            .map(|section| section.source.as_str())
            .collect()
    }
}

impl Rendering {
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
    /// The models whose words the page shows.
    pub(crate) fn models(&self) -> impl Iterator<Item = &str> {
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

pub(crate) fn encode(data: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(&Versioned {
        version: FORMAT_VERSION,
        data,
    });
    json.expect("the lock holds only strings, lists and structs") + "\n"
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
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
