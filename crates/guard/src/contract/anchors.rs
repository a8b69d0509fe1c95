//! Loads an `opencode-semantic-anchors.yaml`, with the meaning that its documentation intends.
//!
//! The file belongs to another tool, so what beleg has no use for is a warning, and not an error.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result, closest, yaml};
use serde::{Deserialize, de::IgnoredAny};

use super::{
    CallRule, Contract, MessageRule, Speaker, Total, Trigger,
    check::{MODES, check_id},
    check_trigger::unknown_tool_warning,
    expression::{Case, Expression},
    mistakes::{choose, mistake},
    profiles,
    written::Spanned,
};
use crate::verdict::Mode;

/// The id of the contract that `settings.stepConfirmationInterval` stands for.
const STEP_CONFIRMATION_ID: &str = "step-confirmation";
/// The plugin's own default for that setting.
const DEFAULT_STEP_INTERVAL: f64 = 3.0;
/// Hosts tell a hook no role, so this one always applies.
const DEFAULT_ROLE: &str = "default";

// These are the keys that the format has at each of its levels.
const TOP_KEYS: &[&str] = &[
    "version",
    "profiles",
    "roleProfiles",
    "contracts",
    "settings",
];
const SETTINGS_KEYS: &[&str] = &["maxOverrides", "stepConfirmationInterval"];
const CONTRACT_KEYS: &[&str] = &[
    "id",
    "mode",
    "description",
    "anchorRefs",
    "triggers",
    "maxOverrides",
];
const TRIGGER_KEYS: &[&str] = &["type", "pattern", "count", "requireSource"];

/// The text of a file of anchors.
pub(crate) struct AnchorsText<'a> {
    /// Its path, as messages show it.
    pub(crate) file: &'a str,
    pub(crate) text: String,
}

