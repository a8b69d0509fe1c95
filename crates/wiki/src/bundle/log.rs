//! Reads, writes and checks `log.md`. It has entries by day, in an order that does not depend on
//! when or how they were made.

use std::{cmp::Reverse, collections::BTreeSet};

use diagnostic::Diagnostic;
use jiff::civil::Date;
use project::{RelPath, RelPathBuf, link};
use serde::{Deserialize, Serialize};

use crate::bundle::page::escape;

const NEW_FILE: &str = "# Log";
const COMMIT_PREFIX: &str = " at commit ";

/// What a compile did to a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    /// The page is new.
    Creation,
    /// The page follows a change in its sources.
    Update,
    /// A further source joined the page.
    Synthesis,
    /// No passage is left for the page, so it is deprecated.
    Orphan,
    /// The code that the page was about is gone, and so is the page.
    Removal,
    /// A person's edit conflicts with the sources.
    Hold,
    /// A deleted page came back as it was. The wiki knows nothing new, so this is not logged.
    Restoration,
    /// Only a model's words or a verification changed. The log must not depend on a model, so this
    /// is not logged.
    Wording,
}

impl Operation {
    const LOGGED: [Self; 6] = [
        Self::Creation,
        Self::Update,
        Self::Synthesis,
        Self::Orphan,
        Self::Removal,
        Self::Hold,
    ];

    /// What the log calls it.
    fn name(self) -> &'static str {
        match self {
            Self::Creation => "Creation",
            Self::Update => "Update",
            Self::Synthesis => "Synthesis",
            Self::Orphan => "Orphan",
            Self::Removal => "Removal",
            Self::Hold => "Hold",
            Self::Restoration => "Restoration",
            Self::Wording => "Wording",
        }
    }

    /// The log's line for this operation on a page.
    pub(crate) fn entry(
        self,
        page: &RelPath,
        title: &str,
        sources: &BTreeSet<&RelPath>,
        commit: Option<&str>,
    ) -> String {
        let link = escape::link(title, page);
        let sources: Vec<_> = sources.iter().map(|source| escape::code(source)).collect();
        let mut entry = format!("* **{}**: {link}", self.name());
        if !sources.is_empty() {
            entry.push_str(&format!(" from {}", sources.join(", ")));
        }
        match commit {
            Some(commit) => format!("{entry}{COMMIT_PREFIX}{commit}"),
            None => entry,
        }
    }
}

/// What an entry in beleg's template is sorted by: page, operation and text.
fn sort_key(line: &str) -> Option<(RelPathBuf, Operation, &str)> {
    let (name, rest) = line
        .strip_prefix(['*', '-'])?
        .strip_prefix(" **")?
        .split_once("**: [")?;
    let operation = Operation::LOGGED
        .into_iter()
        .find(|operation| operation.name() == name)?;
    let label_end = rest
        .match_indices("](")
        .map(|(at, _)| at)
        .find(|at| !is_escaped(&rest[..*at]))?;
    let (target, _) = rest[label_end + "](".len()..].split_once(')')?;
    // A formatter may have changed the bullet.
    let without_bullet = &line[1..];
    Some((link::to_path(target), operation, without_bullet))
}

/// Whether the sign that follows `before` is escaped by a backslash.
fn is_escaped(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}

/// An entry without its commit, which only tells when it was made.
pub(crate) fn without_commit(line: &str) -> &str {
    match line.rsplit_once(COMMIT_PREFIX) {
        Some((entry, commit)) if commit.bytes().all(|byte| byte.is_ascii_hexdigit()) => entry,
        _ => line,
    }
}

/// A log as it was read, with any lines that people added.
#[derive(Debug)]
pub(crate) struct Log {
    /// All that stands before the first day.
    preamble: String,
    days: Vec<Day>,
}

/// A heading of the log, which should be a date, and the lines below it.
#[derive(Debug)]
struct Day {
    heading: String,
    line: u32,
    /// Each line with its number in the file.
    lines: Vec<(u32, String)>,
}

