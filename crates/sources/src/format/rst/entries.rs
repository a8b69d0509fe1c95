//! Parses the entries of a reference or a glossary. An entry's name labels its text, and is an
//! anchor to which roles in other documents can link.

use super::{
    directive::Directive,
    directives::{DirectiveKind, kind_of},
    lines::{self, Line, count_indented, dedent},
    markers,
    parser::{MAX_NAME_BYTES, Parser},
    roles::label_name,
    tree::{Node, Snippet, Title},
};

/// The options of an entry that a reader sees, with the words that introduce them.
const SHOWN_OPTIONS: &[(&str, &str)] = &[
    ("type", "Type"),
    ("value", "Value"),
    ("default", "Default"),
    ("platform", "Platform"),
];

/// The directives whose names belong to no module or class.
const GLOBAL_ENTRIES: &[&str] = &[
    "envvar",
    "confval",
    "option",
    "cmdoption",
    "describe",
    "object",
];

impl Parser<'_> {
    pub(super) fn entry(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let mut signatures = Snippet::of(&directive.argument);
        signatures.text = signatures.text.replace("\\\n", "").replace("\\*", "*");
        let kind = directive
            .name
            .strip_prefix("py:")
            .unwrap_or(&directive.name);
        // Docutils' own `class` directive styles the next block, and often has no content.
        let has_content = !lines::trim(&directive.content).is_empty();
        if directive.name == "class" && !has_content && is_style_name(&signatures.text) {
            return;
        }
        if let Some(method) = kind.strip_prefix("http:") {
            signatures
                .text
                .insert_str(0, &format!("{} ", method.to_uppercase()));
        }
        let is_python = !kind.contains(':') && !GLOBAL_ENTRIES.contains(&kind);
        let outer_class = self.class.clone();
        for signature in signatures.text.lines() {
            let name = name_in(signature, kind);
            if name.is_empty() || name.len() > MAX_NAME_BYTES {
                continue;
            }
            if !is_python {
                self.collector.reading.anchors.push(name.to_owned());
                continue;
            }
            let name = qualified(&outer_class, name);
            // A role such as :class:`.Ferry` finds its target in any module.
            let anchors = [qualified(&self.module, &name), format!(".{name}")];
            self.collector.reading.anchors.extend(anchors);
            if kind.ends_with("class") || kind.ends_with("exception") {
                self.class = name;
            }
        }
        let mut body = shown_options(directive);
        body.extend(self.parse(&directive.content));
        self.class = outer_class;
        if !body.is_empty() || kind_of(&directive.name) != DirectiveKind::Autodoc {
            out.push(Node::Titled {
                title: Title::Code(signatures),
                body,
            });
        }
    }

    pub(super) fn module(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let name = directive.argument[0].text;
        self.module.clear();
        if name != "None" && name.len() <= MAX_NAME_BYTES {
            self.module.push_str(name);
        }
        if !directive.name.ends_with("currentmodule") && !self.module.is_empty() {
            self.collector.reading.anchors.push(self.module.clone());
        }
        out.push(Node::Module(self.module.clone()));
        out.extend(self.parse(&directive.content));
    }

    /// Reads definitions that may each have several terms.
    pub(super) fn glossary(&mut self, mut lines: &[Line<'_>], out: &mut Vec<Node>) {
        while !lines.is_empty() {
            let is_term = |line: &&Line<'_>| !line.is_blank() && !line.is_indented();
            let (terms, rest) = lines.split_at(lines.iter().take_while(is_term).count());
            let (definition, rest) = rest.split_at(count_indented(rest));
            lines = rest;
            let is_comment = |line: &Line<'_>| markers::after("..", line.text).is_some();
            if terms.last().is_some_and(is_comment) {
                continue;
            }
            let mut names = Vec::new();
            for line in terms.iter().filter(|line| !is_comment(line)) {
                // What follows the colon sorts the term in the index.
                let name = line.text.split(" : ").next().unwrap_or_default();
                self.collector
                    .reading
                    .anchors
                    .push(label_name(&name.replace(['`', '*'], "")));
                names.push(name);
            }
            let line = terms.first().map_or(0, |line| line.number);
            let title = Title::Prose(Snippet::on_line(names.join(", "), line));
            let body = self.parse(&dedent(definition));
            out.push(Node::Titled { title, body });
        }
    }
}

fn shown_options(directive: &Directive<'_>) -> Vec<Node> {
    let mut nodes = Vec::new();
    for (key, words) in SHOWN_OPTIONS {
        if let Some(value) = directive.option_with_lines(key)
            && !value.text.is_empty()
        {
            let text = format!("{words}: {}", value.text);
            nodes.push(Node::Paragraph(Snippet { text, ..*value }));
        }
    }
    nodes
}

fn is_style_name(argument: &str) -> bool {
    argument
        .chars()
        .all(|c| c.is_ascii_lowercase() || "- ".contains(c))
}

/// The name that a signature declares: `book` in `int *book(int seats)`, `-o` in `-o FILE`.
fn name_in<'a>(signature: &'a str, kind: &str) -> &'a str {
    if kind.ends_with("option") {
        return signature.split([' ', '=', ',']).next().unwrap_or_default();
    }
    let declaration = signature.split(['(', '[', '=']).next().unwrap_or_default();
    let last_word = declaration.split_whitespace().next_back();
    last_word
        .unwrap_or_default()
        .trim_start_matches(['*', '&', '@'])
}

/// `name` with `outer` and a dot before it, unless it starts with them already.
pub(super) fn qualified(outer: &str, name: &str) -> String {
    let is_qualified = name
        .strip_prefix(outer)
        .is_some_and(|rest| rest.starts_with('.'));
    if outer.is_empty() || is_qualified {
        name.to_owned()
    } else {
        format!("{outer}.{name}")
    }
}
