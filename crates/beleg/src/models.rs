//! From `--model` and the environment to an exchange with that model.

use std::{env, time::Duration};

use diagnostic::{Diagnostic, Result, closest};
use model::{Exchange, Limits, Price, Provider, Server, Spent};

use crate::{
    cli::ModelArgs,
    config::{self, Workspace},
    terminal::count,
};

pub(crate) const AGENT: &str = "agent";

pub(crate) fn parse_price(text: &str) -> Result<Price, &'static str> {
    let amounts = text.split_once(',').and_then(|(input, output)| {
        Some((input.trim().parse().ok()?, output.trim().parse().ok()?))
    });
    amounts
        .map(|(input, output)| Price {
            input,
            output,
            cached_input: None,
        })
        .ok_or("expected two numbers, like 3,15")
}

/// None for `--model none`.
pub(crate) fn exchange(workspace: &Workspace, args: &ModelArgs) -> Result<Option<Exchange>> {
    let store = workspace.project.answers_folder();
    let server = match args.model.as_str() {
        "none" | "" => return Ok(None),
        AGENT => return Exchange::with_caller(None, store).map(Some),
        model => server(model, args)?,
    };
    let price = args
        .price
        .or_else(|| workspace.prices.get(&args.model).copied());
    let limits = Limits {
        tokens: args.max_tokens,
        cost: args.max_cost,
        price,
    };
    Exchange::new(
        &args.model,
        Box::new(server),
        store,
        limits,
        args.jobs.into(),
    )
    .map(Some)
}

/// The same for a command that cannot wait for the caller's answer.
pub(crate) fn exchange_with_server(
    workspace: &Workspace,
    args: &ModelArgs,
    retry: bool,
) -> Result<Option<Exchange>> {
    if args.model == AGENT {
        return Err(
            Diagnostic::error("invalid-model", "this command cannot use `--model agent`")
                .with_hint(
                    "an agent can read the evidence itself, with `beleg search` and `beleg why`",
                ),
        );
    }
    let occasion = if retry {
        format!("{} {}", config::now()?, std::process::id())
    } else {
        String::new()
    };
    Ok(exchange(workspace, args)?.map(|exchange| exchange.with_cache_salt(occasion)))
}

pub(crate) fn server(model: &str, args: &ModelArgs) -> Result<Server> {
    let (provider, name) = split_model(model)?;
    let key = provider
        .key_variables()
        .iter()
        .find_map(|name| variable(name));
    Server::new(
        provider,
        name,
        own_url(model, args).as_deref(),
        key,
        Duration::from_secs(args.model_timeout),
    )
}

/// The address that the user has chosen in place of the provider's.
pub(crate) fn own_url(model: &str, args: &ModelArgs) -> Option<String> {
    let (provider, _) = split_model(model).ok()?;
    args.model_url
        .clone()
        .filter(|url| !url.is_empty())
        .or_else(|| variable(provider.url_variable()))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn split_model(model: &str) -> Result<(Provider, &str)> {
    let (provider, name) = model.split_once('/').unwrap_or((model, ""));
    let known = Provider::NAMES
        .iter()
        .find(|(known, _)| *known == provider && !name.is_empty());
    known.map(|(_, provider)| (*provider, name)).ok_or_else(|| {
        let hint = match closest(provider, Provider::NAMES.map(|(known, _)| known)) {
            Some(similar) => format!("did you mean `{similar}/NAME`?"),
            None => "for any OpenAI-compatible server, use `--model openai/NAME --model-url URL`".to_owned(),
        };
        Diagnostic::error(
            "invalid-model",
            "`--model` must be openai/NAME, anthropic/NAME, gemini/NAME, ollama/NAME, agent or none",
        )
        .with_hint(hint)
    })
}

pub(crate) fn describe_spending(spent: &Spent) -> String {
    let about = if spent.estimated { "about " } else { "" };
    let tokens = count(
        (spent.input_tokens.saturating_add(spent.output_tokens)) as usize,
        "token",
    );
    let cost = spent
        .cost
        .map(|cost| format!(", costing {about}{cost:.4}"))
        .unwrap_or_default();
    let reused = if spent.reused > 0 {
        format!("; {} reused", count(spent.reused as usize, "stored answer"))
    } else {
        String::new()
    };
    format!(
        "{}, {about}{tokens}{cost}{reused}",
        count(spent.calls as usize, "call")
    )
}
