//! PDF extraction, in a child process with a deadline, so that no file can hang or crash a run.

mod extract;
mod layout;
#[expect(dead_code, reason = "the layout does not use shapes yet")]
mod page;

use std::{
    ffi::OsString,
    io::{self, BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize};

use self::layout::Line;
use super::{Reading, corrupt, image_only};
use project::Cache;

/// The cache's folder for extracted text.
pub const CACHE_FOLDER: &str = "pdf";

/// A whole file may take this many times as long as one page.
const PAGES_OF_PATIENCE: u32 = 15;

/// The command that runs [`serve_pdf`] in a process of its own.
#[derive(Clone, Debug)]
pub struct PdfReader {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// The longest wait for one page.
    pub patience: Duration,
}

/// One line of the child's output.
#[derive(Serialize, Deserialize)]
enum Message {
    Page(Vec<Line>),
    Failed(Diagnostic),
    Done,
}

/// The child's side: reads a PDF from `input` and writes its pages to `output`.
pub fn serve_pdf(mut input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let mut send = |message: Message| {
        serde_json::to_writer(&mut output, &message)?;
        writeln!(output).and_then(|()| output.flush())
    };
    let pdf = match extract::open(bytes) {
        Ok(pdf) => pdf,
        Err(cause) => return send(Message::Failed(cause)),
    };
    for page in extract::pages(&pdf) {
        send(Message::Page(layout::lines(&page.glyphs)))?;
    }
    send(Message::Done)
}

fn cache_key(file: Digest) -> String {
    format!("{CACHE_FOLDER}/{file}")
}

impl PdfReader {
    pub(crate) fn read(&self, bytes: &[u8], cache: Option<&Cache>) -> Result<Reading> {
        let known = cache.and_then(|cache| cache.get(&cache_key(Digest::of(bytes))));
        let pages: Vec<Vec<Line>> = match known {
            Some(pages) => pages,
            None => {
                let pages = self.extract(bytes)?;
                cache.inspect(|cache| cache.put(&cache_key(Digest::of(bytes)), &pages));
                pages
            }
        };
        let blank = pages.iter().filter(|lines| lines.is_empty()).count();
        if blank == pages.len() {
            return Err(image_only("PDF"));
        }
        let warning = (blank * 4 > pages.len()).then(|| {
            Diagnostic::warning(
                "image-only",
                format!("{blank} of its {} pages have no text", pages.len()),
            )
            .with_hint("if they are scans, add a text layer with an OCR program")
        });
        Ok(Reading {
            blocks: layout::blocks(pages),
            warnings: Vec::from_iter(warning),
            ..Reading::default()
        })
    }

    fn extract(&self, bytes: &[u8]) -> Result<Vec<Vec<Line>>> {
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| {
                Diagnostic::error("io", format!("cannot start the PDF reader: {cause}"))
            })?;
        let pages = self.converse(&mut child, bytes);
        // It has been killed already; this only collects it.
        let _ = child.wait();
        pages
    }

    fn converse(&self, child: &mut Child, bytes: &[u8]) -> Result<Vec<Vec<Line>>> {
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let (sender, messages) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || input.map(|mut input| input.write_all(bytes)));
            scope.spawn(move || {
                let lines = output
                    .into_iter()
                    .flat_map(|output| BufReader::new(output).lines())
                    .map_while(io::Result::ok);
                lines
                    .filter_map(|line| serde_json::from_str(&line).ok())
                    .try_for_each(|message| sender.send(message))
            });
            let pages = self.receive(&messages);
            // Also ends both threads, which wait on its pipes.
            let _ = child.kill();
            pages
        })
    }

    fn receive(&self, messages: &mpsc::Receiver<Message>) -> Result<Vec<Vec<Line>>> {
        let deadline = Instant::now() + self.patience * PAGES_OF_PATIENCE;
        let mut pages = Vec::new();
        loop {
            let page = pages.len() + 1;
            match messages.recv_timeout(
                self.patience
                    .min(deadline.saturating_duration_since(Instant::now())),
            ) {
                Ok(Message::Page(lines)) => pages.push(lines),
                Ok(Message::Done) => return Ok(pages),
                Ok(Message::Failed(cause)) => return Err(cause),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(corrupt(
                        "PDF",
                        format!("the reader crashed or ran out of memory on page {page}"),
                    ));
                }
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Diagnostic::error(
                        "timeout",
                        format!("reading the PDF took too long, at page {page}"),
                    )
                    .with_hint("export it again, or split it"));
                }
            }
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn failure_of(script: &str, patience: Duration) -> String {
        let reader = PdfReader {
            program: "sh".into(),
            arguments: vec!["-c".into(), script.into()],
            patience,
        };
        reader.read(&vec![0; 1 << 20], None).unwrap_err().code
    }

    #[test]
    fn a_reader_that_hangs_is_ended() {
        assert_eq!(
            failure_of("exec sleep 600", Duration::from_millis(50)),
            "timeout"
        );
    }

    #[test]
    fn a_reader_that_dies_midway_gives_no_half_document() {
        assert_eq!(
            failure_of("echo '{\"Page\":[]}'; exit 101", Duration::from_secs(60)),
            "corrupt"
        );
    }
}
