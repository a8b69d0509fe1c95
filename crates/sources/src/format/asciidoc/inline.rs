//! Writes the text of a paragraph without its inline markup. The macros have their own module.

use std::collections::BTreeMap;

use evidence::{Style, TextBuilder};

use super::{
    attributes::{self, Attributes},
    cursor::Cursor,
    delimited::join_as_numbered,
    pairs::{Effect, PAIRS, enclosed},
    paths::Paths,
    syntax::{Line, is_word_character},
};
use crate::format::{
    collector::Collector, markdown_as_plain, marks::push_blocks, scripts::base_at_end,
};

/// Markup that is nested deeper is kept as it is written. This bounds the recursion.
const MAX_DEPTH: usize = 8;

/// The longest name of a character in HTML, with its `&` and `;`, has about this length.
const MAX_ENTITY_BYTES: usize = 34;

/// The partner of an escaped sign is looked for this far.
const MAX_ESCAPED_BYTES: usize = 200;

/// Longer text in brackets is no list of roles.
const MAX_ROLE_BYTES: usize = 60;

pub(super) struct InlineWriter<'a> {
    pub(super) paths: &'a Paths<'a>,
    pub(super) attributes: Attributes,
    pub(super) anchors: Vec<String>,
    pub(super) images: Vec<(Line, String)>,
    /// The title of the section that each id names.
    pub(super) section_titles: BTreeMap<String, String>,
    /// The footnotes that are still to be written, each with its number before it.
    pub(super) footnotes: Vec<Line>,
    pub(super) footnote_count: usize,
    pub(super) footnote_numbers: BTreeMap<String, usize>,
    /// The attributes whose value is unknown, each with the line of its first use.
    unknown_attributes: BTreeMap<String, u32>,
    depth: usize,
    pub(super) is_in_code: bool,
}

impl<'a> InlineWriter<'a> {
    pub(super) fn new(paths: &'a Paths<'a>, attributes: Attributes) -> Self {
        Self {
            paths,
            attributes,
            anchors: Vec::new(),
            images: Vec::new(),
            section_titles: BTreeMap::new(),
            footnotes: Vec::new(),
            footnote_count: 0,
            footnote_numbers: BTreeMap::new(),
            unknown_attributes: BTreeMap::new(),
            depth: 0,
            is_in_code: false,
        }
    }

    /// Hands over the anchors and the images, and warns of values that are missing from the text.
    pub(super) fn finish(self, collector: &mut Collector) {
        collector.reading.anchors.extend(self.anchors);
        for (target, description) in &self.images {
            collector.add_image(&target.text, description, target.number);
        }
        for (name, line) in &self.unknown_attributes {
            collector.warn_of_unread_text(&format!("the value of `{{{name}}}`"), *line);
        }
    }

    /// Writes `lines` as one text, without the comments among them.
    pub(super) fn write(&mut self, lines: &[Line], out: &mut TextBuilder) {
        let mut shown = Vec::new();
        for line in lines.iter().filter(|line| !line.is_comment()) {
            // A plus sign at the end asks for a line break.
            shown.push(line.with_text(line.text.strip_suffix(" +").unwrap_or(&line.text)));
        }
        if let Some(first) = shown.first() {
            self.write_markup(&join_as_numbered(&shown), first.number, out);
        }
    }

    pub(super) fn write_markup(&mut self, text: &str, line: u32, out: &mut TextBuilder) {
        if self.depth >= MAX_DEPTH {
            out.push(text, line);
            return;
        }
        self.depth += 1;
        let mut cursor = Cursor::new(text, line);
        while !cursor.rest().is_empty() {
            let length = self.write_next(&mut cursor, out).unwrap_or_else(|| {
                let plain = plain_start(cursor.rest());
                out.push(plain, cursor.line);
                plain.len()
            });
            cursor.advance(length);
        }
        self.depth -= 1;
    }

