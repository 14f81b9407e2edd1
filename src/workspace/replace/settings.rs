//! The occurrences of one model in one settings document, each with the form that its place needs.

use rustc_hash::FxHashSet;

use super::{Action, ModelReplacement, Occurrence};
use crate::glob;
use crate::json::{self, Value};
use crate::pi::models::{Candidate, ModelPattern};
use crate::pi::settings::compare;
use crate::rules::Context;
use crate::rules::models::enabled;
use crate::rules::models::mentions::budget_provider;
use crate::schema::models::{ModelRef, PROVIDERS};
use crate::schema::{Matching, Named, TextKind};
use crate::stack::quotas::looks_like_model;
use crate::text::Span;
use crate::words::quoted;

const CLASH: &str = "the new name already has an entry here; merge the two by hand";
const NO_PROVIDER: &str = "it names no provider, so it may mean another provider's model";
const GLOB_MISSES: &str = "this pattern matches the old model, but not the new one";

pub fn occurrences(cx: &Context, ModelReplacement { old, new }: ModelReplacement) -> Vec<Occurrence> {
    let mut search = OccurrenceSearch { old, new, found: Vec::new() };
    search.session(cx.root);
    for (pattern, item) in enabled::entries(cx.root) {
        search.enabled_model(pattern, item);
    }
    for named in &cx.validation().named {
        match named.holds {
            TextKind::Model => search.full_name(named),
            TextKind::Budget => search.budget_name(named),
            TextKind::BareModel if named.key.is_stack() => search.budget_model(named),
            _ => {}
        }
    }
    search.other_keys(cx);
    search.found
}

struct OccurrenceSearch<'a> {
    old: ModelRef<'a>,
    new: ModelRef<'a>,
    found: Vec<Occurrence>,
}

