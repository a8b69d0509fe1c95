//! Takes in other files for the directives `include` and `literalinclude`, and the definitions that
//! Sphinx's configuration adds to every document.

use std::iter;

use project::RelPathBuf;

use super::{
    directive::{Directive, with_caption},
    excerpt,
    lines::{self, expand_tabs},
    parser::Parser,
    tree::{Node, Snippet},
};
use crate::format::code::language_name;

/// The settings in `conf.py` whose text Sphinx adds to every document.
const SHARED_TEXT_SETTINGS: &[&str] = &["\nrst_prolog", "\nrst_epilog"];

impl Parser<'_> {
    pub(super) fn include(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let name = directive.argument[0].text;
        if name.starts_with('<') {
            self.definitions.has_character_names = true;
            return;
        }
        let is_listing = directive.name == "literalinclude"
            || directive.option("literal").is_some()
            || directive.option("code").is_some();
        self.with_file(name, directive.line, |parser, text| {
            let option = |key: &str| directive.option(key);
            let excerpt = if directive.name == "include" {
                excerpt::for_include(text, &option).map(str::to_owned)
            } else {
                excerpt::for_literalinclude(text, &option)
            };
            let Some(excerpt) = excerpt else {
                let what = format!("`{name}`, which lacks the part to include,");
                parser.collector.warn_of_unread_text(&what, directive.line);
                return;
            };
            let excerpt = expand_tabs(&excerpt);
            let lines = lines::numbered(&excerpt, iter::repeat(directive.line));
            if is_listing {
                let language = option("language").or(option("code")).unwrap_or_default();
                let code = Node::Code {
                    language: language_name(language).to_owned(),
                    text: Snippet::of(&lines::dedent(&lines)),
                };
                out.push(with_caption(code, directive));
            } else if name.ends_with(".md") {
                out.push(Node::Markdown(Snippet::of(&lines)));
            } else {
                out.extend(parser.parse(&lines));
            }
        });
    }

    /// Gives the text of the file called `name` to `read`, or warns that it cannot.
    pub(super) fn with_file(&mut self, name: &str, line: u32, read: impl FnOnce(&mut Self, &str)) {
        let path = self.path_of_include(name);
        let outer = std::mem::replace(&mut self.file, path.clone());
        let includes = self.site.includes;
        if let Err(warning) = includes.with_text(&path, line, |text| read(self, text)) {
            self.collector.reading.warnings.push(warning);
        }
        self.file = outer;
    }

    /// Sphinx starts a nested include's path at the source, and docutils at the including file.
    fn path_of_include(&self, name: &str) -> RelPathBuf {
        let path = self.site.path_of(name);
        if name.starts_with('/') || self.site.includes.files.exists(&path) {
            return path;
        }
        self.file.folder().join(name)
    }

    /// Notes the substitutions and the targets that `conf.py` defines for all documents.
    pub(super) fn read_shared_definitions(&mut self) {
        let Some(path) = self.site.configuration() else {
            return;
        };
        let Ok(shared) = self.site.includes.with_text(path, 1, shared_text) else {
            return;
        };
        // Its anchors and warnings are not the document's own.
        let reading = std::mem::take(&mut self.collector.reading);
        self.parse(&lines::numbered(&expand_tabs(&shared), iter::repeat(1)));
        self.collector.reading = reading;
    }
}

/// The text of the shared settings, if they are strings in triple quotes. A line into which Python
/// would insert a value is left out.
fn shared_text(configuration: &str) -> String {
    let mut text = String::new();
    let configuration = format!("\n{configuration}");
    for setting in SHARED_TEXT_SETTINGS {
        let Some((_, rest)) = configuration.split_once(setting) else {
            continue;
        };
        let rest = rest.trim_start_matches([' ', '=', '+', 'r', 'f', 'u']);
        let Some(quotes @ ("\"\"\"" | "'''")) = rest.get(..3) else {
            continue;
        };
        let string = rest[quotes.len()..]
            .split(quotes)
            .next()
            .unwrap_or_default();
        for line in string
            .lines()
            .filter(|line| !line.contains(['{', '%', '\\']))
        {
            text.push_str(line);
            text.push('\n');
        }
        text.push('\n');
    }
    text
}
