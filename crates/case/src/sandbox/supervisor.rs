//! The process between beleg and a command. When either ends, it ends all of the command's processes.

use std::{
    error::Error,
    fs,
    io::{self, Read},
    os::{
        fd::AsFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use rustix::process::{self, Pid, Signal, WaitOptions};
use serde::Deserialize;

use super::{Ended, Order, copy};

/// Reads an order on stdin, gives the command's output on stdout, and says on stderr how it ended.
pub fn supervise() {
    let ended = run().unwrap_or_else(|error| Ended::NotStarted(error.to_string()));
    let _ = serde_json::to_writer(io::stderr(), &ended);
}

fn run() -> Result<Ended, Box<dyn Error>> {
    let order = Order::deserialize(&mut serde_json::Deserializer::from_reader(io::stdin()))?;
    // Without a terminal, Ctrl-C ends only beleg, and the closed stdin then tells this process to clean up.
    process::setsid()?;
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;

    // Only that thread is confined, so the command cannot inspect this one, nor from Linux 6.12 on signal it.
    let started = thread::scope(|scope| {
        scope
            .spawn(|| start(&order).map_err(|error| error.to_string()))
            .join()
    });
    let mut child = started.map_err(|_| "the sandbox could not be set up")??;
    let group = Pid::from_child(&child);

    let (on_exit, events) = mpsc::channel();
    let on_hangup = on_exit.clone();
    thread::spawn(move || on_exit.send(child.wait().ok()));
    thread::spawn(move || {
        (
            io::stdin().read_to_end(&mut Vec::new()),
            on_hangup.send(None),
        )
    });
    let status = events
        .recv_timeout(Duration::from_secs(order.seconds))
        .ok()
        .flatten();

    let _ = process::kill_process_group(group, Signal::KILL);
    end_orphans();
    let _ = fs::remove_dir_all(&order.scratch);
    Ok(
        match status.map(|status| (status.code(), status.signal())) {
            Some((Some(code), _)) => Ended::Exit(code),
            Some((None, signal)) => Ended::Signal(signal.unwrap_or_default()),
            None => Ended::OutOfTime,
        },
    )
}

fn start(order: &Order) -> Result<Child, Box<dyn Error>> {
    #[cfg(target_os = "linux")]
    if let Some(readable) = &order.readable {
        super::confine::confine(&order.scratch, readable)?;
    }
    let mut command = Command::new(if Path::new("/bin/bash").exists() {
        "/bin/bash"
    } else {
        "/bin/sh"
    });
    command
        .args(["-c", &order.command])
        .current_dir(order.scratch.join(copy::COPY))
        .process_group(0);
    Ok(command
        .stdin(Stdio::null())
        .stderr(io::stdout().as_fd().try_clone_to_owned()?)
        .spawn()?)
}

/// A process that has left its group becomes this one's child when its parent dies.
fn end_orphans() {
    loop {
        let children = children();
        if children.is_empty() {
            return;
        }
        for child in children {
            let _ = process::kill_process(child, Signal::KILL);
            let _ = process::waitpid(Some(child), WaitOptions::empty());
        }
    }
}

fn children() -> Vec<Pid> {
    let parent = format!("\nPPid:\t{}\n", std::process::id());
    let is_child = |id: &i32| {
        fs::read(format!("/proc/{id}/status"))
            .is_ok_and(|status| String::from_utf8_lossy(&status).contains(&parent))
    };
    let ids = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(is_child).filter_map(Pid::from_raw).collect()
}
