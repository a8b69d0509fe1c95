//! Pairs the start tags of HTML, JSX and the template languages with their end tags.

use std::collections::BTreeSet;

use super::{Found, Scanner};

/// What stands directly before the name in an end tag of JSX, Hugo, Liquid or Markdoc.
const END_TAG_OPENINGS: &[&str] = &[
    "</", "{{< /", "{{</", "{{</ ", "{{% / ", "{{%/ ", "{{% /", "{{%/", "{% /", "{% end",
    "{%- end", "{%end", "{%-end",
];

/// The names of all end tags in `text`. A tag without one is text, as the `<T>` of `Vec<T>` is, or
/// has no content.
pub(super) fn paired_names(text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    // Asking whether there is one at all is much quicker than listing none.
    for opening in END_TAG_OPENINGS.iter().filter(|it| text.contains(**it)) {
        for (start, _) in text.match_indices(opening) {
            names.insert(name_at(&text[start + opening.len()..]));
        }
    }
    names
}

/// The name of an element at the start of `text`.
pub(super) fn name_at(text: &str) -> &str {
    let mut end = 0;
    for (offset, character) in text.char_indices() {
        if character.is_ascii_alphanumeric() || character == '_' {
            end = offset + 1;
        } else if !".-/".contains(character) || offset > end {
            break;
        }
    }
    &text[..end]
}

impl Scanner<'_> {
    /// Leaves out an element with all its content, if it has an end.
    pub(super) fn skip_element(&mut self, name: &str, tag_length: usize) -> Found {
        let content = self.content_of(name, tag_length)?;
        self.skip(content.end);
        Some(())
    }

    /// Finds the end tag for the start tag that is read next, and that has `tag_length` bytes.
    pub(super) fn content_of(&self, name: &str, tag_length: usize) -> Option<ElementContent> {
        let rest = self.rest();
        let is_html = rest.starts_with('<');
        let mut depth = 0_usize;
        let mut searched = tag_length;
        loop {
            let name_start = searched + self.find(&rest[searched..], name)?;
            searched = name_start + name.len().max(1);
            let before = &rest[tag_length..name_start];
            let whole_name = name_at(&rest[name_start..]);
            if whole_name != name {
                searched = searched.max(name_start + whole_name.len());
                continue;
            }
            let mut openings = END_TAG_OPENINGS
                .iter()
                .filter(|sign| sign.starts_with('<') == is_html);
            if let Some(opening) = openings.find(|sign| before.ends_with(*sign)) {
                if depth == 0 {
                    let tag_end = self.find(&rest[searched..], if is_html { ">" } else { "}" })?;
                    let end = searched + tag_end + 1;
                    let has_second_brace =
                        opening.starts_with("{{") && rest[end..].starts_with('}');
                    return Some(ElementContent {
                        length: before.len() - opening.len(),
                        end: end + usize::from(has_second_brace),
                    });
                }
                depth -= 1;
            } else if starts_tag(before, is_html) {
                let tag_end = self.find(&rest[searched..], if is_html { ">" } else { "}" })?;
                let arguments = rest[searched..][..tag_end].trim_end_matches(['>', '%', ' ']);
                depth += usize::from(!arguments.ends_with('/'));
            }
        }
    }
}

/// Whether a name that follows `before` is that of a start tag.
fn starts_tag(before: &str, is_html: bool) -> bool {
    if is_html {
        return before.ends_with('<');
    }
    let before = before.trim_end_matches([' ', '-']);
    before.ends_with("{%") || before.ends_with("{{<")
}

/// Where the content of an element ends.
pub(super) struct ElementContent {
    /// The length of the content, without the tags.
    pub(super) length: usize,
    /// The length of the whole element.
    pub(super) end: usize,
}
