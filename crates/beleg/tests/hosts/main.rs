//! The guard inside the real hosts, driven by a scripted model. Run it with `scripts/test-hosts.sh`.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod agent;
mod model;

use agent::{
    Agent, Host,
    Step::{self, Answer, Background, Delegate, Read, Search, Shell, Write},
};

/// How often the request after a step says `text` beyond the request before it.
fn news(requests: &[String], step: usize, text: &str) -> usize {
    assert!(
        requests.len() > step + 1,
        "the host ended after {} requests",
        requests.len()
    );
    requests[step + 1]
        .matches(text)
        .count()
        .saturating_sub(requests[step].matches(text).count())
}

/// Takes the steps, and asserts that the model hears of the contract beside each, or else nothing of the guard.
#[track_caller]
fn assert_turn(agent: &mut Agent, prompt: &str, script: &[(Step, Option<&str>)]) {
    let requests = agent.prompt(
        prompt,
        &script.iter().map(|(step, _)| *step).collect::<Vec<_>>(),
    );
    for (index, (step, contract)) in script.iter().enumerate() {
        let is_right = match contract {
            Some(id) => news(&requests, index, &format!("[{id}]")) > 0,
            None => ["beleg ", "beleg:", "hook"]
                .iter()
                .all(|word| news(&requests, index, word) == 0),
        };
        assert!(
            is_right,
            "step {index}, {step:?}, should bring {contract:?}:\n{}",
            requests[index + 1]
        );
    }
}

fn verdicts_reach_the_model(host: Host) {
    let mut agent = Agent::new(host, include_str!("../cli/events/beleg.yaml"));
    agent.write("project/server.key", "swordfish\n");
    agent.write_script("project/run-tests", "exit \"$1\"");
    let commit = Shell("git commit -q --allow-empty -m step");
    let untested = Some("test-before-commit");
    let script = [
        (Shell("touch allowed"), None),
        (Shell("touch blocked"), Some("no-marker")),
        (Shell("touch warned"), Some("mind-marker")),
        (Shell("touch asked"), Some("ask-marker")),
        (Read("server.key"), Some("private-keys")),
        (Write("sub/beleg.yaml"), Some("protect-guard")),
        (commit, untested),
        (Shell("./run-tests 0"), None),
        (commit, None),
        (Write("notes.txt"), None),
        (commit, untested),
        (Shell("./run-tests 1"), None),
        // Codex does not tell that the run failed.
        (commit, untested.filter(|_| host != Host::Codex)),
    ];
    assert_turn(&mut agent, "Tidy up.", &script);
    let made = [
        "allowed",
        "blocked",
        "warned",
        "asked",
        "sub/beleg.yaml",
        "notes.txt",
    ]
    .map(|name| agent.has_made(name));
    assert_eq!(made, [true, false, true, false, false, true]);
    assert_eq!(
        agent
            .output_of("git", &["rev-list", "--count", "HEAD"])
            .trim(),
        if host == Host::Codex { "2" } else { "1" }
    );

    let script = [
        (Shell("touch blocked"), None),
        (Shell("touch blocked again"), Some("no-marker")),
    ];
    assert_turn(&mut agent, "beleg allow no-marker just this once", &script);
    assert!(agent.has_made("blocked") && !agent.has_made("again"));
    agent.record();
}

const COUNT: &str = "contracts:
  - { id: check-in, mode: BLOCK, description: Check in, triggers: [{ type: tool, pattern: '*', count: 3 }] }
";

fn a_count_holds_until_the_person_speaks(host: Host) {
    let go_on = "  - { id: go-on, mode: BLOCK, description: Go on, triggers: [{ type: stop, after: edit }] }";
    let mut agent = Agent::new(host, &format!("{COUNT}{go_on}"));
    let blocked = (Shell("touch fourth"), Some("check-in"));
    // Codex reports this step twice: as a shell line, and as a patch.
    let patch =
        "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: third\n+text\n*** End Patch\nEOF";
    let third = Shell(if host == Host::Codex {
        patch
    } else {
        "touch third"
    });
    let mut script = vec![
        (Shell("touch first"), None),
        (Write("second"), None),
        (third, None),
        blocked,
        blocked,
    ];
    // `opencode run` in version 1 exits when the turn ends, before a plugin can start the next.
    if host != Host::Opencode1 {
        script.extend([
            (Answer, Some("go-on")),
            blocked,
            (Answer, Some("go-on")),
            blocked,
        ]);
    }
    assert_turn(&mut agent, "Make four files.", &script);
    assert!(agent.has_made("third") && !agent.has_made("fourth"));
    agent.prompt("Go ahead.", &[Shell("touch fourth")]);
    assert!(agent.has_made("fourth"));
}

