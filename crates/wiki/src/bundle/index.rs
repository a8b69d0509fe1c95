//! `index.md`: topics first, then the other pages by the folder of their sources.

use std::collections::BTreeMap;

use crate::bundle::{
    merge::{self, OnConflict},
    page::{Block, Page, escape, without_conflict_markers},
};
use sources::frontmatter::Entry;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Topics,
    Folder(String),
    Written,
    Deprecated,
}

/// A page as the index shows it.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub(crate) page: String,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) group: Group,
}

/// The index's blocks for `listings`, which are sorted by page.
pub(crate) fn render<'a>(listings: impl Iterator<Item = &'a Listing>) -> Vec<String> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    listings.for_each(|listing| groups.entry(&listing.group).or_default().push(listing));
    let mut blocks = Vec::new();
    for (group, listings) in groups {
        let heading = match group {
            Group::Topics => "Topics".to_owned(),
            Group::Folder(folder) => {
                format!("From {}/", if folder.is_empty() { "." } else { folder })
            }
            Group::Written => "Written by people".to_owned(),
            Group::Deprecated => "Deprecated".to_owned(),
        };
        blocks.push(escape::heading(1, &escape::plain(&heading)));
        blocks.extend(listings.into_iter().map(|listing| {
            let description = listing
                .description
                .as_ref()
                .map(|description| format!(" - {}", escape::plain(description.trim())));
            format!(
                "* {}{}",
                escape::link(&listing.title, &listing.page),
                description.unwrap_or_default()
            )
        }));
    }
    blocks
}

/// The index last rendered, for the lock. It is plain lines, so both sides of a git conflict can stay.
pub(crate) fn encode_record(blocks: &[String]) -> String {
    format!(
        "version {}\n{}\n",
        super::lock::FORMAT_VERSION,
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

/// The new index, with all that people wrote into the present `file`. An index is never held.
pub(crate) fn update(
    last_rendered: Option<&[String]>,
    rendered: &[String],
    file: Option<&str>,
) -> String {
    let page = |blocks: &[String]| Page {
        front: vec![Entry::new("okf_version", "\"0.2\"")],
        body: blocks.iter().map(Block::new).collect(),
    };
    let ours = page(rendered);
    let base = last_rendered.map(page);
    let Some(file) =
        file.filter(|file| base.as_ref().is_none_or(|base| base.to_markdown() != *file))
    else {
        return ours.to_markdown();
    };
    let theirs = Page::parse(&without_conflict_markers(file));
    let base = base.unwrap_or_else(|| {
        let origins = merge::origins(&ours.body, &theirs.body)
            .into_iter()
            .zip(&theirs.body);
        let shared = origins.filter(|(origin, _)| matches!(origin, merge::Origin::Rendered(_)));
        Page {
            front: Vec::new(),
            body: shared.map(|(_, block)| block.clone()).collect(),
        }
    });
    match merge::merge(&base, &ours, &theirs, OnConflict::KeepEdit)
        .map(|merged| merged.to_markdown())
    {
        Ok(merged) if merged != Page::parse(file).to_markdown() => merged,
        _ => file.to_owned(),
    }
}
