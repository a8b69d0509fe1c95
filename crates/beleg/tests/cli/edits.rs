//! What people write in the wiki stays.

use crate::harness::{Project, TIDES, assert_holds};

const PAGE: &str = "wiki/tides.md";

#[test]
fn edits_survive_a_change_of_the_source() {
    let project = Project::compiled();
    project.replace(
        PAGE,
        "> The range at Brest is seven metres.",
        "Brest sees a huge range.",
    );
    project.replace(PAGE, "### Range", "Ask the harbour master.\n\n### Range");
    project.replace(PAGE, "title: Tides\n", "title: Tides\ntags: [sea] # mine\n");
    project.replace(
        "wiki/index.md",
        "# From raw/",
        "Start with the tides.\n\n# From raw/",
    );
    project.replace(
        "raw/tides.md",
        "The moon pulls the sea twice a day.",
        "The moon\nlifts the sea twice a day.",
    );
    project.compile();

    let page = project.read(PAGE);
    assert_holds(&page, "tags: [sea] # mine\ndescription: The moon lifts");
    assert_holds(
        &page,
        "(../raw/tides.md#L5-L6)\n\nAsk the harbour master.\n\n### Range\n\nBrest sees a huge range.[^tides] [L10]",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "Start with the tides.\n\n# From raw/\n\n* [Tides](tides.md) - The moon lifts",
    );
    project.run(&["check"]).exits(0).says("0 warnings");
    let claims = project.run(&["why", "tides", "--json"]).exits(0).json();
    assert_eq!(
        claims["claims"]
            .as_array()
            .unwrap()
            .iter()
            .map(|claim| claim["by"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["source", "person", "person"]
    );
}

#[test]
fn an_edit_alone_changes_nothing_even_with_other_line_ends() {
    let project = Project::compiled();
    project.replace(PAGE, "### Range", "My note.\n\n\n### Range");
    project.wiki().iter().for_each(|(name, text)| {
        project.write(&format!("wiki/{name}"), text.replace('\n', "\r\n"))
    });
    assert_eq!(project.compile()["up_to_date"], true);
}

fn conflicted() -> Project {
    let project = Project::compiled();
    project.replace(
        PAGE,
        "> The range at Brest is seven metres.",
        "Brest sees a huge range.",
    );
    project.replace("raw/tides.md", "seven", "eight");
    project
}

#[test]
fn a_conflict_holds_the_page_and_is_logged_once() {
    let project = conflicted();
    let before = project.read(PAGE);
    project.replace("raw/winds.md", "Warm", "Hot");
    project
        .run(&["compile"])
        .exits(1)
        .says("wiki/tides.md:24")
        .says("--keep-edits tides.md");
    crate::harness::Run::of(
        project
            .command(&["compile"])
            .env("SOURCE_DATE_EPOCH", crate::harness::NEXT_DAY),
    )
    .exits(1)
    .says("held");
    project.remove(".beleg");
    project.run(&["compile"]).exits(1);
    assert_eq!(
        (
            project.read(PAGE),
            project.read("wiki/log.md").matches("**Hold**").count()
        ),
        (before, 1)
    );
    assert_holds(&project.read("wiki/winds.md"), "Hot air");
}

#[test]
fn a_hold_ends_either_way() {
    for (flag, claim) in [
        ("--keep-edits", "Brest sees a huge range.[^"),
        ("--drop-edits", "eight metres.[^"),
    ] {
        let project = conflicted();
        project.run(&["compile"]).exits(1);
        project.run(&["compile", flag, PAGE]).exits(0);
        project.remove(".beleg");
        assert_eq!(project.compile()["up_to_date"], true);
        assert_holds(&project.read(PAGE), claim);
        project.run(&["check"]).exits(0);
    }
}

#[test]
fn a_page_that_cannot_be_merged_is_held() {
    for damaged in [&b"---\ntitle: [\n---\nMine.\n"[..], b"Gr\xF6\xDFe\n"] {
        let project = Project::compiled();
        project.write(PAGE, damaged);
        project
            .run(&["compile"])
            .exits(1)
            .says("wiki/tides.md")
            .says("held");
        assert_eq!(std::fs::read(project.path(PAGE)).unwrap(), damaged);
    }
}

#[test]
fn a_merge_never_leaves_invalid_frontmatter() {
    let project = Project::compiled();
    project.replace(PAGE, "description: ", "description: &text ");
    project.replace(PAGE, "generated:", "summary: *text\ngenerated:");
    let before = project.read(PAGE);
    project.replace("raw/tides.md", "pulls", "lifts");
    project
        .run(&["compile"])
        .exits(1)
        .says("cannot be merged key by key");
    assert_eq!(project.read(PAGE), before);
}

#[test]
fn a_source_joins_the_page_that_a_person_wrote_and_leaves_it_as_it_was() {
    let own = "---\ntype: Note\ntitle: Metabolisches Syndrom\n---\n\n# Metabolisches Syndrom\n\nMeine eigenen Worte.\n";
    let project = Project::with(&[
        (
            "studie.md",
            "# Metabolisches Syndrom\n\nDas Syndrom erhöht das Risiko für Diabetes.\n",
        ),
        ("tides.md", TIDES),
    ]);
    project.write("wiki/Metabolisches Syndrom.md", own);
    project.compile();
    assert_eq!(
        project.page_names(),
        ["Metabolisches Syndrom.md", "tides.md"]
    );
    let page = project.read("wiki/Metabolisches Syndrom.md");
    assert_holds(&page, "type: Note\n");
    assert!(
        page.find("Meine eigenen Worte.").unwrap()
            < page.find("Risiko für Diabetes.[^studie]").unwrap()
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "(Metabolisches%20Syndrom.md)",
    );
    project.run(&["check"]).exits(0).says("0 warnings");

    project.remove("raw/studie.md");
    project.compile();
    assert_eq!(project.read("wiki/Metabolisches Syndrom.md"), own);
}

#[test]
fn without_its_lock_a_page_is_taken_up_only_if_nothing_can_be_lost() {
    let project = Project::compiled();
    project.replace("wiki/winds.md", "## See also", "My note.\n\n## See also");
    project.replace("raw/tides.md", "seven", "eight");
    project.remove("wiki/.lock");
    assert_eq!(
        project.run(&["compile", "--json"]).exits(1).json()["held"],
        serde_json::json!(["tides.md"])
    );
    project.run(&["compile", "--drop-edits", "tides"]).exits(0);
    assert_holds(&project.read(PAGE), "eight");
    assert_holds(&project.read("wiki/winds.md"), "My note.");
    assert_eq!(
        project.read("wiki/index.md").matches("(tides.md)").count(),
        1
    );
}

#[test]
fn an_edit_whose_ground_has_moved_is_pointed_out_once() {
    let project = Project::compiled();
    project.replace(
        PAGE,
        "> The moon pulls the sea twice a day.",
        "Every sailor knows the moon's pull.",
    );
    project.replace("raw/tides.md", "Sailors know it.", "No sailor knows it.");
    project
        .run(&["compile"])
        .exits(0)
        .says("wiki/tides.md:20: the passage under this edited claim has changed");
    assert_eq!(project.run(&["compile"]).exits(0).stderr, "");
    project.replace("raw/tides.md", "# Tides", "# Ebb and flow");
    project
        .run(&["compile"])
        .exits(0)
        .says("wiki/tides.md:20: this edit stays on a page that is deprecated now");
}

#[test]
fn a_rewritten_index_entry_stays_the_only_one() {
    let project = Project::compiled();
    project.replace(
        "wiki/index.md",
        "The moon pulls the sea twice a day.",
        "Start here, whoever you are",
    );
    project.replace("raw/tides.md", "pulls", "lifts");
    project.compile();
    assert_holds(
        &project.read("wiki/index.md"),
        "# From raw/\n\n* [Tides](tides.md) - Start here, whoever you are\n* [Winds]",
    );
}

#[test]
fn a_compile_resolves_git_conflicts_in_the_index_and_the_log() {
    let project = Project::compiled();
    let before = project.wiki();
    for file in ["wiki/index.md", "wiki/log.md", "wiki/.lock/index.txt"] {
        let text = project.read(file);
        let mut lines: Vec<_> = text.lines().collect();
        let (winds, tides) = (lines.pop().unwrap(), lines.pop().unwrap());
        project.write(
            file,
            format!(
                "{}\n<<<<<<< HEAD\n{winds}\n=======\n{tides}\n>>>>>>> other\n",
                lines.join("\n")
            ),
        );
    }
    project.compile();
    assert_eq!(project.wiki(), before);
}