impl Default for Log {
    fn default() -> Self {
        Self::parse(NEW_FILE)
    }
}

impl Log {
    pub(crate) fn parse(file: &str) -> Self {
        let mut log = Self {
            preamble: String::new(),
            days: Vec::new(),
        };
        for (line, number) in file.lines().zip(1..) {
            match (line.strip_prefix("## "), log.days.last_mut()) {
                (Some(heading), _) => log.days.push(Day {
                    heading: heading.trim().to_owned(),
                    line: number,
                    lines: Vec::new(),
                }),
                (None, Some(day)) => day.lines.push((number, line.to_owned())),
                (None, None) => log.preamble.extend([line, "\n"]),
            }
        }
        log
    }

    pub(crate) fn add(&mut self, date: &str, entry: String) {
        // What is not in the file yet has the line number 0.
        match self.days.iter_mut().find(|day| day.heading == date) {
            Some(day) => day.lines.push((0, entry)),
            None => self.days.push(Day {
                heading: date.to_owned(),
                line: 0,
                lines: vec![(0, entry)],
            }),
        }
    }

    /// Removes the entries for which `is_unwanted` holds, given the page and the entry's text.
    pub(crate) fn remove_entries(&mut self, is_unwanted: impl Fn(&RelPath, &str) -> bool) {
        for day in &mut self.days {
            day.lines.retain(|(_, line)| {
                !sort_key(line).is_some_and(|(page, _, text)| is_unwanted(&page, text))
            });
        }
        let has_text = |day: &Day| day.lines.iter().any(|(_, line)| !line.trim().is_empty());
        self.days.retain(has_text);
    }

    /// Whether the days and their entries are in beleg's order.
    pub(crate) fn is_in_order(&self) -> bool {
        self.date_faults().is_empty() && self.order_faults().is_empty()
    }

    /// The text before the first day.
    pub(crate) fn preamble(&self) -> &str {
        &self.preamble
    }

    /// Every line below a day's heading, with its number.
    pub(crate) fn day_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        self.days
            .iter()
            .flat_map(|day| &day.lines)
            .map(|(number, line)| (*number, line.as_str()))
    }

    /// The log in its one order. Lines that people wrote stay at the top of their day.
    pub(crate) fn to_markdown(&self) -> String {
        let mut days: Vec<_> = self.days.iter().collect();
        days.sort_by_key(|day| Reverse(day.date()));
        let mut parts = vec![self.preamble.trim().to_owned()];
        for same_day in days.chunk_by(|a, b| a.heading == b.heading) {
            let (mut written, mut entries) = (Vec::new(), Vec::new());
            for (_, line) in same_day.iter().flat_map(|day| &day.lines) {
                match sort_key(line) {
                    Some(entry) => entries.push(entry),
                    None => written.push(line.as_str()),
                }
            }
            entries.sort();
            entries.dedup();
            let entries: Vec<_> = entries
                .into_iter()
                .map(|(.., text)| format!("*{text}"))
                .collect();
            parts.extend([
                format!("## {}", same_day[0].heading),
                written.join("\n").trim_matches('\n').to_owned(),
                entries.join("\n"),
            ]);
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }

    /// What breaks OKF's rule for any log: ISO dates, newest first.
    pub(crate) fn date_faults(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for day in self.days.iter().filter(|day| day.date().is_none()) {
            let message = "a heading of the log is not a date like 2026-01-31";
            faults.push(Diagnostic::error("log-date", message).at_line(day.line));
        }
        for (above, below) in self.days.iter().zip(self.days.iter().skip(1)) {
            if above.date().is_some() && above.date() <= below.date() {
                faults.push(out_of_order(
                    "days must stand newest first, each once",
                    below.line,
                ));
            }
        }
        faults
    }

    /// Entries that are not in beleg's order within their day.
    pub(crate) fn order_faults(&self) -> Vec<Diagnostic> {
        let rule = "a day's entries must be sorted by page, operation and text, each once";
        let mut faults = Vec::new();
        for day in &self.days {
            let mut previous = None;
            for (number, line) in &day.lines {
                let Some(key) = sort_key(line) else { continue };
                if previous.is_some_and(|previous| previous >= key) {
                    faults.push(out_of_order(rule, *number));
                }
                previous = Some(key);
            }
        }
        faults
    }

    /// Lines with a clock time, which would make two runs' logs differ.
    pub(crate) fn clock_faults(&self) -> Vec<Diagnostic> {
        let preamble = (1..).zip(self.preamble.lines());
        preamble
            .chain(self.day_lines())
            .filter(|(_, line)| has_clock_time(line))
            .map(|(number, _)| {
                Diagnostic::error("log-clock", "the log holds a clock time")
                    .at_line(number)
                    .with_hint("remove it; a page's time is its `generated.at`")
            })
            .collect()
    }
}

