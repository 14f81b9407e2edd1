//! `pilot-lint.toml`: a team's policy, and how it changes what is searched and what is reported.

mod accept;
mod ignore;
mod limits;
mod model_globs;
mod paths;
mod read;
mod schema;
mod weaker;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use accept::ignores_for;
pub use ignore::Ignore;
pub use read::KEYS;
pub use schema::{TeamSchema, requirement};
pub use toml::value::Date;
pub use weaker::{Weakening, weakenings};

use crate::finding::{Finding, Location, Severity};
use crate::rules::{Check, Rule};
use crate::schema::thinking::ThinkingLevel;
use crate::schema::{Generation, Version};
use crate::stack::NOT_IN_PROVIDER_IDS;
use crate::stack::profile::Profile;
use crate::text::{Source, Span};
use crate::tree;
use ignore::Ignores;
use model_globs::ModelGlobs;
use paths::{PathGlob, PathGlobs};

#[derive(Debug, Default)]
pub struct Config {
    /// None where there is no file.
    pub source: Option<Arc<Source>>,
    pub pi_version: Option<Version>,
    pub pi_stack_version: Option<Generation>,
    /// An empty list allows every provider.
    pub allowed_providers: Vec<String>,
    /// An empty list allows every model.
    pub allowed_models: ModelGlobs,
    pub max_thinking: Option<ThinkingLevel>,
    /// The models that pi's catalog does not list.
    pub models: ModelGlobs,
    pub profiles: Vec<Profile>,
    pub schemas: Vec<TeamSchema>,
    include: PathGlobs,
    exclude: PathGlobs,
    agent_dirs: PathGlobs,
    /// The level set for each rule id. None means off.
    levels: BTreeMap<&'static str, Option<Severity>>,
    ignores: Ignores,
    /// Where each top-level key, and each rule id, is written.
    spans: BTreeMap<&'static str, Span>,
}

impl Config {
    /// The level of a rule here; None if it is off.
    pub fn level(&self, rule: &Rule) -> Option<Severity> {
        let usual = (!matches!(rule.check, Check::OnRequest(_))).then_some(rule.severity);
        self.levels.get(rule.id).copied().unwrap_or(usual)
    }

    /// Gives findings the levels set here, and drops those that are off or ignored.
    pub fn apply_levels_and_ignores(&self, findings: &mut Vec<Finding>, today: Option<Date>) {
        findings.retain_mut(|finding| {
            let Some(level) = self.levels.get(finding.rule).copied().unwrap_or(Some(finding.severity)) else {
                return false;
            };
            finding.severity = level;
            let source = &finding.location.source;
            !self.ignores.cover(finding, self.relative_path(&source.root, &source.path), today)
        });
    }

    pub fn ignores(&self) -> &[Ignore] {
        &self.ignores.all
    }

    /// Points each ignore that names one path at the `new_path` of that file, where it has one.
    pub fn move_ignores(&mut self, new_path: impl Fn(&str) -> Option<String>) {
        for mut ignore in std::mem::take(&mut self.ignores).all {
            let moved = ignore.path.as_ref().and_then(PathGlob::literal).and_then(&new_path);
            ignore.path = moved.and_then(|path| PathGlob::new(&path).ok()).or(ignore.path);
            // An entry beyond the limit is dropped, so its successor is reported as new.
            _ = self.ignores.push(ignore);
        }
    }

    pub fn has_includes(&self) -> bool {
        !self.include.all.is_empty()
    }

    /// Whether a search takes this file as well. `path` starts at the repository's `root`.
    pub fn includes(&self, root: &Path, path: &Path) -> bool {
        self.include.any_matches(self.relative_path(root, path))
    }

    /// Whether a search leaves out this file or directory.
    pub fn excludes(&self, root: &Path, path: &Path) -> bool {
        self.exclude.any_covers(self.relative_path(root, path))
    }

    /// Whether `agent-dirs` names this directory.
    pub fn declares_agent_dir(&self, root: &Path, dir: &Path) -> bool {
        self.agent_dirs.any_matches(self.relative_path(root, dir))
    }

    /// Where a top-level key, or the level of a rule, is written.
    pub fn location_of(&self, key: &str) -> Option<Location> {
        Some(Location::in_text(self.source.as_ref()?, *self.spans.get(key)?))
    }

    /// The path that globs are matched against. It starts at the config's directory, or at the repository's root if
    /// the file is not below the config, which can happen with `--config`.
    fn relative_path<'a>(&self, root: &Path, path: &'a Path) -> &'a Path {
        let dir = self.source.as_ref().filter(|source| *source.root == *root).and_then(|source| source.path.parent());
        dir.and_then(|dir| path.strip_prefix(dir).ok()).unwrap_or(path)
    }
}

pub fn is_provider_id(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || NOT_IN_PROVIDER_IDS.contains(&c))
}

/// Where the search for a file's config starts: its project's directory, or else its own.
pub fn nearest_dir(file: &Path) -> &Path {
    let inside = file.ancestors().skip(1).take(2).find(|dir| dir.ends_with(".pi")).unwrap_or(file);
    tree::dir_of(inside)
}
