//! Separates a page's article from the site around it, and finds its title, date and author.
//!
//! The steps are cautious in proportion to what the page is. Navigation and other furniture go from
//! every page, but only a page that shows signs of a publisher's site is also cut by the shape of
//! its text.

mod article;
mod byline;
mod furniture;
mod measures;
mod metadata;
mod purpose;
mod title;

pub(super) use self::metadata::Metadata;
use self::{measures::Measures, metadata::Origin};
use super::tree::Tree;

/// What a page says about its article, in the form of a `Reading`'s fields of the same names.
pub(super) struct Header {
    pub(super) fields: Vec<(String, String)>,
    pub(super) window_title: Option<String>,
}

/// Removes everything but the article from `tree`, in which nothing hidden is left.
pub(super) fn keep_article(tree: &mut Tree, mut metadata: Metadata) -> Header {
    let measures = Measures::of(tree);
    let core = article::find_core(tree, &measures, metadata.origin);
    let title = title::find(tree, &metadata, core);
    log::debug!(
        "the page's origin is {:?}, and most of its text is in the element on line {}",
        metadata.origin,
        tree.node(core).line()
    );
    let landmarks = article::Landmarks {
        core,
        heading: title.heading,
    };
    byline::complete(&mut metadata, tree, landmarks);

    let furniture = furniture::find(tree, &measures, metadata.origin, landmarks);
    let is_plain = metadata.origin == Origin::Unknown
        && furniture.is_empty()
        && !tree.root().elements().any(purpose::is_main);
    tree.remove(furniture);
    if !is_plain {
        let measures = Measures::of(tree);
        tree.remove(article::surroundings(
            tree,
            &measures,
            metadata.origin,
            landmarks,
        ));
    }
    if title.replaces_heading && !is_plain {
        tree.remove(title.heading);
    }

    // The headings of a plain page give its title by the same rules as in every other format.
    let stated_title = if is_plain { None } else { title.stated };
    if metadata.modified == metadata.published {
        metadata.modified = None;
    }
    let named_values = [
        ("title", stated_title),
        ("date", metadata.published),
        ("updated", metadata.modified),
        ("author", metadata.author),
    ];
    let mut fields = Vec::new();
    for (key, value) in named_values {
        if let Some(value) = value {
            fields.push((key.to_owned(), value));
        }
    }
    Header {
        fields,
        window_title: title.fallback,
    }
}
