//! Python, Node and their like: a rough look at code that is given on the command line.
//!
//! Only string literals and the calls around them are looked at. That catches the one-liners that
//! agents write, but not code that hides what it does.

use super::{
    Run,
    filters::text_added_by,
    literals::{Literal, QUOTES, find_literals},
};
use crate::{
    arguments::{Arguments, Options},
    effects::Use::{Delete, Read, Write},
    shell::{
        budget::WORD_COST,
        paths::Reach::{self, One, Recursive},
        walker::{Output, Walked, Walker, unknown_output},
    },
};

const PYTHON_OPTIONS: Options = "-c= -W= -X=";

// These lists name functions of all the languages, by what they do with their first argument.
const RUNNING_FUNCTIONS: &[&str] = &[
    "system",
    "popen",
    "Popen",
    "run",
    "call",
    "check_call",
    "check_output",
    "execSync",
];
const TREE_DELETING_FUNCTIONS: &[&str] = &["rmtree", "rm_rf", "rm_r"];
const DELETING_FUNCTIONS: &[&str] = &["os.remove", "unlink", "unlinkSync", "rmSync", "File.delete"];
const WRITING_FUNCTIONS: &[&str] = &[
    "writeFile",
    "writeFileSync",
    "appendFileSync",
    "file_put_contents",
    "File.write",
    "rename",
    "renameSync",
    "move",
    "truncate",
];
const COPYING_FUNCTIONS: &[&str] = &["copy", "copy2", "copyfile", "copyFileSync", "cp"];
const READING_FUNCTIONS: &[&str] = &[
    "open",
    "File.read",
    "readFile",
    "readFileSync",
    "file_get_contents",
    "dotenv_values",
];

/// After a path, each of these modes and methods shows that the file is changed.
const WRITING_SUFFIXES: &[&str] = &[
    "'w",
    "\"w",
    "'a'",
    "\"a\"",
    "'r+",
    ".write_text(",
    ".write_bytes(",
    ".unlink(",
];
/// Each of these in the code stands for one write, whether to a literal path or to a variable.
const WRITE_SIGNS: &[&str] = &["'w'", "\"w\"", "'a'", "\"a\"", ".write_text(", "writeFile"];
/// Each of these stands for one read.
const READ_SIGNS: &[&str] = &["open(", ".read_text(", "readFile"];

/// A piece of code, with what it does to paths that are not literals.
struct Code<'a> {
    text: &'a str,
    writes_a_variable: bool,
    reads_a_variable: bool,
}

