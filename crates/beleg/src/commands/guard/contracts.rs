//! `guard test` and `guard explain`.

use diagnostic::{Diagnostic, Result};
use guard::{Decision, Guard, Use};
use serde_json::json;

use crate::{
    Outcome,
    terminal::{Terminal, count},
};

pub(super) fn test(guard: &Guard<'_>, terminal: &Terminal) -> Result<Outcome> {
    let policy = guard.policy()?;
    let failures = guard::try_examples(&policy, &guard.surroundings());
    let errors = failures.iter().map(|failure| {
        let (id, example) = (&failure.contract, guard::excerpt(&failure.example));
        let message = match &failure.matched {
            Some(matched) => format!("`{id}` should let `{example}` pass, but matches {matched}"),
            None => format!("`{id}` should match `{example}`, but lets it pass"),
        };
        Diagnostic::error("failed-example", message)
            .in_file(&failure.file)
            .at_line(failure.line)
    });
    terminal.report(
        &policy
            .warnings
            .iter()
            .cloned()
            .chain(errors)
            .collect::<Vec<_>>(),
    );

    let contracts = policy.contracts.len();
    let examples: usize = policy
        .contracts
        .iter()
        .map(|contract| contract.examples.len())
        .sum();
    let result = json!({ "contracts": contracts, "examples": examples, "failures": failures, "warnings": policy.warnings });
    terminal.show(&result, || {
        vec![format!(
            "{}, {}, {} failed.",
            count(contracts, "contract"),
            count(examples, "example"),
            failures.len()
        )]
    });
    Ok(Outcome::done_if(failures.is_empty()))
}

pub(super) fn explain(guard: &Guard<'_>, line: &str, terminal: &Terminal) -> Result<Outcome> {
    let (policy, around) = (guard.policy()?, guard.surroundings());
    let (effects, verdict) = guard::explain(&policy, &guard.shell_call(line), &around);
    let commands: Vec<_> = effects
        .commands
        .iter()
        .map(|command| json!({ "program": command.program, "source": &*command.source }))
        .collect();
    let paths: Vec<_> = (effects.accesses.iter())
        .map(|access| json!({ "access": access.kind, "path": around.show(&access.real), "recursive": access.is_recursive }))
        .collect();
    let result = json!({
        "verdict": verdict.decision, "matches": verdict.findings, "message": verdict.to_model,
        "commands": commands, "paths": paths, "unanalysed": effects.doubts,
    });
    terminal.show(&result, || {
        let runs = effects
            .commands
            .iter()
            .map(|command| format!("runs     {:<8} in `{}`", command.program, command.source));
        let touches = effects.accesses.iter().map(|access| {
            let verb = match access.kind {
                Use::Read => "reads",
                Use::Write => "writes",
                Use::Delete => "deletes",
            };
            format!(
                "{verb:<8} {}{}",
                around.show(&access.real),
                if access.is_recursive {
                    ", and all below"
                } else {
                    ""
                }
            )
        });
        let heading = format!("\nVerdict: {}", verdict.decision);
        runs.chain(touches)
            .chain([heading])
            .chain(verdict.to_model.clone())
            .collect()
    });
    Ok(Outcome::done_if(verdict.decision == Decision::Allow))
}
