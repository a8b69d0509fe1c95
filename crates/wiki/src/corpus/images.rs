//! Finds the files of a document's images.

use project::{RelPath, RelPathBuf, link};
use sources::{document::Document, format::ProjectFiles};

/// The kinds of image that browsers and Markdown viewers show.
const EXTENSIONS: &[&str] = &["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"];

/// Where site generators keep the files that a target such as `/img/a.png` means.
const PUBLISHED_FOLDERS: &[&str] = &["", "static", "public"];

/// Makes each image's target the path of its file from the project's root, and drops the images
/// that have no usable file. So a page never loads anything from another server.
pub(super) fn resolve(document: &mut Document, source: &RelPath, files: &dyn ProjectFiles) {
    for section in &mut document.sections {
        section
            .images
            .retain_mut(|image| match find(&image.target, source, files) {
                Some(file) => {
                    image.target = file.into();
                    true
                }
                None => false,
            });
    }
    document
        .sections
        .retain(|section| !section.passages.is_empty() || !section.images.is_empty());
}

pub(crate) fn is_image(file: &RelPath) -> bool {
    let extension = file.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
}

fn find(target: &str, source: &RelPath, files: &dyn ProjectFiles) -> Option<RelPathBuf> {
    if link::is_url(target) || target.starts_with("//") {
        return None;
    }
    let path = link::to_path(target);
    if !is_image(&path) {
        return None;
    }
    if path.starts_with('/') {
        return find_published(&path, source, files);
    }
    let beside_source = source.folder().join(&path);
    if files.exists(&beside_source) {
        Some(beside_source)
    } else if path.contains('/') {
        None
    } else {
        files.find_by_name(&path)
    }
}

/// A site's root may be any folder above the source, so the nearest one that has the file counts.
fn find_published(
    path: &RelPath,
    source: &RelPath,
    files: &dyn ProjectFiles,
) -> Option<RelPathBuf> {
    let mut folder = source;
    while !folder.is_empty() {
        folder = folder.folder();
        for published in PUBLISHED_FOLDERS {
            let file = folder.join(published).join(path);
            if files.exists(&file) {
                return Some(file);
            }
        }
    }
    None
}
