//! Shortens a doc comment to the sentence that a list of symbols or modules shows.

use std::sync::LazyLock;

use regex::Regex;

use crate::role::ascii_pattern;

/// What starts a paragraph that is a heading, a tag, a code block, a picture or a directive.
const NO_PROSE: [&str; 7] = ["#", "@", ":param", "```", "[![", "![", ".. "];

/// These end with a full stop, but do not end a sentence.
const ABBREVIATIONS: [&str; 4] = ["e.g.", "i.e.", "vs.", "cf."];

/// The inline tags of Javadoc and JSDoc with their text, and the HTML that they allow in prose.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r"(?x) \{@(?:code|link|linkplain|literal)\s+\#?([^{}]*)\}
        | </?(?:p|i|b|em|strong|code|tt)> | <a\s[^>]*> | </a>",
    )
});

/// The first sentence of a doc comment, on one line. Headings and tags are passed over.
pub fn first_sentence(doc: &str) -> String {
    let paragraph = doc
        .split("\n\n")
        .find(|it| is_prose(it))
        .unwrap_or_default();
    let paragraph = MARKUP.replace_all(paragraph, "$1");
    let words = paragraph
        .lines()
        .take_while(|line| !line.trim_start().starts_with('@'))
        .flat_map(str::split_whitespace);
    let mut sentence: Vec<&str> = Vec::new();
    for word in words {
        sentence.push(word);
        let is_abbreviation =
            ABBREVIATIONS.contains(&&*word.trim_start_matches('(').to_lowercase());
        if word.ends_with(['.', '。']) && !word.ends_with("..") && !is_abbreviation {
            break;
        }
    }
    sentence.join(" ")
}

fn is_prose(paragraph: &str) -> bool {
    let is_underline = |line: &str| line.len() > 2 && line.chars().all(|sign| "=-~".contains(sign));
    let paragraph = paragraph.trim_start();
    !NO_PROSE.iter().any(|start| paragraph.starts_with(start))
        && !paragraph.lines().any(is_underline)
}
