//! A team's own policy, as `pilot-lint.toml` states it.

pub mod allowed_providers;
pub mod expired_ignore;
pub mod package_unpinned;
pub mod profile_drift;
pub mod schema_violation;
pub mod unused_ignore;
