//! Arranges the pages for the index: the start page, topics, answers, and the rest in reading order.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use project::RelPath;

use crate::{
    bundle::{
        index::{CONTINUED, Entry, Group, Listing, Section},
        page::INDEX_FILE,
    },
    plan::{PagePlan, Plan, order::GroupName, start},
    render::validity::page_mark,
};

/// The pages that the index does not list yet.
struct Unlisted<'a> {
    plan: &'a Plan<'a>,
    listings: HashMap<&'a RelPath, &'a Listing>,
    /// The topics that have been listed, but not yet in a group of the authors.
    topics: BTreeMap<&'a RelPath, &'a Listing>,
}

/// The sections of the index. Only a topic that the authors' navigation lists too stands in two.
pub(super) fn arrange<'a>(
    plan: &'a Plan<'a>,
    listings: impl Iterator<Item = &'a Listing>,
) -> Vec<Section<'a>> {
    let mut unlisted = Unlisted {
        plan,
        listings: listings.map(|listing| (&*listing.page, listing)).collect(),
        topics: BTreeMap::new(),
    };
    let start_page = plan.start_page().and_then(|page| unlisted.take(page));
    let mut sections = vec![Section {
        heading: start::TITLE.to_owned(),
        entries: Vec::from_iter(start_page),
    }];
    let topics = unlisted.take_groups(|group| *group == Group::Topics);
    for Entry { listing, .. } in topics.iter().flat_map(|section| &section.entries) {
        unlisted.topics.insert(&listing.page, listing);
    }
    sections.extend(topics);
    sections.extend(unlisted.take_groups(|group| *group == Group::Answers));
    sections.extend(unlisted.take_in_reading_order());
    sections.extend(unlisted.take_groups(|_| true));
    sections.retain(|section| !section.entries.is_empty());
    sections
}

impl<'a> Unlisted<'a> {
    /// A section for each run of sources from one group. A page stands where its first source does.
    fn take_in_reading_order(&mut self) -> Vec<Section<'a>> {
        let Plan { order, .. } = self.plan;
        let mut sections: Vec<Section<'_>> = Vec::new();
        let mut begun = BTreeSet::new();
        let mut last_name = String::new();
        for place in &order.places {
            let home = &self.plan.pages[self.plan.homes[place.source]];
            let group = &order.groups[place.group];
            // A chapter that has become a topic's page must not leave a gap among the chapters.
            if group.is_menu || matches!(group.name, GroupName::Given(_)) {
                self.listings.extend(self.topics.remove_entry(&*home.path));
            }
            let parts = self.plan.parts_of(place.source).map(|(page, _)| page);
            let pages = [home].into_iter().chain(parts);
            let entries: Vec<_> = pages.filter_map(|page| self.take(page)).collect();
            if entries.is_empty() {
                continue;
            }
            let name = match &group.name {
                GroupName::Folder(folder) => Group::Folder(folder.clone()).heading(),
                given => given.to_string(),
            };
            match sections.last_mut() {
                Some(section) if name == last_name => section.entries.extend(entries),
                _ => {
                    let heading = if begun.insert(place.group) {
                        name.clone()
                    } else {
                        format!("{name}{CONTINUED}")
                    };
                    sections.push(Section { heading, entries });
                }
            }
            last_name = name;
        }
        sections
    }

    /// A section for each wanted group of the pages that are left, each in the order of its paths.
    fn take_groups(&mut self, is_wanted: impl Fn(&Group) -> bool) -> Vec<Section<'a>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let wanted = self.listings.extract_if(|_, it| is_wanted(&it.group));
        for listing in BTreeMap::from_iter(wanted).into_values() {
            let entries = groups.entry(&listing.group).or_default();
            entries.push(entry(self.plan, listing));
        }
        let section = |(group, entries): (&Group, _)| Section {
            heading: group.heading(),
            entries,
        };
        groups.into_iter().map(section).collect()
    }

    /// The entry of a planned page, unless it is listed already or a person has deprecated it.
    fn take(&mut self, page: &PagePlan<'_>) -> Option<Entry<'a>> {
        let listing = self.listings.remove(&*page.path)?;
        if listing.group == Group::Deprecated {
            self.listings.insert(&listing.page, listing);
            return None;
        }
        let mark = page_mark(self.plan, page, INDEX_FILE);
        Some(Entry { listing, mark })
    }
}

fn entry<'a>(plan: &Plan<'_>, listing: &'a Listing) -> Entry<'a> {
    let page = plan.page(&listing.page);
    Entry {
        listing,
        mark: page.and_then(|page| page_mark(plan, page, INDEX_FILE)),
    }
}
