//! Verdicts on prompts and on the end of a turn.

use std::mem;

use super::{Decision, Finding, Judge, Verdict, notice::Subject, overrides, sources};
use crate::{
    contract::{MessageRule, Mode, Total, Trigger},
    session::{Session, fingerprint},
    surroundings::Surroundings,
};

/// More would keep an agent that cannot comply going for ever.
const MAX_BLOCKED_STOPS: u8 = 2;

impl Judge<'_> {
    pub(super) fn prompt(&self, text: &str, is_from_agent: bool, session: &mut Session) -> Verdict {
        let is_retry = session
            .turn
            .stop_reason
            .as_ref()
            .is_some_and(|reason| text.contains(reason));
        if is_from_agent || is_retry {
            return Verdict::default();
        }
        if let Some(request) = overrides::request(text) {
            session.hear_person();
            return self.allow(request, session);
        }
        let mut verdict = self.settle(session, |trigger| match trigger {
            Trigger::Message(rule) if rule.of_user => message_match(rule, text, self.around),
            _ => None,
        });
        let notice = (verdict.decision != Decision::Allow)
            .then(|| self.notice(&verdict, Subject::Prompt, session));
        if verdict.decision == Decision::Block {
            verdict.to_model = notice;
            return verdict;
        }
        session.hear_person();
        let notices: Vec<String> = mem::take(&mut session.undelivered)
            .into_iter()
            .chain(notice.clone())
            .collect();
        Verdict {
            to_model: (!notices.is_empty()).then(|| notices.join("\n")),
            to_user: notice,
            ..verdict
        }
    }

    pub(super) fn stop(&self, whole_answer: &str, session: &mut Session) -> Verdict {
        let refused = session
            .turn
            .refused_answer
            .filter(|_| self.abilities.repeats_refused_answer);
        let answer = refused.and_then(|(length, print)| {
            whole_answer
                .split_at_checked(length)
                .filter(|(start, _)| fingerprint(start.as_bytes()) == print)
        });
        let answer = answer.map_or(whole_answer, |(_, rest)| rest);
        let has_edited = session.turn.has_edited;
        let mut verdict = self.settle(session, |trigger| match trigger {
            Trigger::Message(rule) if rule.of_agent => message_match(rule, answer, self.around),
            Trigger::Stop { only_after_edit } if has_edited || !only_after_edit => {
                Some("the end of the turn".to_owned())
            }
            _ => None,
        });

        if verdict.decision == Decision::Block && session.turn.blocked_stops < MAX_BLOCKED_STOPS {
            verdict.to_model = Some(self.notice(&verdict, Subject::Stop, session));
            session.raise(Total::Blocks);
            session.turn.blocked_stops += 1;
            session.turn.stop_reason.clone_from(&verdict.to_model);
            session.turn.refused_answer =
                Some((whole_answer.len(), fingerprint(whole_answer.as_bytes())));
        } else if verdict.decision != Decision::Allow {
            verdict.decision = Decision::Warn;
            verdict.to_user = Some(self.notice(&verdict, Subject::Stop, session));
            session.undelivered = verdict.to_user.iter().cloned().collect();
        }
        verdict
    }

    /// The verdict from the triggers for which `matches` has something to say.
    fn settle(
        &self,
        session: &mut Session,
        matches: impl Fn(&Trigger) -> Option<String>,
    ) -> Verdict {
        let standing = self.policy.contracts.iter().filter(|contract| {
            contract
                .unless
                .as_ref()
                .is_none_or(|unless| !unless.is_met(session))
        });
        let findings = standing.filter_map(|contract| {
            let overridden = session.grants.contains_key(&contract.id);
            Some(Finding {
                overridden,
                ..Finding::of(contract, contract.triggers.iter().find_map(&matches)?)
            })
        });
        // An error must not keep the person from speaking, nor the agent from telling them of it.
        let mut verdict = self.weigh(findings.chain(self.error_findings(Mode::Warn)).collect());
        if verdict.decision >= Decision::Ask {
            verdict.decision = Decision::Block;
        } else {
            verdict
                .findings
                .iter()
                .filter(|finding| finding.overridden)
                .for_each(|finding| session.use_grant(&finding.contract));
        }
        verdict
    }
}

/// What is wrong with a message, by this rule.
pub(crate) fn message_match(
    rule: &MessageRule,
    text: &str,
    around: &Surroundings<'_>,
) -> Option<String> {
    let text = text.trim();
    if text.is_empty()
        || rule
            .pattern
            .as_ref()
            .is_some_and(|pattern| !pattern.is_match(text))
    {
        return None;
    }
    match (&rule.required, &rule.pattern) {
        (Some(required), _) if !required.is_match(text) => {
            Some(format!("a message that lacks `{}`", required.text))
        }
        _ if rule.requires_source => {
            (!sources::cites_one(text, around)).then(|| "a message that cites nothing".to_owned())
        }
        (Some(_), _) => None,
        (None, Some(pattern)) => Some(format!("a message that holds `{}`", pattern.text)),
        (None, None) => Some("any message".to_owned()),
    }
}
