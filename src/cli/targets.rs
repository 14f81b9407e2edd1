//! From the paths on the command line to the files to lint.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::session::Session;
use crate::rules::Role;
use crate::settings::Scope;
use crate::source::read_limited;
use crate::text::Source;
use crate::tree::Tree;

/// A file to lint.
pub struct Target {
    pub tree: Arc<dyn Tree + Send>,
    pub source: Arc<Source>,
    pub scope: Scope,
    pub role: Role,
}

impl Target {
    pub fn new(session: &Session, tree: Arc<dyn Tree + Send>, source: Arc<Source>, scope: Option<Scope>) -> Self {
        let absolute = source.absolute_path();
        let is_live = session.user_file.as_ref() == Some(&absolute);
        let scope = scope.unwrap_or(if is_live { Scope::User } else { Scope::of_named(&absolute) });
        let role = if scope == Scope::User && !is_live { Role::Copy } else { Role::InPlace };
        Self { tree, source, scope, role }
    }

    pub fn named(session: &Session, path: &Path, scope: Option<Scope>) -> Result<Self> {
        let context = || format!("cannot read {}", path.display());
        let absolute = session.workspace.absolute(path).with_context(context)?;
        let source = session.read_named(&absolute).with_context(context)?;
        Ok(Self::new(session, session.workspace.locate(&absolute, false).0, source, scope))
    }

    pub fn stdin(session: &Session, name: Option<&PathBuf>, scope: Option<Scope>) -> Result<Self> {
        let bytes = read_limited(io::stdin().lock()).context("cannot read stdin")?;
        let absolute = session.workspace.absolute(name.map_or(Path::new(".pi/settings.json"), |name| name))?;
        let (tree, path) = session.workspace.locate(&absolute, false);
        let source = Source::new(tree.root().clone(), path, bytes);
        Ok(Self::new(session, tree, source, scope))
    }
}
