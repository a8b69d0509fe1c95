//! `unless`: whether a command has succeeded recently enough.

use std::ops::Range;

use super::Judge;
use crate::{
    contract::{Policy, Since, Unless, command::CommandPattern},
    effects::Effects,
    session::Session,
};

impl Unless {
    pub(super) fn is_met(&self, session: &Session) -> bool {
        self.ran
            .iter()
            .filter_map(|pattern| session.runs.get(&pattern.key()))
            .any(|ran| match self.since {
                Since::Edit => ran.edits == session.now.edits,
                Since::Prompt => ran.prompts == session.now.prompts,
                Since::Session => true,
            })
    }
}

impl Judge<'_> {
    /// Whether it is met when the line reaches `step`, as in `cargo test && git commit`.
    pub(super) fn is_met_in(
        &self,
        unless: &Unless,
        step: Option<usize>,
        effects: &Effects,
        session: &Session,
    ) -> bool {
        let is_the_run = |index: &usize| {
            unless
                .ran
                .iter()
                .any(|pattern| pattern.matches(&effects.commands[*index]))
        };
        let Some(step) = step else {
            // A contract on whole calls must not stop the very run that it asks for.
            return unless.is_met(session)
                || (0..effects.commands.len()).any(|index| is_the_run(&index));
        };
        let is_fresh =
            |from: usize| unless.since != Since::Edit || !self.edits_within(effects, from..step);
        match effects
            .succeeded(effects.commands[step].after)
            .find(is_the_run)
        {
            Some(run) => is_fresh(run + 1),
            None => unless.is_met(session) && is_fresh(0),
        }
    }

    pub(super) fn edits_within(&self, effects: &Effects, steps: Range<usize>) -> bool {
        effects
            .accesses
            .iter()
            .any(|access| steps.contains(&access.step) && access.is_edit(self.around))
    }
}

/// Those of `steps` that some `unless` waits for, each with the pattern.
pub(super) fn runs_in<'a>(
    policy: &'a Policy,
    effects: &'a Effects,
    steps: impl IntoIterator<Item = usize>,
) -> impl Iterator<Item = (usize, &'a CommandPattern)> {
    steps.into_iter().flat_map(move |step| {
        let patterns = policy
            .contracts
            .iter()
            .flat_map(|contract| &contract.unless)
            .flat_map(|unless| &unless.ran);
        patterns
            .filter(move |pattern| pattern.matches(&effects.commands[step]))
            .map(move |pattern| (step, pattern))
    })
}
