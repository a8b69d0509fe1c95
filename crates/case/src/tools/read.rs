//! The `read` and `outline` tools, which each look at one file or folder.

use std::{collections::BTreeSet, path::Path};

use code::Symbol;

use super::{Output, refused};
use crate::repository::{Content, Refusal, Repository};

/// A read starts a little before its line, to show a signature or a comment above that.
const LINES_BEFORE: usize = 8;
// These limits keep one result from filling the model's window.
const MAX_LINES: usize = 600;
const MAX_INDENTS: usize = 8;
const MAX_FOLDER_ENTRIES: usize = 300;
const MAX_NAMESAKES: usize = 10;

/// Stands between a line's number and its text.
const SEPARATOR: char = '|';

/// The file's numbered lines, from just before `line` on.
pub(super) fn read(repository: &Repository, path: &str, line: u32) -> Output {
    show_file(repository, path, |text| numbered_lines(path, text, line))
}

/// The file's definitions, each with its lines and its signature.
pub(super) fn outline(repository: &Repository, path: &str) -> Output {
    show_file(repository, path, |text| definitions(path, text))
}

/// Turns the output of `read` back into the text as it stands in the file.
pub(crate) fn without_line_numbers(output: &str) -> String {
    output
        .split_inclusive('\n')
        .map(|line| line.split_once(SEPARATOR).map_or(line, |(_, text)| text))
        .collect()
}

/// The number of the line on which `quote` starts, in the output of `read`.
pub(crate) fn line_of(quote: &str, output: &str) -> Option<u32> {
    let numbered: Vec<(&str, &str)> = output
        .lines()
        .filter_map(|line| line.split_once(SEPARATOR))
        .collect();
    let quoted: Vec<&str> = quote.trim().lines().map(str::trim).collect();
    for candidate in numbered.windows(quoted.len().max(1)) {
        let mut pairs = candidate.iter().zip(&quoted);
        if pairs.all(|((_, line), quoted_line)| line.contains(quoted_line)) {
            let (number, _) = candidate[0];
            return number.parse().ok();
        }
    }
    None
}

/// Shows a file's text by `show`. For a folder it lists the entries, and for anything else that
/// has no text it gives a short note.
fn show_file(repository: &Repository, path: &str, show: impl FnOnce(&str) -> String) -> Output {
    let content = repository.read(path);
    let text = match &content {
        Ok(Content::Text(text)) => show(text.trim_start_matches('\u{FEFF}')),
        Ok(note) => format!("This is {note}."),
        Err(Refusal::NotAFile) => folder_entries(repository, path),
        Err(Refusal::Missing) => missing_file(repository, path),
        Err(refusal) => refused(*refusal),
    };
    Output {
        text,
        basis: content.ok().map(|content| content.digest()),
        passed: None,
    }
}

fn numbered_lines(path: &str, text: &str, line: u32) -> String {
    let total = text.lines().count();
    if line as usize > total {
        return format!("The file has {total} lines.");
    }
    let first = (line as usize).saturating_sub(LINES_BEFORE).max(1);
    let last = (first + MAX_LINES - 1).min(total);

    let mut output = format!("Lines {first} to {last} of {total}");
    let symbols = code::outline(path, text);
    if let Some(symbol) = Symbol::innermost(&symbols, line) {
        output += &format!(
            "; line {line} is in {}, lines {} to {}",
            symbol.name, symbol.first_line, symbol.last_line
        );
    }
    output += ".\n";
    for (number, text) in (first..=last).zip(text.lines().skip(first - 1)) {
        output += &format!("{number}{SEPARATOR}{text}\n");
    }
    output
}

fn definitions(path: &str, text: &str) -> String {
    let symbols = code::outline(path, text);
    let mut output = format!(
        "{} lines, {} definitions.\n",
        text.lines().count(),
        symbols.len()
    );
    for symbol in symbols {
        let indent = "  ".repeat(symbol.depth.min(MAX_INDENTS));
        output += &format!(
            "{indent}{}-{} {}\n",
            symbol.first_line, symbol.last_line, symbol.signature
        );
    }
    output
}

/// Says that there is no such file. Models often guess the folder wrong, so this also lists the
/// files of that name.
fn missing_file(repository: &Repository, path: &str) -> String {
    let name = Path::new(path).file_name();
    let mut namesakes = repository.files();
    namesakes.retain(|file| Path::new(file).file_name() == name);
    namesakes.truncate(MAX_NAMESAKES);

    let mut output = refused(Refusal::Missing);
    if !namesakes.is_empty() {
        output += &format!(" Files of that name:\n{}", namesakes.join("\n"));
    }
    output
}

/// The files and subfolders directly inside `folder`. A subfolder's name ends with a slash.
fn folder_entries(repository: &Repository, folder: &str) -> String {
    let prefix = if folder.is_empty() {
        String::new()
    } else {
        format!("{folder}/")
    };
    let files = repository.files();
    let entries: BTreeSet<&str> = files
        .iter()
        .filter_map(|file| file.strip_prefix(&prefix))
        .filter_map(|inside| inside.split_inclusive('/').next())
        .collect();
    if entries.is_empty() {
        return refused(Refusal::NotAFile);
    }
    let listed: Vec<&str> = entries.iter().take(MAX_FOLDER_ENTRIES).copied().collect();
    format!(
        "A folder with {} entries:\n{}",
        entries.len(),
        listed.join("\n")
    )
}
