//! Reads the markup of MyST other than its directives: roles, targets and fields.

use super::{Found, Scanner};
use crate::format::{
    markdown::{
        attributes::is_name,
        rewritten::{code, escaped, link},
    },
    rst::{roles, site::Site},
    scripts::Script,
};

/// The roles that show the result of running code.
const COMPUTED_ROLES: &[&str] = &["eval", "glue", "sub-ref"];

impl<'a> Scanner<'a> {
    /// Reads `` {name}`content` ``.
    pub(super) fn myst_role(&mut self) -> Found {
        let rest = self.rest_of_paragraph();
        let name = self.between(rest, "{", "}")?;
        let after_name = &rest[name.len() + "{}".len()..];
        if !is_name(name) || !after_name.starts_with('`') {
            return None;
        }
        let (span_length, content) = self.code_span_at(after_name).ok()?;
        let length = name.len() + "{}".len() + span_length;
        if COMPUTED_ROLES.contains(&name.split(':').next().unwrap_or(name)) {
            self.leave_gap(length);
            return Some(());
        }
        let lines: Vec<_> = content
            .lines()
            .map(|line| line.trim_start_matches(['>', ' ']))
            .collect();
        let joined = if lines.len() > 1 {
            &lines.join(" ")
        } else {
            content
        };
        let role = roles::render(name, joined.trim());
        let mut output = if role.is_code {
            code(&role.text)
        } else {
            escaped(&role.text)
        };
        if role.script == Some(Script::Raised) {
            output = format!("<sup>{output}</sup>");
        } else if role.script == Some(Script::Lowered) {
            output = format!("<sub>{output}</sub>");
        } else if role.is_struck {
            output = format!("<del>{output}</del>");
        }
        if let Some(target) = role.link {
            output = link(&output, &self.site().link_target(&target));
        }
        self.replace(length, &output);
        Some(())
    }

    /// Reads `(label)=`, which names what follows it.
    pub(super) fn myst_target(&mut self) -> Found {
        let label = self
            .rest_of_line()
            .trim_end()
            .strip_prefix('(')?
            .strip_suffix(")=")?;
        self.add_anchor(label);
        self.break_paragraph();
        self.skip_line();
        Some(())
    }

    /// Leaves out `+++ {"tags": []}`, which parts the cells of a notebook that is kept as text.
    pub(super) fn myst_block_break(&mut self) -> Found {
        self.rest_of_line().strip_prefix("+++ {")?;
        self.break_paragraph();
        self.skip_line();
        Some(())
    }

    /// Reads `:name: value` without its first colon. A field without a value is a setting.
    pub(super) fn myst_field(&mut self) -> Found {
        let (name, value) = self.rest_of_line()[1..].split_once(':')?;
        let is_field =
            name.starts_with(char::is_alphabetic) && (value.is_empty() || value.starts_with(' '));
        if !is_field || !(self.context.dialect.myst || name == "orphan") {
            return None;
        }
        self.break_paragraph();
        if value.is_empty() && !name.contains(' ') {
            self.skip_line();
        } else {
            self.skip(1);
            self.scan_inline();
        }
        Some(())
    }

    pub(super) fn add_anchor(&mut self, label: &str) {
        self.blocks.reading.anchors.push(roles::label_name(label));
    }

    pub(super) fn site(&self) -> Site<'a> {
        Site::new(self.context.path, self.context.includes)
    }
}
