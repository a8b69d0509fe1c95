//! One page with its checked claims.

use std::{collections::BTreeMap, ops::Range};

use evidence::{Digest, Place};
use project::{RelPath, RelPathBuf};
use sources::document::Document;

use super::{Author, Block, Standing, Status, status::ChangedSources};
use crate::{
    bundle::{
        Folder,
        lock::Record,
        page::{self, Role, day_of},
    },
    inspect::audit::{self, AuditedClaim, Sources},
};

/// A page of the wiki.
#[derive(Debug)]
pub struct Page {
    /// The path within the wiki.
    pub path: RelPathBuf,
    /// What the page is called.
    pub title: String,
    /// The frontmatter's `type`, such as "Concept" or "Topic".
    pub kind: Option<String>,
    /// The frontmatter's `description`.
    pub description: Option<String>,
    /// Whether beleg took the description from a source, so that a claim may repeat it.
    pub is_description_quoted: bool,
    /// The day on which the page was last generated.
    pub updated: Option<String>,
    /// Whether compiles keep the page up to date.
    pub is_compiled: bool,
    /// The whole body.
    pub blocks: Vec<Block>,
    /// The indices of the blocks that list related pages, unless people have changed that list.
    pub related_blocks: Range<usize>,
    /// The cited blocks and people's notes, in order.
    pub claims: Vec<Claim>,
    /// How far the page can be trusted.
    pub status: Status,
    /// What compiles did to the page, oldest first.
    pub history: Vec<HistoryEntry>,
}

/// A block that says something, and what it rests on.
#[derive(Debug)]
pub struct Claim {
    /// The block as the page has it.
    pub block: Block,
    /// Whose words it has.
    pub author: Author,
    /// Whether it still agrees with its source.
    pub standing: Standing,
    /// What is wrong with it, if anything is.
    pub fault: Option<String>,
    /// What it cites. A person's note may cite nothing.
    pub citations: Vec<Citation>,
    /// Whether it belongs to the article or the excerpts that open the page.
    pub is_in_opening: bool,
    /// Whether the text that it rests on was found.
    pub has_evidence: bool,
}

/// A place in a source that a claim cites.
#[derive(Debug)]
pub struct Citation {
    /// The id of the source's footnote on this page, if it has one.
    pub footnote: Option<String>,
    /// The source's path from the project's root.
    pub source: RelPathBuf,
    /// The lines, page or paragraphs, if the link names any.
    pub place: Option<Place>,
    /// The digest of the passage that the claim was compiled from.
    pub passage: Option<Digest>,
    /// The words of the passage that the claim quotes, or that a model gave in support.
    pub quotes: Vec<String>,
}

/// One of the log's entries about a page.
#[derive(Debug)]
pub struct HistoryEntry {
    /// The date, like `2026-01-31`.
    pub day: String,
    /// The entry, with links that start at the wiki's folder.
    pub markdown: String,
}

/// A page as its files have it.
pub(super) struct StoredPage {
    pub(super) path: RelPathBuf,
    pub(super) page: page::Page,
    pub(super) record: Option<Record>,
}

impl StoredPage {
    /// The page's record, unless it is deprecated for lack of sources.
    pub(super) fn live_record(&self) -> Option<&Record> {
        self.record
            .as_ref()
            .filter(|record| !record.rendering.orphan)
    }
}

/// What the claims of all pages are checked against.
#[derive(Default)]
pub(super) struct Evidence {
    pub(super) sources: Sources,
    /// The readable sources, by their path from the project's root.
    pub(super) documents: BTreeMap<RelPathBuf, Document>,
    /// Those with a new date or status, or with a passage that no page cites.
    pub(super) changed_sources: ChangedSources,
}

impl Page {
    pub(super) fn new(stored: StoredPage, folder: &Folder, evidence: &Evidence) -> Self {
        let StoredPage { path, page, record } = &stored;
        let record = record.as_ref();
        let claims: Vec<_> = audit::claims(folder.location(path), page, record, &evidence.sources)
            .into_iter()
            .map(|claim| Claim::new(claim, path, folder))
            .collect();
        let description = page.field("description");
        let history = record
            .iter()
            .flat_map(|record| &record.history)
            .filter_map(|line| line.split_once(' '))
            .map(|(day, markdown)| HistoryEntry {
                day: day.to_owned(),
                markdown: markdown.to_owned(),
            })
            .collect();
        Self {
            title: page.title(path),
            kind: page.field("type"),
            is_description_quoted: record
                .is_some_and(|record| record.rendering.description == description),
            description,
            updated: page.value("generated")["at"]
                .as_str()
                .map(|time| day_of(time).to_owned()),
            is_compiled: record.is_some(),
            related_blocks: record.map_or(0..0, |record| related_blocks(&page.body, record)),
            status: Status::new(page, record, &claims, &evidence.changed_sources),
            claims,
            history,
            path: stored.path,
            blocks: stored.page.body.into_iter().map(Block).collect(),
        }
    }
}

impl Claim {
    fn new(audited: AuditedClaim<'_>, path: &RelPath, folder: &Folder) -> Self {
        let block = audited.block;
        let citations = audited.grounds.into_iter().map(|ground| Citation {
            footnote: ground.citation.id.clone(),
            source: folder.name_of(&ground.citation.source(path)),
            place: ground.place,
            passage: ground.digest,
            quotes: if block.is_quotation() {
                block.quoted_lines()
            } else {
                ground.quotes
            },
        });
        Self {
            block: Block(block.clone()),
            author: audited.author,
            standing: audited.standing,
            fault: audited.fault,
            citations: citations.collect(),
            is_in_opening: audited.role.is_some_and(Role::is_transient),
            has_evidence: audited.passage.is_some(),
        }
    }
}

/// Finds the list of related pages right before the footnotes, if it is as beleg wrote it.
fn related_blocks(body: &[page::Block], record: &Record) -> Range<usize> {
    let related = &record.rendering.related;
    let end = body
        .iter()
        .rposition(|block| block.defined_footnote().is_none())
        .map_or(0, |last| last + 1);
    let start = end.saturating_sub(related.len());
    let digests = body[start..end].iter().map(|block| block.imprint.digest);
    if digests.eq(related.iter().map(|imprint| imprint.digest)) {
        start..end
    } else {
        0..0
    }
}
