//! Writes the lists that lead a reader on: those of the start page, and a long source's parts.

use crate::plan::{PagePlan, Plan};

/// The blocks of Markdown that guide from this page to others. Most pages have none.
pub(super) fn blocks(_plan: &Plan<'_>, _page: &PagePlan<'_>) -> Vec<String> {
    Vec::new()
}
