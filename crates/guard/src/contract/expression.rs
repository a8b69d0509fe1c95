//! A regular expression that is compiled only for texts that could match it.

use std::sync::OnceLock;

use memchr::memmem;
use regex::{Regex, RegexBuilder};
use regex_syntax::{
    ParserBuilder,
    hir::{
        Hir, HirKind,
        literal::{Extractor, Seq},
    },
};
use serde::{Deserialize, Serialize};

const MAX_CLUES: usize = 32;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Expression {
    pub(crate) text: String,
    ignores_case: bool,
    /// Every match holds one of these. Compiling takes longer than all the rest of a verdict.
    clues: Option<Vec<Vec<u8>>>,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Expression {
    pub(crate) fn new(text: &str, ignores_case: bool) -> Result<Self, String> {
        let tree = ParserBuilder::new()
            .case_insensitive(ignores_case)
            .build()
            .parse(text);
        let tree = tree.map_err(|error| {
            error
                .to_string()
                .rsplit("error: ")
                .next()
                .unwrap_or_default()
                .to_owned()
        })?;
        let expression = Self {
            text: text.to_owned(),
            ignores_case,
            clues: clues(&tree),
            compiled: OnceLock::new(),
        };
        expression.compile().map_err(|error| error.to_string())?;
        Ok(expression)
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        let holds = |clue: &Vec<u8>| memmem::find(text.as_bytes(), clue).is_some();
        self.clues
            .as_ref()
            .is_none_or(|clues| clues.iter().any(holds))
            && self
                .compiled
                .get_or_init(|| self.compile().expect("it compiled when it was checked"))
                .is_match(text)
    }

    fn compile(&self) -> Result<Regex, regex::Error> {
        RegexBuilder::new(&self.text)
            .case_insensitive(self.ignores_case)
            .build()
    }
}

/// The longest texts of which one starts the expression, or one of its later parts.
fn clues(tree: &Hir) -> Option<Vec<Vec<u8>>> {
    let tails = match tree.kind() {
        HirKind::Concat(parts) => (0..parts.len().min(MAX_CLUES))
            .map(|from| Hir::concat(parts[from..].to_vec()))
            .collect(),
        _ => vec![tree.clone()],
    };
    let starts = tails
        .iter()
        .map(|tail| Extractor::new().limit_total(MAX_CLUES).extract(tail));
    let best = starts.max_by_key(Seq::min_literal_len)?;
    Some(
        best.literals()?
            .iter()
            .map(|literal| literal.as_bytes().to_vec())
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn clues_never_hide_a_match(
            pattern in r"(a|b|ä|ab|\.|\[ab\]|\(a\|bä\)|\(\|b\)|\\b|\^|\$|a\*|b\+|ä\?|\|){0,6}",
            ignores_case: bool,
            text in "[abäAÄ ]{0,8}",
        ) {
            let expression = Expression::new(&pattern, ignores_case).unwrap();
            prop_assert_eq!(expression.is_match(&text), expression.compile().unwrap().is_match(&text));
        }
    }
}
