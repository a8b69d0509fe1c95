//! The loop: check the budget, do what the state needs, write it down.

use std::time::Instant;

use diagnostic::{Diagnostic, Result};
use evidence::{Digest, estimate_tokens};
use model::{Exchange, Fault, Limits, Prompt, Reply, Stop};

use crate::{
    Action, Folder, Phase, Repository, Sandbox, Spending, Standing, State,
    journal::{Answered, Budget, Entry, Evidence, Limit, Origin, Request},
    judge::{ground, judge},
    opening::{file_digest, tree_digest},
    portable,
    state::Need,
    store::Lock,
    tools::{self, patch},
};

/// The longest answer that a caller may give. So much is reserved for it.
pub const MAX_ANSWER_BYTES: usize = 32 << 10;

/// Hears of each entry, with the state after it.
pub type Watcher<'a> = &'a dyn Fn(&Entry, &State);

/// A case in the hands of this process alone.
pub struct Driver<'a> {
    folder: Folder,
    state: State,
    repository: &'a Repository,
    sandbox: &'a Sandbox,
    watcher: Watcher<'a>,
    clock: Clock,
    _lock: Lock,
}

/// The time spent on a case, over all its runs.
#[derive(Clone, Copy)]
struct Clock {
    earlier: u64,
    started: Instant,
}

impl Clock {
    fn milliseconds(self) -> u64 {
        self.earlier + self.started.elapsed().as_millis() as u64
    }
}

impl Budget {
    pub fn limits(&self) -> Limits {
        Limits {
            tokens: self.tokens,
            cost: self.cost,
            price: self.price,
        }
    }
}

