//! Waits for other programs on Windows, where a file that one of them has open cannot be replaced.
//!
//! Virus scanners and search indexers open each file for a moment after it is saved.

use std::time::Duration;
use std::{io, thread};

use super::WriteError;

const RETRY_PAUSE: Duration = Duration::from_millis(50);
const MAX_ATTEMPTS: usize = 60;

/// A rename over an open file gives this error too, and so does a lock directory that is still being deleted.
const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_LOCK_VIOLATION: i32 = 33;

pub fn retry_while_in_use<T>(mut attempt: impl FnMut() -> Result<T, WriteError>) -> Result<T, WriteError> {
    for _ in 0..MAX_ATTEMPTS {
        match attempt() {
            Err(WriteError::Io(error)) if is_in_use(&error) => thread::sleep(RETRY_PAUSE),
            result => return result,
        }
    }
    Err(WriteError::InUse)
}

fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION))
}
