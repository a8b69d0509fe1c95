//! Tells how far the proof of a conclusion has come.
//!
//! Which runs a proof takes is decided once, when the conclusion is accepted, and is stored in the
//! journal. No rule about files belongs here, since a change to it would reopen closed cases.

use super::{Ending, State};
use crate::journal::{Action, Proof};

/// The two finished runs of a proof, as indexes of their evidence.
#[derive(Clone, Copy)]
pub(crate) struct ProofRuns {
    pub(crate) without_patch: usize,
    pub(crate) with_patch: usize,
}

enum Progress {
    /// The case has no conclusion, no command, or no patch that is fit to be tested.
    NothingToProve,
    Needs(Action),
    Finished(ProofRuns),
}

impl State {
    /// Whether the command has failed without the conclusion's patch and passed with it.
    pub fn is_confirmed(&self) -> bool {
        self.proof_runs().is_some_and(|runs| {
            self.evidence[runs.without_patch].passed == Some(false)
                && self.evidence[runs.with_patch].passed == Some(true)
        })
    }

    /// The runs of the proof, once both are made.
    pub(crate) fn proof_runs(&self) -> Option<ProofRuns> {
        match self.proof_progress() {
            Progress::Finished(runs) => Some(runs),
            Progress::NothingToProve | Progress::Needs(_) => None,
        }
    }

    /// The run that the proof needs next.
    pub(super) fn missing_proof_run(&self) -> Option<Action> {
        match self.proof_progress() {
            Progress::Needs(run) => Some(run),
            Progress::NothingToProve | Progress::Finished(_) => None,
        }
    }

    fn proof_progress(&self) -> Progress {
        let Some(proof) = self.required_proof() else {
            return Progress::NothingToProve;
        };
        let failing_run = Action::Run {
            patch: proof.failing.clone(),
        };
        let passing_run = Action::Run {
            patch: proof.passing.clone(),
        };
        let Some(without_patch) = self.latest_result_of(&failing_run) else {
            return Progress::Needs(failing_run);
        };
        let Some(with_patch) = self.latest_result_of(&passing_run) else {
            return Progress::Needs(passing_run);
        };

        // Both runs must have seen the same repository. If they have not, the older is made again.
        if let Some(first_basis) = self.evidence[without_patch].basis
            && let Some(second_basis) = self.evidence[with_patch].basis
            && first_basis != second_basis
        {
            let older_run = if without_patch < with_patch {
                failing_run
            } else {
                passing_run
            };
            return Progress::Needs(older_run);
        }
        Progress::Finished(ProofRuns {
            without_patch,
            with_patch,
        })
    }

    fn required_proof(&self) -> Option<&Proof> {
        match &self.ending {
            Some(Ending::Concluded { proof, .. }) if self.opening.repro.is_some() => proof.as_ref(),
            _ => None,
        }
    }
}
