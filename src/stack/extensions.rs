//! Which extensions of pi-stack the filter in `packages` keeps from loading.

use crate::json::Value;
use crate::pi::resources::{Package, Pattern, PatternAction, Resource};
use crate::schema::Key;

pub struct StackFilter<'a> {
    package: Package<'a>,
    /// The `extensions` list of the entry, or else its `autoload`.
    pub written: Value<'a>,
    /// The usual filter only excludes files by name, and so cannot touch a file that it does not name.
    only_names: Option<Vec<&'a str>>,
}

impl<'a> StackFilter<'a> {
    /// None where pi-stack's entry filters nothing.
    pub fn new(package: &Package<'a>) -> Option<Self> {
        let written = match package.filter(Resource::Extensions) {
            Some(list) => Some(list).filter(|list| list.is_list()),
            None => package.entry.get("autoload").filter(|_| !package.autoloads()),
        };
        let written = written?;
        let name =
            |(text, _)| Some(Pattern::parse(text)).filter(|it| it.action != PatternAction::Include && it.is_literal());
        let names: Option<Vec<_>> = written.strings().map(|item| Some(name(item)?.body)).collect();
        Some(Self {
            package: package.clone(),
            written,
            only_names: names.filter(|names| !names.is_empty() && package.autoloads()),
        })
    }

    /// The file that would read a block of `piStack`, if it does not load.
    pub fn dropped_reader(&self, block: &str) -> Option<&'static str> {
        let file = Key::first_party(block)?.read_by?;
        let base_name = file.rsplit('/').next()?;
        if self.only_names.as_ref().is_some_and(|names| !names.iter().any(|name| name.ends_with(base_name))) {
            return None;
        }
        let is_listed_alone = || {
            let paths = self.written.ancestry().last().and_then(|root| root.get(Resource::Extensions.name()));
            paths.is_some_and(|paths| {
                paths.strings().any(|(path, _)| path.ends_with(file) && !path.starts_with(['!', '-']))
            })
        };
        (!self.package.loads(Resource::Extensions, file) && !is_listed_alone()).then_some(file)
    }

    /// The one of these that does not load. Of all that preflight can require, pi-stack itself provides only one.
    pub fn dropped_capability(&self, required: &[&str]) -> Option<&'static str> {
        Some("sessionWeb").filter(|name| required.contains(name) && self.dropped_reader("webSessionGateway").is_some())
    }
}
