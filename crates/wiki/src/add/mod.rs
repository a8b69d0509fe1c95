//! Saves a web page or a document from the web among the sources, with its address and date.

mod address;
mod download;
mod network;

use std::{fs, time::Duration};

use diagnostic::{Diagnostic, Result};
use jiff::Timestamp;
use project::{RelPath, RelPathBuf, atomic, link};
use serde::Serialize;
use sources::{
    format::{self, Format},
    slug::slug,
};

use self::{address::WebAddress, download::Download};
use crate::{
    compile::{self, source_folder},
    corpus::origin::{self, DownloadRecord},
    settings::Project,
};

/// The extension for each media type that tells what a file is.
const EXTENSIONS: &[(&str, &str)] = &[
    ("text/html", "html"),
    ("application/xhtml+xml", "html"),
    ("application/pdf", "pdf"),
    ("text/markdown", "md"),
    ("text/x-markdown", "md"),
    ("text/x-rst", "rst"),
    ("text/asciidoc", "adoc"),
    ("text/csv", "csv"),
    ("application/x-ipynb+json", "ipynb"),
    (
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "docx",
    ),
    (
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        "pptx",
    ),
    (
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "xlsx",
    ),
];

/// What the user asks to have saved.
pub struct Request<'a> {
    /// An HTTP or HTTPS address.
    pub url: &'a str,
    /// The file to write, from the project's root. Without one, the address names the file.
    pub file: Option<String>,
    /// Whether a file that exists may be replaced.
    pub overwrite: bool,
    /// How long the whole download may take.
    pub timeout: Duration,
    /// The time whose day is stored.
    pub now: Timestamp,
}

/// A source that was saved.
#[derive(Debug, Serialize)]
pub struct Added {
    /// The file, from the project's root.
    pub file: String,
    /// The address as it is stored, without credentials.
    pub url: String,
    /// The day of the download.
    pub retrieved: String,
    /// The file's size.
    pub bytes: usize,
    /// Whether the next compile reads the file without being told to.
    pub is_source: bool,
}

/// Downloads a document and saves it.
pub fn add(project: &Project, request: &Request<'_>) -> Result<Added> {
    let address = WebAddress::parse(request.url)?;
    let named = request.file.as_deref().map(RelPathBuf::from);
    // Whatever is wrong with a named file is said before the download.
    if let Some(file) = &named {
        check_destination(project, file, request.overwrite)?;
    }
    let url = address.without_credentials();
    let download = download::get(&address, request.timeout).map_err(|error| error.in_file(&url))?;
    let file = match named {
        Some(file) => file,
        None => {
            let name = file_name(&address, &download).map_err(|error| error.in_file(&url))?;
            source_folder(project)?.path.join(&name)
        }
    };
    check_destination(project, &file, request.overwrite)?;

    let bytes = download.into_file_content();
    let origin = DownloadRecord {
        url,
        retrieved: request.now.strftime("%Y-%m-%d").to_string(),
    };
    save(project, &file, &bytes)?;
    save(
        project,
        &origin::file_of(&file),
        origin.to_yaml().as_bytes(),
    )?;
    Ok(Added {
        is_source: compile::would_read(project, &file),
        file: file.into(),
        url: origin.url,
        retrieved: origin.retrieved,
        bytes: bytes.len(),
    })
}

fn check_destination(project: &Project, file: &RelPath, may_overwrite: bool) -> Result<()> {
    if file.leads_up() || file.is_within(project.wiki_path()) {
        let message = "a source must be saved inside the project and outside the wiki";
        return Err(Diagnostic::error("invalid-path", message).in_file(file));
    }
    if Format::of(file).is_none() {
        return Err(sources::file::unknown_format(file));
    }
    if !may_overwrite && project.root.join(file).symlink_metadata().is_ok() {
        return Err(Diagnostic::error("file-exists", "it exists already")
            .in_file(file)
            .with_hint("replace it with `--force`, or name another file with `--output`"));
    }
    Ok(())
}

/// A name from the last part of the address's path, or else from its host. The server has no say
/// in it, apart from the extension.
fn file_name(address: &WebAddress, download: &Download) -> Result<String> {
    // What follows a semicolon is a parameter, which may be a session's id.
    let path = address.path().split(';').next().unwrap_or_default();
    let path = link::to_path(path.trim_end_matches('/'));
    let own_extension = path.extension().map(str::to_ascii_lowercase);
    let own_extension = own_extension.filter(|extension| Format::of_kind(extension).is_some());
    let stated = EXTENSIONS
        .iter()
        .find(|(media_type, _)| *media_type == download.media_type);
    // Servers call many formats plain text or plain bytes, and then the address knows better.
    let extension = match (stated, &own_extension) {
        (Some((_, extension)), _) => extension,
        (None, Some(extension)) => extension.as_str(),
        (None, None) if download.media_type == "text/plain" => "txt",
        (None, None) => {
            let message = format!(
                "beleg cannot read a file of the type `{}`",
                download.media_type
            );
            let hint = format!(
                "if it is {}, give it a name that says so with `--output`",
                format::names()
            );
            return Err(Diagnostic::error("unknown-format", message).with_hint(hint));
        }
    };
    let last_part = if own_extension.is_some() {
        path.stem()
    } else {
        path.file_name()
    };
    let stem = match last_part {
        "" | "index" => match path.folder().file_name() {
            "" => address.host(),
            folder => folder,
        },
        stem => stem,
    };
    Ok(format!("{}.{extension}", slug(stem)))
}

fn save(project: &Project, file: &RelPath, bytes: &[u8]) -> Result<()> {
    let cannot_write = |cause| Diagnostic::io("write", file, &cause);
    fs::create_dir_all(project.root.join(file.folder())).map_err(cannot_write)?;
    atomic::write(&project.root.join(file), bytes).map_err(cannot_write)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_names_the_file_and_the_media_type_its_format() {
        for (url, media_type, name) in [
            (
                "https://a.example/news/New%20Ramp?id=4",
                "text/html",
                "new-ramp.html",
            ),
            (
                "https://a.example/blob/main/guide.md",
                "text/html",
                "guide.html",
            ),
            ("https://a.example/raw/guide.MD", "text/plain", "guide.md"),
            (
                "https://a.example/pdf/2031.04521v1",
                "application/pdf",
                "2031-04521v1.pdf",
            ),
            (
                "https://a.example/fares/index.html",
                "text/html",
                "fares.html",
            ),
            (
                "https://a.example/page.html;jsessionid=7",
                "text/html",
                "page.html",
            ),
            ("https://a.example/", "text/html", "a-example.html"),
            (
                "https://a.example/..%2F..%2Fpasswd",
                "text/plain",
                "passwd.txt",
            ),
        ] {
            let download = Download {
                media_type: media_type.to_owned(),
                ..Download::default()
            };
            assert_eq!(
                file_name(&WebAddress::parse(url).unwrap(), &download).unwrap(),
                name
            );
        }
    }
}
