//! The releases of pi in a lockfile. These files are large, so we search for pi's name and read only what follows it.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::{PI_PACKAGES, Releases, VersionPin};
use crate::schema::Version;
use crate::tree::{ReadError, Tree};

#[derive(Clone, Copy)]
enum LockFormat {
    Npm,
    Pnpm,
    /// Both yarn 1 and its successors.
    Yarn,
    Bun,
    /// The former lockfile of bun, which we do not read.
    Binary,
}

const FILES: [(&str, LockFormat); 6] = [
    ("package-lock.json", LockFormat::Npm),
    ("npm-shrinkwrap.json", LockFormat::Npm),
    ("pnpm-lock.yaml", LockFormat::Pnpm),
    ("yarn.lock", LockFormat::Yarn),
    ("bun.lock", LockFormat::Bun),
    ("bun.lockb", LockFormat::Binary),
];

/// The version of an entry stands this near to its name. The limit keeps the search linear on any input.
const MAX_ENTRY_BYTES: usize = 1024;

pub struct Lockfile {
    path: PathBuf,
    /// Each copy of pi, by the name of its package. None if the file cannot be read.
    copies: Option<Vec<(&'static str, Version)>>,
}

impl Lockfile {
    pub fn has_name(file_name: &str) -> bool {
        FILES.iter().any(|(name, _)| *name == file_name)
    }

    /// The lockfiles in a directory. One that git ignores differs between machines, so it does not count.
    pub fn all_in(tree: &dyn Tree, dir: &Path) -> Vec<Self> {
        let mut lockfiles = Vec::new();
        let names = tree.list_unsorted(dir);
        for (name, format) in FILES.into_iter().filter(|(wanted, _)| names.iter().any(|name| name == wanted)) {
            let path = dir.join(name);
            let copies = match (tree.read(&path), format) {
                (Err(ReadError::Missing), _) => continue,
                _ if tree.is_ignored(&path) => continue,
                (Err(_), _) | (_, LockFormat::Binary) => None,
                (Ok(source), _) => Some(find_copies(source.bytes(), format)),
            };
            lockfiles.push(Self { path, copies });
        }
        lockfiles
    }

    pub fn is_unreadable(&self) -> bool {
        self.copies.is_none()
    }

