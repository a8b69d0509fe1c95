//! `find`, `fd` and `xargs`: programs that run a command for each of many files.

use super::Run;
use crate::{
    effects::Use,
    shell::{
        Arguments,
        arguments::Options,
        budget::{STEP, TOKEN},
        paths::{ANY_DEPTH, Reach, SOME_FILES},
        walk::{Output, Walked, Walker, unknown_output},
    },
};

pub(super) const XARGS: Options = "-I|-J= -i|--replace? -n|--max-args= -L= -P|--max-procs= -j|--jobs= -s= -E= \
                                   -d|--delimiter= -a|--arg-file= -0|--null";
const FD: Options = "-e|--extension= -t|--type= -E|--exclude= -d|--max-depth=";

/// The tests of `find` that pick only some of the files.
const FILTERS: [&str; 16] = [
    "-path",
    "-ipath",
    "-wholename",
    "-regex",
    "-iregex",
    "-mtime",
    "-mmin",
    "-atime",
    "-amin",
    "-ctime",
    "-cmin",
    "-newer",
    "-size",
    "-empty",
    "-perm",
    "-xtype",
];

impl Walker<'_> {
    pub(super) fn finder(&mut self, run: &Run<'_>) -> Option<Output> {
        match run.program {
            "find" => Some(self.unproven(|walker| walker.find(run.words))),
            "fd" | "fdfind" => Some(self.unproven(|walker| walker.fd(run.words))),
            _ => None,
        }
    }

    pub(super) fn xargs(&mut self, run: &Run<'_>) -> Output {
        let (arguments, words) = Arguments::leading(XARGS, run.words);
        let (command, listed) = words.split_at(
            words
                .iter()
                .position(|word| word == ":::")
                .unwrap_or(words.len()),
        );
        let input = match (listed.get(1..), arguments.value("-a")) {
            (Some(items), _) => items.join("\n"),
            (_, Some(file)) => self.known_text(file)?,
            _ => run.input.to_owned(),
        };
        let own_marker = arguments.value("-I").or(arguments.value("-i"));
        let marker =
            own_marker.or((arguments.has("-i") || run.program == "parallel").then_some("{}"));
        let is_by_line = marker.is_some() || arguments.has("-0") || arguments.has("-d");
        let items = input
            .split(|c: char| c == '\n' || (c.is_whitespace() && !is_by_line))
            .filter(|item| !item.is_empty());
        self.budget.spend(items.clone().count() * TOKEN)?;
        let items: Vec<&str> = items.collect();
        match command {
            [line] if run.program == "parallel" => {
                let line = if line.contains("{}") {
                    line.clone()
                } else {
                    format!("{line} {{}}")
                };
                self.for_each(&["sh".to_owned(), "-c".to_owned(), line], "{}", &items)
            }
            _ => self.for_each(command, marker.unwrap_or_default(), &items),
        }
    }

    /// Runs `command` with each item in place of `marker`, or once with all of them at its end.
    fn for_each(&mut self, command: &[String], marker: &str, items: &[&str]) -> Output {
        let input = unknown_output()?;
        let run = |walker: &mut Self, words: Vec<String>| {
            walker.unproven(|walker| walker.subshell(|walker| walker.command(&words, &input)))
        };
        let markers: usize = command
            .iter()
            .map(|word| word.matches(marker).count())
            .sum();
        if marker.is_empty() || markers == 0 {
            let words = command
                .iter()
                .cloned()
                .chain(items.iter().map(|item| (*item).to_owned()));
            return if command.is_empty() {
                Ok(items.join("\n"))
            } else {
                run(self, words.collect())
            };
        }
        let mut output = String::new();
        for item in items {
            self.budget.spend(STEP + markers * item.len())?;
            output += &run(
                self,
                command
                    .iter()
                    .map(|word| word.replace(marker, item))
                    .collect(),
            )?;
        }
        Ok(output)
    }

    fn find(&mut self, words: &[String]) -> Output {
        let words = &words[words
            .iter()
            .take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P" | "-E" | "-x"))
            .count()..];
        let (starts, mut expression) = words.split_at(
            words
                .iter()
                .take_while(|word| !word.starts_with(['-', '(', '!']))
                .count(),
        );
        let starts: Vec<&str> = if starts.is_empty() {
            vec!["."]
        } else {
            starts.iter().map(String::as_str).collect()
        };

        // The names that the tests so far have picked, and whether a test of another kind has picked some.
        let (mut names, mut is_filtered, mut is_negated) = (Vec::new(), false, false);
        let mut output = None;
        while let Some(word) = expression.split_off_first().map(String::as_str) {
            match word {
                "-name" | "-iname" => names.extend(
                    expression
                        .split_off_first()
                        .filter(|_| !is_negated)
                        .map(String::as_str),
                ),
                "-prune" if expression.first().is_some_and(|next| next == "-o") => {
                    (names, is_filtered) = (Vec::new(), false)
                }
                "-type" => {
                    is_filtered |= !is_negated
                        && expression
                            .first()
                            .is_some_and(|kind| !matches!(kind.as_str(), "f" | "d"))
                }
                "-delete" => {
                    let found = self.found(&starts, &names, is_filtered)?;
                    found
                        .iter()
                        .try_for_each(|path| self.touch(Use::Delete, path, Reach::Recursive))?;
                }
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let command;
                    (command, expression) = expression.split_at(
                        expression
                            .iter()
                            .take_while(|word| !matches!(word.as_str(), ";" | "+"))
                            .count(),
                    );
                    let found = self.found(&starts, &names, is_filtered)?;
                    let is_given_files = command.iter().any(|word| word.contains("{}"));
                    let items: Vec<&str> = found
                        .iter()
                        .filter(|_| is_given_files)
                        .map(String::as_str)
                        .collect();
                    output = Some(self.for_each(command, "{}", &items)?);
                }
                _ => {
                    is_filtered |=
                        !is_negated && (FILTERS.contains(&word) || word.starts_with("-newer"))
                }
            }
            is_negated = matches!(word, "!" | "-not");
        }
        output.map_or_else(
            || Ok(self.found(&starts, &names, is_filtered)?.join("\n") + "\n"),
            Ok,
        )
    }

    fn fd(&mut self, words: &[String]) -> Output {
        let runs = words
            .iter()
            .position(|word| matches!(word.as_str(), "-x" | "-X" | "--exec" | "--exec-batch"));
        let (search, command) = words.split_at(runs.unwrap_or(words.len()));
        let arguments = Arguments::parse(FD, search);
        let operands = arguments.texts();
        let is_filtered =
            arguments.has("-e") || operands.first().is_some_and(|pattern| *pattern != ".");
        let starts = operands
            .get(1..)
            .filter(|starts| !starts.is_empty())
            .unwrap_or(&["."]);
        let found = self.found(starts, &[], is_filtered)?;
        self.for_each(
            command.get(1..).unwrap_or_default(),
            "{}",
            &found.iter().map(String::as_str).collect::<Vec<_>>(),
        )
    }

    /// Paths that stand for what a search finds.
    fn found(&mut self, starts: &[&str], names: &[&str], is_filtered: bool) -> Walked<Vec<String>> {
        let names = match names {
            [] if is_filtered => &[SOME_FILES],
            [] => &[""],
            names => names,
        };
        let mut paths = Vec::new();
        for (start, name) in starts
            .iter()
            .flat_map(|start| names.iter().map(move |name| (start, name)))
        {
            self.budget.spend(STEP + start.len() + name.len())?;
            paths.push(
                format!("{start}/{ANY_DEPTH}/{name}")
                    .trim_end_matches('/')
                    .to_owned(),
            );
        }
        Ok(paths)
    }
}
