//! Reads Obsidian's callouts, links, embeds and tags. GitHub's alerts are callouts too.

use project::{RelPath, RelPathBuf};

use super::{Found, Scanner, containers::Shape, lines::is_heading, output::Title};
use crate::format::{
    frontmatter_fields::split_fields,
    markdown::{
        attributes::is_name,
        rewritten::{escaped, link},
    },
};

const IMAGE_EXTENSIONS: &[&str] = &["avif", "bmp", "gif", "jpeg", "jpg", "png", "svg", "webp"];

/// The embedded files that hold no text to read.
const MEDIA_EXTENSIONS: &[&str] = &[
    "3gp", "base", "canvas", "flac", "m4a", "mkv", "mov", "mp3", "mp4", "ogg", "ogv", "pdf", "wav",
    "webm",
];

/// Obsidian makes block identifiers of this length. A shorter one could be an exponent.
const BLOCK_ID_LENGTH: usize = 6;

/// What stands between `[[` and `]]`.
struct WikiLink<'a> {
    note: &'a str,
    /// A heading, or `^` and the identifier of a block. It is empty for the whole note.
    part: &'a str,
    alias: Option<&'a str>,
}

impl<'a> WikiLink<'a> {
    fn parse(inner: &'a str) -> Option<Self> {
        if inner.trim().is_empty() || inner.contains(['[', ']', '`']) {
            return None;
        }
        let (target, alias) = match inner.split_once('|') {
            // Inside a table, the bar is escaped.
            Some((target, alias)) => (target.trim_end_matches('\\'), Some(alias)),
            None => (inner, None),
        };
        let (note, part) = target.split_once('#').unwrap_or((target, ""));
        Some(Self {
            note: note.trim(),
            part: part.trim(),
            alias,
        })
    }

    /// The words that stand for the link if it has no alias.
    fn name(&self) -> String {
        let headings = self.part.split('#').filter(|part| !part.starts_with('^'));
        let mut parts = vec![self.note];
        parts.extend(headings);
        parts.retain(|part| !part.is_empty());
        if parts.is_empty() {
            return self.part.trim_start_matches('^').to_owned();
        }
        parts.join(" > ")
    }
}

impl<'a> Scanner<'a> {
    /// Makes a box of the quote that has just started, if its first line is `[!kind] Title`.
    pub(super) fn callout(&mut self) -> Found {
        let line = self.rest_of_line();
        let inner = self.between(line, "[!", "]")?;
        let kind = inner.split('|').next().unwrap_or_default().trim();
        let after = &line[inner.len() + "[!]".len()..];
        if !is_name(kind) || after.starts_with('(') {
            return None;
        }
        self.open_box(Title::or_kind(after.trim_start_matches(['+', '-']), kind));
        self.skip_line();
        Some(())
    }

    pub(super) fn wiki_link(&mut self) -> Found {
        let line = self.rest_of_line();
        let inner = self.between(line, "[[", "]]")?;
        let length = inner.len() + "[[]]".len();
        if line[length..].starts_with('(') {
            return None;
        }
        self.write_wiki_link(&WikiLink::parse(inner)?);
        self.skip(length);
        Some(())
    }

    fn write_wiki_link(&mut self, wiki_link: &WikiLink<'_>) {
        let target = if wiki_link.note.is_empty() {
            format!("#{}", wiki_link.part)
        } else if wiki_link.note.contains('/') {
            self.context.page_target(wiki_link.note)
        } else {
            wiki_link.note.to_owned()
        };
        match wiki_link.alias {
            Some(alias) => self.write_phrase(&link(alias, &target)),
            None => self.write(&link(&escaped(&wiki_link.name()), &target)),
        }
    }

    /// Reads `![[image.png]]` or `![[Note#Heading]]`.
    pub(super) fn embed(&mut self) -> Found {
        let inner = self.between(self.rest_of_line(), "![[", "]]")?;
        let length = inner.len() + "![[]]".len();
        let embed = WikiLink::parse(inner)?;
        let extension = RelPath::new(embed.note).extension().unwrap_or_default();
        let extension = extension.to_ascii_lowercase();
        if IMAGE_EXTENSIONS.contains(&extension.as_str()) {
            let target = match self.find_in_vault(embed.note) {
                Some(path) => self.context.target_for(&path),
                None => project::link::from_path(RelPath::new(embed.note)),
            };
            // A number after the bar is the image's width.
            let is_size = |alias: &&str| alias.trim().starts_with(|c: char| c.is_ascii_digit());
            let description = embed.alias.filter(|alias| !is_size(alias));
            self.add_image(&target, description.unwrap_or_default());
        } else if !self.stands_alone(length) {
            self.write_wiki_link(&embed);
        } else if !MEDIA_EXTENSIONS.contains(&extension.as_str()) && !embed.note.is_empty() {
            self.embed_note(&embed);
        }
        self.skip(length);
        Some(())
    }

