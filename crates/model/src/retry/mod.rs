//! Makes calls to a backend within the budget, and repeats those that fail.
//!
//! All threads of a run share one client. So a rate limit that one call meets pauses them all, and
//! a fatal error stops them all.

#[cfg(test)]
mod tests;

use std::{
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use diagnostic::Diagnostic;

use crate::{
    backend::{Backend, Failure, Reply, Usage},
    budget::{Budget, Charge},
    clock::Clock,
    prompt::Prompt,
    stop::Stop,
};

/// One request is sent at most this often.
const MAX_TRIES: u32 = 5;

/// A lost call may be paid for, so a request gets fewer of those.
const MAX_LOST_CALLS: u32 = 3;

/// The pause after the first failure, if the server names none. It doubles with each try.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);

/// If a server asks for a longer pause, the user is better served by an error.
const MAX_PAUSE: Duration = Duration::from_secs(120);

/// A server can fail at one request and serve the others. After this many in a row, it is down.
const MAX_FAILED_REQUESTS: usize = 3;

pub(crate) struct RetryingClient {
    pub(crate) budget: Budget,
    clock: Arc<dyn Clock>,
    /// No call starts before this time.
    paused_until: Mutex<Instant>,
    /// How many requests have been skipped since the last reply.
    skipped_in_a_row: AtomicUsize,
    /// Why the latest request was skipped.
    skip_cause: Mutex<Option<Diagnostic>>,
    /// Once this is set, no further call starts.
    halt_cause: OnceLock<Diagnostic>,
}

impl RetryingClient {
    pub(crate) fn new(budget: Budget, clock: Arc<dyn Clock>) -> Self {
        Self {
            budget,
            paused_until: Mutex::new(clock.now()),
            clock,
            skipped_in_a_row: AtomicUsize::new(0),
            skip_cause: Mutex::new(None),
            halt_cause: OnceLock::new(),
        }
    }

    /// Why the client halted, or else why it last skipped a request.
    pub(crate) fn failure(&self) -> Option<Diagnostic> {
        match self.halt_cause.get() {
            Some(cause) => Some(cause.clone()),
            None => lock(&self.skip_cause).clone(),
        }
    }

    /// Lets no further call start. Only the first cause is kept.
    pub(crate) fn halt(&self, cause: Diagnostic) -> Stop {
        log::debug!("no further call will start: {}", cause.message);
        self.halt_cause.get_or_init(|| cause);
        Stop::Failed
    }

    /// Sends a prompt until there is a reply or a reason to give up.
    pub(crate) fn call(&self, backend: &dyn Backend, prompt: &Prompt) -> Result<Reply, Stop> {
        let mut tries = 0;
        let mut lost_calls = 0;
        loop {
            let reservation = self.prepare_call(prompt)?;
            let result = backend.call(prompt);
            self.settle_call(reservation, charge_for(prompt, &result));
            let failure = match result {
                Ok(reply) => {
                    self.skipped_in_a_row.store(0, Ordering::Relaxed);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };

            let backoff = FIRST_BACKOFF * 2_u32.pow(tries);
            tries += 1;
            let is_last_try = tries == MAX_TRIES;
            log::debug!("try {tries} of {MAX_TRIES} failed: {failure:?}");
            match failure {
                Failure::Fatal(cause) => return Err(self.halt(cause)),
                Failure::Busy { wait, cause } => {
                    let wait = wait.unwrap_or(backoff);
                    if wait > MAX_PAUSE {
                        let cause = format!("{cause}, and asks to wait {} s", wait.as_secs());
                        return Err(self.halt(unavailable(&cause)));
                    }
                    if is_last_try {
                        return Err(self.halt(unavailable(&cause)));
                    }
                    self.pause_all_calls(wait);
                }
                Failure::Lost(cause) => {
                    lost_calls += 1;
                    if is_last_try || lost_calls == MAX_LOST_CALLS {
                        return Err(self.halt(unavailable(&cause)));
                    }
                    self.clock.sleep(backoff);
                }
                Failure::Failed(cause) => {
                    if is_last_try {
                        return Err(self.skip_request(unavailable(&cause)));
                    }
                    self.clock.sleep(backoff);
                }
            }
        }
    }

    /// Waits until a call may start, and returns what has been reserved for it.
    fn prepare_call(&self, prompt: &Prompt) -> Result<Usage, Stop> {
        // Another thread can extend the pause, or halt the client, while this one sleeps.
        loop {
            if self.halt_cause.get().is_some() {
                return Err(Stop::Failed);
            }
            let pause = lock(&self.paused_until).saturating_duration_since(self.clock.now());
            if pause.is_zero() {
                break;
            }
            self.clock.sleep(pause);
        }

        let reservation = Usage::upper_bound(prompt);
        let tokens = reservation.total();
        if !self.budget.reserve(reservation) {
            log::debug!("the limits leave no room for a call of up to {tokens} tokens");
            return Err(Stop::OverLimit(tokens));
        }
        // The client may have been halted while this thread waited for room.
        if self.halt_cause.get().is_some() {
            self.budget.cancel(reservation);
            return Err(Stop::Failed);
        }
        if let Err(cause) = self.budget.save() {
            let stop = self.halt(cause);
            // Other threads may be waiting for the room that this reservation takes.
            self.budget.cancel(reservation);
            return Err(stop);
        }
        Ok(reservation)
    }

    /// A problem here halts only later calls, because this one's reply is already paid for.
    fn settle_call(&self, reservation: Usage, charge: Charge) {
        let can_keep_limits = self.budget.settle(reservation, charge);
        if !can_keep_limits {
            self.halt(overrun());
        }
        if let Err(cause) = self.budget.save() {
            self.halt(cause);
        }
    }

    fn pause_all_calls(&self, wait: Duration) {
        let mut paused_until = lock(&self.paused_until);
        *paused_until = (self.clock.now() + wait).max(*paused_until);
    }

    /// Leaves one request for a later run, or halts if that keeps happening.
    fn skip_request(&self, cause: Diagnostic) -> Stop {
        let skipped = self.skipped_in_a_row.fetch_add(1, Ordering::Relaxed) + 1;
        if skipped >= MAX_FAILED_REQUESTS {
            return self.halt(cause);
        }
        *lock(&self.skip_cause) = Some(cause);
        Stop::Failed
    }
}

fn charge_for(prompt: &Prompt, result: &Result<Reply, Failure>) -> Charge {
    match result {
        Ok(reply) => match reply.usage {
            Some(usage) => Charge::Known(usage),
            None => Charge::Guessed(Usage::estimate(prompt, reply)),
        },
        Err(Failure::Lost(_)) => Charge::Guessed(Usage::upper_bound(prompt)),
        Err(_) => Charge::Known(Usage::default()),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unavailable(cause: &str) -> Diagnostic {
    let message = format!("gave up on the model's server: {cause}");
    Diagnostic::error("model-unavailable", message)
        .with_hint("run the command again later; the answers so far are kept")
}

fn overrun() -> Diagnostic {
    let message = "the server used more tokens than the request allowed, so no limit can be kept";
    Diagnostic::error("model-overrun", message).with_hint(
        "use a server that honours the output cap; for Ollama, name the model `ollama/NAME`",
    )
}
