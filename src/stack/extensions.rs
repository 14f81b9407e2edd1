//! Finds the extensions of pi-stack that the filter in `packages` stops from loading.

use crate::json::Value;
use crate::pi::resources::{Package, Pattern, PatternAction, Resource};
use crate::schema::Key;

pub struct StackFilter<'a> {
    package: Package<'a>,
    /// The `extensions` list of the entry, or else its `autoload`.
    pub written: Value<'a>,
    /// The file names in a filter that only excludes files by name. Such a filter cannot affect other files.
    excluded_names: Option<Vec<&'a str>>,
}

impl<'a> StackFilter<'a> {
    /// Returns `None` if the entry filters nothing.
    pub fn new(package: &Package<'a>) -> Option<Self> {
        let written = match package.filter(Resource::Extensions) {
            Some(list) if list.is_list() => list,
            None if !package.autoloads() => package.entry.get("autoload")?,
            _ => return None,
        };
        let patterns: Vec<_> = written.strings().map(|(text, _)| Pattern::parse(text)).collect();
        let only_excludes_names = package.autoloads()
            && !patterns.is_empty()
            && patterns.iter().all(|pattern| pattern.action != PatternAction::Include && pattern.is_literal());
        let excluded_names = only_excludes_names.then(|| patterns.iter().map(|pattern| pattern.body).collect());
        Some(Self { package: package.clone(), written, excluded_names })
    }

    /// The extension file that reads this block of `piStack`, if that file does not load.
    pub fn dropped_reader(&self, block: &str) -> Option<&'static str> {
        let file = Key::first_party(block)?.read_by?;
        let base_name = file.rsplit('/').next()?;
        if self.excluded_names.as_ref().is_some_and(|names| !names.iter().any(|name| name.ends_with(base_name))) {
            return None;
        }
        let is_loaded_directly = || {
            let paths = self.written.ancestry().last().and_then(|root| root.get(Resource::Extensions.name()));
            paths.is_some_and(|paths| {
                paths.strings().any(|(path, _)| path.ends_with(file) && !path.starts_with(['!', '-']))
            })
        };
        (self.package.loads(Resource::Extensions, file) == Some(false) && !is_loaded_directly()).then_some(file)
    }

    /// The required capability that does not load. `sessionWeb` is the only one that pi-stack itself provides.
    pub fn dropped_capability(&self, required: &[&str]) -> Option<&'static str> {
        let is_dropped = required.contains(&"sessionWeb") && self.dropped_reader("webSessionGateway").is_some();
        is_dropped.then_some("sessionWeb")
    }
}
