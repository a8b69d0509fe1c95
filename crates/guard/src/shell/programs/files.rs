//! Which files a program reads, writes and deletes.

use std::collections::BTreeSet;

use super::Run;
use crate::{
    effects::Use::{Delete, Read, Write},
    patch,
    shell::{
        Arguments,
        budget::STEP,
        paths::{
            Reach::{self, One, Recursive},
            SOME_FILES,
        },
        walk::{Walked, Walker},
    },
};

/// Programs that look at names at most, and never into a file.
const BLIND: &str = "echo printf ls tree stat test [ du df wc file basename dirname realpath readlink which type man \
                     true false : sleep exit kill pkill pgrep tr seq date mktemp alias ssh-add getfacl mkdir venv virtualenv";
const READERS: &str = "cat tac head tail less more bat nl od xxd hexdump strings base64 base32 cut sort uniq paste \
                       rev fold column cmp comm";
const WRITERS: &str = "touch truncate vi vim nvim nano emacs ed ex sudoedit dos2unix unix2dos";
const DELETERS: &str = "unlink rmdir shred";
const TREE_DELETERS: &str = "rimraf trash trash-put del-cli";

/// With one of these, a program that is not known otherwise changes its operands.
const IN_PLACE_FLAGS: [&str; 4] = ["--in-place", "--inplace", "--write", "--fix"];
/// The value of a flag with such a word in its name is prose, or a file that is left alone or used without being shown.
const UNOPENED_VALUES: &str =
    "exclude ignore jq query title message body name env-file kubeconfig key identity credential";

