//! Asking until an answer passes, three times at most.

use std::{
    path::PathBuf,
    sync::{Mutex, OnceLock},
    thread,
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::de::DeserializeOwned;

use crate::{
    Account, Backend, Fault, Limits, Message, Prompt, Reply, SaveAccount, Schema, Spent,
    budget::Budget, line::Line, store::Store,
};

pub const MAX_BAD_ANSWERS: u32 = 3;

/// One thing to ask a model for. It keeps whatever good it finds in each answer.
pub trait Task {
    type Answer: DeserializeOwned + 'static;

    fn phase(&self) -> &'static str;

    fn schema(&self) -> &'static Schema<Self::Answer>;

    /// The request for what is still missing. `faults` are those of the last answer.
    fn messages(&self, faults: &[Fault]) -> Vec<Message>;

    /// Ample room for an answer. Reasoning counts against it too.
    fn output_tokens(&self) -> u64;

    /// Takes what passes, and returns what is wrong with the rest. An empty list ends the exchange.
    fn judge(&mut self, answer: Self::Answer) -> Vec<Fault>;

    /// Tells a deliberate second try from the first, whose answers are stored.
    fn round(&self) -> u32 {
        0
    }
}

#[derive(Debug)]
pub enum Ending {
    Accepted,
    /// Three answers were bad. These are the last one's faults.
    GaveUp(Vec<Fault>),
    /// The request does not fit the model. A smaller one may.
    TooLong,
    Stopped(Stop),
}

/// Why a task got no further answer. It can go on in a later run.
#[derive(Debug)]
pub enum Stop {
    /// The caller is the model, and has yet to answer this.
    Waiting(Box<Prompt>),
    /// The call would have had to reserve so many tokens.
    OverLimit(u64),
    /// See [`Exchange::failure`].
    Failed,
}

enum Answerer {
    Backend(Box<dyn Backend>),
    /// The caller, with an answer to the first request that has none yet.
    Caller(Mutex<Option<String>>),
}

pub struct Exchange {
    model: String,
    occasion: String,
    answerer: Answerer,
    jobs: usize,
    store: Store,
    line: Line,
    callers_faults: OnceLock<Vec<Fault>>,
}

impl Exchange {
    /// An exchange with `model` that keeps its answers in the folder `store`.
    pub fn new(
        model: &str,
        backend: Box<dyn Backend>,
        store: PathBuf,
        limits: Limits,
        jobs: usize,
    ) -> Result<Self> {
        Self::with_answerer(model, Answerer::Backend(backend), store, limits, jobs)
    }

    /// An exchange in which the caller is the model.
    pub fn with_caller(answer: Option<String>, store: PathBuf) -> Result<Self> {
        Self::with_answerer(
            "agent",
            Answerer::Caller(Mutex::new(answer)),
            store,
            Limits::default(),
            1,
        )
    }

    fn with_answerer(
        model: &str,
        answerer: Answerer,
        store: PathBuf,
        limits: Limits,
        jobs: usize,
    ) -> Result<Self> {
        Ok(Self {
            model: model.to_owned(),
            occasion: String::new(),
            answerer,
            jobs,
            store: Store(store),
            line: Line::new(Budget::new(limits)?),
            callers_faults: OnceLock::new(),
        })
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub fn spent(&self) -> Spent {
        self.line.budget.account().spent
    }

    /// Makes the limits hold for a job's earlier runs and this one together.
    pub fn continuing(mut self, earlier: Account, save: SaveAccount) -> Self {
        self.line.budget.continue_from(earlier, save);
        self
    }

    /// What kept a task from being answered, other than a limit.
    pub fn failure(&self) -> Option<Diagnostic> {
        self.line.failure()
    }

    /// What was wrong with the caller's answer. None if no request was waiting for it.
    pub fn callers_faults(&self) -> Option<&[Fault]> {
        self.callers_faults.get().map(Vec::as_slice)
    }

    /// Passes over the stored answers, if `occasion` is new.
    pub fn with_cache_salt(self, occasion: String) -> Self {
        Self { occasion, ..self }
    }

    /// Runs the tasks, several at once, and gives what `finish` makes of each, in the same order.
    pub fn run_all<T: Task + Send, R: Send>(
        &self,
        tasks: Vec<T>,
        finish: impl Fn(T, Ending) -> R + Sync,
    ) -> Vec<R> {
        let mut results: Vec<_> = tasks.iter().map(|_| None).collect();
        let workers = self.jobs.min(tasks.len());
        let queue = Mutex::new(tasks.into_iter().zip(&mut results));
        let next = || queue.lock().ok()?.next();
        thread::scope(|scope| {
            for _ in 0..workers {
                scope.spawn(|| {
                    while let Some((mut task, result)) = next() {
                        let ending = self.run(&mut task);
                        *result = Some(finish(task, ending));
                    }
                });
            }
        });
        results.into_iter().flatten().collect()
    }

    pub fn run<T: Task>(&self, task: &mut T) -> Ending {
        let mut faults = Vec::new();
        let mut cut_offs = 0;
        for attempt in 0..MAX_BAD_ANSWERS {
            let prompt = Prompt {
                phase: task.phase(),
                messages: task.messages(&faults),
                schema: task.schema().wire().clone(),
                max_output_tokens: task.output_tokens() << cut_offs,
                will_grow: false,
            };
            let (reply, is_new) = match self.fetch(prompt, &format!("{} {attempt}", task.round())) {
                Ok(fetched) => fetched,
                Err(stop) => return Ending::Stopped(stop),
            };
            if reply.request_was_too_long() {
                return Ending::TooLong;
            }
            cut_offs += u32::from(reply.is_cut_off());
            faults = task
                .schema()
                .read(&reply)
                .map_or_else(|faults| faults, |answer| task.judge(answer));
            if is_new && matches!(self.answerer, Answerer::Caller(_)) {
                self.callers_faults.get_or_init(|| faults.clone());
            }
            if faults.is_empty() {
                return Ending::Accepted;
            }
        }
        Ending::GaveUp(faults)
    }

    /// One reply, for a job that counts its own tries. `attempt` tells equal requests apart.
    pub fn ask(&self, prompt: Prompt, attempt: &str) -> Result<Reply, Stop> {
        match self.fetch(prompt.clone(), attempt)? {
            // The server may have been given a larger context since.
            (reply, false) if reply.request_was_too_long() => {
                self.ask(prompt, &format!("{attempt}+"))
            }
            (reply, _) => Ok(reply),
        }
    }

    /// The stored reply or else a new one, and whether it is new.
    fn fetch(&self, prompt: Prompt, attempt: &str) -> Result<(Reply, bool), Stop> {
        let occasion = format!(
            "{} {} {attempt} {}",
            self.model, self.occasion, prompt.schema
        );
        let key = Digest::of_parts(
            prompt
                .messages
                .iter()
                .map(|message| &message.content)
                .chain([&occasion]),
        );
        match self
            .store
            .get(key)
            .inspect(|_| self.line.budget.note_reuse())
        {
            Some(stored) => Ok((stored, false)),
            None => self.obtain(prompt, key).map(|reply| (reply, true)),
        }
    }

    /// Gets a new reply, and stores it before anyone looks at it.
    fn obtain(&self, prompt: Prompt, key: Digest) -> Result<Reply, Stop> {
        let reply = match &self.answerer {
            Answerer::Backend(backend) => self.line.call(&**backend, &prompt)?,
            Answerer::Caller(answer) => answer
                .lock()
                .ok()
                .and_then(|mut answer| answer.take())
                .map(Reply::complete)
                .ok_or(Stop::Waiting(Box::new(prompt)))?,
        };
        self.store
            .put(key, &reply)
            .map_err(|cause| self.line.halt_with(cause))?;
        Ok(reply)
    }
}
