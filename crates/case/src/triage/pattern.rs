//! Compiles the regular expressions that are built into triage.

use regex::Regex;

/// Compiles a built-in pattern in which `\w` means ASCII only, since Unicode classes are slow to
/// compile.
pub(super) fn ascii_pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\w", "[0-9A-Za-z_]")).expect("a built-in pattern is valid")
}
