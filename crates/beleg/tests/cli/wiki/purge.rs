//! `compile --purge` leaves nothing of a source but what people have written.

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    harness::{Project, assert_holds, assert_lacks, strings_at},
    scripted_model::ScriptedModel,
};

/// Each of its parts has the word that the tests look for.
const SECRET: &str = "# Plan zebra\n\nThe zebra fleet sails at dawn.\n\n\
                      ## Lock gate\n\nThe lock gate opens for the zebra fleet alone.\n";

/// The files below `folder` that have the secret's word, whatever their format.
fn traces_in(folder: &Path) -> Vec<String> {
    let mut traces = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            traces.extend(traces_in(&path));
        } else if String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("zebra") {
            traces.push(path.display().to_string());
        }
    }
    traces
}

/// A worded wiki with the secret, of which every cache and two sites know.
fn project() -> Project {
    let project = Project::of_ports(3);
    project.write("raw/secret.md", SECRET);
    project
        .run_with(&ScriptedModel::honest("Worded"), &["compile"])
        .exits(0);
    for command in [&["context", "fleet"][..], &["site"], &["site", "public"]] {
        project.run(command).exits(0);
    }
    assert_holds(&project.read("wiki/lock-gate.md"), "zebra");
    project
}

fn protect_the_secret(project: &Project) {
    let contract = "{id: plans, mode: BLOCK, description: Plans are secret, \
                    triggers: [{type: path, pattern: raw/secret.md, access: read}]}";
    project.write("beleg.yaml", format!("contracts: [{contract}]\n"));
}

#[test]
fn a_source_that_is_still_there_leaves_everything_and_stays_out_until_it_is_named() {
    let project = project();
    let report = project
        .run(&["compile", "--json", "--purge", "raw/secret.md"])
        .exits(0)
        .json();
    assert_eq!(
        report["purged"],
        json!({"removed": ["plan-zebra.md"], "notes": []})
    );
    assert_eq!(report["wording"]["quoted"], 0);

    assert_eq!(project.compile()["up_to_date"], true);
    assert_lacks(&project.run(&["context", "fleet at dawn"]).stdout, "zebra");
    for folder in ["wiki", ".beleg", "public"] {
        assert_eq!(traces_in(&project.path(folder)), [""; 0]);
    }
    project.run(&["check"]).exits(0).says("0 warnings");

    project.run(&["compile", "raw/secret.md"]).exits(0);
    assert_holds(&project.read("wiki/plan-zebra.md"), "sails at dawn");
}

#[test]
fn peoples_notes_stay_and_are_listed_after_a_source_was_deleted_long_ago() {
    let project = project();
    project.replace(
        "wiki/plan-zebra.md",
        "### Lock gate",
        "Ask first.\n\n### Lock gate",
    );
    project.remove("raw/secret.md");
    project.compile();

    let report = project
        .run(&["compile", "--json", "--purge", "raw/secret.md"])
        .exits(0)
        .json();
    assert_eq!(
        strings_at(&report["purged"]["notes"], "page"),
        ["wiki/plan-zebra.md"]
    );
    assert_eq!(
        project.read("wiki/plan-zebra.md"),
        "---\ntype: Note\n---\n\nAsk first.\n"
    );
    assert_lacks(&project.wiki().into_values().collect::<String>(), "fleet");
    project.run(&["check"]).exits(0);
}

#[test]
fn the_images_of_a_source_leave_the_site() {
    let project = Project::of_ports(3);
    project.write(
        "raw/secret.md",
        format!("{SECRET}\n![The route](route.png)\n"),
    );
    project.write("raw/route.png", "a zebra");
    project.compile();
    project.run(&["site", "public"]).exits(0);
    assert_eq!(traces_in(&project.path("public/images")).len(), 1);
    project
        .run(&["compile", "--purge", "raw/secret.md"])
        .exits(0);
    assert_eq!(traces_in(&project.path("public")), [""; 0]);
}

#[test]
fn a_mistyped_path_changes_nothing() {
    let project = Project::compiled();
    let before = project.wiki();
    project
        .run(&["compile", "--purge", "raw/tide.md"])
        .exits(2)
        .says("has nothing from it");
    assert_eq!(project.wiki(), before);
}

#[test]
fn a_folder_goes_with_the_pages_that_its_files_had_under_earlier_names() {
    let project = project();
    project.rename("raw/secret.md", "raw/private/plan.md");
    project.replace("raw/private/plan.md", "# Plan", "# Scheme");
    project.compile();
    let report = project
        .run(&["compile", "--json", "--purge", "raw/private"])
        .exits(0)
        .json();
    assert_eq!(
        report["purged"]["removed"],
        json!(["plan-zebra.md", "scheme-zebra.md"])
    );
    assert_eq!(traces_in(&project.path("wiki")), [""; 0]);
    project
        .run(&["compile", "raw/private/plan.md"])
        .exits(2)
        .says("`beleg compile raw/private`");
}

#[test]
fn a_source_that_a_contract_protects_later_leaves_the_caches_of_a_compile() {
    let project = project();
    protect_the_secret(&project);
    project.compile();
    for folder in ["steps", "search-index"] {
        assert_eq!(
            traces_in(&project.path(&format!(".beleg/cache/{folder}"))),
            [""; 0]
        );
    }
}

/// A worded wiki in which the secret has once shared a page with another source.
fn project_with_former_wording() -> Project {
    let project = Project::of_ports(3);
    project.write("raw/plan.md", "# Plan\n\nThe ferry sails at noon.\n");
    project.write(
        "raw/secret.md",
        "# Plan\n\nThe zebra fleet sails at dawn.\n",
    );
    project
        .run_with(&ScriptedModel::honest("Worded"), &["compile"])
        .exits(0);
    project.write("raw/secret.md", "# Scheme\n\nNothing is left here.\n");
    project.compile();
    assert_holds(&project.read("wiki/.lock/pages/plan.json"), "zebra");
    project
}

#[test]
fn the_wording_of_passages_that_a_source_had_earlier_goes_too() {
    let project = project_with_former_wording();
    project.rename("raw/secret.md", "raw/scheme.md");
    project.compile();
    project
        .run(&["compile", "--purge", "raw/scheme.md"])
        .exits(0);
    assert_lacks(
        &project.read("wiki/.lock/pages/plan.json"),
        "former_wording",
    );
    assert_holds(&project.read("wiki/plan.md"), "Worded");
}

#[test]
fn a_protected_sources_former_wording_leaves_the_record_of_another_page() {
    let project = project_with_former_wording();
    protect_the_secret(&project);
    project.compile();
    assert_lacks(
        &project.read("wiki/.lock/pages/plan.json"),
        "former_wording",
    );
}
