//! A contract's `unless`: records what it waits for, and tells whether that is recent enough.

use super::{Judge, when::Place};
use crate::{
    contract::{CommandPattern, Contract, Files, Since, Unless},
    effects::{Access, Command, Effects, Use},
    session::{Moment, Session},
};

/// A script's exit status says nothing sure of the commands in it, so those never count.
fn waits_for(unless: &Unless, command: &Command) -> bool {
    !command.is_indirect && unless.ran.iter().any(|pattern| pattern.matches(command))
}

/// When something that an `unless` waits for last happened.
#[derive(Default)]
struct Occurrence {
    /// In an earlier call.
    in_session: Option<Moment>,
    /// At an earlier step of this line.
    in_line: Option<usize>,
}

impl Judge<'_> {
    /// Whether the contract's `when` holds at `place`, and its `unless` does not.
    pub(super) fn applies_at(&self, contract: &Contract, place: Place<'_>) -> bool {
        let is_lifted = contract
            .unless
            .as_ref()
            .is_some_and(|unless| self.is_met_at(contract, unless, place));
        !is_lifted
            && contract
                .when
                .as_ref()
                .is_none_or(|when| self.holds_at(when, place))
    }

    /// What it waits for may be earlier in the same line, as in `cargo test && git commit`.
    fn is_met_at(&self, contract: &Contract, unless: &Unless, place: Place<'_>) -> bool {
        let Place {
            step,
            effects,
            session,
            ..
        } = place;
        let uses = [(Use::Write, &unless.edited), (Use::Read, &unless.read)];
        let uses = uses
            .iter()
            .filter_map(|(kind, files)| Some((*kind, files.as_ref()?)));
        // A contract must not stop the very thing that it asks for.
        let is_awaited = match step {
            None => effects
                .commands
                .iter()
                .any(|command| waits_for(unless, command)),
            Some(_) => false,
        };
        let is_here = |at| step.is_none_or(|step| at == step);
        if is_awaited
            || uses
                .clone()
                .any(|(kind, files)| self.steps_using(kind, files, effects).any(is_here))
        {
            return true;
        }
        let mut occurrences = Vec::new();
        if !unless.ran.is_empty() {
            let runs = unless
                .ran
                .iter()
                .filter_map(|pattern| session.runs.get(&pattern.key()));
            let mut successes =
                effects.successes_up_to(step.and_then(|step| effects.commands[step].after));
            occurrences.push(Occurrence {
                in_session: runs.copied().reduce(Moment::later),
                in_line: successes.find(|earlier| waits_for(unless, &effects.commands[*earlier])),
            });
        }
        for (kind, files) in uses {
            let steps = self.steps_using(kind, files, effects);
            occurrences.push(Occurrence {
                in_session: session.last_use(kind, files),
                in_line: steps.filter(|at| *at < step.unwrap_or(0)).max(),
            });
        }
        let named = contract.when.as_ref().and_then(|when| when.edited.as_ref());
        occurrences
            .iter()
            .all(|occurrence| self.is_recent(occurrence, unless.since, named, place))
    }

    /// `named` limits the edits that outdate it.
    fn is_recent(
        &self,
        occurrence: &Occurrence,
        since: Since,
        named: Option<&Files>,
        place: Place<'_>,
    ) -> bool {
        let Occurrence {
            in_session,
            in_line,
        } = *occurrence;
        let now = place.session.now;
        match since {
            Since::Session => in_line.is_some() || in_session.is_some(),
            Since::Prompt => {
                in_line.is_some() || in_session.is_some_and(|then| then.prompts == now.prompts)
            }
            Since::Edit => {
                if let Some(edit) = self.last_edit_before(place, named) {
                    return in_line.is_some_and(|step| step >= edit);
                }
                let last_edit = match named {
                    Some(files) => place
                        .session
                        .last_use(Use::Write, files)
                        .unwrap_or_default(),
                    None => now,
                };
                // A session that has edited nothing owes nothing.
                in_line.is_some() || in_session.unwrap_or_default().edits >= last_edit.edits
            }
        }
    }

    /// The last step before `place` that edits one of `files`, or any file of the project.
    pub(super) fn last_edit_before(
        &self,
        place: Place<'_>,
        files: Option<&Files>,
    ) -> Option<usize> {
        let edits = place.effects.accesses.iter().filter(|access| {
            access.step < place.step.unwrap_or(0)
                && match files {
                    Some(files) => self.is_use_of(Use::Write, files, access),
                    None => access.is_edit(self.around),
                }
        });
        edits.map(|access| access.step).max()
    }

    fn steps_using(
        &self,
        kind: Use,
        files: &Files,
        effects: &Effects,
    ) -> impl Iterator<Item = usize> {
        let accesses = effects
            .accesses
            .iter()
            .filter(move |access| self.is_use_of(kind, files, access));
        accesses.map(|access| access.step)
    }

    /// `kind` is [`Use::Write`] for any edit. A search through a folder is no reading of its files.
    fn is_use_of(&self, kind: Use, files: &Files, access: &Access) -> bool {
        let is_of_kind = match kind {
            Use::Read => access.kind == Use::Read && !access.is_recursive && !access.is_indirect,
            Use::Write | Use::Delete => access.is_edit(self.around),
        };
        is_of_kind && files.contains(&access.real, self.around)
    }

    /// Records the call's edits and reads of the files that some condition names.
    pub(super) fn record_uses(&self, effects: &Effects, session: &mut Session) {
        for contract in &self.policy.contracts {
            let (when, unless) = (contract.when.as_ref(), contract.unless.as_ref());
            for (kind, files) in [
                (Use::Write, when.and_then(|when| when.edited.as_ref())),
                (Use::Write, unless.and_then(|unless| unless.edited.as_ref())),
                (Use::Read, unless.and_then(|unless| unless.read.as_ref())),
            ] {
                if let Some(files) = files
                    && self.steps_using(kind, files, effects).next().is_some()
                {
                    session.record_use(kind, files);
                }
            }
        }
    }

    /// What to tell the agent of a run that a contract still waits for, if the line hid its exit
    /// status. Otherwise it would learn of that only when it is blocked, and run it all again.
    pub(super) fn uncounted_run_advice(
        &self,
        counted: &[usize],
        place: Place<'_>,
    ) -> Option<String> {
        let commands = &place.effects.commands;
        for contract in &self.policy.contracts {
            let Some(unless) = &contract.unless else {
                continue;
            };
            let mut runs = (0..commands.len()).filter(|step| waits_for(unless, &commands[*step]));
            let between_calls = Place {
                effects: &Effects::default(),
                ..place
            };
            if !runs.clone().any(|step| counted.contains(&step))
                && let Some(step) = runs.next()
                && !self.is_met_at(contract, unless, between_calls)
            {
                return Some(format!(
                    "beleg: this run of `{}` does not count for [{}], because the line hides its \
                     exit status. To make it count, put `set -o pipefail;` in front of a pipe, \
                     join later commands with `&&`, and wait for its end.",
                    place.effects.masked(&commands[step].source),
                    contract.id
                ));
            }
        }
        None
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
            .filter(|pattern| !command.is_indirect && pattern.matches(command))
        {
            // A run that has not seen the latest edit is dated before that edit.
            let mut edits = session.now.edits;
            let mut later = effects.accesses.iter().filter(|access| access.step > step);
            if others_have_edited || later.any(|access| access.is_edit(self.around)) {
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
}
