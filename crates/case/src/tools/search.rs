//! The `search` tool.

use std::{collections::BTreeMap, fmt::Write, path::Path};

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::refused;
use crate::{Repository, Symbol, outline, triage::Role, window::clip};

const MAX_LINES: usize = 200;
const LINES_A_FILE: usize = 20;
const MAX_NAMES: usize = 15;
/// Naming the definition around a line takes a parse of its file.
const OUTLINED_FILES: usize = 12;
/// Up to so many hits are shown with the lines around them, which often spares a read.
const FEW_HITS: usize = 6;
const LINES_AROUND: u32 = 3;
const LINE_BYTES: usize = 200;

struct Hits<'a> {
    role: Role,
    path: &'a str,
    total: usize,
    lines: Vec<(u32, String)>,
}

/// Source comes before tests, and those before vendored or generated files.
pub(crate) fn search(repository: &Repository, query: &str, within: &str) -> String {
    if let Err(refusal) = repository.admit(Path::new(within)) {
        return refused(refusal);
    }
    let mut files = repository.files();
    files.retain(|file| Path::new(file).starts_with(within));
    if files.is_empty() {
        return "There is no file at that path.".to_owned();
    }
    // The plain text is tried first, since `f(x)` and `a.b[0]` are valid expressions that mean something else.
    let readings = [regex::escape(query), query.to_owned()];
    let has_capitals = query.contains(char::is_uppercase);
    let compile = |pattern: &String| {
        RegexBuilder::new(pattern)
            .case_insensitive(!has_capitals)
            .multi_line(true)
            .crlf(true)
            .build()
            .ok()
    };
    let mut expressions = readings
        .iter()
        .take(if readings[0] == readings[1] { 1 } else { 2 })
        .filter_map(compile);
    let found = expressions.find_map(|expression| matches(repository, &files, &expression));
    found.unwrap_or_else(|| {
        "Nothing matches. A query is matched against one line at a time.".to_owned()
    })
}

fn matches(repository: &Repository, files: &[String], expression: &Regex) -> Option<String> {
    let mut hits: Vec<Hits<'_>> = files
        .par_iter()
        .filter_map(|path| hits_in(repository, path, expression))
        .collect();
    hits.sort_by_key(|hits| (hits.role, hits.path));
    let names: Vec<&str> = files
        .iter()
        .filter(|path| expression.is_match(path))
        .take(MAX_NAMES)
        .map(String::as_str)
        .collect();
    if hits.is_empty() && names.is_empty() {
        return None;
    }

    let total: usize = hits.iter().map(|hits| hits.total).sum();
    let mut text = format!("Lines: {total}. Files: {}.\n", hits.len());
    if !names.is_empty() {
        let _ = writeln!(text, "Matching file names: {}", names.join(", "));
    }
    let mut room = MAX_LINES;
    for (index, file) in hits.iter().enumerate() {
        if room == 0 {
            let _ = writeln!(
                text,
                "\n{} more files; narrow the query or the path.",
                hits.len() - index
            );
            break;
        }
        let source = repository
            .text(file.path)
            .filter(|_| index < OUTLINED_FILES);
        let source = source.unwrap_or_default();
        let around: Vec<&str> = source.lines().filter(|_| total <= FEW_HITS).collect();
        let shown = &file.lines[..file.lines.len().min(if hits.len() == 1 {
            room
        } else {
            room.min(LINES_A_FILE)
        })];
        write_file(
            &mut text,
            file,
            shown,
            &outline(file.path, &source),
            &around,
        );
        room -= shown.len();
    }
    Some(text)
}

/// `source` is the file's lines, if those around each hit are to be shown.
fn write_file(
    text: &mut String,
    file: &Hits<'_>,
    shown: &[(u32, String)],
    symbols: &[Symbol],
    source: &[&str],
) {
    let _ = writeln!(text, "\n{}", file.path);
    let mut lines = BTreeMap::new();
    let near = shown
        .iter()
        .flat_map(|(number, _)| number.saturating_sub(LINES_AROUND).max(1)..=number + LINES_AROUND);
    for (number, line) in near.filter_map(|number| Some((number, source.get(number as usize - 1)?)))
    {
        lines.insert(number, format!("- {}", clip(line.trim(), LINE_BYTES)));
    }
    let mut previous = None;
    for (number, line) in shown {
        let name = Symbol::innermost(symbols, *number).map(|symbol| &symbol.name);
        let within = name
            .filter(|_| name != previous)
            .map(|name| format!(" (in {name})"));
        lines.insert(*number, format!("{}: {line}", within.unwrap_or_default()));
        previous = name;
    }
    text.extend(
        lines
            .iter()
            .map(|(number, line)| format!("{number}{line}\n")),
    );
    if file.total > shown.len() {
        let _ = writeln!(text, "and {} more", file.total - shown.len());
    }
}

fn hits_in<'a>(repository: &Repository, path: &'a str, expression: &Regex) -> Option<Hits<'a>> {
    let text = repository
        .text(path)
        .filter(|text| expression.is_match(text))?;
    let mut found = text
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some((number, line, expression.find(line)?.start())));
    let shown = |(number, line, at): (u32, &str, usize)| {
        let start = if line.len() > LINE_BYTES {
            line.floor_char_boundary(at.saturating_sub(LINE_BYTES / 4))
        } else {
            0
        };
        (number, clip(line[start..].trim(), LINE_BYTES))
    };
    let lines: Vec<_> = found.by_ref().take(MAX_LINES).map(shown).collect();
    (!lines.is_empty()).then(|| Hits {
        role: Role::of(path),
        path,
        total: lines.len() + found.count(),
        lines,
    })
}
