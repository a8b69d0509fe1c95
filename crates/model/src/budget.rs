//! Limits on tokens and cost. A call's upper bound is reserved before it and settled after it.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use crate::Usage;

/// As a share of the price of input, for the cache that lasts five minutes.
const CACHE_WRITE_SURCHARGE: f64 = 0.25;

/// What a million tokens cost, in any one currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    /// For input from the provider's cache. Without it, that costs as much as other input.
    #[serde(default)]
    pub cached_input: Option<f64>,
}

impl Price {
    fn of(self, usage: Usage) -> f64 {
        let discount = self.input - self.cached_input.unwrap_or(self.input).min(self.input);
        let cached = usage.cached_input.min(usage.input) as f64;
        let input = usage.input as f64 + usage.cache_writes as f64 * CACHE_WRITE_SURCHARGE;
        (input * self.input - cached * discount + usage.output as f64 * self.output) / 1e6
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub tokens: Option<u64>,
    pub cost: Option<f64>,
    pub price: Option<Price>,
}

/// What a run has been charged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub calls: u64,
    /// Stored answers that took the place of a call.
    pub reused: u64,
    pub input_tokens: u64,
    pub cached_input_tokens: u64,
    pub output_tokens: u64,
    /// None without a price.
    pub cost: Option<f64>,
    /// Whether some of it is a guess, because a server reported no usage or never answered.
    pub estimated: bool,
}

/// What a job has been charged over all its runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub spent: Spent,
    /// What counts against the limits. Where usage is unknown, that is more than `spent` shows.
    pub held_tokens: u64,
    pub held_cost: f64,
}

impl Account {
    /// The account after a call that nobody reports the usage of.
    pub fn with_estimate(
        self,
        input_tokens: u64,
        output_tokens: u64,
        price: Option<Price>,
    ) -> Self {
        let usage = Usage {
            input: input_tokens,
            output: output_tokens,
            ..Usage::default()
        };
        self.plus(
            &Books {
                calls: 1,
                shown: usage,
                charged: usage,
                is_estimated: true,
                ..Books::default()
            },
            price,
        )
    }

    pub fn is_within(&self, limits: &Limits) -> bool {
        limits.tokens.is_none_or(|limit| self.held_tokens <= limit)
            && limits.cost.is_none_or(|limit| self.held_cost <= limit)
    }

    /// Calls in flight count in full, since the process may not live to settle them.
    fn plus(self, books: &Books, price: Option<Price>) -> Self {
        let [shown, held] =
            [&books.shown, &books.charged].map(|usage| sum(books.reserved.iter().chain([usage])));
        let earlier = self.spent;
        let spent = Spent {
            calls: earlier.calls + books.calls + books.reserved.len() as u64,
            reused: earlier.reused + books.reused,
            input_tokens: earlier.input_tokens.saturating_add(shown.input),
            cached_input_tokens: earlier
                .cached_input_tokens
                .saturating_add(shown.cached_input),
            output_tokens: earlier.output_tokens.saturating_add(shown.output),
            cost: earlier
                .cost
                .into_iter()
                .chain(price.map(|price| price.of(shown)))
                .reduce(|a, b| a + b),
            estimated: earlier.estimated || books.is_estimated || !books.reserved.is_empty(),
        };
        let held_cost = self.held_cost + price.map_or(0.0, |price| price.of(held));
        Self {
            spent,
            held_tokens: self.held_tokens.saturating_add(held.total()),
            held_cost,
        }
    }
}

/// Stores an account, before each call and after it.
pub type SaveAccount = Box<dyn Fn(Account) -> Result<()> + Send + Sync>;

#[derive(Default)]
struct Books {
    calls: u64,
    reused: u64,
    shown: Usage,
    is_estimated: bool,
    /// What counts against the limits. Where usage is unknown, this keeps the whole reservation.
    charged: Usage,
    reserved: Vec<Usage>,
}

pub(crate) struct Budget {
    limits: Limits,
    earlier: Account,
    save: Option<SaveAccount>,
    books: Mutex<Books>,
    settled: Condvar,
}

/// How a reserved call turned out.
#[derive(Clone, Copy)]
pub(crate) enum Bill {
    Nothing,
    Reported(Usage),
    /// Nobody said what it used. This is a guess to show, while the limits count the reservation.
    Guessed(Usage),
}

