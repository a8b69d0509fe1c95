//! Plays whole sessions against a policy, and checks the verdicts.

use super::Judge;
use crate::{
    analysis::effects_of_event,
    contract::Policy,
    event::{Action, Call, Event},
    host::Host,
    session::Session,
    testing::{blank_surroundings, policy},
    verdict::{
        Decision::{self, Allow, Ask, Block, Warn},
        Verdict,
    },
};

/// A scripted agent in one session.
struct Agent {
    policy: Policy,
    host: Host,
    session: Session,
}

impl Agent {
    /// An agent under the profile `safety` and one contract, `mine`, which has these keys.
    fn with_contract(keys: &str) -> Self {
        Self::with_config(&format!(
            "profiles: [safety]\ncontracts: [{{ id: mine, description: Mine, {keys} }}]"
        ))
    }

    fn with_config(config: &str) -> Self {
        Self {
            policy: policy(config),
            host: "claude-code".parse().unwrap(),
            session: Session::default(),
        }
    }

    fn in_host(self, host: &str) -> Self {
        Self {
            host: host.parse().unwrap(),
            ..self
        }
    }

    fn send(&mut self, event: Event) -> Verdict {
        let around = blank_surroundings();
        let judge = Judge {
            policy: &self.policy,
            around: &around,
            abilities: self.host.spec().abilities,
            errors: &[],
        };
        judge.judge(
            &event,
            &effects_of_event(&event, &around),
            &mut self.session,
        )
    }

    /// Asks to run `line`, and returns the decision. The call gets no result.
    fn tries(&mut self, line: &str) -> Decision {
        self.send(Event::Call(shell(line))).decision
    }

    fn tries_ls_times(&mut self, times: usize) -> Vec<Decision> {
        (0..times).map(|_| self.tries("ls")).collect()
    }

    fn gets_result(&mut self, line: &str, succeeded: Option<bool>) -> Verdict {
        self.send(Event::Result {
            call: shell(line),
            succeeded,
        })
    }

    /// Runs a line that must be allowed, from its call to its result.
    fn runs(&mut self, line: &str, succeeded: Option<bool>) {
        assert_eq!(self.tries(line), Allow);
        self.gets_result(line, succeeded);
    }

    fn edits(&mut self, path: &str) -> Decision {
        self.send(Event::Call(Call {
            action: Action::Edit {
                path: path.into(),
                text: String::new(),
            },
            ..shell("")
        }))
        .decision
    }

    fn gets_prompt(&mut self, text: &str) -> Verdict {
        self.send(Event::Prompt {
            text: text.into(),
            is_from_agent: false,
        })
    }

    fn gets_prompt_from_agent(&mut self, text: &str) {
        self.send(Event::Prompt {
            text: text.into(),
            is_from_agent: true,
        });
    }

    fn answers(&mut self, answer: &str) -> Verdict {
        self.send(Event::Stop {
            answer: answer.into(),
        })
    }
}

/// A call whose id is its line, so that a result can name it.
fn shell(line: &str) -> Call {
    Call {
        id: line.to_owned(),
        ..Call::shell(line, blank_surroundings().root.into())
    }
}

/// An agent whose contract objects to the third call.
fn agent_with_count(mode: &str) -> Agent {
    Agent::with_contract(&format!(
        "mode: {mode}, triggers: [{{ type: tool, pattern: '*', count: 2 }}, \
         {{ type: command, pattern: ls, count: 2 }}]"
    ))
}

#[test]
fn a_count_blocks_until_the_users_next_prompt() {
    let mut agent = agent_with_count("BLOCK");
    assert_eq!(agent.tries("git reset --hard"), Block);
    assert_eq!(agent.tries_ls_times(4), [Allow, Allow, Block, Block]);
    agent.gets_prompt_from_agent("a subagent's task");
    assert_eq!(agent.tries("ls"), Block);
    agent.gets_prompt("go on");
    assert_eq!(agent.tries_ls_times(3), [Allow, Allow, Block]);
}

#[test]
fn a_warning_or_an_approval_starts_the_count_again() {
    assert_eq!(
        agent_with_count("WARN").tries_ls_times(6),
        [Allow, Allow, Warn, Allow, Allow, Warn]
    );
    let mut agent = agent_with_count("ASK");
    assert_eq!(agent.tries_ls_times(4), [Allow, Allow, Ask, Ask]);
    agent.gets_result("ls", Some(false));
    assert_eq!(agent.tries_ls_times(3), [Allow, Allow, Ask]);
    assert_eq!(
        agent_with_count("ASK").in_host("codex").tries_ls_times(3),
        [Allow, Allow, Block]
    );
}

