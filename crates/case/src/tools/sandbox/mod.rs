//! Runs a case's repro command in a scratch copy of the repository.
//!
//! The command runs a model's patches, so it is not trusted. beleg starts a supervisor, which is
//! another process of the same program. The supervisor confines the command, and ends all of the
//! command's processes when the time is up or beleg is gone.

#[cfg(target_os = "linux")]
mod confine;
mod copy;
mod grants;
mod output;
#[cfg(unix)]
mod supervisor;

use std::{
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize};

use self::output::read_start_and_end;
#[cfg(unix)]
pub use self::supervisor::supervise;
use super::patch::PatchedFiles;
use crate::{journal::Repro, repository::Repository, text::replace_path};

/// How long the command may take with which the sandbox tests itself.
const SELF_TEST_SECONDS: u64 = 10;

/// Follows the output of a command that failed for lack of a permission.
const SANDBOX_NOTE: &str = "\n(The sandbox may be the cause. It has no network and no /dev/shm, \
    and shows few files. The user can widen it with --repro-read PATH, or lift it with \
    --no-sandbox.)\n";

/// What a command may do on this machine.
pub struct Sandbox {
    /// How to start the supervisor.
    pub supervisor: Supervisor,
    /// The user's environment. Only the variables that find tools are passed on.
    pub variables: Vec<(String, String)>,
    /// The user's home folder.
    pub home: PathBuf,
    /// Further places that the command may read.
    pub readable: Vec<PathBuf>,
    /// Whether the user typed the command on this machine. It may then read the paths in it.
    pub trusts_command: bool,
    /// Whether the user has asked for the command to run unconfined.
    pub is_off: bool,
    /// Says whether a contract protects an absolute path.
    pub is_protected: Box<dyn Fn(&Path) -> bool>,
}

/// A command line that calls [`supervise`].
#[derive(Default)]
pub struct Supervisor {
    /// The program to start.
    pub program: PathBuf,
    /// Its one argument.
    pub argument: &'static str,
}

/// What the supervisor is to run. It reads this as JSON on its stdin.
#[derive(Serialize, Deserialize)]
struct Job {
    command: String,
    seconds: u64,
    scratch: PathBuf,
    /// What the command may read outside `scratch`. `None` runs it unconfined.
    readable: Option<Vec<PathBuf>>,
}

/// How a command has ended. The supervisor writes this as JSON on its stderr.
#[derive(Debug, Serialize, Deserialize)]
enum Termination {
    Exit(i32),
    Signal(i32),
    OutOfTime,
    NotStarted(String),
}

/// The result of one run.
pub(super) struct Outcome {
    /// A line that says how the command ended, and then its output.
    pub(super) text: String,
    pub(super) passed: bool,
}

impl Sandbox {
    /// Fails if this system cannot confine a command, unless the user has turned the sandbox off.
    pub fn check(&self) -> Result<()> {
        #[cfg(target_os = "linux")]
        if confine::is_available() {
            return Ok(());
        }
        if self.is_off {
            return Ok(());
        }
        let message = "there is no sandbox to run the command in: that takes Linux 6.2 or later \
                       with Landlock";
        let hint = "pass --no-sandbox to run it, and the model's patches, with all your rights";
        Err(Diagnostic::error("no-sandbox", message).with_hint(hint))
    }

    /// Tests the sandbox with a command that must be able to write inside its copy, but not outside
    /// it.
    pub fn self_test(&self) -> Result<()> {
        let outside = tempfile::tempdir()
            .map_err(|cause| Diagnostic::io("write", "a temporary folder", &cause))?;
        let repository = Repository::open(outside.path(), Box::new(|_| false))?;
        let root = repository.root().display();
        let repro = Repro {
            command: format!("echo > inside && ! echo > '{root}/outside'"),
            seconds: SELF_TEST_SECONDS,
        };
        let outcome = self.run(&repository, &repro, &PatchedFiles::new())?;
        if !outcome.passed {
            let message = format!("the sandbox does not work. {}", outcome.text);
            return Err(Diagnostic::error("broken-sandbox", message));
        }
        Ok(())
    }

