//! What the first or last word of a line says about it: bullets, numbers and caption labels.

use crate::format::pdf::page::UNKNOWN;

/// An undecodable glyph that stands alone before a line is a bullet from a symbol font.
const BULLETS: &[char] = &[
    '•', '◦', '▪', '▫', '■', '□', '●', '○', '‣', '⁃', '∙', '·', '►', '▸', '➢', '➤', '✓', '✔', '❖',
    '◆', '♦', UNKNOWN,
];

/// These start a list item, but a line in the middle of a paragraph may start with them too.
const DASHES: &[char] = &['-', '–', '—', '*', '∗'];

const FIGURE_LABELS: &[&str] = &[
    "figure",
    "fig",
    "abbildung",
    "abb",
    "figura",
    "chart",
    "diagram",
    "exhibit",
    "图",
    "図",
];
const OTHER_LABELS: &[&str] = &[
    "table",
    "tab",
    "tabelle",
    "tableau",
    "tabla",
    "algorithm",
    "listing",
    "表",
];

/// What starts an item of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ListMarker {
    Bullet,
    Dash,
    Number(u32),
    /// Such as `(a)`, `iv.` or `[12]`. It stays part of the text, since other text refers to it.
    Label,
}

/// The marker with which `text` starts, and the text of the item.
pub(super) fn list_marker(text: &str) -> Option<(ListMarker, &str)> {
    if let Some(rest) = text.strip_prefix(BULLETS)
        && (rest.starts_with(' ') || !text.starts_with(UNKNOWN))
    {
        return Some((ListMarker::Bullet, rest.trim_start()));
    }
    let (word, rest) = text.split_once(' ')?;
    if word.strip_prefix(DASHES) == Some("") {
        return Some((ListMarker::Dash, rest));
    }
    let label = word.strip_suffix(['.', ')', ']'])?;
    if label.len() <= 2
        && let Ok(number) = label.parse()
    {
        return Some((ListMarker::Number(number), rest));
    }
    let label = label.trim_start_matches(['(', '[']);
    let is_label = (1..=3).contains(&label.len())
        && (label.bytes().all(|byte| byte.is_ascii_digit())
            || label.chars().all(|c| "ivx".contains(c))
            || (label.len() == 1 && label.starts_with(char::is_lowercase)));
    if is_label {
        Some((ListMarker::Label, text))
    } else {
        None
    }
}

/// The marker that `word` is, with nothing after it.
pub(super) fn lone_marker(word: &str) -> Option<ListMarker> {
    if word.contains(' ') {
        return None;
    }
    match list_marker(&format!("{word} "))? {
        (ListMarker::Bullet, rest) if !rest.is_empty() => None,
        (marker, _) => Some(marker),
    }
}

/// How many parts the number has with which a heading starts: 1 for "2" and "IV.", 2 for "2.1".
pub(super) fn section_depth(text: &str) -> Option<usize> {
    let (word, _) = text.split_once(' ')?;
    let parts: Vec<&str> = word.trim_end_matches('.').split('.').collect();
    let is_number = |part: &&str| part.len() <= 2 && part.parse::<u8>().is_ok();
    let is_letter = parts[0].len() == 1 && parts[0].starts_with(char::is_uppercase);
    let is_roman = !parts[0].is_empty() && parts[0].chars().all(|c| "IVX".contains(c));
    let starts_well = is_number(&parts[0]) || ((is_letter || is_roman) && word.contains('.'));
    if starts_well && parts[1..].iter().all(is_number) {
        Some(parts.len())
    } else {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Caption {
    Figure,
    /// Of a table, an algorithm or a listing.
    Other,
}

/// Recognises "Figure 2: Tides" and "TABLE IV", but not "Figure 2 shows the tides".
pub(super) fn caption(text: &str) -> Option<Caption> {
    let label_end = text.find(|c: char| !c.is_alphabetic())?;
    let label = text[..label_end].to_lowercase();
    let kind = if FIGURE_LABELS.contains(&label.as_str()) {
        Caption::Figure
    } else if OTHER_LABELS.contains(&label.as_str()) {
        Caption::Other
    } else {
        return None;
    };
    let after_label = text[label_end..].trim_start_matches(['.', ' ']);
    let (number, rest) = after_label.split_once(' ').unwrap_or((after_label, ""));
    let bare = number.trim_end_matches(['.', ':']);
    let is_number = bare.contains(|c: char| c.is_ascii_digit())
        || (!bare.is_empty() && bare.chars().all(|c| "IVX".contains(c)));
    let is_sentence = number.ends_with([',', ')'])
        || (bare == number && rest.starts_with(|c: char| c.is_lowercase() || c == '('));
    if is_number && !is_sentence && !text.starts_with(char::is_lowercase) {
        Some(kind)
    } else {
        None
    }
}

/// Whether dots lead to a page number, as in a table of contents.
pub(super) fn is_contents_entry(text: &str, pages: usize) -> bool {
    let compact = text.replace(' ', "");
    compact.rsplit_once("....").is_some_and(|(_, page)| {
        let is_roman = !page.is_empty() && page.chars().all(|c| "ivx".contains(c));
        is_roman || page.parse().is_ok_and(|page: usize| page <= pages)
    })
}

/// Whether the text is the number of an equation, such as `(3)` or `(2.1a)`.
pub(super) fn is_equation_number(text: &str) -> bool {
    let inner = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inner.is_some_and(|inner| inner.len() <= 6 && inner.contains(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_differs_from_a_sentence_about_a_figure() {
        assert_eq!(caption("Figure 2: tides"), Some(Caption::Figure));
        assert_eq!(caption("Fig. 2.1 Tides"), Some(Caption::Figure));
        assert_eq!(caption("TABLE IV"), Some(Caption::Other));
        assert_eq!(caption("Figure 2 shows the tides."), None);
        assert_eq!(caption("Table manners matter."), None);
    }

    #[test]
    fn a_price_is_no_page_number() {
        assert!(is_contents_entry("1.1 Springs . . . . . . 12", 20));
        assert!(!is_contents_entry("Day ticket ........ 12", 1));
        assert!(!is_contents_entry("Coffee ........ 2.50", 90));
    }
}
