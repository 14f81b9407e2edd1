//! Which pi-stack a file is checked for.

use super::Context;
use crate::json::Value;
use crate::schema::Generation;

#[derive(Clone, Copy, Debug)]
pub struct StackVersion<'a> {
    pub generation: Generation,
    /// The `packages` entry that pins a release of that generation on npm, if one does.
    pub npm_pin: Option<Value<'a>>,
    pub reason: &'static str,
}

impl<'a> Context<'a> {
    /// None where nothing says which pi-stack is installed.
    /// `packages` decides what really runs, so the config counts only where `packages` names no version.
    pub fn stack_version(&self) -> Option<StackVersion<'a>> {
        *self.stack_version.get_or_init(|| {
            let stated = |generation, reason| StackVersion { generation, npm_pin: None, reason };
            let installed = self.stack_extensions().release().map(|(package, version)| StackVersion {
                generation: version.into(),
                npm_pin: package.source.is_remote().then_some(package.written),
                reason: "`packages` names it",
            });
            match (self.job.options.pi_stack_version, installed) {
                (Some(flag), Some(installed)) if flag == installed.generation => Some(installed),
                (Some(flag), _) => Some(stated(flag, "--pi-stack-version says so")),
                (None, Some(installed)) => Some(installed),
                (None, None) => Some(stated(self.job.config.pi_stack_version?, "the config says so")),
            }
        })
    }

    /// One line for each of pi and pi-stack: the version that is used, and why.
    pub fn describe_versions(&self) -> [String; 2] {
        let reason = self.stack_version().map_or("nothing names a version", |version| version.reason);
        let stack = self.settings().generation;
        [format!("pi: {}", self.find_pi_version()), format!("pi-stack: {stack}, because {reason}")]
    }
}
