//! Checks for the ways in which more than one host can skip a registered hook.

use std::{fs, path::Path};

use diagnostic::Diagnostic;

use super::json_settings::read_json;
use crate::{
    host::spec::{HostSpec, hook_skipped},
    surroundings::Surroundings,
};

/// The files in the home folder in which people define aliases.
const SHELL_FILES: [&str; 5] = [
    ".bashrc",
    ".bash_aliases",
    ".zshrc",
    ".profile",
    ".config/fish/config.fish",
];

/// Whether a variable is set to a value that means "yes".
pub(crate) fn is_switched_on(around: &Surroundings<'_>, variable: &str) -> bool {
    let value = around.machine.variable(variable).unwrap_or_default();
    !matches!(value.as_str(), "" | "0" | "false")
}

/// An error if `variable`, which turns the host's hooks off, is set.
pub(crate) fn disabling_variable(around: &Surroundings<'_>, variable: &str) -> Option<Diagnostic> {
    if !is_switched_on(around, variable) {
        return None;
    }
    let reason = format!("{variable} is set, which turns hooks off");
    Some(hook_skipped(reason).with_hint("unset it"))
}

/// A warning for each of the user's shell files that starts the host with `flag`.
pub(crate) fn aliases_with_flag(
    around: &Surroundings<'_>,
    host: &HostSpec,
    flag: &str,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for file in SHELL_FILES {
        let text = fs::read_to_string(around.home.join(file)).unwrap_or_default();
        let mut commands = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        if commands.any(|line| line.contains(host.program) && line.contains(flag)) {
            let reason = format!("~/{file} starts it with {flag}, which skips the hook");
            warnings.push(
                hook_skipped(reason)
                    .with_hint("remove that flag")
                    .into_warning(),
            );
        }
    }
    warnings
}

/// The warning for a file that the host reads only when it is started in the project's root.
pub(crate) fn overlooked_in_subfolders(host: &HostSpec) -> Diagnostic {
    let name = host.name;
    let hint = format!(
        "start it in the project's root, or move the hook with `beleg guard uninstall {name}` \
         and `beleg guard install {name} --user`"
    );
    hook_skipped("started in a subfolder, it overlooks this file")
        .with_hint(hint)
        .into_warning()
}

/// What a `trustedFolders.json` says of the project, if one of its rules covers it.
pub(crate) fn listed_trust(around: &Surroundings<'_>, file: &Path) -> Option<bool> {
    let rules = read_json(file);
    let covering = rules.as_object()?.iter().filter(|(path, level)| {
        let path = Path::new(path);
        let folder = if *level == "TRUST_PARENT" {
            path.parent().unwrap_or(path)
        } else {
            path
        };
        around.root.starts_with(folder)
    });
    // The rule with the longest path decides.
    let (_, level) = covering.max_by_key(|(path, _)| path.len())?;
    Some(level != "DO_NOT_TRUST")
}
