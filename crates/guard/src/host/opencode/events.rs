//! Reads the events that the plugin sends.
//!
//! The plugin passes on what OpenCode gave it, and adds `directory` and `rootSessionID`. Version 1
//! gives the two arguments of a callback, `input` and `output`, or a bus event with `properties`.
//! Version 2 gives one flat object. No event has a name, so its fields tell what it is.

use std::path::Path;

use serde_json::Value;

use crate::{
    event::Event,
    host::{shared::tools, spec::HookInput},
};

pub(super) fn read(text: &str, input: &mut HookInput) -> Result<(), String> {
    let message: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let candidates = [&message, &message["input"], &message["properties"]];
    let Some(fields) = candidates
        .into_iter()
        .find(|object| object["sessionID"].is_string())
    else {
        return Err("it has no `sessionID`".to_owned());
    };
    let own_session = text_of(&fields["sessionID"]);
    let root_session = message["rootSessionID"].as_str().unwrap_or(own_session);
    let is_in_subagent = root_session != own_session;
    input.session = root_session.to_owned();
    input.folder.push(text_of(&message["directory"]));

    let event = if let Some(tool) = fields["tool"].as_str() {
        tool_event(tool, &message, fields, &input.folder)?
    } else if let Some(parts) = message["output"]["parts"].as_array() {
        prompt_of_version_1(parts, is_in_subagent)
    } else if message["prompt"].is_object() {
        Event::Prompt {
            text: text_of(&message["prompt"]["text"]).to_owned(),
            is_from_agent: is_in_subagent,
        }
    } else if is_in_subagent {
        // The end of a subagent's turn is not the end of the agent's.
        return Ok(());
    } else {
        Event::Stop {
            answer: text_of(&message["answer"]).to_owned(),
        }
    };
    let name = match event {
        Event::Call(_) => "call",
        Event::Result { .. } => "result",
        Event::Prompt { .. } => "prompt",
        Event::Stop { .. } => "stop",
    };
    input.event_name = name.to_owned();
    input.may_be_call = matches!(event, Event::Call(_));
    input.event = Some(event);
    Ok(())
}

fn tool_event(tool: &str, message: &Value, fields: &Value, folder: &Path) -> Result<Event, String> {
    let output = &message["output"];
    // Version 1 has the arguments in `output` before the call, and in `input` after it.
    let arguments = if !output["args"].is_null() {
        &output["args"]
    } else if !fields["args"].is_null() {
        &fields["args"]
    } else {
        &fields["input"]
    };
    let id = fields["callID"].as_str().unwrap_or(text_of(&fields["id"]));
    let call = tools::read_call(tool, id.to_owned(), arguments.clone(), folder)?;

    let has_run = !fields["args"].is_null() || !fields["status"].is_null();
    if !has_run {
        return Ok(Event::Call(call));
    }
    let has_succeeded =
        output["metadata"]["exit"] == 0 || message["result"]["metadata"]["exit"] == 0;
    Ok(Event::Result {
        call,
        succeeded: Some(has_succeeded),
    })
}

/// A part that is marked as synthetic comes from OpenCode or a plugin, and not from the user.
fn prompt_of_version_1(parts: &[Value], is_in_subagent: bool) -> Event {
    let typed: Vec<&str> = parts
        .iter()
        .filter(|part| part["synthetic"] != true)
        .filter_map(|part| part["text"].as_str())
        .collect();
    Event::Prompt {
        text: typed.join("\n"),
        is_from_agent: is_in_subagent || typed.is_empty(),
    }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
