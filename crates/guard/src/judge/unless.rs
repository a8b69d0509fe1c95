//! A contract's `unless`: records the runs that it waits for, and tells whether one is recent.

use std::ops::Range;

use super::Judge;
use crate::{
    contract::{CommandPattern, Since, Unless},
    effects::{Command, Effects},
    session::Session,
};

/// Whether one of its commands has succeeded recently enough in an earlier call.
pub(super) fn is_met(unless: &Unless, session: &Session) -> bool {
    let mut runs = unless
        .ran
        .iter()
        .filter_map(|pattern| session.runs.get(&pattern.key()));
    runs.any(|run| match unless.since {
        Since::Edit => run.edits == session.now.edits,
        Since::Prompt => run.prompts == session.now.prompts,
        Since::Session => true,
    })
}

fn waits_for(unless: &Unless, command: &Command) -> bool {
    unless.ran.iter().any(|pattern| pattern.matches(command))
}

impl Judge<'_> {
    /// Whether `unless` is met when the line reaches `step`. The run may be earlier in the same
    /// line, as in `cargo test && git commit`. A step of `None` stands for the call as a whole.
    pub(super) fn is_met_at(
        &self,
        unless: &Unless,
        step: Option<usize>,
        effects: &Effects,
        session: &Session,
    ) -> bool {
        let commands = &effects.commands;
        let Some(step) = step else {
            // A contract on whole calls must not stop the very run that it asks for.
            let is_awaited_run = commands.iter().any(|command| waits_for(unless, command));
            return is_awaited_run || is_met(unless, session);
        };
        let mut earlier_successes = effects.successes_up_to(commands[step].after);
        let run_in_line = earlier_successes.find(|earlier| waits_for(unless, &commands[*earlier]));
        let steps_since_run = match run_in_line {
            Some(run) => run + 1..step,
            None if is_met(unless, session) => 0..step,
            None => return false,
        };
        unless.since != Since::Edit || !self.has_edit_in(steps_since_run, effects)
    }

    /// Whether the call runs a command that some contract waits for.
    pub(super) fn has_awaited_run(&self, effects: &Effects) -> bool {
        self.awaited_patterns().any(|pattern| {
            effects
                .commands
                .iter()
                .any(|command| pattern.matches(command))
        })
    }

    /// Records that the command at `step` has succeeded, if some contract waits for it.
    /// `others_have_edited` says whether another call changed the project while this one ran.
    pub(super) fn record_success(
        &self,
        step: usize,
        effects: &Effects,
        others_have_edited: bool,
        session: &mut Session,
    ) {
        let command = &effects.commands[step];
        for pattern in self
            .awaited_patterns()
            .filter(|pattern| pattern.matches(command))
        {
            // A run that has not seen the latest edit is dated before that edit.
            let mut edits = session.now.edits;
            if others_have_edited || self.has_edit_in(step + 1..usize::MAX, effects) {
                edits = edits.saturating_sub(1);
            }
            let last_run = session.runs.entry(pattern.key()).or_default();
            last_run.edits = last_run.edits.max(edits);
            last_run.prompts = session.now.prompts;
        }
    }

    fn awaited_patterns(&self) -> impl Iterator<Item = &CommandPattern> {
        let contracts = self.policy.contracts.iter();
        contracts
            .filter_map(|contract| contract.unless.as_ref())
            .flat_map(|unless| &unless.ran)
    }

    fn has_edit_in(&self, steps: Range<usize>, effects: &Effects) -> bool {
        let mut accesses = effects.accesses.iter();
        accesses.any(|access| steps.contains(&access.step) && access.is_edit(self.around))
    }
}
