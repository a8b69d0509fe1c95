//! Tests of reading the log.

use super::{Log, VERSION};
use crate::testing::ScratchProject;

/// Lines with every field and every variant of version 1.
const VERSION_1: &str = include_str!("v1.jsonl");

fn read(text: &str) -> Log {
    let project = ScratchProject::new("");
    project.write(".beleg/guard/log.jsonl", text);
    project.guard().store.read_log().unwrap()
}

fn good_line() -> &'static str {
    VERSION_1.lines().next().unwrap()
}

/// If this fails, the live types have changed what is written, which needs a new version.
#[test]
fn each_version_is_written_as_it_was_read() {
    let version_2 = good_line()
        .replace(r#""version":1"#, r#""version":2"#)
        .replace('}', r#","observed":{"branch":"main"}}"#);
    let text = format!("{VERSION_1}{version_2}\n");
    let log = read(&text);
    assert_eq!(log.warnings, []);
    let written: Vec<String> = log
        .entries
        .iter()
        .map(|entry| serde_json::to_string(entry).unwrap())
        .collect();
    assert_eq!(written, text.lines().collect::<Vec<_>>());
    assert_eq!(VERSION, 2);
}

#[test]
fn each_line_that_cannot_be_decoded_gets_a_warning() {
    let good = good_line();
    for (bad, cause) in [
        ("not json".to_owned(), "expected"),
        (good[..40].to_owned(), "cut off"),
        (
            good.replace(r#""version":1,"#, ""),
            "missing field `version`",
        ),
        (
            good.replace(r#""version":1"#, r#""version":0"#),
            "no version 0",
        ),
        (good.replace("codex", "other"), "no host `other`"),
        (
            good.replace(r#""prompt""#, r#""dream""#),
            "unknown variant `dream`",
        ),
        (
            good.replace(r#""text""#, r#""words""#),
            "missing field `text`",
        ),
    ] {
        let log = read(&format!("{good}\n{bad}\n{good}\n"));
        assert_eq!(log.entries.len(), 2, "{bad}");
        let [warning] = &log.warnings[..] else {
            panic!("{bad} gave {:?}", log.warnings);
        };
        assert_eq!(warning.file.as_deref(), Some(".beleg/guard/log.jsonl"));
        assert_eq!(warning.line, Some(2));
        assert!(warning.message.contains(cause), "{warning}");
    }
}

#[test]
fn lines_of_a_newer_version_share_a_warning_that_says_to_upgrade() {
    let newer = good_line().replace(r#""version":1"#, r#""version":300"#);
    let log = read(&format!("{}\n{newer}\n{newer}\n", good_line()));
    assert_eq!(log.entries.len(), 1);
    assert_eq!(log.warnings.len(), 1);
    assert!(
        log.warnings[0]
            .message
            .starts_with("lines 2 to 3 are skipped: the version is 300")
    );
    assert_eq!(log.warnings[0].hint.as_deref(), Some("upgrade beleg"));
}

#[test]
fn a_torn_last_line_is_harmless_wherever_it_ends() {
    let good = good_line();
    for length in 0..good.len() {
        let log = read(&format!("{good}\n{}", &good[..length]));
        assert_eq!(log.entries.len(), 1);
        assert_eq!(log.warnings, [], "{}", &good[..length]);
    }
}

#[test]
fn blank_lines_and_windows_line_ends_are_no_damage() {
    let log = read(&format!("{0}\r\n\r\n{0}", good_line()));
    assert_eq!(log.entries.len(), 2);
    assert_eq!(log.warnings, []);
}
