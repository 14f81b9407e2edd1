//! An entry of `enabledModels`, and the models that it selects.

use super::mentions::is_thinking_level;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::spelling::letters;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub item: Value<'a>,
    /// Without a thinking level.
    pub pattern: &'a str,
}

impl<'a> Entry<'a> {
    pub fn all(root: Value<'a>) -> impl Iterator<Item = Self> + use<'a> {
        root.get("enabledModels").into_iter().flat_map(Value::strings).map(|(text, item)| {
            let with_level = text.rsplit_once(':').filter(|(_, level)| is_thinking_level(level));
            Self { item, pattern: crate::json::trim(with_level.map_or(text, |(pattern, _)| pattern)) }
        })
    }

    pub fn is_glob(self) -> bool {
        self.pattern.contains(['*', '?', '['])
    }

    pub fn exact(self) -> Option<ModelRef<'a>> {
        ModelRef::parse(self.pattern).filter(|_| !self.is_glob())
    }

    /// pi tries the whole text as a name before it reads a glob or a level in it.
    pub fn spells(self, model: ModelRef) -> bool {
        self.item.as_str().and_then(|text| text.strip_prefix(model.provider)?.strip_prefix('/')) == Some(model.id)
    }

    /// The built-in provider before the first slash, in any case.
    pub fn provider(self) -> Option<&'static Provider> {
        Provider::named(&self.pattern.split_once('/')?.0.to_ascii_lowercase())
    }

    /// Whether it may select this model. Of several loose matches pi takes one, which we do not try to tell.
    pub fn selects(self, model: ModelRef) -> bool {
        if self.is_glob() {
            let glob = self.pattern.to_lowercase();
            let names = [model.to_string(), model.id.into()];
            return !crate::glob::is_supported(&glob)
                || names.iter().any(|name| crate::glob::matches(&glob, &name.to_lowercase()));
        }
        let own_part = self.exact().filter(|split| split.provider.eq_ignore_ascii_case(model.provider));
        match own_part {
            Some(split) if split.id != model.id && self.provider().is_some_and(|provider| provider.has(split.id)) => {
                false
            }
            _ => may_be_part(own_part.map_or(self.pattern, |split| split.id), model.id),
        }
    }

    pub fn selects_any_of(self, provider: &'static Provider) -> bool {
        if self.is_glob() {
            // Each run of plain letters must occur somewhere, which rules out most providers at once.
            let is_simple = !self.pattern.contains(['[', '{', '(', '!', '\\']);
            let occurs = |part: &str| provider.has_part(part) || letters(provider.name).contains(part);
            if is_simple && !letters(self.pattern).split(['*', '?', '/']).all(occurs) {
                return false;
            }
            return provider.models().any(|id| self.selects(ModelRef { provider: provider.name, id }));
        }
        let own_part = self.exact().filter(|split| split.provider.eq_ignore_ascii_case(provider.name));
        let part = own_part.map_or(self.pattern, |split| split.id);
        provider.has(part) || (provider.has_part(&letters(part)) && provider.models().any(|id| may_be_part(part, id)))
    }

    /// Whether it selects a model of the catalog. The provider that it names is the likeliest, and is tried first.
    pub fn selects_any(self) -> bool {
        self.provider().into_iter().chain(PROVIDERS).any(|provider| self.selects_any_of(provider))
    }
}

/// Of the id, or of the display name, which has the same letters. No name is one word that only divides them otherwise.
fn may_be_part(part: &str, id: &str) -> bool {
    let (ours, theirs) = (letters(part), letters(id));
    if ours == theirs { part.contains(' ') || part.eq_ignore_ascii_case(id) } else { theirs.contains(&ours) }
}
