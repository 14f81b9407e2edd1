//! Rules that enforce a team's own policy from `pilot-lint.toml`.

pub mod allowed_models;
pub mod allowed_providers;
pub mod expired_ignore;
pub mod max_thinking;
pub mod package_unpinned;
pub mod profile_drift;
pub mod profile_without_settings;
mod references;
pub mod schema_violation;
pub mod unused_ignore;
