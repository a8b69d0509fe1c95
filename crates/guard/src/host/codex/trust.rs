//! Whether Codex trusts the hook. It skips a hook until the user has trusted both the folder and
//! the hook itself, and again after the hook has changed.

use std::{fs, path::Path, process::Command};

use diagnostic::Diagnostic;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item};

use super::{CONFIG_FILE, FOLDER, NAME, SPEC, user_folder};
use crate::{
    host::spec::{HookPlace, Scope, hook_skipped},
    probe,
    surroundings::Surroundings,
};

const HOW_TO_TRUST: &str = "start `codex` here, and trust the folder and the hooks";

/// What the user's and the project's `config.toml` show.
pub(super) fn find_gaps(place: &HookPlace<'_>) -> Vec<Diagnostic> {
    let root = place.around.root;
    let user_config = read_config(&user_folder(&place.around));
    let project_config = read_config(&root.join(FOLDER));
    let mut found = Vec::new();
    if turns_hooks_off(&user_config) || turns_hooks_off(&project_config) {
        let gap = hook_skipped("`features.hooks` is false in its config.toml");
        found.push(gap.with_hint("remove that line"));
    }
    if place.scope != Scope::User && !trusts_folder(&user_config, root) {
        let gap = hook_skipped("this folder is not trusted, so its hooks are skipped");
        found.push(gap.with_hint(HOW_TO_TRUST));
    }
    if !has_reviewed_hooks(&user_config, place.file) {
        let gap = hook_skipped("the hooks are not trusted, so `codex exec` skips them");
        found.push(gap.with_hint(HOW_TO_TRUST));
    }
    found
}

/// Codex trusts a hook by a hash of it, so only Codex can tell whether that trust still holds.
pub(super) fn ask_codex(around: &Surroundings<'_>) -> Option<Diagnostic> {
    let Some(listing) = list_hooks(around) else {
        let message = "Codex could not be asked whether it still trusts the hooks";
        return Some(Diagnostic::warning("hook-unchecked", message));
    };
    let ending = format!(" guard hook {NAME}");
    let hooks = listing["data"][0]["hooks"].as_array().into_iter().flatten();
    let own_hooks: Vec<&Value> = hooks
        .filter(|hook| {
            hook["command"]
                .as_str()
                .unwrap_or_default()
                .ends_with(&ending)
        })
        .collect();
    let all_run = own_hooks
        .iter()
        .all(|hook| hook["enabled"] == true && hook["trustStatus"] == "trusted");
    if all_run && !own_hooks.is_empty() {
        return None;
    }
    let gap =
        hook_skipped("Codex says that a hook is disabled, or has changed since it was trusted");
    Some(gap.with_hint("start `codex` here, and review the hooks"))
}

fn list_hooks(around: &Surroundings<'_>) -> Option<Value> {
    let mut command = Command::new(around.find_program(SPEC.program)?);
    command.arg("app-server");
    let parameters = json!({ "cwds": [around.root.to_string_lossy()] });
    probe::call_server(command, "initialized", "hooks/list", parameters)
}

/// The configuration in `folder`, which is empty if the file is missing or broken.
fn read_config(folder: &Path) -> DocumentMut {
    let text = fs::read_to_string(folder.join(CONFIG_FILE)).unwrap_or_default();
    text.parse().unwrap_or_default()
}

fn setting<'a>(config: &'a DocumentMut, keys: &[&str]) -> Option<&'a Item> {
    let mut item = config.as_item();
    for key in keys {
        item = item.get(key)?;
    }
    Some(item)
}

fn turns_hooks_off(config: &DocumentMut) -> bool {
    setting(config, &["features", "hooks"]).and_then(Item::as_bool) == Some(false)
}

fn trusts_folder(config: &DocumentMut, folder: &Path) -> bool {
    let level = setting(
        config,
        &["projects", &folder.to_string_lossy(), "trust_level"],
    );
    level.and_then(Item::as_str) == Some("trusted")
}

/// Codex keeps a state for each hook that the user has reviewed, under `FILE:EVENT:POSITION`.
fn has_reviewed_hooks(config: &DocumentMut, hook_file: &Path) -> bool {
    let Some(states) = setting(config, &["hooks", "state"]).and_then(Item::as_table_like) else {
        return false;
    };
    let prefix = format!("{}:pre_tool_use:", hook_file.display());
    states.iter().any(|(key, _)| key.starts_with(&prefix))
}
