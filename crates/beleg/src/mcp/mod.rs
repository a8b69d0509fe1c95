//! `beleg mcp` offers the wiki and investigations to an agent as tools, over stdio.
//!
//! A tool runs the command for the same job in a child process. So both have the same checks and
//! budgets, nothing but the protocol reaches stdout, and cancelling a call ends its work.

mod child;
mod parts;
mod request_text;
mod server;
mod tools;

use std::{fmt::Display, path::Path};

use diagnostic::{Diagnostic, Result};
use rmcp::ServiceExt;

use self::server::Server;
use crate::config;

/// Serves until the client closes stdin.
pub(crate) fn serve(directory: Option<&Path>) -> Result<()> {
    let setup = config::guard_setup(directory)?;
    let server = Server {
        program: setup.program,
        folder: setup.start,
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(session_failed)?;
    let served = runtime.block_on(async {
        let transport = rmcp::transport::stdio();
        let session = server.serve(transport).await.map_err(session_failed)?;
        session.waiting().await.map_err(session_failed)?;
        Ok(())
    });
    // A read of stdin that is still waiting must not keep the process alive.
    runtime.shutdown_background();
    served
}

fn session_failed(cause: impl Display) -> Diagnostic {
    Diagnostic::error("mcp", format!("the MCP session failed: {cause}"))
}
