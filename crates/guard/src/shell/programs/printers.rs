//! What programs print, where that can become a path, a script or a file's text.

use std::path::{Path, PathBuf};

use super::{Run, after_first, or_working_folder, split_before};
use crate::{
    arguments::Arguments,
    shell::{
        escapes::unescape,
        expand::SOME_NUMBER,
        paths::{ANY_DEPTH, SOME_FILES},
        walker::{Output, Walker, unknown_output},
    },
    surroundings::normalise,
    text::last_part,
};

/// Each folder on the `PATH` costs a look at the disk, so only this many are tried.
const MAX_PATH_FOLDERS: usize = 100;
/// With one of the subcommands below, these print a script for `eval` that only sets variables
/// and defines functions.
const ENVIRONMENT_TOOLS: &[&str] = &[
    "ssh-agent",
    "pyenv",
    "rbenv",
    "nodenv",
    "fnm",
    "mise",
    "direnv",
    "opam",
    "conda",
    "brew",
];
const ENVIRONMENT_SUBCOMMANDS: &[&str] = &[
    "",
    "init",
    "env",
    "shellenv",
    "activate",
    "export",
    "hook",
    "shell.bash",
];

impl Walker<'_> {
    pub(super) fn output_of(&mut self, run: &Run<'_>) -> Output {
        let operands = run.arguments.operand_texts();
        match run.program {
            "printf" => self.printf(run.words),
            "cat" if operands.first().is_some_and(|file| *file != "-") => {
                let mut output = String::new();
                for file in operands {
                    output += &self.file_output(file)?;
                }
                Ok(output)
            }
            "cat" | "tee" => self.pass_on(run.input),
            "sort" | "uniq" | "tac" if operands.is_empty() => self.pass_on(run.input),
            "grep" | "egrep" | "rg" if run.arguments.has("-l") => {
                Ok(files_with_matches(after_first(&operands)) + "\n")
            }
            "grep" | "egrep" if operands.len() <= 1 => self.pass_on_some(run.input),
            "head" | "tail" if operands.is_empty() => self.pass_on_some(run.input),
            "true" | "false" | ":" | "test" | "[" | "mkdir" | "exit" => Ok(String::new()),
            _ => match self.line_printed_by(run, &operands) {
                Some(line) => Ok(line + "\n"),
                None => unknown_output(),
            },
        }
    }

    /// What a program prints that needs no input, without the last line end.
    fn line_printed_by(&self, run: &Run<'_>, operands: &[&str]) -> Option<String> {
        let first = operands.first().copied().unwrap_or_default();
        let line = match run.program {
            "echo" => echo(run.words),
            "ls" if run.arguments.has("-d") || first.contains('*') => operands.join("\n"),
            "ls" => "*".to_owned(),
            "pwd" => self.state.folder.display().to_string(),
            "realpath" | "readlink" => normalise(&self.absolute(first)).display().to_string(),
            "dirname" => match first.trim_end_matches('/').rsplit_once('/') {
                Some((folder, _)) => folder.to_owned(),
                None => ".".to_owned(),
            },
            "basename" => last_part(first.trim_end_matches('/')).to_owned(),
            "mktemp" => self.mktemp(run.arguments, first).display().to_string(),
            "which" | "command" => self.which(first).display().to_string(),
            "date" | "uuidgen" | "seq" | "nproc" => SOME_NUMBER.to_owned(),
            "whoami" => self
                .around
                .home
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
            tool if ENVIRONMENT_TOOLS.contains(&tool)
                && ENVIRONMENT_SUBCOMMANDS.contains(&first) =>
            {
                String::new()
            }
            _ => return None,
        };
        Some(line)
    }

    fn printf(&mut self, words: &[String]) -> Output {
        let words = words.strip_prefix(&["--".to_owned()]).unwrap_or(words);
        let Some((format, mut values)) = words.split_first() else {
            return Ok(String::new());
        };
        let format = unescape(format);
        let mut output = String::new();
        // The format is used again for as long as it takes values and some are left.
        loop {
            self.budget.spend(format.len())?;
            let values_before = values.len();
            output += &fill_format(&format, &mut values);
            if values.is_empty() || values.len() == values_before {
                return Ok(output);
            }
        }
    }

    fn pass_on(&mut self, input: &str) -> Output {
        self.budget.spend(input.len())?;
        Ok(input.to_owned())
    }

    /// What a filter leaves of its input. A line that stood for all files of a folder then stands
    /// for only some.
    fn pass_on_some(&mut self, input: &str) -> Output {
        self.budget.spend(input.len())?;
        let narrowed = input.lines().map(|line| match last_part(line) {
            "*" => format!("{}{SOME_FILES}\n", line.trim_end_matches('*')),
            ANY_DEPTH => format!("{line}/{SOME_FILES}\n"),
            _ => format!("{line}\n"),
        });
        Ok(narrowed.collect())
    }

    fn mktemp(&self, arguments: &Arguments, template: &str) -> PathBuf {
        let folder = if let Some(chosen) = arguments.value("-p").or(arguments.value("--tmpdir")) {
            PathBuf::from(chosen)
        } else if template.is_empty() || arguments.has_any(&["-t", "--tmpdir"]) {
            self.around.temporary_folder()
        } else {
            self.state.folder.clone()
        };
        if template.is_empty() {
            return folder.join("tmp.XXXXXX");
        }
        folder.join(template)
    }

    fn which(&self, program: &str) -> PathBuf {
        let folders = self.variable("PATH").unwrap_or_default().concat();
        folders
            .split(':')
            .take(MAX_PATH_FOLDERS)
            .map(|folder| Path::new(folder).join(program))
            .find(|path| self.around.machine.exists(path))
            .unwrap_or_else(|| Path::new("/usr/bin").join(program))
    }
}

/// One round of `printf`. Each field takes the next of `values`, and widths are left aside.
fn fill_format(format: &str, values: &mut &[String]) -> String {
    let mut filled = String::new();
    let mut rest = format;
    while let Some((before, field)) = rest.split_once('%') {
        filled += before;
        let after_width =
            field.trim_start_matches(|c: char| c.is_ascii_digit() || "-+.".contains(c));
        let mut letters = after_width.chars();
        if letters.next() == Some('%') {
            filled.push('%');
        } else if let Some(value) = values.split_off_first() {
            filled += value;
        }
        rest = letters.as_str();
    }
    filled + rest
}

/// What `grep -l` prints for these paths. One with an extension is taken for a file, and any other
/// for a folder.
fn files_with_matches(paths: &[&str]) -> String {
    let mut lines = String::new();
    for path in or_working_folder(paths) {
        if last_part(path).trim_start_matches('.').contains('.') {
            lines += &format!("{path}\n");
        } else {
            lines += &format!("{path}/{SOME_FILES}\n");
        }
    }
    lines
}

fn echo(words: &[String]) -> String {
    let (options, words) = split_before(words, |word| !is_echo_option(word));
    let text = words.join(" ");
    if options.iter().any(|option| option.contains('e')) {
        unescape(&text)
    } else {
        text
    }
}

fn is_echo_option(word: &str) -> bool {
    let letters = word.strip_prefix('-').unwrap_or_default();
    !letters.is_empty() && letters.chars().all(|letter| "neE".contains(letter))
}
