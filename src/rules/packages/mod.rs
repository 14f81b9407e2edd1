//! Entries of `packages`: their sources, their filters, and packages that are named twice.

mod copies;
pub mod duplicate_package;
pub mod filter_matches_nothing;
pub mod invalid_filter;
pub mod invalid_source;
pub mod package_in_node_modules;
pub mod package_loaded_twice;
pub mod source_taken_for_path;
pub mod sub_path;