impl Walker<'_> {
    pub(super) fn try_interpreter(&mut self, run: &Run<'_>) -> Option<Output> {
        let language = run
            .program
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let arguments = run.arguments;
        let code = match language {
            "python" | "pypy" => return Some(self.run_python(run)),
            "node" | "bun" => arguments.value("-e").or(arguments.value("-p")),
            "perl" | "ruby" => arguments.value("-e"),
            "php" => arguments.value("-r"),
            _ => return None,
        };
        Some(self.run_interpreter(arguments, code, run.input))
    }

    fn run_python(&mut self, run: &Run<'_>) -> Output {
        // `python -m pytest` counts as a run of `pytest`.
        let mut leading_flags = run.words.iter().take_while(|word| word.starts_with('-'));
        if let Some(at) = leading_flags.position(|word| word == "-m") {
            return self.run_command(&run.words[at + 1..], run.input);
        }
        let arguments = Arguments::parse(PYTHON_OPTIONS, run.words);
        self.run_interpreter(&arguments, arguments.value("-c"), run.input)
    }

    /// `code` is the code that is given as the value of a flag.
    fn run_interpreter(
        &mut self,
        arguments: &Arguments,
        code: Option<&str>,
        input: &str,
    ) -> Output {
        let operands = arguments.operand_texts();
        if let Some(code) = code {
            // `perl -i -pe …` edits its operands in place.
            if arguments.has("-i") {
                self.touch_all(Read, &operands, One)?;
                for file in operands {
                    self.edit_by_script(file, &text_added_by(code))?;
                }
                return unknown_output();
            }
            // An application uses its environment file, but a one-liner is there to print it.
            for file in arguments.values("--env-file") {
                self.touch(Read, file, One)?;
            }
        }
        let mut without_code = arguments.clone();
        without_code
            .flags
            .retain(|flag| flag.value.as_deref() != code);
        self.guess_files(&without_code)?;

        match (code, operands.first().copied()) {
            (Some(code), _) => self.scan_code(code)?,
            (None, None | Some("-")) => self.scan_code(input)?,
            // A script is looked at only if this line has written it.
            (None, Some(script)) => {
                self.scan_code(&self.written_text(script).unwrap_or_default())?
            }
        }
        unknown_output()
    }

    fn scan_code(&mut self, text: &str) -> Walked<()> {
        self.budget
            .spend(text.len() + text.matches(QUOTES).count() * WORD_COST)?;
        let literals = find_literals(text);
        // If there are more writes or reads than literals account for, the rest use variables.
        let literal_writes = literals.iter().filter(|literal| {
            literal.is_given_to(WRITING_FUNCTIONS)
                || (!literal.function.is_empty() && has_writing_suffix(literal))
        });
        let literal_reads = literals
            .iter()
            .filter(|literal| literal.is_given_to(READING_FUNCTIONS));
        let code = Code {
            text,
            writes_a_variable: count_signs(text, WRITE_SIGNS) > literal_writes.count(),
            reads_a_variable: count_signs(text, READ_SIGNS) > literal_reads.count(),
        };
        for (index, literal) in literals.iter().enumerate() {
            let later = &literals[index + 1..];
            if literal.is_given_to(RUNNING_FUNCTIONS) {
                let words = literal.with_its_list(later);
                self.detached(|walker| walker.run_line_or_words(&words))?;
            } else {
                self.record_path_literal(literal, later.first(), &code)?;
            }
        }
        Ok(())
    }

    fn record_path_literal(
        &mut self,
        literal: &Literal<'_>,
        next: Option<&Literal<'_>>,
        code: &Code<'_>,
    ) -> Walked<()> {
        let path = &self.around.expand_home(&literal.text);
        // A literal with spaces is nearly always prose.
        if path.contains(char::is_whitespace) {
            return Ok(());
        }
        let is_opened = literal.is_given_to(&["open"]) || literal.after.starts_with('.');
        // Where the code opens a variable, any path that it stores in one may be meant.
        let is_stored_path = literal.is_stored && path.contains(['.', '/']);

        if literal.is_given_to(TREE_DELETING_FUNCTIONS) {
            self.touch(Delete, path, Recursive)
        } else if literal.is_given_to(DELETING_FUNCTIONS) {
            // Options after the path are taken for `{ recursive: true }`.
            self.touch(
                Delete,
                path,
                Reach::recursive_if(literal.after.starts_with('{')),
            )
        } else if literal.is_given_to(WRITING_FUNCTIONS) {
            self.edit_by_script(path, code.text)
        } else if literal.is_given_to(COPYING_FUNCTIONS) {
            if let Some(target) = next
                && target.is_next_argument
            {
                self.touch(Write, &self.around.expand_home(&target.text), One)?;
            }
            self.touch(Read, path, One)
        } else if is_opened && has_writing_suffix(literal) {
            self.edit_by_script(path, code.text)
        } else if literal.is_given_to(READING_FUNCTIONS) || literal.after.starts_with(".read_") {
            self.touch(Read, path, One)
        } else if is_stored_path && code.writes_a_variable {
            self.edit_by_script(path, code.text)
        } else if is_stored_path && code.reads_a_variable {
            self.touch(Read, path, One)
        } else {
            Ok(())
        }
    }
}

fn has_writing_suffix(literal: &Literal<'_>) -> bool {
    WRITING_SUFFIXES
        .iter()
        .any(|suffix| literal.after.starts_with(suffix))
}

fn count_signs(code: &str, signs: &[&str]) -> usize {
    signs.iter().map(|sign| code.matches(sign).count()).sum()
}
