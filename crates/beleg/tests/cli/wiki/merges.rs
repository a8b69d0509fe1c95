//! What a compile makes of a wiki that git has merged.

use serde_json::json;

use super::repository::{Repository, SETUPS, Setup};
use crate::{
    harness::{Project, TIDES, WINDS, assert_holds, assert_in_order, assert_lacks},
    scripted_model::ScriptedModel,
};

pub(super) const PAGE: &str = "wiki/tides.md";
pub(super) const CLAIM: &str = "> The range at Brest is seven metres.";

pub(super) fn repository(setup: Setup) -> Repository {
    Repository::of(
        Project::with(&[("tides.md", TIDES), ("winds.md", WINDS)]),
        setup,
    )
}

pub(super) fn add_note(project: &Project, before: &str, note: &str) {
    project.replace(PAGE, before, &format!("{note}\n\n{before}"));
}

pub(super) fn add_section_on_neaps(repository: &Repository) {
    let longer = "metres.\n\n## Neaps\n\nNeaps are weak.\n";
    repository.replace("raw/tides.md", "metres.\n", longer);
}

/// Each branch changes a passage of one source, and theirs also writes a note on its page.
fn edit_one_source_twice(repository: &Repository) {
    repository.diverge(
        |it| {
            it.replace(
                "raw/tides.md",
                "The moon pulls",
                "Look up.\n\nThe moon lifts",
            )
        },
        |it| {
            it.replace("raw/tides.md", "seven", "eight");
            add_note(it, "### Range", "Ask the harbour master.");
        },
    );
}

#[track_caller]
fn assert_has_both_edits(repository: &Repository) {
    let page = repository.read(PAGE);
    assert_in_order(&page, "moon lifts", "Ask the harbour master.");
    assert_in_order(&page, "Ask the harbour master.", "eight metres");
    assert_lacks(&page, "seven");
    assert_lacks(&page, "moon pulls");
    for day in ["2026-01-03", "2026-01-04"] {
        assert_holds(
            &repository.read("wiki/log.md"),
            &format!("## {day}\n\n* **Update**"),
        );
    }
    repository.assert_settled();
}

#[test]
fn edits_of_different_sources_merge_without_a_stop_even_without_the_driver() {
    let repository = Repository::of(Project::of_ports(6), Setup::Attributes);
    repository.diverge(
        |it| it.replace("raw/port4.md", "abroad.", "abroad. Barges wait."),
        |it| it.replace("raw/port2.md", "abroad.", "abroad. Yachts wait."),
    );
    repository.git(&["merge", "theirs"]).exits(0);
    repository.compile_after(3);
    repository.assert_settled();
}

#[test]
fn a_claim_from_one_branch_with_a_citation_from_the_other_is_still_belegs() {
    for setup in SETUPS {
        let repository = repository(setup);
        repository.diverge(
            |it| it.replace("raw/tides.md", "seven", "eight"),
            |it| _ = it.git(&["mv", "raw/tides.md", "raw/sea.md"]).exits(0),
        );
        repository.git(&["merge", "theirs"]);
        repository.replace("raw/sea.md", "eight", "nine");
        repository.compile_after(3);

        let page = repository.read(PAGE);
        assert_holds(&page, "nine metres");
        assert_lacks(&page, "eight");
        repository.assert_settled();
    }
}

#[test]
fn one_compile_resolves_a_merge_and_the_driver_spares_the_stop() {
    for setup in SETUPS {
        let repository = repository(setup);
        edit_one_source_twice(&repository);
        let has_stopped = repository.git(&["merge", "theirs"]).code != 0;
        assert_eq!(has_stopped, setup != Setup::Driver);
        let report = repository.compile_after(3);
        assert_eq!(report["resolved"] != json!([]), has_stopped);
        assert_has_both_edits(&repository);
    }
}

#[test]
fn taking_one_side_of_every_file_loses_nothing_of_the_other() {
    let repository = repository(Setup::Text);
    edit_one_source_twice(&repository);
    repository.git(&["merge", "theirs"]).exits(1);
    repository.git(&["checkout", "--ours", "wiki"]).exits(0);
    repository.compile_after(3);
    assert_has_both_edits(&repository);
}

#[test]
fn conflicts_that_were_committed_are_resolved_without_git() {
    let repository = repository(Setup::Text);
    edit_one_source_twice(&repository);
    repository.git(&["merge", "theirs"]).exits(1);
    repository.commit();
    repository
        .beleg(&["compile", "--check"])
        .exits(2)
        .says("`beleg compile` resolves it");
    repository.compile_after(3);
    assert_has_both_edits(&repository);
}

