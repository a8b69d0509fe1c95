//! Bash's syntax as a tree, with no more detail than the analysis needs.

mod cursor;
mod grammar;
mod redirects;
mod words;

use std::{cell::OnceCell, rc::Rc};

use self::cursor::Parser;
use super::budget::{Budget, Fault};

/// The commands whose arguments are assignments.
pub(super) const DECLARERS: [&str; 5] = ["export", "local", "declare", "readonly", "typeset"];

pub(super) type Script = Vec<Statement>;

/// Pipelines joined by `&&` and `||`.
pub(super) struct Statement {
    pub(super) pipelines: Vec<Pipeline>,
    pub(super) in_background: bool,
}

pub(super) struct Pipeline {
    pub(super) follows_or: bool,
    pub(super) is_negated: bool,
    pub(super) stages: Vec<Stage>,
}

pub(super) struct Stage {
    pub(super) body: Body,
    pub(super) redirects: Vec<Redirect>,
}

pub(super) enum Body {
    Simple(Simple),
    Group(Script),
    Subshell(Script),
    /// `if` and `case`: each condition with what it guards.
    Branches(Vec<(Script, Script)>),
    While {
        condition: Script,
        body: Script,
    },
    For {
        name: String,
        items: Vec<Word>,
        body: Script,
    },
    Function {
        name: String,
        body: Rc<Stage>,
    },
    /// `[[ … ]]` and `(( … ))` run nothing but the substitutions in their words.
    Test(Vec<Word>),
}

pub(super) struct Simple {
    pub(super) assignments: Vec<Assignment>,
    pub(super) words: Vec<Word>,
    /// The start of the command as it was written, for messages.
    pub(super) source: Rc<str>,
}

pub(super) struct Assignment {
    pub(super) name: String,
    pub(super) appends: bool,
    pub(super) value: Value,
}

pub(super) enum Value {
    One(Word),
    List(Vec<Word>),
}

pub(super) enum Redirect {
    From(Word),
    To {
        file: Word,
        takes_output: bool,
    },
    Text(Word),
    /// Filled in when the parser reaches the end of the line.
    Heredoc(Rc<OnceCell<Word>>),
}

pub(super) type Word = Vec<Part>;

pub(super) struct Part {
    pub(super) piece: Piece,
    pub(super) is_quoted: bool,
}

pub(super) enum Piece {
    Text(String),
    /// `$name`, or `${name[index]<operator><operand>}`.
    Variable {
        name: String,
        index: Option<String>,
        operator: &'static str,
        operand: Word,
    },
    /// `$(…)` or backticks.
    Output(Script),
    /// `<(…)` or `>(…)`.
    Process(Script),
    Arithmetic(Word),
}

/// The statements before the first fault, which a shell may run before it meets the fault.
pub(super) fn parse(text: &str, budget: &mut Budget) -> (Script, Option<Fault>) {
    let mut script = Vec::new();
    let fault = budget
        .spend(text.len())
        .and_then(|()| Parser::new(text, budget).whole(&mut script))
        .err();
    (script, fault)
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count()
}
