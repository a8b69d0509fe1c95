use super::*;

/// The menus and the warnings of a project whose documents are Markdown.
fn find(files: &[(&str, &str)]) -> (String, Vec<Diagnostic>) {
    let (navigation, warnings) = Navigation::of_texts(files);
    let describe = |menu: &Menu| {
        let title = menu.title.as_deref().unwrap_or_default();
        format!("{title}: {}", outline(&menu.entries))
    };
    let menus: Vec<_> = navigation.menus.iter().map(describe).collect();
    (menus.join("\n"), warnings)
}

fn menus(files: &[(&str, &str)]) -> String {
    let (menus, warnings) = find(files);
    assert_eq!(warnings, []);
    menus
}

/// Each entry's file or else its label, with its children in brackets.
fn outline(entries: &[Entry]) -> String {
    let describe = |entry: &Entry| {
        let file = entry.file.as_ref().map(|file| file.as_str());
        let name = file.or(entry.label.as_deref()).unwrap_or("?");
        if entry.children.is_empty() {
            name.to_owned()
        } else {
            format!("{name}[{}]", outline(&entry.children))
        }
    };
    entries.iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn mkdocs_may_have_sections_tags_and_a_folder_of_its_own() {
    let configuration = "\u{feff}site_name: Ferries\r\ndocs_dir: ./manual\r\n\
        site_url: !ENV [URL, 'https://a.example']\r\n\
        nav:\r\n  - index.md\r\n  - 2024:\r\n    - Boats: a/boats.md\r\n    - Old:\r\n      - o.md\r\n\
        \x20 - Forum: https://a.example\r\n\
        markdown_extensions:\r\n  - emoji:\r\n      index: !!python/name:emoji.twemoji\r\n\
        \x20 - toc:\r\n      slugify: !!python/object/apply:slugs.slugify {kwds: {case: lower}}\r\n\
        \x20 - snippets:\r\n      base_path: !relative $config_dir\r\n";
    assert_eq!(
        menus(&[("x/mkdocs.yml", configuration), ("x/manual/index.md", "A.")]),
        "Ferries: x/manual/index.md 2024[x/manual/a/boats.md Old[x/manual/o.md]] Forum"
    );
}

#[test]
fn a_broken_file_gives_a_warning_and_no_menu() {
    for (name, text) in [
        ("mkdocs.yml", "nav:\n  - a: [b.md\n"),
        ("mkdocs.yml", "nav: a.md"),
        ("_category_.json", "{\"label\": "),
    ] {
        let (menus, warnings) = find(&[(name, text), ("a.md", "A.")]);
        assert_eq!((menus.as_str(), warnings.len()), ("", 1), "{text}");
        assert_eq!(warnings[0].file.as_deref(), Some(name));
        assert!(!warnings[0].is_error());
    }
    assert_eq!(menus(&[("mkdocs.yml", "site_name: A"), ("a.md", "A.")]), "");
}

#[test]
fn a_summary_has_parts_nesting_drafts_and_loose_chapters() {
    let summary = "# Summary\n\n[Foreword](f.md)\n[Preface](p.md)\n\n# Sailing\n\n\
        - [Boats](./boats.md#top)\n    - [Sails](big%20sails.md)\n- [Draft]()\n  - [Oars](oars.md)\n\n\
        ---\n\n## Mooring\n\n* [Ports](ports.md)\n\n[Thanks](t.md)\n";
    let menu = summary::menu(RelPath::new(""), summary).unwrap();
    assert_eq!(menu.title, None);
    assert_eq!(
        outline(&menu.entries),
        "f.md p.md Sailing[boats.md[big sails.md] Draft[oars.md]] Mooring[ports.md] t.md"
    );
}

#[test]
fn a_summary_in_prose_is_no_menu() {
    let summary = "# Summary\n\nWe met.\n\n- We chose [boats](b.md).\n- [Ports](p.md) are next.\n";
    assert_eq!(menus(&[("SUMMARY.md", summary)]), "");
}

#[test]
fn toctrees_nest_and_a_pattern_takes_what_is_left() {
    let index = "# Home\n\n```{toctree}\n:caption: Guide\n:glob:\n\nz.md\n*\n*/index\n```\n";
    let nested = "# Log\n\n```{toctree}\n:glob:\n:reversed:\n\n../a\n../index\nv*\n```\n";
    let files = [
        ("d/a.md", "A."),
        ("d/index.md", index),
        ("d/log/index.md", nested),
        ("d/log/v1.0.md", "A."),
        ("d/log/v1.1.md", "A."),
        ("d/z.md", "A."),
    ];
    assert_eq!(
        menus(&files),
        "Home: d/index.md Guide[d/z.md d/a.md d/log/index.md[d/log/v1.1.md d/log/v1.0.md]]"
    );
}

#[test]
fn a_long_ring_of_toctrees_ends_and_lists_each_document_once() {
    let texts: Vec<_> = (0..3000)
        .map(|n| {
            let next = (n + 1) % 3000;
            (format!("{n}.md"), format!("```{{toctree}}\n{next}\n```"))
        })
        .collect();
    let files: Vec<_> = texts.iter().map(|(a, b)| (&**a, &**b)).collect();
    assert_eq!(menus(&files).matches(".md").count(), 3000);
}

#[test]
fn a_sidebar_counts_if_it_is_spelled_out() {
    let with_items = |items: &str| {
        let script = format!(
            "import type {{ Config }} from 'x';\nconst sidebars: Config = {{\n  // The only one.\n  \
             main: [{items}],\n}};\nexport default sidebars;\n"
        );
        menus(&[
            ("docs/01-sail/02-boats.md", "A."),
            ("docs/a.md", "---\nid: start\n---\nA."),
            ("docs/b.md", "A."),
            ("sidebars.ts", &script),
        ])
    };
    let spelled =
        "'start', {type: 'category', label: 'Sail', items: [{Z: ['sail/boats'], A: ['b']}]}";
    assert_eq!(
        with_items(spelled),
        ": docs/a.md Sail[Z[docs/01-sail/02-boats.md] A[docs/b.md]]"
    );

    assert_eq!(with_items("'b', ...require('./more')"), "");
}

#[test]
fn pages_of_just_the_docs_stand_below_their_parent() {
    let files = [
        ("a.md", "---\ntitle: A\nparent: Boats\n---\nA."),
        (
            "b.md",
            "---\ntitle: B\nparent: Boats\nnav_order: 1\n---\nA.",
        ),
        ("boats.md", "---\ntitle: Boats\n---\nA."),
        ("aa/boats.md", "---\ntitle: Boats\nparent: Home\n---\nA."),
        ("home.md", "---\ntitle: Home\nnav_order: 2\n---\nA."),
    ];
    assert_eq!(menus(&files), ": home.md[aa/boats.md] boats.md[b.md a.md]");
    assert_eq!(menus(&[files[0], files[2]]), "");
}
