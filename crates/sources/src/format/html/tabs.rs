//! Finds the panels of tabs and of collapsible sections, and the label that titles each.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{
    classes::{any_in, has_class, has_class_word, words_of},
    elements::is_block,
    tree::{Node, NodeId, Tree},
};
use crate::vocabulary::{Words, word_set};

static TAB_WORDS: Words = word_set!("tab tabbed tabs");
static PANEL_WORDS: Words = word_set!("block content pane panel");

/// The classes of a control that opens the element after it.
static EXPANDER_CLASSES: Words = word_set!("accordion collapsible expand-control");

/// The tabs and collapsible sections of a page.
#[derive(Default)]
pub(super) struct Tabs {
    label_of_panel: HashMap<NodeId, NodeId>,
    labels: HashSet<NodeId>,
}

/// The labels of one set of tabs that have no panel yet.
struct OpenSet<'a> {
    /// The element that holds the labels.
    bar: Node<'a>,
    labels: VecDeque<Node<'a>>,
}

impl Tabs {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut tabs = Self::default();
        let mut open_sets: Vec<OpenSet<'_>> = Vec::new();
        let mut controls: HashMap<&str, Node<'_>> = HashMap::default();
        let mut labels_by_id: HashMap<&str, Node<'_>> = HashMap::default();
        for element in tree.root().elements() {
            if let Some(target) = controlled_id(element) {
                controls.entry(target).or_insert(element);
            }
            if is_tab_label(element) {
                labels_by_id.extend(element.attribute("id").map(|id| (id, element)));
                add_label(&mut open_sets, element);
                continue;
            }
            let control = element.attribute("id").and_then(|id| controls.get(id));
            if looks_like_panel(element) {
                let label_id = element.attribute("aria-labelledby");
                let named = label_id.and_then(|id| labels_by_id.get(id)).or(control);
                let next = take_next_label(&mut open_sets, element);
                if let Some(label) = named.copied().or(next) {
                    tabs.add(element, label);
                }
            } else if let Some(control) = control
                && is_collapsible_text(element)
            {
                tabs.add(element, *control);
            } else if has_class(element, &EXPANDER_CLASSES)
                && (element.name() == "button" || element.has("class", "expand-control"))
                && let Some(panel) = next_element(element)
            {
                tabs.add(panel, element);
            }
        }
        tabs
    }

    fn add(&mut self, panel: Node<'_>, label: Node<'_>) {
        if !label.contains(panel.id) && label.first_text().is_some() && self.labels.insert(label.id)
        {
            self.label_of_panel.insert(panel.id, label.id);
        }
    }

    pub(super) fn label_of(&self, panel: Node<'_>) -> Option<NodeId> {
        self.label_of_panel.get(&panel.id).copied()
    }

    pub(super) fn is_panel(&self, element: Node<'_>) -> bool {
        self.label_of(element).is_some() || element.has("role", "tabpanel")
    }

    pub(super) fn is_label(&self, element: Node<'_>) -> bool {
        self.labels.contains(&element.id)
    }
}

/// The id of the element that this control shows and hides.
fn controlled_id(element: Node<'_>) -> Option<&str> {
    if let Some(id) = element.attribute("aria-controls") {
        return Some(id);
    }
    let toggles = ["data-toggle", "data-bs-toggle"]
        .iter()
        .filter_map(|name| element.attribute(name))
        .any(|kind| matches!(kind, "tab" | "pill" | "collapse"));
    if !toggles && !element.has("role", "tab") {
        return None;
    }
    ["data-bs-target", "data-target", "href"]
        .iter()
        .find_map(|name| element.attribute(name)?.strip_prefix('#'))
}

fn is_tab_label(element: Node<'_>) -> bool {
    if element.name() != "label" {
        return element.has("role", "tab");
    }
    let parent = element.parent();
    has_class_word(element, &TAB_WORDS) || parent.is_some_and(|bar| has_class_word(bar, &TAB_WORDS))
}

fn looks_like_panel(element: Node<'_>) -> bool {
    let is_named_panel = |node: Node<'_>| {
        node.has("role", "tabpanel")
            || node.list("class").any(|class| {
                if !class.contains("tab") {
                    return false;
                }
                let words = words_of(class);
                any_in(&words, &TAB_WORDS) && any_in(&words, &PANEL_WORDS)
            })
    };
    // The element around all panels often has a name of the same kind.
    is_named_panel(element)
        && (element.has("role", "tabpanel")
            || !element.child_elements().next().is_some_and(is_named_panel))
}

/// Menus and search forms are opened by controls too, but they have no paragraphs.
fn is_collapsible_text(element: Node<'_>) -> bool {
    let has = |name: &str| element.elements().any(|inner| inner.name() == name);
    let is_text = element.has("role", "region")
        || element.name() == "p"
        || has("p")
        || element.children().any(Node::is_visible_text);
    is_text && is_block(element.name()) && !has("nav") && !has("form") && !has("h1")
}

fn next_element(element: Node<'_>) -> Option<Node<'_>> {
    element.following_siblings().find(|node| node.is_element())
}

fn add_label<'a>(open_sets: &mut Vec<OpenSet<'a>>, label: Node<'a>) {
    let Some(bar) = label.ancestors().find(|node| node.name() != "li") else {
        return;
    };
    match open_sets.last_mut() {
        Some(set) if set.bar.id == bar.id => set.labels.push_back(label),
        _ => open_sets.push(OpenSet {
            bar,
            labels: VecDeque::from([label]),
        }),
    }
}

/// The next label of the innermost set that `panel` can belong to.
fn take_next_label<'a>(open_sets: &mut Vec<OpenSet<'a>>, panel: Node<'a>) -> Option<Node<'a>> {
    while let Some(set) = open_sets.last_mut() {
        // The panels stand beside the bar, or beside one wrapper around it.
        let scope = set.bar.ancestors().take(2).last().unwrap_or(set.bar);
        if scope.contains(panel.id)
            && let Some(label) = set.labels.pop_front()
        {
            return Some(label);
        }
        open_sets.pop();
    }
    None
}
