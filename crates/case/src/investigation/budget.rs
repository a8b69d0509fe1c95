//! Settles a case's budget for a run, and keeps count of what the case spends.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

use diagnostic::Result;
use model::{Account, Price};

use crate::{
    journal::Budget,
    store::{Folder, Spending},
};

/// The limits that the user sets for one run. A case keeps its earlier limit where none is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct BudgetChange {
    /// Model calls.
    pub steps: Option<u64>,
    /// Tool runs.
    pub tools: Option<u64>,
    /// Tokens read and written.
    pub tokens: Option<u64>,
    /// The cost.
    pub cost: Option<f64>,
    /// beleg's own running time.
    pub seconds: Option<u64>,
    /// The model's price.
    pub price: Option<Price>,
    /// The model's price in the configuration, which counts only if no other is known.
    pub configured_price: Option<Price>,
    /// Whether the run uses another model than the last one, whose price then does not apply.
    pub changes_model: bool,
}

impl BudgetChange {
    /// The `earlier` budget with this change. It is an error if that cannot be enforced.
    pub fn applied_to(&self, earlier: Budget) -> Result<Budget> {
        let earlier_price = if self.changes_model {
            None
        } else {
            earlier.price
        };
        let budget = Budget {
            steps: self.steps.unwrap_or(earlier.steps),
            tools: self.tools.unwrap_or(earlier.tools),
            tokens: self.tokens.or(earlier.tokens),
            cost: self.cost.or(earlier.cost),
            seconds: self.seconds.or(earlier.seconds),
            price: self.price.or(earlier_price).or(self.configured_price),
        };
        budget.limits().check()?;
        Ok(budget)
    }
}

/// Counts a case's spending while this process holds the case's lock.
///
/// The stored spending is read once and then only written. Clones share one account, since both
/// the driver and the exchange with the model charge it.
#[derive(Clone)]
pub(super) struct SpendingTracker {
    folder: Folder,
    account: Arc<Mutex<Account>>,
    /// The time that earlier runs have spent.
    earlier_milliseconds: u64,
    started: Instant,
}

impl SpendingTracker {
    pub(super) fn start(folder: &Folder) -> Result<Self> {
        let earlier = folder.spending()?;
        Ok(Self {
            folder: folder.clone(),
            account: Arc::new(Mutex::new(earlier.account)),
            earlier_milliseconds: earlier.milliseconds,
            started: Instant::now(),
        })
    }

    /// What the case has spent up to this moment.
    pub(super) fn spending(&self) -> Spending {
        Spending {
            account: *self.account.lock().unwrap_or_else(PoisonError::into_inner),
            milliseconds: self.earlier_milliseconds + self.started.elapsed().as_millis() as u64,
        }
    }

    /// Replaces the account, and saves it at once so that a kill cannot lose a charge.
    pub(super) fn set_account(&self, account: Account) -> Result<()> {
        *self.account.lock().unwrap_or_else(PoisonError::into_inner) = account;
        self.save()
    }

    pub(super) fn save(&self) -> Result<()> {
        self.folder.save_spending(&self.spending())
    }
}
