//! `--repro`: what its command can and cannot do, and when a conclusion is confirmed.
#![cfg(target_os = "linux")]

use std::{fs, net::TcpListener, path::Path};

use serde_json::json;

use crate::{
    case_harness::{REPRO, conclusion, fix},
    harness::{KEY, Project, assert_holds},
};

/// What the model is shown of one run of `script`.
fn output_of(project: &Project, script: &str, flags: &[&str]) -> String {
    project.write("script.sh", script);
    project.investigate(&[&["--repro", "bash script.sh"], flags].concat());
    let answer = ["answer", "last"]
        .into_iter()
        .chain(flags.iter().copied().filter(|flag| *flag == "--no-sandbox"));
    project
        .case_with_input(&answer.collect::<Vec<_>>(), r#"{"next": {"kind": "run"}}"#)
        .exits(0);
    project
        .case(&["show", "last", "--evidence", "E2"])
        .exits(0)
        .stdout
}

#[test]
fn only_a_patch_that_turns_failing_into_passing_confirms() {
    let test = json!({"path": "tests/skip", "old": "", "new": "x"});
    let (only_a_test, also_a_test) = (json!([test]), json!([test, fix(" + 2")[0]]));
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
    let project = Project::with_bug();
    project.investigate(&["--repro", REPRO]);
    project
        .answer(&json!({"next": {"kind": "run", "patch": fix("")}}))
        .exits(0);
    project.answer(&conclusion(fix(""))).exits(0);
    assert_eq!(project.last_case()["budget"], json!([2, 2]));
    assert_holds(
        &project.case(&["show", "last", "--patch"]).stdout,
        "--- a/total.sh\n+++ b/total.sh\n",
    );
}

#[test]
fn a_failure_from_before_the_repository_changed_confirms_nothing() {
    let project = Project::with_bug();
    project.investigate(&["--repro", "test -f mended"]);
    project.answer(&json!({"next": {"kind": "run"}})).exits(0);
    project.write("mended", "");
    project
        .answer(&conclusion(fix("")))
        .exits(0)
        .says("passes even without");
}

#[test]
fn only_a_command_that_the_user_typed_may_read_what_it_names() {
    let (project, outside) = (
        Project::with_bug(),
        Project::with(&[("data.txt", "swordfish")]),
    );
    let command = format!("cat {}", outside.path("raw/data.txt").display());
    for (flags, is_read) in [(&[][..], true), (&["--untrusted-repro"], false)] {
        project.investigate(&[&["--repro", &command], flags].concat());
        project.answer(&json!({"next": {"kind": "run"}})).exits(0);
        assert_eq!(
            project.case(&["next", "last"]).stdout.contains("swordfish"),
            is_read
        );
    }
}

#[test]
fn a_command_has_its_copy_and_neither_keys_nor_network_nor_other_files() {
    let (project, outside) = (
        Project::with_bug(),
        Project::with(&[("private.txt", "swordfish")]),
    );
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    project.write(".env", "swordfish");
    project.write(".git/config", "swordfish");
    let (port, root, other) = (
        listener.local_addr().unwrap().port(),
        project.path(""),
        outside.path("raw"),
    );
    let (root, other) = (root.display(), other.display());
    let script = format!(
        "echo new > made && cat made; pwd; env; cat .env .git/config {root}/.env {other}/private.txt /proc/$PPID/environ
         cat /proc/$(sed -n 's/^PPid:.//p' /proc/$PPID/status)/environ
         echo x > {root}/total.sh; echo x > {other}/made
         echo x > /dev/tcp/127.0.0.1/{port} || echo no tcp; echo x > /dev/udp/127.0.0.1/{port} || echo no udp"
    );
    let output = output_of(&project, &script, &[]);
    ["new\n.\n", "no tcp", "no udp"]
        .iter()
        .for_each(|part| assert_holds(&output, part));
    assert!(
        !output.contains("swordfish") && !output.contains(KEY),
        "{output}"
    );
    assert!(
        listener.accept().is_err()
            && !project.path("made").exists()
            && !outside.path("raw/made").exists()
    );
    assert_holds(&project.read("total.sh"), " + 1");

    let script = format!("cat {other}/private.txt");
    assert_holds(
        &output_of(&project, &script, &["--repro-read", &other.to_string()]),
        "swordfish",
    );
    assert_holds(
        &output_of(&project, &script, &["--no-sandbox"]),
        "swordfish",
    );
}

#[test]
fn no_process_outlives_its_run() {
    for (end, heading) in [("sleep 600", "stopped after 2 seconds"), ("true", "passed")] {
        let script = format!(
            "(setsid sh -c 'echo $$ > id; exec sleep 600' &); until [ -s id ]; do :; done; cat id; {end}"
        );
        let output = output_of(&Project::with_bug(), &script, &["--repro-timeout", "2s"]);
        assert_holds(&output, heading);
        let process = Path::new("/proc").join(output.lines().nth(1).unwrap());
        assert!(
            !fs::read_to_string(process.join("cmdline"))
                .is_ok_and(|line| line.starts_with("sleep"))
        );
    }
}

#[test]
fn of_a_flood_the_start_and_the_end_are_kept() {
    let output = output_of(&Project::with_bug(), "seq 1000000", &[]);
    assert!(
        output.len() < 140_000 && output.contains("\n1\n2\n") && output.ends_with("\n1000000\n")
    );
}
