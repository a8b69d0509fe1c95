//! What each tool shows, and what none of them may reach.

use super::{history::history, patch, search::search};
use crate::{journal::Edit, repository::Repository, scratch::Scratch};

const CART: &str = "class Cart:\n    def total(self):\n        return sum(self.prices[1:])\n";

fn read(repository: &Repository, path: &str, line: u32) -> String {
    super::read::read(repository, path, line).text
}

fn outline_of(repository: &Repository, path: &str) -> String {
    super::read::outline(repository, path).text
}

fn edit(path: &str, old: &str, new: &str) -> Edit {
    Edit {
        path: path.into(),
        old: old.into(),
        new: new.into(),
    }
}

#[cfg(unix)]
#[test]
fn no_tool_reaches_outside_into_git_or_what_is_protected() {
    let scratch = Scratch::with(&[("outside.txt", "swordfish")]);
    scratch.commit(
        "Add all",
        &[("repo/secret.txt", "swordfish"), ("repo/a.txt", "plain")],
    );
    scratch.commit(
        "Change all",
        &[
            ("repo/secret.txt", "swordfish 2"),
            ("outside.txt", "swordfish 2"),
        ],
    );
    scratch.write("repo/.git/config", "swordfish");
    for (link, target) in [("out", ".."), ("hidden", "secret.txt")] {
        std::os::unix::fs::symlink(target, scratch.root().join("repo").join(link)).unwrap();
    }
    let repository = scratch.open("repo");
    let absolute = scratch.root().join("outside.txt");
    for path in [
        "../outside.txt",
        absolute.to_str().unwrap(),
        "out/outside.txt",
        "out",
        "hidden",
        "secret.txt",
        ".git/config",
        ":/",
        "*",
    ] {
        let texts = [
            read(&repository, path, 1),
            outline_of(&repository, path),
            history(&repository, path),
            search(&repository, "sword", path),
        ];
        assert!(!texts.concat().contains("swordfish"), "{path}");
        assert!(patch::apply(&repository, &[edit(path, "swordfish", "")]).is_err());
    }
    assert!(search(&repository, "sword|secret", "").starts_with("Nothing matches"));
    assert!(patch::apply(&repository, &[edit("out/new.txt", "", "x")]).is_err());
}

#[test]
fn history_shows_a_files_diffs_and_takes_no_option() {
    let scratch = Scratch::with(&[]);
    scratch.commit("Start", &[("cart.py", CART), ("secret.txt", "old")]);
    scratch.commit(
        "Skip nothing",
        &[
            ("cart.py", &CART.replace("[1:]", "")),
            ("secret.txt", "swordfish"),
        ],
    );
    let repository = scratch.open("");
    let text = history(&repository, "cart.py");
    assert!(text.contains("Skip nothing"), "{text}");
    assert!(
        text.contains("-        return sum(self.prices[1:])"),
        "{text}"
    );
    assert!(!history(&repository, "").contains("swordfish"));
    assert!(history(&repository, "--output=leak").starts_with("No commit"));
    assert!(!scratch.root().join("leak").exists());
}

#[test]
fn a_search_is_plain_text_first_and_puts_source_before_tests() {
    let scratch = Scratch::with(&[("a_test.py", "Cart().total()\n"), ("shop/cart.py", CART)]);
    let repository = scratch.open("");
    assert!(
        search(&repository, "prices[1:]", "")
            .contains("2- def total(self):\n3 (in Cart.total): return sum(")
    );
    let both = search(&repository, r"total\((self)?\)", "");
    assert!(both.starts_with("Lines: 2. Files: 2."), "{both}");
    assert!(both.find("shop/cart.py") < both.find("a_test.py"), "{both}");
    assert!(search(&repository, "TOTAL", "").starts_with("Nothing"));
    assert!(search(&repository, "total", "shop").starts_with("Lines: 1."));
}

#[test]
fn what_has_no_text_gets_a_short_note() {
    let scratch = Scratch::with(&[("shop/cart.py", CART), ("logo.png", "\0\0")]);
    scratch.write("dump.sql", "x".repeat(3 << 20));
    let repository = scratch.open("");
    assert_eq!(
        read(&repository, "logo.png", 1),
        "This is a binary file of 2 bytes."
    );
    assert!(read(&repository, "dump.sql", 1).ends_with("too large to read."));
    assert_eq!(
        read(&repository, "shop/cart.py", 4),
        "The file has 3 lines."
    );
    assert!(read(&repository, "src/cart.py", 1).ends_with("Files of that name:\nshop/cart.py"));
    assert!(outline_of(&repository, "").ends_with("logo.png\nshop/"));
}

#[test]
fn a_patch_that_no_diff_could_say_is_refused() {
    let scratch = Scratch::with(&[("cart.py", CART)]);
    let new = |path| edit(path, "", "x");
    for edits in [
        vec![new("cart.py/x")],
        vec![new("a"), new("a/b")],
        vec![new("a\tb")],
        vec![edit("a", "", "")],
        vec![edit("cart.py", "Cart", "Cart")],
    ] {
        assert!(
            patch::apply(&scratch.open(""), &edits).is_err(),
            "{edits:?}"
        );
    }
}

#[test]
fn a_patch_keeps_line_ends_and_gives_a_diff_that_git_applies() {
    let scratch = Scratch::with(&[]);
    scratch.commit("Start", &[("cart.py", &CART.replace('\n', "\r\n"))]);
    let edits = [
        edit(
            "cart.py",
            ":\n        return sum(self.prices[1:])",
            ":\n        return 0",
        ),
        edit("new/a.txt", "", "a"),
    ];
    let repository = scratch.open("");
    scratch.write(
        "fix.diff",
        patch::diff(&patch::apply(&repository, &edits).unwrap()),
    );
    scratch.git(&["apply", "fix.diff"]);
    assert!(
        repository
            .text("cart.py")
            .unwrap()
            .ends_with(":\r\n        return 0\r\n")
    );
    assert_eq!(repository.text("new/a.txt").unwrap(), "a");
}
