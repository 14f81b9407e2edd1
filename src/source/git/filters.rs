//! Reads files through git's filters, such as those of git-crypt and LFS.
//!
//! The repository only names a filter. Its commands come from the user's git config, and git runs them.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use gix::ObjectId;
use gix::bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use super::program::{ask_git, git_command, output_of};
use super::{Repository, Snapshot};
use crate::text::BOM;
use crate::tree::{self, MAX_FILE_BYTES, PathKind, ReadError, Tree};

const LFS_POINTER: &str = "version https://git-lfs.";

/// The commands in git's config, by a key such as `filter.lfs.smudge`. Each says whether it may be run.
pub type FilterCommands = FxHashMap<String, bool>;

/// One file's filter.
pub struct Filter<'a> {
    pub repository: &'a Arc<Repository>,
    pub name: &'a str,
    pub path: &'a Path,
}

impl Filter<'_> {
    /// What a checkout would make of the blob `id`, which holds `stored`.
    /// The attributes come from the tree `revision`, or else from the work tree.
    pub fn decode(&self, id: ObjectId, stored: Vec<u8>, revision: Option<ObjectId>) -> Result<Vec<u8>, ReadError> {
        let mut git = git_command(&self.repository.root);
        if let Some(tree) = revision {
            git.env("GIT_ATTR_SOURCE", tree.to_string());
        }
        self.smudge(git, id, stored)
    }

    fn smudge(&self, mut git: Command, id: ObjectId, stored: Vec<u8>) -> Result<Vec<u8>, ReadError> {
        let may_run = self.may_run("smudge");
        if may_run == Some(true) {
            git.args(["cat-file", "--filters", "--path", &tree::to_slash(self.path), &id.to_string()]);
            let decoded = output_of(&mut git).map_err(|error| self.failure(&format!("which failed; {error:#}")))?;
            let decoded = decoded.unwrap_or_default();
            if decoded.len() as u64 > MAX_FILE_BYTES {
                return Err(ReadError::TooLarge);
            }
            // Git passes the blob through if a filter that is not `required` fails.
            if decoded.lines().ne(stored.lines()) {
                return Ok(decoded);
            }
        }
        if !is_encoded(self.path, &stored) {
            return Ok(stored);
        }
        Err(self.failure(match may_run {
            Some(true) => "which did not decode it; check that the filter is installed and has its key",
            Some(false) => "which is not run because its command uses a file of the repository",
            None => "and git's config has no command to decode it; set up that filter",
        }))
    }

    /// None if the config has no command for this direction, which is `clean` or `smudge`.
    fn may_run(&self, direction: &str) -> Option<bool> {
        let commands = self.repository.filter_commands.get_or_init(|| read_commands(self.repository));
        ["process", direction].iter().find_map(|key| commands.get(&format!("filter.{}.{key}", self.name)).copied())
    }

    fn failure(&self, reason: &str) -> ReadError {
        ReadError::Failed(format!("git stores it through the filter `{}`, {reason}", self.name))
    }
}

impl Snapshot {
    /// What the file at `path` on the `disk`, which holds `saved`, would be in a revision once it is committed.
    pub fn as_committed(&self, disk: &dyn Tree, path: &Path, saved: Vec<u8>) -> Result<Vec<u8>, ReadError> {
        let repository = &self.repository;
        let attributes = Attributes::new(repository, disk, path);
        let filter = attributes.filter.as_deref().map(|name| Filter { repository, name, path });
        let is_converted = filter.as_ref().and_then(|it| it.may_run("clean")).unwrap_or(attributes.has_encoding);
        if !is_converted {
            return Ok(saved);
        }
        // The blob goes to a directory of its own, so that the repository is not changed.
        let objects = tempfile::tempdir()?;
        let git = || {
            let mut git = git_command(&repository.root);
            git.env("GIT_OBJECT_DIRECTORY", objects.path());
            git
        };
        let (id, stored) = store(git, path).map_err(|error| ReadError::Failed(format!("{error:#}")))?;
        match filter {
            Some(filter) => filter.smudge(git(), id, stored),
            None => Ok(stored),
        }
    }
}

/// Makes a blob of a file as `git add` would, and gives its id and its bytes.
fn store(git: impl Fn() -> Command, path: &Path) -> Result<(ObjectId, Vec<u8>)> {
    let args = ["-c", "core.safecrlf=false", "hash-object", "-w", "--"].map(OsStr::new);
    // The patterns in `.gitattributes` match only a path with `/`.
    let hex = output_of(git().args(args).arg(tree::to_slash_os(path.into())))?.context("git made no blob of it")?;
    let id = ObjectId::from_hex(hex.trim())?;
    let stored = output_of(git().args(["cat-file", "blob", &id.to_string()]))?;
    Ok((id, stored.context("git made no blob of it")?))
}

/// Whether the bytes are a filter's own form, and not the text of the file with or without a mistake in it.
fn is_encoded(path: &Path, stored: &[u8]) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    let first = stored.strip_prefix(BOM).unwrap_or(stored).trim_ascii_start().first();
    let is_other_text = is_json && first.is_some_and(|byte| !b"{[/<".contains(byte));
    is_other_text || stored.contains(&0) || stored.starts_with_str(LFS_POINTER)
}

/// Without git or its index there are no commands, and a file that needs one cannot be read.
fn read_commands(repository: &Arc<Repository>) -> FilterCommands {
    let listing = ask_git(&repository.root, &["config", "-z", "--get-regexp", r"^filter\."]);
    let (Ok(Some(listing)), Ok(index)) = (listing, Snapshot::index(repository)) else {
        return FilterCommands::default();
    };
    let listing = listing.to_str_lossy();
    let entries = listing.split('\0').filter_map(|entry| entry.split_once('\n'));
    entries.map(|(key, command)| (key.into(), !uses_tracked_file(command, &index))).collect()
}

/// A change under review could replace such a file with a program of its own.
fn uses_tracked_file(command: &str, index: &dyn Tree) -> bool {
    let is_tracked = |relative: &str| {
        let path = tree::join(Path::new(""), relative).filter(|path| path.file_name().is_some());
        path.is_some_and(|path| index.kind(&path) != PathKind::Missing)
    };
    // On Windows, a command may name a file with backslashes.
    let command = tree::to_slash(Path::new(command));
    let mut words = command.split(|c: char| c.is_whitespace() || "\"'`;|&()<>=".contains(c));
    // A variable or an absolute path may lead to the work tree, so each ending of a path counts too.
    words.any(|word| is_tracked(word) || word.match_indices('/').any(|(at, _)| is_tracked(&word[at + 1..])))
}
