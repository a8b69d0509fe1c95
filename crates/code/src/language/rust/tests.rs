use crate::{
    Purpose,
    testing::{describe, file, graph, imports, module, used_symbols},
};

#[test]
fn reads_symbols() {
    let module = module(
        "port.rs",
        r#"// Copyright 2020 Ada
//! Ports.
//!
//! And ships.

/// A port.
#[derive(Debug)]
pub struct Port<T>(T);
// No doc comment.
pub(crate) const LIMIT: usize = 3;
impl Port<u8> {
    pub fn open(
        name: &str,
    ) -> Self { fn inner() {} }
    fn close(self) {}
}
impl fmt::Display for Berth { fn fmt(&self) {} }
impl fmt::Debug for Berth { fn fmt(&self) {} }
pub trait Moor { fn moor(&self); }
#[cfg(unix)] fn tide() {}
#[cfg(not(unix))] fn tide() {}
pub mod deck { pub enum Side { Left } }
#[macro_export] macro_rules! sail { () => {} }
bitflags! {
    /// Flags.
    #[derive(Debug)]
    pub struct Flags: u8 { const A = 1; }
}
thread_local!(static DEPTH: u8 = 0;);
#[cfg(test)] mod tests { fn opens() {} }
"#,
    );
    assert_eq!(module.doc, "Ports.\n\nAnd ships.");
    assert_eq!(
        describe(&module),
        [
            "+Port struct: pub struct Port<T> // A port.",
            "~LIMIT variable: pub(crate) const LIMIT: usize",
            "+Port.open method: pub fn open(name: &str) -> Self",
            "-Port.close method: fn close(self)",
            "+Berth(Display) impl: impl fmt::Display for Berth",
            "+Berth.fmt(Display) method: fn fmt(&self)",
            "+Berth(Debug) impl: impl fmt::Debug for Berth",
            "+Berth.fmt(Debug) method: fn fmt(&self)",
            "+Moor interface: pub trait Moor",
            "+Moor.moor method: fn moor(&self)",
            "-tide(cfg(unix)) function: fn tide()",
            "-tide(cfg(not(unix))) function: fn tide()",
            "+deck module: pub mod deck",
            "+deck.Side enum: pub enum Side",
            "+sail macro: macro_rules! sail",
            "+Flags struct: pub struct Flags: u8 // Flags.",
            "-DEPTH variable: static DEPTH: u8",
        ]
    );
}

const PACKAGE: (&str, &str) = (
    "Cargo.toml",
    "[package]\nname = 'sea-ferry'\nedition = '2021'",
);

