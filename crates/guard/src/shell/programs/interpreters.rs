//! Python, Node and their like: a rough look at code that is given on the command line.
//!
//! Only string literals are looked at. Code that builds its paths or commands is not understood.

use super::Run;
use crate::{
    effects::Use,
    shell::{
        Arguments,
        budget::TOKEN,
        paths::Reach,
        walk::{Output, Walked, Walker, unknown_output},
    },
};

const RUNS_A_LINE: [&str; 7] = ["system", "popen", "run", "call", "check_call", "check_output", "execSync"];
const DELETES_A_TREE: [&str; 3] = ["rmtree", "rm_rf", "rm_r"];
const DELETES: [&str; 5] = ["remove", "unlink", "unlinkSync", "rmSync", "delete"];
const WRITES: [&str; 8] = [
    "writeFile",
    "writeFileSync",
    "appendFileSync",
    "file_put_contents",
    "rename",
    "renameSync",
    "move",
    "truncate",
];
const OPENS: [&str; 9] = [
    "open",
    "Path",
    "read",
    "readFile",
    "readFileSync",
    "file_get_contents",
    "load_dotenv",
    "dotenv_values",
    "copy",
];
/// Signs that the code changes a file, where a literal alone does not show which.
const CHANGES: [&str; 9] =
    ["'w'", "\"w\"", "'a'", "\"a\"", "'r+'", "write_text(", "write_bytes(", "writeFile", ".unlink("];

impl Walker<'_> {
    pub(super) fn interpreter(&mut self, run: &Run<'_>) -> Option<Output> {
        let language = run.program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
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
            "node" | "bun" => (run.arguments, run.arguments.value("-e").or(run.arguments.value("-p"))),
            "perl" | "ruby" => (run.arguments, run.arguments.value("-e")),
            "php" => (run.arguments, run.arguments.value("-r")),
            _ => return None,
        };
        Some(self.interpret(arguments, code, run.input).and_then(|()| unknown_output()))
    }

    fn interpret(&mut self, arguments: &Arguments, code: Option<&str>, input: &str) -> Walked<()> {
        let operands = arguments.texts();
        if let Some(code) = code.filter(|_| arguments.has("-i")) {
            self.touch_all(Use::Read, &operands, Reach::One)?;
            return operands.iter().try_for_each(|file| self.rewrite(file, code));
        }
        let flags = arguments.flags.iter().filter(|flag| flag.value.as_deref() != code).cloned().collect();
        self.guess_files(&Arguments { flags, operands: arguments.operands.clone() })?;
        let script = operands
            .first()
            .filter(|file| **file != "-")
            .map(|file| self.written_text(file).unwrap_or_default());
        self.scan(code.or(script.as_deref()).unwrap_or(input))
    }

    fn scan(&mut self, code: &str) -> Walked<()> {
        self.budget.spend(code.len())?;
        let changes_a_file = CHANGES.iter().any(|sign| code.contains(sign));
        let opens_a_file = changes_a_file || OPENS.iter().any(|name| code.contains(&format!("{name}(")));
        for (before, literal, after) in literals(code) {
            self.budget.spend(TOKEN)?;
            let before = before.trim_end_matches(['r', 'f', 'b']).trim_end();
            let callee = before
                .strip_suffix('(')
                .and_then(|call| call.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
            let after = after.trim_start_matches([',', ')', ' ']).trim_start_matches("mode=");
            let path = self.around.expand_home(literal);
            match callee {
                Some(name) if RUNS_A_LINE.contains(&name) => {
                    self.unproven(|walker| walker.subshell(|walker| walker.text(literal, ""))).map(drop)
                }
                _ if literal.contains(char::is_whitespace) => Ok(()),
                Some(name) if DELETES_A_TREE.contains(&name) => {
                    self.touch(Use::Delete, &path, Reach::Recursive)
                }
                Some("rmSync") if after.starts_with('{') => self.touch(Use::Delete, &path, Reach::Recursive),
                Some(name) if DELETES.contains(&name) => self.touch(Use::Delete, &path, Reach::One),
                Some(name) if WRITES.contains(&name) => self.rewrite(&path, code),
                Some("open" | "Path")
                    if CHANGES.iter().any(|sign| {
                        after.trim_start_matches('.').starts_with(sign.trim_start_matches('.'))
                    }) =>
                {
                    self.rewrite(&path, code)
                }
                // A path that is kept in a variable may be used for anything that the code does.
                Some("Path") | None if is_kept(before) && literal.contains(['.', '/']) && opens_a_file => {
                    self.touch(Use::Read, &path, Reach::One)?;
                    if changes_a_file { self.rewrite(&path, code) } else { Ok(()) }
                }
                Some(name) if OPENS.contains(&name) || name == "expanduser" => {
                    self.touch(Use::Read, &path, Reach::One)
                }
                _ => Ok(()),
            }?;
        }
        Ok(())
    }
}

fn is_kept(before: &str) -> bool {
    let before = before.trim_end_matches("Path(").trim_end_matches("pathlib.").trim_end();
    before.ends_with('=') && !before.ends_with("==") && !before.ends_with("!=")
}

/// Each string literal, with the code between it and the one before, and all that follows it.
fn literals(mut code: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    std::iter::from_fn(move || {
        let (before, opened) = code.split_at(code.find(['\'', '"', '`'])?);
        let triple = opened.get(..3).filter(|start| matches!(*start, "'''" | "\"\"\""));
        let (quote, inside) = opened.split_at(triple.map_or(1, str::len));
        let is_open = |at: &usize| !inside[..*at].ends_with('\\');
        let mut ends = inside.match_indices(quote).map(|(at, _)| at).filter(is_open);
        let end = ends.next()?;
        // An apostrophe in a comment opens nothing.
        if triple.is_none() && quote != "`" && inside[..end].contains('\n') {
            code = inside;
            return Some(("", "", ""));
        }
        code = &inside[end + quote.len()..];
        Some((before, &inside[..end], code))
    })
}
