//! The two layers of settings.

/// Whose settings a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A project's `.pi/settings.json`.
    Project,
    /// A user's `~/.pi/agent/settings.json`.
    User,
}
