//! What git holds beside the settings, and what a change does to them.

pub mod cost_raised;
pub mod file_not_read;
pub mod guard_loosened;
pub mod link_not_followed;
pub mod new_remote_code;
pub mod runtime_state_tracked;
