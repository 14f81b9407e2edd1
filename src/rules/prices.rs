//! What a model costs, and how the prices of two models compare.

use super::Context;
use super::models::mentions::{ModelStatus, status};
use crate::pi::models::Catalog;
use crate::schema::models::{ModelRef, Price};

/// Why we have no price for a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPrice {
    Retired,
    /// The older pi that is in use may still have it.
    OnlyInOlderPi,
    /// Its provider has no such model.
    Unknown,
    /// It comes from a provider whose models we cannot see.
    Unlisted,
    /// A price of 0 stands for a subscription, a local server, or a price that nobody wrote down.
    Zero,
}

impl NoPrice {
    /// It follows "the model is".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Retired => "retired",
            Self::OnlyInOlderPi => "only in an older pi",
            Self::Unknown | Self::Unlisted => "not in pi's catalog",
            Self::Zero => "listed with a price of 0",
        }
    }
}

pub fn price_of(cx: &Context, model: &str) -> Result<Price, NoPrice> {
    let reference = ModelRef::parse(model).ok_or(NoPrice::Unlisted)?;
    price_in(cx.catalog(), model).ok_or_else(|| match status(cx, reference) {
        _ if cx.catalog().contains(reference) => NoPrice::Zero,
        ModelStatus::Retired => NoPrice::Retired,
        ModelStatus::OnlyInOlderPi => NoPrice::OnlyInOlderPi,
        ModelStatus::Unknown => NoPrice::Unknown,
        _ => NoPrice::Unlisted,
    })
}

fn price_in(catalog: &Catalog, model: &str) -> Option<Price> {
    let price = catalog.get(ModelRef::parse(model)?)?.facts.price;
    (price.input + price.output > 0.0).then_some(price)
}

/// The prices of an old and a new model.
#[derive(Clone, Copy, Debug)]
pub struct PricePair {
    pub old: Price,
    pub new: Price,
    /// Whether `models.json` now gives other prices, by which the move would look cheaper.
    pub ignores_models_file: bool,
}

impl PricePair {
    /// Takes the list of prices by which the move costs most, so that an edit of `models.json` cannot hide it.
    pub fn new(base: &Context, old: &str, head: &Context, new: &str) -> Option<Self> {
        let bundled = Catalog::default();
        let pair = |before, after, ignores_models_file| {
            Some(Self { old: price_in(before, old)?, new: price_in(after, new)?, ignores_models_file })
        };
        let pairs = [
            pair(base.catalog(), head.catalog(), false),
            pair(base.catalog(), base.catalog(), true),
            pair(&bundled, &bundled, true),
        ];
        pairs.into_iter().flatten().reduce(|worst, next| if next.ratio() > worst.ratio() { next } else { worst })
    }

    /// The new price divided by the old one, for as many input as output tokens. It is rounded to two decimals.
    pub fn ratio(&self) -> f64 {
        let ratio = (self.new.input + self.new.output) / (self.old.input + self.old.output);
        (ratio * 100.0).round() / 100.0
    }
}
