//! `guard snapshots` and `guard undo`.

use diagnostic::Result;
use guard::{Guard, SkippedFile, Snapshot, Surroundings, Undone};
use serde::Serialize;

use crate::{
    Outcome, environment,
    terminal::{Terminal, count},
};

/// How many of a snapshot's files the text names. The JSON has all.
const FILES_SHOWN: usize = 10;

/// What `guard snapshots` prints.
#[derive(Serialize)]
struct Listing {
    snapshots: Vec<Snapshot>,
}

pub(super) fn list(guard: &Guard<'_>, terminal: &Terminal) -> Result<Outcome> {
    let listing = Listing {
        snapshots: guard.snapshots()?,
    };
    terminal.show(&listing, || {
        if listing.snapshots.is_empty() {
            return vec!["This project has no snapshot.".to_owned()];
        }
        let around = guard.surroundings();
        listing
            .snapshots
            .iter()
            .flat_map(|snapshot| describe(snapshot, &around))
            .collect()
    });
    Ok(Outcome::Done)
}

pub(super) fn undo(
    guard: &Guard<'_>,
    arguments: &[String],
    terminal: &Terminal,
) -> Result<Outcome> {
    let undone = guard.undo(arguments, environment::clock())?;
    terminal.show(&undone, || describe_undo(&undone, &guard.surroundings()));
    Ok(Outcome::done_if(undone.skipped.is_empty()))
}

fn describe(snapshot: &Snapshot, around: &Surroundings<'_>) -> Vec<String> {
    let mut lines = vec![format!(
        "{}  {}  before: {}",
        snapshot.id, snapshot.at, snapshot.before
    )];
    for file in snapshot.files.iter().take(FILES_SHOWN) {
        lines.push(format!("    saved      {}", around.show(&file.path)));
    }
    if snapshot.files.len() > FILES_SHOWN {
        lines.push(format!(
            "    saved      {} more",
            snapshot.files.len() - FILES_SHOWN
        ));
    }
    for file in describe_skipped(&snapshot.skipped, snapshot.more_skipped, around) {
        lines.push(format!("    not saved  {file}"));
    }
    lines
}

/// Each file with its reason, and then the number of those that have no entry.
fn describe_skipped(files: &[SkippedFile], more: usize, around: &Surroundings<'_>) -> Vec<String> {
    let mut lines: Vec<String> = files
        .iter()
        .map(|file| format!("{}: {}", around.show(&file.path), file.reason.in_words()))
        .collect();
    if more > 0 {
        lines.push(format!("{more} more"));
    }
    lines
}

fn describe_undo(undone: &Undone, around: &Surroundings<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for path in &undone.restored {
        lines.push(format!("restored      {}", around.show(path)));
    }
    for file in describe_skipped(&undone.skipped, 0, around) {
        lines.push(format!("not restored  {file}"));
    }
    for file in describe_skipped(&undone.never_saved, undone.more_never_saved, around) {
        lines.push(format!("never saved   {file}"));
    }
    let restored = count(undone.restored.len(), "file");
    lines.push(format!(
        "{restored} restored from {}, {} already as saved.",
        undone.id,
        undone.unchanged.len()
    ));
    if let Some(id) = &undone.saved {
        lines.push(format!(
            "What that replaced comes back with `beleg guard undo {id}`."
        ));
    }
    lines
}
