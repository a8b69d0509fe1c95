//! The terms by which prose and code are compared.

use evidence::{Language, identifier};

/// A longer identifier is a hash or encoded data.
const MAX_IDENTIFIER_BYTES: usize = 80;

/// The words of an identifier in lower case and, if there are several, all of them joined.
///
/// So `read_file` and `ReadFile` both give `read`, `file` and `readfile`. Single letters, numbers
/// and stop words are left out.
pub(super) fn forms(identifier: &str) -> Vec<String> {
    if identifier.is_ascii() && identifier.len() > MAX_IDENTIFIER_BYTES {
        return Vec::new();
    }
    let mut forms: Vec<_> = identifier::split(identifier)
        .map(str::to_lowercase)
        .collect();
    if forms.len() > 1 {
        forms.push(forms.concat());
    }
    forms.retain(|form| {
        let is_number = form.bytes().all(|byte| byte.is_ascii_digit());
        form.len() > 1 && !is_number && !Language::English.is_stop_word(form)
    });
    forms
}

pub(super) fn stem(form: &str) -> String {
    Language::English.stem(form)
}

/// The stems of an identifier's forms.
pub(super) fn terms(identifier: &str) -> impl Iterator<Item = String> + use<> {
    forms(identifier).into_iter().map(|form| stem(&form))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_identifiers_of_every_style() {
        assert_eq!(
            forms("parseHTTPHeader"),
            ["parse", "http", "header", "parsehttpheader"]
        );
        assert_eq!(forms("_is_open"), ["open", "isopen"]);
        assert_eq!(forms("URLs"), ["urls"]);
        assert_eq!(forms("maxGröße"), ["max", "größe", "maxgröße"]);
        assert!(terms("ReadFiles").eq(terms("read_file")));
    }
}
