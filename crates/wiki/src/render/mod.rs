//! Turns a planned page and its wording into Markdown. It is pure: even the time is an argument.

mod guide;
mod overview;
mod passage;
mod quotation;
mod source_ids;
pub(crate) mod validity;

use evidence::Text;
use project::{RelPath, RelPathBuf, link};
use sources::{
    document::Fact,
    format::Image,
    frontmatter::{Entry, scalar},
};

use self::passage::PassageWriter;
use crate::{
    bundle::{
        lock::{Kind, Rendered, Rendering, SourceSection},
        page::{
            Block, escape,
            markers::{DIGEST_NOTICE, OWN_SOURCE_HEADING, RELATED_HEADING, SECTION_HEADING},
        },
    },
    corpus::Source,
    plan::{PagePlan, Plan, quotation::describe, topics::Pick},
    wording::Table,
};

/// The version of the pages' layout, which each page gives as `generated.by`. It is independent of
/// the lock's version, because raising it rewrites every page.
const LAYOUT_VERSION: u32 = 1;

/// Where a page lies, to spell paths as seen from it.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    /// The wiki's folder, from the project's root.
    pub(crate) wiki: &'a RelPath,
    pub(crate) page: &'a RelPath,
}

impl Location<'_> {
    fn path_to_source(self, source: &RelPath) -> RelPathBuf {
        source.relative_to(&self.wiki.join(self.page.folder()))
    }

    fn path_to_page(self, page: &RelPath) -> RelPathBuf {
        page.relative_to(self.page.folder())
    }
}

/// Renders a page. `kept` holds the earlier sections of sources that cannot be read now. An adopted
/// page is a person's, and has a title already.
pub(crate) fn render(
    plan: &Plan<'_>,
    wording: &Table,
    page: &PagePlan<'_>,
    wiki: &RelPath,
    kept: Vec<SourceSection>,
    is_adopted: bool,
) -> Rendering {
    let writer = PageWriter {
        plan,
        wording,
        location: Location {
            wiki,
            page: &page.path,
        },
    };
    let sections = writer.sections(page, kept);

    let mut opening = Vec::new();
    if !is_adopted {
        opening.push(Rendered::Text(escape::heading(
            1,
            &escape::plain(&page.title),
        )));
    }
    opening.extend(
        validity::notices(plan, page)
            .into_iter()
            .map(Rendered::Text),
    );
    opening.extend(guide::blocks(plan, page).into_iter().map(Rendered::Text));
    let is_worded = sections
        .iter()
        .flat_map(|section| &section.blocks)
        .any(|block| block.model().is_some());
    if !is_worded {
        opening.push(Rendered::Text(DIGEST_NOTICE.to_owned()));
    }
    if let Some(overview) = wording.overview(&page.path) {
        opening.extend(overview::blocks(&overview.sentences, &sections));
    }

    let own_description = page
        .own
        .iter()
        .find_map(|source| describe(&plan.sources[*source].document));
    Rendering {
        kind: page.kind(),
        title: page.title.clone(),
        description: page.gathered.description.clone().or(own_description),
        orphan: false,
        opening,
        related: writer.related(page),
        footnotes: sections
            .iter()
            .map(|section| footnote(section, &sections))
            .collect(),
        sections,
    }
}

/// Defines a source's footnote by its title, or by its path if another source has that title too.
fn footnote(section: &SourceSection, all: &[SourceSection]) -> Rendered {
    let namesakes = all
        .iter()
        .filter(|other| other.title == section.title)
        .count();
    let label = if namesakes > 1 {
        section.source.as_str()
    } else {
        &section.title
    };
    let label = escape::at_line_start(escape::plain(label));
    Rendered::Text(format!("[^{}]: {label}", section.id))
}

/// The same section with another footnote label in all its citations.
fn with_id(id: &str, mut section: SourceSection) -> SourceSection {
    section.id = id.to_owned();
    for block in &mut section.blocks {
        if let Rendered::Claim { text, .. } = block {
            let mut claim = Block::new(text.as_str());
            if let Some(citation) = &mut claim.citation {
                citation.id = id.to_owned();
            }
            *text = claim.to_markdown().into_owned();
        }
    }
    section
}

