//! Which extensions of pi-stack the filter in `packages` keeps from loading.

use crate::json::Value;
use crate::resources::{Package, Resource};

/// The blocks of `piStack` that have one reader, with its file.
const READERS: [(&str, &str); 9] = [
    ("colonyPilot", "extensions/colony-pilot.ts"),
    ("colonyPanel", "extensions/colony-panel.ts"),
    ("contextWatchdog", "extensions/context-watchdog.ts"),
    ("guardrailsCore", "extensions/guardrails-core.ts"),
    ("monitorProviderPatch", "extensions/monitor-provider-patch.ts"),
    ("monitorSovereign", "extensions/monitor-sovereign.ts"),
    ("quotaPanel", "extensions/quota-panel.ts"),
    ("schedulerGovernance", "extensions/scheduler-governance.ts"),
    ("webSessionGateway", "extensions/web-session-gateway.ts"),
];

pub struct StackFilter<'p, 'a> {
    package: &'p Package<'a>,
    /// The `extensions` list of the entry, or else its `autoload`.
    pub written: Value<'a>,
}

impl<'p, 'a> StackFilter<'p, 'a> {
    /// None where pi-stack's entry filters nothing.
    pub fn of(package: &'p Package<'a>) -> Option<Self> {
        let written = match package.filter(Resource::Extensions) {
            Some(list) => Some(list).filter(|list| list.is_list()),
            None => package.entry.get("autoload").filter(|_| !package.autoloads()),
        };
        Some(Self { package, written: written? })
    }

    /// The file that would read a block of `piStack`, if it does not load.
    pub fn dropped_reader(&self, block: &str) -> Option<&'static str> {
        let (_, file) = READERS.into_iter().find(|(name, _)| *name == block)?;
        let is_listed_alone = || {
            let paths = self.written.ancestry().last().and_then(|root| root.get(Resource::Extensions.name()));
            paths.is_some_and(|paths| {
                paths.strings().any(|(path, _)| path.ends_with(file) && !path.starts_with(['!', '-']))
            })
        };
        (!self.package.loads(Resource::Extensions, file) && !is_listed_alone()).then_some(file)
    }

    /// Of the capabilities that preflight can require, pi-stack itself provides one.
    pub fn drops_capability(&self, capability: &str) -> bool {
        capability == "sessionWeb" && self.dropped_reader("webSessionGateway").is_some()
    }
}
