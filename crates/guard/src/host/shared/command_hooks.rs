//! Command hooks: a JSON settings file names a command for each event, and the host runs it with
//! the event on stdin. Several hosts do this with the same fields, under their own event names.

use std::path::{Path, PathBuf};

use diagnostic::Result;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{hook_entries, json_settings::JsonSettings, reply::json_reply, tools};
use crate::{
    event::{Call, Event},
    host::{
        Host,
        spec::{EventKind, FoundHook, Hook, HookInput},
    },
    text::fingerprint,
    verdict::Verdict,
};

/// The names that Claude Code gives its events, and that other hosts have taken over.
pub(crate) const USUAL_EVENTS: &[(&str, EventKind)] = &[
    ("PreToolUse", EventKind::Call),
    ("PostToolUse", EventKind::Result),
    ("PostToolUseFailure", EventKind::Failure),
    ("UserPromptSubmit", EventKind::Prompt),
    ("Stop", EventKind::Stop),
];

/// These events name a call that has been judged already.
const PERMISSION_EVENTS: [&str; 2] = ["PermissionRequest", "PermissionDenied"];

/// What differs between the hosts that have command hooks.
pub(crate) struct CommandHooks {
    /// The host's name, as in `beleg guard hook NAME`.
    pub(crate) host_name: &'static str,
    /// The events to register for, by the host's names for them.
    pub(crate) events: &'static [(&'static str, EventKind)],
    /// The tool that runs a shell line.
    pub(crate) shell_tool: &'static str,
    /// How many units of a hook's `timeout` make a second.
    pub(crate) timeout_units_per_second: u32,
    /// Tells from the JSON text of a `tool_response` whether the call succeeded. This is `None`
    /// for a host that does not report it.
    pub(crate) has_succeeded: Option<fn(&str) -> bool>,
    /// Whether a prompt is one that the host itself sends.
    pub(crate) is_hosts_own_prompt: fn(&str) -> bool,
    /// The text for stdout, from the event's name and the verdict.
    pub(crate) reply: fn(&str, &Verdict) -> String,
    /// Each event lists its hooks directly, and not in groups. The file then has a `version`.
    pub(crate) is_flat: bool,
    /// Adds the arguments to a tool's input that this host takes for granted, unlike the others.
    pub(crate) add_defaults: fn(&str, &mut Value),
    /// The setting that turns all hooks off, if the host has one in the hook's file.
    pub(crate) off_switch: Option<OffSwitch>,
    /// The setting that lists disabled hooks by their commands, with dots between its keys.
    pub(crate) disabled_list: Option<&'static str>,
}

/// A setting that turns all hooks off.
pub(crate) struct OffSwitch {
    /// The setting's name, with dots between its keys.
    pub(crate) setting: &'static str,
    /// The value that means "off".
    pub(crate) value: bool,
}

/// An event as the host writes it.
#[derive(Deserialize)]
struct EventFields<'a> {
    hook_event_name: Option<String>,
    /// The session's id is in one of these three fields.
    conversation_id: Option<String>,
    session_id: Option<String>,
    #[serde(rename = "sessionId")]
    camel_case_session_id: Option<String>,
    cwd: Option<PathBuf>,
    /// The first of these is the folder of an event without a `cwd`.
    #[serde(default)]
    workspace_roots: Vec<PathBuf>,
    /// How a turn has ended.
    status: Option<Value>,
    /// Only the events of a subagent have this.
    agent_id: Option<String>,
    /// In a host whose subagents have sessions of their own, this is the parent's session.
    parent_agent_id: Option<String>,
    #[serde(alias = "toolName")]
    tool_name: Option<String>,
    #[serde(borrow, alias = "toolArgs")]
    tool_input: Option<&'a RawValue>,
    /// This stays unparsed until it is needed, since it can be huge.
    #[serde(
        borrow,
        alias = "tool_result",
        alias = "toolResult",
        alias = "tool_output"
    )]
    tool_response: Option<&'a RawValue>,
    /// Some hosts' events for a shell have the line here, and name no tool.
    #[serde(borrow)]
    command: Option<&'a RawValue>,
    tool_use_id: Option<String>,
    parent_tool_use_id: Option<String>,
    prompt: Option<String>,
    /// At the end of a turn, the answer is in this field or in the next.
    last_assistant_message: Option<String>,
    prompt_response: Option<String>,
}

impl Hook for CommandHooks {
    fn read_event(&self, text: &str, input: &mut HookInput) -> Result<(), String> {
        let mut fields: EventFields<'_> =
            serde_json::from_str(text).map_err(|error| error.to_string())?;
        let is_in_child_session = fields.parent_agent_id.is_some();
        let session = fields
            .parent_agent_id
            .take()
            .or(fields.conversation_id.take())
            .or(fields.session_id.take());
        input.session = session
            .or(fields.camel_case_session_id.take())
            .unwrap_or_default();
        input.event_name = event_name(&fields)?;
        input.folder.extend(fields.workspace_roots.first());
        input.folder.push(fields.cwd.take().unwrap_or_default());
        let Some(kind) = self.kind_in_any_host(&input.event_name) else {
            return refuse_if_call(&input.event_name, &fields);
        };
        // An interrupted turn stays ended, and a subagent's end is not the agent's.
        let is_interrupted = fields
            .status
            .as_ref()
            .is_some_and(|status| status != "completed");
        if kind == EventKind::Stop && (is_interrupted || is_in_child_session) {
            return Ok(());
        }
        input.may_be_call = kind == EventKind::Call;
        input.event = Some(self.event(kind, fields, &input.folder)?);
        Ok(())
    }

