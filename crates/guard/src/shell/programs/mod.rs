//! What common programs make of their arguments.
//!
//! Each module is asked in turn, and answers `None` for a program that it does not know.

mod builtins;
mod files;
mod finders;
mod git;
mod interpreters;
mod literals;
mod options;
mod printers;
mod shells;
mod wrappers;

use super::{
    Arguments,
    budget::TOKEN,
    syntax::Stage,
    walk::{Output, Walker, unknown_output},
};
use crate::effects::{Command, UNKNOWN};

/// One run of a program.
struct Run<'a> {
    program: &'a str,
    /// Without the program.
    words: &'a [String],
    arguments: &'a Arguments,
    input: &'a str,
}

impl Walker<'_> {
    /// Follows the command with these expanded words.
    pub(super) fn command(&mut self, words: &[String], input: &str) -> Output {
        let Some((name, words)) = words.split_first() else {
            return Ok(String::new());
        };
        self.budget
            .spend(words.iter().map(|word| word.len() + TOKEN).sum())?;
        if let Some(body) = self.scope.functions.get(name).cloned() {
            return self.nested(|walker| walker.function(name, &body, words, input));
        }
        let program = name
            .rsplit('/')
            .next()
            .unwrap_or(name)
            .trim_end_matches(".exe");
        if program.contains(UNKNOWN) {
            self.doubt(format!(
                "what `{}` runs is known only when it runs",
                self.source
            ));
            return unknown_output();
        }
        self.nested(|walker| {
            if program == "git" {
                return walker.subshell(|walker| walker.git(words, input));
            }
            let arguments = options::parse(program, words);
            walker.note(program, arguments.clone());
            if arguments.has("--help") {
                return unknown_output();
            }
            let run = Run {
                program,
                words,
                arguments: &arguments,
                input,
            };
            (walker.builtin(&run))
                .or_else(|| walker.shell(name, &run))
                .or_else(|| walker.wrapper(&run))
                .or_else(|| walker.finder(&run))
                .or_else(|| walker.interpreter(&run))
                .unwrap_or_else(|| walker.use_files(&run).and_then(|()| walker.print(&run)))
        })
    }

    fn note(&mut self, program: &str, arguments: Arguments) {
        let after = self.effects.proven.replace(self.effects.commands.len());
        self.effects.commands.push(Command {
            program: program.to_owned(),
            arguments,
            source: self.source.clone(),
            after,
        });
    }

    fn function(&mut self, name: &str, body: &Stage, words: &[String], input: &str) -> Output {
        // One round of a function that calls itself shows all that it runs.
        let itself = self.scope.functions.remove_entry(name);
        let outer = self.variable("@");
        self.assign("@", words.to_vec());
        let output = self.stage(body, input);
        self.scope.variables.remove("@");
        self.scope
            .variables
            .extend(outer.map(|outer| ("@".to_owned(), outer)));
        self.scope.functions.extend(itself);
        output
    }
}
