//! Hides the common uses of the preprocessor that would derail the parser.
//!
//! The grammars read a file as it is written, and do not know what a macro stands for. In
//! `class FERRY_API Port {`, they take the macro for the class's name.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::role::ascii_pattern;

/// In each alternative, the one group is the text to hide.
static OBSTACLES: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r#"(?mx)
        # The two halves of the `extern "C"` that a header opens only for C++.
        ^(\#\ *if[^\n]*__cplusplus[^\n]*\n\s*(?:extern\ "C"\s*\{|\})[^\n]*\n\s*\#\ *endif)
        # A macro between `class` and the name of the class that is being defined.
        | (?:class|struct)\ +([A-Z][A-Z0-9]*_[A-Z0-9_]+)\ +\w+\s*(?:final\s*)?[:{]
        # A macro that by its name only exports, inlines or annotates the declaration after it.
        | ^[\ \t]*(?:static\ |extern\ )?
          ((?:[A-Z][A-Z0-9_]*_)?(?:API|EXPORT|EXTERN|PUBLIC|INLINE|DEPRECATED|NODISCARD|NORETURN))
          \s+[A-Za-z_]
        # A macro on a line of its own that opens or closes a namespace or a group of declarations.
        | ^([A-Z0-9_]*(?:BEGIN|END)_(?:DECLS|NAMESPACE)[A-Z0-9_]*
            | [A-Z0-9_]*NAMESPACE_(?:BEGIN|END))[\ \t]*$
        # An annotation between a method's parameters and its body.
        | \)(?:\ const)?(?:\ override)?\s+([A-Z][A-Z0-9]*_[A-Z0-9_]+(?:\([^()\n]*\))?)\ ?\{
        "#,
    )
});

/// A `#define` of several lines.
static LONG_DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| ascii_pattern(r"(?m)^[ \t]*#[ \t]*define(?:[^\n]*\\[ \t]*\n)+[^\n]*"));

/// A comment on one line. Within a definition, the grammars take it for the definition's end.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| ascii_pattern(r"(/\*[^\n]*?\*/)"));

/// Spaces at the end of a directive or after a backslash. The grammars then misjudge where the
/// directive ends, so the spaces move to the start of the next line.
static TRAILING_SPACE: LazyLock<Regex> =
    LazyLock::new(|| ascii_pattern(r"(?m)(^[ \t]*#[^\n]*[^ \t\n]|\\)([ \t]+)\n"));

/// `text` with spaces in place of the obstacles, so that all code keeps its offset and its line.
pub(crate) fn blank_out(text: &str) -> String {
    let text =
        LONG_DEFINITION.replace_all(text, |found: &Captures| blank_groups(&COMMENT, &found[0]));
    let text = blank_groups(&OBSTACLES, &text);
    TRAILING_SPACE.replace_all(&text, "$1\n$2").into_owned()
}

/// Puts spaces in place of the group that takes part in each match, but keeps its line breaks.
fn blank_groups(pattern: &Regex, text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    for found in pattern.captures_iter(text) {
        if let Some(group) = found.iter().skip(1).flatten().next() {
            blanked.push_str(&text[blanked.len()..group.start()]);
            let bytes = group.as_str().bytes();
            blanked.extend(bytes.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
    }
    let rest = &text[blanked.len()..];
    blanked + rest
}
