//! Discovery on small corpora, each of which has one thing to find.

use super::discover;
use crate::{corpus::Source, plan::topics::Term};

fn discovered(texts: &[&str]) -> Vec<Term> {
    let sources: Vec<_> = texts
        .iter()
        .map(|text| Source::from_markdown("a.md", text))
        .collect();
    let titles: Vec<_> = sources
        .iter()
        .map(|source| source.document.title.clone().unwrap_or_default())
        .collect();
    discover(&sources, &titles)
}

fn names(texts: &[&str]) -> Vec<String> {
    let terms = discovered(texts);
    terms.into_iter().map(|term| term.term).collect()
}

#[test]
fn broad_words_are_a_topic_only_together() {
    let text = "## The application context\n\nWe push an application context. It is in the \
                application context.\n\n## Class\n\nIt has a class. The class is in a class.";
    assert_eq!(names(&[text; 3]), ["application context"]);
}

#[test]
fn a_glossary_entry_needs_no_discussion() {
    let mention = "It is tied to a bollard.";
    let glossary = "# Glossary\n\n## Bollard\n\nA post on a quay.";
    assert_eq!(names(&[glossary, mention, mention, mention]), ["bollard"]);
    assert!(names(&[mention; 4]).is_empty());
}

#[test]
fn a_tag_or_a_definition_points_out_a_term() {
    let prose = "It is in the tide table. We have a tide table.";
    let tagged = format!("---\ntags: [tide tables]\n---\n\n{prose}");
    assert_eq!(names(&[&tagged, prose, prose]), ["tide table"]);
    let defining = format!("This is called a tide table. {prose}");
    assert_eq!(names(&[&defining, prose, prose]), ["tide table"]);
    assert!(names(&[prose; 3]).is_empty());
}

#[test]
fn the_name_of_the_project_makes_an_alias_and_no_topic() {
    let text = "## Berths\n\nIn Moorage, there is a berth. Each berth is by a berth. It is for the \
                berth. We have a berth. It is a berth.\n\n\
                ## Moorage berths\n\nIt is a Moorage berth. We have a Moorage berth. It is in \
                Moorage. We are with Moorage. It is from Moorage.";
    let terms = discovered(&[text; 3]);
    let spellings: Vec<Vec<_>> = terms.iter().map(|it| it.spellings().collect()).collect();
    assert_eq!(spellings, [["berth", "Moorage berth"]]);
}

#[test]
fn an_activity_takes_its_noun_as_an_alias() {
    let text = "## Routing\n\nIt is about routing. We do the routing. It has a route.\n\n\
                ## Coastal routes\n\nThere is a route. It is by the route.";
    let terms = discovered(&[text; 3]);
    let spellings: Vec<Vec<_>> = terms.iter().map(|it| it.spellings().collect()).collect();
    assert_eq!(spellings, [["routing", "route"]]);
}

#[test]
fn initials_in_brackets_become_an_alias() {
    let text = "We have a vessel traffic service (VTS). It is the vessel traffic service.";
    let terms = discovered(&[text; 3]);
    let spellings: Vec<Vec<_>> = terms.iter().map(|it| it.spellings().collect()).collect();
    assert_eq!(spellings, [["vessel traffic service", "VTS"]]);
}

#[test]
fn a_phrase_with_another_sense_becomes_an_exception() {
    let ships = "## Pilots\n\nWe have a pilot. The pilot is with a pilot.";
    let stove = "It has a pilot light. The pilot light is on. It is by the pilot light.";
    let terms = discovered(&[ships, ships, ships, stove]);
    assert_eq!(terms.len(), 1);
    assert_eq!(terms[0].term, "pilot");
    assert_eq!(terms[0].except, ["pilot light"]);
}

#[test]
fn chinese_and_japanese_need_no_dictionary() {
    let chinese = "## 使用灯塔\n\n这是灯塔的光。我们在灯塔中看海。每个灯塔都很高。";
    let titled = format!("# 灯塔\n\n{chinese}");
    assert_eq!(names(&[&titled, chinese, chinese]), ["灯塔"]);
    let japanese = "## コンテナを使用する\n\nコンテナは船にある。港でコンテナを見る。";
    let titled = format!("# コンテナ\n\n{japanese}");
    assert_eq!(names(&[&titled, japanese, japanese]), ["コンテナ"]);
}

#[test]
fn a_protected_source_points_out_nothing() {
    let mention = "It is tied to a bollard.";
    let glossary = "# Glossary\n\n## Bollard\n\nA post on a quay.";
    let texts = [glossary, mention, mention, mention];
    let mut sources = texts.map(|text| Source::from_markdown("a.md", text));
    let titles = ["Glossary", "", "", ""].map(String::from);
    assert_eq!(discover(&sources, &titles).len(), 1);
    sources[0].is_protected = true;
    assert!(discover(&sources, &titles).is_empty());
}
