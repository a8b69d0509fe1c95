//! HTML, read as a stream of tags: a tree would lose the line numbers that citations need.

use evidence::{Style, TextBuilder};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{
    Reading,
    collector::{Collector, Kind, LineIndex},
};

/// Elements whose text is not the document's.
const SKIPPED: &[&str] = &[
    "button", "iframe", "nav", "noscript", "script", "select", "style", "svg", "template",
    "textarea",
];
const SKIPPED_ROLES: &[&str] = &["banner", "contentinfo", "navigation", "search"];
const SKIPPED_CLASSES: &[&str] = &[
    "breadcrumb",
    "breadcrumbs",
    "navbar",
    "navfooter",
    "navheader",
    "toc",
];
const VOID: &[&str] = &[
    "area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr",
];
const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "hr",
    "main",
    "p",
    "section",
    "summary",
];
const CODE: &[&str] = &["code", "kbd", "samp", "tt"];
const STRUCK: &[&str] = &["del", "s", "strike"];
const FORMATTING: &[&str] = &[
    "a", "abbr", "b", "br", "cite", "em", "font", "i", "img", "ins", "mark", "small", "span",
    "strong", "sub", "sup", "u", "var", "wbr",
];

pub(super) fn read(file: &str) -> Reading {
    let mut blocks = Collector::default();
    let window_title = Reader::new(&mut blocks, true).run(file, 1);
    Reading {
        window_title,
        blocks: blocks.finish(),
        ..Reading::default()
    }
}

/// Reads a block of HTML that stands in a Markdown file.
pub(super) fn read_fragment(html: &str, first_line: u32, blocks: &mut Collector) {
    blocks.end_text();
    Reader::new(blocks, false).run(html, first_line);
}

/// Reads one tag in a Markdown paragraph. What is no formatting, such as the `<T>` of `Vec<T>`, is text.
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

/// The language at the start of a code block's info string.
pub(super) fn language_name(info: &str) -> &str {
    info.split(|c: char| !c.is_ascii_alphanumeric() && !"+#-_".contains(c))
        .next()
        .unwrap_or_default()
}

fn inline_style(name: &str) -> Option<Style> {
    CODE.contains(&name)
        .then_some(Style::Code)
        .or(STRUCK.contains(&name).then_some(Style::Struck))
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    tag.attributes
        .get(name.as_bytes())
        .map(|value| String::from_utf8_lossy(value).into_owned())
}

struct Listing {
    language: String,
    code: String,
    first_line: u32,
}

struct Reader<'a> {
    blocks: &'a mut Collector,
    /// Whether a `<main>` is still to come that would set the content apart from the site around it.
    awaits_main: bool,
    in_main: bool,
    /// The element being skipped, and how many of its kind are open.
    skipping: Option<(String, usize)>,
    listing: Option<Listing>,
    title: Option<String>,
    in_title: bool,
    open_tables: usize,
}

