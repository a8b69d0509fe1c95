//! Reads sections, paragraphs and block macros, and hands the other kinds of block to their own
//! modules.
//!
//! Each method that reads a block gets the lines from the block's start to the end of its parent,
//! and returns how many of them it has used.

use evidence::TextBuilder;

use super::{
    attribute_list::AttributeList,
    attributes::Attributes,
    inline::InlineWriter,
    lists,
    paths::Paths,
    syntax::{self, BlockMacro, Delimited, Heading, Line},
};
use crate::format::{
    Reading,
    collector::{Collector, Kind},
};

/// Blocks that are nested deeper are left out with a warning. This bounds the recursion.
const MAX_DEPTH: usize = 32;

/// A discrete heading's level is below that of every real section, so that it ends none of them.
const DISCRETE_LEVEL: u8 = u8::MAX;

/// The styles of the boxes that have a kind, each with the title of that kind.
const ADMONITIONS: &[(&str, &str)] = &[
    ("NOTE", "Note"),
    ("TIP", "Tip"),
    ("IMPORTANT", "Important"),
    ("WARNING", "Warning"),
    ("CAUTION", "Caution"),
];

/// The lines that draw a rule or break the page.
const BREAKS: &[&str] = &["'''", "---", "***", "___", "- - -", "* * *", "<<<"];

/// What the lines directly above a block say about it.
#[derive(Default)]
pub(super) struct Metadata {
    pub(super) title: Option<Line>,
    pub(super) attributes: AttributeList,
}

