//! Claude Code, Codex and Gemini CLI, whose events have one shape.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Delivery, Host, tools};
use crate::{
    event::{Call, Event},
    session::fingerprint,
};

/// Claude Code announces the end of background work with a prompt that starts like this.
const NOTIFICATION: &str = "<task-notification>";

#[derive(Deserialize)]
struct Input<'a> {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    agent_id: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    /// Left unparsed, since it can be huge.
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    tool_use_id: Option<String>,
    parent_tool_use_id: Option<String>,
    prompt: Option<String>,
    last_assistant_message: Option<String>,
    prompt_response: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    interrupted: bool,
    background_task_id: Option<String>,
    llm_content: String,
}

pub(super) fn read(host: Host, input: &str, delivery: &mut Delivery) -> Result<(), String> {
    let mut input: Input<'_> = serde_json::from_str(input).map_err(|error| error.to_string())?;
    delivery.session = input.session_id.take().unwrap_or_default();
    delivery.name.clone_from(&input.hook_event_name);
    delivery.folder = delivery.folder.join(input.cwd.take().unwrap_or_default());
    let result = |succeeded| {
        Ok::<_, String>(Event::Result {
            call: call(&input, delivery)?,
            succeeded,
        })
    };
    delivery.event = Some(match input.hook_event_name.as_str() {
        "PreToolUse" | "BeforeTool" => Event::Call(call(&input, delivery)?),
        "PostToolUse" | "AfterTool" => result(succeeded(host, input.tool_response))?,
        "PostToolUseFailure" => result(Some(false))?,
        "UserPromptSubmit" | "BeforeAgent" => {
            let text = input.prompt.ok_or("it has no `prompt`")?;
            Event::Prompt {
                is_from_agent: input.agent_id.is_some()
                    || text.trim_start().starts_with(NOTIFICATION),
                text,
            }
        }
        "Stop" | "AfterAgent" => Event::Stop {
            answer: input
                .last_assistant_message
                .or(input.prompt_response)
                .unwrap_or_default(),
        },
        _ => return Ok(()),
    });
    Ok(())
}

fn call(input: &Input<'_>, delivery: &Delivery) -> Result<Call, String> {
    let tool = input.tool_name.as_ref().ok_or("it has no `tool_name`")?;
    let arguments = input.tool_input.map_or("null", RawValue::get);
    // Gemini CLI gives calls no id, but repeats the arguments with the result.
    let id = input
        .tool_use_id
        .clone()
        .unwrap_or_else(|| format!("{:08x}", fingerprint(arguments.as_bytes())));
    let arguments = serde_json::from_str(arguments).map_err(|error| error.to_string())?;
    Ok(Call {
        part_of: input.parent_tool_use_id.clone(),
        ..tools::call(tool, id, &arguments, &delivery.folder)?
    })
}

fn succeeded(host: Host, response: Option<&RawValue>) -> Option<bool> {
    let response = || {
        response
            .and_then(|raw| serde_json::from_str::<Response>(raw.get()).ok())
            .unwrap_or_default()
    };
    match host {
        Host::ClaudeCode => Some(response())
            .map(|response| !response.interrupted && response.background_task_id.is_none()),
        Host::GeminiCli => {
            let text = response().llm_content;
            Some(
                text.contains("Output: ")
                    && !text.contains("\nExit Code: ")
                    && !text.contains("\nSignal: "),
            )
        }
        Host::Codex | Host::Opencode => None,
    }
}