impl<'a> Reader<'a> {
    fn new(blocks: &'a mut Collector, is_whole_page: bool) -> Self {
        Self {
            blocks,
            awaits_main: is_whole_page,
            in_main: false,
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
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => self.start(&tag, line_at(tag.span.start)),
                Token::EndTag(tag) if self.in_main && tag.name.as_slice() == b"main" => break,
                Token::EndTag(tag) => {
                    self.end(&String::from_utf8_lossy(&tag.name), line_at(tag.span.start))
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
        match &mut self.listing {
            _ if self.skipping.is_some() => {}
            _ if self.in_title => self.title.get_or_insert_default().push_str(text),
            Some(listing) => listing.code.push_str(text),
            None => self.blocks.text.push(text, line),
        }
    }

    fn start(&mut self, tag: &StartTag<usize>, line: u32) {
        let name = &*String::from_utf8_lossy(&tag.name);
        let has_content = !tag.self_closing && !VOID.contains(&name);
        // A paragraph needs no end tag: the next block ends it.
        self.skipping.take_if(|(skipped, _)| {
            skipped == "p" && inline_style(name).is_none() && !FORMATTING.contains(&name)
        });
        if let Some((skipped, open)) = &mut self.skipping {
            *open += usize::from(skipped == name && has_content);
        } else if has_content && is_skipped(name, tag) {
            self.skipping = Some((name.to_owned(), 1));
        } else if let Some(listing) = &mut self.listing {
            let class = attribute(tag, "class").unwrap_or_default();
            if let Some((_, language)) = class.split_once("language-") {
                listing.language = language_name(language).to_owned();
            }
            listing.code.extend((name == "br").then_some('\n'));
        } else {
            self.open(name, tag, line);
        }
    }

    fn open(&mut self, name: &str, tag: &StartTag<usize>, line: u32) {
        match name {
            "title" => self.in_title = true,
            "main" if std::mem::take(&mut self.awaits_main) => {
                self.blocks.restart();
                (self.in_main, self.open_tables) = (true, 0);
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                // A table that holds a heading is page layout, not data.
                self.blocks.close_table(line);
                self.open_tables = 0;
                self.blocks.begin(Kind::Heading(name.as_bytes()[1] - b'0'));
            }
            "pre" => {
                self.listing = Some(Listing {
                    language: String::new(),
                    code: String::new(),
                    first_line: line,
                })
            }
            "ul" => self.blocks.open_list(None),
            "ol" => self.blocks.open_list(
                attribute(tag, "start")
                    .and_then(|start| start.parse().ok())
                    .or(Some(1)),
            ),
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
            "a" => attribute(tag, "href")
                .into_iter()
                .for_each(|href| self.blocks.text.open(Style::Link(href))),
            _ if BLOCKS.contains(&name) => self.blocks.end_text(),
            _ => inline_style(name)
                .into_iter()
                .for_each(|style| self.blocks.text.open(style)),
        }
    }

    fn end(&mut self, name: &str, line: u32) {
        if let Some((skipped, open)) = &mut self.skipping {
            *open -= usize::from(skipped == name);
            self.skipping.take_if(|(_, open)| *open == 0);
            return;
        }
        match name {
            "pre" => self.end_listing(line),
            _ if self.listing.is_some() => {}
            "title" => self.in_title = false,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "li" => self.blocks.begin(Kind::Paragraph),
            "ul" | "ol" => self.blocks.close_list(),
            "table" if self.open_tables > 1 => self.open_tables -= 1,
            "table" => {
                self.open_tables = 0;
                self.blocks.close_table(line);
            }
            "a" => self.blocks.text.close(&Style::Link(String::new())),
            _ if BLOCKS.contains(&name) => self.blocks.end_text(),
            _ => inline_style(name)
                .iter()
                .for_each(|style| self.blocks.text.close(style)),
        }
    }

    fn end_listing(&mut self, last_line: u32) {
        if let Some(Listing {
            language,
            code,
            first_line,
        }) = self.listing.take()
        {
            self.blocks
                .add_code(&language, &code, first_line, last_line);
        }
    }
}

fn is_skipped(name: &str, tag: &StartTag<usize>) -> bool {
    // Only elements whose end is certain: an open `<li hidden>` would swallow the rest of the page.
    let is_container = matches!(
        name,
        "aside" | "div" | "footer" | "form" | "header" | "p" | "section" | "span" | "ul"
    );
    let has = |key: &str, wanted: &[&str]| {
        attribute(tag, key).is_some_and(|value| value.split(' ').any(|word| wanted.contains(&word)))
    };
    let is_hidden = || {
        attribute(tag, "hidden").is_some()
            || attribute(tag, "style")
                .is_some_and(|style| style.replace(' ', "").contains("display:none"))
    };
    SKIPPED.contains(&name)
        || is_container
            && (is_hidden() || has("role", SKIPPED_ROLES) || has("class", SKIPPED_CLASSES))
}

#[cfg(test)]
mod tests {
    use super::{super::outline, *};

    #[test]
    fn content_is_read_with_its_lines_and_the_site_around_it_is_not() {
        let reading = read(
            "<title>Tab &amp; more</title><style>p{}</style><p>Site banner\n<main><nav><nav></nav>Home</nav>\n\
             <h1>Title<a href=#t>¶</a></h1><script>if (a<b) x()</script>\n<p>One\ntwo &lt;b&gt;<ul><li>item</ul>\n\
             <pre><code class=language-sh>ls\n  -l</code></pre>\n<table><tr><th>a<th>b<tr><td><p>1<td>2</table></main>Legal",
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
            "<p style='display: none'>Old<p>10<sup>3</sup> on the 1<sup>st</sup><table><tr><td><td>Note<tr><td>Mind it.</table>",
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
