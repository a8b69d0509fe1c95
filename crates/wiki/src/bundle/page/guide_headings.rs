//! The headings above the lists that lead a reader to other pages.
//!
//! These lists are structure. A model's article ends at the first of their headings.

/// Stands above the pages that a newcomer should read first.
pub(crate) const READING_ORDER_HEADING: &str = "## What to read first";

/// Stands above the main parts of the documents.
pub(crate) const PARTS_HEADING: &str = "## The parts of this wiki";

/// Stands above the records of decisions.
pub(crate) const DECISIONS_HEADING: &str = "## Decision records";

/// Stands above the best-connected topics.
pub(crate) const TOPICS_HEADING: &str = "## Main topics";

/// Stands above the links between the pages of one long source.
pub(crate) const SOURCE_PARTS_HEADING: &str = "## Parts of this document";

/// Stands above the parts of the code, on the start page and on a folder's page.
pub(crate) const CODE_HEADING: &str = "## The code";

/// Stand above what a module or a folder imports, what imports it, and the documents that name it.
pub(crate) const USES_HEADING: &str = "## What it uses";
pub(crate) const USERS_HEADING: &str = "## What uses it";
pub(crate) const TESTS_HEADING: &str = "## Imported by these tests";
pub(crate) const NAMED_BY_HEADING: &str = "## Named in these documents";

/// Every heading that a guide can start with.
pub(crate) const GUIDE_HEADINGS: [&str; 6] = [
    CODE_HEADING,
    READING_ORDER_HEADING,
    PARTS_HEADING,
    DECISIONS_HEADING,
    TOPICS_HEADING,
    SOURCE_PARTS_HEADING,
];
