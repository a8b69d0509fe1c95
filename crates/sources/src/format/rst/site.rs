//! Finds the files that a document names. In Sphinx, a path that starts with `/` starts at the
//! folder of the documentation, not at the project's root.

use std::cell::OnceCell;

use project::{RelPath, RelPathBuf};

use crate::format::Includes;

/// The file that marks the folder of a Sphinx project.
const CONFIGURATION: &str = "conf.py";

/// The extensions that a document's name may stand for.
const DOCUMENT_EXTENSIONS: &[&str] = &["", ".rst", ".txt", ".md"];

/// Sphinx replaces the `*` in `plan.*` with the first of these that it finds.
const IMAGE_EXTENSIONS: &[&str] = &["svg", "png", "gif", "jpg", "jpeg"];

/// A source and the files around it.
pub(in crate::format) struct Site<'a> {
    pub(super) source: &'a RelPath,
    pub(super) includes: &'a Includes<'a>,
    configuration: OnceCell<Option<RelPathBuf>>,
}

impl<'a> Site<'a> {
    pub(in crate::format) fn new(source: &'a RelPath, includes: &'a Includes<'a>) -> Self {
        Self {
            source,
            includes,
            configuration: OnceCell::new(),
        }
    }

    /// The `conf.py` in the nearest folder around the source that has one.
    pub(super) fn configuration(&self) -> Option<&RelPath> {
        let find = || {
            let mut paths = self.folders().map(|folder| folder.join(CONFIGURATION));
            paths.find(|path| self.includes.files.exists(path))
        };
        self.configuration.get_or_init(find).as_deref()
    }

    /// The folders around the source, from the innermost to the project's root.
    fn folders(&self) -> impl Iterator<Item = &RelPath> {
        std::iter::successors(Some(self.source.folder()), |folder| {
            if folder.is_empty() {
                None
            } else {
                Some(folder.folder())
            }
        })
    }

    /// The path from the project's root of the file that the source calls `name`.
    pub(in crate::format) fn path_of(&self, name: &str) -> RelPathBuf {
        if !name.starts_with('/') {
            return self.source.folder().join(name);
        }
        if let Some(configuration) = self.configuration() {
            return configuration.folder().join(name);
        }
        let has_file = |folder: &&RelPath| {
            let mut paths = DOCUMENT_EXTENSIONS
                .iter()
                .map(|end| folder.join(&format!("{name}{end}")));
            paths.any(|path| self.includes.files.exists(&path))
        };
        self.folders()
            .find(has_file)
            .unwrap_or(self.source.folder())
            .join(name)
    }

    /// The target of a link to `name`, as seen from the source.
    pub(in crate::format) fn link_target(&self, name: &str) -> String {
        if !name.starts_with('/') || name.starts_with("//") {
            return name.to_owned();
        }
        self.path_of(name)
            .relative_to(self.source.folder())
            .as_str()
            .to_owned()
    }

    pub(in crate::format) fn image_target(&self, name: &str) -> String {
        if let Some(stem) = name.strip_suffix('*') {
            for extension in IMAGE_EXTENSIONS {
                let name = format!("{stem}{extension}");
                if self.includes.files.exists(&self.path_of(&name)) {
                    return self.link_target(&name);
                }
            }
        }
        self.link_target(name)
    }
}
