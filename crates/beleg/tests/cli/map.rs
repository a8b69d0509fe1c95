//! `beleg map`: which files it reads, and where it starts. `code` tests what it makes of them.

use serde_json::{Value, json};

use crate::harness::{Project, assert_holds, assert_lacks, items, strings_at};

fn ferry() -> Project {
    let project = Project::empty();
    project.write("beleg.yaml", "");
    project.write("app/main.py", "from sea.port import Port\n");
    project.write("sea/__init__.py", "");
    project.write("sea/port.py", "class Port:\n    def _moor(self): ...\n");
    project
}

fn map(project: &Project) -> Value {
    project.run(&["map", "--json"]).exits(0).json()
}

#[test]
fn needs_no_wiki_and_makes_none() {
    let project = ferry();
    let modules = &map(&project)["modules"];
    assert_eq!(strings_at(modules, "name"), ["sea.port", "main", "sea"]);
    assert_eq!(modules[1]["imports"], json!(["sea/port.py"]));
    assert!(!project.path("wiki").exists());
}

#[test]
fn a_path_starts_at_the_current_folder_and_its_users_may_lie_elsewhere() {
    let run = ferry().run(&["-C", "sea", "map", "port.py"]).exits(0);
    assert_eq!(
        run.stdout,
        "sea/port.py  (used by 1 module)\n  class Port\n"
    );
}

#[test]
fn hidden_ignored_and_protected_files_are_not_read() {
    let project = Project::empty();
    project.write(
        "beleg.yaml",
        "contracts:
  - id: private
    mode: BLOCK
    description: Private
    triggers: [{ type: path, pattern: 'private/**' }, { type: path, pattern: tsconfig.json }]
",
    );
    project.write(".gitignore", "ignored.ts\n");
    project.write("tsconfig.json", r#"{"compilerOptions": {"baseUrl": "."}}"#);
    project.write("open.ts", "");
    project.write(
        "main.ts",
        "import 'open'; import './private/a'; import './ignored'; import './.hidden/a';",
    );
    for path in [
        "private/a.ts",
        "ignored.ts",
        ".hidden/a.ts",
        "node_modules/a/a.ts",
    ] {
        project.write(path, "export const SECRET = 1;\n");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("private/a.ts", project.path("link.ts")).unwrap();

    let map = map(&project);
    assert_eq!(strings_at(&map["modules"], "path"), ["main.ts", "open.ts"]);
    assert_eq!(map["modules"][0]["imports"], json!([]));
    let named = project.run(&["map", "private/a.ts"]).exits(2);
    assert_holds(&named.stderr, "no code here that beleg may read");
    assert_lacks(&named.stdout, "SECRET");
}

#[test]
fn contracts_that_do_not_load_stop_it() {
    let project = ferry();
    project.write("beleg.yaml", "contracts: [{ id: broken }]\n");
    assert_eq!(project.run(&["map"]).exits(2).stdout, "");
}

#[test]
fn an_unreadable_file_does_not_hide_the_others() {
    let project = ferry();
    project.write("sea/latin.py", b"# Gr\xF6\xDFe\n");
    let map = map(&project);
    assert_eq!(items(&map["modules"]).len(), 3);
    assert_eq!(strings_at(&map["diagnostics"], "code"), ["undecodable"]);
    let named = project.run(&["map", "sea/latin.py"]).exits(2);
    assert_holds(&named.stderr, "not valid UTF-8");
}
