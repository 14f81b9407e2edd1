//! Models and providers: the default model, `enabledModels`, and names that pi's catalog does not have.

pub mod budget_model_prefixed;
pub mod default_model_not_enabled;
pub mod default_model_prefixed;
pub mod default_model_unpaired;
pub mod enabled;
pub mod enabled_model_unmatched;
pub mod lost_on_upgrade;
pub mod mentions;
mod older_pi;
mod repeated_prefix;
pub mod reserve_exceeds_window;
pub mod retired_model;
mod starting;
pub mod thinking_level_unsupported;
pub mod unknown_model;
pub mod unknown_provider;
pub mod uses;
