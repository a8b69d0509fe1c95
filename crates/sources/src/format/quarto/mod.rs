//! Reads Quarto and R Markdown. They are Markdown with chunks of code, which the Markdown reader
//! knows by these extensions.

use super::{DEFAULT_MAX_BYTES, Format, markdown};

pub(super) const FORMAT: Format = Format {
    name: "Quarto",
    extensions: &["qmd", "rmd"],
    max_bytes: DEFAULT_MAX_BYTES,
    read: markdown::read_input,
};