/// The frontmatter of a page that was generated at the time `at`.
pub(crate) fn frontmatter(rendering: &Rendering, location: Location<'_>, at: &str) -> Vec<Entry> {
    let kind = match rendering.kind {
        Kind::Topic => "Topic",
        Kind::Concept => "Concept",
        Kind::Overview => "Overview",
    };
    let mut entries = vec![
        Entry::new("type", kind),
        Entry::new("title", &scalar(&rendering.title)),
    ];
    if let Some(description) = &rendering.description {
        entries.push(Entry::new("description", &scalar(description)));
    }
    if rendering.orphan {
        entries.push(Entry::new("status", "deprecated"));
    }
    let generated = format!("{{ by: beleg/{LAYOUT_VERSION}, at: {at} }}");
    entries.push(Entry::new("generated", &generated));

    let mut sections: Vec<_> = rendering.sections.iter().collect();
    sections.sort_by_key(|section| &section.source);
    let mut list = String::new();
    for section in sections {
        let id = scalar(&section.id);
        let resource = scalar(&location.path_to_source(&section.source));
        let title = scalar(&section.title);
        list.push_str(&format!(
            "\n  - id: {id}\n    resource: {resource}\n    title: {title}"
        ));
    }
    entries.push(Entry::new("sources", &list));
    entries
}

/// Writes the parts of one page.
struct PageWriter<'a> {
    plan: &'a Plan<'a>,
    wording: &'a Table,
    location: Location<'a>,
}

