//! What gix would do with git's config, for the parts in which a path may start with `~name`.
//!
//! gix asks the C library for that user's home directory. For a user who is not in `/etc/passwd`, glibc then loads
//! plug-ins, and those crash a statically linked program. gix has no option for this, so git is asked in its place.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::config::file::{includes, init};
use gix::config::path::interpolate;
use gix::config::section::is_trusted;
use gix::open::Options;
use gix::sec::Trust;

use super::program::{git_command, output_of};

/// Keeps gix from reading `include` and `safe.directory` when it opens the repository that holds `dir`.
pub fn without_user_lookups(mut options: Options, dir: &Path, by_owner: Trust) -> Options {
    options.permissions.config.includes = false;
    match by_owner {
        Trust::Full => options,
        Trust::Reduced => options.with_enforced_trust(trust_of_git(dir)),
    }
}

/// Git works in another user's repository only if `safe.directory` lists it, or if `GIT_DIR` names it.
fn trust_of_git(dir: &Path) -> Trust {
    let answer = output_of(git_command(dir).env_remove("GIT_DIR").args(["rev-parse", "--git-dir"]));
    if matches!(answer, Ok(Some(_))) { Trust::Full } else { Trust::Reduced }
}

/// The path that `key` has in the config, or in a file that the config includes.
pub fn path_at(repository: &gix::Repository, key: &'static str) -> Option<PathBuf> {
    let home = gix::path::env::home_dir();
    let context =
        interpolate::Context { git_install_dir: None, home_dir: home.as_deref(), home_for_user: Some(home_for_user) };
    let snapshot = repository.config_snapshot();
    let value = with_includes(snapshot.plumbing(), repository, context).path_filter(key, is_trusted)?;
    let is_optional = value.is_optional;
    value.interpolate(context).ok().filter(|path| !is_optional || path.exists())
}

fn with_includes<'a>(
    config: &'a gix::config::File,
    repository: &gix::Repository,
    interpolate: interpolate::Context,
) -> Cow<'a, gix::config::File> {
    if ["include", "includeIf"].into_iter().all(|name| config.sections_by_name(name).is_none()) {
        return Cow::Borrowed(config);
    }
    let branch = repository.head_name().ok().flatten();
    let conditions = includes::conditional::Context {
        git_dir: Some(repository.git_dir()),
        branch_name: branch.as_ref().map(|name| name.as_ref()),
    };
    let options = init::Options { includes: includes::Options::follow(interpolate, conditions), ..Default::default() };
    let mut config = config.clone();
    if let Err(error) = config.resolve_includes(options) {
        log::debug!("git: not all the files that its config includes were read: {error}");
    }
    Cow::Owned(config)
}

fn home_for_user(name: &str) -> Option<PathBuf> {
    let args = ["config", "--file=-", "--type=path", "--default", &format!("~{name}"), "--get", "unset.key"];
    let answer = output_of(git_command(Path::new(".")).args(args)).ok()??;
    Some(answer.trim_end_with(|c| c == '\n').to_path().ok()?.into())
}
