//! A provider's server, over HTTP.

use std::{io::ErrorKind, time::Duration};

use diagnostic::{Diagnostic, Result};
use serde_json::Value;
use ureq::{
    Agent,
    http::{HeaderMap, Uri},
    tls::{RootCerts, TlsConfig},
};

use crate::{
    Backend, Failure, Prompt, Provider, Reply, Usage,
    backend::Finish,
    provider::{Complaint, complaint},
};

const MAX_RESPONSE_BYTES: u64 = 8 << 20;

/// A shorter key is a placeholder, and hiding it would mangle ordinary words.
const MIN_REAL_KEY: usize = 8;

pub struct Server {
    provider: Provider,
    model: String,
    url: String,
    /// All that messages show of the URL, whose other parts may hold secrets.
    host: String,
    key: Option<String>,
    agent: Agent,
}

impl Server {
    /// `timeout` is the longest wait for one whole call.
    pub fn new(
        provider: Provider,
        model: &str,
        base_url: Option<&str>,
        key: Option<String>,
        timeout: Duration,
    ) -> Result<Self> {
        let url = provider.endpoint(base_url, model);
        let host = url
            .parse::<Uri>()
            .ok()
            .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
            .and_then(|uri| Some(uri.host()?.to_owned()));
        let host = host.ok_or_else(|| {
            Diagnostic::error("invalid-setting", "the model's URL or name is malformed")
                .with_hint("a URL looks like http://localhost:8000/v1")
        })?;
        let key = key
            .map(|key| key.trim().to_owned())
            .filter(|key| !key.is_empty());
        let variable = provider.key_variables()[0];
        if key.is_none() && base_url.is_none() && provider != Provider::Ollama {
            return Err(
                Diagnostic::error("model-key", format!("{variable} is not set"))
                    .with_hint("set it, or pass `--model-url` for a server that needs no key"),
            );
        }
        if key
            .as_ref()
            .is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(Diagnostic::error(
                "model-key",
                format!("{variable} holds characters that no key has"),
            )
            .with_hint("copy the key again"));
        }
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        // A redirect could carry the key to another host.
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(timeout))
            .tls_config(tls.build());
        let agent = config
            .max_idle_connections(256)
            .max_idle_connections_per_host(256)
            .user_agent("beleg")
            .build()
            .new_agent();
        Ok(Self {
            provider,
            model: model.to_owned(),
            url,
            host,
            key,
            agent,
        })
    }

    fn without_key(&self, text: &str) -> String {
        self.key
            .as_ref()
            .filter(|key| key.len() >= MIN_REAL_KEY)
            .map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }

    fn broken_call(&self, error: ureq::Error) -> Failure {
        let host = &self.host;
        let unreachable = |cause: &dyn std::fmt::Display| {
            let message = self.without_key(&format!("cannot reach {host}: {cause}"));
            Failure::Fatal(
                Diagnostic::error("model-unavailable", message)
                    .with_hint("check the URL, and that the server runs"),
            )
        };
        match error {
            ureq::Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => {
                Failure::Busy {
                    wait: None,
                    cause: format!("{host} refused the connection"),
                }
            }
            ureq::Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => unreachable(&cause),
            ureq::Error::Timeout(_) => {
                Failure::Lost(format!("{host} did not answer within `--model-timeout`"))
            }
            ureq::Error::Io(_) | ureq::Error::Protocol(_) | ureq::Error::BodyExceedsLimit(_) => {
                Failure::Lost(format!("the call to {host} broke off: {error}"))
            }
            other => unreachable(&other),
        }
    }

    fn rejected_call(
        &self,
        status: u16,
        headers: &HeaderMap,
        body: &Value,
    ) -> Result<Reply, Failure> {
        let error = &body["error"];
        let said = self.without_key(
            error["message"]
                .as_str()
                .or(error.as_str())
                .or(body["message"].as_str())
                .unwrap_or("no reason given"),
        );
        let cause = format!(
            "{} answered {status}: {}",
            self.host,
            &said[..said.floor_char_boundary(300)]
        );
        let fatal = |code, message: String, hint: &str| {
            Err(Failure::Fatal(
                Diagnostic::error(code, message).with_hint(hint),
            ))
        };
        let wait = retry_after(headers, error);
        match complaint(status, body) {
            // The server's words are left out: some quote a part of the key.
            Complaint::Key => fatal(
                "model-key",
                format!("{} rejected the key ({status})", self.host),
                &format!("check {}", self.provider.key_variables()[0]),
            ),
            Complaint::Credit => fatal(
                "model-credit",
                format!("the credit or quota is spent; {cause}"),
                "add credit and run the command again; the answers so far are kept",
            ),
            Complaint::Request => fatal("model-request", cause, "check the model's name and URL"),
            Complaint::TooLong => Ok(Reply {
                text: String::new(),
                finish: Finish::TooLong,
                usage: Some(Usage::default()),
            }),
            Complaint::Server if wait.is_none() => Err(Failure::Failed(cause)),
            Complaint::Server | Complaint::Busy => Err(Failure::Busy { wait, cause }),
        }
    }
}

