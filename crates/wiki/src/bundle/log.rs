//! `log.md`: entries by day, in an order that does not depend on when or how they were made.

use std::collections::BTreeSet;

use diagnostic::Diagnostic;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{bundle::page::escape, paths};

const NEW_FILE: &str = "# Log";
const COMMIT_PREFIX: &str = " at commit ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Creation,
    Update,
    /// A further source joined.
    Synthesis,
    /// No passage is left.
    Orphan,
    /// A person's edit conflicts with the sources.
    Hold,
    /// A deleted page came back as it was. The wiki knows nothing new, so this is not logged.
    Restoration,
    /// Only a model's words, or a verification, changed. The log is structure, so this is not logged either.
    Wording,
}

impl Operation {
    const LOGGED: [Self; 5] = [
        Self::Creation,
        Self::Update,
        Self::Synthesis,
        Self::Orphan,
        Self::Hold,
    ];

    /// The log's line for this operation on a page.
    pub(crate) fn entry(
        self,
        page: &str,
        title: &str,
        sources: &BTreeSet<&str>,
        commit: Option<&str>,
    ) -> String {
        let sources: Vec<_> = sources.iter().map(|source| escape::code(source)).collect();
        let commit = commit
            .map(|commit| format!("{COMMIT_PREFIX}{commit}"))
            .unwrap_or_default();
        format!(
            "* **{self:?}**: {} from {}{commit}",
            escape::link(title, page),
            sources.join(", ")
        )
    }
}

/// What an entry in beleg's template is sorted by: page, operation and text.
fn sort_key(line: &str) -> Option<(String, Operation, &str)> {
    let (name, rest) = line
        .strip_prefix(['*', '-'])?
        .strip_prefix(" **")?
        .split_once("**: [")?;
    let operation = Operation::LOGGED
        .into_iter()
        .find(|operation| format!("{operation:?}") == name)?;
    let label_end = rest
        .match_indices("](")
        .map(|(at, _)| at)
        .find(|at| !is_escaped(&rest[..*at]))?;
    let (target, _) = rest[label_end + 2..].split_once(')')?;
    Some((paths::from_link(target), operation, &line[1..]))
}

fn is_escaped(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}

/// An entry less its commit, which tells when it was made and nothing else.
pub(crate) fn without_commit(line: &str) -> &str {
    let split = line
        .rsplit_once(COMMIT_PREFIX)
        .filter(|(_, commit)| commit.bytes().all(|byte| byte.is_ascii_hexdigit()));
    split.map_or(line, |(entry, _)| entry)
}

#[derive(Debug)]
pub(crate) struct Log {
    /// All that stands before the first day.
    pub(crate) preamble: String,
    pub(crate) days: Vec<Day>,
}

#[derive(Debug)]
pub(crate) struct Day {
    heading: String,
    line: u32,
    /// Each line with its number in the file.
    pub(crate) lines: Vec<(u32, String)>,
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
        let position = self
            .days
            .iter()
            .position(|day| day.heading == date)
            .unwrap_or_else(|| {
                self.days.push(Day {
                    heading: date.to_owned(),
                    line: 0,
                    lines: Vec::new(),
                });
                self.days.len() - 1
            });
        self.days[position].lines.push((0, entry));
    }

    /// The log in its one order. Lines that people wrote stay at the top of their day.
    pub(crate) fn to_markdown(&self) -> String {
        let mut days: Vec<_> = self.days.iter().collect();
        days.sort_by_key(|day| std::cmp::Reverse(day.date()));
        let mut parts = vec![self.preamble.trim().to_owned()];
        for same_day in days.chunk_by(|a, b| a.heading == b.heading) {
            let lines = || {
                same_day
                    .iter()
                    .flat_map(|day| &day.lines)
                    .map(|(_, line)| line.as_str())
            };
            let written: Vec<_> = lines().filter(|line| sort_key(line).is_none()).collect();
            let entries: BTreeSet<_> = lines().filter_map(sort_key).collect();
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
        let invalid = self.days.iter().filter(|day| day.date().is_none());
        let invalid = invalid.map(|day| {
            Diagnostic::error(
                "log-date",
                "a heading of the log is not a date like 2026-01-31",
            )
            .at_line(day.line)
        });
        let misplaced = self
            .days
            .windows(2)
            .filter(|pair| pair[0].date().is_some() && pair[0].date() <= pair[1].date());
        invalid
            .chain(
                misplaced.map(|pair| {
                    out_of_order("days must stand newest first, each once", pair[1].line)
                }),
            )
            .collect()
    }

    /// Entries that are not in beleg's order within their day.
    pub(crate) fn order_faults(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for day in &self.days {
            let entries: Vec<_> = day
                .lines
                .iter()
                .filter_map(|(number, line)| Some((sort_key(line)?, *number)))
                .collect();
            let misplaced = entries.windows(2).filter(|pair| pair[0].0 >= pair[1].0);
            faults.extend(misplaced.map(|pair| {
                out_of_order(
                    "a day's entries must be sorted by page, operation and text, each once",
                    pair[1].1,
                )
            }));
        }
        faults
    }

    /// Lines with a clock time, which would make two runs' logs differ.
    pub(crate) fn clock_faults(&self) -> Vec<Diagnostic> {
        let preamble = (1..).zip(self.preamble.lines());
        let lines = preamble.chain(
            self.days
                .iter()
                .flat_map(|day| &day.lines)
                .map(|(number, line)| (*number, line.as_str())),
        );
        let fault = |(number, _)| {
            Diagnostic::error("log-clock", "the log holds a clock time")
                .at_line(number)
                .with_hint("remove it; a page's time is its `generated.at`")
        };
        lines
            .filter(|(_, line)| has_clock_time(line))
            .map(fault)
            .collect()
    }
}

impl Day {
    fn date(&self) -> Option<Date> {
        self.heading
            .parse()
            .ok()
            .filter(|date: &Date| date.to_string() == self.heading)
    }
}

fn out_of_order(rule: &str, line: u32) -> Diagnostic {
    Diagnostic::error("log-order", format!("the log is out of order: {rule}"))
        .at_line(line)
        .with_hint("`beleg compile` sorts the log of its own wiki")
}

/// A page's title and a source's path may hold anything, such as "Standup 09:30".
fn has_clock_time(line: &str) -> bool {
    if !looks_like_time(line) {
        return false;
    }
    let reading = sources::format::markdown::read(line);
    reading.blocks.iter().any(|block| {
        let plain = block.plain();
        let marks = block.prose().map_or(&[][..], |text| text.marks());
        let is_name = |mark: &&evidence::Mark| {
            mark.style != evidence::Style::Code
                || sources::format::Format::of(&plain[mark.range.clone()]).is_some()
        };
        let mut rest = plain.as_bytes().to_vec();
        marks
            .iter()
            .filter(is_name)
            .for_each(|mark| rest[mark.range.clone()].fill(b' '));
        looks_like_time(&String::from_utf8_lossy(&rest))
    })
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
        operation.entry(page, "T](x) 09:30", &BTreeSet::from(["raw/10:15.md"]), None)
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
