//! Tells whether a `.txt` file is reStructuredText, as the documentation of Django is.

use super::{
    directives::{DirectiveKind, kind_of},
    inline::{self, Token},
};

/// Plain text may have a sign or two by chance, or as an example. A directive counts as this many.
const MIN_SIGNS: usize = 3;

/// In reStructuredText at least one line in this many has a sign. A long plain text that merely
/// shows some markup has fewer.
const MAX_LINES_PER_SIGN: usize = 100;

/// Whether `text` has markup that neither plain text nor Markdown has.
pub(in crate::format) fn is_restructured_text(text: &str) -> bool {
    let mut signs = 0;
    let mut line_count = 0;
    for line in text.lines() {
        line_count += 1;
        signs += signs_in(line.trim_end());
    }
    signs >= MIN_SIGNS && signs * MAX_LINES_PER_SIGN >= line_count
}

fn signs_in(line: &str) -> usize {
    if line == "Content-Type: text/x-rst" {
        return MIN_SIGNS;
    }
    if let Some(rest) = line.strip_prefix(".. ") {
        let is_target = rest.starts_with('_') && rest.contains(':');
        let name = rest.split_once("::").map(|(name, _)| name);
        let is_directive = name.is_some_and(|name| kind_of(name) != DirectiveKind::Unknown);
        return if is_target || is_directive {
            MIN_SIGNS
        } else {
            1
        };
    }
    let mut signs = usize::from(line.ends_with("::") && line.contains(' '));
    if line.contains('`') && !line.contains("```") {
        for (_, token) in inline::tokens(line) {
            signs += match token {
                Token::Interpreted { role, .. } if !role.is_empty() => MIN_SIGNS,
                Token::Reference {
                    is_simple: false, ..
                } => MIN_SIGNS,
                // Old plain text quotes ``like this'', which can pair up as a literal.
                Token::Literal(text) if !text.contains("''") => 1,
                _ => 0,
            };
        }
    }
    signs
}
