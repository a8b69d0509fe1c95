//! Merges people's edits with a new rendering, by block and by frontmatter key.
//!
//! The three sides have git's names. `base` is the page as beleg last rendered it, of whose blocks
//! only the imprints need be known. `ours` is the new rendering, and `theirs` is the file as people
//! left it.

mod align;
mod body;
mod citations;
mod fate;
mod front;

pub(crate) use self::{
    align::{Origin, Trace, origins, peoples_blocks, trace, trace_ignoring},
    fate::with_todays_text,
    front::merge as frontmatter,
};
use crate::bundle::page::Page;

/// What to do where a person and the sources changed the same thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OnConflict {
    /// Leave the whole page as it is.
    #[default]
    Hold,
    /// Take the person's side.
    KeepEdit,
    /// Take the sources' side.
    DropEdit,
}

/// What both a person and the sources changed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Conflict {
    /// The value of this frontmatter key.
    Key(String),
    /// The block that starts on this line of the person's file.
    Block(u32),
}

/// Applies the change from `base` to `ours`, both beleg's, to `theirs`, the file as people left it.
pub(crate) fn merge(
    base: &Page,
    ours: &Page,
    theirs: &Page,
    on_conflict: OnConflict,
) -> Result<Page, Conflict> {
    Ok(Page {
        front: front::merge(&base.front, &ours.front, &theirs.front, on_conflict)?,
        body: body::merge(&base.body, &ours.body, &theirs.body, on_conflict)?,
    })
}

/// The blocks that both pages have. They serve as the base of a merge whose real base is unknown.
pub(crate) fn shared_blocks(ours: &Page, theirs: &Page) -> Page {
    let body = origins(&ours.body, &theirs.body)
        .into_iter()
        .zip(&theirs.body)
        .filter(|(origin, _)| origin.is_unedited())
        .map(|(_, block)| block.clone())
        .collect();
    Page {
        front: Vec::new(),
        body,
    }
}

#[cfg(test)]
mod tests {
    use evidence::Digest;

    use super::*;
    use crate::bundle::page::{Block, Role};

    /// In these pages a `|` is a blank line and `@1` cites line 1.
    fn page(text: &str) -> Page {
        let cite = |text: String, line| {
            text.replace(
                &format!("@{line}"),
                &format!("[^s] [L{line}](s.md#L{line})"),
            )
        };
        Page::parse(&(1..=9).fold(text.replace('|', "\n\n"), cite))
    }

    /// A page as beleg renders it. Each claim rests on a passage that changes with its text.
    fn rendered(text: &str) -> Page {
        let mut page = page(text);
        for block in page.body.iter_mut().filter(|block| block.is_cited()) {
            *block = block
                .clone()
                .claiming(Role::Quote, vec![Digest::of(&block.text)]);
        }
        page
    }

    /// The same as the lock has it.
    fn remembered(text: &str) -> Page {
        let Page { front, body } = rendered(text);
        let body = body.iter().map(|it| Block::from(&it.imprint)).collect();
        Page { front, body }
    }

    #[track_caller]
    fn assert_merges(
        base: &str,
        ours: &str,
        theirs: &str,
        on_conflict: OnConflict,
        expected: &str,
    ) {
        let merged = merge(
            &remembered(base),
            &rendered(ours),
            &page(theirs),
            on_conflict,
        )
        .unwrap();
        assert_eq!(merged.to_markdown(), page(expected).to_markdown());
    }

    const BASE: &str = "# T|> Cats purr.@1|> Dogs bark.@2|[^s]: S";

    #[test]
    fn an_edited_claim_keeps_its_words_and_gets_the_new_citation() {
        let ours = "# T|> Owls hoot.@1|> Cats purr.@2|> Dogs howl.@3|[^s]: S";
        let theirs = "# T|Mine entirely.@1 Really.|A note.|> Dogs bark.@2|[^s]: S";
        assert_merges(
            BASE,
            ours,
            theirs,
            OnConflict::Hold,
            "# T|> Owls hoot.@1|Mine entirely.@2 Really.|A note.|> Dogs howl.@3|[^s]: S",
        );
    }

    #[test]
    fn a_rewritten_claim_is_told_from_its_deleted_neighbour_although_the_lines_have_shifted() {
        assert_merges(
            "> Ants dig.@1|> Bees hum.@2|> Cats purr.@3|> Dogs bark.@4",
            "> Ants dig.@2|> Bees hum.@3|> Cats purr.@4|> Dogs bark.@5",
            "> Ants dig.@1|Mine entirely.@3|> Dogs bark.@4",
            OnConflict::Hold,
            "> Ants dig.@2|Mine entirely.@4|> Dogs bark.@5",
        );
    }

