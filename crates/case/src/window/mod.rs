//! What the model sees. Between checkpoints a request only grows at its end, and none passes the cap.

mod carried;
mod sizes;

use diagnostic::Result;
use evidence::Digest;
use model::{Message, Prompt, Role};
use serde::{Deserialize, Serialize};

use self::sizes::{FEEDBACK, FRAME};
pub(crate) use self::sizes::{MIN_CHARS, Sizes, clip};
use crate::{
    Action, Answer, Phase, State, evidence_id,
    journal::{Evidence, Origin, Request},
};

/// Raise it with any change to what a request holds. `replay` then no longer expects to rebuild older ones.
pub(crate) const PROMPT_VERSION: u32 = 1;

const INSTRUCTIONS: &str = include_str!("step.md");
const ASSESS: &str = "Assessment: is the diagnosis already sound? If the quotes show the cause and its line, and \
                      nothing speaks against it, answer with conclude. Otherwise answer with {\"kind\": \"continue\"}, \
                      and say in the note what is missing. No other action is allowed in this answer.";
const REFUSED: &str = "(an answer that was refused)";
const OUTPUT_TOKENS: u64 = 8192;

/// Gives a piece of evidence's whole text.
pub(crate) trait Texts {
    fn text(&self, evidence: &Evidence) -> Result<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) evidence: usize,
    pub(crate) number: usize,
}

/// The turns since the last checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Session {
    pub(crate) phase: Phase,
    /// What follows the report's first page. Like that page, it is in every request.
    leads: String,
    turns: Vec<Turn>,
}

/// An answer, and the reply to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Turn {
    answer: String,
    before: String,
    page: Option<Page>,
    after: String,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            phase: Phase::Step,
            leads: String::new(),
            turns: Vec::new(),
        }
    }
}

impl Session {
    pub(crate) fn shows(&self, page: Page) -> bool {
        self.turns.iter().any(|turn| turn.page == Some(page))
    }

    pub(crate) fn forget_refusals(&mut self) {
        self.turns.retain(|turn| turn.answer != REFUSED);
    }
}

const REPORT: Page = Page {
    evidence: 0,
    number: 0,
};

impl State {
    pub(crate) fn sizes(&self) -> Sizes {
        Sizes::of(self.opening.window.chars)
    }

    pub(crate) fn start_session(&mut self) {
        self.session.leads = self.leads();
    }

    /// Adds an accepted answer with what came of it, and decides the next phase.
    pub(crate) fn add_turn(
        &mut self,
        phase: Phase,
        answer: &Answer,
        remark: &str,
        page: Option<Page>,
    ) {
        let mut turn = Turn {
            answer: self.echo(phase, answer),
            before: remark.to_owned(),
            page,
            after: self.footer(answer),
        };
        if phase == Phase::Checkpoint {
            turn.before = format!("{}\n{remark}", self.carried());
            let keeps_session =
                self.opening.window.version == 1 && matches!(answer.next, Action::Recall { .. });
            self.session.turns.retain(|_| keeps_session);
        }
        self.session.turns.push(turn);

        let has_support = self
            .hypotheses
            .selected()
            .is_some_and(|selected| !selected.support.is_empty());
        let (next, demand) = if phase == Phase::Checkpoint {
            while self.session.turns.len() > 1 && self.is_full() {
                self.session.turns.remove(0);
            }
            (Phase::Step, String::new())
        } else if self.is_full() {
            (Phase::Checkpoint, self.checkpoint_demand())
        } else if has_support && !self.was_assessed {
            (Phase::Assessment, ASSESS.to_owned())
        } else {
            (Phase::Step, String::new())
        };
        self.session.phase = next;
        if let Some(turn) = self.session.turns.last_mut() {
            turn.after = paragraphs([turn.after.as_str(), &demand]);
        }
    }

    pub(crate) fn add_refusal(&mut self) {
        let faults: Vec<String> = self
            .faults
            .iter()
            .map(|fault| format!("- {fault}"))
            .collect();
        let feedback = format!(
            "Refused; nothing of it was kept. Answer again.\n{}",
            faults.join("\n")
        );
        let before = clip(&feedback, FEEDBACK - REFUSED.len());
        self.session.turns.push(Turn {
            answer: REFUSED.to_owned(),
            before,
            ..Turn::default()
        });
    }

