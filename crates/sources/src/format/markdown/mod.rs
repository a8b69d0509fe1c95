//! Reads Markdown: CommonMark with tables, footnotes, wiki links and frontmatter.

mod admonitions;

use diagnostic::text::decode;
use evidence::{Block, Content, Style, Text};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{
    DEFAULT_MAX_BYTES, Format, Reading,
    code::language_name,
    collector::{Collector, Kind},
    frontmatter_fields::split_fields,
    html,
    line_index::LineIndex,
};
use crate::frontmatter;

pub(super) const FORMAT: Format = Format {
    name: "Markdown",
    extensions: &["md", "markdown", "mdx"],
    max_bytes: DEFAULT_MAX_BYTES,
    read: |input| Ok(read(&decode(input.bytes)?)),
};

/// A heading inside a block quote titles an aside. Its level is below that of every real section,
/// so that it ends none of them.
const ASIDE_LEVEL: u8 = 7;

const PARSER_OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

/// Reads the text of a Markdown file.
pub fn read(file: &str) -> Reading {
    let (fields, body) = split_fields(file);
    let lines_before = frontmatter::lines_before(body, file);
    let body = admonitions::to_commonmark(body);
    let lines = LineIndex::new(&body);
    let mut reader = MarkdownReader::default();
    for (event, range) in Parser::new_ext(&body, PARSER_OPTIONS).into_offset_iter() {
        // A block's range includes the blank lines after it, which a citation should not.
        let last_byte = range.start + body[range.clone()].trim_end().len().saturating_sub(1);
        let first_line = lines_before + lines.line_at(range.start);
        let last_line = lines_before + lines.line_at(last_byte);
        reader.handle(event, first_line, last_line);
    }
    Reading {
        fields,
        blocks: reader.blocks.finish(),
        ..Reading::default()
    }
}

/// A piece of Markdown without its markup. Each block starts a new line.
pub fn markdown_as_plain(markdown: &str) -> String {
    let blocks = read(markdown).blocks;
    let texts: Vec<_> = blocks.iter().map(Block::plain).collect();
    texts.join("\n")
}

#[derive(Default)]
struct MarkdownReader {
    blocks: Collector,
    /// The text of the open code block or HTML block.
    verbatim: Option<String>,
    /// The language of the open code block.
    language: String,
    open_images: usize,
    open_quotes: usize,
    /// Whether the open block quote has a heading.
    in_aside: bool,
}

impl MarkdownReader {
    fn handle(&mut self, event: Event<'_>, first_line: u32, last_line: u32) {
        match event {
            Event::Start(tag) => self.start(tag, first_line),
            Event::End(tag) => self.end(tag, first_line, last_line),
            // An image's alternative text is not part of the sentence around it.
            _ if self.open_images > 0 => {}
            Event::Text(text) | Event::Html(text) => match &mut self.verbatim {
                Some(verbatim) => verbatim.push_str(&text),
                None => self.blocks.text.push(&text.replace('\n', " "), first_line),
            },
            Event::Code(code) => {
                self.blocks.text.open(Style::Code);
                self.blocks.text.push(&code, first_line);
                self.blocks.text.close(&Style::Code);
                self.blocks.text.reach(last_line);
            }
            Event::InlineHtml(tag) => html::read_inline(&tag, first_line, &mut self.blocks.text),
            Event::SoftBreak | Event::HardBreak => self.blocks.text.space(),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, line: u32) {
        match tag {
            Tag::Paragraph => self.blocks.end_text(),
            Tag::Heading { .. } if self.open_quotes > 0 => {
                self.in_aside = true;
                self.blocks.begin(Kind::Heading(ASIDE_LEVEL));
            }
            Tag::Heading { level, .. } => self.blocks.begin(Kind::Heading(level as u8)),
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
                let first_number = first_number.and_then(|number| number.try_into().ok());
                self.blocks.open_list(first_number);
            }
            Tag::Item => self.blocks.begin_item(),
            Tag::Table(_) => self.blocks.open_table(line),
            Tag::TableHead | Tag::TableRow => self.blocks.begin_row(),
            Tag::TableCell => self.blocks.begin_cell(),
            Tag::Strikethrough => self.blocks.text.open(Style::Struck),
            Tag::Link { dest_url, .. } => {
                self.blocks.text.open(Style::Link(dest_url.into_string()))
            }
            Tag::Image { .. } => self.open_images += 1,
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, first_line: u32, last_line: u32) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item => {
                self.blocks.begin(Kind::Paragraph)
            }
            TagEnd::BlockQuote(_) => self.end_quote(last_line),
            TagEnd::CodeBlock => {
                let code = self.verbatim.take().unwrap_or_default();
                self.blocks
                    .add_code(&self.language, &code, first_line, last_line);
            }
            TagEnd::HtmlBlock => {
                let fragment = self.verbatim.take().unwrap_or_default();
                html::read_fragment(&fragment, first_line, &mut self.blocks);
            }
            TagEnd::List(_) => self.blocks.close_list(),
            TagEnd::Table => self.blocks.close_table(last_line),
            TagEnd::Strikethrough => self.blocks.text.close(&Style::Struck),
            TagEnd::Link => self.blocks.text.close(&Style::Link(String::new())),
            TagEnd::Image => self.open_images -= 1,
            _ => {}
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::outline;

    #[test]
    fn blocks_know_their_lines() {
        let file = "---\ntitle: A: b\ntags: [x, y]\n---\n# One {#id}\n\nA *wrapped*\nline `of\n\
            code`\n\n- first\n  - inner\n\n\
                    `ls -l`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```rust,ignore\nlet x;\n```\n";
        let reading = read(file);
        assert_eq!(
            reading.fields,
            [
                ("title".into(), "A: b".into()),
                ("tags".into(), "x, y".into())
            ]
        );
        assert_eq!(
            outline(&reading),
            [
                "L5 h1 One",
                "L7-9 p A wrapped line of code",
                "L11 li0 first",
                "L12 li1 inner",
                "L14 code ls -l",
                "L16-18 table a | b\n1 | 2",
                "L20-22 code let x;",
            ]
        );
    }

    #[test]
    fn formatting_tags_go_and_other_angle_brackets_stay() {
        let reading = read(
            "A <span class=\"x\">Vec<T></span> and <script>.<!-- no -->\n\n<div>\nBoxed.\n</div>\n",
        );
        assert_eq!(
            outline(&reading),
            ["L1 p A Vec<T> and <script>.", "L4 p Boxed."]
        );
    }
}