    /// Covers the copies that `is_wanted` takes, which gets the name of a package and its version.
    pub fn pin(&self, is_wanted: impl Fn(&str, Version) -> bool) -> Option<VersionPin> {
        let wanted = self.copies.iter().flatten().filter(|(package, version)| is_wanted(package, *version));
        let releases = wanted.map(|(_, version)| Releases::exactly(*version)).reduce(Releases::union)?;
        Some(VersionPin { releases: Some(releases), file: self.path.clone() })
    }
}

fn find_copies(text: &[u8], format: LockFormat) -> Vec<(&'static str, Version)> {
    let mut copies = Vec::new();
    for package in PI_PACKAGES {
        for start in memmem::find_iter(text, package) {
            let end = start + package.len();
            let before = text[start.saturating_sub(MAX_ENTRY_BYTES)..start].rsplit(|&byte| byte == b'\n').next();
            let line_start = &*String::from_utf8_lossy(before.unwrap_or_default());
            let after = String::from_utf8_lossy(&text[end..text.len().min(end + MAX_ENTRY_BYTES)]);
            let version = match format {
                LockFormat::Npm => npm_version(line_start, &after),
                LockFormat::Pnpm => pnpm_version(line_start, &after),
                LockFormat::Yarn => yarn_version(line_start, &after),
                LockFormat::Bun => bun_version(line_start, &after),
                LockFormat::Binary => None,
            };
            copies.extend(version.map(|version| (package, version)));
        }
    }
    copies
}

/// Reads `"node_modules/NAME": {"version": "1.2.3"`. In the first format of the file, the key is the name alone.
fn npm_version(before: &str, after: &str) -> Option<Version> {
    let (_, directory) = before.rsplit_once('"')?;
    // A copy inside another package is not the `pi` that the project runs.
    let is_installed_by_project = directory.is_empty() || directory.matches("node_modules/").count() == 1;
    let entry = after.strip_prefix('"')?.trim_start().strip_prefix(':')?.trim_start().strip_prefix('{')?;
    let (_, version) = entry.split('}').next()?.split_once("\"version\"")?;
    if is_installed_by_project { leading_version(version) } else { None }
}

/// Reads the key of a package, which is `'NAME@1.2.3'`, or in older formats `/NAME@1.2.3` or `/NAME/1.2.3`.
fn pnpm_version(before: &str, after: &str) -> Option<Version> {
    if !before.trim_matches([' ', '\'', '"', '/']).is_empty() {
        return None;
    }
    leading_version(after.strip_prefix(['@', '/'])?)
}

/// Reads a line that starts with `"NAME@RANGE"`, and the `version` in the indented lines below it.
fn yarn_version(before: &str, after: &str) -> Option<Version> {
    if before != "\"" {
        return None;
    }
    let mut entry = after.strip_prefix('@')?.lines().skip(1).take_while(|line| line.starts_with(' '));
    // A member of the workspace has the version `0.0.0-use.local`.
    leading_version(entry.find_map(|line| line.strip_prefix("  version"))?).filter(|it| *it != Version(0, 0, 0))
}

/// Reads `["NAME@1.2.3",`.
fn bun_version(before: &str, after: &str) -> Option<Version> {
    before.strip_suffix('"')?.trim_end().strip_suffix('[')?;
    leading_version(after.strip_prefix('@')?)
}

/// The version at the start of the text, after any colon and quote.
fn leading_version(text: &str) -> Option<Version> {
    let text = text.trim_start_matches([':', ' ', '"']);
    text.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each text has pi 0.79.4, and names other versions in places that do not count.
    #[test]
    fn only_the_installed_version_is_found_in_each_format() {
        let cases = [
            (
                LockFormat::Npm,
                r#"{"packages":{"":{"dependencies":{"PI":"^0.79.0"}},"node_modules/PI":{"version":"0.79.4"}}}"#,
            ),
            (LockFormat::Npm, "\"a/node_modules/PI\": {\r\n  \"version\": \"0.79.4\"\r\n},\r\n"),
            (LockFormat::Npm, r#""node_modules/a/node_modules/PI": {"version": "0.1.0"}, "PI": {"version": "0.79.4"}"#),
            (LockFormat::Npm, r#""node_modules/PI-x": {"version": "0.1.0"}, "node_modules/PI": {"version": "0.79.4"}"#),
            (LockFormat::Npm, r#""PI": {"optional": true}, "a": {"version": "0.1.0"}, "PI": {"version": "0.79.4"}"#),
            (LockFormat::Pnpm, "      'PI':\n        specifier: ^0.79.0\n  'PI@0.79.4':\n  a@1.0.0(PI@0.1.0):\n"),
            (LockFormat::Pnpm, "packages:\n  /PI@0.79.4(ws@8.0.0):\n"),
            (LockFormat::Pnpm, "packages:\n  /PI/0.79.4_ws@8.0.0:\n"),
            (LockFormat::Yarn, "\"PI@^0.79.0\", \"PI@^0.79.1\":\n  version \"0.79.4\"\n\na@1:\n  version \"1.0.0\"\n"),
            (LockFormat::Yarn, "\"PI@npm:^0.79.0\":\r\n  version: 0.79.4\r\n  resolution: \"PI@npm:0.79.4\"\r\n"),
            (LockFormat::Yarn, "\"PI@workspace:a\":\n  version: 0.0.0-use.local\n\n\"PI@npm:*\":\n  version: 0.79.4\n"),
            (LockFormat::Bun, r#""PI": "^0.79.0", "PI": ["PI@0.79.4", "", {"peerDependencies": {"PI": "0.1.0"}}],"#),
        ];
        for (format, text) in cases {
            for package in PI_PACKAGES {
                let copies = find_copies(text.replace("PI", package).as_bytes(), format);
                assert_eq!(copies, [(package, Version(0, 79, 4))], "{text}");
            }
        }
    }
}
