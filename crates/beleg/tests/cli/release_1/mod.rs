//! What users stored with the first release opens whole.
//!
//! The files in `tests/fixtures/release-1` were written by that release. A later format may
//! migrate them, so these tests say what must survive, and not how it is stored.

mod cases;
mod guard;
mod wiki;

use crate::harness::Project;

/// Copies a folder of the fixtures into the project's folder `to`.
fn copy_fixture(project: &Project, folder: &str, to: &str) {
    project.copy_from_repository(
        &format!("crates/beleg/tests/fixtures/release-1/{folder}"),
        to,
    );
}
