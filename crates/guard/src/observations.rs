//! What a verdict has learnt from things that change, such as the files and the state of git.
//!
//! The log keeps these observations. A replay takes them from there, since the disk has moved on.
//! The questions are the keys in the log, so rewording one breaks the replay of older entries.

use std::{cell::RefCell, collections::BTreeMap};

/// The answers to the questions that one event has raised.
#[derive(Default)]
pub(crate) struct Observations {
    answers: RefCell<BTreeMap<String, String>>,
    /// The answers come from the log or from an example, so the machine is not asked.
    is_recorded: bool,
}

impl Observations {
    /// Observations that hold these answers and never get others.
    pub(crate) fn recorded(answers: BTreeMap<String, String>) -> Self {
        Self {
            answers: RefCell::new(answers),
            is_recorded: true,
        }
    }

    /// The answer to `question`. The first time, `look` finds it. `None` is not stored, so it must
    /// mean what is right to assume of a logged event that does not say.
    pub(crate) fn ask(
        &self,
        question: &str,
        look: impl FnOnce() -> Option<String>,
    ) -> Option<String> {
        let known = self.answers.borrow().get(question).cloned();
        if known.is_some() || self.is_recorded {
            return known;
        }
        let answer = look()?;
        self.answers
            .borrow_mut()
            .insert(question.to_owned(), answer.clone());
        Some(answer)
    }

    /// Whether `statement` is true. A logged event that does not say counts as a no.
    pub(crate) fn holds(&self, statement: &str, look: impl FnOnce() -> bool) -> bool {
        self.ask(statement, || look().then(|| "yes".to_owned()))
            .is_some()
    }

    /// The answers so far, for the log.
    pub(crate) fn answers(&self) -> BTreeMap<String, String> {
        self.answers.borrow().clone()
    }
}