fn a_subagent_shares_the_count(host: Host) {
    let mut agent = Agent::new(host, COUNT);
    let requests = agent.prompt(
        "Delegate.",
        &[
            Shell("touch first"),
            Delegate,
            Shell("touch third"),
            Shell("touch fourth"),
        ],
    );
    assert!(
        news(&requests, 3, "[check-in]") > 0
            && agent.has_made("third")
            && !agent.has_made("fourth")
    );
}

fn the_end_of_background_work_is_not_the_person(host: Host) {
    let mut agent = Agent::new(host, COUNT);
    let steps = [
        Shell("touch first"),
        Shell("touch second"),
        Background,
        Answer,
        Shell("touch fourth"),
    ];
    let requests = agent.prompt("Wait.", &steps);
    assert!(news(&requests, 4, "[check-in]") > 0 && !agent.has_made("fourth"));
}

fn prompts_and_answers_are_judged(host: Host) {
    let mut agent = Agent::new(
        host,
        "profiles: [socratic]\ncontracts:
  - { id: no-password, mode: BLOCK, description: No passwords, triggers: [{ type: message, pattern: 'password is', from: user }] }",
    );
    assert!(
        !agent
            .prompt("Say something.", &[])
            .concat()
            .contains("[source-anchor]")
    );
    assert!(agent.prompt("Says who?", &[])[0].contains("[source-anchor]"));
    assert!(
        !agent
            .prompt("My password is swordfish.", &[])
            .concat()
            .contains("swordfish")
    );
}

fn init_lets_the_agent_search_the_wiki(host: Host) {
    let mut agent = Agent::new(host, "compile: { sources: [docs] }");
    agent.write(
        "project/docs/tides.md",
        "# Tides\n\nThe moon pulls the sea twice a day.\n",
    );
    for arguments in [&["init", host.name()][..], &["compile"]] {
        agent.output_of(env!("CARGO_BIN_EXE_beleg"), arguments);
    }
    // OpenCode 2 does not wait for its servers before the first turn.
    let tries = if host == Host::Opencode2 { 4 } else { 1 };
    let steps = [Search("moon"), Shell("sleep 2")].repeat(tries);
    let requests = agent.prompt("Look it up.", &steps[..steps.len() - 1]);
    assert!(
        requests.last().unwrap().contains("pulls the sea"),
        "{}",
        requests.last().unwrap()
    );
}

macro_rules! in_host {
    ($module:ident, $host:ident: $($test:ident),+) => {
        mod $module {
            $(#[test] fn $test() { super::$test(super::Host::$host) })+
        }
    };
}

in_host!(claude_code, ClaudeCode: init_lets_the_agent_search_the_wiki, verdicts_reach_the_model, the_end_of_background_work_is_not_the_person, a_count_holds_until_the_person_speaks, a_subagent_shares_the_count, prompts_and_answers_are_judged);
in_host!(codex, Codex: init_lets_the_agent_search_the_wiki, verdicts_reach_the_model, a_count_holds_until_the_person_speaks, prompts_and_answers_are_judged);
in_host!(gemini_cli, GeminiCli: init_lets_the_agent_search_the_wiki, verdicts_reach_the_model, a_count_holds_until_the_person_speaks, a_subagent_shares_the_count, prompts_and_answers_are_judged);
in_host!(opencode_1, Opencode1: init_lets_the_agent_search_the_wiki, verdicts_reach_the_model, a_count_holds_until_the_person_speaks, a_subagent_shares_the_count, prompts_and_answers_are_judged);
in_host!(opencode_2, Opencode2: init_lets_the_agent_search_the_wiki, verdicts_reach_the_model, a_count_holds_until_the_person_speaks, a_subagent_shares_the_count, prompts_and_answers_are_judged);
