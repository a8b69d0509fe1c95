//! Writes `index.md`, which lists topics first and then the other pages by their sources' folder.

use std::collections::BTreeMap;

use project::RelPathBuf;
use sources::frontmatter::Entry;

use crate::bundle::{
    merge::{self, OnConflict},
    page::{Block, Page, escape, without_conflict_markers},
};

/// The heading under which a page is listed. The index has them in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Topics,
    Folder(RelPathBuf),
    /// Pages that people wrote, and that cite no source.
    Written,
    Deprecated,
}

/// A page as the index shows it.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub(crate) page: RelPathBuf,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) group: Group,
}

/// The index's blocks for `listings`, which are sorted by page.
pub(crate) fn render<'a>(listings: impl Iterator<Item = &'a Listing>) -> Vec<String> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for listing in listings {
        groups.entry(&listing.group).or_default().push(listing);
    }
    let mut blocks = Vec::new();
    for (group, listings) in groups {
        blocks.push(escape::heading(1, &escape::plain(&group.heading())));
        blocks.extend(listings.into_iter().map(Listing::to_markdown));
    }
    blocks
}

impl Group {
    fn heading(&self) -> String {
        match self {
            Self::Topics => "Topics".to_owned(),
            Self::Folder(folder) if folder.is_empty() => "From ./".to_owned(),
            Self::Folder(folder) => format!("From {folder}/"),
            Self::Written => "Written by people".to_owned(),
            Self::Deprecated => "Deprecated".to_owned(),
        }
    }
}

impl Listing {
    fn to_markdown(&self) -> String {
        let link = escape::link(&self.title, &self.page);
        match &self.description {
            Some(description) => format!("* {link} - {}", escape::plain(description.trim())),
            None => format!("* {link}"),
        }
    }
}

/// Encodes the index last rendered for the lock. It is plain lines, so both sides of a git conflict
/// can stay.
pub(crate) fn encode_record(blocks: &[String]) -> String {
    format!(
        "version {}\n{}\n",
        super::lock::FIRST_VERSION,
        blocks.join("\n")
    )
}

pub(crate) fn decode_record(text: &str) -> Vec<String> {
    without_conflict_markers(text)
        .lines()
        .skip(1)
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The new index, with all that people wrote into the present `file`. An index is never held: in a
/// conflict the person's edit wins.
pub(crate) fn update(
    last_rendered: Option<&[String]>,
    rendered: &[String],
    file: Option<&str>,
) -> String {
    let ours = as_page(rendered);
    let Some(file) = file else {
        return ours.to_markdown();
    };
    let base = last_rendered.map(as_page);
    if base.as_ref().is_some_and(|base| base.to_markdown() == file) {
        return ours.to_markdown();
    }
    let theirs = Page::parse(&without_conflict_markers(file));
    let base = base.unwrap_or_else(|| shared_blocks(&ours, &theirs));
    let merged = merge::merge(&base, &ours, &theirs, OnConflict::KeepEdit);
    match merged.map(|page| page.to_markdown()) {
        Ok(merged) if merged != Page::parse(file).to_markdown() => merged,
        // A file whose blocks stay the same keeps its spacing too.
        _ => file.to_owned(),
    }
}

fn as_page(blocks: &[String]) -> Page {
    Page {
        front: vec![Entry::new("okf_version", "\"0.2\"")],
        body: blocks.iter().map(Block::new).collect(),
    }
}

/// The blocks that both pages have. They serve as the base of a merge when the record is lost.
fn shared_blocks(ours: &Page, theirs: &Page) -> Page {
    let body = merge::origins(&ours.body, &theirs.body)
        .into_iter()
        .zip(&theirs.body)
        .filter(|(origin, _)| origin.is_unedited())
        .map(|(_, block)| block.clone())
        .collect();
    Page {
        front: Vec::new(),
        body,
    }
}
