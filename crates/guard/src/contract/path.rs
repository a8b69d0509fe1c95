//! The globs of a `path` trigger, which read like those in `.gitignore`.

use std::{
    borrow::Cow,
    path::{Component, Path},
};

use serde::{Deserialize, Serialize};

use super::PathRule;
use crate::{
    effects::{Access, Use},
    surroundings::Surroundings,
    wildcard,
};

const ANY_DEPTH: &str = "**";
/// A pattern's progress is kept in the bits of one number.
const MAX_PARTS: usize = 62;
const MAX_CHOICES: usize = 1_000;
/// There, `.ENV` opens `.env`.
const IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PathPattern {
    base: Base,
    parts: Vec<String>,
    /// Text that every matching path holds. Looking for it is much quicker than matching.
    clue: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Base {
    Anywhere,
    Project,
    Home,
    Top,
}

impl PathPattern {
    /// One pattern for each choice that braces offer.
    pub(crate) fn parse(text: &str) -> Result<Vec<Self>, String> {
        let mut choices = 0..MAX_CHOICES;
        let charge = |_| {
            choices
                .next()
                .map(drop)
                .ok_or("its braces offer too many choices")
        };
        let mut patterns = Vec::new();
        for text in wildcard::expand_braces(text.to_owned(), charge)? {
            let pattern = Self::new(&text)?;
            // To `.gitignore` a leading slash is the project's root, and to a shell the system's. Both hold.
            patterns.extend(
                (pattern.base == Base::Top).then(|| Self::of(Base::Project, pattern.parts.clone())),
            );
            patterns.push(pattern);
        }
        Ok(patterns)
    }

    /// The pattern for exactly this path, and what is below it. A relative one starts at the project.
    pub(crate) fn literal(path: &Path) -> Self {
        let base = if path.is_absolute() {
            Base::Top
        } else {
            Base::Project
        };
        Self::of(
            base,
            names(path)
                .take(MAX_PARTS)
                .map(|name| glob::Pattern::escape(&name))
                .collect(),
        )
    }

    fn of(base: Base, parts: Vec<String>) -> Self {
        let plain = parts
            .iter()
            .filter(|part| !IGNORES_CASE && !part.contains('['))
            .flat_map(|part| part.split(['*', '?']));
        Self {
            base,
            clue: plain
                .max_by_key(|text| text.len())
                .unwrap_or_default()
                .to_owned(),
            parts,
        }
    }

    fn new(text: &str) -> Result<Self, String> {
        let text = if IGNORES_CASE {
            text.to_lowercase()
        } else {
            text.to_owned()
        };
        let mut parts: Vec<&str> = text.split('/').filter(|part| !part.is_empty()).collect();
        let base = match parts[..] {
            _ if text.starts_with('!') => {
                return Err("exceptions go under `except`, without the `!`".to_owned());
            }
            _ if text.contains('\\') => {
                return Err("folders are separated by `/`, and `\\` means nothing".to_owned());
            }
            _ if parts.contains(&"..") => {
                return Err("it holds `..`; start it with `/` or `~/` instead".to_owned());
            }
            _ if parts.len() > MAX_PARTS => {
                return Err(format!("it has more than {MAX_PARTS} parts"));
            }
            _ if text.starts_with('/') => Base::Top,
            [] => return Err("it is empty".to_owned()),
            ["~" | "$HOME", ..] => Base::Home,
            [".", ..] => Base::Project,
            [_] | [ANY_DEPTH, ..] => Base::Anywhere,
            _ => Base::Project,
        };
        parts.retain(|part| *part != ".");
        match base {
            Base::Home => drop(parts.remove(0)),
            Base::Anywhere if parts[0] != ANY_DEPTH => parts.insert(0, ANY_DEPTH),
            _ => {}
        }
        // A match covers all that is below it, so `a/**` needs just one name after `a`.
        if let Some(last @ &mut ANY_DEPTH) = parts.last_mut() {
            *last = "*";
        }
        parts
            .iter()
            .try_for_each(|part| wildcard::compile(part).map(drop).map_err(|error| error.msg))?;
        Ok(Self::of(
            base,
            parts.into_iter().map(str::to_owned).collect(),
        ))
    }

    /// Whether `path` matches or lies in a folder that does. With `reaches_below`, also whether it is
    /// a folder on the way to a match.
    fn matches(&self, path: &Path, reaches_below: bool, around: &Surroundings<'_>) -> bool {
        let base = match self.base {
            Base::Anywhere if path.starts_with(around.root) => around.root,
            Base::Anywhere | Base::Top => Path::new("/"),
            Base::Project => around.root,
            Base::Home => around.home,
        };
        let Ok(rest) = path.strip_prefix(base) else {
            return reaches_below && base.starts_with(path);
        };

        // Bit n is set if the first n parts can have been used up.
        let done = 1_u64 << self.parts.len();
        let start = self.past_any_depth(1);
        let mut progress = start;
        for name in names(rest) {
            if progress & done != 0 || progress == 0 {
                break;
            }
            let open = self
                .parts
                .iter()
                .enumerate()
                .filter(|(index, _)| progress >> index & 1 == 1);
            progress =
                self.past_any_depth(open.fold(0, |next, (index, part)| match part.as_str() {
                    ANY_DEPTH => next | 1 << index,
                    part => next | u64::from(wildcard::fits(part, &name)) << (index + 1),
                }));
        }
        let is_on_the_way = if self.base == Base::Anywhere {
            progress & !start != 0
        } else {
            progress != 0
        };
        progress & done != 0 || (reaches_below && is_on_the_way)
    }

    fn past_any_depth(&self, progress: u64) -> u64 {
        let skippable = self
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| *part == ANY_DEPTH);
        skippable.fold(progress, |progress, (index, _)| {
            progress | (progress >> index & 1) << (index + 1)
        })
    }
}

fn names(path: &Path) -> impl Iterator<Item = Cow<'_, str>> {
    let names = path
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    names
        .map(|name| name.as_os_str().to_string_lossy())
        .map(|name| {
            if IGNORES_CASE {
                name.to_lowercase().into()
            } else {
                name
            }
        })
}

impl PathRule {
    pub(crate) fn matches(&self, access: &Access, around: &Surroundings<'_>) -> bool {
        let is_the_use = self.access.is_none_or(|kind| {
            kind == access.kind || (kind, access.kind) == (Use::Write, Use::Delete)
        });
        let is_outside = || {
            !access.is_anywhere()
                && !around.is_in_project(&access.real)
                && !around.is_temporary(&access.real)
        };
        if !is_the_use
            || (self.only_recursive && !access.is_recursive)
            || (self.only_outside && !is_outside())
        {
            return false;
        }
        // Searching or formatting the whole project is everyday work, whatever lies in it.
        let reaches_below =
            access.is_recursive && (access.kind == Use::Delete || access.real != around.root);
        let is_named = |path: &Path| {
            let text = path.to_string_lossy();
            let any = |patterns: &[PathPattern], reaches_below: bool| {
                let mut possible = patterns
                    .iter()
                    .filter(|pattern| reaches_below || text.contains(&pattern.clue));
                possible.any(|pattern| pattern.matches(path, reaches_below, around))
            };
            (self.patterns.is_empty() || any(&self.patterns, reaches_below))
                && !any(&self.except, false)
        };
        is_named(&access.path) || (access.real != access.path && is_named(&access.real))
    }
}
