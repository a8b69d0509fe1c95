//! Resolves the conflicts that a merge, a rebase or a cherry-pick has left in the wiki.
//!
//! This is a step of its own before a compile. It only keeps what both branches have, and the
//! compile then sorts out which of beleg's blocks still hold. Git's merge driver does the same
//! earlier, but without the lock, so it leaves more conflicts.

mod driver;
mod git_index;
mod lists;
mod page;
mod terms;

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;

pub use self::driver::{merge_files, register_merge_driver};
pub(super) use self::git_index::Unmerged;
pub use self::git_index::is_git_busy;
use self::page::{Authors, OnTwoEdits};
use super::{Report, Request, update::REVIEW_EDIT};
use crate::bundle::{
    Change, Folder, Snapshot, TERMS_FILE, Transaction,
    conflict::{self, Sides},
    lock::{self, LockFile, MANIFEST_FILE, Manifest, Record},
    merge::OnConflict,
    page::{Page, is_page},
};

/// What resolving has done.
#[derive(Default)]
pub(super) struct Resolved {
    /// The files that it has rewritten.
    pub(super) files: Vec<RelPathBuf>,
    warnings: Vec<Diagnostic>,
}

impl Resolved {
    /// The report of the compile that has followed, with this step in it.
    pub(super) fn add_to(self, mut report: Report) -> Report {
        report.up_to_date &= self.files.is_empty();
        report.resolved = self.files.into_iter().map(String::from).collect();
        report.diagnostics.extend(self.warnings);
        report
    }
}

/// Rewrites every file that has a conflict, and brings the `snapshot` up to date.
pub(super) fn resolve(
    folder: &Folder,
    snapshot: &mut Snapshot,
    unmerged: &Unmerged,
    request: &Request<'_>,
) -> Result<Resolved> {
    let mut suspects = BTreeSet::from_iter(unmerged.files_in(&folder.name));
    suspects.retain(|file| snapshot.contains(file));
    let texts = lost_records(folder, snapshot, unmerged, &suspects);
    suspects.extend(snapshot.marked_files());
    let conflicts: BTreeMap<_, _> = suspects
        .into_par_iter()
        .filter_map(|file| {
            let conflict = conflict_in(folder, file, unmerged).transpose()?;
            Some(conflict.map(|sides| (file, sides)))
        })
        .collect::<Result<_>>()?;
    if conflicts.is_empty() && texts.is_empty() {
        return Ok(Resolved::default());
    }

    let mut resolver = Resolver {
        folder,
        resolutions: request.resolutions(snapshot, &folder.name)?,
        texts,
        warnings: Vec::new(),
    };
    // A page is resolved with the help of its record, so the records come first.
    let (pages, others): (Vec<_>, Vec<_>) = conflicts.iter().partition(|(it, _)| is_page(it));
    for (file, sides) in others.into_iter().chain(pages) {
        let failed = |error: Diagnostic| error.in_file(folder.name_of(file));
        resolver.resolve(file, sides).map_err(failed)?;
    }
    let Resolver {
        texts, warnings, ..
    } = resolver;

    let transaction = Transaction::new(folder, snapshot, false);
    let mut changes: Vec<Change> = Vec::new();
    for (file, text) in &texts {
        changes.extend(transaction.stage(file, Some(text), true)?);
    }
    let files: Vec<_> = changes.iter().map(|change| change.file.clone()).collect();
    for change in transaction.commit_all(changes)? {
        snapshot.apply(&change);
    }
    Ok(Resolved { files, warnings })
}

/// The records of the unmerged pages that one branch has deleted with their record, while the other
/// has written on them. Git has kept such a page, but without its record all of it would be people's.
fn lost_records(
    folder: &Folder,
    snapshot: &Snapshot,
    unmerged: &Unmerged,
    files: &BTreeSet<&RelPath>,
) -> BTreeMap<RelPathBuf, String> {
    // A purge leaves pages without a record too, but those have only people's text.
    let is_generated = |page: &RelPath| {
        let text = folder.read_text(page).ok().flatten();
        text.is_some_and(|text| Page::parse(&text).is_generated())
    };
    let mut records = BTreeMap::new();
    for page in files.iter().filter(|file| is_page(file)) {
        let file = lock::record_file(page);
        if !snapshot.contains(&file)
            && !unmerged.was_resolved()
            && is_generated(page)
            && let Some(text) = unmerged.last_text_of(&folder.name_of(&file))
        {
            records.insert(file, text);
        }
    }
    records
}

