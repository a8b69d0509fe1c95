//! Turns a model's name and the environment's variables into a server to call.

use std::time::Duration;

use diagnostic::{Diagnostic, Result, closest};

use crate::{provider::Provider, server::Server};

/// The two parts of a name like `anthropic/NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelName<'a> {
    /// The provider before the first slash.
    pub provider: Provider,
    /// The provider's own name for the model. It may hold further slashes.
    pub name: &'a str,
}

impl<'a> ModelName<'a> {
    /// Splits `PROVIDER/NAME`. The error suggests a provider with a similar name.
    pub fn parse(model: &'a str) -> Result<Self> {
        let (prefix, name) = model.split_once('/').unwrap_or((model, ""));
        match Provider::named(prefix) {
            Some(provider) if !name.is_empty() => Ok(Self { provider, name }),
            _ => Err(invalid_model(prefix)),
        }
    }
}

fn invalid_model(prefix: &str) -> Diagnostic {
    let error = Diagnostic::error(
        "invalid-model",
        "`--model` must be openai/NAME, anthropic/NAME, gemini/NAME, ollama/NAME, agent or none",
    );
    match closest(prefix, Provider::NAMES.map(|(name, _)| name)) {
        Some(similar) => error.with_hint(format!("did you mean `{similar}/NAME`?")),
        None => error.with_hint(
            "for any OpenAI-compatible server, use `--model openai/NAME --model-url URL`",
        ),
    }
}

/// Everything that decides which server is called, and with which key.
///
/// An empty address or variable counts as not set.
#[derive(Clone, Copy)]
pub struct ServerChoice<'a> {
    /// The model to call.
    pub model: ModelName<'a>,
    /// The address from the command line, which goes before the provider's variable.
    pub url: Option<&'a str>,
    /// Looks up an environment variable.
    pub environment: &'a dyn Fn(&str) -> Option<String>,
}

impl ServerChoice<'_> {
    /// The address that the user has chosen in place of the provider's own, if any.
    pub fn own_url(&self) -> Option<String> {
        match self.url {
            Some(url) if !url.is_empty() => Some(url.to_owned()),
            _ => self.variable(self.model.provider.url_variable()),
        }
    }

    /// Sets up the chosen server without calling it. `timeout` limits each whole call.
    pub fn server(&self, timeout: Duration) -> Result<Server> {
        let ModelName { provider, name } = self.model;
        let url = self.own_url();
        Server::new(provider, name, url.as_deref(), self.key(), timeout)
    }

    fn key(&self) -> Option<String> {
        let variables = self.model.provider.key_variables();
        variables.iter().find_map(|name| self.variable(name))
    }

    fn variable(&self, name: &str) -> Option<String> {
        (self.environment)(name).filter(|value| !value.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn environment(name: &str) -> Option<String> {
        let value = match name {
            "GOOGLE_API_KEY" | "OLLAMA_HOST" => "",
            "GEMINI_API_KEY" => "dummy",
            "OPENAI_BASE_URL" => "from the variable",
            _ => return None,
        };
        Some(value.to_owned())
    }

    fn choice<'a>(model: &'a str, url: Option<&'a str>) -> ServerChoice<'a> {
        ServerChoice {
            model: ModelName::parse(model).unwrap(),
            url,
            environment: &environment,
        }
    }

    #[test]
    fn a_name_is_split_at_its_first_slash() {
        let model = ModelName::parse("openai/maker/model").unwrap();
        assert_eq!(model.provider, Provider::OpenAi);
        assert_eq!(model.name, "maker/model");
    }

    #[test]
    fn a_wrong_name_gets_a_hint() {
        for (model, hint) in [
            ("antropic/m", "`anthropic/NAME`"),
            ("ollama", "`ollama/NAME`"),
            ("gemini/", "`gemini/NAME`"),
            ("something/m", "--model-url"),
        ] {
            let error = ModelName::parse(model).unwrap_err();
            assert!(error.hint.unwrap().contains(hint), "{model}");
        }
    }

    #[test]
    fn the_flag_goes_before_the_providers_variable() {
        let own_url = |url| choice("openai/m", url).own_url().unwrap();
        assert_eq!(own_url(Some("from the flag")), "from the flag");
        assert_eq!(own_url(Some("")), "from the variable");
        assert_eq!(own_url(None), "from the variable");
    }

    #[test]
    fn empty_variables_and_those_of_other_providers_do_not_count() {
        assert_eq!(choice("gemini/m", None).key().as_deref(), Some("dummy"));
        assert_eq!(choice("anthropic/m", None).key(), None);
        assert_eq!(choice("ollama/m", None).own_url(), None);
    }
}
