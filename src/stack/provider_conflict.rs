//! Provider lists that no choice of models can satisfy.

use rustc_hash::FxHashSet;

use super::{ColonyRole, ModelPolicy};
use crate::schema::models::Provider;

/// Characters that show that a name is a model, a pattern or a list.
pub const NOT_IN_PROVIDER_IDS: [char; 3] = ['/', '*', ','];

/// Why no launch can satisfy the provider lists. `Some(role)` is the list of that role, and `None` is
/// `allowedProviders`.
#[derive(Debug, PartialEq, Eq)]
pub enum ProviderConflict {
    /// Nothing in this list is a provider id.
    NoProviderIn(Option<ColonyRole>),
    /// The lists of these roles have no provider in common with `allowedProviders`.
    OutsideAllowed(Vec<ColonyRole>),
    /// Mixing is off, and no provider is in all of these lists.
    NoCommonProvider(Vec<Option<ColonyRole>>),
}

impl ModelPolicy<'_> {
    /// Why the provider lists refuse every launch, if they do.
    pub fn provider_conflict(&self) -> Option<ProviderConflict> {
        if !self.is_on {
            return None;
        }
        // The queen's list applies only if the session must have a model.
        let roles = ColonyRole::ALL
            .into_iter()
            .filter(|&role| self.is_active(role) && (role != ColonyRole::Queen || self.needs_session_model));
        let mut lists = Vec::new();
        for list in std::iter::once(None).chain(roles.map(Some)) {
            let written = self.providers(list);
            if written.is_empty() {
                continue;
            }
            let names: FxHashSet<_> = written.iter().copied().filter(|name| may_be_provider(name)).collect();
            if names.is_empty() {
                return Some(ProviderConflict::NoProviderIn(list));
            }
            lists.push((list, names));
        }

        let ((first, allowed), others) = lists.split_first()?;
        if first.is_none() {
            let disjoint = others.iter().filter(|(_, names)| names.is_disjoint(allowed));
            let ants: Vec<_> =
                disjoint.filter_map(|(role, _)| *role).filter(|&role| role != ColonyRole::Queen).collect();
            if !ants.is_empty() {
                return Some(ProviderConflict::OutsideAllowed(ants));
            }
        }
        if self.allows_mixing || allowed.iter().any(|name| others.iter().all(|(_, names)| names.contains(name))) {
            return None;
        }
        Some(ProviderConflict::NoCommonProvider(lists.iter().map(|(list, _)| *list).collect()))
    }
}

/// A custom provider can have any name, except a model, a pattern, a list, or a built-in provider in the wrong case.
fn may_be_provider(name: &str) -> bool {
    let has_wrong_case = name.contains(char::is_uppercase) && Provider::named(&name.to_lowercase()).is_some();
    !name.contains(NOT_IN_PROVIDER_IDS) && !has_wrong_case
}
