//! pilot-lint checks and mends `.pi/settings.json`. `docs/architecture.md` shows how the modules fit together.

pub mod catalog;
pub mod cli;
pub mod config;
pub mod engine;
pub mod escape;
pub mod finding;
pub mod glob;
pub mod hook;
pub mod json;
pub mod lsp;
pub mod manual;
pub mod mistake;
pub mod parallel;
pub mod policy;
pub mod profile;
pub mod report;
pub mod resources;
pub mod rules;
pub mod scan;
pub mod secrets;
pub mod settings;
pub mod source;
pub mod table;
pub mod text;
pub mod tree;
pub mod words;
