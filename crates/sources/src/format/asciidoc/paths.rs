//! Finds the files that a document names. In an Antora project they are named by their module and
//! family, as in `admin:partial$login.adoc`, and lie in `modules/admin/partials/login.adoc`.

use project::{RelPath, RelPathBuf, link::is_url};

use crate::format::Includes;

/// The file that describes an Antora component. It lies beside the folder `modules`.
const COMPONENT_FILE: &str = "antora.yml";

/// The folders of an Antora module that hold documents.
const DOCUMENT_FAMILIES: &[&str] = &["pages", "partials", "examples"];

/// A source and the files around it.
pub(super) struct Paths<'a> {
    pub(super) source: &'a RelPath,
    pub(super) includes: &'a Includes<'a>,
    /// The folder of the Antora module that the source belongs to.
    module: Option<RelPathBuf>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(source: &'a RelPath, includes: &'a Includes<'a>) -> Self {
        let parts: Vec<_> = source.as_str().split('/').collect();
        let module_start = parts.windows(3).rposition(|window| {
            window[0] == "modules"
                && (DOCUMENT_FAMILIES.contains(&window[2]) || window[2].starts_with("nav"))
        });
        let module = module_start.map(|start| RelPathBuf::from(&*parts[..start + 2].join("/")));
        Self {
            source,
            includes,
            module,
        }
    }

    /// The file that an include in the file `including` names.
    pub(super) fn include(&self, target: &str, including: &RelPath) -> RelPathBuf {
        if target.contains(['$', ':'])
            && let Some(path) = self.resource(target, "page")
        {
            return path;
        }
        including.folder().join(target)
    }

    /// The target of a link to a page, or to a resource of another `family` such as `image`.
    pub(super) fn link(&self, target: &str, family: &str) -> String {
        if is_url(target) && target.contains("//") || target.starts_with("./") {
            return target.to_owned();
        }
        match self.resource(target, family) {
            Some(path) => path.relative_to(self.source.folder()).as_str().to_owned(),
            None => target.to_owned(),
        }
    }

    /// The target of an image. `folder` is the attribute `imagesdir`, in braces if it is unset.
    pub(super) fn image(&self, target: &str, folder: &str) -> String {
        if self.module.is_some() {
            return self.link(target, "image");
        }
        if folder.is_empty() || folder.contains('{') || is_url(target) || target.starts_with('/') {
            return target.to_owned();
        }
        format!("{}/{target}", folder.trim_end_matches('/'))
    }

    /// The path of an Antora resource, if the source is in a module and the resource is in the same
    /// component.
    fn resource(&self, id: &str, default_family: &str) -> Option<RelPathBuf> {
        let own_module = self.module.as_ref()?;
        let (module, rest) = match id.split_once(':') {
            Some((_, rest)) if rest.contains(':') => return None,
            Some((name, rest)) => (own_module.folder().join(name), rest),
            None => (own_module.clone(), id),
        };
        let (family, name) = rest.split_once('$').unwrap_or((default_family, rest));
        Some(module.join(&format!("{family}s/{name}")))
    }

    /// The attributes that the source's Antora component gives to all its pages.
    pub(super) fn component_attributes(&self) -> Vec<(String, String)> {
        let Some(module) = &self.module else {
            return Vec::new();
        };
        let path = module.folder().folder().join(COMPONENT_FILE);
        if !self.includes.files.exists(&path) {
            return Vec::new();
        }
        self.includes
            .with_text(&path, 1, attributes_in)
            .unwrap_or_default()
    }
}

/// The values under `asciidoc.attributes` in the YAML of a component.
fn attributes_in(yaml: &str) -> Vec<(String, String)> {
    let entries = crate::frontmatter::entries(yaml);
    let section = entries.iter().find(|entry| entry.key == "asciidoc");
    let section = section
        .and_then(|entry| entry.parse::<serde_json::Value>())
        .unwrap_or_default();
    let mut attributes = Vec::new();
    for (name, value) in section["attributes"].as_object().into_iter().flatten() {
        let value = match value {
            // A closing `@` lets a page set another value.
            serde_json::Value::String(text) => text.trim_end_matches('@').to_owned(),
            serde_json::Value::Bool(true) => String::new(),
            // YAML reads the version 1.10 as the number 1.1, so only a whole number is certain.
            serde_json::Value::Number(number) if !number.is_f64() => number.to_string(),
            _ => continue,
        };
        attributes.push((name.clone(), value));
    }
    attributes
}
