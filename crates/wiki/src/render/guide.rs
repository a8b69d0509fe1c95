//! Writes the lists that lead a reader on: those of the start page, and a long source's parts.

use project::RelPath;

use super::validity::source_mark;
use crate::{
    bundle::page::{
        INDEX_FILE, escape,
        guide_headings::{
            DECISIONS_HEADING, PARTS_HEADING, READING_ORDER_HEADING, SOURCE_PARTS_HEADING,
            TOPICS_HEADING,
        },
    },
    plan::{
        PagePlan, Plan, Role,
        order::Group,
        quotation::{Quotation, describe},
        start,
    },
};

/// A group without a page of its own is shown by this many of its first pages.
const MAX_EXAMPLES: usize = 4;

/// The blocks of Markdown that guide from this page to others. Most pages have none.
pub(super) fn blocks(plan: &Plan<'_>, page: &PagePlan<'_>) -> Vec<String> {
    let writer = GuideWriter {
        plan,
        from: &page.path,
    };
    match (&page.role, &page.own[..]) {
        (Role::Start, _) => writer.start_page(page),
        (Role::Part(_), [source]) => {
            let main = writer.link_to(&plan.pages[plan.homes[*source]]);
            let sentence = format!("This page is one part of {main}, which lists the others.");
            vec![SOURCE_PARTS_HEADING.to_owned(), sentence]
        }
        (Role::Subject, [source]) => {
            let items = plan
                .parts_of(*source)
                .map(|(page, part)| format!("- {}", writer.link(&part.label(), &page.path)));
            section(SOURCE_PARTS_HEADING, items)
        }
        _ => Vec::new(),
    }
}

/// A heading with its list, or nothing if the list is empty.
fn section(heading: &str, items: impl Iterator<Item = String>) -> Vec<String> {
    let mut blocks: Vec<_> = items.collect();
    if !blocks.is_empty() {
        blocks.insert(0, heading.to_owned());
    }
    blocks
}

fn item(opening: &str, description: Option<&str>) -> String {
    match description {
        Some(description) => format!("- {opening} - {}", escape::plain(description)),
        None => format!("- {opening}"),
    }
}

struct GuideWriter<'a> {
    plan: &'a Plan<'a>,
    /// The page that the lists stand on.
    from: &'a RelPath,
}

impl GuideWriter<'_> {
    fn start_page(&self, page: &PagePlan<'_>) -> Vec<String> {
        let Plan { guide, order, .. } = self.plan;
        let index = self.link("index", INDEX_FILE);
        // Sources that share a page are one thing to read.
        let mut readings = guide.readings.clone();
        readings.retain(|source| {
            let has_same_page =
                |other: &&usize| self.plan.homes[**other] == self.plan.homes[*source];
            guide.readings.iter().find(has_same_page) == Some(source)
        });

        let readings = readings.iter().map(|source| self.reading(*source));
        let mut blocks = section(READING_ORDER_HEADING, readings);
        // A source that has joined this page is itself the first to read.
        if blocks.is_empty()
            && guide.records.is_empty()
            && page.own.is_empty()
            && self.plan.code_guide.is_none()
        {
            blocks.push(READING_ORDER_HEADING.to_owned());
            blocks.push("No document stands out as the first to read.".to_owned());
        }
        let groups = guide.groups.iter().map(|it| self.group(&order.groups[*it]));
        blocks.extend(section(PARTS_HEADING, groups));
        let records = guide.records.iter().map(|source| self.record(*source));
        blocks.extend(section(DECISIONS_HEADING, records));
        if guide.has_more_records {
            blocks.push(format!(
                "These are the records most referred to, and the latest. The {index} has the others."
            ));
        }
        let topics = guide.topics.iter().map(|topic| {
            let page = &self.plan.pages[*topic];
            item(&self.link_to(page), page.gathered.description.as_deref())
        });
        blocks.extend(section(TOPICS_HEADING, topics));
        if !blocks.is_empty() {
            blocks.push(format!("The {index} lists every page."));
        }
        blocks
    }

    fn reading(&self, source: usize) -> String {
        item(&self.link_to_home(source), self.describe(source).as_deref())
    }

    /// A group by its own page, or else by its first pages.
    fn group(&self, group: &Group) -> String {
        let name = group.name.to_string();
        if let Some(source) = group.opening.filter(|source| self.can_show(*source)) {
            let link = self.link(&name, &self.plan.pages[self.plan.homes[source]].path);
            return item(&link, self.describe(source).as_deref());
        }
        let mut sources = self.plan.order.sources_of(group);
        let mut shown = sources.by_ref().filter(|source| self.can_show(*source));
        let first: Vec<_> = shown.by_ref().take(MAX_EXAMPLES).collect();
        if let [only] = first[..] {
            let link = self.link(&name, &self.plan.pages[self.plan.homes[only]].path);
            return item(&link, self.describe(only).as_deref());
        }
        let links: Vec<_> = first.iter().map(|it| self.link_to_home(*it)).collect();
        let more = shown.next().map_or("", |_| " and more");
        let name = escape::at_line_start(escape::plain(&name));
        format!("- {name}: {}{more}", links.join(", "))
    }

    /// A record with its date, its status and what it decides.
    fn record(&self, source: usize) -> String {
        let validity = &self.plan.validities[source];
        let label = Some(escape::plain(&validity.label())).filter(|label| !label.is_empty());
        let status = source_mark(self.plan, source, self.from).or(label);
        let date = validity.date.as_deref().map(escape::plain);
        let facts: Vec<_> = date.into_iter().chain(status).collect();
        let mut opening = self.link_to_home(source);
        if !facts.is_empty() {
            opening.push_str(&format!(" ({})", facts.join(", ")));
        }
        let decided = start::decision(&self.plan.sources[source].document)
            .and_then(|(_, passage)| Quotation::choose(passage))
            .filter(|quotation| quotation.flaws <= Quotation::SOUND)
            .map(|quotation| quotation.as_description());
        item(
            &opening,
            decided.or_else(|| self.describe(source)).as_deref(),
        )
    }

    fn can_show(&self, source: usize) -> bool {
        let home = &self.plan.pages[self.plan.homes[source]];
        !self.plan.sources[source].is_protected && !home.is_start()
    }

    /// A source's description, unless that only repeats its title, as many a site's frontmatter does.
    fn describe(&self, source: usize) -> Option<String> {
        let introduction = &self.plan.start_page()?.gathered;
        if let Some(definition) = &introduction.definition
            && introduction.picks[definition.pick].source == source
        {
            return Some(definition.quotation.as_description());
        }
        let document = &self.plan.sources[source].document;
        if document.description.is_none() || document.description != document.title {
            return describe(document);
        }
        let (_, opening) = document.passages().next()?;
        Some(Quotation::choose(opening)?.as_description())
    }

    fn link_to_home(&self, source: usize) -> String {
        self.link_to(&self.plan.pages[self.plan.homes[source]])
    }

    fn link_to(&self, page: &PagePlan<'_>) -> String {
        self.link(&page.title, &page.path)
    }

    fn link(&self, text: &str, page: &RelPath) -> String {
        escape::link(text, &page.relative_to(self.from.folder()))
    }
}
