//! What the case commands print under `--json`.
//!
//! Programs rely on these field names, and the MCP server reads them back with the same types.

use diagnostic::Diagnostic;
use model::{AgentRequest, Fault, Prompt};
use serde::{Deserialize, Serialize};

use crate::{
    journal::{Action, Conclusion, Limit, Origin, Phase, Suspect, Window},
    state::{Ending, Hypotheses, Standing, State, evidence_id},
    store::{Cases, Spending},
};

/// A case as `investigate`, `case resume`, `case release` and `case show` print it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseView {
    /// The case's id.
    pub case: String,
    /// The first line of the bug report.
    pub title: String,
    /// Whether the case can go on.
    pub state: Standing,
    /// How the case stands and what to do next, in words.
    pub summary: String,
    /// How many entries the journal has.
    pub generation: u64,
    /// The phase of the next request, unless the case has ended or a tool is due.
    pub phase: Option<Phase>,
    /// The limit that has paused the case.
    pub paused_by: Option<Limit>,
    /// The size and version of the window.
    pub window: Window,
    /// The command that reproduces the bug.
    pub repro: Option<String>,
    /// What has been used so far.
    pub budget: UsageView,
    /// What may be used in all.
    pub limits: LimitsView,
    /// The files that triage ranked highest.
    pub suspects: Vec<Suspect>,
    /// All evidence, without its texts.
    pub evidence: Vec<EvidenceView>,
    /// All hypotheses, with their quotes.
    pub hypotheses: Hypotheses,
    /// The id of the selected hypothesis.
    pub selected: Option<String>,
    /// The model's summary from the last checkpoint.
    pub working_state: String,
    /// The model's conclusion, once it has given one.
    pub conclusion: Option<ConclusionView>,
    /// Whether the command fails without the patch and passes with it.
    pub confirmed: bool,
    /// The model's reason, if it has given up.
    pub gave_up: Option<String>,
}

/// What a case has used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UsageView {
    /// Model calls.
    pub steps: u64,
    /// Tool runs.
    pub tools: u64,
    /// Tokens read and written.
    pub tokens: u64,
    /// The cost, if the model's price is known.
    pub cost: Option<f64>,
    /// beleg's own running time.
    pub seconds: f64,
    /// Whether some of the tokens are an estimate.
    pub estimated: bool,
}

/// The limits at which a case pauses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LimitsView {
    /// Model calls.
    pub steps: u64,
    /// Tool runs.
    pub tools: u64,
    /// Tokens read and written.
    pub tokens: Option<u64>,
    /// The cost, in the currency of the model's price.
    pub cost: Option<f64>,
    /// beleg's own running time.
    pub seconds: Option<u64>,
}

/// One piece of evidence, without its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvidenceView {
    /// An id like `E2`.
    pub id: String,
    /// Where it came from.
    pub action: OriginView,
    /// How many pages its text has.
    pub pages: usize,
}

/// Where a piece of evidence came from. Every variant is printed as an object with a `kind`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum OriginView {
    /// The bug report.
    Report,
    /// A page of the wiki.
    Wiki {
        /// The page's path from the project's root.
        path: String,
    },
    /// The result of a tool.
    #[serde(untagged)]
    Tool(Action),
}

/// A conclusion with what beleg has made of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConclusionView {
    /// What the model answered.
    #[serde(flatten)]
    pub conclusion: Conclusion,
    /// The patch as a unified diff.
    pub diff: Option<String>,
    /// Whether the command fails without the patch and passes with it.
    pub confirmed: bool,
}

/// What `case next` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NextView {
    /// A request waits for an answer.
    Request(RequestView),
    /// The case is closed, paused or blocked.
    Done(DoneView),
}

/// A request for a caller that acts as the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RequestView {
    /// Always false.
    pub done: bool,
    /// The phase, the messages and the answer's schema.
    #[serde(flatten)]
    pub request: AgentRequest,
}

/// Why no request is waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DoneView {
    /// Always true.
    pub done: bool,
    /// Whether the case is closed, paused or blocked.
    pub state: Standing,
    /// How the case stands and what to do next, in words.
    pub summary: String,
}

/// What `case answer` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnswerView {
    /// Whether the answer passed all checks.
    pub accepted: bool,
    /// What is wrong with a refused answer.
    pub feedback: Vec<String>,
    /// Whether the case can go on.
    pub state: Standing,
    /// How many entries the journal has.
    pub generation: u64,
    /// The phase of the next request, unless the case has ended or a tool is due.
    pub phase: Option<Phase>,
}

/// What `case list` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListView {
    /// The cases that could be read. The one that changed last comes last.
    pub cases: Vec<CaseView>,
    /// An error for each case that could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

