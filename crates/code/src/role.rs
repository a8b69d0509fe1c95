//! What a file is for, going by conventions that most projects share.

use std::sync::LazyLock;

use regex::Regex;

/// What a file is for. Roles sort in the order in which files are worth reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The project's own program code.
    Source,
    /// Configuration, templates, styles and data.
    Resource,
    /// Tests, examples, benchmarks and documentation.
    Companion,
    /// A vendored, generated, minified or translated file, whose faults are mended elsewhere.
    Derived,
}

/// The extensions of files that hold program code.
#[rustfmt::skip]
pub const SOURCE_EXTENSIONS: &[&str] = &[
    "rs", "py", "pyx", "pyw", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte",
    "astro", "go", "java", "kt", "scala", "groovy", "c", "h", "cc", "cpp", "cxx", "hh", "hpp",
    "hxx", "cu", "m", "mm", "cs", "fs", "swift", "rb", "php", "pl", "pm", "lua", "r", "jl", "dart",
    "ex", "exs", "erl", "hs", "ml", "clj", "zig", "nim", "f90", "sh", "bash", "zsh", "ps1",
];

/// Whether `extension`, given without its dot, is one of [`SOURCE_EXTENSIONS`].
pub fn is_source_extension(extension: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&extension)
}

/// The paths of derived files, by their folder, their suffix, their type or their locale.
static DERIVED: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r"(?x)
        (^|/)(_?vendor(ed)?|third[_-]?party|extern(al)?s?|node_modules|site-packages|\.?venv|dist
            |_*generated_*|__snapshots__|[^/]+\.egg-info)/
        | [.-](min|bundle|generated|pb)\.\w+$ | _(pb2|generated)\.\w+$ | [.-]lock(\.\w+)?$
        | \.(po|pot|mo|xlf|map|snap|sum|svg|png|jpe?g|gif|ico|pdf|woff2?|ttf|gz|zip|jar|pyc)$
        | (^|/)(locales?|i18n|l10n|translations)/
            (.*\.(json|ya?ml|properties)$|[a-z]{2}([_-]\w+)?[/.])",
    )
});

/// The paths of tests, examples and documentation, by their folder or their name.
static COMPANION: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r"(?x)
        (^|/)(_*([\w-]+[_-])?tests?_*|testdata|test[_-][\w-]+|specs?|e2e|_*fixtures_*|__mocks__
            |docs?|examples?|demos?|tutorials?|bench(es|marks?)?)/
        | ^(testing|samples?)/
        | (^|/)(test_[^/]*|tests?\.\w+|conftest\.py|[A-Z_-]+)$
        | ([._-](tests?|spec|bench|stories)|[a-z]Tests?)\.\w+$
        | \.(md|mdx|rst|txt|adoc|ipynb|1)$",
    )
});

/// No line that a person wrote is this long on average.
const MINIFIED_LINE_BYTES: usize = 500;

/// Generators say so at the top of a file, within this many bytes.
const HEADER_BYTES: usize = 500;
const GENERATED_MARKS: [&str; 2] = ["@generated", "DO NOT EDIT"];

impl Role {
    /// The role that a file's path suggests. The path is relative and has forward slashes.
    pub fn of(path: &str) -> Self {
        if DERIVED.is_match(path) {
            return Self::Derived;
        }
        if COMPANION.is_match(path) {
            return Self::Companion;
        }
        match path.rsplit_once('.') {
            Some((_, extension)) if is_source_extension(extension) => Self::Source,
            _ => Self::Resource,
        }
    }

    /// Like [`Self::of`], for a file that is known to be code. Then `file-lock.ts` is no lock file,
    /// and `make-bundle.ts` no bundle.
    pub fn of_module(path: &str) -> Self {
        Self::of(
            &path
                .replace("-lock.", "_lock.")
                .replace("-bundle.", "_bundle."),
        )
    }

    /// Corrects the role by the file's text, which can show it to be generated or a script.
    pub fn refined_by(self, text: &str) -> Self {
        if has_generators_mark(text) || is_minified(text) {
            Self::Derived
        } else if self == Self::Resource && text.starts_with("#!") {
            Self::Source
        } else {
            self
        }
    }
}

/// Whether the top of a text has the words with which generators mark their files.
pub(crate) fn has_generators_mark(text: &str) -> bool {
    let header = &text[..text.floor_char_boundary(HEADER_BYTES)];
    GENERATED_MARKS.iter().any(|mark| header.contains(mark))
}

pub(crate) fn is_minified(text: &str) -> bool {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    text.len() / lines > MINIFIED_LINE_BYTES
}

/// Compiles a pattern in which `\w` means ASCII only, since Unicode classes are slow to compile.
pub(crate) fn ascii_pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\w", "[0-9A-Za-z_]")).expect("a built-in pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_conventions() {
        for (role, paths) in [
            (
                Role::Source,
                "src/lib.rs app/latest.py src/Contest.java lib/i18n/plural.rb sync/rwlock.rs",
            ),
            (Role::Resource, "Cargo.toml templates/base.html Makefile"),
            (
                Role::Companion,
                "tests/a.rs a/b_test.go a/b.spec.ts src/QueueTest.java docs/conf.py README",
            ),
            (
                Role::Derived,
                "vendor/a.go a.min.js api.pb.go locale/de/app.po Cargo.lock package-lock.json",
            ),
        ] {
            for path in paths.split(' ') {
                assert_eq!(Role::of(path), role, "{path}");
            }
        }
    }

    #[test]
    fn the_text_can_overrule_the_path() {
        assert_eq!(
            Role::Source.refined_by("// Code generated by stringer; DO NOT EDIT.\n"),
            Role::Derived
        );
        assert_eq!(Role::Source.refined_by(&"a=1;".repeat(1000)), Role::Derived);
        assert_eq!(Role::Resource.refined_by("#!/bin/sh\n"), Role::Source);
    }
}