impl Day {
    fn date(&self) -> Option<Date> {
        let date: Date = self.heading.parse().ok()?;
        // The parser also takes other forms, such as 20260131.
        (date.to_string() == self.heading).then_some(date)
    }
}

fn out_of_order(rule: &str, line: u32) -> Diagnostic {
    Diagnostic::error("log-order", format!("the log is out of order: {rule}"))
        .at_line(line)
        .with_hint("`beleg compile` sorts the log of its own wiki")
}

/// Whether a line has a clock time outside links and file names. Those may hold anything, such as
/// "Standup 09:30".
fn has_clock_time(line: &str) -> bool {
    if !looks_like_time(line) {
        return false;
    }
    let reading = sources::format::markdown::read_commonmark(line);
    reading
        .blocks
        .iter()
        .any(|block| looks_like_time(&without_names(block)))
}

/// A block's text with spaces in place of its links and of the file names in its code spans.
fn without_names(block: &evidence::Block) -> String {
    let plain = block.plain();
    let mut rest = plain.as_bytes().to_vec();
    if let Some(text) = block.prose() {
        for mark in text.marks() {
            let is_name = mark.style != evidence::Style::Code
                || sources::format::Format::of(&plain[mark.range.clone()]).is_some();
            if is_name {
                rest[mark.range.clone()].fill(b' ');
            }
        }
    }
    String::from_utf8_lossy(&rest).into_owned()
}

fn looks_like_time(text: &str) -> bool {
    text.as_bytes()
        .windows(4)
        .any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(operation: Operation, page: &str) -> String {
        let sources = BTreeSet::from([RelPath::new("raw/10:15.md")]);
        operation.entry(RelPath::new(page), "T](x) 09:30", &sources, None)
    }

    #[test]
    fn entries_sort_by_page_then_operation_and_duplicates_collapse() {
        let mut log = Log::parse("# Log\n\n## 2026-01-01\n\nA note of mine.\n");
        for (operation, page) in [
            (Operation::Update, "b.md"),
            (Operation::Hold, "a b.md"),
            (Operation::Creation, "b.md"),
            (Operation::Update, "b.md"),
        ] {
            log.add("2026-01-02", entry(operation, page));
        }
        let entries = [
            entry(Operation::Hold, "a b.md"),
            entry(Operation::Creation, "b.md"),
            entry(Operation::Update, "b.md"),
        ];
        let expected = format!(
            "# Log\n\n## 2026-01-02\n\n{}\n\n## 2026-01-01\n\nA note of mine.\n",
            entries.join("\n")
        );
        assert_eq!(log.to_markdown(), expected);
        let reread = Log::parse(&expected);
        assert_eq!(
            [
                reread.date_faults(),
                reread.order_faults(),
                reread.clock_faults()
            ]
            .concat(),
            []
        );
    }

    #[test]
    fn a_time_counts_anywhere_but_in_a_name() {
        for time in ["at 13:48", "`2026-08-23T13:48:23Z`"] {
            assert!(has_clock_time(&format!(
                "{} {time}",
                entry(Operation::Update, "a.md")
            )));
        }
    }
}
