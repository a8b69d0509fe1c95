//! Keeps a tool's result short enough for every host.

/// Gemini CLI cuts a result at 40,000 characters. No text has more characters than bytes.
const MAX_RESULT_BYTES: usize = 39_900;

/// The most that a tool should put into one result. The rest is room for a part's heading.
pub(super) const MAX_PART_BYTES: usize = 39_000;

const CUT_NOTICE: &str = "\n[The rest is left out, because it is too long for one result.]";

/// One part of `text`, counted from 0. A text that has several parts says so in its first line.
pub(super) fn select(text: &str, part: usize, part_bytes: usize) -> Result<String, String> {
    let last = text.len().saturating_sub(1) / part_bytes;
    if part > last {
        return Err(format!("there are only the parts 0 to {last}"));
    }
    if last == 0 {
        return Ok(text.to_owned());
    }
    let start = text.floor_char_boundary(part * part_bytes);
    let end = text.floor_char_boundary((part + 1) * part_bytes);
    Ok(format!(
        "Part {part} of 0 to {last}.\n{}",
        &text[start..end]
    ))
}

/// Shortens a result that is over the limit, and says so at its end.
pub(super) fn cut(text: &mut String) {
    if text.len() > MAX_RESULT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_RESULT_BYTES - CUT_NOTICE.len()));
        text.push_str(CUT_NOTICE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_add_up_to_the_text() {
        let parts = [0, 1, 2].map(|part| select("aäbcdéf", part, 3).unwrap());
        assert_eq!(
            parts,
            [
                "Part 0 of 0 to 2.\naä",
                "Part 1 of 0 to 2.\nbcd",
                "Part 2 of 0 to 2.\néf"
            ]
        );
        assert!(select("aäbcdéf", 3, 3).is_err());
        assert_eq!(select("", 0, 3).unwrap(), "");
    }

    #[test]
    fn a_cut_result_says_so_within_the_limit() {
        let mut text = "ä".repeat(MAX_RESULT_BYTES);
        cut(&mut text);
        assert!(text.len() <= MAX_RESULT_BYTES && text.ends_with(CUT_NOTICE));
    }
}
