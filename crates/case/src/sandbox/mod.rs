//! The `run` tool: the user's command in a scratch copy, under a supervisor that confines and ends it.

#[cfg(target_os = "linux")]
mod confine;
mod copy;
mod grants;
#[cfg(unix)]
mod supervisor;

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

#[cfg(unix)]
pub use self::supervisor::supervise;
use crate::{Repository, journal::Repro, tools::patch::Patched};

/// Of a longer output, the start and the end are kept.
const OUTPUT_BYTES: usize = 128 << 10;

const DENIED: &str = "\n(The sandbox may be the cause. It has no network and no /dev/shm, and shows few files. \
                      The user can widen it with --repro-read PATH, or lift it with --no-sandbox.)\n";

/// How the program around this crate lets commands run.
pub struct Sandbox {
    /// A program and arguments that call [`supervise`].
    pub supervisor: (PathBuf, &'static str),
    /// The user's environment. Only the variables that find tools are passed on.
    pub variables: Vec<(String, String)>,
    pub home: PathBuf,
    /// Further places that the command may read.
    pub readable: Vec<PathBuf>,
    /// Whether the user typed the command on this machine, so that it may read the paths that it names.
    pub trusts_command: bool,
    /// The user has asked for the command to run unconfined.
    pub is_off: bool,
    /// Says whether a contract protects an absolute path.
    pub is_protected: Box<dyn Fn(&Path) -> bool>,
}

/// What the supervisor is told, on its stdin. It ends the command when that closes.
#[derive(Serialize, Deserialize)]
struct Order {
    command: String,
    seconds: u64,
    scratch: PathBuf,
    /// None runs the command unconfined.
    readable: Option<Vec<PathBuf>>,
}

/// What the supervisor answers, on its stderr.
#[derive(Serialize, Deserialize)]
enum Ended {
    Exit(i32),
    Signal(i32),
    OutOfTime,
    NotStarted(String),
}

pub(crate) struct Outcome {
    pub(crate) text: String,
    pub(crate) passed: bool,
}

impl Sandbox {
    pub fn check(&self) -> Result<()> {
        #[cfg(target_os = "linux")]
        if confine::is_available() {
            return Ok(());
        }
        if self.is_off {
            return Ok(());
        }
        Err(Diagnostic::error(
            "no-sandbox",
            "there is no sandbox to run the command in: that takes Linux 6.2 or later with Landlock",
        )
        .with_hint("pass --no-sandbox to run it, and the model's patches, with all your rights"))
    }

    /// Runs a command that writes within its copy and tries to write outside.
    pub fn prove(&self) -> Result<()> {
        let outside = tempfile::tempdir()
            .map_err(|cause| Diagnostic::io("write", "a temporary folder", &cause))?;
        let repository = Repository::open(outside.path(), Box::new(|_| false))?;
        let command = format!(
            "echo > inside && ! echo > '{}/outside'",
            repository.root().display()
        );
        let outcome = self.run(
            &repository,
            &Repro {
                command,
                seconds: 10,
            },
            &Patched::new(),
        )?;
        if outcome.passed {
            Ok(())
        } else {
            Err(Diagnostic::error(
                "broken-sandbox",
                format!("the sandbox does not work. {}", outcome.text),
            ))
        }
    }

    pub(crate) fn run(
        &self,
        repository: &Repository,
        repro: &Repro,
        patched: &Patched,
    ) -> Result<Outcome> {
        self.check()?;
        let failed = |cause: io::Error| Diagnostic::io("run", "the --repro command", &cause);
        let scratch = tempfile::Builder::new()
            .prefix("beleg-run-")
            .tempdir()
            .map_err(failed)?;
        let folder = scratch.path().canonicalize().map_err(failed)?;
        let linked = copy::prepare(repository, patched, &folder).map_err(failed)?;
        if let Err(cause) = copy::patch(patched, &folder) {
            return Ok(Outcome {
                text: format!("The patch could not be written: {}.", cause.kind()),
                passed: false,
            });
        }
        let readable =
            (!self.is_off).then(|| self.readable_places(repository.root(), &repro.command, linked));
        let order = Order {
            command: repro.command.clone(),
            seconds: repro.seconds,
            scratch: folder.clone(),
            readable,
        };

        let (output, ended) = self.supervised(&order).map_err(failed)?;
        let heading = match &ended {
            Ended::Exit(0) => "The command passed (exit status 0).".to_owned(),
            Ended::Exit(status) => format!("The command failed (exit status {status})."),
            Ended::Signal(signal) => format!("The command failed (ended by signal {signal})."),
            Ended::OutOfTime => format!(
                "The command failed (stopped after {} seconds).",
                repro.seconds
            ),
            Ended::NotStarted(cause) => return Err(failed(io::Error::other(cause.as_str()))),
        };
        // Evidence must read the same on any machine.
        let places = [
            (folder.join(copy::COPY), "."),
            (folder, "(scratch)"),
            (repository.root().to_owned(), "."),
            (self.home.clone(), "~"),
        ];
        let output = places.iter().fold(output, |output, (place, name)| {
            crate::portable(&output, place, name)
        });
        let passed = matches!(ended, Ended::Exit(0));
        let was_denied = !passed && !self.is_off && output.contains("Permission denied");
        Ok(Outcome {
            text: format!(
                "{heading}\n{output}{}",
                if was_denied { DENIED } else { "" }
            ),
            passed,
        })
    }

    fn supervised(&self, order: &Order) -> io::Result<(String, Ended)> {
        let mut command = Command::new(&self.supervisor.0);
        command
            .arg(self.supervisor.1)
            .env_clear()
            .envs(self.environment(&order.scratch));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut lifeline = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        serde_json::to_writer(&mut lifeline, order)?;
        let output = start_and_end(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?)?;
        let report = child.wait_with_output()?.stderr;
        let ended = serde_json::from_slice(&report)
            .unwrap_or_else(|_| Ended::NotStarted(String::from_utf8_lossy(&report).into()));
        Ok((output, ended))
    }
}

fn start_and_end(mut output: impl Read) -> io::Result<String> {
    let (mut start, mut end, mut left_out) = (Vec::new(), Vec::new(), 0);
    let mut read_on = |into: &mut Vec<u8>| {
        output
            .by_ref()
            .take(OUTPUT_BYTES as u64 / 2)
            .read_to_end(into)
    };
    read_on(&mut start)?;
    while read_on(&mut end)? > 0 {
        left_out += end
            .drain(..end.len().saturating_sub(OUTPUT_BYTES / 2))
            .len();
    }
    let gap = if left_out > 0 {
        format!("\n({left_out} bytes left out)\n")
    } else {
        String::new()
    };
    Ok(String::from_utf8_lossy(&[&start, gap.as_bytes(), &end].concat()).into())
}
