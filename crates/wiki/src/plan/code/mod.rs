//! Plans a page for each module and each folder of the code.

mod describe;
mod interface;
mod mentions;
mod names;
mod picks;
mod tree;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use code::{Diagram, File, Graph};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;

use self::tree::Tree;
pub(crate) use self::{
    interface::{Shown, doc_of},
    mentions::mentions_in,
    names::{CodeNames, Meaning},
    picks::shown_limit,
};
use super::{PagePlan, Role, topics::Gathered};
use crate::{
    bundle::page::{folder_page, module_page},
    corpus::Source,
};

/// The start page looks into a folder that holds this share of its parent's files, in percent,
/// unless the parent has so many folders that these are the parts.
const MIN_SHARE_OF_MAIN_FOLDER: usize = 66;
const MIN_FOLDERS_AS_PARTS: usize = 4;

/// It also lists the folders within a part that holds more than this share of all files, in percent.
const MIN_SHARE_OF_LARGE_PART: usize = 40;

/// The start page lists at most this many parts.
const MAX_MAIN_PARTS: usize = 25;

/// The room that the start page's article has for code, in bytes.
const START_BYTES: usize = 14_000;

/// What the page of a module or a folder shows beside its article.
#[derive(Debug)]
pub(crate) struct CodePage<'a> {
    /// The file or the folder, from the project's root.
    pub(crate) path: &'a RelPath,
    /// The folder that it lies in.
    pub(crate) parent: Option<&'a RelPath>,
    pub(crate) content: CodeContent<'a>,
    /// The files and folders that it uses, and those that use it.
    pub(crate) uses: BTreeSet<&'a RelPath>,
    pub(crate) users: BTreeSet<&'a RelPath>,
    /// The pages of the documents that name it.
    pub(crate) named_by: BTreeSet<usize>,
}

#[derive(Debug)]
pub(crate) enum CodeContent<'a> {
    Module {
        file: &'a File,
        shown: Vec<Shown<'a>>,
    },
    Folder {
        parts: Parts<'a>,
        /// A sentence that names its main parts, unless that is its description.
        contents: Option<String>,
        /// The sources of its files in languages that beleg does not parse. They have no page.
        plain_files: Vec<usize>,
        /// How many files it holds at any depth.
        size: usize,
    },
}

/// Files and folders that have pages, with a diagram of their imports.
#[derive(Debug, Default)]
pub(crate) struct Parts<'a> {
    pub(crate) paths: Vec<&'a RelPath>,
    /// The diagram in Mermaid's language, unless no part uses another.
    pub(crate) diagram: Option<String>,
}

/// What the start page says of the code.
#[derive(Debug)]
pub(crate) struct CodeGuide<'a> {
    /// The folder that holds all of it.
    pub(crate) top: &'a RelPath,
    pub(crate) parts: Parts<'a>,
}

/// A file that gets a page.
struct PlannedModule<'a> {
    source: usize,
    file: &'a File,
    shown: Vec<Shown<'a>>,
    /// The indices of the shown symbols, the most used first.
    by_use: Vec<usize>,
}

impl<'a> PlannedModule<'a> {
    fn new(index: usize, source: &'a Source, file: &'a File) -> Self {
        let names = file.module.symbols.iter().map(|it| it.name.as_str());
        let weights: BTreeMap<_, _> = names.zip(&file.symbol_weights).collect();
        let shown = interface::shown_symbols(file, &source.document);
        let mut by_use = Vec::from_iter(0..shown.len());
        by_use.sort_by_cached_key(|it| Reverse(weights.get(shown[*it].symbol.name.as_str())));
        Self {
            source: index,
            file,
            shown,
            by_use,
        }
    }
}

