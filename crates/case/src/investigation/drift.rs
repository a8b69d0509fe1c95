//! Tells whether a case's repository has changed since the case was opened.

use diagnostic::Diagnostic;

use crate::{
    journal::{Action, Origin},
    repository::Repository,
    state::{State, evidence_id},
    text::clip,
};

const MAX_LIST_BYTES: usize = 400;

/// A warning if the repository's files are not those that the case was opened on.
pub fn drift(state: &State, repository: &Repository) -> Option<Diagnostic> {
    if repository.tree_digest() == state.opening.tree {
        return None;
    }
    let mut message = "the repository has changed since the case was opened".to_owned();
    if let Some(commit) = &state.opening.commit
        && repository.history().head().as_ref() != Some(commit)
    {
        message += &format!(" at commit {commit:.8}");
    }
    let outdated = outdated_evidence(state, repository);
    let hint = if outdated.is_empty() {
        "the files that the case has read are the same".to_owned()
    } else {
        let list = clip(&outdated.join(", "), MAX_LIST_BYTES);
        format!("this evidence is out of date: {list}")
    };
    Some(Diagnostic::warning("repository-changed", message).with_hint(hint))
}

/// The id and path of each piece of evidence whose file has changed since it was read.
fn outdated_evidence(state: &State, repository: &Repository) -> Vec<String> {
    let mut outdated = Vec::new();
    for (index, evidence) in state.evidence.iter().enumerate() {
        if let Origin::Tool(Action::Read { path, .. } | Action::Outline { path }) = &evidence.origin
        {
            let digest = repository.read(path).ok().map(|content| content.digest());
            if digest != evidence.basis {
                outdated.push(format!("{} ({path})", evidence_id(index)));
            }
        }
    }
    outdated
}
