//! What an error response means. The status alone does not say: 429 can be a pause or an empty account.

use serde_json::Value;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Complaint {
    Key,
    Credit,
    /// This prompt does not fit the model. A shorter one may.
    TooLong,
    Busy,
    Server,
    Request,
}

/// Proxies pass on any provider's errors, so all providers' signs count for every server.
const KEY_SIGNS: &[&str] = &["api_key_invalid", "api key not valid"];
const CREDIT_SIGNS: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit",
    "usage_limit_exceeded",
    "credit balance is too low",
    "api usage limits",
];
const LENGTH_SIGNS: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "context length",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];

pub(crate) fn complaint(status: u16, body: &Value) -> Complaint {
    let said = body.to_string().to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    match status {
        402 => Complaint::Credit,
        400 | 403 | 429 if says(CREDIT_SIGNS) => Complaint::Credit,
        401 | 403 => Complaint::Key,
        400 if says(KEY_SIGNS) => Complaint::Key,
        400 if says(LENGTH_SIGNS) => Complaint::TooLong,
        413 => Complaint::TooLong,
        429 | 503 | 529 => Complaint::Busy,
        408 | 409 | 500.. => Complaint::Server,
        _ => Complaint::Request,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_body_decides_where_the_status_has_two_meanings() {
        for (status, error, expected) in [
            (
                429,
                json!({"type": "requests", "code": "rate_limit_exceeded"}),
                Complaint::Busy,
            ),
            (
                429,
                json!({"type": "insufficient_quota", "code": "project_spend_limit_exceeded"}),
                Complaint::Credit,
            ),
            (
                429,
                json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}),
                Complaint::Credit,
            ),
            (
                400,
                json!({"message": "You have reached your specified API usage limits."}),
                Complaint::Credit,
            ),
            (
                400,
                json!({"details": [{"reason": "API_KEY_INVALID"}]}),
                Complaint::Key,
            ),
            (
                400,
                json!({"type": "exceed_context_size_error"}),
                Complaint::TooLong,
            ),
            (400, json!({"message": "unknown model"}), Complaint::Request),
            (302, json!(null), Complaint::Request),
        ] {
            assert_eq!(
                complaint(status, &json!({ "error": error })),
                expected,
                "{error}"
            );
        }
    }
}
