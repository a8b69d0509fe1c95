//! Decides whether each source still holds, and what has taken its place if not.

use super::links::Directory;
use crate::corpus::Source;

/// What has become of a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    /// No source says that it has ceased to hold.
    #[default]
    Current,
}

/// Whether a source still holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Validity {
    pub(crate) status: Status,
    /// The sources that replace or amend it directly.
    pub(crate) replaced_by: Vec<usize>,
    /// The sources at the ends of the chains of replacements.
    pub(crate) holds_now: Vec<usize>,
    /// The date that it gives itself, as `2026-01-31`, `2026-01` or `2026`.
    pub(crate) date: Option<String>,
}

impl Validity {
    /// Whether all of the source has ceased to hold, or never did.
    pub(crate) fn is_void(&self) -> bool {
        self.status != Status::Current
    }

    /// The status in a few plain words, for a reader or a model. It may be empty.
    pub(crate) fn label(&self) -> String {
        String::new()
    }
}

/// The validity of each of `sources`, which have these `titles`.
pub(super) fn assess(
    sources: &[Source],
    _titles: &[String],
    _directory: &Directory<'_>,
) -> Vec<Validity> {
    vec![Validity::default(); sources.len()]
}
