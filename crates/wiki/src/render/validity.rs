//! Tells a reader that a source has been replaced, and by what.

use project::RelPath;

use crate::plan::{PagePlan, Plan};

/// The blocks of Markdown that stand below the title of a page whose sources no longer hold.
pub(super) fn notices(_plan: &Plan<'_>, _page: &PagePlan<'_>) -> Vec<String> {
    Vec::new()
}

/// A source's status as inline Markdown for the file `from`, with links to what holds now.
pub(crate) fn source_mark(_plan: &Plan<'_>, _source: usize, _from: &RelPath) -> Option<String> {
    None
}

/// Like [`source_mark`], but for a page as a whole. A page that holds has none.
pub(crate) fn page_mark(_plan: &Plan<'_>, _page: &PagePlan<'_>, _from: &RelPath) -> Option<String> {
    None
}
