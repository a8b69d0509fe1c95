//! Turns a request for a model into the text of a tool's result, and a tool's input into an answer.

use model::{AgentRequest, Message, Role};
use serde_json::Value;

/// All messages of a request, and then the answer's schema.
pub(super) fn whole(request: &AgentRequest) -> String {
    let mut paragraphs = vec![format!("Phase: {}", request.phase)];
    paragraphs.extend(request.messages.iter().map(message_text));
    paragraphs.push(format!("The answer's schema: {}", request.schema));
    paragraphs.join("\n\n")
}

/// Only what the model has not seen. The host keeps its own conversation, so that is the last
/// message, unless the request starts a new conversation.
pub(super) fn unseen(request: &AgentRequest) -> String {
    let is_answer = |message: &Message| message.role == Role::Assistant;
    match request.messages.last() {
        Some(last) if request.messages.iter().any(is_answer) => {
            format!("Phase: {}\n\n{}", request.phase, message_text(last))
        }
        _ => whole(request),
    }
}

fn message_text(message: &Message) -> String {
    if message.role == Role::Assistant {
        format!("You answered: {}", message.content)
    } else {
        message.content.clone()
    }
}

/// The JSON text of an answer. Some models put the object into a string.
pub(super) fn of_answer(answer: &Value) -> String {
    match answer {
        Value::String(text) => text.clone(),
        object => object.to_string(),
    }
}
