use std::collections::{BTreeMap, BTreeSet};

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    Graph,
    testing::{self, module},
};

/// For each grammar, a head and some definitions that may stand in any order.
const SAMPLES: [(&str, &str, &[&str]); 7] = [
    (
        "a.rs",
        "//! Doc.\nuse b::{c, d as e};\n",
        &[
            "/// Öffnet.\npub struct A;\n",
            "impl B for A { fn f() {} }\n",
            "impl C for A { fn f() {} }\n",
        ],
    ),
    (
        "a.py",
        "'''Doc.'''\nfrom . import b\n",
        &[
            "def f(a):\n    '''Öffnet.\n\n    More.'''\n",
            "def f(b): ...\n",
            "class A:\n    x = 1\n",
        ],
    ),
    (
        "a.ts",
        "import b from './b';\n",
        &[
            "/** Öffnet. */\nexport interface A { f(): void }\n",
            "export interface A { g(): void }\n",
            "export const A = 1;\n",
        ],
    ),
    (
        "a.go",
        "// Doc.\npackage a\nimport \"b\"\n",
        &[
            "func init() { a() }\n",
            "// Öffnet.\nfunc init() { b() }\n",
            "type A struct{}\n",
        ],
    ),
    (
        "A.java",
        "package a;\nimport b.*;\n",
        &[
            "class A { void f() {} void f(int a) {} }\n",
            "/** Öffnet. */\nenum B {}\n",
        ],
    ),
    (
        "a.c",
        "#include \"b.h\"\n",
        &[
            "#define A(x) \\\n  x\n",
            "/* Öffnet. */\nint f(void) {}\n",
            "struct f { int a; };\n",
        ],
    ),
    (
        "a.cpp",
        "#include <b>\n#define C\n",
        &[
            "int f(int a) {}\n",
            "// Öffnet.\nint f(char a) {}\n",
            "class X_API A { A(); };\n",
        ],
    ),
];

#[test]
fn a_name_keeps_its_text_when_the_code_moves() {
    for (path, head, parts) in SAMPLES {
        let texts_by_name = |text: String| {
            let symbols = module(path, &text).symbols;
            let count = symbols.len();
            let texts: BTreeMap<_, _> = symbols
                .into_iter()
                .map(|it| (it.name, text[it.bytes].to_owned()))
                .collect();
            assert!(
                count >= parts.len() && texts.len() == count,
                "{path}: {texts:?}"
            );
            texts
        };
        let reversed: String = parts
            .iter()
            .rev()
            .map(|part| format!("\n\n{part}"))
            .collect();
        assert_eq!(
            texts_by_name(head.to_owned() + &parts.concat()),
            texts_by_name(head.to_owned() + &reversed)
        );
    }
}

#[test]
fn marks_and_line_ends_make_no_difference() {
    for (path, head, parts) in SAMPLES {
        let clean = head.to_owned() + &parts.concat();
        let saved_on_windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        assert_eq!(module(path, &saved_on_windows), module(path, &clean));
    }
}

#[test]
fn spaces_at_the_ends_of_lines_change_no_symbol() {
    for (path, head, parts) in SAMPLES {
        let clean = head.to_owned() + &parts.concat();
        let described = |text: &str| testing::describe(&module(path, text));
        assert_eq!(described(&clean.replace('\n', "  \n")), described(&clean));
    }
}

#[test]
fn a_module_can_be_cached() {
    for (path, head, parts) in SAMPLES {
        let module = module(path, &(head.to_owned() + &parts.concat()));
        let stored = postcard::to_stdvec(&module).unwrap();
        assert_eq!(postcard::from_bytes::<Module>(&stored).unwrap(), module);
    }
}

#[test]
fn a_file_that_does_not_parse_gives_what_can_be_read() {
    for (path, text) in [
        (
            "a.py",
            "import b\ndef before(): ...\ndef broken(:\n  pass\ndef after(): ...\n",
        ),
        (
            "a.rs",
            "use b;\nfn before() {}\nfn broken( {}\nfn after() {}\n",
        ),
        (
            "a.ts",
            "import 'b';\nfunction before() {}\nlet sum = (1 +);\nfunction after() {}\n",
        ),
        (
            "a.go",
            "package a; import \"b\"\nfunc before() {}\nfunc broken() { x := }\nfunc after() {}\n",
        ),
        (
            "a.c",
            "#include <b>\nint before() {}\nint = ;\nint after() {}\n",
        ),
    ] {
        let module = Module::read(path, text).unwrap();
        assert_eq!(module.first_bad_line, Some(3), "{path}");
        assert_eq!(module.imports.len(), 1, "{path}");
        assert!(
            module
                .symbol("before")
                .and(module.symbol("after"))
                .is_some(),
            "{path}"
        );
    }
}

