//! A verdict in words: what was found, and what to do instead.

use super::{Decision, Finding, Judge, Verdict};
use crate::contract::{Contract, Mode, Since, Trigger, Unless};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Call,
    Prompt,
    Stop,
}

impl Judge<'_> {
    pub(super) fn notice(&self, verdict: &Verdict, subject: Subject) -> String {
        let heading = match (verdict.decision, subject) {
            (Decision::Block, Subject::Call) => "beleg blocked this call.",
            (Decision::Block, Subject::Prompt) => "beleg blocked this prompt.",
            (Decision::Block, Subject::Stop) => "beleg: do not end your turn yet.",
            (Decision::Ask, _) => "beleg asks for approval of this call.",
            (_, Subject::Call) => "beleg let this call pass, with a warning.",
            (_, Subject::Prompt) => "beleg has a warning about this prompt.",
            (_, Subject::Stop) => "beleg has a warning about the last answer.",
        };
        let standing = || verdict.findings.iter().filter(|finding| !finding.overridden);
        let mut lines = vec![heading.to_owned()];
        lines.extend(standing().map(|finding| self.line(finding, verdict.decision)));

        let overridable = standing().filter(|finding| finding.mode > Mode::Warn).find(|finding| {
            self.policy.contract(&finding.contract).is_none_or(|contract| {
                !is_counting(contract) && contract.max_overrides.unwrap_or(self.policy.max_overrides) > 0
            })
        });
        if let Some(Finding { contract, .. }) = overridable.filter(|_| verdict.decision == Decision::Block) {
            let request = format!("by sending `beleg allow {contract} REASON` as their whole prompt.");
            lines.extend(match subject {
                Subject::Call => {
                    Some(format!("Do not work around this. Only the user can allow it once, {request}"))
                }
                Subject::Prompt => Some(format!("The user can allow it once, {request}")),
                Subject::Stop => None,
            });
        }
        lines.join("\n")
    }

    fn line(&self, finding: &Finding, decision: Decision) -> String {
        let Some(contract) = self.policy.contract(&finding.contract) else {
            return format!("- [{}] {}", finding.contract, sentence(&finding.matched));
        };
        let mut sentences =
            vec![sentence(&contract.description), sentence(&format!("Matched: {}", finding.matched))];
        sentences.extend(contract.instead.as_deref().map(sentence));
        sentences.extend(contract.unless.as_ref().map(|unless| self.demand(unless)));
        if decision == Decision::Block && contract.mode > Mode::Warn && is_counting(contract) {
            sentences.push("Stop, tell the user where you are, and wait for their reply.".to_owned());
        } else if decision == Decision::Block && contract.mode == Mode::Ask {
            sentences.push("It needs the user's approval, so ask them.".to_owned());
        }
        if !contract.anchor_refs.is_empty() {
            sentences.push(format!("Anchors: {}.", contract.anchor_refs.join(", ")));
        }
        format!("- [{}] {}", contract.id, sentences.join(" "))
    }

    fn demand(&self, unless: &Unless) -> String {
        let commands: Vec<String> = unless.ran.iter().map(|pattern| format!("`{}`", pattern.text)).collect();
        let when = match unless.since {
            Since::Edit => " after the last edit",
            Since::Prompt => " in this turn",
            Since::Session => "",
        };
        let how = if self.abilities.tells_exit_status {
            "; a pipe, `;` or `||` after it hides whether it did"
        } else {
            ""
        };
        format!("First {} must succeed{when}{how}.", commands.join(" or "))
    }
}

/// Whether any word from the person lifts it.
fn is_counting(contract: &Contract) -> bool {
    contract.triggers.iter().all(|trigger| matches!(trigger, Trigger::Call { count: Some(1..), .. }))
}

fn sentence(text: &str) -> String {
    if text.ends_with(['.', '!', '?']) { text.to_owned() } else { format!("{text}.") }
}
