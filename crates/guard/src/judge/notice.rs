//! A verdict in words: what was found, and what to do instead.

use super::{Decision, Finding, Judge, Verdict};
use crate::{
    contract::{Contract, Mode, Since, Trigger, Unless},
    session::Session,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Call,
    Prompt,
    Stop,
}

impl Judge<'_> {
    pub(super) fn notice(&self, verdict: &Verdict, subject: Subject, session: &Session) -> String {
        let heading = match (verdict.decision, subject) {
            (Decision::Block, Subject::Call) => "beleg blocked this call.",
            (Decision::Block, Subject::Prompt) => "beleg blocked this prompt.",
            (Decision::Block, Subject::Stop) => "beleg: do not end your turn yet.",
            (Decision::Ask, _) => "beleg asks for approval of this call.",
            (_, Subject::Call) => "beleg let this call pass, with a warning.",
            (_, Subject::Prompt) => "beleg has a warning about this prompt.",
            (_, Subject::Stop) => "beleg has a warning about the last answer.",
        };
        let standing = || {
            verdict
                .findings
                .iter()
                .filter(|finding| !finding.overridden)
        };
        let mut lines = vec![heading.to_owned()];
        lines.extend(standing().map(|finding| self.line(finding, verdict.decision)));

        if verdict.decision == Decision::Block && subject != Subject::Stop {
            let needs_override = |id: &&str| {
                self.policy
                    .contract(id)
                    .is_none_or(|contract| !is_counting(contract))
            };
            let stopping = standing()
                .filter(|finding| finding.mode > Mode::Warn)
                .map(|finding| finding.contract.as_str());
            let mut ids: Vec<&str> = stopping.filter(needs_override).collect();
            ids.dedup();
            let requests: Vec<_> = ids
                .iter()
                .map(|id| format!("`beleg allow {id} REASON`"))
                .collect();
            let way_out = if ids.iter().all(|id| self.overrides_left(id, session) > 0) {
                format!(
                    "Only the user can allow it once, by sending {} as their whole prompt.",
                    requests.join(", and then ")
                )
            } else {
                "It cannot be overridden in this session.".to_owned()
            };
            let warning = if subject == Subject::Call {
                "Do not work around this. "
            } else {
                ""
            };
            lines.extend((!ids.is_empty()).then(|| format!("{warning}{way_out}")));
        }
        lines.join("\n")
    }

    fn line(&self, finding: &Finding, decision: Decision) -> String {
        let Some(contract) = self.policy.contract(&finding.contract) else {
            return format!("- [{}] {}", finding.contract, sentence(&finding.matched));
        };
        let mut sentences = vec![
            sentence(&contract.description),
            sentence(&format!("Matched: {}", finding.matched)),
        ];
        sentences.extend(contract.instead.as_deref().map(sentence));
        sentences.extend(contract.unless.as_ref().map(|unless| self.demand(unless)));
        if decision == Decision::Block && contract.mode > Mode::Warn && is_counting(contract) {
            sentences
                .push("Stop, tell the user where you are, and wait for their reply.".to_owned());
        } else if decision == Decision::Block && contract.mode == Mode::Ask {
            sentences.push("It needs the user's approval, so ask them.".to_owned());
        }
        if !contract.anchor_refs.is_empty() {
            let anchors: Vec<String> = contract
                .anchor_refs
                .iter()
                .map(|name| self.anchor(name))
                .collect();
            sentences.push(format!("Anchors: {}.", anchors.join(", ")));
        }
        format!("- [{}] {}", contract.id, sentences.join(" "))
    }

    /// An anchor's name, with the wiki's page of that name if there is one.
    fn anchor(&self, name: &str) -> String {
        let page = format!(
            "{}/{}.md",
            self.policy.wiki,
            self.around.machine.page_name(name)
        );
        if self.around.machine.exists(&self.around.root.join(&page)) {
            format!("{name} (see {page})")
        } else {
            name.to_owned()
        }
    }

    fn demand(&self, unless: &Unless) -> String {
        let commands: Vec<String> = unless
            .ran
            .iter()
            .map(|pattern| format!("`{}`", pattern.text))
            .collect();
        let when = match unless.since {
            Since::Edit => " after the last edit",
            Since::Prompt => " in this turn",
            Since::Session => "",
        };
        let how = if self.abilities.tells_exit_status {
            " (with no pipe, `;` or `||` after it, which would hide a failure)"
        } else {
            ""
        };
        format!("First {} must succeed{when}{how}.", commands.join(" or "))
    }
}

/// Whether any word from the person lifts it.
fn is_counting(contract: &Contract) -> bool {
    contract.triggers.iter().all(|trigger| {
        matches!(
            trigger,
            Trigger::Call {
                count: Some(1..),
                ..
            }
        )
    })
}

fn sentence(text: &str) -> String {
    if text.ends_with(['.', '!', '?']) {
        text.to_owned()
    } else {
        format!("{text}.")
    }
}