    fn find_in_vault(&self, name: &str) -> Option<RelPathBuf> {
        let files = self.context.includes.files;
        self.context
            .find_upwards(self.file.folder(), name, &[""])
            .or_else(|| files.find_by_name(RelPath::new(name).file_name()))
    }

    /// Reads a note, or a part of it, into a box that has the note's name.
    fn embed_note(&mut self, embed: &WikiLink<'_>) {
        let name = format!("{}.md", embed.note.trim_end_matches(".md"));
        let path = self.find_in_vault(&name);
        let path = path.unwrap_or_else(|| self.file.folder().join(&name));
        let target = self.context.target_for(&path);
        self.blocks.reading.contents_links.push(target);
        self.push_container(Shape::Element { name: "" });
        self.open_box(Title::Name(&escaped(RelPath::new(&name).stem())));
        self.include_markdown(&path, |note| {
            let (_, body) = split_fields(note);
            part_of_note(body, embed.part).map(str::to_owned)
        });
        self.close_containers(self.containers.len() - 1);
    }

    /// Leaves out the `^identifier` that ends a block.
    pub(super) fn block_id(&mut self) -> Found {
        if !self.previous().is_whitespace() {
            return None;
        }
        let id = self.rest_of_line()[1..].trim_end();
        let is_id = id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        let is_likely = id.len() >= BLOCK_ID_LENGTH
            || (id.len() > 1 && id.starts_with(char::is_lowercase))
            || (!id.is_empty() && self.context.dialect.obsidian);
        if !is_id || !is_likely {
            return None;
        }
        self.skip_line();
        Some(())
    }

    /// Notes a `#tag`. Tags that stand apart from any sentence are left out of the text.
    pub(super) fn hashtag(&mut self) -> Found {
        if !self.previous().is_whitespace() || self.in_html {
            return None;
        }
        let line = self.rest_of_line();
        let tag = tag_at(line)?;
        let is_vault = self.context.dialect.obsidian;
        let is_whole_tag =
            |word: &&str| tag_at(word).is_some_and(|tag| tag.len() + 1 == word.len());
        let run: Vec<_> = line.split_whitespace().take_while(is_whole_tag).collect();
        self.count_search(run.iter().map(|word| word.len()).sum());
        let ends_line = line.split_whitespace().nth(run.len()).is_none();
        let follows_sentence = self.text[..self.at].trim_end().ends_with(['.', '!', '?']);
        // One such word alone on its line may be a heading that lacks its space.
        let stands_apart = if self.line_has_text || self.in_paragraph {
            follows_sentence
        } else {
            is_vault || run.len() > 1
        };
        if ends_line && stands_apart {
            self.findings
                .tags
                .extend(run.iter().map(|word| word[1..].to_owned()));
            self.skip_line();
        } else if is_vault {
            self.findings.tags.insert(tag.to_owned());
            self.replace(1 + tag.len(), &escaped(tag));
        } else {
            return None;
        }
        Some(())
    }
}

/// The name of the tag that starts `text`. Numbers of issues and colours are no tags.
fn tag_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('#')?;
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"-_/".contains(c));
    let tag = &rest[..end.unwrap_or(rest.len())];
    let is_colour = matches!(tag.len(), 3 | 6) && tag.bytes().all(|b| b.is_ascii_hexdigit());
    if is_colour || !tag.contains(char::is_alphabetic) {
        return None;
    }
    Some(tag)
}

/// The text under a heading of a note, or the block that has an identifier.
fn part_of_note<'t>(note: &'t str, part: &str) -> Option<&'t str> {
    if part.is_empty() {
        return Some(note);
    }
    if part.starts_with('^') {
        return block_with_id(note, part);
    }
    let wanted = part.rsplit('#').next().unwrap_or(part);
    let mut section: Option<(usize, usize)> = None;
    let mut offset = 0;
    let mut in_code = false;
    for line in note.split_inclusive('\n') {
        in_code ^= line.starts_with("```");
        if is_heading(line) && !in_code {
            let title = line.trim_start_matches('#');
            let level = line.len() - title.len();
            match section {
                Some((start, outer)) if level <= outer => return Some(&note[start..offset]),
                None if words(title).eq(words(wanted)) => section = Some((offset, level)),
                _ => {}
            }
        }
        offset += line.len();
    }
    section.map(|(start, _)| &note[start..])
}

/// Links to a heading leave out its punctuation, and may differ from it in case.
fn words(heading: &str) -> impl Iterator<Item = String> {
    heading
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

fn block_with_id<'t>(note: &'t str, id: &str) -> Option<&'t str> {
    let (end, _) = note.match_indices(id).find(|(start, _)| {
        let rest_of_line = note[start + id.len()..].trim_start_matches(' ');
        rest_of_line.is_empty() || rest_of_line.starts_with('\n')
    })?;
    let before = note[..end].trim_end();
    let last_line = before.rsplit('\n').next()?.trim_start();
    let is_on_item =
        !note[before.len()..end].contains('\n') && super::lines::list_marker(last_line).is_some();
    if is_on_item {
        return Some(last_line);
    }
    before.rsplit("\n\n").next()
}
