//! The commands that only look at a case.

use case::{Ending, Folder, Record, Standing, State, evidence_id, journal::Origin};
use diagnostic::{Diagnostic, Result};
use serde_json::{Value, json};

use super::keep::read_export;
use crate::{
    Outcome,
    desk::Desk,
    terminal::{Terminal, count},
};

pub(super) fn list(desk: &Desk, terminal: &Terminal) -> Result<Outcome> {
    let (mut views, mut errors) = (Vec::new(), Vec::new());
    for folder in desk.cases.all() {
        folder
            .state()
            .and_then(|state| view(&folder, &state))
            .map_or_else(|error| errors.push(error), |view| views.push(view));
    }
    terminal.report(&errors);
    terminal.show(&json!({ "cases": views, "diagnostics": errors }), || {
        let line = |view: &Value| {
            let [id, state, title] =
                ["case", "state", "title"].map(|key| view[key].as_str().unwrap_or_default());
            let steps = count(
                view["budget"]["steps"].as_u64().unwrap_or_default() as usize,
                "step",
            );
            format!(
                "{id}  {:<9}  {steps:>9}  {title}",
                if view["confirmed"] == true {
                    "confirmed"
                } else {
                    state
                }
            )
        };
        if views.is_empty() {
            vec!["There is no case; `beleg investigate REPORT` opens one.".to_owned()]
        } else {
            views.iter().map(line).collect()
        }
    });
    Ok(Outcome::done_if(errors.is_empty()))
}

pub(super) fn case(folder: &Folder, terminal: &Terminal) -> Result<Standing> {
    let (state, report, id) = (
        folder.state()?,
        Record::of(folder)?.report(false)?,
        &folder.id,
    );
    terminal.show(&view(folder, &state)?, || {
        if state.steps > 0 || state.standing() != Standing::Open {
            return vec![format!("Case {id}: {}", report.plain())];
        }
        let mut lines = vec![format!("Case {id}: {}", state.opening.title), String::new()];
        for (suspect, rank) in state.opening.suspects.iter().zip(1..) {
            lines.push(format!("{rank:>2}. {}:{}  {}", suspect.path, suspect.line, suspect.symbol.as_deref().unwrap_or_default()).trim_end().to_owned());
            lines.push(format!("    {}", suspect.why));
        }
        lines.extend(state.opening.suspects.is_empty().then(|| "No file has anything in common with the report.".to_owned()));
        lines.extend(state.evidence.iter().skip(1).map(|evidence| format!("See also the {}.", evidence.origin)));
        lines.push(format!("\nTo go on, run `beleg case resume {id} --model PROVIDER/NAME`, or be the model with `beleg case next {id}`."));
        lines
    });
    Ok(state.standing())
}

pub(super) fn view(folder: &Folder, state: &State) -> Result<Value> {
    let spending = folder.spending()?;
    let (spent, limits) = (spending.account.spent, state.budget);
    let evidence = state.evidence.iter().enumerate().map(|(index, evidence)| {
        let action = match &evidence.origin {
            Origin::Report => json!({"kind": "report"}),
            Origin::Wiki(page) => json!({"kind": "wiki", "path": page}),
            Origin::Tool(action) => json!(action),
        };
        json!({"id": evidence_id(index), "action": action, "pages": evidence.pages.len()})
    });
    let (conclusion, gave_up) = match &state.ending {
        Some(Ending::Concluded { conclusion, diff }) => {
            let mut view = json!(conclusion);
            (view["diff"], view["confirmed"]) = (json!(diff), state.is_confirmed().into());
            (Some(view), None)
        }
        Some(Ending::GaveUp { reason }) => (None, Some(reason)),
        None => (None, None),
    };
    Ok(json!({
        "case": folder.id,
        "title": state.opening.title,
        "state": state.standing(),
        "summary": state.summary(&folder.id),
        "generation": state.generation,
        "phase": state.phase(),
        "paused_by": state.pause,
        "window": state.opening.window,
        "repro": state.opening.repro.as_ref().map(|repro| &repro.command),
        "budget": {
            "steps": state.steps, "tools": state.tools, "tokens": spent.input_tokens + spent.output_tokens,
            "cost": spent.cost, "seconds": spending.milliseconds as f64 / 1000.0, "estimated": spent.estimated,
        },
        "limits": {"steps": limits.steps, "tools": limits.tools, "tokens": limits.tokens, "cost": limits.cost, "seconds": limits.seconds},
        "suspects": state.opening.suspects,
        "evidence": evidence.collect::<Vec<_>>(),
        "hypotheses": state.hypotheses,
        "selected": state.hypotheses.selected().map(|selected| &selected.id),
        "working_state": state.working_state,
        "conclusion": conclusion,
        "confirmed": state.is_confirmed(),
        "gave_up": gave_up,
    }))
}

pub(super) fn evidence(folder: &Folder, id: &str, terminal: &Terminal) -> Result<Outcome> {
    let state = folder.state()?;
    let index = state.index_of(id).ok_or_else(|| {
        Diagnostic::error("unknown-evidence", format!("the case has no `{id}`"))
            .with_hint(format!("it has E1 to E{}", state.evidence.len()))
    })?;
    let text = folder.text_of(&state.evidence[index])?;
    terminal.show(&json!({"id": id, "text": text}), || {
        vec![text.trim_end().to_owned()]
    });
    Ok(Outcome::Done)
}

pub(super) fn patch(folder: &Folder, terminal: &Terminal) -> Result<Outcome> {
    let Some(Ending::Concluded {
        diff: Some(diff), ..
    }) = folder.state()?.ending
    else {
        return Err(Diagnostic::error(
            "no-patch",
            format!("the case {} has no patch", folder.id),
        ));
    };
    terminal.show_file(&json!({ "diff": diff }), &diff);
    Ok(Outcome::Done)
}

pub(super) fn html(folder: &Folder, terminal: &Terminal) -> Result<Outcome> {
    let page = super::page::page(&Record::of(folder)?)?;
    terminal.show_file(&json!({ "html": page }), &page);
    Ok(Outcome::Done)
}

pub(super) fn replay(desk: &Desk, name: &str, terminal: &Terminal) -> Result<Outcome> {
    let record = if desk.absolute(name).is_file() || name.contains(['.', '/']) {
        read_export(desk, name.as_ref())?
    } else {
        Record::of(&desk.cases.find(name)?)?
    };
    let mut lines = Vec::new();
    let replay = case::replay(&record, |entry, state| {
        lines.extend(case::narrate(entry, state))
    })?;
    let report = record.report(false)?;
    let mut result = json!(replay);
    (result["case"], result["ok"]) = (json!(record.id), replay.differences.is_empty().into());
    terminal.show(&result, || {
        lines.push(format!("\n{}\n", report.plain()));
        lines.extend(replay.differences.iter().map(|difference| {
            format!(
                "Generation {}: {}.",
                difference.generation, difference.message
            )
        }));
        if replay.other_prompt_version > 0 {
            lines.push(format!(
                "{} had another prompt version, and cannot be rebuilt.",
                count(replay.other_prompt_version, "request")
            ));
        }
        let differences = count(replay.differences.len(), "difference");
        lines.push(format!(
            "Replayed {}: {} rebuilt exactly, {differences}.",
            count(replay.requests, "request"),
            replay.rebuilt
        ));
        lines
    });
    Ok(Outcome::done_if(replay.differences.is_empty()))
}
