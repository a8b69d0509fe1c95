//! Judges the user's prompts, and the answer with which the agent ends its turn.

use std::mem;

use super::{Judge, citations::cites_a_source, notice::Subject, overrides, when::Place};
use crate::{
    contract::{MessageRule, Speaker, Total, Trigger},
    effects::Effects,
    session::{Session, Turn},
    surroundings::Surroundings,
    text::fingerprint,
    verdict::{Decision, Finding, Mode, Verdict},
};

/// After this many refusals the turn may end. Otherwise an agent that cannot comply would go on
/// for ever.
const MAX_BLOCKED_STOPS: u8 = 2;

impl Judge<'_> {
    pub(super) fn judge_prompt(
        &self,
        text: &str,
        effects: &Effects,
        session: &mut Session,
    ) -> Verdict {
        // Some hosts hand the guard's own reason for refusing an answer back as a prompt.
        if let Some(reason) = &session.turn.stop_reason
            && text.contains(reason)
        {
            return Verdict::default();
        }
        if let Some(request) = overrides::parse_request(text) {
            session.start_turn();
            return self.judge_override(request, session);
        }
        let mut verdict = self.decide_on_message(effects, session, |trigger| match trigger {
            Trigger::Message(rule) if rule.speaker != Speaker::Agent => {
                message_match(rule, text, self.around)
            }
            _ => None,
        });
        if verdict.decision == Decision::Block {
            verdict.to_model = Some(self.notice(&verdict, Subject::Prompt, session));
            return verdict;
        }

        let mut for_model = mem::take(&mut session.warnings_for_next_prompt);
        if verdict.decision == Decision::Warn {
            let notice = self.notice(&verdict, Subject::Prompt, session);
            for_model.push(notice.clone());
            verdict.to_user = Some(notice);
        }
        if !for_model.is_empty() {
            verdict.to_model = Some(for_model.join("\n"));
        }
        session.start_turn();
        verdict
    }

    pub(super) fn judge_stop(
        &self,
        whole_answer: &str,
        effects: &Effects,
        session: &mut Session,
    ) -> Verdict {
        let answer = if self.abilities.repeats_refused_answer {
            without_refused_answer(whole_answer, &session.turn)
        } else {
            whole_answer
        };
        let has_edited = session.turn.has_edited;
        let mut verdict = self.decide_on_message(effects, session, |trigger| match trigger {
            Trigger::Message(rule) if rule.speaker != Speaker::User => {
                message_match(rule, answer, self.around)
            }
            Trigger::Stop { only_after_edit } if has_edited || !only_after_edit => {
                Some("the end of the turn".to_owned())
            }
            _ => None,
        });

        if verdict.decision == Decision::Block && session.turn.blocked_stops < MAX_BLOCKED_STOPS {
            verdict.to_model = Some(self.notice(&verdict, Subject::Stop, session));
            session.increment(Total::Blocks);
            let turn = &mut session.turn;
            turn.blocked_stops += 1;
            turn.stop_reason.clone_from(&verdict.to_model);
            turn.refused_answer = Some((whole_answer.len(), fingerprint(whole_answer.as_bytes())));
        } else if verdict.decision != Decision::Allow {
            // The turn ends, so the model can be told only with the next prompt.
            verdict.decision = Decision::Warn;
            let notice = self.notice(&verdict, Subject::Stop, session);
            session.warnings_for_next_prompt = vec![notice.clone()];
            verdict.to_user = Some(notice);
        }
        verdict
    }

    /// The verdict on a prompt or an answer. `find_match` says what a trigger objects to in it.
    fn decide_on_message(
        &self,
        effects: &Effects,
        session: &mut Session,
        find_match: impl Fn(&Trigger) -> Option<String>,
    ) -> Verdict {
        let mut findings = Vec::new();
        for contract in &self.policy.contracts {
            let place = Place {
                step: None,
                folder: self.around.root,
                effects,
                session,
            };
            if let Some(matched) = contract.triggers.iter().find_map(&find_match)
                && self.applies_at(contract, place)
            {
                let mut finding = Finding::new(&contract.id, contract.mode, matched);
                finding.overridden = session.has_grant(&contract.id);
                findings.push(finding);
            }
        }
        // An error must not keep the user from speaking, nor the agent from telling them of it.
        findings.extend(self.error_findings(Mode::Warn));

        let mut verdict = self.decide(findings);
        // No host can ask for approval of a message.
        if verdict.decision >= Decision::Ask {
            verdict.decision = Decision::Block;
            return verdict;
        }
        for finding in &verdict.findings {
            if finding.overridden {
                session.use_grant(&finding.contract);
            }
        }
        verdict
    }
}

/// What follows the answer that the guard last refused, if `answer` starts with that one.
fn without_refused_answer<'a>(answer: &'a str, turn: &Turn) -> &'a str {
    if let Some((length, refused)) = turn.refused_answer
        && let Some((start, rest)) = answer.split_at_checked(length)
        && fingerprint(start.as_bytes()) == refused
    {
        return rest;
    }
    answer
}

/// What `rule` objects to in a message, in words.
pub(crate) fn message_match(
    rule: &MessageRule,
    text: &str,
    around: &Surroundings<'_>,
) -> Option<String> {
    let text = text.trim();
    if text.is_empty() {
        return None;
    }
    if let Some(pattern) = &rule.pattern
        && !pattern.is_match(text)
    {
        return None;
    }
    if let Some(required) = &rule.required
        && !required.is_match(text)
    {
        return Some(format!("a message that lacks `{}`", required.text));
    }
    if rule.requires_source && !cites_a_source(text, around) {
        return Some("a message that cites nothing".to_owned());
    }
    // With a requirement, the pattern only picks the messages that must meet it.
    if rule.required.is_some() || rule.requires_source {
        return None;
    }
    match &rule.pattern {
        Some(pattern) => Some(format!("a message that holds `{}`", pattern.text)),
        None => Some("any message".to_owned()),
    }
}
