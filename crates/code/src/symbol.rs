//! A definition in a source file, described in the same way for every language.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that a source file defines, such as a function or a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The qualified name. Its parts are joined by dots in every language, as in `Class.method`.
    pub name: String,
    /// What kind of thing is defined.
    pub kind: SymbolKind,
    /// The line that holds the name, counted from 1. Decorators and comments lie before it.
    pub first_line: u32,
    /// The last line of the definition, counted from 1.
    pub last_line: u32,
    /// How many other symbols enclose this one.
    pub depth: usize,
    /// The text of the first line, trimmed and cut to a readable length.
    pub signature: String,
}

/// The kinds of definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SymbolKind {
    /// A module or a namespace with a body.
    Module,
    /// A class, or a Java record.
    Class,
    /// A struct or a union.
    Struct,
    /// An enumeration.
    Enum,
    /// An interface or a trait.
    Interface,
    /// A Rust `impl` block, which is named after its type.
    Impl,
    /// A type alias, or any other named type.
    Type,
    /// A function that belongs to no type.
    Function,
    /// A function that belongs to a type.
    Method,
    /// A macro.
    Macro,
    /// A constant or variable outside any function.
    Variable,
}

impl Symbol {
    /// The last part of the qualified name.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The most deeply nested of the symbols that contain `line`.
    pub fn innermost(symbols: &[Self], line: u32) -> Option<&Self> {
        symbols
            .iter()
            .filter(|symbol| symbol.contains(line))
            .max_by_key(|symbol| symbol.depth)
    }

    /// Whether `line` lies within the definition.
    pub fn contains(&self, line: u32) -> bool {
        (self.first_line..=self.last_line).contains(&line)
    }
}

impl SymbolKind {
    /// Whether a function that is defined inside such a symbol is a method.
    pub(crate) fn has_methods(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Impl
        )
    }
}

impl fmt::Display for SymbolKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Module => "module",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Interface => "interface",
            Self::Impl => "impl",
            Self::Type => "type",
            Self::Function => "function",
            Self::Method => "method",
            Self::Macro => "macro",
            Self::Variable => "variable",
        })
    }
}
