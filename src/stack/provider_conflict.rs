//! Provider lists that no choice of models can satisfy.

use rustc_hash::FxHashSet;

use super::{ColonyRole, ModelPolicy};
use crate::schema::models::Provider;

/// The marks of a model, a pattern and a list.
pub const NOT_IN_PROVIDER_IDS: [char; 3] = ['/', '*', ','];

/// A list is named by its role, and `allowedProviders` by none.
#[derive(Debug, PartialEq, Eq)]
pub enum ProviderConflict {
    /// Nothing in this list is a provider id.
    NoProviderIn(Option<ColonyRole>),
    /// The lists of these roles share nothing with `allowedProviders`.
    OutsideAllowed(Vec<ColonyRole>),
    /// Mixing is off, and no provider is in all of these lists.
    NoCommonProvider(Vec<Option<ColonyRole>>),
}

impl ModelPolicy<'_> {
    /// Why every launch is refused, if it is.
    pub fn provider_conflict(&self) -> Option<ProviderConflict> {
        // The queen's list binds only a session that has a model.
        let binds =
            |role: &ColonyRole| self.is_active(*role) && (*role != ColonyRole::Queen || self.needs_session_model);
        let lists = std::iter::once(None).chain(ColonyRole::ALL.into_iter().filter(binds).map(Some));
        let usable = |list| self.providers(list).iter().copied().filter(|name| may_be_provider(name)).collect();
        let lists: Vec<(_, FxHashSet<&str>)> = lists
            .filter(|list| self.is_on && !self.providers(*list).is_empty())
            .map(|list| (list, usable(list)))
            .collect();

        if let Some((list, _)) = lists.iter().find(|(_, names)| names.is_empty()) {
            return Some(ProviderConflict::NoProviderIn(*list));
        }
        let ((first, allowed), others) = lists.split_first()?;
        let apart = others.iter().filter(|(_, names)| first.is_none() && names.is_disjoint(allowed));
        let ants: Vec<_> = apart.filter_map(|(role, _)| role.filter(|role| *role != ColonyRole::Queen)).collect();
        if !ants.is_empty() {
            return Some(ProviderConflict::OutsideAllowed(ants));
        }
        let is_common = |name: &&str| others.iter().all(|(_, names)| names.contains(name));
        (!self.allows_mixing && !allowed.iter().any(is_common))
            .then(|| ProviderConflict::NoCommonProvider(lists.iter().map(|(list, _)| *list).collect()))
    }
}

/// A custom provider may have any name, but not that of a model, a pattern, a list or a built-in one in other case.
fn may_be_provider(name: &str) -> bool {
    let is_miscased = || name.contains(char::is_uppercase) && Provider::named(&name.to_lowercase()).is_some();
    !name.contains(NOT_IN_PROVIDER_IDS) && !is_miscased()
}
