//! The entry for pi among the dependencies of a `package.json`.

use super::{PI_PACKAGES, Releases};
use crate::pi::resources::Manifest;
use crate::schema::Version;

/// Peer dependencies are left out: they say what a package works with, and not what its author runs.
const LISTS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

pub struct Requirement {
    package: &'static str,
    /// None for a tag, a URL, a path or a range that we do not read.
    pub releases: Option<Releases>,
    /// Whether it takes any release. A new install then gets the newest.
    is_open: bool,
}

impl Requirement {
    pub fn from_manifest(manifest: &Manifest) -> Option<Self> {
        PI_PACKAGES.into_iter().find_map(|package| {
            let range = LISTS.into_iter().find_map(|list| manifest.text(&[list, package]))?.trim();
            let is_open = ["", "*", "latest"].contains(&range);
            let releases = if is_open { Some(Releases::exactly(Version::newest_pi())) } else { parse_range(range) };
            Some(Self { package, releases, is_open })
        })
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn is_exact(&self) -> bool {
        !self.is_open && self.releases.is_some_and(|releases| releases.oldest == releases.newest)
    }

    pub fn allows(&self, package: &str, version: Version) -> bool {
        package == self.package && (self.is_open || self.releases.is_none_or(|releases| releases.contains(version)))
    }
}

/// Reads a version, a range such as `^1.2.3`, `~1.2` or `1.2.x`, and several of those joined by `||`.
fn parse_range(range: &str) -> Option<Releases> {
    let alternatives: Option<Vec<_>> = range.split("||").map(|part| parse_simple_range(part.trim())).collect();
    alternatives?.into_iter().reduce(Releases::union)
}

fn parse_simple_range(range: &str) -> Option<Releases> {
    if range.contains(' ') {
        return None;
    }
    let numbers = range.trim_end_matches(".x").trim_end_matches(".*");
    let oldest @ Version(major, minor, _) = Version::from_npm_range(numbers)?;
    let has_patch = numbers.matches('.').count() >= 2;
    let newest = if range.starts_with('^') && major > 0 {
        Version(major, u32::MAX, u32::MAX)
    } else if range.starts_with(['^', '~']) || !has_patch {
        Version(major, minor, u32::MAX)
    } else {
        oldest
    };
    Some(Releases { oldest, newest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_allows_the_releases_that_npm_would_install() {
        let cases = [
            ("0.79.4", "0.79.4", "0.79.5"),
            ("^0.79.1", "0.79.9", "0.80.0"),
            ("^1.2.0", "1.11.0", "2.0.0"),
            ("~1.2.3", "1.2.9", "1.2.2"),
            ("0.79.x", "0.79.0", "0.80.0"),
            ("^0.79.0 || ^0.80.0", "0.80.3", "0.81.0"),
            ("1.2.3-rc.1", "1.2.3", "1.2.4"),
        ];
        for (range, inside, outside) in cases {
            let allows = |version: &str| parse_range(range).unwrap().contains(version.parse().unwrap());
            assert!(allows(inside) && !allows(outside), "{range}");
        }
        for range in ["catalog:", "workspace:*", "next", ">=0.70.0 <0.80.0", "0.70.0 - 0.80.0", "file:../pi-1.2.3"] {
            assert_eq!(parse_range(range), None, "{range}");
        }
    }
}
