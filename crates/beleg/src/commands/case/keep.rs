//! The commands that take a case elsewhere: into a file, into another checkout, or into the wiki.

use std::{fs, path::Path};

use case::{FILED_AS, Folder, Record, Standing};
use diagnostic::{Diagnostic, Result};
use serde_json::json;

use super::show::view;
use crate::{Outcome, commands::replace_file, desk::Desk, terminal::Terminal};

const MAX_EXPORT_BYTES: u64 = 512 << 20;

pub(super) fn export(
    desk: &Desk,
    folder: &Folder,
    file: &Path,
    terminal: &Terminal,
) -> Result<Outcome> {
    if file == "-" {
        let export = Record::of(folder)?.write();
        terminal.show_file(&json!({"case": folder.id, "export": export}), &export);
        return Ok(Outcome::Done);
    }
    let path = desk.absolute(file);
    if path.metadata().is_ok_and(|file| file.len() > 0)
        && !read_export(desk, file).is_ok_and(|other| other.id == folder.id)
    {
        return Err(
            Diagnostic::error("file-exists", "it exists, and is no export of this case")
                .in_file(file.display())
                .with_hint("name another file"),
        );
    }
    replace_file(&path, &Record::of(folder)?.write())
        .map_err(|cause| Diagnostic::io("write", file.display(), &cause))?;
    let file = file.display().to_string();
    terminal.show(&json!({"case": folder.id, "file": file}), || {
        vec![format!("Wrote the case {} to {file}.", folder.id)]
    });
    Ok(Outcome::Done)
}

pub(super) fn import(desk: &Desk, file: &Path, terminal: &Terminal) -> Result<Outcome> {
    let folder = desk.cases.import(&read_export(desk, file)?)?;
    let (state, id) = (folder.state()?, &folder.id);
    let drift = state.drift(&desk.repository);
    terminal.report(drift.as_slice());
    let mut result = view(&folder, &state)?;
    result["diagnostics"] = json!(drift.as_slice());
    terminal.show(&result, || {
        let command = state
            .opening
            .repro
            .iter()
            .filter(|_| state.standing() != Standing::Closed)
            .map(|repro| format!("Going on with it runs: {}", repro.command));
        [format!(
            "Imported the case {id}, which is {}",
            state.summary(id)
        )]
        .into_iter()
        .chain(command)
        .collect()
    });
    Ok(Outcome::Done)
}

pub(super) fn read_export(desk: &Desk, file: &Path) -> Result<Record> {
    let (path, failed) = (desk.absolute(file), |cause| {
        Diagnostic::io("read", file.display(), &cause)
    });
    if path.metadata().map_err(failed)?.len() > MAX_EXPORT_BYTES {
        return Err(Diagnostic::error(
            "too-large",
            format!("an export may have up to {} MiB", MAX_EXPORT_BYTES >> 20),
        )
        .in_file(file.display()));
    }
    Record::read(&fs::read(path).map_err(failed)?).map_err(|error| error.in_file(file.display()))
}

pub(super) fn file(
    desk: &Desk,
    folder: &Folder,
    force: bool,
    terminal: &Terminal,
) -> Result<Outcome> {
    let (text, project) = (
        Record::of(folder)?.report(true)?.markdown(),
        &desk.workspace.project,
    );
    let (sources, is_read) = wiki::compile::source_folder(project)?;
    let path = project
        .root()
        .join(&sources)
        .join(format!("{FILED_AS}{}.md", folder.id));
    let name = project.relative(&path);
    if !force && fs::read(&path).is_ok_and(|earlier| earlier != text.as_bytes()) {
        return Err(
            Diagnostic::error("file-exists", "it holds another report of this case")
                .in_file(name)
                .with_hint("pass --force to replace it"),
        );
    }
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| fs::write(&path, text))
        .map_err(|cause| Diagnostic::io("write", &name, &cause))?;
    if folder.state()?.standing() != Standing::Closed {
        terminal.report(&[Diagnostic::warning(
            "case-open",
            "the case is not closed, so its report names no cause",
        )
        .in_file(&name)]);
    }
    terminal.show(&json!({"case": folder.id, "file": name}), || {
        let argument = if is_read {
            String::new()
        } else {
            format!(" {sources}")
        };
        vec![format!(
            "Wrote {name}; `beleg compile{argument}` adds it to the wiki."
        )]
    });
    Ok(Outcome::Done)
}
