//! The reserved-key rules: pi's lists are lists, first-party config lives under `piStack`, and models are named in full.

pub mod config_outside_namespace;
pub mod list_expected;
pub mod model_not_full;
pub mod moves;