    /// Writes the markup at the cursor, if there is any, and returns its length.
    fn write_next(&mut self, cursor: &mut Cursor<'_>, out: &mut TextBuilder) -> Option<usize> {
        match cursor.rest().as_bytes() {
            [b'\\', ..] => write_escaped(cursor, out),
            [b'{', ..] => self.write_attribute(cursor, out),
            [b'&', ..] => write_entity(cursor, out),
            [b'[', b'[', ..] => self.write_anchor(cursor, out),
            [b'[', ..] => self.write_with_roles(cursor, out),
            [b'<', b'<', ..] => self.write_cross_reference(cursor, out),
            [b'`', b'\'', ..]
                if cursor
                    .previous()
                    .is_some_and(|c| c == '`' || is_word_character(c)) =>
            {
                out.push("’", cursor.line);
                Some(2)
            }
            [first, ..] if first.is_ascii_alphabetic() => self.write_macro(cursor, out),
            _ => self.write_pair(cursor, 0, out),
        }
    }

    /// Writes text between a pair of signs, the first of which stands `skip` bytes ahead.
    fn write_pair(
        &mut self,
        cursor: &mut Cursor<'_>,
        skip: usize,
        out: &mut TextBuilder,
    ) -> Option<usize> {
        let rest = &cursor.rest()[skip..];
        for pair in PAIRS.iter().filter(|pair| rest.starts_with(pair.opening)) {
            // In code, signs such as those of `__init__` are nearly always meant as they stand.
            let is_passthrough = pair.opening.starts_with('+');
            if (!self.is_in_code || is_passthrough)
                && let Some(content) = enclosed(cursor, skip, pair)
            {
                self.write_effect(pair.effect, content, cursor, out);
                return Some(skip + pair.opening.len() + content.len() + pair.closing.len());
            }
        }
        None
    }

    fn write_effect(
        &mut self,
        effect: Effect,
        content: &str,
        cursor: &Cursor<'_>,
        out: &mut TextBuilder,
    ) {
        let line = cursor.line;
        match effect {
            Effect::None => self.write_markup(content, line, out),
            Effect::Script(script) => {
                let end = script.start(base_at_end(cursor.passed()), content, line, out);
                self.write_markup(content, line, out);
                out.push(end, line);
            }
            Effect::Code => {
                out.open(Style::Code);
                self.is_in_code = true;
                self.write_markup(without_emphasis(content), line, out);
                self.is_in_code = false;
                out.close(&Style::Code);
            }
            Effect::Literal => out.push(content, line),
            Effect::LiteralCode => self.write_code(content, line, out),
            Effect::Html => self.write_html(content, line, out),
            Effect::Quoted(opening, closing) => {
                out.push(opening, line);
                self.write_markup(content, line, out);
                out.push(closing, line + content.matches('\n').count() as u32);
            }
            Effect::Hidden => {}
        }
    }

    pub(super) fn write_code(&self, code: &str, line: u32, out: &mut TextBuilder) {
        out.open(Style::Code);
        out.push(code, line);
        if !self.is_in_code {
            out.close(&Style::Code);
        }
    }

    /// Writes text that Asciidoctor passes to the web page as it is, without its tags and comments.
    pub(super) fn write_html(&self, html: &str, line: u32, out: &mut TextBuilder) {
        if self.is_in_code || !html.contains(['<', '&']) {
            out.push(html, line);
            return;
        }
        let mut fragment = Collector::default();
        crate::format::html::read_fragment(html, line, &mut fragment);
        if html.starts_with("<br") {
            out.space();
        }
        push_blocks(&fragment.into_reading().blocks, line, out);
    }

    /// Writes text such as `[.line-through]#old#`.
    fn write_with_roles(
        &mut self,
        cursor: &mut Cursor<'_>,
        out: &mut TextBuilder,
    ) -> Option<usize> {
        let rest = cursor.rest();
        let end = rest
            .bytes()
            .take(MAX_ROLE_BYTES)
            .position(|byte| byte == b']')?;
        let roles = &rest[1..end];
        if roles.contains(['[', '\n']) || !rest[end + 1..].starts_with(['#', '*', '_', '`', '+']) {
            return None;
        }
        if roles.contains("line-through") || roles.contains("strike") {
            out.open(Style::Struck);
            let length = self.write_pair(cursor, end + 1, out);
            out.close(&Style::Struck);
            return length;
        }
        self.write_pair(cursor, end + 1, out)
    }

