//! Writing a file back: under pi's lock, only if it is unchanged, and so that it is always wholly old or wholly new.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// pi takes a lock of this age for one that its holder left behind.
const STALE_AFTER: Duration = Duration::from_secs(10);
const LOCK_TRIES: usize = 25;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("it changed while pilot-lint was at work, so it was left alone; run the command again")]
    Changed,
    #[error("pi holds its lock, so it was left alone; run the command again, or remove {} if pi is not running", .0.display())]
    Locked(PathBuf),
    #[error("it is read-only, so it was left alone; make it writable and run the command again")]
    ReadOnly,
    #[error(
        "{0}; it is unchanged. Check that its directory is writable and the disk has room, and run the command again"
    )]
    Failed(#[from] io::Error),
}

/// Replaces the bytes `before` at `path` with `after`. With no `before`, makes the file and its directory.
pub fn write_back(path: &Path, before: Option<&[u8]>, after: &[u8]) -> Result<(), WriteError> {
    // The new file takes the place of a link's target, so that the link stays.
    let target = if before.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let dir = target.parent().unwrap_or(&target);
    fs::create_dir_all(dir)?;

    // All slow work comes before the lock: pi waits a fifth of a second for it, then runs without its settings.
    let mut builder = tempfile::Builder::new();
    let mut draft = builder.prefix(".pilot-lint-").make_in(dir, |draft| fs::File::create_new(draft))?;
    if before.is_some() {
        take_over_attributes(draft.as_file(), &fs::metadata(&target)?)?;
    }
    draft.as_file_mut().write_all(after)?;
    draft.as_file().sync_all()?;

    let _lock = Lock::take(path)?;
    let Some(before) = before else {
        return match draft.persist_noclobber(&target) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Err(WriteError::Changed),
            result => Ok(result.map(drop).map_err(io::Error::from)?),
        };
    };
    if fs::read(&target)? != before {
        return Err(WriteError::Changed);
    }
    Ok(draft.persist(&target).map(drop).map_err(io::Error::from)?)
}

fn take_over_attributes(draft: &fs::File, old: &fs::Metadata) -> Result<(), WriteError> {
    if old.permissions().readonly() {
        return Err(WriteError::ReadOnly);
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; for anyone else it becomes theirs, as with any editor.
        _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    }
    Ok(draft.set_permissions(old.permissions())?)
}

/// pi's lock: a directory beside the file, named after it.
struct Lock(PathBuf);

impl Lock {
    fn take(file: &Path) -> Result<Self, WriteError> {
        let dir = file.with_added_extension("lock");
        for _ in 0..LOCK_TRIES {
            match fs::create_dir(&dir) {
                Ok(()) => return Ok(Self(dir)),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
                Err(_) if is_stale(&dir) && fs::remove_dir(&dir).is_ok() => {}
                Err(_) => std::thread::sleep(LOCK_PAUSE),
            }
        }
        Err(WriteError::Locked(dir))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock that stays goes stale, and the next taker removes it.
        _ = fs::remove_dir(&self.0);
    }
}

fn is_stale(lock: &Path) -> bool {
    let touched = fs::symlink_metadata(lock).and_then(|metadata| metadata.modified());
    touched.is_ok_and(|touched| touched.elapsed().is_ok_and(|age| age > STALE_AFTER))
}