pub(super) struct Planner<'a> {
    /// The documents, and then the code.
    sources: &'a [Source],
    graph: &'a Graph,
    tree: Tree<'a>,
    modules: BTreeMap<&'a RelPath, PlannedModule<'a>>,
    plain_files: BTreeMap<&'a RelPath, usize>,
    /// The README among the documents in each folder.
    readmes: BTreeMap<&'a RelPath, usize>,
    /// For each folder, the parts outside of it that it uses, and those that use it.
    folder_uses: BTreeMap<&'a RelPath, BTreeSet<&'a RelPath>>,
    folder_users: BTreeMap<&'a RelPath, BTreeSet<&'a RelPath>>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(sources: &'a [Source], graph: &'a Graph) -> Self {
        let code = || sources.iter().filter(|source| source.is_code);
        let plan_module = |(index, source): (usize, &'a Source)| {
            let file = graph.file(&source.path)?;
            Some((&*source.path, PlannedModule::new(index, source, file)))
        };
        let mut planner = Self {
            sources,
            graph,
            tree: Tree::of(code().map(|source| &*source.path)),
            modules: sources
                .par_iter()
                .enumerate()
                .filter_map(plan_module)
                .collect(),
            plain_files: BTreeMap::new(),
            readmes: BTreeMap::new(),
            folder_uses: BTreeMap::new(),
            folder_users: BTreeMap::new(),
        };
        for (index, source) in sources.iter().enumerate() {
            let path = &*source.path;
            let is_readme = !source.is_code && path.stem().eq_ignore_ascii_case("readme");
            if source.is_code && !planner.modules.contains_key(path) {
                planner.plain_files.insert(path, index);
            } else if is_readme && !source.is_protected {
                planner.readmes.entry(path.folder()).or_insert(index);
            }
        }
        planner.join_folders();
        planner
    }

    /// Gives each import to the folders that it leaves and enters. The other side is named by its
    /// outermost folder that does not hold both.
    fn join_folders(&mut self) {
        for (&user, module) in &self.modules {
            let from = self.tree.way_to(user);
            for used in self.with_pages(&module.file.uses) {
                let to = self.tree.way_to(used);
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let (Some((_, left)), Some((_, entered))) =
                    (from[shared..].split_last(), to[shared..].split_last())
                else {
                    continue;
                };
                for folder in left {
                    self.folder_uses
                        .entry(folder)
                        .or_default()
                        .insert(to[shared]);
                }
                for folder in entered {
                    self.folder_users
                        .entry(folder)
                        .or_default()
                        .insert(from[shared]);
                }
            }
        }
    }

    fn with_pages(&self, files: &'a BTreeSet<RelPathBuf>) -> BTreeSet<&'a RelPath> {
        let files = files.iter().map(|file| &**file);
        files
            .filter(|file| self.modules.contains_key(file))
            .collect()
    }

    /// The pages of all modules and folders.
    pub(super) fn pages(&self) -> Vec<PagePlan<'a>> {
        let modules = self
            .modules
            .par_iter()
            .map(|(path, it)| self.module_page(path, it));
        let folders = self.tree.children.par_iter();
        modules
            .chain(folders.map(|(path, _)| self.folder_page(path)))
            .collect()
    }

    fn module_page(&self, path: &'a RelPath, module: &PlannedModule<'a>) -> PagePlan<'a> {
        let PlannedModule { source, file, .. } = *module;
        let page = CodePage {
            path,
            parent: self.tree.parent(path),
            content: CodeContent::Module {
                file,
                shown: module.shown.clone(),
            },
            uses: self.with_pages(&file.uses),
            users: self.with_pages(&file.users),
            named_by: BTreeSet::new(),
        };
        let gathered = Gathered {
            picks: self.picks_of_module(path),
            description: self.describe_module(path),
            ..Gathered::default()
        };
        PagePlan {
            own: vec![source],
            gathered,
            ..PagePlan::new(module_page(path), file.name.clone(), Role::Code(page))
        }
    }

    fn folder_page(&self, path: &'a RelPath) -> PagePlan<'a> {
        let children = &self.tree.children[path];
        let plain_files = children.iter().filter_map(|it| self.plain_files.get(it));
        let (parts, outline) = self.parts_of(path, children.clone());
        let (stated, contents) = (self.describe_folder(path), self.contents_of(path));
        let mut gathered = Gathered {
            description: stated.clone().or_else(|| contents.clone()),
            ..Gathered::default()
        };
        // The article of an only part would say the same.
        if parts.paths.len() > 1 {
            gathered.picks = self.picks_of_parts(path, &parts.paths, picks::MAX_BYTES);
            gathered.outline = outline;
        }
        let page = CodePage {
            path,
            parent: self.tree.parent(path),
            content: CodeContent::Folder {
                parts,
                contents: stated.and(contents),
                plain_files: plain_files.copied().collect(),
                size: self.tree.files_in(path).len(),
            },
            uses: self.folder_uses.get(path).cloned().unwrap_or_default(),
            users: self.folder_users.get(path).cloned().unwrap_or_default(),
            named_by: BTreeSet::new(),
        };
        let title = if path.is_empty() {
            "All code".to_owned()
        } else {
            format!("{path}/")
        };
        PagePlan {
            gathered,
            ..PagePlan::new(folder_page(path), title, Role::Code(page))
        }
    }

    /// Those of `paths` that have pages, with the diagram of `folder`, and its arrows in words.
    fn parts_of(
        &self,
        folder: &'a RelPath,
        mut paths: Vec<&'a RelPath>,
    ) -> (Parts<'a>, Vec<String>) {
        paths.retain(|path| !self.plain_files.contains_key(path));
        let diagram = self.diagram_of(folder);
        let mut outline = Vec::new();
        for arrows in diagram.arrows.chunk_by(|a, b| a.from == b.from) {
            let used = Vec::from_iter(arrows.iter().map(|it| diagram.boxes[it.to].path.as_str()));
            let user = &diagram.boxes[arrows[0].from].path;
            outline.push(format!("{user} uses {}", used.join(", ")));
        }
        let diagram = (!diagram.arrows.is_empty()).then(|| diagram.to_mermaid());
        (Parts { paths, diagram }, outline)
    }

    fn diagram_of(&self, folder: &'a RelPath) -> Diagram {
        let paths = self.tree.files_in(folder).into_iter();
        Diagram::between(
            paths
                .filter_map(|it| Some(self.modules.get(it)?.file))
                .collect(),
        )
    }

    /// How much the modules at or below `path` are used.
    fn weight(&self, path: &'a RelPath) -> u32 {
        let files = self.tree.files_in(path).into_iter();
        files
            .filter_map(|it| self.modules.get(it))
            .map(|it| it.file.weight)
            .sum()
    }

    /// `top`, and then each folder further down that holds most of the code of the one before.
    fn main_folders(&self, top: &'a RelPath) -> Vec<&'a RelPath> {
        let size = |path: &'a RelPath| self.tree.files_in(path).len();
        let main_folder_of = |folder: &&'a RelPath| {
            let mut folders = self.tree.children[*folder].clone();
            folders.retain(|child| self.tree.is_folder(child));
            let least = size(folder) * MIN_SHARE_OF_MAIN_FOLDER / 100;
            let main = folders.iter().find(|child| size(child) > least);
            main.copied()
                .filter(|_| folders.len() < MIN_FOLDERS_AS_PARTS)
        };
        std::iter::successors(Some(top), main_folder_of).collect()
    }

    /// The main parts for the start page. It adds what they say to the page's `introduction`.
    pub(super) fn guide(&self, introduction: &mut Gathered<'a>) -> Option<CodeGuide<'a>> {
        let top = self.tree.top?;
        let main_folders = self.main_folders(top);
        let folder = *main_folders.last()?;
        let children = main_folders.iter().flat_map(|it| &self.tree.children[it]);
        let mut parts = Vec::from_iter(children.copied().filter(|it| !main_folders.contains(it)));
        let size = |path: &'a RelPath| self.tree.files_in(path).len();
        let is_large = |part: &&&'a RelPath| 100 * size(part) > MIN_SHARE_OF_LARGE_PART * size(top);
        let below = parts
            .iter()
            .filter(is_large)
            .filter_map(|it| self.tree.children.get(it));
        let inner = Vec::from_iter(below.flatten().filter(|it| self.tree.is_folder(it)));
        parts.extend(inner);
        let drawn = self.diagram_of(folder).boxes;
        parts.sort_by_cached_key(|part| {
            // Nothing uses a program's entry, and a newcomer looks for it first.
            let stands_out = part.stem() == "main" || drawn.iter().any(|it| *it.path == **part);
            Reverse((size(part), stands_out, self.weight(part)))
        });
        parts.truncate(MAX_MAIN_PARTS);
        parts.sort();
        let (parts, outline) = self.parts_of(folder, parts);
        let mut picks = self.picks_of_parts(folder, &parts.paths, START_BYTES);
        let known = &introduction.picks;
        picks.retain(|pick| {
            known
                .iter()
                .all(|it| it.passage.digest != pick.passage.digest)
        });
        introduction.picks.extend(picks);
        introduction.outline = outline;
        Some(CodeGuide { top, parts })
    }
}
