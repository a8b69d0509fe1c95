//! The line to a server that all of a run's calls share: its budget, its pauses and its retries.

use std::{
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use diagnostic::Diagnostic;
use evidence::estimate_tokens;

use crate::{
    Backend, Prompt, Reply, Stop, Usage,
    backend::Failure,
    budget::{Bill, Budget},
};

/// How often one call is made before its server counts as unavailable.
const MAX_TRIES: u32 = 5;
const MAX_LOST_CALLS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(120);

/// A server can choke on one request and serve the others, but not on this many in a row.
const MAX_FAILED_REQUESTS: usize = 3;

pub(crate) struct Line {
    pub(crate) budget: Budget,
    /// A rate limit that one call met holds for all.
    not_before: Mutex<Instant>,
    failed_in_a_row: AtomicUsize,
    last_failure: Mutex<Option<Diagnostic>>,
    halt: OnceLock<Diagnostic>,
}

impl Line {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            budget,
            not_before: Mutex::new(Instant::now()),
            failed_in_a_row: AtomicUsize::new(0),
            last_failure: Mutex::new(None),
            halt: OnceLock::new(),
        }
    }

    pub(crate) fn failure(&self) -> Option<Diagnostic> {
        self.halt
            .get()
            .cloned()
            .or_else(|| self.last_failure.lock().ok()?.clone())
    }

    pub(crate) fn call(&self, backend: &dyn Backend, prompt: &Prompt) -> Result<Reply, Stop> {
        let mut lost = 0;
        let mut tries = 0;
        loop {
            tries += 1;
            let backoff = FIRST_PAUSE * (1 << (tries - 1));
            let is_last = tries == MAX_TRIES;
            match self.call_within_budget(backend, prompt)? {
                Ok(reply) => {
                    self.failed_in_a_row.store(0, Ordering::Relaxed);
                    return Ok(reply);
                }
                Err(Failure::Fatal(cause)) => return Err(self.halt_with(cause)),
                Err(Failure::Busy { wait, cause }) => match wait.unwrap_or(backoff) {
                    wait if wait > MAX_PAUSE => {
                        return Err(self.halt_with(unavailable(&format!(
                            "{cause}, and asks to wait {} s",
                            wait.as_secs()
                        ))));
                    }
                    _ if is_last => return Err(self.halt_with(unavailable(&cause))),
                    wait => self.pause_all(wait),
                },
                Err(Failure::Lost(cause)) if is_last || lost + 1 == MAX_LOST_CALLS => {
                    return Err(self.halt_with(unavailable(&cause)));
                }
                Err(Failure::Failed(cause)) if is_last => {
                    return Err(self.skip_request(unavailable(&cause)));
                }
                Err(failure) => {
                    lost += u32::from(matches!(failure, Failure::Lost(_)));
                    thread::sleep(backoff);
                }
            }
        }
    }

    fn call_within_budget(
        &self,
        backend: &dyn Backend,
        prompt: &Prompt,
    ) -> Result<Result<Reply, Failure>, Stop> {
        let pause = || {
            self.not_before
                .lock()
                .ok()?
                .checked_duration_since(Instant::now())
                .filter(|_| self.halt.get().is_none())
        };
        while let Some(pause) = pause() {
            thread::sleep(pause);
        }
        let bound = prompt.upper_bound();
        if self.halt.get().is_some() {
            return Err(Stop::Failed);
        }
        if !self.budget.reserve(bound) {
            return Err(Stop::OverLimit(bound.total()));
        }
        self.budget.save().map_err(|cause| self.halt_with(cause))?;
        let result = backend.call(prompt);
        let guess = |output| {
            Bill::Guessed(Usage {
                input: estimate_tokens(prompt.bytes()),
                output,
                ..Usage::default()
            })
        };
        let bill = match &result {
            Ok(reply) => reply
                .usage
                .map_or_else(|| guess(estimate_tokens(reply.text.len())), Bill::Reported),
            Err(Failure::Lost(_)) => Bill::Guessed(bound),
            Err(_) => Bill::Nothing,
        };
        if !self.budget.settle(bound, bill) {
            let overrun = Diagnostic::error(
                "model-overrun",
                "the server used more tokens than the request allowed, so no limit can be kept",
            );
            self.halt_with(overrun.with_hint(
                "use a server that honours the output cap; for Ollama, name the model `ollama/NAME`",
            ));
        }
        if let Err(cause) = self.budget.save() {
            self.halt_with(cause);
        }
        Ok(result)
    }

    fn pause_all(&self, wait: Duration) {
        if let Ok(mut not_before) = self.not_before.lock() {
            *not_before = (Instant::now() + wait).max(*not_before);
        }
    }

    fn skip_request(&self, cause: Diagnostic) -> Stop {
        if self.failed_in_a_row.fetch_add(1, Ordering::Relaxed) + 1 >= MAX_FAILED_REQUESTS {
            return self.halt_with(cause);
        }
        if let Ok(mut last) = self.last_failure.lock() {
            *last = Some(cause);
        }
        Stop::Failed
    }

    /// Lets no further call start.
    pub(crate) fn halt_with(&self, cause: Diagnostic) -> Stop {
        self.halt.get_or_init(|| cause);
        Stop::Failed
    }
}

fn unavailable(cause: &str) -> Diagnostic {
    Diagnostic::error(
        "model-unavailable",
        format!("gave up on the model's server: {cause}"),
    )
    .with_hint("run the command again later; the answers so far are kept")
}