/// The versions of a file, if it is still in conflict.
fn conflict_in(folder: &Folder, file: &RelPath, unmerged: &Unmerged) -> Result<Option<Sides>> {
    let Ok(Some(text)) = folder.read_text(file) else {
        return Ok(None);
    };
    let Some(in_git) = unmerged.sides_of(&folder.name_of(file))? else {
        // A listing may well show what a conflict looks like.
        let is_marked = !is_page(file) || Page::parse(&text).conflict_marker().is_some();
        return Ok((is_marked && conflict::is_in(&text)).then(|| Sides::of_marked(&text)));
    };
    // Putting one branch's version in its place resolves nothing. After a compile it does, since
    // that is how a person chooses between two edits, and since a compile's result can be one too.
    let is_in_place = |side: &String| side.lines().eq(text.lines());
    if is_in_place(&in_git.ours) || is_in_place(&in_git.theirs) {
        return Ok((!unmerged.was_resolved()).then_some(in_git));
    }
    Ok(in_git.behind(&text))
}

struct Resolver<'a> {
    folder: &'a Folder,
    resolutions: BTreeMap<RelPathBuf, OnConflict>,
    /// The new text of each file so far.
    texts: BTreeMap<RelPathBuf, String>,
    warnings: Vec<Diagnostic>,
}

impl Resolver<'_> {
    fn resolve(&mut self, file: &RelPath, sides: &Sides) -> Result<()> {
        let text = if is_page(file) {
            self.resolve_page(file, sides)?
        } else {
            merge_other(file, sides)?
        };
        self.texts.insert(file.to_owned(), text);
        Ok(())
    }

    fn resolve_page(&mut self, path: &RelPath, sides: &Sides) -> Result<String> {
        let record_file = lock::record_file(path);
        let record = match self.texts.get(&record_file) {
            Some(resolved) => Some(lock::decode_record(resolved.as_bytes())?),
            None => self.folder.read_record(path)?,
        };
        let known = record.iter().flat_map(Record::known_blocks);
        let authors = Authors::Known {
            record: record.as_ref(),
            known_digests: &known.map(|block| block.digest).collect(),
            location: self.folder.location(path),
            on_two_edits: match self.resolutions.get(path) {
                Some(OnConflict::KeepEdit) => OnTwoEdits::KeepBoth,
                Some(OnConflict::DropEdit) => OnTwoEdits::DropBoth,
                _ => OnTwoEdits::Mark,
            },
        };
        let merged = page::merge(sides, authors);
        for message in merged.warnings {
            let warning = Diagnostic::warning(REVIEW_EDIT, message);
            self.warnings
                .push(warning.in_file(self.folder.name_of(path)));
        }
        if let Some(mut record) = record
            && !merged.overruled.is_empty()
        {
            for (later, earlier) in merged.overruled {
                record.revert(later, earlier);
            }
            self.texts.insert(record_file, record.encode());
        }
        Ok(merged.text)
    }
}

/// Merges any file of the wiki that is no page.
fn merge_other(file: &RelPath, sides: &Sides) -> Result<String> {
    if file == TERMS_FILE {
        terms::merge(sides)
    } else if file == MANIFEST_FILE {
        let manifests = sides.map(|text| lock::decode_manifest(text.as_bytes()));
        Ok(merge_manifests(&manifests.transpose()?).encode())
    } else if lock::page_of(file).is_some() {
        let records = sides.map(|text| lock::decode_record(text.as_bytes()));
        let Sides { ours, theirs, .. } = records.transpose()?;
        Ok(Record::union([&ours, &theirs])?.encode())
    } else {
        Ok(lists::merge_text(sides))
    }
}

fn merge_manifests(sides: &Sides<Manifest>) -> Manifest {
    fn merge<T: Ord + Clone + std::hash::Hash>(sets: Sides<&BTreeSet<T>>) -> BTreeSet<T> {
        let lists = sets.map(|set| Vec::from_iter(set.iter().cloned()));
        lists::merge(&lists, T::clone).into_iter().collect()
    }
    Manifest {
        paths: merge(sides.map(|it| &it.paths)),
        discovered: merge(sides.map(|it| &it.discovered)),
        formats: merge(sides.map(|it| &it.formats)),
        code: merge(sides.map(|it| &it.code)),
        purged: merge(sides.map(|it| &it.purged)),
    }
}
