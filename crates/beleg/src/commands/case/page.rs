//! `case show --html`: one page with the report, a plot, the timeline and the evidence. It has no script.

use case::{
    Block, Phase, Record, State, Status, evidence_id,
    journal::{Answered, Entry, Verdict},
};
use diagnostic::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// The plot's own units, which the page stretches.
const PLOT: f64 = 100.0;

pub(super) fn page(record: &Record) -> Result<String> {
    let state = record.state()?;
    let report = record.report(false)?;
    let answers: Vec<&Answered> = record
        .journal
        .iter()
        .filter_map(|entry| {
            if let Entry::Answered(answered) = entry {
                Some(answered)
            } else {
                None
            }
        })
        .collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (report.title) }
                style { (PreEscaped(site::STYLESHEET)) (PreEscaped(STYLE)) }
            }
            body { main.case {
                p.kicker { "Case " (record.id) }
                h1 { (report.title) }
                nav aria-label="Parts" { @for part in ["Report", "Hypotheses", "Window", "Timeline", "Evidence"] { a href={ "#" (part) } { (part) } } }
                section #Report { @for block in &report.blocks { (report_block(block)) } }
                section #Hypotheses { h2 { "Hypotheses" } (hypotheses(&state)) }
                section #Window { h2 { "Window and spending" } (plots(&answers, &state)) }
                section #Timeline { h2 { "Timeline" } (timeline(record, &state)) }
                section #Evidence {
                    h2 { "All evidence" }
                    @for (index, evidence) in state.evidence.iter().enumerate() {
                        details {
                            summary { b { (evidence_id(index)) } " " (evidence.origin) }
                            pre id=(evidence_id(index)) tabindex="0" { code { (record.text_of(evidence).unwrap_or_default()) } }
                        }
                    }
                }
            } }
        }
    };
    Ok(page.into_string() + "\n")
}

fn text(text: &str) -> Markup {
    html! { @for (piece, is_code) in Block::spans(text) { @if is_code { code { (piece) } } @else { (piece) } } }
}

fn report_block(block: &Block) -> Markup {
    let sign = |line: &str| {
        [('+', "added"), ('-', "removed")]
            .into_iter()
            .find(|(sign, _)| line.starts_with(*sign))
            .map(|(_, class)| class)
    };
    html! {
        @match block {
            Block::Heading(heading) => h2 { (heading) },
            Block::Text(words) | Block::Item(words) => p { (text(words)) },
            Block::Code { language, text } => pre tabindex="0" { code {
                @for line in text.split_inclusive('\n') { span class=[sign(line).filter(|_| *language == "diff")] { (line) } }
            } },
        }
    }
}

fn hypotheses(state: &State) -> Markup {
    let quote = |side: &str, evidence: &str, quote: &str| html! { li { (side) " " a href={ "#" (evidence) } { (evidence) } ": " code { (quote) } } };
    html! {
        @if state.hypotheses.0.is_empty() { p { "None was formed." } }
        @for hypothesis in &state.hypotheses.0 {
            @let tone = match hypothesis.status { Status::Selected => "good", Status::Open => "warn", Status::RuledOut => "quiet" };
            p { b { (hypothesis.id) } " " span class={ "badge " (tone) } { (hypothesis.status) } " " (text(&hypothesis.claim)) }
            ul {
                @for citation in &hypothesis.support { (quote("For,", &citation.evidence, &citation.quote)) }
                @for counter in &hypothesis.against { (quote("Against,", &counter.evidence, &counter.quote)) }
            }
        }
    }
}

fn plots(answers: &[&Answered], state: &State) -> Markup {
    let (cap, tokens) = (
        state.opening.window.chars as u64,
        answers.last().map_or(0, |last| last.tokens),
    );
    let width = PLOT / answers.len().max(1) as f64;
    let plot = |caption: String, top: u64, value: fn(&Answered) -> u64| {
        html! {
            figure {
                figcaption { (caption) }
                svg viewBox={ "0 0 " (PLOT) " " (PLOT) } preserveAspectRatio="none" role="img" aria-label=(caption) {
                    @for (index, answered) in answers.iter().enumerate() {
                        @let height = PLOT * value(answered) as f64 / top.max(1) as f64;
                        rect class=(answered.request.phase.name()) x=(format!("{:.3}", index as f64 * width)) y=(format!("{:.2}", PLOT - height))
                            width=(format!("{:.3}", width * 0.85)) height=(format!("{height:.2}")) {
                            title { "Step " (index + 1) ", " (answered.request.phase.name()) ": " (value(answered)) }
                        }
                    }
                }
            }
        }
    };
    html! {
        div.plots {
            (plot(format!("Characters in each request; the top is the cap of {cap}"), cap, |answered| answered.request.chars as u64))
            (plot(format!("Tokens spent after each step, up to {tokens}"), tokens, |answered| answered.tokens))
        }
        p.legend { @for phase in [Phase::Step, Phase::Checkpoint, Phase::Assessment] { span class=(phase.name()) { (phase.name()) } } }
    }
}

fn timeline(record: &Record, state: &State) -> Markup {
    let (mut steps, mut evidence) = (1.., (state.opening.evidence.len()..).map(evidence_id));
    html! {
        ul.timeline { @for entry in &record.journal { @match entry {
            Entry::Opened(_) => {},
            Entry::Answered(answered) => li class=(answered.request.phase.name()) {
                b { "Step " (steps.next().unwrap_or_default()) }
                @if answered.request.phase != Phase::Step { " " span.badge.quiet { (answered.request.phase.name()) } }
                @match &answered.verdict {
                    Verdict::Accepted { answer, .. } => { " " code { (answer.next) } p { (text(&answer.note)) } },
                    Verdict::Refused { faults } | Verdict::Unfounded { faults } => {
                        " " span.badge.bad { "refused" } @for fault in faults { p { (fault) } }
                    },
                }
            },
            Entry::Observed(observed) => li.result {
                @let id = evidence.next().unwrap_or_default();
                a href={ "#" (id) } { (id) } " " (observed.origin)
                @match observed.passed { Some(true) => { " " span.badge.good { "passed" } }, Some(false) => { " " span.badge.bad { "failed" } }, None => {} }
            },
            Entry::Paused(limit) => li.result { "Paused at " code { (limit.flag()) } },
            Entry::Resumed(_) => li.result { "Resumed" },
            Entry::Released {} => li.result { "Released" },
        } } }
    }
}
