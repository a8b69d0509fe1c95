//! Turns the XML of a document's body and notes into blocks.
//!
//! Word's elements have short names. A paragraph `p` holds runs `r`, whose text is in `t`. A table
//! `tbl` holds rows `tr` of cells `tc`.

use evidence::{Block, Place, Style, Unit};
use quick_xml::events::BytesStart;

use super::styles::{Role, Styles};
use crate::format::{
    collector::{Collector, Kind, MAX_LIST_DEPTH},
    office::{Node, attribute},
};

/// These elements hold a second copy for older programs, the old place of moved text, and a
/// paragraph's formatting before a tracked change.
const IGNORED_ELEMENTS: &[&str] = &["Fallback", "moveFrom", "pPrChange"];

/// A stretch of text with one formatting.
#[derive(Default)]
struct Run {
    text: String,
    is_struck: bool,
    is_raised: bool,
    is_hidden: bool,
}

#[derive(Default)]
pub(super) struct BodyReader {
    styles: Styles,
    blocks: Collector,
    /// The number of the open paragraph, counted from 1.
    paragraph: u32,
    /// The role of the open paragraph, unless it is ordinary text.
    role: Option<Role>,
    /// The runs of the open paragraph.
    runs: Vec<Run>,
    in_run: bool,
    in_text: bool,
    /// How many of the `IGNORED_ELEMENTS` are open.
    open_ignored: usize,
    /// Only the outermost table has rows and cells. An inner one is text in its cell.
    open_tables: usize,
    /// Whether a picture was met, which tells a scan from an empty document.
    pub(super) has_pictures: bool,
}

impl BodyReader {
    pub(super) fn new(styles: Styles) -> Self {
        Self {
            styles,
            ..Self::default()
        }
    }

    pub(super) fn handle(&mut self, node: Node<'_>) {
        match node {
            Node::Open(name, _) if IGNORED_ELEMENTS.contains(&name) => self.open_ignored += 1,
            Node::Close(name) if IGNORED_ELEMENTS.contains(&name) => self.open_ignored -= 1,
            _ if self.open_ignored > 0 => {}
            Node::Open(name, tag) => self.open(name, tag),
            Node::Close(name) => self.close(name),
            Node::Text(text) if self.in_text => self.push(text),
            Node::Text(_) => {}
        }
    }

    pub(super) fn finish(self) -> Vec<Block> {
        self.blocks.finish()
    }

    fn open(&mut self, name: &str, tag: &BytesStart<'_>) {
        match name {
            "p" => self.begin_paragraph(),
            "pStyle" => self.role = attribute(tag, "val").and_then(|id| self.styles.role(&id)),
            "ilvl" => self.set_list_level(tag),
            "t" => self.in_text = true,
            "r" => {
                self.in_run = true;
                self.runs.push(Run::default());
            }
            "strike" | "dstrike" | "vanish" | "vertAlign" if self.in_run => {
                self.format_run(name, attribute(tag, "val").as_deref());
            }
            "tab" => self.push(" "),
            "br" | "cr" => self.push("\n"),
            "noBreakHyphen" => self.push("-"),
            "drawing" | "pict" => self.has_pictures = true,
            "tbl" => {
                self.open_tables += 1;
                self.blocks.open_table(self.paragraph + 1);
            }
            "tr" if self.open_tables == 1 => self.blocks.begin_row(),
            "tc" if self.open_tables == 1 => self.blocks.begin_cell(),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" => self.in_text = false,
            "r" => self.in_run = false,
            "p" => self.end_paragraph(),
            "tbl" => {
                self.open_tables -= 1;
                if self.open_tables == 0 {
                    self.blocks.close_table(self.paragraph);
                }
            }
            _ => {}
        }
    }

    fn begin_paragraph(&mut self) {
        self.end_paragraph();
        self.paragraph += 1;
        self.blocks.place = Some(Place {
            unit: Unit::Paragraph,
            first: self.paragraph,
            last: self.paragraph,
        });
    }

    /// Makes the open paragraph a list item. A numbered heading has a list level too, but stays a
    /// heading.
    fn set_list_level(&mut self, tag: &BytesStart<'_>) {
        if matches!(self.role, Some(Role::Text(Kind::Heading(_)))) {
            return;
        }
        let level: Option<u8> = attribute(tag, "val").and_then(|level| level.parse().ok());
        let depth = level.unwrap_or(0).min(MAX_LIST_DEPTH);
        self.role = Some(Role::Text(Kind::Item {
            depth,
            number: None,
        }));
    }

    fn push(&mut self, text: &str) {
        if let Some(run) = self.runs.last_mut() {
            run.text.push_str(text);
        }
    }

    fn format_run(&mut self, property: &str, value: Option<&str>) {
        let Some(run) = self.runs.last_mut() else {
            return;
        };
        let is_on = !matches!(value, Some("0" | "false" | "off"));
        match property {
            "vertAlign" => run.is_raised = value == Some("superscript"),
            "vanish" => run.is_hidden = is_on,
            "strike" | "dstrike" => run.is_struck |= is_on,
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        // A text box puts paragraphs inside a run, so a fresh run takes the text that follows them.
        let mut runs = std::mem::replace(&mut self.runs, vec![Run::default()]);
        runs.retain(|run| !run.is_hidden && !run.text.is_empty());
        match self.role.take() {
            Some(Role::Code) => {
                let code: String = runs.into_iter().map(|run| run.text).collect();
                self.blocks.add_code("", &code, 1, 1);
            }
            Some(Role::Text(kind)) => self.add_text(kind, &runs),
            None => self.add_text(Kind::Paragraph, &runs),
        }
    }

    fn add_text(&mut self, kind: Kind, runs: &[Run]) {
        self.blocks.begin(kind);
        let text = &mut self.blocks.text;
        // Lines are counted within the paragraph, so that header fields can be told apart.
        let mut line = 1;
        for run in runs {
            if run.is_struck {
                text.open(Style::Struck);
            } else {
                text.close(&Style::Struck);
            }
            if run.is_raised {
                text.raise();
            }
            text.push(&run.text, line);
            line += run.text.matches('\n').count() as u32;
        }
        self.blocks.begin(Kind::Paragraph);
    }
}
