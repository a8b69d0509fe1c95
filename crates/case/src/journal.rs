//! The entries of a case's journal. They record what happened, so reading them takes no rule and no repository.

use std::{fmt, ops::Range};

use evidence::Digest;
use model::{Fault, Price, Reply};
use serde::{Deserialize, Serialize};

pub use crate::{Action, Answer, Conclusion, Phase, Suspect};

/// The version of the journal, of the files beside it and of exports.
pub(crate) const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Opened(Opening),
    Answered(Answered),
    /// A tool has run.
    Observed(Evidence),
    Paused(Limit),
    Resumed(Budget),
    Released {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub version: u32,
    pub title: String,
    pub window: Window,
    pub repro: Option<Repro>,
    pub budget: Budget,
    pub commit: Option<String>,
    /// Of the names and contents of all the repository's files.
    pub tree: Digest,
    pub suspects: Vec<Suspect>,
    /// The report, and then the wiki's pages about it.
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// In version 1 a checkpoint that recalls keeps the session.
    pub version: u8,
    pub chars: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repro {
    pub command: String,
    pub seconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// Model calls, whether their answers were accepted or not.
    pub steps: u64,
    pub tools: u64,
    pub tokens: Option<u64>,
    pub cost: Option<f64>,
    pub seconds: Option<u64>,
    pub price: Option<Price>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Steps,
    Tools,
    Tokens,
    Cost,
    Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub request: Request,
    pub reply: Reply,
    pub verdict: Verdict,
    /// What the case had been charged by then.
    pub tokens: u64,
}

/// Enough to tell whether a request was rebuilt exactly. Whole requests would repeat each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub phase: Phase,
    pub prompt_version: u32,
    pub messages: Digest,
    pub schema: Digest,
    pub chars: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// With the patch of a conclusion as a unified diff.
    Accepted {
        answer: Answer,
        diff: Option<String>,
    },
    Refused {
        faults: Vec<Fault>,
    },
    /// It passed all other checks, but names a place or a text that the repository does not have.
    Unfounded {
        faults: Vec<Fault>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub origin: Origin,
    /// The name under which its text is stored.
    pub text: Digest,
    /// Where each page ends, in bytes.
    pub pages: Vec<usize>,
    /// Of what it was made from: the file that was read, or all that a run could see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Digest>,
    /// Whether the command of a run succeeded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Report,
    Wiki(String),
    Tool(Action),
}

impl Evidence {
    /// Pages end at a line's end where they can.
    pub(crate) fn new(origin: Origin, text: &str, page_bytes: usize) -> Self {
        let (mut pages, mut start) = (Vec::new(), 0);
        while text.len() - start > page_bytes {
            let most = text.floor_char_boundary(start + page_bytes);
            let line_end = text[start..most]
                .rfind('\n')
                .filter(|end| *end > page_bytes / 2);
            start = line_end.map_or(most, |end| start + end + 1);
            pages.push(start);
        }
        pages.push(text.len());
        Self {
            origin,
            text: Digest::of(text),
            pages,
            basis: None,
            passed: None,
        }
    }

    pub(crate) fn page(&self, page: usize) -> Option<Range<usize>> {
        let start = page
            .checked_sub(1)
            .map_or(Some(&0), |previous| self.pages.get(previous))?;
        Some(*start..*self.pages.get(page)?)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Report => write!(out, "report"),
            Self::Wiki(page) => write!(out, "wiki page {page}"),
            Self::Tool(action) => action.fmt(out),
        }
    }
}

impl Limit {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Steps => "--max-steps",
            Self::Tools => "--max-tools",
            Self::Tokens => "--max-tokens",
            Self::Cost => "--max-cost",
            Self::Time => "--max-time",
        }
    }
}
