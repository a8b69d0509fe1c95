//! Putting a conclusion's patch to the test.

use super::{Ending, State};
use crate::{Action, triage::Role};

impl State {
    pub fn is_confirmed(&self) -> bool {
        self.trial().is_some_and(|runs| {
            runs.map(|run| self.evidence[run].passed) == [Some(false), Some(true)]
        })
    }

    /// The evidence of the runs without the patch and with it, once both are made.
    pub(crate) fn trial(&self) -> Option<[usize; 2]> {
        let [without, with] = self.runs()?.map(|run| self.earlier(&run));
        Some([without?, with?]).filter(|_| self.missing_proof().is_none())
    }

    /// The two runs must have seen the same repository, so the older one is made again if they have not.
    pub(super) fn missing_proof(&self) -> Option<Action> {
        let [without, with] = self.runs()?;
        match [&without, &with].map(|run| self.earlier(run)) {
            [None, _] => Some(without),
            [_, None] => Some(with),
            [Some(a), Some(b)] => {
                let bases = self.evidence[a].basis.zip(self.evidence[b].basis);
                bases
                    .is_some_and(|(a, b)| a != b)
                    .then_some(if a < b { without } else { with })
            }
        }
    }

    /// A patch can make a command pass by changing the check. So it must change the place that the
    /// conclusion blames, and its edits to tests elsewhere are left out.
    fn runs(&self) -> Option<[Action; 2]> {
        let Some(Ending::Concluded { conclusion, .. }) = &self.ending else {
            return None;
        };
        let is_test = |path: &str| Role::of(path) == Role::Companion || path.ends_with(".snap");
        let mut patch = conclusion.patch.clone();
        patch.retain(|edit| edit.path == conclusion.path || !is_test(&edit.path));
        let changes_the_place = patch.iter().any(|edit| edit.path == conclusion.path);
        (self.opening.repro.is_some() && changes_the_place)
            .then(|| [Vec::new(), patch].map(|patch| Action::Run { patch }))
    }
}
