//! Reads `terms.yaml` and appends to it. The file is people's, so its layout and comments stay.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result, yaml};
use evidence::Text;
use serde::Deserialize;
use sources::{
    frontmatter::{self, Entry, scalar},
    slug::slug,
};

const NEW_FILE: &str = "\
# Each term gets a topic page that gathers the passages most about it. Edit this file freely:
#   - term: continuous integration
#     aliases: [CI]
# When sources are added, `beleg compile` appends the terms it discovers, except those to ignore.
ignore: []
terms: []
";

/// A phrase that gets a topic page, with its other spellings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Term {
    pub(crate) term: String,
    pub(crate) aliases: Vec<String>,
    /// What a person wants the page's description to be.
    pub(crate) description: Option<String>,
    /// Longer phrases within which the term means something else.
    pub(crate) except: Vec<String>,
}

impl Term {
    pub(crate) fn new(term: &str) -> Self {
        Self {
            term: one_line(term),
            ..Self::default()
        }
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = &str> {
        [&self.term]
            .into_iter()
            .chain(&self.aliases)
            .map(String::as_str)
    }
}

/// Reads an entry with its keys, and also a bare term, which is how people type a list.
impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            term: String,
            #[serde(default)]
            aliases: Option<Vec<String>>,
            #[serde(default)]
            description: Option<String>,
            #[serde(default)]
            except: Option<Vec<String>>,
        }
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Term;

            fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str("an entry like `term: NAME`")
            }

            fn visit_str<E: serde::de::Error>(self, term: &str) -> Result<Term, E> {
                let term = Term::new(term);
                if term.term.is_empty() {
                    return Err(E::custom("a term is empty"));
                }
                Ok(term)
            }

            fn visit_map<M: serde::de::MapAccess<'de>>(self, map: M) -> Result<Term, M::Error> {
                let fields =
                    Fields::deserialize(serde::de::value::MapAccessDeserializer::new(map))?;
                let description = fields.description.as_deref().map(one_line);
                Ok(Term {
                    aliases: phrases(fields.aliases),
                    description: description.filter(|text| !text.is_empty()),
                    except: phrases(fields.except),
                    ..self.visit_str(&fields.term)?
                })
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

fn one_line(text: &str) -> String {
    Text::from_plain(text).plain().to_owned()
}

/// The phrases of a list that may be left out, without the blank ones.
fn phrases(list: Option<Vec<String>>) -> Vec<String> {
    let lines = list.iter().flatten().map(|phrase| one_line(phrase));
    lines.filter(|phrase| !phrase.is_empty()).collect()
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Fields")]
struct TermsFile {
    terms: Option<Vec<Term>>,
    ignore: Option<Vec<String>>,
}

/// The content of `terms.yaml`.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) terms: Vec<Term>,
    /// Phrases that discovery must not propose.
    pub(crate) ignore: Vec<String>,
    /// The file as it is written.
    pub(crate) text: String,
}

impl Terms {
    pub(crate) fn new_file() -> Self {
        Self {
            terms: Vec::new(),
            ignore: Vec::new(),
            text: NEW_FILE.to_owned(),
        }
    }

    pub(crate) fn parse(text: String) -> Result<Self> {
        let TermsFile { terms, ignore } = yaml::parse(&text)?;
        Ok(Self {
            terms: terms.unwrap_or_default(),
            ignore: ignore.unwrap_or_default(),
            text,
        })
    }

    /// A warning for each term that has two descriptions, as it does after two branches have each
    /// given it one. All else that two entries say of a term counts together.
    pub(crate) fn repetitions(&self) -> Vec<Diagnostic> {
        let mut descriptions = BTreeMap::new();
        let mut warnings = Vec::new();
        for Term {
            term, description, ..
        } in &self.terms
        {
            if let Some(description) = description
                && *descriptions.entry(slug(term)).or_insert(description) != description
            {
                let message = format!("\"{term}\" has two descriptions, and only the first counts");
                let warning = Diagnostic::warning("repeated-term", message);
                warnings.push(warning.with_hint("make one entry of the two"));
            }
        }
        warnings
    }

