//! Gives a new file on Windows the owner and the access control list of the file that it will replace.
//!
//! Windows has `ReplaceFile` for this, but that call leaves no file at the path for a moment, and it copies the list
//! only after the new text was stored under the directory's.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use windows_permissions::constants::SeObjectType::SE_FILE_OBJECT;
use windows_permissions::constants::SecurityInformation;
use windows_permissions::wrappers::{
    ConvertSecurityDescriptorToStringSecurityDescriptor, GetNamedSecurityInfo, SetNamedSecurityInfo,
};
use windows_permissions::{LocalBox, SecurityDescriptor};

use super::WriteError;

const DELETE: u32 = 0x1_0000;
const FILE_SHARE_DELETE: u32 = 4;
const FILE_ATTRIBUTE_ENCRYPTED: u32 = 0x4000;
const ERROR_INVALID_FUNCTION: i32 = 1;
const ERROR_NOT_SUPPORTED: i32 = 50;

/// With the list of a file that this user may not delete, the draft could be neither renamed nor removed.
pub fn check_deletable(path: &Path) -> Result<(), WriteError> {
    match File::options().access_mode(DELETE).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(WriteError::InUse),
        _ => Ok(()),
    }
}

/// Creates a file that nobody else can read while it is open. It is encrypted if the `original` is.
pub fn create_private(path: &Path, original: &Path) -> io::Result<File> {
    let encryption = fs::metadata(original)?.file_attributes() & FILE_ATTRIBUTE_ENCRYPTED;
    File::options().share_mode(FILE_SHARE_DELETE).attributes(encryption).write(true).create_new(true).open(path)
}

pub fn copy_security(original: &Path, draft: &Path) -> Result<(), WriteError> {
    let wanted = match read_security(original) {
        // This file system has no access control lists.
        Err(error) if matches!(error.raw_os_error(), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED)) => {
            return Ok(());
        }
        wanted => wanted?,
    };
    // The list comes last, because it may take away the right to change the owner.
    copy_owner(&wanted, draft).map_err(|error| WriteError::CannotKeep { what: "owner".into(), error })?;
    copy_access_list(&wanted, draft)
        .map_err(|error| WriteError::CannotKeep { what: "access control list".into(), error })
}

fn read_security(path: &Path) -> io::Result<LocalBox<SecurityDescriptor>> {
    GetNamedSecurityInfo(path, SE_FILE_OBJECT, SecurityInformation::Owner | SecurityInformation::Dacl)
}

fn copy_owner(original: &SecurityDescriptor, draft: &Path) -> io::Result<()> {
    if read_security(draft)?.owner() == original.owner() {
        return Ok(());
    }
    SetNamedSecurityInfo(draft, SE_FILE_OBJECT, SecurityInformation::Owner, original.owner(), None, None, None)
}

fn copy_access_list(original: &SecurityDescriptor, draft: &Path) -> io::Result<()> {
    let wanted = AccessList::new(original)?;
    // Most files have only what they inherit, and setting a list needs a right that writing does not.
    if AccessList::read(draft)? == wanted {
        return Ok(());
    }
    // `dacl` panics if there is no list.
    let list = if wanted.is_absent { None } else { original.dacl() };
    let set = |inheritance| {
        SetNamedSecurityInfo(draft, SE_FILE_OBJECT, SecurityInformation::Dacl | inheritance, None, None, list, None)
    };
    if !wanted.is_protected {
        set(SecurityInformation::UnprotectedDacl)?;
        if AccessList::read(draft)? == wanted {
            return Ok(());
        }
        // A file that was moved here has the entries of its old directory, and must not gain those of this one.
    }
    set(SecurityInformation::ProtectedDacl)?;
    // A file system that only imitates these lists may accept one and store another.
    if AccessList::read(draft)?.entries != wanted.entries {
        return Err(io::Error::other("the file system changed the list"));
    }
    Ok(())
}

/// An access control list, in a form that can be compared.
#[derive(Debug, PartialEq)]
struct AccessList {
    /// The file inherits no entries from its directory.
    is_protected: bool,
    /// Everyone may use a file without a list, and nobody may use one with an empty list.
    is_absent: bool,
    entries: String,
}

impl AccessList {
    fn read(path: &Path) -> io::Result<Self> {
        Self::new(&*read_security(path)?)
    }

    /// Windows writes a list as `D:`, its flags, and then each entry in parentheses.
    fn new(security: &SecurityDescriptor) -> io::Result<Self> {
        let text = ConvertSecurityDescriptorToStringSecurityDescriptor(security, SecurityInformation::Dacl)?;
        let text = text.to_string_lossy();
        let (flags, entries) = text.split_at(text.find('(').unwrap_or(text.len()));
        Ok(Self {
            is_protected: flags.contains('P'),
            is_absent: flags.contains("NO_ACCESS_CONTROL"),
            // `ID` marks an inherited entry, which allows the same as one without that mark.
            entries: entries.replace("ID;", ";"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::write::write_back;

    fn list(text: &str) -> AccessList {
        AccessList::new(&text.parse::<LocalBox<SecurityDescriptor>>().unwrap()).unwrap()
    }

    #[test]
    fn lists_differ_by_their_entries_and_by_whether_they_inherit() {
        assert_eq!(list("D:AI(A;ID;FA;;;SY)"), list("O:BAD:(A;;FA;;;SY)"));
        assert_ne!(list("D:(A;;FA;;;SY)"), list("D:(A;;FA;;;SY)(A;;FR;;;WD)"));
        assert!(list("D:PAI(A;;FA;;;SY)").is_protected);
        assert!(!list("D:AI(A;;FA;;;PU)").is_protected);
        assert!(!list("D:").is_absent);
    }

    #[test]
    fn a_draft_cannot_be_read_before_it_is_closed() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("draft");
        let draft = create_private(&path, dir.path()).unwrap();
        assert!(fs::read(&path).is_err());
        drop(draft);
        assert!(fs::read(&path).is_ok());
    }

    #[test]
    fn a_write_keeps_a_list_that_was_set_on_the_file_alone() {
        let open_to_all: LocalBox<SecurityDescriptor> = "D:(A;;FA;;;WD)".parse().unwrap();
        for inheritance in [SecurityInformation::ProtectedDacl, SecurityInformation::UnprotectedDacl] {
            let dir = tempfile::tempdir().unwrap();
            let path = dir.path().join("settings.json");
            fs::write(&path, "old").unwrap();
            let inherited = AccessList::read(&path).unwrap();
            let parts = SecurityInformation::Dacl | inheritance;
            SetNamedSecurityInfo(&path, SE_FILE_OBJECT, parts, None, None, open_to_all.dacl(), None).unwrap();
            let own = AccessList::read(&path).unwrap();
            assert_ne!(own, inherited);

            write_back(&path, Some(b"old"), b"new").unwrap();
            assert_eq!(AccessList::read(&path).unwrap(), own);
        }
    }
}
