//! Guesses which files a program touches that no other module knows.

use std::collections::BTreeSet;

use crate::{
    arguments::Arguments,
    effects::Use::{Read, Write},
    shell::{
        budget::STEP_COST,
        paths::Reach::One,
        walker::{Walked, Walker},
    },
};

/// With one of these, a program that is not known otherwise changes its operands.
const IN_PLACE_FLAGS: &[&str] = &["--in-place", "--inplace", "--write", "--fix"];
/// The value of a flag with such a word in its name is prose, or a file that is left alone, or a
/// file that is used without being shown.
const HARMLESS_FLAG_WORDS: &[&str] = &[
    "exclude",
    "ignore",
    "jq",
    "query",
    "title",
    "message",
    "body",
    "name",
    "env-file",
    "kubeconfig",
    "key",
    "identity",
    "credential",
];

impl Walker<'_> {
    /// A program that is not known is taken to open each argument that looks like a file.
    pub(super) fn guess_files(&mut self, arguments: &Arguments) -> Walked<()> {
        let kind = if arguments.has_any(IN_PLACE_FLAGS) {
            Write
        } else {
            Read
        };
        let mut candidates: BTreeSet<&str> = arguments.operand_texts().into_iter().collect();
        let mut harmless = BTreeSet::new();
        for flag in &arguments.flags {
            let Some(value) = flag.value.as_deref() else {
                continue;
            };
            if HARMLESS_FLAG_WORDS
                .iter()
                .any(|word| flag.name.contains(word))
            {
                harmless.insert(value);
            } else {
                candidates.insert(value);
            }
        }
        for candidate in candidates.difference(&harmless) {
            // Such an argument is code or data.
            if candidate.contains(['\n', '{', '(']) {
                continue;
            }
            // The file may follow a prefix, as in `curl -d @file` or `-F key=@file`.
            let value = candidate.rsplit('=').next().unwrap_or(candidate);
            let file = self
                .around
                .expand_home(value.trim_start_matches(['@', '<']));
            self.budget.spend(STEP_COST)?;
            if file.starts_with(['.', '/']) || self.around.machine.exists(&self.absolute(&file)) {
                self.touch(kind, &file, One)?;
            }
        }
        Ok(())
    }
}
