//! Plays an example that states a session: what has happened before, and the state of git.

use std::path::Path;

use serde_json::{Value, json};

use crate::{
    analysis::effects_of_event,
    contract::{Contract, Policy, written::Scene},
    event::{Call, Event},
    host::{Abilities, read_call},
    judge::{BRANCH, Judge, staged_statement},
    session::Session,
    surroundings::Surroundings,
};

/// The scene's event in a few words.
pub(super) fn describe(scene: &Scene) -> String {
    scene.events().cloned().collect()
}

/// What `contract` objects to in the scene's event, in words.
pub(super) fn play(
    scene: &Scene,
    contract: &Contract,
    policy: &Policy,
    around: &Surroundings<'_>,
) -> Option<String> {
    let judge = Judge {
        policy,
        around,
        abilities: Abilities::ALL,
        errors: &[],
    };
    let folder = around.root.join(&scene.folder);
    let mut session = Session::default();
    for line in &scene.before {
        let call = Call::shell(line, folder.clone());
        let succeeded = Some(true);
        for event in [Event::Call(call.clone()), Event::Result { call, succeeded }] {
            judge.judge(&event, &effects_of_event(&event, around), &mut session);
        }
    }
    let event = match event_of(scene, &folder) {
        Ok(event) => event,
        Err(cause) => return Some(format!("nothing, since {cause}")),
    };
    let effects = effects_of_event(&event, around);
    effects.observations.ask(BRANCH, || scene.branch.clone());
    if let Some(files) = contract.when.as_ref().and_then(|when| when.staged.as_ref()) {
        let is_staged = |file: &String| files.contains(&around.root.join(file), around);
        effects.observations.holds(&staged_statement(files), || {
            scene.staged.iter().any(is_staged)
        });
    }
    let findings = judge.judge(&event, &effects, &mut session).findings;
    let own = findings
        .into_iter()
        .find(|finding| finding.contract == contract.id)?;
    Some(own.matched)
}

fn event_of(scene: &Scene, folder: &Path) -> Result<Event, String> {
    let (tool, input) = if let Some(line) = &scene.run {
        ("shell", json!({ "command": line }))
    } else if let Some(path) = &scene.write {
        ("write", json!({ "path": path, "content": scene.new }))
    } else if let Some(path) = &scene.edit {
        // An edit that replaces nothing would make a new file.
        let old = if scene.old.is_empty() {
            "\n"
        } else {
            &scene.old
        };
        (
            "edit",
            json!({ "path": path, "old_string": old, "new_string": scene.new }),
        )
    } else if let Some(tool) = &scene.tool {
        (tool.as_str(), Value::Object(scene.input.clone()))
    } else {
        return Ok(Event::Stop {
            answer: scene.answer.clone().unwrap_or_default(),
        });
    };
    read_call(tool, String::new(), input, folder).map(Event::Call)
}
