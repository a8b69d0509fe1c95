//! Works out from a paragraph's style whether it is a heading, a list item or code.

use std::collections::BTreeMap;

use diagnostic::Result;

use crate::format::{
    collector::Kind,
    office::{Node, Package, attribute},
};

/// The style "Title" stands above "Heading 1".
const TITLE_LEVEL: u8 = 0;

/// The names that Word, LibreOffice and Pandoc give to code, in lower case and without spaces.
const CODE_STYLES: &[&str] = &["code", "sourcecode", "htmlpreformatted", "preformattedtext"];

/// What a paragraph is.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Text(Kind),
    Code,
}

/// The roles of a document's styles.
#[derive(Default)]
pub(super) struct Styles {
    roles_by_id: BTreeMap<String, Role>,
}

impl Styles {
    /// Reads the styles' names. A built-in style's id follows the user's language, but its name is
    /// always English.
    pub(super) fn read(package: &mut Package<'_>) -> Result<Self> {
        let mut roles_by_id = BTreeMap::new();
        let mut id = String::new();
        package.walk_optional("word/styles.xml", |node| match node {
            Node::Open("style", tag) => id = attribute(tag, "styleId").unwrap_or_default(),
            Node::Open("name", tag) => {
                if let Some(role) = attribute(tag, "val").and_then(|name| role_of_name(&name)) {
                    roles_by_id.insert(id.clone(), role);
                }
            }
            _ => {}
        })?;
        Ok(Self { roles_by_id })
    }

    /// The role of a style. If its name gives none, its id may, as `Heading1` does.
    pub(super) fn role(&self, id: &str) -> Option<Role> {
        self.roles_by_id
            .get(id)
            .copied()
            .or_else(|| role_of_name(id))
    }
}

fn role_of_name(name: &str) -> Option<Role> {
    let name = name.to_lowercase().replace(' ', "");
    if CODE_STYLES.contains(&name.as_str()) {
        return Some(Role::Code);
    }
    let kind = if name == "title" {
        Kind::Heading(TITLE_LEVEL)
    } else if name.starts_with("listbullet") || name.starts_with("listnumber") {
        Kind::Item {
            depth: 0,
            number: None,
        }
    } else {
        Kind::Heading(name.strip_prefix("heading")?.parse().ok()?)
    };
    Some(Role::Text(kind))
}
