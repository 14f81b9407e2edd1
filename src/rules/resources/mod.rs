//! The scripts and skills that pi finds through the settings or by itself.

pub mod index_hides_extensions;
pub mod not_an_extension;
mod own;
pub mod script_not_discovered;
pub mod skill_file_case;

pub use own::OwnResources;
