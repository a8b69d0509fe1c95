//! Decodes an HTML file by the character set that it declares.

use diagnostic::{Diagnostic, Result, text};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use html5gum::{StartTag, Token, Tokenizer};

/// The standard's prescan covers 1,024 bytes, but browsers also obey a declaration further down in
/// the head, where long comments and conditional markup push it.
const PRESCAN_BYTES: usize = 64 << 10;

/// The text of a file, with `\n` for every line end. A byte-order mark counts first, then a
/// declaration. A file with neither must be UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    if Encoding::for_bom(bytes).is_some() {
        return text::decode(bytes);
    }
    let Some(encoding) = declared_encoding(&bytes[..bytes.len().min(PRESCAN_BYTES)]) else {
        return text::decode(bytes);
    };
    // An editor that saves a page as UTF-8 leaves its declaration as it was. Text in an older
    // encoding is practically never valid UTF-8, unless it is ASCII.
    if encoding == UTF_8 || (!bytes.is_ascii() && str::from_utf8(bytes).is_ok()) {
        return text::decode(bytes);
    }
    log::debug!("the page declares the character set {}", encoding.name());
    let (decoded, is_malformed) = encoding.decode_without_bom_handling(bytes);
    if is_malformed {
        let good_part = decoded.split(char::REPLACEMENT_CHARACTER).next();
        let line = good_part.unwrap_or_default().matches('\n').count() as u32 + 1;
        let name = encoding.name();
        let message =
            format!("cannot decode the text: it declares {name}, but is not valid {name}");
        return Err(Diagnostic::error("undecodable", message)
            .at_line(line)
            .with_hint("save the file with the encoding UTF-8"));
    }
    text::decode(decoded.as_bytes())
}

fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let in_meta = Tokenizer::new(start).find_map(|Ok(token)| match token {
        Token::StartTag(tag) if tag.name.as_slice() == b"meta" => meta_encoding(&tag),
        _ => None,
    });
    let encoding = in_meta.or_else(|| xml_encoding(start))?;
    if encoding == X_USER_DEFINED {
        return Some(WINDOWS_1252);
    }
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says. This turns
    // UTF-16 into UTF-8, as the standard asks.
    Some(encoding.output_encoding())
}

fn meta_encoding(tag: &StartTag<()>) -> Option<&'static Encoding> {
    let attribute = |name: &str| tag.attributes.get(name.as_bytes());
    if let Some(label) = attribute("charset") {
        return Encoding::for_label(label);
    }
    if !attribute("http-equiv")?.eq_ignore_ascii_case(b"content-type") {
        return None;
    }
    encoding_after("charset", attribute("content")?)
}

fn xml_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let rest = start.strip_prefix(b"<?xml")?;
    encoding_after("encoding", rest.split(|byte| *byte == b'>').next()?)
}

/// The encoding that `text` names in the form `key=label`. The label may be quoted.
fn encoding_after(key: &str, text: &[u8]) -> Option<&'static Encoding> {
    let text = String::from_utf8_lossy(text).to_ascii_lowercase();
    let (_, rest) = text.split_once(key)?;
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    let mut parts = value
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', ';', ' ']);
    Encoding::for_label(parts.next()?.as_bytes())
}
