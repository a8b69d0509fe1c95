//! Which files a program reads, writes and deletes.

use std::collections::BTreeSet;

use super::{Run, after_first, options};
use crate::{
    arguments::Arguments,
    effects::Use::{Delete, Read, Write},
    patch,
    shell::{
        budget::STEP_COST,
        paths::{
            Reach::{self, One, Recursive},
            SOME_FILES,
        },
        walker::{Walked, Walker},
    },
};

/// These programs look at the names of files at most, and never show or change their content.
const NAME_ONLY_PROGRAMS: &[&str] = &[
    "echo",
    "printf",
    "ls",
    "tree",
    "stat",
    "test",
    "[",
    "du",
    "df",
    "wc",
    "file",
    "basename",
    "dirname",
    "realpath",
    "readlink",
    "which",
    "type",
    "man",
    "true",
    "false",
    ":",
    "sleep",
    "exit",
    "kill",
    "pkill",
    "pgrep",
    "tr",
    "seq",
    "date",
    "mktemp",
    "alias",
    "ssh-add",
    "getfacl",
    "mkdir",
    "venv",
    "virtualenv",
];
// The programs in the next four lists do the same to each of their operands.
const READERS: &[&str] = &[
    "cat", "tac", "head", "tail", "less", "more", "bat", "nl", "od", "xxd", "hexdump", "strings",
    "base64", "base32", "cut", "sort", "uniq", "paste", "rev", "fold", "column", "cmp", "comm",
];
const WRITERS: &[&str] = &[
    "touch", "truncate", "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "sudoedit", "dos2unix",
    "unix2dos",
];
const DELETERS: &[&str] = &["unlink", "rmdir", "shred"];
const TREE_DELETERS: &[&str] = &["rimraf", "trash", "trash-put", "del-cli"];

/// These modes of `chmod` make a file more private, which reveals and changes nothing.
const PRIVATE_MODES: &[&str] = &["600", "0600", "700", "0700", "go-rwx"];
/// With one of these, a program that is not known otherwise changes its operands.
const IN_PLACE_FLAGS: &[&str] = &["--in-place", "--inplace", "--write", "--fix"];
/// The value of a flag with such a word in its name is prose, or a file that is left alone, or a
/// file that is used without being shown.
const HARMLESS_FLAG_WORDS: &[&str] = &[
    "exclude",
    "ignore",
    "jq",
    "query",
    "title",
    "message",
    "body",
    "name",
    "env-file",
    "kubeconfig",
    "key",
    "identity",
    "credential",
];