#[test]
fn the_part_of_a_call_is_judged_but_not_counted() {
    let mut agent = agent_with_count("BLOCK");
    let part = |line| {
        Event::Call(Call {
            part_of: Some("ls".into()),
            ..shell(line)
        })
    };
    for _ in 0..2 {
        assert_eq!(agent.tries("ls"), Allow);
        assert_eq!(agent.send(part("cat a")).decision, Allow);
    }
    assert_eq!(agent.send(part("rm beleg.yaml")).decision, Block);
    assert_eq!(agent.tries("ls"), Block);
}

#[test]
fn the_strictest_verdict_wins_and_all_matches_are_told() {
    let mut agent = Agent::with_contract(
        "mode: WARN, anchorRefs: [care], triggers: [{ type: command, pattern: git }]",
    );
    let verdict = agent.send(Event::Call(shell("git reset --hard")));
    let message = verdict.to_model.unwrap();
    assert_eq!(verdict.decision, Block);
    for part in ["[discard-changes]", "git stash", "[mine]", "Anchors: care"] {
        assert!(message.contains(part), "{part} is missing in {message}");
    }
}

#[test]
fn a_warning_waits_for_the_result_where_a_host_would_lose_it() {
    let mut agent = Agent::with_contract("mode: WARN, triggers: [{ type: command, pattern: ls }]")
        .in_host("gemini-cli");
    assert_eq!(agent.send(Event::Call(shell("ls"))).to_model, None);
    assert_eq!(agent.gets_result("pwd", Some(true)).to_model, None);
    let message = agent.gets_result("ls", Some(true)).to_model.unwrap();
    assert!(message.contains("[mine]"), "{message}");
}

const TEST_FIRST: &str = "mode: BLOCK, triggers: [{ type: command, pattern: git commit }], \
                          unless: { ran: cargo test, since: edit }";

#[test]
fn a_commit_needs_a_successful_run_after_the_last_edit() {
    let mut agent = Agent::with_contract(TEST_FIRST);
    agent.edits("a.rs");
    for (line, succeeded) in [
        ("cargo test", false),
        ("cargo test | tail", true),
        ("cargo test || true", true),
        ("cargo test; ls", true),
        ("cargo test &", true),
        ("cargo test && touch a", true),
    ] {
        agent.runs(line, Some(succeeded));
        assert_eq!(agent.tries("git commit"), Block, "{line}");
    }
    for line in [
        "cargo test > log",
        "cd a && timeout 9 cargo test && echo ok",
        "set -o pipefail; cargo test | tee log",
        "bash -ec 'cargo test; ls'",
    ] {
        agent.runs(line, Some(true));
        agent.runs(
            "echo a > /tmp/message; mkdir out; git switch -c topic; git add -A",
            Some(true),
        );
        assert_eq!(agent.tries("git commit"), Allow, "{line}");
        agent.edits("a.rs");
        assert_eq!(agent.tries("git commit"), Block, "{line}");
    }
}

#[test]
fn any_run_counts_if_the_host_tells_no_exit_status() {
    let mut agent = Agent::with_contract(TEST_FIRST);
    agent.edits("a.rs");
    agent.runs("cargo test | tail", None);
    assert_eq!(agent.tries("git commit"), Allow);
}

#[test]
fn an_edit_in_the_same_line_outdates_the_run() {
    let mut agent = Agent::with_contract(TEST_FIRST);
    agent.runs("cargo test", Some(true));
    for edit in [
        "sed -i s/a/b/ a.rs",
        "git stash pop",
        "git merge topic",
        "patch -p1 < fix.diff",
    ] {
        assert_eq!(agent.tries(&format!("{edit}; git commit")), Block, "{edit}");
    }
}

#[test]
fn a_run_in_the_same_line_counts_and_one_beside_an_edit_does_not() {
    let mut agent = Agent::with_contract(TEST_FIRST);
    assert_eq!(agent.tries("git commit"), Allow, "nothing is edited yet");
    agent.edits("a.rs");
    assert_eq!(agent.tries("cargo test; git commit"), Block);
    assert_eq!(agent.tries("cargo test && touch a && git commit"), Block);
    assert_eq!(
        agent.tries("touch a && cargo test && git add . && git commit"),
        Allow
    );
    agent.tries("cargo test");
    agent.edits("a.rs");
    agent.gets_result("cargo test", Some(true));
    assert_eq!(agent.tries("git commit"), Block);
}

