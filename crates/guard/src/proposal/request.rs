//! One request for contracts, and the checks on a model's answer to it.

use std::path::PathBuf;

use diagnostic::{Diagnostic, yaml};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::report::{ProposedContract, Rule, UnenforceableRule};
use crate::{
    contract::Policy,
    examples::try_examples,
    surroundings::{BlankMachine, Surroundings},
};

/// What the model is told about its task and about contracts.
pub const INSTRUCTIONS: &str = include_str!("instructions.md");
/// Fewer words than this could be found in any text, and so prove nothing.
const MIN_QUOTE_WORDS: usize = 2;

/// The rules in a file, sorted by whether a contract can enforce them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    #[schemars(length(max = 100))]
    contracts: Vec<AnsweredContract>,
    #[schemars(length(max = 200))]
    unenforceable: Vec<AnsweredRule>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnsweredContract {
    /// The rule, copied exactly from the text.
    #[schemars(length(max = 1000))]
    quote: String,
    /// One contract, as a YAML mapping.
    #[schemars(length(max = 4000))]
    yaml: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnsweredRule {
    /// The rule, copied exactly from the text.
    #[schemars(length(max = 1000))]
    quote: String,
    /// Why no contract can enforce it.
    #[schemars(length(max = 300))]
    reason: String,
}

/// Why one entry of an answer was not kept.
pub struct Refusal {
    /// The JSON pointer to the entry.
    pub pointer: String,
    /// What is wrong with it.
    pub message: String,
}

/// A part of a file of rules, with what has been accepted for it so far. As JSON, it is the data
/// for the model.
#[derive(Serialize)]
pub struct Request {
    file: String,
    text: String,
    taken_ids: Vec<String>,
    /// The quotes of the rules that are settled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<String>,
    /// The entries of the last answer that were not kept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refused: Vec<RefusedEntry>,
    #[serde(skip)]
    first_line: usize,
    #[serde(skip)]
    place: Place,
    #[serde(skip)]
    pub(super) contracts: Vec<ProposedContract>,
    #[serde(skip)]
    pub(super) unenforceable: Vec<UnenforceableRule>,
}

#[derive(Serialize)]
struct RefusedEntry {
    /// Its JSON pointer in that answer, by which a fault names it.
    at: String,
    entry: serde_json::Value,
}

/// Where the project lies, which its examples are judged in.
struct Place {
    root: PathBuf,
    home: PathBuf,
    wiki: String,
}

impl Request {
    pub(super) fn new(
        file: &str,
        text: &str,
        first_line: usize,
        policy: &Policy,
        around: &Surroundings<'_>,
    ) -> Self {
        Self {
            file: file.to_owned(),
            text: text.to_owned(),
            taken_ids: policy
                .contracts
                .iter()
                .map(|contract| contract.id.clone())
                .collect(),
            accepted: Vec::new(),
            refused: Vec::new(),
            first_line,
            place: Place {
                root: around.root.to_owned(),
                home: around.home.to_owned(),
                wiki: policy.wiki.clone(),
            },
            contracts: Vec::new(),
            unenforceable: Vec::new(),
        }
    }

    /// The file that the rules are from.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Keeps this request from using the ids that an earlier one has given out.
    pub fn follow(&mut self, earlier: &Self) {
        self.taken_ids.clone_from(&earlier.taken_ids);
    }

    /// Keeps the entries of `answer` that pass, and returns what is wrong with the others.
    pub fn judge(&mut self, answer: Answer) -> Vec<Refusal> {
        let mut refusals = Vec::new();
        self.refused.clear();
        for (index, entry) in answer.contracts.into_iter().enumerate() {
            if let Err(message) = self.add_contract(&entry) {
                let pointer = format!("/contracts/{index}");
                self.refused.push(RefusedEntry {
                    at: pointer.clone(),
                    entry: json!(entry),
                });
                refusals.push(Refusal { pointer, message });
            }
        }
        for (index, entry) in answer.unenforceable.into_iter().enumerate() {
            match self.find_rule(&entry.quote) {
                Ok(rule) if self.accepted.contains(&rule.quote) => {}
                Ok(rule) => {
                    self.accepted.push(rule.quote.clone());
                    self.unenforceable.push(UnenforceableRule {
                        rule,
                        reason: on_one_line(&entry.reason),
                    });
                }
                Err(message) => {
                    let pointer = format!("/unenforceable/{index}");
                    self.refused.push(RefusedEntry {
                        at: pointer.clone(),
                        entry: json!(entry),
                    });
                    refusals.push(Refusal { pointer, message });
                }
            }
        }
        refusals
    }

    fn add_contract(&mut self, entry: &AnsweredContract) -> Result<(), String> {
        let rule = self.find_rule(&entry.quote)?;
        let yaml = as_list_item(&entry.yaml)?;
        // A model may well repeat what has been accepted.
        if self.contracts.iter().any(|earlier| earlier.yaml == yaml) {
            return Ok(());
        }
        let id = self.check_contract(&yaml)?;
        self.taken_ids.push(id.clone());
        self.accepted.push(rule.quote.clone());
        self.contracts.push(ProposedContract {
            id,
            rule,
            yaml,
            matches: 0,
            matched: Vec::new(),
        });
        Ok(())
    }

    /// Returns the contract's id. `yaml` is checked in the very form in which it will be printed.
    fn check_contract(&self, yaml: &str) -> Result<String, String> {
        let describe = |error: Diagnostic| format!("the contract does not load: {error}");
        let written = yaml::parse(yaml).map_err(describe)?;
        let policy = Policy::of_only(written, &self.place.wiki).map_err(describe)?;
        let [contract] = &policy.contracts[..] else {
            return Err("it must be one contract".to_owned());
        };
        if self.taken_ids.contains(&contract.id) {
            return Err("its id is taken".to_owned());
        }
        let has_example = |should_match| {
            contract
                .examples
                .iter()
                .any(|example| example.should_match == should_match)
        };
        if !has_example(true) || !has_example(false) {
            return Err("it needs an example under `match` and one under `pass`".to_owned());
        }
        let around = Surroundings {
            root: &self.place.root,
            home: &self.place.home,
            machine: &BlankMachine,
        };
        let report = try_examples(&policy, &around);
        let failures: Vec<String> = report
            .failures
            .iter()
            .map(|failure| failure.to_diagnostic().message)
            .collect();
        if !failures.is_empty() {
            return Err(failures.join("; "));
        }
        Ok(contract.id.clone())
    }

    /// Finds the words of `quote` in the text, whatever the spacing between them.
    fn find_rule(&self, quote: &str) -> Result<Rule, String> {
        let quote = on_one_line(quote);
        let text = on_one_line(&self.text);
        if quote.split(' ').count() < MIN_QUOTE_WORDS {
            return Err("its quote is too short to be a rule".to_owned());
        }
        let Some(start) = text.find(&quote) else {
            return Err("its quote is not a rule as it stands in the text".to_owned());
        };
        let mut words_before = text[..start].matches(' ').count();
        let mut line = self.first_line;
        for words in self
            .text
            .lines()
            .map(|line| line.split_whitespace().count())
        {
            if words > words_before {
                break;
            }
            words_before -= words;
            line += 1;
        }
        Ok(Rule {
            file: self.file.clone(),
            line,
            quote,
        })
    }
}

/// `text` with single spaces and no control signs, so that it cannot leave a YAML comment.
pub(super) fn on_one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").replace(char::is_control, "?")
}

/// The mapping as an item under `contracts:`. Every line is indented, so none can leave it.
fn as_list_item(mapping: &str) -> Result<String, String> {
    if mapping
        .contains(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}'))
    {
        return Err("its YAML holds a tab or another control sign".to_owned());
    }
    Ok(format!("  - {}\n", mapping.trim().replace('\n', "\n    ")))
}
