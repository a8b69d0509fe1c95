//! What the guard remembers of one root session. Its size does not grow with the session's length.

use std::{
    collections::{BTreeMap, VecDeque},
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::{
    contract::{Files, Total},
    effects::Use,
    text::fingerprint,
};

/// A file counts as newly touched again once this many others have been touched after it.
const MAX_REMEMBERED_FILES: usize = 256;
/// A call that the user rejects never gets a result, so the oldest open calls are forgotten.
const MAX_OPEN_CALLS: usize = 32;

/// The state of one session. The maps with text keys are by contract id, unless they say
/// otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Session {
    /// The matching calls since the contract's count last started.
    pub(crate) counts: BTreeMap<String, u64>,
    pub(crate) totals: BTreeMap<Total, u64>,
    /// The overrides that the user has given and no call has used.
    pub(crate) grants: BTreeMap<String, u64>,
    /// All overrides that the user has given.
    pub(crate) overrides: BTreeMap<String, u64>,
    /// The totals when the contract last warned or asked. A `state` trigger counts from there.
    pub(crate) baselines: BTreeMap<String, BTreeMap<Total, u64>>,
    pub(crate) now: Moment,
    /// When each command that an `unless` waits for last succeeded, by the key of its pattern.
    pub(crate) runs: BTreeMap<String, Moment>,
    /// When the files that a condition names were last edited or read, by [`use_key`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    uses: BTreeMap<String, Moment>,
    pub(crate) turn: Turn,
    /// Warnings about an answer, which the model gets with the next prompt.
    #[serde(rename = "undelivered")]
    pub(crate) warnings_for_next_prompt: Vec<String>,
    /// The calls that wait for their result, latest first.
    open_calls: VecDeque<OpenCall>,
    /// Fingerprints of the paths of the files touched, latest first.
    files: VecDeque<u32>,
}

/// A point in the session, by how many edits and prompts came before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub(crate) edits: u64,
    pub(crate) prompts: u64,
}

impl Moment {
    pub(crate) fn later(self, other: Self) -> Self {
        Self {
            edits: self.edits.max(other.edits),
            prompts: self.prompts.max(other.prompts),
        }
    }
}

fn use_key(kind: Use, files: &Files) -> String {
    let verb = if kind == Use::Read { "read" } else { "edited" };
    format!("{verb} {}", files.text)
}

/// What has happened since the user's last prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Turn {
    pub(crate) has_edited: bool,
    /// How often the agent was kept from ending this turn.
    pub(crate) blocked_stops: u8,
    /// What the agent was last told then. Some hosts hand this back as if it were a prompt.
    pub(crate) stop_reason: Option<String>,
    /// The length and the fingerprint of the answer that was refused then. Some hosts put that
    /// answer in front of the next one.
    pub(crate) refused_answer: Option<(usize, u32)>,
}

/// A call whose result the guard has a use for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct OpenCall {
    pub(crate) id: String,
    pub(crate) started: Moment,
    /// For a call that the user is asked about: what to record if it turns out to have run.
    pub(crate) if_approved: Option<Tally>,
    /// The warning about the call, in a host that can tell the model only afterwards.
    pub(crate) warning: Option<String>,
    /// The call writes what may be a secret, which its result must not bring into the log.
    pub(crate) hides_text: bool,
    /// The contracts that have matched the call. They are not applied again to its parts.
    #[serde(rename = "settled")]
    pub(crate) matched_contracts: Vec<String>,
}

/// What a call does to the contracts' counts, if it runs. Each list holds contract ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    /// Their count goes up by one.
    pub(crate) counted: Vec<String>,
    /// Their count starts again.
    pub(crate) restarted: Vec<String>,
    /// One of their overrides is used up.
    pub(crate) overridden: Vec<String>,
}

impl Session {
    pub(crate) fn total(&self, total: Total) -> u64 {
        self.totals.get(&total).copied().unwrap_or_default()
    }

    pub(crate) fn increment(&mut self, total: Total) {
        *self.totals.entry(total).or_default() += 1;
    }

    /// When one of `files` was last read, or for any other `kind` edited.
    pub(crate) fn last_use(&self, kind: Use, files: &Files) -> Option<Moment> {
        self.uses.get(&use_key(kind, files)).copied()
    }

    pub(crate) fn record_use(&mut self, kind: Use, files: &Files) {
        self.uses.insert(use_key(kind, files), self.now);
    }

    /// Records a prompt from the user, which restarts all counts.
    pub(crate) fn start_turn(&mut self) {
        self.counts.clear();
        self.now.prompts += 1;
        self.turn = Turn::default();
    }

    /// Records that the project's files have changed, which outdates earlier runs.
    pub(crate) fn record_edit(&mut self) {
        self.now.edits += 1;
        self.turn.has_edited = true;
    }

    /// Records a call that runs, with the project's files that it changes.
    pub(crate) fn record_call(&mut self, tally: Tally, edited: &[&Path]) {
        self.increment(Total::ToolCalls);
        if !edited.is_empty() {
            self.increment(Total::Edits);
            self.record_edit();
        }
        for path in edited {
            let file = fingerprint(path.as_os_str().as_encoded_bytes());
            if !self.files.contains(&file) {
                self.increment(Total::FilesTouched);
                self.files.push_front(file);
                self.files.truncate(MAX_REMEMBERED_FILES);
            }
        }
        for id in tally.counted {
            *self.counts.entry(id).or_default() += 1;
        }
        for id in tally.restarted {
            self.counts.remove(&id);
            self.baselines.insert(id, self.totals.clone());
        }
        for id in &tally.overridden {
            self.use_grant(id);
        }
    }

    /// Whether the user has given an override for this contract that is still unused.
    pub(crate) fn has_grant(&self, id: &str) -> bool {
        self.grants.contains_key(id)
    }

    pub(crate) fn use_grant(&mut self, id: &str) {
        let unused = self.grants.remove(id).unwrap_or_default();
        if unused > 1 {
            self.grants.insert(id.to_owned(), unused - 1);
        }
    }

    pub(crate) fn add_open_call(&mut self, call: OpenCall) {
        self.open_calls.push_front(call);
        self.open_calls.truncate(MAX_OPEN_CALLS);
    }

    pub(crate) fn open_call(&self, id: &str) -> Option<&OpenCall> {
        self.open_calls.iter().find(|call| call.id == id)
    }

    pub(crate) fn take_open_call(&mut self, id: &str) -> Option<OpenCall> {
        let position = self.open_calls.iter().position(|call| call.id == id)?;
        self.open_calls.remove(position)
    }
}
