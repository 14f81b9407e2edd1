//! An entry of `enabledModels`, and the models that it selects.

use super::mentions::is_thinking_level;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::spelling::letters;
use crate::{glob, json};

#[derive(Clone, Copy)]
pub struct ModelPattern<'a> {
    pub item: Value<'a>,
    /// The text of the item, without its thinking level.
    pub pattern: &'a str,
}

impl<'a> ModelPattern<'a> {
    pub fn all(root: Value<'a>) -> impl Iterator<Item = Self> + use<'a> {
        root.get("enabledModels").into_iter().flat_map(Value::strings).map(|(text, item)| {
            let pattern = match text.rsplit_once(':') {
                Some((pattern, level)) if is_thinking_level(level) => pattern,
                _ => text,
            };
            Self { item, pattern: json::trim(pattern) }
        })
    }

    /// The item as it is written.
    pub fn text(self) -> &'a str {
        self.item.as_str().unwrap_or_default()
    }

    pub fn is_glob(self) -> bool {
        self.pattern.contains(['*', '?', '['])
    }

    /// The model, if the pattern is a plain `provider/model`.
    pub fn exact(self) -> Option<ModelRef<'a>> {
        if self.is_glob() { None } else { ModelRef::parse(self.pattern) }
    }

    /// Splits at the last colon. What follows it may be a misspelled thinking level.
    pub fn split_suffix(self) -> Option<(Self, &'a str)> {
        let (pattern, suffix) = self.pattern.rsplit_once(':')?;
        Some((Self { pattern, ..self }, suffix))
    }

    /// pi first tries the complete text as a name. Only then does it look for a glob or a thinking level in it.
    pub fn is_written_as(self, model: ModelRef) -> bool {
        self.text().strip_prefix(model.provider).and_then(|rest| rest.strip_prefix('/')) == Some(model.id)
    }

    /// The built-in provider that is named before the first slash, in any letter case.
    pub fn provider(self) -> Option<&'static Provider> {
        let (name, _) = self.pattern.split_once('/')?;
        Provider::named(&name.to_ascii_lowercase())
    }

    /// The part after the slash, if the pattern is a plain name that starts with this provider.
    fn id_at(self, provider: &str) -> Option<&'a str> {
        self.exact().filter(|model| model.provider.eq_ignore_ascii_case(provider)).map(|model| model.id)
    }

    /// Whether pi may select this model. Of several partial matches pi takes one, and we do not work out which.
    pub fn selects(self, model: ModelRef) -> bool {
        if self.is_glob() {
            let pattern = self.pattern.to_lowercase();
            return !glob::is_supported(&pattern)
                || glob::matches(&pattern, &model.to_string().to_lowercase())
                || glob::matches(&pattern, &model.id.to_lowercase());
        }
        match self.id_at(model.provider) {
            // An id that exists selects only that model.
            Some(id) if self.provider().is_some_and(|provider| provider.has(id)) => id == model.id,
            Some(id) => may_be_part_of(id, model.id),
            None => may_be_part_of(self.pattern, model.id),
        }
    }

    pub fn selects_any_of(self, provider: &'static Provider) -> bool {
        if self.is_glob() {
            return self.glob_may_match(provider)
                && provider.models().any(|id| self.selects(ModelRef { provider: provider.name, id }));
        }
        let part = self.id_at(provider.name).unwrap_or(self.pattern);
        provider.has(part)
            || (provider.has_part(&letters(part)) && provider.models().any(|id| may_be_part_of(part, id)))
    }

    /// A quick test that rules out most providers: each literal part of a simple glob must occur in some name.
    fn glob_may_match(self, provider: &Provider) -> bool {
        if self.pattern.contains(['[', '{', '(', '!', '\\']) {
            return true;
        }
        let occurs = |part: &str| provider.has_part(part) || letters(provider.name).contains(part);
        letters(self.pattern).split(['*', '?', '/']).all(occurs)
    }

    /// Whether it selects a model of the catalog. The provider that it names is the most likely, so that is tried first.
    pub fn selects_any(self) -> bool {
        self.provider().into_iter().chain(PROVIDERS).any(|provider| self.selects_any_of(provider))
    }
}

/// Whether `part` may occur in the id, or in the model's display name, which has the same letters with spaces in it.
fn may_be_part_of(part: &str, id: &str) -> bool {
    let (part_letters, id_letters) = (letters(part), letters(id));
    if part_letters == id_letters {
        // With other punctuation and no space, as in "gpt-5-5" for "gpt-5.5", it is neither the id nor the name.
        return part.contains(' ') || part.eq_ignore_ascii_case(id);
    }
    id_letters.contains(&part_letters)
}
