//! The address and date of a source that `beleg add` saved. They stand in a small file beside the
//! source, so that the source itself stays as the server sent it.

use std::fs;

use diagnostic::{Diagnostic, Result, text::decode, yaml};
use evidence::{Style, Text, TextBuilder};
use project::{RelPath, RelPathBuf};
use serde::Deserialize;
use sources::{document::Fact, frontmatter::scalar};

use crate::settings::Project;

/// The file is named like its source, with this after the source's extension.
pub(super) const SUFFIX: &str = ".origin";

/// Where and when a source was downloaded.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct DownloadRecord {
    pub(crate) url: String,
    pub(crate) retrieved: String,
}

/// The file that holds the origin of `source`.
pub(crate) fn file_of(source: &RelPath) -> RelPathBuf {
    format!("{source}{SUFFIX}").into()
}

impl DownloadRecord {
    /// The record of `source`, if it has one. A symbolic link is none, since it could lead anywhere.
    pub(super) fn read(project: &Project, source: &RelPath) -> Result<Option<Self>> {
        let file = file_of(source);
        let path = project.root.join(&file);
        if !path
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
        {
            return Ok(None);
        }
        let bytes = fs::read(path).map_err(|cause| Diagnostic::io("read", &file, &cause))?;
        let record = decode(&bytes).and_then(|text| yaml::parse(&text));
        record.map(Some).map_err(|error| error.in_file(&file))
    }

    pub(crate) fn to_yaml(&self) -> String {
        format!(
            "url: {}\nretrieved: {}\n",
            scalar(&self.url),
            scalar(&self.retrieved)
        )
    }

    /// The facts that the source's page shows.
    pub(super) fn facts(&self) -> Vec<Fact> {
        let link = Style::Link(self.url.clone());
        let mut address = TextBuilder::default();
        address.open(link.clone());
        address.push(&self.url, 1);
        address.close(&link);
        let fields = [
            ("Address", address.finish()),
            ("Retrieved", Text::from_plain(&self.retrieved)),
        ];
        fields
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(key, value)| Fact {
                key: key.to_owned(),
                value,
            })
            .collect()
    }
}
