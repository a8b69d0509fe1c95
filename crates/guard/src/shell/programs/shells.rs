//! Programs that run a text as a shell script.

use super::Run;
use crate::{
    effects::{UNKNOWN, Use},
    shell::{
        Arguments,
        arguments::Options,
        paths::Reach,
        walk::{Output, Walker, unknown_output},
    },
};

const SHELLS: [&str; 8] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "mksh"];

pub(super) fn options(program: &str) -> Option<Options> {
    match program {
        "ssh" => Some("-i= -p= -l= -o= -F= -J= -L= -R= -D= -b= -c= -E= -S= -W="),
        "watch" => Some("-n|--interval="),
        _ => SHELLS
            .contains(&program)
            .then_some("-c -n -s -o= -O= --rcfile= --init-file="),
    }
}

impl Walker<'_> {
    /// `name` is the command's first word, with its folder.
    pub(super) fn shell(&mut self, name: &str, run: &Run<'_>) -> Option<Output> {
        let operands = run.arguments.texts();
        Some(match run.program {
            program if SHELLS.contains(&program) => self.new_shell(run),
            "source" | "." => self.script_file(operands.first()?, run.input),
            "watch" => self.subshell(|walker| walker.text(&operands.join(" "), run.input)),
            "beleg" => {
                let line = run
                    .arguments
                    .value("--repro")
                    .filter(|_| run.arguments.has("--no-sandbox"))?;
                self.unproven(|walker| walker.subshell(|walker| walker.text(line, "")))
            }
            "su" | "runuser" | "script" | "nix-shell" => {
                let arguments = Arguments::parse("-c|--command|--run=", run.words);
                let text = arguments.value("-c")?;
                self.subshell(|walker| walker.text(text, run.input))
            }
            "ssh" => {
                let (_, words) = Arguments::leading(
                    options("ssh")?,
                    run.words.get(run.words.len() + 1 - operands.len()..)?,
                );
                if words.is_empty() && is_wholly_unknown(run.input) {
                    return Some(unknown_output());
                }
                let text = if words.is_empty() {
                    run.input.to_owned()
                } else {
                    words.join(" ")
                };
                self.subshell(|walker| {
                    walker.scope.folder = walker.around.home.to_owned();
                    walker.text(&text, run.input)
                })
            }
            _ if name.contains('/') => {
                let text = self
                    .written_text(name)
                    .filter(|text| is_for_a_shell(text))?;
                self.subshell(|walker| {
                    walker.assign("@", run.words.to_vec());
                    walker.text(&text, run.input)
                })
            }
            _ => return None,
        })
    }

    fn new_shell(&mut self, run: &Run<'_>) -> Output {
        let (flags, operands) = run
            .words
            .split_at(run.words.len() - run.arguments.operands.len());
        // `+e` and `+o errexit` turn an option off, which a new shell's are anyway.
        if let Some(first) = operands.first().filter(|first| first.starts_with('+')) {
            let rest = operands.iter().skip(if first == "+o" { 2 } else { 1 });
            let words: Vec<_> = [run.program.to_owned()]
                .iter()
                .chain(flags)
                .chain(rest)
                .cloned()
                .collect();
            return self.command(&words, run.input);
        }
        if run.arguments.has("-n") || run.arguments.has("--version") {
            return Ok(String::new());
        }
        self.subshell(|walker| {
            (
                walker.scope.exits_on_error,
                walker.scope.fails_with_any_stage,
            ) = (false, false);
            walker.set(flags);
            match operands {
                [text, rest @ ..] if run.arguments.has("-c") => {
                    walker.assign("0", rest.iter().take(1).cloned().collect());
                    walker.assign("@", rest.iter().skip(1).cloned().collect());
                    walker.text(text, run.input)
                }
                [file, rest @ ..]
                    if !run.arguments.has("-s") && !matches!(file.as_str(), "-" | "/dev/stdin") =>
                {
                    walker.assign("@", rest.to_vec());
                    walker.script_file(file, run.input)
                }
                _ => walker.script_text(run.input, &unknown_output()?),
            }
        })
    }

    /// A script on disk is a program like any other. One that the line itself has written is followed.
    fn script_file(&mut self, file: &str, input: &str) -> Output {
        self.note(
            file.rsplit('/').next().unwrap_or(file),
            self.variable("@")
                .map(|words| Arguments::parse("", &words))
                .unwrap_or_default(),
        );
        self.touch(Use::Read, file, Reach::One)?;
        self.written_text(file)
            .map_or_else(unknown_output, |text| self.script_text(&text, input))
    }

    fn script_text(&mut self, text: &str, input: &str) -> Output {
        if !is_wholly_unknown(text) {
            return self.text(text, input);
        }
        self.doubt(format!(
            "the script that `{}` runs is known only when it runs",
            self.source
        ));
        unknown_output()
    }
}

fn is_wholly_unknown(text: &str) -> bool {
    text.trim().chars().eq([UNKNOWN])
}

fn is_for_a_shell(script: &str) -> bool {
    let first = script.lines().next().unwrap_or_default();
    !first.starts_with("#!") || first.split(['/', ' ']).any(|word| SHELLS.contains(&word))
}
