//! The fixed Markdown by which the parts of a page are written and recognized again.

/// Starts the heading of any section of a page.
pub(crate) const SECTION_HEADING: &str = "## ";

/// Starts the heading above a source that the page cites in full. The source's path follows.
pub(crate) const OWN_SOURCE_HEADING: &str = "## From ";

/// Starts the heading under which pages of layout 1 have the passages that a topic gathered.
pub(crate) const GATHERED_SOURCE_HEADING: &str = "## [";

/// The heading above the table of a topic's main sources, on a page without an article.
pub(crate) const SUMMARIES_HEADING: &str = "## Where it is discussed";

/// The heading above the excerpts of such a page.
pub(crate) const EXCERPTS_HEADING: &str = "## Excerpts";

/// The heading above the list of the sources that a page gathers from.
pub(crate) const SOURCES_HEADING: &str = "## Sources";

/// The heading above the links to related pages.
pub(crate) const RELATED_HEADING: &str = "## See also";

/// Starts the heading above people's notes on a section that has left the page. Its name follows.
pub(crate) const EARLIER_SECTION_HEADING: &str = "## Notes on an earlier section: ";

/// Starts the heading that a title has.
pub(crate) const TITLE_HEADING: &str = "# ";

/// Opens a page that has none of a model's words.
pub(crate) const DIGEST_NOTICE: &str =
    "*A cited digest: each claim is a quotation from its source.*";

/// Opens a page that has some.
pub(crate) const MODEL_NOTICE: &str =
    "*Worded by a model. Each sentence rests on quotes that were found in the passages it cites.*";

/// Stands on the page of a saved question if a model has declined to answer it.
pub(crate) const NO_ANSWER_NOTICE: &str =
    "**No answer:** a model found none in these sources. The closest passages follow.";

/// Starts the notice that an article has lost sentences or has marked ones.
pub(crate) const OUTDATED_NOTICE: &str = "**Awaits revision:**";

/// Starts the pointer to an article that records a conflict with one of the page's sources.
pub(crate) const CONFLICT_POINTER: &str = "**Sources disagree:**";

/// Ends a sentence whose passage has changed since a model wrote it.
pub(crate) const CHANGE_MARK: &str = " *(source changed)*";

/// Ends a quotation that was cut short.
pub(crate) const CUT_MARK: &str = " …";

/// Markdown opens a code block with at least this many backticks or tildes.
pub(super) const MIN_FENCE_LENGTH: usize = 3;

/// Labels a link to a listing that is too long to show, as in `[Code, 40 lines](…)`.
pub(crate) const CODE_LABEL: &str = "Code";

/// Labels a link to a table that is too long to show.
pub(crate) const TABLE_LABEL: &str = "Table";

/// Whether `markdown` is the heading of one source's section.
pub(crate) fn opens_source_section(markdown: &str) -> bool {
    markdown.starts_with(OWN_SOURCE_HEADING) || markdown.starts_with(GATHERED_SOURCE_HEADING)
}

/// Whether `markdown` is a link that stands for a long listing or table.
pub(crate) fn is_exhibit_link(markdown: &str) -> bool {
    let label = markdown
        .strip_prefix('[')
        .and_then(|link| link.split_once(", "));
    matches!(label, Some((CODE_LABEL | TABLE_LABEL, _)))
}
