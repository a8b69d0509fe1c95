//! The verdict on one event. It depends on nothing but its arguments, and the order of contracts never matters.

mod calls;
mod messages;
mod notice;
mod overrides;
mod sources;
#[cfg(test)]
mod tests;
mod unless;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use self::{calls::matches_of, messages::message_match};
use crate::{
    contract::{Contract, Mode, Policy},
    effects::Effects,
    event::{Call, Event},
    host::Abilities,
    session::Session,
    surroundings::Surroundings,
};

/// The id under which errors and lines that cannot be analysed are reported.
const ERROR_ID: &str = "on-error";

/// How the words for a match of a `content` trigger start.
const TEXT_MATCH: &str = "the text for";

/// From the mildest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    #[default]
    Allow,
    Warn,
    Ask,
    Block,
}

impl fmt::Display for Decision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub contract: String,
    pub mode: Mode,
    /// What set the contract off.
    pub matched: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub decision: Decision,
    /// The strictest first.
    pub findings: Vec<Finding>,
    pub to_model: Option<String>,
    pub to_user: Option<String>,
    /// The contract that this prompt has overridden.
    pub(crate) granted: Option<String>,
}

pub(crate) struct Judge<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) around: &'a Surroundings<'a>,
    pub(crate) abilities: Abilities,
    /// What went wrong in the guard itself on the way here.
    pub(crate) errors: &'a [String],
}

impl Judge<'_> {
    /// `effects` are those of the event's call, if it has one.
    pub(crate) fn judge(&self, event: &Event, effects: &Effects, session: &mut Session) -> Verdict {
        match event {
            Event::Call(call) => self.call(call, effects, session),
            Event::Result { call, succeeded } => self.result(call, *succeeded, effects, session),
            Event::Prompt {
                text,
                is_from_agent,
            } => self.prompt(text, *is_from_agent, session),
            Event::Stop { answer } => self.stop(answer, session),
        }
    }

    /// The verdict on an event that could not be read. Only what may be a call is ever blocked.
    pub(crate) fn unreadable(&self, may_be_call: bool) -> Verdict {
        let mode = if may_be_call {
            self.policy.on_error
        } else {
            Mode::Warn
        };
        let verdict = self.weigh(self.error_findings(mode).collect());
        let notice = self.notice(&verdict, notice::Subject::Call, &Session::default());
        Verdict {
            to_model: may_be_call.then(|| notice.clone()),
            to_user: Some(notice),
            ..verdict
        }
    }

    fn error_findings(&self, mode: Mode) -> impl Iterator<Item = Finding> {
        self.errors
            .iter()
            .map(move |error| Finding::new(ERROR_ID, mode, error.clone()))
    }

    fn weigh(&self, mut findings: Vec<Finding>) -> Verdict {
        findings.sort_by(|a, b| {
            b.mode
                .cmp(&a.mode)
                .then_with(|| a.contract.cmp(&b.contract))
        });
        let decision = match findings
            .iter()
            .find(|finding| !finding.overridden)
            .map(|finding| finding.mode)
        {
            None => Decision::Allow,
            Some(Mode::Warn) => Decision::Warn,
            Some(Mode::Ask) if self.abilities.can_ask => Decision::Ask,
            Some(Mode::Ask | Mode::Block) => Decision::Block,
        };
        Verdict {
            decision,
            findings,
            ..Verdict::default()
        }
    }
}

impl Finding {
    pub(crate) fn is_about_text(&self) -> bool {
        self.matched.starts_with(TEXT_MATCH)
    }

    fn new(id: &str, mode: Mode, matched: String) -> Self {
        Self {
            contract: id.to_owned(),
            mode,
            matched,
            overridden: false,
        }
    }

    fn of(contract: &Contract, matched: String) -> Self {
        Self::new(&contract.id, contract.mode, matched)
    }
}

pub(crate) fn effects_of(event: &Event, around: &Surroundings<'_>) -> Effects {
    match event {
        Event::Call(call) | Event::Result { call, .. } => Effects::of(call, around),
        Event::Prompt { .. } | Event::Stop { .. } => Effects::default(),
    }
}

/// What `call` would do, and the verdict on it as the first call of a session.
pub fn explain(policy: &Policy, call: &Call, around: &Surroundings<'_>) -> (Effects, Verdict) {
    let effects = Effects::of(call, around);
    let judge = Judge {
        policy,
        around,
        abilities: Abilities::ALL,
        errors: &[],
    };
    let verdict = judge.call(call, &effects, &mut Session::default());
    (effects, verdict)
}
