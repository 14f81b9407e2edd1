//! pilot-lint checks and fixes the settings of the pi coding agent and its pi-stack extensions.
//!
//! Make a [`Workspace`], call [`Workspace::check`], and read the [`Report`]. The command line and the language server
//! do the same. All text in a report is [`Masked`], so it holds no secret from the files.
//!
//! ```
//! use pilot_lint::{CheckOptions, Format, Input, Severity, Workspace, WorkspaceOptions};
//!
//! let input = Input { path: ".pi/settings.json".into(), bytes: br#"{"theme": "dark",}"#.to_vec() };
//! let workspace = Workspace::new(&WorkspaceOptions::default())?;
//! let report = workspace.check(&CheckOptions { input: Some(input), ..CheckOptions::default() })?;
//!
//! let first = report.diagnostics().next().expect("the comma is reported");
//! assert_eq!((first.rule(), first.severity()), ("invalid-json", Severity::Error));
//! assert_eq!(first.site().start().column, 17);
//! print!("{}", Format::Human.render(&report, false));
//! # Ok::<(), pilot_lint::Error>(())
//! ```
//!
//! Until version 1.0, a minor release may change this interface. `docs/architecture.md` describes the inside.

#![warn(missing_docs)]

mod cache;
mod cli;
mod config;
mod config_error;
mod engine;
mod escape;
mod finding;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod glob;
mod hook;
mod id;
mod json;
mod kind;
mod line_diff;
mod line_index;
mod lsp;
mod manual;
mod masked;
mod parallel;
mod pi;
mod report;
mod rules;
mod schema;
mod secrets;
mod source;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod view;
mod words;
mod workspace;

pub use cli::run as run_cli;
pub use finding::{Safety, Severity};
pub use masked::Masked;
pub use pi::settings::Scope;
pub use report::Format;
pub use schema::{Generation, Version};
pub use text::Position;
pub use workspace::report::{Diagnostic, DiagnosticFix, Site};
pub use workspace::{Base, CheckOptions, Error, FixMode, FixOptions, Input, Report, Workspace, WorkspaceOptions};
