//! Converts between paths and the targets of Markdown links.

use percent_encoding::{percent_decode_str, percent_encode_byte};

use crate::{RelPath, RelPathBuf};

/// A path as the target of a Markdown link. Letters of any script stay readable.
pub fn from_path(path: &RelPath) -> String {
    percent_encode(path, "-._~/+,=@")
}

/// The path that a link's target names, without its query and its fragment.
pub fn to_path(target: &str) -> RelPathBuf {
    let path = target.split(['#', '?']).next().unwrap_or_default();
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    RelPathBuf::from(decoded.into_owned())
}

/// Whether a link's target starts with a scheme, such as `https:`.
pub fn is_url(target: &str) -> bool {
    let Some((scheme, _)) = target.split_once(':') else {
        return false;
    };
    scheme
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
}

/// Percent-encodes everything but letters, digits and the signs in `kept`.
pub fn percent_encode(text: &str, kept: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_alphanumeric() || kept.contains(character) {
            encoded.push(character);
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            encoded.push_str(percent_encode_byte(byte));
        }
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_name_survives_a_link() {
        let path = RelPath::new("../a b/<script>(1) \"ü\": #2?%20\n.md");
        let target = from_path(path);
        assert_eq!(
            target,
            "../a%20b/%3Cscript%3E%281%29%20%22ü%22%3A%20%232%3F%2520%0A.md"
        );
        assert_eq!(to_path(&target), path);
    }
}
