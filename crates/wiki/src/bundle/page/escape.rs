//! Writes text as Markdown in such a way that none of it becomes markup.

use evidence::{Style, Text};
use project::{RelPath, link};

use super::markers::MIN_FENCE_LENGTH;

/// Markdown has no deeper heading.
const MAX_HEADING_LEVEL: usize = 6;

/// With one of these in a text, its brackets may form a link, a definition, a footnote, a wiki link
/// or a callout.
const BRACKET_MARKUP: [&str; 6] = ["](", "][", "]:", "[^", "[[", "[!"];

/// Escapes `text` for the middle of a line.
pub(crate) fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_text(&mut out, text, Brackets::for_text(text));
    out
}

/// Writes a heading. A `#` at its end is escaped where Markdown would drop it as a closing sign.
pub(crate) fn heading(level: usize, markdown: &str) -> String {
    let opening = "#".repeat(level.min(MAX_HEADING_LEVEL));
    let before_signs = markdown.trim_end_matches('#');
    match markdown.strip_suffix('#') {
        Some(start) if before_signs.is_empty() || before_signs.ends_with(' ') => {
            format!("{opening} {start}\\#")
        }
        _ => format!("{opening} {markdown}"),
    }
}

/// A link to a path, labelled with `text`.
pub(crate) fn link(text: &str, path: &RelPath) -> String {
    let mut out = String::from("[");
    push_text(&mut out, text, Brackets::InLabel);
    format!("{out}]({})", link::from_path(path))
}

/// Writes `text` with its code spans and struck words. Of a link, only the words stay.
pub(crate) fn styled(text: &Text) -> String {
    with_links(text, |_| None)
}

/// `text` with its styles, and with the links for which `target_for` has a target.
pub(crate) fn with_links(text: &Text, target_for: impl Fn(&str) -> Option<String>) -> String {
    let has_links = text.links().any(|(_, target)| target_for(target).is_some());
    let mut writer = StyledWriter {
        source: text.plain(),
        brackets: if has_links {
            Brackets::InLabel
        } else {
            Brackets::for_text(text.plain())
        },
        out: String::with_capacity(text.plain().len()),
        position: 0,
        open: Vec::new(),
    };
    // Nothing can stand inside a code span, so it opens after other marks that start with it.
    let mut marks: Vec<_> = text.marks().iter().collect();
    marks.sort_by_key(|mark| (mark.range.start, mark.style == Style::Code));
    for mark in marks {
        writer.write_up_to(mark.range.start);
        let is_inside_code = mark.range.start < writer.position;
        if is_inside_code {
            continue;
        }
        match &mark.style {
            Style::Code => writer.write_code_up_to(mark.range.end),
            Style::Struck => writer.open_mark("~~", "~~".to_owned(), mark.range.end),
            Style::Link(target) => {
                if let Some(target) = target_for(target) {
                    // A link right after `!` would be an image.
                    let opening = if writer.out.ends_with('!') { " [" } else { "[" };
                    writer.open_mark(opening, format!("]({target})"), mark.range.end);
                }
            }
        }
    }
    writer.write_up_to(text.plain().len());
    writer.out
}

/// Writes a text from left to right, and closes its marks where they end.
struct StyledWriter<'a> {
    source: &'a str,
    brackets: Brackets,
    out: String,
    /// How much of `source` has been written.
    position: usize,
    /// The end and the closing markup of each open mark, innermost last.
    open: Vec<(usize, String)>,
}

impl StyledWriter<'_> {
    fn write_up_to(&mut self, offset: usize) {
        while let Some((end, closing)) = self.open.pop_if(|(end, _)| *end <= offset) {
            self.write_plain_up_to(end);
            self.out.push_str(&closing);
        }
        self.write_plain_up_to(offset);
    }

    fn write_plain_up_to(&mut self, end: usize) {
        if end > self.position {
            push_text(
                &mut self.out,
                &self.source[self.position..end],
                self.brackets,
            );
            self.position = end;
        }
    }

    fn write_code_up_to(&mut self, end: usize) {
        // Two code spans that touch would read as one.
        if self.out.ends_with('`') {
            self.out.push(' ');
        }
        self.out.push_str(&code(&self.source[self.position..end]));
        self.position = end;
    }

    fn open_mark(&mut self, opening: &str, closing: String, end: usize) {
        self.out.push_str(opening);
        self.open.push((end, closing));
    }
}

/// Escapes the sign that would open a list, a heading or the like if `markdown` started a line.
pub(crate) fn at_line_start(mut markdown: String) -> String {
    let after_digits = markdown.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = markdown.len() - after_digits.len();
    let is_numbered = digits > 0
        && after_digits
            .strip_prefix(['.', ')'])
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    if is_numbered {
        markdown.insert(digits, '\\');
    } else if markdown.starts_with(['#', '>', '-', '+', '=', '|']) {
        markdown.insert(0, '\\');
    }
    markdown
}

