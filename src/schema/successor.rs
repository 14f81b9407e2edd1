//! Chooses the current model that best takes the place of one that a provider no longer has.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::models::{BundledModel, ModelRef, PROVIDERS, Provider};
use super::spelling::letters;
use crate::cache::Cache;

/// The class of a model, as vendors mark it in the id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Tiny,
    Small,
    Full,
}

const TINY_WORDS: [&str; 3] = ["nano", "micro", "lite"];
const SMALL_WORDS: [&str; 7] = ["mini", "haiku", "flash", "luna", "spark", "small", "air"];

/// A model within these multiples of the old price counts as having the same price.
const SAME_PRICE: std::ops::RangeInclusive<f64> = 0.5..=1.25;

impl ModelRef<'_> {
    /// A similar model of the same provider, if pi has retired this one.
    pub fn successor(self) -> Option<Self> {
        let provider = Provider::named(self.provider).filter(|provider| provider.had(self.id))?;
        Some(Self { id: provider.successor(self.id)?, ..self })
    }
}

impl Provider {
    /// A model that is not of a smaller class than `id`. Of those it takes the closest in class, then in family, then
    /// in price, and then the newest.
    pub fn successor(&self, id: &str) -> Option<&'static str> {
        // The projects of one repository tend to name the same few retired models.
        static CHOSEN: LazyLock<Cache<(&str, String), Option<&str>>> = LazyLock::new(Cache::default);
        CHOSEN.get_or_insert_with(&(self.name, id.into()), || self.choose_successor(id))
    }

    fn choose_successor(&self, id: &str) -> Option<&'static str> {
        let size = Size::from_id(id);
        let kinship = |model: &BundledModel| {
            let pairs = words(model.id()).zip(words(id));
            let shared = pairs.take_while(|(ours, theirs)| ours.eq_ignore_ascii_case(theirs)).count();
            (Size::from_id(model.id()), Reverse(shared))
        };
        let mut candidates: Vec<_> = self.bundled_models().iter().map(|model| (kinship(model), model)).collect();
        let closest = candidates.iter().map(|(kinship, _)| *kinship).filter(|(own, _)| *own >= size).min()?;
        candidates.retain(|(kinship, _)| *kinship == closest);
        let candidates = candidates.iter().map(|(_, model)| *model);

        let old_price = price_elsewhere(id).or_else(|| median(candidates.clone().map(price).collect()))?;
        let rank = |model: &&BundledModel| {
            let (id, distance) = (model.id(), price_distance(price(model), old_price));
            (distance, words(id).count(), Reverse(version(id)), id.len())
        };
        candidates.min_by_key(rank).map(BundledModel::id)
    }
}

impl Size {
    fn from_id(id: &str) -> Self {
        words(id).map(Self::from_word).min().unwrap_or(Self::Full)
    }

    fn from_word(word: &str) -> Self {
        let is_among = |marks: &[&str]| marks.iter().any(|mark| mark.eq_ignore_ascii_case(word));
        if is_among(&TINY_WORDS) {
            Self::Tiny
        } else if is_among(&SMALL_WORDS) {
            Self::Small
        } else {
            Self::Full
        }
    }
}

/// The words of an id without its numbers: `claude-3-5-sonnet` gives "claude" and "sonnet".
fn words(id: &str) -> impl Iterator<Item = &str> {
    id.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1)
}

/// The numbers of an id. Those above 99 are dates or sizes, and are left out.
fn version(id: &str) -> Vec<u8> {
    id.split(|c: char| !c.is_ascii_digit()).filter(|run| run.len() <= 2).filter_map(|run| run.parse().ok()).collect()
}

fn price(model: &BundledModel) -> f64 {
    model.facts.price.input + model.facts.price.output
}

/// The catalog has no price for a retired model, but other providers often still sell it.
fn price_elsewhere(id: &str) -> Option<f64> {
    let wanted = letters(id.rsplit('/').next().unwrap_or(id));
    let same = PROVIDERS.iter().flat_map(Provider::bundled_models).filter(|model| model.folded_name() == wanted);
    median(same.map(price).filter(|price| *price > 0.0).collect())
}

fn median(mut prices: Vec<f64>) -> Option<f64> {
    prices.sort_by(f64::total_cmp);
    prices.get(prices.len().checked_sub(1)? / 2).copied()
}

/// Zero for about the same price. Beyond that it grows by one with each step of about 40 percent.
fn price_distance(new: f64, old: f64) -> u32 {
    // Some models are free, and a cent keeps the ratio finite.
    let ratio = new.max(0.01) / old.max(0.01);
    if SAME_PRICE.contains(&ratio) { 0 } else { (ratio.log2().abs() * 2.0).ceil() as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_successor_keeps_the_family_and_the_class() {
        let cases = [
            ("anthropic", "claude-3-5-sonnet-20241022", "claude-sonnet-"),
            ("anthropic", "claude-3-5-haiku-latest", "claude-haiku-"),
            ("anthropic", "claude-opus-4-1", "claude-opus-"),
            ("openai-codex", "gpt-5.4-mini", "-luna"),
            ("openai-codex", "gpt-5.4", "-sol"),
            ("github-copilot", "gpt-5.4", "-sol"),
            ("google", "gemini-2.0-flash-lite", "-flash-lite"),
        ];
        for (provider, id, part) in cases {
            let successor = Provider::named(provider).unwrap().successor(id).unwrap();
            assert!(successor.contains(part), "{provider}/{id}: {successor}");
        }
    }

    #[test]
    fn no_retired_model_gets_a_smaller_successor() {
        for provider in PROVIDERS {
            for id in provider.retired_models() {
                let Some(successor) = provider.successor(id) else { continue };
                assert!(provider.has(successor) && Size::from_id(successor) >= Size::from_id(id), "{id}: {successor}");
            }
        }
    }
}
