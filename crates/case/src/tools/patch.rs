//! A model's edits, applied in memory.

use std::{collections::BTreeMap, path::Path};

use model::Fault;
use similar::TextDiff;

use crate::{Content, Edit, Refusal, Repository};

/// By path: the text before, if there was a file, and after.
pub(crate) type Patched = BTreeMap<String, (Option<String>, String)>;

pub(crate) fn apply(repository: &Repository, edits: &[Edit]) -> Result<Patched, Fault> {
    let mut files = Patched::new();
    for (index, edit) in edits.iter().enumerate() {
        let fault =
            |key: &str, message: &str| Fault::new(format!("/next/patch/{index}/{key}"), message);
        let path = repository
            .admit_change(Path::new(&edit.path))
            .map_err(|refusal| fault("path", &refusal.to_string()))?;
        let lies_in_a_new_file = |other: &String| {
            *other != path
                && (Path::new(&path).starts_with(other) || Path::new(other).starts_with(&path))
        };
        if path.contains(char::is_control) || files.keys().any(lies_in_a_new_file) {
            return Err(fault("path", "no file can have this path"));
        }
        if edit.old == edit.new {
            return Err(fault("new", "changes nothing; a new file needs some text"));
        }
        let (before, text) = match files.remove(&path) {
            Some(known) => known,
            None => original(repository, &path, edit).map_err(|cause| fault("path", &cause))?,
        };
        // Models never see carriage returns.
        let ends = |lines: &str| {
            if text.contains("\r\n") && !lines.contains('\r') {
                lines.replace('\n', "\r\n")
            } else {
                lines.to_owned()
            }
        };
        let (old, new) = (ends(&edit.old), ends(&edit.new));
        match text.matches(&old).count() {
            1 => files.insert(path, (before, text.replacen(&old, &new, 1))),
            0 => {
                return Err(fault(
                    "old",
                    "is not in the file; copy it exactly, with its indentation and without line numbers",
                ));
            }
            _ => {
                return Err(fault(
                    "old",
                    "stands in the file more than once; take in the lines around it",
                ));
            }
        };
    }
    Ok(files)
}

fn original(
    repository: &Repository,
    path: &str,
    edit: &Edit,
) -> Result<(Option<String>, String), String> {
    // The copy that a patch is written to must not be left through a link.
    let mut folders = Path::new(path)
        .ancestors()
        .map(|part| repository.root().join(part));
    if folders.any(|part| part.is_symlink()) {
        return Err("the path holds a symbolic link; name the file itself".to_owned());
    }
    if Path::new(path)
        .ancestors()
        .skip(1)
        .any(|folder| repository.root().join(folder).is_file())
    {
        return Err("a file stands where the path needs a folder".to_owned());
    }
    match repository.read(path) {
        Ok(Content::Text(text)) if !text.contains('\u{FFFD}') => Ok((Some(text.clone()), text)),
        Ok(_) => {
            Err("the file is binary, too large or not UTF-8, and cannot be patched".to_owned())
        }
        Err(Refusal::Missing) if edit.old.is_empty() => Ok((None, String::new())),
        Err(refusal) => Err(refusal.to_string()),
    }
}

/// In the form that `git apply` takes.
pub(crate) fn diff(files: &Patched) -> String {
    let of_file = |(path, (before, after)): (&String, &(Option<String>, String))| {
        let old_name = if before.is_some() {
            format!("a/{path}")
        } else {
            "/dev/null".to_owned()
        };
        let lines = TextDiff::from_lines(before.as_deref().unwrap_or_default(), after);
        lines
            .unified_diff()
            .header(&old_name, &format!("b/{path}"))
            .to_string()
    };
    files.iter().map(of_file).collect()
}