/// Writes `text` as a code span.
pub(crate) fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_tick_run(text) + 1);
    let padding = if text.starts_with('`') || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!(
        "{ticks}{padding}{}{padding}{ticks}",
        text.replace(char::is_control, " ")
    )
}

/// Writes `text` as a code block, with a fence that nothing in it can close.
pub(crate) fn code_block(language: &str, text: &str) -> String {
    let fence = "`".repeat((longest_tick_run(text) + 1).max(MIN_FENCE_LENGTH));
    format!("{fence}{language}\n{text}\n{fence}")
}

fn longest_tick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Square brackets are common in prose, so they are escaped only where they could become markup.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Brackets {
    /// No bracket of the text can become markup.
    Harmless,
    /// Some bracket could start a link or a footnote.
    Risky,
    /// The text is in a link's label or beside one, where neither a bracket nor a link may stand.
    InLabel,
}

impl Brackets {
    fn for_text(text: &str) -> Self {
        let is_risky = text.contains('[') && BRACKET_MARKUP.iter().any(|pair| text.contains(pair));
        if is_risky {
            Self::Risky
        } else {
            Self::Harmless
        }
    }
}

fn push_text(out: &mut String, text: &str, brackets: Brackets) {
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        // Most characters need no escape, and start no address.
        let is_plain = |byte: &u8| (byte.is_ascii_alphanumeric() && *byte != b'h') || *byte == b' ';
        let plain = text[at..].bytes().take_while(is_plain).count();
        if plain > 0 {
            out.push_str(&text[at..at + plain]);
            at += plain;
            continue;
        }
        if brackets != Brackets::InLabel
            && let Some(url) = url_at(text, at)
        {
            out.extend(["<", url, ">"]);
            at += url.len();
            continue;
        }
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_entity = || {
            after
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#')
                .starts_with(';')
        };
        let is_inside_word =
            || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match character {
            '<' if !after.starts_with([' ', '=']) => out.push_str("&lt;"),
            '&' if is_entity() => out.push_str("&amp;"),
            '\\' | '`' | '*' | '~' => out.extend(['\\', character]),
            '_' if !is_inside_word() => out.push_str("\\_"),
            '[' | ']' if brackets != Brackets::Harmless => out.extend(['\\', character]),
            _ if character.is_control() => out.push(' '),
            _ => out.push(character),
        }
        at += character.len_utf8();
    }
}

/// The web address at `at`. It is set in angle brackets, or it would swallow the footnote after it.
fn url_at(text: &str, at: usize) -> Option<&str> {
    let rest = &text[at..];
    if !rest.starts_with("https://") && !rest.starts_with("http://") {
        return None;
    }
    let end = rest
        .find(|c: char| !c.is_ascii_graphic() || "<>\"`[]|\\".contains(c))
        .unwrap_or(rest.len());
    let url = rest[..end].trim_end_matches(['.', ',', ';', '!', '?', ')', '\'']);
    (!url.contains("&amp;")).then_some(url)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    /// The text that a reader sees, or `None` if any of it became markup.
    fn shown(markdown: &str, labels: usize) -> Option<String> {
        let options = Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TABLES
            | Options::ENABLE_WIKILINKS;
        let (mut text, mut links) = (String::new(), 0);
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    links += usize::from(!dest_url.starts_with("http"))
                }
                Event::Start(Tag::Paragraph | Tag::Heading { .. }) | Event::End(_) => {}
                _ => return None,
            }
        }
        (links == labels).then_some(text)
    }

    #[test]
    fn ordinary_prose_is_left_readable() {
        assert_eq!(
            plain("[a]dd read_exact & a < b, see https://a.example/x_y."),
            "[a]dd read_exact & a < b, see <https://a.example/x_y>."
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_text_stays_text(
            text in r"([\[\]()<>*_`~#!&;:^\\|.=+a1 -]|<script>|&lt;|http://a){1,10}",
        ) {
            let text = Text::from_plain(&text);
            let text = text.plain();
            prop_assume!(!text.is_empty());
            prop_assert_eq!(shown(&at_line_start(plain(text)), 0), Some(text.to_owned()));
            prop_assert_eq!(shown(&heading(1, &plain(text)), 0), Some(text.to_owned()));
            prop_assert_eq!(shown(&link(text, RelPath::new("a.md")), 1), Some(text.to_owned()));
            prop_assert_eq!(shown(&code(text), 0), Some(text.to_owned()));
        }
    }
}
