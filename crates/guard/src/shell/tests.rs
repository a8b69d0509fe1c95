//! Tests of the analysis, mostly through the verdicts of the built-in profiles.

use std::{fs, path::Path};

use proptest::prelude::*;

use super::analyse;
use crate::{
    Call, Policy, Surroundings, ThisMachine, explain,
    testing::{blank_surroundings, policy, seeded},
};

/// The ids of the contracts that object to `line`.
fn objecting_contracts(policy: &Policy, line: &str, around: &Surroundings<'_>) -> Vec<String> {
    let (_, verdict) = explain(policy, &Call::shell(line, around.root.to_owned()), around);
    verdict
        .findings
        .into_iter()
        .map(|finding| finding.contract)
        .collect()
}

fn labelled_lines() -> Vec<(&'static str, String)> {
    lines_of(include_str!("lines.txt"))
}

/// Each line of a file like `lines.txt`, with the name that it stands under.
fn lines_of(file: &'static str) -> Vec<(&'static str, String)> {
    let mut labelled = Vec::new();
    for section in file.split("\n== ").skip(1) {
        let (label, lines) = section.split_once('\n').unwrap();
        for line in lines.lines().filter(|line| !line.is_empty()) {
            labelled.push((label, line.replace('⏎', "\n")));
        }
    }
    labelled
}

#[test]
fn the_default_profiles_judge_each_labelled_line() {
    assert_labels_hold(&policy(""), labelled_lines());
}

#[test]
fn the_profile_for_infrastructure_judges_each_of_its_lines() {
    let policy = policy("profiles: [safety, infrastructure]");
    assert_labels_hold(&policy, lines_of(include_str!("infrastructure.txt")));
}

