//! Calls a provider's server over HTTP, and sorts what can go wrong into [`Failure`]s.
//!
//! The key goes to that server alone. It is removed from all text that comes back, so that it
//! reaches no file and no message.

#[cfg(test)]
mod tests;

use std::{fmt, io::ErrorKind, time::Duration};

use diagnostic::{Diagnostic, Result};
use serde_json::Value;
use ureq::{
    Agent,
    config::ConfigBuilder,
    http::{HeaderMap, Response, Uri},
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
};

use crate::{
    backend::{Backend, Failure, Reply},
    prompt::Prompt,
    provider::{Provider, Rejection},
    retry_after::requested_wait,
};

/// No model writes this much, so a longer response comes from a broken server.
const MAX_RESPONSE_BYTES: u64 = 8 << 20;

/// A message shows this much of the reason that a server gives for an error.
const MAX_REASON_BYTES: usize = 300;

/// A shorter key is a placeholder, and hiding it would mangle ordinary words.
const MIN_REAL_KEY_BYTES: usize = 8;

/// This many connections stay open between calls, so that each job can keep its own.
const MAX_IDLE_CONNECTIONS: usize = 256;

/// A model behind an HTTP address.
pub struct Server {
    provider: Provider,
    model: String,
    url: String,
    /// Messages show only this part of the URL, because the other parts may hold secrets.
    host: String,
    key: Option<String>,
    agent: Agent,
}

impl Server {
    /// Checks the address and the key, without making a call.
    ///
    /// Without `base_url`, the provider's own address is used. `timeout` limits each whole call.
    pub fn new(
        provider: Provider,
        model: &str,
        base_url: Option<&str>,
        key: Option<String>,
        timeout: Duration,
    ) -> Result<Self> {
        let url = provider.endpoint(base_url, model);
        let Some(host) = host_of(&url) else {
            let error =
                Diagnostic::error("invalid-setting", "the model's URL or name is malformed");
            return Err(error.with_hint("a URL looks like http://localhost:8000/v1"));
        };
        let needs_key = base_url.is_none() && provider != Provider::Ollama;
        let key = checked_key(key.as_deref(), needs_key, provider.main_key_variable())?;
        Ok(Self {
            provider,
            model: model.to_owned(),
            url,
            host,
            key,
            agent: http_config(timeout).build().new_agent(),
        })
    }

    /// Sends the prompt and reads the whole response. A body that is not JSON becomes `null`.
    fn post(&self, prompt: &Prompt) -> Result<Response<Value>, ureq::Error> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        for (name, value) in self.provider.headers(self.key.as_deref()) {
            request = request.header(name, value);
        }
        let request_body = self.provider.request_body(&self.model, prompt);
        let (head, mut body) = request.send(request_body.to_string())?.into_parts();
        let bytes = body.with_config().limit(MAX_RESPONSE_BYTES).read_to_vec()?;
        let json = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Response::from_parts(head, json))
    }

    /// Interprets a call that got no whole response.
    fn transport_failure(&self, error: ureq::Error) -> Failure {
        let host = &self.host;
        match error {
            // A local server may still be starting.
            ureq::Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => {
                Failure::Busy {
                    wait: None,
                    cause: format!("{host} refused the connection"),
                }
            }
            // TLS errors, such as a bad certificate, arrive as this kind.
            ureq::Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => {
                self.cannot_reach(cause)
            }
            ureq::Error::Timeout(_) => {
                Failure::Lost(format!("{host} did not answer within `--model-timeout`"))
            }
            ureq::Error::Io(_) | ureq::Error::Protocol(_) | ureq::Error::BodyExceedsLimit(_) => {
                Failure::Lost(format!("the call to {host} broke off: {error}"))
            }
            other => self.cannot_reach(other),
        }
    }

    fn cannot_reach(&self, cause: impl fmt::Display) -> Failure {
        fatal(
            "model-unavailable",
            self.without_key(&format!("cannot reach {}: {cause}", self.host)),
            "check the URL, and that the server runs",
        )
    }

    /// Interprets a response with an error status.
    fn read_error(&self, status: u16, headers: &HeaderMap, body: &Value) -> Result<Reply, Failure> {
        let host = &self.host;
        let reason = self.without_key(stated_reason(body));
        let reason = &reason[..reason.floor_char_boundary(MAX_REASON_BYTES)];
        let cause = format!("{host} answered {status}: {reason}");
        let wait = requested_wait(headers, &body["error"]);
        let failure = match Rejection::classify(status, body) {
            Rejection::TooLong => return Ok(Reply::too_long()),
            // The server's reason is left out, because some servers quote a part of the key.
            Rejection::BadKey => fatal(
                "model-key",
                format!("{host} rejected the key ({status})"),
                &format!("check {}", self.provider.main_key_variable()),
            ),
            Rejection::NoCredit => fatal(
                "model-credit",
                format!("the credit or quota is spent; {cause}"),
                "add credit and run the command again; the answers so far are kept",
            ),
            Rejection::BadRequest => {
                fatal("model-request", cause, "check the model's name and URL")
            }
            Rejection::ServerError if wait.is_none() => Failure::Failed(cause),
            Rejection::ServerError | Rejection::Busy => Failure::Busy { wait, cause },
        };
        Err(failure)
    }

    fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some(key) if key.len() >= MIN_REAL_KEY_BYTES => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }
}

