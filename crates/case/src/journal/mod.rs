//! The entries of a case's journal.
//!
//! An entry records what happened and what was decided. Reading a journal therefore needs no
//! repository, and a later change to a rule cannot alter a stored case.
//!
//! These types are the current format version. Entries of an older version are upgraded to them
//! when they are read. The `format` module says how to add a version.

mod answer;
pub(crate) mod format;
pub(crate) mod v1;

use std::{fmt, ops::Range};

use evidence::Digest;
use model::{Fault, Limits, Price, Reply};
use serde::{Deserialize, Serialize};

pub use self::answer::{
    Action, Answer, Citation, Conclusion, Edit, Phase, Rebuttal, Status, Update,
};

/// One line of the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// The case was opened. This is the first entry, and only the first.
    Opened(Opening),
    /// The model has answered a request.
    Answered(Answered),
    /// A tool has run.
    Observed(Evidence),
    /// The case has reached this limit of its budget.
    Paused(Limit),
    /// The case goes on with this budget.
    Resumed(Budget),
    /// The user has given a blocked case fresh tries.
    Released {},
}

/// What is settled when a case is opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The format version in which all of the case's entries are stored. It never changes.
    pub version: u32,
    /// The first line of the bug report.
    pub title: String,
    /// The size and version of the window.
    pub window: Window,
    /// The command that reproduces the bug.
    pub repro: Option<Repro>,
    /// The first budget. A `Resumed` entry replaces it.
    pub budget: Budget,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// A digest of the names and contents of all the repository's files.
    pub tree: Digest,
    /// The files that triage ranked highest, best first.
    pub suspects: Vec<Suspect>,
    /// The report, and then the wiki's pages about it.
    pub evidence: Vec<Evidence>,
}

/// A file that a bug report points to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suspect {
    /// The file's path from the repository's root.
    pub path: String,
    /// The qualified name of the definition to look at.
    pub symbol: Option<String>,
    /// The line at which to start reading, counted from 1.
    pub line: u32,
    /// The reasons, the weightiest first, joined by semicolons.
    pub why: String,
}

/// How much the model sees at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The value of `--window`. In version 1, a checkpoint that recalls keeps the latest turns.
    pub version: u8,
    /// The most characters in one request.
    pub chars: usize,
}

/// A shell command that fails because of the bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repro {
    /// The command line.
    pub command: String,
    /// The longest that it may run.
    pub seconds: u64,
}

/// What a case may use over all its runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// Model calls, whether their answers were accepted or not.
    pub steps: u64,
    /// Tool runs.
    pub tools: u64,
    /// Tokens read and written.
    pub tokens: Option<u64>,
    /// The cost, in the currency of `price`.
    pub cost: Option<f64>,
    /// beleg's own running time.
    pub seconds: Option<u64>,
    /// The model's price, from which the cost is computed.
    pub price: Option<Price>,
}

/// The part of a budget that has run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    /// No model call is left.
    Steps,
    /// No tool run is left.
    Tools,
    /// The next call could use too many tokens.
    Tokens,
    /// The next call could cost too much.
    Cost,
    /// The time is up.
    Time,
}

/// One model call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    /// What was asked.
    pub request: Request,
    /// What the model replied, before any check.
    pub reply: Reply,
    /// What the checks made of the reply.
    pub verdict: Verdict,
    /// The tokens that the case had been charged after this call.
    pub tokens: u64,
}

/// The fingerprint of a request, by which a replay tells whether it has rebuilt it exactly.
///
/// Whole requests are not stored, because each repeats most of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The phase that the case was in.
    pub phase: Phase,
    /// The version of the prompts that built the request.
    pub prompt_version: u32,
    /// A digest of the messages' texts.
    pub messages: Digest,
    /// A digest of the answer's schema.
    pub schema: Digest,
    /// The characters of the messages and the schema together.
    pub chars: usize,
}

/// The result of checking a reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(
    clippy::large_enum_variant,
    reason = "most verdicts are of the large variant"
)]
pub enum Verdict {
    /// The reply passed all checks.
    Accepted {
        /// The decoded answer, with its paths normalised.
        answer: Answer,
        /// The patch of a conclusion, as a unified diff.
        diff: Option<String>,
        /// The runs that would confirm a conclusion, if its patch is fit to be tested.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        proof: Option<Proof>,
    },
    /// The reply failed a check that needs no repository, so a replay can repeat the check.
    Refused {
        /// What was wrong.
        faults: Vec<Fault>,
    },
    /// The reply names a place or a text that the repository does not have.
    Unfounded {
        /// What was wrong.
        faults: Vec<Fault>,
    },
}

/// The two runs of the repro command that confirm a conclusion. A case with no command makes none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// The patch under which the command must fail.
    pub failing: Vec<Edit>,
    /// The patch under which the command must pass.
    pub passing: Vec<Edit>,
}

/// A text that the model may read and quote. The text itself is stored beside the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Where the text came from.
    pub origin: Origin,
    /// The text's digest, under which it is stored.
    pub text: Digest,
    /// The byte offset at which each page ends.
    pub pages: Vec<usize>,
    /// A digest of the tool's input: the file that was read, or all that a run could see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Digest>,
    /// Whether the command succeeded, if this is the output of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
}

/// Where a piece of evidence came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// It is the bug report.
    Report,
    /// It is the wiki page with this path.
    Wiki(String),
    /// It is the result of this action.
    Tool(Action),
}

impl Evidence {
    /// Describes `text`, split into pages of at most `page_bytes`.
    pub(crate) fn new(origin: Origin, text: &str, page_bytes: usize) -> Self {
        let mut pages = Vec::new();
        let mut start = 0;
        while text.len() - start > page_bytes {
            let limit = text.floor_char_boundary(start + page_bytes);
            // A page ends with a whole line, unless that would leave it less than half full.
            let end = match text[start..limit].rfind('\n') {
                Some(line_end) if line_end > page_bytes / 2 => start + line_end + 1,
                _ => limit,
            };
            pages.push(end);
            start = end;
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

    /// The bytes of the page with this number, counted from 0.
    pub(crate) fn page(&self, number: usize) -> Option<Range<usize>> {
        let end = *self.pages.get(number)?;
        let start = if number == 0 {
            0
        } else {
            self.pages[number - 1]
        };
        Some(start..end)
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

impl Budget {
    /// The budget of a new case for which the user sets no limit.
    pub const DEFAULT: Self = Self {
        steps: 100,
        tools: 100,
        tokens: None,
        cost: None,
        seconds: None,
        price: None,
    };

    /// The part of the budget that the exchange with a model enforces.
    pub fn limits(&self) -> Limits {
        Limits {
            tokens: self.tokens,
            cost: self.cost,
            price: self.price,
        }
    }
}

impl Limit {
    /// The flag that raises this limit.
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
