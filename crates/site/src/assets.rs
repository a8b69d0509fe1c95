//! The files that are the same in every site.

/// The whole look of the site. Its colours are variables on `:root`, for light and dark.
pub const STYLESHEET: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/frame.css"),
    include_str!("assets/article.css"),
    include_str!("assets/lists.css"),
);

/// Each file's path in the site, and its text.
pub(crate) const ASSETS: [(&str, &str); 5] = [
    ("assets/site.css", STYLESHEET),
    ("assets/icon.svg", include_str!("assets/icon.svg")),
    ("assets/site.js", include_str!("assets/site.js")),
    ("assets/search.js", include_str!("assets/search.js")),
    ("assets/graph.js", include_str!("assets/graph.js")),
];
