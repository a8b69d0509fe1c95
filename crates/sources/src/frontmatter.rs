//! Takes YAML frontmatter apart by key, so that whatever people wrote keeps its spelling.

use std::collections::BTreeMap;

use diagnostic::{Result, yaml};
use serde_json::Value;

/// Without quotes, some YAML parsers read these words as a boolean, a null or a number.
const KEYWORDS: &[&str] = &[
    "true", "false", "yes", "no", "on", "off", "y", "n", "null", "inf", "infinity", "nan",
];

/// These signs need no quotes after the start of a scalar, even inside `{ }`.
const SAFE_PUNCTUATION: &str = " -_./()+。、";

/// A top-level key with all its lines, and the comments before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The key without quotes. It is empty for lines that belong to no key.
    pub key: String,
    /// The lines as they are written, key included, without the last line end.
    pub text: String,
}

impl Entry {
    /// Makes an entry of a value that is already YAML. A block value starts with a line end.
    pub fn new(key: &str, yaml_value: &str) -> Self {
        let space = if yaml_value.starts_with('\n') {
            ""
        } else {
            " "
        };
        Self {
            key: key.to_owned(),
            text: format!("{key}:{space}{yaml_value}"),
        }
    }

    /// The entry's value, or null if it cannot be read on its own.
    pub fn value(&self) -> Value {
        self.parse().unwrap_or_default()
    }

    /// The entry's value, if it can be read on its own as a `T`.
    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        let mapping: BTreeMap<String, T> = yaml::parse(&self.text).ok()?;
        mapping.into_values().next()
    }
}

/// If `file` opens with a `fence` line, returns the text up to the next one and the body after it.
pub fn split<'a>(file: &'a str, fence: &str) -> Option<(&'a str, &'a str)> {
    let (opening, rest) = file.trim_start().split_once('\n')?;
    if opening.trim_end() != fence {
        return None;
    }
    let mut offset = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == fence {
            return Some((&rest[..offset], &rest[offset + line.len()..]));
        }
        offset += line.len();
    }
    None
}

/// How many lines of `file` stand before `body`, which must be the end of `file`.
pub fn lines_before(body: &str, file: &str) -> u32 {
    file[..file.len() - body.len()].matches('\n').count() as u32
}

/// Cuts a YAML mapping at its top-level keys. No line is left out.
pub fn entries(mapping: &str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    // Comments and blank lines wait here, because they belong to the line that follows them.
    let mut comments = String::new();
    for line in mapping.lines() {
        if line.starts_with('#') || line.trim().is_empty() {
            comments.extend([line, "\n"]);
            continue;
        }
        let text = std::mem::take(&mut comments) + line;
        let key = top_level_key(line);
        if key.is_none()
            && let Some(last) = entries.last_mut()
        {
            last.text.extend(["\n", &text]);
        } else {
            let key = key.unwrap_or_default().to_owned();
            entries.push(Entry { key, text });
        }
    }
    if !comments.trim().is_empty() {
        entries.push(Entry {
            key: String::new(),
            text: comments.trim_end().to_owned(),
        });
    }
    entries
}

fn top_level_key(line: &str) -> Option<&str> {
    let is_nested = line.starts_with([' ', '\t', '{', '[']) || line.starts_with("- ");
    if is_nested {
        return None;
    }
    let key = match line.split_once(": ") {
        Some((key, _)) => key,
        None => line.trim_end().strip_suffix(':')?,
    };
    Some(key.trim().trim_matches(['"', '\'']))
}

/// The first entry with this key.
pub fn find<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.key == key)
}

/// All values of a file's frontmatter. An error gives the line of the mistake in the file.
pub fn values(entries: &[Entry]) -> Result<BTreeMap<String, Value>> {
    let lines: Vec<_> = entries.iter().map(|entry| entry.text.as_str()).collect();
    // The blank first line stands for the opening fence, so that line numbers match the file's.
    yaml::parse(&format!("\n{}\n", lines.join("\n")))
}

/// The items of a list. The Open Knowledge Format lets one value stand for a list of one.
pub fn as_list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// A time as the Open Knowledge Format writes it: in UTC, to the second.
pub fn time(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// `text` as a YAML scalar that every parser reads back as that text, also inside `{ }`.
pub fn scalar(text: &str) -> String {
    if is_safe_without_quotes(text) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if needs_escape(character) => {
                quoted.push_str(&format!("\\u{:04X}", character as u32))
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

fn is_safe_without_quotes(text: &str) -> bool {
    (text.starts_with(char::is_alphabetic) || text.starts_with("../"))
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || SAFE_PUNCTUATION.contains(c))
        && !KEYWORDS
            .iter()
            .any(|keyword| text.eq_ignore_ascii_case(keyword))
}

/// Whether YAML forbids a character, or some parser takes it for a line end or a byte order mark.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn entries_keep_comments_and_nested_lines() {
        let found = entries("a: 1\n# why\ntags:\n- x: y\n\n- z\n\"b\": |\n  c: d\n");
        let found: Vec<_> = found
            .iter()
            .map(|entry| (entry.key.as_str(), entry.text.as_str()))
            .collect();
        assert_eq!(
            found,
            [
                ("a", "a: 1"),
                ("tags", "# why\ntags:\n- x: y\n\n- z"),
                ("b", "\"b\": |\n  c: d")
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn any_text_reads_back(text in "\\PC{0,12}|[ -~\n\u{85}]{0,8}|null|No|007|1e3") {
            let entry = Entry::new("key", &format!("{{ inner: {} }}", scalar(&text)));
            prop_assert_eq!(&entry.value()["inner"], &Value::from(text));
        }
    }
}
