//! Prints what beleg reads in some files, to try a reader without compiling a wiki.
//!
//! Run it as `cargo run -p sources --example read -- FILE…`. Paths and includes start at the
//! current folder.
#![allow(clippy::print_stdout, reason = "printing is this program's job")]

use std::{env, fs, io, path::Path, time::Duration};

use diagnostic::{Diagnostic, Result};
use evidence::{Content, Text};
use project::{RelPath, RelPathBuf};
use sources::{
    document::Document,
    format::{
        ProjectFiles,
        pdf::{PdfReader, serve_pdf},
    },
};

const SERVE_PDF: &str = "--serve-pdf";

fn main() -> io::Result<()> {
    let names: Vec<String> = env::args().skip(1).collect();
    if names == [SERVE_PDF] {
        return serve_pdf(io::stdin().lock(), io::stdout().lock());
    }
    let pdf = PdfReader {
        program: env::current_exe()?,
        arguments: vec![SERVE_PDF.into()],
        patience: Duration::from_secs(120),
    };
    for name in &names {
        println!("==> {name}");
        match sources::file::read_document(Path::new(name), name, &pdf, None, &AllFiles) {
            Ok((document, warnings)) => {
                warnings.iter().for_each(|warning| println!("{warning}"));
                print_document(&document);
            }
            Err(error) => println!("{error}"),
        }
    }
    Ok(())
}

fn print_document(document: &Document) {
    println!("title: {}", document.title.as_deref().unwrap_or_default());
    for fact in &document.facts {
        println!("fact: {}: {}", fact.label(), fact.value.plain());
    }
    for (name, values) in [
        ("keywords", &document.keywords),
        ("anchors", &document.anchors),
        ("contents", &document.contents_links),
    ] {
        if !values.is_empty() {
            println!("{name}: {}", values.join(", "));
        }
    }
    for section in &document.sections {
        let headings: Vec<_> = section.headings.iter().map(Text::plain).collect();
        println!("section: {}", headings.join(" › "));
        for passage in &section.passages {
            println!("passage: {} {}", passage.place, passage.digest);
            if let Some(label) = passage.label() {
                println!("  label: {}", label.with_backticks());
            }
            for block in &passage.blocks {
                match (&block.content, block.prose()) {
                    (_, Some(text)) => println!("  text: {}", text.with_backticks()),
                    (Content::Table(_), _) => print_lines("row", &block.plain()),
                    _ => print_lines("code", &block.plain()),
                }
            }
            for (_, target) in passage.texts().flat_map(Text::links) {
                println!("  link: {target}");
            }
        }
        for image in &section.images {
            println!("image: {} {}", image.place, image.target);
        }
    }
}

fn print_lines(kind: &str, text: &str) {
    for line in text.lines() {
        println!("  {kind}: {line}");
    }
}

/// Lets a source include any file. A compile is stricter.
struct AllFiles;

impl ProjectFiles for AllFiles {
    fn exists(&self, path: &RelPath) -> bool {
        Path::new(path.as_str()).is_file()
    }

    fn read(&self, path: &RelPath, _max_bytes: u64) -> Result<Vec<u8>> {
        fs::read(path).map_err(|cause| Diagnostic::io("read", path, &cause))
    }

    fn find_by_name(&self, name: &str) -> Option<RelPathBuf> {
        let path = RelPathBuf::from(name);
        if self.exists(&path) { Some(path) } else { None }
    }
}
