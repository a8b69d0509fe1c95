//! Bytes to text.

use std::io::Read;

use crate::{Diagnostic, Result};

/// Reads and decodes up to `limit` bytes, and refuses more.
pub fn read_text(source: impl Read, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    source
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Diagnostic::io("read", "", &cause))?;
    if bytes.len() > limit {
        let (amount, unit) = if limit >> 20 > 0 {
            (limit >> 20, "MiB")
        } else {
            (limit >> 10, "KiB")
        };
        return Err(Diagnostic::error(
            "too-large",
            format!("it is over the size limit of {amount} {unit}"),
        ));
    }
    decode(&bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Every kind of line end becomes `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let fault = if malformed {
        text.find('\u{FFFD}')
            .map(|at| (at, format!("it is not valid {}", encoding.name())))
    } else {
        let cause = "it holds NUL bytes, as binary files and UTF-16 without a byte-order mark do";
        text.find('\0').map(|at| (at, cause.to_owned()))
    };
    if let Some((at, cause)) = fault {
        return Err(
            Diagnostic::error("undecodable", format!("cannot decode the text: {cause}"))
                .at_line(text[..at].matches('\n').count() as u32 + 1)
                .with_hint("save the file with the encoding UTF-8"),
        );
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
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
