//! Credentials that must not be committed.

pub mod credential_tracked;
pub mod secret;
