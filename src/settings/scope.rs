//! The two kinds of settings file, and how each is known by its path.

use std::path::Path;

use crate::tree::is_named;

pub const FILE_NAME: &str = "settings.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scope {
    /// A project's .pi/settings.json
    Project,
    /// A user's ~/.pi/agent/settings.json
    User,
}

impl Scope {
    /// The scope of a path that a search picks up. Dotfiles repositories spell `.pi` in three ways.
    pub fn of_found(path: &Path) -> Option<Self> {
        let mut names = path.iter().rev().map(|name| name.as_encoded_bytes());
        names.next().filter(|name| *name == FILE_NAME.as_bytes())?;
        match (names.next()?, names.next()) {
            (b".pi", _) => Some(Self::Project),
            (b"agent", Some(b".pi" | b"dot_pi" | b"pi")) => Some(Self::User),
            _ => None,
        }
    }

    /// The scope of a path that the user names.
    pub fn of_named(path: &Path) -> Self {
        let is_users = is_named(path, FILE_NAME) && path.parent().is_some_and(|folder| is_named(folder, "agent"));
        if is_users { Self::User } else { Self::Project }
    }
}
