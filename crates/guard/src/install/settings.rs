//! Edits to a host's JSON settings that leave comments, order and layout as they are.

use diagnostic::{Diagnostic, Result};
use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstObject, CstRootNode},
    json,
};

use serde_json::Value;

use crate::host::Host;

const TIMEOUT_SECONDS: u32 = 10;
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub(super) struct Settings {
    mark: &'static str,
    root: CstRootNode,
}

impl Settings {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (mark, text) = text
            .strip_prefix(BYTE_ORDER_MARK)
            .map_or(("", text), |rest| (BYTE_ORDER_MARK, rest));
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| Diagnostic {
            line: Some(error.line_display() as u32),
            column: Some(error.column_display() as u32),
            ..unusable(&error.kind().to_string())
        })?;
        Ok(Self { mark, root })
    }

    pub(super) fn with_hooks(self, host: Host, command: &str) -> Result<String> {
        let top = self
            .root
            .object_value_or_create()
            .ok_or_else(|| unusable("it holds no object"))?;
        let hooks = top
            .object_value_or_create("hooks")
            .ok_or_else(|| unusable("`hooks` is no object"))?;
        let timeout = if host == Host::GeminiCli {
            TIMEOUT_SECONDS * 1000
        } else {
            TIMEOUT_SECONDS
        };
        for event in host.events() {
            let groups = hooks
                .array_value_or_create(event)
                .ok_or_else(|| unusable(&format!("`{event}` is no list")))?;
            match own_hooks(&groups, host)
                .first()
                .and_then(|(_, hook, known)| Some((hook.get("command")?, known)))
            {
                Some((_, known)) if known == command => {}
                Some((property, _)) => property.set_value(CstInputValue::from(command)),
                // Codex trusts a hook by its position, so the others must keep theirs.
                None => drop(groups.append(
                    json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] }),
                )),
            }
        }
        Ok(format!("{}{}", self.mark, self.root))
    }

    /// Adds `section.name`, unless it is there.
    pub(super) fn with_entry(
        self,
        section: &str,
        name: &str,
        entry: CstInputValue,
    ) -> Result<String> {
        let top = self
            .root
            .object_value_or_create()
            .ok_or_else(|| unusable("it holds no object"))?;
        let entries = top
            .object_value_or_create(section)
            .ok_or_else(|| unusable(&format!("`{section}` is no object")))?;
        if entries.get(name).is_none() {
            entries.append(name, entry);
        }
        Ok(format!("{}{}", self.mark, self.root))
    }

    pub(super) fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    /// Edits to beleg's own entries that let calls pass unjudged.
    pub(super) fn handicaps(&self, host: Host) -> Vec<String> {
        let mut found = Vec::new();
        for event in host.events() {
            for (group, hook, command) in self
                .groups(event)
                .iter()
                .flat_map(|groups| own_hooks(groups, host))
            {
                let [group, hook] =
                    [group, hook].map(|object| object.to_serde_value().unwrap_or_default());
                let per_second = if host == Host::GeminiCli { 1000.0 } else { 1.0 };
                let disabled = &self.value()["hooksConfig"]["disabled"];
                let causes = [
                    (
                        group["matcher"]
                            .as_str()
                            .is_some_and(|matcher| !matches!(matcher, "" | "*" | ".*")),
                        "has a `matcher`, and so misses other tools",
                    ),
                    (
                        hook["timeout"]
                            .as_f64()
                            .is_some_and(|timeout| timeout < per_second),
                        "has a timeout of under a second",
                    ),
                    (hook["async"] == true, "is `async`, and so cannot block"),
                    (
                        disabled
                            .as_array()
                            .is_some_and(|names| names.contains(&command.into())),
                        "is listed in `hooksConfig.disabled`",
                    ),
                ];
                found.extend(
                    causes
                        .iter()
                        .filter(|(holds, _)| *holds)
                        .map(|(_, cause)| format!("the hook for {event} {cause}")),
                );
            }
        }
        found
    }

    /// Empty if nothing else is left.
    pub(super) fn without_hooks(self, host: Host) -> String {
        for event in host.events() {
            let Some(groups) = self.groups(event) else {
                continue;
            };
            for (group, hook, _) in own_hooks(&groups, host) {
                let is_alone = group
                    .array_value("hooks")
                    .is_some_and(|hooks| hooks.elements().len() == 1);
                if is_alone {
                    group.remove()
                } else {
                    hook.remove()
                }
            }
            if let Some(property) = self
                .hooks()
                .and_then(|hooks| hooks.get(event))
                .filter(|_| groups.elements().is_empty())
            {
                property.remove();
            }
        }
        if self
            .hooks()
            .is_some_and(|hooks| hooks.properties().is_empty())
        {
            self.root
                .object_value()
                .and_then(|top| top.get("hooks"))
                .into_iter()
                .for_each(|hooks| hooks.remove());
        }
        let text = self.root.to_string();
        if text.split_whitespace().collect::<String>() == "{}" {
            String::new()
        } else {
            format!("{}{text}", self.mark)
        }
    }

    pub(super) fn command(&self, host: Host, event: &str) -> Option<String> {
        own_hooks(&self.groups(event)?, host)
            .pop()
            .map(|(.., command)| command)
    }

    pub(super) fn switch_that_is_off(&self) -> Option<&'static str> {
        let all = self.value();
        let switches = [
            ("disableAllHooks", all["disableAllHooks"] == true),
            (
                "hooksConfig.enabled",
                all["hooksConfig"]["enabled"] == false,
            ),
        ];
        switches
            .into_iter()
            .find(|(_, is_off)| *is_off)
            .map(|(key, _)| key)
    }

    fn hooks(&self) -> Option<CstObject> {
        self.root.object_value()?.object_value("hooks")
    }

    fn groups(&self, event: &str) -> Option<CstArray> {
        self.hooks()?.array_value(event)
    }
}

/// Each of beleg's hooks, with its group and its command.
fn own_hooks(groups: &CstArray, host: Host) -> Vec<(CstObject, CstObject, String)> {
    let objects = |list: &CstArray| {
        list.elements()
            .into_iter()
            .filter_map(|item| item.as_object())
            .collect::<Vec<_>>()
    };
    let mut found = Vec::new();
    for group in objects(groups) {
        for hook in group.array_value("hooks").iter().flat_map(objects) {
            let command = hook
                .get("command")
                .and_then(|command| command.value()?.as_string_lit()?.decoded_value().ok());
            if let Some(command) =
                command.filter(|command| command.ends_with(&format!(" guard hook {host}")))
            {
                found.push((group.clone(), hook, command));
            }
        }
    }
    found
}

pub(super) fn unusable(cause: &str) -> Diagnostic {
    Diagnostic::error(
        "invalid-settings",
        format!("cannot add to these settings: {cause}"),
    )
    .with_hint("mend the file and run the command again; it has not been changed")
}
