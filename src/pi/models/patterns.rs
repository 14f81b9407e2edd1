//! An entry of `enabledModels`, and the models that pi selects for it.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::glob::GlobMatcher;
use crate::json;
use crate::schema::models::{BundledModel, ModelRef, Provider};
use crate::schema::spelling::letters;
use crate::schema::thinking::ThinkingLevel;

/// A longer text names no model, and each colon in a text costs another search.
const MAX_NAME_BYTES: usize = 512;

/// The characters before the digits, in the order of JavaScript's `localeCompare`.
const PUNCTUATION_ORDER: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// A model that a pattern may select. pi compares in lower case.
#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    pub model: ModelRef<'a>,
    /// `provider/id`.
    full_name: Cow<'a, str>,
    id_start: usize,
    display_name: Cow<'a, str>,
}

impl<'a> Candidate<'a> {
    pub fn new(model: ModelRef<'a>, display_name: &str) -> Self {
        let provider = model.provider.to_lowercase();
        let id_start = provider.len() + 1;
        let full_name = [provider, model.id.to_lowercase()].join("/");
        Self { model, full_name: full_name.into(), id_start, display_name: display_name.to_lowercase().into() }
    }

    pub fn bundled(provider: &Provider, model: &BundledModel) -> Self {
        let (full_name, display_name) = model.lower_case_names();
        Self {
            model: ModelRef { provider: provider.name, id: model.id() },
            full_name: full_name.into(),
            id_start: provider.name.len() + 1,
            display_name: display_name.into(),
        }
    }

    fn provider(&self) -> &str {
        &self.full_name[..self.id_start - 1]
    }

    fn id(&self) -> &str {
        &self.full_name[self.id_start..]
    }

    fn contains(&self, part: &str) -> bool {
        self.id().contains(part) || self.display_name.contains(part)
    }
}

#[derive(Debug, Default)]
pub struct Selection<'a> {
    /// In pi's order. A plain name selects one model, unless several providers have its id.
    pub models: Vec<ModelRef<'a>>,
    /// The level after the last colon.
    pub thinking: Option<ThinkingLevel>,
    /// The text after a colon is no thinking level, so pi warns and leaves it out.
    pub has_invalid_level: bool,
    /// The pattern is a glob that we cannot match, so pi may select models although there are none here.
    pub is_uncertain: bool,
}

impl<'a> Selection<'a> {
    pub(super) fn with_model(model: ModelRef<'a>, thinking: Option<ThinkingLevel>) -> Self {
        Self { models: vec![model], thinking, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ModelPattern<'a> {
    /// The entry as it is written.
    pub text: &'a str,
}

impl<'a> ModelPattern<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text }
    }

    pub fn is_glob(self) -> bool {
        self.text.contains(['*', '?', '['])
    }

    /// The text without its thinking level, and that level.
    pub fn split_level(self) -> (&'a str, Option<ThinkingLevel>) {
        match self.text.rsplit_once(':').map(|(rest, suffix)| (rest, ThinkingLevel::from_name(suffix))) {
            Some((rest, Some(level))) => (rest, Some(level)),
            _ => (self.text, None),
        }
    }

    /// The model, if the pattern is a plain `provider/id`.
    pub fn exact(self) -> Option<ModelRef<'a>> {
        if self.is_glob() { None } else { ModelRef::parse(json::trim(self.split_level().0)) }
    }

    /// The text before the first slash. It may also be the start of an id.
    pub fn prefix(self) -> Option<&'a str> {
        self.text.split_once('/').map(|(prefix, _)| json::trim(prefix))
    }

    /// The built-in provider that is named before the first slash, in any letter case.
    pub fn provider(self) -> Option<&'static Provider> {
        Provider::named(&self.prefix()?.to_ascii_lowercase())
    }

    /// What pi selects when the `available` models are those that have a credential.
    pub fn select<'m>(self, available: &[Candidate<'m>]) -> Selection<'m> {
        if self.is_glob() {
            self.select_by_glob(available)
        } else if self.text.len() <= MAX_NAME_BYTES {
            select_by_name(json::trim(self.text), available)
        } else {
            Selection::default()
        }
    }

    fn select_by_glob<'m>(self, available: &[Candidate<'m>]) -> Selection<'m> {
        let (glob, thinking) = self.split_level();
        let glob = glob.to_lowercase();
        // An id such as `model[1m]` only looks like a glob.
        let mut models = by_reference(json::trim(&glob), available, false);
        if models.is_empty() {
            let Some(matcher) = GlobMatcher::new(&glob) else {
                return Selection { thinking, is_uncertain: true, ..Selection::default() };
            };
            let matches = |it: &&Candidate| matcher.matches(&it.full_name) || matcher.matches(it.id());
            models = available.iter().filter(matches).map(|candidate| candidate.model).collect();
        }
        Selection { models, thinking, ..Selection::default() }
    }

    /// Texts that must all occur in the names of a provider or its models for the pattern to select one of them.
    pub(super) fn required_parts(self) -> Vec<String> {
        if self.is_glob() && self.text.contains(['[', '{', '(', '!', '\\']) {
            return Vec::new();
        }
        let before_colon = self.text.split(':').next().unwrap_or_default();
        before_colon.split(['*', '?', '/']).map(|part| letters(json::trim(part))).collect()
    }
}

