//! A scratch project, and beleg run inside it.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::scripted_model::ScriptedModel;

/// 2026-01-02T03:04:05Z.
pub(crate) const FIRST_DAY: &str = "1767323045";
pub(crate) const NEXT_DAY: &str = "1767409445";

pub(crate) const TIDES: &str = "# Tides\n\nDate: 2024-05-01\n\nThe moon pulls the sea twice a day. Sailors know it.\n\n\
                                ## Range\n\nThe range at Brest is seven metres.\n";
pub(crate) const WINDS: &str =
    "# Winds\n\nWarm air rises and draws the wind in. See [the tides](tides.md).\n";

pub(crate) struct Project(TempDir);

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub(crate) fn with_input(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that has no use for its input may end before it is written.
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert_holds(&format!("{}{}", self.stdout, self.stderr), text);
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    assert!(
        text.contains(part),
        "no {part:?} in:\n{}",
        &text[..text.floor_char_boundary(5000)]
    );
}

impl Project {
    /// A project with these files under `raw/`.
    pub(crate) fn with(sources: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        sources
            .iter()
            .for_each(|(name, text)| project.write(&format!("raw/{name}"), text));
        project
    }

    /// A project whose `raw/tides.md` and `raw/winds.md` are compiled.
    pub(crate) fn compiled() -> Self {
        let project = Self::with(&[("tides.md", TIDES), ("winds.md", WINDS)]);
        project.compile();
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_holds(&text, old);
        self.write(name, text.replacen(old, new, 1));
    }

    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.path(name))
            .or_else(|_| fs::remove_dir_all(self.path(name)))
            .unwrap();
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub(crate) fn command_of(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", self.path("home"))
            .env("SOURCE_DATE_EPOCH", FIRST_DAY)
            .current_dir(self.0.path());
        command
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command_of(env!("CARGO_BIN_EXE_beleg"));
        command.args(arguments);
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub(crate) fn compile(&self) -> Value {
        self.run(&["compile", "--json"]).exits(0).json()
    }

    /// The wiki's files with their text, the lock included.
    pub(crate) fn wiki(&self) -> BTreeMap<String, String> {
        fn collect(folder: &Path, prefix: &str, files: &mut BTreeMap<String, String>) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = format!("{prefix}{}", entry.file_name().display());
                if entry.path().is_dir() {
                    collect(&entry.path(), &format!("{name}/"), files);
                } else {
                    files.insert(name, fs::read_to_string(entry.path()).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        collect(&self.path("wiki"), "", &mut files);
        files
    }

    /// The pages that are not deprecated.
    pub(crate) fn pages(&self) -> BTreeMap<String, String> {
        let mut pages = self.wiki();
        pages.retain(|name, text| {
            name.ends_with(".md")
                && name != "index.md"
                && name != "log.md"
                && !text.contains("\nstatus: deprecated")
        });
        pages
    }

    pub(crate) fn page_names(&self) -> Vec<String> {
        self.pages().into_keys().collect()
    }
}

/// A PDF with one line of text on each page, and more entries for its trailer.
pub(crate) fn pdf(pages: &[&str], trailer: &str) -> String {
    let kids: String = (0..pages.len())
        .map(|index| format!("{} 0 R ", 4 + 2 * index))
        .collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];
    for text in pages {
        let stream = if text.is_empty() {
            "0 0 9 9 re f".to_owned()
        } else {
            format!("BT /F1 12 Tf 72 500 Td ({text}) Tj ET")
        };
        let resources = "/MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >>";
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R {resources} /Contents {} 0 R >>",
            objects.len() + 2
        ));
        objects.push(format!(
            "<< /Length {} >>\nstream\n{stream}\nendstream",
            stream.len()
        ));
    }
    let mut file = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{table}trailer\n<< /Size {} /Root 1 0 R {trailer} >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        file.len()
    )
}

pub(crate) const KEY: &str = "dummy-key-0123456789";

/// Runs with a scripted model.
impl Project {
    /// A project of sources that have two passages each, and all speak of the lock gate.
    pub(crate) fn of_ports(count: usize) -> Self {
        let project = Self::with(&[]);
        project.write("wiki/terms.yaml", "terms: [lock gate]\n");
        for number in 0..count {
            let text = format!(
                "# Port {number}x\n\nQuay {number} takes the ferries from abroad.\n\n## Works\n\nA lock gate holds back basin {number} at low water.\n"
            );
            project.write(&format!("raw/port{number}.md"), text);
        }
        project
    }

    pub(crate) fn command_with(
        &self,
        model: &ScriptedModel,
        name: &str,
        arguments: &[&str],
    ) -> Command {
        let mut command = self.command(arguments);
        command
            .env("BELEG_MODEL", name)
            .env("BELEG_MODEL_URL", &model.url);
        command.envs(
            ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"]
                .map(|variable| (variable, KEY)),
        );
        command
    }

    pub(crate) fn run_with(&self, model: &ScriptedModel, arguments: &[&str]) -> Run {
        Run::of(&mut self.command_with(model, "openai/m", arguments))
    }
}
