//! A contract's `when` and `unless`: under which conditions it applies, and what lifts it.

use std::path::Path;

use diagnostic::Result;
use serde::{Deserialize, Serialize};

use super::{
    check_trigger::{command_patterns, parse_globs, parse_wildcard},
    command::CommandPattern,
    mistakes::{choose_or, mistake, parse_optional_list},
    path::PathRule,
    written::{self, Spanned, Texts},
};
use crate::surroundings::Surroundings;

const SINCE: [(&str, Since); 3] = [
    ("edit", Since::Edit),
    ("prompt", Since::Prompt),
    ("session", Since::Session),
];

/// The conditions under which a contract applies. All that are given must hold.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct When {
    /// The session has edited such a file.
    pub(crate) edited: Option<Files>,
    /// The branch fits one of these wildcards, if there are any.
    pub(crate) branch: Vec<String>,
    /// Such a file would be part of the next commit.
    pub(crate) staged: Option<Files>,
    /// The call runs in such a folder.
    pub(crate) folder: Option<Files>,
}

/// What lifts a contract. All that is given must have happened.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Unless {
    /// One of these commands has succeeded, if there are any.
    pub(crate) ran: Vec<CommandPattern>,
    /// Such a file was edited.
    pub(crate) edited: Option<Files>,
    /// Such a file was read.
    pub(crate) read: Option<Files>,
    pub(crate) since: Since,
}

/// How recent that must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Since {
    /// It came after the last edit, or after the last of those that `when` names.
    Edit,
    /// It came after the user's last prompt.
    Prompt,
    /// It came at any time in the session.
    Session,
}

/// The files that some globs name.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Files {
    /// The globs as they were written, for messages and as a key in the session.
    pub(crate) text: String,
    /// One of the globs is `.`, which means the project's folder without what is below it.
    has_root: bool,
    rule: Option<PathRule>,
}

impl Files {
    pub(crate) fn contains(&self, path: &Path, around: &Surroundings<'_>) -> bool {
        let is_root = || {
            path == around.root
                || around
                    .twin_in_project(&path.join(".git"))
                    .is_some_and(|twin| twin.parent() == Some(around.root))
        };
        self.rule
            .as_ref()
            .is_some_and(|rule| rule.covers_file(path, around))
            || (self.has_root && is_root())
    }
}

pub(super) fn check_when(written: &Spanned<written::When>) -> Result<When> {
    let keys = &written.value;
    if [&keys.edited, &keys.branch, &keys.staged, &keys.folder]
        .iter()
        .all(|key| key.is_none())
    {
        return Err(mistake(
            written,
            "`when` needs one of `edited`, `branch`, `staged` and `folder`",
        ));
    }
    Ok(When {
        edited: check_files(&keys.edited)?,
        branch: parse_optional_list(&keys.branch, "branch", parse_wildcard)?,
        staged: check_files(&keys.staged)?,
        folder: check_folders(&keys.folder)?,
    })
}

pub(super) fn check_unless(written: &Spanned<written::Unless>) -> Result<Unless> {
    let keys = &written.value;
    if [&keys.ran, &keys.edited, &keys.read]
        .iter()
        .all(|key| key.is_none())
    {
        return Err(mistake(
            written,
            "`unless` needs one of `ran`, `edited` and `read`",
        ));
    }
    let ran = match (&keys.ran, &keys.except_flags) {
        (Some(ran), except_flags) => command_patterns(ran, except_flags)?,
        (None, Some(flags)) => {
            return Err(mistake(flags, "`exceptFlags` does nothing without `ran`"));
        }
        (None, None) => Vec::new(),
    };
    Ok(Unless {
        ran,
        edited: check_files(&keys.edited)?,
        read: check_files(&keys.read)?,
        since: choose_or(&keys.since, "moment", &SINCE, Since::Session)?,
    })
}

fn check_files(globs: &Option<Spanned<Texts>>) -> Result<Option<Files>> {
    let Some(texts) = globs else {
        return Ok(None);
    };
    Ok(Some(Files {
        text: texts.value.0.join(" or "),
        has_root: false,
        rule: Some(PathRule {
            patterns: parse_globs(globs)?,
            ..PathRule::default()
        }),
    }))
}

fn check_folders(globs: &Option<Spanned<Texts>>) -> Result<Option<Files>> {
    let (Some(texts), Some(mut folders)) = (globs, check_files(globs)?) else {
        return Ok(None);
    };
    let (roots, others): (Vec<String>, Vec<String>) = texts
        .value
        .0
        .iter()
        .cloned()
        .partition(|glob| glob.trim_end_matches('/') == ".");
    folders.has_root = !roots.is_empty();
    folders.rule = None;
    if !others.is_empty() {
        let patterns = parse_globs(&Some(Spanned::new(
            Texts(others),
            texts.referenced,
            texts.defined,
        )))?;
        folders.rule = Some(PathRule {
            patterns,
            ..PathRule::default()
        });
    }
    Ok(Some(folders))
}
