//! What `--verbose` says about one file: how it is read, and why.

use super::Workspace;
use super::target::Target;
use crate::json::Document;
use crate::pi::settings::Scope;
use crate::rules::{Context, Job};

impl Workspace {
    /// One record holds all of it, since files are checked in parallel.
    pub(super) fn log_choices(&self, target: &Target, job: Job, document: &Document) {
        if !log::log_enabled!(log::Level::Debug) {
            return;
        }
        let owner = if job.scope == Scope::User { "a user" } else { "a project" };
        let config = match &job.config.source {
            None => "none, because there is no pilot-lint.toml above the file".into(),
            Some(file) => {
                let reason = if self.configs.chosen().is_some() { "the command chose it" } else { "it is the nearest" };
                format!("{}, because {reason}", self.display_path(&file.absolute_path()))
            }
        };
        let mut lines = vec![
            format!("{}: checked, because {}", target.display_path(self), target.origin.reason()),
            format!("kind: {} of {owner}", job.kind.name()),
            format!("config: {config}"),
        ];
        lines.extend(Context::new(job, document).iter().flat_map(Context::describe_versions));
        log::debug!("{}", lines.join("\n  "));
    }
}
