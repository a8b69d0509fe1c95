//! The child process in which beleg reads a PDF.

use std::{io, path::PathBuf, time::Duration};

use diagnostic::{Diagnostic, Result};
use sources::format::pdf::{PdfReader, serve_pdf};

/// The hidden subcommand that the child process runs.
pub(crate) const COMMAND: &str = "internal-read-pdf";

/// The longest that one page may take.
const MAX_PAGE_TIME: Duration = Duration::from_secs(20);

/// The reader that starts `program`, which is beleg itself, for each PDF.
pub(crate) fn reader(program: PathBuf) -> PdfReader {
    PdfReader {
        program,
        arguments: vec![COMMAND.into()],
        patience: MAX_PAGE_TIME,
    }
}

/// Reads a PDF from standard input, and answers the parent on standard output.
pub(crate) fn run() -> Result<()> {
    limit_resources();
    serve_pdf(io::stdin().lock(), io::stdout().lock())
        .map_err(|cause| Diagnostic::io("read", "the PDF", &cause))
}

/// Ends a decompression bomb early, and an endless loop even if the parent was killed.
#[cfg(unix)]
fn limit_resources() {
    use nix::sys::resource::{Resource, rlim_t, setrlimit};
    const MAX_MEMORY_BYTES: rlim_t = 3 << 30;
    /// A little more than the parent waits for a whole file.
    const MAX_CPU_SECONDS: rlim_t = 330;
    for (resource, limit) in [
        (Resource::RLIMIT_AS, MAX_MEMORY_BYTES),
        (Resource::RLIMIT_CPU, MAX_CPU_SECONDS),
        (Resource::RLIMIT_CORE, 0),
    ] {
        // It fails where a lower limit is in force already.
        let _ = setrlimit(resource, limit, limit);
    }
}

#[cfg(not(unix))]
fn limit_resources() {}
