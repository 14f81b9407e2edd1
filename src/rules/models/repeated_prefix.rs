//! A model id that starts with the name of its own provider. That is usually a mistake, but some real ids do it.

use super::mentions::ModelStatus;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

/// The level of the finding, and the safety of removing the prefix. `status` is that of the id as it is written.
pub fn assess(cx: &Context, status: ModelStatus, without_prefix: ModelRef) -> (Severity, Safety) {
    match Provider::named(without_prefix.provider) {
        _ if status != ModelStatus::Unknown => (Severity::Warning, Safety::Unsafe),
        // A project's users may each have another `models.json`.
        _ if cx.job.is_agent_dir && cx.catalog().contains(without_prefix) => (Severity::Error, Safety::Safe),
        Some(provider) if provider.knows(without_prefix.id) => (Severity::Error, Safety::Safe),
        // Neither form is in the catalog, so the user's models.json may define the one that is written.
        Some(provider) if !is_gateway(provider) => (Severity::Error, Safety::Unsafe),
        _ => (Severity::Warning, Safety::Unsafe),
    }
}

/// A gateway offers the models of many vendors, and puts the vendor's name and a slash before each id.
pub fn is_gateway(provider: &Provider) -> bool {
    provider.models().any(|id| id.contains('/'))
}
