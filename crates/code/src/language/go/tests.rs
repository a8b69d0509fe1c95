use crate::testing::{describe, graph, imports, module, used_symbols};

#[test]
fn reads_symbols() {
    let module = module(
        "port.go",
        "// Copyright 2020 Ada.

//go:build linux

// Package port moors ships.
package port

// Port is a port.
//
//go:generate stringer
type Port[T any] struct { name string }

type (
	// Mooring moors.
	Mooring interface { Moor(ship Ship) error }
	id = int
)

const Limit, spare = 3, 1

var (
	// ErrFull says so.
	ErrFull error = nil
	_ Mooring = nil
)

func (p *Port[T]) Open(name string) (bool, error) { var local int }
func close() {}
",
    );
    assert_eq!(module.doc, "Package port moors ships.");
    assert_eq!(
        describe(&module),
        [
            "+Port struct: type Port[T any] struct // Port is a port.",
            "+Mooring interface: type Mooring interface // Mooring moors.",
            "+Mooring.Moor method: Moor(ship Ship) error",
            "~id type: type id = int",
            "+Limit variable: const Limit, spare",
            "~spare variable: const spare",
            "+ErrFull variable: var ErrFull error // ErrFull says so.",
            "+Port.Open method: func (p *Port[T]) Open(name string) (bool, error)",
            "~close function: func close()",
        ]
    );
}

#[test]
fn an_import_names_a_folder_and_a_name_leads_to_its_file() {
    let graph = graph(&[
        ("go.mod", "module example.org/ferry/v2 // the ferry\n"),
        (
            "go-port/open.go",
            "package port\nfunc Open() { err := check(Berth{name: 1}); use(err) }",
        ),
        (
            "go-port/check.go",
            "package port\nfunc check() {}\ntype Berth struct{}",
        ),
        ("go-port/unused.go", "package port\nvar err, name error"),
        ("go-port/port_test.go", "package port\nfunc use() {}"),
        ("plugin/a.go", "package plugin\nfunc init() {}"),
        (
            "main.go",
            "package main\nimport (\n\"fmt\"\n\"example.org/ferry/v2/go-port\"\n\
            _ \"example.org/ferry/v2/plugin\"\n\"example.org/ferry/v2/gone\"\n)\n\
            func main() { port := port.Open() }",
        ),
    ]);
    assert_eq!(imports(&graph, "main.go"), ["go-port", "plugin"]);
    assert_eq!(
        used_symbols(&graph, "main.go"),
        ["go-port/open.go#Open", "plugin/a.go#init"]
    );
    assert_eq!(imports(&graph, "go-port/open.go"), [""; 0]);
    assert_eq!(
        used_symbols(&graph, "go-port/open.go"),
        ["go-port/check.go#Berth", "go-port/check.go#check"]
    );
}

#[test]
fn follows_several_modules_and_their_replacements() {
    let graph = graph(&[
        (
            "go.mod",
            "module example.org/a\nreplace (\n  other.org/x v1.0.0 => ./fork\n\
            example.org/c => other.org/c v1.0.0\n)\n",
        ),
        (
            "a.go",
            "package a\nimport (\"other.org/x/sub\"; \"example.org/b\"
            \"example.org/c\"; \"example.org/a/b\")\n",
        ),
        ("fork/go.mod", "module fork\n"),
        ("fork/sub/x.go", "package sub\n"),
        ("b/go.mod", "module example.org/b\n"),
        ("b/b.go", "package b\nimport \"example.org/a\"\n"),
        ("c/go.mod", "module example.org/c\n"),
        ("c/c.go", "package c\nimport \"example.org/a/b\"\n"),
    ]);
    assert_eq!(imports(&graph, "a.go"), ["b", "fork/sub"]);
    assert_eq!(imports(&graph, "b/b.go"), [""]);
    assert_eq!(imports(&graph, "c/c.go"), [""; 0]);
}
