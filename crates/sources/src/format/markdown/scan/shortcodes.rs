//! Reads the shortcodes of Hugo and Quarto.

use super::{Found, Scanner, elements::StartTag, end_tags::name_at};
use crate::format::markdown::{
    attributes::Attributes,
    rewritten::{escaped, link},
};

/// The shortcodes that put another file in their place.
const INCLUDES: &[&str] = &["include", "readfile"];

/// The shortcodes that show a field of the frontmatter.
const FIELD_SHORTCODES: &[&str] = &["param", "meta"];

impl Scanner<'_> {
    /// Reads `{{< name arguments >}}` or `{{% name arguments %}}`.
    pub(super) fn shortcode(&mut self) -> Found {
        let rest = self.rest();
        let inner = self
            .between(rest, "{{<", ">}}")
            .or_else(|| self.between(rest, "{{%", "%}}"))?;
        let length = inner.len() + "{{<>}}".len();
        let call = inner.trim();
        if call.starts_with("/*") {
            self.escaped_shortcode(length);
            return Some(());
        }
        if let Some(name) = call.strip_prefix('/') {
            if self.end_element(name.trim_start(), length).is_none() {
                self.skip(length);
            }
            return Some(());
        }
        let name = name_at(call);
        if name.is_empty() {
            return None;
        }
        let tag = StartTag {
            name,
            attributes: Attributes::parse(call[name.len()..].trim_end_matches('/')),
            length,
            has_content: !call.ends_with('/') && self.paired_names.contains(name),
        };
        let argument =
            tag.attributes
                .first_of(&["file", "path"])
                .or(tag.attributes.bare.first().copied());
        let page = self.linked_page(&Attributes::parse(call));
        match (argument, page) {
            (Some(written), Some(page)) if !tag.has_content => {
                self.replace(length, &link(&escaped(written), &page));
            }
            (Some(field), _) if FIELD_SHORTCODES.contains(&name) => {
                self.write_variable(self.context.variable(field), length);
            }
            (Some(file), _) if INCLUDES.contains(&name) && self.stands_alone(length) => {
                self.include_file(file);
                self.skip(length);
            }
            _ => self.start_element(&tag),
        }
        Some(())
    }
}
