//! The log: one JSON line an event, in two files of bounded size.

use std::{
    fs::{self, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
};

use serde::{Deserialize, Serialize};

use super::{Lock, Store};
use crate::{
    event::{Action, Call, Event},
    excerpt,
    host::Host,
    judge::{Decision, Finding, Verdict},
    patch,
};

const FILE: &str = "log.jsonl";
const OLDER_FILE: &str = "log.1.jsonl";
const VERSION: u8 = 1;
const FILE_BYTES: u64 = 4 << 20;
const TEXT_BYTES: usize = 8 << 10;
const MAX_PATHS: usize = 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub version: u8,
    pub at: String,
    pub host: Host,
    pub session: String,
    /// None if the host's input could not be read.
    #[serde(flatten)]
    pub event: Option<Event>,
    /// Some of the event's text was left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    pub verdict: Decision,
    pub matches: Vec<Finding>,
    /// The contract that the person overrode with this prompt.
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub granted: Option<String>,
}

impl Entry {
    pub(crate) fn new(
        at: jiff::Timestamp,
        host: Host,
        session: &str,
        mut event: Option<Event>,
        verdict: &Verdict,
    ) -> Self {
        // What a contract kept from a file or from the model may be a secret, so it is kept from the log too.
        let is_stopped = verdict.decision >= Decision::Ask;
        let mut cutter = Cutter { has_cut: false };
        match &mut event {
            Some(Event::Call(Call {
                action: Action::Shell { line, .. },
                ..
            })) if is_stopped && verdict.findings.iter().any(Finding::is_about_text) => {
                cutter.cut(line, 0)
            }
            Some(Event::Call(call)) => cutter.call(call, is_stopped),
            Some(Event::Result { call, .. }) => cutter.call(call, true),
            Some(Event::Prompt { text, .. }) => {
                cutter.cut(text, if is_stopped { 0 } else { TEXT_BYTES })
            }
            Some(Event::Stop { answer }) => cutter.cut(answer, TEXT_BYTES),
            None => {}
        }
        Self {
            version: VERSION,
            at: format!("{at:.0}"),
            host,
            session: excerpt(session),
            event,
            partial: cutter.has_cut,
            verdict: verdict.decision,
            matches: verdict.findings.clone(),
            granted: verdict.granted.clone(),
        }
    }
}

struct Cutter {
    has_cut: bool,
}

impl Cutter {
    fn cut(&mut self, text: &mut String, length: usize) {
        self.has_cut |= text.len() > length;
        text.truncate(text.floor_char_boundary(length));
    }

    fn call(&mut self, call: &mut Call, withholds_text: bool) {
        let length = if withholds_text { 0 } else { TEXT_BYTES };
        match &mut call.action {
            Action::Shell { line, .. } => self.cut(line, TEXT_BYTES),
            Action::Read { path } => self.cut(path, TEXT_BYTES),
            Action::Write { path, text } | Action::Edit { path, text } => {
                self.cut(path, TEXT_BYTES);
                self.cut(text, length);
            }
            Action::Patch { text } => {
                if text.len() > length {
                    (*text, self.has_cut) = (patch::headers(text), true);
                }
                self.cut(text, TEXT_BYTES);
            }
            Action::Other { paths, text, .. } => {
                self.has_cut |= paths.len() > MAX_PATHS;
                paths.truncate(MAX_PATHS);
                paths.iter_mut().for_each(|path| self.cut(path, TEXT_BYTES));
                text.iter_mut().for_each(|text| self.cut(text, length));
            }
        }
    }
}

impl Store {
    pub(crate) fn append(&self, entry: &Entry, _: &Lock) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        let mut file = self.open(FILE, OpenOptions::new().read(true).append(true))?;
        let mut last = *b"\n";
        // An empty file has no last byte to seek to.
        let length = file.seek(SeekFrom::End(-1)).map_or(0, |at| at + 1);
        if length > 0 {
            file.read_exact(&mut last)?;
        }
        if last != *b"\n" {
            line.insert(0, b'\n');
        }
        file.write_all(&line)?;
        if length + line.len() as u64 > FILE_BYTES {
            fs::rename(self.path(FILE), self.path(OLDER_FILE))
        } else {
            Ok(())
        }
    }

    /// Oldest first. A line that a crash has torn is left out.
    pub(crate) fn entries(&self) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for name in [OLDER_FILE, FILE] {
            match fs::read(self.path(name)) {
                Ok(bytes) => entries.extend(
                    bytes
                        .split(|byte| *byte == b'\n')
                        .flat_map(serde_json::from_slice),
                ),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(entries)
    }
}
