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

/// Statements that run one after another.
pub(super) type Script = Vec<Statement>;

/// Pipelines joined by `&&` and `||`.
pub(super) struct Statement {
    pub(super) pipelines: Vec<Pipeline>,
    /// It ends in `&`.
    pub(super) in_background: bool,
}

/// Stages joined by `|`.
pub(super) struct Pipeline {
    /// It stands after `||`, and so runs only after a failure.
    pub(super) follows_or: bool,
    /// It starts with `!`.
    pub(super) is_negated: bool,
    pub(super) stages: Vec<Stage>,
}

/// One command of any kind, with its redirections.
pub(super) struct Stage {
    pub(super) body: Body,
    pub(super) redirects: Vec<Redirect>,
}

/// The kinds of command.
pub(super) enum Body {
    Simple(Simple),
    /// `{ …; }`.
    Group(Script),
    /// `( … )`.
    Subshell(Script),
    /// `if` and `case`.
    Branches(Vec<Branch>),
    /// `while` and `until`.
    While {
        condition: Script,
        body: Script,
    },
    /// `for` and `select`.
    For {
        name: String,
        items: Vec<Word>,
        body: Script,
    },
    /// The definition of a function.
    Function {
        name: String,
        body: Rc<Stage>,
    },
    /// `[[ … ]]` and `(( … ))` run nothing but the substitutions in their words.
    Test(Vec<Word>),
}

/// One branch of an `if` or a `case`.
pub(super) struct Branch {
    /// This is empty for an `else`.
    pub(super) condition: Script,
    pub(super) body: Script,
}

/// Assignments followed by a program and its arguments. Either may be missing.
pub(super) struct Simple {
    pub(super) assignments: Vec<Assignment>,
    pub(super) words: Vec<Word>,
    /// The start of the command as it was written, for messages.
    pub(super) source: Rc<str>,
}

pub(super) struct Assignment {
    pub(super) name: String,
    /// It uses `+=`, or sets one item of an array, and so keeps the old values.
    pub(super) appends: bool,
    pub(super) value: Value,
}

pub(super) enum Value {
    One(Word),
    List(Vec<Word>),
}

pub(super) enum Redirect {
    /// `< file`.
    From(Word),
    /// `> file` in any of its forms.
    To {
        file: Word,
        /// It redirects stdout, and not only another stream.
        takes_output: bool,
        /// It keeps what is in the file.
        appends: bool,
    },
    /// `<<< text`.
    HereString(Word),
    /// `<< END`. Its body is filled in when the parser reaches the end of the line.
    Heredoc(Rc<OnceCell<Word>>),
}

/// One word as it is written, such as `"$HOME"/a`, which has two parts.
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
    /// `$((…))`.
    Arithmetic(Word),
}

/// Parses `text` up to its first fault. The statements before that are returned too, since a shell
/// may run them before it meets the fault.
pub(super) fn parse(text: &str, budget: &mut Budget) -> (Script, Option<Fault>) {
    let mut script = Vec::new();
    if let Err(fault) = budget.spend(text.len()) {
        return (script, Some(fault));
    }
    let fault = Parser::new(text, budget).whole_text(&mut script).err();
    (script, fault)
}

/// Whether `text` can be the name of a variable.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The length of the variable's name that `text` starts with, which may be 0.
fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count()
}
