//! Tests what whole sources are taken to say.

use super::*;

fn assess_files(files: &[(&str, &str)]) -> Vec<Validity> {
    let sources: Vec<_> = files
        .iter()
        .map(|(path, markdown)| Source::from_markdown(path, markdown))
        .collect();
    let titles: Vec<_> = sources
        .iter()
        .map(|source| source.document.title.clone().unwrap_or_default())
        .collect();
    assess(&sources, &titles, &Directory::new(&sources, &titles))
}

/// The label and the successors of the first of three records, if the first two open like this.
fn first_of(old: &str, new: &str) -> (String, Vec<usize>) {
    let record = |title: &str, opening: &str| match opening.starts_with("---") {
        true => format!("{opening}\n# {title}\n\n## Context\n\nWe need names.\n"),
        false => format!("# {title}\n\n{opening}\n\n## Context\n\nWe need names.\n"),
    };
    let validities = assess_files(&[
        ("adr/0001-hosts.md", &record("Host files", old)),
        ("adr/0002-dns.md", &record("Names, by DNS", new)),
        ("adr/0003-zones.md", &record("Zones", "")),
    ]);
    (validities[0].label(), validities[0].replaced_by.clone())
}

#[track_caller]
fn assert_old_says(openings: &[&str], label: &str, successors: &[usize]) {
    for opening in openings {
        let expected = (label.to_owned(), successors.to_vec());
        assert_eq!(first_of(opening, ""), expected, "{opening}");
    }
}

#[track_caller]
fn assert_new_says(openings: &[&str], label: &str, successors: &[usize]) {
    for opening in openings {
        let expected = (label.to_owned(), successors.to_vec());
        assert_eq!(first_of("", opening), expected, "{opening}");
    }
}

#[test]
fn a_successor_is_found_by_link_number_path_or_title() {
    let openings = [
        "## Status\n\nSuperseded by [DNS](0002-dns.md)",
        "## Status\n\nAccepted\n\nSuperceded by [2. DNS](0002-dns.md)",
        "## Status\n\n~~Accepted~~ Superseded (see ADR 2)",
        "## Status\n\nSuperseded\n\n## Notes\n\nThe files were replaced by ADR 2.",
        "Status: superseded by ADR-0002",
        "Status: Superseded by ADR [2](0002-dns.md)",
        "Status: Replaced by Names, by DNS",
        "Status: Deprecated in favour of ADR 2\nSuperseded-By: 2",
        "Superseded-By: 2",
        "Obsoleted by: 0002-dns.md",
        "---\nstatus: superseded by [the next](0002-dns.md)\n---",
        "---\nsuperseded_by: [adr2]\n---",
        "*Note:* this ADR has been superseded by [ADR 2](https://host.example/pull/9).",
        "> This document is now replaced by “Names, by DNS”.",
        "Status: Superseded by [ADR 2](https://host.example/adr/0002-dns.md)",
        "| Status | Superseded by [ADR 2](0002-dns.md) |\n|---|---|\n| Date | 2021-01-01 |",
        "Status: Ersetzt durch ADR 2",
        "Diese Entscheidung wurde durch ADR 2 abgelöst.",
    ];
    assert_old_says(&openings, "superseded", &[1]);
    assert_old_says(&["Superseded-By: 2, 3"], "superseded", &[1, 2]);
    let elsewhere = [
        "Superseded-By: 9",
        "Status: Superseded by RFC 2",
        "Status: ersetzt",
        "Status: Superseded by [ADR 2](https://host.example/other/0002-graphql.md)",
    ];
    assert_old_says(&elsewhere, "superseded", &[]);
}

#[test]
fn the_successors_word_is_enough() {
    let openings = [
        "Replaces: 1",
        "Obsoletes: ADR 3, ADR 1",
        "Supersedes: Host files",
        "Status: Accepted, supersedes ADR 1",
        "## Status\n\nAccepted\nSupersedes [1. Hosts](0001-hosts.md)",
        "## Links\n\n- Supersedes [hosts](0001-hosts.md)",
        "This decision supersedes the earlier decision in ADR 1.",
        "This ADR replaces ADRs 3 and 1.",
        "ADR 1 is hereby superseded by this record.",
        "Status: Ersetzt ADR 1",
        "Diese Entscheidung löst ADR 1 ab.",
    ];
    assert_new_says(&openings, "superseded", &[1]);
}

#[test]
fn a_named_section_is_a_part_and_an_earlier_status_is_over() {
    let of_section = "This record supersedes the section on expiry of ADR 1.";
    assert_new_says(&[of_section], "partly superseded", &[1]);
    let reopened = "Status: Accepted (was rejected in 2022, reopened in 2023)";
    assert_old_says(&[reopened], "accepted", &[]);
}

#[test]
fn a_successor_that_never_took_effect_replaces_nothing_by_its_own_word() {
    for status in ["Proposed", "Draft", "Rejected", "Withdrawn", "Entwurf"] {
        let opening = format!("Status: {status}\nReplaces: 1");
        assert_new_says(&[&opening], "", &[]);
        assert_eq!(first_of("Superseded-By: 2", &opening).0, "superseded");
    }
}

