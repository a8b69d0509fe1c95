//! Both ends of the child process that reads one PDF.
//!
//! The parent writes the file to the child's input. The child answers with lines of JSON: one for
//! each page that it has extracted, and then the content or the reason why there is none.

use std::{
    ffi::OsString,
    io::{self, BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use super::{content::Content, extract, layout};
use crate::format::corrupt;

/// A whole file may take this many times as long as one page.
const FILE_TIME_IN_PAGES: u32 = 15;

/// The command that runs [`serve_pdf`] in a process of its own.
#[derive(Clone, Debug)]
pub struct PdfReader {
    /// The program to start, which is beleg itself.
    pub program: PathBuf,
    /// The arguments that make it call [`serve_pdf`].
    pub arguments: Vec<OsString>,
    /// The longest wait for one page.
    pub patience: Duration,
}

/// One line of the child's output.
#[derive(Serialize, Deserialize)]
enum Message {
    /// Work on this page starts.
    Page(u32),
    Done(Content),
    Failed(Diagnostic),
}

/// The child's side: reads a PDF from `input` and writes its messages to `output`.
pub fn serve_pdf(mut input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let mut send = |message: Message| {
        let line = serde_json::to_string(&message)?;
        writeln!(output, "{line}")?;
        output.flush()
    };
    let pdf = match extract::open(bytes) {
        Ok(pdf) => pdf,
        Err(cause) => return send(Message::Failed(cause)),
    };
    let content = layout::read(extract::pages(&pdf), |page| {
        // If the parent is gone, the last message fails too and reports it.
        let _ = send(Message::Page(page));
    });
    send(Message::Done(content))
}

impl PdfReader {
    pub(super) fn run_child(&self, bytes: &[u8]) -> Result<Content> {
        log::debug!("starting {} to read a PDF", self.program.display());
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| {
                Diagnostic::error("io", format!("cannot start the PDF reader: {cause}"))
            })?;
        let content = self.exchange(&mut child, bytes);
        // It has been killed already; this only collects it.
        let _ = child.wait();
        content
    }

    fn exchange(&self, child: &mut Child, bytes: &[u8]) -> Result<Content> {
        let (sender, messages) = mpsc::channel();
        std::thread::scope(|scope| {
            if let Some(mut input) = child.stdin.take() {
                scope.spawn(move || input.write_all(bytes));
            }
            if let Some(output) = child.stdout.take() {
                scope.spawn(move || forward_messages(output, &sender));
            }
            let content = self.receive(&messages);
            // This also ends both threads, which wait on its pipes.
            let _ = child.kill();
            content
        })
    }

    fn receive(&self, messages: &Receiver<Message>) -> Result<Content> {
        let deadline = Instant::now() + self.patience * FILE_TIME_IN_PAGES;
        let mut page = 1;
        loop {
            let time_left = deadline.saturating_duration_since(Instant::now());
            match messages.recv_timeout(self.patience.min(time_left)) {
                Ok(Message::Page(number)) => page = number,
                Ok(Message::Done(content)) => return Ok(content),
                Ok(Message::Failed(cause)) => return Err(cause),
                Err(RecvTimeoutError::Disconnected) => {
                    let cause = format!("the reader crashed or ran out of memory on page {page}");
                    return Err(corrupt("PDF", cause));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let message = format!("reading the PDF took too long, at page {page}");
                    let error = Diagnostic::error("timeout", message);
                    return Err(error.with_hint("export it again, or split it"));
                }
            }
        }
    }
}

fn forward_messages(output: impl Read, sender: &Sender<Message>) {
    for line in BufReader::new(output).lines().map_while(io::Result::ok) {
        if let Ok(message) = serde_json::from_str(&line)
            && sender.send(message).is_err()
        {
            return;
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn failure_of(script: &str, patience: Duration) -> Diagnostic {
        let reader = PdfReader {
            program: "sh".into(),
            arguments: vec!["-c".into(), script.into()],
            patience,
        };
        reader.read(&vec![0; 1 << 20], None).unwrap_err()
    }

    #[test]
    fn a_reader_that_hangs_is_ended() {
        let failure = failure_of("exec sleep 600", Duration::from_millis(50));
        assert_eq!(failure.code, "timeout");
    }

    #[test]
    fn a_reader_that_dies_midway_gives_no_half_document() {
        let failure = failure_of("echo '{\"Page\":2}'; exit 101", Duration::from_secs(60));
        assert_eq!(failure.code, "corrupt");
        assert!(failure.message.ends_with("on page 2"));
    }
}
