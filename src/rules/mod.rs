//! The rules: one rule in each file, and one directory for each subject.

mod context;
mod findings;
mod job;
mod monitors;
mod neighbors;
mod pi_version;
mod rule;
mod stack_version;
mod startup;

pub mod assignments;
pub mod changes;
pub mod fields;
pub mod keys;
pub mod mcp;
pub mod models;
pub mod packages;
pub mod paths;
pub mod policy;
pub mod prices;
pub mod providers;
pub mod repository;
pub mod reserved;
pub mod resources;
pub mod secrets;
pub mod syntax;
pub mod team;
pub mod values;

pub use context::Context;
pub use findings::{Findings, MAX_FINDING_BYTES, MAX_FINDINGS};
pub use job::{Job, Options, UserLayer};
pub use pi_version::{PiVersion, PiVersions};
pub use rule::{Change, Check, ConfigContext, ListedDir, Rule};
pub use stack_version::StackVersion;

use crate::kind::FileKind;

/// Every rule, sorted by id. A test fails if a rule file is missing from this list.
pub static ALL: &[&Rule] = &[
    &team::allowed_models::RULE,
    &team::allowed_providers::RULE,
    &fields::bare_variable_name::RULE,
    &policy::budget_bypassed::RULE,
    &models::budget_model_prefixed::RULE,
    &policy::budget_never_counts::RULE,
    &policy::budget_rounds_to_zero::RULE,
    &policy::budget_without_quota::RULE,
    &providers::built_in_model_replaced::RULE,
    &syntax::byte_order_mark::RULE,
    &paths::cannot_load::RULE,
    &policy::cap_optional::RULE,
    &reserved::config_outside_namespace::RULE,
    &repository::cost_raised::RULE,
    &secrets::credential_tracked::RULE,
    &policy::default_cost_refused::RULE,
    &policy::default_model_gated::RULE,
    &models::default_model_not_enabled::RULE,
    &models::default_model_prefixed::RULE,
    &policy::default_model_refused::RULE,
    &models::default_model_unpaired::RULE,
    &syntax::duplicate_key::RULE,
    &providers::duplicate_model::RULE,
    &packages::duplicate_package::RULE,
    &models::enabled_model_unmatched::RULE,
    &paths::escape_in_path::RULE,
    &team::expired_ignore::RULE,
    &policy::extension_filtered_out::RULE,
    &repository::file_not_read::RULE,
    &packages::filter_matches_nothing::RULE,
    &policy::gate_not_released::RULE,
    &policy::gate_without_models::RULE,
    &repository::guard_loosened::RULE,
    &policy::guard_not_enabled::RULE,
    &fields::ignored_field::RULE,
    &resources::index_hides_extensions::RULE,
    &values::invalid_choice::RULE,
    &fields::invalid_field::RULE,
    &packages::invalid_filter::RULE,
    &syntax::invalid_json::RULE,
    &packages::invalid_source::RULE,
    &keys::key_too_new::RULE,
    &keys::legacy_skills::RULE,
    &repository::link_not_followed::RULE,
    &reserved::list_expected::RULE,
    &models::lost_on_upgrade::RULE,
    &paths::machine_specific_path::RULE,
    &team::max_thinking::RULE,
    &paths::missing_path::RULE,
    &providers::misspelled_provider::RULE,
    &reserved::model_not_full::RULE,
    &providers::models_file_unread::RULE,
    &policy::monitor_drift::RULE,
    &keys::name_not_lower_case::RULE,
    &repository::new_remote_code::RULE,
    &policy::not_a_provider::RULE,
    &resources::not_an_extension::RULE,
    &values::out_of_range::RULE,
    &providers::override_unmatched::RULE,
    &packages::package_in_node_modules::RULE,
    &packages::package_loaded_twice::RULE,
    &team::package_unpinned::RULE,
    &paths::path_from_root::RULE,
    &paths::path_leaves_repository::RULE,
    &paths::pattern_for_user_files::RULE,
    &paths::pattern_matches_nothing::RULE,
    &team::profile_drift::RULE,
    &team::profile_without_settings::RULE,
    &keys::prototype_key::RULE,
    &policy::provider_block_without_budgets::RULE,
    &providers::provider_dropped::RULE,
    &policy::provider_without_budget::RULE,
    &policy::refuses_every_launch::RULE,
    &keys::removed_key::RULE,
    &keys::renamed_key::RULE,
    &policy::required_roles_inactive::RULE,
    &models::reserve_exceeds_window::RULE,
    &models::retired_model::RULE,
    &policy::role_models_not_enough::RULE,
    &syntax::root_not_object::RULE,
    &repository::runtime_state_tracked::RULE,
    &team::schema_violation::RULE,
    &policy::scout_trigger_idle::RULE,
    &resources::script_not_discovered::RULE,
    &secrets::secret::RULE,
    &mcp::server_dropped::RULE,
    &mcp::server_left_on::RULE,
    &resources::skill_file_case::RULE,
    &packages::source_taken_for_path::RULE,
    &policy::stack_key_renamed::RULE,
    &policy::stack_key_too_new::RULE,
    &policy::stack_key_unread::RULE,
    &keys::state_in_project::RULE,
    &models::thinking_level_unsupported::RULE,
    &paths::unexpanded_variable::RULE,
    &providers::unknown_api::RULE,
    &keys::unknown_key::RULE,
    &models::unknown_model::RULE,
    &values::unknown_name::RULE,
    &models::unknown_provider::RULE,
    &team::unused_ignore::RULE,
    &policy::value_overridden::RULE,
    &fields::variable_kept_as_text::RULE,
    &keys::wrong_scope::RULE,
    &values::wrong_type::RULE,
];

pub fn for_kind(kind: FileKind) -> impl Iterator<Item = &'static Rule> {
    ALL.iter().copied().filter(move |rule| rule.runs_on(kind))
}

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

mod prelude {
    pub use super::{Change, Check, ConfigContext, Context, Findings, Job, ListedDir, Rule};
    pub use crate::finding::{Fix, Location, Safety, Severity};
    pub use crate::json::{Document, Kind, NewValue, Patch, Value};
    pub use crate::kind::FileKind;
    pub use crate::pi::settings::Scope;
    pub use crate::schema::Key;
    pub use crate::words::{all_of, code, either, quoted};
}