impl<'a> Driver<'a> {
    pub fn new(
        folder: Folder,
        repository: &'a Repository,
        sandbox: &'a Sandbox,
        watcher: Watcher<'a>,
    ) -> Result<Self> {
        let _lock = folder.lock()?;
        let clock = Clock {
            earlier: folder.spending()?.milliseconds,
            started: Instant::now(),
        };
        Ok(Self {
            state: folder.recover()?,
            folder,
            repository,
            sandbox,
            watcher,
            clock,
            _lock,
        })
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Lifts a pause and sets a new budget. After a mere crash there is nothing to write down.
    pub fn resume(&mut self, budget: Budget) -> Result<()> {
        match self.state.standing() {
            Standing::Open if budget == self.state.budget => Ok(()),
            Standing::Open | Standing::Paused => self.record(Entry::Resumed(budget)),
            Standing::Blocked | Standing::Closed => Ok(()),
        }
    }

    pub fn release(&mut self) -> Result<()> {
        if self.state.standing() != Standing::Blocked {
            return Err(Diagnostic::error(
                "not-blocked",
                format!("the case {} is not blocked", self.folder.id),
            ));
        }
        self.record(Entry::Released {})
    }

    /// Goes on with a model until the case is closed, paused or blocked.
    pub fn drive(&mut self, exchange: Exchange) -> Result<()> {
        let (folder, clock) = (self.folder.clone(), self.clock);
        let save = move |account| {
            folder.save_spending(&Spending {
                account,
                milliseconds: clock.milliseconds(),
            })
        };
        let exchange = exchange.continuing(self.folder.spending()?.account, Box::new(save));
        while let Some((phase, prompt)) = self.advance()? {
            let request = Request::of(phase, &prompt);
            match exchange.ask(prompt, &self.state.steps.to_string()) {
                Ok(reply) if reply.request_was_too_long() => {
                    return Err(Diagnostic::error(
                        "window-too-large",
                        format!("a request of {} characters does not fit the model", request.chars),
                    )
                    .with_hint(
                        "resume the case with a larger model, or open it anew with a smaller --window-chars",
                    ));
                }
                Ok(reply) => self.hear(request, reply)?,
                Err(Stop::OverLimit(tokens)) => {
                    let held = self.folder.spending()?.account.held_tokens;
                    self.record(Entry::Paused(self.limit_passed_by(held + tokens)))?;
                }
                Err(Stop::Failed | Stop::Waiting(_)) => {
                    return Err(exchange.failure().unwrap_or_else(|| {
                        Diagnostic::error("model-unavailable", "the model gave no answer")
                    }));
                }
            }
        }
        Ok(())
    }

    /// The request for a caller that is the model. None unless the case is open.
    pub fn request(&mut self) -> Result<Option<Prompt>> {
        Ok(self.next_with_phase()?.map(|(_, prompt)| prompt))
    }

    /// Takes the caller's answer, and returns its faults. None if no request was waiting.
    pub fn answer(&mut self, text: &str) -> Result<Option<Vec<Fault>>> {
        // The answer was sent again after a kill, and is not meant for the request that the tool's result makes.
        let is_repeated = self.state.phase().is_none();
        let Some((phase, prompt)) = self.next_with_phase()? else {
            return Ok(None);
        };
        if is_repeated {
            return Ok(Some(vec![Fault::new(
                "",
                "the last answer's tool has only now run; read the next request first",
            )]));
        }
        let account = self.folder.spending()?.account;
        let account = account.with_estimate(
            estimate_tokens(prompt.bytes()),
            estimate_tokens(text.len()),
            self.state.budget.price,
        );
        self.folder.save_spending(&Spending {
            account,
            milliseconds: self.clock.milliseconds(),
        })?;
        self.hear(Request::of(phase, &prompt), Reply::complete(text))?;
        let faults = self.state.faults.clone();
        self.next_with_phase().map(|_| Some(faults))
    }

    fn next_with_phase(&mut self) -> Result<Option<(Phase, Prompt)>> {
        let Some((phase, prompt)) = self.advance()? else {
            return Ok(None);
        };
        let (budget, account) = (self.state.budget, self.folder.spending()?.account);
        let at_most = account.with_estimate(
            estimate_tokens(prompt.bytes()),
            estimate_tokens(MAX_ANSWER_BYTES),
            budget.price,
        );
        if at_most.is_within(&budget.limits()) {
            return Ok(Some((phase, prompt)));
        }
        self.record(Entry::Paused(self.limit_passed_by(at_most.held_tokens)))
            .map(|()| None)
    }

    /// Runs the tools that are due, and gives the next request unless the case stops being open.
    fn advance(&mut self) -> Result<Option<(Phase, Prompt)>> {
        while let (Standing::Open, Some(need)) = (self.state.standing(), self.state.need()) {
            let budget = self.state.budget;
            let entry = match need {
                _ if budget
                    .seconds
                    .is_some_and(|seconds| self.clock.milliseconds() / 1000 >= seconds) =>
                {
                    Entry::Paused(Limit::Time)
                }
                Need::Tool(_) if self.state.tools >= budget.tools => Entry::Paused(Limit::Tools),
                Need::Answer(_) if self.state.steps >= budget.steps => Entry::Paused(Limit::Steps),
                Need::Tool(action) => Entry::Observed(self.observe(action)?),
                Need::Answer(phase) => {
                    return Ok(Some((phase, self.state.prompt(phase, &self.folder)?)));
                }
            };
            self.record(entry)?;
        }
        Ok(None)
    }

    fn limit_passed_by(&self, tokens: u64) -> Limit {
        if self.state.budget.tokens.is_some_and(|limit| tokens > limit) {
            Limit::Tokens
        } else {
            Limit::Cost
        }
    }

    fn hear(&mut self, request: Request, reply: Reply) -> Result<()> {
        let reply = reply.with_text(|text| portable(text, self.repository.root(), "."));
        let verdict = ground(
            judge(&self.state, request.phase, &reply, &self.folder)?,
            self.repository,
        );
        let spent = self.folder.spending()?.account.spent;
        self.record(Entry::Answered(Answered {
            request,
            reply,
            verdict,
            tokens: spent.input_tokens + spent.output_tokens,
        }))?;
        if request.phase == Phase::Checkpoint {
            self.folder.save_snapshot(&self.state)
        } else {
            Ok(())
        }
    }

    fn observe(&self, action: Action) -> Result<Evidence> {
        let repository = self.repository;
        let (mut basis, mut passed) = (None, None);
        let text = match (&action, &self.state.opening.repro) {
            (Action::Search { query, path }, _) => tools::search(repository, query, path),
            (Action::History { path }, _) => tools::history(repository, path),
            (Action::Read { path, line }, _) => {
                basis = file_digest(repository, path);
                tools::read(repository, path, *line)
            }
            (Action::Outline { path }, _) => {
                basis = file_digest(repository, path);
                tools::outline_of(repository, path)
            }
            (Action::Run { patch }, Some(repro)) => match patch::apply(repository, patch) {
                Ok(patched) => {
                    let outcome = self.sandbox.run(repository, repro, &patched)?;
                    let Sandbox {
                        readable,
                        trusts_command,
                        is_off,
                        ..
                    } = self.sandbox;
                    basis = Some(Digest::of(format!(
                        "{} {readable:?} {trusts_command} {is_off}",
                        tree_digest(repository)
                    )));
                    passed = Some(outcome.passed);
                    outcome.text
                }
                Err(fault) => format!("The patch no longer applies: {}.", fault.message),
            },
            _ => {
                return Err(Diagnostic::error(
                    "damaged-case",
                    "its journal asks for a tool that the case does not have",
                ));
            }
        };
        self.folder.save_text(&text)?;
        Ok(Evidence {
            basis,
            passed,
            ..Evidence::new(Origin::Tool(action), &text, self.state.sizes().page)
        })
    }

    fn record(&mut self, entry: Entry) -> Result<()> {
        let spending = Spending {
            milliseconds: self.clock.milliseconds(),
            ..self.folder.spending()?
        };
        self.state
            .apply(&entry)
            .expect("the driver does only what the state needs");
        self.folder.append(std::slice::from_ref(&entry))?;
        self.folder.save_spending(&spending)?;
        (self.watcher)(&entry, &self.state);
        Ok(())
    }
}
