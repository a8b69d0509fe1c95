use super::*;
use crate::testing::graph;

fn diagram_of(files: &[(String, String)]) -> Diagram {
    let pairs: Vec<(&str, &str)> = files
        .iter()
        .map(|(path, text)| (&**path, &**text))
        .collect();
    Diagram::of(&graph(&pairs), RelPath::new(""))
}

#[test]
fn shows_the_children_of_the_folder_that_holds_the_sources() {
    let graph = graph(&[
        ("src/app/__init__.py", ""),
        ("src/app/end.py", "from .graph.deep import a"),
        ("src/app/graph/deep/a.py", "from . import b"),
        ("src/app/graph/deep/b.py", ""),
        ("tests/test_end.py", "import app.end"),
    ]);
    assert_eq!(
        Diagram::of(&graph, RelPath::new("")).to_mermaid(),
        "flowchart TD\n    n0[\"#95;#95;init#95;#95;.py\"]\n    n1[\"end.py\"]\n    \
         n2[\"graph/deep/\"]\n    n1 --> n2\n"
    );
    assert_eq!(Diagram::of(&graph, RelPath::new("nowhere")).boxes, []);
}

#[test]
fn of_many_layers_it_keeps_the_order_and_drops_what_is_implied() {
    // Each module imports all later ones, and ten more have no part in that.
    let mut files: Vec<_> = (0..10)
        .map(|it| (format!("alone{it}.py"), String::new()))
        .collect();
    for layer in 10..25 {
        let imports: String = (layer + 1..25)
            .map(|it| format!("import m{it}\n"))
            .collect();
        files.push((format!("m{layer}.py"), imports));
    }
    let diagram = diagram_of(&files);
    assert!(diagram.boxes.iter().all(|it| it.label.starts_with('m')));
    assert_eq!((diagram.boxes.len(), diagram.arrows.len()), (15, 22));
    for from in 0..14 {
        assert!(
            diagram
                .arrows
                .iter()
                .any(|it| (it.from, it.to) == (from, from + 1))
        );
    }
}

#[test]
fn in_a_tangle_the_weak_way_back_goes_first() {
    let module = |own: usize| {
        let import = |other| match other > own {
            true => format!("from m{other} import a, b\n"),
            false => format!("from m{other} import a\n"),
        };
        let imports: String = (0..4).filter(|&other| other != own).map(import).collect();
        (
            format!("m{own}.py"),
            format!(
                "def a(): ...\ndef b(): ...\ndef f():\n {}",
                imports.replace('\n', "\n ")
            ),
        )
    };
    let diagram = diagram_of(&[0, 1, 2, 3].map(module));
    assert_eq!(diagram.arrows.len(), 6);
    assert!(diagram.arrows.iter().all(|arrow| arrow.from < arrow.to));
}

#[test]
fn a_label_holds_no_sign_that_mermaid_acts_on() {
    assert_eq!(escape("größe_2-a.rs"), "größe_2-a.rs");
    assert_eq!(
        escape("\"]<b>`%% #1;\n"),
        "#34;#93;#60;b#62;#96;#37;#37;#32;#35;1#59;\u{FFFD}"
    );
}
