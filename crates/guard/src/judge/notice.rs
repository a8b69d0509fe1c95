//! Puts a verdict into words: what was found, and what to do instead.

use super::Judge;
use crate::{
    contract::{Contract, Since, Trigger, Unless},
    session::Session,
    verdict::{Decision, Finding, Mode, Verdict},
};

/// The first line of the notice for a blocked call.
pub(crate) const CALL_BLOCKED: &str = "beleg blocked this call.";

/// What a verdict is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Call,
    Prompt,
    Stop,
}

impl Judge<'_> {
    /// A heading, a line for each finding, and for a block the way to override it.
    pub(super) fn notice(&self, verdict: &Verdict, subject: Subject, session: &Session) -> String {
        let findings: Vec<&Finding> = verdict
            .findings
            .iter()
            .filter(|finding| !finding.overridden)
            .collect();
        let mut lines = vec![heading(verdict.decision, subject).to_owned()];
        for finding in &findings {
            lines.push(self.finding_line(finding, verdict.decision));
        }
        if verdict.decision == Decision::Block
            && let Some(advice) = self.override_advice(&findings, session)
        {
            match subject {
                Subject::Call => lines.push(format!("Do not work around this. {advice}")),
                Subject::Prompt => lines.push(advice),
                Subject::Stop => {}
            }
        }
        lines.join("\n")
    }

    /// How the user can lift the block. Returns `None` if any prompt will do.
    fn override_advice(&self, findings: &[&Finding], session: &Session) -> Option<String> {
        let mut ids: Vec<&str> = findings
            .iter()
            .filter(|finding| finding.mode > Mode::Warn)
            .map(|finding| finding.contract.as_str())
            .filter(|id| {
                !self
                    .policy
                    .contract(id)
                    .is_some_and(is_lifted_by_any_prompt)
            })
            .collect();
        ids.dedup();
        if ids.is_empty() {
            return None;
        }
        if ids.iter().any(|id| self.overrides_left(id, session) == 0) {
            return Some("It cannot be overridden in this session.".to_owned());
        }
        let requests: Vec<String> = ids
            .iter()
            .map(|id| format!("`beleg allow {id} REASON`"))
            .collect();
        Some(format!(
            "Only the user can allow it once, by sending {} as their whole prompt.",
            requests.join(", and then ")
        ))
    }

    fn finding_line(&self, finding: &Finding, decision: Decision) -> String {
        // The finding for an error has no contract behind it.
        let Some(contract) = self.policy.contract(&finding.contract) else {
            return format!(
                "- [{}] {}",
                finding.contract,
                with_full_stop(&finding.matched)
            );
        };
        let mut sentences = vec![
            with_full_stop(&contract.description),
            with_full_stop(&format!("Matched: {}", finding.matched)),
        ];
        if let Some(instead) = &contract.instead {
            sentences.push(with_full_stop(instead));
        }
        if let Some(unless) = &contract.unless {
            sentences.push(self.unless_advice(contract, unless));
        }
        if decision == Decision::Block {
            if contract.mode > Mode::Warn && is_lifted_by_any_prompt(contract) {
                let advice = "Stop, tell the user where you are, and wait for their reply.";
                sentences.push(advice.to_owned());
            } else if contract.mode == Mode::Ask {
                sentences.push("It needs the user's approval, so ask them.".to_owned());
            }
        }
        if !contract.anchor_refs.is_empty() {
            let anchors: Vec<String> = contract
                .anchor_refs
                .iter()
                .map(|name| self.anchor_with_page(name))
                .collect();
            sentences.push(format!("Anchors: {}.", anchors.join(", ")));
        }
        format!("- [{}] {}", contract.id, sentences.join(" "))
    }

    /// An anchor's name, with the wiki's page of that name if there is one.
    fn anchor_with_page(&self, name: &str) -> String {
        let machine = self.around.machine;
        let page = format!("{}/{}.md", self.policy.wiki, machine.page_name(name));
        if machine.exists(&self.around.root.join(&page)) {
            format!("{name} (see {page})")
        } else {
            name.to_owned()
        }
    }

    fn unless_advice(&self, contract: &Contract, unless: &Unless) -> String {
        let commands: Vec<String> = unless
            .ran
            .iter()
            .map(|pattern| format!("`{}`", pattern.text))
            .collect();
        let named = contract.when.as_ref().and_then(|when| when.edited.as_ref());
        let when = match (unless.since, named) {
            (Since::Edit, Some(files)) => format!(" after the last edit of {}", files.text),
            (Since::Edit, None) => " after the last edit".to_owned(),
            (Since::Prompt, _) => " in this turn".to_owned(),
            (Since::Session, _) => String::new(),
        };
        let how = if self.abilities.tells_exit_status {
            " (with no pipe, `;` or `||` after it, which would hide a failure)"
        } else {
            ""
        };
        let mut sentences = Vec::new();
        if let Some(files) = &unless.read {
            sentences.push(format!("First read {}{when}.", files.text));
        }
        if let Some(files) = &unless.edited {
            sentences.push(format!("First edit {}{when}.", files.text));
        }
        if !commands.is_empty() {
            sentences.push(format!(
                "First {} must succeed{when}{how}.",
                commands.join(" or ")
            ));
        }
        sentences.join(" ")
    }
}

fn heading(decision: Decision, subject: Subject) -> &'static str {
    match (decision, subject) {
        (Decision::Block, Subject::Call) => CALL_BLOCKED,
        (Decision::Block, Subject::Prompt) => "beleg blocked this prompt.",
        (Decision::Block, Subject::Stop) => "beleg: do not end your turn yet.",
        (Decision::Ask, _) => "beleg asks for approval of this call.",
        (_, Subject::Call) => "beleg let this call pass, with a warning.",
        (_, Subject::Prompt) => "beleg has a warning about this prompt.",
        (_, Subject::Stop) => "beleg has a warning about the last answer.",
    }
}

/// A prompt restarts all counts, so a contract that only counts calls needs no override.
fn is_lifted_by_any_prompt(contract: &Contract) -> bool {
    contract.triggers.iter().all(|trigger| match trigger {
        Trigger::Call {
            count: Some(count), ..
        } => *count > 0,
        _ => false,
    })
}

fn with_full_stop(text: &str) -> String {
    if text.ends_with(['.', '!', '?']) {
        text.to_owned()
    } else {
        format!("{text}.")
    }
}
