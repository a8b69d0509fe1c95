//! All output: results on stdout, and progress and diagnostics on stderr.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::Mutex,
    time::Duration,
};

use diagnostic::Diagnostic;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Past this many of one kind, the rest are only counted. `--json` has them all.
const MAX_ALIKE: usize = 20;

pub(crate) struct Terminal {
    is_json: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    pub(crate) fn new(is_json: bool) -> Self {
        Self {
            is_json,
            bar: Mutex::new(None),
        }
    }

    /// Prints a command's result: `value` under `--json`, else the lines that `describe` gives.
    pub(crate) fn show(&self, value: &impl Serialize, describe: impl FnOnce() -> Vec<String>) {
        if self.is_json {
            self.show_json(value)
        } else {
            self.print(&harmless(describe().join("\n")))
        }
    }

    pub(crate) fn show_json(&self, value: &impl Serialize) {
        self.print(
            &serde_json::to_string_pretty(value).expect("results are strings, lists and structs"),
        );
    }

    /// Prints a result that is a file's text. It stays exact unless a terminal would obey it.
    pub(crate) fn show_file(&self, value: &impl Serialize, text: &str) {
        let text = text.strip_suffix('\n').unwrap_or(text);
        if self.is_json || io::stdout().is_terminal() {
            self.show(value, || vec![text.to_owned()])
        } else {
            self.print(text)
        }
    }

    /// Tells the person how the work is going.
    pub(crate) fn tell(&self, line: &str) {
        self.replace_bar(None);
        note(line);
    }

    fn print(&self, text: &str) {
        self.replace_bar(None);
        // A reader that closed the pipe has all that it wanted.
        let _ = writeln!(io::stdout(), "{text}");
    }

    pub(crate) fn report(&self, diagnostics: &[Diagnostic]) {
        self.replace_bar(None);
        let mut shown = std::collections::BTreeMap::new();
        for diagnostic in diagnostics {
            let count = shown
                .entry((diagnostic.severity, &diagnostic.code))
                .or_insert(0);
            *count += 1;
            if *count <= MAX_ALIKE {
                note(diagnostic);
            }
        }
        for ((_, code), count) in shown.into_iter().filter(|(_, count)| *count > MAX_ALIKE) {
            note(format_args!(
                "… and {} more of the kind `{code}`; --json lists them all",
                count - MAX_ALIKE
            ));
        }
    }

    /// Reports the error that ended a command.
    pub(crate) fn fail(&self, error: &Diagnostic) {
        self.report(std::slice::from_ref(error));
        if self.is_json {
            self.show_json(&serde_json::json!({ "error": error }));
        }
    }

    fn replace_bar(&self, new: Option<ProgressBar>) {
        if let Ok(mut bar) = self.bar.lock() {
            std::mem::replace(&mut *bar, new).inspect(ProgressBar::finish_and_clear);
        }
    }
}

impl wiki::Progress for Terminal {
    fn start(&self, stage: &str, steps: usize) {
        self.replace_bar(None);
        let template = if steps == 0 {
            "{spinner} {msg}"
        } else {
            "{spinner} {msg} {wide_bar} {human_pos}/{human_len}"
        };
        let bar = ProgressBar::new(steps as u64)
            .with_style(ProgressStyle::with_template(template).expect("both templates are valid"));
        if !bar.is_hidden() {
            bar.set_message(stage.to_owned());
            bar.enable_steady_tick(Duration::from_millis(100));
            self.replace_bar(Some(bar));
        }
    }

    fn advance(&self) {
        if let Ok(bar) = self.bar.lock() {
            bar.as_ref().inspect(|bar| bar.inc(1));
        }
    }

    fn waiting(&self) {
        note("Waiting for another run of beleg in this project to finish.");
    }
}

fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", harmless(message.to_string()));
}

/// File names and sources may hold escape sequences, which a terminal would obey.
fn harmless(text: String) -> String {
    text.replace(
        |c: char| c.is_control() && !matches!(c, '\n' | '\t'),
        "\u{FFFD}",
    )
}

/// "1 page", "2 pages".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(number as u64),
        if number == 1 { "" } else { "s" }
    )
}
