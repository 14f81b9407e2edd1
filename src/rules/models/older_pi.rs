//! What an older pi may have had. Our list of past models is a sample, so an id that it lacks may still be right.

use super::repeated_prefix::is_gateway;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::spelling;
use crate::schema::thinking::ThinkingLevel;

/// False for an id that was wrong in every release.
pub fn may_have_had(provider: &Provider, id: &str) -> bool {
    if provider.had(id) {
        return true;
    }
    let levels = ThinkingLevel::ALL.map(ThinkingLevel::name);
    let has_level = id.rsplit_once(':').is_some_and(|(_, suffix)| spelling::nearest(suffix, levels).is_some());
    let is_mistake = has_level
        || id.contains([' ', '<', '{'])
        || has_provider_prefix(provider, id)
        || is_of_another_vendor(provider, id)
        || spelling::nearest_with_same_digits(id, provider.models().chain(provider.retired_models())).is_some();
    !is_mistake
}

fn has_provider_prefix(provider: &Provider, id: &str) -> bool {
    ModelRef::parse(id).is_some_and(|split| split.provider == provider.name || !is_gateway(provider))
}

/// Whether another provider has the id, and this one never had a model whose id starts with the same word.
fn is_of_another_vendor(provider: &Provider, id: &str) -> bool {
    let family = id.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let mut own_ids = provider.models().chain(provider.retired_models());
    !own_ids.any(|own| own.starts_with(family)) && Provider::any_knows(id)
}
