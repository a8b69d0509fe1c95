//! Debug logging on stderr, which is off unless `BELEG_LOG` is set.

use std::env;

use log::LevelFilter;

/// Takes `debug` for everything, or filters such as `wiki=debug,project::git=debug`.
const VARIABLE: &str = "BELEG_LOG";

/// Turns logging on if the user asked for it.
pub(crate) fn start() {
    let Ok(filters) = env::var(VARIABLE) else {
        return;
    };
    // The hidden commands talk to their parent process, which reads their stderr as data.
    let command = env::args_os().nth(1).unwrap_or_default();
    if command.as_encoded_bytes().starts_with(b"internal-") {
        return;
    }
    env_logger::Builder::new()
        .parse_filters(&filters)
        // The HTTP client's own log shows the bytes of a request, and so the key.
        .filter_module("ureq", LevelFilter::Off)
        .filter_module("ureq_proto", LevelFilter::Off)
        .init();
}