impl OccurrenceSearch<'_> {
    fn add(&mut self, value: Value, span: Span, action: Action) {
        self.found.push(Occurrence { span, key: compare::name(&value.pointer()), action });
    }

    fn write(&mut self, value: Value, text: &str) {
        if value.as_str() != Some(text) {
            self.add(value, value.span(), Action::Write(quoted(text)));
        }
    }

    fn leave(&mut self, value: Value, reason: &'static str) {
        self.add(value, value.span(), Action::Leave(reason));
    }

    fn rename(&mut self, member: Value, name: &str) {
        let Some(span) = member.key_span() else { return };
        let action = if clashes(member, name) { Action::Leave(CLASH) } else { Action::Write(quoted(name)) };
        self.add(member, span, action);
    }

    fn is_old(&self, text: &str, ignores_case: bool) -> bool {
        let old = self.old.to_string();
        text == old || (ignores_case && text.trim().eq_ignore_ascii_case(&old))
    }

    /// The provider and the id are in two keys.
    fn session(&mut self, root: Value) {
        let Some((model, text)) = root.get("defaultModel").and_then(|model| Some((model, model.as_str()?))) else {
            return;
        };
        let provider = root.get("defaultProvider").filter(|provider| provider.is_truthy());
        let has_old_id = text == self.old.id || self.is_old(text, false);
        match provider {
            Some(provider) if provider.as_str() == Some(self.old.provider) && has_old_id => {
                self.write(provider, self.new.provider);
                self.write(model, self.new.id);
            }
            None if self.is_old(text, false) => self.write(model, &self.new.to_string()),
            None if text == self.old.id => self.leave(model, NO_PROVIDER),
            _ => {}
        }
    }

    fn enabled_model(&mut self, pattern: ModelPattern, item: Value) {
        let (name, level) = (json::trim(pattern.split_level().0), thinking_suffix(pattern.text));
        let may_select = |model: ModelRef| enabled::is_match(&pattern.select(&[Candidate::new(model, model.id)]));
        if self.is_old(pattern.text, false) {
            self.write(item, &self.new.to_string());
        } else if self.is_old(name, true) {
            self.write(item, &format!("{}{level}", self.new));
        } else if name.eq_ignore_ascii_case(self.old.id) {
            if PROVIDERS.iter().any(|other| other.name != self.old.provider && other.knows(self.old.id)) {
                self.leave(item, NO_PROVIDER);
            } else {
                self.write(item, &format!("{}{level}", self.new));
            }
        } else if pattern.is_glob() && may_select(self.old) {
            let reason = if may_select(self.new) { "this pattern matches both models" } else { GLOB_MISSES };
            self.leave(item, reason);
        }
    }

    fn full_name(&mut self, named: &Named) {
        let ignores_case = matches!(named.key.matching, Matching::Fold | Matching::Lower);
        let level = if self.is_old(named.text, ignores_case) { "" } else { thinking_suffix(named.text) };
        let matches = |model: ModelRef| glob::matches(named.text, &model.to_string());
        if self.is_old(named.text.strip_suffix(level).unwrap_or(named.text), ignores_case) {
            let name = format!("{}{level}", self.new);
            if named.is_map_name() { self.rename(named.written, &name) } else { self.write(named.written, &name) }
        } else if named.text == self.old.id {
            self.leave(named.written, NO_PROVIDER);
        } else if matches(self.old) && !matches(self.new) {
            self.leave(named.written, GLOB_MISSES);
        }
    }

    fn budget_name(&mut self, named: &Named) {
        if !self.is_old(named.text, true) {
            return;
        }
        if looks_like_model(&self.new.id.to_lowercase()) || named.written.get("model").is_some() {
            self.rename(named.written, &self.new.to_string());
        } else if let Some(span) = named.written.key_span() {
            let reason = "pi-stack would take the new name for an account; rename it, and add `model` with the new id";
            self.add(named.written, span, Action::Leave(reason));
        }
    }

    /// The id is in `model`, and the provider is in the name of the budget. Either both change or neither does.
    fn budget_model(&mut self, named: &Named) {
        let (Some(provider), Some(budget)) = (budget_provider(named), named.written.parent()) else { return };
        let is_old_id = named.text.eq_ignore_ascii_case(self.old.id) || self.is_old(named.text, true);
        if !is_old_id || !provider.trim().eq_ignore_ascii_case(self.old.provider) {
            return;
        }
        let name = budget.key().unwrap_or_default();
        if self.is_old(name, true) {
            if clashes(budget, &self.new.to_string()) {
                return self.leave(named.written, CLASH);
            }
        } else if self.new.provider != self.old.provider {
            if name != provider {
                return self.leave(named.written, "this budget is for an account at the old provider");
            }
            if clashes(budget, self.new.provider) {
                return self.leave(named.written, CLASH);
            }
            self.rename(budget, self.new.provider);
        }
        self.write(named.written, self.new.id);
    }

    /// We do not know which form another extension needs, so its keys are only listed.
    fn other_keys(&mut self, cx: &Context) {
        let known: FxHashSet<_> = self.found.iter().map(|occurrence| occurrence.span.start).collect();
        // With another provider, this id names another model.
        let session = cx.root.get("defaultModel");
        for value in cx.document.values().filter(|value| Some(*value) != session) {
            let reason = if value.counts() {
                "pilot-lint does not know this key as one that holds a model"
            } else {
                "a later key with the same name hides it"
            };
            for (text, span) in
                [value.key().zip(value.key_span()), value.as_str().zip(Some(value.span()))].into_iter().flatten()
            {
                let name = text.strip_suffix(thinking_suffix(text)).unwrap_or(text);
                if self.is_old(name, false) && !known.contains(&span.start) {
                    self.add(value, span, Action::Leave(reason));
                }
            }
        }
    }
}

/// Whether the map around `member` has another entry with this name. Some maps ignore letter case.
fn clashes(member: Value, name: &str) -> bool {
    let mut entries = member.parent().into_iter().flat_map(Value::members);
    entries.any(|(key, other)| other != member && key.trim().trim_end_matches('/').eq_ignore_ascii_case(name))
}

/// The `:high` of `provider/model:high`, or else nothing.
fn thinking_suffix(text: &str) -> &str {
    let (name, _) = ModelPattern::new(text).split_level();
    &text[name.len()..]
}