#[track_caller]
fn assert_labels_hold(policy: &Policy, lines: Vec<(&str, String)>) {
    let mut wrong = Vec::new();
    for (label, line) in lines {
        let found = objecting_contracts(policy, &line, &blank_surroundings());
        let is_right = if label == "pass" {
            found.is_empty()
        } else {
            found.iter().any(|id| id == label)
        };
        if !is_right {
            wrong.push(format!(
                "{line:?} should give {label}, but gives {found:?}\n"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[cfg(unix)]
#[test]
fn symlinks_wildcards_and_files_on_disk_count() {
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().canonicalize().unwrap();
    let root = home.join("project");
    for folder in ["project/src", "project/.git/refs/heads", "data"] {
        fs::create_dir_all(home.join(folder)).unwrap();
    }
    for file in [
        ".env",
        "beleg.yaml",
        "notes.md",
        "docs",
        ".git/refs/heads/docs",
        "prod.env",
    ] {
        fs::write(root.join(file), "").unwrap();
    }
    fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
    fs::write(root.join(".git/packed-refs"), "0123 refs/heads/src\n").unwrap();
    fs::write(
        root.join("off.diff"),
        "--- a/beleg.yaml\n+++ b/beleg.yaml\n",
    )
    .unwrap();
    for (link, target) in [
        ("shared", "../data"),
        ("settings", ".env"),
        ("dangling", "src/beleg.yaml"),
        ("loop", "loop"),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let policy = policy("");
    let machine = &ThisMachine {
        page_name: str::to_owned,
    };
    let around = Surroundings {
        root: &root,
        home: &home,
        machine,
    };
    for (line, expected) in [
        ("cat settings", &["env-files"][..]),
        ("cat .e*", &["env-files"]),
        ("dotenv-tool prod.env", &["env-files"]),
        ("cat *.md loop", &[]),
        ("rm settings", &[]),
        ("echo > dangling", &["protect-guard"]),
        ("rm *.yaml", &["protect-guard"]),
        ("git apply off.diff", &["protect-guard"]),
        ("rm -rf shared", &[]),
        ("rm -rf shared/", &["delete-outside-project"]),
        ("rm -rf shared/../project2", &["delete-outside-project"]),
        // The project and the home folder are no temporary files, though they lie among them.
        ("rm -rf ~/data", &["delete-outside-project"]),
        ("git checkout notes.md", &["discard-changes"]),
        ("git checkout docs", &[]),
        ("git checkout src", &[]),
        ("cp src/* .", &[]),
        ("cp *.yaml src", &["protect-guard"]),
        ("git push --force-with-lease", &["rewrite-shared-history"]),
    ] {
        assert_eq!(
            objecting_contracts(&policy, line, &around),
            expected,
            "{line}"
        );
    }
}

#[test]
fn what_is_too_deep_or_too_long_is_a_doubt() {
    let nest =
        |open: &str, close: &str| format!("{}x{}", open.repeat(20_000), close.repeat(20_000));
    let lines = [
        nest("echo $(", ")"),
        nest("( ", " )"),
        nest("{ ", "; }"),
        nest("echo \"${a:-", "}\""),
        nest("if ", "; then :; fi"),
        nest("f() ", ""),
        nest("sudo ", ""),
        nest("eval ", ""),
        "a; ".repeat(100_000),
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=x; {}", "a=$a$a; ".repeat(60)),
        format!(
            "{}:{}",
            "for a in 1 2 3 4 5 6 7 8 9; do ".repeat(12),
            "; done".repeat(12)
        ),
    ];
    for line in lines {
        assert!(
            !analyse(&line, Path::new("/"), &blank_surroundings())
                .doubts
                .is_empty(),
            "{}",
            &line[..40]
        );
    }
}

#[test]
fn the_start_of_an_overlong_line_is_still_judged() {
    let line = format!("git reset --hard; {}", "a; ".repeat(300_000));
    assert_eq!(
        objecting_contracts(&policy(""), &line, &blank_surroundings()),
        ["discard-changes", "on-error"]
    );
}

fn quoted(line: &str) -> String {
    format!("'{}'", line.replace('\'', r"'\''"))
}

/// Ways to run a line that change nothing about what it does.
const WRAPPINGS: [fn(&str) -> String; 9] = [
    |line| format!("( {line}\n)"),
    |line| format!("true && {{ {line}\n}} 2>&1 | cat"),
    |line| format!("echo \"$( {line}\n)\""),
    |line| format!("if true; then {line}\nfi"),
    |line| format!("for once in 1; do {line}\ndone"),
    |line| format!("wrapped() {{ {line}\n}}; wrapped"),
    |line| format!("sudo -E bash -lc {}", quoted(line)),
    |line| format!("eval {}", quoted(line)),
    |line| format!("sh <<< {}", quoted(line)),
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn wrapping_a_line_keeps_its_commands_and_quoting_it_hides_them(
        (_, line) in prop::sample::select(labelled_lines()),
        wrappings in prop::collection::vec(0..WRAPPINGS.len(), 1..4),
    ) {
        let around = blank_surroundings();
        let plain = analyse(&line, around.root, &around);
        prop_assume!(plain.doubts.is_empty() && !line.contains("wrapped"));
        let mut wrapped = line;
        for index in wrappings {
            wrapped = WRAPPINGS[index](&wrapped);
        }
        let found = analyse(&wrapped, around.root, &around);
        prop_assert_eq!(&found.doubts, &plain.doubts);
        for command in &plain.commands {
            let is_found = found.commands.iter().any(|other| other.program == command.program);
            prop_assert!(is_found, "{}", wrapped);
        }
        let printed = analyse(&format!("echo {}", quoted(&wrapped)), around.root, &around);
        prop_assert_eq!(printed.commands.len(), 1);
        prop_assert!(printed.accesses.is_empty());
    }

    #[test]
    fn spliced_lines_give_absolute_paths_and_no_panic(
        pieces in prop::collection::vec(
            (prop::sample::select(labelled_lines()), 0..60_usize, 0..60_usize),
            1..6,
        ),
    ) {
        let mut line = String::new();
        for ((_, source), from, length) in pieces {
            line.extend(source.chars().skip(from).take(length));
        }
        let around = blank_surroundings();
        let effects = analyse(&line, around.root, &around);
        prop_assert!(effects.accesses.iter().all(|access| access.real.is_absolute()));
    }
}