#[test]
fn after_a_merge_that_favours_one_side_a_models_claim_is_still_the_models() {
    let model = ScriptedModel::honest("Worded");
    for (branch, other) in [("ours", "theirs"), ("theirs", "ours")] {
        let repository = repository(Setup::Attributes);
        repository.diverge(
            |it| it.replace("raw/tides.md", "# Tides\n", "# Tides\n\n\n"),
            |it| _ = it.run_with(&model, &["compile"]).exits(0),
        );
        repository.git(&["switch", branch]).exits(0);
        repository.git(&["merge", "-X", "ours", other]).exits(0);
        repository.compile_after(3);
        assert_lacks(&repository.read(PAGE), "\n> ");
        assert_lacks(
            &repository.beleg(&["why", "tides", "--json"]).stdout,
            "person",
        );
        repository.assert_settled();
    }
}

#[test]
fn both_branches_keep_their_terms_and_their_revisions_of_an_article() {
    let add_port = |project: &Project, name: &'static str| {
        let text =
            format!("# {name}\n\n## Lock gate\n\nThe lock gate of {name} is painted {name}ish.\n");
        project.write(&format!("raw/{name}.md"), text);
        project.replace("wiki/terms.yaml", "]", &format!(", {name}]"));
        project
            .run_with(&ScriptedModel::honest(name), &["compile"])
            .exits(0);
    };
    for setup in SETUPS {
        let project = Project::of_ports(3);
        project.write("beleg.yaml", "compile: {discover: false}\n");
        project
            .run_with(&ScriptedModel::honest("first"), &["compile"])
            .exits(0);
        let repository = Repository::of(project, setup);
        repository.diverge(|it| add_port(it, "green"), |it| add_port(it, "brown"));
        repository.git(&["merge", "theirs"]);
        let report = repository.compile_after(3);

        assert_eq!(report["topics"], 3);
        assert_eq!(report["wording"]["quoted"], 0);
        let page = repository.read("wiki/lock-gate.md");
        for name in ["green", "brown"] {
            assert_holds(&page, &format!("[{name}]({name}.md) here "));
        }
        assert_lacks(&page, "Awaits revision");
        repository.assert_settled();
    }
}

#[test]
fn a_listing_that_shows_a_conflict_is_none() {
    let listing = "```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n```";
    for setup in SETUPS {
        let project = Project::compiled();
        add_note(&project, "### Range", listing);
        let repository = Repository::of(project, setup);
        edit_one_source_twice(&repository);
        repository.git(&["merge", "theirs"]);
        repository.compile_after(3);
        repository.compile_after(3);
        assert_in_order(&repository.read(PAGE), listing, "Ask the harbour master.");
        assert_eq!(repository.read(PAGE).matches("<<<<<<<").count(), 1);
    }
}

#[test]
fn a_new_link_under_see_also_changes_neither_the_pages_time_nor_its_history() {
    let project = Project::compiled();
    project.write("raw/currents.md", "# Currents\n\nThey follow the coast.\n");
    project.replace("raw/winds.md", "(tides.md)", "(currents.md)");
    project.run_next_day(&["compile"]).exits(0);
    let page = project.read("wiki/winds.md");
    assert_holds(&page, "[Currents](currents.md)");
    assert_holds(&page, "at: 2026-01-02T");
    assert_lacks(&project.read("wiki/log.md"), "**Update**: [Winds]");
}

#[test]
fn init_chooses_the_style_of_links_and_a_new_style_is_no_change_to_the_lock() {
    let repository = repository(Setup::Attributes);
    repository.replace(PAGE, CLAIM, "Brest has a range of seven metres.");
    let lock = repository.files_in("wiki/.lock");
    repository
        .git(&["remote", "add", "origin", "git@github.com:a/b.git"])
        .exits(0);
    repository.beleg(&["init"]).exits(0);
    assert_holds(&repository.read("beleg.yaml"), "\n  links: github\n");

    repository.compile_after(1);
    assert_holds(
        &repository.read(PAGE),
        "seven metres.[^tides] [L9](../raw/tides.md?plain=1#L9)",
    );
    assert_eq!(repository.files_in("wiki/.lock"), lock);
    repository.beleg(&["check"]).exits(0).says("0 warnings");
    repository.beleg(&["site"]).exits(0);
    assert_lacks(
        &repository
            .files_in(".beleg/site")
            .into_values()
            .collect::<String>(),
        "plain=1",
    );
}

