//! The providers and models that a `models.json` defines.

pub mod built_in_model_replaced;
pub mod duplicate_model;
pub mod misspelled_provider;
pub mod models_file_unread;
pub mod override_unmatched;
pub mod provider_dropped;
pub mod unknown_api;

use super::prelude::*;
use crate::pi::models_file::ProviderEntry;

/// The file's object, if the file is where pi reads it.
pub fn root<'a>(job: &Job, document: &'a Document) -> Option<Value<'a>> {
    document.root().filter(|root| root.is_object() && job.is_read_by_pi())
}

fn entries<'a>(job: &Job, document: &'a Document) -> Vec<ProviderEntry<'a>> {
    root(job, document).map(ProviderEntry::all).unwrap_or_default()
}

pub fn looks_like_provider(value: Value) -> bool {
    ["baseUrl", "apiKey", "models", "modelOverrides"].iter().any(|name| value.get(name).is_some())
}
