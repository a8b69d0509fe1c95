//! Markdown: CommonMark with tables, footnotes, wiki links and frontmatter.

use evidence::{Content, Style, Text};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{
    Reading, admonitions,
    collector::{Collector, Kind, LineIndex},
    html,
};
use crate::frontmatter;

/// A heading inside a block quote titles an aside, below every real section.
const ASIDE_LEVEL: u8 = 7;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

pub fn read(file: &str) -> Reading {
    let (fields, body) = split_fields(file);
    let lines_before = frontmatter::lines_before(body, file);
    let body = admonitions::unwrap(body);
    let lines = LineIndex::new(&body);
    let mut reader = Reader::default();
    for (event, range) in Parser::new_ext(&body, EXTENSIONS).into_offset_iter() {
        let last_byte = range.start + body[range.clone()].trim_end().len().saturating_sub(1);
        reader.take(
            event,
            lines_before + lines.line_at(range.start),
            lines_before + lines.line_at(last_byte),
        );
    }
    Reading {
        fields,
        blocks: reader.blocks.finish(),
        ..Reading::default()
    }
}

/// Frontmatter in YAML or, as Hugo and Zola have it, in flat TOML.
pub(super) fn split_fields(file: &str) -> (Vec<(String, String)>, &str) {
    if let Some((yaml, body)) = frontmatter::split(file, "---") {
        let entries = frontmatter::entries(yaml);
        if entries.iter().any(|entry| !entry.key.is_empty()) {
            return (entries.iter().filter_map(yaml_field).collect(), body);
        }
    }
    let Some((toml, body)) = frontmatter::split(file, "+++") else {
        return (Vec::new(), file);
    };
    let field = |(key, value): (&str, &str)| {
        (
            key.trim().to_owned(),
            value.trim().trim_matches(['"', '\'']).to_owned(),
        )
    };
    (
        toml.lines()
            .filter_map(|line| line.split_once('='))
            .map(field)
            .collect(),
        body,
    )
}

fn yaml_field(entry: &frontmatter::Entry) -> Option<(String, String)> {
    let value = entry
        .parse::<String>()
        .or_else(|| Some(entry.parse::<Vec<String>>()?.join(", ")))
        .or_else(|| {
            // People write `title: Rust: a tour`, which is no YAML but has one meaning.
            let (_, rest) = entry
                .text
                .split_once(": ")
                .filter(|_| !entry.text.contains('\n'))?;
            entry
                .parse::<serde_json::Value>()
                .is_none()
                .then(|| rest.to_owned())
        })?;
    Some((entry.key.clone(), value))
}

#[derive(Default)]
struct Reader {
    blocks: Collector,
    /// The text of the open code block or HTML block.
    verbatim: Option<String>,
    language: String,
    open_images: usize,
    open_quotes: usize,
    in_aside: bool,
}

impl Reader {
    fn take(&mut self, event: Event<'_>, first: u32, last: u32) {
        match event {
            Event::Start(tag) => self.start(tag, first),
            Event::End(tag) => self.end(tag, first, last),
            _ if self.open_images > 0 => {}
            Event::Text(text) | Event::Html(text) => match &mut self.verbatim {
                Some(verbatim) => verbatim.push_str(&text),
                None => self.blocks.text.push(&text.replace('\n', " "), first),
            },
            Event::Code(code) => {
                self.blocks.text.open(Style::Code);
                self.blocks.text.push(&code, first);
                self.blocks.text.close(&Style::Code);
                self.blocks.text.reach(last);
            }
            Event::InlineHtml(tag) => html::read_inline(&tag, first, &mut self.blocks.text),
            Event::SoftBreak | Event::HardBreak => self.blocks.text.space(),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, line: u32) {
        match tag {
            Tag::Paragraph => self.blocks.end_text(),
            Tag::Heading { level, .. } => {
                self.in_aside |= self.open_quotes > 0;
                self.blocks.begin(Kind::Heading(if self.open_quotes > 0 {
                    ASIDE_LEVEL
                } else {
                    level as u8
                }));
            }
            Tag::BlockQuote(_) => self.open_quotes += 1,
            Tag::CodeBlock(kind) => {
                self.language = match kind {
                    CodeBlockKind::Fenced(info) => html::language_name(&info).to_owned(),
                    CodeBlockKind::Indented => String::new(),
                };
                self.verbatim = Some(String::new());
            }
            Tag::HtmlBlock => self.verbatim = Some(String::new()),
            Tag::List(first) => self
                .blocks
                .open_list(first.and_then(|number| number.try_into().ok())),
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

    fn end(&mut self, tag: TagEnd, first: u32, last: u32) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item => {
                self.blocks.begin(Kind::Paragraph)
            }
            TagEnd::BlockQuote(_) => {
                self.open_quotes -= 1;
                if self.open_quotes == 0 && std::mem::take(&mut self.in_aside) {
                    self.blocks.add(
                        Content::Heading {
                            level: ASIDE_LEVEL,
                            text: Text::default(),
                        },
                        last,
                        last,
                    );
                }
            }
            TagEnd::CodeBlock => {
                self.blocks.add_code(
                    &self.language,
                    &self.verbatim.take().unwrap_or_default(),
                    first,
                    last,
                );
            }
            TagEnd::HtmlBlock => html::read_fragment(
                &self.verbatim.take().unwrap_or_default(),
                first,
                &mut self.blocks,
            ),
            TagEnd::List(_) => self.blocks.close_list(),
            TagEnd::Table => self.blocks.close_table(last),
            TagEnd::Strikethrough => self.blocks.text.close(&Style::Struck),
            TagEnd::Link => self.blocks.text.close(&Style::Link(String::new())),
            TagEnd::Image => self.open_images -= 1,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::outline, *};

    #[test]
    fn blocks_know_their_lines() {
        let file = "---\ntitle: A: b\ntags: [x, y]\n---\n# One {#id}\n\nA *wrapped*\nline `of\ncode`\n\n- first\n  - inner\n\n\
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
