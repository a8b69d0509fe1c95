//! Works out what an error response means.
//!
//! The status alone does not say: 429 can ask for a pause or report an empty account. So the body
//! is searched for known phrases too. Proxies pass on the errors of any provider, which is why the
//! phrases of all providers count for every server.

use serde_json::Value;

const BAD_KEY_PHRASES: &[&str] = &["api_key_invalid", "api key not valid"];

const NO_CREDIT_PHRASES: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit",
    "usage_limit_exceeded",
    "credit balance is too low",
    "api usage limits",
];

const TOO_LONG_PHRASES: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "context length",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];

/// Why a server turned a request down.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Rejection {
    /// The key is wrong, or lacks a permission.
    BadKey,
    /// The account's credit or quota is spent.
    NoCredit,
    /// The prompt does not fit the model. A shorter one may.
    TooLong,
    /// The server is rate-limited or overloaded.
    Busy,
    /// The server failed, and may succeed if it is asked again.
    ServerError,
    /// Anything else, such as an unknown model or a redirect. Asking again will not help.
    BadRequest,
}

impl Rejection {
    pub(crate) fn classify(status: u16, body: &Value) -> Self {
        let body = body.to_string().to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
        match status {
            402 => Self::NoCredit,
            400 | 403 | 429 if mentions(NO_CREDIT_PHRASES) => Self::NoCredit,
            401 | 403 => Self::BadKey,
            400 if mentions(BAD_KEY_PHRASES) => Self::BadKey,
            400 if mentions(TOO_LONG_PHRASES) => Self::TooLong,
            413 => Self::TooLong,
            // 529 is Anthropic's status for being overloaded.
            429 | 503 | 529 => Self::Busy,
            408 | 409 | 500.. => Self::ServerError,
            _ => Self::BadRequest,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn classify(status: u16, error: Value) -> Rejection {
        Rejection::classify(status, &json!({"error": error}))
    }

    #[test]
    fn the_body_tells_a_rate_limit_from_an_empty_account() {
        let rate_limit = json!({"type": "requests", "code": "rate_limit_exceeded"});
        assert_eq!(classify(429, rate_limit), Rejection::Busy);

        let quota = json!({"type": "insufficient_quota", "code": "project_spend_limit_exceeded"});
        assert_eq!(classify(429, quota), Rejection::NoCredit);

        let spend_limit = json!({
            "type": "rate_limit_error",
            "details": {"error_code": "enforced_spend_limit_reached"},
        });
        assert_eq!(classify(429, spend_limit), Rejection::NoCredit);
    }

    #[test]
    fn the_body_tells_what_is_bad_about_a_request() {
        let usage_limit = json!({"message": "You have reached your specified API usage limits."});
        assert_eq!(classify(400, usage_limit), Rejection::NoCredit);

        let key = json!({"details": [{"reason": "API_KEY_INVALID"}]});
        assert_eq!(classify(400, key), Rejection::BadKey);

        let length = json!({"type": "exceed_context_size_error"});
        assert_eq!(classify(400, length), Rejection::TooLong);

        let other = json!({"message": "unknown model"});
        assert_eq!(classify(400, other), Rejection::BadRequest);
    }

    #[test]
    fn a_redirect_is_a_bad_request() {
        assert_eq!(classify(302, Value::Null), Rejection::BadRequest);
    }
}
