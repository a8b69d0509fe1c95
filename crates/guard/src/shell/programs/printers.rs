//! What programs print, where that can become a path, a script or a file's text.

use std::path::Path;

use super::Run;
use crate::{
    shell::{
        expand::unescape,
        paths::{ANY_DEPTH, SOME_FILES},
        walk::{Output, Walker, unknown_output},
    },
    surroundings::normalise,
};

impl Walker<'_> {
    pub(super) fn print(&mut self, run: &Run<'_>) -> Output {
        let operands = run.arguments.texts();
        let first = operands.first().copied().unwrap_or_default();
        let line = match run.program {
            "echo" => echo(run.words),
            "printf" => return self.printf(run.words),
            "cat" if !operands.is_empty() && first != "-" => {
                return operands.iter().map(|file| self.known_text(file)).collect();
            }
            "cat" | "tee" | "sort" | "uniq" | "tac"
                if operands.is_empty() || matches!(run.program, "cat" | "tee") =>
            {
                return self
                    .budget
                    .spend(run.input.len())
                    .map(|()| run.input.to_owned());
            }
            "grep" | "egrep" | "rg" if run.arguments.has("-l") => {
                let folders = operands
                    .get(1..)
                    .filter(|folders| !folders.is_empty())
                    .unwrap_or(&["."]);
                let is_a_file = |operand: &str| {
                    operand
                        .rsplit('/')
                        .next()
                        .is_some_and(|name| name.trim_start_matches('.').contains('.'))
                };
                folders
                    .iter()
                    .map(|it| {
                        if is_a_file(it) {
                            format!("{it}\n")
                        } else {
                            format!("{it}/{SOME_FILES}\n")
                        }
                    })
                    .collect()
            }
            "grep" | "egrep" if operands.len() <= 1 => return self.some_of(run.input),
            "head" | "tail" if operands.is_empty() => return self.some_of(run.input),
            "ls" if run.arguments.has("-d") || first.contains('*') => operands.join("\n"),
            "ls" => "*".to_owned(),
            "pwd" => self.scope.folder.display().to_string(),
            "realpath" | "readlink" => normalise(&self.absolute(first)).display().to_string(),
            "dirname" => first
                .trim_end_matches('/')
                .rsplit_once('/')
                .map_or(".", |(folder, _)| folder)
                .to_owned(),
            "basename" => first
                .trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .to_owned(),
            "mktemp" => {
                let is_elsewhere =
                    first.is_empty() || run.arguments.has("-t") || run.arguments.has("--tmpdir");
                let usual = if is_elsewhere {
                    self.around.temporary_folder()
                } else {
                    self.scope.folder.clone()
                };
                let folder = run
                    .arguments
                    .value("-p")
                    .or(run.arguments.value("--tmpdir"))
                    .map_or(usual, Into::into);
                folder
                    .join(if first.is_empty() {
                        "tmp.XXXXXX"
                    } else {
                        first
                    })
                    .display()
                    .to_string()
            }
            "which" | "command" => self.locate(first),
            "date" | "uuidgen" | "seq" | "nproc" => "0".to_owned(),
            "whoami" => self
                .around
                .home
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
            "true" | "false" | ":" | "test" | "[" | "mkdir" | "exit" => return Ok(String::new()),
            // What these print for `eval` only sets variables and defines functions.
            "ssh-agent" | "pyenv" | "rbenv" | "nodenv" | "fnm" | "mise" | "direnv" | "opam"
            | "conda" | "brew"
                if matches!(
                    first,
                    "" | "init"
                        | "env"
                        | "shellenv"
                        | "activate"
                        | "export"
                        | "hook"
                        | "shell.bash"
                ) =>
            {
                String::new()
            }
            _ => return unknown_output(),
        };
        Ok(line + "\n")
    }

    fn printf(&mut self, words: &[String]) -> Output {
        let words = words.strip_prefix(&["--".to_owned()]).unwrap_or(words);
        let Some((format, mut values)) = words.split_first() else {
            return Ok(String::new());
        };
        let format = unescape(format);
        let mut output = String::new();
        loop {
            self.budget.spend(format.len())?;
            let (mut rest, values_before) = (format.as_str(), values.len());
            while let Some((before, field)) = rest.split_once('%') {
                let mut letters = field
                    .trim_start_matches(|c: char| c.is_ascii_digit() || "-+.".contains(c))
                    .chars();
                let value = if letters.next() == Some('%') {
                    Some("%")
                } else {
                    values.split_off_first().map(String::as_str)
                };
                output.extend([before, value.unwrap_or_default()]);
                rest = letters.as_str();
            }
            output += rest;
            if values.is_empty() || values.len() == values_before {
                return Ok(output);
            }
        }
    }

    /// What a filter leaves of its input: where that was all of a folder's files, only some.
    fn some_of(&mut self, input: &str) -> Output {
        self.budget.spend(input.len())?;
        let narrow = |line: &str| match line.rsplit('/').next() {
            Some("*") => format!("{}{SOME_FILES}\n", line.trim_end_matches('*')),
            Some(ANY_DEPTH) => format!("{line}/{SOME_FILES}\n"),
            _ => format!("{line}\n"),
        };
        Ok(input.lines().map(narrow).collect())
    }

    fn locate(&self, program: &str) -> String {
        let folders = self.variable("PATH").unwrap_or_default().concat();
        let mut candidates = folders
            .split(':')
            .take(100)
            .map(|folder| Path::new(folder).join(program));
        let found = candidates.find(|path| self.around.machine.exists(path));
        found
            .unwrap_or_else(|| Path::new("/usr/bin").join(program))
            .display()
            .to_string()
    }
}

fn echo(words: &[String]) -> String {
    let is_option = |word: &&String| {
        word.strip_prefix('-')
            .is_some_and(|rest| !rest.is_empty() && rest.trim_matches(['n', 'e', 'E']).is_empty())
    };
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    if options.iter().any(|option| option.contains('e')) {
        unescape(&words.join(" "))
    } else {
        words.join(" ")
    }
}