impl Backend for Server {
    fn call(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        for (name, value) in self.provider.headers(self.key.as_deref()) {
            request = request.header(name, value);
        }
        let mut response = request
            .send(self.provider.body(&self.model, prompt).to_string())
            .map_err(|error| self.broken_call(error))?;
        let bytes = response
            .body_mut()
            .with_config()
            .limit(MAX_RESPONSE_BYTES)
            .read_to_vec()
            .map_err(|error| self.broken_call(error))?;
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if !response.status().is_success() {
            return self.rejected_call(response.status().as_u16(), response.headers(), &body);
        }
        let reply = self.provider.reply(&body).ok_or_else(|| {
            Failure::Lost(format!(
                "{} answered with something other than a model's reply",
                self.host
            ))
        })?;
        Ok(Reply {
            text: self.without_key(&reply.text),
            ..reply
        })
    }
}

/// How long a server asks to be left alone: in milliseconds, in seconds, as a date, or in Gemini's error.
fn retry_after(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let date = |name: &str| {
        jiff::fmt::rfc2822::DateTimeParser::new()
            .parse_timestamp(header(name)?)
            .ok()
    };
    #[expect(
        clippy::disallowed_methods,
        reason = "it sets the length of a pause, and reaches no result"
    )]
    let until_date = || {
        Some(
            date("retry-after")?
                .duration_since(date("date").unwrap_or_else(jiff::Timestamp::now))
                .try_into()
                .unwrap_or_default(),
        )
    };
    let in_error = || {
        error["details"]
            .as_array()?
            .iter()
            .find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
    };
    header("retry-after-ms")
        .and_then(seconds)
        .map(|wait| wait / 1000)
        .or_else(|| seconds(header("retry-after")?))
        .or_else(until_date)
        .or_else(in_error)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_form_of_retry_after_is_read() {
        let wait = |headers: &[(&'static str, &str)], error: Value| {
            let headers = headers
                .iter()
                .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
                .collect();
            retry_after(&headers, &error).map(|wait| wait.as_millis())
        };
        assert_eq!(
            wait(
                &[("retry-after-ms", "250"), ("retry-after", "9")],
                json!({})
            ),
            Some(250)
        );
        assert_eq!(
            wait(
                &[
                    ("retry-after", "Wed, 21 Oct 2026 07:28:30 GMT"),
                    ("date", "Wed, 21 Oct 2026 07:28:00 GMT")
                ],
                json!({})
            ),
            Some(30_000)
        );
        assert_eq!(
            wait(&[], json!({"details": [{}, {"retryDelay": "1.5s"}]})),
            Some(1500)
        );
        assert_eq!(wait(&[("retry-after", "-1")], json!({})), None);
    }
}
