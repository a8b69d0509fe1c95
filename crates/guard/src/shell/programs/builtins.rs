//! The shell's own commands that change its folder, its variables or its options.

use super::Run;
use crate::{
    shell::{
        syntax::{DECLARERS, is_name},
        walker::{Output, POSITIONAL, Walker},
    },
    text::unknown_text,
};

impl Walker<'_> {
    pub(super) fn try_builtin(&mut self, run: &Run<'_>) -> Option<Output> {
        let operands = run.arguments.operand_texts();
        let first = operands.first().copied();
        match run.program {
            "cd" => self.run_cd(first),
            "pushd" => {
                self.state.pushed_folders.push(self.state.folder.clone());
                self.run_cd(first);
            }
            "popd" => {
                if let Some(folder) = self.state.pushed_folders.pop() {
                    self.state.folder = folder;
                }
            }
            "read" => self.run_read(&operands, run.input),
            "unset" => {
                for name in operands {
                    self.assign(name, Vec::new());
                }
            }
            "shift" => {
                let count = first.and_then(|count| count.parse().ok()).unwrap_or(1);
                let arguments = self.variable(POSITIONAL)?;
                self.assign(POSITIONAL, arguments.iter().skip(count).cloned().collect());
            }
            "set" => self.run_set(run.words),
            "eval" => return Some(self.walk_text(&run.words.join(" "), run.input)),
            "trap" if operands.len() > 1 && operands[0] != "-" => {
                return Some(self.detached(|walker| walker.walk_text(operands[0], run.input)));
            }
            // Their arguments have been followed as assignments already.
            program if DECLARERS.contains(&program) => {}
            _ => return None,
        }
        Some(Ok(String::new()))
    }

    fn run_cd(&mut self, folder: Option<&str>) {
        let folder = match folder {
            None => self.variable_text("HOME"),
            Some("-") => self.variable_text("OLDPWD"),
            Some(folder) => folder.to_owned(),
        };
        self.assign("OLDPWD", vec![self.variable_text("PWD")]);
        self.enter_folder(&folder);
    }

    fn variable_text(&self, name: &str) -> String {
        match self.variable(name) {
            Some(values) => values.concat(),
            None => unknown_text(),
        }
    }

    fn run_read(&mut self, names: &[&str], input: &str) {
        let line = input.lines().next().unwrap_or_default().trim();
        let names = if names.is_empty() { &["REPLY"] } else { names };
        let mut values = line.splitn(names.len(), [' ', '\t']);
        for name in names.iter().filter(|name| is_name(name)) {
            let value = values.next().map_or_else(unknown_text, str::to_owned);
            self.assign(name, vec![value]);
        }
    }

    /// Follows the words of `set`, or the options of a new shell.
    pub(super) fn run_set(&mut self, words: &[String]) {
        // The sign of `-o` or `+o` applies to the name in the next word.
        let mut turns_on = true;
        for (index, word) in words.iter().enumerate() {
            match word.as_str() {
                "--" => {
                    self.assign(POSITIONAL, words[index + 1..].to_vec());
                    return;
                }
                "pipefail" => self.state.fails_with_any_stage = turns_on,
                "errexit" => self.state.exits_on_error = turns_on,
                letters if letters.starts_with(['-', '+']) && !letters.starts_with("--") => {
                    turns_on = letters.starts_with('-');
                    if letters.contains('e') {
                        self.state.exits_on_error = turns_on;
                    }
                }
                _ => {}
            }
        }
    }
}
