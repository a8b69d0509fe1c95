//! Turns bytes into text, or says why they are none.

use std::io::Read;

use crate::diagnostic::{Diagnostic, Result};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Reads and decodes up to `limit` bytes, and refuses more. The caller adds the file's name.
pub fn read_text(source: impl Read, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to tell that there is more.
    source
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Diagnostic::io("read", "", &cause))?;
    if bytes.len() > limit {
        let message = format!("it is over the size limit of {}", describe_size(limit));
        return Err(Diagnostic::error("too-large", message));
    }
    decode(&bytes)
}

fn describe_size(bytes: usize) -> String {
    if bytes >= MIB {
        format!("{} MiB", bytes / MIB)
    } else {
        format!("{} KiB", bytes / KIB)
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Every kind of line end becomes `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed && let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        let cause = format!("it is not valid {}", encoding.name());
        return Err(undecodable(&text[..at], &cause));
    }
    if let Some(at) = text.find('\0') {
        let cause = "it holds NUL bytes, as binary files and UTF-16 without a byte-order mark do";
        return Err(undecodable(&text[..at], cause));
    }
    if text.contains('\r') {
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Ok(text.into_owned())
    }
}

/// The error for text that is fine up to the end of `good_part`.
fn undecodable(good_part: &str, cause: &str) -> Diagnostic {
    let line = good_part.matches('\n').count() as u32 + 1;
    Diagnostic::error("undecodable", format!("cannot decode the text: {cause}"))
        .at_line(line)
        .with_hint("save the file with the encoding UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_ends_make_no_difference() {
        let utf16: Vec<u8> = "\u{FEFF}ä\r\nb"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [&utf16[..], "\u{FEFF}ä\nb".as_bytes(), "ä\rb".as_bytes()] {
            assert_eq!(decode(bytes).unwrap(), "ä\nb");
        }
    }

    #[test]
    fn other_encodings_are_refused_with_the_line() {
        assert_eq!(decode(b"fine\nGr\xF6\xDFe").unwrap_err().line, Some(2));
        assert!(decode(b"a\0b\0").unwrap_err().message.contains("NUL"));
    }
}
