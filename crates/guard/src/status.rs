//! A summary of a project's guard: its contracts, its hooks and its latest session.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result};
use serde::Serialize;

use crate::{
    contract::{Contract, Total},
    guard::{Guard, PolicyInForce},
    host::Host,
    install::Registration,
    store::{Entry, session_name},
    verdict::Mode,
};

/// The state of a project's guard.
#[derive(Serialize)]
pub struct Status {
    /// The project's folder.
    pub root: String,
    /// The built-in profiles that are in force.
    pub profiles: Vec<String>,
    /// The contracts that a hook would judge by.
    pub contracts: Vec<ContractSummary>,
    /// What is wrong with the configuration, if the contracts are a fallback for that reason.
    pub error: Option<Diagnostic>,
    /// Keys of the configuration that have no effect, and lines of the log that cannot be read.
    pub warnings: Vec<Diagnostic>,
    /// The registered hooks.
    pub hooks: Vec<Registration>,
    /// The session of the last event in the log.
    pub session: Option<LatestSession>,
}

/// A contract without its triggers.
#[derive(Serialize)]
pub struct ContractSummary {
    /// The contract's id.
    pub id: String,
    /// What a match leads to.
    pub mode: Mode,
    /// The rule, as the agent is told it.
    pub description: String,
    /// The profile or file that it comes from.
    #[serde(rename = "from")]
    pub origin: String,
}

/// The counts of the session that sent the last event.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LatestSession {
    /// The host that runs the session.
    pub host: Host,
    /// The host's id for the session.
    pub id: String,
    /// The time of its last event.
    pub at: String,
    /// For each counting contract, the matching calls since its count last started.
    pub counts: BTreeMap<String, u64>,
    /// The totals of the whole session.
    pub totals: BTreeMap<Total, u64>,
    /// For each contract, the overrides that the user has given and no call has used.
    pub unused_overrides: BTreeMap<String, u64>,
}

impl Status {
    /// Whether nothing in the files keeps a registered hook from running.
    pub fn all_hooks_can_run(&self) -> bool {
        self.hooks.iter().all(|hook| hook.problems.is_empty())
    }
}

impl Guard<'_> {
    /// Collects the state of the guard. A broken configuration is part of the result.
    pub fn status(&self) -> Result<Status> {
        // The hook's policy may come from the cache, which has no warnings.
        let PolicyInForce { policy, error } = match self.policy() {
            Ok(policy) => PolicyInForce {
                policy,
                error: None,
            },
            Err(_) => self.policy_in_force(),
        };
        let mut log = self.store.read_log()?;
        let mut warnings = policy.warnings;
        warnings.extend(log.warnings);
        Ok(Status {
            root: self.root.to_string_lossy().into_owned(),
            profiles: policy.profiles,
            contracts: policy.contracts.into_iter().map(summarise).collect(),
            error,
            warnings,
            hooks: self.registrations(),
            session: log.entries.pop().map(|entry| self.session_of(entry)),
        })
    }

    fn session_of(&self, entry: Entry) -> LatestSession {
        let name = session_name(entry.host, &entry.session);
        let session = self.store.peek_at_session(&name).unwrap_or_default();
        LatestSession {
            host: entry.host,
            id: entry.session,
            at: entry.at,
            counts: session.counts,
            totals: session.totals,
            unused_overrides: session.grants,
        }
    }
}

fn summarise(contract: Contract) -> ContractSummary {
    ContractSummary {
        id: contract.id,
        mode: contract.mode,
        description: contract.description,
        origin: contract.origin,
    }
}
