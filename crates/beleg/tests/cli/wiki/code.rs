//! Code gets pages, is cited by its symbols, and changes the wiki only where a reader would notice.

use serde_json::json;

use crate::{
    harness::{Project, assert_holds, assert_lacks, items, string, strings_at},
    scripted_model::{Call, ScriptedModel, article, section},
};

const PORT: &str = r#""""Ports and their berths."""


class Port:
    """A place where ships moor."""

    def moor(self, ship):
        """Takes a ship in."""
        return len(self.berths) < 12


def _count():
    return 0
"#;

const FERRY: &str = r#"from .port import Port


def sail(to: Port):
    """Crosses to a port."""
    return to.moor("ferry")
"#;

const PORT_PAGE: &str = "wiki/code/src/sea/port.py.md";

fn sea() -> Project {
    let guide = "# Guide\n\nShips come in.\n\nA ship asks `Port.moor` for a berth.\n";
    let project = Project::with(&[("guide.md", guide)]);
    project.write("src/sea/__init__.py", "");
    project.write("src/sea/port.py", PORT);
    project.write("src/sea/ferry.py", FERRY);
    project.write("tests/test_port.py", "from sea.port import Port\n");
    project.write("beleg.yaml", "compile: {code: [src]}\n");
    project.compile();
    project
}

/// Has a model write one sentence on the folder, which rests on the doc comment of `Port`.
fn word_folder(project: &Project) -> Vec<Call> {
    let model = ScriptedModel::start(|call| {
        let quote = "A place where ships moor";
        let mut passages = call.passages().iter();
        let passage = passages.find(|it| string(&it["text"]).contains(quote));
        let support = json!([{"passage": passage.unwrap()["id"], "quote": quote}]);
        article([section(
            "",
            [json!({"text": "A `Port` has the ships.", "support": support})],
        )])
    });
    let arguments = [
        "compile",
        "--articles-only",
        "--page",
        "code/src/sea/README.md",
    ];
    project.run_with(&model, &arguments).exits(0);
    model.calls()
}

#[test]
fn a_module_shows_its_interface_and_all_that_leads_to_it() {
    let project = sea();
    let page = project.read(PORT_PAGE);
    for part in [
        "> Ports and their berths.",
        "- `def moor(self, ship)` - Takes a ship in.",
        "port.py#symbol=Port.moor)",
        "## What uses it\n\n- [sea.ferry](ferry.py.md)",
        "- [tests/test_port.py]",
        "- [Guide](../../../guide.md)",
    ] {
        assert_holds(&page, part);
    }
    assert_lacks(&page, "_count");
    assert_holds(
        &project.read("wiki/guide.md"),
        "[`Port.moor`](code/src/sea/port.py.md)",
    );
    assert_holds(&project.read("wiki/start-here.md"), "```mermaid");
    assert_holds(
        &project.read("wiki/code/src/sea/README.md"),
        "sail: Crosses to a port.",
    );
    project.run(&["check"]).exits(0);

    let map = project.run(&["--json", "map"]).json();
    assert_eq!(map["modules"][0]["page"], PORT_PAGE);
}

#[test]
fn a_wiki_gets_code_only_when_asked_and_then_remembers_it() {
    let project = Project::compiled();
    project.write("src/port.py", PORT);
    assert_eq!(project.compile()["modules"], 0);
    project.run(&["compile", "--code", "src"]).exits(0);
    assert_eq!(project.compile()["modules"], 2);
}

#[test]
fn moving_code_and_changing_uncited_bodies_changes_no_file() {
    let project = sea();
    word_folder(&project);
    let before = project.wiki();
    let (head, rest) = PORT.split_once("class").unwrap();
    let (class, helper) = rest.split_once("def _count").unwrap();
    let moved = format!("{head}def _count{helper}\n\nclass{class}");
    project.write("src/sea/port.py", moved.replace("12", "14"));
    project.run_next_day(&["compile"]).exits(0);
    assert_eq!(project.wiki(), before);

    let why = project.run(&["--json", "why", PORT_PAGE]).json();
    let mut claims = items(&why["claims"]).iter();
    let class = claims
        .find(|it| it["citations"][0]["symbol"] == "Port")
        .unwrap();
    assert_eq!(class["place"], "L8-L13");
}

#[test]
fn a_moved_symbol_keeps_its_sentence_and_a_renamed_one_loses_it() {
    let project = sea();
    word_folder(&project);
    let folder = || project.read("wiki/code/src/sea/README.md");
    project.rename("src/sea/port.py", "src/sea/harbour.py");
    project.compile();
    assert_holds(
        &folder(),
        "has the ships. [from harbour.py, `Port`](../../../../src/sea/harbour.py#symbol=Port)",
    );
    assert!(!project.path(PORT_PAGE).exists());

    project.replace("src/sea/harbour.py", "class Port", "class Quay");
    assert_eq!(project.compile()["wording"]["sentences_dropped"], 1);
    assert_lacks(&folder(), "has the ships");
}

#[test]
fn an_article_follows_its_renamed_folder_but_names_no_path_that_is_gone() {
    let project = sea();
    project.write("src/main.py", "from sea.port import Port\n");
    project.compile();
    let model = ScriptedModel::start(|call| {
        let quote = "A place where ships moor";
        let mut passages = call.passages().iter();
        let passage = passages.find(|it| string(&it["text"]).contains(quote));
        let support = json!([{"passage": passage.unwrap()["id"], "quote": quote}]);
        let texts = ["A `Port` has the ships.", "See `src/sea/port.py` for that."];
        article([section(
            "",
            texts.map(|text| json!({"text": text, "support": support})),
        )])
    });
    let arguments = ["compile", "--page", "code/src/sea/README.md"];
    project.run_with(&model, &arguments).exits(0);
    project.rename("src/sea", "src/ocean");
    assert_eq!(project.compile()["wording"]["articles"], 1);
    let folder = project.read("wiki/code/src/ocean/README.md");
    assert_holds(&folder, "has the ships.");
    assert_lacks(&folder, "src/sea");
}

