use super::*;

/// The sources in order, with the name of the group wherever that changes.
fn order(files: &[(&str, &str)]) -> String {
    let markdown = files.iter().filter(|(path, _)| path.ends_with(".md"));
    let mut sources: Vec<_> = markdown
        .map(|(path, text)| Source::from_markdown(path, text))
        .filter(|source| !source.document.sections.is_empty())
        .collect();
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    let order = ReadingOrder::new(&sources, &Navigation::of_texts(files).0);
    let mut words = Vec::new();
    for run in order.places.chunk_by(|a, b| a.group == b.group) {
        words.push(match &order.groups[run[0].group].name {
            GroupName::Given(trail) => format!("[{}]", trail.join(">")),
            GroupName::Folder(folder) => format!("[{folder}/]"),
        });
        words.extend(run.iter().map(|it| sources[it.source].path.stem().into()));
    }
    words.join(" ")
}

fn order_of_paths(paths: &[&str]) -> String {
    order(&Vec::from_iter(paths.iter().map(|path| (*path, "Text."))))
}

#[test]
fn without_navigation_the_readme_leads_and_numbers_count() {
    assert_eq!(
        order_of_paths(&[
            "CHANGES.md",
            "README.md",
            "a/b/x.md",
            "a/index.md",
            "a/pep-10.md",
            "a/pep-8.md",
            "a/z.md",
            "c/10-end.md",
            "c/2-middle/x.md",
            "c/1-start.md",
        ]),
        "[/] README CHANGES [a/] index pep-8 pep-10 z [a/b/] x \
         [c/] 1-start [c/2-middle/] x [c/] 10-end"
    );
}

#[test]
fn positions_order_files_and_folders_together() {
    let files = [
        ("d/a.md", "Text."),
        ("d/b.md", "---\nsidebar_position: 10\n---\nText."),
        ("d/c.md", "---\nsidebar_position: 1.5\n---\nText."),
        (
            "d/x/_category_.json",
            r#"{"label": "Boats", "position": 3}"#,
        ),
        ("d/x/oars.md", "Text."),
        ("d/y/_index.md", "+++\ntitle = 'Ports'\nweight = 2\n+++\n"),
        ("d/y/kiel.md", "Text."),
    ];
    assert_eq!(order(&files), "[d/] c [Ports] kiel [Boats] oars [d/] b a");
}

#[test]
fn a_menu_stands_between_the_readme_and_what_it_leaves_out() {
    let nav = "site_name: Ferries\nnav:\n- z.md\n- Gone: [gone.md]\n\
        - Guide:\n  - y.md\n  - More: [x.md, z.md]\n  - w.md\n- News: v.md\n";
    let mut files = vec![("mkdocs.yml", nav), ("README.md", "A."), ("b/u.md", "A.")];
    let paths = ["a", "v", "w", "x", "y", "z"].map(|stem| format!("docs/{stem}.md"));
    files.extend(paths.iter().map(|path| (path.as_str(), "Text.")));
    assert_eq!(
        order(&files),
        "[/] README [Ferries] z [Guide] y [Guide>More] x [Guide] w [News] v [b/] u [docs/] a"
    );
}

#[test]
fn sources_outside_the_project_have_a_place_too() {
    assert_eq!(
        order_of_paths(&["../../n/b.md", "../a.md", "c.md"]),
        "[/] c [../] a [../../n/] b"
    );
}
