//! Programs that run the rest of their words as another command.

use super::Run;
use crate::is_among;
use crate::shell::{
    Arguments,
    arguments::Options,
    syntax::is_name,
    walk::{Output, Walker},
};

/// The names, their options, and how many operands come before the command.
const WRAPPERS: [(&str, Options, usize); 17] = [
    (
        "sudo doas",
        "-u|--user= -g|--group= -p|--prompt= -C= -D|--chdir= -R= -T= -U= -l|--list",
        0,
    ),
    ("env", "-u|--unset= -C|--chdir= -S= -P=", 0),
    ("command", "-v|-V|--list", 0),
    (
        "builtin nohup setsid busybox unbuffer chronic caffeinate noglob cross-env coproc",
        "",
        0,
    ),
    ("exec", "-a=", 0),
    ("nice ionice", "-n|--adjustment= -c|--class=", 0),
    ("time", "-f|--format= -o|--output=", 0),
    ("stdbuf", "-i= -o= -e=", 0),
    ("timeout gtimeout", "-s|--signal= -k|--kill-after=", 1),
    ("chrt taskset", "", 1),
    ("flock", "-w|--timeout= -E=", 1),
    ("strace ltrace valgrind", "-e= -o= -p= -s=", 0),
    ("dotenv dotenv-cli", "-e= -f= -c=", 0),
    ("xvfb-run", "-s|--server-args= -n=", 0),
    ("npx bunx pnpx", "-p|--package=", 0),
    ("uvx", "--from= --with= -p|--python=", 0),
    ("xargs parallel", super::finders::XARGS, 0),
];

/// The same for subcommands, like `uv run`.
const RUNNERS: [(&str, &str, Options, usize); 8] = [
    (
        "uv",
        "run",
        "--with= -p|--python= --group= --extra= --package= --project= --env-file= --chdir|--directory=",
        0,
    ),
    ("poetry pipenv pdm hatch pipx pixi rye", "run", "-e=", 0),
    (
        "conda mamba micromamba",
        "run",
        "-n|--name= -p|--prefix=",
        0,
    ),
    ("npm pnpm yarn bundle", "exec", "-p|--package=", 0),
    ("pnpm yarn", "dlx", "-p|--package=", 0),
    ("mise", "exec", "", 0),
    ("direnv", "exec", "", 1),
    ("rustup", "run", "", 1),
];

const BEFORE_SUBCOMMAND: Options = "--directory= --project= -C|--dir= -F|--filter= -w|--workspace=";

pub(super) fn options(program: &str) -> Option<Options> {
    WRAPPERS
        .iter()
        .find(|(names, ..)| is_among(names, program))
        .map(|(_, options, _)| *options)
}

impl Walker<'_> {
    pub(super) fn wrapper(&mut self, run: &Run<'_>) -> Option<Output> {
        if matches!(run.program, "xargs" | "parallel") {
            return Some(self.xargs(run));
        }
        // `env -S 'a b'` is `env a b`.
        if let ("env", [flag, text, rest @ ..]) = (run.program, run.words)
            && flag == "-S"
        {
            let words = ["env"]
                .into_iter()
                .chain(text.split_whitespace())
                .map(str::to_owned)
                .chain(rest.iter().cloned());
            return Some(self.command(&words.collect::<Vec<_>>(), run.input));
        }
        let (options, skipped, words) = match WRAPPERS
            .iter()
            .find(|(names, ..)| is_among(names, run.program))
        {
            Some((_, options, skipped)) => (options, skipped, run.words),
            None => {
                let (subcommand, words) = Arguments::leading(BEFORE_SUBCOMMAND, run.words)
                    .1
                    .split_first()?;
                let (.., options, skipped) = RUNNERS
                    .iter()
                    .find(|(names, name, ..)| name == subcommand && is_among(names, run.program))?;
                (options, skipped, words)
            }
        };
        let (arguments, words) = Arguments::leading(options, words);
        if arguments.has("--list") {
            return Some(self.print(run));
        }
        let words = words.get(*skipped..).unwrap_or_default();
        Some(if matches!(run.program, "command" | "builtin" | "time") {
            self.command(words, run.input)
        } else {
            self.subshell(|walker| walker.wrapped(arguments.value("--chdir"), words, run.input))
        })
    }

    fn wrapped(&mut self, folder: Option<&str>, mut words: &[String], input: &str) -> Output {
        folder.inspect(|folder| self.enter(folder));
        self.scope.functions.clear();
        while let Some((first, rest)) = words.split_first() {
            match first.split_once('=') {
                Some((name, value)) if is_name(name) => self.assign(name, vec![value.to_owned()]),
                _ if matches!(first.as_str(), "-" | "--") => {}
                _ if first == "-c" => return self.text(&rest.join(" "), input),
                _ => break,
            }
            words = rest;
        }
        // Package runners take `name@version`.
        let mut words = words.to_vec();
        if let Some(name) = words.first_mut() {
            name.truncate(
                name.rfind('@')
                    .filter(|at| *at > 0 && !name[*at..].contains('/'))
                    .unwrap_or(name.len()),
            );
        }
        self.command(&words, input)
    }
}
