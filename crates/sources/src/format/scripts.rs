//! Keeps a superscript or a subscript apart from its base, so that 101₂ is never read as 1012.

use evidence::TextBuilder;

use crate::vocabulary::{Words, word_set};

/// Raised endings that are part of their word, as in "1st", "2ème" and "Mme".
pub(super) static RAISED_ENDINGS: Words =
    word_set!("st nd rd th e er re ère ème eme es ers o a os as º ª me lle tm sm");

/// A longer raised or lowered text is small print, and is written like any other text.
pub(super) const MAX_SCRIPT_BYTES: usize = 40;

/// The signs with which Markdown, reStructuredText and AsciiDoc mark emphasis and code.
const EMPHASIS_SIGNS: [char; 3] = ['*', '_', '`'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    Raised,
    Lowered,
}

impl Script {
    /// Writes what must stand before `content`, and returns what must stand after it. `base` is
    /// the character that the script is attached to.
    #[must_use]
    pub(super) fn start(
        self,
        base: Option<char>,
        content: &str,
        line: u32,
        out: &mut TextBuilder,
    ) -> &'static str {
        let content = content.trim_matches(EMPHASIS_SIGNS);
        if !base.is_some_and(|base| self.needs_sign(base, content)) {
            if self == Self::Raised {
                // The builder marks a number that is raised after a letter, as in m².
                out.start_superscript();
            }
            return "";
        }
        out.push(if self == Self::Raised { "^" } else { "_" }, line);
        if grouped(content) == content {
            return "";
        }
        out.push("(", line);
        ")"
    }

    /// Whether `content` would change the meaning of a number or a bracket if it simply followed.
    fn needs_sign(self, base: char, content: &str) -> bool {
        let unsigned = content.trim_start_matches(['-', '−', '+']);
        if content.len() > MAX_SCRIPT_BYTES || !unsigned.starts_with(char::is_alphanumeric) {
            return false;
        }
        match self {
            Self::Lowered => base.is_numeric(),
            Self::Raised if base == ')' => unsigned.starts_with(char::is_numeric),
            Self::Raised => {
                base.is_numeric() && !RAISED_ENDINGS.contains(content.to_lowercase().as_str())
            }
        }
    }
}

/// The character to which a script is attached when it follows `markup`.
pub(super) fn base_at_end(markup: &str) -> Option<char> {
    markup.trim_end_matches(EMPHASIS_SIGNS).chars().next_back()
}

/// A part in parentheses, unless it is one number, one name or one sign.
pub(super) fn grouped(part: &str) -> String {
    let part = part.trim();
    let unsigned = part.trim_start_matches(['-', '−', '–', '+']);
    let is_enclosed = part
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .is_some_and(|inner| !inner.contains(['(', ')']));
    let is_single = part.chars().nth(1).is_none()
        || unsigned.chars().all(|c| c.is_numeric() || c == '.')
        || unsigned.chars().all(char::is_alphabetic);
    if is_single || is_enclosed {
        part.to_owned()
    } else {
        format!("({part})")
    }
}

#[cfg(test)]
mod tests {
    use crate::format::testing::read_texts;

    #[test]
    fn a_script_never_joins_a_number() {
        let files = [
            (
                "a.md",
                "101<sub>2</sub>, H<sub>2</sub>O, 2<sup>*n*</sup>, 2<sup>n-1</sup>, \
                 (a+b)<sup>2</sup>, 10<sup>-3</sup>, m<sup>2</sup>, 1<sup>st</sup>.",
            ),
            (
                "myst.md",
                "101{sub}`2`, H{sub}`2`O, 2{sup}`n`, 2{sup}`n-1`, \
                 (a+b){sup}`2`, 10{sup}`-3`, m{sup}`2`, 1{sup}`st`.",
            ),
            (
                "a.adoc",
                "101~2~, H~2~O, 2^n^, 2^n-1^, (a+b)^2^, 10^-3^, m^2^, 1^st^.",
            ),
            (
                "a.rst",
                "101\\ :sub:`2`, H\\ :sub:`2`\\ O, 2\\ :sup:`n`, 2\\ :sup:`n-1`, \
                 (a+b)\\ :sup:`2`, 10\\ :sup:`-3`, m\\ :sup:`2`, 1\\ :sup:`st`.",
            ),
        ];
        for file in files {
            assert_eq!(
                read_texts(&[file]).blocks[0].plain(),
                "101_2, H2O, 2^n, 2^(n-1), (a+b)^2, 10^-3, m^2, 1st.",
                "in {}",
                file.0
            );
        }
    }
}
