//! pi's lock on a file: taking it to write, and waiting for it when a read meets a half-saved file.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use serde::de::IgnoredAny;

use crate::tree::ReadError;

/// pi assumes that a lock of this age was left behind by a process that died.
const STALE_AFTER: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_millis(10);
const MAX_LOCK_ATTEMPTS: usize = 50;
const MAX_READ_ATTEMPTS: usize = 200;

/// A file that was written this recently may have been locked while we read it.
const JUST_WRITTEN: Duration = Duration::from_millis(40);

/// The lock is a directory beside the file. pi does not resolve symbolic links to find it.
pub fn path_for(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}

/// A lock that we hold, and release on drop.
pub struct Lock(PathBuf);

impl Lock {
    /// Returns `None` if another process keeps holding the lock.
    pub fn acquire(file: &Path) -> io::Result<Option<Self>> {
        let dir = path_for(file);
        for _ in 0..MAX_LOCK_ATTEMPTS {
            match fs::create_dir(&dir) {
                Ok(()) => return Ok(Some(Self(dir))),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if is_stale(&dir) && fs::remove_dir(&dir).is_ok() => {}
                Err(_) => thread::sleep(RETRY_PAUSE),
            }
        }
        Ok(None)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock that stays becomes stale, and the next process removes it.
        _ = fs::remove_dir(&self.0);
    }
}

fn is_stale(lock: &Path) -> bool {
    let touched = fs::symlink_metadata(lock).and_then(|metadata| metadata.modified());
    touched.is_ok_and(|touched| touched.elapsed().is_ok_and(|age| age > STALE_AFTER))
}

fn is_held(lock: &Path) -> bool {
    fs::symlink_metadata(lock).is_ok() && !is_stale(lock)
}

/// Calls `read` until it gives bytes that are not from the middle of a save. pi saves in place, so for a moment its
/// file is empty or incomplete. Taking the lock would be simpler, but a reader must not write to the directory.
pub fn read_settled(path: &Path, read: impl Fn() -> Result<Vec<u8>, ReadError>) -> Result<Vec<u8>, ReadError> {
    if path.extension().is_none_or(|extension| extension != "json") {
        return read();
    }
    for _ in 0..MAX_READ_ATTEMPTS {
        let bytes = read()?;
        // The lock comes first: if pi released it after our read, the file shows that it was just written.
        if is_complete(&bytes) || !(is_held(&path_for(path)) || may_have_changed(path, &bytes)) {
            return Ok(bytes);
        }
        thread::sleep(RETRY_PAUSE);
    }
    Err(ReadError::Failed(format!(
        "it is incomplete, and pi or another program is still saving it; run the command again, or remove {} if pi is \
         not running",
        path_for(path).display()
    )))
}

fn is_complete(bytes: &[u8]) -> bool {
    // In indented JSON, only the last brace starts a line. So the usual file needs no second parse.
    let text = bytes.trim_ascii_end();
    let is_indented = text.starts_with(b"{\n") || text.starts_with(b"{\r\n");
    (is_indented && memchr::memmem::find(text, b"\n}") == Some(text.len() - 2))
        || serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

fn may_have_changed(path: &Path, bytes: &[u8]) -> bool {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => {
            let is_recent = metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age < JUST_WRITTEN));
            is_recent || metadata.len() != bytes.len() as u64
        }
        // A pipe cannot be read twice.
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    const SAVED: &str = "{\n  \"retry\": {\n    \"enabled\": true\n  }\n}";

    /// Reads a file that starts as `text`, and calls `after_read` with its path and the number of reads so far.
    fn read_with(text: &str, after_read: impl Fn(&Path, usize)) -> (String, usize) {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("settings.json");
        fs::write(&path, text).unwrap();
        let long_ago = std::time::SystemTime::now() - 2 * STALE_AFTER;
        fs::File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();
        let reads = Cell::new(0);
        let bytes = read_settled(&path, || {
            let bytes = fs::read(&path).unwrap();
            reads.set(reads.get() + 1);
            after_read(&path, reads.get());
            Ok(bytes)
        });
        (String::from_utf8(bytes.unwrap()).unwrap(), reads.get())
    }

    #[test]
    fn no_part_of_a_save_looks_complete() {
        assert!((0..SAVED.len()).all(|length| !is_complete(&SAVED.as_bytes()[..length])));
        for old in [SAVED, "{}"] {
            assert!(is_complete(old.as_bytes()));
            assert!(!is_complete(format!("{old}end of a longer file\"\n}}").as_bytes()));
        }
    }

    #[test]
    fn a_read_waits_until_pi_has_saved() {
        let result = read_with("", |path, reads| match reads {
            1 => fs::create_dir(path_for(path)).unwrap(),
            3 => fs::write(path, SAVED).unwrap(),
            _ => {}
        });
        assert_eq!(result, (SAVED.into(), 4));
    }

    #[test]
    fn a_save_that_ends_before_we_look_at_the_lock_is_noticed() {
        assert_eq!(read_with("", |path, _| fs::write(path, SAVED).unwrap()), (SAVED.into(), 2));
    }

    #[test]
    fn a_complete_file_or_one_that_nobody_is_saving_is_read_once() {
        assert_eq!(read_with(SAVED, |path, _| fs::create_dir(path_for(path)).unwrap()), (SAVED.into(), 1));
        for text in ["", "{"] {
            assert_eq!(read_with(text, |_, _| {}), (text.into(), 1));
        }
    }
}
