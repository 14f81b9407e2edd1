//! What must not be committed.

pub mod secret;
