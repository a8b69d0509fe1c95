//! The language and the text of code blocks.

use unicode_normalization::UnicodeNormalization;

/// The language at the start of a code block's info string: `rust` in `rust,ignore`.
pub(super) fn language_name(info: &str) -> &str {
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"+#-_".contains(c);
    info.split(ends_name).next().unwrap_or_default()
}

/// `code` in NFC, without outer blank lines, spaces at line ends and control characters.
pub(super) fn tidy(code: &str) -> String {
    let lines: Vec<_> = code
        .lines()
        .map(str::trim_end)
        .skip_while(|line| line.is_empty())
        .collect();
    lines
        .join("\n")
        .trim_end()
        .nfc()
        .filter(|c| !c.is_control() || c.is_whitespace())
        .collect()
}
