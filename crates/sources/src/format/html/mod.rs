//! Reads HTML as a stream of tags, because a tree would lose the line numbers that citations need.

mod elements;
mod skipped;

use diagnostic::text::decode;
use evidence::{Style, TextBuilder};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use self::{
    elements::{BLOCKS, FORMATTING, VOID, attribute, heading_level, inline_style, is_inline},
    skipped::is_skipped,
};
use super::{
    DEFAULT_MAX_BYTES, Format, Reading,
    code::language_name,
    collector::{Collector, Kind},
    line_index::LineIndex,
};

pub(super) const FORMAT: Format = Format {
    name: "HTML",
    extensions: &["html", "htm", "xhtml"],
    max_bytes: DEFAULT_MAX_BYTES,
    read: |input| Ok(read(&decode(input.bytes)?)),
};

fn read(file: &str) -> Reading {
    let mut blocks = Collector::default();
    let window_title = HtmlReader::new(&mut blocks, MainElement::Awaited).run(file, 1);
    Reading {
        window_title,
        blocks: blocks.finish(),
        ..Reading::default()
    }
}

/// Reads a block of HTML that stands in a file of another format, such as Markdown.
pub(super) fn read_fragment(html: &str, first_line: u32, blocks: &mut Collector) {
    blocks.end_text();
    HtmlReader::new(blocks, MainElement::Ignored).run(html, first_line);
}

/// Reads one tag in a Markdown paragraph. A tag that is no known formatting, such as the `<T>` of
/// `Vec<T>`, is kept as text.
pub(super) fn read_inline(tag: &str, line: u32, text: &mut TextBuilder) {
    let name = tag
        .trim_start_matches(['<', '/'])
        .split([' ', '\n', '/', '>'])
        .next()
        .unwrap_or_default();
    match inline_style(name) {
        Some(style) if tag.starts_with("</") => text.close(&style),
        Some(style) => text.open(style),
        None if tag.starts_with("<sup") => text.raise(),
        None if name == "br" || BLOCKS.contains(&name) => text.space(),
        None if FORMATTING.contains(&name) || tag.starts_with("<!--") => {}
        None => text.push(tag, line),
    }
}

/// The state of `<main>`, which sets a page's content apart from the site around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MainElement {
    /// The HTML is a fragment, so its `<main>` says nothing about the rest of the file.
    Ignored,
    /// If a `<main>` comes, all text before it is dropped.
    Awaited,
    /// Reading stops at its end.
    Open,
}

/// An element whose content is being left out.
struct SkippedElement {
    name: String,
    /// How many elements of this name are open, itself included.
    open: usize,
}

/// The content of an open `<pre>`.
struct Listing {
    language: String,
    code: String,
    first_line: u32,
}

struct HtmlReader<'a> {
    blocks: &'a mut Collector,
    main: MainElement,
    skipping: Option<SkippedElement>,
    listing: Option<Listing>,
    title: Option<String>,
    in_title: bool,
    /// Only the outermost table has rows and cells. An inner one is text in its cell.
    open_tables: usize,
}

impl<'a> HtmlReader<'a> {
    fn new(blocks: &'a mut Collector, main: MainElement) -> Self {
        Self {
            blocks,
            main,
            skipping: None,
            listing: None,
            title: None,
            in_title: false,
            open_tables: 0,
        }
    }

