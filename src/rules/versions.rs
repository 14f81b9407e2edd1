//! Which pi-stack a file is checked for, and the reasons for both versions.

use super::Context;
use crate::json::Value;
use crate::pi::resources::{Package, PackageSource, Resource};
use crate::schema::{Generation, Version};

pub const STACK_PACKAGE: &str = "@aretw0/pi-stack";

#[derive(Clone, Copy, Debug)]
pub struct StackVersion<'a> {
    pub generation: Generation,
    /// The `packages` entry that pins a release of that generation on npm, if one does.
    pub npm_pin: Option<Value<'a>>,
}

impl<'a> Context<'a> {
    /// The entry of `packages` that brings in pi-stack, with its version if that can be seen.
    pub fn stack_package(&self) -> Option<(Package<'a>, Option<Version>)> {
        let local = self.local_packages().iter().find_map(|local| {
            let manifest = local.manifest().filter(|manifest| manifest.text(&["name"]) == Some(STACK_PACKAGE))?;
            let version = manifest.text(&["version"]).filter(|_| !self.job.tree.is_ignored(&local.dir));
            Some((local.package.clone(), version.and_then(Version::from_npm_range)))
        });
        local.or_else(|| self.stack_from_npm())
    }

    fn stack_from_npm(&self) -> Option<(Package<'a>, Option<Version>)> {
        let package = self.packages().npm(STACK_PACKAGE)?;
        let PackageSource::Npm { version, .. } = package.source else { return None };
        // An emptied npm entry beside a checkout only silences the installed copy, even if we cannot see the checkout.
        let is_emptied = package.filter(Resource::Extensions).is_some_and(|filter| filter.children().next().is_none());
        let has_checkout = || self.packages().local.iter().any(|local| local.source.is_checkout_of("pi-stack"));
        (!(is_emptied && has_checkout())).then(|| (package, version.and_then(Version::from_npm_range)))
    }

    /// None where nothing says which pi-stack is installed.
    pub fn stack_version(&self) -> Option<StackVersion<'a>> {
        *self.stack_version.get_or_init(|| {
            let seen = self.stack_package().and_then(|(package, version)| {
                let npm_pin = package.source.is_remote().then_some(package.written);
                Some(StackVersion { generation: version?.into(), npm_pin })
            });
            let Some(generation) = self.job.stated_stack() else { return seen };
            seen.filter(|seen| seen.generation == generation).or(Some(StackVersion { generation, npm_pin: None }))
        })
    }

    /// One line for each of pi and pi-stack: the version that is used, and why.
    pub fn describe_versions(&self) -> [String; 2] {
        let stack_reason = match self.stack_version() {
            _ if self.job.options.pi_stack_version.is_some() => "--pi-stack-version says so",
            _ if self.job.config.pi_stack_version.is_some() => "the config says so",
            Some(_) => "`packages` names it",
            None => "nothing names a version",
        };
        let stack = self.settings().generation;
        [format!("pi: {}", self.find_pi_version()), format!("pi-stack: {stack}, because {stack_reason}")]
    }
}
