//! The providers and models that a `models.json` defines.

pub mod built_in_model_replaced;
pub mod duplicate_model;
pub mod misspelled_provider;
pub mod models_file_unread;
pub mod override_unmatched;
pub mod provider_dropped;
pub mod unknown_api;

use super::prelude::*;

pub fn looks_like_provider(value: Value) -> bool {
    ["baseUrl", "apiKey", "models", "modelOverrides"].iter().any(|name| value.get(name).is_some())
}
