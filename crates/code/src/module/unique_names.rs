//! Gives each symbol of a file a name of its own, which does not depend on their order.

use std::collections::{BTreeMap, BTreeSet};

use super::reader::Draft;
use crate::SymbolKind;

/// Drops each declaration that the same file defines or has already declared. The symbol that
/// stays takes over the declaration's doc comment if it has none.
pub(super) fn merge_declarations(drafts: &mut Vec<Draft>) {
    let mut is_dropped = vec![false; drafts.len()];
    let key = |draft: &Draft| (draft.plain_name.clone(), draft.variant.clone());
    for group in groups_by(drafts, key) {
        let definition = group.iter().find(|&&index| !drafts[index].is_declaration);
        let kept = *definition.unwrap_or(&group[0]);
        for index in group {
            let is_repeat = index != kept
                && drafts[index].is_declaration
                && drafts[index].kind == drafts[kept].kind;
            if !is_repeat {
                continue;
            }
            is_dropped[index] = true;
            // Only the declaration need say `static` or stand under `private:`.
            drafts[kept].visibility = drafts[kept].visibility.min(drafts[index].visibility);
            if drafts[kept].doc.is_empty() {
                drafts[kept].doc = std::mem::take(&mut drafts[index].doc);
            }
        }
    }
    let mut is_dropped = is_dropped.into_iter();
    drafts.retain(|_| is_dropped.next() == Some(false));
}

/// The unique name of each draft. Symbols that share a name add their variant, then their kind,
/// and at last a number, which follows the order of their texts and not of their places.
pub(super) fn unique_names(drafts: &[Draft], text: &str) -> Vec<String> {
    let mut names: Vec<String> = drafts.iter().map(|it| it.plain_name.clone()).collect();
    let mut ambiguous: BTreeSet<usize> = groups_by(&names, String::clone)
        .into_iter()
        .flatten()
        .collect();
    // An `impl` block must not pass for its type, even where that is defined in another file.
    ambiguous.extend((0..drafts.len()).filter(|&index| drafts[index].kind == SymbolKind::Impl));
    for index in ambiguous {
        if let Some(variant) = &drafts[index].variant {
            names[index] = format!("{}({variant})", names[index]);
        }
    }
    for group in groups_by(&names, String::clone) {
        let first_kind = drafts[group[0]].kind;
        if group.iter().any(|&index| drafts[index].kind != first_kind) {
            for index in group {
                names[index] = format!("{}({})", names[index], drafts[index].kind);
            }
        }
    }
    for mut group in groups_by(&names, String::clone) {
        // The body comes last, so that a change in it seldom swaps two names.
        group.sort_by_key(|&index| {
            let Draft {
                signature,
                doc,
                bytes,
                ..
            } = &drafts[index];
            (
                text.get(signature.clone()),
                doc,
                text.get(signature.start..bytes.end),
            )
        });
        for (index, number) in group.into_iter().zip(1..) {
            names[index] = format!("{}#{number}", names[index]);
        }
    }
    names
}

/// The indices of the items that share a key with another, grouped by that key.
fn groups_by<Item, Key: Ord>(items: &[Item], key: impl Fn(&Item) -> Key) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        groups.entry(key(item)).or_default().push(index);
    }
    groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}
