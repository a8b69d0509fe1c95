//! What must hold for every host in the list, including one that has just been added.

use std::path::Path;

use super::{HookInput, Host, Scope};
use crate::{
    effects::Use,
    event::{Action, Event},
    testing::{blank_surroundings, policy},
};

/// A folder that was copied and only partly renamed would otherwise hide behind the original.
#[test]
fn no_two_hosts_share_a_name_or_a_folder() {
    for (index, host) in Host::ALL.iter().enumerate() {
        for other in &Host::ALL[..index] {
            assert_ne!(host.name(), other.name());
            assert_ne!(host.spec().project_folder, other.spec().project_folder);
        }
    }
}

#[test]
fn every_host_reads_its_own_sample_event() {
    for host in Host::ALL {
        let hook = host.spec().hook;
        let mut input = HookInput::new("/".into());
        let sample = hook.sample_event("ls", Path::new("/project"));
        hook.read_event(&sample, &mut input).unwrap();
        let Some(Event::Call(call)) = input.event else {
            panic!("{host} did not read a call");
        };
        let expected = Action::Shell {
            line: "ls".to_owned(),
            in_background: false,
        };
        assert_eq!(call.action, expected, "{host}");
        assert_eq!(call.folder, Path::new("/project"), "{host}");
    }
}

#[test]
fn every_host_finds_and_removes_what_it_has_registered() {
    let program = "/opt/ada's tools/beleg";
    for host in Host::ALL {
        let hook = host.spec().hook;
        let text = hook.register("", program).unwrap();
        let found = hook.find(&text).unwrap();
        assert_eq!(found.program.as_deref(), Some(program), "{host}");
        assert!(found.problems.is_empty(), "{host}: {:?}", found.problems);
        assert_eq!(hook.register(&text, program).unwrap(), text, "{host}");
        assert_eq!(hook.unregister(&text).unwrap(), "", "{host}");

        let server = host.spec().server;
        let text = server.register("", program, &["JAVA_HOME"]).unwrap();
        assert_eq!(
            server.find_program(&text).as_deref(),
            Some(program),
            "{host}"
        );
    }
}

#[test]
fn no_agent_may_change_a_file_that_registers_a_hook() {
    let policy = policy("profiles: []");
    let around = blank_surroundings();
    for host in Host::ALL {
        for scope in [Scope::Project, Scope::Shared, Scope::User] {
            let file = host.spec().hook_path(scope, &around);
            let is_protected = policy.forbids(Use::Write, &file, around.root, around.home);
            assert!(is_protected, "{host} does not protect {}", file.display());
        }
    }
}

#[test]
fn a_hook_that_was_copied_into_another_hosts_settings_still_sees_calls() {
    let sender: Host = "gemini-cli".parse().unwrap();
    let receiver: Host = "claude-code".parse().unwrap();
    let sample = sender.spec().hook.sample_event("ls", Path::new("/"));
    let mut input = HookInput::new("/".into());
    receiver
        .spec()
        .hook
        .read_event(&sample, &mut input)
        .unwrap();
    assert!(matches!(input.event, Some(Event::Call(_))));
}
