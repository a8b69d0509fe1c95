//! What a command may see: the system and its toolchains, but neither the user's keys nor their files.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::{Sandbox, copy};

const SYSTEM: &str =
    "/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /proc /sys /nix /snap /home/linuxbrew";
/// In the home folder. Each is found through the variable beside it, if there is one.
const TOOLCHAINS: [(&str, &str); 13] = [
    (".cargo", "CARGO_HOME"),
    (".rustup", "RUSTUP_HOME"),
    (".pyenv", "PYENV_ROOT"),
    (".local", "PYTHONUSERBASE"),
    ("go/pkg/mod", "GOMODCACHE"),
    (".nvm", "NVM_DIR"),
    (".asdf", "ASDF_DATA_DIR"),
    (".rbenv", "RBENV_ROOT"),
    (".volta", "VOLTA_HOME"),
    (".local/share/mise", "MISE_DATA_DIR"),
    (".local/share/uv", ""),
    (".local/share/pipx", ""),
    (".m2/repository", ""),
];
/// Further variables that are passed on. All others might hold a key.
const VARIABLES: &str = "PATH LANG LC_ALL TZ VIRTUAL_ENV CONDA_PREFIX PYENV_VERSION NODE_PATH JAVA_HOME GOROOT \
                         RUSTUP_TOOLCHAIN LD_LIBRARY_PATH PKG_CONFIG_PATH CC CXX";
/// What a program in `PREFIX/bin` needs of its prefix.
const BESIDE_PROGRAMS: [&str; 8] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "pyvenv.cfg",
    "pkg",
];

impl Sandbox {
    pub(super) fn environment(&self, scratch: &Path) -> Vec<(String, String)> {
        let kept = self
            .variables
            .iter()
            .filter(|(name, _)| VARIABLES.split_whitespace().any(|kept| kept == name))
            .cloned();
        let toolchains = self.toolchains().filter(|(name, _)| !name.is_empty());
        let own = [
            ("HOME", scratch.join(copy::HOME)),
            ("TMPDIR", scratch.join(copy::TEMPORARY)),
        ];
        let places = toolchains
            .chain(own)
            .map(|(name, place)| (name.to_owned(), place.display().to_string()));
        let fixed = [("NO_COLOR", "1"), ("CARGO_NET_OFFLINE", "true")]
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
        // An editable install points at the original, so Python must look into the copy first.
        let packages = [
            scratch.join(copy::COPY).join("src"),
            scratch.join(copy::COPY),
        ]
        .map(|folder| folder.display().to_string());
        let packages = packages
            .iter()
            .map(String::as_str)
            .chain(self.variable("PYTHONPATH"))
            .collect::<Vec<_>>()
            .join(":");
        kept.chain(places)
            .chain(fixed)
            .chain([("PYTHONPATH".to_owned(), packages)])
            .collect()
    }

    pub(super) fn readable_places(
        &self,
        root: &Path,
        command: &str,
        linked: Vec<PathBuf>,
    ) -> Vec<PathBuf> {
        let is_separator = |c: char| c.is_whitespace() || "=:;'\"".contains(c);
        let named = command
            .split(is_separator)
            .filter(|_| self.trusts_command)
            .map(|word| {
                word.strip_prefix("~/")
                    .map_or_else(|| word.into(), |rest| self.home.join(rest))
            });
        let listed = [
            "PATH",
            "PYTHONPATH",
            "NODE_PATH",
            "LD_LIBRARY_PATH",
            "JAVA_HOME",
            "GOROOT",
            "CONDA_PREFIX",
        ];
        let listed = listed
            .iter()
            .filter_map(|name| self.variable(name))
            .flat_map(env::split_paths);
        let interpreters = linked.iter().map(|folder| folder.join("bin/python"));
        let tools: Vec<PathBuf> = named
            .chain(listed)
            .chain(interpreters)
            .filter(|path| path.is_absolute())
            .collect();
        let tools = tools
            .iter()
            .flat_map(|path| [Some(path.clone()), path.canonicalize().ok()])
            .flatten()
            .flat_map(with_its_libraries);

        let toolchains = self.toolchains().map(|(name, place)| {
            if name == "PYTHONUSERBASE" {
                place.join("lib")
            } else {
                place
            }
        });
        let guessed = tools
            .chain(toolchains)
            .filter_map(|place| place.canonicalize().ok());
        // Nothing but the user's own word opens the whole home folder, or the repository itself.
        let guessed =
            guessed.filter(|place| !self.home.starts_with(place) && !place.starts_with(root));
        let mut places: Vec<PathBuf> = SYSTEM
            .split(' ')
            .map(PathBuf::from)
            .chain(guessed)
            .chain(self.readable.iter().cloned())
            .collect();
        places.sort();
        places.dedup_by(|inner, outer| inner.starts_with(outer));
        places
            .into_iter()
            .flat_map(|place| self.without_secrets(place, root))
            .chain(linked)
            .collect()
    }

    /// A sandbox can only grant whole folders, so one that holds the repository or a secret is granted in parts.
    fn without_secrets(&self, place: PathBuf, root: &Path) -> Vec<PathBuf> {
        if place == root || (self.is_protected)(&place) {
            return Vec::new();
        }
        let holds_root = root.starts_with(&place);
        let entries = fs::read_dir(&place)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let entries: Vec<PathBuf> = entries
            .filter(|_| holds_root || place.starts_with(&self.home))
            .collect();
        if holds_root {
            entries
                .into_iter()
                .filter(|entry| !entry.is_symlink())
                .flat_map(|entry| self.without_secrets(entry, root))
                .collect()
        } else if entries.iter().any(|entry| (self.is_protected)(entry)) {
            entries
                .into_iter()
                .filter(|entry| !entry.is_symlink() && !(self.is_protected)(entry))
                .collect()
        } else {
            vec![place]
        }
    }

    fn toolchains(&self) -> impl Iterator<Item = (&'static str, PathBuf)> {
        let place = |(folder, name)| {
            (
                name,
                self.variable(name)
                    .map_or_else(|| self.home.join(folder), PathBuf::from),
            )
        };
        TOOLCHAINS
            .into_iter()
            .map(place)
            .filter(|(_, place)| place.is_dir())
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.variables
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }
}

fn with_its_libraries(path: PathBuf) -> Vec<PathBuf> {
    let programs = path
        .ancestors()
        .take(2)
        .find(|folder| folder.ends_with("bin"));
    let beside = programs
        .into_iter()
        .flat_map(|programs| BESIDE_PROGRAMS.map(|name| programs.with_file_name(name)));
    beside.chain([path.clone()]).collect()
}
