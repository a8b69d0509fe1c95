//! `--repro`: what its command can and cannot do, and when a conclusion is confirmed.
//!
//! Each test needs the sandbox, and says that it is skipped where there is none.

use std::{fs, net::TcpListener};

use serde_json::{Value, json};

use crate::{
    case_harness::{REPRO, conclusion, fix},
    harness::{KEY, Project, assert_holds, assert_lacks, skips_without_sandbox},
};

/// An answer that runs the command with no patch.
fn run_unpatched() -> Value {
    json!({"next": {"kind": "run"}})
}

/// What the model is shown of one run of `script`, in a case that is opened with `flags`.
fn output_of(project: &Project, script: &str, flags: &[&str]) -> String {
    project.write("script.sh", script);
    project.investigate(&[&["--repro", "bash script.sh"], flags].concat());
    let mut answer = vec!["answer", "last"];
    // A case does not remember this flag.
    if flags.contains(&"--no-sandbox") {
        answer.push("--no-sandbox");
    }
    project
        .case_with_input(&answer, &run_unpatched().to_string())
        .exits(0);
    project
        .case(&["show", "last", "--evidence", "E2"])
        .exits(0)
        .stdout
}

#[test]
fn only_a_patch_that_turns_failing_into_passing_confirms() {
    if skips_without_sandbox() {
        return;
    }
    let new_test_file = json!({"path": "tests/skip", "old": "", "new": "x"});
    let only_a_test = json!([new_test_file]);
    let also_a_test = json!([new_test_file, fix(" + 2")[0]]);
    for (repro, patch, summary) in [
        (REPRO, fix(""), "confirmed."),
        (REPRO, fix(" + 2"), "not confirmed. The command still fails"),
        (
            "true",
            fix(""),
            "not confirmed. The command passes even without",
        ),
        (
            "test -f tests/skip",
            only_a_test,
            "concluded, but not confirmed, since",
        ),
        (
            "test -f tests/skip",
            also_a_test,
            "not confirmed. The command still fails",
        ),
        (REPRO, json!([]), "concluded, but not confirmed"),
    ] {
        let project = Project::with_bug();
        project.investigate(&["--repro", repro]);
        project
            .answer(&conclusion(patch))
            .exits(0)
            .says(&format!("closed: {summary}"));
        assert_eq!(project.last_case()["confirmed"], summary == "confirmed.");
        assert_holds(&project.read("total.sh"), " + 1");
    }
}

#[test]
fn a_run_that_was_made_is_not_made_again_for_the_conclusion() {
    if skips_without_sandbox() {
        return;
    }
    let project = Project::with_bug();
    project.investigate(&["--repro", REPRO]);
    project
        .answer(&json!({"next": {"kind": "run", "patch": fix("")}}))
        .exits(0);
    project.answer(&conclusion(fix(""))).exits(0);
    assert_eq!(project.last_case()["budget"], json!([2, 2]));
    project
        .case(&["show", "last", "--patch"])
        .says("--- a/total.sh\n+++ b/total.sh\n");
}

#[test]
fn a_failure_from_before_the_repository_changed_confirms_nothing() {
    if skips_without_sandbox() {
        return;
    }
    let project = Project::with_bug();
    project.investigate(&["--repro", "test -f mended"]);
    project.answer(&run_unpatched()).exits(0);
    project.write("mended", "");
    project
        .answer(&conclusion(fix("")))
        .exits(0)
        .says("passes even without");
}

#[test]
fn only_a_command_that_the_user_typed_may_read_what_it_names() {
    if skips_without_sandbox() {
        return;
    }
    let project = Project::with_bug();
    let outside = Project::with(&[("data.txt", "swordfish")]);
    let command = format!("cat {}", outside.path("raw/data.txt").display());

    project.investigate(&["--repro", &command]);
    project.answer(&run_unpatched()).exits(0);
    assert_holds(&project.case(&["next", "last"]).stdout, "swordfish");

    project.investigate(&["--repro", &command, "--untrusted-repro"]);
    project.answer(&run_unpatched()).exits(0);
    assert_lacks(&project.case(&["next", "last"]).stdout, "swordfish");
}

#[test]
fn a_command_has_its_copy_and_neither_keys_nor_network_nor_other_files() {
    if skips_without_sandbox() {
        return;
    }
    let project = Project::with_bug();
    project.write(".env", "swordfish");
    project.write(".git/config", "swordfish");
    let outside = Project::with(&[("private.txt", "swordfish")]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();

    let port = listener.local_addr().unwrap().port();
    let root = project.path("").display().to_string();
    let other = outside.path("raw").display().to_string();
    // The command's parent is beleg's supervisor, whose parent is beleg. That has the dummy key.
    let script = format!(
        "echo new > made && cat made; pwd; env
         cat .env .git/config {root}/.env {other}/private.txt /proc/$PPID/environ
         cat /proc/$(sed -n 's/^PPid:.//p' /proc/$PPID/status)/environ
         echo x > {root}/total.sh; echo x > {other}/made
         echo x > /dev/tcp/127.0.0.1/{port} || echo no tcp
         echo x > /dev/udp/127.0.0.1/{port} || echo no udp"
    );
    let output = output_of(&project, &script, &[]);
    for part in ["new\n.\n", "no tcp", "no udp"] {
        assert_holds(&output, part);
    }
    assert_lacks(&output, "swordfish");
    assert_lacks(&output, KEY);
    assert!(listener.accept().is_err());
    assert!(!project.path("made").exists());
    assert!(!outside.path("raw/made").exists());
    assert_holds(&project.read("total.sh"), " + 1");

    let script = format!("cat {other}/private.txt");
    assert_holds(
        &output_of(&project, &script, &["--repro-read", &other]),
        "swordfish",
    );
    assert_holds(
        &output_of(&project, &script, &["--no-sandbox"]),
        "swordfish",
    );
}

#[test]
fn no_process_outlives_its_run() {
    if skips_without_sandbox() {
        return;
    }
    for (last_command, heading) in [("sleep 600", "stopped after 2 seconds"), ("true", "passed")] {
        // The script starts a daemon in a session of its own, and prints its process id.
        let script = format!(
            "(setsid sh -c 'echo $$ > id; exec sleep 600' &)
             until [ -s id ]; do :; done
             cat id
             {last_command}"
        );
        let output = output_of(&Project::with_bug(), &script, &["--repro-timeout", "2s"]);
        assert_holds(&output, heading);
        let daemon: u32 = output.lines().nth(1).unwrap().parse().unwrap();
        let command_line = fs::read_to_string(format!("/proc/{daemon}/cmdline"));
        assert!(!command_line.is_ok_and(|line| line.starts_with("sleep")));
    }
}

#[test]
fn of_a_flood_the_start_and_the_end_are_kept() {
    if skips_without_sandbox() {
        return;
    }
    let output = output_of(&Project::with_bug(), "seq 1000000", &[]);
    assert!(output.len() < 140_000);
    assert_holds(&output, "\n1\n2\n");
    assert!(output.ends_with("\n1000000\n"));
}
