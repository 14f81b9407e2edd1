//! Runs the built program as a user would. One module for each subject, linked as one test program.

mod check;
mod examples;
mod limits;
mod saved_forms;
mod search;
mod support;
#[cfg(unix)]
mod writing;
