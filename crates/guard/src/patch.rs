//! The files that a patch changes, in the `*** Begin Patch` form or as a unified diff.

use crate::effects::Use;

pub(crate) const MAX_FILES: usize = 10_000;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub(crate) kind: Use,
    pub(crate) path: String,
    pub(crate) added: String,
}

const HEADERS: [(&str, Use); 4] = [
    ("*** Add File:", Use::Write),
    ("*** Update File:", Use::Write),
    ("*** Move to:", Use::Write),
    ("*** Delete File:", Use::Delete),
];

pub(crate) fn changes(patch: &str) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut previous = "";
    for line in patch.lines() {
        if let Some((kind, path)) = header(previous, line) {
            changes.push(Change {
                kind,
                path: path.to_owned(),
                added: String::new(),
            });
        } else if let (Some(added), Some(change)) = (line.strip_prefix('+'), changes.last_mut()) {
            change.added.extend([added, "\n"]);
        }
        previous = line;
    }
    changes
}

/// An agent's patch without its text.
pub(crate) fn headers(patch: &str) -> String {
    patch
        .split_inclusive('\n')
        .filter(|line| line.starts_with("*** "))
        .collect()
}

pub(crate) fn adds_a_file(patch: &str) -> bool {
    patch.contains(HEADERS[0].0)
}

pub(crate) fn changes_a_file(patch: &str) -> bool {
    HEADERS[1..]
        .iter()
        .any(|(header, _)| patch.contains(header))
}

fn header<'a>(previous: &'a str, line: &'a str) -> Option<(Use, &'a str)> {
    if let (Some(old), Some(new)) = (previous.strip_prefix("--- "), line.strip_prefix("+++ ")) {
        return Some(match diff_path(new) {
            "/dev/null" => (Use::Delete, diff_path(old)),
            path => (Use::Write, path),
        });
    }
    let renamed = line
        .strip_prefix("rename from ")
        .or_else(|| line.strip_prefix("rename to "));
    renamed.map(|path| (Use::Write, path)).or_else(|| {
        HEADERS
            .iter()
            .find_map(|(header, kind)| Some((*kind, line.trim().strip_prefix(header)?.trim())))
    })
}

fn diff_path(field: &str) -> &str {
    let path = field
        .split('\t')
        .next()
        .unwrap_or(field)
        .trim()
        .trim_matches('"');
    path.strip_prefix("a/")
        .or_else(|| path.strip_prefix("b/"))
        .unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(patch: &str) -> Vec<String> {
        changes(patch)
            .iter()
            .map(|change| format!("{:?} {} {:?}", change.kind, change.path, change.added))
            .collect()
    }

    #[test]
    fn reads_every_file_of_an_agents_patch() {
        let patch = "*** Begin Patch\n*** Add File: a b\n+one\n*** Update File: c\n*** Move to: d\n@@\n-x\n+y\n\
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
