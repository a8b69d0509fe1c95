//! Merges two branches' versions of a page's frontmatter, key by key.

use sources::frontmatter::{self, Entry};

use super::{Authors, Merger, OnTwoEdits};
use crate::{
    bundle::{
        conflict::Sides,
        merge::{self, OnConflict},
        verification,
    },
    compile::branches::lists,
};

impl Merger<'_> {
    /// Merges the frontmatter as a compile does, after it has decided each key that both changed.
    pub(super) fn front(
        &mut self,
        ancestor: &[Entry],
        ours: &[Entry],
        theirs: &[Entry],
    ) -> Vec<Entry> {
        let mut decided = Vec::new();
        for our_entry in ours
            .iter()
            .filter(|it| !matches!(&*it.key, "sources" | "generated"))
        {
            let old = frontmatter::find(ancestor, &our_entry.key);
            let is_changed = |entry: &Entry| old.map(Entry::value) != Some(entry.value());
            if let Some(their_entry) = frontmatter::find(theirs, &our_entry.key)
                && is_changed(our_entry)
                && is_changed(their_entry)
                && our_entry.value() != their_entry.value()
            {
                decided.push(self.key_changed_by_both(old, our_entry, their_entry));
            }
        }
        let times = [ours, theirs].map(|front| frontmatter::find(front, "generated"));
        let latest = times
            .into_iter()
            .flatten()
            .max_by_key(|it| it.value()["at"].to_string());
        decided.extend(latest.cloned());
        // A compile's merge never drops one of our sources, but the other branch may have.
        let [old_sources, our_sources, their_sources] =
            [ancestor, ours, theirs].map(|front| frontmatter::find(front, "sources"));
        if our_sources.map(Entry::value) == old_sources.map(Entry::value) {
            decided.extend(their_sources.cloned());
        }
        let mut front = merge::frontmatter(ancestor, ours, theirs, OnConflict::KeepEdit);
        for entry in front.iter_mut().flatten() {
            if let Some(decided) = frontmatter::find(&decided, &entry.key) {
                *entry = decided.clone();
            }
        }
        front.unwrap_or_default()
    }

    fn key_changed_by_both(&mut self, old: Option<&Entry>, ours: &Entry, theirs: &Entry) -> Entry {
        // Each branch's verification is about its own claims.
        if ours.key == verification::KEY && !self.have_same_claims {
            return ours.clone();
        }
        let sides = Sides {
            ancestor: old,
            ours,
            theirs,
        };
        // Two people have each added a tag, or have each verified the page.
        let values = sides.map(|entry| entry.value());
        if values.ours.is_array() && values.theirs.is_array() {
            let lists = values.map(|list| frontmatter::as_list(list).to_vec());
            let items = lists::merge(&lists, ToString::to_string);
            return Entry::new(&ours.key, &serde_json::Value::from(items).to_string());
        }
        if let Authors::Known {
            record,
            location,
            on_two_edits,
            ..
        } = self.authors
        {
            let is_belegs = |entry| record.is_some_and(|it| it.has_rendered_entry(location, entry));
            match on_two_edits {
                _ if is_belegs(ours) => return theirs.clone(),
                _ if is_belegs(theirs) => return ours.clone(),
                OnTwoEdits::Mark => {}
                OnTwoEdits::DropBoth => return old.unwrap_or(ours).clone(),
                OnTwoEdits::KeepBoth => {
                    // A key has one value, so the other stays as a comment above it.
                    let comments = theirs.text.lines().map(|line| format!("# {line}\n"));
                    let text = comments.collect::<String>() + &ours.text;
                    return Entry {
                        text,
                        ..ours.clone()
                    };
                }
            }
        }
        self.merged.has_conflict = true;
        Entry {
            key: ours.key.clone(),
            text: sides.map(|entry| entry.text.clone()).to_marked(),
        }
    }
}
