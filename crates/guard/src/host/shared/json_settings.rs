//! A host's JSON settings, which can be edited without changing their comments, order or layout.

use std::{fs, path::Path};

use diagnostic::{Diagnostic, Result};
use jsonc_parser::{
    ParseOptions,
    cst::{CstObject, CstRootNode},
};
use serde_json::Value;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The syntax tree of a settings file. Edits to its nodes change the tree in place.
pub(crate) struct JsonSettings {
    /// This is empty unless the file starts with one.
    byte_order_mark: &'static str,
    root: CstRootNode,
}

impl JsonSettings {
    /// Parses JSON that may have comments and trailing commas.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (byte_order_mark, text) = match text.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => (BYTE_ORDER_MARK, rest),
            None => ("", text),
        };
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| Diagnostic {
            line: Some(error.line_display() as u32),
            column: Some(error.column_display() as u32),
            ..unusable_settings(&error.kind().to_string())
        })?;
        Ok(Self {
            byte_order_mark,
            root,
        })
    }

    /// The file's text, with the edits so far.
    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.byte_order_mark, self.root)
    }

    /// Whether nothing but an empty object is left, not even a comment.
    pub(crate) fn is_empty(&self) -> bool {
        self.root.to_string().split_whitespace().collect::<String>() == "{}"
    }

    /// The value of a setting such as `a.b`, or null if it is missing.
    pub(crate) fn get(&self, setting: &str) -> Value {
        let all = self.value();
        let mut value = &all;
        for key in setting.split('.') {
            value = &value[key];
        }
        value.clone()
    }

    /// The object under a top-level key.
    pub(crate) fn section(&self, name: &str) -> Option<CstObject> {
        self.root.object_value()?.object_value(name)
    }

    /// The object under a top-level key, which is added if it is missing.
    pub(crate) fn section_or_create(&self, name: &str) -> Result<CstObject> {
        let Some(top) = self.root.object_value_or_create() else {
            return Err(unusable_settings("it holds no object"));
        };
        top.object_value_or_create(name)
            .ok_or_else(|| unusable_settings(&format!("`{name}` is no object")))
    }

    /// Adds a top-level number, unless the key is there.
    pub(crate) fn add_if_missing(&self, key: &str, value: u32) {
        if let Some(top) = self.root.object_value_or_create()
            && top.get(key).is_none()
        {
            top.append(key, value.into());
        }
    }

    /// Whether `key` is the only top-level key.
    pub(crate) fn has_only(&self, key: &str) -> bool {
        self.value()
            .as_object()
            .is_some_and(|top| top.keys().eq([key]))
    }

    pub(crate) fn remove_section(&self, name: &str) {
        if let Some(top) = self.root.object_value()
            && let Some(section) = top.get(name)
        {
            section.remove();
        }
    }

    fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }
}

/// The settings in `file`, or null if it is missing or broken.
pub(crate) fn read_json(file: &Path) -> Value {
    let Ok(text) = fs::read_to_string(file) else {
        return Value::Null;
    };
    match JsonSettings::parse(&text) {
        Ok(settings) => settings.value(),
        Err(_) => Value::Null,
    }
}

/// The error for a settings file that beleg cannot edit.
pub(crate) fn unusable_settings(cause: &str) -> Diagnostic {
    Diagnostic::error(
        "invalid-settings",
        format!("cannot add to these settings: {cause}"),
    )
    .with_hint("mend the file and run the command again; it has not been changed")
}
