//! Recognises list items in lines that have no markup, as in a text file or a PDF.

/// The last of these is the bullet of Word's Symbol font, which survives copying and exporting.
const BULLETS: &[&str] = &["-", "*", "•", "◦", "▪", "\u{F0B7}"];

/// This admits `99.`. A longer number before a full stop is more likely a year or an amount.
const MAX_NUMBER_MARKER_BYTES: usize = 3;

/// If `line` starts a list item, returns the item's number, which a bullet lacks, and its text.
pub(super) fn bullet(line: &str) -> Option<(Option<u32>, &str)> {
    let (marker, text) = line.trim_start().split_once([' ', '\t'])?;
    if BULLETS.contains(&marker) {
        return Some((None, text));
    }
    if marker.len() > MAX_NUMBER_MARKER_BYTES {
        return None;
    }
    let number = marker.strip_suffix(['.', ')'])?.parse().ok()?;
    Some((Some(number), text))
}
