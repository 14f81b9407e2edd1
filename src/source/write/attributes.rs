//! Makes sure that replacing a file changes only its content, and not who may read or write it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::NamedTempFile;

use super::WriteError;
#[cfg(windows)]
use super::windows;
#[cfg(windows)]
pub use super::windows::create_private;

/// A rename needs only the directory's permission, so the file's own must be checked separately.
pub fn check_replaceable(path: &Path) -> Result<(), WriteError> {
    let file = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(WriteError::ReadOnly),
        file => file?,
    };
    // Root may open any file for writing.
    if file.metadata()?.permissions().readonly() {
        return Err(WriteError::ReadOnly);
    }
    if hard_link_count(&file)? > 1 {
        return Err(WriteError::HardLinked);
    }
    #[cfg(windows)]
    windows::check_deletable(path)?;
    Ok(())
}

#[cfg(unix)]
fn hard_link_count(file: &File) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?))
}

#[cfg(windows)]
fn hard_link_count(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}

/// Creates a file that no other user can open before it has its final permissions.
#[cfg(unix)]
pub fn create_private(path: &Path, _original: &Path) -> io::Result<File> {
    std::os::unix::fs::OpenOptionsExt::mode(&mut File::options(), 0o600).write(true).create_new(true).open(path)
}

/// Gives the empty `draft` the owner, group, access control list, extended attributes and mode of `original`.
/// On Windows, these are the owner, the access control list, and attributes such as "hidden".
pub fn copy(original: &Path, draft: &NamedTempFile) -> Result<(), WriteError> {
    let metadata = fs::metadata(original)?;
    #[cfg(unix)]
    {
        unix::copy_owner(&metadata, draft.as_file())?;
        if cfg!(target_os = "macos") {
            // macOS does not list the access control list as an extended attribute, but its copy call keeps both.
            fs::copy(original, draft.path())?;
            draft.as_file().set_len(0)?;
        } else {
            unix::copy_extended_attributes(original, draft.path())?;
        }
    }
    #[cfg(windows)]
    windows::copy_security(original, draft.path())?;
    Ok(draft.as_file().set_permissions(metadata.permissions())?)
}

#[cfg(unix)]
mod unix {
    use std::ffi::{OsStr, OsString};
    use std::fs::{File, Metadata};
    use std::io::{self, ErrorKind};
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    use super::WriteError;

    /// The kernel computes these from a file's content, so they must not be copied.
    const CHECKSUMS: [&str; 2] = ["security.ima", "security.evm"];

    pub fn copy_owner(original: &Metadata, draft: &File) -> Result<(), WriteError> {
        let current = draft.metadata()?;
        if (current.uid(), current.gid()) == (original.uid(), original.gid()) {
            return Ok(());
        }
        fchown(draft, Some(original.uid()), Some(original.gid()))
            .map_err(|error| WriteError::CannotKeep { what: "owner and group".into(), error })
    }

    /// On Linux, these include the access control list. One that the draft inherited from its directory is removed.
    pub fn copy_extended_attributes(original: &Path, draft: &Path) -> Result<(), WriteError> {
        for name in [names(original)?, names(draft)?].concat() {
            copy_extended_attribute(original, draft, &name)
                .map_err(|error| WriteError::CannotKeep { what: format!("attribute {}", name.display()), error })?;
        }
        Ok(())
    }

    fn copy_extended_attribute(original: &Path, draft: &Path, name: &OsStr) -> io::Result<()> {
        let wanted = xattr::get(original, name)?;
        // Setting a security label may need a privilege, even when its value stays the same.
        if wanted == xattr::get(draft, name)? {
            return Ok(());
        }
        match wanted {
            Some(value) => xattr::set(draft, name, &value),
            None => xattr::remove(draft, name),
        }
    }

    fn names(path: &Path) -> io::Result<Vec<OsString>> {
        match xattr::list(path) {
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(Vec::new()),
            names => Ok(names?.filter(|name| !CHECKSUMS.iter().any(|checksum| name == checksum)).collect()),
        }
    }
}
