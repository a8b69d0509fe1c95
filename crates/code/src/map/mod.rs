//! The map of a project's code: its most used modules and symbols, as text or as data.

#[cfg(test)]
mod tests;
mod text;

use diagnostic::{Diagnostic, Result};
use project::RelPath;
use serde::{Serialize, Serializer};

use crate::{Definition, File, Graph, Language, SymbolKind};

/// The modules at or below a path, the most used first. It serialises as `beleg map --json`.
#[derive(Serialize)]
pub struct Map<'a> {
    #[serde(serialize_with = "serialize_modules")]
    modules: Vec<&'a File>,
    /// The files that could not be read, or only in part.
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Map<'a> {
    /// The map of what [`Graph::ranked`] gives. It is an error if `path` is not the root and holds
    /// no module.
    pub fn new(graph: &'a Graph, path: &RelPath) -> Result<Self> {
        let modules = graph.ranked(path);
        let mut diagnostics = graph.diagnostics.clone();
        // A faulty manifest anywhere can cost imports here, but a faulty module elsewhere cannot.
        diagnostics.retain(|warning| match &warning.file {
            Some(file) if Language::of(file).is_some() => RelPath::new(file).is_within(path),
            _ => true,
        });
        if modules.is_empty() && !path.is_empty() {
            let is_about_path = |it: &Diagnostic| it.file.as_deref() == Some(path.as_str());
            let cause = diagnostics.into_iter().find(is_about_path);
            return Err(no_code(path, cause));
        }
        let mut warnings: Vec<_> = modules
            .iter()
            .filter_map(|it| it.syntax_warning())
            .collect();
        warnings.sort_by(|left, right| left.file.cmp(&right.file));
        diagnostics.extend(warnings);
        Ok(Self {
            modules,
            diagnostics,
        })
    }

    /// The most used modules and symbols, in at most `max_chars` characters. Each line ends with a
    /// line break, which counts.
    pub fn to_text(&self, max_chars: usize) -> String {
        text::write(&self.modules, max_chars)
    }

    /// The warnings for a person. Macros keep many C files from parsing whole, so the files that
    /// were read in part share one warning.
    pub fn brief_warnings(&self) -> Vec<Diagnostic> {
        let (partly_read, mut warnings): (Vec<_>, Vec<_>) = self
            .diagnostics
            .iter()
            .cloned()
            .partition(|warning| warning.code == "syntax");
        let count = partly_read.len();
        match partly_read.into_iter().next() {
            Some(first) if count > 1 => warnings.push(first.with_hint(format!(
                "this is the first of {count} such files; --json lists them all"
            ))),
            first => warnings.extend(first),
        }
        warnings
    }
}

fn no_code(path: &RelPath, cause: Option<Diagnostic>) -> Diagnostic {
    let error = match cause {
        Some(cause) => Diagnostic {
            severity: diagnostic::Severity::Error,
            ..cause
        },
        None => Diagnostic::error("no-code", "there is no code here that beleg may read").with_hint(
            "beleg reads Rust, Python, JavaScript, TypeScript, Go, Java, C and C++, but no hidden, \
             ignored or protected file",
        ),
    };
    error.in_file(path)
}

#[derive(Serialize)]
struct ModuleEntry<'a> {
    path: &'a RelPath,
    name: &'a str,
    /// The module's page in the wiki, which has none for code.
    page: Option<&'a str>,
    imports: Vec<&'a str>,
    uses: Vec<&'a str>,
    weight: u32,
    symbols: Vec<SymbolEntry<'a>>,
}

#[derive(Serialize)]
struct SymbolEntry<'a> {
    name: &'a str,
    kind: SymbolKind,
    line: u32,
    public: bool,
    signature: &'a str,
    weight: u32,
}

fn serialize_modules<S: Serializer>(files: &[&File], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(files.iter().map(|file| module_entry(file)))
}

fn module_entry(file: &File) -> ModuleEntry<'_> {
    // A Go package can be the project's root, whose path is empty.
    let imports = file.imports().into_iter();
    let imports = imports.map(|path| if path.is_empty() { "." } else { path.as_str() });
    let symbols = file.module.symbols.iter().zip(&file.symbol_weights);
    ModuleEntry {
        path: &file.path,
        name: &file.name,
        page: None,
        imports: imports.collect(),
        uses: file.uses.iter().map(|path| path.as_str()).collect(),
        weight: file.weight,
        symbols: symbols
            .map(|(it, &weight)| symbol_entry(it, weight))
            .collect(),
    }
}

fn symbol_entry(symbol: &Definition, weight: u32) -> SymbolEntry<'_> {
    SymbolEntry {
        name: &symbol.name,
        kind: symbol.kind,
        line: symbol.line,
        public: symbol.is_public(),
        signature: &symbol.signature,
        weight,
    }
}
