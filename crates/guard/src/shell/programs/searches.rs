//! `grep`, `rg` and their like: the files that they are given, and the folders that they search.

use std::cell::OnceCell;

use super::{Run, after_first, or_working_folder};
use crate::{
    arguments::Arguments,
    effects::{SearchRun, Use::Read},
    search::Search,
    shell::{
        paths::Reach::{One, Recursive},
        paths::{ANY_DEPTH, Reach},
        walker::{Walked, Walker},
    },
};

/// With one of these, a search prints no line of any file.
const NAME_ONLY_FLAGS: &[&str] = &["-l", "-c", "-q", "--files-without-match"];
/// Each search costs a walk through its folders, so a line's further ones get a doubt.
const MAX_SEARCHES: usize = 32;

impl Walker<'_> {
    /// Records the files of a program that takes a pattern and then files.
    pub(super) fn record_search(&mut self, run: &Run<'_>) -> Walked<()> {
        let arguments = run.arguments;
        let is_grep = run.program.ends_with("grep");
        let operands = arguments.operand_texts();
        let files = if arguments.has_any(&["-e", "-f"]) {
            &operands
        } else {
            after_first(&operands)
        };
        let is_recursive =
            !is_grep || arguments.has("-r") || arguments.value("-d") == Some("recurse");
        let reach = Reach::recursive_if(is_recursive);
        self.touch_all(Read, files, reach)?;
        for name in arguments.values("-f") {
            self.touch(Read, name, One)?;
        }
        // Without a path, ripgrep reads a pipe if it is given one.
        let reads_pipe = !is_grep && files.is_empty() && self.state.has_piped_input;
        if reads_pipe || arguments.has_any(NAME_ONLY_FLAGS) || self.state.is_elsewhere {
            return Ok(());
        }
        let filters = if is_grep {
            grep_filters(arguments)
        } else {
            ripgrep_filters(run)
        };
        let mut search = filters.clone();
        for file in or_working_folder(files) {
            if let Some(found) = self.search_of_found_files(file, &filters) {
                self.add_search(run, found);
            } else if reach == Recursive {
                let path = self.absolute(file);
                let mut paths = self.matching_paths(&path)?;
                paths.push(path);
                search
                    .folders
                    .extend(paths.iter().map(|path| self.around.resolve(path)));
            }
        }
        if !search.folders.is_empty() {
            self.add_search(run, search);
        }
        Ok(())
    }

    /// A program such as `cat` prints lines of each file that `find` hands it, as a search does.
    pub(super) fn record_found_files_as_search(&mut self, run: &Run<'_>) {
        if self.state.is_elsewhere {
            return;
        }
        for file in &run.arguments.operands {
            if let Some(found) = self.search_of_found_files(&file.text, &Search::default()) {
                self.add_search(run, found);
            }
        }
    }

    /// The search through the files that `find` has picked, if `file` stands for those.
    fn search_of_found_files(&self, file: &str, filters: &Search) -> Option<Search> {
        let (folder, name) = file.split_once(&format!("/{ANY_DEPTH}"))?;
        let mut globs = filters.globs.clone();
        if let Some(name) = name.strip_prefix('/') {
            globs.insert(0, name.to_owned());
        }
        Some(Search {
            folders: vec![self.around.resolve(&self.absolute(folder))],
            globs,
            ..Search::default()
        })
    }

    fn add_search(&mut self, run: &Run<'_>, search: Search) {
        if self
            .effects
            .searches
            .iter()
            .any(|earlier| earlier.search == search)
        {
            return;
        }
        if self.effects.searches.len() == MAX_SEARCHES {
            self.add_doubt("it searches too many folders".to_owned());
            return;
        }
        self.effects.searches.push(SearchRun {
            search,
            step: self.effects.commands.len().saturating_sub(1),
            way_to_exclude: match run.program {
                program if program.ends_with("grep") => "add `--exclude='NAME'`",
                "rg" => "add `-g '!NAME'`",
                _ => "search a narrower folder",
            },
            files: OnceCell::new(),
        });
    }
}

fn grep_filters(arguments: &Arguments) -> Search {
    let mut globs: Vec<String> = arguments.values("--include").map(str::to_owned).collect();
    globs.extend(arguments.values("--exclude").map(|glob| format!("!{glob}")));
    let folders = arguments.values("--exclude-dir");
    globs.extend(folders.map(|glob| format!("!{}/", glob.trim_end_matches('/'))));
    Search {
        globs,
        ..Search::default()
    }
}

fn ripgrep_filters(run: &Run<'_>) -> Search {
    let arguments = run.arguments;
    // One `-u` takes in ignored files, and a second one hidden files.
    let unrestricted = arguments
        .flags
        .iter()
        .filter(|flag| flag.name == "-u")
        .count();
    let takes_ignored = arguments.has_any(&["--no-ignore", "--no-ignore-vcs"]);
    let mut globs: Vec<String> = arguments.values("-g").map(str::to_owned).collect();
    globs.extend(arguments.values("--ignore").map(|glob| format!("!{glob}")));
    Search {
        folders: Vec::new(),
        globs,
        types: arguments.values("-t").map(str::to_owned).collect(),
        skips_ignored: unrestricted == 0 && !takes_ignored,
        skips_hidden: unrestricted < 2 && !arguments.has("--hidden"),
    }
}