    fn write_attribute(&mut self, cursor: &mut Cursor<'_>, out: &mut TextBuilder) -> Option<usize> {
        let line = cursor.line;
        let inner = attributes::braced_at(cursor.rest())?;
        let length = inner.len() + 2;
        if let Some((keyword @ ("counter" | "counter2" | "set"), rest)) = inner.split_once(':') {
            let (name, first) = rest.split_once(':').unwrap_or((rest, "1"));
            if keyword == "set" {
                self.attributes.set(name, first);
            } else if let (value, "counter") = (self.attributes.count(name, first), keyword) {
                out.push(&value, line);
            }
            return Some(length);
        }
        let name = attributes::reference_at(cursor.rest())?;
        if let Some(character) = attributes::character(name) {
            out.push(character, line);
            return Some(length);
        }
        if let Some(length) = self.write_link_from_attribute(cursor, out) {
            return Some(length);
        }
        let reference = &cursor.rest()[..length];
        let value = self.attributes.expand(reference);
        if value != reference {
            self.write_markup(&value, line, out);
            return Some(length);
        }
        // As code, the name reads as the placeholder that it is, and the sentence keeps its sense.
        self.write_code(reference, line, out);
        // Code such as `/users/{id}` mostly has no attribute in mind.
        if !self.is_in_code {
            self.unknown_attributes
                .entry(name.to_owned())
                .or_insert(line);
        }
        Some(length)
    }
}

/// Code that is bold or italic as a whole, without those signs.
fn without_emphasis(code: &str) -> &str {
    for sign in ['*', '_'] {
        if let Some(inner) = code
            .strip_prefix(sign)
            .and_then(|rest| rest.strip_suffix(sign))
            && !inner.contains(sign)
            && inner.contains(char::is_alphanumeric)
        {
            return inner;
        }
    }
    code
}

/// The start of `text` in which no markup can begin: a word, or else one character.
fn plain_start(text: &str) -> &str {
    // The text builder drops a terminal's colour code only if it gets it whole.
    if let Some(code) = text.strip_prefix("\x1B[") {
        let parameters = code
            .bytes()
            .take_while(|byte| b"0123456789;m".contains(byte));
        return &text[..2 + parameters.count()];
    }
    let mut characters = text.char_indices();
    let is_word = characters
        .next()
        .is_some_and(|(_, first)| first.is_alphanumeric());
    // Accents must stay with their letter, so that the two are composed.
    let next = characters.find(|(_, c)| c.is_ascii() && !(is_word && c.is_alphanumeric()));
    &text[..next.map_or(text.len(), |(offset, _)| offset)]
}

/// A backslash keeps the markup after it from being read. Elsewhere it stands for itself.
fn write_escaped(cursor: &Cursor<'_>, out: &mut TextBuilder) -> Option<usize> {
    let rest = &cursor.rest()[1..];
    let escaped = if let Some(name) = attributes::reference_at(rest) {
        &rest[..name.len() + 2]
    } else if let Some(name) = super::macros::name_at(rest) {
        &rest[..=name.len()]
    } else if let Some(sign) = ["<<", "[[", "((", "--", "...", "->", "=>", "]", "(C)", "(R)"]
        .into_iter()
        .find(|sign| rest.starts_with(sign))
    {
        sign
    } else {
        // Only a sign that has a partner would be markup, and so needs the backslash.
        let sign = rest
            .chars()
            .next()
            .filter(|sign| "*_`#^~+".contains(*sign))?;
        let after = rest.trim_start_matches(sign);
        let nearby = &after[..after.floor_char_boundary(MAX_ESCAPED_BYTES)];
        if !nearby.contains(sign) {
            return None;
        }
        &rest[..rest.len() - after.len()]
    };
    out.push(escaped, cursor.line);
    Some(1 + escaped.len())
}

fn write_entity(cursor: &Cursor<'_>, out: &mut TextBuilder) -> Option<usize> {
    let rest = cursor.rest();
    let end = rest
        .bytes()
        .take(MAX_ENTITY_BYTES)
        .position(|byte| byte == b';')?;
    if !rest[1..end]
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'#')
    {
        return None;
    }
    let character = markdown_as_plain(&format!("a{}a", &rest[..=end]));
    out.push(character.get(1..character.len() - 1)?, cursor.line);
    Some(end + 1)
}
