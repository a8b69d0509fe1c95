//! A repository with a bug, and the means to open and answer cases on it.

use serde_json::{Value, json};

use crate::{
    harness::{KEY, Project, Run},
    scripted_model::{Call, Response},
};

/// The bug report.
pub(crate) const REPORT: &str = "The cart total is one too high";
/// A command that fails until `total.sh` is mended.
pub(crate) const REPRO: &str = "test \"$(sh total.sh 2 3)\" = 5";
/// How many calls [`reader`] needs for a case: twelve reads and the conclusion.
pub(crate) const READER_CALLS: usize = 13;

impl Project {
    /// A project with the faulty `total.sh`, and `long.txt` to fill a model's window with.
    pub(crate) fn with_bug() -> Self {
        let project = Self::empty();
        project.write("total.sh", "# The cart's total.\necho $(($1 + $2 + 1))\n");
        let long_text: String = (0..2000)
            .map(|line| format!("Line {line} of a long file with little to say.\n"))
            .collect();
        project.write("long.txt", long_text);
        project
    }

    /// Runs `beleg case` with these arguments.
    pub(crate) fn case(&self, arguments: &[&str]) -> Run {
        self.case_with_input(arguments, "")
    }

    /// Like [`Self::case`], with `input` on stdin.
    pub(crate) fn case_with_input(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = self.command(&["case"]);
        command
            .args(arguments)
            .env("PATH", "/usr/bin:/bin")
            .env("OPENAI_API_KEY", KEY);
        Run::with_input(&mut command, input.as_bytes())
    }

    /// Opens a case in which the test is the model, and returns its JSON.
    #[track_caller]
    pub(crate) fn investigate(&self, flags: &[&str]) -> Value {
        let mut command = self.command(&["investigate", REPORT, "--model", "agent", "--json"]);
        Run::of(command.args(flags)).exits(0).json()
    }

    /// Answers the latest case's request.
    pub(crate) fn answer(&self, answer: &Value) -> Run {
        self.case_with_input(&["answer", "last"], &answer.to_string())
    }

    /// The latest case's JSON, without what may differ between two runs of the same case: its id,
    /// the summary that names the id, and all of its budget but `[steps, tools]`.
    #[track_caller]
    pub(crate) fn last_case(&self) -> Value {
        let mut case = self.case(&["show", "last", "--json"]).exits(0).json();
        case["case"] = Value::Null;
        case["summary"] = Value::Null;
        case["budget"] = json!([case["budget"]["steps"], case["budget"]["tools"]]);
        case
    }
}

/// An answer that blames the right line of `total.sh`, and proposes `patch`.
pub(crate) fn conclusion(patch: Value) -> Value {
    json!({"next": {
        "kind": "conclude",
        "cause": "It adds one to the cart total.",
        "path": "total.sh",
        "line": 2,
        "quotes": [{"evidence": "E1", "quote": "one too high"}],
        "patch": patch,
    }})
}

/// A patch that puts `new` in place of the faulty ` + 1`. With an empty text, it mends the bug.
pub(crate) fn fix(new: &str) -> Value {
    json!([{"path": "total.sh", "old": " + 1", "new": new}])
}

/// A model's script that reads twelve pieces of `long.txt` and then concludes. It keeps no state,
/// so a request that is sent again gets the same answer.
pub(crate) fn reader(call: &Call) -> Response {
    // A request lists its evidence as "E1 (report)", "E2 (read ...)" and so on.
    let request = call.body.to_string();
    let latest_evidence = (1..=READER_CALLS)
        .rfind(|number| request.contains(&format!("E{number} (re")))
        .unwrap();
    let answer = if latest_evidence == READER_CALLS {
        conclusion(json!([]))
    } else {
        let read = json!({"kind": "read", "path": "long.txt", "line": latest_evidence * 100});
        json!({"note": "Nothing yet.", "next": read})
    };
    Response::Text(answer.to_string())
}
