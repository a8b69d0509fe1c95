//! `verify`: recording that a person or a second model has checked a page's claims.

use std::{collections::BTreeMap, sync::LazyLock};

use diagnostic::{Diagnostic, Result};
use jiff::Timestamp;
use model::{Exchange, Fault, Message, Schema, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wording::{offer::batches, run_alone};
use crate::{
    Progress, Project,
    bundle::{
        Change, Folder, Snapshot, Transaction,
        lock::{self, Record},
        page::{self, Page},
        verification,
    },
    inspect::audit::{self, Author, Standing},
};

const REQUEST_BYTES: usize = 14_000;
const REQUEST_CLAIMS: usize = 20;

pub enum Verifier<'a> {
    /// An actor such as `human:ada`, who vouches for the pages.
    Named(&'a str),
    Model(&'a Exchange),
}

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub by: String,
    /// From the project's root.
    pub verified: Vec<String>,
    /// Why other pages were not.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn verify(
    project: &Project,
    names: &[String],
    verifier: &Verifier<'_>,
    now: Timestamp,
    progress: &dyn Progress,
) -> Result<Verification> {
    let by = match verifier {
        Verifier::Model(exchange) => exchange.model(),
        Verifier::Named(actor) if verification::is_person(actor) => actor,
        Verifier::Named(_) => {
            return Err(
                Diagnostic::error("invalid-actor", "`--by` must look like human:ID")
                    .with_hint("for example `--by human:ada`"),
            );
        }
    };
    let folder = Folder::existing(project, project.wiki_folder())?;
    let _running = project.lock(project::LockKind::Exclusive, progress)?;
    Transaction::recover(&folder)?;
    let snapshot = Snapshot::take(&folder)?;
    let pages: Vec<_> = snapshot
        .files()
        .filter(|file| page::is_page(file))
        .collect();
    let paths: std::collections::BTreeSet<_> = names
        .iter()
        .map(|name| page::find(name, &project.settings.output, &pages))
        .collect::<Result<_>>()?;

    let transaction = Transaction::new(&folder, &snapshot, false);
    let mut result = Verification {
        by: by.to_owned(),
        ..Verification::default()
    };
    let mut groups: Vec<Vec<Change>> = Vec::new();
    progress.start("Verifying", paths.len());
    for path in paths {
        let mut page = Page::parse(&folder.read_text(path)?.unwrap_or_default());
        let mut record: Option<Record> = folder.read_lock(&lock::record_file(path))?;
        let doubts = doubts(project, &folder, path, &page, record.as_ref(), verifier)?;
        if doubts.is_empty() {
            verification::sign(&mut page, record.as_mut(), by, now);
            let page_change = transaction.stage(path, Some(&page.to_markdown()), true)?;
            let record_change = transaction.stage(
                &lock::record_file(path),
                record.as_ref().map(lock::encode).as_deref(),
                false,
            )?;
            groups.push(page_change.into_iter().chain(record_change).collect());
            result.verified.push(folder.name_of(path));
        }
        result.diagnostics.extend(
            doubts
                .into_iter()
                .map(|doubt| doubt.in_file(folder.name_of(path))),
        );
        progress.advance();
    }
    for raced in transaction
        .commit(&groups)?
        .iter()
        .map(|file| folder.name_of(file))
    {
        result.verified.retain(|page| *page != raced);
        result.diagnostics.push(
            Diagnostic::error(
                "changed-meanwhile",
                "it changed while it was being verified",
            )
            .in_file(raced),
        );
    }
    Ok(result)
}

/// What speaks against signing a page.
fn doubts(
    project: &Project,
    folder: &Folder,
    path: &str,
    page: &Page,
    record: Option<&Record>,
    verifier: &Verifier<'_>,
) -> Result<Vec<Diagnostic>> {
    let sources = audit::read_sources(project, folder, path, page);
    let claims = audit::claims(path, page, record, &sources);
    let unsound = claims
        .iter()
        .filter(|claim| matches!(claim.standing, Standing::Stale | Standing::Broken));
    let unsound = unsound.map(|claim| {
        Diagnostic::error("unsound", claim.fault.clone().unwrap_or_default())
            .at_line(claim.block.line)
            .with_hint("run `beleg compile` first")
    });
    let doubts: Vec<_> = unsound
        .chain(sources::frontmatter::values(&page.front).err())
        .collect();
    let Verifier::Model(exchange) = verifier else {
        return Ok(doubts);
    };
    if !doubts.is_empty() {
        return Ok(doubts);
    }
    if record.is_some_and(|record| record.models().any(|model| model == exchange.model())) {
        return Ok(vec![
            Diagnostic::error("same-model", "this model wrote the page's claims")
                .with_hint("verify with another model"),
        ]);
    }
    // Code has found each quotation in its passage already.
    let worded = claims
        .iter()
        .filter(|claim| claim.author != Author::Source)
        .filter_map(|claim| {
            let context = claim.context.clone();
            Some(Shown {
                id: format!("c{}", claim.block.line),
                text: claim.block.plain(),
                evidence: claim.passage.clone()?,
                context,
                line: claim.block.line,
            })
        });
    let worded: Vec<_> = worded.collect();
    if claims.iter().all(|claim| claim.passage.is_none()) {
        return Ok(vec![Diagnostic::error(
            "nothing-to-verify",
            "the page cites nothing that a model could check it against",
        )]);
    }
    let mut doubts = Vec::new();
    for claims in batches(
        worded,
        |claim| claim.text.len() + claim.evidence.len(),
        REQUEST_BYTES,
        REQUEST_CLAIMS,
    ) {
        let mut task = VerifyTask {
            claims,
            follows: BTreeMap::new(),
        };
        run_alone(exchange, &mut task)?;
        let doubted = task.claims.iter().filter(|claim| !task.follows[&claim.id]);
        doubts.extend(doubted.map(|claim| {
            Diagnostic::error(
                "doubted",
                "the model finds that this does not follow from its source",
            )
            .at_line(claim.line)
        }));
    }
    Ok(doubts)
}

static SCHEMA: LazyLock<Schema<Verdicts>> = LazyLock::new(Schema::default);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verdicts {
    verdicts: Vec<Verdict>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verdict {
    claim: String,
    follows: bool,
}

#[derive(Serialize)]
struct Shown {
    id: String,
    text: String,
    evidence: String,
    context: String,
    #[serde(skip)]
    line: u32,
}

struct VerifyTask {
    claims: Vec<Shown>,
    follows: BTreeMap<String, bool>,
}

impl Task for VerifyTask {
    type Answer = Verdicts;

    fn phase(&self) -> &'static str {
        "verify"
    }

    fn schema(&self) -> &'static Schema<Verdicts> {
        &SCHEMA
    }

    fn messages(&self, faults: &[Fault]) -> Vec<Message> {
        let problems: Vec<_> = faults.iter().map(Fault::to_string).collect();
        Message::instruct(
            include_str!("prompts/verify.txt"),
            &serde_json::json!({"claims": self.claims, "problems": problems}),
        )
    }

    fn output_tokens(&self) -> u64 {
        2000 + 100 * self.claims.len() as u64
    }

    fn judge(&mut self, answer: Verdicts) -> Vec<Fault> {
        for Verdict { claim, follows } in answer.verdicts {
            *self.follows.entry(claim).or_insert(true) &= follows;
        }
        let missing: Vec<_> = self
            .claims
            .iter()
            .map(|claim| claim.id.as_str())
            .filter(|id| !self.follows.contains_key(*id))
            .collect();
        (!missing.is_empty())
            .then(|| {
                Fault::new(
                    "/verdicts",
                    format!("needs a verdict on {}", missing.join(", ")),
                )
            })
            .into_iter()
            .collect()
    }
}
