use super::*;
use crate::testing::graph;

fn harbour() -> Graph {
    graph(&[
        ("go.mod", "module sea\n"),
        (
            "port.go",
            "// Package sea moors ships. It is small.\npackage sea\n\
            func (p Port) Moor() {}\nfunc Spare() {}\ntype Port struct{}\n",
        ),
        ("port_test.go", "package sea\nvar port Port\n"),
        (
            "cmd/main.go",
            "package main\nimport \"sea\"\nfunc main() { sea.Port{}.Moor() }\n",
        ),
    ])
}

#[test]
fn shows_everything_that_fits() {
    let graph = harbour();
    let map = Map::new(&graph, RelPath::new("")).unwrap();
    let whole = "\
port.go  (used by 1 module and 1 test)
  # Package sea moors ships.
  func Spare()
  type Port struct
    func (p Port) Moor()
cmd/main.go
  func main()
";
    assert_eq!(map.to_text(whole.len()), whole);
    assert_eq!(
        map.to_text(whole.len() - 1),
        "port.go  (used by 1 module and 1 test)\n  # Package sea moors ships.\n  type Port struct\n\
         … 1 of 2 modules; --chars or a PATH shows more\n"
    );
}

#[test]
fn never_exceeds_its_size() {
    for graph in [harbour(), graph(&[])] {
        let map = Map::new(&graph, RelPath::new("")).unwrap();
        for max_chars in 1..200 {
            let text = map.to_text(max_chars);
            assert!(
                text.chars().count() <= max_chars && text.ends_with('\n'),
                "{max_chars}: {text}"
            );
        }
    }
}

#[test]
fn a_go_package_at_the_root_is_a_dot() {
    let graph = harbour();
    let json = serde_json::to_value(Map::new(&graph, RelPath::new("cmd")).unwrap()).unwrap();
    assert_eq!(json["modules"][0]["imports"], serde_json::json!(["."]));
    assert_eq!(json["modules"][0]["uses"], serde_json::json!(["port.go"]));
}
