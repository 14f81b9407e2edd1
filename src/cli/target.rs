//! One file of a run: where it is, how it came in, and how it is read.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::session::Session;
use crate::config::Config;
use crate::pi::settings::Scope;
use crate::rules::{Job, Role};
use crate::source::read_stream;
use crate::text::Source;
use crate::tree::{self, PathKind, ReadError, Tree};

/// A file to lint, not yet read.
pub struct Target {
    pub absolute: PathBuf,
    pub origin: Origin,
    /// The other projects to which links give this same file.
    pub sharers: Vec<Target>,
    /// For a named file, it is looked for just before the read, so that the system fetches the directory only once.
    tree: OnceLock<Arc<dyn Tree + Send>>,
}

/// Those that say more come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Stdin,
    /// On the command line, so it must be there, and its links may lead anywhere.
    Named,
    /// On the command line of `--staged`, and read like an expected one.
    NamedInIndex,
    /// This machine's user file, brought in by `--with-user`.
    UserLayer,
    /// A search saw a regular file.
    Seen,
    /// pi would look here. There may be nothing, or a link that must not be followed.
    Expected,
}

impl Target {
    pub fn on_disk(absolute: PathBuf, origin: Origin) -> Self {
        Self { absolute, origin, sharers: Vec::new(), tree: OnceLock::new() }
    }

    pub fn within(tree: Arc<dyn Tree + Send>, path: &Path, origin: Origin) -> Self {
        let absolute = tree.root().join(path);
        // Targets are compared as text, and git writes `/` everywhere.
        let absolute = if cfg!(windows) { absolute.components().collect() } else { absolute };
        Self { tree: tree.into(), ..Self::on_disk(absolute, origin) }
    }

    pub fn was_found(&self) -> bool {
        matches!(self.origin, Origin::Seen | Origin::Expected)
    }

    /// The tree that holds it, and its path there.
    pub fn locate(&self, session: &Session) -> (&dyn Tree, &Path) {
        let tree = self.tree.get_or_init(|| session.workspace.tree_of(&self.absolute, false));
        (&**tree, tree::path_in(tree.root(), &self.absolute))
    }

    /// None where an expected file is not there, or is behind a link that cannot be followed.
    pub fn read(&self, session: &Session) -> Result<Option<Arc<Source>>, ReadError> {
        let (tree, path) = self.locate(session);
        let bytes = match self.origin {
            Origin::Stdin => read_stream(io::stdin().lock(), 0)?,
            Origin::Named | Origin::UserLayer | Origin::Seen => tree.content(path)?,
            Origin::Expected | Origin::NamedInIndex => match tree.resolve(path) {
                (real, PathKind::File) => tree.resolved_content(path, &real)?,
                (_, PathKind::Dir) => return Err(ReadError::Dir),
                (_, PathKind::Special) => return Err(ReadError::Special),
                _ => return Ok(None),
            },
        };
        Ok(Some(Source::new(tree.root(), path, bytes)))
    }

    /// The file, if it held these bytes.
    pub fn holding(&self, session: &Session, bytes: &[u8]) -> Arc<Source> {
        let (tree, path) = self.locate(session);
        Source::new(tree.root(), path, bytes)
    }

    /// `chosen` is `--scope`.
    pub fn job<'a>(&'a self, session: &'a Session, config: &'a Config, chosen: Option<Scope>) -> Job<'a> {
        let (scope, role) = self.scope_and_role(session, chosen);
        Job { tree: self.locate(session).0, config, options: &session.options, scope, role }
    }

    pub fn scope_and_role(&self, session: &Session, chosen: Option<Scope>) -> (Scope, Role) {
        if matches!(self.absolute.as_os_str().as_encoded_bytes(), [.., b'.', b'm' | b'M', b'd' | b'D']) {
            return (chosen.unwrap_or(Scope::Project), Role::Example);
        }
        let is_live = session.user_file.as_deref().map(Path::as_os_str) == Some(self.absolute.as_os_str());
        let chosen = chosen.filter(|_| self.origin != Origin::UserLayer);
        let scope = chosen.unwrap_or(if is_live { Scope::User } else { Scope::from_named_path(&self.absolute) });
        (scope, if scope == Scope::User && !is_live { Role::Copy } else { Role::InPlace })
    }

    /// Where the file really is, if links inside the repository lead to it.
    pub fn behind_links(&self, session: &Session) -> Option<PathBuf> {
        let (tree, path) = self.locate(session);
        let (real, kind) = tree.resolve(path);
        (kind == PathKind::File && real != path).then(|| tree.root().join(real))
    }
}