    #[test]
    fn a_note_in_place_of_a_deleted_claim_keeps_its_own_citation() {
        let theirs = "# T|> Cats purr.@1|Mine entirely.@7|[^s]: S";
        assert_merges(BASE, BASE, theirs, OnConflict::Hold, theirs);
    }

    #[test]
    fn a_lost_citation_comes_back_and_a_deleted_claim_does_not() {
        assert_merges(
            BASE,
            BASE,
            "# T|> Cats purr loudly.|[^s]: S",
            OnConflict::Hold,
            "# T|> Cats purr loudly.@1|[^s]: S",
        );
    }

    #[test]
    fn a_moved_claim_stays_where_it_was_put() {
        let ours = "# T|> Cats purr.@3|> Dogs bark.@4|[^s]: S";
        assert_merges(
            BASE,
            ours,
            "> Dogs bark.@2|# T|> Cats purr.@1|[^s]: S",
            OnConflict::Hold,
            "> Dogs bark.@4|# T|> Cats purr.@3|[^s]: S",
        );
    }

    #[test]
    fn new_claims_do_not_land_under_a_persons_heading() {
        let ours = "# T|> Cats purr.@1|> Dogs bark.@2|> Owls hoot.@3|[^s]: S";
        let theirs = "# T|> Cats purr.@1|> Dogs bark.@2|## Notes|Mine.|[^s]: S";
        assert_merges(
            BASE,
            ours,
            theirs,
            OnConflict::Hold,
            "# T|> Cats purr.@1|> Dogs bark.@2|> Owls hoot.@3|## Notes|Mine.|[^s]: S",
        );
    }

    #[test]
    fn a_note_whose_source_left_is_set_apart() {
        let (base, ours) = (
            "## A|> Cats purr.@1|## B|> Dogs bark.@2|[^s]: S",
            "## A|> Cats purr.@1|> Owls hoot.@3|[^s]: S",
        );
        let expected =
            "## A|> Cats purr.@1|> Owls hoot.@3|## Notes on an earlier section: B|Mine.|[^s]: S";
        assert_merges(
            base,
            ours,
            &base.replace("@2", "@2|Mine."),
            OnConflict::Hold,
            expected,
        );
    }

    #[test]
    fn rewrapping_is_no_edit() {
        let ours = "# T|> Cats hiss.@1|> Dogs bark.@2|[^s]: S";
        assert_merges(
            BASE,
            ours,
            "# T|> Cats\n> purr.@1|> Dogs bark.@2|[^s]: S",
            OnConflict::Hold,
            ours,
        );
    }

    #[test]
    fn a_claim_changed_on_both_sides_is_a_conflict_with_two_ways_out() {
        let (ours, theirs) = (
            "# T|> Cats hiss.@3|> Dogs bark.@4|[^s]: S",
            "# T|Cats nap.@1|> Dogs bark.@2|[^s]: S",
        );
        assert_eq!(
            merge(
                &remembered(BASE),
                &rendered(ours),
                &page(theirs),
                OnConflict::Hold
            ),
            Err(Conflict::Block(3))
        );
        assert_merges(BASE, ours, theirs, OnConflict::DropEdit, ours);
        assert_merges(
            BASE,
            ours,
            theirs,
            OnConflict::KeepEdit,
            "# T|Cats nap.@3|> Dogs bark.@4|[^s]: S",
        );
    }

    #[test]
    fn frontmatter_merges_by_key_and_sources_by_entry() {
        let base = "---\ntitle: A\ndescription: Old\nsources:\n  - id: a\n---\n";
        let ours = "---\ntitle: A\ndescription: New\nsources:\n  - id: a\n  - id: b\n---\n";
        let theirs = "---\ntitle: Mine\n# why\ntags: [x]\ndescription: 'Old'\n\
                      sources: [{id: a, author: me}, {id: web}]\n---\n";
        let expected = "---\ntitle: Mine\n# why\ntags: [x]\ndescription: New\n\
                        sources:\n  - id: a\n    author: me\n  - id: b\n  - id: web\n---\n";
        assert_merges(base, ours, theirs, OnConflict::Hold, expected);
        let rewritten = page(&theirs.replace("'Old'", "Mine"));
        assert_eq!(
            merge(&page(base), &page(ours), &rewritten, OnConflict::Hold),
            Err(Conflict::Key("description".into()))
        );
    }
}
