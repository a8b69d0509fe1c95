//! Judges a shell line outside any session, without running it or storing anything.

use diagnostic::{Diagnostic, Result};

use crate::{
    analysis::effects_of_call,
    contract::Policy,
    effects::Effects,
    event::Call,
    guard::Guard,
    host::Abilities,
    judge::Judge,
    session::Session,
    surroundings::Surroundings,
    verdict::{Decision, Verdict},
};

/// What `call` would do, and the verdict on it as the first call of a session.
pub fn explain(policy: &Policy, call: &Call, around: &Surroundings<'_>) -> (Effects, Verdict) {
    let effects = effects_of_call(call, around);
    let judge = Judge {
        policy,
        around,
        abilities: Abilities::ALL,
        errors: &[],
    };
    let verdict = judge.judge_call(call, &effects, &mut Session::default());
    (effects, verdict)
}

impl Guard<'_> {
    /// A call of the shell in the folder that the program was started in.
    pub fn shell_call(&self, line: &str) -> Call {
        Call::shell(line, self.setup.start.clone())
    }

    /// Succeeds if the contracts let `line` run, with at most a warning.
    ///
    /// This is for a line that beleg itself runs for an agent, which no hook gets to see. Nobody
    /// can be asked then, so an `ASK` contract refuses it. Broken contracts refuse every line.
    pub fn check_shell_line(&self, line: &str) -> Result<()> {
        let (_, verdict) = explain(
            &self.policy()?,
            &self.shell_call(line),
            &self.surroundings(),
        );
        if verdict.decision <= Decision::Warn {
            return Ok(());
        }
        let reasons: Vec<String> = verdict
            .findings
            .iter()
            .map(|finding| format!("[{}] {}", finding.contract, finding.matched))
            .collect();
        let message = format!(
            "the contracts do not allow that command: {}",
            reasons.join("; ")
        );
        Err(Diagnostic::error("forbidden-command", message))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::ScratchProject;

    #[test]
    fn a_line_may_run_unless_a_contract_blocks_it_or_asks() {
        let project = ScratchProject::new(
            "profiles: []
contracts:
  - { id: a, mode: ASK, description: A, triggers: [{ type: command, pattern: deploy }] }
  - { id: w, mode: WARN, description: W, triggers: [{ type: command, pattern: make }] }",
        );
        let guard = project.guard();
        assert!(guard.check_shell_line("make test").is_ok());
        assert_eq!(
            guard.check_shell_line("deploy now").unwrap_err().message,
            "the contracts do not allow that command: [a] `deploy now`"
        );
        assert!(guard.check_shell_line("touch beleg.yaml").is_err());
    }

    #[test]
    fn broken_contracts_refuse_every_line() {
        let project = ScratchProject::new("profiles: [nonsense]");
        assert!(project.guard().check_shell_line("ls").is_err());
    }
}
