//! The shell's own commands that change its folder, variables or options.

use super::Run;
use crate::{
    effects::UNKNOWN,
    shell::{
        syntax::{DECLARERS, is_name},
        walk::{Output, Walker},
    },
};

impl Walker<'_> {
    pub(super) fn builtin(&mut self, run: &Run<'_>) -> Option<Output> {
        let operands = run.arguments.texts();
        match run.program {
            "cd" => self.change_folder(operands.first().copied()),
            "pushd" => {
                self.scope.pushed_folders.push(self.scope.folder.clone());
                self.change_folder(operands.first().copied());
            }
            "popd" => self
                .scope
                .pushed_folders
                .pop()
                .into_iter()
                .for_each(|folder| self.scope.folder = folder),
            "read" => self.read(&operands, run.input),
            "unset" => operands
                .iter()
                .for_each(|name| self.assign(name, Vec::new())),
            "shift" => {
                let arguments = self.variable("@")?;
                self.assign(
                    "@",
                    arguments
                        .iter()
                        .skip(
                            operands
                                .first()
                                .and_then(|count| count.parse().ok())
                                .unwrap_or(1),
                        )
                        .cloned()
                        .collect(),
                );
            }
            "set" => self.set(run.words),
            "eval" => return Some(self.text(&run.words.join(" "), run.input)),
            "trap" if operands.len() > 1 && operands[0] != "-" => {
                return Some(self.unproven(|walker| {
                    walker.subshell(|walker| walker.text(operands[0], run.input))
                }));
            }
            program if DECLARERS.contains(&program) => {}
            _ => return None,
        }
        Some(Ok(String::new()))
    }

    fn change_folder(&mut self, folder: Option<&str>) {
        let variable = |name| {
            self.variable(name)
                .map_or_else(|| UNKNOWN.to_string(), |values| values.concat())
        };
        let folder = match folder {
            None => variable("HOME"),
            Some("-") => variable("OLDPWD"),
            Some(folder) => folder.to_owned(),
        };
        self.assign("OLDPWD", vec![variable("PWD")]);
        self.enter(&folder);
    }

    fn read(&mut self, names: &[&str], input: &str) {
        let line = input.lines().next().unwrap_or_default().trim();
        let names = if names.is_empty() { &["REPLY"] } else { names };
        let mut values = line.splitn(names.len(), [' ', '\t']);
        for name in names.iter().filter(|name| is_name(name)) {
            self.assign(
                name,
                vec![
                    values
                        .next()
                        .map_or_else(|| UNKNOWN.to_string(), str::to_owned),
                ],
            );
        }
    }

    /// Follows the words of `set`, or the options of a new shell.
    pub(super) fn set(&mut self, words: &[String]) {
        let mut is_on = true;
        for (index, word) in words.iter().enumerate() {
            match word.as_str() {
                "--" => return self.assign("@", words[index + 1..].to_vec()),
                "pipefail" => self.scope.fails_with_any_stage = is_on,
                "errexit" => self.scope.exits_on_error = is_on,
                letters if letters.starts_with(['-', '+']) && !letters.starts_with("--") => {
                    is_on = letters.starts_with('-');
                    if letters.contains('e') {
                        self.scope.exits_on_error = is_on;
                    }
                }
                _ => {}
            }
        }
    }
}
