//! OpenCode 1 and 2. The shim passes on what the host gave it, and adds what only the host knows.

use serde_json::Value;

use super::{Delivery, tools};
use crate::event::Event;

pub(crate) const SHIM: &str = include_str!("opencode.js");

pub(super) fn read(input: &str, delivery: &mut Delivery) -> Result<(), String> {
    let all: Value = serde_json::from_str(input).map_err(|error| error.to_string())?;
    // Version 1 has the two arguments of a callback, or a bus event. Version 2 has one object.
    let head = [&all, &all["input"], &all["properties"]]
        .into_iter()
        .find(|head| head["sessionID"].is_string());
    let head = head.ok_or("it has no `sessionID`")?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let is_in_subagent = all["rootSessionID"]
        .as_str()
        .is_some_and(|root| head["sessionID"] != root);
    delivery.session = text(if is_in_subagent {
        &all["rootSessionID"]
    } else {
        &head["sessionID"]
    });
    delivery.folder = delivery.folder.join(text(&all["directory"]));

    let output = &all["output"];
    let (name, event) = if let Some(tool) = head["tool"].as_str() {
        let arguments = [&output["args"], &head["args"]]
            .into_iter()
            .find(|value| !value.is_null());
        let id = head["callID"]
            .as_str()
            .map_or_else(|| text(&head["id"]), str::to_owned);
        let call = tools::call(
            tool,
            id,
            arguments.unwrap_or(&head["input"]),
            &delivery.folder,
        )?;
        if head["args"].is_null() && head["status"].is_null() {
            ("call", Event::Call(call))
        } else {
            let has_succeeded = [output, &all["result"]]
                .iter()
                .any(|result| result["metadata"]["exit"] == 0);
            (
                "result",
                Event::Result {
                    call,
                    succeeded: Some(has_succeeded),
                },
            )
        }
    } else if let Some(parts) = output["parts"].as_array() {
        let typed: Vec<_> = parts
            .iter()
            .filter(|part| part["synthetic"] != true)
            .filter_map(|part| part["text"].as_str())
            .collect();
        (
            "prompt",
            Event::Prompt {
                text: typed.join("\n"),
                is_from_agent: is_in_subagent || typed.is_empty(),
            },
        )
    } else if all["prompt"].is_object() {
        (
            "prompt",
            Event::Prompt {
                text: text(&all["prompt"]["text"]),
                is_from_agent: is_in_subagent,
            },
        )
    } else if is_in_subagent {
        return Ok(());
    } else {
        (
            "stop",
            Event::Stop {
                answer: text(&all["answer"]),
            },
        )
    };
    (delivery.name, delivery.event) = (name.to_owned(), Some(event));
    Ok(())
}
