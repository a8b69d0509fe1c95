//! Reads icons, emoji and keys, as MkDocs and GitHub write them.

use super::{Found, Scanner};
use crate::{
    format::markdown::rewritten::{NOTHING, code},
    names::capitalize,
};

/// The name of an icon starts with the name of its set.
const ICON_SETS: &[&str] = &[
    "fontawesome-",
    "lucide-",
    "material-",
    "octicons-",
    "simple-",
];

/// Icons are decoration, except for those that say yes or no, as in a table of features.
const MEANINGFUL_ICONS: &[(&str, &str)] =
    &[("check", "✓"), ("close", "✗"), ("x", "✗"), ("xmark", "✗")];

/// The emoji that documentation often writes by name.
const EMOJI: &[(&str, &str)] = &[
    ("+1", "👍"),
    ("-1", "👎"),
    ("arrow_right", "➡"),
    ("book", "📖"),
    ("bug", "🐛"),
    ("bulb", "💡"),
    ("construction", "🚧"),
    ("exclamation", "❗"),
    ("fire", "🔥"),
    ("heart", "❤"),
    ("heavy_check_mark", "✔"),
    ("information_source", "ℹ"),
    ("memo", "📝"),
    ("no_entry", "⛔"),
    ("no_entry_sign", "🚫"),
    ("point_right", "👉"),
    ("question", "❓"),
    ("rocket", "🚀"),
    ("smile", "😄"),
    ("sparkles", "✨"),
    ("star", "⭐"),
    ("tada", "🎉"),
    ("thumbsdown", "👎"),
    ("thumbsup", "👍"),
    ("warning", "⚠"),
    ("white_check_mark", "✅"),
    ("wink", "😉"),
    ("x", "❌"),
    ("zap", "⚡"),
];

impl Scanner<'_> {
    /// Reads `:warning:` or `:material-check:`.
    pub(super) fn symbol(&mut self) -> Found {
        let rest = &self.rest_of_line()[1..];
        let name =
            &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-_".contains(c))?];
        let after = rest[name.len()..].strip_prefix(':')?;
        let symbol = if ICON_SETS.iter().any(|set| name.starts_with(set)) {
            let has_word = |word: &str| name.split('-').skip(1).take(2).any(|part| part == word);
            let meaning = MEANINGFUL_ICONS.iter().find(|(word, _)| has_word(word));
            meaning.map_or(NOTHING, |(_, symbol)| symbol)
        } else {
            let joins = |c: char| c.is_alphanumeric() || c == ':';
            if joins(self.previous()) || after.starts_with(joins) {
                return None;
            }
            EMOJI.iter().find(|(known, _)| *known == name)?.1
        };
        self.replace(name.len() + "::".len(), symbol);
        Some(())
    }

    /// Reads `++ctrl+alt+del++`.
    pub(super) fn keys(&mut self) -> Found {
        if self.previous().is_alphanumeric() {
            return None;
        }
        let keys = self.between(self.rest_of_line(), "++", "++")?;
        let mut names = Vec::new();
        for key in keys.split('+') {
            let is_word = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '-');
            match key.strip_prefix('"') {
                Some(quoted) => names.push(quoted.strip_suffix('"')?.to_owned()),
                None if is_word => names.push(capitalize(key)),
                None => return None,
            }
        }
        self.replace(keys.len() + "++++".len(), &code(&names.join("+")));
        Some(())
    }
}
