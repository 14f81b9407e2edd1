//! Rules about how pi-stack's settings work together: refused launches, guards that are off, and renamed keys.

mod reporting;

pub mod budget_bypassed;
pub mod budget_never_counts;
pub mod budget_rounds_to_zero;
pub mod budget_without_quota;
pub mod cap_optional;
pub mod default_cost_refused;
pub mod default_model_gated;
pub mod default_model_refused;
pub mod extension_filtered_out;
pub mod gate_not_released;
pub mod gate_without_models;
pub mod guard_not_enabled;
pub mod monitor_drift;
pub mod not_a_provider;
pub mod provider_block_without_budgets;
pub mod provider_without_budget;
pub mod refuses_every_launch;
pub mod required_roles_inactive;
pub mod role_models_not_enough;
pub mod scout_trigger_idle;
pub mod stack_key_renamed;
pub mod stack_key_too_new;
pub mod stack_key_unread;
pub mod value_overridden;
