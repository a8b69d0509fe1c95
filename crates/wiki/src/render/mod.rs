//! A planned page as Markdown. Pure: the time is an argument.

mod overview;
mod passage;
mod source_ids;

use evidence::Text;

use self::passage::PassageWriter;
use crate::{
    bundle::{
        lock::{Kind, Rendered, Rendering, SourceSection},
        page::{Block, escape, layers::DIGEST_NOTICE},
    },
    corpus::Source,
    paths,
    plan::{PagePlan, Plan, quotation, topics::Pick},
    wording::Table,
};
use sources::{
    document::Fact,
    frontmatter::{Entry, scalar},
};

/// The version of the pages' layout, which each page gives as `generated.by`. It is independent of
/// the lock's version, because raising it rewrites every page.
const LAYOUT_VERSION: u32 = 1;

/// Where a page lies, to spell paths as seen from it.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    /// The wiki's folder, from the project's root.
    pub(crate) wiki: &'a str,
    pub(crate) page: &'a str,
}

impl Location<'_> {
    fn path_to_source(self, source: &str) -> String {
        paths::from_folder(&paths::join(self.wiki, paths::folder(self.page)), source)
    }

    fn path_to_page(self, page: &str) -> String {
        paths::from_folder(paths::folder(self.page), page)
    }
}

/// Renders a page. `kept` holds the earlier sections of sources that cannot be read now.
pub(crate) fn render(
    plan: &Plan<'_>,
    wording: &Table,
    page: &PagePlan<'_>,
    wiki: &str,
    kept: Vec<SourceSection>,
    is_adopted: bool,
) -> Rendering {
    let own: Vec<_> = page
        .own
        .iter()
        .copied()
        .filter(|source| !plan.sources[*source].document.sections.is_empty())
        .collect();
    let gathered: Vec<_> = page
        .gathered
        .picks
        .chunk_by(|a, b| a.source == b.source)
        .collect();
    let fresh = own
        .iter()
        .copied()
        .chain(gathered.iter().map(|picks| picks[0].source));
    let cited = fresh
        .map(|source| plan.sources[source].path.as_str())
        .chain(kept.iter().map(|section| section.source.as_str()));
    let ids = source_ids::assign(cited);

    let writer = PageWriter {
        plan,
        wording,
        location: Location {
            wiki,
            page: &page.path,
        },
    };
    let id_of = |source: usize| ids[&plan.sources[source].path].as_str();
    let mut sections: Vec<_> = own
        .iter()
        .map(|source| writer.own_section(*source, id_of(*source)))
        .collect();
    sections.extend(
        gathered
            .iter()
            .map(|picks| writer.gathered_section(picks, id_of(picks[0].source))),
    );
    sections.extend(
        kept.into_iter()
            .map(|section| with_id(&ids[&section.source], section)),
    );
    sections.sort_by(|a, b| (a.gathered, &a.source).cmp(&(b.gathered, &b.source)));

    let title = (!is_adopted).then(|| escape::heading(1, &escape::plain(&page.title)));
    let footnote = |section: &SourceSection| {
        let is_shared = sections
            .iter()
            .filter(|other| other.title == section.title)
            .count()
            > 1;
        let label = if is_shared {
            &section.source
        } else {
            &section.title
        };
        format!(
            "[^{}]: {}",
            section.id,
            escape::at_line_start(escape::plain(label))
        )
    };
    let is_worded = sections
        .iter()
        .flat_map(|section| &section.blocks)
        .any(|block| matches!(block, Rendered::Claim { model: Some(_), .. }));
    let notice = (!is_worded).then(|| DIGEST_NOTICE.to_owned());
    let sentences = wording
        .overview(&page.path)
        .map_or(&[][..], |overview| &overview.sentences);
    let own_description = own
        .iter()
        .find_map(|source| quotation::describe(&plan.sources[*source].document));
    Rendering {
        kind: if page.topic.is_empty() {
            Kind::Concept
        } else {
            Kind::Topic
        },
        title: page.title.clone(),
        description: own_description.or_else(|| page.gathered.description.clone()),
        orphan: false,
        opening: title
            .into_iter()
            .chain(notice)
            .map(Rendered::Text)
            .chain(overview::blocks(sentences, &sections))
            .collect(),
        related: writer.related(page),
        footnotes: sections.iter().map(footnote).map(Rendered::Text).collect(),
        sections,
    }
}

fn with_id(id: &str, mut section: SourceSection) -> SourceSection {
    section.id = id.to_owned();
    for block in &mut section.blocks {
        if let Rendered::Claim { text, .. } = block {
            let mut claim = Block::new(text.as_str());
            claim
                .citation
                .iter_mut()
                .for_each(|citation| citation.id = id.to_owned());
            *text = claim.to_markdown().into_owned();
        }
    }
    section
}

