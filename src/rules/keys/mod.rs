//! Keys that the runtime does not read: misspelled, misplaced, renamed, removed, or in the wrong file.

pub mod key_too_new;
pub mod legacy_skills;
pub mod name_not_lower_case;
pub mod prototype_key;
pub mod removed_key;
pub mod renamed_key;
pub mod state_in_project;
pub mod suggestion;
pub mod unknown_key;
pub mod wrong_scope;
