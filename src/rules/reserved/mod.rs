//! Rules on reserved keys: pi's lists must be lists, pi-stack's config goes under `piStack`, and models need full names.

pub mod config_outside_namespace;
pub mod list_expected;
pub mod model_not_full;
pub mod moves;
