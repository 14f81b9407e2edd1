//! Runs the built program as a user would. One module for each subject, linked as one test program.

#[cfg(unix)]
mod action;
mod affected;
mod agent_dirs;
mod approval;
mod check;
mod checkouts;
mod config;
mod cost;
mod credentials;
mod examples;
mod formats;
mod guards;
mod guidance;
mod headlines;
#[cfg(unix)]
mod hook;
mod init;
mod launch;
mod limits;
mod log;
mod lsp;
mod manual;
mod masking;
mod model_replace;
mod models_and_mcp;
mod moves;
mod named;
#[cfg(unix)]
mod pages;
mod profile;
mod projects;
mod released;
mod resources;
mod review;
mod saved_forms;
mod schemas;
mod search;
#[cfg(unix)]
mod shared;
mod show;
mod stack_verdicts;
#[cfg(unix)]
mod staged;
mod startup;
mod support;
#[cfg(unix)]
mod versions;
#[cfg(unix)]
mod writing;
