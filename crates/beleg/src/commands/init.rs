//! `beleg init`: sets up all three jobs in a repository, and overwrites nothing.

use std::{fs, path::Path};

use diagnostic::{Diagnostic, Result};
use guard::{CONFIG_FILE, Change, Guard, Scope};
use serde::Serialize;
use wiki::compile::Request;

use super::{compile::head_commit, replace_file};
use crate::{
    Outcome,
    cli::InitArgs,
    config::{self, Workspace},
    terminal::{Terminal, count},
};

const SCHEMA_FILE: &str = ".beleg/schema.json";
const TEMPLATE: &str = include_str!("init.yaml");
/// The names, in lower case and without an ending, under which projects keep their documents.
const DOCUMENTS: &str = "readme architecture design contributing hacking development docs doc documentation adr adrs decisions \
                         rfc rfcs proposals notes raw handbook guide guides book manual specs wiki";

#[derive(Default, Serialize)]
struct Done {
    created: bool,
    sources: Vec<String>,
    /// None unless this run made the wiki.
    pages: Option<usize>,
    wiki: String,
    hooks: Vec<Change>,
    servers: Vec<Change>,
    diagnostics: Vec<Diagnostic>,
}

pub(super) fn init(
    directory: Option<&Path>,
    args: &InitArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let setup = config::guard_setup(directory)?;
    let guard = Guard::new(&setup);
    if setup.home.starts_with(&guard.root) {
        return Err(
            Diagnostic::error("no-project", "this is your home folder, not a project")
                .with_hint("run it in a repository"),
        );
    }
    let mut done = Done::default();
    let failed = |file: &'static str| move |cause| Diagnostic::io("write", file, &cause);
    if !guard.root.join(CONFIG_FILE).exists() {
        let workspace = Workspace::open(Some(&guard.root))?;
        let has_wiki = project::root::has_default_wiki(&guard.root);
        done.sources = if has_wiki {
            Vec::new()
        } else {
            find_documents(&workspace)
        };
        let output = if has_wiki || !guard.root.join("wiki").exists() {
            "wiki"
        } else {
            "beleg-wiki"
        };
        let text = TEMPLATE.replace("OUTPUT", output).replace(
            "SOURCES",
            &serde_json::json!(done.sources)
                .to_string()
                .replace("\",\"", "\", \""),
        );
        fs::write(guard.root.join(CONFIG_FILE), text).map_err(failed(CONFIG_FILE))?;
        done.created = true;
    }
    done.diagnostics = guard.policy()?.warnings;
    let schema = format!("{:#}\n", config::schema());
    project::local::create(&guard.root)
        .and_then(|_| replace_file(&guard.root.join(SCHEMA_FILE), &schema))
        .map_err(failed(SCHEMA_FILE))?;

    for host in if args.hosts.is_empty() {
        guard.hosts_in_use()
    } else {
        args.hosts.clone()
    } {
        let scope = if args.shared {
            Scope::Shared
        } else {
            Scope::Project
        };
        guard.install(host, scope).map_or_else(
            |error| done.diagnostics.push(error),
            |change| done.hooks.push(change),
        );
        guard.install_server(host, scope).map_or_else(
            |error| done.diagnostics.push(error),
            |change| done.servers.push(change),
        );
    }
    done.diagnostics.dedup();
    let has_failed = done.diagnostics.iter().any(Diagnostic::is_error);

    let project = Workspace::open(Some(&guard.root))?.project;
    done.wiki = project.relative(&project.wiki_folder());
    if !args.no_compile && !done.sources.is_empty() {
        let request = Request {
            now: config::now()?,
            baseline_commit: Some(&|| head_commit(project.root())),
            ..Request::default()
        };
        let report = wiki::compile::compile(&project, &request, terminal)?;
        done.pages = Some(report.pages);
        done.diagnostics
            .extend(report.diagnostics.into_iter().map(Diagnostic::tolerated));
    }
    terminal.report(&done.diagnostics);
    terminal.show(&done, || describe(&done));
    Ok(if has_failed {
        Outcome::Failed
    } else {
        Outcome::Done
    })
}

fn find_documents(workspace: &Workspace) -> Vec<String> {
    let entries = fs::read_dir(workspace.project.root())
        .into_iter()
        .flatten()
        .flatten();
    let names = entries
        .filter(|entry| !entry.path().is_symlink())
        .filter_map(|entry| entry.file_name().into_string().ok());
    let is_usual = |name: &String| {
        let stem = name
            .rsplit_once('.')
            .map_or(name.as_str(), |(stem, _)| stem);
        DOCUMENTS
            .split_whitespace()
            .any(|usual| usual.eq_ignore_ascii_case(stem))
    };
    let mut found: Vec<String> = names
        .filter(is_usual)
        .filter(|name| wiki::compile::holds_sources(&workspace.project, name))
        .collect();
    found.sort();
    found
}

fn describe(done: &Done) -> Vec<String> {
    let mut lines = vec![if done.created {
        format!("Wrote {CONFIG_FILE}.")
    } else {
        format!("Kept {CONFIG_FILE} as it is.")
    }];
    lines.extend(match done.pages {
        Some(pages) => Some(format!(
            "Compiled {} into {}/: {}.",
            done.sources.join(", "),
            done.wiki,
            count(pages, "page")
        )),
        None if !done.created => None,
        None if done.sources.is_empty() => {
            Some("Added no documents; `beleg compile FOLDER` adds some.".to_owned())
        }
        None => Some(format!(
            "Found {}; `beleg compile` makes the wiki.",
            done.sources.join(", ")
        )),
    });
    for (changes, what) in [
        (&done.hooks, "the guard"),
        (&done.servers, "the MCP server"),
    ] {
        for Change {
            host,
            file,
            changed,
            notes,
        } in changes
        {
            lines.push(format!(
                "{host}: {what} {} in {file}.",
                if *changed {
                    "is now registered"
                } else {
                    "was already registered"
                }
            ));
            lines.extend(notes.iter().map(|note| format!("  note: {note}")));
        }
    }
    lines.push(if done.hooks.is_empty() && done.servers.is_empty() {
        "No agent was set up. Name yours, as in `beleg init claude-code`.".to_owned()
    } else {
        "Restart your agent, and let it trust the folder and the server. `beleg doctor` then checks each part.".to_owned()
    });
    lines
}