impl PageWriter<'_> {
    /// One section for each source. The page's own sources come first, and then the gathered ones.
    fn sections(&self, page: &PagePlan<'_>, kept: Vec<SourceSection>) -> Vec<SourceSection> {
        let sources = self.plan.sources;
        let mut own = page.own.clone();
        own.retain(|source| !sources[*source].document.sections.is_empty());
        let gathered: Vec<_> = page
            .gathered
            .picks
            .chunk_by(|a, b| a.source == b.source)
            .collect();

        let mut cited: Vec<&RelPath> = own.iter().map(|source| &*sources[*source].path).collect();
        cited.extend(gathered.iter().map(|picks| &*sources[picks[0].source].path));
        cited.extend(kept.iter().map(|section| &*section.source));
        let ids = source_ids::assign(cited.into_iter());

        let mut sections = Vec::new();
        for source in own {
            sections.push(self.own_section(page, source, &ids[&sources[source].path]));
        }
        for picks in gathered {
            sections.push(self.gathered_section(picks, &ids[&sources[picks[0].source].path]));
        }
        for section in kept {
            sections.push(with_id(&ids[&section.source], section));
        }
        sections.sort_by(|a, b| (a.gathered, &a.source).cmp(&(b.gathered, &b.source)));
        sections
    }

    /// A source in full, under its own headings.
    fn own_section(&self, page: &PagePlan<'_>, index: usize, id: &str) -> SourceSection {
        let source = &self.plan.sources[index];
        let mut out = PassageWriter::new(id, self.location.path_to_source(&source.path));
        let opening = &OWN_SOURCE_HEADING[SECTION_HEADING.len()..];
        let heading = format!("{opening}{}", escape::plain(&source.path));
        out.text(escape::heading(2, &heading));
        self.facts_line(source, source.document.facts.iter(), &mut out);
        let mut open_headings: &[Text] = &[];
        for section in self.plan.own_sections(page, index) {
            let shared = open_headings
                .iter()
                .zip(&section.headings)
                .take_while(|(a, b)| a == b)
                .count();
            // Text that resumes after an aside gets its heading again.
            let first_new = shared.min(section.headings.len().saturating_sub(1));
            if section.headings.is_empty() && !open_headings.is_empty() {
                out.text("***".to_owned());
            }
            for (depth, heading) in section.headings.iter().enumerate().skip(first_new) {
                out.text(escape::heading(3 + depth, &escape::styled(heading)));
            }
            open_headings = &section.headings;
            let mut images = section.images.iter().peekable();
            for passage in &section.passages {
                while let Some(image) =
                    images.next_if(|image| image.place.first < passage.place.first)
                {
                    out.text(self.image(image));
                }
                out.whole(passage, self.wording.of(index, passage));
            }
            for image in images {
                out.text(self.image(image));
            }
        }
        self.section(index, id, false, out)
    }

    fn image(&self, image: &Image) -> String {
        let file = self.location.path_to_source(RelPath::new(&image.target));
        format!("!{}", escape::link(&image.description, &file))
    }

    /// Passages from one source, each under its whole heading path.
    fn gathered_section(&self, picks: &[Pick<'_>], id: &str) -> SourceSection {
        let index = picks[0].source;
        let source = &self.plan.sources[index];
        let mut out = PassageWriter::new(id, self.location.path_to_source(&source.path));
        out.text(escape::heading(2, &self.link_to(self.plan.homes[index])));
        self.facts_line(
            source,
            source
                .document
                .facts
                .iter()
                .filter(|fact| fact.is_about_status()),
            &mut out,
        );
        let mut open_headings: &[Text] = &[];
        for pick in picks {
            if pick.section.headings != open_headings && !pick.section.headings.is_empty() {
                let path: Vec<_> = pick.section.headings.iter().map(escape::styled).collect();
                out.text(escape::heading(3, &path.join(" › ")));
            }
            open_headings = &pick.section.headings;
            out.excerpt(
                pick.passage,
                pick.quotation.as_ref(),
                self.wording.of(index, pick.passage),
            );
        }
        self.section(index, id, true, out)
    }

    fn section(
        &self,
        index: usize,
        id: &str,
        gathered: bool,
        out: PassageWriter<'_>,
    ) -> SourceSection {
        let Source { path, document, .. } = &self.plan.sources[index];
        let title = self.plan.source_titles[index].clone();
        let titled = document
            .title
            .as_deref()
            .map(sources::names::without_serial)
            == Some(&title);
        SourceSection {
            source: path.clone(),
            id: id.to_owned(),
            title,
            gathered,
            titled,
            facts: document.facts_digest(),
            blocks: out.finish(),
        }
    }

    /// Writes a source's date, status and like facts on one line.
    fn facts_line<'f>(
        &self,
        source: &Source,
        facts: impl Iterator<Item = &'f Fact>,
        out: &mut PassageWriter<'_>,
    ) {
        let mut parts = Vec::new();
        for fact in facts {
            let value = escape::with_links(&fact.value, |target| self.link_target(source, target));
            parts.push(format!("{}: {value}", escape::plain(fact.label())));
        }
        if !parts.is_empty() {
            out.text(escape::at_line_start(parts.join(" · ")));
        }
    }

    /// Where a link in a source leads from this page: to another source's page, or to the web.
    fn link_target(&self, source: &Source, target: &str) -> Option<String> {
        if let Some(other) = self.plan.directory.resolve(&source.path, target) {
            let page = &self.plan.pages[self.plan.homes[other]].path;
            if *page == self.location.page {
                return None;
            }
            return Some(link::from_path(&self.location.path_to_page(page)));
        }
        let is_web = target.starts_with("https://") || target.starts_with("http://");
        is_web.then(|| link::percent_encode(target, "-._~/+,=@:?#&%"))
    }

    fn related(&self, page: &PagePlan<'_>) -> Vec<Rendered> {
        if page.related.is_empty() {
            return Vec::new();
        }
        let mut blocks = vec![Rendered::Text(RELATED_HEADING.to_owned())];
        for other in &page.related {
            blocks.push(Rendered::Text(format!("- {}", self.link_to(*other))));
        }
        blocks
    }

    fn link_to(&self, page: usize) -> String {
        let page = &self.plan.pages[page];
        escape::link(&page.title, &self.location.path_to_page(&page.path))
    }
}
