//! Keeps a document's attributes, and puts their values in place of references such as `{name}`.

use std::collections::BTreeMap;

use super::{paths::Paths, syntax::is_name};

/// How much text references may copy in all. A few attributes that each repeat the one before would
/// otherwise fill the memory.
const MAX_COPIED_BYTES: usize = 16 << 20;

/// Longer text in braces is no reference.
const MAX_NAME_BYTES: usize = 100;

/// What Asciidoctor defines when it writes a web page, whose text is the one that beleg reads.
const PREDEFINED: &[(&str, &str)] = &[
    ("asciidoctor", ""),
    ("backend", "html5"),
    ("backend-html5", ""),
    ("basebackend", "html"),
    ("basebackend-html", ""),
    ("docdir", "."),
    ("outfilesuffix", ".adoc"),
];

/// The attributes that stand for characters which would otherwise be markup.
const CHARACTERS: &[(&str, &str)] = &[
    ("amp", "&"),
    ("apos", "'"),
    ("asterisk", "*"),
    ("backslash", "\\"),
    ("backtick", "`"),
    ("blank", ""),
    ("brvbar", "¦"),
    ("caret", "^"),
    ("cpp", "C++"),
    ("cxx", "C++"),
    ("deg", "°"),
    ("empty", ""),
    ("endsb", "]"),
    ("gt", ">"),
    ("ldquo", "“"),
    ("lsquo", "‘"),
    ("lt", "<"),
    ("nbsp", " "),
    ("plus", "+"),
    ("pp", "++"),
    ("quot", "\""),
    ("rdquo", "”"),
    ("rsquo", "’"),
    ("sp", " "),
    ("startsb", "["),
    ("tilde", "~"),
    ("two-colons", "::"),
    ("two-semicolons", ";;"),
    ("vbar", "|"),
    ("wj", ""),
    ("zwsp", ""),
];

#[derive(Clone)]
pub(super) struct Attributes {
    /// The values by their names in lower case.
    values: BTreeMap<String, String>,
    bytes_left: usize,
}

impl Attributes {
    /// The attributes that a source has before its first line.
    pub(super) fn new(paths: &Paths<'_>) -> Self {
        let mut attributes = Self {
            values: BTreeMap::new(),
            bytes_left: MAX_COPIED_BYTES,
        };
        for (name, value) in PREDEFINED {
            attributes.set(name, value);
        }
        attributes.set("docname", paths.source.stem());
        for (name, value) in paths.component_attributes() {
            attributes.set(&name, &value);
        }
        attributes
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.values.get(&name.to_lowercase()).map(String::as_str)
    }

    /// What is added to the level of each heading.
    pub(super) fn level_offset(&self) -> i8 {
        self.get("leveloffset")
            .and_then(|offset| offset.parse().ok())
            .unwrap_or(0)
    }

    /// Applies an attribute entry. A `!` at either end of the name unsets the attribute.
    pub(super) fn set(&mut self, name: &str, value: &str) {
        let key = name.trim_matches('!').to_lowercase();
        if name.contains('!') {
            self.values.remove(&key);
        } else {
            let value = self.expand(value);
            self.values.insert(key, value);
        }
    }

    /// `text` with the values of the attributes that it refers to. Other references stay.
    pub(super) fn expand(&mut self, text: &str) -> String {
        let mut expanded = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(start) = rest.find('{') {
            expanded.push_str(&rest[..start]);
            rest = &rest[start..];
            if !expanded.ends_with('\\')
                && let Some(name) = reference_at(rest)
                && let Some(value) = self.values.get(&name.to_lowercase())
                && let Some(bytes_left) = self.bytes_left.checked_sub(value.len())
            {
                self.bytes_left = bytes_left;
                expanded.push_str(value);
                rest = &rest[name.len() + 2..];
            } else {
                expanded.push('{');
                rest = &rest[1..];
            }
        }
        expanded + rest
    }

    /// The next value of the counter in a reference such as `{counter:step}`.
    pub(super) fn count(&mut self, name: &str, first: &str) -> String {
        let next = match self.get(name) {
            None => first.to_owned(),
            Some(last) => match (last.parse::<u32>(), last.as_bytes()) {
                (Ok(number), _) => number.saturating_add(1).to_string(),
                (_, [letter]) => char::from(letter + 1).to_string(),
                _ => first.to_owned(),
            },
        };
        self.set(name, &next);
        next
    }
}

/// What stands between the braces at the start of `text`, if that is short.
pub(super) fn braced_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('{')?;
    let end = rest
        .bytes()
        .take(MAX_NAME_BYTES)
        .position(|byte| byte == b'}')?;
    Some(&rest[..end])
}

/// The name in the reference at the start of `text`.
pub(super) fn reference_at(text: &str) -> Option<&str> {
    braced_at(text).filter(|name| is_name(name))
}

/// The character for which the attribute called `name` stands.
pub(super) fn character(name: &str) -> Option<&'static str> {
    let (_, character) = CHARACTERS.iter().find(|(known, _)| *known == name)?;
    Some(character)
}
