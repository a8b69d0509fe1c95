//! Verdicts on tool calls, and what their results change.

use std::path::Path;

use super::{Decision, ERROR_ID, Finding, Judge, TEXT_MATCH, Verdict, notice::Subject, unless};
use crate::{
    contract::{CallRule, Contract, Mode, Total, Trigger},
    effects::{Access, Effects, Use},
    event::Call,
    session::{OpenCall, Session, Tally},
    surroundings::Surroundings,
    wildcard,
};

/// One thing in a call that a rule matches.
pub(crate) struct Match {
    /// The command that it belongs to. None means the call as a whole.
    step: Option<usize>,
    pub(crate) what: String,
}

/// What one contract makes of a call.
#[derive(Default)]
struct Opinion {
    objection: Option<String>,
    /// A trigger with a `count` matches.
    is_counted: bool,
}

impl Judge<'_> {
    pub(super) fn call(&self, call: &Call, effects: &Effects, session: &mut Session) -> Verdict {
        let whole = call.part_of.as_ref().and_then(|id| session.open_call(id));
        let settled = whole.map(|whole| whole.settled.clone()).unwrap_or_default();
        let (mut findings, mut tally) = (Vec::new(), Tally::default());
        for contract in self
            .policy
            .contracts
            .iter()
            .filter(|contract| !settled.contains(&contract.id))
        {
            let Opinion {
                objection,
                is_counted,
            } = self.opinion(contract, call, effects, session);
            let overridden =
                session.grants.contains_key(&contract.id) && (is_counted || objection.is_some());
            let id = || contract.id.clone();
            tally.counted.extend(is_counted.then(id));
            tally.overridden.extend(overridden.then(id));
            tally
                .restarted
                .extend((objection.is_some() && contract.mode != Mode::Block).then(id));
            findings.extend(objection.map(|matched| Finding {
                overridden,
                ..Finding::of(contract, matched)
            }));
        }
        let doubts = effects
            .doubts
            .iter()
            .map(|doubt| format!("this call could not be analysed: {doubt}"));
        let doubts = doubts.map(|doubt| Finding::new(ERROR_ID, self.policy.on_error, doubt));
        let overridden = session.grants.contains_key(ERROR_ID);
        findings.extend(
            doubts
                .chain(self.error_findings(self.policy.on_error))
                .map(|finding| Finding {
                    overridden,
                    ..finding
                }),
        );
        tally.overridden.extend(
            (overridden && findings.iter().any(|finding| finding.contract == ERROR_ID))
                .then(|| ERROR_ID.to_owned()),
        );

        let mut verdict = self.weigh(findings);
        let notice = (verdict.decision != Decision::Allow)
            .then(|| self.notice(&verdict, Subject::Call, session));
        let mut open = OpenCall {
            id: call.id.clone(),
            ..OpenCall::default()
        };
        match verdict.decision {
            Decision::Block => session.raise(Total::Blocks),
            Decision::Ask => open.if_approved = Some(tally),
            _ if call.part_of.is_some() => {
                tally.overridden.iter().for_each(|id| session.use_grant(id))
            }
            _ => session.book(tally, &self.edited(effects)),
        }
        if verdict.decision == Decision::Warn {
            verdict.to_user.clone_from(&notice);
        }
        if verdict.decision == Decision::Warn && !self.abilities.warns_before_call {
            open.warning = notice;
        } else {
            verdict.to_model = notice;
        }
        let is_of_use = !verdict.findings.is_empty()
            || unless::runs_in(self.policy, effects, 0..effects.commands.len())
                .next()
                .is_some();
        if is_of_use && verdict.decision != Decision::Block {
            let settled = verdict
                .findings
                .iter()
                .map(|finding| finding.contract.clone())
                .collect();
            session.open(OpenCall {
                started: session.now,
                settled,
                ..open
            });
        }
        verdict
    }

    pub(super) fn result(
        &self,
        call: &Call,
        succeeded: Option<bool>,
        effects: &Effects,
        session: &mut Session,
    ) -> Verdict {
        let open = session.close(&call.id).unwrap_or(OpenCall {
            started: session.now,
            ..OpenCall::default()
        });
        let is_undisturbed = open.started.edits == session.now.edits;
        let edited = self.edited(effects);
        // Only a call that ran has a result, so this one was approved.
        if let Some(tally) = open.if_approved {
            session.book(tally, &edited);
        } else if !edited.is_empty() {
            session.note_edit();
        }
        let ran: Vec<usize> = match succeeded {
            Some(true) => effects.succeeded(effects.proven).collect(),
            Some(false) => Vec::new(),
            None => (0..effects.commands.len()).collect(),
        };
        for (step, pattern) in unless::runs_in(self.policy, effects, ran) {
            let is_current = is_undisturbed && !self.edits_within(effects, step + 1..usize::MAX);
            let mut moment = session.now;
            moment.edits = if is_current {
                moment.edits
            } else {
                moment.edits.saturating_sub(1)
            };
            let last = session.runs.entry(pattern.key()).or_insert(moment);
            (last.edits, last.prompts) = (last.edits.max(moment.edits), moment.prompts);
        }
        Verdict {
            to_model: open.warning,
            ..Verdict::default()
        }
    }

    fn opinion(
        &self,
        contract: &Contract,
        call: &Call,
        effects: &Effects,
        session: &Session,
    ) -> Opinion {
        let mut opinion = Opinion::default();
        let stands = |step| {
            contract
                .unless
                .as_ref()
                .is_none_or(|unless| !self.is_met_in(unless, step, effects, session))
        };
        for trigger in &contract.triggers {
            let objection = match trigger {
                // The call that this one is a part of has been counted.
                Trigger::Call { count: Some(_), .. } | Trigger::State { .. }
                    if call.part_of.is_some() =>
                {
                    None
                }
                Trigger::Call { rule, count } => {
                    let found = matches_of(rule, call, effects, self.around)
                        .find(|found| stands(found.step));
                    let so_far = session
                        .counts
                        .get(&contract.id)
                        .copied()
                        .unwrap_or_default();
                    opinion.is_counted |= found.is_some() && count.is_some();
                    found.and_then(|found| match count {
                        None => Some(found.what),
                        Some(count) => (so_far >= *count)
                            .then(|| format!("{} after {so_far} such calls", found.what)),
                    })
                }
                Trigger::State { total, count } => {
                    let baseline = session
                        .baselines
                        .get(&contract.id)
                        .and_then(|totals| totals.get(total));
                    let is_reached =
                        session.total(*total) >= count.saturating_add(*baseline.unwrap_or(&0));
                    (is_reached && stands(None)).then(|| {
                        format!(
                            "{} {} in this session",
                            session.total(*total),
                            total.in_words()
                        )
                    })
                }
                Trigger::Message(_) | Trigger::Stop { .. } => None,
            };
            opinion.objection = opinion.objection.or(objection);
        }
        opinion
    }

    fn edited<'e>(&self, effects: &'e Effects) -> Vec<&'e Path> {
        effects
            .accesses
            .iter()
            .filter(|access| access.is_edit(self.around))
            .map(|access| access.real.as_path())
            .collect()
    }
}

