//! What all commands share: output that cannot be written, and debug logging.

use std::io;

use crate::harness::{Project, Run, assert_holds};

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_is_an_error() {
    let project = Project::compiled();
    project
        .run(&["investigate", "The tides are wrong"])
        .exits(0);
    for arguments in [
        &["case", "export", "last", "-"][..],
        &["search", "moon", "--json"],
        &["--help"],
    ] {
        let full_disk = std::fs::File::create("/dev/full").unwrap();
        Run::of(project.command(arguments).stdout(full_disk))
            .exits(2)
            .says("stdout: cannot write it");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let project = Project::compiled();
    let run = Run::of(project.command(&["search", "moon"]).stdout(writer)).exits(0);
    assert_eq!(run.stderr, "");
}

#[test]
fn a_client_that_stops_listening_ends_the_server_quietly() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let project = Project::with(&[]);
    let request = serde_json::json!({
        "jsonrpc": "2.0", "id": 1, "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18", "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"},
        },
    });
    project.write("request.json", format!("{request}\n"));
    let input = std::fs::File::open(project.path("request.json")).unwrap();
    let run = Run::of(project.command(&["mcp"]).stdin(input).stdout(writer)).exits(0);
    assert_eq!(run.stderr, "");
}

#[test]
#[cfg(unix)]
fn an_export_does_not_replace_a_link() {
    let project = Project::compiled();
    project
        .run(&["investigate", "The tides are wrong"])
        .exits(0);
    std::os::unix::fs::symlink("elsewhere", project.path("link")).unwrap();
    project
        .run(&["case", "export", "last", "link"])
        .exits(2)
        .says("no regular file");
    assert!(project.path("link").is_symlink());
}

#[test]
fn the_debug_log_goes_to_stderr_and_changes_no_result() {
    let project = Project::compiled();
    project.replace("raw/tides.md", "seven", "eight");
    let arguments = ["compile", "--dry-run", "--json"];
    let logged = Run::of(project.command(&arguments).env("BELEG_LOG", "debug")).exits(0);
    let quiet = project.run(&arguments).exits(0);
    assert_holds(&logged.stderr, "DEBUG");
    assert_eq!(quiet.stderr, "");
    assert_eq!(logged.stdout, quiet.stdout);
}
