//! The fixed Markdown by which the parts of a page are written and recognized again.

/// Starts the heading of any section of a page.
pub(crate) const SECTION_HEADING: &str = "## ";

/// Starts the heading above a source that the page cites in full. The source's path follows.
pub(crate) const OWN_SOURCE_HEADING: &str = "## From ";

/// Starts the heading above passages that a topic gathered. It links to their source's page.
pub(crate) const GATHERED_SOURCE_HEADING: &str = "## [";

/// The heading above the links to related pages.
pub(crate) const RELATED_HEADING: &str = "## See also";

/// Starts the heading that a title has.
pub(crate) const TITLE_HEADING: &str = "# ";

/// Stands where a model's overview would.
pub(crate) const DIGEST_NOTICE: &str =
    "*A cited digest: each claim is a quotation from its source.*";

/// Ends a quotation that was cut short.
pub(crate) const CUT_MARK: &str = " …";

/// Markdown opens a code block with at least this many backticks or tildes.
pub(super) const MIN_FENCE_LENGTH: usize = 3;

/// Labels a link to a listing that is too long to show, as in `[Code, 40 lines](…)`.
pub(crate) const CODE_LABEL: &str = "Code";

/// Labels a link to a table that is too long to show.
pub(crate) const TABLE_LABEL: &str = "Table";

/// Whether `markdown` is the heading of one source's section. The overview ends at the first.
pub(crate) fn opens_source_section(markdown: &str) -> bool {
    markdown.starts_with(OWN_SOURCE_HEADING) || markdown.starts_with(GATHERED_SOURCE_HEADING)
}

/// Whether `markdown` is a link that stands for a long listing or table.
pub(super) fn is_exhibit_link(markdown: &str) -> bool {
    let label = markdown
        .strip_prefix('[')
        .and_then(|link| link.split_once(", "));
    matches!(label, Some((CODE_LABEL | TABLE_LABEL, _)))
}
