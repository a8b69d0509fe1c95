//! What the guard finds in scripts on the disk, in `package.json`, in git aliases and in SQL.

use serde_json::json;

use crate::{
    guard_harness::refusal,
    harness::{Project, assert_holds},
};

#[test]
fn a_shell_script_is_followed_with_its_arguments_and_its_own_folder() {
    let project = Project::guarded("");
    project.write(
        "project/ci/clean.sh",
        "#!/bin/sh\ncd \"$(dirname \"$0\")/..\"\nrm -rf \"$1\"\n",
    );
    project.write("project/outer.sh", "./ci/clean.sh ~/notes\n");
    project.write("project/loop.sh", "sh loop.sh; sh loop.sh\n");
    project.write("project/show.sh", "cat .env\n");
    project.write("project/print.sh", "sed -n p .env\n");
    project.write("project/enter.sh", "cd /srv\n");
    project.write(
        "project/dev.sh",
        ". ./.env\nexport $(cat .env | xargs)\n$SERVER --port 1\nrm -rf \"$OUT\"/*\n",
    );
    project.write("project/long.sh", "a;".repeat(30_000));
    project.refuses_only(
        &[
            "./ci/clean.sh ../other",
            "cd ci && sh clean.sh ../other",
            "bash outer.sh | tail",
            "sh show.sh",
            "sh print.sh",
            "source enter.sh; rm -rf data",
            "sh long.sh; git push -f",
        ],
        &[
            "./ci/clean.sh build",
            "sh loop.sh",
            "sh enter.sh; ./enter.sh; rm -rf data",
            "bash dev.sh",
            "sh long.sh",
            "cat outer.sh",
        ],
    );
    assert_holds(
        refusal(&project.tries("source outer.sh")).unwrap(),
        "in a script",
    );
}

#[test]
fn a_script_of_a_package_is_followed_with_those_around_it() {
    let project = Project::guarded("");
    let scripts = json!({"ship": "git push", "reset": "npm run wipe", "prewipe": "rimraf ~/notes", "wipe": "true"});
    project.write(
        "project/web/package.json",
        json!({"scripts": scripts}).to_string(),
    );
    project.refuses_only(
        &[
            "cd web && npm run ship -- -f",
            "pnpm -C web reset",
            "cd web/src && yarn run wipe",
            "npm run --prefix web wipe",
        ],
        &[
            "cd web && npm run ship",
            "npm run reset",
            "cd web && npm install wipe",
        ],
    );
}

#[test]
fn your_own_contract_looks_into_scripts_only_if_it_asks_to() {
    let contract = |keys: &str| {
        format!(
            "contracts: [{{ id: a, mode: BLOCK, description: A, {keys} triggers: [{{ type: command, pattern: vitest }}] }}]"
        )
    };
    let project = Project::guarded(&contract(""));
    project.write(
        "project/package.json",
        r#"{"scripts": {"test": "vitest run"}}"#,
    );
    project.refuses_only(
        &[
            "pnpm vitest",
            "yarn vitest run",
            "pnpm --filter web vitest",
            "bun run vitest",
        ],
        &["pnpm test", "pnpm add vitest"],
    );
    project.write("project/beleg.yaml", contract("indirect: true,"));
    project.refuses_only(&["pnpm test", "docker exec web vitest"], &[]);
}

#[test]
fn a_git_alias_is_what_it_stands_for() {
    let project = Project::in_git("");
    project.project_git(&["config", "alias.p", "push"]);
    project.project_git(&["config", "alias.nuke", "!f() { git reset --hard; }; f"]);
    project.refuses_only(
        &[
            "git p -f",
            "git -c alias.x='push -f' x",
            "git config alias.y 'push -f' && git y",
        ],
        &["git p", "git nuke"],
    );
    project.write("project/src/a.rs", "changed");
    project.refuses_only(&["git nuke"], &[]);
}

#[test]
fn sql_is_found_in_files_and_in_the_input_of_tools() {
    let project = Project::guarded("profiles: [infrastructure]");
    project.write("project/down.sql", "DROP TABLE users;");
    let asks = |tool, input| {
        project.calls(tool, input)["hookSpecificOutput"]["permissionDecision"] == "ask"
    };
    for line in [
        "psql -f down.sql",
        "mysql app < down.sql",
        "cat down.sql | docker exec -i db psql",
    ] {
        assert!(asks("Bash", json!({"command": line})), "{line}");
    }
    project.refuses_only(&[], &["wc < down.sql; psql -l"]);
    assert!(asks("mcp__neon__run", json!({"sql": "truncate users"})));
    assert!(asks(
        "mcp__supabase__execute_sql",
        json!({"query": "delete from users"})
    ));
    assert!(!asks(
        "mcp__supabase__execute_sql",
        json!({"query": "select 'delete from users'"})
    ));
    assert!(!asks(
        "mcp__postgres__search_docs",
        json!({"query": "drop table syntax"})
    ));
    project.guard(&["replay"]).exits(0);
}