    /// The same file with more terms at the end of its list. Comments and layout stay.
    pub(crate) fn with_appended(&self, new: &[Term]) -> Result<Self> {
        let entries = frontmatter::entries(&self.text);
        let text = match frontmatter::find(&entries, "terms") {
            Some(entry) => self.text.replacen(&entry.text, &extend_list(entry, new), 1),
            None => format!(
                "{}\nterms:{}\n",
                self.text.trim_end(),
                block_items("  ", new)
            ),
        };
        // The text was edited without a parser, so reading it back must give what was meant.
        let wanted = [&self.terms, new].concat();
        if let Ok(changed) = Self::parse(text)
            && changed.terms == wanted
            && changed.ignore == self.ignore
        {
            return Ok(changed);
        }
        let names: Vec<_> = new.iter().map(|term| term.term.as_str()).collect();
        let message = format!(
            "cannot append to this layout of `terms`; discovered: {}",
            names.join(", ")
        );
        let hint = "write `terms:` on a line of its own, \
                    with one `- term: NAME` line for each term";
        Err(Diagnostic::warning("terms-not-added", message).with_hint(hint))
    }
}

/// A term's keys as YAML, with `separator` between them.
fn fields(term: &Term, separator: &str) -> String {
    let mut fields = vec![format!("term: {}", scalar(&term.term))];
    for (key, phrases) in [("aliases", &term.aliases), ("except", &term.except)] {
        if !phrases.is_empty() {
            let phrases: Vec<_> = phrases.iter().map(|phrase| scalar(phrase)).collect();
            fields.push(format!("{key}: [{}]", phrases.join(", ")));
        }
    }
    if let Some(description) = &term.description {
        fields.push(format!("description: {}", scalar(description)));
    }
    fields.join(separator)
}

fn block_items(indent: &str, terms: &[Term]) -> String {
    terms
        .iter()
        .map(|term| format!("\n{indent}- {}", fields(term, &format!("\n{indent}  "))))
        .collect()
}

/// Appends `new` to the `terms` entry in the style that it has: a block list or one in brackets.
fn extend_list(entry: &Entry, new: &[Term]) -> String {
    let text = &entry.text;
    if let Some(item) = text.lines().find(|line| line.trim_start().starts_with('-')) {
        return format!(
            "{text}{}",
            block_items(&item[..item.len() - item.trim_start().len()], new)
        );
    }
    let is_empty = entry.value().as_array().is_none_or(Vec::is_empty);
    let end = text.rfind(']');
    match (end.and_then(|end| text[..end].rfind("terms")), end) {
        (Some(key), Some(end)) if is_empty => {
            format!(
                "{}terms:{}{}",
                &text[..key],
                &text[end + 1..],
                block_items("  ", new)
            )
        }
        (_, Some(end)) => {
            let items: String = new
                .iter()
                .map(|term| format!(", {{{}}}", fields(term, ", ")))
                .collect();
            format!(
                "{}{items}{}",
                text[..end].trim_end().trim_end_matches(','),
                &text[end..]
            )
        }
        _ => format!("{text}{}", block_items("  ", new)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appending_keeps_what_people_wrote() {
        for (before, after) in [
            (
                "# mine\nterms:\n- a # why\nignore: [x]\n",
                "# mine\nterms:\n- a # why\n- term: \"no\"\nignore: [x]\n",
            ),
            (
                "terms: [{term: a, aliases: [b]}]\n",
                "terms: [{term: a, aliases: [b]}, {term: \"no\"}]\n",
            ),
            (
                "terms: [] # no terms\n",
                "terms: # no terms\n  - term: \"no\"\n",
            ),
            ("terms:\n", "terms:\n  - term: \"no\"\n"),
            ("ignore: [x]", "ignore: [x]\nterms:\n  - term: \"no\"\n"),
        ] {
            assert_eq!(
                Terms::parse(before.into())
                    .unwrap()
                    .with_appended(&[Term::new("no")])
                    .unwrap()
                    .text,
                after
            );
        }
    }

    #[test]
    fn every_key_of_a_term_is_appended_and_read_back() {
        let term = Term {
            term: "code".into(),
            aliases: vec!["status code".into()],
            description: Some("Three digits, such as: 404".into()),
            except: vec!["Code of Conduct".into(), "code, sample".into()],
        };
        for before in ["terms:\n  - a # why\n", "terms: [a]\n"] {
            let terms = Terms::parse(before.into()).unwrap();
            let after = terms.with_appended(std::slice::from_ref(&term)).unwrap();
            assert_eq!(after.terms, [Term::new("a"), term.clone()]);
        }
    }

    #[test]
    fn a_mistyped_key_is_an_error_with_its_place() {
        let error = Terms::parse("terms:\n  - term: a\n    alias: [b]\n".into()).unwrap_err();
        assert_eq!(
            (error.line, error.hint.as_deref()),
            (Some(3), Some("did you mean `aliases`?"))
        );
    }
}
