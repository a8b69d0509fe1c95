//! Draws which parts of a folder use which, as a Mermaid flowchart.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use project::{RelPath, RelPathBuf};

use crate::{File, Graph, LinkKind, graph::index::folders_above};

/// A reader cannot take in more boxes than this.
const MAX_BOXES: usize = 15;

/// With more than three arrows for every two boxes, the lines cross too often to be followed.
fn max_arrows(boxes: usize) -> usize {
    boxes * 3 / 2
}

/// The children of a folder, and the imports between them.
#[derive(Debug, PartialEq, Eq)]
pub struct Diagram {
    /// Sorted by path.
    pub boxes: Vec<DiagramBox>,
    /// Sorted by the boxes that they join.
    pub arrows: Vec<Arrow>,
}

/// A file or a folder in a diagram.
#[derive(Debug, PartialEq, Eq)]
pub struct DiagramBox {
    /// Its path from the project's root.
    pub path: RelPathBuf,
    /// Its path from the diagram's folder. That of a folder ends with a slash.
    pub label: String,
}

/// Code in one box uses code in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// The position of the user among the boxes.
    pub from: usize,
    /// The position of what it uses.
    pub to: usize,
    /// How many imported names and modules it stands for, counting each once for each file.
    pub weight: usize,
}

impl Diagram {
    /// The diagram of the source files below `folder`. If they all lie in one subfolder, such as
    /// `src/`, it shows the children of that.
    pub fn of(graph: &Graph, folder: &RelPath) -> Self {
        Self::between(graph.ranked(folder))
    }

    /// The diagram of the children of the deepest folder that holds all of `files`.
    pub fn between(files: Vec<&File>) -> Self {
        let folder = common_folder(&files);
        let mut children: BTreeMap<&RelPath, Vec<&File>> = BTreeMap::new();
        for file in files {
            let child = child_holding(folder, &file.path).unwrap_or(&file.path);
            children.entry(child).or_default().push(file);
        }
        let weights = weights_between(folder, &children);
        let shown = best_connected(&children, &weights);

        let position = |child| shown.binary_search(&child).ok();
        let mut arrows = Vec::new();
        for (&(from, to), &weight) in &weights {
            if let (Some(from), Some(to)) = (position(from), position(to)) {
                arrows.push(Arrow { from, to, weight });
            }
        }
        thin_out(&mut arrows, max_arrows(shown.len()));
        Self {
            boxes: shown
                .iter()
                .map(|child| new_box(folder, child, &children[child]))
                .collect(),
            arrows,
        }
    }

    /// The diagram in Mermaid's language, without a code fence. It holds no backtick.
    pub fn to_mermaid(&self) -> String {
        // Names are only ever labels, since `end`, `graph` and others are keywords as identifiers.
        let mut text = String::from("flowchart TD\n");
        for (position, shown) in self.boxes.iter().enumerate() {
            text += &format!("    n{position}[\"{}\"]\n", escape(&shown.label));
        }
        for arrow in &self.arrows {
            text += &format!("    n{} --> n{}\n", arrow.from, arrow.to);
        }
        text
    }
}

/// The deepest folder that holds all of `files`.
fn common_folder<'a>(files: &[&'a File]) -> &'a RelPath {
    let mut folders = files.iter().take(1).flat_map(|it| folders_above(&it.path));
    folders
        .find(|folder| files.iter().all(|file| file.path.is_within(folder)))
        .unwrap_or(RelPath::new(""))
}

/// The child of `folder` that is `path` or holds it.
fn child_holding<'a>(folder: &RelPath, path: &'a RelPath) -> Option<&'a RelPath> {
    let mut candidates = [path].into_iter().chain(folders_above(path));
    candidates.find(|child| !child.is_empty() && child.folder() == folder)
}

/// For each pair of children, the weight of the arrow from the first to the second.
type Weights<'a> = BTreeMap<(&'a RelPath, &'a RelPath), usize>;

fn weights_between<'a>(
    folder: &RelPath,
    children: &BTreeMap<&'a RelPath, Vec<&'a File>>,
) -> Weights<'a> {
    let mut weights = Weights::new();
    for (&from, files) in children {
        for file in files {
            for (path, _) in imported_by(file) {
                let Some(to) = child_holding(folder, path) else {
                    continue;
                };
                if to != from && children.contains_key(to) {
                    *weights.entry((from, to)).or_default() += 1;
                }
            }
        }
    }
    weights
}

