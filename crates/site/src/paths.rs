//! Relative paths with forward slashes: the only kind that reaches a page or the lock.

use std::path::{Component, Path};

use percent_encoding::percent_decode_str;

/// Whether `path` only leads down from where it starts.
pub(crate) fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}

pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn without_extension(path: &str) -> &str {
    &path[..path.len() - file_name(path).len() + stem(path).len()]
}

/// `path` as seen from where `folder` is seen, with `.` and `..` resolved as far as they can be.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The way from `folder` to `target`. Both start at one place, which `folder` does not leave.
pub(crate) fn from_folder(folder: &str, target: &str) -> String {
    relative(Path::new(folder), Path::new(target))
}

/// The way from `base` to `target`, which are both absolute or both start at one place.
pub(crate) fn relative(base: &Path, target: &Path) -> String {
    let shared = base
        .components()
        .zip(target.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> = up
        .chain(target.components().skip(shared))
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    parts.join("/")
}

/// A path as the target of a Markdown link. Letters of any script stay readable.
pub(crate) fn to_link(path: &str) -> String {
    percent_encode(path, "-._~/+,=@")
}

/// Encodes all but letters, digits and the `kept` signs.
pub(crate) fn percent_encode(text: &str, kept: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_alphanumeric() || kept.contains(character) {
            encoded.push(character);
        } else {
            encoded.extend(
                character
                    .encode_utf8(&mut [0; 4])
                    .bytes()
                    .map(percent_encoding::percent_encode_byte),
            );
        }
    }
    encoded
}

/// The path that a link's target names, without query and fragment.
pub(crate) fn from_link(target: &str) -> String {
    let path = target.split(['#', '?']).next().unwrap_or_default();
    percent_decode_str(path).decode_utf8_lossy().into_owned()
}

/// Whether a link's target starts with a scheme, such as `https:`.
pub(crate) fn is_url(target: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    target
        .split_once(':')
        .is_some_and(|(scheme, _)| is_scheme(scheme))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_leads_back_to_its_target() {
        for (folder, target) in [
            ("wiki", "raw/a.md"),
            ("docs/wiki/x", "docs/a.md"),
            ("wiki", "../out/a.md"),
        ] {
            assert_eq!(join(folder, &from_folder(folder, target)), target);
        }
    }

    #[test]
    fn any_file_name_survives_a_link() {
        let name = "../a b/<script>(1) \"ü\": #2?%20\n.md";
        assert_eq!(
            to_link(name),
            "../a%20b/%3Cscript%3E%281%29%20%22ü%22%3A%20%232%3F%2520%0A.md"
        );
        assert_eq!(from_link(&to_link(name)), name);
    }
}
