//! A parsed document. Its inline markup is read later, because a reference may come before the
//! definition that it needs.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{self, Line};
use crate::format::table::Span;

/// Text as it is written, with its line ends and its lines in the source.
#[derive(Clone, Debug, Default)]
pub(super) struct Snippet {
    pub(super) text: String,
    pub(super) first: u32,
    /// In included text this is the same as `first`, however many lines the text has.
    pub(super) last: u32,
}

impl Snippet {
    pub(super) fn of(lines: &[Line<'_>]) -> Self {
        let lines = lines::trim(lines);
        Self {
            text: lines::join(lines),
            first: lines.first().map_or(0, |line| line.number),
            last: lines.last().map_or(0, |line| line.number),
        }
    }

    pub(super) fn on_line(text: impl Into<String>, line: u32) -> Self {
        Self {
            text: text.into(),
            first: line,
            last: line,
        }
    }
}

pub(super) enum Node {
    Heading {
        level: u8,
        text: Snippet,
    },
    Paragraph(Snippet),
    Code {
        language: String,
        text: Snippet,
    },
    /// A listing with inline markup.
    ParsedLiteral(Snippet),
    Html(Snippet),
    /// An included Markdown file.
    Markdown(Snippet),
    /// A list, which has bullets if it has no first number.
    List {
        first_number: Option<u32>,
        items: Vec<Vec<Node>>,
    },
    Fields(Vec<Field>),
    /// A box, a tab, a term with its definition, or an entry of a reference.
    Titled {
        title: Title,
        body: Vec<Node>,
    },
    Footnote {
        label: Snippet,
        body: Vec<Node>,
    },
    Table {
        rows: Vec<Vec<Cell>>,
        first: u32,
        last: u32,
    },
    Image {
        target: Snippet,
        description: String,
    },
    /// Sets the module to which the names in later roles belong.
    Module(String),
}

pub(super) enum Title {
    /// Words with inline markup.
    Prose(Snippet),
    /// Signatures, one on each line.
    Code(Snippet),
}

pub(super) struct Field {
    pub(super) name: Snippet,
    pub(super) body: Vec<Node>,
}

pub(super) struct Cell {
    pub(super) span: Span,
    pub(super) body: Vec<Node>,
}

/// Where a hyperlink leads.
#[derive(Clone)]
pub(super) enum Target {
    Address(String),
    /// Wherever the target with this name leads.
    Alias(String),
}

/// What the references of a document can refer to. The keys are in the form of `label_name`.
#[derive(Default)]
pub(super) struct Definitions {
    pub(super) targets: BTreeMap<String, Target>,
    /// The targets without a name, which the references without a name take in order.
    pub(super) anonymous_targets: Vec<Target>,
    /// The title of the section that each label stands above.
    pub(super) section_titles: BTreeMap<String, String>,
    /// The inline markup for which each substitution stands. These keys keep their case.
    pub(super) substitutions: BTreeMap<String, String>,
    /// Whether one of docutils' own files of character names is included.
    pub(super) has_character_names: bool,
    /// The roles that the document derives from others, with the name of the other role.
    pub(super) roles: BTreeMap<String, String>,
    /// The role of text in backticks that names none.
    pub(super) default_role: Option<String>,
    /// The labels of the footnotes that are numbered automatically, such as `#` or `#price`.
    pub(super) automatic_footnotes: Vec<String>,
    /// The numbers that the authors gave to footnotes themselves.
    pub(super) footnote_numbers: BTreeSet<u32>,
}