/// What `case show --evidence` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvidenceTextView {
    /// An id like `E2`.
    pub id: String,
    /// The whole text.
    pub text: String,
}

/// What `case show --patch` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatchView {
    /// The conclusion's patch as a unified diff.
    pub diff: String,
}

/// What `case show --html` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HtmlView {
    /// The whole page.
    pub html: String,
}

/// What `case import` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportView {
    /// The imported case.
    #[serde(flatten)]
    pub case: CaseView,
    /// A warning if this repository differs from the one that the case was opened on.
    pub diagnostics: Vec<Diagnostic>,
}

/// What `case export` and `case file` print after they have written a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenView {
    /// The case's id.
    pub case: String,
    /// The file's path.
    pub file: String,
}

/// What `case export` prints when its file is `-`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportView {
    /// The case's id.
    pub case: String,
    /// The text of the export.
    pub export: String,
}

impl CaseView {
    /// The view of the case with this id, state and spending.
    pub fn new(id: &str, state: &State, spending: &Spending) -> Self {
        let mut concluded = None;
        let mut gave_up = None;
        match &state.ending {
            Some(Ending::Concluded {
                conclusion, diff, ..
            }) => {
                concluded = Some(ConclusionView {
                    conclusion: conclusion.clone(),
                    diff: diff.clone(),
                    confirmed: state.is_confirmed(),
                });
            }
            Some(Ending::GaveUp { reason }) => gave_up = Some(reason.clone()),
            None => {}
        }
        let spent = spending.account.spent;
        let evidence = state
            .evidence
            .iter()
            .enumerate()
            .map(|(index, evidence)| EvidenceView {
                id: evidence_id(index),
                action: OriginView::from(&evidence.origin),
                pages: evidence.pages.len(),
            });
        Self {
            case: id.to_owned(),
            title: state.opening.title.clone(),
            state: state.standing(),
            summary: state.summary(id),
            generation: state.generation,
            phase: state.phase(),
            paused_by: state.pause,
            window: state.opening.window,
            repro: state
                .opening
                .repro
                .as_ref()
                .map(|repro| repro.command.clone()),
            budget: UsageView {
                steps: state.steps,
                tools: state.tools,
                tokens: spending.tokens(),
                cost: spent.cost,
                seconds: spending.seconds(),
                estimated: spent.estimated,
            },
            limits: LimitsView {
                steps: state.budget.steps,
                tools: state.budget.tools,
                tokens: state.budget.tokens,
                cost: state.budget.cost,
                seconds: state.budget.seconds,
            },
            suspects: state.opening.suspects.clone(),
            evidence: evidence.collect(),
            hypotheses: state.hypotheses.clone(),
            selected: state
                .hypotheses
                .selected()
                .map(|selected| selected.id.clone()),
            working_state: state.working_state.clone(),
            conclusion: concluded,
            confirmed: state.is_confirmed(),
            gave_up,
        }
    }
}

impl ListView {
    /// Reads all cases. One that is damaged does not hide the others.
    pub fn of(cases: &Cases) -> Self {
        let mut list = Self::default();
        for folder in cases.all() {
            match (folder.state(), folder.spending()) {
                (Ok(state), Ok(spending)) => list
                    .cases
                    .push(CaseView::new(&folder.id, &state, &spending)),
                (Err(error), _) | (_, Err(error)) => list.diagnostics.push(error),
            }
        }
        list
    }
}

impl From<&Origin> for OriginView {
    fn from(origin: &Origin) -> Self {
        match origin {
            Origin::Report => Self::Report,
            Origin::Wiki(path) => Self::Wiki { path: path.clone() },
            Origin::Tool(action) => Self::Tool(action.clone()),
        }
    }
}

impl NextView {
    /// The view of the waiting request, or of the case's standing if none is waiting.
    pub fn new(id: &str, state: &State, request: Option<Prompt>) -> Self {
        let Some(prompt) = request else {
            return Self::Done(DoneView {
                done: true,
                state: state.standing(),
                summary: state.summary(id),
            });
        };
        Self::Request(RequestView {
            done: false,
            request: prompt.into(),
        })
    }
}

impl AnswerView {
    /// The view after an answer with these faults. `None` means that no request was waiting.
    pub fn new(state: &State, faults: Option<&[Fault]>) -> Self {
        let feedback: Vec<String> = match faults {
            Some(faults) => faults.iter().map(Fault::to_string).collect(),
            None => vec!["no request is waiting for an answer".to_owned()],
        };
        Self {
            accepted: feedback.is_empty(),
            feedback,
            state: state.standing(),
            generation: state.generation,
            phase: state.phase(),
        }
    }
}