    /// A digest of all that a run can see. Two runs prove a fix only if they agree in it.
    pub(super) fn digest_of_inputs(&self, repository: &Repository) -> Digest {
        let Self {
            readable,
            trusts_command,
            is_off,
            ..
        } = self;
        let tree = repository.tree_digest();
        // Journals store the result, so this spelling is part of their format.
        Digest::of(format!("{tree} {readable:?} {trusts_command} {is_off}"))
    }

    /// Runs the command in a fresh copy of the repository that has the patched files.
    pub(super) fn run(
        &self,
        repository: &Repository,
        repro: &Repro,
        patched: &PatchedFiles,
    ) -> Result<Outcome> {
        self.check()?;
        let cannot_run = |cause: io::Error| Diagnostic::io("run", "the --repro command", &cause);
        let temporary = tempfile::Builder::new()
            .prefix("beleg-run-")
            .tempdir()
            .map_err(cannot_run)?;
        let scratch = temporary.path().canonicalize().map_err(cannot_run)?;
        let linked = copy::prepare(repository, patched, &scratch).map_err(cannot_run)?;
        if let Err(cause) = copy::write_patch(patched, &scratch) {
            return Ok(Outcome {
                text: format!("The patch could not be written: {}.", cause.kind()),
                passed: false,
            });
        }
        let readable = if self.is_off {
            None
        } else {
            Some(self.readable_places(repository.root(), &repro.command, linked))
        };
        log::debug!(
            "running the command in {}; it may read {readable:?}",
            scratch.display()
        );
        let job = Job {
            command: repro.command.clone(),
            seconds: repro.seconds,
            scratch,
            readable,
        };

        let (output, termination) = self.run_supervised(&job).map_err(cannot_run)?;
        log::debug!("the command has ended: {termination:?}");
        let passed = matches!(termination, Termination::Exit(0));
        let heading = match termination {
            Termination::Exit(0) => "The command passed (exit status 0).".to_owned(),
            Termination::Exit(status) => format!("The command failed (exit status {status})."),
            Termination::Signal(signal) => {
                format!("The command failed (ended by signal {signal}).")
            }
            Termination::OutOfTime => format!(
                "The command failed (stopped after {} seconds).",
                job.seconds
            ),
            Termination::NotStarted(cause) => return Err(cannot_run(io::Error::other(cause))),
        };
        let output = self.without_local_paths(&output, &job.scratch, repository.root());
        let mut text = format!("{heading}\n{output}");
        if !passed && !self.is_off && output.contains("Permission denied") {
            text += SANDBOX_NOTE;
        }
        Ok(Outcome { text, passed })
    }

    /// Evidence must read the same on any machine. Inner folders are replaced before outer ones.
    fn without_local_paths(&self, output: &str, scratch: &Path, root: &Path) -> String {
        let output = replace_path(output, &scratch.join(copy::COPY_FOLDER), ".");
        let output = replace_path(&output, scratch, "(scratch)");
        let output = replace_path(&output, root, ".");
        replace_path(&output, &self.home, "~")
    }

    /// Has the supervisor run the job, and returns the command's output and how it ended.
    fn run_supervised(&self, job: &Job) -> io::Result<(String, Termination)> {
        let mut child = Command::new(&self.supervisor.program)
            .arg(self.supervisor.argument)
            .env_clear()
            .envs(self.environment(&job.scratch))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // The supervisor ends the command when this pipe closes, so it stays open to the end.
        let mut stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        serde_json::to_writer(&mut stdin, job)?;
        let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let output = read_start_and_end(stdout)?;
        let stderr = child.wait_with_output()?.stderr;
        let termination = serde_json::from_slice(&stderr)
            .unwrap_or_else(|_| Termination::NotStarted(String::from_utf8_lossy(&stderr).into()));
        Ok((output, termination))
    }
}
