//! What becomes of claims, keys and tables that people have edited on one branch or on both.

use super::{
    merges::{CLAIM, PAGE, add_note, add_section_on_neaps, repository},
    repository::{Repository, SETUPS, Setup},
};
use crate::{
    harness::{Project, assert_holds, assert_in_order, assert_lacks},
    scripted_model::ScriptedModel,
};

fn delete_claim(repository: &Repository) {
    let claim = format!("{CLAIM}[^tides] [L9](../raw/tides.md#L9)\n");
    repository.replace(PAGE, &claim, "");
}

/// Both branches change the page. Ours then deletes a claim, which its record does not learn of.
fn merge_a_late_deletion(repository: &Repository) {
    repository.diverge(
        |it| {
            it.replace("raw/tides.md", "pulls", "lifts");
            it.compile_after(2);
            delete_claim(it);
        },
        add_section_on_neaps,
    );
    repository.git(&["merge", "theirs"]);
    repository.compile_after(3);
}

/// A merge of two branches that have each edited the same claim.
fn stopped_at_two_edits(setup: Setup) -> Repository {
    let repository = repository(setup);
    repository.diverge(
        |it| it.replace(PAGE, CLAIM, "Brest has a range of seven metres."),
        |it| it.replace(PAGE, CLAIM, "Expect seven metres at Brest."),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository
}

#[test]
fn two_peoples_edits_of_one_claim_hold_the_page_until_someone_decides() {
    for setup in SETUPS {
        let repository = stopped_at_two_edits(setup);
        repository
            .beleg(&["compile"])
            .exits(1)
            .says("two people's edits of one claim");
        repository.commit();
        repository.beleg(&["compile"]).exits(1);
        repository
            .beleg(&["compile", "--keep-edits", "tides"])
            .exits(0);
        assert_in_order(&repository.read(PAGE), "Brest has a range", "Expect seven");
        repository.assert_settled();
    }
}

#[test]
fn a_persons_edit_stays_when_the_other_branch_has_only_reworded_the_claim() {
    let model = ScriptedModel::honest("Worded");
    for setup in SETUPS {
        let repository = repository(setup);
        repository.diverge(
            |it| it.replace(PAGE, CLAIM, "Brest has a range of seven metres."),
            |it| _ = it.run_with(&model, &["compile"]).exits(0),
        );
        repository.git(&["merge", "theirs"]);
        repository.compile_after(3);
        let page = repository.read(PAGE);
        assert_holds(
            &page,
            "### Range\n\nBrest has a range of seven metres.[^tides]",
        );
        assert_lacks(&page, "Worded metres");
        assert_holds(&page, "Worded know");
    }
}

#[test]
fn a_persons_edit_does_not_hide_that_the_other_branch_has_changed_the_source() {
    let repository = repository(Setup::Attributes);
    repository.diverge(
        |it| it.replace(PAGE, CLAIM, "Brest has a range of seven metres."),
        |it| it.replace("raw/tides.md", "seven", "eight"),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    repository
        .beleg(&["compile"])
        .exits(1)
        .says("has changed in the source too");
    repository
        .beleg(&["compile", "--drop-edits", "tides"])
        .exits(0);
    assert_holds(&repository.read(PAGE), "eight metres");
    repository.assert_settled();
}

#[test]
fn a_deleted_claim_stays_deleted_through_a_merge() {
    for setup in SETUPS {
        let repository = repository(setup);
        repository.diverge(
            |it| {
                delete_claim(it);
                it.replace("raw/tides.md", "pulls", "lifts");
            },
            add_section_on_neaps,
        );
        repository.git(&["merge", "theirs"]);
        repository.compile_after(3);
        assert_lacks(&repository.read(PAGE), "Brest");
        assert_holds(&repository.read(PAGE), "Neaps are weak.");
    }
}

#[test]
fn a_claim_that_was_deleted_after_the_last_compile_stays_deleted_too() {
    let repository = repository(Setup::Attributes);
    merge_a_late_deletion(&repository);
    assert_lacks(&repository.read(PAGE), "Brest");
}

#[test]
fn choosing_one_of_two_edits_by_hand_ends_the_hold() {
    let repository = stopped_at_two_edits(Setup::Attributes);
    repository.beleg(&["compile"]).exits(1);
    repository.git(&["checkout", "--theirs", PAGE]).exits(0);
    repository.compile_after(3);
    assert_lacks(&repository.read(PAGE), "Brest has");
    repository.assert_settled();
}

#[test]
fn an_edited_claim_follows_its_source_although_another_branch_has_moved_that() {
    let repository = repository(Setup::Driver);
    repository.diverge(
        |it| it.replace(PAGE, CLAIM, "Expect a lot of water."),
        |it| it.replace("raw/tides.md", "# Tides\n", "# Tides\n\n\n"),
    );
    repository.git(&["merge", "theirs"]).exits(0);
    repository.compile_after(3);
    assert_holds(
        &repository.read(PAGE),
        "Expect a lot of water.[^tides] [L11]",
    );
    repository.assert_settled();
}

#[test]
fn two_edits_of_one_key_hold_a_page_that_people_wrote_too() {
    let project = Project::compiled();
    project.write("wiki/faq.md", "---\ntype: Note\nowner: nobody\n---\n");
    let repository = Repository::of(project, Setup::Driver);
    repository.diverge(
        |it| it.replace("wiki/faq.md", "nobody", "deck"),
        |it| it.replace("wiki/faq.md", "nobody", "bridge"),
    );
    repository.git(&["merge", "theirs"]).exits(1);
    let held = repository.beleg(&["compile"]).exits(1);
    held.says("--keep-edits faq.md");
    let kept = repository.beleg(&["compile", "--keep-edits", "faq.md"]);
    kept.exits(0);
    repository.assert_settled();
}

#[test]
fn blocks_that_both_branches_have_gained_beside_an_edit_stand_once() {
    for setup in SETUPS {
        let repository = repository(setup);
        let grow = |it: &Repository| {
            add_section_on_neaps(it);
            it.write("wiki/terms.yaml", "terms: [moon]\n");
        };
        let grow_and_edit = |it: &Repository| {
            it.replace(PAGE, CLAIM, "Expect a lot of water.");
            grow(it);
        };
        repository.branch("theirs", 1, grow);
        repository.branch("ours", 1, grow_and_edit);
        repository.git(&["merge", "theirs"]);
        repository.compile_after(3);
        for text in ["### Neaps", "Neaps are weak.", "## See also", "(moon.md)"] {
            assert_eq!(repository.read(PAGE).matches(text).count(), 1, "{text}");
        }
        repository.assert_settled();
    }
}

#[test]
fn rows_that_both_branches_have_added_join_in_one_table() {
    let project = Project::compiled();
    add_note(&project, "### Range", "| Port |\n|---|\n| Brest |");
    let repository = Repository::of(project, Setup::Driver);
    repository.diverge(
        |it| it.replace(PAGE, "| Brest |", "| Brest |\n| Cork |"),
        |it| it.replace(PAGE, "| Brest |", "| Brest |\n| Vigo |"),
    );
    repository.git(&["merge", "theirs"]);
    repository.compile_after(3);
    let table = "| Brest |\n| Cork |\n| Vigo |\n\n### Range";
    assert_holds(&repository.read(PAGE), table);
}

#[test]
fn an_edit_whose_passage_the_other_branch_has_removed_becomes_a_note() {
    for setup in SETUPS {
        let repository = repository(setup);
        repository.diverge(
            |it| it.replace(PAGE, CLAIM, "Expect a lot of water."),
            |it| it.replace("raw/tides.md", "The range at Brest is seven metres.", ""),
        );
        repository.git(&["merge", "theirs"]).exits(1);
        let run = repository.beleg(&["compile"]).exits(0);
        run.says("so the edit stays as a note");
        assert_holds(&repository.read(PAGE), "\nExpect a lot of water.\n");
        repository.assert_settled();
    }
}

#[test]
fn taking_one_side_before_the_compile_does_not_decide_between_two_edits() {
    let repository = stopped_at_two_edits(Setup::Attributes);
    repository.git(&["checkout", "--ours", "wiki"]).exits(0);
    repository.beleg(&["compile"]).exits(1);
    assert_in_order(&repository.read(PAGE), "Brest has a range", "Expect seven");
}

#[test]
fn a_deleted_claim_stays_deleted_although_its_passage_has_changed_and_come_back() {
    let repository = repository(Setup::Attributes);
    for (old, new) in [("seven", "eight"), ("eight", "seven")] {
        repository.replace("raw/tides.md", old, new);
        repository.compile_after(0);
    }
    repository.commit();
    merge_a_late_deletion(&repository);
    assert_lacks(&repository.read(PAGE), "Brest");
}
