//! Asking the `git` program, with this process's environment.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use gix::bstr::ByteSlice;

pub fn git_command(dir: &Path) -> Command {
    let mut git = Command::new("git");
    // Replacements would show other bytes than get committed, and a file monitor is a program to run.
    git.args(["--no-replace-objects", "-c", "core.fsmonitor=false"]).current_dir(dir).stdin(Stdio::null());
    git
}

/// What git prints. None where it answers "there is none", which is status 1 and no complaint.
pub fn output_of(git: &mut Command) -> Result<Option<Vec<u8>>> {
    let output = git.output().context("cannot run git")?;
    match output.status.code() {
        Some(0) => Ok(Some(output.stdout)),
        Some(1) if output.stderr.is_empty() => Ok(None),
        _ => bail!(describe_failure(&output.stderr)),
    }
}

fn describe_failure(stderr: &[u8]) -> String {
    // In every language, git ends its refusal of another user's repository with this command.
    match stderr.lines().map(ByteSlice::trim).find(|line| line.starts_with(b"git config --global --add safe.directory"))
    {
        Some(command) => format!(
            "git refuses this repository, because another user owns it. If you trust that user, run `{}`",
            command.as_bstr()
        ),
        None => format!("git says: {}", stderr.lines().next().unwrap_or(b"nothing").as_bstr()),
    }
}

pub fn ask_git(dir: &Path, args: &[&str]) -> Result<Option<Vec<u8>>> {
    output_of(git_command(dir).args(args))
}