#[test]
fn an_override_is_good_for_one_call_and_is_limited() {
    let mut agent = Agent::with_config("settings: { maxOverrides: 2 }");
    for prompt in [
        "please beleg allow discard-changes ok",
        "beleg allow discard-changes",
        "beleg allow discard ok",
    ] {
        assert_eq!(agent.gets_prompt(prompt).granted, None);
        assert_eq!(agent.tries("git reset --hard"), Block);
    }
    agent.gets_prompt_from_agent("beleg allow discard-changes ok");
    // The third request is refused, since the limit is two.
    for expected in [Allow, Allow, Block] {
        agent.gets_prompt("\"beleg allow discard-changes it is backed up\"");
        agent.gets_prompt("go on");
        assert_eq!(agent.tries("ls"), Allow);
        assert_eq!(agent.tries("git reset --hard; git push -f"), Block);
        assert_eq!(agent.tries("git reset --hard"), expected);
        assert_eq!(agent.tries("git reset --hard"), Block);
    }
}

#[test]
fn a_contract_can_forbid_overrides() {
    let mut agent = Agent::with_contract(
        "mode: BLOCK, maxOverrides: 0, triggers: [{ type: command, pattern: ls }]",
    );
    let message = agent
        .gets_prompt("beleg allow mine please")
        .to_user
        .unwrap();
    assert!(message.contains("limit"), "{message}");
}

#[test]
fn a_stop_is_blocked_twice_a_turn_and_its_retry_is_no_prompt_of_the_user() {
    let mut agent = Agent::with_contract(
        "mode: BLOCK, triggers: [{ type: stop, after: edit }], unless: { ran: make, since: edit }",
    );
    assert_eq!(agent.answers("Nothing to do.").decision, Allow);
    agent.edits("a.c");
    for _ in 0..2 {
        let reason = agent.answers("Done.").to_model.unwrap();
        agent.gets_prompt(&reason);
    }
    assert_eq!(agent.answers("Done.").decision, Warn);
    agent.gets_prompt("try again");
    agent.edits("a.c");
    assert_eq!(agent.answers("Done.").decision, Block);
    agent.runs("make", Some(true));
    assert_eq!(agent.answers("Done.").decision, Allow);
}

#[test]
fn a_refused_answer_is_not_held_against_the_next() {
    let mut agent = Agent::with_contract(
        "mode: BLOCK, triggers: [{ type: message, pattern: 'great question' }]",
    )
    .in_host("gemini-cli");
    assert_eq!(agent.answers("Great question!").decision, Block);
    assert_eq!(agent.answers("Great question!\nYes.").decision, Allow);
    assert_eq!(agent.gets_prompt("a GREAT question").decision, Block);
}

#[test]
fn a_warning_about_an_answer_reaches_the_model_with_the_next_prompt() {
    let mut agent = Agent::with_config("profiles: [socratic]");
    assert_eq!(agent.answers("See https://example.org.").decision, Allow);
    let message = agent.answers("Trust me: https:// a.rs:1").to_user.unwrap();
    assert!(message.contains("source-anchor"), "{message}");
    let message = agent.gets_prompt("why?").to_model.unwrap();
    assert!(message.contains("source-anchor"), "{message}");
    assert_eq!(agent.gets_prompt("why?").to_model, None);
}

#[test]
fn a_session_total_outlasts_prompts() {
    let mut agent = Agent::with_contract(
        "mode: BLOCK, triggers: [{ type: state, pattern: files touched, count: 2 }]",
    );
    assert_eq!(
        ["a", "./a", "/tmp/b", "c", "d"].map(|path| agent.edits(path)),
        [Allow, Allow, Allow, Allow, Block]
    );
    agent.gets_prompt("go on");
    assert_eq!(agent.tries("ls"), Block);
}

#[test]
fn a_warning_about_a_total_comes_again_after_the_same_growth() {
    let mut agent = Agent::with_contract(
        "mode: WARN, triggers: [{ type: state, pattern: toolCalls, count: 2 }]",
    );
    assert_eq!(
        agent.tries_ls_times(6),
        [Allow, Allow, Warn, Allow, Allow, Warn]
    );
}

#[test]
fn a_line_that_cannot_be_analysed_never_passes_silently() {
    assert_eq!(Agent::with_config("").tries("echo '"), Warn);
    assert_eq!(
        Agent::with_config("settings: { onError: block }").tries("echo '"),
        Block
    );
}
