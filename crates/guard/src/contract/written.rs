//! The guard's keys as they stand in a file, each with its line and column.
//!
//! The names and the doc comments of the types that derive `JsonSchema` are part of the schema of
//! `beleg.yaml`, which editors show. So notes for maintainers are plain comments here.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{
        self,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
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
    /// Whether work is saved before a call deletes or overwrites it. The default is true.
    pub(super) snapshots: Option<bool>,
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
    /// Whether it also applies to what scripts on the disk and containers run.
    #[serde(default)]
    pub(super) indirect: bool,
    /// The contract applies only if all of this holds.
    #[schemars(with = "Option<When>")]
    pub(super) when: Option<Spanned<When>>,
    /// The contract is lifted once all of this has happened.
    #[schemars(with = "Option<Unless>")]
    pub(super) unless: Option<Spanned<Unless>>,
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
        "tool", "command", "path", "content", "sql", "message", "state", "stop"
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
    /// A regular expression that an argument must match.
    #[schemars(with = "Option<Texts>")]
    pub(super) match_args: Option<Spanned<Texts>>,
    /// A regular expression that no argument may match.
    #[schemars(with = "Option<Texts>")]
    pub(super) except_args: Option<Spanned<Texts>>,
    /// It fires if no argument matches this regular expression.
    #[schemars(with = "Option<Texts>")]
    pub(super) require_args: Option<Spanned<Texts>>,
    /// A regular expression that a NAME=value of the line must match.
    #[schemars(with = "Option<Texts>")]
    pub(super) match_env: Option<Spanned<Texts>>,
    /// A regular expression that no NAME=value of the line may match.
    #[schemars(with = "Option<Texts>")]
    pub(super) except_env: Option<Spanned<Texts>>,
    /// Only if the git command would lose work or unpushed commits.
    #[schemars(with = "Option<bool>")]
    pub(super) only_if_lost: Option<Spanned<bool>>,
    /// Only if what the command prints reaches the agent.
    #[schemars(with = "Option<bool>")]
    pub(super) only_if_printed: Option<Spanned<bool>>,
    /// The command must be given the value of a variable with such a name.
    #[schemars(with = "Option<Texts>")]
    pub(super) variables: Option<Spanned<Texts>>,
    /// A regular expression on the call's input, as JSON.
    #[schemars(with = "Option<Texts>")]
    pub(super) input: Option<Spanned<Texts>>,
    /// Whether the pattern is about text that is put in or taken out.
    #[schemars(with = "Option<String>", extend("enum" = ["added", "removed"]))]
    pub(super) change: Option<Spanned<String>>,
    /// Files in temporary folders are left out.
    #[schemars(with = "Option<bool>")]
    pub(super) except_temporary: Option<Spanned<bool>>,
    /// A new file may be a copy of one of these.
    #[schemars(with = "Option<Texts>")]
    pub(super) except_copy_of: Option<Spanned<Texts>>,
    #[schemars(with = "Option<String>", extend("enum" = [
        "read", "write", "create", "delete", "any"
    ]))]
    pub(super) access: Option<Spanned<String>>,
    /// Globs to leave out, or for `sql` regular expressions.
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
pub(super) struct When {
    /// The session has edited such a file.
    #[schemars(with = "Option<Texts>")]
    pub(super) edited: Option<Spanned<Texts>>,
    /// Such a branch is checked out.
    #[schemars(with = "Option<Texts>")]
    pub(super) branch: Option<Spanned<Texts>>,
    /// Such a file would be in the next commit.
    #[schemars(with = "Option<Texts>")]
    pub(super) staged: Option<Spanned<Texts>>,
    /// The call runs in such a folder. `.` is the project's own.
    #[schemars(with = "Option<Texts>")]
    pub(super) folder: Option<Spanned<Texts>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Unless {
    /// Such a command has succeeded.
    #[schemars(with = "Option<Texts>")]
    pub(super) ran: Option<Spanned<Texts>>,
    /// Such a file was edited.
    #[schemars(with = "Option<Texts>")]
    pub(super) edited: Option<Spanned<Texts>>,
    /// Such a file was read.
    #[schemars(with = "Option<Texts>")]
    pub(super) read: Option<Spanned<Texts>>,
    /// None of these may be given.
    #[schemars(with = "Option<Texts>")]
    pub(super) except_flags: Option<Spanned<Texts>>,
    #[schemars(with = "Option<String>", extend("enum" = ["edit", "prompt", "session"]))]
    pub(super) since: Option<Spanned<String>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Examples {
    #[schemars(with = "Vec<Example>")]
    pub(super) r#match: Vec<Spanned<Example>>,
    #[schemars(with = "Vec<Example>")]
    pub(super) pass: Vec<Spanned<Example>>,
}

#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum Example {
    /// A shell line, or else a tool's name, a path, a text or a message.
    Text(String),
    /// An event in a session, which `when`, `unless` and `count` apply to.
    Scene(Box<Scene>),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scene {
    /// The agent runs this shell line.
    pub(crate) run: Option<String>,
    /// The agent makes this file, with the text in `new`.
    pub(crate) write: Option<String>,
    /// The agent replaces `old` with `new` in this file.
    pub(crate) edit: Option<String>,
    /// The agent calls this tool with `input`.
    pub(crate) tool: Option<String>,
    /// The agent ends its turn with this answer.
    pub(crate) answer: Option<String>,
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) input: serde_json::Map<String, serde_json::Value>,
    /// Shell lines that have succeeded earlier, such as `touch FILE` for an edit.
    pub(crate) before: Vec<String>,
    /// The branch that is checked out.
    pub(crate) branch: Option<String>,
    /// The files that are staged.
    pub(crate) staged: Vec<String>,
    /// The folder that the agent is in, from the project's root.
    pub(crate) folder: String,
}

impl Scene {
    /// The values of the keys that state an event. A checked scene has exactly one.
    pub(crate) fn events(&self) -> impl Iterator<Item = &String> {
        let keys = [&self.run, &self.write, &self.edit, &self.tool, &self.answer];
        keys.into_iter().flatten()
    }
}

// Serde's untagged enums would hide which key of a scene is wrong.
impl<'de> Deserialize<'de> for Example {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ExampleVisitor;

        impl<'de> de::Visitor<'de> for ExampleVisitor {
            type Value = Example;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, "a text, or keys such as `run` and `before`")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Example, E> {
                Ok(Example::Text(text.to_owned()))
            }

            // YAML reads the command `true`, or a message such as `42`, as a value of its own.
            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Example, E> {
                Ok(Example::Text(value.to_string()))
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Example, E> {
                Ok(Example::Text(value.to_string()))
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Example, E> {
                Ok(Example::Text(value.to_string()))
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Example, E> {
                Ok(Example::Text(value.to_string()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, keys: A) -> Result<Example, A::Error> {
                Box::deserialize(MapAccessDeserializer::new(keys)).map(Example::Scene)
            }
        }

        deserializer.deserialize_any(ExampleVisitor)
    }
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
