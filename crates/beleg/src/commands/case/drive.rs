//! The commands that move a case on.

use std::{fs::File, io, path::Path, process};

use case::{
    Brief, Driver, Ending, Folder, MAX_ANSWER_BYTES, MAX_REPORT_BYTES, Standing, State,
    journal::{Budget, Entry, Repro, Window},
};
use diagnostic::{Diagnostic, Result, text::read_text};
use model::{Exchange, Fault};
use serde_json::json;

use super::show;
use crate::{
    Outcome,
    cli::{InvestigateArgs, ModelArgs, RunArgs, SandboxArgs},
    config,
    desk::{Choices, Desk},
    models::{self, AGENT},
    terminal::Terminal,
};

const DEFAULT_BUDGET: Budget = Budget {
    steps: 100,
    tools: 100,
    tokens: None,
    cost: None,
    seconds: None,
    price: None,
};

pub(crate) fn investigate(
    desk: &Desk,
    args: &InvestigateArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let report = read_report(desk, &args.report)?;
    let mut choices = choose(desk, Choices::default(), &args.run)?;
    choices.trusts_command = !args.untrusted_repro;
    let budget = budget(desk, DEFAULT_BUDGET, &args.run, &choices)?;
    // Whatever is wrong with the call is said before a case is opened.
    exchange(&args.run.model, &choices, budget, Path::new(""))?;
    if args.repro.is_some() {
        desk.sandbox(&choices, args.run.sandbox.no_sandbox)
            .check()?;
    }
    let brief = Brief {
        pages: desk.pages_about(&report, terminal),
        report,
        window: Window {
            version: args.window,
            chars: args.window_chars as usize,
        },
        repro: args.repro.clone().map(|command| Repro {
            command,
            seconds: args.repro_timeout,
        }),
        budget,
        occasion: format!("{} {}", config::clock(), process::id()),
    };
    let folder = desk.cases.open(&desk.repository, brief, |folder| {
        desk.keep_choices(folder, choices.clone())
    })?;
    go_on(desk, folder, choices, budget, &args.run, terminal)
}

pub(super) fn resume(
    desk: &Desk,
    folder: Folder,
    args: &RunArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let state = folder.state()?;
    let earlier = desk.choices(&folder)?;
    let choices = choose(desk, earlier.clone(), args)?;
    // One model's price says nothing of another's.
    let price = state
        .budget
        .price
        .filter(|_| earlier.model.is_empty() || earlier.model == choices.model);
    let budget = budget(
        desk,
        Budget {
            price,
            ..state.budget
        },
        args,
        &choices,
    )?;
    terminal.report(state.drift(&desk.repository).as_slice());
    go_on(desk, folder, choices, budget, args, terminal)
}

fn go_on(
    desk: &Desk,
    folder: Folder,
    choices: Choices,
    budget: Budget,
    args: &RunArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let exchange = exchange(&args.model, &choices, budget, &folder.answers())?;
    let (sandbox, watcher) = (
        desk.sandbox(&choices, args.sandbox.no_sandbox),
        watcher(terminal),
    );
    let mut driver = Driver::new(folder.clone(), &desk.repository, &sandbox, &watcher)?;
    desk.keep_choices(&folder, choices)?;
    driver.resume(budget)?;
    let driven = match exchange {
        Some(exchange) => {
            terminal.tell(&format!(
                "Case {}: {}",
                folder.id,
                driver.state().opening.title
            ));
            driver.drive(exchange)
        }
        None => driver.request().map(drop),
    };
    let standing = show::case(&folder, terminal)?;
    driven
        .as_ref()
        .err()
        .inspect(|error| terminal.report(std::slice::from_ref(error)));
    let has_given_up = matches!(driver.state().ending, Some(Ending::GaveUp { .. }));
    Ok(driven.map_or(Outcome::Failed, |()| {
        Outcome::done_if(is_sound(standing) && !has_given_up)
    }))
}

pub(super) fn next(
    desk: &Desk,
    folder: Folder,
    args: &SandboxArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    with_driver(desk, &folder, args.no_sandbox, |driver| {
        let prompt = driver.request()?;
        let (state, standing) = (driver.state(), driver.state().standing());
        terminal.show_json(&match prompt {
            Some(prompt) => json!({"done": false, "phase": prompt.phase, "messages": prompt.messages, "schema": prompt.schema}),
            None => json!({"done": true, "state": standing, "summary": state.summary(&folder.id)}),
        });
        Ok(Outcome::done_if(is_sound(standing)))
    })
}

