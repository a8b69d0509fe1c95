//! Reads the whole repository once, and compares each file's text and name with the report.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{
    File, Role,
    bm25::Bm25,
    clues::{Clue, Findings, Signal, best},
    report::Report,
    scan::{Scan, Scanner},
};
use crate::repository::{Content, Repository};

/// Source is always read. Of other files, in the order of their roles, about this much is.
const MAX_OTHER_BYTES: usize = 4 << 20;
const FILES_PER_BATCH: usize = 100;

/// A larger file that is not source is data, whose words say nothing.
const MAX_RESOURCE_BYTES: usize = 200 << 10;

/// A file further down one list cannot make up for it elsewhere.
const MAX_MATCHES: usize = 500;

/// The part of the text match that the title alone decides, however long the rest of the report is.
const TITLE_SHARE: f64 = 1.0 / 3.0;

/// Every file, with its role and its scan.
pub(super) fn read(repository: &Repository, report: &Report) -> Vec<File> {
    let mut files: Vec<_> = repository.files().into_iter().map(File::new).collect();
    let (mut sources, mut others): (Vec<_>, Vec<_>) =
        files.iter_mut().partition(|file| file.role == Role::Source);
    others.sort_by_key(|file| file.role);
    // One scanner a thread, kept to the end, because a scanner gets faster as it goes.
    let mut scanners: Vec<_> = (0..rayon::current_num_threads())
        .map(|_| Scanner::new(report))
        .collect();
    scan_all(repository, &mut scanners, &mut sources);
    let mut bytes = 0;
    for batch in others.chunks_mut(FILES_PER_BATCH) {
        bytes += scan_all(repository, &mut scanners, batch);
        if bytes > MAX_OTHER_BYTES {
            break;
        }
    }
    files
}

fn scan_all(repository: &Repository, scanners: &mut [Scanner], files: &mut [&mut File]) -> usize {
    let waiting = Mutex::new(files.iter_mut());
    let next = || waiting.lock().ok()?.next();
    let work = |scanner: &mut Scanner| -> usize {
        std::iter::from_fn(next)
            .map(|file| scan(repository, scanner, file))
            .sum()
    };
    scanners.par_iter_mut().map(work).sum()
}

/// Gives the number of bytes read.
fn scan(repository: &Repository, scanner: &mut Scanner, file: &mut File) -> usize {
    let text = match repository.read(&file.path) {
        Ok(Content::Text(text)) => text,
        Ok(Content::Binary { bytes }) => return bytes as usize,
        Ok(Content::Huge { .. }) | Err(_) => return 0,
    };
    file.role = file.role.refined_by(&text);
    if file.role == Role::Source || text.len() <= MAX_RESOURCE_BYTES {
        file.scan = scanner.scan(&text);
    }
    text.len()
}

/// Rarity is judged by source alone: tests and manuals repeat the very words that reports use.
pub(super) fn model(report: &Report, files: &[File]) -> Bm25 {
    let leading = files
        .iter()
        .filter(|file| file.scan.length > 0)
        .map(|file| file.role)
        .min();
    Bm25::new(
        report,
        files
            .iter()
            .filter(|file| Some(file.role) == leading)
            .map(|file| &file.scan),
    )
}

pub(super) fn by_text(report: &Report, files: &[File], model: &Bm25) -> Findings {
    let title = model.for_title(report);
    let by_whole = shares_of_leader(files, |file| model.score(&files[file].scan));
    let by_title = shares_of_leader(files, |file| title.score(&files[file].scan));
    let blend = |file: usize| (1.0 - TITLE_SHARE) * by_whole[file] + TITLE_SHARE * by_title[file];
    let clue = |(file, strength): (usize, f64)| {
        let words = model.best_words(&files[file].scan, report);
        (
            file,
            Clue::new(Signal::Text, strength, format!("shares the words {words}")),
        )
    };
    strongest(files, blend).map(clue).collect()
}

pub(super) fn by_name(report: &Report, files: &[File]) -> Findings {
    let mut scanner = Scanner::new(report);
    let scan_name = |file: &File| match file.scan.length {
        0 => Scan::default(),
        _ => scanner.scan(
            file.path
                .rsplit_once('.')
                .map_or(&file.path, |(stem, _)| stem),
        ),
    };
    let names: Vec<_> = files.iter().map(scan_name).collect();
    let sources = names
        .iter()
        .zip(files)
        .filter(|(_, file)| file.role == Role::Source);
    let model = Bm25::new(report, sources.map(|(name, _)| name));
    let clue = |(file, strength): (usize, f64)| {
        let words = model.best_words(&names[file], report);
        (
            file,
            Clue::new(Signal::FileName, strength, format!("its path has {words}")),
        )
    };
    strongest(files, |file| model.score(&names[file]))
        .map(clue)
        .collect()
}

/// Each file's score as a share of the best, which a test or a manual cannot easily set.
fn shares_of_leader(files: &[File], score: impl Fn(usize) -> f64) -> Vec<f64> {
    let scores: Vec<_> = (0..files.len()).map(score).collect();
    let weighted = scores
        .iter()
        .zip(files)
        .map(|(score, file)| score * super::role_weight(file.role));
    let leader = weighted.fold(f64::MIN_POSITIVE, f64::max);
    scores
        .into_iter()
        .map(|score| (score / leader).min(1.0))
        .collect()
}

fn strongest(files: &[File], score: impl Fn(usize) -> f64) -> impl Iterator<Item = (usize, f64)> {
    let shares = shares_of_leader(files, score).into_iter().enumerate();
    let weighted =
        shares.map(|(file, share)| ((file, share), share * super::role_weight(files[file].role)));
    best(weighted, MAX_MATCHES)
        .into_iter()
        .map(|(strength, _)| strength)
}
