//! Turns the events of the CommonMark parser into blocks.

use std::{mem, ops::Range};

use evidence::{Content, Style, Text, TextBuilder};
use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{
    Context,
    attributes::Attributes,
    bold_titles::BoldTitles,
    is_icon_in_sentence,
    rewritten::{Marker, Rewritten},
};
use crate::format::{
    ANCHOR_PREFIX,
    code::language_name,
    collector::{Collector, Kind},
    html,
    marks::push_blocks,
    rst,
    scripts::{MAX_SCRIPT_BYTES, Script, base_at_end},
};

/// A heading inside a block quote titles an aside. Its level is below that of every real section,
/// so that it ends none of them.
const ASIDE_LEVEL: u8 = 7;

const PARSER_OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

/// People write lists and headings in HTML where Markdown has no room for them, as in a table cell.
const WORD_SEPARATING_TAGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "ul"];

/// Adds the blocks of `rewritten`. Text that is no source has no `context`.
pub(super) fn read(rewritten: &Rewritten, context: Option<&Context<'_>>, blocks: &mut Collector) {
    let mut options = PARSER_OPTIONS;
    options.set(Options::ENABLE_TASKLISTS, context.is_some());
    let mut reader = EventReader {
        rewritten,
        context,
        blocks,
        verbatim: None,
        language: String::new(),
        image_description: String::new(),
        open_images: Vec::new(),
        open_quotes: 0,
        in_aside: false,
        marker: None,
        text_before_title: TextBuilder::default(),
        boxes: Vec::new(),
        open_tables: 0,
        list_table_depth: None,
        script_end: "",
    };
    let text = &rewritten.text;
    let resolve = |link: BrokenLink<'_>| {
        if context.is_none() || !is_defined_elsewhere(&link, text) {
            return None;
        }
        let name = link.reference.trim_matches('`');
        Some((format!("{ANCHOR_PREFIX}{name}").into(), "".into()))
    };
    let parser = Parser::new_with_broken_link_callback(text, options, Some(resolve));
    let mut bold_titles = BoldTitles::default();
    for (event, range) in parser.into_offset_iter() {
        reader.handle(event.clone(), range.clone());
        bold_titles.watch(&event, range, text, &mut reader.blocks.reading);
    }
    bold_titles.close(&mut reader.blocks.reading);
    while !reader.boxes.is_empty() {
        reader.close_box();
    }
    reader.blocks.begin(Kind::Paragraph);
}

/// Whether `[text][label]` is a link although the file does not define its label. Generators such
/// as mkdocstrings look labels up in the whole site. An index such as `m[i][j]` is no link.
fn is_defined_elsewhere(link: &BrokenLink<'_>, text: &str) -> bool {
    let is_attached =
        text[..link.span.start].ends_with(|c: char| c.is_alphanumeric() || "])".contains(c));
    let names_something = link.reference.matches(char::is_alphabetic).count() > 2;
    link.link_type != LinkType::Shortcut && names_something && !is_attached
}

struct OpenBox {
    /// The title, if it is worth quoting when the box has nothing else.
    statement: Option<Text>,
    /// How many blocks there were when the box started.
    blocks_before: usize,
}

struct EventReader<'a> {
    rewritten: &'a Rewritten,
    context: Option<&'a Context<'a>>,
    blocks: &'a mut Collector,
    /// The text of the open code block or HTML block.
    verbatim: Option<String>,
    /// The language of the open code block.
    language: String,
    image_description: String,
    /// The targets of the open images.
    open_images: Vec<String>,
    open_quotes: usize,
    /// Whether the open block quote has a heading.
    in_aside: bool,
    /// The marker whose heading is open.
    marker: Option<&'a Marker>,
    /// The text of the open table cell, while the title of a box inside it is read.
    text_before_title: TextBuilder,
    boxes: Vec<OpenBox>,
    /// Only the outermost table has rows and cells. An inner one is text in its cell.
    open_tables: usize,
    /// How many lists are open inside a table that is written as a list.
    list_table_depth: Option<usize>,
    /// What to write at the end of the open superscript or subscript.
    script_end: &'static str,
}

