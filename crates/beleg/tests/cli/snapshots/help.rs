//! The help of every command, and the answers to a wrong call.

use super::transcript::{Transcript, pin, pin_text};

/// Records the help of `command`, and then that of each subcommand which it lists.
fn record_help(transcript: &mut Transcript, command: &str) {
    let help = transcript
        .record(format!("{command} --help").trim_start())
        .exits(0)
        .stdout;
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for line in listing.take_while(|line| !line.is_empty()) {
        // A description that is wrapped goes on in a line with a deeper indent.
        let starts_entry = !line.starts_with("   ");
        let name = line.split_whitespace().next().unwrap();
        if starts_entry && name != "help" {
            record_help(transcript, &format!("{command} {name}"));
        }
    }
}

#[test]
fn every_commands_help() {
    pin_text("help", |transcript| record_help(transcript, ""));
}

#[test]
fn wrong_calls() {
    pin_text("wrong_calls", |transcript| {
        transcript.record("--version");
        transcript.record("");
        transcript.record("compiel");
        transcript.record("compile --dry");
        transcript.record("compile --jobs 0");
        transcript.record("compile --price cheap");
        transcript.record("search");
        transcript.record("search --json");
        transcript.record("wording");
        transcript.record("guard install emacs");
        transcript.record("guard install --user --shared");
        transcript.record("investigate bug.md --max-time soon");
        transcript.record("case show last --patch --html");
        transcript.record("completions dos");
    });
}

#[test]
fn errors_that_any_command_can_meet() {
    pin("common_errors", |transcript| {
        transcript.record("-C nowhere compile");
        transcript.record("allow env-files");

        transcript.note("beleg.yaml has a mistyped key.");
        transcript.write("project/beleg.yaml", "compile:\n  soures: [docs]\n");
        transcript.record("compile");

        transcript.note("beleg.yaml has a version from the future.");
        transcript.write("project/beleg.yaml", "version: 99\n");
        transcript.record("search moon");
    });
}