#[test]
fn follows_modules_and_reexports() {
    let graph = graph(&[
        PACKAGE,
        (
            "src/lib.rs",
            "mod port; mod r#type; #[path = \"odd/name.rs\"] mod tide; mod outer { pub mod inner; }
             cfg_if! { if #[cfg(unix)] { mod unix; pub use unix::*; } }
             pub use port::{Port as Harbour, berth::{self, *}}; pub use r#type::r#type;",
        ),
        (
            "src/port.rs",
            "pub mod berth; pub struct Port; fn hidden() {}",
        ),
        (
            "src/port/berth.rs",
            "use super::*; pub fn moor(_: Port) { vec![crate::tide::high()]; }",
        ),
        ("src/odd/name.rs", "mod beside; pub fn high() {}"),
        ("src/odd/beside.rs", ""),
        (
            "src/outer/inner.rs",
            "use std::fmt; use self::super::super::Harbour;",
        ),
        ("src/type.rs", "pub fn r#type() {}"),
        ("src/unix.rs", "pub fn signal() {} fn private() {}"),
        (
            "tests/all.rs",
            "use sea_ferry::{Harbour, moor, signal, private, r#type};",
        ),
    ]);
    assert_eq!(imports(&graph, "tests/all.rs"), ["src/lib.rs"]);
    assert_eq!(
        used_symbols(&graph, "tests/all.rs"),
        [
            "src/port.rs#Port",
            "src/port/berth.rs#moor",
            "src/type.rs#type",
            "src/unix.rs#signal"
        ]
    );
    assert_eq!(
        used_symbols(&graph, "src/port/berth.rs"),
        ["src/odd/name.rs#high", "src/port.rs#Port"]
    );
    assert_eq!(
        used_symbols(&graph, "src/outer/inner.rs"),
        ["src/port.rs#Port"]
    );
    assert_eq!(
        file(&graph, "src/odd/beside.rs").name,
        "sea_ferry::tide::beside"
    );
    // Declaring a module is no use of it.
    assert_eq!(imports(&graph, "src/odd/name.rs"), ["src/odd/beside.rs"]);
    assert!(file(&graph, "src/odd/name.rs").uses.is_empty());
}

#[test]
fn knows_the_crates_of_a_workspace_by_their_local_names() {
    let package =
        |name: &str, rest: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}");
    let dependencies = "[dependencies]\nshared.workspace = true\nlog = '1'\n\
        [target.'cfg(unix)'.dev-dependencies]\nold-name = { package = 'b', path = '../b' }";
    let graph = graph(&[
        (
            "Cargo.toml",
            "[workspace.dependencies]\nshared = { path = 'a' }",
        ),
        (
            "a/Cargo.toml",
            &package("shared", "[lib]\nname = 'common'\npath = 'root.rs'"),
        ),
        ("a/root.rs", "pub fn one() {}"),
        ("b/Cargo.toml", &package("b", "")),
        ("b/src/lib.rs", "mod macros; pub fn two() {}"),
        (
            "b/src/macros.rs",
            "#[macro_export] macro_rules! three { () => {} }",
        ),
        ("log/Cargo.toml", &package("log", "")),
        ("log/src/lib.rs", "pub fn info() {}"),
        ("app/Cargo.toml", &package("app", dependencies)),
        (
            "app/src/main.rs",
            "use common::one; fn main() { ::old_name::two(); old_name::three!(); log::info(); }",
        ),
    ]);
    // The dependency `log` comes from the registry, though the project has a crate of that name.
    assert_eq!(
        used_symbols(&graph, "app/src/main.rs"),
        ["a/root.rs#one", "b/src/lib.rs#two", "b/src/macros.rs#three"]
    );
}

#[test]
fn a_use_of_2015_starts_at_the_root() {
    let graph = graph(&[
        ("Cargo.toml", "[package]\nname = 'old'"),
        ("src/lib.rs", "mod a; mod b;"),
        ("src/a.rs", "use b::B;"),
        ("src/b.rs", "pub struct B;"),
    ]);
    assert_eq!(used_symbols(&graph, "src/a.rs"), ["src/b.rs#B"]);
}

#[test]
fn keeps_what_only_tests_use_apart() {
    let graph = graph(&[
        PACKAGE,
        ("src/lib.rs", "mod a; mod b; #[cfg(test)] mod scratch;"),
        ("src/a.rs", "#[cfg(test)] mod tests { use crate::b::B; }"),
        ("src/b.rs", "pub struct B;"),
        ("src/scratch.rs", "use crate::b::B;"),
    ]);
    assert_eq!(file(&graph, "src/scratch.rs").purpose, Purpose::Test);
    assert!(file(&graph, "src/a.rs").uses.is_empty());
    let tests: Vec<_> = file(&graph, "src/b.rs").tests.iter().collect();
    assert_eq!(tests, ["src/a.rs", "src/scratch.rs"]);
}

#[test]
fn cycles_of_globs_and_of_modules_end() {
    let graph = graph(&[
        (
            "lib.rs",
            "pub mod a; pub mod b; #[path = \"lib.rs\"] mod again; use a::Missing;",
        ),
        (
            "a.rs",
            "pub use crate::b::*; pub use self::X as Y; pub use self::Y as X;",
        ),
        ("b.rs", "pub use crate::a::*;"),
    ]);
    assert_eq!(imports(&graph, "b.rs"), ["a.rs"]);
    assert_eq!(used_symbols(&graph, "lib.rs"), [""; 0]);
}