#[test]
fn a_note_follows_its_renamed_module() {
    let project = sea();
    project.replace(
        PORT_PAGE,
        "## What uses it",
        "Mind the tide.\n\n## What uses it",
    );
    project.rename("src/sea/port.py", "src/sea/quay.py");
    project.compile();
    assert_holds(
        &project.read("wiki/code/src/sea/quay.py.md"),
        "Mind the tide.",
    );
}

#[test]
fn a_file_whose_page_could_not_be_written_is_left_out_with_a_warning() {
    let project = sea();
    project.write("src/sea/port.py.md/inner.py", FERRY);
    project.write(&format!("src/{}.py", "a".repeat(250)), FERRY);
    let report = project.compile();
    assert_eq!(
        strings_at(&report["diagnostics"], "code"),
        ["unusable-name"; 2]
    );
}

#[test]
fn check_names_the_line_of_a_document_whose_symbol_is_gone() {
    let project = sea();
    project.replace("src/sea/port.py", "def moor", "def dock");
    for _ in 0..2 {
        let output = project.run(&["check"]).stderr;
        assert_holds(
            &output,
            "raw/guide.md:5: the code no longer has `Port.moor`",
        );
        project.compile();
    }
    project.replace("raw/guide.md", "Port.moor", "Port.dock");
    project.compile();
    assert_lacks(&project.run(&["check"]).exits(0).stderr, "no longer has");
}

#[test]
fn a_persons_note_outlives_its_module() {
    let project = sea();
    project.replace(
        PORT_PAGE,
        "## What uses it",
        "Mind the tide.\n\n## What uses it",
    );
    project.remove("src/sea/port.py");
    project.compile();
    assert_holds(&project.read(PORT_PAGE), "Mind the tide.");
}

#[test]
fn a_broken_file_gets_a_page_and_another_language_can_be_searched() {
    let project = sea();
    project.write("src/sea/tide.py", "def ebb():\n    pass\n\ndef flood(:\n");
    project.write("src/sea/buoy.rb", "def blink_lantern\n  puts 'on'\nend\n");
    let report = project.compile();
    assert_eq!(strings_at(&report["diagnostics"], "code"), ["syntax"]);
    assert_holds(&project.read("wiki/code/src/sea/tide.py.md"), "def ebb()");
    let found = project.run(&["--json", "search", "lantern"]).json();
    assert_eq!(found["hits"][0]["source"], "src/sea/buoy.rb");
}

#[test]
fn hidden_ignored_and_protected_code_reaches_no_page_and_no_request() {
    let project = sea();
    project.write(
        "beleg.yaml",
        "compile: {code: [src]}
contracts:
  - id: private
    mode: BLOCK
    description: Private
    triggers: [{ type: path, pattern: src/sea/swordfish_a.py }]
",
    );
    project.write(".gitignore", "swordfish_b.py\n");
    for name in ["swordfish_a.py", "swordfish_b.py", ".swordfish_c.py"] {
        project.write(
            &format!("src/sea/{name}"),
            "from .port import Port\ndef swordfish(): pass\n",
        );
    }
    let model = ScriptedModel::honest("Briefly");
    project.run_with(&model, &["compile"]).exits(0);
    assert_lacks(&format!("{:?}", project.wiki()), "swordfish");
    assert!(model.calls().iter().any(Call::is_article));
    for call in model.calls() {
        assert_lacks(&call.data.to_string(), "swordfish");
    }
}

#[test]
fn names_and_words_that_only_look_like_those_of_generated_files_get_pages() {
    let project = sea();
    project.write("src/sea/file-lock.ts", "export function take() {}\n");
    project.write(
        "src/sea/banner.py",
        "def banner():\n    return '# DO NOT EDIT'\n",
    );
    let licensed =
        "\u{FEFF}\u{FEFF}\"\"\"A reliable Fähre.\n\nCopyright 2020 Me.\"\"\"\ndef ö(): pass\n";
    project.write("src/sea/queue.py", licensed);
    project.compile();
    let folder = project.read("wiki/code/src/sea/README.md");
    for part in ["Defines take.", "Defines banner.", "A reliable Fähre."] {
        assert_holds(&folder, part);
    }
}

#[test]
fn code_that_the_surrounding_repository_ignores_gets_no_page() {
    let project = Project::empty();
    project.write(".git/HEAD", "");
    project.write(".gitignore", "secret.py\n");
    project.write("sub/src/secret.py", PORT);
    project.write("sub/src/ferry.py", FERRY);
    project
        .run(&["-C", "sub", "compile", "--code", "src"])
        .exits(0);
    assert!(project.path("sub/wiki/code/src/ferry.py.md").exists());
    assert!(!project.path("sub/wiki/code/src/secret.py.md").exists());
}

#[test]
fn two_models_give_the_same_structure() {
    let (first, second) = (sea(), sea());
    for (project, style) in [(&first, "Briefly"), (&second, "At length")] {
        project
            .run_with(&ScriptedModel::honest(style), &["compile"])
            .exits(0);
        project.run(&["check"]).exits(0);
    }
    let other = second.path("wiki");
    first
        .run(&["compare", "wiki", other.to_str().unwrap()])
        .exits(0);
}
