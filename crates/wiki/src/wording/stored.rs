//! Holds all wording that has been paid for, and finds what of it fits a passage or a page.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use evidence::{Digest, Grounds, Statement};
use project::{RelPath, RelPathBuf};

use super::cited::Cited;
use crate::{
    bundle::lock::{Article, Worded, Wording},
    plan::{PagePlan, Plan},
};

/// All wording in the lock, whichever page holds it. Where two candidates are equally good, the one
/// added first is used.
#[derive(Default)]
pub(crate) struct StoredWording {
    passages: BTreeMap<Digest, Vec<Worded>>,
    /// The latest article of each page.
    articles: BTreeMap<RelPathBuf, Article>,
}

impl StoredWording {
    pub(crate) fn add_claims(&mut self, passages: Vec<Worded>) {
        for worded in passages {
            let candidates = self.passages.entry(worded.passage).or_default();
            candidates.push(worded);
        }
    }

    pub(crate) fn add_article(&mut self, page: RelPathBuf, article: Article) {
        let known = self.articles.get(&page);
        if known.is_none_or(|known| known.rounds < article.rounds) {
            self.articles.insert(page, article);
        }
    }

    /// Whether the passage has been answered since it was asked for `round` times.
    pub(super) fn has_round_after(&self, passage: Digest, round: u32) -> bool {
        self.passages
            .get(&passage)
            .is_some_and(|all| all.iter().any(|worded| worded.rounds > round))
    }

    /// The best wording whose claims hold for `cited`. Accepted wording goes before refused, and a
    /// later round before an earlier one.
    pub(super) fn best_for(&self, plan: &Plan<'_>, cited: Cited<'_>) -> Option<&Worded> {
        let candidates = self.passages.get(&cited.passage.digest)?;
        let offered = cited.offered(plan);
        let grounds = Grounds {
            evidence: &offered.text,
            context: &offered.context(),
            quotes: &[],
        };
        candidates
            .iter()
            .filter(|worded| {
                worded
                    .claims
                    .iter()
                    .all(|claim| Statement::check(&claim.text, grounds).is_ok())
            })
            .min_by_key(|worded| (worded.wording != Wording::Accepted, Reverse(worded.rounds)))
    }

    /// The article for each page that has one: its own, or that of a page which has lost its name.
    pub(super) fn articles_for(&self, plan: &Plan<'_>) -> BTreeMap<RelPathBuf, Article> {
        let mut former_pages: BTreeMap<Digest, Vec<&RelPath>> = BTreeMap::new();
        for (page, article) in &self.articles {
            if plan.page(page).is_none() {
                for passage in cited_passages(article) {
                    former_pages.entry(passage).or_default().push(page);
                }
            }
        }
        let mut articles = BTreeMap::new();
        for page in &plan.pages {
            let own = self.articles.get(&page.path);
            if let Some(article) = own.or_else(|| self.inherited(plan, page, &former_pages)) {
                articles.insert(page.path.clone(), article.clone());
            }
        }
        articles
    }

    /// The article of a former page that cites mostly passages which `page` has now. `former_pages` has
    /// the former pages by the passages that they cite.
    fn inherited(
        &self,
        plan: &Plan<'_>,
        page: &PagePlan<'_>,
        former_pages: &BTreeMap<Digest, Vec<&RelPath>>,
    ) -> Option<&Article> {
        if former_pages.is_empty() {
            return None;
        }
        let mut passages = Cited::own_on_page(plan, page);
        passages.extend(Cited::gathered_on_page(page));
        let digests: BTreeSet<_> = passages.iter().map(|it| it.passage.digest).collect();
        let mut shared: BTreeMap<&RelPath, usize> = BTreeMap::new();
        for former in digests
            .iter()
            .filter_map(|it| former_pages.get(it))
            .flatten()
        {
            *shared.entry(former).or_default() += 1;
        }
        let (former, count) = shared.into_iter().max_by_key(|(_, count)| *count)?;
        let article = &self.articles[former];
        let is_mostly_shared = 2 * count > cited_passages(article).len();
        (is_mostly_shared && article.kind == page.kind()).then_some(article)
    }
}

fn cited_passages(article: &Article) -> BTreeSet<Digest> {
    let support = article.sentences().flat_map(|sentence| &sentence.support);
    support.map(|support| support.passage).collect()
}
