//! What the guard remembers of one root session. Its size does not grow with the session's length.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::BuildHasher,
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::contract::Total;

/// A file counts again once this many others have been touched after it.
const REMEMBERED_FILES: usize = 256;
const MAX_OPEN_CALLS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Session {
    /// By contract: the matching calls since its count last started.
    pub counts: BTreeMap<String, u64>,
    pub totals: BTreeMap<Total, u64>,
    /// By contract: overrides that the person has given and no call has used.
    pub grants: BTreeMap<String, u64>,
    /// By contract: all overrides that the person has given.
    pub(crate) overrides: BTreeMap<String, u64>,
    /// By contract: the totals when its `state` trigger last reached someone.
    pub(crate) baselines: BTreeMap<String, BTreeMap<Total, u64>>,
    pub(crate) now: Moment,
    /// By command pattern: when it last succeeded.
    pub(crate) runs: BTreeMap<String, Moment>,
    pub(crate) turn: Turn,
    /// Warnings about an answer, which the model gets with the next prompt.
    pub(crate) undelivered: Vec<String>,
    open_calls: VecDeque<OpenCall>,
    files: VecDeque<u32>,
}

/// A point in the session, by how many edits and prompts came before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub(crate) edits: u64,
    pub(crate) prompts: u64,
}

/// What has happened since the person last spoke.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Turn {
    pub(crate) has_edited: bool,
    pub(crate) blocked_stops: u8,
    /// Some hosts hand this back as if it were a prompt.
    pub(crate) stop_reason: Option<String>,
    /// The length and fingerprint of the answer that was sent back, which some hosts put before the next.
    pub(crate) refused_answer: Option<(usize, u32)>,
}

/// A call whose result the guard has a use for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct OpenCall {
    pub(crate) id: String,
    pub(crate) started: Moment,
    /// What to book if the person approves it.
    pub(crate) if_approved: Option<Tally>,
    /// For hosts that can tell the model only after the call.
    pub(crate) warning: Option<String>,
    /// Contracts that have had their say, and keep quiet about the call's parts.
    pub(crate) settled: Vec<String>,
}

/// What a call does to the contracts' counts, if it runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    pub(crate) counted: Vec<String>,
    pub(crate) restarted: Vec<String>,
    pub(crate) overridden: Vec<String>,
}

impl Session {
    pub fn total(&self, total: Total) -> u64 {
        self.totals.get(&total).copied().unwrap_or_default()
    }

    pub(crate) fn raise(&mut self, total: Total) {
        *self.totals.entry(total).or_default() += 1;
    }

    pub(crate) fn hear_person(&mut self) {
        self.counts.clear();
        self.now.prompts += 1;
        self.turn = Turn::default();
    }

    pub(crate) fn note_edit(&mut self) {
        self.now.edits += 1;
        self.turn.has_edited = true;
    }

    /// Books a call that runs, with the project's files that it changes.
    pub(crate) fn book(&mut self, tally: Tally, edited: &[&Path]) {
        self.raise(Total::ToolCalls);
        if !edited.is_empty() {
            self.raise(Total::Edits);
            self.note_edit();
        }
        for file in edited
            .iter()
            .map(|path| fingerprint(path.as_os_str().as_encoded_bytes()))
        {
            if !self.files.contains(&file) {
                self.raise(Total::FilesTouched);
                self.files.push_front(file);
                self.files.truncate(REMEMBERED_FILES);
            }
        }
        for id in tally.counted {
            *self.counts.entry(id).or_default() += 1;
        }
        for id in tally.restarted {
            self.counts.remove(&id);
            self.baselines.insert(id, self.totals.clone());
        }
        tally.overridden.iter().for_each(|id| self.use_grant(id));
    }

    pub(crate) fn use_grant(&mut self, id: &str) {
        if let Some(left @ 2..) = self.grants.remove(id) {
            self.grants.insert(id.to_owned(), left - 1);
        }
    }

    pub(crate) fn open(&mut self, call: OpenCall) {
        self.open_calls.push_front(call);
        self.open_calls.truncate(MAX_OPEN_CALLS);
    }

    pub(crate) fn open_call(&self, id: &str) -> Option<&OpenCall> {
        self.open_calls.iter().find(|call| call.id == id)
    }

    pub(crate) fn close(&mut self, id: &str) -> Option<OpenCall> {
        self.open_calls
            .remove(self.open_calls.iter().position(|call| call.id == id)?)
    }
}

/// Tells texts apart within one session. A new build may give other numbers, which costs one recount.
pub(crate) fn fingerprint(bytes: &[u8]) -> u32 {
    foldhash::quality::FixedState::default().hash_one(bytes) as u32
}
