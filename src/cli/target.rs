//! One file of a run: where it is, how it came in, and how it is read.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::session::Session;
use crate::rules::Role;
use crate::settings::Scope;
use crate::source::read_stream;
use crate::text::Source;
use crate::tree::{self, PathKind, ReadError, Tree};

/// A file to lint, not yet read.
pub struct Target {
    pub absolute: PathBuf,
    pub origin: Origin,
    pub sharing: Sharing,
    /// A named file's is looked for just before the file is read, so that the system fetches its folder only once.
    tree: OnceLock<Arc<dyn Tree + Send>>,
}

/// Links can give one file to several projects.
pub enum Sharing {
    /// The run takes the file under this path first, and then under the others here, if any.
    First(Vec<PathBuf>),
    /// The path that came first.
    After(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Stdin,
    /// On the command line, so it must be there, and its links may lead anywhere.
    Named,
    /// This machine's user file, brought in by `--with-user`.
    UserLayer,
    /// A search saw a regular file.
    Seen,
    /// pi would look here. There may be nothing, or a link that must not be followed.
    Expected,
}

impl Target {
    pub fn on_disk(absolute: PathBuf, origin: Origin) -> Self {
        Self { absolute, origin, sharing: Sharing::First(Vec::new()), tree: OnceLock::new() }
    }

    pub fn within(tree: Arc<dyn Tree + Send>, path: &Path, origin: Origin) -> Self {
        let absolute = tree::below(tree.root(), path);
        Self { tree: tree.into(), ..Self::on_disk(absolute, origin) }
    }

    pub fn was_found(&self) -> bool {
        matches!(self.origin, Origin::Seen | Origin::Expected)
    }

    /// The tree that holds it, and its path there.
    pub fn locate(&self, session: &Session) -> (&dyn Tree, &Path) {
        let tree = self.tree.get_or_init(|| session.workspace.tree_of(&self.absolute, false));
        (&**tree, tree::inside(tree.root(), &self.absolute))
    }

    /// None where an expected file is not there, or is behind a link that cannot be followed.
    pub fn read(&self, session: &Session) -> Result<Option<Arc<Source>>, ReadError> {
        let (tree, path) = self.locate(session);
        let bytes = match self.origin {
            Origin::Stdin => read_stream(io::stdin().lock(), 0)?,
            Origin::Named | Origin::UserLayer | Origin::Seen => tree.content(path)?,
            Origin::Expected => match tree.resolve(path) {
                (real, PathKind::File) => tree.content(&real)?,
                (_, PathKind::Folder) => return Err(ReadError::Folder),
                (_, PathKind::Special) => return Err(ReadError::Special),
                _ => return Ok(None),
            },
        };
        Ok(Some(Source::new(tree.root(), path, bytes)))
    }

    /// `chosen` is `--scope`.
    pub fn scope_and_role(&self, session: &Session, chosen: Option<Scope>) -> (Scope, Role) {
        if matches!(self.absolute.as_os_str().as_encoded_bytes(), [.., b'.', b'm' | b'M', b'd' | b'D']) {
            return (chosen.unwrap_or(Scope::Project), Role::Example);
        }
        let is_live = session.user_file.as_deref().map(Path::as_os_str) == Some(self.absolute.as_os_str());
        let chosen = chosen.filter(|_| self.origin != Origin::UserLayer);
        let scope = chosen.unwrap_or(if is_live { Scope::User } else { Scope::of_named(&self.absolute) });
        (scope, if scope == Scope::User && !is_live { Role::Copy } else { Role::InPlace })
    }

    /// By path; of two with one path, the origin that says most comes first.
    pub fn rank(&self) -> impl Ord {
        (self.absolute.as_os_str(), self.origin as u8)
    }

    /// Notes that `later` is the same file.
    pub fn share_with(&mut self, later: &mut Self, session: &Session) {
        later.sharing = Sharing::After(self.locate(session).1.into());
        if let Sharing::First(others) = &mut self.sharing {
            others.push(later.locate(session).1.into());
        }
    }

    /// Where the file really is, if links inside the repository lead to it.
    pub fn behind_links(&self, session: &Session) -> Option<PathBuf> {
        let (tree, path) = (self.origin == Origin::Expected).then(|| self.locate(session))?;
        let (real, kind) = tree.resolve(path);
        (kind == PathKind::File && real != path).then(|| tree.root().join(real))
    }
}
