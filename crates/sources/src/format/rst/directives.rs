//! What the directives of docutils, Sphinx and its common extensions mean. MyST has the same ones.

/// How a directive is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum DirectiveKind {
    /// A box with this title. It takes no argument, so its text may start on the first line.
    Admonition(&'static str),
    /// A box, a tab or a card whose argument is its title.
    TitledBox,
    /// A box whose title is these words and then a version, the first word of the argument.
    Version(&'static str),
    /// An entry of a reference. Each line of the argument is a signature.
    Entry,
    /// An entry whose text Sphinx takes from source code. Only text in the directive is read.
    Autodoc,
    /// Names the module to which the entries after it belong.
    Module,
    /// A listing whose argument is its language.
    Code,
    /// A listing in this language, whatever the argument.
    CodeIn(&'static str),
    /// A formula, which may stand in the argument.
    Math,
    /// A listing with inline markup.
    ParsedLiteral,
    /// Layout around content that is read as if it stood alone. The argument is not shown.
    Wrapper,
    /// Like a wrapper, but it takes no argument, so its text may start on the first line.
    Quotation,
    /// Content that is shown only if the condition in the argument holds.
    Only,
    /// A heading that starts no section.
    Rubric,
    /// An image, and in a figure its caption.
    Image,
    /// A table whose argument is its caption.
    Table,
    ListTable,
    CsvTable,
    Include,
    LiteralInclude,
    Toctree,
    Glossary,
    /// Content in the output format that the argument names.
    Raw,
    /// Nothing of it is shown to a reader.
    Hidden,
    /// A directive that a project or a rare extension defines.
    Unknown,
}

use DirectiveKind::*;

/// The names of the directives of each kind.
const DIRECTIVES: &[(DirectiveKind, &str)] = &[
    (Admonition("Attention"), "attention"),
    (Admonition("Caution"), "caution"),
    (Admonition("Danger"), "danger"),
    (Admonition("Error"), "error"),
    (Admonition("Hint"), "hint"),
    (Admonition("Important"), "important"),
    (Admonition("Note"), "note"),
    (Admonition("Tip"), "tip"),
    (Admonition("Warning"), "warning"),
    (Admonition("See also"), "seealso"),
    (
        TitledBox,
        "admonition topic sidebar tab tab-item group-tab dropdown card grid-item-card collapse \
         details margin",
    ),
    (Version("Added in version"), "versionadded version-added"),
    (
        Version("Changed in version"),
        "versionchanged version-changed",
    ),
    (
        Version("Deprecated since version"),
        "deprecated version-deprecated",
    ),
    (
        Version("Removed in version"),
        "versionremoved version-removed",
    ),
    (
        Entry,
        "function class method classmethod staticmethod abstractmethod attribute property data \
         exception decorator decoratormethod type describe object option cmdoption envvar confval",
    ),
    (
        Autodoc,
        "autoclass autofunction automethod autoattribute autodata autoexception autoproperty \
         autodecorator",
    ),
    (
        Module,
        "module currentmodule automodule py:module py:currentmodule js:module",
    ),
    (
        Code,
        "code code-block sourcecode code-cell code-tab prompt parsed-code",
    ),
    (
        CodeIn("python"),
        "doctest testcode ipython plot jupyter-execute",
    ),
    (
        CodeIn(""),
        "testoutput productionlist console uml tikz autosummary",
    ),
    (CodeIn("mermaid"), "mermaid"),
    (CodeIn("dot"), "graphviz graph digraph"),
    (Math, "math"),
    (ParsedLiteral, "parsed-literal"),
    (
        Wrapper,
        "container rst-class cssclass tabs tab-set tab-set-code grid grid-item card-carousel hlist \
         div toggle acks",
    ),
    (
        Quotation,
        "epigraph highlights pull-quote compound centered line-block",
    ),
    (Only, "only ifconfig"),
    (Rubric, "rubric"),
    (Image, "image figure thumbnail"),
    (Table, "table"),
    (ListTable, "list-table flat-table"),
    (CsvTable, "csv-table"),
    (Include, "include"),
    (LiteralInclude, "literalinclude"),
    (Toctree, "toctree"),
    (Glossary, "glossary"),
    (Raw, "raw"),
    (
        Hidden,
        "contents index meta highlight sectnum section-numbering header footer target-notes title \
         role default-role default-domain tabularcolumns sectionauthor moduleauthor codeauthor \
         todo todolist testsetup testcleanup program spelling spelling:word-list comment \
         c:namespace cpp:namespace c:namespace-push cpp:namespace-push c:namespace-pop \
         cpp:namespace-pop",
    ),
];

/// How the directive called `name` is read.
pub(in crate::format) fn kind_of(name: &str) -> DirectiveKind {
    let has_name = |names: &str| {
        names
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    match DIRECTIVES.iter().find(|(_, names)| has_name(names)) {
        Some((kind, _)) => *kind,
        // The directives of a domain, such as `py:data` or `http:get`, describe its objects.
        None if name.contains(':') => Entry,
        None => Unknown,
    }
}

/// The tags that hold when Sphinx writes web pages, whose text is the one that beleg reads.
const WEB_TAGS: &[&str] = &["html", "builder_html", "format_html"];

/// The tags of Sphinx's other kinds of output.
const OTHER_OUTPUT_TAGS: &[&str] = &[
    "latex",
    "latexpdf",
    "pdf",
    "man",
    "epub",
    "texinfo",
    "text",
    "gettext",
    "xml",
    "singlehtml",
    "dirhtml",
    "htmlhelp",
    "builder_latex",
    "format_latex",
    "builder_man",
    "builder_epub",
];

/// Whether the condition of an `only` directive holds for web pages. The answer is `None` if it
/// depends on a tag or a setting of the project's own.
pub(in crate::format) fn holds_on_the_web(condition: &str) -> Option<bool> {
    let condition = condition.trim();
    let condition = match condition.strip_prefix('(') {
        Some(inner) => inner.strip_suffix(')')?,
        None => condition,
    };
    let mut any_holds = Some(false);
    for alternative in condition.split(" or ") {
        let results: Vec<_> = alternative.split(" and ").map(tag_holds).collect();
        if results.iter().all(|result| *result == Some(true)) {
            return Some(true);
        }
        if !results.contains(&Some(false)) {
            any_holds = None;
        }
    }
    // The splitting above ignores brackets, so it proves nothing about a condition with some.
    if condition.contains('(') {
        None
    } else {
        any_holds
    }
}

fn tag_holds(term: &str) -> Option<bool> {
    let term = term.trim();
    let negated = term.strip_prefix("not ");
    let tag = negated.unwrap_or(term).trim();
    if WEB_TAGS.contains(&tag) {
        Some(negated.is_none())
    } else if OTHER_OUTPUT_TAGS.contains(&tag) {
        Some(negated.is_some())
    } else {
        None
    }
}
