//! What people write in the wiki stays.

use std::fs;

use serde_json::json;

use crate::{
    harness::{Project, TIDES, assert_holds, assert_in_order, assert_lacks, strings_at},
    scripted_model::ScriptedModel,
};

const PAGE: &str = "wiki/tides.md";

/// Puts a person's words in place of the page's second claim.
fn reword_the_range(project: &Project) {
    project.replace(
        PAGE,
        "> The range at Brest is seven metres.",
        "Brest sees a huge range.",
    );
}

/// A project in which a person and the source have both changed the page's second claim.
fn with_conflict() -> Project {
    let project = Project::compiled();
    reword_the_range(&project);
    project.replace("raw/tides.md", "seven", "eight");
    project
}

#[test]
fn edits_survive_a_change_of_the_source() {
    let project = Project::compiled();
    reword_the_range(&project);
    project.replace(PAGE, "### Range", "Ask the harbour master.\n\n### Range");
    project.replace(PAGE, "title: Tides\n", "title: Tides\ntags: [sea] # mine\n");
    project.replace(
        "wiki/index.md",
        "# From raw/",
        "Start with the tides.\n\n# From raw/",
    );
    project.replace("raw/tides.md", "The moon pulls", "The moon\nlifts");
    project.compile();

    let page = project.read(PAGE);
    assert_holds(&page, "tags: [sea] # mine\ndescription: The moon lifts");
    assert_holds(
        &page,
        "(../raw/tides.md#L5-L6)\n\nAsk the harbour master.\n\n\
         ### Range\n\nBrest sees a huge range.[^tides] [L10]",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "Start with the tides.\n\n# From raw/\n\n* [Tides](tides.md) - The moon lifts",
    );
    project.run(&["check"]).exits(0).says("0 warnings");
    let why = project.run(&["why", "tides", "--json"]).exits(0).json();
    assert_eq!(
        strings_at(&why["claims"], "by"),
        ["source", "person", "person"]
    );
}

#[test]
fn an_edit_alone_changes_nothing_even_with_other_line_ends() {
    let project = Project::compiled();
    project.replace(PAGE, "### Range", "My note.\n\n\n### Range");
    for (name, text) in project.wiki() {
        project.write(&format!("wiki/{name}"), text.replace('\n', "\r\n"));
    }
    assert_eq!(project.compile()["up_to_date"], true);
}

#[test]
fn a_conflict_holds_the_page_and_is_logged_once() {
    let project = with_conflict();
    let before = project.read(PAGE);
    project.replace("raw/winds.md", "Warm", "Hot");
    project
        .run(&["compile"])
        .exits(1)
        .says("wiki/tides.md:24")
        .says("--keep-edits tides.md");
    project.run_next_day(&["compile"]).exits(1).says("held");
    project.remove(".beleg");
    project.run(&["compile"]).exits(1);

    assert_eq!(project.read(PAGE), before);
    assert_eq!(project.read("wiki/log.md").matches("**Hold**").count(), 1);
    assert_holds(&project.read("wiki/winds.md"), "Hot air");
}

