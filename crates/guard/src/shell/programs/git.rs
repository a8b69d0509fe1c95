//! Git: its global options, the options of its subcommands, and the files that those touch.

use std::path::PathBuf;

use crate::{
    effects::{
        UNKNOWN,
        Use::{Delete, Read, Write},
    },
    shell::{
        Arguments,
        arguments::{Operand, Options},
        paths::{
            Reach::{One, Recursive},
            SOME_FILES,
        },
        walk::{Output, Walked, Walker, unknown_output},
    },
    wildcard,
};

const MAX_PARENTS: usize = 32;
const GLOBAL: Options = "-C= -c= --git-dir= --work-tree= --namespace= --config-env= -h|--help";

fn options(subcommand: &str) -> Options {
    match subcommand {
        "push" => {
            "-f|--force --force-with-lease? --force-if-includes -n|--dry-run -d|--delete --mirror --prune \
             -u|--set-upstream -o|--push-option= --repo= --no-verify -q|--quiet -v|--verbose"
        }
        "reset" => "--hard --merge --soft --mixed --keep",
        "checkout" => {
            "-f|--force -b= -B= --orphan= -t|--track? -p|--patch -2|--ours -3|--theirs -q|--quiet"
        }
        "switch" => "-f|--force --discard-changes -c|--create= -C|--force-create=",
        "restore" => "-S|--staged -W|--worktree -s|--source= -p|--patch -2|--ours -3|--theirs",
        "clean" => "-f|--force -n|--dry-run -i|--interactive -e|--exclude= -d -x -X",
        "branch" => "-d|--delete -f|--force -D -r|--remotes",
        "rm" | "mv" | "add" => "-f|--force -n|--dry-run --cached",
        "stash" => "-m|--message= -a|--all -u|--include-untracked",
        "worktree" | "submodule" | "checkout-index" => "-f|--force",
        "reflog" | "prune" => "-n|--dry-run",
        "gc" => "--prune?",
        "commit" => {
            "-m|--message= -F|--file= -a|--all -n|--no-verify -C= -c= --author= --date= --amend --dry-run"
        }
        "tag" | "merge" | "notes" => "-m|--message= -F|--file= -f|--force -d|--delete",
        "rebase" => "-x|--exec= --onto= -i|--interactive",
        "log" | "show" | "diff" => "-S= -G= --grep= --author= -n= -p|-u|--patch",
        "grep" => "-e= -f= -A= -B= -C|--context= -m|--max-count= --max-depth=",
        _ => "",
    }
}