/// The files that `file` uses, once for each name that it imports from them. Names that only a
/// body mentions do not count, or else ordinary commits would redraw the diagram.
fn imported_by(file: &File) -> BTreeSet<(&RelPath, Option<&str>)> {
    let mut imported = BTreeSet::new();
    for link in file.links.iter().filter(|link| link.kind == LinkKind::Use) {
        let name = link.symbol.as_deref().filter(|_| link.named.is_some());
        imported.extend(link.destination().map(|path| (path, name)));
    }
    imported
}

/// The children that get a box, sorted by path.
fn best_connected<'a>(
    children: &BTreeMap<&'a RelPath, Vec<&File>>,
    weights: &Weights<'a>,
) -> Vec<&'a RelPath> {
    let mut connections: BTreeMap<&RelPath, usize> = BTreeMap::new();
    for (&(from, to), weight) in weights {
        *connections.entry(from).or_default() += weight;
        *connections.entry(to).or_default() += weight;
    }
    let mut shown: Vec<&RelPath> = children.keys().copied().collect();
    shown.sort_by_cached_key(|child| {
        let weight: u32 = children[child].iter().map(|file| file.weight).sum();
        Reverse((
            connections.get(child).copied(),
            weight,
            children[child].len(),
        ))
    });
    shown.truncate(MAX_BOXES);
    shown.sort_unstable();
    shown
}

/// A folder that holds only another is shown with it, as in `src/main/`.
fn new_box(folder: &RelPath, child: &RelPath, files: &[&File]) -> DiagramBox {
    let is_file = files.iter().any(|file| *file.path == *child);
    let path = if is_file { child } else { common_folder(files) };
    let label = path[folder.len()..].trim_start_matches('/');
    DiagramBox {
        path: path.to_owned(),
        label: format!("{label}{}", if is_file { "" } else { "/" }),
    }
}

/// Drops arrows until `limit` are left, in each round the weakest first. First go those that run
/// against stronger ones, which leaves layers. Then go those that others imply, and then any but a
/// box's last.
fn thin_out(arrows: &mut Vec<Arrow>, limit: usize) {
    let mut weakest_first = arrows.clone();
    weakest_first.sort_by_key(|arrow| arrow.weight);
    let mut layered = Vec::new();
    for arrow in weakest_first.iter().rev() {
        if !leads(&layered, arrow.to, arrow.from) {
            layered.push(*arrow);
        }
    }
    let mut drop_where = |is_dispensable: &dyn Fn(&Arrow, &[Arrow]) -> bool| {
        for arrow in &weakest_first {
            let others: Vec<Arrow> = arrows.iter().filter(|it| *it != arrow).copied().collect();
            if arrows.len() > limit && is_dispensable(arrow, &others) {
                *arrows = others;
            }
        }
    };
    drop_where(&|arrow, _| !layered.contains(arrow));
    // What a box uses most tells most about it, so of the implied arrows that one goes last.
    drop_where(&|arrow, others| {
        let is_stronger = |other: &Arrow| other.from == arrow.from && other.weight >= arrow.weight;
        others.iter().any(is_stronger) && leads(others, arrow.from, arrow.to)
    });
    drop_where(&|arrow, others| leads(others, arrow.from, arrow.to));
    drop_where(&leaves_no_box_alone);
}

/// Whether some way along `arrows` leads from one box to the other.
fn leads(arrows: &[Arrow], start: usize, end: usize) -> bool {
    let mut reached = BTreeSet::from([start]);
    let mut pending = vec![start];
    while let Some(from) = pending.pop() {
        for next in arrows.iter().filter(|arrow| arrow.from == from) {
            if reached.insert(next.to) {
                pending.push(next.to);
            }
        }
    }
    reached.contains(&end)
}

fn leaves_no_box_alone(arrow: &Arrow, others: &[Arrow]) -> bool {
    let is_joined = |end| others.iter().any(|it| it.from == end || it.to == end);
    is_joined(arrow.from) && is_joined(arrow.to)
}

/// Writes every sign that Mermaid, or the Markdown and HTML in its labels, could act on as a
/// numeric entity. Even a space is one, since `direction LR` is a statement anywhere on a line.
fn escape(label: &str) -> String {
    let characters: Vec<char> = label.chars().collect();
    let is_letter = |at: Option<usize>| {
        at.and_then(|at| characters.get(at))
            .is_some_and(|character| character.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let is_plain = match character {
            '_' | '-' => is_letter(at.checked_sub(1)) && is_letter(Some(at + 1)),
            // Markdown makes a link of `www.` and what follows.
            '.' => !escaped.to_ascii_lowercase().ends_with("www"),
            '/' => true,
            _ => character.is_alphanumeric(),
        };
        if is_plain {
            escaped.push(character);
        } else if character.is_control() {
            escaped.push(char::REPLACEMENT_CHARACTER);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}

#[cfg(test)]
mod tests;
