//! The accepted contracts, with what they would have stopped, as YAML for a person to adopt.

use std::collections::BTreeSet;

use diagnostic::{Result, yaml};
use serde::Serialize;

use super::request::{Request, on_one_line};
use crate::{contract::Policy, event::Event, guard::Guard};

/// How many of the logged events that a contract matches are shown.
const MATCHES_SHOWN: usize = 3;
/// A token of English prose has about this many bytes.
const BYTES_PER_TOKEN: usize = 4;

const HEADING: &str = "\
# A model proposed these. Each passes its own examples, but only you can tell whether it
# means what its rule means. Copy those that you want into beleg.yaml.
";

/// What came of the rules in some files.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    /// The contracts that quote their rule, load, and pass their own examples.
    pub contracts: Vec<ProposedContract>,
    /// The rules that, by the model's word, no contract can enforce.
    pub unenforceable: Vec<UnenforceableRule>,
    /// How many logged events the contracts were tried on.
    pub replayed: usize,
    /// An estimate of the tokens that each request would save without the enforced rules.
    pub tokens_saved: usize,
}

/// Words that have been found in a file of rules.
#[derive(Serialize)]
pub struct Rule {
    /// The file, as a person would write its path.
    pub file: String,
    /// The line on which the words start.
    pub line: usize,
    /// The words, with single spaces.
    pub quote: String,
}

/// A contract for one rule.
#[derive(Serialize)]
pub struct ProposedContract {
    /// The contract's id.
    pub id: String,
    /// The rule that it is meant to enforce.
    #[serde(flatten)]
    pub rule: Rule,
    /// The contract, as an item of the list `contracts`.
    pub yaml: String,
    /// How many logged events it matches.
    pub matches: usize,
    /// The first of those, in a few words.
    pub matched: Vec<String>,
}

/// A rule that has to stay in the prompt.
#[derive(Serialize)]
pub struct UnenforceableRule {
    /// The rule.
    #[serde(flatten)]
    pub rule: Rule,
    /// The model's reason.
    pub reason: String,
}

impl Guard<'_> {
    /// Gathers what `requests` have accepted, and tries the contracts on the log.
    pub fn proposal(&self, requests: Vec<Request>) -> Result<Proposal> {
        let mut contracts = Vec::new();
        let mut unenforceable = Vec::new();
        for request in requests {
            contracts.extend(request.contracts);
            unenforceable.extend(request.unenforceable);
        }
        let mut written = Vec::new();
        for contract in &contracts {
            written.extend(yaml::parse::<Vec<_>>(&contract.yaml)?);
        }
        let policy = Policy::of_only(written, &self.policy()?.wiki)?;
        let judged = self.judge_again(&policy, self.store.read_log()?.entries);
        for (entry, verdict) in &judged {
            for contract in &mut contracts {
                let Some(finding) = verdict
                    .findings
                    .iter()
                    .find(|finding| finding.contract == contract.id)
                else {
                    continue;
                };
                contract.matches += 1;
                if contract.matched.len() < MATCHES_SHOWN {
                    let what = match &entry.event {
                        Some(Event::Call(call)) => format!("{}: {}", call.tool, call.summary()),
                        _ => finding.matched.clone(),
                    };
                    contract
                        .matched
                        .push(on_one_line(&format!("{} {what}", entry.at)));
                }
            }
        }
        let quotes: BTreeSet<&str> = contracts
            .iter()
            .map(|contract| contract.rule.quote.as_str())
            .collect();
        let tokens_saved = quotes.iter().map(|quote| quote.len()).sum::<usize>() / BYTES_PER_TOKEN;
        Ok(Proposal {
            contracts,
            unenforceable,
            replayed: judged.len(),
            tokens_saved,
        })
    }
}

impl Proposal {
    /// The contracts for `beleg.yaml`, with all else as comments.
    pub fn to_yaml(&self) -> String {
        let mut text = HEADING.to_owned();
        text += if self.contracts.is_empty() {
            "contracts: []\n"
        } else {
            "contracts:\n"
        };
        for contract in &self.contracts {
            text += &format!("  # {}\n", contract.rule.describe());
            if self.replayed > 0 {
                text += &format!(
                    "  # It matches {} of the {} logged events.\n",
                    contract.matches, self.replayed
                );
            }
            for matched in &contract.matched {
                text += &format!("  #   {matched}\n");
            }
            text += &format!("{}\n", contract.yaml);
        }
        if !self.unenforceable.is_empty() {
            text += "# The model found no contract for these rules, so they stay in the prompt:\n";
        }
        for UnenforceableRule { rule, reason } in &self.unenforceable {
            text += &format!("#   {}\n#     {reason}\n", rule.describe());
        }
        text + &format!(
            "# Without the enforced rules, each prompt is about {} tokens shorter.\n",
            self.tokens_saved
        )
    }
}

impl Rule {
    fn describe(&self) -> String {
        format!("{}:{}: {}", on_one_line(&self.file), self.line, self.quote)
    }
}
