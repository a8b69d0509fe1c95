//! Reads PDF files.
//!
//! `extract` finds the glyphs that each page shows, and `layout` recovers the text from them. Both
//! run in a child process with a deadline (`process`), so that no file can hang or crash a run.

mod content;
mod extract;
mod layout;
mod page;
mod process;
#[cfg(test)]
mod tests;

use diagnostic::Result;
use evidence::Digest;
use project::Cache;

use self::content::Content;
pub use self::process::{PdfReader, serve_pdf};
use super::Reading;

/// The cache's folder for extracted text.
pub const CACHE_FOLDER: &str = "pdf";

impl PdfReader {
    /// Reads a PDF, or takes its text from the cache.
    pub(crate) fn read(&self, bytes: &[u8], cache: Option<&Cache>) -> Result<Reading> {
        let Some(cache) = cache else {
            return self.run_child(bytes)?.into_reading();
        };
        let key = format!("{CACHE_FOLDER}/{}", Digest::of(bytes));
        if let Some(content) = cache.get::<Content>(&key) {
            return content.into_reading();
        }
        let content = self.run_child(bytes)?;
        cache.put(&key, &content);
        content.into_reading()
    }
}
