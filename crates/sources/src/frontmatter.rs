//! YAML frontmatter, taken apart by key so that whatever people wrote keeps its spelling.

use std::collections::BTreeMap;

use diagnostic::{Result, yaml};
use serde_json::Value;

/// A top-level key with all its lines, and the comments before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: String,
    pub text: String,
}

impl Entry {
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

    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        yaml::parse::<BTreeMap<String, T>>(&self.text)
            .ok()?
            .into_values()
            .next()
    }
}

/// The text between the opening `fence` lines of a file, and the body after it.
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

/// How many lines of `file` stand before `body`, which is its end.
pub fn lines_before(body: &str, file: &str) -> u32 {
    file[..file.len() - body.len()].matches('\n').count() as u32
}

/// Cuts a YAML mapping at its top-level keys. No line is left out.
pub fn entries(mapping: &str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut comments = String::new();
    for line in mapping.lines() {
        if line.starts_with('#') || line.trim().is_empty() {
            comments.extend([line, "\n"]);
            continue;
        }
        let text = std::mem::take(&mut comments) + line;
        match (key_of(line), entries.last_mut()) {
            (None, Some(last)) => last.text.extend(["\n", &text]),
            (key, _) => entries.push(Entry {
                key: key.unwrap_or_default().to_owned(),
                text,
            }),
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

fn key_of(line: &str) -> Option<&str> {
    let (key, _) = line
        .split_once(": ")
        .or_else(|| Some((line.trim_end().strip_suffix(':')?, "")))?;
    let is_nested = line.starts_with([' ', '\t', '{', '[']) || line.starts_with("- ");
    (!is_nested).then(|| key.trim().trim_matches(['"', '\'']))
}

pub fn find<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.key == key)
}

/// All values of a file's frontmatter. A mistake is placed by its line in the file.
pub fn values(entries: &[Entry]) -> Result<BTreeMap<String, Value>> {
    let lines: Vec<_> = entries.iter().map(|entry| entry.text.as_str()).collect();
    yaml::parse(&format!("\n{}\n", lines.join("\n")))
}

/// OKF lets one mapping stand for a list of one.
pub fn as_list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// A time as OKF wants it: in UTC, to the second.
pub fn time(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// `text` as a YAML scalar that every parser reads back as that text, also inside `{ }`.
pub fn scalar(text: &str) -> String {
    const KEYWORDS: &[&str] = &[
        "true", "false", "yes", "no", "on", "off", "y", "n", "null", "inf", "infinity", "nan",
    ];
    let is_plain = (text.starts_with(char::is_alphabetic) || text.starts_with("../"))
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " -_./()+。、".contains(c))
        && !KEYWORDS
            .iter()
            .any(|keyword| text.eq_ignore_ascii_case(keyword));
    if is_plain {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\0'..='\x1F'
            | '\x7F'..='\u{9F}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{FEFF}'
            | '\u{FFFE}'
            | '\u{FFFF}' => {
                quoted.push_str(&format!("\\u{:04X}", character as u32));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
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
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn any_text_reads_back(text in "\\PC{0,12}|[ -~\n\u{85}]{0,8}|null|No|007|1e3") {
            let entry = Entry::new("key", &format!("{{ inner: {} }}", scalar(&text)));
            prop_assert_eq!(&entry.value()["inner"], &Value::from(text));
        }
    }
}
