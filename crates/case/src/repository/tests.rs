//! Which files are listed, and which paths are refused.

use super::*;
use crate::scratch::Scratch;

#[test]
fn lists_what_may_be_seen_without_git() {
    let names = [
        "b.rs",
        "a/z.rs",
        "a.log",
        ".github/ci.yml",
        ".beleg/x",
        "sub/.git/config",
        "a/secret",
    ];
    let scratch = Scratch::with(&names.map(|name| (name, "")));
    scratch.write(".gitignore", "*.log");
    assert_eq!(
        scratch.open("").files(),
        [".github/ci.yml", ".gitignore", "a/z.rs", "b.rs"]
    );
}

#[test]
fn ignore_files_above_the_root_count_only_in_a_work_tree() {
    let scratch = Scratch::with(&[(".gitignore", "*.log"), ("app/a.log", ""), ("app/a.rs", "")]);
    assert_eq!(scratch.open("app").files(), ["a.log", "a.rs"]);
    scratch.git(&["init"]);
    assert_eq!(scratch.open("app").files(), ["a.rs"]);
}

#[test]
fn a_root_must_be_a_folder() {
    let scratch = Scratch::with(&[("file", "")]);
    for name in ["file", "missing"] {
        assert!(Repository::open(scratch.root().join(name), Box::new(|_| false)).is_err());
    }
}

#[test]
fn refuses_by_spelling() {
    let scratch = Scratch::with(&[("a/b.rs", ""), (".git/config", ""), ("secret.pem", "")]);
    let absolute = scratch.root().join("a/b.rs");
    for (path, refusal) in [
        (absolute.to_str().unwrap(), Refusal::Absolute),
        ("a/../a/b.rs", Refusal::ParentFolder),
        ("./.git/config", Refusal::Internal),
        (".GIT/config", Refusal::Internal),
        ("a/.beleg/case", Refusal::Internal),
        ("secret.pem", Refusal::Protected),
        ("a", Refusal::NotAFile),
        ("", Refusal::NotAFile),
        ("a/c.rs", Refusal::Missing),
        ("a/b.rs/c", Refusal::Missing),
        ("a\0", Refusal::Unreadable(io::ErrorKind::InvalidInput)),
    ] {
        assert_eq!(scratch.open("").read(path), Err(refusal), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn judges_a_symlink_by_where_it_leads() {
    let names = [
        "outside",
        "app/.git/config",
        "app/.beleg/case",
        "app/secret.pem",
        "app/a.rs",
    ];
    let scratch = Scratch::with(&names.map(|name| (name, "text")));
    let links = [
        ("up", ".."),
        ("git", ".git"),
        ("b", ".beleg"),
        ("key", "secret.pem"),
        ("same", "a.rs"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, scratch.root().join("app").join(link)).unwrap();
    }
    let repository = scratch.open("app");
    assert_eq!(repository.read("up/outside"), Err(Refusal::LeadsOutside));
    assert_eq!(repository.read("git/config"), Err(Refusal::Internal));
    assert_eq!(repository.read("b/case"), Err(Refusal::Internal));
    assert_eq!(repository.read("key"), Err(Refusal::Protected));
    assert_eq!(repository.text("same").unwrap(), "text");
    assert_eq!(repository.files(), ["a.rs"]);
}

#[cfg(unix)]
#[test]
fn never_opens_a_fifo() {
    let scratch = Scratch::with(&[]);
    let made = std::process::Command::new("mkfifo")
        .arg(scratch.root().join("pipe"))
        .status();
    assert!(made.unwrap().success());
    assert_eq!(scratch.open("").read("pipe"), Err(Refusal::NotAFile));
    assert!(scratch.open("").files().is_empty());
}

#[test]
fn gives_a_note_for_what_is_no_text() {
    let scratch = Scratch::with(&[("image", "PNG\0")]);
    scratch.write("dump", "x".repeat(MAX_FILE_BYTES as usize + 1));
    scratch.write("latin", b"Gr\xF6sse");
    let repository = scratch.open("");
    assert_eq!(
        repository.read("image").unwrap().to_string(),
        "a binary file of 4 bytes"
    );
    assert_eq!(
        repository.read("dump"),
        Ok(Content::Huge {
            bytes: MAX_FILE_BYTES + 1
        })
    );
    assert_eq!(repository.text("latin").unwrap(), "Gr\u{FFFD}sse");
}