    fn reply(&self, event_name: &str, verdict: &Verdict) -> String {
        (self.reply)(event_name, verdict)
    }

    fn sample_event(&self, line: &str, folder: &Path) -> String {
        let before_call = self
            .events
            .iter()
            .find(|(_, kind)| *kind == EventKind::Call);
        let event = json!({
            "hook_event_name": before_call.map(|(name, _)| name),
            "session_id": "sample",
            "cwd": folder.to_string_lossy(),
            "tool_name": self.shell_tool,
            "tool_input": { "command": line },
        });
        event.to_string()
    }

    fn register(&self, file_text: &str, program: &str) -> Result<String> {
        hook_entries::add(self, file_text, program)
    }

    fn unregister(&self, file_text: &str) -> Result<String> {
        hook_entries::remove(self, file_text)
    }

    fn find(&self, file_text: &str) -> Option<FoundHook> {
        hook_entries::find(self, file_text)
    }

    fn disabling_setting(&self, file_text: &str) -> Option<&'static str> {
        let switch = self.off_switch.as_ref()?;
        let settings = JsonSettings::parse(file_text).ok()?;
        if settings.get(switch.setting) == switch.value {
            Some(switch.setting)
        } else {
            None
        }
    }

    fn event_kind(&self, name: &str) -> Option<EventKind> {
        let (_, kind) = self.events.iter().find(|(known, _)| *known == name)?;
        Some(*kind)
    }
}

impl CommandHooks {
    /// What most hosts do. Each must set at least the first three fields.
    pub(crate) const USUAL: Self = Self {
        host_name: "",
        events: &[],
        shell_tool: "",
        timeout_units_per_second: 1,
        has_succeeded: None,
        is_hosts_own_prompt: |_| false,
        reply: json_reply,
        is_flat: false,
        add_defaults: |_, _| {},
        off_switch: None,
        disabled_list: None,
    };

    /// The other hosts' event names count too. Otherwise a hook that was copied from one host's
    /// settings into another's would let every call pass.
    fn kind_in_any_host(&self, name: &str) -> Option<EventKind> {
        if let Some(kind) = self.event_kind(name) {
            return Some(kind);
        }
        Host::ALL
            .iter()
            .find_map(|host| host.spec().hook.event_kind(name))
    }

    fn event(
        &self,
        kind: EventKind,
        fields: EventFields<'_>,
        folder: &Path,
    ) -> Result<Event, String> {
        Ok(match kind {
            EventKind::Call => Event::Call(read_call(self, &fields, folder)?),
            EventKind::Result => {
                let response = fields.tool_response.map_or("null", RawValue::get);
                Event::Result {
                    call: read_call(self, &fields, folder)?,
                    succeeded: self
                        .has_succeeded
                        .map(|has_succeeded| has_succeeded(response)),
                }
            }
            EventKind::Failure => Event::Result {
                call: read_call(self, &fields, folder)?,
                succeeded: Some(false),
            },
            EventKind::Prompt => {
                let text = fields.prompt.ok_or("it has no `prompt`")?;
                let is_notification = (self.is_hosts_own_prompt)(&text);
                Event::Prompt {
                    text,
                    is_from_agent: fields.agent_id.is_some() || is_notification,
                }
            }
            EventKind::Stop => {
                let answer = fields.last_assistant_message.or(fields.prompt_response);
                Event::Stop {
                    answer: answer.unwrap_or_default(),
                }
            }
        })
    }
}

/// Copilot CLI leaves the name out of the events that are registered in camel case.
fn event_name(fields: &EventFields<'_>) -> Result<String, String> {
    let name = match &fields.hook_event_name {
        Some(name) => name,
        None if fields.tool_response.is_some() => "PostToolUse",
        None if fields.tool_name.is_some() => "PreToolUse",
        None => return Err("it has no `hook_event_name`".to_owned()),
    };
    Ok(name.to_owned())
}

/// An event that no host is known to send may still be a call, which must not look allowed.
fn refuse_if_call(name: &str, fields: &EventFields<'_>) -> Result<(), String> {
    let is_about_a_tool =
        fields.tool_name.is_some() || fields.tool_input.is_some() || fields.command.is_some();
    if is_about_a_tool && !PERMISSION_EVENTS.contains(&name) {
        return Err(format!(
            "`{name}` is no event that beleg knows, so its call was not judged"
        ));
    }
    Ok(())
}

fn read_call(host: &CommandHooks, fields: &EventFields<'_>, folder: &Path) -> Result<Call, String> {
    let tool = fields.tool_name.as_ref().ok_or("it has no `tool_name`")?;
    let arguments = fields.tool_input.map_or("null", RawValue::get);
    let id = match &fields.tool_use_id {
        Some(id) => id.clone(),
        // A host that gives calls no id still repeats the arguments with the result.
        None => format!("{:08x}", fingerprint(arguments.as_bytes())),
    };
    let mut arguments: Value =
        serde_json::from_str(arguments).map_err(|error| error.to_string())?;
    // Some hosts give the arguments as a text that holds their JSON.
    if let Some(Ok(inner @ Value::Object(_))) = arguments.as_str().map(serde_json::from_str) {
        arguments = inner;
    }
    (host.add_defaults)(tool, &mut arguments);
    let mut call = tools::read_call(tool, id, arguments, folder)?;
    call.part_of.clone_from(&fields.parent_tool_use_id);
    Ok(call)
}
