//! The files that a text points to outright: by stack frame, path, URL or module name.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use super::{
    File, Role,
    clues::{Clue, Findings, Signal, excerpt},
    frames::{Frame, traces},
    lines::{Part, parts},
    locate::Locator,
    pattern,
};
use crate::repository::Repository;

// These bound the look-ups and reads that a long log can cause.
const MAX_TRACES: usize = 20;
const MAX_FRAMES: usize = 100;
const MAX_MENTIONS: usize = 500;

/// What is left of a frame whose function the file lacks: it may have been renamed or minified.
const WITHOUT_FUNCTION: f64 = 0.3;

/// A module is often named only because an example imports it.
const MODULE: f64 = 0.5;
const IMPORTED_MODULE: f64 = 0.2;

static PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?<path>[\w@.~/\\-]*\w\.[a-zA-Z][a-zA-Z0-9]{0,9})(?-u:\b)((#L|:)(?<line>[0-9]+))?")
});
static DOTTED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)[A-Za-z_]\w*((\.|::)[A-Za-z_]\w*){1,12}"));

/// The nearer a file is to where a trace ends, the stronger its clue.
pub(super) fn by_frames(
    text: &str,
    repository: &Repository,
    files: &[File],
    locator: &Locator,
) -> Findings {
    let mut findings = Findings::new();
    for trace in traces(text).into_iter().take(MAX_TRACES) {
        let mut nearer_files = BTreeSet::new();
        for frame in trace.iter().take(MAX_FRAMES) {
            let depth = nearer_files.len();
            for (file, certainty) in locator.path(&frame.path) {
                if nearer_files.contains(&file) {
                    continue;
                }
                let text = repository.text(&files[file].path).unwrap_or_default();
                // The function tells a file from its namesakes, in this project and in others.
                let is_plausible = frame
                    .function
                    .as_ref()
                    .is_none_or(|name| text.contains(name));
                let certainty = if is_plausible {
                    certainty
                } else {
                    certainty * WITHOUT_FUNCTION
                };
                let clue = frame_clue(frame, depth, certainty);
                findings.push((
                    file,
                    clue.at(line_now(frame, &text), frame.function.as_deref()),
                ));
                if files[file].role == Role::Source && certainty > 0.5 {
                    nearer_files.insert(file);
                }
            }
        }
    }
    findings
}

/// The trace may be of another version, so the line that it repeats counts for more than its number.
fn line_now(frame: &Frame, text: &str) -> Option<u32> {
    let same = text
        .lines()
        .zip(1_u32..)
        .filter(|(line, _)| !frame.below.is_empty() && line.trim() == frame.below);
    same.map(|(_, number)| number)
        .min_by_key(|number| number.abs_diff(frame.line.unwrap_or_default()))
        .or(frame.line)
}

fn frame_clue(frame: &Frame, depth: usize, certainty: f64) -> Clue {
    let place = if depth == 0 {
        "innermost in the trace"
    } else {
        "in the trace"
    };
    let reason = frame
        .function
        .as_ref()
        .map_or(place.to_owned(), |name| format!("{place}, in `{name}`"));
    Clue::new(Signal::Frame, certainty / (1.0 + depth as f64), reason)
}

pub(super) fn by_mentions(text: &str, locator: &Locator) -> Findings {
    let mut lines = parts(text);
    lines.retain(|(_, part)| *part != Part::Trace);
    let paths = lines
        .iter()
        .flat_map(|(line, _)| PATH.captures_iter(line))
        .map(|found| {
            let line = found
                .name("line")
                .and_then(|digits| digits.as_str().parse().ok());
            (
                locator.path(&found["path"]),
                Clue::new(Signal::Mention, 1.0, "the report names it").at(line, None),
            )
        });
    let names = lines.iter().flat_map(|(line, part)| {
        DOTTED_NAME
            .find_iter(line)
            .map(move |name| (name.as_str(), *part))
    });
    let modules = names.map(|(name, part)| {
        let names: Vec<_> = name
            .split(['.', ':'])
            .filter(|name| !name.is_empty())
            .collect();
        let strength = if part == Part::Import {
            IMPORTED_MODULE
        } else {
            MODULE
        };
        (
            locator.module(&names),
            Clue::new(
                Signal::Mention,
                strength,
                format!("the report names `{}`", excerpt(name)),
            ),
        )
    });
    let mut findings = Findings::new();
    for (matches, clue) in paths.take(MAX_MENTIONS).chain(modules.take(MAX_MENTIONS)) {
        for (file, certainty) in matches {
            findings.push((
                file,
                Clue {
                    strength: clue.strength * certainty,
                    ..clue.clone()
                },
            ));
        }
    }
    findings
}
