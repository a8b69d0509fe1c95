//! The first step of a session: the articles of the start page and the topics.

use std::{cmp::Reverse, collections::BTreeSet};

use model::Ending;

use super::{Selection, Session, Settled};
use crate::{
    bundle::lock::{Article, Form, Kind},
    plan::PagePlan,
    wording::{
        Table,
        article::{ArticleTask, REQUEST_BYTES},
        cited::Cited,
        reason_to_give_up,
    },
};

impl Session<'_> {
    pub(super) fn word_articles(&mut self, selection: &Selection<'_>, table: &mut Table<'_>) {
        let pages = &table.plan.pages;
        let mut open: Vec<_> = (0..pages.len()).collect();
        open.retain(|index| {
            let page = &pages[*index];
            let is_wanted = is_due(page, table) || self.is_repeated(page, table);
            is_wanted && can_have_article(page, table) && selection.has_opening_of(&page.path)
        });
        // A small budget should buy the best pages.
        open.sort_by_key(|index| {
            let page = &pages[*index];
            (page.kind() != Kind::Overview, Reverse(source_count(page)))
        });
        for (pass, max_bytes) in REQUEST_BYTES.into_iter().enumerate() {
            if pass > 0 && self.has_stopped() {
                break;
            }
            let can_shrink = pass + 1 < REQUEST_BYTES.len();
            let results = self.ask_for_articles(&mut open, max_bytes, can_shrink, table);
            for settled in results {
                self.take_articles(settled, table);
            }
        }
    }

    /// Asks for the articles of the `open` pages, and leaves there those that were too long.
    fn ask_for_articles(
        &mut self,
        open: &mut Vec<usize>,
        max_bytes: usize,
        can_shrink: bool,
        table: &Table<'_>,
    ) -> Vec<Settled<(usize, Article)>> {
        let mut results = Vec::new();
        let mut tasks = Vec::new();
        for index in open.drain(..) {
            let page = &table.plan.pages[index];
            let is_anew = self.repeat.pages.contains(&*page.path);
            let mut task = ArticleTask::new(table, index, self.model(), is_anew);
            task.shorten(max_bytes);
            if task.needs_model() {
                tasks.push(task);
            } else {
                results.push(settled(task, None));
            }
        }
        let journal = self.journal;
        let ended = self.run("Writing articles", tasks, |task, ending| {
            let failure = reason_to_give_up(ending, can_shrink);
            if failure.is_none() && !matches!(ending, Ending::Accepted) {
                let is_too_long = matches!(ending, Ending::TooLong);
                return Err(is_too_long.then_some(task.index));
            }
            let settled = settled(task, failure);
            for (index, article) in &settled.items {
                journal.append_article(&table.plan.pages[*index].path, article);
            }
            Ok(settled)
        });
        for result in ended {
            match result {
                Ok(settled) => results.push(settled),
                Err(too_long) => open.extend(too_long),
            }
        }
        results
    }

    /// Counts the articles, and what a model has yet to do about them.
    pub(super) fn count_articles(&mut self, table: &Table<'_>) {
        for (index, page) in table.plan.pages.iter().enumerate() {
            let article = table.article(&page.path);
            if article.is_some_and(|it| it.form == Form::Article && !it.sections.is_empty()) {
                self.summary.articles += 1;
            }
            if is_due(page, table) {
                self.summary.articles_pending += 1;
                let task = ArticleTask::new(table, index, "", false);
                self.estimated_tokens += task.estimated_tokens();
            }
            let wear = table.wear_of(article.into_iter().flat_map(Article::sentences), page);
            self.summary.sentences_marked += wear.marked;
            self.summary.sentences_dropped += wear.dropped;
        }
    }
}

fn settled(task: ArticleTask<'_>, failure: Option<String>) -> Settled<(usize, Article)> {
    Settled {
        tally: task.tally,
        items: vec![(task.index, task.into_article())],
        failure,
    }
}

pub(super) fn can_have_article(page: &PagePlan<'_>, table: &Table<'_>) -> bool {
    page.kind() != Kind::Concept && page.gathered.picks.len() >= table.min_passages_for(page)
}

fn is_due(page: &PagePlan<'_>, table: &Table<'_>) -> bool {
    can_have_article(page, table)
        && table.is_due(page, Form::Article, &Cited::gathered_on_page(page))
}

fn source_count(page: &PagePlan<'_>) -> usize {
    let sources = page.gathered.picks.iter().map(|pick| pick.source);
    BTreeSet::from_iter(sources).len()
}
