//! Applies a model's edits in memory. The repository's own files are never changed.

use std::{collections::BTreeMap, path::Path};

use model::Fault;
use similar::TextDiff;

use crate::{
    journal::Edit,
    repository::{Content, Refusal, Repository},
};

/// The files that a patch changes, by path.
pub(crate) type PatchedFiles = BTreeMap<String, PatchedFile>;

pub(crate) struct PatchedFile {
    /// The text in the repository, or `None` if the patch makes the file.
    before: Option<String>,
    pub(super) after: String,
}

/// Why an edit does not apply.
struct EditFault {
    /// The edit's field that is wrong.
    field: &'static str,
    message: String,
}

impl EditFault {
    fn new(field: &'static str, message: impl ToString) -> Self {
        Self {
            field,
            message: message.to_string(),
        }
    }
}

/// Applies the edits in order, so a later one sees the result of an earlier one.
pub(crate) fn apply(repository: &Repository, edits: &[Edit]) -> Result<PatchedFiles, Fault> {
    let mut files = PatchedFiles::new();
    for (index, edit) in edits.iter().enumerate() {
        if let Err(EditFault { field, message }) = apply_edit(repository, edit, &mut files) {
            return Err(Fault::new(format!("/next/patch/{index}/{field}"), message));
        }
    }
    Ok(files)
}

/// The patch as a unified diff that `git apply` takes.
pub(crate) fn diff(files: &PatchedFiles) -> String {
    let mut diff = String::new();
    for (path, file) in files {
        let old_name = match file.before {
            Some(_) => format!("a/{path}"),
            None => "/dev/null".to_owned(),
        };
        let lines = TextDiff::from_lines(file.before.as_deref().unwrap_or_default(), &file.after);
        diff += &lines
            .unified_diff()
            .header(&old_name, &format!("b/{path}"))
            .to_string();
    }
    diff
}

fn apply_edit(
    repository: &Repository,
    edit: &Edit,
    files: &mut PatchedFiles,
) -> Result<(), EditFault> {
    let path = repository
        .check_path_to_change(Path::new(&edit.path))
        .map_err(|refusal| EditFault::new("path", refusal))?;
    let clashes = files
        .keys()
        .any(|other| one_lies_inside_the_other(&path, other));
    if clashes || path.contains(char::is_control) {
        return Err(EditFault::new("path", "no file can have this path"));
    }
    if edit.old == edit.new {
        return Err(EditFault::new(
            "new",
            "changes nothing; a new file needs some text",
        ));
    }
    let mut file = match files.remove(&path) {
        Some(file) => file,
        None => load(repository, &path, edit).map_err(|cause| EditFault::new("path", cause))?,
    };
    let old = with_line_ends_of(&file.after, &edit.old);
    let new = with_line_ends_of(&file.after, &edit.new);
    check_stands_once(&old, &file.after).map_err(|problem| EditFault::new("old", problem))?;
    file.after = file.after.replacen(&old, &new, 1);
    files.insert(path, file);
    Ok(())
}

/// Empty text stands exactly once in an empty file, which is how an edit makes a new one.
fn check_stands_once(old: &str, file_text: &str) -> Result<(), &'static str> {
    match file_text.matches(old).count() {
        1 => Ok(()),
        0 => Err(
            "is not in the file; copy it exactly, with its indentation and without line \
            numbers",
        ),
        _ => Err("stands in the file more than once; take in the lines around it"),
    }
}

/// Whether one of two files would have to be a folder for the other to exist.
fn one_lies_inside_the_other(first: &str, second: &str) -> bool {
    first != second
        && (Path::new(first).starts_with(second) || Path::new(second).starts_with(first))
}

/// Gives `lines` the line ends of `file_text`. The tools never show a model carriage returns.
fn with_line_ends_of(file_text: &str, lines: &str) -> String {
    if file_text.contains("\r\n") && !lines.contains('\r') {
        lines.replace('\n', "\r\n")
    } else {
        lines.to_owned()
    }
}

/// The file as it is before its first edit, or the reason why it cannot be patched.
fn load(repository: &Repository, path: &str, edit: &Edit) -> Result<PatchedFile, String> {
    let parts: Vec<_> = Path::new(path)
        .ancestors()
        .map(|part| repository.root().join(part))
        .collect();
    // The patch is later written into a copy of the repository, which a link could lead out of.
    if parts.iter().any(|part| part.is_symlink()) {
        return Err("the path holds a symbolic link; name the file itself".to_owned());
    }
    if parts.iter().skip(1).any(|folder| folder.is_file()) {
        return Err("a file stands where the path needs a folder".to_owned());
    }
    match repository.read(path) {
        Ok(Content::Text(text)) if !text.contains(char::REPLACEMENT_CHARACTER) => Ok(PatchedFile {
            before: Some(text.clone()),
            after: text,
        }),
        Ok(_) => {
            Err("the file is binary, too large or not UTF-8, and cannot be patched".to_owned())
        }
        Err(Refusal::Missing) if edit.old.is_empty() => Ok(PatchedFile {
            before: None,
            after: String::new(),
        }),
        Err(refusal) => Err(refusal.to_string()),
    }
}
