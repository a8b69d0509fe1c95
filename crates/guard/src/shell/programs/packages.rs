//! npm, pnpm, Yarn and Bun: the scripts in `package.json`, and the programs that they run by name.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;

use super::Run;
use crate::{
    arguments::{Arguments, Options},
    shell::walker::{Output, POSITIONAL, Walker, unknown_output},
};

const OPTIONS: Options =
    "-C|--dir|--prefix|--cwd= -F|--filter= --workspace= --loglevel= --reporter=";
/// npm runs these scripts without `run`.
const NPM_SHORTCUTS: &[&str] = &["test", "start", "stop", "restart"];
/// The own commands of pnpm, Yarn and Bun, which win over a script or a program of that name.
const OWN_COMMANDS: &[&str] = &[
    "add",
    "audit",
    "bin",
    "cache",
    "config",
    "create",
    "dedupe",
    "deploy",
    "env",
    "fetch",
    "global",
    "help",
    "i",
    "import",
    "info",
    "init",
    "install",
    "licenses",
    "link",
    "list",
    "ln",
    "login",
    "logout",
    "ls",
    "npm",
    "outdated",
    "pack",
    "patch",
    "plugin",
    "pm",
    "prune",
    "publish",
    "rebuild",
    "remove",
    "rm",
    "root",
    "set",
    "setup",
    "store",
    "un",
    "uninstall",
    "unlink",
    "up",
    "update",
    "upgrade",
    "version",
    "view",
    "why",
    "workspaces",
];
/// How many folders up the search for `package.json` goes.
const MAX_PARENTS: usize = 16;
const MAX_MANIFEST_BYTES: usize = 1 << 20;

#[derive(Default, Deserialize)]
struct Manifest {
    #[serde(default)]
    scripts: BTreeMap<String, serde_json::Value>,
    #[serde(skip)]
    folder: PathBuf,
}

impl Walker<'_> {
    pub(super) fn try_package_manager(&mut self, run: &Run<'_>) -> Option<Output> {
        if !matches!(run.program, "npm" | "pnpm" | "yarn" | "bun") {
            return None;
        }
        let (flags, words) = Arguments::parse_leading(OPTIONS, run.words);
        let (first, rest) = words.split_first()?;
        let words = match (run.program, first.as_str()) {
            ("yarn", "workspace") => rest.get(1..)?,
            (_, "run" | "run-script") => Arguments::parse_leading(OPTIONS, rest).1,
            ("npm", name) if !NPM_SHORTCUTS.contains(&name) => return None,
            ("bun", "test" | "build") => return None,
            (_, name) if OWN_COMMANDS.contains(&name) => return None,
            _ => words,
        };
        // Bun also runs files and code, as Node does.
        if run.program == "bun"
            && (run.arguments.has_any(&["-e", "-p"]) || words.first()?.contains('.'))
        {
            return None;
        }
        // Which folder a workspace's name stands for is not looked up.
        let is_in_workspace =
            first == "workspace" || run.arguments.has_any(&["--filter", "-F", "--workspace"]);
        let folder = flags.value("--dir").or(run.arguments.value("--prefix"));
        Some(self.record_files(run).and_then(|()| {
            self.in_subshell(|walker| {
                if let Some(folder) = folder {
                    walker.enter_folder(folder);
                }
                let manifest = if is_in_workspace {
                    None
                } else {
                    walker.nearest_manifest()
                };
                walker.run_script_or_program(run, &manifest.unwrap_or_default(), words)
            })
        }))
    }

    fn run_script_or_program(
        &mut self,
        run: &Run<'_>,
        manifest: &Manifest,
        words: &[String],
    ) -> Output {
        let Some((name, arguments)) = words.split_first() else {
            return unknown_output();
        };
        let script = |name: &str| manifest.scripts.get(name).and_then(|text| text.as_str());
        let Some(text) = script(name) else {
            // Only npm does not fall back on an installed program of that name.
            if run.program == "npm" {
                return unknown_output();
            }
            return self.run_command(words, run.input);
        };
        // A script that only gives its program's name is a run of that program.
        if text.split_whitespace().next() == Some(name) && run.program != "npm" {
            self.record_command(name, Arguments::parse("", arguments));
        }
        self.state.folder.clone_from(&manifest.folder);
        let arguments = arguments
            .strip_prefix(&["--".to_owned()])
            .unwrap_or(arguments);
        self.assign(POSITIONAL, arguments.to_vec());
        if let Some(before) = script(&format!("pre{name}")) {
            self.follow_script("sh", before, "")?;
        }
        self.follow_script("sh", &format!("{text} \"$@\""), run.input)?;
        if let Some(after) = script(&format!("post{name}")) {
            self.follow_script("sh", after, "")?;
        }
        unknown_output()
    }

    fn nearest_manifest(&self) -> Option<Manifest> {
        if self.state.is_elsewhere {
            return None;
        }
        for folder in self.state.folder.ancestors().take(MAX_PARENTS) {
            if let Some(text) = self
                .around
                .machine
                .small_text_of(&folder.join("package.json"), MAX_MANIFEST_BYTES)
            {
                let manifest: Manifest = serde_json::from_str(&text).ok()?;
                return Some(Manifest {
                    folder: folder.to_owned(),
                    ..manifest
                });
            }
        }
        None
    }
}
