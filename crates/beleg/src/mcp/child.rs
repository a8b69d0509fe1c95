//! Running one of beleg's own commands for a tool.

use std::process::Stdio;

use serde_json::Value;
use tokio::{io::AsyncWriteExt, process::Command};

use super::Server;
use crate::desk::Desk;

impl Server {
    /// The command's JSON. `operands` come after `--`, so a model's text never becomes an option.
    pub(super) async fn run(
        &self,
        command: &[&str],
        operands: &[&str],
        input: &str,
    ) -> Result<Value, String> {
        let mut child = Command::new(&self.program);
        child
            .current_dir(&self.folder)
            .arg("--json")
            .args(command)
            .arg("--")
            .args(operands);
        // The host's model is the only one, so no tool can spend the user's key.
        child
            .env_remove("BELEG_MODEL")
            .env_remove("BELEG_MODEL_URL")
            .kill_on_drop(true);
        let failed = |cause| format!("beleg could not be run: {cause}");
        let mut child = child
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        if let Some(mut stdin) = child.stdin.take() {
            // A command that refuses its input early says why below.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
        let output = child.wait_with_output().await.map_err(failed)?;
        let result = serde_json::from_slice::<Value>(&output.stdout)
            .ok()
            .filter(|result| result.get("error").is_none());
        result.ok_or_else(|| String::from_utf8_lossy(&output.stderr).trim().to_owned())
    }

    /// Read anew for each call, since the person may change the contracts meanwhile.
    pub(super) fn desk(&self) -> Result<Desk, String> {
        Desk::open(Some(&self.folder)).map_err(|error| error.to_string())
    }
}
