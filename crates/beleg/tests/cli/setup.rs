//! `init`, `doctor`, and what ties the three jobs together.

use serde_json::{Value, json};

use crate::{
    guard_harness::refusal,
    harness::{Project, Run, TIDES, assert_holds},
};

const HOSTS: [&str; 4] = ["claude-code", "codex", "gemini-cli", "opencode"];

fn repository() -> Project {
    let scratch = Project::guarded("");
    scratch.remove("project/beleg.yaml");
    for (name, text) in [
        ("README.md", "# Ferry\n\nIt sells tickets for the ferry.\n"),
        ("docs/tides.md", TIDES),
        ("docs.rs", ""),
        ("notes/a.png", ""),
        ("src/x.md", "# X"),
    ] {
        scratch.write(&format!("project/{name}"), text);
    }
    scratch
}

fn beleg(scratch: &Project, arguments: &[&str]) -> Run {
    Run::of(
        scratch
            .command(arguments)
            .current_dir(scratch.path("project/docs")),
    )
}

/// The messages of the checks that did not pass.
fn complaints(scratch: &Project) -> String {
    let checks = beleg(scratch, &["doctor", "--json"]).json()["checks"].clone();
    let failed = checks
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["status"] != "ok" && check["part"] != "investigate");
    failed
        .map(|check| {
            format!(
                "{} {}\n",
                check["status"].as_str().unwrap(),
                check["message"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn init_finds_documents_and_agents_and_overwrites_nothing() {
    let scratch = repository();
    scratch.write("project/CLAUDE.md", "");
    scratch.write(
        "project/.mcp.json",
        r#"{"mcpServers": {"other": {"command": "x"}}}"#,
    );
    scratch.write("project/.codex/config.toml", "# Mine.\nmodel = \"large\"\n");
    scratch.write(
        "project/wiki/Home.md",
        "# Home\n\nOur own wiki lives here.\n",
    );
    beleg(&scratch, &["init"])
        .exits(0)
        .says("Compiled README.md, docs, wiki into beleg-wiki/")
        .says("codex: the MCP server is now");
    assert_holds(
        &scratch.read("project/.mcp.json"),
        r#""other": {"command": "x"}"#,
    );
    assert_holds(
        &scratch.read("project/.codex/config.toml"),
        "# Mine.\nmodel = \"large\"\n\n[mcp_servers.beleg]",
    );
    assert!(
        !scratch.path("project/.gemini").exists()
            && !scratch.path("project/wiki/index.md").exists()
    );
    beleg(&scratch, &["search", "moon"])
        .exits(0)
        .says("beleg-wiki/tides.md");

    let files = [
        "beleg.yaml",
        ".mcp.json",
        ".codex/config.toml",
        ".claude/settings.local.json",
    ]
    .map(|name| format!("project/{name}"));
    let before = files.each_ref().map(|file| scratch.read(file));
    beleg(&scratch, &["init"])
        .exits(0)
        .says("Kept beleg.yaml")
        .says("already");
    assert_eq!(files.map(|file| scratch.read(&file)), before);
}

#[test]
fn the_schema_accepts_what_init_suggests_and_refuses_a_slip() {
    let scratch = repository();
    beleg(&scratch, &["init", "--no-compile"])
        .exits(0)
        .says("No agent was set up");
    let config = scratch.read("project/beleg.yaml").replace("\n#  ", "\n  ");
    scratch.write("project/beleg.yaml", &config);
    beleg(&scratch, &["guard", "test"])
        .exits(0)
        .says("9 contracts");
    let schema: Value = serde_json::from_str(&scratch.read("project/.beleg/schema.json")).unwrap();
    let is_valid = |text: &str| {
        jsonschema::is_valid(&schema, &diagnostic::yaml::parse::<Value>(text).unwrap())
    };
    assert!(is_valid(&config) && is_valid(include_str!("events/beleg.yaml")));
    assert!(
        [
            ("BLOCK", "block"),
            ("secrets]", "secret]"),
            ("pattern", "patern")
        ]
        .iter()
        .all(|(old, new)| !is_valid(&config.replace(old, new)))
    );
    for profile in ["safety", "secrets", "socratic", "protect-guard"] {
        let contracts = std::fs::read_to_string(format!(
            "{}/../guard/src/profiles/{profile}.yaml",
            env!("CARGO_MANIFEST_DIR")
        ));
        assert!(
            is_valid(&format!("contracts:\n{}", contracts.unwrap())),
            "{profile}"
        );
    }
}

#[test]
fn doctor_tries_each_part_and_finds_each_way_of_being_off() {
    let scratch = repository();
    beleg(&scratch, &[&["init"], &HOSTS[..]].concat()).exits(0);
    beleg(&scratch, &["doctor"])
        .exits(1)
        .says("beleg.js blocks a forbidden call")
        .says("offers 9 tools")
        .says("up to date");
    let untrusted = complaints(&scratch);
    [
        "local.json: this folder is not trusted",
        "hooks.json: the hooks are not trusted",
        "problem .gemini/settings.json: this folder",
        "in a subfolder",
    ]
    .iter()
    .for_each(|part| assert_holds(&untrusted, part));

    let root = scratch
        .path("project")
        .canonicalize()
        .unwrap()
        .display()
        .to_string();
    scratch.write(
        "home/.claude.json",
        json!({"projects": {&root: {"hasTrustDialogAccepted": true}}}).to_string(),
    );
    scratch.write(
        "home/.gemini/trustedFolders.json",
        json!({&root: "TRUST_FOLDER"}).to_string(),
    );
    let codex = format!(
        "projects.'{root}'.trust_level = 'trusted'\nhooks.state.'{root}/.codex/hooks.json:pre_tool_use:0:0'.trusted_hash = ''\n"
    );
    scratch.write("home/.codex/config.toml", codex);
    beleg(&scratch, &["doctor"]).exits(0);

    scratch.write("home/.bashrc", "# alias c='claude --bare'\n");
    for (file, old, new, complaint) in [
        (
            "project/.claude/settings.local.json",
            "{",
            "{\"disableAllHooks\": true,",
            "turns all hooks off",
        ),
        (
            "project/.claude/settings.local.json",
            "\"hooks\": [",
            "\"matcher\": \"Bash\", \"hooks\": [",
            "misses other tools",
        ),
        (
            "project/.claude/settings.local.json",
            "\"Stop\"",
            "\"stop\"",
            "no hook for Stop",
        ),
        (
            "project/.gemini/settings.json",
            "10000",
            "10",
            "under a second",
        ),
        (
            "project/.codex/hooks.json",
            "beleg guard",
            "gone guard",
            "not to be found",
        ),
        ("project/.codex/hooks.json", "{", "{{", "not valid JSON"),
        (
            "project/.opencode/plugins/beleg.js",
            "export default",
            "export defualt",
            "may not load",
        ),
        (
            "home/.codex/config.toml",
            "projects",
            "features.hooks = false\nprojects",
            "`features.hooks`",
        ),
        ("home/.bashrc", "# ", "", "with --bare"),
        ("project/beleg.yaml", "safety,", "safty,", "beleg.yaml:10"),
        ("project/docs/tides.md", "moon", "sun", "behind its sources"),
    ] {
        let sound = scratch.read(file);
        assert!(!complaints(&scratch).contains(complaint));
        scratch.replace(file, old, new);
        assert_holds(&complaints(&scratch), complaint);
        scratch.write(file, sound);
    }
    assert!(scratch.guard_log().is_empty());
}

#[test]
fn an_anchor_points_to_the_wiki_page_of_its_name() {
    let contract = "{ id: a, mode: BLOCK, description: A, anchorRefs: [Tides, winds], triggers: [{ type: tool, pattern: shell }] }";
    let scratch = Project::guarded(&format!(
        "compile: {{ output: pages }}\ncontracts: [{contract}]"
    ));
    scratch.write("project/docs/tides.md", TIDES);
    beleg(&scratch, &["compile", "."]).exits(0);
    assert_holds(
        refusal(&scratch.tries("ls")).unwrap(),
        "Anchors: Tides (see pages/tides.md), winds.",
    );
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Project::with(&[])
            .run(&["completions", shell])
            .exits(0)
            .says("investigate")
            .says("max-steps");
    }
}
