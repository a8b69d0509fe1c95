//! Findings and errors as data, and the readers of typed files that report through them.
//!
//! Internal to beleg: this crate has no stable interface.

pub mod text;
pub mod yaml;

use std::{fmt, io};

use serde::{Deserialize, Serialize};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Something the user should know: the file, the place, the cause and the next step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// A name for the kind of finding that programs can rely on.
    pub code: String,
    pub message: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: None,
            line: None,
            column: None,
            code: code.to_owned(),
            message: message.into(),
            hint: None,
        }
    }

    pub fn warning(code: &str, message: impl Into<String>) -> Self {
        Self::error(code, message).tolerated()
    }

    /// A failure to `verb` (read, write, …) a file.
    pub fn io(verb: &str, file: impl fmt::Display, cause: &io::Error) -> Self {
        let error = Self::error("io", format!("cannot {verb} it: {cause}")).in_file(file);
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                error.with_hint("free some disk space and run the command again")
            }
            io::ErrorKind::PermissionDenied => error.with_hint("check its permissions"),
            _ => error,
        }
    }

    /// The same finding as a warning.
    pub fn tolerated(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self {
            file: Some(file.to_string()),
            ..self
        }
    }

    pub fn at_line(self, line: u32) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}: ",
            if self.is_error() { "error" } else { "warning" }
        )?;
        if let Some(file) = &self.file {
            write!(out, "{file}")?;
            for number in [self.line, self.column].into_iter().flatten() {
                write!(out, ":{number}")?;
            }
            write!(out, ": ")?;
        }
        write!(out, "{}", self.message)?;
        self.hint
            .iter()
            .try_for_each(|hint| write!(out, "\n  hint: {hint}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The candidate that `typed` is most likely a slip of, if any is close.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerance = typed.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::osa_distance(&typed, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_file_place_cause_and_next_step() {
        let found = Diagnostic::error("x", "it broke")
            .in_file("a.md")
            .at_line(3)
            .with_hint("mend");
        assert_eq!(found.to_string(), "error: a.md:3: it broke\n  hint: mend");
    }

    #[test]
    fn suggests_only_what_is_close() {
        assert_eq!(closest("dcos", ["docs", "src"]), Some("docs"));
        assert_eq!(closest("manual", ["docs", "src"]), None);
    }
}