impl Walker<'_> {
    pub(super) fn use_files(&mut self, run: &Run<'_>) -> Walked<()> {
        let (arguments, operands) = (run.arguments, &run.arguments.texts()[..]);
        let is_among = |names: &str| crate::is_among(names, run.program);
        let reach = Reach::recursive_if(arguments.has("-r") || arguments.has("-R"));
        let after_first = operands.get(1..).unwrap_or_default();
        if arguments.has("--dry-run") {
            return Ok(());
        }
        arguments
            .values("--output")
            .try_for_each(|file| self.touch(Write, file, One))?;
        match run.program {
            "rm" => self.touch_all(Delete, operands, reach),
            "cp" | "mv" | "ln" | "install" | "scp" | "rsync" => self.copy(run, reach),
            "tee" | "sponge" => operands
                .iter()
                .try_for_each(|file| self.write(file, run.input)),
            // Making a file more private reveals and changes nothing.
            "chmod"
                if matches!(
                    operands.first(),
                    Some(&("600" | "0600" | "700" | "0700" | "go-rwx"))
                ) =>
            {
                Ok(())
            }
            "chmod" | "chown" | "chgrp" | "chattr" => self.touch_all(Write, operands, reach),
            "dd" => operands
                .iter()
                .try_for_each(|operand| match operand.split_once('=') {
                    Some(("if", file)) => self.touch(Read, &self.around.expand_home(file), One),
                    Some(("of", file)) => self.write(&self.around.expand_home(file), run.input),
                    _ => Ok(()),
                }),
            "grep" | "egrep" | "fgrep" | "zgrep" => self.search(arguments, reach),
            "rg" | "ag" | "ack" if !run.words.iter().any(|word| word == "--files") => {
                self.search(arguments, Recursive)
            }
            "sed" | "gsed" | "awk" | "gawk" | "mawk" | "jq" | "yq" => self.filter(run),
            "sd" => after_first
                .iter()
                .skip(1)
                .try_for_each(|file| self.write(file, after_first[0])),
            "diff" => self.touch_all(Read, operands, reach),
            "tar" | "zip" => self.archive(run),
            "apply_patch" | "applypatch" => self.apply(operands.first().unwrap_or(&run.input)),
            "patch" => {
                self.touch_all(Write, &operands[..operands.len().min(1)], One)?;
                self.apply_from(
                    arguments.value("-i").or(after_first.first().copied()),
                    run.input,
                )
            }
            "rg" => Ok(()),
            _ if is_among(BLIND) => Ok(()),
            _ if is_among(READERS) => self.touch_all(Read, operands, One),
            _ if is_among(WRITERS) => self.touch_all(Write, operands, One),
            _ if is_among(DELETERS) => self.touch_all(Delete, operands, One),
            _ if is_among(TREE_DELETERS) => self.touch_all(Delete, operands, Recursive),
            _ => self.guess_files(arguments),
        }
    }

    /// Any other program is taken to open each argument that looks like a file.
    pub(super) fn guess_files(&mut self, arguments: &Arguments) -> Walked<()> {
        let kind = if IN_PLACE_FLAGS.iter().any(|flag| arguments.has(flag)) {
            Write
        } else {
            Read
        };
        let (unopened, opened): (Vec<_>, Vec<_>) = arguments.flags.iter().partition(|flag| {
            UNOPENED_VALUES
                .split(' ')
                .any(|word| flag.name.contains(word))
        });
        let mut candidates: BTreeSet<&str> = arguments.texts().into_iter().collect();
        candidates.extend(opened.iter().filter_map(|flag| flag.value.as_deref()));
        for value in unopened.iter().filter_map(|flag| flag.value.as_deref()) {
            candidates.remove(value);
        }
        for candidate in candidates
            .into_iter()
            .filter(|candidate| !candidate.contains(['\n', '{', '(']))
        {
            // As in `curl -d @file`, `-F key=@file` and `--set-file key=file`.
            let file = self.around.expand_home(
                candidate
                    .rsplit('=')
                    .next()
                    .unwrap_or(candidate)
                    .trim_start_matches(['@', '<']),
            );
            self.budget.spend(STEP)?;
            if file.starts_with(['.', '/']) || self.around.machine.exists(&self.absolute(&file)) {
                self.touch(kind, &file, One)?;
            }
        }
        Ok(())
    }

    pub(super) fn apply_from(&mut self, file: Option<&str>, input: &str) -> Walked<()> {
        let Some(file) = file.filter(|file| *file != "-") else {
            return self.apply(input);
        };
        let on_disk = || self.around.machine.text_of(&self.absolute(file));
        let text = self
            .written_text(file)
            .map(|text| text.to_string())
            .or_else(on_disk);
        self.apply(&text.unwrap_or_default())
    }

    fn apply(&mut self, text: &str) -> Walked<()> {
        self.budget.spend(text.len())?;
        if text.trim().len() <= 1 {
            return self.touch(Write, SOME_FILES, One);
        }
        patch::changes(text)
            .iter()
            .try_for_each(|change| match change.kind {
                Write => self.write(&change.path, &change.added),
                kind => self.touch(kind, &change.path, One),
            })
    }

    fn copy(&mut self, run: &Run<'_>, reach: Reach) -> Walked<()> {
        let (arguments, mut sources) = (run.arguments, run.arguments.texts());
        let in_place = (run.program == "ln" && sources.len() == 1).then_some(".");
        let Some(target) = arguments.value("-t").or(in_place).or_else(|| sources.pop()) else {
            return Ok(());
        };
        let is_remote = |path: &str| {
            matches!(run.program, "scp" | "rsync")
                && path
                    .split('/')
                    .next()
                    .is_some_and(|first| first.contains(':'))
        };
        let reach = if run.program == "mv" {
            Recursive
        } else {
            reach
        };
        let is_folder = !arguments.has("-T")
            && (sources.len() > 1
                || arguments.has("-t")
                || target.ends_with(['/', '.'])
                || self.around.machine.is_folder(&self.absolute(target)));

        for source in sources {
            if !is_remote(source) {
                self.touch(Read, source, reach)?;
                if run.program == "mv" {
                    self.touch(Write, source, reach)?;
                }
            }
            let gives_contents =
                source.ends_with("/.") || (run.program == "rsync" && source.ends_with('/'));
            let names = if is_folder && !gives_contents {
                self.names_of(source)?
            } else {
                vec![".".to_owned()]
            };
            for copy in names
                .iter()
                .map(|name| format!("{target}/{name}"))
                .filter(|_| !is_remote(target))
            {
                match self.written_text(source) {
                    Some(text) => self.write(&copy, &text)?,
                    None => self.touch(Write, &copy, reach)?,
                }
                if arguments
                    .flags
                    .iter()
                    .any(|flag| flag.name.starts_with("--delete"))
                {
                    self.touch(Delete, &copy, Recursive)?;
                }
            }
        }
        Ok(())
    }

    fn search(&mut self, arguments: &Arguments, reach: Reach) -> Walked<()> {
        let has_own_pattern = arguments.has("-e") || arguments.has("-f");
        let operands = arguments.texts();
        self.touch_all(
            Read,
            operands
                .get(usize::from(!has_own_pattern)..)
                .unwrap_or_default(),
            reach,
        )?;
        let named = arguments.values("-f").chain(arguments.values("--include"));
        self.touch_all(
            Read,
            &named
                .filter(|name| !name.starts_with('!') && *name != "*")
                .collect::<Vec<_>>(),
            One,
        )
    }

    /// Programs whose first operand is a script for the files that follow.
    fn filter(&mut self, run: &Run<'_>) -> Walked<()> {
        let (arguments, operands) = (run.arguments, run.arguments.texts());
        // BSD's `sed -i ''` has an empty suffix first, and `yq eval` a subcommand.
        let lead = usize::from(matches!(
            (run.program, operands.first()),
            ("sed", Some(&"")) | ("yq", Some(&("e" | "eval")))
        ));
        // `jq --arg NAME VALUE` takes two words.
        let lead = lead
            + arguments
                .values("--arg")
                .chain(arguments.values("--argjson"))
                .count();
        let has_own_script =
            matches!(run.program, "sed" | "gsed") && arguments.has("-e") || arguments.has("-f");
        let only_files = has_own_script
            || (run.program == "yq" && operands.len() == 1 && run.input.trim().len() <= 1);
        let (script, files) =
            operands.split_at((lead + usize::from(!only_files)).min(operands.len()));
        let script: Vec<&str> = script
            .iter()
            .copied()
            .chain(arguments.values("-e"))
            .collect();
        let is_in_place =
            arguments.has("--in-place") || arguments.value("--include") == Some("inplace");
        self.touch_all(Read, files, One)?;
        files
            .iter()
            .filter(|_| is_in_place)
            .try_for_each(|file| self.rewrite(file, &added_by(&script.join("\n"))))
    }

    /// Notes an edit by a script, whose text holds whatever it adds to the file.
    pub(super) fn rewrite(&mut self, file: &str, script: &str) -> Walked<()> {
        self.write(file, script)?;
        self.written.retain(|_, text| **text != *script);
        Ok(())
    }

    fn archive(&mut self, run: &Run<'_>) -> Walked<()> {
        // `tar czf …` is short for `tar -czf …`.
        let mut words = run.words.to_vec();
        if let Some(first) = words
            .first_mut()
            .filter(|first| run.program == "tar" && !first.starts_with('-'))
        {
            first.insert(0, '-');
        }
        let arguments = super::options::parse(run.program, &words);
        let mut members = arguments.texts();
        let archive = arguments
            .value("-f")
            .or_else(|| (run.program == "zip" && !members.is_empty()).then(|| members.remove(0)));
        let unpacks = run.program == "tar" && arguments.has("-x");
        self.touch(
            if unpacks || arguments.has("-t") {
                Read
            } else {
                Write
            },
            archive.unwrap_or_default(),
            One,
        )?;
        self.subshell(|walker| {
            arguments
                .values("-C")
                .for_each(|folder| walker.enter(folder));
            walker.touch_all(if unpacks { Write } else { Read }, &members, Recursive)
        })
    }
}

/// The part of a `sed` or `perl` script that can end up in the file: not what it looks for, nor what it deletes.
pub(super) fn added_by(script: &str) -> String {
    let added = script.lines().map(|command| {
        let delimiter = command
            .strip_prefix('s')
            .and_then(|rest| rest.chars().next())
            .filter(char::is_ascii_punctuation);
        match delimiter {
            Some(delimiter) => {
                let fields = command[2..].split_inclusive(delimiter);
                fields
                    .skip_while(|field| field.ends_with(&format!("\\{delimiter}")))
                    .skip(1)
                    .collect()
            }
            None if command.ends_with("/d") && command.starts_with('/') => String::new(),
            None => command.to_owned(),
        }
    });
    added.collect::<Vec<_>>().join("\n")
}
