//! Runs the built program as a user would. One module for each subject, linked as one test program.

mod check;
mod examples;
mod formats;
mod limits;
mod lsp;
mod manual;
mod saved_forms;
mod search;
mod support;
#[cfg(unix)]
mod writing;
