//! Parses lines into sections, paragraphs, listings and definitions, and hands the other kinds of
//! block to their own modules.
//!
//! Each method that reads a block gets the lines from the block's start to the end of its parent,
//! adds nodes to `out`, and returns how many lines it has used.

use evidence::{ends_sentence, length_in_words};
use project::RelPathBuf;
use unicode_width::UnicodeWidthStr;

use super::{
    lines::{self, Line, count_filled, count_indented, dedent},
    markers,
    roles::label_name,
    site::Site,
    tree::{Definitions, Node, Snippet, Target, Title},
};
use crate::{format::collector::Collector, slug::slug};

/// Blocks that are nested deeper are left out with a warning. This bounds the recursion.
const MAX_DEPTH: usize = 32;

/// A longer name or title is not remembered, because everything that refers to it would copy it.
pub(super) const MAX_NAME_BYTES: usize = 300;

/// A shorter line of signs is a transition or an underline only if it is as long as its title.
const MIN_RULE_LENGTH: usize = 4;

/// A longer line above an indented one that goes on in lower case is no term. It is the start of a
/// sentence whose author indented the rest by mistake.
const MAX_TERM_WORDS: usize = 7;

/// How a section's title is adorned. The order in which the styles appear gives their level.
#[derive(PartialEq, Eq)]
struct TitleStyle {
    sign: u8,
    has_overline: bool,
}

