//! A request of the checked exchange as a tool's result.

use serde_json::Value;

/// The host keeps its own conversation, so after the first request it needs only what is new.
pub(super) fn as_text(request: &Value, is_whole: bool) -> String {
    let messages = request["messages"]
        .as_array()
        .map(Vec::as_slice)
        .unwrap_or_default();
    let has_turns = messages
        .iter()
        .any(|message| message["role"] == "assistant");
    let shown = if is_whole || !has_turns {
        messages
    } else {
        &messages[messages.len() - 1..]
    };
    let content = |message: &Value| {
        let lead = if message["role"] == "assistant" {
            "You answered: "
        } else {
            ""
        };
        format!("{lead}{}", message["content"].as_str().unwrap_or_default())
    };
    let schema = (shown.len() == messages.len())
        .then(|| format!("The answer's schema: {}", request["schema"]));
    let phase = format!("Phase: {}", request["phase"].as_str().unwrap_or_default());
    [phase]
        .into_iter()
        .chain(shown.iter().map(content))
        .chain(schema)
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// The sources that a request for wording shows.
pub(super) fn files_in(request: &Value) -> Vec<Value> {
    let last = request["messages"]
        .as_array()
        .and_then(|messages| messages.last()?["content"].as_str());
    let data: Value = last
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    data["documents"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|document| document["file"].clone())
        .collect()
}

/// Some models put the object into a string.
pub(super) fn answer_text(answer: &Value) -> String {
    answer
        .as_str()
        .map_or_else(|| answer.to_string(), str::to_owned)
}

pub(super) fn feedback(result: &Value) -> Option<String> {
    let faults: Vec<_> = result["feedback"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str)
        .collect();
    (!faults.is_empty()).then(|| format!("Refused:\n{}", faults.join("\n")))
}
