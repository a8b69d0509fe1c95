//! Ranks the files that a bug report most likely points to, with no model and no index.
//!
//! Each function called `by_…` turns one kind of evidence into clues, and the `clues` module holds
//! all their weights. The first pass gathers cheap clues for every file. The second pass parses
//! only the leading files, the shortlist, and looks at them closely.
//!
//! `bug_report` reduces the report to numbered terms, words and phrases, and `scan` notes which of
//! those a text shares. A file is known by its index in the one list of `RankedFile`s.

mod bm25;
mod bug_report;
mod clues;
mod definitions;
mod file;
mod frames;
mod hints;
mod history;
mod lines;
mod locate;
mod messages;
mod pattern;
mod places;
mod scan;
mod scores;
mod shortlist;
mod survey;
mod terms;
#[cfg(test)]
mod tests;

pub use self::hints::Hint;
use self::{
    bug_report::BugReport,
    clues::{FileClue, Signal},
    file::RankedFile,
    hints::ParsedHints,
    history::RelatedCommits,
    locate::Locator,
    scores::best,
    shortlist::Candidate,
};
use crate::{journal::Suspect, repository::Repository};

const MAX_SUSPECTS: usize = 10;
/// How many files the second pass parses. It is more than the suspects, since that pass reorders.
const SHORTLIST_LENGTH: usize = 25;

/// The ten likeliest files, best first, or fewer if fewer have anything to do with the report.
pub fn triage(repository: &Repository, report: &str, hints: &[Hint]) -> Vec<Suspect> {
    let report = &BugReport::new(report);
    let hints = ParsedHints::new(hints);
    let (mut files, commits) = rayon::join(
        || survey::scan_repository(repository, report),
        || RelatedCommits::read(repository.history(), report),
    );

    let bm25 = survey::bm25_of(report, &files);
    let locator = Locator::new(&files);
    let first_pass = [
        survey::by_text(report, &files, &bm25),
        survey::by_name(report, &files),
        places::by_frames(&report.text, repository, &files, &locator),
        places::by_mentions(&report.text, &locator),
        definitions::by_definitions(report, &files),
        messages::by_phrases(&files),
        commits.by_named_commits(&files),
        commits.by_similar_commits(&files),
        commits.by_recent_changes(&files),
        hints.by_paths(repository, &files, &locator),
    ];
    add_clues(&mut files, first_pass);

    let leading = best(
        files.iter().map(RankedFile::score).enumerate(),
        SHORTLIST_LENGTH,
    );
    let leading: Vec<usize> = leading.into_iter().map(|(file, _)| file).collect();
    let shortlist = shortlist::parse(repository, &files, &leading);
    log::debug!("triage parses {} of {} files", shortlist.len(), files.len());
    for candidate in &shortlist {
        let file = &mut files[candidate.file];
        file.scan.defined.extend(candidate.defined_words(report));
        // The second pass judges these two signals again, from outlines and string literals.
        file.clues.forget(Signal::Definition);
        file.clues.forget(Signal::Message);
    }
    let second_pass = [
        shortlist::by_symbols(report, &files, &bm25, &shortlist),
        definitions::by_definitions(report, &files),
        definitions::by_members(report, &shortlist),
        messages::by_strings(report, &files, &shortlist),
        hints.by_names(&shortlist),
    ];
    add_clues(&mut files, second_pass);

    let scored = shortlist
        .iter()
        .map(|candidate| (candidate, files[candidate.file].score()));
    best(scored, MAX_SUSPECTS)
        .into_iter()
        .map(|(candidate, _)| to_suspect(candidate, &files[candidate.file]))
        .collect()
}

fn add_clues(files: &mut [RankedFile], file_clues: impl IntoIterator<Item = Vec<FileClue>>) {
    for FileClue { file, clue } in file_clues.into_iter().flatten() {
        files[file].clues.add(clue);
    }
}

fn to_suspect(candidate: &Candidate, file: &RankedFile) -> Suspect {
    let place = candidate.place(&file.clues);
    Suspect {
        path: file.path.clone(),
        symbol: place.symbol.map(|symbol| symbol.name.clone()),
        line: place.line,
        why: file.clues.why(),
    }
}
