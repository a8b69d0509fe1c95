//! Gives the verdict on one event.
//!
//! The verdict depends on nothing but the arguments, and the order of contracts never matters.

mod call_rules;
mod calls;
mod citations;
mod content;
mod messages;
mod notice;
mod overrides;
#[cfg(test)]
mod tests;
mod unless;
mod when;

use self::notice::Subject;
pub(crate) use self::{
    call_rules::CallMatcher,
    messages::message_match,
    notice::CALL_BLOCKED,
    when::{BRANCH, staged_statement},
};
use crate::{
    contract::Policy,
    effects::Effects,
    event::Event,
    host::Abilities,
    session::Session,
    surroundings::Surroundings,
    verdict::{Decision, Finding, Mode, Verdict},
};

/// Errors, and lines that cannot be analysed, are reported like a contract with this id.
const ERROR_ID: &str = "on-error";

/// What a verdict depends on, apart from the event and the session.
pub(crate) struct Judge<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) around: &'a Surroundings<'a>,
    pub(crate) abilities: Abilities,
    /// What went wrong in the guard itself on the way here.
    pub(crate) errors: &'a [String],
}

impl Judge<'_> {
    /// Judges `event`, and records it in `session`. `effects` are those of its call, if it has one.
    pub(crate) fn judge(&self, event: &Event, effects: &Effects, session: &mut Session) -> Verdict {
        match event {
            Event::Call(call) => self.judge_call(call, effects, session),
            Event::Result { call, succeeded } => {
                self.record_result(call, *succeeded, effects, session)
            }
            // Only the user's own prompts are judged, restart counts, or can override.
            Event::Prompt {
                is_from_agent: true,
                ..
            } => Verdict::default(),
            Event::Prompt { text, .. } => self.judge_prompt(text, effects, session),
            Event::Stop { answer } => self.judge_stop(answer, effects, session),
        }
    }

    /// The verdict on an event that could not be read. Only what may be a call is ever blocked.
    pub(crate) fn judge_unreadable(&self, may_be_call: bool) -> Verdict {
        let mode = if may_be_call {
            self.policy.on_error
        } else {
            Mode::Warn
        };
        let mut verdict = self.decide(self.error_findings(mode));
        let notice = self.notice(&verdict, Subject::Call, &Session::default());
        if may_be_call {
            verdict.to_model = Some(notice.clone());
        }
        verdict.to_user = Some(notice);
        verdict
    }

    fn error_findings(&self, mode: Mode) -> Vec<Finding> {
        self.errors
            .iter()
            .map(|error| Finding::new(ERROR_ID, mode, error.clone()))
            .collect()
    }

    /// The strictest finding that is not overridden decides. The verdict has no messages yet.
    fn decide(&self, mut findings: Vec<Finding>) -> Verdict {
        findings.sort_by(|a, b| {
            b.mode
                .cmp(&a.mode)
                .then_with(|| a.contract.cmp(&b.contract))
        });
        let strictest = findings.iter().find(|finding| !finding.overridden);
        let decision = match strictest.map(|finding| finding.mode) {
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