pub(crate) fn matches_of<'a>(
    rule: &'a CallRule,
    call: &'a Call,
    effects: &'a Effects,
    around: &'a Surroundings<'a>,
) -> Box<dyn Iterator<Item = Match> + 'a> {
    let of_access = move |access: &Access, verb: &str| Match {
        step: (access.step < effects.commands.len()).then_some(access.step),
        what: format!(
            "{verb} {}",
            crate::excerpt(&around.show(if access.is_anywhere() {
                &access.path
            } else {
                &access.real
            }))
        ),
    };
    match rule {
        CallRule::Tool(patterns) => {
            let is_named = call
                .names()
                .iter()
                .any(|name| patterns.iter().any(|pattern| wildcard::fits(pattern, name)));
            Box::new(
                is_named
                    .then(|| Match {
                        step: None,
                        what: format!("a call of {}", crate::excerpt(&call.tool)),
                    })
                    .into_iter(),
            )
        }
        CallRule::Command(patterns) => {
            let commands = effects.commands.iter().enumerate();
            let named = commands
                .filter(|(_, command)| patterns.iter().any(|pattern| pattern.matches(command)));
            Box::new(named.map(|(step, command)| Match {
                step: Some(step),
                what: format!("`{}`", command.source),
            }))
        }
        CallRule::Path(rule) => {
            let named = effects
                .accesses
                .iter()
                .filter(|access| rule.matches(access, around));
            Box::new(named.map(move |access| match access.kind {
                Use::Read => of_access(access, "reading"),
                Use::Write => of_access(access, "writing"),
                Use::Delete => of_access(access, "deleting"),
            }))
        }
        // The text itself is never shown, since it may be a secret.
        CallRule::Content { expression, files } => {
            let is_named = |access: &&Access| {
                access
                    .text
                    .as_ref()
                    .is_some_and(|text| files.matches(access, around) && expression.is_match(text))
            };
            Box::new(
                effects
                    .accesses
                    .iter()
                    .filter(is_named)
                    .map(move |access| of_access(access, TEXT_MATCH)),
            )
        }
    }
}
