//! Runs a scenario's commands, and writes down each one's output and exit code.

use std::{ops::Deref, process::Command};

use regex::Regex;

use crate::{
    harness::{KEY, Project, Run, program},
    scripted_model::ScriptedModel,
};

/// Patterns for the values that differ from run to run, each with its replacement.
const VOLATILE: [(&str, &str); 3] = [
    // The time that a case took, in JSON and in text.
    (r#""seconds": \d+\.\d+"#, r#""seconds": [SECONDS]"#),
    (r"tokens and \d+\.\d s\b", "tokens and [SECONDS] s"),
    // The time of an entry in the guard's log, which `SOURCE_DATE_EPOCH` does not fix.
    (r#"(?m)(^|, at |"at": ")[\d-]{10}T[\d:]{8}Z"#, "$1[TIME]"),
];

/// Compares a scenario's text output with the transcript `name`, and its JSON with `name_json`.
pub(super) fn pin(name: &str, scenario: impl Fn(&mut Transcript)) {
    pin_text(name, &scenario);

    let mut transcript = Transcript::new(true);
    scenario(&mut transcript);
    transcript.compare_with(&format!("{name}_json"));
}

/// Like [`pin`], for commands whose output does not depend on `--json`.
pub(super) fn pin_text(name: &str, scenario: impl Fn(&mut Transcript)) {
    let mut transcript = Transcript::new(false);
    scenario(&mut transcript);
    transcript.compare_with(name);
}

/// A scratch project and the record of what was run in it. The commands run in `project/`, which
/// lies beside `home/`.
pub(super) struct Transcript {
    scratch: Project,
    adds_json_flag: bool,
    model: Option<ScriptedModel>,
    text: String,
}

/// A scenario prepares its files through the scratch project's own methods.
impl Deref for Transcript {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.scratch
    }
}

impl Transcript {
    fn new(adds_json_flag: bool) -> Self {
        let scratch = Project::empty();
        scratch.write("project/.git/HEAD", "");
        scratch.write("home/.profile", "");
        Self {
            scratch,
            adds_json_flag,
            model: None,
            text: String::new(),
        }
    }

    /// Sends the requests of all later commands to `model`.
    pub(super) fn use_model(&mut self, model: ScriptedModel) {
        self.model = Some(model);
    }

    /// Adds a comment for the transcript's reader.
    pub(super) fn note(&mut self, comment: &str) {
        self.text += &format!("# {comment}\n");
    }

    /// Runs beleg with the arguments in `line`, and leaves it out of the transcript.
    pub(super) fn prepare(&self, line: &str) -> Run {
        Run::of(&mut self.command_for(line))
    }

    /// Like [`Self::prepare`], with `input` on stdin.
    pub(super) fn prepare_with_input(&self, line: &str, input: &str) -> Run {
        Run::with_input(&mut self.command_for(line), input.as_bytes())
    }

    /// Runs beleg with the arguments in `line`, and records the result.
    pub(super) fn record(&mut self, line: &str) -> Run {
        self.record_with_input(line, "")
    }

    /// Like [`Self::record`], with `input` on stdin.
    pub(super) fn record_with_input(&mut self, line: &str, input: &str) -> Run {
        let mut line = line.to_owned();
        if self.adds_json_flag {
            line += " --json";
        }
        let run = self.prepare_with_input(&line, input);

        self.text += format!("$ beleg {line}").trim_end();
        self.text.push('\n');
        if !input.is_empty() {
            self.add_stream("stdin", &format!("{input}\n"));
        }
        self.add_stream("stdout", &run.stdout);
        self.add_stream("stderr", &run.stderr);
        self.text += &format!("--- exit {}\n\n", run.code);
        run
    }

    /// Records a file that a command has written.
    pub(super) fn record_file(&mut self, name: &str) {
        // The flag changes no file, so one of the two transcripts is enough.
        if !self.adds_json_flag {
            self.text += &format!("$ cat {name}\n{}\n", self.read(&format!("project/{name}")));
        }
    }

    fn add_stream(&mut self, name: &str, content: &str) {
        if content.is_empty() {
            return;
        }
        self.text += &format!("--- {name}\n{content}");
        if !content.ends_with('\n') {
            self.text += "[NO LINE END]\n";
        }
    }

    fn command_for(&self, line: &str) -> Command {
        let mut command = self.scratch.command(&split_arguments(line));
        command.current_dir(self.path("project"));
        if let Some(model) = &self.model {
            command
                .env("BELEG_MODEL_URL", &model.url)
                .env("OPENAI_API_KEY", KEY);
        }
        command
    }

    fn compare_with(&self, name: &str) {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("expected");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, self.normalised()));
    }

    /// The transcript with placeholders for all that depends on the machine or the moment.
    fn normalised(&self) -> String {
        let scratch = self.path("").canonicalize().unwrap();
        let mut text = self
            .text
            .replace(&program(), "[PROGRAM]")
            .replace(scratch.to_str().unwrap(), "[SCRATCH]")
            .replace(
                concat!("beleg ", env!("CARGO_PKG_VERSION")),
                "beleg [VERSION]",
            );
        for case in self
            .path("project/.beleg/cases")
            .read_dir()
            .into_iter()
            .flatten()
        {
            text = text.replace(case.unwrap().file_name().to_str().unwrap(), "[CASE]");
        }
        for (pattern, replacement) in VOLATILE {
            text = Regex::new(pattern)
                .unwrap()
                .replace_all(&text, replacement)
                .into_owned();
        }
        text
    }
}

/// Splits `line` at spaces, except between single quotes.
fn split_arguments(line: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    for (index, part) in line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            arguments.push(part);
        } else {
            arguments.extend(part.split_whitespace());
        }
    }
    arguments
}
