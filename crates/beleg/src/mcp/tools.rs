//! The tools. Their doc comments are what the model reads of them.

use std::path::Path;

use guard::{Decision, Guard};
use rmcp::{handler::server::wrapper::Parameters, tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Server, requests};
use crate::{config, desk::Desk};

const PAGE_BYTES: usize = 24_000;
const PROTECTED: &str = "a contract protects that page or one of its sources";

type Text = Result<String, String>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// Some words, or a question.
    query: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    /// A page's path, as wiki_search gives it. Leave it out for the index.
    #[serde(default)]
    page: String,
    /// Which part of a long page, from 0.
    #[serde(default)]
    part: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Why {
    /// A page's path or title.
    page: String,
    /// The claim's line on that page. Leave it out for all claims.
    #[serde(default)]
    line: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Investigate {
    /// The bug report's text, not its path: a title on the first line, then symptoms, error messages and stack traces as they are.
    report: String,
    /// A shell command that fails because of the bug. With it, a fix can be tried in a sandboxed copy and confirmed.
    #[serde(default)]
    repro: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Case {
    /// A case's id, or "last".
    case: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CaseAnswer {
    /// A case's id.
    case: String,
    /// The answer, in the form that case_next describes.
    #[schemars(schema_with = "any_object")]
    answer: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wording {
    /// The answer, in the form that wording_next describes.
    #[schemars(schema_with = "any_object")]
    answer: Value,
}

/// Whether a contract protects the page that `why` has explained, or one of its sources.
fn is_protected(desk: &Desk, found: &Value) -> bool {
    let sources = found["claims"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|claim| &claim["source"]);
    desk.hides_any(sources.chain([&found["page"]]))
}

fn any_object(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "object", "additionalProperties": true})
}

#[tool_router(vis = "pub(super)")]
impl Server {
    /// Search the project's wiki and the full text of its documents. Gives the best pages, each with a snippet and its source.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn wiki_search(&self, Parameters(Search { query }): Parameters<Search>) -> Text {
        let (found, desk) = (self.run(&["search"], &[&query], "").await?, self.desk()?);
        let hits = found["hits"].as_array().into_iter().flatten();
        Ok(json!({"hits": hits.filter(|hit| !desk.hides_any([&hit["page"], &hit["source"]])).collect::<Vec<_>>()}).to_string())
    }

    /// Read a page of the wiki, with line numbers. Each claim ends in a link to the lines that it rests on.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn wiki_read(&self, Parameters(Read { page, part }): Parameters<Read>) -> Text {
        let desk = self.desk()?;
        let wiki = desk
            .workspace
            .project
            .relative(&desk.workspace.project.wiki_folder());
        let name = if page.is_empty() {
            Path::new("index.md")
        } else {
            Path::new(&page)
                .strip_prefix(&wiki)
                .unwrap_or(page.as_ref())
        };
        let page = format!("{wiki}/{}", name.with_extension("md").display());
        let content = desk
            .repository
            .read(&page)
            .map_err(|refusal| format!("{refusal}; give a `page` from wiki_search"))?;
        // The index and the log have no claims.
        if self
            .run(&["why"], &[&page], "")
            .await
            .is_ok_and(|found| is_protected(&desk, &found))
        {
            return Err(PROTECTED.to_owned());
        }
        let text: String = content
            .to_string()
            .lines()
            .zip(1..)
            .map(|(line, number)| format!("{number}|{line}\n"))
            .collect();
        let last = text.len().saturating_sub(1) / PAGE_BYTES;
        let border = |part: usize| text.floor_char_boundary(part.saturating_mul(PAGE_BYTES));
        match part {
            _ if part > last => Err(format!("the page has the parts 0 to {last}")),
            _ if last == 0 => Ok(text),
            _ => Ok(format!(
                "Part {part} of 0 to {last}.\n{}",
                &text[border(part)..border(part + 1)]
            )),
        }
    }

    /// Show a wiki page's claims beside the source passages that they rest on, and whether those have changed since.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn wiki_why(&self, Parameters(Why { page, line }): Parameters<Why>) -> Text {
        let place = if line == 0 {
            page
        } else {
            format!("{page}:{line}")
        };
        let found = self.run(&["why"], &[&place], "").await?;
        match found.to_string() {
            _ if is_protected(&self.desk()?, &found) => Err(PROTECTED.to_owned()),
            text if text.len() > 2 * PAGE_BYTES => {
                Err("the page has too many claims; name the line of one".to_owned())
            }
            text => Ok(text),
        }
    }

    /// Rank the files that a bug report most likely points to, by its stack traces, names, messages and the git history.
    /// This opens a case. For a hard bug, go on with case_next: the case keeps your evidence and checks your conclusion.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn investigate(
        &self,
        Parameters(Investigate { report, repro }): Parameters<Investigate>,
    ) -> Text {
        let flag = format!("--repro={repro}");
        let mut command = vec!["investigate", "--model=agent", "--untrusted-repro"];
        if !repro.is_empty() {
            self.judge(&repro)?;
            command.push(&flag);
        }
        let case = self.run(&command, &["-"], &report).await?;
        let pages: Vec<_> = case["evidence"]
            .as_array()
            .into_iter()
            .flatten()
            .skip(1)
            .map(|evidence| &evidence["action"]["path"])
            .collect();
        Ok(
            json!({"case": case["case"], "suspects": case["suspects"], "wiki_pages": pages})
                .to_string(),
        )
    }

    /// Get a case's whole current request: the instructions, the report and the evidence in view. Call it once at the
    /// start, or when you have lost track; case_answer gives each further request.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn case_next(&self, Parameters(Case { case }): Parameters<Case>) -> Text {
        self.next_request(&case, true).await
    }

    /// Answer a case's request with a finding and one action. Gives the action's result, or the report once the case is over.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn case_answer(
        &self,
        Parameters(CaseAnswer { case, answer }): Parameters<CaseAnswer>,
    ) -> Text {
        let result = self
            .run(
                &["case", "answer"],
                &[&case],
                &requests::answer_text(&answer),
            )
            .await?;
        match requests::feedback(&result) {
            Some(feedback) => Err(format!(
                "{feedback}\nThe case is {}.",
                result["state"].as_str().unwrap_or_default()
            )),
            None => self.next_request(&case, false).await,
        }
    }

    /// Show a case's report: the cause, the evidence and the patch, or else its best findings so far.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn case_show(&self, Parameters(Case { case }): Parameters<Case>) -> Text {
        self.report(&case)
    }

    /// Get the next request for wording the wiki: passages that so far are only quoted, to be put into claims of your own.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn wording_next(&self) -> Text {
        let request = self.run(&["wording", "next"], &[], "").await?;
        if self.desk()?.hides_any(&requests::files_in(&request)) {
            return Err("a contract protects a source of the next request; the user can list it under `compile.exclude`".to_owned());
        }
        Ok(if request["done"] == true {
            "No request is left.".to_owned()
        } else {
            requests::as_text(&request, true)
        })
    }

    /// Answer the request from wording_next. Code checks each claim against its passage, and updates the wiki.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn wording_answer(&self, Parameters(Wording { answer }): Parameters<Wording>) -> Text {
        self.run(&["wording", "answer"], &[], &requests::answer_text(&answer))
            .await
            .map(|result| result.to_string())
    }
}

