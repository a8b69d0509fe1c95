//! Records that a person or a second model has checked a page's claims.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use diagnostic::{Diagnostic, Result};
use jiff::Timestamp;
use model::{Exchange, Fault, Message, Schema, Task};
use project::RelPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::audit::AuditedClaim;
use crate::{
    bundle::{
        Change, Folder, Snapshot, Transaction,
        lock::{self, Record},
        page::{self, Page},
        verification,
    },
    inspect::audit::{self, Author, Standing},
    progress::Progress,
    settings::Project,
    wording::{batches, run_alone},
};

const REQUEST_BYTES: usize = 14_000;
const REQUEST_CLAIMS: usize = 20;

/// The room for an answer is a base amount, for a model's reasoning, and some for each verdict.
const BASE_OUTPUT_TOKENS: u64 = 2000;
const OUTPUT_TOKENS_PER_CLAIM: u64 = 100;

/// Who checks the pages.
pub enum Verifier<'a> {
    /// An actor such as `human:ada`, who vouches for the pages.
    Named(&'a str),
    /// A model, which is asked whether each claim follows from its passage.
    Model(&'a Exchange),
}

/// The result of verifying some pages.
#[derive(Debug, Default, Serialize)]
pub struct Verification {
    /// The person or model that checked.
    pub by: String,
    /// The pages that were signed, from the project's root.
    pub verified: Vec<String>,
    /// Why the other pages were not signed.
    pub diagnostics: Vec<Diagnostic>,
}

/// Signs each of the named pages against which nothing speaks.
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
    let folder = project.existing_wiki()?;
    let _running = project.lock(project::LockKind::Exclusive, progress)?;
    Transaction::recover(&folder)?;
    let snapshot = Snapshot::take(&folder)?;
    let pages: Vec<_> = snapshot
        .files()
        .filter(|file| page::is_page(file))
        .collect();
    let paths: BTreeSet<_> = names
        .iter()
        .map(|name| page::find(name, &folder.name, &pages))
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
        let mut record = folder.read_record(path)?;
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
            result.verified.push(folder.name_of(path).into());
        }
        result.diagnostics.extend(
            doubts
                .into_iter()
                .map(|doubt| doubt.in_file(folder.name_of(path))),
        );
        progress.advance();
    }
    for changed_meanwhile in transaction
        .commit(&groups)?
        .iter()
        .map(|file| folder.name_of(file))
    {
        result
            .verified
            .retain(|page| page != changed_meanwhile.as_str());
        result.diagnostics.push(
            Diagnostic::error(
                "changed-meanwhile",
                "it changed while it was being verified",
            )
            .in_file(changed_meanwhile),
        );
    }
    Ok(result)
}

/// What speaks against signing a page.
fn doubts(
    project: &Project,
    folder: &Folder,
    path: &RelPath,
    page: &Page,
    record: Option<&Record>,
    verifier: &Verifier<'_>,
) -> Result<Vec<Diagnostic>> {
    let sources = audit::read_sources(project, folder, path, page);
    let claims = audit::claims(path, page, record, &sources);
    let mut doubts = Vec::new();
    for claim in &claims {
        if matches!(claim.standing, Standing::Stale | Standing::Broken) {
            doubts.push(
                Diagnostic::error("unsound", claim.fault.clone().unwrap_or_default())
                    .at_line(claim.block.line)
                    .with_hint("run `beleg compile` first"),
            );
        }
    }
    if let Err(invalid) = sources::frontmatter::values(&page.front) {
        doubts.push(invalid);
    }
    match verifier {
        Verifier::Model(exchange) if doubts.is_empty() => model_doubts(exchange, &claims, record),
        _ => Ok(doubts),
    }
}

/// Asks a model whether each claim that is no quotation follows from its passage.
fn model_doubts(
    exchange: &Exchange,
    claims: &[AuditedClaim<'_>],
    record: Option<&Record>,
) -> Result<Vec<Diagnostic>> {
    if record.is_some_and(|record| record.has_words_of(exchange.model())) {
        let doubt = Diagnostic::error("same-model", "this model wrote the page's claims");
        return Ok(vec![doubt.with_hint("verify with another model")]);
    }
    if claims.iter().all(|claim| claim.passage.is_none()) {
        let message = "the page cites nothing that a model could check it against";
        return Ok(vec![Diagnostic::error("nothing-to-verify", message)]);
    }
    let mut shown = Vec::new();
    for claim in claims {
        // The audit has found each quotation in its passage already.
        if claim.author != Author::Source
            && let Some(passage) = &claim.passage
        {
            shown.push(ShownClaim {
                id: format!("c{}", claim.block.line),
                text: claim.block.plain(),
                evidence: passage.clone(),
                context: claim.context.clone(),
                line: claim.block.line,
            });
        }
    }
    let bytes = |claim: &ShownClaim| claim.text.len() + claim.evidence.len();
    let mut doubts = Vec::new();
    for claims in batches(shown, bytes, REQUEST_BYTES, REQUEST_CLAIMS) {
        let mut task = VerifyTask {
            claims,
            follows: BTreeMap::new(),
        };
        run_alone(exchange, &mut task)?;
        for claim in task.claims.iter().filter(|claim| !task.follows[&claim.id]) {
            let message = "the model finds that this does not follow from its source";
            doubts.push(Diagnostic::error("doubted", message).at_line(claim.line));
        }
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
struct ShownClaim {
    id: String,
    text: String,
    evidence: String,
    context: String,
    #[serde(skip)]
    line: u32,
}

struct VerifyTask {
    claims: Vec<ShownClaim>,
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
        BASE_OUTPUT_TOKENS + OUTPUT_TOKENS_PER_CLAIM * self.claims.len() as u64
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
        if missing.is_empty() {
            return Vec::new();
        }
        let rule = format!("needs a verdict on {}", missing.join(", "));
        vec![Fault::new("/verdicts", rule)]
    }
}