#[test]
fn a_hold_ends_either_way() {
    for (flag, claim) in [
        ("--keep-edits", "Brest sees a huge range.[^"),
        ("--drop-edits", "eight metres.[^"),
    ] {
        let project = with_conflict();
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
    let invalid_yaml: &[u8] = b"---\ntitle: [\n---\nMine.\n";
    let latin_1: &[u8] = b"Gr\xF6\xDFe\n";
    for damaged in [invalid_yaml, latin_1] {
        let project = Project::compiled();
        project.write(PAGE, damaged);
        project
            .run(&["compile"])
            .exits(1)
            .says("wiki/tides.md")
            .says("held");
        assert_eq!(fs::read(project.path(PAGE)).unwrap(), damaged);
    }
}

#[test]
fn a_merge_never_leaves_invalid_frontmatter() {
    let project = Project::compiled();
    // A new description would lose the YAML anchor that the person's own key refers to.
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
    let own_page = "wiki/Metabolisches Syndrom.md";
    let own_text = "\
---
type: Note
title: Metabolisches Syndrom
---

# Metabolisches Syndrom

Meine eigenen Worte.
";
    let source = "# Metabolisches Syndrom\n\nDas Syndrom erhöht das Risiko für Diabetes.\n";
    let project = Project::with(&[("studie.md", source), ("tides.md", TIDES)]);
    project.write(own_page, own_text);
    project.compile();

    assert_eq!(
        project.page_names(),
        ["Metabolisches Syndrom.md", "tides.md"]
    );
    let joined = project.read(own_page);
    assert_holds(&joined, "type: Note\n");
    assert_in_order(
        &joined,
        "Meine eigenen Worte.",
        "Risiko für Diabetes.[^studie]",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "(Metabolisches%20Syndrom.md)",
    );
    project.run(&["check"]).exits(0).says("0 warnings");

    project.remove("raw/studie.md");
    project.compile();
    assert_eq!(project.read(own_page), own_text);
}

#[test]
fn without_its_lock_a_page_is_taken_up_only_if_nothing_can_be_lost() {
    let project = Project::compiled();
    project.replace("wiki/winds.md", "## See also", "My note.\n\n## See also");
    project.replace("raw/tides.md", "seven", "eight");
    project.remove("wiki/.lock");
    let report = project.run(&["compile", "--json"]).exits(1).json();
    assert_eq!(report["held"], json!(["tides.md"]));

    project.run(&["compile", "--drop-edits", "tides"]).exits(0);
    assert_holds(&project.read(PAGE), "eight");
    assert_holds(&project.read("wiki/winds.md"), "My note.");
    assert_eq!(
        project.read("wiki/index.md").matches("(tides.md)").count(),
        1
    );
}

#[test]
fn an_edit_whose_passage_has_changed_is_pointed_out_once() {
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

    project.remove("raw/tides.md");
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
    // Each file ends in a line for each page. Two branches that each added one would conflict so.
    for file in ["wiki/index.md", "wiki/log.md", "wiki/.lock/index.txt"] {
        let text = project.read(file);
        let mut lines: Vec<_> = text.lines().collect();
        let winds = lines.pop().unwrap();
        let tides = lines.pop().unwrap();
        lines.extend(["<<<<<<< HEAD", winds, "=======", tides, ">>>>>>> other"]);
        project.write(file, lines.join("\n") + "\n");
    }
    project.compile();
    assert_eq!(project.wiki(), before);
}

#[test]
fn a_formatters_work_stays_until_the_source_is_formatted_anew() {
    let project = Project::compiled();
    project.replace("wiki/tides.md", "range at Brest", "range\n> at Brest");
    project.replace("wiki/tides.md", "> The moon pulls", "> The moon\n> pulls");
    project.replace("raw/tides.md", "at Brest", "at `Brest`");
    project.compile();
    assert_holds(&project.read("wiki/tides.md"), "> The moon\n> pulls");
    assert_holds(&project.read("wiki/tides.md"), "> The range at `Brest` is");
}

#[test]
fn a_freely_reworded_claim_follows_its_source_to_another_folder() {
    let project = Project::compiled();
    let claim = "> The range at Brest is seven metres.";
    project.replace("wiki/tides.md", claim, "Expect a lot of water.");
    project.rename("raw/tides.md", "raw/sea/tides.md");
    project.compile();
    let page = project.read("wiki/tides.md");
    assert_holds(&page, "water.[^tides] [L9](../raw/sea/tides.md#L9)");
    assert_lacks(&page, "Brest");
}

#[test]
fn a_page_is_held_if_a_formatter_has_turned_its_frontmatter_into_text() {
    let project = Project::compiled();
    let page = project.read("wiki/tides.md");
    let page = page
        .replace("\n---\n", "\n\n___\n")
        .replace("---\n", "___\n\n");
    project.write("wiki/tides.md", &page);
    project
        .run(&["compile"])
        .exits(1)
        .says("mdformat-frontmatter");
    assert_eq!(project.read("wiki/tides.md"), page);
}

#[test]
fn a_claim_that_a_note_quotes_stays_twice() {
    let project = Project::compiled();
    let claim = "> The range at Brest is seven metres.[^tides] [L9](../raw/tides.md#L9)";
    let quoted = format!("{claim}\n\nOnce more, since it matters:\n\n{claim}");
    project.replace("wiki/tides.md", claim, &quoted);
    project.compile();
    assert_holds(&project.read("wiki/tides.md"), &quoted);
}

#[test]
fn a_page_that_comes_to_life_again_has_the_claim_whose_edit_had_moved_away() {
    let project = Project::compiled();
    let claim = "> The range at Brest is seven metres.";
    project.replace("wiki/tides.md", claim, "Expect a lot of water.");
    project.replace("raw/tides.md", "# Tides", "# Floods");
    project.compile();
    assert_holds(&project.read("wiki/floods.md"), "Expect a lot of water.");

    project.replace("raw/tides.md", "# Floods", "# Tides");
    project.compile();
    assert_holds(&project.read("wiki/tides.md"), "Expect a lot of water.");
}

#[test]
fn an_edit_of_a_listings_lead_in_stays_the_claim_when_a_model_words_the_passage() {
    let source = "# Coils\n\nCoil the rope like this:\n\n```\ncoil --left\n```\n";
    let project = Project::with(&[("coils.md", source)]);
    project.compile();
    project.replace("wiki/coils.md", "> Coil the rope like this:[", "Go left.[");
    let model = ScriptedModel::honest("Worded");
    project.run_with(&model, &["compile"]).exits(0);
    let page = project.read("wiki/coils.md");
    assert_holds(&page, "Go left.[^coils]");
    assert_lacks(&page, "Worded this");
}
