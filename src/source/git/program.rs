//! Asking the `git` program, with this process's environment.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use gix::bstr::ByteSlice;

/// What git prints. None where it answers "there is none", which is status 1 and no complaint.
pub fn ask_git(dir: &Path, args: &[impl AsRef<OsStr>]) -> Result<Option<Vec<u8>>> {
    // Replacements would show other bytes than get committed, and a file monitor is a program to run.
    let output = Command::new("git")
        .args(["--no-replace-objects", "-c", "core.fsmonitor=false"])
        .args(args)
        .current_dir(dir)
        .stdin(Stdio::null())
        .output()
        .context("cannot run git")?;
    match output.status.code() {
        Some(0) => Ok(Some(output.stdout)),
        Some(1) if output.stderr.is_empty() => Ok(None),
        _ => bail!("git says: {}", output.stderr.lines().next().unwrap_or(b"nothing").as_bstr()),
    }
}

/// The filter, such as git-crypt's, whose output git stores in place of a file.
pub fn clean_filter(cwd: &Path, file: &Path) -> Option<String> {
    let args = ["check-attr", "--cached", "-z", "filter", "--"].map(OsStr::new);
    let answer = ask_git(cwd, &[&args[..], &[file.as_os_str()]].concat()).ok()??;
    let name = answer.split_str("\0").nth(2)?.to_str_lossy().into_owned();
    // An attribute does nothing until the filter is configured.
    let is_configured =
        |key| matches!(ask_git(cwd, &["config", "--get", &format!("filter.{name}.{key}")]), Ok(Some(_)));
    ["clean", "process"].into_iter().any(is_configured).then_some(name)
}