#[test]
fn a_partial_replacement_is_partial() {
    let new = [
        "This ADR in part supersedes [0001](0001-hosts.md).",
        "This ADR supersedes section 3 of ADR 1.",
        "This ADR supersedes ADR 1's naming scheme.",
        "This ADR supersedes [the names](0001-hosts.md#names).",
        "Supersedes: ADR 1 (in part)",
        "Diese Entscheidung ersetzt ADR 1 teilweise.",
    ];
    assert_new_says(&new, "partly superseded", &[1]);
    let old = [
        "2015.09.18 -- This ADR was partially superseded by ADR 2, which is simpler.",
        "Parts of this document are superseded by ADR 2.",
        "Partly superseded by: 2",
    ];
    assert_old_says(&old, "partly superseded", &[1]);
    assert_eq!(
        first_of("Status: Partly superseded", "Replaces: 1").0,
        "partly superseded"
    );
    assert_old_says(
        &["## Status\n\nAccepted\n\nAmended by ADR 2"],
        "amended",
        &[1],
    );
    assert_new_says(&["Amends: 1"], "amended", &[1]);
}

#[test]
fn negations_conditions_and_talk_of_other_things_do_not_count() {
    let new = [
        "This ADR does not supersede ADR 1.",
        "This ADR supplements rather than supersedes ADR 1.",
        "If accepted, this ADR supersedes ADR 1.",
        "This ADR would replace ADR 1.",
        "This ADR replaces the parser of ADR 1.",
        "This ADR replaces [host files](0001-hosts.md) with DNS.",
        "This decision replaces host files.",
        "The new resolver replaces ADR 1.",
        "Diese Entscheidung ersetzt ADR 1 nicht.",
        "Replaces: 1 server",
    ];
    assert_new_says(&new, "", &[]);
    let old = [
        "This API is replaced by [DNS](0002-dns.md).",
        "This ADR is not superseded by ADR 2.",
        "ADR 3 was superseded by ADR 2.",
        "We chose zones in ADR 3. This decision was superseded by ADR 2.",
        "An earlier version of this ADR was rejected.",
        "This ADR rejected the use of zones.",
        "This ADR was rejected, but later accepted.",
        "- ADR 3 (superseded by ADR 2)",
        "Deprecated since version 2.",
        "Diese Entscheidung wird durch ADR 2 nicht ersetzt.",
        "Superseded-By: none",
        "Superseded-By: <number>",
        "---\ndeprecated: false\n---",
        "Status: not rejected",
        "Status: {proposed | rejected | accepted | superseded by ADR-0002}",
        "## Summary\n\nA.\n\n## Goals\n\nB.\n\n## Options\n\nThis proposal was rejected.",
    ];
    assert_old_says(&old, "", &[]);
}

#[test]
fn a_stated_status_is_the_label() {
    let accepted = [
        "Status: Approved",
        "Status: Proposed 2020-01-01, accepted 2020-02-01",
        "Status: Accepted; option B was rejected",
        "Status: ~~Rejected~~ Accepted",
        "Status: Angenommen",
    ];
    assert_old_says(&accepted, "accepted", &[]);
    assert_old_says(
        &["---\ndeprecated: true\n---", "Status: veraltet"],
        "deprecated",
        &[],
    );
    let heading = "## This RFC was previously approved, but later **withdrawn**\n\nSee why.";
    assert_old_says(&[heading], "withdrawn", &[]);
    assert_old_says(&["Status: Rejected in favor of ADR 2"], "rejected", &[1]);
}

/// Assesses records that are numbered from 0 and have these headers.
fn series(headers: &[String]) -> Vec<Validity> {
    let files: Vec<_> = (0..)
        .zip(headers)
        .map(|(n, header)| {
            (
                format!("x/eip-{n:05}.md"),
                format!("# T{n}\n\n{header}\n\nText."),
            )
        })
        .collect();
    let files: Vec<_> = files
        .iter()
        .map(|(a, b)| (a.as_str(), b.as_str()))
        .collect();
    assess_files(&files)
}

#[test]
fn a_chain_is_followed_to_its_end() {
    let headers: Vec<_> = (1..=2000)
        .map(|next| format!("Superseded-By: EIP {next}"))
        .collect();
    let validities = series(&[headers, vec![String::new()]].concat());
    assert_eq!(validities[0].replaced_by, [1]);
    assert_eq!(validities[0].holds_now, [2000]);
}

#[test]
fn a_cycle_or_a_withdrawn_end_leaves_nothing_that_holds() {
    let holders = |headers: [&str; 3]| -> Vec<_> {
        let validities = series(&headers.map(String::from));
        validities
            .into_iter()
            .map(|validity| validity.holds_now)
            .collect()
    };
    let none: [[usize; 0]; 3] = [[]; 3];
    assert_eq!(
        holders(["Superseded-By: 1", "Superseded-By: 0", "Replaces: 2"]),
        none
    );
    assert_eq!(holders(["Superseded-By: 1", "Status: Withdrawn", ""]), none);
    assert_eq!(
        holders(["Superseded-By: 1", "Superseded-By: 0, 2", ""]),
        [vec![2], vec![2], vec![]]
    );
}
