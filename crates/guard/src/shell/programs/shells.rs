//! Programs that run a text as a shell script.

use super::{Run, after_first};
use crate::{
    arguments::{Arguments, Options},
    effects::Use,
    shell::{
        POWERSHELL_DOUBT,
        paths::Reach,
        walker::{Output, POSITIONAL, Walker, unknown_output},
    },
    text::{UNKNOWN, last_part},
};

const SHELLS: [&str; 8] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "mksh"];
const SHELL_OPTIONS: Options = "-c -n -s -o= -O= --rcfile= --init-file=";
const SSH_OPTIONS: Options = "-i= -p= -l= -o= -F= -J= -L= -R= -D= -b= -c= -E= -S= -W=";

/// The options of a shell, `ssh` or `watch`, whose own flags end at their first operand.
pub(super) fn options_of(program: &str) -> Option<Options> {
    match program {
        "ssh" => Some(SSH_OPTIONS),
        "watch" => Some("-n|--interval="),
        _ if SHELLS.contains(&program) => Some(SHELL_OPTIONS),
        _ => None,
    }
}

impl Walker<'_> {
    pub(super) fn try_shell(&mut self, run: &Run<'_>) -> Option<Output> {
        let operands = run.arguments.operand_texts();
        let output = match run.program {
            program if SHELLS.contains(&program) => self.run_new_shell(run),
            "source" | "." => self.run_script_file(operands.first()?, run.input),
            "watch" => self.in_subshell(|walker| walker.walk_text(&operands.join(" "), run.input)),
            // Within the sandbox, a repro can change nothing.
            "beleg" if run.arguments.has("--no-sandbox") => {
                let line = run.arguments.value("--repro")?;
                self.detached(|walker| walker.walk_text(line, ""))
            }
            "beleg" => return None,
            "su" | "runuser" | "script" | "nix-shell" => {
                let arguments = Arguments::parse("-c|--command|--run=", run.words);
                let text = arguments.value("-c")?;
                self.in_subshell(|walker| walker.walk_text(text, run.input))
            }
            "ssh" if !operands.is_empty() => self.run_ssh(run),
            "ssh" => return None,
            "pwsh" | "powershell" if !run.arguments.has_any(&["--version", "-Version"]) => {
                self.add_doubt(POWERSHELL_DOUBT.to_owned());
                return None;
            }
            _ if run.path.contains('/') => return self.try_script_by_path(run),
            _ => return None,
        };
        Some(output)
    }

    /// The remote command is judged as if it ran on this machine, in the home folder.
    fn run_ssh(&mut self, run: &Run<'_>) -> Output {
        let (_, operands) = split_off_operands(run);
        // More options may follow the host.
        let (_, command) = Arguments::parse_leading(SSH_OPTIONS, after_first(operands));
        if command.is_empty() && is_wholly_unknown(run.input) {
            return unknown_output();
        }
        let text = if command.is_empty() {
            run.input.to_owned()
        } else {
            command.join(" ")
        };
        self.in_subshell(|walker| {
            walker.state.folder = walker.around.home.to_owned();
            walker.state.is_elsewhere = true;
            walker.walk_text(&text, run.input)
        })
    }

    /// Follows a program that is a shell script, which this line has written or is on the disk.
    fn try_script_by_path(&mut self, run: &Run<'_>) -> Option<Output> {
        let Some(text) = self.written_text(run.path) else {
            // An installed program is known by its name, whatever it is written in.
            let is_installed = run.path.contains("/.bin/")
                || run.path.starts_with("/usr/")
                || run.path.starts_with("/bin/");
            let text = self
                .script_on_disk(run.path)
                .filter(|text| !is_installed && is_shell_script(text))?;
            return Some(self.record_files(run).and_then(|()| {
                self.in_subshell(|walker| {
                    walker.assign(POSITIONAL, run.words.to_vec());
                    walker.follow_script(run.path, &text, run.input)
                })
            }));
        };
        if !is_shell_script(&text) {
            return None;
        }
        Some(self.in_subshell(|walker| {
            walker.assign(POSITIONAL, run.words.to_vec());
            walker.walk_text(&text, run.input)
        }))
    }

    fn run_new_shell(&mut self, run: &Run<'_>) -> Output {
        let (flags, operands) = split_off_operands(run);
        // `+e` and `+o errexit` turn off what is off in a new shell anyway, so they are dropped.
        if let Some(first) = operands.first()
            && first.starts_with('+')
        {
            let mut kept = after_first(operands);
            if first == "+o" {
                kept = after_first(kept);
            }
            let mut words = vec![run.program.to_owned()];
            words.extend_from_slice(flags);
            words.extend_from_slice(kept);
            return self.run_command(&words, run.input);
        }
        // With `-n`, a shell only checks the syntax.
        if run.arguments.has_any(&["-n", "--version"]) {
            return Ok(String::new());
        }
        self.in_subshell(|walker| {
            walker.state.exits_on_error = false;
            walker.state.fails_with_any_stage = false;
            walker.run_set(flags);
            match operands {
                [text, rest @ ..] if run.arguments.has("-c") => {
                    walker.assign("0", rest.iter().take(1).cloned().collect());
                    walker.assign(POSITIONAL, after_first(rest).to_vec());
                    walker.walk_text(text, run.input)
                }
                [file, rest @ ..] if !run.arguments.has("-s") && !is_stdin(file) => {
                    walker.assign(POSITIONAL, rest.to_vec());
                    walker.run_script_file(file, run.input)
                }
                _ => walker.run_script_text(run.input, &unknown_output()?),
            }
        })
    }

    /// A script counts as a program like any other, and is followed too.
    fn run_script_file(&mut self, file: &str, input: &str) -> Output {
        let words = self.variable(POSITIONAL).unwrap_or_default();
        self.record_command(last_part(file), Arguments::parse("", &words));
        self.touch(Use::Read, file, Reach::One)?;
        match self.written_text(file) {
            Some(text) => self.run_script_text(&text, input),
            None => match self.script_on_disk(file) {
                Some(text) => self.source_script(file, &text, input),
                None => unknown_output(),
            },
        }
    }

    fn run_script_text(&mut self, text: &str, input: &str) -> Output {
        if is_wholly_unknown(text) {
            self.doubt_command(|command| {
                format!("the script that {command} runs is known only when it runs")
            });
            return unknown_output();
        }
        self.walk_text(text, input)
    }
}

/// The program's own flags, and the words from its first operand on.
fn split_off_operands<'a>(run: &Run<'a>) -> (&'a [String], &'a [String]) {
    run.words
        .split_at(run.words.len() - run.arguments.operands.len())
}

fn is_stdin(file: &str) -> bool {
    matches!(file, "-" | "/dev/stdin")
}

fn is_wholly_unknown(text: &str) -> bool {
    text.trim().strip_prefix(UNKNOWN) == Some("")
}

/// A script without a `#!` line is run by the shell.
fn is_shell_script(script: &str) -> bool {
    let first_line = script.lines().next().unwrap_or_default();
    !first_line.starts_with("#!")
        || first_line
            .split(['/', ' '])
            .any(|word| SHELLS.contains(&word))
}
