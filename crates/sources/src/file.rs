//! Reads a source file from the disk.

use std::{fs, io::Read, path::Path};

use diagnostic::{Diagnostic, Result};
use project::{Cache, RelPath};

use crate::{
    document::Document,
    format::{Format, MAX_SOURCE_BYTES, pdf::PdfReader, too_large},
};

/// Reads the file that users know as `name`, with a warning if part of it had no text.
pub fn read_document(
    file: &Path,
    name: &str,
    pdf: &PdfReader,
    cache: Option<&Cache>,
) -> Result<(Document, Vec<Diagnostic>)> {
    let format = Format::of(name).ok_or_else(|| unknown_format(name))?;
    let mut reading = format
        .read(&read_bytes(file, name)?, pdf, cache)
        .map_err(|error| error.in_file(name))?;
    let warnings = reading
        .warnings
        .drain(..)
        .map(|warning| warning.in_file(name))
        .collect();
    Ok((Document::new(RelPath::new(name).stem(), reading), warnings))
}

pub fn unknown_format(name: &str) -> Diagnostic {
    Diagnostic::error("unknown-format", "beleg cannot read this kind of file")
        .in_file(name)
        .with_hint("sources are Markdown, text, HTML, PDF or DOCX, with an extension that says so")
}

pub fn read_bytes(file: &Path, name: &str) -> Result<Vec<u8>> {
    let failed = |cause| Diagnostic::io("read", name, &cause);
    let file = fs::File::open(file).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > MAX_SOURCE_BYTES {
        return Err(too_large(&format!("at {} MiB, it", size.div_ceil(1 << 20))).in_file(name));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_SOURCE_BYTES)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    Ok(bytes)
}