impl Walker<'_> {
    pub(super) fn git(&mut self, words: &[String], input: &str) -> Output {
        let (global, words) = Arguments::leading(GLOBAL, words);
        global.values("-C").for_each(|folder| self.enter(folder));
        let Some((subcommand, words)) = words.split_first().filter(|_| !global.has("--help"))
        else {
            return unknown_output();
        };
        if subcommand.contains(UNKNOWN) {
            self.doubt(format!(
                "what `{}` does is known only when it runs",
                self.source
            ));
        }
        let mut arguments = Arguments::parse(options(subcommand), words);
        if arguments.has("--help")
            || words.iter().any(|word| word == "-h") && arguments.has("-h") && subcommand != "grep"
        {
            return unknown_output();
        }
        if subcommand == "checkout" && !arguments.has("--") && self.checks_out_paths(&arguments) {
            arguments.add_flag("--", None);
        } else if subcommand == "checkout" && words.last().is_some_and(|last| last == "--") {
            // `git checkout main --` only says that `main` is no path.
            arguments.flags.retain(|flag| flag.name != "--");
        }
        if subcommand == "clean"
            && global
                .values("-c")
                .any(|setting| setting.eq_ignore_ascii_case("clean.requireForce=false"))
        {
            ["-f", "--force"]
                .iter()
                .for_each(|name| arguments.add_flag(name, None));
        }
        if subcommand == "push"
            && arguments.has("--force-with-lease")
            && matches!(arguments.texts()[..], [] | [_] | [_, "HEAD"])
        {
            self.current_branch()
                .inspect(|branch| arguments.add_operand(branch));
        }
        let mut whole = arguments.clone();
        whole.operands.insert(
            0,
            Operand {
                text: subcommand.clone(),
                may_be_value: false,
            },
        );
        self.note("git", whole);

        if !arguments.has("--dry-run") {
            self.git_files(subcommand, &arguments, input)?;
        }
        self.unproven(|walker| walker.git_output(subcommand, words, &arguments))
    }

    /// The nearest `.git`, or for a linked worktree the folder that it names.
    fn git_folder(&self) -> Option<PathBuf> {
        let machine = self.around.machine;
        let found = self
            .scope
            .folder
            .ancestors()
            .take(MAX_PARENTS)
            .map(|folder| folder.join(".git"))
            .find(|git| machine.exists(git))?;
        let link = machine
            .text_of(&found)
            .and_then(|text| Some(found.with_file_name(text.trim().strip_prefix("gitdir: ")?)));
        Some(link.unwrap_or(found))
    }

    fn current_branch(&self) -> Option<String> {
        let head = self
            .around
            .machine
            .text_of(&self.git_folder()?.join("HEAD"))?;
        head.trim()
            .strip_prefix("ref: refs/heads/")
            .map(str::to_owned)
    }

    fn is_branch(&self, name: &str) -> bool {
        let (machine, reference) = (self.around.machine, format!("refs/heads/{name}"));
        self.git_folder().is_some_and(|git| {
            let git = git.join(
                machine
                    .text_of(&git.join("commondir"))
                    .unwrap_or_default()
                    .trim(),
            );
            let packed = machine
                .text_of(&git.join("packed-refs"))
                .unwrap_or_default();
            machine.exists(&git.join(&reference)) || packed.contains(&format!(" {reference}\n"))
        })
    }

    /// `git checkout X` switches to a branch or overwrites files, and only the disk can tell which.
    fn checks_out_paths(&self, arguments: &Arguments) -> bool {
        let makes_a_branch = ["-b", "-B", "--orphan", "-t"]
            .iter()
            .any(|flag| arguments.has(flag));
        match arguments.texts()[..] {
            _ if makes_a_branch => false,
            [] => false,
            [only] => {
                // Git allows none of these in the name of a branch.
                let is_no_name = only.starts_with(['.', '/', ':'])
                    || only.ends_with('/')
                    || only.ends_with(SOME_FILES);
                is_no_name
                    || wildcard::is_pattern(only)
                    || (self.around.machine.exists(&self.absolute(only)) && !self.is_branch(only))
            }
            _ => true,
        }
    }

    fn git_files(&mut self, subcommand: &str, arguments: &Arguments, input: &str) -> Walked<()> {
        let operands = &arguments.texts()[..];
        let places = if operands.is_empty() {
            &["."]
        } else {
            operands
        };
        // Ignored files are not in git, and the guard's state is one of them.
        let state_in = |place: &str| format!("{place}/.beleg");
        match subcommand {
            "checkout" if arguments.has("--") => self.touch_all(Write, operands, Recursive),
            "restore" if arguments.has("-W") || !arguments.has("-S") => {
                self.touch_all(Write, operands, Recursive)
            }
            "rm" if !arguments.has("--cached") => self.touch_all(Write, operands, Recursive),
            "mv" => self.touch_all(Write, operands, Recursive),
            "clean" if arguments.has("-f") => {
                self.touch_all(Write, operands, Recursive)?;
                let takes_ignored = (arguments.has("-x") || arguments.has("-X"))
                    && !arguments.values("-e").any(|kept| kept.contains(".beleg"));
                let at_root: Vec<_> = places
                    .iter()
                    .filter(|place| {
                        self.around.resolve(&self.absolute(place), true) == self.around.root
                    })
                    .collect();
                at_root
                    .iter()
                    .filter(|_| takes_ignored)
                    .try_for_each(|place| self.touch(Delete, &state_in(place), Recursive))
            }
            "stash" if arguments.has("--all") && operands.len() <= 1 => self.touch(
                Delete,
                &state_in(&self.around.root.to_string_lossy()),
                Recursive,
            ),
            "stash" if operands.first() == Some(&"push") || arguments.has("--") => self.touch_all(
                Write,
                operands.strip_prefix(&["push"]).unwrap_or(operands),
                Recursive,
            ),
            "apply" | "am" if !arguments.has("--check") && !arguments.has("--stat") => {
                self.apply_from(operands.first().copied(), input)
            }
            "merge" | "pull" | "rebase" | "cherry-pick" | "revert" => {
                self.touch(Write, SOME_FILES, One)
            }
            "stash" if matches!(operands, ["pop" | "apply", ..]) => {
                self.touch(Write, SOME_FILES, One)
            }
            "checkout" | "switch" if !operands.is_empty() => self.touch(Write, SOME_FILES, One),
            "log" if !arguments.has("-p") => Ok(()),
            "diff" | "show"
                if ["--stat", "--name-only", "--name-status", "--quiet"]
                    .iter()
                    .any(|flag| arguments.has(flag)) =>
            {
                Ok(())
            }
            "add" | "diff" | "show" | "log" | "blame" | "cat-file" | "grep" => {
                let named = operands
                    .iter()
                    .skip(usize::from(subcommand == "grep" && !arguments.has("-e")));
                // As in `HEAD:path`. A pathspec that starts with `:` leaves files out.
                let mut files =
                    named.filter(|name| !name.starts_with(":!") && !name.starts_with(":("));
                files.try_for_each(|name| {
                    self.touch(Read, name.rsplit(':').next().unwrap_or(name), One)
                })
            }
            _ => Ok(()),
        }
    }

    fn git_output(&mut self, subcommand: &str, words: &[String], arguments: &Arguments) -> Output {
        match (
            subcommand,
            words
                .iter()
                .position(|word| word == "foreach" || word == "run"),
        ) {
            ("submodule" | "bisect", Some(at)) => {
                let (_, command) = Arguments::leading("", &words[at + 1..]);
                if let [line] = command {
                    self.text(line, "")
                } else {
                    self.command(command, "")
                }
            }
            ("rebase", _) => arguments
                .values("-x")
                .map(|line| self.text(line, ""))
                .collect(),
            ("rev-parse", _) if arguments.has("--show-toplevel") => {
                Ok(format!("{}\n", self.around.root.display()))
            }
            ("ls-files", _) if arguments.texts().iter().any(|path| path.contains('*')) => {
                Ok(arguments.texts().join("\n"))
            }
            ("ls-files", _) => Ok(format!("{SOME_FILES}\n")),
            ("diff", _) if arguments.has("--name-only") => Ok(format!("{SOME_FILES}\n")),
            _ => unknown_output(),
        }
    }
}
