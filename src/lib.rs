//! pilot-lint checks and mends `.pi/settings.json`. `docs/architecture.md` shows how the modules fit together.

pub mod cli;
pub mod config;
mod config_error;
pub mod engine;
mod escape;
pub mod finding;
mod glob;
mod hook;
pub mod json;
mod lsp;
pub mod manual;
mod parallel;
pub mod pi;
mod report;
pub mod rules;
pub mod schema;
mod secrets;
pub mod source;
pub mod stack;
mod table;
#[cfg(test)]
mod tests;
pub mod text;
pub mod tree;
mod words;