    /// Reads all of `html`, and returns its `<title>`.
    fn run(mut self, html: &str, first_line: u32) -> Option<String> {
        let lines = LineIndex::new(html);
        let line_at = |offset| lines.line_at(offset) + first_line - 1;
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        // This keeps a `<` inside a script or a style sheet from being read as a tag.
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => self.start(&tag, line_at(tag.span.start)),
                Token::EndTag(tag) => {
                    let name = String::from_utf8_lossy(&tag.name);
                    if name == "main" && self.main == MainElement::Open {
                        break;
                    }
                    self.end(&name, line_at(tag.span.start));
                }
                Token::String(text) => {
                    self.text(&String::from_utf8_lossy(&text), line_at(text.span.start))
                }
                _ => {}
            }
        }
        let last_line = line_at(html.trim_end().len().saturating_sub(1));
        self.end_listing(last_line);
        self.blocks.close_table(last_line);
        self.title
    }

    fn text(&mut self, text: &str, line: u32) {
        if self.skipping.is_some() {
            return;
        }
        if self.in_title {
            self.title.get_or_insert_default().push_str(text);
        } else if let Some(listing) = &mut self.listing {
            listing.code.push_str(text);
        } else {
            self.blocks.text.push(text, line);
        }
    }

    fn start(&mut self, tag: &StartTag<usize>, line: u32) {
        let name = &*String::from_utf8_lossy(&tag.name);
        let has_content = !tag.self_closing && !VOID.contains(&name);
        // A paragraph needs no end tag, because the next block ends it.
        let skips_paragraph = self
            .skipping
            .as_ref()
            .is_some_and(|skipped| skipped.name == "p");
        if skips_paragraph && !is_inline(name) {
            self.skipping = None;
        }
        if let Some(skipped) = &mut self.skipping {
            if skipped.name == name && has_content {
                skipped.open += 1;
            }
        } else if has_content && is_skipped(name, tag) {
            self.skipping = Some(SkippedElement {
                name: name.to_owned(),
                open: 1,
            });
        } else if let Some(listing) = &mut self.listing {
            let class = attribute(tag, "class").unwrap_or_default();
            if let Some((_, language)) = class.split_once("language-") {
                listing.language = language_name(language).to_owned();
            }
            if name == "br" {
                listing.code.push('\n');
            }
        } else {
            self.open(name, tag, line);
        }
    }

    /// Opens an element that is neither skipped nor inside a listing.
    fn open(&mut self, name: &str, tag: &StartTag<usize>, line: u32) {
        if let Some(level) = heading_level(name) {
            // A table that holds a heading is page layout, not data.
            self.close_all_tables(line);
            self.blocks.begin(Kind::Heading(level));
            return;
        }
        match name {
            "title" => self.in_title = true,
            "main" if self.main == MainElement::Awaited => {
                self.main = MainElement::Open;
                self.blocks.restart();
                self.open_tables = 0;
            }
            "pre" => {
                self.listing = Some(Listing {
                    language: String::new(),
                    code: String::new(),
                    first_line: line,
                });
            }
            "ul" => self.blocks.open_list(None),
            "ol" => {
                let start = attribute(tag, "start").and_then(|start| start.parse().ok());
                self.blocks.open_list(Some(start.unwrap_or(1)));
            }
            "li" => self.blocks.begin_item(),
            "table" => {
                self.open_tables += 1;
                self.blocks.open_table(line);
            }
            "tr" if self.open_tables == 1 => self.blocks.begin_row(),
            "td" | "th" if self.open_tables == 1 => self.blocks.begin_cell(),
            "tr" | "td" | "th" => self.blocks.end_text(),
            "br" => self.blocks.text.space(),
            "sup" => self.blocks.text.raise(),
            "a" => {
                if let Some(href) = attribute(tag, "href") {
                    self.blocks.text.open(Style::Link(href));
                }
            }
            _ if BLOCKS.contains(&name) => self.blocks.end_text(),
            _ => {
                if let Some(style) = inline_style(name) {
                    self.blocks.text.open(style);
                }
            }
        }
    }

    fn end(&mut self, name: &str, line: u32) {
        if let Some(skipped) = &mut self.skipping {
            if skipped.name == name {
                skipped.open -= 1;
            }
            if skipped.open == 0 {
                self.skipping = None;
            }
            return;
        }
        match name {
            "pre" => self.end_listing(line),
            _ if self.listing.is_some() => {}
            "title" => self.in_title = false,
            "li" => self.blocks.begin(Kind::Paragraph),
            "ul" | "ol" => self.blocks.close_list(),
            "table" if self.open_tables > 1 => self.open_tables -= 1,
            "table" => self.close_all_tables(line),
            "a" => self.blocks.text.close(&Style::Link(String::new())),
            _ if heading_level(name).is_some() => self.blocks.begin(Kind::Paragraph),
            _ if BLOCKS.contains(&name) => self.blocks.end_text(),
            _ => {
                if let Some(style) = inline_style(name) {
                    self.blocks.text.close(&style);
                }
            }
        }
    }

    fn close_all_tables(&mut self, line: u32) {
        self.open_tables = 0;
        self.blocks.close_table(line);
    }

    fn end_listing(&mut self, last_line: u32) {
        if let Some(listing) = self.listing.take() {
            self.blocks.add_code(
                &listing.language,
                &listing.code,
                listing.first_line,
                last_line,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::outline;

    #[test]
    fn content_is_read_with_its_lines_and_the_site_around_it_is_not() {
        let reading = read(
            "<title>Tab &amp; more</title><style>p{}</style><p>Site banner\n\
             <main><nav><nav></nav>Home</nav>\n\
             <h1>Title<a href=#t>¶</a></h1><script>if (a<b) x()</script>\n<p>One\n\
             two &lt;b&gt;<ul><li>item</ul>\n\
             <pre><code class=language-sh>ls\n  -l</code></pre>\n\
             <table><tr><th>a<th>b<tr><td><p>1<td>2</table></main>Legal",
        );
        assert_eq!(reading.window_title.as_deref(), Some("Tab & more"));
        assert_eq!(
            outline(&reading),
            [
                "L3 h1 Title",
                "L4-5 p One two <b>",
                "L5 li0 item",
                "L6-7 code ls\n  -l",
                "L8 table a | b\n1 | 2"
            ]
        );
    }

    #[test]
    fn exponents_stay_and_hidden_text_and_layout_tables_go() {
        let reading = read(
            "<p style='display: none'>Old<p>10<sup>3</sup> on the 1<sup>st</sup>\
             <table><tr><td><td>Note<tr><td>Mind it.</table>",
        );
        assert_eq!(
            outline(&reading),
            ["L1 p 10^3 on the 1st", "L1 p Note", "L1 p Mind it."]
        );
    }

    #[test]
    fn deep_nesting_is_harmless() {
        let reading = read(&format!("{}Deep.", "<div><ul><li><b>".repeat(20_000)));
        assert_eq!(outline(&reading), ["L1 li8 Deep."]);
    }
}