pub(crate) fn frontmatter(rendering: &Rendering, location: Location<'_>, at: &str) -> Vec<Entry> {
    let mut sections: Vec<_> = rendering.sections.iter().collect();
    sections.sort_by_key(|section| &section.source);
    let source = |section: &&SourceSection| {
        let resource = location.path_to_source(&section.source);
        format!(
            "\n  - id: {}\n    resource: {}\n    title: {}",
            scalar(&section.id),
            scalar(&resource),
            scalar(&section.title)
        )
    };
    let entries = [
        Some(Entry::new(
            "type",
            if rendering.kind == Kind::Topic {
                "Topic"
            } else {
                "Concept"
            },
        )),
        Some(Entry::new("title", &scalar(&rendering.title))),
        rendering
            .description
            .as_ref()
            .map(|description| Entry::new("description", &scalar(description))),
        rendering.orphan.then(|| Entry::new("status", "deprecated")),
        Some(Entry::new(
            "generated",
            &format!("{{ by: beleg/{LAYOUT_VERSION}, at: {at} }}"),
        )),
        Some(Entry::new(
            "sources",
            &sections.iter().map(source).collect::<String>(),
        )),
    ];
    entries.into_iter().flatten().collect()
}

struct PageWriter<'a> {
    plan: &'a Plan<'a>,
    wording: &'a Table,
    location: Location<'a>,
}

impl PageWriter<'_> {
    /// A source in full, under its own headings.
    fn own_section(&self, index: usize, id: &str) -> SourceSection {
        let source = &self.plan.sources[index];
        let mut out = PassageWriter::new(id, self.location.path_to_source(&source.path));
        out.text(escape::heading(
            2,
            &format!("From {}", escape::plain(&source.path)),
        ));
        self.facts_line(source, source.document.facts.iter(), &mut out);
        let mut open: &[Text] = &[];
        for section in &source.document.sections {
            let shared = open
                .iter()
                .zip(&section.headings)
                .take_while(|(a, b)| a == b)
                .count();
            // Text that resumes after an aside gets its heading again.
            let first_new = shared.min(section.headings.len().saturating_sub(1));
            if section.headings.is_empty() && !open.is_empty() {
                out.text("***".to_owned());
            }
            for (depth, heading) in section.headings.iter().enumerate().skip(first_new) {
                out.text(escape::heading(3 + depth, &escape::styled(heading)));
            }
            open = &section.headings;
            section
                .passages
                .iter()
                .for_each(|passage| out.whole(passage, self.wording.of(index, passage)));
        }
        self.section(index, id, false, out)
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
                .filter(|fact| fact.is_about_standing()),
            &mut out,
        );
        let mut open: &[Text] = &[];
        for pick in picks {
            if pick.section.headings != open && !pick.section.headings.is_empty() {
                let path: Vec<_> = pick.section.headings.iter().map(escape::styled).collect();
                out.text(escape::heading(3, &path.join(" › ")));
            }
            open = &pick.section.headings;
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
        let Source { path, document } = &self.plan.sources[index];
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

    fn facts_line<'f>(
        &self,
        source: &Source,
        facts: impl Iterator<Item = &'f Fact>,
        out: &mut PassageWriter<'_>,
    ) {
        let target_for = |target: &str| match self.plan.directory.resolve(&source.path, target) {
            Some(other) => {
                let page = &self.plan.pages[self.plan.homes[other]].path;
                (page != self.location.page)
                    .then(|| paths::to_link(&self.location.path_to_page(page)))
            }
            None => (target.starts_with("https://") || target.starts_with("http://"))
                .then(|| paths::percent_encode(target, "-._~/+,=@:?#&%")),
        };
        let spell = |fact: &Fact| {
            format!(
                "{}: {}",
                escape::plain(fact.label()),
                escape::with_links(&fact.value, target_for)
            )
        };
        let line = facts.map(spell).collect::<Vec<_>>().join(" · ");
        if !line.is_empty() {
            out.text(escape::at_line_start(line));
        }
    }

    fn related(&self, page: &PagePlan<'_>) -> Vec<Rendered> {
        let heading = (!page.related.is_empty()).then(|| "## See also".to_owned());
        let links = page
            .related
            .iter()
            .map(|other| format!("- {}", self.link_to(*other)));
        heading
            .into_iter()
            .chain(links)
            .map(Rendered::Text)
            .collect()
    }

    fn link_to(&self, page: usize) -> String {
        let page = &self.plan.pages[page];
        escape::link(&page.title, &self.location.path_to_page(&page.path))
    }
}
