//! Parses what stands in the brackets of a block or a macro, such as `source#id,rust,indent=0`.

use super::syntax::is_name;

/// The signs that add an id, a role and an option to a block's style.
const SHORTHAND_SIGNS: [char; 3] = ['#', '.', '%'];

#[derive(Default)]
pub(super) struct AttributeList {
    positional: Vec<String>,
    named: Vec<(String, String)>,
}

impl AttributeList {
    pub(super) fn parse(mut text: &str) -> Self {
        let mut list = Self::default();
        while !text.trim_start().is_empty() {
            let entry = text.trim_start();
            let name_end = entry.find(['=', ',', '"', '\'']).unwrap_or(0);
            let name = entry[..name_end].trim_end();
            if entry[name_end..].starts_with('=') && is_name(name) {
                let (value, rest) = split_value(entry[name_end + 1..].trim_start());
                list.named.push((name.to_owned(), value.to_owned()));
                text = rest;
            } else {
                let (value, rest) = split_value(entry);
                list.positional.push(value.to_owned());
                text = rest;
            }
        }
        list
    }

    /// Adds a later line of attributes for the same block.
    pub(super) fn merge(&mut self, later: Self) {
        if !later.style().is_empty() || self.positional.is_empty() {
            self.positional = later.positional;
        }
        self.named.extend(later.named);
    }

    /// The value without a name at `index`. It is empty if there is none.
    pub(super) fn positional(&self, index: usize) -> &str {
        self.positional.get(index).map_or("", String::as_str)
    }

    pub(super) fn named(&self, name: &str) -> Option<&str> {
        let (_, value) = self.named.iter().rfind(|(known, _)| known == name)?;
        Some(value)
    }

    pub(super) fn has_named(&self) -> bool {
        !self.named.is_empty()
    }

    /// The block's style, such as `source` or `NOTE`.
    pub(super) fn style(&self) -> &str {
        self.positional(0)
            .split(SHORTHAND_SIGNS)
            .next()
            .unwrap_or_default()
    }

    pub(super) fn id(&self) -> Option<&str> {
        match self.positional(0).split_once('#') {
            Some((_, rest)) => rest.split(['.', '%']).next(),
            None => self.named("id"),
        }
    }
}

/// The first value of `text` without its quotes, and what follows its comma.
fn split_value(text: &str) -> (&str, &str) {
    if let Some(quote @ ('"' | '\'')) = text.chars().next()
        && let Some((value, rest)) = text[1..].split_once(quote)
    {
        let rest = rest.trim_start();
        return (value, rest.strip_prefix(',').unwrap_or(rest));
    }
    let (value, rest) = text.split_once(',').unwrap_or((text, ""));
    (value.trim_end(), rest)
}