impl Server {
    async fn next_request(&self, case: &str, is_whole: bool) -> Text {
        let request = self.run(&["case", "next"], &[case], "").await?;
        if request["done"] == true {
            self.report(case)
        } else {
            Ok(requests::as_text(&request, is_whole))
        }
    }

    fn report(&self, case: &str) -> Text {
        let report = |folder| Ok(case::Record::of(&folder)?.report(false)?.markdown());
        self.desk()?
            .cases
            .find(case)
            .and_then(report)
            .map_err(|error| error.to_string())
    }

    /// The host's hook sees no shell line in this call, so the contracts are held against it here.
    fn judge(&self, line: &str) -> Result<(), String> {
        let setup = config::guard_setup(Some(&self.folder)).map_err(|error| error.to_string())?;
        let guard = Guard::new(&setup);
        let policy = guard.policy().map_err(|error| error.to_string())?;
        let (_, verdict) = guard::explain(&policy, &guard.shell_call(line), &guard.surroundings());
        let stopping: Vec<_> = verdict
            .findings
            .iter()
            .map(|finding| format!("[{}] {}", finding.contract, finding.matched))
            .collect();
        if verdict.decision > Decision::Warn {
            Err(format!(
                "the contracts do not allow that command: {}",
                stopping.join("; ")
            ))
        } else {
            Ok(())
        }
    }
}