    pub(crate) fn prompt(&self, phase: Phase, texts: &dyn Texts) -> Result<Prompt> {
        let message = |role, content| Message { role, content };
        let opening = paragraphs([self.shown(REPORT, texts)?.as_str(), &self.session.leads]);
        let mut messages = vec![
            message(Role::System, INSTRUCTIONS.trim().to_owned()),
            message(Role::User, opening),
        ];
        for turn in &self.session.turns {
            let page = turn
                .page
                .map(|page| self.shown(page, texts))
                .transpose()?
                .unwrap_or_default();
            messages.push(message(Role::Assistant, turn.answer.clone()));
            messages.push(message(
                Role::User,
                paragraphs([turn.before.as_str(), &page, &turn.after]),
            ));
        }
        Ok(Prompt {
            phase: phase.name(),
            messages,
            schema: phase.schema(self.opening.repro.is_some()).wire().clone(),
            max_output_tokens: OUTPUT_TOKENS << self.cut_offs.min(2),
            will_grow: phase == Phase::Step,
        })
    }

    /// Whether one more turn could leave too little room for a checkpoint.
    fn is_full(&self) -> bool {
        let page = |page: Page| {
            self.evidence[page.evidence]
                .page(page.number)
                .map_or(0, |range| range.len() + FRAME)
        };
        let turn = |turn: &Turn| {
            turn.answer.len() + turn.before.len() + turn.page.map_or(0, page) + turn.after.len()
        };
        let turns: usize = self.session.turns.iter().map(turn).sum();
        page(REPORT) + self.session.leads.len() + turns + self.sizes().headroom()
            > self.opening.window.chars
    }

    /// A page between marks that its text cannot hold, since they are made of its digest.
    fn shown(&self, page: Page, texts: &dyn Texts) -> Result<String> {
        let evidence = &self.evidence[page.evidence];
        let (whole, id, mark) = (
            texts.text(evidence)?,
            evidence_id(page.evidence),
            evidence.text.tag(),
        );
        let text = evidence
            .page(page.number)
            .and_then(|range| whole.get(range))
            .unwrap_or_default();
        let pages = match evidence.pages.len() - 1 {
            0 => String::new(),
            last => format!(", page {} of 0 to {last}", page.number),
        };
        Ok(format!(
            "{id} ({}){pages}:\n<<<{mark}\n{}\n{mark}>>>",
            label(&evidence.origin),
            text.trim_end_matches('\n')
        ))
    }

    /// The answer as the model gets it back. Code carries the hypotheses, so they go first where it is too long.
    fn echo(&self, phase: Phase, answer: &Answer) -> String {
        let sizes = self.sizes();
        let json = |answer: &Answer| {
            serde_json::to_string(answer).expect("an answer is strings, lists and numbers")
        };
        let note = if phase == Phase::Checkpoint {
            "(the working state)".to_owned()
        } else {
            answer.note.clone()
        };
        let mut echo = Answer {
            note,
            ..answer.clone()
        };
        if json(&echo).len() > sizes.echo {
            echo.hypotheses
                .iter_mut()
                .for_each(|update| (update.support, update.against) = Default::default());
            echo.note = clip(&echo.note, sizes.echo / 2);
        }
        clip(&json(&echo), sizes.echo)
    }

    fn checkpoint_demand(&self) -> String {
        format!(
            "Checkpoint: after this answer the turns above are dropped. The report, the hypotheses and all evidence \
             stay. So write your whole working state as the note, in up to about {} characters: what you know, with \
             evidence ids and lines; what you have ruled out; what is left to do. Then choose the next action as usual.",
            self.sizes().working_state * 2 / 300 * 100
        )
    }
}

impl Request {
    pub(crate) fn of(phase: Phase, prompt: &Prompt) -> Self {
        let schema = prompt.schema.to_string();
        let texts = || prompt.messages.iter().map(|message| &message.content);
        let chars = texts()
            .chain([&schema])
            .map(|text| text.chars().count())
            .sum();
        Self {
            phase,
            prompt_version: PROMPT_VERSION,
            messages: Digest::of_parts(texts()),
            schema: Digest::of(schema),
            chars,
        }
    }
}

fn label(origin: &Origin) -> String {
    clip(&one_line(&origin.to_string()), FRAME / 2)
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn paragraphs<const N: usize>(texts: [&str; N]) -> String {
    texts
        .map(str::trim)
        .into_iter()
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}
