//! Confinement on Linux: Landlock for files and signals, and seccomp for sockets.

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// The first that can forbid truncating a file.
const LEAST: ABI = ABI::V3;
/// The first that can forbid connecting to a Unix socket, such as Docker's.
const WITH_UNIX_SOCKETS: ABI = ABI::V9;
const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

pub(super) fn is_available() -> bool {
    supports(LEAST)
}

fn supports(version: ABI) -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict
        .handle_access(AccessFs::from_all(version))
        .and_then(Ruleset::create)
        .is_ok()
}

/// Confines the calling thread and all that it starts, for good.
pub(super) fn confine(scratch: &Path, readable: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let (all, reading) = (
        AccessFs::from_all(WITH_UNIX_SOCKETS),
        AccessFs::from_read(WITH_UNIX_SOCKETS),
    );
    let allows_unix_sockets = supports(WITH_UNIX_SOCKETS);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LEAST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(all)?
        .scope(Scope::from_all(WITH_UNIX_SOCKETS))?
        .create()?
        .add_rules(path_beneath_rules([scratch], all))?
        .add_rules(path_beneath_rules(
            DEVICES,
            reading | AccessFs::WriteFile | AccessFs::Truncate,
        ))?
        .add_rules(path_beneath_rules(readable, reading))?
        .restrict_self()?;

    // As root, a command could otherwise read other processes' environments, and much else.
    let none = CapabilitySet::empty();
    set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?;

    let not_unix = SeccompCondition::new(
        0,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::Ne,
        libc::AF_UNIX as u64,
    )?;
    let sockets = if allows_unix_sockets {
        vec![SeccompRule::new(vec![not_unix])?]
    } else {
        Vec::new()
    };
    // io_uring can open sockets without the system call.
    let denied = [
        (libc::SYS_socket, sockets),
        (libc::SYS_io_uring_setup, Vec::new()),
    ];
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(
        denied.into(),
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
