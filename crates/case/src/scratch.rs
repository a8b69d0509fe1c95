//! A throwaway repository for tests.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use crate::repository::Repository;

/// A temporary folder that is removed when the test ends.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    /// A folder with these files, each given as its path and its text.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        for (path, text) in files {
            scratch.write(path, text);
        }
        scratch
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Opens a subfolder as a repository in which every path that holds `secret` is protected.
    pub(crate) fn open(&self, folder: &str) -> Repository {
        Repository::open(
            self.root().join(folder),
            Box::new(|path| path.contains("secret")),
        )
        .unwrap()
    }

    /// Runs git without the settings of this machine, and returns what it printed.
    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git")
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .current_dir(self.root())
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.org"])
            .args(arguments)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Writes `files`, commits everything and gives the commit's id.
    pub(crate) fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for (path, text) in files {
            self.write(path, text);
        }
        self.git(&["init", "--initial-branch=main"]);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }
}
