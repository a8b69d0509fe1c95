//! History, read by running `git`. It means the ancestors of `HEAD` and nothing else.
//!
//! Outside text reaches git in two forms only: a path, after `--` and with pathspec magic off, and
//! a commit id of hex digits. Without git, a work tree or a commit, history is simply empty.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use crate::{Refusal, Repository};

/// No message or path can hold a NUL, so an empty field marks the start of a commit beyond doubt.
const FORMAT: &str = "--format=%x00%H %as %B";

/// Settings of the user or the repository would otherwise change the output or start other programs.
const LOG: [&str; 10] = [
    "log",
    "-z",
    "--relative",
    "--encoding=UTF-8",
    "--no-color",
    "--no-ext-diff",
    "--no-notes",
    "--no-renames",
    "--no-show-signature",
    FORMAT,
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub id: String,
    /// The author's date, as `YYYY-MM-DD`.
    pub date: String,
    pub message: String,
    /// The changed files that may be seen, relative to the repository's root.
    pub files: Vec<String>,
}

impl Commit {
    pub(crate) fn short_id(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }

    pub(crate) fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

/// Every list of commits is newest first.
#[derive(Clone, Copy)]
pub struct History<'a> {
    repository: &'a Repository,
}

impl<'a> History<'a> {
    pub(crate) fn of(repository: &'a Repository) -> Self {
        Self { repository }
    }

    pub fn head(&self) -> Option<String> {
        Some(
            self.git(&["rev-parse", "--verify", "--quiet", "HEAD"])?
                .trim()
                .to_owned(),
        )
    }

    /// The latest commits, merges aside.
    pub(crate) fn recent(&self, limit: usize) -> Vec<Commit> {
        self.log(&[
            "--name-only",
            "--no-merges",
            &format!("--max-count={limit}"),
            "HEAD",
            "--",
        ])
    }

    /// The latest commits that changed a file or a folder, which need not exist any more.
    pub(crate) fn of_path(&self, path: &str, limit: usize) -> Result<Vec<Commit>, Refusal> {
        let path = format!("./{}", self.repository.admit(Path::new(path))?);
        Ok(self.log(&[
            "--name-only",
            "--no-merges",
            &format!("--max-count={limit}"),
            "HEAD",
            "--",
            &path,
        ]))
    }

    /// What a commit from `of_path` did to that path, if it is a file.
    pub(crate) fn diff(&self, commit: &Commit, path: &str) -> Option<String> {
        let file = commit
            .files
            .iter()
            .find(|file| *file == path)
            .filter(|_| commit.files.len() == 1)?;
        let options = [
            "diff-tree",
            "--patch",
            "--no-commit-id",
            "--relative",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
        ];
        self.git(&[&options[..], &[&commit.id, "--", &format!("./{file}")]].concat())
            .filter(|diff| !diff.is_empty())
    }

    /// The ancestor whose id starts with `prefix`.
    pub(crate) fn named(&self, prefix: &str) -> Option<Commit> {
        if !prefix.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        // Unlike a plain revision, this cannot mean a branch whose name looks like an id.
        let objects = self.git(&["rev-parse", &format!("--disambiguate={prefix}")])?;
        let is_ancestor = |id: &&str| {
            self.git(&["merge-base", "--is-ancestor", id, "HEAD"])
                .is_some()
        };
        let id = objects.lines().find(is_ancestor)?;
        self.log(&[
            "--name-only",
            "--no-walk",
            "--diff-merges=first-parent",
            id,
            "--",
        ])
        .pop()
    }

    /// Like `recent`, but many times faster, because it leaves `files` empty.
    pub(crate) fn messages(&self, limit: usize) -> Vec<Commit> {
        self.log(&["--no-merges", &format!("--max-count={limit}"), "HEAD", "--"])
    }

    /// Commits from `messages` again, now with their files.
    pub(crate) fn with_files(&self, commits: &[&Commit]) -> Vec<Commit> {
        if commits.is_empty() {
            return Vec::new();
        }
        let ids = commits.iter().map(|commit| commit.id.as_str());
        self.log(
            &["--name-only", "--no-walk"]
                .into_iter()
                .chain(ids)
                .chain(["--"])
                .collect::<Vec<_>>(),
        )
    }

    fn log(&self, arguments: &[&str]) -> Vec<Commit> {
        let output = self.git(&[&LOG, arguments].concat()).unwrap_or_default();
        let fields: Vec<_> = output.split('\0').collect();
        fields
            .split(|field| field.is_empty())
            .filter_map(|record| self.commit(record))
            .collect()
    }

