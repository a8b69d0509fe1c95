//! Prints the Mermaid diagram of a folder.
//!
//! Usage: cargo run -p code --example diagram -- ROOT [FOLDER]
#![allow(clippy::print_stdout, reason = "an example prints")]

use std::{env, io, path::Path};

use code::{Diagram, Folder, Graph};
use project::RelPath;

fn main() -> io::Result<()> {
    let mut arguments = env::args().skip(1);
    let root = arguments.next().unwrap_or_else(|| ".".to_owned());
    let folder = RelPath::new(&arguments.next().unwrap_or_default()).normalized();
    let files = Folder::open(&Path::new(&root).canonicalize()?, |_| false);
    print!(
        "{}",
        Diagram::of(&Graph::read(&files), &folder).to_mermaid()
    );
    Ok(())
}
