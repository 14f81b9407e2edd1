//! Entries of `extensions`, `skills`, `prompts`, `themes` and `packages` that pi treats as paths and patterns.

pub mod cannot_load;
pub mod escape_in_path;
pub mod machine_specific_path;
pub mod matching;
pub mod missing_path;
pub mod path_from_root;
pub mod path_leaves_repository;
pub mod pattern_for_user_files;
pub mod pattern_matches_nothing;
mod repoint;
pub mod unexpanded_variable;
