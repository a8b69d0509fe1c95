//! Works out the few CSS properties that decide whether text is seen and what it means.
//!
//! It reads `style` attributes, and the rules of `<style>` elements whose selector names a class or
//! an id and does not depend on other elements. The page is taken to be on a wide screen.

use foldhash::HashMap;

use super::tree::{Node, Tree};
use crate::vocabulary::{Words, word_set};

/// Only these properties are kept.
static PROPERTIES: Words = word_set!(
    "animation clip clip-path color display font-family font-size height left max-height \
     mso-element mso-hide mso-list opacity overflow text-decoration text-decoration-line \
     text-indent top transform transition vertical-align visibility width"
);

/// Only this many rules count for one class or id, so that an element takes a bounded time.
const MAX_RULES_PER_NAME: usize = 16;

/// A longer selector or value is ignored for the same reason.
const MAX_PART_BYTES: usize = 200;

/// The properties that apply to an element, in lower case.
#[derive(Clone, Default)]
pub(super) struct Properties(Vec<Declaration>);

#[derive(Clone)]
struct Declaration {
    property: &'static str,
    value: String,
    is_important: bool,
}

impl Properties {
    fn parse(declarations: &str) -> Self {
        let mut properties = Self::default();
        for declaration in declarations.split(';') {
            if let Some((name, value)) = declaration.split_once(':')
                && let Some(property) = PROPERTIES.get(name.trim().to_ascii_lowercase().as_str())
                && value.len() <= MAX_PART_BYTES
            {
                let (value, priority) = value.split_once('!').unwrap_or((value, ""));
                properties.set(Declaration {
                    property,
                    value: value.trim().to_ascii_lowercase(),
                    is_important: !priority.is_empty(),
                });
            }
        }
        properties
    }

    fn set(&mut self, new: Declaration) {
        match self.0.iter_mut().find(|old| old.property == new.property) {
            Some(old) if old.is_important && !new.is_important => {}
            Some(old) => *old = new,
            None => self.0.push(new),
        }
    }

    fn override_with(&mut self, later: &Self) {
        for declaration in &later.0 {
            self.set(declaration.clone());
        }
    }

    /// The value of a property. It is empty if none is set.
    pub(super) fn get(&self, property: &str) -> &str {
        let found = self.0.iter().find(|known| known.property == property);
        found.map_or("", |declaration| &declaration.value)
    }

    /// The value of a property as a number, without its unit.
    pub(super) fn number(&self, property: &str) -> Option<f32> {
        let is_unit = |c: char| c.is_ascii_alphabetic() || c == '%';
        self.get(property).trim_end_matches(is_unit).parse().ok()
    }
}

struct Rule {
    /// The element's name. It is empty if any element matches.
    element: String,
    /// The classes and ids that an element must have, each with its `.` or `#`.
    names: Vec<String>,
    properties: Properties,
    /// The rule's position in the page.
    order: usize,
}

impl Rule {
    fn matches(&self, element: Node<'_>) -> bool {
        let has_name = |name: &String| match name.split_at(1) {
            ("#", id) => element.attribute("id") == Some(id),
            (_, class) => element.has("class", class),
        };
        (self.element.is_empty() || self.element == element.name())
            && self.names.iter().all(has_name)
    }

    /// A rule with a greater precedence overrides the others.
    fn precedence(&self) -> [usize; 4] {
        let ids = self.names.iter().filter(|name| name.starts_with('#'));
        let has_element = usize::from(!self.element.is_empty());
        [ids.count(), self.names.len(), has_element, self.order]
    }
}

/// The simple rules of a page's `<style>` elements.
#[derive(Default)]
pub(super) struct StyleSheet {
    /// Each rule is listed under the last class or id of its selector.
    rules: HashMap<String, Vec<Rule>>,
    rule_count: usize,
}

impl StyleSheet {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut sheet = Self::default();
        for element in tree.root().elements() {
            let media = element.attribute("media").unwrap_or_default();
            if element.name() == "style" && fits_wide_screen(media) {
                sheet.add_rules(&without_comments(&element.raw_text()));
            }
        }
        sheet
    }

    fn add_rules(&mut self, css: &str) {
        let mut depth = 0_usize;
        // This is the depth of the outermost open block whose inner rules do not apply.
        let mut ignored_from = None;
        let mut selectors = None;
        for piece in css.split_inclusive(['{', '}']) {
            if let Some(before) = piece.strip_suffix('{') {
                let prelude = before.rsplit(';').next().unwrap_or_default().trim();
                depth += 1;
                selectors = None;
                let holds_rules = prelude.starts_with("@layer")
                    || prelude.strip_prefix("@media").is_some_and(fits_wide_screen);
                if ignored_from.is_none() && !holds_rules {
                    ignored_from = Some(depth);
                    selectors = Some(prelude);
                }
            } else if let Some(declarations) = piece.strip_suffix('}') {
                if let Some(selectors) = selectors.take() {
                    let properties = Properties::parse(declarations);
                    for selector in selectors.split(',') {
                        self.add_rule(selector.trim(), &properties);
                    }
                }
                if ignored_from == Some(depth) {
                    ignored_from = None;
                }
                depth = depth.saturating_sub(1);
            }
        }
    }

    fn add_rule(&mut self, selector: &str, properties: &Properties) {
        let is_simple = selector.len() <= MAX_PART_BYTES
            && selector
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.#".contains(c));
        if !is_simple || properties.0.is_empty() {
            return;
        }
        let mut element = selector;
        let mut names = Vec::new();
        while let Some(start) = element.rfind(['.', '#']) {
            names.push(element[start..].to_owned());
            element = &element[..start];
        }
        let Some(last_name) = names.first() else {
            return;
        };
        let rules = self.rules.entry(last_name.clone()).or_default();
        if rules.len() < MAX_RULES_PER_NAME {
            self.rule_count += 1;
            rules.push(Rule {
                element: element.to_ascii_lowercase(),
                names,
                properties: properties.clone(),
                order: self.rule_count,
            });
        }
    }

    /// The properties that the rules and the `style` attribute set on the element itself.
    pub(super) fn properties(&self, element: Node<'_>) -> Properties {
        let mut properties = Properties::default();
        if !self.rules.is_empty() {
            let classes = element.list("class").map(|class| format!(".{class}"));
            let ids = element.list("id").map(|id| format!("#{id}"));
            let mut rules: Vec<&Rule> = classes
                .chain(ids)
                .filter_map(|name| self.rules.get(&name))
                .flatten()
                .filter(|rule| rule.matches(element))
                .collect();
            rules.sort_by_key(|rule| rule.precedence());
            for rule in rules {
                properties.override_with(&rule.properties);
            }
        }
        if let Some(style) = element.attribute("style") {
            properties.override_with(&Properties::parse(&without_comments(style)));
        }
        properties
    }
}

/// Whether a media query holds on any screen that is wide enough.
fn fits_wide_screen(query: &str) -> bool {
    query.to_ascii_lowercase().split(',').any(|alternative| {
        alternative.split(" and ").map(str::trim).all(|condition| {
            matches!(condition, "" | "all" | "screen" | "only screen")
                || condition.starts_with("(min-width")
        })
    })
}

/// CSS without its comments, and without the HTML comment marks that Word puts around it.
fn without_comments(css: &str) -> String {
    let mut kept = String::new();
    let mut rest = css;
    while let Some((before, comment)) = rest.split_once("/*") {
        kept.push_str(before);
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    kept.push_str(rest);
    kept.replace("<!--", "").replace("-->", "")
}
