//! Writes a file back: under pi's lock, only if it is unchanged, and so that it is always completely old or new.

mod attributes;
mod retry;
mod signals;
#[cfg(windows)]
mod windows;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::lock::{self, Lock};
use crate::tree::{dir_of, path_in};
use retry::retry_while_in_use;
use signals::DeferredSignals;

/// Why a file was not written. In each case it is unchanged.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("another program changed it while pilot-lint was running; run the command again")]
    Changed,
    #[error("pi holds its lock; run the command again, or remove {} if pi is not running", .0.display())]
    Locked(PathBuf),
    #[error("another program keeps it open, or this user may not replace it; close that program, or edit it by hand")]
    InUse,
    #[error("it is read-only for this user; make it writable and run the command again")]
    ReadOnly,
    #[error("it is a symbolic link to {}, which does not exist; create that file or remove the link", .0.display())]
    DanglingLink(PathBuf),
    #[error(
        "it has other hard links, which would keep the old text; edit it by hand, or use symbolic links in their place"
    )]
    HardLinked,
    #[error("this user cannot keep its {what}: {error}; run the command as the file's owner, or edit it by hand")]
    CannotKeep { what: String, error: io::Error },
    #[error("{0}; check that its directory is writable and the disk has room, and run the command again")]
    Io(io::Error),
}

// `#[from]` would also make the error our source, and it would be printed twice.
impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Replaces the bytes `before` at `path` with `after`. With no `before`, creates the file and its directory.
pub fn write_back(path: &Path, before: Option<&[u8]>, after: &[u8]) -> Result<(), WriteError> {
    let path = std::path::absolute(path)?;
    check_links(&path)?;
    let _signals = DeferredSignals::new()?;
    match before {
        Some(before) => replace(&path, before, after),
        None => create(&path, after),
    }
}

fn replace(path: &Path, before: &[u8], after: &[u8]) -> Result<(), WriteError> {
    // The new file takes the place of a link's target, so that the link stays.
    let target = match fs::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(WriteError::Changed),
        target => target?,
    };
    retry_while_in_use(|| attributes::check_replaceable(&target))?;
    let draft = new_draft(&target, |draft| attributes::create_private(draft, &target))?;
    attributes::copy(&target, &draft)?;
    store(draft.as_file(), after)?;
    // On Windows, pi could not read the new file while we have it open.
    let mut draft = draft.into_temp_path();

    // The lock is released between attempts, so that pi does not have to wait for them.
    retry_while_in_use(|| {
        let _lock = take_lock(path)?;
        if fs::read(&target)? != before {
            return Err(WriteError::Changed);
        }
        Ok(fs::rename(&draft, &target)?)
    })?;
    draft.disable_cleanup(true);
    Ok(())
}

fn create(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    fs::create_dir_all(dir_of(path))?;
    let draft = new_draft(path, |draft| File::create_new(draft))?;
    store(draft.as_file(), bytes)?;

    let _lock = retry_while_in_use(|| take_lock(path))?;
    match draft.persist_noclobber(path).map_err(io::Error::from) {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(WriteError::Changed),
        Err(error) => Err(error.into()),
    }
}

/// Refuses a path that leads through a link to nothing, since the link could make us create a file anywhere.
fn check_links(path: &Path) -> Result<(), WriteError> {
    for part in path.ancestors().take_while(|part| part.try_exists().is_ok_and(|exists| !exists)) {
        if let Ok(target) = fs::read_link(part) {
            return Err(WriteError::DanglingLink(target.join(path_in(part, path)).iter().collect()));
        }
    }
    Ok(())
}

/// A temporary file beside `target`, which is deleted unless it is renamed to `target`.
fn new_draft(target: &Path, create: impl FnMut(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".pilot-lint-").make_in(dir_of(target), create)
}

fn store(mut draft: &File, bytes: &[u8]) -> io::Result<()> {
    draft.write_all(bytes)?;
    draft.sync_all()
}

/// All slow work must come first: pi waits a fifth of a second for its lock, and then runs without its settings.
fn take_lock(path: &Path) -> Result<Lock, WriteError> {
    Lock::acquire(path)?.ok_or_else(|| WriteError::Locked(lock::path_for(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("settings.json");
        assert!(matches!(write_back(&path, Some(b"old"), b"new"), Err(WriteError::Changed)));
        fs::write(&path, "theirs").unwrap();
        for before in [Some(&b"old"[..]), None] {
            assert!(matches!(write_back(&path, before, b"new"), Err(WriteError::Changed)));
            assert_eq!(fs::read(&path).unwrap(), b"theirs");
            assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_to_nothing_is_named_as_such() {
        let dir = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("gone", dir.path().join("link")).unwrap();
        for (path, target) in [("link", "gone"), ("link/settings.json", "gone/settings.json")] {
            let error = write_back(&dir.path().join(path), None, b"{}").unwrap_err().to_string();
            assert!(error.contains(&format!("link to {target}, which does not exist")), "{error}");
        }
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
    }
}
