//! The child process in which beleg reads a PDF.

use std::{io, path::PathBuf, time::Duration};

use diagnostic::{Diagnostic, Result};
use sources::format::pdf::{PdfReader, serve_pdf};

pub(crate) const COMMAND: &str = "internal-read-pdf";

pub(crate) fn reader(program: PathBuf) -> PdfReader {
    PdfReader {
        program,
        arguments: vec![COMMAND.into()],
        patience: Duration::from_secs(20),
    }
}

pub(crate) fn run() -> Result<()> {
    limit_resources();
    serve_pdf(io::stdin().lock(), io::stdout().lock())
        .map_err(|cause| Diagnostic::io("read", "the PDF", &cause))
}

/// Ends a decompression bomb early, and an endless loop even if the parent was killed.
#[cfg(unix)]
fn limit_resources() {
    use nix::sys::resource::{Resource, setrlimit};
    for (resource, limit) in [
        (Resource::RLIMIT_AS, 3 << 30),
        (Resource::RLIMIT_CPU, 330),
        (Resource::RLIMIT_CORE, 0),
    ] {
        // It fails where a lower limit is in force already.
        let _ = setrlimit(resource, limit, limit);
    }
}

#[cfg(not(unix))]
fn limit_resources() {}
