//! A repository with a bug, and cases on it.

use serde_json::{Value, json};

use crate::{
    harness::{Project, Run},
    scripted_model::{Call, Response},
};

pub(crate) const REPORT: &str = "The cart total is one too high";
/// It fails until `total.sh` is mended.
pub(crate) const REPRO: &str = "test \"$(sh total.sh 2 3)\" = 5";

impl Project {
    pub(crate) fn with_bug() -> Self {
        let project = Self::with(&[]);
        project.write("total.sh", "# The cart's total.\necho $(($1 + $2 + 1))\n");
        project.write(
            "long.txt",
            (0..2000)
                .map(|line| format!("Line {line} of a long file with little to say.\n"))
                .collect::<String>(),
        );
        project
    }

    pub(crate) fn case(&self, arguments: &[&str]) -> Run {
        self.case_with_input(arguments, "")
    }

    /// Opens a case that the test answers.
    #[track_caller]
    pub(crate) fn investigate(&self, flags: &[&str]) -> Value {
        self.run(
            &[
                &["investigate", REPORT, "--model", "agent", "--json"],
                flags,
            ]
            .concat(),
        )
        .exits(0)
        .json()
    }

    pub(crate) fn answer(&self, answer: &Value) -> Run {
        self.case_with_input(&["answer", "last"], &answer.to_string())
    }

    /// The latest case, less what may differ between two runs of it.
    pub(crate) fn last_case(&self) -> Value {
        let mut case = self.case(&["show", "last", "--json"]).exits(0).json();
        (case["case"], case["summary"]) = Default::default();
        case["budget"] = json!([case["budget"]["steps"], case["budget"]["tools"]]);
        case
    }

    pub(crate) fn case_with_input(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = self.command(&[&["case"], arguments].concat());
        command
            .env("PATH", "/usr/bin:/bin")
            .env("OPENAI_API_KEY", crate::harness::KEY);
        Run::with_input(&mut command, input.as_bytes())
    }
}

pub(crate) fn conclusion(patch: Value) -> Value {
    let quotes = [json!({"evidence": "E1", "quote": "one too high"})];
    json!({"next": {"kind": "conclude", "cause": "It adds one to the cart total.", "path": "total.sh", "line": 2, "quotes": quotes, "patch": patch}})
}

pub(crate) fn fix(new: &str) -> Value {
    json!([{"path": "total.sh", "old": " + 1", "new": new}])
}

/// Reads twelve pieces of the long file and concludes, going by nothing but the request.
pub(crate) fn reader(call: &Call) -> Response {
    let body = call.body.to_string();
    let read_so_far = (1..20)
        .rev()
        .find(|number| body.contains(&format!("E{number} (re")))
        .unwrap();
    let read = json!({"note": "Nothing yet.", "next": {"kind": "read", "path": "long.txt", "line": read_so_far * 100}});
    Response::Text(
        if read_so_far > 12 {
            conclusion(json!([]))
        } else {
            read
        }
        .to_string(),
    )
}