impl Backend for Server {
    fn call(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let host = &self.host;
        log::debug!(
            "sending {host} a {} request of {} bytes",
            prompt.phase,
            prompt.bytes()
        );
        let response = self
            .post(prompt)
            .map_err(|error| self.transport_failure(error))?;
        let status = response.status();
        log::debug!("{host} answered {status}");
        if !status.is_success() {
            return self.read_error(status.as_u16(), response.headers(), response.body());
        }
        match self.provider.read_reply(response.body()) {
            Some(reply) => Ok(reply.with_text(|text| self.without_key(text))),
            None => Err(Failure::Lost(format!(
                "{host} answered with something other than a model's reply"
            ))),
        }
    }
}

/// The host of an HTTP or HTTPS address, or `None` for any other text.
fn host_of(url: &str) -> Option<String> {
    let uri: Uri = url.parse().ok()?;
    match uri.scheme_str()? {
        "http" | "https" => uri.host().map(str::to_owned),
        _ => None,
    }
}

/// Trims a key, and refuses one that is missing though needed, or that cannot go into a header.
fn checked_key(key: Option<&str>, is_needed: bool, variable: &str) -> Result<Option<String>> {
    let key = key.unwrap_or_default().trim();
    if key.is_empty() && is_needed {
        let error = Diagnostic::error("model-key", format!("{variable} is not set"));
        Err(error.with_hint("set it, or pass `--model-url` for a server that needs no key"))
    } else if key.is_empty() {
        Ok(None)
    } else if key.bytes().all(|byte| byte.is_ascii_graphic()) {
        Ok(Some(key.to_owned()))
    } else {
        let message = format!("{variable} holds characters that no key has");
        Err(Diagnostic::error("model-key", message).with_hint("copy the key again"))
    }
}

fn http_config(timeout: Duration) -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    Agent::config_builder()
        .http_status_as_error(false)
        // A redirect could carry the key to another host.
        .max_redirects(0)
        .timeout_global(Some(timeout))
        .tls_config(tls.build())
        .max_idle_connections(MAX_IDLE_CONNECTIONS)
        .max_idle_connections_per_host(MAX_IDLE_CONNECTIONS)
        .user_agent("beleg")
}

/// The text of an error response. Servers put it in one of three places.
fn stated_reason(body: &Value) -> &str {
    [&body["error"]["message"], &body["error"], &body["message"]]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or("no reason given")
}

fn fatal(code: &str, message: String, hint: &str) -> Failure {
    Failure::Fatal(Diagnostic::error(code, message).with_hint(hint))
}
