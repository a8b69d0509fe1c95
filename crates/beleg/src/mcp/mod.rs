//! `beleg mcp` offers the wiki and investigations to an agent as tools, over stdio.
//!
//! A tool runs the command for the same job in a child process. So both have the same checks and
//! budgets, nothing but the protocol reaches stdout, and cancelling a call ends its work.

mod child;
mod parts;
mod request_text;
mod server;
mod tools;

use std::{error::Error, fmt::Display, io, path::Path};

use diagnostic::{Diagnostic, Result};
use rmcp::{ServiceExt, service::ServerInitializeError};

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
        let session = match server.serve(transport).await {
            Ok(session) => session,
            Err(ServerInitializeError::TransportError { error, .. }) => {
                return stdout_failed(&*error.error);
            }
            Err(other) => return Err(session_failed(other)),
        };
        session.waiting().await.map_err(session_failed)?;
        Ok(())
    });
    // A read of stdin that is still waiting must not keep the process alive.
    runtime.shutdown_background();
    served
}

/// A client that has closed the pipe wants no more, which is no failure.
fn stdout_failed(cause: &(dyn Error + 'static)) -> Result<()> {
    match cause.downcast_ref::<io::Error>() {
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(session_failed(cause)),
    }
}

fn session_failed(cause: impl Display) -> Diagnostic {
    Diagnostic::error("mcp", format!("the MCP session failed: {cause}"))
}
