//! The two kinds of settings file, and how each is known by its path.

use std::path::Path;

use crate::schema::KeyScope;
use crate::tree::dir_of;

pub const FILE_NAME: &str = "settings.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scope {
    /// A project's .pi/settings.json
    Project,
    /// A user's ~/.pi/agent/settings.json
    User,
}

impl Scope {
    /// The keys that are not read from such a file.
    pub fn unread(self) -> KeyScope {
        if self == Self::Project { KeyScope::User } else { KeyScope::Project }
    }

    /// The scope of a path that a search picks up. Dotfiles repositories spell `.pi` in three ways.
    pub fn from_found_path(path: &Path) -> Option<Self> {
        let mut names = path.iter().rev().map(|name| name.as_encoded_bytes());
        names.next().filter(|name| *name == FILE_NAME.as_bytes())?;
        match (names.next()?, names.next()) {
            (b".pi", _) => Some(Self::Project),
            (b"agent", Some(b".pi" | b"dot_pi" | b"pi")) => Some(Self::User),
            _ => None,
        }
    }

    /// The scope of a path that the user names.
    pub fn from_named_path(path: &Path) -> Self {
        let is_users = path.ends_with(FILE_NAME) && dir_of(path).ends_with("agent");
        if is_users { Self::User } else { Self::Project }
    }
}