#[test]
fn a_licence_is_never_a_doc_comment() {
    for header in [
        "// SPDX-License-Identifier: MIT",
        "/*! ferry\n * Copyright(c) 2020 Ada\n * MIT Licensed\n */",
        "/**\n * @license\n * Some Company\n */",
        "// Use of this code is governed by a BSD-style\n// license in the LICENSE file.",
        "/* This file is part of Ferry.\n\n   It is free software.\n\n   See the License. */",
    ] {
        let module = module("a.js", &format!("{header}\nfunction f() {{}}"));
        assert_eq!(
            (&*module.doc, &*module.symbols[0].doc),
            ("", ""),
            "{header}"
        );
    }
    let about_licences = "// Checks a user's license key.\n\nfunction f() {}";
    assert_eq!(
        module("a.js", about_licences).doc,
        "Checks a user's license key."
    );
}

#[test]
fn a_comment_documents_only_what_directly_follows_it() {
    let text =
        "let a; // About a.\nlet b;\n// Apart.\n\nlet c;\n// About d,\n//   indented.\nlet d;";
    let docs: Vec<_> = module("a.js", text)
        .symbols
        .into_iter()
        .map(|it| it.doc)
        .collect();
    assert_eq!(docs, ["", "", "", "About d,\n  indented."]);
}

#[test]
fn a_remark_at_the_top_does_not_describe_the_file() {
    for header in ["// TODO: Split this file.\n", "// This must load first."] {
        assert_eq!(module("a.js", &format!("{header}\nimport 'b';")).doc, "");
    }
}

#[test]
fn finds_the_first_sentence() {
    for (doc, sentence) in [
        (
            "Opens a port, e.g. for\nships. It waits.",
            "Opens a port, e.g. for ships.",
        ),
        ("Ports\n=====\n\nAll about them\n\nMore.", "All about them"),
        (
            "Makes a {@link Port} of <b>any</b> size\n@param size",
            "Makes a Port of any size",
        ),
        ("@internal", ""),
    ] {
        assert_eq!(first_sentence(doc), sentence);
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    const DEPTH: usize = 5_000;
    let nested = |open: &str, close: &str| open.repeat(DEPTH) + &close.repeat(DEPTH);
    for (path, text) in [
        (
            "a.rs",
            format!("fn first() {{}} {}", nested("mod a { use super::*; ", "}")),
        ),
        (
            "a.rs",
            format!("fn first() {{}} use {};", nested("a::{", "}")),
        ),
        ("a.rs", format!("fn first() {{}} {}", nested("m! {", "}"))),
        (
            "a.py",
            format!("def first(): ...\n__all__ = {}", nested("[", "]")),
        ),
        (
            "a.ts",
            format!("let first; {}", nested("namespace a {", "}")),
        ),
        (
            "a.js",
            format!("let first, {} = a{};", nested("[", "]"), ".b".repeat(DEPTH)),
        ),
        (
            "a.go",
            format!("package a\nvar first {}int\n", "[]".repeat(DEPTH)),
        ),
        (
            "A.java",
            format!("class first {{}} {}", nested("class A {", "}")),
        ),
        (
            "a.cpp",
            format!("int first; {}", nested("namespace a { struct B {", "};}")),
        ),
    ] {
        let graph = Graph::read(&testing::files(&[(path, &text)]));
        let symbols = &graph.files()[0].module.symbols;
        assert_eq!(symbols[0].name, "first", "{path}");
        assert!(
            symbols.len() < 100 && symbols.iter().all(|it| it.signature.len() < 300),
            "{path}"
        );
    }
}

/// Pieces of all the samples, so that random texts come near to valid code.
fn pieces() -> Vec<&'static str> {
    let texts = SAMPLES
        .iter()
        .flat_map(|(_, head, parts)| parts.iter().chain([head]));
    texts
        .flat_map(|text| text.split_inclusive([' ', '\n', '(', '{']).chain([*text]))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_unique_names_and_true_ranges(
        pieces in prop::collection::vec(prop::sample::select(pieces()), 0..30),
    ) {
        let text = pieces.concat();
        let graph = Graph::read(&testing::files(&SAMPLES.map(|(path, ..)| (path, text.as_str()))));
        for file in graph.files() {
            let mut names = BTreeSet::new();
            for symbol in &file.module.symbols {
                prop_assert!(names.insert(&symbol.name));
                prop_assert!(text.get(symbol.bytes.clone()).is_some());
                let lines = symbol.first_line..=symbol.last_line;
                prop_assert!(lines.contains(&symbol.line), "{symbol:?}");
                prop_assert!(!symbol.signature.contains('\n') && !symbol.name.contains('\n'));
            }
        }
    }
}