pub(super) struct Reader<'a> {
    pub(super) inline: InlineWriter<'a>,
    pub(super) collector: Collector,
    /// The markers of the open lists, from the outermost to the innermost.
    pub(super) open_lists: Vec<String>,
    /// Whether a table is open. A table inside it is written as the text of one cell.
    pub(super) is_in_table: bool,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(paths: &'a Paths<'a>, attributes: Attributes, collector: Collector) -> Self {
        Self {
            inline: InlineWriter::new(paths, attributes),
            collector,
            open_lists: Vec::new(),
            is_in_table: false,
            depth: 0,
        }
    }

    pub(super) fn read_document(mut self, lines: &[Line]) -> Reading {
        self.inline.note_section_titles(lines);
        let used = self.header(lines);
        self.blocks(&lines[used..]);
        self.inline.finish(&mut self.collector);
        self.collector.into_reading()
    }

    /// Reads all blocks in `lines`. Lists around them do not continue inside.
    pub(super) fn blocks(&mut self, mut lines: &[Line]) {
        let outer_lists = std::mem::take(&mut self.open_lists);
        while !lines.is_empty() {
            lines = &lines[self.block(lines)..];
            if !self.is_in_table {
                self.write_footnotes();
            }
        }
        self.open_lists = outer_lists;
    }

    /// Reads the next block with its metadata.
    pub(super) fn block(&mut self, lines: &[Line]) -> usize {
        let (metadata, start) = self.metadata(lines);
        let Some(first) = lines.get(start) else {
            return start;
        };
        if self.depth >= MAX_DEPTH {
            let what = format!("text that is nested more than {MAX_DEPTH} deep");
            self.collector.warn_of_unread_text(&what, first.number);
            return lines.len();
        }
        self.depth += 1;
        let used = self.titled_block(&lines[start..], &metadata);
        self.depth -= 1;
        start + used
    }

    /// Reads the lines before the next block, and returns their number too.
    pub(super) fn metadata(&mut self, lines: &[Line]) -> (Metadata, usize) {
        let mut metadata = Metadata::default();
        for (index, line) in lines.iter().enumerate() {
            if let Some((name, value)) = syntax::attribute_entry(&line.text) {
                self.inline.attributes.set(name, value);
            } else if let Some(inner) = syntax::attribute_line(&line.text) {
                let inner = self.inline.attributes.expand(inner);
                self.inline.anchors.extend(id_in(&inner));
                if !inner.starts_with('[') {
                    metadata.attributes.merge(AttributeList::parse(&inner));
                }
            } else if let Some(title) = syntax::block_title(&line.text) {
                metadata.title = Some(line.with_text(title));
            } else if !line.is_blank() && !line.is_comment() {
                return (metadata, index);
            }
        }
        (metadata, lines.len())
    }

    /// Reads a block inside the box that its title and its kind make.
    fn titled_block(&mut self, lines: &[Line], metadata: &Metadata) -> usize {
        if let Some(heading) = syntax::heading(lines) {
            self.heading(&heading, &lines[0], metadata);
            return heading.line_count;
        }
        if let Some(block_macro) = syntax::block_macro(&lines[0].text)
            && block_macro.name != "xref"
        {
            self.block_macro(&block_macro, &lines[0], metadata);
            return 1;
        }
        let kind = admonition_title(metadata.attributes.style())
            .or_else(|| Some(admonition_prefix(&lines[0].text)?.0));
        let mut title = TextBuilder::default();
        if let Some(kind) = kind {
            let line = metadata.title.as_ref().unwrap_or(&lines[0]);
            title.push(&format!("{kind}: "), line.number);
        }
        self.inline.write(metadata.title.as_slice(), &mut title);
        if title.is_empty() {
            return self.untitled_block(lines, metadata);
        }
        self.collector.open_box_keeping_title(title.finish());
        let used = self.untitled_block(lines, metadata);
        self.collector.close_box();
        used
    }

    fn untitled_block(&mut self, lines: &[Line], metadata: &Metadata) -> usize {
        let first = &lines[0];
        if let Some((kind, closing)) = syntax::delimiter(&first.text) {
            return self.delimited_block(kind, closing, lines, metadata);
        }
        if BREAKS.contains(&first.text.as_str()) || first.text == "+" {
            return 1;
        }
        let styled = super::delimited::kind_for_style(metadata.attributes.style());
        if styled.is_none() && lists::item(&first.text).is_some() {
            return self.list(lines, metadata);
        }
        let is_literal =
            first.text.starts_with([' ', '\t']) && metadata.attributes.style().is_empty();
        let used = self.paragraph_length(lines);
        let kind = match styled {
            Some(kind) => kind,
            None if is_literal => Delimited::Listing,
            None => {
                self.paragraph(&lines[..used]);
                self.attribution(metadata, first);
                return used;
            }
        };
        self.verbatim(kind, &lines[..used], "", metadata);
        used
    }

    /// How many lines the paragraph at the start of `lines` has.
    pub(super) fn paragraph_length(&self, lines: &[Line]) -> usize {
        let continues = |line: &&Line| !self.ends_paragraph(line);
        1 + lines[1..].iter().take_while(continues).count()
    }

    pub(super) fn ends_paragraph(&self, line: &Line) -> bool {
        line.is_blank()
            || line.text == "+"
            || syntax::delimiter(&line.text).is_some()
            || syntax::attribute_line(&line.text).is_some()
            || !self.open_lists.is_empty() && lists::item(&line.text).is_some()
    }

    pub(super) fn paragraph(&mut self, lines: &[Line]) {
        let mut lines = lines.to_vec();
        if let Some(first) = lines.first_mut()
            && let Some((_, text)) = admonition_prefix(&first.text)
        {
            *first = first.with_text(text);
        }
        // Asciidoctor also takes Markdown's quotations.
        if lines
            .first()
            .is_some_and(|line| line.text.starts_with("> "))
        {
            for line in &mut lines {
                *line = line.with_text(line.text.trim_start_matches(['>', ' ']));
            }
            self.blocks(&lines);
            return;
        }
        self.inline.write(&lines, &mut self.collector.text);
        self.collector.end_text();
    }

    pub(super) fn heading(&mut self, heading: &Heading<'_>, line: &Line, metadata: &Metadata) {
        let level = match metadata.attributes.style() {
            "discrete" | "float" => DISCRETE_LEVEL,
            _ => heading
                .level
                .saturating_add_signed(self.inline.attributes.level_offset()),
        };
        self.collector.begin(Kind::Heading(level.max(1)));
        self.inline
            .write(&[line.with_text(heading.title)], &mut self.collector.text);
        self.collector.begin(Kind::Paragraph);
    }

    /// Reads an image with its caption. Other macros, such as `toc` and `video`, show no text.
    fn block_macro(&mut self, block_macro: &BlockMacro<'_>, line: &Line, metadata: &Metadata) {
        // A project's own macro, such as `include-code`, brings in text that beleg cannot find.
        if block_macro.name.contains("include") {
            let what = format!("the text that `{}` includes", block_macro.name);
            self.collector.warn_of_unread_text(&what, line.number);
        }
        if block_macro.name == "image" {
            let target = self.inline.attributes.expand(block_macro.target);
            self.inline
                .add_image(&target, block_macro.attributes, line.number);
        }
        self.inline
            .write(metadata.title.as_slice(), &mut self.collector.text);
        self.collector.end_text();
    }

    /// Adds the footnotes of the last block below it, where they are in its section.
    fn write_footnotes(&mut self) {
        for footnote in std::mem::take(&mut self.inline.footnotes) {
            self.collector.begin(Kind::Paragraph);
            self.inline.write(&[footnote], &mut self.collector.text);
            self.collector.end_text();
        }
    }
}

/// The id that the inside of a line such as `[[id,text]]` or `[#id]` gives to a block.
pub(super) fn id_in(attribute_line: &str) -> Option<String> {
    match attribute_line.strip_prefix('[') {
        Some(anchor) => anchor.split([',', ']']).next().map(str::to_owned),
        None => AttributeList::parse(attribute_line).id().map(str::to_owned),
    }
}

fn admonition_title(style: &str) -> Option<&'static str> {
    let (_, title) = ADMONITIONS.iter().find(|(known, _)| *known == style)?;
    Some(title)
}

/// The title and the text of a paragraph such as `NOTE: text`.
pub(super) fn admonition_prefix(line: &str) -> Option<(&'static str, &str)> {
    let (style, text) = line.split_once(": ")?;
    Some((admonition_title(style)?, text))
}