#[test]
fn the_same_words_in_two_places_are_two_notes_and_both_branches_keep_their_tags() {
    let repository = repository(Setup::Driver);
    let work = |it: &Repository, before: &str, tag: &str| {
        add_note(it, before, "Check this.");
        it.replace(PAGE, "generated:", &format!("tags: [{tag}]\ngenerated:"));
    };
    repository.diverge(
        |it| work(it, "### Range", "sea"),
        |it| work(it, "## From", "moon"),
    );
    repository.git(&["merge", "theirs"]).exits(0);
    assert_eq!(repository.read(PAGE).matches("Check this.").count(), 2);
    assert_holds(&repository.read(PAGE), r#"tags: ["sea","moon"]"#);
}

#[test]
fn a_source_that_is_still_in_conflict_stops_the_compile() {
    let repository = repository(Setup::Attributes);
    repository.diverge(
        |it| it.replace("raw/tides.md", "seven", "eight"),
        |it| it.replace("raw/tides.md", "seven", "nine"),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository
        .beleg(&["compile"])
        .exits(2)
        .says("raw/tides.md: this source still has a conflict");
    repository.write("raw/tides.md", TIDES.replace("seven", "ten"));
    repository.compile_after(3);
    assert_eq!(repository.read(PAGE).matches("metres").count(), 1);
    repository.assert_settled();
}

#[test]
fn a_wiki_without_a_log_gets_all_its_entries_back_with_one() {
    let project = Project::compiled();
    project.write("beleg.yaml", "compile: {log: false}\n");
    project.remove("wiki/log.md");
    project.replace("raw/tides.md", "seven", "eight");
    project.compile();
    assert!(!project.path("wiki/log.md").exists());
    project.run(&["check"]).exits(0).says("0 warnings");
    project.remove("beleg.yaml");
    project.compile();
    assert_in_order(
        &project.read("wiki/log.md"),
        "**Creation**: [Tides]",
        "**Update**: [Tides]",
    );
}

#[test]
fn a_note_that_is_deleted_after_the_compile_does_not_come_back_from_gits_index() {
    let repository = repository(Setup::Attributes);
    repository.diverge(
        |it| add_note(it, "### Range", "Mine."),
        |it| add_note(it, "### Range", "Yours."),
    );
    // A second try at the merge is a new one.
    for _ in 0..2 {
        repository.git(&["merge", "theirs"]).exits(1);
        repository.git(&["checkout", "--ours", PAGE]).exits(0);
        repository.compile_after(3);
        repository.replace(PAGE, "Yours.\n\n", "");
        repository.compile_after(3);
        assert_lacks(&repository.read(PAGE), "Yours.");
        repository.git(&["merge", "--abort"]).exits(0);
    }
}

#[test]
fn a_note_on_a_page_that_the_other_branch_has_deleted_stays_on_a_deprecated_one() {
    let repository = repository(Setup::Attributes);
    repository.diverge(
        |it| {
            it.remove("raw/tides.md");
            it.remove(PAGE);
        },
        |it| add_note(it, "### Range", "Mine."),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository.compile_after(3);
    assert_in_order(&repository.read(PAGE), "status: deprecated", "Mine.");
    repository.assert_settled();
}

#[test]
fn a_branch_that_a_formatter_has_renumbered_holds_no_page() {
    let steps = "# Steps\n\nWe do these things:\n\n1. Open the gate.\n2. Feed the goat.\n";
    let repository = Repository::of(Project::with(&[("steps.md", steps)]), Setup::Attributes);
    repository.diverge(
        |it| it.replace("wiki/steps.md", "> 2. Feed", "> 1. Feed"),
        |it| {
            it.write(
                "raw/steps.md",
                steps.replace("things", "jobs").replace("goat", "sheep"),
            )
        },
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository.compile_after(3);
    assert_lacks(&repository.read("wiki/steps.md"), "goat");
    repository.assert_settled();
}

#[test]
fn settling_a_source_with_its_old_text_brings_the_old_wording_back() {
    for setup in SETUPS {
        let project = Project::with(&[("tides.md", TIDES)]);
        let model = ScriptedModel::honest("Worded");
        project.run_with(&model, &["compile"]).exits(0);
        let repository = Repository::of(project, setup);
        repository.diverge(
            |it| it.replace("raw/tides.md", "metres.\n", "metres.\n\n## Neaps\n"),
            |it| it.replace("raw/tides.md", "seven", "eight"),
        );
        repository.git(&["merge", "theirs"]).exits(1);
        repository.git(&["checkout", "--ours", "raw"]).exits(0);
        assert_eq!(repository.compile_after(3)["wording"]["quoted"], 0);
        repository.assert_settled();
    }
}

#[test]
fn links_that_both_branches_have_added_end_up_in_one_ordered_list() {
    let link_to = |it: &Repository, name: &str| {
        it.write(
            &format!("raw/{name}.md"),
            format!("# {name}\n\nIt flows.\n"),
        );
        it.replace("wiki/terms.yaml", "]", &format!(", {name}]"));
    };
    for setup in SETUPS {
        let project = Project::with(&[("tides.md", TIDES)]);
        project.write("wiki/terms.yaml", "terms: [harbour]\n");
        let repository = Repository::of(project, setup);
        repository.diverge(|it| link_to(it, "moon"), |it| link_to(it, "Brest"));
        repository.git(&["merge", "theirs"]);
        repository.compile_after(3);
        assert_holds(
            &repository.read(PAGE),
            "L9)\n\n## See also\n\n- [Brest](brest.md)\n- [moon](moon.md)\n\n[^tides]",
        );
        repository.assert_settled();
    }
}

#[test]
fn a_note_from_a_stash_stays_on_a_deprecated_page_if_that_was_deleted_meanwhile() {
    let repository = repository(Setup::Attributes);
    add_note(&repository, "### Range", "Mine.");
    repository.git(&["stash"]).exits(0);
    repository.remove("raw/tides.md");
    repository.remove(PAGE);
    repository.compile_after(1);
    repository.commit();
    repository.git(&["stash", "pop"]).exits(1);
    repository.compile_after(2);
    assert_in_order(&repository.read(PAGE), "status: deprecated", "Mine.");
    repository.assert_settled();
}

#[test]
fn two_descriptions_of_one_term_both_stay_with_a_warning() {
    let project = Project::compiled();
    project.write("wiki/terms.yaml", "terms:\n  - term: moon\n");
    let repository = Repository::of(project, Setup::Driver);
    repository.diverge(
        |it| it.replace("wiki/terms.yaml", "moon", "moon\n    description: Round."),
        |it| it.replace("wiki/terms.yaml", "moon", "moon\n    description: Far."),
    );
    repository.git(&["merge", "theirs"]);
    let run = repository.beleg(&["compile"]).exits(0);
    run.says("\"moon\" has two descriptions");
    assert_in_order(&repository.read("wiki/terms.yaml"), "Round.", "Far.");
}

#[test]
fn a_compile_says_when_a_merge_has_brought_a_purged_source_back() {
    let repository = repository(Setup::Attributes);
    let purge = ["compile", "--purge", "raw/tides.md"];
    repository.diverge(
        |it| add_note(it, "### Range", "Mine."),
        |it| _ = it.beleg(&purge).exits(0),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    let run = repository.beleg(&["compile"]).exits(0);
    run.says("wiki/tides.md: a merge has brought back text of a purged source");
    assert_lacks(&repository.beleg(&purge).exits(0).stderr, "not-purged");
    assert_eq!(repository.read(PAGE), "---\ntype: Note\n---\n\nMine.\n");
}

#[test]
fn taking_one_side_of_everything_after_a_refused_compile_loses_no_note() {
    let repository = repository(Setup::Attributes);
    let work = |it: &Repository, range: &str, note: &str| {
        it.replace("raw/tides.md", "seven", range);
        add_note(it, "### Range", note);
    };
    repository.diverge(
        |it| work(it, "eight", "Mine."),
        |it| work(it, "nine", "Yours."),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository.beleg(&["compile"]).exits(2);
    repository.git(&["checkout", "--ours", "."]).exits(0);
    repository.compile_after(3);
    assert_in_order(&repository.read(PAGE), "Mine.", "Yours.");
}

#[test]
fn a_conflict_among_the_notes_that_a_purge_has_left_does_not_undo_it() {
    let repository = repository(Setup::Attributes);
    add_note(&repository, "### Range", "Mine.");
    repository
        .beleg(&["compile", "--purge", "raw/tides.md"])
        .exits(0);
    repository.commit();
    repository.diverge(
        |it| it.replace(PAGE, "Mine.", "Mine.\n\nOne."),
        |it| it.replace(PAGE, "Mine.", "Mine.\n\nTwo."),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository.compile_after(3);
    assert!(!repository.path("wiki/.lock/pages/tides.json").exists());
}

#[test]
fn a_notice_from_before_the_last_compile_is_no_note() {
    let project = Project::compiled();
    let model = ScriptedModel::honest("Worded");
    project.run_with(&model, &["compile"]).exits(0);
    let notice = "*A cited digest: each claim is a quotation from its source.*";
    add_note(&project, "## From", notice);
    project.compile();
    assert_lacks(&project.read(PAGE), notice);
}
