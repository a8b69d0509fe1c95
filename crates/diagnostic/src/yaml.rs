//! Reads YAML into typed values. An error names the place of the mistake, and often a remedy.

use serde::de::DeserializeOwned;
use serde_saphyr::{Error, UserMessageFormatter};

use crate::{
    diagnostic::{Diagnostic, Result},
    suggest::closest,
};

/// Reads one YAML document. One that is empty or has only comments gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T> {
    // The first two options keep `no` and `010` from being read as a boolean and a number.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
    };
    match serde_saphyr::from_str_with_options::<Option<T>>(text, options) {
        Ok(document) => Ok(document.unwrap_or_default()),
        Err(error) => Err(describe(&error, text)),
    }
}

fn describe(error: &Error, text: &str) -> Diagnostic {
    // The parser ends its message with the place, which a diagnostic keeps in fields of its own.
    let rendered = error.render_with_formatter(&UserMessageFormatter);
    let cause = match rendered.rsplit_once(" at line ") {
        Some((cause, _place)) => cause,
        None => &rendered,
    };
    let mut diagnostic = Diagnostic::error("invalid-yaml", cause);
    if let Some(place) = error.location() {
        diagnostic.line = Some(place.line() as u32);
        diagnostic.column = Some(place.column() as u32);
    }
    diagnostic.hint = hint_for(error, cause, text);
    diagnostic
}

/// Recognises the mistakes that people often make.
fn hint_for(error: &Error, cause: &str, text: &str) -> Option<String> {
    if let Some(index) = text.lines().position(has_misplaced_no_break_space) {
        let line = index + 1;
        Some(format!(
            "line {line} has a no-break space where YAML needs a plain one"
        ))
    } else if cause.contains("scanning an anchor") {
        // YAML takes an unquoted pattern like `*.md` for a reference to an anchor.
        Some("a text that starts with `*` needs quotes".to_owned())
    } else if cause.contains("expected sequence") {
        Some("this key takes a list, like `[one, two]`".to_owned())
    } else if let Error::SerdeUnknownField {
        field, expected, ..
    } = error
    {
        let key = closest(field, expected.iter().copied())?;
        Some(format!("did you mean `{key}`?"))
    } else {
        None
    }
}

/// Text that is copied from a web page can have such spaces in its indentation or after a key.
fn has_misplaced_no_break_space(line: &str) -> bool {
    line.starts_with('\u{A0}') || line.contains(":\u{A0}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        sources: Vec<String>,
    }

    #[test]
    fn a_mistyped_key_gets_its_place_and_a_suggestion() {
        let error = parse::<Settings>("# note\nsorces: [a]\n").unwrap_err();
        assert_eq!((error.line, error.column), (Some(2), Some(1)));
        assert_eq!(error.hint.as_deref(), Some("did you mean `sources`?"));
    }

    #[test]
    fn words_that_look_like_other_types_stay_words() {
        assert_eq!(
            parse::<Settings>("sources: [no, 010, 1.10]")
                .unwrap()
                .sources,
            ["no", "010", "1.10"]
        );
    }

    #[test]
    fn comments_alone_are_the_default() {
        assert_eq!(
            parse::<Settings>("# nothing yet\n").unwrap(),
            Settings::default()
        );
    }
}
