//! Checks single values of a file, and gives errors that point at the value's line and column.

use diagnostic::{Diagnostic, Result, closest};

use super::written::{Spanned, Texts};

/// An error at the place of `value`.
pub(super) fn mistake<T>(value: &Spanned<T>, message: impl Into<String>) -> Diagnostic {
    Diagnostic {
        line: Some(value.referenced.line() as u32),
        column: Some(value.referenced.column() as u32),
        ..Diagnostic::error("invalid-contract", message)
    }
}

/// The error for a `text` that should be a `what`, such as a glob.
pub(super) fn invalid<T>(place: &Spanned<T>, what: &str, text: &str, cause: &str) -> Diagnostic {
    mistake(place, format!("`{text}` is no {what}: {cause}"))
}

/// What `word` means among `choices`, or an error with a suggestion.
pub(super) fn choose<T: Copy>(
    word: &Spanned<String>,
    what: &str,
    choices: &[(&str, T)],
) -> Result<T> {
    if let Some((_, meaning)) = choices.iter().find(|(name, _)| *name == word.value) {
        return Ok(*meaning);
    }
    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
    let hint = match closest(&word.value, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", names.join(", ")),
    };
    Err(mistake(word, format!("there is no {what} `{}`", word.value)).with_hint(hint))
}

/// Like [`choose`], for a key that may be missing.
pub(super) fn choose_or<T: Copy>(
    word: &Option<Spanned<String>>,
    what: &str,
    choices: &[(&str, T)],
    default: T,
) -> Result<T> {
    match word {
        Some(word) => choose(word, what, choices),
        None => Ok(default),
    }
}

/// Parses each text of a list, which must not be empty.
pub(super) fn parse_list<T>(
    texts: &Spanned<Texts>,
    what: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>> {
    if texts.value.0.is_empty() {
        return Err(mistake(
            texts,
            format!("this list needs at least one {what}"),
        ));
    }
    let mut parsed = Vec::new();
    for text in &texts.value.0 {
        parsed.push(parse(text).map_err(|cause| invalid(texts, what, text, &cause))?);
    }
    Ok(parsed)
}

/// Like [`parse_list`], for a key that may be missing.
pub(super) fn parse_optional_list<T>(
    texts: &Option<Spanned<Texts>>,
    what: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>> {
    match texts {
        Some(texts) => parse_list(texts, what, parse),
        None => Ok(Vec::new()),
    }
}
