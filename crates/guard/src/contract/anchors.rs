//! Loads an `opencode-semantic-anchors.yaml` with the meaning that its documentation intends.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result, yaml};
use serde::{Deserialize, de::IgnoredAny};

use super::{
    CallRule, Contract, MessageRule, Mode, Trigger,
    check::{MODES, check_id},
    check_trigger::{total_named, unknown_tool},
    expression::Expression,
    profiles,
    written::{Spanned, choose, mistake},
};
use crate::is_among;

pub(crate) const FILE: &str = "opencode-semantic-anchors.yaml";

const STEP_ID: &str = "step-confirmation";
const DEFAULT_INTERVAL: f64 = 3.0;
const DEFAULT_ROLE: &str = "default";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    profiles: Vec<Spanned<String>>,
    role_profiles: BTreeMap<String, Spanned<Vec<Spanned<String>>>>,
    contracts: Vec<WrittenContract>,
    settings: Settings,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    max_overrides: Option<u64>,
    step_confirmation_interval: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenContract {
    id: Spanned<String>,
    mode: Spanned<String>,
    description: String,
    #[serde(default)]
    anchor_refs: Vec<String>,
    triggers: Vec<WrittenTrigger>,
    max_overrides: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenTrigger {
    r#type: Spanned<String>,
    pattern: Spanned<String>,
    count: Option<Spanned<u64>>,
    require_source: Option<Spanned<bool>>,
}

/// The same file, read only for the keys that it has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys<T: Default> {
    settings: T,
    contracts: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TriggerKeys {
    triggers: Vec<Map>,
}

type Map = BTreeMap<String, Spanned<IgnoredAny>>;

pub(super) struct Anchors {
    pub(super) profiles: Vec<String>,
    pub(super) contracts: Vec<Contract>,
    pub(super) max_overrides: Option<u64>,
    pub(super) warnings: Vec<Diagnostic>,
}

pub(super) fn load(origin: &str, text: &str) -> Result<Anchors> {
    let file: File = yaml::parse(text)?;
    let mut warnings = idle_keys(text)?;
    for (role, names) in file
        .role_profiles
        .iter()
        .filter(|(role, _)| *role != DEFAULT_ROLE)
    {
        warnings.push(idle(
            names,
            &format!("`roleProfiles.{role}`"),
            "the role is always `default`",
        ));
    }
    let names = file
        .role_profiles
        .get(DEFAULT_ROLE)
        .map_or(&file.profiles, |names| &names.value);
    let (known, unknown): (Vec<_>, Vec<_>) = names
        .iter()
        .partition(|name| profiles::names().any(|known| known == name.value));
    warnings.extend(unknown.iter().map(|name| {
        idle(
            name,
            &format!("the profile `{}`", name.value),
            "it holds no contract",
        )
    }));

    let mut contracts = Vec::new();
    for written in &file.contracts {
        check_id(&written.id)?;
        let triggers = written
            .triggers
            .iter()
            .map(|written| trigger(written, &mut warnings));
        contracts.push(Contract {
            triggers: triggers
                .filter_map(Result::transpose)
                .collect::<Result<_>>()?,
            anchor_refs: written.anchor_refs.clone(),
            max_overrides: written.max_overrides,
            ..plain(
                &written.id.value,
                choose(&written.mode, "mode", &MODES)?,
                &written.description,
                origin,
            )
        });
    }
    contracts.extend(step_confirmation(&file, origin));
    warnings.sort();
    let profiles = known.into_iter().map(|name| name.value.clone()).collect();
    Ok(Anchors {
        profiles,
        contracts,
        max_overrides: file.settings.max_overrides,
        warnings,
    })
}

fn plain(id: &str, mode: Mode, description: &str, origin: &str) -> Contract {
    Contract {
        id: id.to_owned(),
        mode,
        description: description.trim().to_owned(),
        instead: None,
        anchor_refs: Vec::new(),
        origin: origin.to_owned(),
        triggers: Vec::new(),
        unless: None,
        max_overrides: None,
        examples: Vec::new(),
    }
}

/// The contract that `settings.stepConfirmationInterval` stands for, unless the file spells one out.
fn step_confirmation(file: &File, origin: &str) -> Option<Contract> {
    let mut triggers = file
        .contracts
        .iter()
        .flat_map(|contract| &contract.triggers);
    let counts_all_calls =
        triggers.any(|t| t.r#type.value == "tool" && t.pattern.value == "*" && t.count.is_some());
    let interval = file
        .settings
        .step_confirmation_interval
        .or((!counts_all_calls).then_some(DEFAULT_INTERVAL))?;
    let is_replaced = file
        .contracts
        .iter()
        .any(|contract| contract.id.value == STEP_ID);
    let count = Some(interval as u64).filter(|count| *count > 0 && !is_replaced)?;
    Some(Contract {
        triggers: vec![Trigger::Call {
            rule: CallRule::Tool(vec!["*".to_owned()]),
            count: Some(count),
        }],
        ..plain(
            STEP_ID,
            Mode::Block,
            &format!("Check with the user every {count} tool calls"),
            origin,
        )
    })
}

fn trigger(written: &WrittenTrigger, warnings: &mut Vec<Diagnostic>) -> Result<Option<Trigger>> {
    let kind = choose(
        &written.r#type,
        "trigger type",
        &[("tool", "tool"), ("message", "message"), ("state", "state")],
    )?;
    let (pattern, count) = (
        written.pattern.value.as_str(),
        written.count.as_ref().map(|count| count.value),
    );
    let idle_count = written.count.iter().filter(|_| kind == "message");
    warnings.extend(idle_count.map(|count| idle(count, "`count`", "messages are not counted")));
    let idle_demand = written.require_source.iter().filter(|_| kind != "message");
    warnings.extend(idle_demand.map(|demand| {
        idle(
            demand,
            "`requireSource`",
            "only a message can cite a source",
        )
    }));

    Ok(match kind {
        "tool" => {
            // Only one `*` at the end is a wildcard. OpenCode 1 calls the shell `bash`, and OpenCode 2 `shell`.
            let (start, end) = pattern
                .strip_suffix('*')
                .map_or((pattern, ""), |start| (start, "*"));
            let name = if pattern == "bash" {
                "shell".to_owned()
            } else {
                glob::Pattern::escape(start) + end
            };
            warnings.extend(unknown_tool(&name, &written.pattern));
            Some(Trigger::Call {
                rule: CallRule::Tool(vec![name]),
                count,
            })
        }
        "message" => {
            let requires_source = written
                .require_source
                .as_ref()
                .is_some_and(|demand| demand.value);
            let text = (!matches!(pattern, "" | "*" | ".*"))
                .then(|| Expression::new(&regex::escape(pattern), true));
            let pattern = text
                .transpose()
                .map_err(|cause| mistake(&written.pattern, cause))?;
            let rule = MessageRule {
                of_user: !requires_source,
                of_agent: true,
                pattern,
                required: None,
                requires_source,
            };
            Some(Trigger::Message(rule))
        }
        _ => total_named(pattern)
            .zip(count)
            .map(|(total, count)| Trigger::State { total, count })
            .or_else(|| {
                warnings.push(idle(
                    &written.pattern,
                    "this `state` trigger",
                    "it needs a session total and a `count`",
                ));
                None
            }),
    })
}

fn idle_keys(text: &str) -> Result<Vec<Diagnostic>> {
    let (top, second, third) = (
        yaml::parse::<Map>(text)?,
        yaml::parse::<Keys<Map>>(text)?,
        yaml::parse::<Keys<TriggerKeys>>(text)?,
    );
    let triggers = third
        .contracts
        .iter()
        .flat_map(|contract| &contract.triggers);
    let maps = [
        (&top, "version profiles roleProfiles contracts settings"),
        (&second.settings, "maxOverrides stepConfirmationInterval"),
    ];
    let maps = (maps.into_iter())
        .chain(
            second
                .contracts
                .iter()
                .map(|map| (map, "id mode description anchorRefs triggers maxOverrides")),
        )
        .chain(triggers.map(|map| (map, "type pattern count requireSource")));
    let mut warnings = Vec::new();
    for (map, known) in maps {
        for (key, value) in map.iter().filter(|(key, _)| !is_among(known, key)) {
            let cause = if key == "presets" {
                "every contract applies to every role"
            } else {
                "this format has no such key"
            };
            let hint = diagnostic::closest(key, known.split(' '))
                .map(|key| format!("did you mean `{key}`?"));
            warnings.push(Diagnostic {
                hint,
                ..idle(value, &format!("`{key}`"), cause)
            });
        }
    }
    Ok(warnings)
}

fn idle<T>(place: &Spanned<T>, what: &str, cause: &str) -> Diagnostic {
    Diagnostic {
        code: "no-effect".to_owned(),
        ..mistake(place, format!("{what} has no effect: {cause}")).tolerated()
    }
}
