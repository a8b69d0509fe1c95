//! Works out the effects of a tool call without running it.

use std::{cell::OnceCell, rc::Rc};

use crate::{
    effects::{Access, Effects, Manner, SearchRun, Statement, Use},
    event::{Action, Call, Event},
    patch, shell, sql,
    surroundings::Surroundings,
};

/// Each file costs a look at the disk, so a call that names more is reported as not analysed.
const MAX_FILES: usize = 10_000;

/// The effects of the event's call. Prompts and answers have none.
pub(crate) fn effects_of_event(event: &Event, around: &Surroundings<'_>) -> Effects {
    match event {
        Event::Call(call) | Event::Result { call, .. } => effects_of_call(call, around),
        Event::Prompt { .. } | Event::Stop { .. } => Effects::default(),
    }
}

pub(crate) fn effects_of_call(call: &Call, around: &Surroundings<'_>) -> Effects {
    let details = &call.details;
    let manner = match &details.replaced {
        _ if details.replaces_files => Manner::Replaces,
        Some(old) if old.is_empty() => Manner::Adds,
        Some(old) => Manner::Edits(old.as_str().into()),
        None if matches!(call.action, Action::Write { .. }) => Manner::Replaces,
        None => Manner::Changes,
    };
    let new_access = |kind, path: &str, text: Option<&str>| {
        // Some hosts' file tools know `~`, so it is taken to mean the home folder in all.
        let path = call.folder.join(around.expand_home(path));
        Access {
            text: text.map(Rc::from),
            manner: manner.clone(),
            ..Access::new(kind, &path, around)
        }
    };
    let mut effects = Effects::default();
    match &call.action {
        Action::Shell {
            line,
            in_background,
        } => {
            effects = shell::analyse(line, &call.folder, around);
            // Many commands read the same in both shells, so the line is judged all the same.
            if call.tool.eq_ignore_ascii_case("powershell") {
                effects.doubts = vec![shell::POWERSHELL_DOUBT.to_owned()];
            }
            // A tool that does not wait reports success whatever the line does.
            if *in_background {
                effects.last_success = None;
            }
            return effects;
        }
        Action::Read { path } => effects.accesses.push(new_access(Use::Read, path, None)),
        Action::Write { path, text } | Action::Edit { path, text } => {
            effects
                .accesses
                .push(new_access(Use::Write, path, Some(text)));
        }
        Action::Patch { text } => {
            for change in patch::file_changes(text).iter().take(MAX_FILES + 1) {
                let mut access = new_access(change.kind, &change.path, Some(&change.added));
                access.manner = change.manner();
                effects.accesses.push(access);
            }
        }
        Action::Other { kind, paths, text } => {
            for path in paths.iter().take(MAX_FILES + 1) {
                let mut access = new_access(*kind, path, text.as_deref());
                // The path may be a folder that the tool searches or removes.
                access.is_recursive = true;
                effects.accesses.push(access);
            }
        }
    }
    let statements = details
        .queries
        .iter()
        .flat_map(|query| sql::statements(query));
    effects
        .statements
        .extend(statements.map(|text| Statement { text, step: 0 }));
    if let Some(mut search) = details.search.clone() {
        for folder in &mut search.folders {
            *folder = around.resolve(
                &call
                    .folder
                    .join(around.expand_home(&folder.to_string_lossy())),
            );
        }
        effects.searches.push(SearchRun {
            search,
            step: 0,
            way_to_exclude: "search a narrower folder, or only some kinds of file",
            files: OnceCell::new(),
        });
    }
    if effects.accesses.len() > MAX_FILES {
        effects.doubts.push("it names too many files".to_owned());
    }
    effects
}
