//! Reads what template languages share: variables, templates in a link's target, and escapes.

use serde_json::Value;

use super::{Found, Scanner};
use crate::{
    format::markdown::{
        Context,
        attributes::{Attributes, is_name, literal},
        rewritten::code,
    },
    frontmatter,
};

/// The names by which templates reach the frontmatter.
const PAGE_OBJECTS: &[&str] = &["page.meta.", "page.", "$frontmatter.", ".Params."];

/// The keys under which MyST's frontmatter defines substitutions.
const SUBSTITUTION_KEYS: &[&str] = &["myst.substitutions.", "substitutions."];

/// A variable that starts with one of these is a template even in a file without other signs.
const SITE_OBJECTS: &[&str] = &["site.", "page.", "include.", "config.", "$frontmatter."];

/// The frontmatter keys whose nested values are variables.
const NESTED_KEYS: &[&str] = &["myst", "substitutions", "execute", "params"];

/// A longer value is left out, since each use of its variable would repeat it.
const MAX_VALUE_BYTES: usize = 2000;

/// Only this many variables are kept, since each use looks through them.
const MAX_VARIABLES: usize = 500;

/// The values that frontmatter gives to variables. `fields` are those at its top level.
pub(in crate::format::markdown) fn variables(
    header: &str,
    fields: &[(String, String)],
) -> Vec<(String, String)> {
    let mut variables = fields.to_vec();
    if let Some((yaml, _)) = frontmatter::split(header, "---") {
        for entry in frontmatter::entries(yaml) {
            if NESTED_KEYS.contains(&entry.key.as_str()) {
                flatten(entry.key.clone(), &entry.value(), &mut variables);
            }
        }
    }
    variables.retain(|(_, value)| value.len() <= MAX_VALUE_BYTES);
    variables.truncate(MAX_VARIABLES);
    variables
}

fn flatten(name: String, value: &Value, variables: &mut Vec<(String, String)>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                flatten(format!("{name}.{key}"), member, variables);
            }
        }
        Value::String(text) => variables.push((name, text.clone())),
        // A number such as 1.10 would not keep its spelling.
        Value::Number(number) if number.is_f64() => {}
        Value::Bool(_) | Value::Number(_) => variables.push((name, value.to_string())),
        Value::Null | Value::Array(_) => {}
    }
}

impl Context<'_> {
    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        let (_, value) = self.variables.iter().find(|(known, _)| known == name)?;
        Some(value)
    }
}

impl<'a> Scanner<'a> {
    /// Reads what starts with `{{` or `{%`.
    pub(super) fn template(&mut self) -> Found {
        let rest = self.rest();
        if rest.starts_with("{%") {
            self.liquid_tag()
        } else if self.in_raw {
            None
        } else if rest.starts_with("{{<") || rest.starts_with("{{%") {
            self.shortcode()
        } else if rest.starts_with("{{#") {
            self.mdbook_command()
        } else {
            self.variable()
        }
    }

    fn variable(&mut self) -> Found {
        let inner = self.between(self.rest_of_paragraph(), "{{", "}}")?;
        let length = inner.len() + "{{}}".len();
        let name = inner.trim_matches(['-', ' ', '\n']);
        let is_of_site = SITE_OBJECTS.iter().any(|object| name.starts_with(object));
        let is_call = name.ends_with(')') && name.split('(').next().is_some_and(is_name);
        let dialect = self.context.dialect;
        let has_variables =
            dialect.templates && !(dialect.hugo || dialect.obsidian || dialect.quarto);
        let is_template = has_variables || is_of_site || (is_call && self.stands_alone(length));
        if !is_template || name.is_empty() {
            return None;
        }
        let context = self.context;
        let substitution = SUBSTITUTION_KEYS
            .iter()
            .find_map(|key| context.variable(&format!("{key}{name}")));
        match substitution {
            // A substitution within a substitution could multiply the text without bound.
            Some(_) if self.in_substitution => self.leave_gap(length),
            Some(markdown) => {
                self.count_search(markdown.len());
                self.in_substitution = true;
                if self.stands_alone(length) && !self.in_paragraph {
                    self.scan_in_place(markdown, self.file);
                } else {
                    self.write_phrase(markdown);
                }
                self.in_substitution = false;
                self.skip(length);
            }
            None => self.write_variable(self.value_of(name), length),
        }
        Some(())
    }

    /// The value of an expression that is a literal or a field of the frontmatter.
    fn value_of<'v>(&self, expression: &'v str) -> Option<&'v str>
    where
        'a: 'v,
    {
        let context = self.context;
        let mut names = PAGE_OBJECTS
            .iter()
            .filter_map(|object| expression.strip_prefix(object));
        literal(expression).or_else(|| names.find_map(|name| context.variable(name)))
    }

    /// A link's target with its templates filled in. A variable of the site is its address, which a
    /// link inside the project does not need.
    pub(super) fn expand_target(&self, written: &str) -> String {
        let mut target = String::new();
        let mut rest = written;
        while let Some(start) = rest.find('{') {
            target.push_str(&rest[..start]);
            rest = &rest[start..];
            let closing = if rest.starts_with("{{") { "}}" } else { "%}" };
            let Some(end) = self.find(rest, closing) else {
                break;
            };
            let inner = rest[..end].trim_matches(['{', '<', '>', '%', '-', ' ']);
            let (first, filters) = inner.split_once('|').unwrap_or((inner, ""));
            if let Some(page) = self.linked_page(&Attributes::parse(inner)) {
                target = page;
            } else if let Some(value) = self.value_of(first.trim())
                && !filters.contains("append")
            {
                self.count_search(value.len());
                target.push_str(&value.replace(' ', "%20"));
            }
            rest = &rest[end + closing.len()..];
        }
        target + rest
    }

    /// The target of a shortcode or a tag that stands for the address of a page.
    pub(super) fn linked_page(&self, call: &Attributes<'_>) -> Option<String> {
        let page = call.get("path").or(call.bare.get(1).copied())?;
        match *call.bare.first()? {
            "ref" | "relref" | "link" => Some(self.context.page_target(page)),
            "post_url" => Some(self.context.page_target(page.rsplit('/').next()?)),
            _ => None,
        }
    }

    /// Code without what only keeps a site's generator from running it, if it has any of that.
    pub(super) fn unescape_templates(&self, text: &str) -> Option<String> {
        let dialect = self.context.dialect;
        if self.in_raw || !(dialect.templates || dialect.hugo) || !text.contains('{') {
            return None;
        }
        let mut shown = text.to_owned();
        if text.contains("{% raw %}") && text.contains("{% endraw %}") {
            shown = shown.replace("{% raw %}", "").replace("{% endraw %}", "");
        }
        for (escape, plain) in [
            ("{{</*", "{{<"),
            ("*/>}}", ">}}"),
            ("{{%/*", "{{%"),
            ("*/%}}", "%}}"),
        ] {
            shown = shown.replace(escape, plain);
        }
        if shown == text || shown.trim().is_empty() {
            None
        } else {
            Some(shown)
        }
    }

    /// Reads `{{</* name */>}}`, which shows the shortcode instead of running it.
    pub(super) fn escaped_shortcode(&mut self, length: usize) {
        let written = &self.rest()[..length];
        self.replace(length, &code(&written.replace("/*", "").replace("*/", "")));
    }
}
