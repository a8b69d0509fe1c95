//! The last step of a session: the overviews of the pages that have no article.

use rayon::prelude::*;

use super::{Pass, Selection, Session, Settled, articles::can_have_article};
use crate::{
    bundle::lock::{Article, Form},
    plan::PagePlan,
    wording::{
        PlanWording,
        cited::Cited,
        overview::{Material, OverviewTask, PAGES_PER_REQUEST},
    },
};

impl Session<'_> {
    pub(super) fn word_overviews(
        &mut self,
        selection: &Selection<'_>,
        wording: &mut PlanWording<'_>,
    ) {
        let mut open = self.pages_to_open(selection, wording, can_have_overview, is_due);
        self.in_batches(&PAGES_PER_REQUEST, &mut open, |session, pass, open| {
            for settled in session.ask_for_overviews(pass, open, wording) {
                open.retain(|index| settled.items.iter().all(|(page, _)| page != index));
                session.take_articles(settled, wording);
            }
        });
    }

    /// Returns the settled overviews by the index of their page.
    fn ask_for_overviews(
        &mut self,
        pass: Pass,
        open: &[usize],
        wording: &PlanWording<'_>,
    ) -> Vec<Settled<(usize, Article)>> {
        let material = open
            .iter()
            .map(|page| Material::of(wording, *page))
            .collect();
        let tasks = OverviewTask::for_all(material, pass.size, wording.source_names().get());
        let journal = self.journal;
        let model = self.model();
        self.run_verified("Writing overviews", tasks, |task, ending| {
            let failure = pass.failure(ending);
            let tally = task.tally;
            let items = task.into_overviews(model, failure.is_some());
            for (index, overview) in &items {
                journal.append_article(&wording.plan.pages[*index].path, overview);
            }
            Settled {
                tally,
                items,
                failure,
            }
        })
    }

    pub(super) fn count_overviews(&mut self, wording: &PlanWording<'_>) {
        let pages = wording.plan.pages.par_iter();
        self.summary.overviews_pending = pages.filter(|page| is_due(page, wording)).count();
    }
}

/// An overview waits until every passage of the page was asked for.
fn can_have_overview<'a>(page: &PagePlan<'a>, wording: &PlanWording<'a>) -> bool {
    let is_settled = Cited::own_on_page(wording.plan, page)
        .iter()
        .all(|cited| wording.claims_of(cited.source, cited.passage).is_some());
    let has_enough = || wording.accepted_on(page).len() >= wording.min_passages_for(page);
    is_settled
        && has_enough()
        && !wording.plan.is_protected(page)
        && !can_have_article(page, wording)
}

fn is_due<'a>(page: &PagePlan<'a>, wording: &PlanWording<'a>) -> bool {
    can_have_overview(page, wording)
        && wording.is_due(page, Form::Overview, &wording.accepted_on(page))
}
