//! Reads the log, and reports each line that cannot be decoded.

use std::{fs, io};

use diagnostic::{Diagnostic, Result};
use serde::Deserialize;

use super::{Entry, FILE, OLDER_FILE, VERSION, v1, v2};
use crate::{
    store::{FOLDER, Store},
    text::excerpt,
};

/// The content of both log files.
#[derive(Default)]
pub(crate) struct Log {
    /// The entries, oldest first.
    pub(crate) entries: Vec<Entry>,
    /// The lines that are not among the entries, and why.
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Why a line could not be decoded.
#[derive(PartialEq)]
enum LineError {
    /// It ends in the middle, as it does when a hook is killed or the disk is full.
    CutOff,
    NewerVersion(u32),
    Invalid(String),
}

/// Neighbouring lines that failed for the same reason. They share one warning, since a newer beleg
/// may have written thousands.
struct SkippedLines {
    first: u32,
    last: u32,
    error: LineError,
}

impl Store {
    pub(crate) fn read_log(&self) -> Result<Log> {
        let mut log = Log::default();
        for name in [OLDER_FILE, FILE] {
            match fs::read(self.path(name)) {
                Ok(bytes) => log.add_file(&format!("{FOLDER}/{name}"), &bytes),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(Diagnostic::io("read", FOLDER, &cause)),
            }
        }
        Ok(log)
    }
}

impl Log {
    fn add_file(&mut self, file: &str, bytes: &[u8]) {
        let mut skipped: Vec<SkippedLines> = Vec::new();
        for (line, number) in bytes.split_inclusive(|byte| *byte == b'\n').zip(1..) {
            let json = line.trim_ascii();
            if json.is_empty() {
                continue;
            }
            match decode(json) {
                Ok(entry) => self.entries.push(entry),
                // A hook is writing this last line right now, or was killed while it did.
                Err(LineError::CutOff) if !line.ends_with(b"\n") => {}
                Err(error) => match skipped.last_mut() {
                    Some(lines) if lines.last + 1 == number && lines.error == error => {
                        lines.last = number;
                    }
                    _ => skipped.push(SkippedLines {
                        first: number,
                        last: number,
                        error,
                    }),
                },
            }
        }
        for lines in skipped {
            self.warnings
                .push(lines.warning().in_file(file).at_line(lines.first));
        }
    }
}

fn decode(line: &[u8]) -> Result<Entry, LineError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a log entry")]
    struct Versioned {
        version: u32,
    }

    let Versioned { version } = serde_json::from_slice(line)?;
    match version {
        1 => Ok(v1::decode(line)?),
        2 => Ok(v2::decode(line)?),
        newer if newer > VERSION => Err(LineError::NewerVersion(newer)),
        _ => Err(LineError::Invalid(format!("there is no version {version}"))),
    }
}

impl From<serde_json::Error> for LineError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() {
            return Self::CutOff;
        }
        // The parser saw only one line, so the position that it names would mislead.
        let message = error.to_string();
        let position = format!(" at line {} column {}", error.line(), error.column());
        Self::Invalid(excerpt(message.strip_suffix(&position).unwrap_or(&message)))
    }
}

impl SkippedLines {
    fn warning(&self) -> Diagnostic {
        let skipped = if self.first == self.last {
            "this line is skipped".to_owned()
        } else {
            format!("lines {} to {} are skipped", self.first, self.last)
        };
        match &self.error {
            LineError::CutOff => Diagnostic::warning(
                "damaged-log",
                format!("{skipped}: the entry was cut off, as by a crash or a full disk"),
            ),
            LineError::Invalid(cause) => {
                Diagnostic::warning("damaged-log", format!("{skipped}: {cause}"))
            }
            LineError::NewerVersion(version) => Diagnostic::warning(
                "newer-log",
                format!(
                    "{skipped}: the version is {version}, and this beleg reads up to {VERSION}"
                ),
            )
            .with_hint("upgrade beleg"),
        }
    }
}
