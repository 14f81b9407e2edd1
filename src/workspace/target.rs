//! One file of a run: where it is, why it is checked, and how it is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workspace;
use crate::config::Config;
use crate::kind::FileKind;
use crate::pi::dirs::PiDir;
use crate::pi::settings::Scope;
use crate::rules::Job;
use crate::text::Source;
use crate::tree::{PathKind, ReadError, Tree, dir_of};

/// A file to check, which has not been read yet.
#[derive(Clone)]
pub struct Target {
    pub tree: Arc<dyn Tree>,
    /// The path inside `tree`.
    pub path: PathBuf,
    pub origin: TargetOrigin,
    /// What pi uses the file's directory for, where that is already known.
    dir: Option<PiDir>,
    /// The text that stands in for the file.
    input: Option<Arc<Source>>,
    /// The other projects that get this same file through links.
    pub sharers: Vec<Target>,
}

/// Why a file is checked. If one file has several origins, the earliest in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetOrigin {
    /// The caller gave its text: it is stdin, or an editor's buffer.
    Input,
    /// The user named it, so it must exist, and its links may lead anywhere.
    Named,
    /// The user named it with `--staged`. It is read like an expected file.
    NamedInIndex,
    /// It is this machine's user file, which `--with-user` brings in.
    UserLayer,
    /// A search saw a regular file here.
    Listed,
    /// pi would look here. There may be nothing, or a link that must not be followed.
    Expected,
}

impl TargetOrigin {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Input => "its text was given",
            Self::Named | Self::NamedInIndex => "it was named",
            Self::UserLayer => "--with-user brings it in",
            Self::Listed => "the search found it",
            Self::Expected => "pi would look there",
        }
    }
}

impl Target {
    pub fn in_tree(tree: Arc<dyn Tree>, path: &Path, origin: TargetOrigin) -> Self {
        // Git writes `/` everywhere, and this gives each path the platform's own separator.
        Self { tree, path: path.components().collect(), origin, dir: None, input: None, sharers: Vec::new() }
    }

    pub fn on_disk(workspace: &Workspace, absolute: &Path, origin: TargetOrigin) -> Self {
        let (tree, path) = workspace.repositories.locate(absolute);
        Self::in_tree(tree, &path, origin)
    }

    pub fn with_dir(self, dir: impl Into<Option<PiDir>>) -> Self {
        Self { dir: dir.into(), ..self }
    }

    pub fn with_input(self, bytes: &[u8]) -> Self {
        Self { input: Some(self.source_with(bytes)), ..self }
    }

    pub fn absolute_path(&self) -> PathBuf {
        self.tree.root().join(&self.path)
    }

    /// The path as the user would type it here.
    pub fn display_path(&self, workspace: &Workspace) -> String {
        workspace.display_path(&self.absolute_path())
    }

    pub fn was_found(&self) -> bool {
        matches!(self.origin, TargetOrigin::Listed | TargetOrigin::Expected)
    }

    /// A file that the user names is taken for settings, whatever it is called.
    pub fn kind(&self) -> FileKind {
        match FileKind::from_path(&self.path) {
            Some(kind) if kind.checked_with() == kind && kind != FileKind::Config => kind,
            _ => FileKind::Settings,
        }
    }

    /// None where an expected file is not there, or is behind a link that cannot be followed.
    pub fn read(&self) -> Result<Option<Arc<Source>>, ReadError> {
        let tree: &dyn Tree = &*self.tree;
        let bytes = match self.origin {
            TargetOrigin::Input => return Ok(self.input.clone()),
            TargetOrigin::Named | TargetOrigin::UserLayer | TargetOrigin::Listed => tree.content(&self.path)?,
            TargetOrigin::Expected | TargetOrigin::NamedInIndex => match tree.resolve(&self.path) {
                (real, PathKind::File) => tree.resolved_content(&self.path, &real)?,
                (_, PathKind::Dir) => return Err(ReadError::Dir),
                (_, PathKind::Special) => return Err(ReadError::Special),
                _ => return Ok(None),
            },
        };
        Ok(Some(self.source_with(bytes)))
    }

    /// The file as it would be if it held these bytes.
    pub fn source_with(&self, bytes: impl Into<Vec<u8>>) -> Arc<Source> {
        Source::new(self.tree.root(), &self.path, bytes)
    }

    /// What pi uses the file's directory for. None if it is not one of pi's.
    pub fn pi_dir(&self, workspace: &Workspace) -> Option<PiDir> {
        let by_content = self.dir.or_else(|| workspace.pi_dir(&*self.tree, dir_of(&self.path)));
        match by_content {
            _ if !self.is_live(workspace) => by_content,
            Some(PiDir::Project | PiDir::ProjectAndAgent) if self.origin != TargetOrigin::UserLayer => {
                Some(PiDir::ProjectAndAgent)
            }
            _ => Some(PiDir::Agent),
        }
    }

    /// `scope` is the one that the user chose, if any.
    pub fn job<'a>(&'a self, workspace: &'a Workspace, config: &'a Config, scope: Option<Scope>) -> Job<'a> {
        let (kind, parent) = (self.kind(), dir_of(&self.path));
        let dir = match scope {
            Some(chosen) if self.origin != TargetOrigin::UserLayer => chosen.into(),
            _ if kind == FileKind::Markdown => PiDir::Project,
            _ if let Some(dir) = self.pi_dir(workspace) => dir,
            _ if parent.ends_with("agent") || kind == FileKind::Models => PiDir::Agent,
            _ => PiDir::Project,
        };
        let is_in_place = match dir {
            _ if kind == FileKind::Markdown => false,
            PiDir::Agent => self.is_live(workspace),
            // chezmoi and stow install `dot_pi` and its like under another name.
            _ => scope.is_some() || PiDir::from_path(parent).is_none() || parent.ends_with(".pi"),
        };
        let (tree, options) = (&*self.tree, &workspace.options);
        Job { tree, config, options, kind, scope: dir.scope(), is_agent_dir: dir != PiDir::Project, is_in_place }
    }

    /// Whether it is in the agent directory that pi uses on this machine.
    fn is_live(&self, workspace: &Workspace) -> bool {
        let Some(live_dir) = workspace.user_file.as_deref().map(dir_of) else { return false };
        live_dir.strip_prefix(self.tree.root()).is_ok_and(|live_dir| live_dir == dir_of(&self.path))
            && FileKind::searched(&self.path).is_some()
    }

    /// Where the file really is, if links inside the repository lead to it.
    pub fn link_target(&self) -> Option<PathBuf> {
        let (real, kind) = self.tree.resolve(&self.path);
        (kind == PathKind::File && real != self.path).then(|| self.tree.root().join(real))
    }
}
