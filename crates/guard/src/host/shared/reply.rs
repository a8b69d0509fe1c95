//! The JSON with which a hook answers. Command hooks and beleg's own plugins all read this form.

use serde_json::{Value, json};

use crate::verdict::{Decision, Verdict};

/// At the event of this name, a call is refused with a permission decision.
const PERMISSION_EVENT: &str = "PreToolUse";

/// The reply for a verdict. It never says "allow", which would skip the host's own permission
/// prompt.
pub(crate) fn json_reply(event_name: &str, verdict: &Verdict) -> String {
    let to_model = &verdict.to_model;
    let mut reply = match verdict.decision {
        Decision::Block if event_name == PERMISSION_EVENT => {
            permission(event_name, "deny", verdict)
        }
        Decision::Block => json!({ "decision": "block", "reason": to_model }),
        Decision::Ask => permission(event_name, "ask", verdict),
        _ if to_model.is_some() && !event_name.is_empty() => json!({
            "hookSpecificOutput": { "additionalContext": to_model, "hookEventName": event_name }
        }),
        _ if verdict.to_user.is_some() => json!({}),
        _ => return String::new(),
    };
    if let Some(message) = &verdict.to_user {
        reply["systemMessage"] = message.as_str().into();
    }
    format!("{reply}\n")
}

/// The reply that only shows the user a message, for when no verdict can be reached.
pub(crate) fn failure_reply(message: &str) -> String {
    json!({ "systemMessage": message }).to_string()
}

fn permission(event_name: &str, decision: &str, verdict: &Verdict) -> Value {
    json!({
        "hookSpecificOutput": {
            "permissionDecision": decision,
            "permissionDecisionReason": verdict.to_model,
            "hookEventName": event_name,
        }
    })
}
