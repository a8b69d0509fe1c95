//! Finds the files that a patch changes. A patch is a unified diff, or has the `*** Begin Patch`
//! form that agents' patch tools take.

use crate::effects::{Manner, Use};

/// What a patch does to one file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FileChange {
    pub(crate) kind: Use,
    pub(crate) path: String,
    /// The lines that it adds.
    pub(crate) added: String,
    /// The lines that it takes out.
    removed: String,
    /// It puts a whole file at the path.
    is_new: bool,
}

impl FileChange {
    pub(crate) fn manner(&self) -> Manner {
        if self.is_new {
            Manner::Replaces
        } else {
            Manner::Edits(self.removed.as_str().into())
        }
    }
}

const ADD_FILE: &str = "*** Add File:";
/// The lines that name a file in the `*** Begin Patch` form.
const HEADERS: [(&str, Use); 4] = [
    (ADD_FILE, Use::Write),
    ("*** Update File:", Use::Write),
    ("*** Move to:", Use::Write),
    ("*** Delete File:", Use::Delete),
];

pub(crate) fn file_changes(patch: &str) -> Vec<FileChange> {
    let mut changes: Vec<FileChange> = Vec::new();
    let mut previous = "";
    let mut lines = patch.lines().peekable();
    while let Some(line) = lines.next() {
        let starts_header =
            line.starts_with("--- ") && lines.peek().is_some_and(|next| next.starts_with("+++ "));
        if let Some((kind, path)) = file_header(previous, line) {
            changes.push(FileChange {
                kind,
                path: path.to_owned(),
                added: String::new(),
                removed: String::new(),
                is_new: line.trim_start().starts_with(ADD_FILE)
                    || previous.starts_with("--- /dev/null"),
            });
        } else if let Some(added) = line.strip_prefix('+')
            && let Some(change) = changes.last_mut()
        {
            change.added.extend([added, "\n"]);
        } else if let Some(removed) = line.strip_prefix('-')
            && !starts_header
            && let Some(change) = changes.last_mut()
        {
            change.removed.extend([removed, "\n"]);
        }
        previous = line;
    }
    changes
}

/// A patch in the `*** Begin Patch` form without the files' text.
pub(crate) fn only_headers(patch: &str) -> String {
    patch
        .split_inclusive('\n')
        .filter(|line| line.starts_with("*** "))
        .collect()
}

pub(crate) fn adds_file(patch: &str) -> bool {
    patch.contains(ADD_FILE)
}

pub(crate) fn changes_existing_file(patch: &str) -> bool {
    HEADERS
        .iter()
        .any(|(header, _)| *header != ADD_FILE && patch.contains(header))
}

/// The file that `line` names, and what is done to it.
fn file_header<'a>(previous: &'a str, line: &'a str) -> Option<(Use, &'a str)> {
    if let Some(old) = previous.strip_prefix("--- ")
        && let Some(new) = line.strip_prefix("+++ ")
    {
        return Some(match diff_path(new) {
            "/dev/null" => (Use::Delete, diff_path(old)),
            path => (Use::Write, path),
        });
    }
    if let Some(path) = line
        .strip_prefix("rename from ")
        .or(line.strip_prefix("rename to "))
    {
        return Some((Use::Write, path));
    }
    for (header, kind) in HEADERS {
        if let Some(path) = line.trim().strip_prefix(header) {
            return Some((kind, path.trim()));
        }
    }
    None
}

/// The path in a diff's header, without the date after a tab and without git's `a/` or `b/`.
fn diff_path(field: &str) -> &str {
    let without_date = field.split('\t').next().unwrap_or(field);
    let path = without_date.trim().trim_matches('"');
    path.strip_prefix("a/")
        .or(path.strip_prefix("b/"))
        .unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(patch: &str) -> Vec<String> {
        file_changes(patch)
            .iter()
            .map(|change| format!("{:?} {} {:?}", change.kind, change.path, change.added))
            .collect()
    }

    #[test]
    fn reads_every_file_of_an_agents_patch() {
        let patch = "*** Begin Patch\n*** Add File: a b\n+one\n\
                     *** Update File: c\n*** Move to: d\n@@\n-x\n+y\n\
                     *** Delete File: e\n*** End Patch\n";
        assert_eq!(
            summary(patch),
            [
                r#"Write a b "one\n""#,
                r#"Write c """#,
                r#"Write d "y\n""#,
                r#"Delete e """#
            ]
        );
    }

    #[test]
    fn reads_a_unified_diff() {
        let patch =
            "--- a/x\t2026\n+++ b/x\t2026\n@@ -1 +1 @@\n-old\n+new\n--- a/y\n+++ /dev/null\n";
        assert_eq!(summary(patch), [r#"Write x "new\n""#, r#"Delete y """#]);
    }
}
