//! Follows a git alias. It is only another spelling, so every contract sees what it runs.

use super::options::options_of;
use crate::{
    arguments::Arguments,
    shell::{
        indirect::MAX_INDIRECTIONS,
        walker::{POSITIONAL, Walked, Walker},
    },
};

/// Git ignores an alias with the name of one of its commands. These common ones have no entry in
/// `options`, and are listed to spare starting git for them.
const PLAIN_COMMANDS: &[&str] = &[
    "status",
    "init",
    "clone",
    "config",
    "remote",
    "blame",
    "bisect",
    "apply",
    "describe",
    "shortlog",
    "rev-parse",
    "rev-list",
    "ls-files",
    "ls-tree",
    "ls-remote",
    "cat-file",
    "merge-base",
    "check-ignore",
    "for-each-ref",
    "show-ref",
    "symbolic-ref",
    "update-ref",
    "diff-tree",
    "format-patch",
    "archive",
    "help",
    "version",
];

impl Walker<'_> {
    pub(super) fn follow_git_alias(
        &mut self,
        name: &str,
        words: &[String],
        global: &Arguments,
        input: &str,
    ) -> Walked<()> {
        if PLAIN_COMMANDS.contains(&name) || !options_of(name).is_empty() {
            return Ok(());
        }
        let Some(alias) = self.git_alias(&format!("alias.{name}"), global) else {
            return Ok(());
        };
        if self.indirections == MAX_INDIRECTIONS {
            self.doubt_command(|command| format!("{command} goes through too many aliases"));
            return Ok(());
        }
        self.indirections += 1;
        let walked = self.in_subshell(|walker| {
            walker.assign(POSITIONAL, words.to_vec());
            let Some(line) = alias.strip_prefix('!') else {
                return walker.walk_text(&format!("git {alias} \"$@\""), input);
            };
            if let Some(top) = walker.around.worktree_of(&walker.state.folder) {
                walker.state.folder = top.to_owned();
            }
            walker.walk_text(&format!("{line} \"$@\""), input)
        });
        self.indirections -= 1;
        walked.map(drop)
    }

    /// The setting `key`, from the command itself, from an earlier one, or from git's files.
    fn git_alias(&self, key: &str, global: &Arguments) -> Option<String> {
        let given = global
            .values("-c")
            .filter_map(|setting| setting.strip_prefix(key)?.strip_prefix('='));
        let mut earlier = self.effects.commands.iter().rev();
        let set_in_line = || {
            earlier.find_map(|command| match command.arguments.operand_texts()[..] {
                ["config", .., name, value] if command.program == "git" && name == key => {
                    Some(value)
                }
                _ => None,
            })
        };
        if let Some(alias) = given.last().or_else(set_in_line) {
            return Some(alias.to_owned());
        }
        if self.state.is_elsewhere {
            return None;
        }
        let stored = self
            .around
            .machine
            .git(&self.state.folder, &["config", "--get", key])?;
        Some(stored.trim_end().to_owned())
    }
}
