//! The limits of a job, and the totals of what it has spent.

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use crate::{
    backend::Usage,
    price::{Price, is_amount},
};

/// The most that a job may spend. The default has no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The limit on input and output tokens together.
    pub tokens: Option<u64>,
    /// The limit on cost, in the currency of `price`.
    pub cost: Option<f64>,
    /// The model's price. Without it, no cost is known.
    pub price: Option<Price>,
}

impl Limits {
    /// Refuses amounts that make no sense, and a cost limit without a price.
    pub fn check(&self) -> Result<()> {
        if !self.price.is_none_or(Price::is_valid) || !self.cost.is_none_or(is_amount) {
            return Err(Diagnostic::error(
                "invalid-setting",
                "a price or a cost limit is negative or no number",
            ));
        }
        if self.cost.is_some() && self.price.is_none() {
            let error = Diagnostic::error("no-price", "a cost limit needs the model's price");
            return Err(error.with_hint(
                "pass `--price INPUT,OUTPUT` for a million tokens, \
                 or list the model under `prices` in beleg.yaml",
            ));
        }
        Ok(())
    }

    pub(crate) fn is_unlimited(&self) -> bool {
        self.tokens.is_none() && self.cost.is_none()
    }
}

/// What has been spent, as it is shown to the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    /// The number of calls, including those that failed.
    pub calls: u64,
    /// The number of stored answers that took the place of a call.
    pub reused: u64,
    /// All tokens that the model read.
    pub input_tokens: u64,
    /// The part of `input_tokens` that came from the provider's cache.
    pub cached_input_tokens: u64,
    /// All tokens that the model wrote.
    pub output_tokens: u64,
    /// The cost, if the model's price is known.
    pub cost: Option<f64>,
    /// Whether some of it is a guess, because a server reported no usage or never answered.
    pub estimated: bool,
}

/// What a job has been charged over all its runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The totals to show.
    pub spent: Spent,
    /// The tokens that count against the limit. Where usage is unknown, they exceed `spent`.
    pub held_tokens: u64,
    /// The cost that counts against the limit. Where usage is unknown, it exceeds `spent`.
    pub held_cost: f64,
}

/// The sum of some calls, before a price is applied to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) calls: u64,
    pub(crate) reused: u64,
    /// The usage to show, which is a guess where none was reported.
    pub(crate) shown: Usage,
    /// The usage that counts against the limits, which is the upper bound where none was reported.
    pub(crate) held: Usage,
    pub(crate) is_estimated: bool,
}

impl Tally {
    pub(crate) fn add_reported_call(&mut self, usage: Usage) {
        self.calls += 1;
        self.shown = self.shown.plus(usage);
        self.held = self.held.plus(usage);
    }

    pub(crate) fn add_estimated_call(&mut self, guess: Usage, upper_bound: Usage) {
        self.calls += 1;
        self.shown = self.shown.plus(guess);
        self.held = self.held.plus(upper_bound);
        self.is_estimated = true;
    }
}

impl Account {
    /// The account after one more call, whose usage can only be estimated.
    pub fn with_estimate(
        self,
        input_tokens: u64,
        output_tokens: u64,
        price: Option<Price>,
    ) -> Self {
        let usage = Usage::uncached(input_tokens, output_tokens);
        let mut tally = Tally::default();
        tally.add_estimated_call(usage, usage);
        self.plus(tally, price)
    }

    /// Whether the account passes neither limit.
    pub fn is_within(&self, limits: &Limits) -> bool {
        limits.tokens.is_none_or(|limit| self.held_tokens <= limit)
            && limits.cost.is_none_or(|limit| self.held_cost <= limit)
    }

    pub(crate) fn plus(mut self, tally: Tally, price: Option<Price>) -> Self {
        let Tally { shown, held, .. } = tally;
        let spent = &mut self.spent;
        spent.calls += tally.calls;
        spent.reused += tally.reused;
        spent.input_tokens = spent.input_tokens.saturating_add(shown.input);
        spent.cached_input_tokens = spent.cached_input_tokens.saturating_add(shown.cached_input);
        spent.output_tokens = spent.output_tokens.saturating_add(shown.output);
        spent.estimated |= tally.is_estimated;
        self.held_tokens = self.held_tokens.saturating_add(held.total());
        if let Some(price) = price {
            spent.cost = Some(spent.cost.unwrap_or(0.0) + price.cost_of(shown));
            self.held_cost += price.cost_of(held);
        }
        self
    }
}
