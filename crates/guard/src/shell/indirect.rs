//! Follows what a line runs without spelling it out: a script on the disk, or a command in a
//! container.
//!
//! What is found there is marked as *indirect*. It raises no doubt, because nearly every real
//! script has something that is known only when it runs.

use std::path::PathBuf;

use super::walker::{Output, POSITIONAL, Walker, unknown_output};
use crate::{
    effects::{Access, Use},
    text::UNKNOWN,
};

/// How many scripts, aliases and containers are followed within one another.
pub(super) const MAX_INDIRECTIONS: usize = 4;
/// A longer file is generated, like `configure`, or is no script at all.
const MAX_SCRIPT_BYTES: usize = 64 << 10;
/// In a script, only these count as reading a file. Any other program just uses it.
const PRINTERS: &[&str] = &[
    "cat", "tac", "head", "tail", "less", "more", "bat", "nl", "od", "xxd", "hexdump", "strings",
    "base64", "cut", "sort", "uniq", "grep", "egrep", "rg", "sed", "awk", "jq", "yq",
];

impl Walker<'_> {
    /// The text of a file on the disk that is small enough to be followed.
    pub(super) fn script_on_disk(&self, file: &str) -> Option<String> {
        if self.state.is_elsewhere {
            return None;
        }
        let text = self
            .around
            .machine
            .small_text_of(&self.absolute(file), MAX_SCRIPT_BYTES)?;
        (!text.contains('\0')).then_some(text)
    }

    /// Follows the text of a script that is called as `name`, with the arguments that are set.
    pub(super) fn follow_script(&mut self, name: &str, text: &str, input: &str) -> Output {
        self.folder_after_script(name, text, input);
        unknown_output()
    }

    /// Like [`Self::follow_script`], for a script that runs in the current shell. Its `cd` lasts.
    /// Its variables are forgotten, since those of a file like `.env` must not reach a message.
    pub(super) fn source_script(&mut self, name: &str, text: &str, input: &str) -> Output {
        let folder = self.folder_after_script(name, text, input);
        if !folder.to_string_lossy().contains(UNKNOWN) {
            self.state.folder = folder;
        }
        unknown_output()
    }

    fn folder_after_script(&mut self, name: &str, text: &str, input: &str) -> PathBuf {
        let first_access = self.effects.accesses.len();
        let mut folder = self.state.folder.clone();
        self.indirectly(|walker| {
            walker.assign("0", vec![name.to_owned()]);
            walker.assign("BASH_SOURCE", vec![name.to_owned()]);
            let output = walker.walk_text(text, input)?;
            folder.clone_from(&walker.state.folder);
            Ok(output)
        });
        let own = self.effects.accesses.split_off(first_access);
        let is_printed = |access: &Access| {
            let command = self.effects.commands.get(access.step);
            command.is_some_and(|command| {
                PRINTERS.contains(&command.program.as_str()) && !command.is_captured
            })
        };
        let kept: Vec<Access> = own
            .into_iter()
            .filter(|access| access.kind != Use::Read || is_printed(access))
            .collect();
        self.effects.accesses.extend(kept);
        folder
    }

    /// Follows a command in a container, whose files are not this machine's.
    pub(super) fn follow_in_container(&mut self, words: &[String], input: &str) -> Output {
        let first_access = self.effects.accesses.len();
        self.indirectly(|walker| {
            walker.state.is_elsewhere = true;
            walker.state.functions.clear();
            walker.assign(POSITIONAL, Vec::new());
            walker.run_command(words, input)
        });
        self.effects.accesses.truncate(first_access);
        unknown_output()
    }

    fn indirectly(&mut self, walk: impl FnOnce(&mut Self) -> Output) {
        if self.indirections == MAX_INDIRECTIONS {
            return;
        }
        let doubts = self.effects.doubts.len();
        let searches = self.effects.searches.len();
        let source = self.source.clone();
        let was_indirect = self.is_indirect;
        if !was_indirect {
            self.budget.swap_with_scripts();
        }
        self.is_indirect = true;
        self.indirections += 1;
        // After a fault, what was understood up to there still counts.
        let _ = self.detached(walk);
        self.indirections -= 1;
        self.is_indirect = was_indirect;
        if !was_indirect {
            self.budget.swap_with_scripts();
        }
        self.source = source;
        self.effects.doubts.truncate(doubts);
        self.effects.searches.truncate(searches);
    }
}
