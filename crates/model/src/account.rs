//! Prices, limits, and the totals of what a job has spent.

use std::str::FromStr;

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use crate::backend::Usage;

/// What Anthropic adds to the price of input that it caches for five minutes, as a share of it.
const CACHE_WRITE_SURCHARGE: f64 = 0.25;

/// A price is given for this many tokens.
const TOKENS_PER_PRICE: f64 = 1e6;

/// What a million tokens cost, in any one currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    /// The price of tokens that the model reads.
    #[schemars(description = "")]
    pub input: f64,
    /// The price of tokens that the model writes.
    #[schemars(description = "")]
    pub output: f64,
    /// For input from the provider's cache. Without it, that costs as much as other input.
    #[serde(default)]
    pub cached_input: Option<f64>,
}

impl Price {
    fn cost_of(self, usage: Usage) -> f64 {
        let cached_price = self.cached_input.unwrap_or(self.input).min(self.input);
        let cached_tokens = usage.cached_input.min(usage.input) as f64;
        let cache_discount = cached_tokens * (self.input - cached_price);

        let input_tokens = usage.input as f64 + usage.cache_writes as f64 * CACHE_WRITE_SURCHARGE;
        let input_cost = input_tokens * self.input - cache_discount;
        let output_cost = usage.output as f64 * self.output;
        (input_cost + output_cost) / TOKENS_PER_PRICE
    }

    fn is_valid(self) -> bool {
        is_amount(self.input) && is_amount(self.output) && self.cached_input.is_none_or(is_amount)
    }
}

/// Reads `INPUT,OUTPUT`, as `--price` takes it.
impl FromStr for Price {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected two numbers, like 3,15";
        let (input, output) = text.split_once(',').ok_or(EXPECTED)?;
        Ok(Self {
            input: input.trim().parse().map_err(|_| EXPECTED)?,
            output: output.trim().parse().map_err(|_| EXPECTED)?,
            cached_input: None,
        })
    }
}

fn is_amount(number: f64) -> bool {
    number.is_finite() && number >= 0.0
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_input_has_its_own_price() {
        let price = Price {
            input: 2.0,
            output: 10.0,
            cached_input: Some(0.5),
        };
        let usage = Usage {
            cached_input: 2_000_000,
            ..Usage::uncached(3_000_000, 1_000_000)
        };
        assert_eq!(price.cost_of(usage), 13.0);
    }

    #[test]
    fn a_price_is_two_numbers() {
        let price: Price = "3, 15.5".parse().unwrap();
        assert_eq!((price.input, price.output), (3.0, 15.5));
        for text in ["3", "3,", "3,15,1", "$3,$15"] {
            assert!(text.parse::<Price>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_schema_describes_only_the_price_that_needs_it() {
        let schema = schemars::schema_for!(Price).to_value();
        let is_described = |key: &str| schema["properties"][key].get("description").is_some();
        assert!(is_described("cached_input"));
        assert!(!is_described("input") && !is_described("output"));
    }
}