pub(super) struct Parser<'a> {
    pub(super) site: &'a Site<'a>,
    /// Takes the anchors, the links of the table of contents and the warnings.
    pub(super) collector: &'a mut Collector,
    pub(super) definitions: Definitions,
    /// The file whose lines are being parsed, which is the source or one that it includes.
    pub(super) file: RelPathBuf,
    /// The labels that stand directly above the next block.
    pub(super) open_labels: Vec<String>,
    /// The module and the class to which entries of a reference belong. They may be empty.
    pub(super) module: String,
    pub(super) class: String,
    /// The language of the listings that name none.
    pub(super) language: String,
    /// The level of the outermost sections.
    pub(super) top_level: u8,
    title_styles: Vec<TitleStyle>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(site: &'a Site<'a>, collector: &'a mut Collector) -> Self {
        Self {
            site,
            collector,
            definitions: Definitions::default(),
            file: site.source.to_owned(),
            open_labels: Vec::new(),
            module: String::new(),
            class: String::new(),
            language: String::new(),
            top_level: 1,
            title_styles: Vec::new(),
            depth: 0,
        }
    }

    /// Parses all blocks in `lines`.
    pub(super) fn parse(&mut self, mut lines: &[Line<'_>]) -> Vec<Node> {
        let mut out = Vec::new();
        if self.depth >= MAX_DEPTH {
            if let Some(line) = lines::trim(lines).first() {
                let what = format!("text that is nested more than {MAX_DEPTH} deep");
                self.collector.warn_of_unread_text(&what, line.number);
            }
            return out;
        }
        self.depth += 1;
        while let Some(line) = lines.first() {
            let used = if line.is_blank() {
                1
            } else {
                self.block(lines, &mut out)
            };
            lines = &lines[used..];
        }
        self.depth -= 1;
        out
    }

    fn block(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> usize {
        if let Some(used) = self.explicit_markup(lines, out) {
            return used;
        }
        let labels = std::mem::take(&mut self.open_labels);
        if lines[0].is_indented() {
            let used = count_indented(lines);
            out.extend(self.parse(&dedent(&lines[..used])));
            return used;
        }
        self.section_title(lines, labels, out)
            .or_else(|| self.list(lines, out))
            .or_else(|| self.field_list(lines, out))
            .or_else(|| self.option_item(lines, out))
            .or_else(|| self.line_block(lines, out))
            .or_else(|| self.drawn_table(lines, out))
            .or_else(|| doctest(lines, out))
            .or_else(|| transition(lines))
            .or_else(|| self.definition(lines, out))
            .unwrap_or_else(|| self.paragraph(lines, out))
    }

    fn section_title(
        &mut self,
        lines: &[Line<'_>],
        labels: Vec<String>,
        out: &mut Vec<Node>,
    ) -> Option<usize> {
        let overline = lines[0].adornment();
        let has_overline = overline.is_some() && lines.get(2)?.adornment() == overline;
        let title_index = usize::from(has_overline);
        let (title, underline) = (lines[title_index], lines.get(title_index + 1)?);
        let sign = underline.adornment()?;
        let needed = title.text.trim_start().width().min(MIN_RULE_LENGTH);
        if title.is_blank() || underline.text.len() < needed {
            return None;
        }
        // An item above an empty one, or two rules, can look like a title.
        let is_item = matches!(
            markers::item(title.text),
            Some((markers::ItemMarker::Bullet(_), _))
        );
        if !has_overline && (is_item || overline.is_some()) {
            return None;
        }
        let style = TitleStyle { sign, has_overline };
        let known = self.title_styles.iter().position(|known| *known == style);
        let index = known.unwrap_or(self.title_styles.len());
        if known.is_none() {
            self.title_styles.push(style);
        }
        let text = self.prose(&dedent(&[title]));
        if text.text.len() <= MAX_NAME_BYTES {
            for label in labels {
                self.definitions
                    .section_titles
                    .insert(label, text.text.clone());
            }
        }
        let name = label_name(&text.text.replace(['`', '*'], ""));
        let address = Target::Address(format!("#{}", slug(&name)));
        self.definitions.targets.entry(name).or_insert(address);
        let level = self.top_level + index as u8;
        out.push(Node::Heading { level, text });
        Some(title_index + 2)
    }

    /// Reads a term with the indented definition directly below it.
    fn definition(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
        let term = lines[0].text;
        if !lines.get(1)?.is_indented() || term.ends_with("::") {
            return None;
        }
        let used = 1 + count_indented(&lines[1..]);
        let mut body = dedent(&lines[1..used]);
        let is_wrapped_sentence = length_in_words(term) > MAX_TERM_WORDS
            && !ends_sentence(term)
            && !term.ends_with([':', '`', '*', ')'])
            && !term.contains(" : ")
            && body[0].text.starts_with(char::is_lowercase);
        if is_wrapped_sentence {
            body.insert(0, lines[0]);
            out.extend(self.parse(&body));
        } else {
            let title = Title::Prose(self.prose(&lines[..1]));
            let body = self.parse(&body);
            out.push(Node::Titled { title, body });
        }
        Some(used)
    }

    /// Reads a paragraph, and the literal block that it announces with `::`.
    fn paragraph(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> usize {
        let is_inside = |line: &&Line<'_>| !line.is_blank() && !line.is_indented();
        let length = 1 + lines[1..]
            .iter()
            .take_while(is_inside)
            .take_while(|line| !starts_comment_or_directive(line))
            .count();
        let mut text = self.prose(&lines[..length]);
        let Some(before) = text
            .text
            .strip_suffix("::")
            .filter(|rest| !rest.ends_with('\\'))
        else {
            out.push(Node::Paragraph(text));
            return length;
        };
        let keeps_colon = before.ends_with(|c: char| !c.is_whitespace());
        text.text.truncate(before.len() + usize::from(keeps_colon));
        if !text.text.is_empty() {
            out.push(Node::Paragraph(text));
        }
        let below = &lines[length..];
        let used = literal_length(below);
        out.push(Node::Code {
            language: self.language.clone(),
            text: Snippet::of(&dedent(&below[..used])),
        });
        length + used
    }
}

/// Docutils shows explicit markup that lacks the blank line above it as text. Its author meant a
/// directive or a comment, and neither may be quoted as it is written.
fn starts_comment_or_directive(line: &Line<'_>) -> bool {
    line.text.starts_with(".. ")
}

/// How many lines belong to the literal block at the start of `lines`. It is either indented, or
/// each of its lines starts with the same sign.
fn literal_length(lines: &[Line<'_>]) -> usize {
    let indented = count_indented(lines);
    if !lines::trim(&lines[..indented]).is_empty() {
        return indented;
    }
    let rest = &lines[indented..];
    let Some(first) = rest
        .first()
        .filter(|line| !starts_comment_or_directive(line))
    else {
        return indented;
    };
    let sign = first.text.as_bytes()[0];
    let quoted = rest
        .iter()
        .take_while(|line| line.text.as_bytes().first() == Some(&sign));
    let length = quoted.count();
    let is_whole_block = rest.get(length).is_none_or(Line::is_blank);
    if sign.is_ascii_punctuation() && is_whole_block {
        indented + length
    } else {
        indented
    }
}

fn doctest(lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
    markers::after(">>>", lines[0].text)?;
    let used = count_filled(lines);
    out.push(Node::Code {
        language: "pycon".to_owned(),
        text: Snippet::of(&lines[..used]),
    });
    Some(used)
}

fn transition(lines: &[Line<'_>]) -> Option<usize> {
    lines[0].adornment()?;
    (lines[0].text.len() >= MIN_RULE_LENGTH).then_some(1)
}
