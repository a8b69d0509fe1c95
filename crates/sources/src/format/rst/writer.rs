//! Writes parsed nodes to the collector.

use evidence::{Text, TextBuilder};

use super::{
    prose::{ProseWriter, write_code},
    tree::{Cell, Field, Node, Snippet, Title},
};
use crate::format::{
    boxes::MAX_TITLE_BYTES,
    collector::{Collector, Kind},
    html, markdown,
    marks::push_with_marks,
};

/// The words that introduce Sphinx's fields about a function, and the names of those fields.
const FUNCTION_FIELDS: &[(&str, &str)] = &[
    (
        "Parameter",
        "param parameter arg argument key keyword kwarg",
    ),
    ("Type of", "type vartype"),
    ("Raises", "raises raise except exception throws"),
    ("Variable", "var ivar cvar"),
    ("Returns", "returns return"),
    ("Return type", "rtype"),
];

pub(super) struct Writer<'a> {
    prose: ProseWriter<'a>,
    pub(super) collector: &'a mut Collector,
    /// Whether a table is open. A table inside it is written as the text of one cell.
    is_in_table: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(prose: ProseWriter<'a>, collector: &'a mut Collector) -> Self {
        Self {
            prose,
            collector,
            is_in_table: false,
        }
    }

    /// Warns of the substitutions whose value is missing from the text.
    pub(super) fn finish(self) {
        for (name, line) in &self.prose.unknown_substitutions {
            self.collector
                .warn_of_unread_text(&format!("the value of `|{name}|`"), *line);
        }
    }

    pub(super) fn write(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.write_node(node);
        }
    }

    pub(super) fn text_of(&mut self, snippet: &Snippet) -> Text {
        let mut text = TextBuilder::default();
        self.prose.write(snippet, &mut text);
        text.finish()
    }

    fn write_node(&mut self, node: &Node) {
        match node {
            Node::Heading { level, text } => {
                self.collector.begin(Kind::Heading(*level));
                self.prose.write(text, &mut self.collector.text);
                self.collector.begin(Kind::Paragraph);
            }
            Node::Paragraph(text) => self.write_paragraph(text),
            Node::Code { language, text } => {
                self.collector
                    .add_code(language, &text.text, text.first, text.last);
                self.collector.end_text();
            }
            Node::ParsedLiteral(text) => {
                let listing = self.prose.listing(text);
                self.collector.add_code("", &listing, text.first, text.last);
            }
            Node::Html(text) => self.write_html(text),
            Node::Markdown(text) => self.write_markdown(text),
            Node::List {
                first_number,
                items,
            } => {
                self.collector.open_list(*first_number);
                for item in items {
                    self.collector.begin_item();
                    self.write(item);
                }
                self.collector.close_list();
            }
            Node::Fields(fields) => self.write_fields(fields),
            Node::Titled { title, body } => self.write_titled(title, body),
            Node::Footnote { label, body } => {
                let mark = self.prose.footnote_mark(&label.text);
                self.collector.text.push(&format!("{mark} "), label.first);
                self.write_after_lead_in(body);
            }
            Node::Table { rows, first, last } => self.write_table(rows, *first, *last),
            Node::Image {
                target,
                description,
            } => {
                self.collector
                    .add_image(&target.text, description, target.first);
            }
            Node::Module(name) => self.prose.module.clone_from(name),
        }
    }

    fn write_paragraph(&mut self, text: &Snippet) {
        self.prose.write(text, &mut self.collector.text);
        self.collector.end_text();
    }

    /// Writes nodes whose first paragraph continues the text so far.
    fn write_after_lead_in(&mut self, body: &[Node]) {
        if !matches!(body.first(), Some(Node::Paragraph(_))) {
            self.collector.end_text();
        }
        self.write(body);
    }

    fn write_html(&mut self, markup: &Snippet) {
        // The lines of included text all have one number.
        let line_end = if markup.first == markup.last {
            " "
        } else {
            "\n"
        };
        html::read_fragment(
            &markup.text.replace('\n', line_end),
            markup.first,
            self.collector,
        );
        self.collector.begin(Kind::Paragraph);
    }

    fn write_markdown(&mut self, markup: &Snippet) {
        self.collector.begin(Kind::Paragraph);
        for block in markdown::read(&markup.text).blocks {
            if let Some(label) = &block.label {
                let mut title = TextBuilder::default();
                push_with_marks(label, markup.first, &mut title);
                self.collector.open_box(title.finish());
            }
            self.collector.add(block.content, markup.first, markup.last);
            if block.label.is_some() {
                self.collector.close_box();
            }
        }
    }

    fn write_titled(&mut self, title: &Title, body: &[Node]) {
        // A title labels only the blocks below it, so without any it would be lost.
        let has_text = body
            .iter()
            .any(|node| !matches!(node, Node::Image { .. } | Node::Module(_)));
        let mut label = TextBuilder::default();
        let out = if has_text {
            &mut label
        } else {
            &mut self.collector.text
        };
        match title {
            Title::Prose(text) => self.prose.write(text, out),
            Title::Code(signatures) => {
                let signatures_in_line: Vec<_> = signatures.text.lines().collect();
                write_code(&signatures_in_line.join("; "), signatures.first, out);
            }
        }
        if label.is_empty() {
            self.collector.end_text();
            self.write(body);
            return;
        }
        let label = label.finish();
        self.collector.open_box(label.clone());
        if label.plain().len() > MAX_TITLE_BYTES {
            match title {
                Title::Prose(text) => push_with_marks(&label, text.first, &mut self.collector.text),
                Title::Code(text) => self
                    .collector
                    .add_code("", &text.text, text.first, text.last),
            }
            self.collector.end_text();
        }
        self.write(body);
        self.collector.close_box();
    }

    /// Writes each field as an item that starts with the field's name.
    fn write_fields(&mut self, fields: &[Field]) {
        self.collector.open_list(None);
        for Field { name, body } in fields {
            let (kind, subject) = name.text.split_once(' ').unwrap_or((&name.text, ""));
            // Sphinx hides these, which only steer its tools.
            if kind == "meta" {
                continue;
            }
            self.collector.begin_item();
            let out = &mut self.collector.text;
            let has_kind = |names: &str| names.split(' ').any(|known| known == kind);
            match FUNCTION_FIELDS.iter().find(|(_, names)| has_kind(names)) {
                Some((words, _)) if subject.is_empty() => {
                    out.push(words.trim_end_matches(" of"), name.first);
                }
                Some((words, _)) => {
                    out.push(&format!("{words} "), name.first);
                    write_code(&subject.replace(['\\', '~', '`'], ""), name.first, out);
                }
                None => self.prose.write(name, out),
            }
            out.push(": ", name.first);
            self.write_after_lead_in(body);
        }
        self.collector.close_list();
    }

    fn write_table(&mut self, rows: &[Vec<Cell>], first: u32, last: u32) {
        if self.is_in_table {
            for cell in rows.iter().flatten() {
                self.write(&cell.body);
            }
            return;
        }
        self.is_in_table = true;
        self.collector.open_table(first);
        for row in rows {
            self.collector.begin_row();
            for cell in row {
                self.collector.begin_spanning_cell(cell.span);
                self.write(&cell.body);
            }
        }
        self.collector.close_table(last);
        self.is_in_table = false;
    }
}