impl<'a> EventReader<'a> {
    fn handle(&mut self, event: Event<'_>, range: Range<usize>) {
        // A block's range includes the blank lines after it, which a citation should not.
        let length = self.rewritten.text[range.clone()].trim_end().len();
        let first_line = self.rewritten.line_at(range.start);
        let last_line = self
            .rewritten
            .line_at(range.start + length.saturating_sub(1));
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                match self.rewritten.marker_at(range.start) {
                    Some(marker) => self.start_marker(marker, first_line),
                    None => self.start_heading(level as u8),
                }
            }
            Event::Start(tag) => self.start(tag, first_line),
            Event::End(TagEnd::Image) => self.end_image(range.end, first_line),
            Event::End(tag) => self.end(tag, first_line, last_line),
            // Only the image's end shows whether its description is part of the sentence.
            Event::Text(text) | Event::Code(text) if !self.open_images.is_empty() => {
                self.image_description.push_str(&text)
            }
            _ if !self.open_images.is_empty() => self.image_description.push(' '),
            Event::Text(text) | Event::Html(text) => match &mut self.verbatim {
                Some(verbatim) => verbatim.push_str(&text),
                None => {
                    self.blocks.text.push(&text.replace('\n', " "), first_line);
                    self.blocks.text.reach(last_line);
                }
            },
            Event::Code(code) => {
                self.blocks.text.open(Style::Code);
                self.blocks.text.push(&code, first_line);
                self.blocks.text.close(&Style::Code);
                self.blocks.text.reach(last_line);
            }
            Event::InlineHtml(tag) => self.inline_html(&tag, range, first_line),
            Event::TaskListMarker(is_done) => {
                let checkbox = if is_done { "☑ " } else { "☐ " };
                self.blocks.text.push(checkbox, first_line);
            }
            Event::SoftBreak | Event::HardBreak => self.blocks.text.space(),
            _ => {}
        }
    }

    fn start_heading(&mut self, level: u8) {
        if self.open_quotes > 0 && self.boxes.is_empty() {
            self.in_aside = true;
            self.blocks.begin(Kind::Heading(ASIDE_LEVEL));
        } else {
            self.blocks.begin(Kind::Heading(level));
        }
    }

    fn start(&mut self, tag: Tag<'_>, line: u32) {
        match tag {
            Tag::Paragraph => self.blocks.end_text(),
            Tag::BlockQuote(_) => self.open_quotes += 1,
            Tag::CodeBlock(kind) => {
                self.language = match kind {
                    CodeBlockKind::Fenced(info) => language_name(&info).to_owned(),
                    CodeBlockKind::Indented => String::new(),
                };
                self.verbatim = Some(String::new());
            }
            Tag::HtmlBlock => self.verbatim = Some(String::new()),
            Tag::List(first_number) => {
                if let Some(depth) = &mut self.list_table_depth {
                    *depth += 1;
                }
                let first_number = first_number.and_then(|number| number.try_into().ok());
                self.blocks.open_list(first_number);
            }
            Tag::Item => match self.list_table_depth {
                Some(1) => self.blocks.begin_row(),
                Some(2) => self.blocks.begin_cell(),
                _ => self.blocks.begin_item(),
            },
            Tag::Table(_) => self.open_table(line),
            Tag::TableHead | Tag::TableRow if self.open_tables == 1 => self.blocks.begin_row(),
            Tag::TableCell if self.open_tables == 1 => self.blocks.begin_cell(),
            Tag::TableCell => self.blocks.text.space(),
            Tag::Strikethrough => self.blocks.text.open(Style::Struck),
            Tag::Link { dest_url, .. } => self.open_link(&dest_url),
            Tag::Image { dest_url, .. } => self.open_images.push(dest_url.into_string()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, first_line: u32, last_line: u32) {
        match tag {
            TagEnd::Heading(_) if self.marker.is_some() => self.end_marker(),
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item => {
                self.blocks.begin(Kind::Paragraph)
            }
            TagEnd::BlockQuote(_) => self.end_quote(last_line),
            TagEnd::CodeBlock => {
                let code = self.verbatim.take().unwrap_or_default();
                self.blocks
                    .add_code(&self.language, &code, first_line, last_line);
            }
            TagEnd::HtmlBlock => self.end_html(first_line, last_line),
            TagEnd::List(_) => {
                if let Some(depth) = &mut self.list_table_depth {
                    *depth = depth.saturating_sub(1);
                }
                self.blocks.close_list();
            }
            TagEnd::Table => self.close_table(last_line),
            TagEnd::Strikethrough => self.blocks.text.close(&Style::Struck),
            TagEnd::Link => self.blocks.text.close(&Style::Link(String::new())),
            _ => {}
        }
    }

    /// Ends the image whose markup stops at the offset `end`.
    fn end_image(&mut self, end: usize, line: u32) {
        let target = self.open_images.pop().unwrap_or_default();
        let description = mem::take(&mut self.image_description);
        if !self.blocks.text.is_empty()
            && is_icon_in_sentence(&description, &self.rewritten.text[end..])
        {
            self.blocks.text.push(&format!(" {description} "), line);
        }
        self.blocks.add_image(&target, &description, line);
    }

    fn open_link(&mut self, written: &str) {
        let target = match self.context {
            Some(context) => context.link_target(written),
            None => written.to_owned(),
        };
        self.blocks.text.open(Style::Link(target));
    }

    fn inline_html(&mut self, tag: &str, range: Range<usize>, line: u32) {
        let inner = tag.trim_start_matches(['<', '/']).trim_end_matches('>');
        let (name, arguments) = inner.split_once(char::is_whitespace).unwrap_or((inner, ""));
        if tag == "</a>" {
            self.blocks.text.close(&Style::Link(String::new()));
        } else if name == "a" {
            if let Some(target) = Attributes::parse(arguments).get("href") {
                self.open_link(&target.replace("&amp;", "&"));
            }
        } else if matches!(name, "sub" | "sup") && tag.starts_with("</") {
            self.blocks.text.push(mem::take(&mut self.script_end), line);
        } else if name == "sub" {
            self.start_script(Script::Lowered, range, line);
        } else if name == "sup" {
            self.start_script(Script::Raised, range, line);
        } else if WORD_SEPARATING_TAGS.contains(&name) {
            self.blocks.text.space();
        } else {
            html::read_inline(tag, line, &mut self.blocks.text);
        }
    }

    /// Starts the superscript or subscript whose start tag stands at `tag`.
    fn start_script(&mut self, script: Script, tag: Range<usize>, line: u32) {
        let markup = &self.rewritten.text;
        let after = &markup[tag.end..];
        let mut near = after.bytes().take(MAX_SCRIPT_BYTES + 1);
        let content = match near.position(|byte| matches!(byte, b'<' | b'\n')) {
            Some(end) if after[end..].starts_with("</su") => &after[..end],
            _ => "",
        };
        // The scanner escapes the signs in a role of MyST.
        let content = content.replace('\\', "");
        let base = base_at_end(&markup[..tag.start]);
        self.script_end = script.start(base, &content, line, &mut self.blocks.text);
    }

    fn end_html(&mut self, first_line: u32, last_line: u32) {
        let fragment = self.verbatim.take().unwrap_or_default();
        if self.open_tables > 0 {
            // The HTML reader would end the open table, so it fills a collector of its own.
            let mut inner = Collector::default();
            html::read_fragment(&fragment, first_line, &mut inner);
            self.blocks.text.space();
            push_blocks(
                &inner.into_reading().blocks,
                first_line,
                &mut self.blocks.text,
            );
            return;
        }
        let blocks_before = self.blocks.reading.blocks.len();
        html::read_fragment(&fragment, first_line, self.blocks);
        if fragment.trim_end().lines().count() as u32 + first_line != last_line + 1 {
            // Lines were left out or included, so the HTML reader's count of them is off.
            self.blocks.end_text();
            self.place_blocks_after(blocks_before, first_line, last_line);
        }
    }

    /// Cites every block after the first `count` as the lines from `first` to `last`.
    fn place_blocks_after(&mut self, count: usize, first: u32, last: u32) {
        if self.blocks.place.is_some() {
            return;
        }
        for block in &mut self.blocks.reading.blocks[count..] {
            block.place.first = block.place.first.min(first);
            block.place.last = last;
        }
    }

    fn start_marker(&mut self, marker: &'a Marker, line: u32) {
        self.marker = Some(marker);
        match marker {
            Marker::OpenBox { .. } => {
                self.blocks.begin(Kind::Paragraph);
                self.text_before_title = mem::take(&mut self.blocks.text);
            }
            Marker::CloseBox => self.close_box(),
            Marker::Code {
                language,
                text,
                last_line,
            } => self.blocks.add_code(language, text, line, *last_line),
            Marker::Rst(text) => {
                if let Some(context) = self.context {
                    rst::read_fragment(text, line, context.path, context.includes, self.blocks);
                }
            }
            Marker::OpenTable => self.open_table(line),
            Marker::OpenListTable => {
                self.open_table(line);
                if self.open_tables == 1 {
                    self.list_table_depth = Some(0);
                }
            }
            Marker::Row if self.open_tables == 1 => self.blocks.begin_row(),
            Marker::Cell(span) if self.open_tables == 1 => self.blocks.begin_spanning_cell(*span),
            Marker::Row | Marker::Cell(_) => self.blocks.end_text(),
            Marker::CloseTable => self.close_table(line),
        }
    }

    fn end_marker(&mut self) {
        let Some(Marker::OpenBox { title_is_statement }) = self.marker.take() else {
            return;
        };
        let title = self.blocks.text.finish();
        self.blocks.text = mem::take(&mut self.text_before_title);
        let mut statement = None;
        if *title_is_statement && self.open_tables == 0 {
            statement = Some(title.clone());
        }
        self.boxes.push(OpenBox {
            statement,
            blocks_before: self.blocks.reading.blocks.len(),
        });
        self.blocks.open_box(title);
    }

    fn close_box(&mut self) {
        let Some(closed) = self.boxes.pop() else {
            return;
        };
        self.blocks.close_box();
        if self.blocks.reading.blocks.len() == closed.blocks_before
            && let Some(title) = closed.statement
            && let Some((first, last)) = title.line_span()
        {
            self.blocks.add(Content::Paragraph(title), first, last);
        }
    }

    fn open_table(&mut self, line: u32) {
        self.open_tables += 1;
        self.blocks.open_table(line);
    }

    fn close_table(&mut self, line: u32) {
        self.open_tables = self.open_tables.saturating_sub(1);
        if self.open_tables == 0 {
            self.list_table_depth = None;
            self.blocks.close_table(line);
        }
    }

    fn end_quote(&mut self, line: u32) {
        self.open_quotes -= 1;
        if self.open_quotes == 0 && self.in_aside {
            self.in_aside = false;
            // An empty heading ends the aside, so that later text belongs to the section again.
            let heading = Content::Heading {
                level: ASIDE_LEVEL,
                text: Text::default(),
            };
            self.blocks.add(heading, line, line);
        }
    }
}
