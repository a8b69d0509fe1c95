//! The tools. Each reads through `Repository`, and gives a text even where it has to refuse.

pub(crate) mod patch;
mod search;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, fmt::Write, path::Path};

use crate::{Commit, Content, Refusal, Repository, Symbol, outline, window::clip};

pub(crate) use self::search::search;

const LINES_BEFORE: usize = 8;
const LINES_READ: usize = 600;
const LISTED_FILES: usize = 300;
const LISTED_COMMITS: usize = 20;
const COMMITS_WITH_DIFF: usize = 5;
const DIFF_BYTES: usize = 6_000;

pub(crate) fn refused(refusal: Refusal) -> String {
    format!("Nothing was read: {refusal}.")
}

pub(crate) fn read(repository: &Repository, path: &str, line: u32) -> String {
    let text = match text_of(repository, path) {
        Ok(text) => text,
        Err(note) => return note,
    };
    let total = text.lines().count();
    if line as usize > total {
        return format!("The file has {total} lines.");
    }
    let first = (line as usize).saturating_sub(LINES_BEFORE).max(1);
    let last = (first + LINES_READ - 1).min(total);
    let symbols = outline(path, &text);
    let around = Symbol::innermost(&symbols, line);
    let within = around.map(|symbol| {
        format!(
            "; line {line} is in {}, lines {} to {}",
            symbol.name, symbol.first_line, symbol.last_line
        )
    });
    let lines = text
        .lines()
        .zip(1..)
        .take(last)
        .skip(first - 1)
        .map(|(text, number)| format!("{number}|{text}\n"));
    format!(
        "Lines {first} to {last} of {total}{}.\n{}",
        within.unwrap_or_default(),
        lines.collect::<String>()
    )
}

/// The text of a `read`, as it stands in the file.
pub(crate) fn without_line_numbers(text: &str) -> String {
    text.split_inclusive('\n')
        .map(|line| line.split_once('|').map_or(line, |(_, text)| text))
        .collect()
}

/// The number of the line on which `quote` starts, in the text of a `read`.
pub(crate) fn line_of(quote: &str, text: &str) -> Option<u32> {
    let lines: Vec<(&str, &str)> = text
        .lines()
        .filter_map(|line| line.split_once('|'))
        .collect();
    let wanted: Vec<&str> = quote.trim().lines().map(str::trim).collect();
    let holds = |run: &&[(&str, &str)]| {
        run.iter()
            .zip(&wanted)
            .all(|((_, line), wanted)| line.contains(wanted))
    };
    lines.windows(wanted.len().max(1)).find(holds)?[0]
        .0
        .parse()
        .ok()
}

pub(crate) fn outline_of(repository: &Repository, path: &str) -> String {
    let text = match text_of(repository, path) {
        Ok(text) => text,
        Err(note) => return note,
    };
    let symbols = outline(path, &text);
    let mut listing = format!(
        "{} lines, {} definitions.\n",
        text.lines().count(),
        symbols.len()
    );
    for symbol in symbols {
        let _ = writeln!(
            listing,
            "{}{}-{} {}",
            "  ".repeat(symbol.depth.min(8)),
            symbol.first_line,
            symbol.last_line,
            symbol.signature
        );
    }
    listing
}

pub(crate) fn history(repository: &Repository, path: &str) -> String {
    let history = repository.history();
    let commits = match history.of_path(path, LISTED_COMMITS) {
        Ok(commits) if commits.is_empty() => {
            return "No commit that leads to HEAD has changed it.".to_owned();
        }
        Ok(commits) => commits,
        Err(refusal) => return refused(refusal),
    };
    let title = |commit: &Commit| {
        format!(
            "{} {} {}\n",
            commit.short_id(),
            commit.date,
            clip(commit.subject(), 200)
        )
    };
    let mut text: String = commits.iter().map(title).collect();
    for commit in commits.iter().take(COMMITS_WITH_DIFF) {
        if let Some(diff) = history.diff(commit, path) {
            let _ = write!(
                text,
                "\ncommit {}\n{}\n{}\n",
                commit.short_id(),
                clip(&commit.message, DIFF_BYTES / 4),
                clip(&diff, DIFF_BYTES)
            );
        }
    }
    text
}

/// A file's text, or what to show instead: a folder's files, or a short note.
fn text_of(repository: &Repository, path: &str) -> Result<String, String> {
    match repository.read(path) {
        Ok(Content::Text(text)) => Ok(text.trim_start_matches('\u{FEFF}').to_owned()),
        Ok(note) => Err(format!("This is {note}.")),
        Err(Refusal::NotAFile) => Err(listing(repository, path)),
        Err(Refusal::Missing) => {
            let name = Path::new(path).file_name();
            let namesakes: Vec<_> = repository
                .files()
                .into_iter()
                .filter(|file| Path::new(file).file_name() == name)
                .take(10)
                .collect();
            let hint = (!namesakes.is_empty())
                .then(|| format!(" Files of that name:\n{}", namesakes.join("\n")));
            Err(refused(Refusal::Missing) + &hint.unwrap_or_default())
        }
        Err(refusal) => Err(refused(refusal)),
    }
}

fn listing(repository: &Repository, folder: &str) -> String {
    let files = repository.files();
    let inside = files.iter().filter_map(|file| {
        if folder.is_empty() {
            Some(&**file)
        } else {
            file.strip_prefix(folder)?.strip_prefix('/')
        }
    });
    let names: BTreeSet<&str> = inside
        .filter_map(|rest| rest.split_inclusive('/').next())
        .collect();
    if names.is_empty() {
        return refused(Refusal::NotAFile);
    }
    let listed: Vec<_> = names.iter().take(LISTED_FILES).copied().collect();
    format!(
        "A folder with {} entries:\n{}",
        names.len(),
        listed.join("\n")
    )
}
