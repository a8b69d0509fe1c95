//! What a verdict may know of the machine: the project's place, variables and a view of the disk.

use std::{
    env, fs,
    io::Read,
    path::{Component, Path, PathBuf},
};

const MAX_LINKS: usize = 40;
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_NAMES: usize = 20_000;
const TEMPORARY_FOLDERS: [&str; 6] = [
    "/tmp",
    "/var/tmp",
    "/dev/shm",
    "/private/tmp",
    "/private/var/tmp",
    "/private/var/folders",
];

/// The defaults describe a machine with no variables and no files.
pub trait Machine {
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    fn link_target(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    fn exists(&self, _path: &Path) -> bool {
        false
    }

    fn is_folder(&self, _path: &Path) -> bool {
        false
    }

    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// What the wiki's page on `term` would be called, without its ending.
    fn page_name(&self, term: &str) -> String {
        term.to_owned()
    }

    fn text_of(&self, _file: &Path) -> Option<String> {
        None
    }
}

/// Examples are judged on this one, so that they give the same result everywhere.
pub(crate) struct BlankMachine;

impl Machine for BlankMachine {}

pub struct ThisMachine {
    pub page_name: fn(&str) -> String,
}

impl Machine for ThisMachine {
    fn variable(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(MAX_NAMES);
        let mut names: Vec<String> = entries
            .map(|entry| entry.file_name().to_string_lossy().into())
            .collect();
        names.sort();
        names
    }

    fn page_name(&self, term: &str) -> String {
        (self.page_name)(term)
    }

    fn text_of(&self, file: &Path) -> Option<String> {
        // Opening a pipe would wait for a writer.
        let file = file.is_file().then(|| fs::File::open(file))?.ok()?;
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into())
    }
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The project's folder. Like `home`, it is absolute and holds no symlink.
    pub root: &'a Path,
    pub home: &'a Path,
    pub machine: &'a dyn Machine,
}

impl Surroundings<'_> {
    /// Where the absolute `path` leads, whether or not anything is there yet.
    pub(crate) fn resolve(&self, path: &Path, follows_last: bool) -> PathBuf {
        let reversed = |path: &Path| -> Vec<PathBuf> {
            path.components()
                .rev()
                .map(|part| part.as_os_str().into())
                .collect()
        };
        let (mut real, mut ahead) = match path.strip_prefix(self.root) {
            Ok(rest) => (self.root.to_owned(), reversed(rest)),
            Err(_) => (PathBuf::new(), reversed(path)),
        };
        let mut links = 0;
        while let Some(part) = ahead.pop() {
            push_part(&mut real, &part);
            if (follows_last || !ahead.is_empty())
                && links < MAX_LINKS
                && let Some(target) = self.machine.link_target(&real)
            {
                links += 1;
                real.pop();
                ahead.extend(reversed(&target));
            }
        }
        real
    }

    /// Whether `path` lies below the project's folder. A home folder is too wide to be a project.
    pub(crate) fn is_in_project(&self, path: &Path) -> bool {
        path != self.root && path.starts_with(self.root) && !self.home.starts_with(self.root)
    }

    /// Whether `path` lies in a folder for temporary files, apart from the project and the home folder.
    pub(crate) fn is_temporary(&self, path: &Path) -> bool {
        let chosen = self.resolve(&self.temporary_folder(), true);
        let mut folders = TEMPORARY_FOLDERS
            .map(Path::new)
            .into_iter()
            .chain([chosen.as_path()]);
        folders.any(|folder| {
            let entry = path
                .strip_prefix(folder)
                .ok()
                .and_then(|rest| rest.components().next());
            entry.map(|entry| folder.join(entry)).is_some_and(|entry| {
                let is_in_use = self.root.starts_with(&entry) || self.home.starts_with(&entry);
                !is_in_use && folder != self.home && folder.parent().is_some()
            })
        })
    }

    pub(crate) fn temporary_folder(&self) -> PathBuf {
        let chosen = self.machine.variable("TMPDIR").map(PathBuf::from);
        chosen
            .filter(|folder| folder.is_absolute())
            .unwrap_or_else(|| TEMPORARY_FOLDERS[0].into())
    }

    /// `text` with a leading `~` spelled out.
    pub(crate) fn expand_home(&self, text: &str) -> String {
        match text
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
        {
            Some(rest) => format!("{}{rest}", self.home.display()),
            None => text.to_owned(),
        }
    }

    /// A path as a person would write it.
    pub fn show(&self, path: &Path) -> String {
        match (path.strip_prefix(self.root), path.strip_prefix(self.home)) {
            (Ok(rest), _) if rest.as_os_str().is_empty() => "the project's folder".to_owned(),
            (Ok(rest), _) => rest.display().to_string(),
            (_, Ok(rest)) if self.home.parent().is_some() => format!("~/{}", rest.display()),
            _ => path.display().to_string(),
        }
        .replace(crate::effects::UNKNOWN, "…")
    }
}

/// `path` without `.` and `..`, going by its text alone.
pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    path.components()
        .for_each(|part| push_part(&mut normal, part.as_ref()));
    normal
}

fn push_part(path: &mut PathBuf, part: &Path) {
    match part.components().next() {
        Some(Component::ParentDir) => drop(path.pop()),
        Some(Component::CurDir) | None => {}
        Some(_) => path.push(part),
    }
}
