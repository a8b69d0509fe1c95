//! Joins what the sources say of each other, and follows replacements to what holds now.

use std::collections::BTreeMap;

use super::{Stage, Status, Validity, predicate::Extent, stated::StatedStatus};

/// A reader cannot use a longer list of what holds now, and the bound keeps the time linear.
const MAX_HOLDERS: usize = 12;

/// The validity of each source, without its date.
pub(super) fn join(statements: &[StatedStatus]) -> Vec<Validity> {
    let mut validities: Vec<_> = successors(statements)
        .into_iter()
        .zip(statements)
        .enumerate()
        .map(|(index, (successors, statement))| judge(index, statement, successors))
        .collect();
    find_holders(&mut validities);
    validities
}

/// For each source, those that replace it. If the two sides differ on how far, the narrower word
/// counts, since it is the more exact one.
fn successors(statements: &[StatedStatus]) -> Vec<BTreeMap<usize, Extent>> {
    let mut successors = vec![BTreeMap::new(); statements.len()];
    let mut add = |older: usize, newer: usize, extent: Extent| {
        if older != newer {
            let known = successors[older].entry(newer).or_insert(extent);
            *known = extent.max(*known);
        }
    };
    for (index, statement) in statements.iter().enumerate() {
        for (newer, extent) in &statement.replaced_by {
            if let Some(newer) = newer {
                add(index, *newer, *extent);
            }
        }
        // A proposal says what it would replace, long before it does.
        let took_effect = !matches!(statement.status, Status::Rejected | Status::Withdrawn)
            && !statement.stage.is_some_and(Stage::is_undecided);
        if took_effect {
            for (older, extent) in &statement.replaces {
                add(*older, index, *extent);
            }
        }
    }
    successors
}

fn judge(
    index: usize,
    statement: &StatedStatus,
    mut successors: BTreeMap<usize, Extent>,
) -> Validity {
    let stated = statement.status;
    if successors.is_empty() && matches!(stated, Status::Superseded | Status::PartlySuperseded) {
        let hint = statement.hints.iter().find(|hint| **hint != index);
        successors.extend(hint.map(|hint| (*hint, Extent::Whole)));
    }
    let outside = statement
        .replaced_by
        .iter()
        .filter(|(newer, _)| newer.is_none());
    let widest = successors
        .values()
        .chain(outside.map(|(_, extent)| extent))
        .min();
    let status = match (stated, widest) {
        // A source knows best that a part of it still holds, unless a second one replaces the rest.
        (Status::PartlySuperseded, _) if successors.len() <= 1 => stated,
        (_, Some(extent)) => stated.max(extent.status()),
        (_, None) => stated,
    };
    // What amended a document that is now replaced is no successor to it.
    if status.is_void() && widest == Some(&Extent::Whole) {
        successors.retain(|_, extent| *extent == Extent::Whole);
    }
    Validity {
        status,
        stage: statement.stage,
        replaced_by: successors.into_keys().collect(),
        ..Validity::default()
    }
}

/// Walks back from each source that holds, through those that do not. No source is entered twice
/// for the same holder, so a cycle ends.
fn find_holders(validities: &mut [Validity]) {
    let mut predecessors = vec![Vec::new(); validities.len()];
    for (older, validity) in validities.iter().enumerate() {
        for newer in &validity.replaced_by {
            predecessors[*newer].push(older);
        }
    }
    for holder in 0..validities.len() {
        if validities[holder].is_void() {
            continue;
        }
        let mut pending = predecessors[holder].clone();
        while let Some(older) = pending.pop() {
            let validity = &mut validities[older];
            let known = &mut validity.holds_now;
            if older == holder || known.len() == MAX_HOLDERS || known.last() == Some(&holder) {
                continue;
            }
            known.push(holder);
            if validity.is_void() {
                pending.extend(&predecessors[older]);
            }
        }
    }
}