/// What a file of anchors adds to the policy.
pub(super) struct Anchors {
    pub(super) profiles: Vec<String>,
    pub(super) contracts: Vec<Contract>,
    pub(super) max_overrides: Option<u64>,
    pub(super) warnings: Vec<Diagnostic>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AnchorsFile {
    profiles: Vec<Spanned<String>>,
    role_profiles: BTreeMap<String, Spanned<Vec<Spanned<String>>>>,
    contracts: Vec<AnchorsContract>,
    settings: AnchorsSettings,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AnchorsSettings {
    max_overrides: Option<u64>,
    step_confirmation_interval: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnchorsContract {
    id: Spanned<String>,
    mode: Spanned<String>,
    description: String,
    #[serde(default)]
    anchor_refs: Vec<String>,
    triggers: Vec<AnchorsTrigger>,
    max_overrides: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnchorsTrigger {
    r#type: Spanned<String>,
    pattern: Spanned<String>,
    count: Option<Spanned<u64>>,
    require_source: Option<Spanned<bool>>,
}

#[derive(Clone, Copy, PartialEq)]
enum AnchorsTriggerType {
    Tool,
    Message,
    State,
}

const TRIGGER_TYPES: [(&str, AnchorsTriggerType); 3] = [
    ("tool", AnchorsTriggerType::Tool),
    ("message", AnchorsTriggerType::Message),
    ("state", AnchorsTriggerType::State),
];

/// `origin` is the file's name, which its contracts carry.
pub(super) fn load(origin: &str, text: &str) -> Result<Anchors> {
    let file: AnchorsFile = yaml::parse(text)?;
    let mut warnings = unknown_keys(text)?;
    let profiles = chosen_profiles(&file, &mut warnings);
    let mut contracts = Vec::new();
    for written in &file.contracts {
        contracts.push(load_contract(written, origin, &mut warnings)?);
    }
    contracts.extend(step_confirmation(&file, origin));
    warnings.sort();
    Ok(Anchors {
        profiles,
        contracts,
        max_overrides: file.settings.max_overrides,
        warnings,
    })
}

fn chosen_profiles(file: &AnchorsFile, warnings: &mut Vec<Diagnostic>) -> Vec<String> {
    let mut names = &file.profiles;
    for (role, of_role) in &file.role_profiles {
        if role == DEFAULT_ROLE {
            names = &of_role.value;
        } else {
            let key = format!("`roleProfiles.{role}`");
            warnings.push(no_effect(of_role, &key, "the role is always `default`"));
        }
    }
    let mut chosen = Vec::new();
    for name in names {
        if profiles::names().any(|known| known == name.value) {
            chosen.push(name.value.clone());
        } else {
            let profile = format!("the profile `{}`", name.value);
            warnings.push(no_effect(name, &profile, "it holds no contract"));
        }
    }
    chosen
}

fn load_contract(
    written: &AnchorsContract,
    origin: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Contract> {
    check_id(&written.id)?;
    let mut triggers = Vec::new();
    for trigger in &written.triggers {
        triggers.extend(load_trigger(trigger, warnings)?);
    }
    let mode = choose(&written.mode, "mode", &MODES)?;
    Ok(Contract {
        triggers,
        anchor_refs: written.anchor_refs.clone(),
        max_overrides: written.max_overrides,
        ..bare_contract(&written.id.value, mode, &written.description, origin)
    })
}

fn bare_contract(id: &str, mode: Mode, description: &str, origin: &str) -> Contract {
    Contract {
        id: id.to_owned(),
        mode,
        description: description.trim().to_owned(),
        instead: None,
        anchor_refs: Vec::new(),
        origin: origin.to_owned(),
        triggers: Vec::new(),
        sees_indirect: false,
        when: None,
        unless: None,
        max_overrides: None,
        examples: Vec::new(),
    }
}

/// The contract that `settings.stepConfirmationInterval` stands for, unless the file spells out
/// one of its own.
fn step_confirmation(file: &AnchorsFile, origin: &str) -> Option<Contract> {
    if file
        .contracts
        .iter()
        .any(|contract| contract.id.value == STEP_CONFIRMATION_ID)
    {
        return None;
    }
    let mut triggers = file
        .contracts
        .iter()
        .flat_map(|contract| &contract.triggers);
    let interval = match file.settings.step_confirmation_interval {
        Some(interval) => interval,
        None if triggers.any(counts_all_calls) => return None,
        None => DEFAULT_STEP_INTERVAL,
    };
    let count = interval as u64;
    if count == 0 {
        return None;
    }
    let rule = CallRule::Tool {
        names: vec!["*".to_owned()],
        input: None,
    };
    let description = format!("Check with the user every {count} tool calls");
    Some(Contract {
        triggers: vec![Trigger::Call {
            rule,
            count: Some(count),
        }],
        ..bare_contract(STEP_CONFIRMATION_ID, Mode::Block, &description, origin)
    })
}

fn counts_all_calls(trigger: &AnchorsTrigger) -> bool {
    trigger.r#type.value == "tool" && trigger.pattern.value == "*" && trigger.count.is_some()
}

/// Returns `None` for a trigger that can never match.
fn load_trigger(
    written: &AnchorsTrigger,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Trigger>> {
    let kind = choose(&written.r#type, "trigger type", &TRIGGER_TYPES)?;
    if kind == AnchorsTriggerType::Message {
        if let Some(count) = &written.count {
            warnings.push(no_effect(count, "`count`", "messages are not counted"));
        }
    } else if let Some(switch) = &written.require_source {
        warnings.push(no_effect(
            switch,
            "`requireSource`",
            "only a message can cite a source",
        ));
    }

    let pattern = &written.pattern;
    let count = written.count.as_ref().map(|count| count.value);
    match kind {
        AnchorsTriggerType::Tool => {
            let name = tool_pattern(&pattern.value);
            warnings.extend(unknown_tool_warning(&name, pattern));
            Ok(Some(Trigger::Call {
                rule: CallRule::Tool {
                    names: vec![name],
                    input: None,
                },
                count,
            }))
        }
        AnchorsTriggerType::Message => Ok(Some(Trigger::Message(message_rule(written)?))),
        AnchorsTriggerType::State => {
            if let Some(total) = Total::named(&pattern.value)
                && let Some(count) = count
            {
                return Ok(Some(Trigger::State { total, count }));
            }
            let cause = "it needs a session total and a `count`";
            warnings.push(no_effect(pattern, "this `state` trigger", cause));
            Ok(None)
        }
    }
}

/// In this format, only one `*` at the end is a wildcard.
fn tool_pattern(pattern: &str) -> String {
    // The shell is meant, whatever the host calls it.
    if pattern == "bash" {
        return "shell".to_owned();
    }
    match pattern.strip_suffix('*') {
        Some(start) => glob::Pattern::escape(start) + "*",
        None => glob::Pattern::escape(pattern),
    }
}

/// In this format, the pattern for a message is plain text.
fn message_rule(written: &AnchorsTrigger) -> Result<MessageRule> {
    let pattern = match written.pattern.value.as_str() {
        "" | "*" | ".*" => None,
        text => {
            let expression = Expression::new(&regex::escape(text), Case::Ignored);
            Some(expression.map_err(|cause| mistake(&written.pattern, cause))?)
        }
    };
    let requires_source = written
        .require_source
        .as_ref()
        .is_some_and(|switch| switch.value);
    let speaker = if requires_source {
        Speaker::Agent
    } else {
        Speaker::Both
    };
    Ok(MessageRule {
        speaker,
        pattern,
        required: None,
        requires_source,
    })
}

/// The keys of a YAML map, each with the place of its value.
type KeyPlaces = BTreeMap<String, Spanned<IgnoredAny>>;

/// Warns of each key that the format does not have. Serde cannot keep the place of an unknown key
/// beside the known ones, so the text is parsed again for each level.
fn unknown_keys(text: &str) -> Result<Vec<Diagnostic>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Sections<T: Default> {
        settings: T,
        contracts: Vec<T>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct WithTriggers {
        triggers: Vec<KeyPlaces>,
    }

    let mut warnings = Vec::new();
    warn_of_other_keys(&yaml::parse(text)?, TOP_KEYS, &mut warnings);
    let sections: Sections<KeyPlaces> = yaml::parse(text)?;
    warn_of_other_keys(&sections.settings, SETTINGS_KEYS, &mut warnings);
    for contract in &sections.contracts {
        warn_of_other_keys(contract, CONTRACT_KEYS, &mut warnings);
    }
    let sections: Sections<WithTriggers> = yaml::parse(text)?;
    for trigger in sections
        .contracts
        .iter()
        .flat_map(|contract| &contract.triggers)
    {
        warn_of_other_keys(trigger, TRIGGER_KEYS, &mut warnings);
    }
    Ok(warnings)
}

fn warn_of_other_keys(keys: &KeyPlaces, known: &[&str], warnings: &mut Vec<Diagnostic>) {
    for (key, place) in keys {
        if known.contains(&key.as_str()) {
            continue;
        }
        let cause = if key == "presets" {
            "every contract applies to every role"
        } else {
            "this format has no such key"
        };
        let mut warning = no_effect(place, &format!("`{key}`"), cause);
        if let Some(similar) = closest(key, known.iter().copied()) {
            warning = warning.with_hint(format!("did you mean `{similar}`?"));
        }
        warnings.push(warning);
    }
}

fn no_effect<T>(place: &Spanned<T>, what: &str, cause: &str) -> Diagnostic {
    Diagnostic {
        code: "no-effect".to_owned(),
        ..mistake(place, format!("{what} has no effect: {cause}")).into_warning()
    }
}