impl Limits {
    pub fn check(&self) -> Result<()> {
        let prices = self
            .price
            .into_iter()
            .flat_map(|price| [Some(price.input), Some(price.output), price.cached_input]);
        if prices
            .chain([self.cost])
            .flatten()
            .any(|amount| !amount.is_finite() || amount < 0.0)
        {
            return Err(Diagnostic::error(
                "invalid-setting",
                "a price or a cost limit is negative or no number",
            ));
        }
        if self.cost.is_some() && self.price.is_none() {
            return Err(Diagnostic::error("no-price", "a cost limit needs the model's price")
                .with_hint("pass `--price INPUT,OUTPUT` for a million tokens, or list the model under `prices` in beleg.yaml"));
        }
        Ok(())
    }
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Result<Self> {
        limits.check()?;
        Ok(Self {
            limits,
            earlier: Account::default(),
            save: None,
            books: Mutex::default(),
            settled: Condvar::new(),
        })
    }

    pub(crate) fn continue_from(&mut self, earlier: Account, save: SaveAccount) {
        (self.earlier, self.save) = (earlier, Some(save));
    }

    pub(crate) fn save(&self) -> Result<()> {
        self.save
            .as_ref()
            .map_or(Ok(()), |save| save(self.account()))
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn allows(&self, usage: Usage) -> bool {
        self.earlier
            .plus(
                &Books {
                    charged: usage,
                    ..Books::default()
                },
                self.limits.price,
            )
            .is_within(&self.limits)
    }

    /// Waits while calls in flight might leave room. Returns false if the call cannot fit.
    pub(crate) fn reserve(&self, bound: Usage) -> bool {
        let mut books = self.books();
        while self.allows(sum([&books.charged, &bound])) {
            if self.allows(sum([&books.charged, &bound]
                .into_iter()
                .chain(&books.reserved)))
            {
                books.reserved.push(bound);
                return true;
            }
            books = self
                .settled
                .wait(books)
                .unwrap_or_else(PoisonError::into_inner);
        }
        false
    }

    /// Returns false if there is a limit, and the server used more than the call allowed it.
    pub(crate) fn settle(&self, bound: Usage, bill: Bill) -> bool {
        let mut books = self.books();
        if let Some(position) = books
            .reserved
            .iter()
            .position(|reserved| *reserved == bound)
        {
            books.reserved.swap_remove(position);
        }
        let (charged, shown) = match bill {
            Bill::Nothing => Default::default(),
            Bill::Reported(usage) => (usage, usage),
            Bill::Guessed(usage) => (bound, usage),
        };
        books.charged = sum([&books.charged, &charged]);
        books.shown = sum([&books.shown, &shown]);
        books.calls += 1;
        books.is_estimated |= matches!(bill, Bill::Guessed(_));
        self.settled.notify_all();
        charged.total() <= bound.total()
            || self.limits.tokens.is_none() && self.limits.cost.is_none()
    }

    pub(crate) fn note_reuse(&self) {
        self.books().reused += 1;
    }

    pub(crate) fn account(&self) -> Account {
        self.earlier.plus(&self.books(), self.limits.price)
    }
}

fn sum<'a>(usages: impl IntoIterator<Item = &'a Usage>) -> Usage {
    usages
        .into_iter()
        .fold(Usage::default(), |total, usage| Usage {
            input: total.input.saturating_add(usage.input),
            cached_input: total.cached_input.saturating_add(usage.cached_input),
            cache_writes: total.cache_writes.saturating_add(usage.cache_writes),
            output: total.output.saturating_add(usage.output),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOUND: Usage = Usage {
        input: 60,
        cached_input: 0,
        cache_writes: 0,
        output: 40,
    };

    #[test]
    fn many_callers_use_a_limit_up_and_never_pass_it() {
        let budget = Budget::new(Limits {
            tokens: Some(1000),
            ..Limits::default()
        })
        .unwrap();
        let call_until_refused = || {
            while budget.reserve(BOUND) {
                budget.settle(
                    BOUND,
                    Bill::Reported(Usage {
                        input: 20,
                        cached_input: 0,
                        cache_writes: 0,
                        output: 10,
                    }),
                );
            }
        };
        std::thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(call_until_refused))));
        assert_eq!(budget.account().spent.calls, 31);
    }

    #[test]
    fn unknown_usage_keeps_its_reservation() {
        let budget = Budget::new(Limits {
            tokens: Some(199),
            ..Limits::default()
        })
        .unwrap();
        assert!(budget.reserve(BOUND) && budget.settle(BOUND, Bill::Guessed(Usage::default())));
        assert!(!budget.reserve(BOUND) && budget.account().spent.estimated);
    }

    #[test]
    fn cached_input_has_its_own_price() {
        let price = Price {
            input: 2.0,
            output: 10.0,
            cached_input: Some(0.5),
        };
        assert_eq!(
            price.of(Usage {
                input: 3_000_000,
                cached_input: 2_000_000,
                cache_writes: 0,
                output: 1_000_000
            }),
            13.0
        );
    }
}