impl Walker<'_> {
    pub(super) fn record_files(&mut self, run: &Run<'_>) -> Walked<()> {
        let arguments = run.arguments;
        if arguments.has("--dry-run") {
            return Ok(());
        }
        for file in arguments.values("--output") {
            self.touch(Write, file, One)?;
        }
        let operands = &arguments.operand_texts()[..];
        let first = operands.first().copied();
        let reach = Reach::recursive_if(arguments.has_any(&["-r", "-R"]));
        let only_lists = run.words.iter().any(|word| word == "--files");
        match run.program {
            "rm" => self.touch_all(Delete, operands, reach),
            "mv" => self.record_copy(run, Recursive),
            "cp" | "ln" | "install" | "scp" | "rsync" => self.record_copy(run, reach),
            "tee" | "sponge" => self.write_all(operands, run.input),
            "chmod" if first.is_some_and(|mode| PRIVATE_MODES.contains(&mode)) => Ok(()),
            "chmod" | "chown" | "chgrp" | "chattr" => self.touch_all(Write, operands, reach),
            "dd" => self.record_dd(operands, run.input),
            "grep" | "egrep" | "fgrep" | "zgrep" => self.record_search(arguments, reach),
            "rg" | "ag" | "ack" if !only_lists => self.record_search(arguments, Recursive),
            "rg" => Ok(()),
            "sed" | "gsed" | "awk" | "gawk" | "mawk" | "jq" | "yq" => self.record_filter(run),
            "sd" => match operands {
                [_pattern, replacement, files @ ..] => self.write_all(files, replacement),
                _ => Ok(()),
            },
            "diff" => self.touch_all(Read, operands, reach),
            "tar" | "zip" => self.record_archive(run),
            "apply_patch" | "applypatch" => self.record_patch(first.unwrap_or(run.input)),
            "patch" => {
                if let Some(target) = first {
                    self.touch(Write, target, One)?;
                }
                let patch_file = arguments.value("-i").or(operands.get(1).copied());
                self.record_patch_file(patch_file, run.input)
            }
            name if NAME_ONLY_PROGRAMS.contains(&name) => Ok(()),
            name if READERS.contains(&name) => self.touch_all(Read, operands, One),
            name if WRITERS.contains(&name) => self.touch_all(Write, operands, One),
            name if DELETERS.contains(&name) => self.touch_all(Delete, operands, One),
            name if TREE_DELETERS.contains(&name) => self.touch_all(Delete, operands, Recursive),
            _ => self.guess_files(arguments),
        }
    }

    /// A program that is not known is taken to open each argument that looks like a file.
    pub(super) fn guess_files(&mut self, arguments: &Arguments) -> Walked<()> {
        let kind = if arguments.has_any(IN_PLACE_FLAGS) {
            Write
        } else {
            Read
        };
        let mut candidates: BTreeSet<&str> = arguments.operand_texts().into_iter().collect();
        let mut harmless = BTreeSet::new();
        for flag in &arguments.flags {
            let Some(value) = flag.value.as_deref() else {
                continue;
            };
            if HARMLESS_FLAG_WORDS
                .iter()
                .any(|word| flag.name.contains(word))
            {
                harmless.insert(value);
            } else {
                candidates.insert(value);
            }
        }
        for candidate in candidates.difference(&harmless) {
            // Such an argument is code or data.
            if candidate.contains(['\n', '{', '(']) {
                continue;
            }
            // The file may follow a prefix, as in `curl -d @file` or `-F key=@file`.
            let value = candidate.rsplit('=').next().unwrap_or(candidate);
            let file = self
                .around
                .expand_home(value.trim_start_matches(['@', '<']));
            self.budget.spend(STEP_COST)?;
            if file.starts_with(['.', '/']) || self.around.machine.exists(&self.absolute(&file)) {
                self.touch(kind, &file, One)?;
            }
        }
        Ok(())
    }

    /// Records the changes of the patch in `file`, or else of the one on stdin.
    pub(super) fn record_patch_file(&mut self, file: Option<&str>, input: &str) -> Walked<()> {
        let file = match file {
            None | Some("-") => return self.record_patch(input),
            Some(file) => file,
        };
        if let Some(text) = self.written_text(file) {
            return self.record_patch(&text);
        }
        let on_disk = self.around.machine.text_of(&self.absolute(file));
        self.record_patch(&on_disk.unwrap_or_default())
    }

    fn record_patch(&mut self, text: &str) -> Walked<()> {
        self.budget.spend(text.len())?;
        if is_empty_or_unknown(text) {
            return self.touch(Write, SOME_FILES, One);
        }
        for change in patch::file_changes(text) {
            match change.kind {
                Write => self.write(&change.path, &change.added)?,
                kind => self.touch(kind, &change.path, One)?,
            }
        }
        Ok(())
    }

    fn write_all(&mut self, files: &[&str], text: &str) -> Walked<()> {
        for file in files {
            self.write(file, text)?;
        }
        Ok(())
    }

    fn record_dd(&mut self, operands: &[&str], input: &str) -> Walked<()> {
        for operand in operands {
            match operand.split_once('=') {
                Some(("if", file)) => self.touch(Read, &self.around.expand_home(file), One)?,
                Some(("of", file)) => self.write(&self.around.expand_home(file), input)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Programs that take sources and then a target, like `cp`.
    fn record_copy(&mut self, run: &Run<'_>, reach: Reach) -> Walked<()> {
        let arguments = run.arguments;
        let mut sources = arguments.operand_texts();
        let target = if let Some(folder) = arguments.value("-t") {
            folder
        } else if run.program == "ln" && sources.len() == 1 {
            "."
        } else if let Some(last) = sources.pop() {
            last
        } else {
            return Ok(());
        };
        let target_is_folder = !arguments.has("-T")
            && (sources.len() > 1
                || arguments.has("-t")
                || target.ends_with(['/', '.'])
                || self.around.machine.is_folder(&self.absolute(target)));
        let deletes_others = arguments
            .flags
            .iter()
            .any(|flag| flag.name.starts_with("--delete"));

        for source in sources {
            if !is_remote(run.program, source) {
                self.touch(Read, source, reach)?;
                if run.program == "mv" {
                    self.touch(Write, source, reach)?;
                }
            }
            if is_remote(run.program, target) {
                continue;
            }
            let copies_only_contents =
                source.ends_with("/.") || (run.program == "rsync" && source.ends_with('/'));
            let names = if target_is_folder && !copies_only_contents {
                self.file_names(source)?
            } else {
                vec![".".to_owned()]
            };
            for name in names {
                let copy = format!("{target}/{name}");
                match self.written_text(source) {
                    Some(text) => self.write(&copy, &text)?,
                    None => self.touch(Write, &copy, reach)?,
                }
                if deletes_others {
                    self.touch(Delete, &copy, Recursive)?;
                }
            }
        }
        Ok(())
    }

    /// Programs that take a pattern and then files, like `grep`.
    fn record_search(&mut self, arguments: &Arguments, reach: Reach) -> Walked<()> {
        let operands = arguments.operand_texts();
        let has_pattern_flag = arguments.has_any(&["-e", "-f"]);
        let files = if has_pattern_flag {
            &operands
        } else {
            after_first(&operands)
        };
        self.touch_all(Read, files, reach)?;
        for name in arguments.values("-f").chain(arguments.values("--include")) {
            // Neither a glob that leaves files out nor one for all files singles any out.
            if !name.starts_with('!') && name != "*" {
                self.touch(Read, name, One)?;
            }
        }
        Ok(())
    }

    /// Programs that take a script and then files, like `sed`.
    fn record_filter(&mut self, run: &Run<'_>) -> Walked<()> {
        let arguments = run.arguments;
        let operands = arguments.operand_texts();
        let first_file = operands_before_files(run, &operands).min(operands.len());
        let (script, files) = operands.split_at(first_file);
        self.touch_all(Read, files, One)?;

        // GNU awk edits in place with `-i inplace`.
        if arguments.has("--in-place") || arguments.value("--include") == Some("inplace") {
            let mut script = script.to_vec();
            script.extend(arguments.values("-e"));
            let added = text_added_by(&script.join("\n"));
            for file in files {
                self.edit_by_script(file, &added)?;
            }
        }
        Ok(())
    }

    fn record_archive(&mut self, run: &Run<'_>) -> Walked<()> {
        let is_tar = run.program == "tar";
        // `tar czf …` is short for `tar -czf …`.
        let mut words = run.words.to_vec();
        if is_tar
            && let Some(first) = words.first_mut()
            && !first.starts_with('-')
        {
            first.insert(0, '-');
        }
        let arguments = options::parse(run.program, &words);
        let mut members = arguments.operand_texts();
        let archive = match arguments.value("-f") {
            Some(file) => file,
            None if !is_tar && !members.is_empty() => members.remove(0),
            None => "-",
        };
        let unpacks = is_tar && arguments.has("-x");
        let archive_use = if unpacks || arguments.has("-t") {
            Read
        } else {
            Write
        };
        let member_use = if unpacks { Write } else { Read };
        self.touch(archive_use, archive, One)?;
        self.in_subshell(|walker| {
            for folder in arguments.values("-C") {
                walker.enter_folder(folder);
            }
            walker.touch_all(member_use, &members, Recursive)
        })
    }
}

/// Whether `path` has the form `host:path`, in a program that knows it.
fn is_remote(program: &str, path: &str) -> bool {
    let first_part = path.split('/').next().unwrap_or_default();
    matches!(program, "scp" | "rsync") && first_part.contains(':')
}

/// Unknown text takes one byte, and nothing that short can be a patch or a document.
fn is_empty_or_unknown(text: &str) -> bool {
    text.trim().len() <= 1
}

/// How many of a filter's operands come before its files.
fn operands_before_files(run: &Run<'_>, operands: &[&str]) -> usize {
    let arguments = run.arguments;
    // `jq --arg NAME VALUE` takes two words, of which the second looks like an operand.
    let mut count = arguments.values("--arg").count() + arguments.values("--argjson").count();
    // BSD's `sed -i ''` has an empty suffix first, and `yq eval` has a subcommand.
    if matches!(
        (run.program, operands),
        ("sed", ["", ..]) | ("yq", ["e" | "eval", ..])
    ) {
        count += 1;
    }
    let has_script_flag =
        arguments.has("-f") || (matches!(run.program, "sed" | "gsed") && arguments.has("-e"));
    // `yq FILE` prints the file, and needs no script.
    let has_no_script =
        run.program == "yq" && operands.len() == 1 && is_empty_or_unknown(run.input);
    if !has_script_flag && !has_no_script {
        count += 1;
    }
    count
}

/// The part of a `sed` or `perl` script that can end up in the file. What the script looks for or
/// deletes is left out, so that removing a forbidden text is allowed.
pub(super) fn text_added_by(script: &str) -> String {
    let added: Vec<String> = script.lines().map(text_added_by_command).collect();
    added.join("\n")
}

fn text_added_by_command(command: &str) -> String {
    if let Some(rest) = command.strip_prefix('s')
        && let Some(delimiter) = rest.chars().next()
        && delimiter.is_ascii_punctuation()
    {
        // In `s/old/new/`, the old text ends at the first delimiter that is not escaped.
        let escaped = format!("\\{delimiter}");
        let fields = rest[1..].split_inclusive(delimiter);
        return fields
            .skip_while(|field| field.ends_with(&escaped))
            .skip(1)
            .collect();
    }
    let deletes_lines = command.starts_with('/') && command.ends_with("/d");
    if deletes_lines {
        String::new()
    } else {
        command.to_owned()
    }
}
