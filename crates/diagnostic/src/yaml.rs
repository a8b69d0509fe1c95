//! YAML to typed values, with the place of a mistake and a suggestion.

use serde::de::DeserializeOwned;

use crate::{Diagnostic, Result, closest};

/// Reads one YAML document. One that is empty or all comments gives the default.
pub fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options::<Option<T>>(text, options)
        .map(Option::unwrap_or_default)
        .map_err(|error| describe(&error, text))
}

fn describe(error: &serde_saphyr::Error, text: &str) -> Diagnostic {
    let rendered = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let cause = rendered
        .rsplit_once(" at line ")
        .map_or(rendered.as_str(), |(cause, _)| cause);
    let mut found = Diagnostic::error("invalid-yaml", cause);
    if let Some(place) = error.location() {
        (found.line, found.column) = (Some(place.line() as u32), Some(place.column() as u32));
    }
    if let Some(line) = text
        .lines()
        .position(|line| line.contains(":\u{A0}") || line.starts_with('\u{A0}'))
    {
        found.hint = Some(format!(
            "line {} has a no-break space where YAML needs a plain one",
            line + 1
        ));
    } else if cause.contains("scanning an anchor") {
        found.hint = Some("a text that starts with `*` needs quotes".to_owned());
    } else if cause.contains("expected sequence") {
        found.hint = Some("this key takes a list, like `[one, two]`".to_owned());
    } else if let serde_saphyr::Error::SerdeUnknownField {
        field, expected, ..
    } = error
    {
        found.hint =
            closest(field, expected.iter().copied()).map(|key| format!("did you mean `{key}`?"));
    }
    found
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
