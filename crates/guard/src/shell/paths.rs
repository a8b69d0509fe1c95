//! From an argument to the files that it names.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    budget::{STEP, TOKEN},
    walk::{Output, Walked, Walker, unknown_output},
};
use crate::{
    effects::{Access, UNKNOWN, Use},
    surroundings::normalise,
    wildcard,
};

/// A part of a path that stands for any depth, as in the paths that `find` prints.
pub(super) const ANY_DEPTH: &str = "**";
/// A part of a path that stands for some of a folder's files, but not all.
pub(super) const SOME_FILES: &str = "…";

/// No system takes a longer path.
const MAX_PATH: usize = 4096;
/// Of the files that fit one pattern, only so many are looked at.
const MAX_MATCHES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    One,
    Recursive,
}

impl Reach {
    pub(super) fn recursive_if(is_recursive: bool) -> Self {
        if is_recursive {
            Self::Recursive
        } else {
            Self::One
        }
    }
}

impl Walker<'_> {
    pub(super) fn absolute(&self, argument: &str) -> PathBuf {
        if argument.starts_with(UNKNOWN) {
            Path::new("/")
        } else {
            &self.scope.folder
        }
        .join(argument)
    }

    pub(super) fn enter(&mut self, folder: &str) {
        let folder = if folder.len() + self.scope.folder.as_os_str().len() > MAX_PATH {
            "\0"
        } else {
            folder
        };
        self.scope.folder = normalise(&self.absolute(folder));
    }

    /// Notes that the current command uses the files that `argument` names.
    pub(super) fn touch(&mut self, kind: Use, argument: &str, reach: Reach) -> Walked<()> {
        let is_stream = argument.starts_with("/dev/") && reach == Reach::One;
        if matches!(argument, "" | "-") || argument.len() > MAX_PATH || is_stream {
            return Ok(());
        }
        let mut path = self.absolute(argument);
        let is_walked = path.iter().any(|part| part == ANY_DEPTH);
        let is_recursive = reach == Reach::Recursive || (is_walked && kind == Use::Delete);
        if is_walked {
            path = path.iter().filter(|part| *part != ANY_DEPTH).collect();
        }

        let mut paths = self.matching_paths(&path)?;
        if kind == Use::Delete && is_recursive {
            paths.extend(self.emptied_folder(argument, &path));
        }
        for path in [path].iter().chain(&paths) {
            self.budget.spend(STEP + path.iter().count() * TOKEN)?;
            let step = self.effects.commands.len().saturating_sub(1);
            let access = Access {
                is_recursive,
                step,
                ..Access::new(kind, path, self.around)
            };
            if kind == Use::Delete && is_recursive && access.is_anywhere() {
                self.doubt(format!(
                    "what `{}` deletes is known only when it runs",
                    self.source
                ));
            }
            self.effects.accesses.push(access);
        }
        Ok(())
    }

    pub(super) fn touch_all(&mut self, kind: Use, arguments: &[&str], reach: Reach) -> Walked<()> {
        arguments
            .iter()
            .try_for_each(|argument| self.touch(kind, argument, reach))
    }

    pub(super) fn write(&mut self, argument: &str, text: &str) -> Walked<()> {
        let first = self.effects.accesses.len();
        self.touch(Use::Write, argument, Reach::One)?;
        self.fill(first..self.effects.accesses.len(), text)
    }

    /// Notes the text that some accesses write.
    pub(super) fn fill(&mut self, accesses: Range<usize>, text: &str) -> Walked<()> {
        let text = Rc::<str>::from(text);
        for access in &mut self.effects.accesses[accesses] {
            self.budget.spend(text.len())?;
            access.text = Some(text.clone());
            self.written.insert(access.path.clone(), text.clone());
        }
        Ok(())
    }

    /// A file's text, if this line has written it.
    pub(super) fn written_text(&self, argument: &str) -> Option<Rc<str>> {
        self.written
            .get(&normalise(&self.absolute(argument)))
            .cloned()
    }

    pub(super) fn known_text(&mut self, argument: &str) -> Output {
        let Some(text) = self.written_text(argument) else {
            return unknown_output();
        };
        self.budget.spend(text.len()).map(|()| text.to_string())
    }

    /// The last part of each path that `argument` stands for.
    pub(super) fn names_of(&mut self, argument: &str) -> Walked<Vec<String>> {
        let name = |path: &Path| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        if !wildcard::is_pattern(&name(Path::new(argument))) {
            return Ok(vec![name(Path::new(argument))]);
        }
        let paths = self.matching_paths(&self.absolute(argument))?;
        Ok(paths
            .iter()
            .map(|path| name(path))
            .chain([SOME_FILES.to_owned()])
            .collect())
    }

    /// The folder that loses everything to a recursive deletion of `path`, where that matters.
    fn emptied_folder(&self, argument: &str, path: &Path) -> Option<PathBuf> {
        // A variable that is not set leaves `/` or `/*` behind.
        if matches!(argument.strip_prefix(UNKNOWN), Some("/" | "/*")) {
            return Some("/".into());
        }
        let folder = path.parent().filter(|_| path.ends_with("*"))?;
        (self.around.resolve(folder, true) == self.around.root).then(|| self.around.root.to_owned())
    }

    /// The files that exist and fit the wildcards in `path`.
    fn matching_paths(&mut self, path: &Path) -> Walked<Vec<PathBuf>> {
        if !wildcard::is_pattern(&path.to_string_lossy()) {
            return Ok(Vec::new());
        }
        let mut paths = vec![PathBuf::new()];
        for part in path.iter().map(|part| part.to_string_lossy()) {
            if !wildcard::is_pattern(&part) {
                paths.iter_mut().for_each(|path| path.push(&*part));
                continue;
            }
            let mut next = Vec::new();
            for folder in &paths {
                let names = self.around.machine.names_in(folder);
                self.budget.spend(STEP + names.len() * (64 + part.len()))?;
                let is_visible = |name: &str| !name.starts_with('.') || part.starts_with('.');
                let fitting = names.iter().filter(|name| {
                    **name == part || (is_visible(name) && wildcard::fits(&part, name))
                });
                next.extend(
                    fitting
                        .map(|name| folder.join(name))
                        .take(MAX_MATCHES - next.len()),
                );
            }
            paths = next;
        }
        paths.retain(|found| found != path && self.around.machine.exists(found));
        Ok(paths)
    }
}
