//! Chooses the grammar for a file, and parses it within a fixed amount of work.

use std::{cell::Cell, ops::ControlFlow};

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

/// The parser reports after every hundred steps. Counting those, not seconds, gives the same
/// outline on every machine. This many suffice for about a megabyte of ordinary code.
const MAX_PROGRESS_REPORTS: usize = 10_000;

/// A step that recovers from a syntax error takes about this many times as long as a usual one.
const COST_WHILE_RECOVERING: usize = 30;

/// One step can read to the end of the file, as at each unclosed comment. So the text is handed out
/// in chunks, and seems to end once it has been read this many times over.
const MAX_REREADS: usize = 20;
/// The size of those chunks. Each counts as read in full, so they are small.
const CHUNK_BYTES: usize = 256;

/// A short text may be read more often, since that takes no time to speak of.
const EXTRA_READ_BYTES: usize = 1 << 20;

/// A language for which there is a grammar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
    Java,
    C,
    Cpp,
}

impl Syntax {
    /// The language that the extension of `path` stands for.
    pub(crate) fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "rs" => Self::Rust,
            "py" | "pyi" | "pyw" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            "java" => Self::Java,
            "c" => Self::C,
            // A header may be either language, and the larger grammar reads both.
            "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => Self::Cpp,
            _ => return None,
        })
    }

    /// The syntax tree of `text`, or `None` if parsing it takes too many steps.
    pub(crate) fn parse(self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar()).ok()?;
        let mut spent = 0;
        let mut within_budget = |state: &ParseState| {
            spent += cost_of(state);
            if spent < MAX_PROGRESS_REPORTS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut within_budget);
        let allowance = Cell::new(MAX_REREADS * text.len() + EXTRA_READ_BYTES);
        let mut read = |offset, _| next_chunk(text, offset, &allowance);
        parser.parse_with_options(&mut read, None, Some(options))
    }

    /// The syntax tree of as much of `text` as can be parsed with work in proportion to its length.
    /// When the work is spent, the text seems to end, so the tree may stop short of it.
    pub(crate) fn parse_partly(self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar()).ok()?;
        let allowance = Cell::new(MAX_REREADS * text.len() + EXTRA_READ_BYTES);
        let budget = MAX_PROGRESS_REPORTS + text.len();
        let mut spent = 0;
        let mut within_budget = |state: &ParseState| {
            spent += cost_of(state);
            if spent > budget {
                allowance.set(0);
            }
            if spent < 2 * budget {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut within_budget);
        let mut read = |offset, _| next_chunk(text, offset, &allowance);
        parser.parse_with_options(&mut read, None, Some(options))
    }

    fn grammar(self) -> Language {
        Language::new(match self {
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
        })
    }
}

/// What the steps since the last progress report count for.
fn cost_of(state: &ParseState) -> usize {
    if state.has_error() {
        COST_WHILE_RECOVERING
    } else {
        1
    }
}

/// The chunk of `text` at `offset`, which is taken out of the `allowance` of bytes.
fn next_chunk<'text>(text: &'text str, offset: usize, allowance: &Cell<usize>) -> &'text [u8] {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    let chunk = &rest[..rest.len().min(CHUNK_BYTES).min(allowance.get())];
    allowance.set(allowance.get() - chunk.len());
    chunk
}