/// pi tries the complete text first, because an id may hold a colon.
fn select_by_name<'m>(text: &str, available: &[Candidate<'m>]) -> Selection<'m> {
    if text.is_empty() {
        return Selection::default();
    }
    let mut selection = Selection::default();
    let mut rest = text;
    loop {
        let lower = rest.to_lowercase();
        selection.models = by_reference(&lower, available, true);
        if selection.models.is_empty() {
            selection.models = by_part(&lower, available);
        }
        if !selection.models.is_empty() {
            break;
        }
        let Some((before, suffix)) = rest.rsplit_once(':') else { return Selection::default() };
        match ThinkingLevel::from_name(suffix) {
            Some(level) => selection.thinking = selection.thinking.or(Some(level)),
            None => selection.has_invalid_level = true,
        }
        rest = before;
    }
    if selection.has_invalid_level {
        selection.thinking = None;
    }
    selection
}

/// The model that `provider/id` names, or else every model with this id. `text` is in lower case.
fn by_reference<'m>(text: &str, available: &[Candidate<'m>], allows_part_of_id: bool) -> Vec<ModelRef<'m>> {
    if let Some((provider, id)) = split_provider(text, available) {
        let own = || available.iter().filter(move |candidate| candidate.model.provider == provider);
        let named = own().find(|candidate| candidate.id() == id).or_else(|| own().find(|it| it.id() == text));
        let partly_named = || best_match(own().filter(|candidate| allows_part_of_id && candidate.contains(id)));
        if let Some(candidate) = named.or_else(partly_named) {
            return vec![candidate.model];
        }
    }
    one_unless_ambiguous(available.iter().filter(|candidate| candidate.id() == text))
}

/// The best model whose id or display name holds `part`, at each provider that has its id.
fn by_part<'m>(part: &str, available: &[Candidate<'m>]) -> Vec<ModelRef<'m>> {
    let matches = || available.iter().filter(|candidate| candidate.contains(part));
    let Some(best) = best_match(matches()) else { return Vec::new() };
    one_unless_ambiguous(matches().filter(|candidate| candidate.model.id == best.model.id))
}

fn one_unless_ambiguous<'c, 'm: 'c>(candidates: impl Iterator<Item = &'c Candidate<'m>>) -> Vec<ModelRef<'m>> {
    let mut models: Vec<_> = candidates.map(|candidate| candidate.model).collect();
    if models.iter().all(|model| model.provider == models[0].provider) {
        models.truncate(1);
    }
    models
}

/// A provider's name may itself hold a slash, so pi takes the longest name that the text starts with.
fn split_provider<'t, 'm>(text: &'t str, available: &[Candidate<'m>]) -> Option<(&'m str, &'t str)> {
    if !text.contains('/') {
        return None;
    }
    let mut best: Option<(&str, &str)> = None;
    for models in available.chunk_by(|a, b| a.model.provider == b.model.provider) {
        let (candidate, provider) = (&models[0], models[0].model.provider);
        if let Some(rest) = text.strip_prefix(json::trim(candidate.provider()))
            && let Some(id) = rest.trim_start().strip_prefix('/').map(json::trim)
            && !id.is_empty()
            && best.is_none_or(|(other, _)| other.len() < provider.len())
        {
            best = Some((provider, id));
        }
    }
    best
}

/// pi prefers an id without a date, and then the id that sorts last. Of equal ids it takes the first.
fn best_match<'c, 'm>(matches: impl Iterator<Item = &'c Candidate<'m>>) -> Option<&'c Candidate<'m>> {
    matches.min_by(|a, b| {
        let (a, b) = (a.model.id, b.model.id);
        ends_with_date(a).cmp(&ends_with_date(b)).then_with(|| locale_order(b, a))
    })
}

fn ends_with_date(id: &str) -> bool {
    id.rsplit_once('-').is_some_and(|(_, last)| last.len() == 8 && last.bytes().all(|byte| byte.is_ascii_digit()))
}

/// JavaScript's `localeCompare`, for ASCII. Letter case counts only if all else is equal.
fn locale_order(a: &str, b: &str) -> Ordering {
    let rank = |c: char| PUNCTUATION_ORDER.find(c).unwrap_or(PUNCTUATION_ORDER.len() + c.to_ascii_lowercase() as usize);
    a.chars().map(rank).cmp(b.chars().map(rank)).then_with(|| b.cmp(a))
}