    fn commit(&self, record: &[&str]) -> Option<Commit> {
        let (header, files) = record.split_first()?;
        let (id, rest) = header.split_once(' ')?;
        let (date, message) = rest.split_once(' ')?;
        let admit = |file: &&str| {
            self.repository
                .admit(Path::new(file.trim_start_matches('\n')))
                .ok()
        };
        Some(Commit {
            id: id.to_owned(),
            date: date.to_owned(),
            message: message.trim().to_owned(),
            files: files
                .iter()
                .filter_map(admit)
                .filter(|file| !file.is_empty())
                .collect(),
        })
    }

    /// What git printed, if it succeeded.
    fn git(&self, arguments: &[&str]) -> Option<String> {
        let mut command = Command::new("git");
        // Inside a git hook, `GIT_DIR` and its kin point at another repository.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
        {
            command.env_remove(name);
        }
        let output = command
            .current_dir(self.repository.root())
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_FLUSH", "0")
            .args(["--no-pager", "--literal-pathspecs", "--no-replace-objects"])
            // The oldest commit of a shallow clone would seem to have changed every file.
            .args(["-c", "log.showRoot=false", "-c", "log.follow=false"])
            .args(arguments)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scratch::Scratch;

    fn summary(commits: &[Commit]) -> Vec<String> {
        commits
            .iter()
            .map(|commit| format!("{}: {}", commit.subject(), commit.files.join(" ")))
            .collect()
    }

    #[test]
    fn knows_only_ancestors_of_head() {
        let scratch = Scratch::with(&[]);
        scratch.commit("Start", &[]);
        let past = scratch.commit("Past\n\nWith a body.", &[("a.rs", "1"), ("ü b.rs", "1")]);
        let future = scratch.commit("Future", &[("a.rs", "2")]);
        scratch.git(&["checkout", "--detach", &past]);
        scratch.git(&["branch", "abcdef12", &past]);
        let repository = scratch.open("");
        let history = repository.history();
        assert_eq!(history.head().unwrap(), past);
        assert_eq!(
            summary(&history.recent(9)),
            ["Past: a.rs ü b.rs", "Start: "]
        );
        assert_eq!(
            summary(&history.of_path("a.rs", 9).unwrap()),
            ["Past: a.rs"]
        );
        assert_eq!(
            history.named(&past[..7]).unwrap().message,
            "Past\n\nWith a body."
        );
        assert_eq!(
            history.with_files(&[&history.messages(1)[0]]),
            history.recent(1)
        );
        for name in [&future, "main", "abcdef12", "--all", "HEAD", ""] {
            assert_eq!(history.named(name), None, "{name}");
        }
    }

    #[test]
    fn a_path_is_never_an_option_or_a_pattern() {
        let scratch = Scratch::with(&[]);
        scratch.commit("Start", &[]);
        scratch.commit("Odd", &[("--all", "")]);
        scratch.commit("Plain", &[("a.rs", ""), ("secret.pem", "")]);
        let repository = scratch.open("");
        let log = |path| {
            repository
                .history()
                .of_path(path, 9)
                .map(|commits| summary(&commits))
        };
        assert_eq!(log("--all").unwrap(), ["Odd: --all"]);
        for path in ["*.rs", ":(glob)**", ":/", "--output=written"] {
            assert_eq!(log(path), Ok(vec![]), "{path}");
        }
        assert!(!scratch.root().join("written").exists());
        assert_eq!(log("secret.pem"), Err(Refusal::Protected));
        assert_eq!(log("../a.rs"), Err(Refusal::ParentFolder));
        assert_eq!(log(".").unwrap()[0], "Plain: a.rs");
    }

    #[test]
    fn a_subfolder_sees_only_its_own_files() {
        let scratch = Scratch::with(&[]);
        scratch.commit("Start", &[]);
        scratch.commit("Both", &[("app/a.rs", ""), ("other/b.rs", "")]);
        assert_eq!(
            summary(&scratch.open("app").history().recent(1)),
            ["Both: a.rs"]
        );
    }

    #[test]
    fn the_edge_of_a_shallow_clone_changed_nothing() {
        let scratch = Scratch::with(&[]);
        for name in ["a", "b", "c"] {
            scratch.commit(name, &[(name, "")]);
        }
        scratch.git(&["clone", "--no-local", "--depth=2", ".", "clone"]);
        assert_eq!(
            summary(&scratch.open("clone").history().recent(9)),
            ["c: c", "b: "]
        );
    }

    #[test]
    fn is_empty_without_git_or_commits() {
        let scratch = Scratch::with(&[("a.rs", "")]);
        let repository = scratch.open("");
        let is_empty =
            || repository.history().recent(9).is_empty() && repository.history().head().is_none();
        assert!(is_empty());
        scratch.git(&["init"]);
        assert!(is_empty());
    }
}
