//! Inputs that are valid, and easy to get wrong.

use crate::harness::{Project, assert_holds, assert_lacks, string};

#[test]
fn all_chinese_file_names() {
    let project = Project::with(&[
        ("潮汐.md", "月球每天两次牵引海水。"),
        ("季风.txt", "季风随着季节改变方向。"),
    ]);
    project.compile();
    assert_eq!(project.page_names(), ["季风.md", "潮汐.md"]);
    project
        .run(&["check"])
        .exits(0)
        .says("2 citations: 0 errors, 0 warnings");
}

#[test]
fn the_same_file_name_in_two_folders() {
    let project = Project::with(&[
        (
            "a/cd.md",
            "# cd\n\nChanges the working directory of the shell.",
        ),
        (
            "b/cd.md",
            "# cd\n\nShows or changes the current drive's folder.",
        ),
        ("a/plan.md", "We paint the boat in spring."),
        ("b/plan.md", "We raise the prices in autumn."),
    ]);
    project.compile();
    assert_eq!(project.page_names(), ["cd.md", "plan-a.md", "plan-b.md"]);
    project
        .run(&["check"])
        .exits(0)
        .says("4 citations: 0 errors, 0 warnings");
}

#[test]
fn the_last_paragraph_of_three_megabytes_is_cited() {
    let filler = "The sea was calm and the crew was well. ".repeat(24);
    let mut text = String::new();
    for number in 0..3100 {
        text += &format!("Entry {number} of the journal follows here. {filler}\n\n");
    }
    text += "At last we sighted the lighthouse of Ouessant.\n";
    assert!(text.len() > 3_000_000);

    let project = Project::with(&[("journal.txt", &text)]);
    project.compile();
    assert_holds(
        &project.read("wiki/journal.md"),
        "L6201)\n\n[^journal]: Journal\n",
    );
    project
        .run(&["search", "Ouessant"])
        .exits(0)
        .says("At last we sighted");
}

#[test]
fn a_corrected_source_leaves_no_old_wording() {
    let project = Project::compiled();
    project.write("wiki/terms.yaml", "terms: [range]\n");
    project.compile();
    project.replace("raw/tides.md", "seven metres", "eight metres");
    project.compile();
    for text in project.wiki().values() {
        assert_lacks(text, "seven");
    }
    assert_holds(&project.read("wiki/range.md"), "eight metres");
    project
        .run(&["search", "seven"])
        .exits(0)
        .says("No page matches");
}

#[test]
fn titles_that_look_alike_or_are_reserved_each_get_a_page() {
    let titles = ["C", "C++", "C#", "$", "Log", "Index", "CON"];
    let project = Project::empty();
    for (number, title) in titles.iter().enumerate() {
        let text = format!("# {title}\n\nThis document has the number {number}.\n");
        project.write(&format!("raw/file{number}.md"), text);
    }
    project.compile();

    let pages = project.pages();
    assert_eq!(project.page_names().len(), titles.len());
    assert!(pages.contains_key("c.md"));
    assert!(!pages.contains_key("con.md"), "Windows reserves that name");
    project
        .run(&["check"])
        .exits(0)
        .says("7 citations: 0 errors, 0 warnings");
    for title in titles {
        let found = project.run(&["search", "--json", title]).json();
        assert_holds(string(&found["hits"][0]["title"]), title);
    }
}

#[cfg(unix)]
#[test]
fn markup_in_titles_and_paths_stays_text() {
    let title = "\"Q\": [a](b) <script>alert(1)</script> at 09:30 # `x";
    let file_name = "it's [a]: \"b\" (c) <script> #1 `%20 10:15.txt";
    let source = format!("{title}\n===\n\nNever write <img src=x onerror=y> or [^1] here.\n");
    let project = Project::with(&[(file_name, &source)]);
    project.compile();

    for (name, text) in project.wiki() {
        if !name.ends_with(".md") {
            continue;
        }
        // Markup does no harm in the frontmatter, nor in the code span that holds the file's name.
        let body = text.rsplit("\n---\n").next().unwrap();
        let outside_code: String = body.split("``").step_by(2).collect();
        for markup in ["<script", "<img", "[a](b)"] {
            assert_lacks(&outside_code, markup);
        }
    }
    project
        .run(&["check"])
        .exits(0)
        .says("1 citation: 0 errors, 0 warnings");
    let found = project.run(&["search", "--json", "onerror"]).json();
    assert_eq!(found["hits"][0]["title"], title);
    project.remove(".beleg");
    project.run(&["compile", "--check"]).exits(0);
}
