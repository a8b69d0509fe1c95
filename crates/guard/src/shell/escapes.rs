//! Backslash escapes, as `$'…'`, `printf` and `echo -e` read them.

use std::ops::Range;

/// `text` with each known escape replaced by its character. An unknown one stays as it is.
pub(super) fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, escape)) = rest.split_once('\\') {
        let (character, length) = decode(escape).unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(character);
        rest = &escape[length..];
    }
    plain + rest
}

/// The character that the text after a backslash stands for, and how many bytes of it that takes.
fn decode(escape: &str) -> Option<(char, usize)> {
    match escape.chars().next()? {
        'n' => Some(('\n', 1)),
        't' => Some(('\t', 1)),
        // `\xHH` has two hexadecimal digits, and `\NNN` has three octal ones.
        'x' => decode_number(escape, 1..3, 16),
        // A lone `\0` separates the items of a list, which is then read as lines.
        '0'..='3' => decode_number(escape, 0..3, 8).or(Some(('\n', 1))),
        sign @ ('\\' | '\'' | '"') => Some((sign, 1)),
        _ => None,
    }
}

fn decode_number(escape: &str, digits: Range<usize>, radix: u32) -> Option<(char, usize)> {
    let length = digits.end;
    let code = u8::from_str_radix(escape.get(digits)?, radix).ok()?;
    Some((char::from(code), length))
}
