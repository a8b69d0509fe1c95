//! A project under git, for the tests of branches.

use std::{env, ops::Deref, process::Command};

use serde_json::Value;

use crate::harness::{Project, Run};

/// How much git has been told about the wiki.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setup {
    /// `beleg init` has registered the merge driver.
    Driver,
    /// Git reads the wiki's `.gitattributes`, but has no driver.
    Attributes,
    /// Git merges every file as text, as GitHub does.
    Text,
}

pub(super) const SETUPS: [Setup; 3] = [Setup::Driver, Setup::Attributes, Setup::Text];

pub(super) struct Repository(Project);

impl Deref for Repository {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl Repository {
    /// Compiles the project, and commits it on the branch `main`.
    pub(super) fn of(project: Project, setup: Setup) -> Self {
        let repository = Self(project);
        repository.git(&["init", "--initial-branch=main"]).exits(0);
        repository.compile();
        match setup {
            Setup::Driver => _ = repository.beleg(&["init"]).exits(0),
            Setup::Attributes => {}
            Setup::Text => repository.write(".git/info/attributes", "* merge=text\n"),
        }
        repository.commit();
        repository
    }

    /// A command that can find git, and no other program of this machine but the system's.
    pub(super) fn with_git(&self, mut command: Command) -> Command {
        let folders = env::var_os("PATH").unwrap();
        let with_git = env::split_paths(&folders).find(|folder| folder.join("git").exists());
        let tools = self.path(".git/tools");
        if self.path(".git").exists() && !tools.exists() {
            std::fs::create_dir(&tools).unwrap();
            std::os::unix::fs::symlink(with_git.unwrap().join("git"), tools.join("git")).unwrap();
        }
        command.env(
            "PATH",
            if tools.exists() {
                tools.into()
            } else {
                folders
            },
        );
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Tester");
            command.env(format!("GIT_{role}_EMAIL"), "tester@example.org");
        }
        // `init` refuses a project that holds the home folder.
        command
            .env("HOME", self.path("").with_extension("home"))
            .env("GIT_EDITOR", ":");
        command
    }

    pub(super) fn git(&self, arguments: &[&str]) -> Run {
        Run::of(self.with_git(self.command_of("git")).args(arguments))
    }

    pub(super) fn beleg(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.with_git(self.command(arguments)))
    }

    /// Runs a compile that must succeed, `days` after the first day.
    #[track_caller]
    pub(super) fn compile_after(&self, days: u64) -> Value {
        self.compile_with(days, &[]).exits(0).json()
    }

    /// Runs a compile with `--json` and these `flags`, `days` after the first day.
    pub(super) fn compile_with(&self, days: u64, flags: &[&str]) -> Run {
        let first: u64 = crate::harness::FIRST_DAY.parse().unwrap();
        let mut command = self.with_git(self.command(&["compile", "--json"]));
        command.env("SOURCE_DATE_EPOCH", (first + days * 86_400).to_string());
        Run::of(command.args(flags))
    }

    pub(super) fn commit(&self) {
        self.git(&["add", "--all"]).exits(0);
        self.git(&["commit", "--allow-empty", "--message=Work"])
            .exits(0);
    }

    /// Makes the branches `theirs` and `ours` from `main`, each with one compiled commit, and stays
    /// on `ours`.
    pub(super) fn diverge(&self, ours: impl Fn(&Self), theirs: impl Fn(&Self)) {
        self.branch("theirs", 1, theirs);
        self.branch("ours", 2, ours);
    }

    /// Makes a branch from `main` with one commit, which is compiled on this `day`.
    pub(super) fn branch(&self, name: &str, day: u64, work: impl Fn(&Self)) {
        self.git(&["switch", "--create", name, "main"]).exits(0);
        work(self);
        self.compile_after(day);
        self.commit();
    }

    /// The files that git has left unmerged.
    pub(super) fn unmerged(&self) -> Vec<String> {
        let run = self
            .git(&["diff", "--name-only", "--diff-filter=U", "-z"])
            .exits(0);
        run.stdout
            .split_terminator('\0')
            .map(str::to_owned)
            .collect()
    }

    /// Asserts that the wiki is sound and has no conflict, and that another compile changes nothing.
    #[track_caller]
    pub(super) fn assert_settled(&self) {
        for (name, text) in self.wiki() {
            assert!(!text.contains("<<<<<<<"), "{name} has a conflict:\n{text}");
        }
        self.beleg(&["check"]).exits(0);
        let before = self.wiki();
        self.beleg(&["compile", "--full"]).exits(0);
        for (name, text) in self.wiki() {
            assert_eq!(Some(&text), before.get(&name), "{name}");
        }
    }
}