pub(super) fn answer(
    desk: &Desk,
    folder: Folder,
    args: &SandboxArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let text = read_text(io::stdin(), MAX_ANSWER_BYTES).map_err(|error| error.in_file("stdin"))?;
    with_driver(desk, &folder, args.no_sandbox, |driver| {
        let faults = driver.answer(&text)?;
        let (state, id) = (driver.state(), &folder.id);
        let feedback: Vec<String> = match &faults {
            Some(faults) => faults.iter().map(Fault::to_string).collect(),
            None => vec!["no request is waiting for an answer".to_owned()],
        };
        let result = json!({"accepted": feedback.is_empty(), "feedback": feedback, "state": state.standing(), "generation": state.generation, "phase": state.phase()});
        terminal.show(&result, || {
            let verdict = if feedback.is_empty() {
                "Accepted."
            } else {
                "Refused:"
            }
            .to_owned();
            let outlook = match state.standing() {
                Standing::Open => format!("`beleg case next {id}` prints the next request."),
                Standing::Closed => format!(
                    "The case is closed: {} `beleg case show {id}` has the report.",
                    state.summary(id)
                ),
                _ => format!("The case is {}", state.summary(id)),
            };
            [verdict]
                .into_iter()
                .chain(feedback.iter().map(|fault| format!("  {fault}")))
                .chain([outlook])
                .collect()
        });
        Ok(Outcome::done_if(feedback.is_empty()))
    })
}

pub(super) fn release(desk: &Desk, folder: Folder, terminal: &Terminal) -> Result<Outcome> {
    with_driver(desk, &folder, false, |driver| driver.release())?;
    let view = show::view(&folder, &folder.state()?)?;
    terminal.show(&view, || {
        vec![format!(
            "Released. `beleg case resume {}` goes on.",
            folder.id
        )]
    });
    Ok(Outcome::Done)
}

/// For a caller that is the model, and so needs no account of its own steps.
fn with_driver<T>(
    desk: &Desk,
    folder: &Folder,
    no_sandbox: bool,
    work: impl FnOnce(&mut Driver<'_>) -> Result<T>,
) -> Result<T> {
    let sandbox = desk.sandbox(&desk.choices(folder)?, no_sandbox);
    work(&mut Driver::new(
        folder.clone(),
        &desk.repository,
        &sandbox,
        &|_, _| {},
    )?)
}

fn watcher(terminal: &Terminal) -> impl Fn(&Entry, &State) {
    |entry, state| {
        case::narrate(entry, state)
            .iter()
            .for_each(|line| terminal.tell(line))
    }
}

fn is_sound(standing: Standing) -> bool {
    matches!(standing, Standing::Open | Standing::Closed)
}

fn read_report(desk: &Desk, argument: &str) -> Result<String> {
    let path = desk.absolute(argument);
    let looks_like_a_file = !argument.contains(char::is_whitespace)
        && ["md", "txt", "log"]
            .iter()
            .any(|end| path.extension().is_some_and(|it| it == *end));
    match argument {
        "-" => read_text(io::stdin(), MAX_REPORT_BYTES).map_err(|error| error.in_file("stdin")),
        _ if !argument.is_empty() && (path.exists() || looks_like_a_file) => {
            let file =
                File::open(&path).map_err(|cause| Diagnostic::io("read", argument, &cause))?;
            read_text(file, MAX_REPORT_BYTES).map_err(|error| error.in_file(argument))
        }
        _ => Ok(argument.to_owned()),
    }
}

/// The earlier choices, with those that the flags change.
fn choose(desk: &Desk, mut choices: Choices, args: &RunArgs) -> Result<Choices> {
    if !matches!(args.model.model.as_str(), "none" | "") {
        choices.had_own_url &= choices.model == args.model.model;
        choices.model.clone_from(&args.model.model);
    }
    let has_own_url = models::own_url(&choices.model, &args.model).is_some();
    if choices.had_own_url && !has_own_url {
        let message = format!(
            "the case has used `{}` at an address of yours, which is not stored",
            choices.model
        );
        return Err(Diagnostic::error("no-model-url", message)
            .with_hint("pass --model-url again, or name another --model"));
    }
    choices.had_own_url = has_own_url;
    for path in &args.repro_read {
        choices.readable.push(desk.readable(path)?);
    }
    Ok(choices)
}

fn budget(desk: &Desk, earlier: Budget, args: &RunArgs, choices: &Choices) -> Result<Budget> {
    let budget = Budget {
        steps: args.max_steps.unwrap_or(earlier.steps),
        tools: args.max_tools.unwrap_or(earlier.tools),
        tokens: args.model.max_tokens.or(earlier.tokens),
        cost: args.model.max_cost.or(earlier.cost),
        seconds: args.max_time.or(earlier.seconds),
        price: args
            .model
            .price
            .or(earlier.price)
            .or_else(|| desk.workspace.prices.get(&choices.model).copied()),
    };
    budget.limits().check().map(|()| budget)
}

/// None if no server is to be asked.
fn exchange(
    args: &ModelArgs,
    choices: &Choices,
    budget: Budget,
    store: &Path,
) -> Result<Option<Exchange>> {
    if matches!(choices.model.as_str(), "" | AGENT) {
        return Ok(None);
    }
    let server = models::server(&choices.model, args)?;
    Exchange::new(
        &choices.model,
        Box::new(server),
        store.to_owned(),
        budget.limits(),
        1,
    )
    .map(Some)
}
