//! `beleg mcp`: the wiki and investigations as tools for an agent, over stdio.
//!
//! A tool runs the command of the same job in a child process, so both have the same checks and budgets,
//! and nothing but the protocol reaches stdout.

mod child;
mod requests;
mod tools;

use std::path::{Path, PathBuf};

use diagnostic::{Diagnostic, Result};
use rmcp::{
    ServerHandler, ServiceExt,
    model::{Implementation, ServerCapabilities, ServerConfig},
    tool_handler,
};

use crate::config;

const INSTRUCTIONS: &str = "beleg keeps this project's wiki, in which each claim cites its source, and investigates its bugs. \
    Before you work on an unfamiliar part of the project, look it up with wiki_search. To find where a bug is, start with investigate.";

#[derive(Clone)]
struct Server {
    program: PathBuf,
    folder: PathBuf,
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("beleg", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}

/// Serves until the client closes stdin.
pub(crate) fn serve(directory: Option<&Path>) -> Result<()> {
    let setup = config::guard_setup(directory)?;
    let server = Server {
        program: setup.program,
        folder: setup.start,
    };
    let failed = |cause: &dyn std::fmt::Display| {
        Diagnostic::error("mcp", format!("the MCP session failed: {cause}"))
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|cause| failed(&cause))?;
    let served = runtime.block_on(async {
        let session = server
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|cause| failed(&cause))?;
        session
            .waiting()
            .await
            .map(drop)
            .map_err(|cause| failed(&cause))
    });
    // A read of stdin that is still waiting must not keep the process alive.
    runtime.shutdown_background();
    served
}
