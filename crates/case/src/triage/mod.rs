//! Ranks the files that a bug report most likely points to, with no model and no index.
//!
//! Each module turns one kind of evidence into clues, and `clues` holds all their weights. Cheap
//! evidence is gathered for every file; only the leaders are then parsed and looked at closely.

mod bm25;
mod clues;
mod definitions;
mod frames;
mod hints;
mod history;
mod lines;
mod locate;
mod messages;
mod places;
mod report;
mod scan;
mod shortlist;
mod survey;
mod terms;
#[cfg(test)]
mod tests;

use regex::Regex;

use self::{
    clues::{Clues, Findings, Signal, best},
    hints::Hints,
    history::Past,
    locate::Locator,
    report::Report,
    scan::Scan,
};
use crate::{journal::Suspect, repository::Repository};
use code::Role;

const SUSPECTS: usize = 10;
const SHORTLIST: usize = 25;

/// Text that may bear on the report, such as a wiki page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The whole text.
    pub text: String,
    /// What `why` calls it.
    pub origin: String,
}

/// The modules know a file by its index in the sorted list of these.
struct File {
    path: String,
    role: Role,
    /// Empty if the file was not read.
    scan: Scan,
    clues: Clues,
}

impl File {
    fn new(path: String) -> Self {
        Self {
            role: Role::of(&path),
            path,
            scan: Scan::default(),
            clues: Clues::default(),
        }
    }
}

/// The best ten files, best first; fewer if fewer have anything to do with the report.
pub fn triage(repository: &Repository, report: &str, hints: &[Hint]) -> Vec<Suspect> {
    let (report, hints) = (&Report::new(report), &Hints::new(hints));
    let (mut files, past) = rayon::join(
        || survey::read(repository, report),
        || Past::read(repository.history(), report),
    );

    let model = survey::model(report, &files);
    let locator = Locator::new(&files);
    let first_look = [
        survey::by_text(report, &files, &model),
        survey::by_name(report, &files),
        places::by_frames(&report.text, repository, &files, &locator),
        places::by_mentions(&report.text, &locator),
        definitions::by_definitions(report, &files),
        messages::by_phrases(&files),
        past.findings(&files),
        hints.by_paths(repository, &files, &locator),
    ];
    note(&mut files, first_look);

    let shortlist = shortlist::open(
        repository,
        &files,
        &leaders(&files, 0..files.len(), SHORTLIST),
    );
    for candidate in &shortlist {
        let file = &mut files[candidate.file];
        file.scan.defined.extend(candidate.defined(report));
        // The close look judges these two anew, from outlines and strings.
        file.clues.forget(Signal::Definition);
        file.clues.forget(Signal::Message);
    }
    let close_look = [
        shortlist::by_symbols(report, &files, &model, &shortlist),
        definitions::by_definitions(report, &files),
        definitions::by_members(report, &shortlist),
        messages::by_strings(report, &files, &shortlist),
        hints.by_names(&shortlist),
    ];
    note(&mut files, close_look);

    let suspect = |index: usize| {
        let File { path, clues, .. } = &files[index];
        let (symbol, line) = shortlist
            .iter()
            .find(|candidate| candidate.file == index)?
            .place(clues);
        Some(Suspect {
            path: path.clone(),
            symbol,
            line,
            why: clues.why(),
        })
    };
    let shortlisted = shortlist.iter().map(|candidate| candidate.file);
    leaders(&files, shortlisted, SUSPECTS)
        .into_iter()
        .filter_map(suspect)
        .collect()
}

fn note(files: &mut [File], findings: impl IntoIterator<Item = Findings>) {
    findings
        .into_iter()
        .flatten()
        .for_each(|(file, clue)| files[file].clues.add(clue));
}

fn leaders(files: &[File], among: impl Iterator<Item = usize>, limit: usize) -> Vec<usize> {
    let scored = among.map(|index| {
        (
            index,
            files[index].clues.score() * role_weight(files[index].role),
        )
    });
    best(scored, limit)
        .into_iter()
        .map(|(index, _)| index)
        .collect()
}

/// Compiles one of this module's own patterns, in which `\w` is ASCII: that compiles far faster.
fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\w", "[0-9A-Za-z_]")).expect("a built-in pattern is valid")
}

/// How much of a file's score counts. Most fixes change source, and hardly any a derived file.
fn role_weight(role: Role) -> f64 {
    match role {
        Role::Source => 1.0,
        Role::Resource => 0.6,
        Role::Companion => 0.4,
        Role::Derived => 0.2,
    }
}
