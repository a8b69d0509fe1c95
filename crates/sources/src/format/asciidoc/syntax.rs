//! Recognises the lines with a meaning of their own: delimiters, headings, metadata and macros.

/// A delimiter repeats its sign at least this often.
const MIN_DELIMITER_LENGTH: usize = 4;

/// The deepest heading has this many signs.
const MAX_HEADING_LEVEL: usize = 6;

/// The signs that underline a heading in the older syntax, from the outermost level to the deepest.
const UNDERLINES: &str = "=-~^+";

/// A line without the spaces at its end. An included line has the number of its include.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) number: u32,
    pub(super) text: String,
}

impl Line {
    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn is_comment(&self) -> bool {
        self.text.starts_with("//") && !self.text.starts_with("///")
    }

    pub(super) fn with_text(&self, text: &str) -> Self {
        Self {
            number: self.number,
            text: text.to_owned(),
        }
    }
}

/// What a block between two delimiters holds, unless its style says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimited {
    Listing,
    Comment,
    Passthrough,
    Table,
    /// Other blocks, as in an example, a sidebar, a quotation or an open block.
    Blocks,
}

/// The kind of block that `line` opens, and the line that closes it.
pub(super) fn delimiter(line: &str) -> Option<(Delimited, &str)> {
    if line == "--" {
        return Some((Delimited::Blocks, line));
    }
    if line
        .strip_prefix("```")
        .is_some_and(|language| !language.contains('`'))
    {
        return Some((Delimited::Listing, "```"));
    }
    let (sign, rest) = line.as_bytes().split_first()?;
    let repeats = |sign: u8| line.len() >= MIN_DELIMITER_LENGTH && rest.iter().all(|b| *b == sign);
    let kind = match sign {
        b'|' | b',' | b':' | b'!' if repeats(b'=') => Delimited::Table,
        b'-' | b'.' if repeats(*sign) => Delimited::Listing,
        b'/' if repeats(*sign) => Delimited::Comment,
        b'+' if repeats(*sign) => Delimited::Passthrough,
        b'=' | b'*' | b'_' if repeats(*sign) => Delimited::Blocks,
        _ => return None,
    };
    Some((kind, line))
}

/// A heading. The document's title has level 1.
pub(super) struct Heading<'a> {
    pub(super) level: u8,
    pub(super) title: &'a str,
    pub(super) line_count: usize,
}

pub(super) fn heading(lines: &[Line]) -> Option<Heading<'_>> {
    let line = &lines.first()?.text;
    if let Some((signs, title)) = line.split_once([' ', '\t'])
        && (1..=MAX_HEADING_LEVEL).contains(&signs.len())
        && (signs.bytes().all(|sign| sign == b'=') || signs.bytes().all(|sign| sign == b'#'))
    {
        let without_closing = title
            .strip_suffix(signs)
            .filter(|title| title.ends_with(' '));
        let title = without_closing.unwrap_or(title).trim();
        return Some(Heading {
            level: signs.len() as u8,
            title,
            line_count: 1,
        });
    }
    let level = underlined_level(line, &lines.get(1)?.text)?;
    Some(Heading {
        level,
        title: line,
        line_count: 2,
    })
}

/// The level of the heading that two lines make, if the second underlines all of the first.
pub(super) fn underlined_level(title: &str, underline: &str) -> Option<u8> {
    let sign = underline.chars().next()?;
    let index = UNDERLINES.find(sign)?;
    let is_heading = underline.chars().all(|c| c == sign)
        && underline.len() > 2
        && title.chars().count().abs_diff(underline.len()) <= 1
        && title.contains(char::is_alphanumeric)
        && !title.starts_with(['.', '[', ' ', '`']);
    is_heading.then_some(index as u8 + 1)
}

/// The name and the value in a line such as `:name: value`. The name keeps any `!` that unsets it.
pub(super) fn attribute_entry(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_entry = name.trim_start_matches('!').starts_with(is_word_character)
        && (value.is_empty() || value.starts_with([' ', '\t']));
    is_entry.then_some((name, value.trim()))
}

/// What stands between the brackets of a line such as `[source,rust]` or `[[id]]`.
pub(super) fn attribute_line(line: &str) -> Option<&str> {
    let inner = line.strip_prefix('[')?.strip_suffix(']')?;
    let is_metadata = match inner.strip_prefix('[') {
        Some(anchor) => anchor
            .strip_suffix(']')
            .is_some_and(|id| !id.contains(['[', ']'])),
        None => {
            let starts_list = |c: char| is_word_character(c) || ".#%{,\"'".contains(c);
            inner.chars().next().is_none_or(starts_list)
        }
    };
    is_metadata.then_some(inner)
}

/// The text of a line such as `.Title`.
pub(super) fn block_title(line: &str) -> Option<&str> {
    let title = line.strip_prefix('.')?;
    let first = title.strip_prefix('.').unwrap_or(title).chars().next()?;
    (first != '.' && !first.is_whitespace()).then_some(title)
}

/// A line of the form `name::target[attributes]`.
pub(super) struct BlockMacro<'a> {
    pub(super) name: &'a str,
    pub(super) target: &'a str,
    pub(super) attributes: &'a str,
}

pub(super) fn block_macro(line: &str) -> Option<BlockMacro<'_>> {
    let (name, rest) = line.strip_suffix(']')?.split_once("::")?;
    let (target, attributes) = rest.split_once('[')?;
    let is_macro = is_name(name) && target.trim() == target;
    is_macro.then_some(BlockMacro {
        name,
        target,
        attributes,
    })
}

/// Whether `text` can be the name of an attribute or a macro.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(is_word_character) && text.chars().all(|c| is_word_character(c) || c == '-')
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
