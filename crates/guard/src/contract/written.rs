//! The guard's keys as they stand in a file, each with its place.

use std::fmt;

use diagnostic::{Diagnostic, Result, closest};
use serde::{
    Deserialize, Deserializer,
    de::{self, value::SeqAccessDeserializer},
};
pub use serde_saphyr::Spanned;

/// The guard's part of `beleg.yaml`.
#[derive(Default)]
pub struct Config {
    pub profiles: Option<Vec<Spanned<String>>>,
    pub contracts: Option<Vec<Contract>>,
    pub settings: Settings,
    /// The folder whose pages a person can sign.
    pub wiki: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub(super) max_overrides: Option<u64>,
    pub(super) on_error: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Contract {
    pub(super) id: Spanned<String>,
    pub(super) mode: Spanned<String>,
    pub(super) description: String,
    pub(super) instead: Option<String>,
    pub(super) anchor_refs: Option<Texts>,
    pub(super) triggers: Vec<Trigger>,
    pub(super) unless: Option<Unless>,
    pub(super) max_overrides: Option<u64>,
    pub(super) examples: Option<Examples>,
}

/// Flat, because errors within a tagged enum lose their place.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Trigger {
    pub(super) r#type: Spanned<String>,
    pub(super) pattern: Option<Spanned<Texts>>,
    pub(super) count: Option<Spanned<u64>>,
    pub(super) flags: Option<Spanned<Texts>>,
    pub(super) except_flags: Option<Spanned<Texts>>,
    pub(super) args: Option<Spanned<Texts>>,
    pub(super) access: Option<Spanned<String>>,
    pub(super) except: Option<Spanned<Texts>>,
    pub(super) recursive: Option<Spanned<bool>>,
    pub(super) outside: Option<Spanned<bool>>,
    pub(super) path: Option<Spanned<Texts>>,
    pub(super) from: Option<Spanned<String>>,
    pub(super) require: Option<Spanned<String>>,
    pub(super) require_source: Option<Spanned<bool>>,
    pub(super) after: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Unless {
    pub(super) ran: Spanned<Texts>,
    pub(super) except_flags: Option<Spanned<Texts>>,
    pub(super) since: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Examples {
    pub(super) r#match: Vec<Spanned<String>>,
    pub(super) pass: Vec<Spanned<String>>,
}

/// One text, or a list of them.
pub(super) struct Texts(pub(super) Vec<String>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Vec<String>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, "a text in quotes, or a list of texts")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                Ok(vec![text.to_owned()])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items))
            }
        }

        deserializer.deserialize_any(Visitor).map(Self)
    }
}

/// An error at the place of `value`.
pub(super) fn mistake<T>(value: &Spanned<T>, message: impl Into<String>) -> Diagnostic {
    let (line, column) = (value.referenced.line() as u32, value.referenced.column() as u32);
    Diagnostic { line: Some(line), column: Some(column), ..Diagnostic::error("invalid-contract", message) }
}

/// What `word` means among `choices`, or an error with a suggestion.
pub(super) fn choose<T: Copy>(word: &Spanned<String>, what: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| *name == word.value);
    chosen.map(|(_, meaning)| *meaning).ok_or_else(|| {
        let names = || choices.iter().map(|(name, _)| *name);
        mistake(word, format!("there is no {what} `{}`", word.value)).with_hint(
            match closest(&word.value, names()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("use one of: {}", names().collect::<Vec<_>>().join(", ")),
            },
        )
    })
}
