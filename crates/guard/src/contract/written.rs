//! The guard's keys as they stand in a file, each with its line and column.
//!
//! The names and the doc comments of the types that derive `JsonSchema` are part of the schema of
//! `beleg.yaml`, which editors show. So notes for maintainers are plain comments here.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{self, value::SeqAccessDeserializer},
};
pub use serde_saphyr::Spanned;

/// The guard's part of `beleg.yaml`.
#[derive(Default)]
pub struct Config {
    /// The names of the built-in profiles, or `None` if the key is missing.
    pub profiles: Option<Vec<Spanned<String>>>,
    /// The project's own contracts, or `None` if the key is missing.
    pub contracts: Option<Vec<Contract>>,
    /// The settings for all contracts.
    pub settings: Settings,
    /// The folder whose pages a person can sign.
    pub wiki: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[expect(missing_docs, reason = "a doc comment would become part of the schema")]
pub struct Settings {
    /// How often the person may override in one session.
    pub(super) max_overrides: Option<u64>,
    /// What an error, or a line that cannot be analysed, leads to.
    #[schemars(with = "Option<String>", extend("enum" = ["warn", "block"]))]
    pub(super) on_error: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[expect(missing_docs, reason = "a doc comment would become part of the schema")]
pub struct Contract {
    #[schemars(with = "String")]
    pub(super) id: Spanned<String>,
    #[schemars(with = "String", extend("enum" = ["BLOCK", "ASK", "WARN"]))]
    pub(super) mode: Spanned<String>,
    /// The rule, as the agent is told it.
    pub(super) description: String,
    /// What the agent should do instead.
    pub(super) instead: Option<String>,
    /// Names for the message. One that is a page of the wiki is given with that page.
    pub(super) anchor_refs: Option<Texts>,
    /// Any one of them fires the contract.
    pub(super) triggers: Vec<Trigger>,
    /// A command whose success lifts the contract.
    pub(super) unless: Option<Unless>,
    /// How often the person may override in one session.
    pub(super) max_overrides: Option<u64>,
    /// What must match and what must pass, for `beleg guard test`.
    pub(super) examples: Option<Examples>,
}

// This has the keys of all trigger types, because serde's tagged enums lose the place of an error.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Trigger {
    #[schemars(with = "String", extend("enum" = [
        "tool", "command", "path", "content", "message", "state", "stop"
    ]))]
    pub(super) r#type: Spanned<String>,
    /// What to match: a tool, a command, a glob, a regular expression or a session total.
    #[schemars(with = "Option<Texts>")]
    pub(super) pattern: Option<Spanned<Texts>>,
    /// So many matching calls pass first.
    #[schemars(with = "Option<u64>")]
    pub(super) count: Option<Spanned<u64>>,
    /// One of these must be given.
    #[schemars(with = "Option<Texts>")]
    pub(super) flags: Option<Spanned<Texts>>,
    /// None of these may be given.
    #[schemars(with = "Option<Texts>")]
    pub(super) except_flags: Option<Spanned<Texts>>,
    /// An operand must be like one of these.
    #[schemars(with = "Option<Texts>")]
    pub(super) args: Option<Spanned<Texts>>,
    #[schemars(with = "Option<String>", extend("enum" = ["read", "write", "delete", "any"]))]
    pub(super) access: Option<Spanned<String>>,
    /// Globs to leave out.
    #[schemars(with = "Option<Texts>")]
    pub(super) except: Option<Spanned<Texts>>,
    /// Only whole trees.
    #[schemars(with = "Option<bool>")]
    pub(super) recursive: Option<Spanned<bool>>,
    /// Only what is neither in the project nor temporary.
    #[schemars(with = "Option<bool>")]
    pub(super) outside: Option<Spanned<bool>>,
    /// The files whose content counts.
    #[schemars(with = "Option<Texts>")]
    pub(super) path: Option<Spanned<Texts>>,
    #[schemars(with = "Option<String>", extend("enum" = ["user", "agent", "both"]))]
    pub(super) from: Option<Spanned<String>>,
    /// A regular expression that must be present.
    #[schemars(with = "Option<String>")]
    pub(super) require: Option<Spanned<String>>,
    /// A URL or an existing path:line must be present.
    #[schemars(with = "Option<bool>")]
    pub(super) require_source: Option<Spanned<bool>>,
    #[schemars(with = "Option<String>", extend("enum" = ["edit"]))]
    pub(super) after: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Unless {
    #[schemars(with = "Texts")]
    pub(super) ran: Spanned<Texts>,
    /// None of these may be given.
    #[schemars(with = "Option<Texts>")]
    pub(super) except_flags: Option<Spanned<Texts>>,
    #[schemars(with = "Option<String>", extend("enum" = ["edit", "prompt", "session"]))]
    pub(super) since: Option<Spanned<String>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Examples {
    #[schemars(with = "Vec<String>")]
    pub(super) r#match: Vec<Spanned<String>>,
    #[schemars(with = "Vec<String>")]
    pub(super) pass: Vec<Spanned<String>>,
}

/// One text, or a list of them.
pub(super) struct Texts(pub(super) Vec<String>);

impl Texts {
    /// Whether this is the single pattern `*`.
    pub(super) fn is_match_all(&self) -> bool {
        self.0 == ["*"]
    }
}

impl JsonSchema for Texts {
    fn schema_name() -> Cow<'static, str> {
        "Texts".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "array"], "items": {"type": "string"}})
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextsVisitor;

        impl<'de> de::Visitor<'de> for TextsVisitor {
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

        deserializer.deserialize_any(TextsVisitor).map(Self)
    }
}
