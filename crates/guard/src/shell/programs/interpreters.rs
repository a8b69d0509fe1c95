//! Python, Node and their like: a rough look at code that is given on the command line.
//!
//! Only string literals and the calls around them are looked at.

use super::{
    Run,
    files::added_by,
    literals::{Literal, literals},
};
use crate::{
    effects::Use,
    shell::{
        Arguments,
        budget::TOKEN,
        paths::Reach,
        walk::{Output, Walked, Walker, unknown_output},
    },
};

const RUNS: &str = "system popen Popen run call check_call check_output execSync";
const DELETES_A_TREE: &str = "rmtree rm_rf rm_r";
const DELETES: &str = "os.remove unlink unlinkSync rmSync File.delete";
const WRITES: &str = "writeFile writeFileSync appendFileSync file_put_contents File.write rename renameSync move truncate";
const COPIES: &str = "copy copy2 copyfile copyFileSync cp";
const READS: &str = "open File.read readFile readFileSync file_get_contents dotenv_values";
/// What follows a path that is opened for writing.
const FOR_WRITING: [&str; 8] = [
    "'w",
    "\"w",
    "'a'",
    "\"a\"",
    "'r+",
    ".write_text(",
    ".write_bytes(",
    ".unlink(",
];

impl Walker<'_> {
    pub(super) fn interpreter(&mut self, run: &Run<'_>) -> Option<Output> {
        let language = run
            .program
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let python;
        let (arguments, code) = match language {
            "python" | "pypy" => {
                let module = run.words.iter().position(|word| word == "-m");
                if let Some(at) =
                    module.filter(|at| run.words[..*at].iter().all(|word| word.starts_with('-')))
                {
                    return Some(self.command(&run.words[at + 1..], run.input));
                }
                python = Arguments::parse("-c= -W= -X=", run.words);
                (&python, python.value("-c"))
            }
            "node" | "bun" => (
                run.arguments,
                run.arguments.value("-e").or(run.arguments.value("-p")),
            ),
            "perl" | "ruby" => (run.arguments, run.arguments.value("-e")),
            "php" => (run.arguments, run.arguments.value("-r")),
            _ => return None,
        };
        Some(
            self.interpret(arguments, code, run.input)
                .and_then(|()| unknown_output()),
        )
    }

    fn interpret(&mut self, arguments: &Arguments, code: Option<&str>, input: &str) -> Walked<()> {
        let operands = arguments.texts();
        if let Some(code) = code.filter(|_| arguments.has("-i")) {
            self.touch_all(Use::Read, &operands, Reach::One)?;
            return operands
                .iter()
                .try_for_each(|file| self.rewrite(file, &added_by(code)));
        }
        // An application uses its environment file, but a one-liner is there to print it.
        self.touch_all(
            Use::Read,
            &arguments
                .values("--env-file")
                .filter(|_| code.is_some())
                .collect::<Vec<_>>(),
            Reach::One,
        )?;
        let flags = arguments
            .flags
            .iter()
            .filter(|flag| flag.value.as_deref() != code)
            .cloned()
            .collect();
        self.guess_files(&Arguments {
            flags,
            operands: arguments.operands.clone(),
        })?;
        let script = operands
            .first()
            .filter(|file| **file != "-")
            .map(|file| self.written_text(file).unwrap_or_default());
        self.scan(code.or(script.as_deref()).unwrap_or(input))
    }

    fn scan(&mut self, code: &str) -> Walked<()> {
        self.budget
            .spend(code.len() + code.matches(['\'', '"', '`']).count() * TOKEN)?;
        let literals = literals(code);
        let is_for_writing = |literal: &Literal<'_>| {
            FOR_WRITING
                .iter()
                .any(|sign| literal.after.starts_with(sign))
        };

        // Where the code opens a variable, any path that it keeps may be meant.
        let writes: usize = ["'w'", "\"w\"", "'a'", "\"a\"", ".write_text(", "writeFile"]
            .iter()
            .map(|sign| code.matches(sign).count())
            .sum();
        let reads: usize = ["open(", ".read_text(", "readFile"]
            .iter()
            .map(|sign| code.matches(sign).count())
            .sum();
        let writes_a_variable = writes
            > literals
                .iter()
                .filter(|it| {
                    it.is_given_to(WRITES) || (!it.callee.is_empty() && is_for_writing(it))
                })
                .count();
        let reads_a_variable = reads > literals.iter().filter(|it| it.is_given_to(READS)).count();

        for (index, literal) in literals.iter().enumerate() {
            let path = self.around.expand_home(&literal.text);
            match literal {
                _ if literal.is_given_to(RUNS) => {
                    let words = literal.with_its_list(&literals[index + 1..]);
                    let run = |walker: &mut Self| {
                        if let [line] = &words[..] {
                            walker.text(line, "")
                        } else {
                            walker.command(&words, "")
                        }
                    };
                    self.unproven(|walker| walker.subshell(run)).map(drop)
                }
                _ if path.contains(char::is_whitespace) => Ok(()),
                _ if literal.is_given_to(DELETES_A_TREE) => {
                    self.touch(Use::Delete, &path, Reach::Recursive)
                }
                _ if literal.is_given_to(DELETES) => self.touch(
                    Use::Delete,
                    &path,
                    Reach::recursive_if(literal.after.starts_with('{')),
                ),
                _ if literal.is_given_to(WRITES) => self.rewrite(&path, code),
                _ if literal.is_given_to(COPIES) => {
                    let target = literals.get(index + 1).filter(|next| next.is_next_argument);
                    target.map_or(Ok(()), |target| {
                        self.touch(
                            Use::Write,
                            &self.around.expand_home(&target.text),
                            Reach::One,
                        )
                    })?;
                    self.touch(Use::Read, &path, Reach::One)
                }
                _ if is_for_writing(literal)
                    && (literal.is_given_to("open") || literal.after.starts_with('.')) =>
                {
                    self.rewrite(&path, code)
                }
                _ if literal.is_given_to(READS) || literal.after.starts_with(".read_") => {
                    self.touch(Use::Read, &path, Reach::One)
                }
                _ if !literal.is_kept || !path.contains(['.', '/']) => Ok(()),
                _ if writes_a_variable => self.rewrite(&path, code),
                _ if reads_a_variable => self.touch(Use::Read, &path, Reach::One),
                _ => Ok(()),
            }?;
        }
        Ok(())
    }
}
