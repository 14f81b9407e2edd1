//! pilot-lint checks and mends `.pi/settings.json`. `docs/architecture.md` shows how the modules fit together.

pub mod catalog;
pub mod cli;
pub mod config;
pub mod engine;
mod escape;
pub mod finding;
mod glob;
mod hook;
pub mod json;
mod lsp;
pub mod manual;
mod mistake;
mod parallel;
pub mod policy;
pub mod profile;
mod report;
mod resources;
pub mod rules;
mod scan;
mod secrets;
pub mod settings;
pub mod source;
mod table;
pub mod text;
pub mod tree;
mod words;
