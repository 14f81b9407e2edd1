//! What the text of an entry names: an npm package, a git repository, or a path.

use std::path::{Path, PathBuf};

use crate::{json, tree};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PackageSource<'a> {
    Npm {
        name: &'a str,
        version: Option<&'a str>,
    },
    Git {
        host: &'a str,
        path: &'a str,
        reference: Option<&'a str>,
        /// Why git cannot clone the address, if it cannot.
        fault: Option<AddressFault<'a>>,
    },
    /// pi treats any other text as a path.
    Local(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressFault<'a> {
    /// pi knows which repository is meant, but gives git an address that lacks the host or is malformed.
    Shorthand,
    /// pi leaves `#` and this text in the address.
    Fragment(&'a str),
    /// It is the address of a web page inside the repository. The text is the directory or file that it shows, if any.
    Page(&'a str),
}

const SHORTHANDS: [(&str, &str); 3] =
    [("github:", "github.com"), ("gitlab:", "gitlab.com"), ("bitbucket:", "bitbucket.org")];

impl<'a> PackageSource<'a> {
    pub fn parse(text: &'a str) -> Self {
        if let Some(spec) = text.strip_prefix("npm:") {
            let (name, version) = split_version(json::trim(spec));
            return Self::Npm { name, version };
        }
        let text = json::trim(text);
        let git = match text.strip_prefix("git:") {
            Some(address) => Self::git(json::trim(address)),
            None if ["https://", "http://", "ssh://"].iter().any(|scheme| text.starts_with(scheme)) => Self::git(text),
            None => None,
        };
        git.unwrap_or(Self::Local(text))
    }

    /// Parses the address that follows `git:`.
    pub fn git(address: &'a str) -> Option<Self> {
        let shorthand = SHORTHANDS.iter().find_map(|(prefix, host)| Some((*host, address.strip_prefix(prefix)?)));
        let (host, path, is_clonable) = if let Some((host, path)) = shorthand {
            (host, path, false)
        } else if let Some(rest) = address.split_once([':', '/']).and_then(|(_, rest)| rest.strip_prefix("//")) {
            let (authority, path) = rest.split_once('/')?;
            let host = authority.rsplit('@').next()?;
            (host.split(':').next()?, path, true)
        } else if let Some(rest) = address.strip_prefix("//") {
            // pi removes `git:` from `git://host/…` too, and then recognises only the well-known hosts.
            let (host, path) =
                rest.split_once('/').filter(|(host, _)| SHORTHANDS.iter().any(|known| known.1 == *host))?;
            (host, path, false)
        } else if let Some((host, path)) = address.strip_prefix("git@").and_then(|rest| rest.split_once(':')) {
            (host, path, true)
        } else {
            match address.split_once('/')? {
                (host, path) if host.contains('.') || host == "localhost" => (host, path, true),
                _ => ("github.com", address, false),
            }
        };
        let (path, suffix) = path.split_at(memchr::memchr2(b'@', b'#', path.as_bytes()).unwrap_or(path.len()));
        let fragment = suffix.split_once('#').map(|(_, fragment)| AddressFault::Fragment(fragment));
        let reference = suffix.get(1..);
        let (path, reference, fault) = match split_page(host, path.trim_end_matches('/')) {
            Some((repository, branch, inside)) => (repository, branch.or(reference), Some(AddressFault::Page(inside))),
            None if is_clonable || fragment.is_some() => (path.trim_end_matches('/'), reference, fragment),
            None => (path.trim_end_matches('/'), reference, Some(AddressFault::Shorthand)),
        };
        let path = path.strip_suffix(".git").unwrap_or(path);
        let mut steps = path.as_bytes().split(|&byte| byte == b'/');
        let is_valid = !path.starts_with('/') && path.contains('/') && steps.all(|step| step != b"..");
        (is_valid && !host.is_empty() && !host.starts_with('.')).then_some(Self::Git { host, path, reference, fault })
    }

    pub fn is_installable(&self) -> bool {
        match self {
            Self::Npm { name, .. } => is_npm_name(name),
            Self::Git { fault, .. } => fault.is_none(),
            Self::Local(_) => false,
        }
    }

    /// Whether it is a directory or a repository whose last name is `name`.
    pub fn is_checkout_of(&self, name: &str) -> bool {
        let (Self::Git { path, .. } | Self::Local(path)) = self else { return false };
        path.trim_end_matches('/').rsplit_once('/').is_some_and(|(_, last)| last == name)
    }

    /// The name without its scope, its owner or its directory.
    pub fn last_name(&self) -> &'a str {
        let (Self::Npm { name: path, .. } | Self::Git { path, .. } | Self::Local(path)) = self;
        memchr::memrchr(b'/', path.as_bytes()).map_or(path, |slash| &path[slash + 1..])
    }

    pub fn is_remote(&self) -> bool {
        !matches!(self, Self::Local(_))
    }
}

/// Splits the path of a web page, such as `owner/name/tree/main/tools`, into the repository, the branch and the rest.
fn split_page<'a>(host: &str, path: &'a str) -> Option<(&'a str, Option<&'a str>, &'a str)> {
    // The usual path is `owner/name`, and nothing follows it.
    let second_slash = memchr::memchr_iter(b'/', path.as_bytes()).nth(1)?;
    let (repository, page) = match path.split_once("/-/") {
        Some(parts) => parts,
        // Other hosts allow groups inside groups, so a longer path may be a repository there.
        None if matches!(host, "github.com" | "www.github.com" | "bitbucket.org" | "codeberg.org") => {
            (&path[..second_slash], &path[second_slash + 1..])
        }
        None => return None,
    };
    match ["tree/", "blob/", "src/branch/", "src/"].iter().find_map(|view| page.strip_prefix(view)) {
        Some(rest) => {
            let (branch, inside) = rest.split_once('/').unwrap_or((rest, ""));
            Some((repository, Some(branch), inside))
        }
        None => Some((repository, None, page)),
    }
}

/// `name` or `@scope/name`, with or without a version.
pub fn is_npm_spec(spec: &str) -> bool {
    is_npm_name(split_version(spec).0)
}

fn is_npm_name(name: &str) -> bool {
    match name.strip_prefix('@') {
        Some(scoped) => scoped.split_once('/').is_some_and(|(scope, name)| is_npm_word(scope) && is_npm_word(name)),
        None => is_npm_word(name),
    }
}

fn is_npm_word(word: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'~');
    !word.is_empty() && !word.starts_with('.') && word.bytes().all(is_allowed)
}

/// Splits `name@version`. The `@` of a scope is part of the name.
fn split_version(spec: &str) -> (&str, Option<&str>) {
    match memchr::memchr_iter(b'@', spec.as_bytes()).find(|&at| at > 0) {
        Some(at) => (&spec[..at], Some(&spec[at + 1..])),
        None => (spec, None),
    }
}

/// Where a path in a settings file leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathTarget {
    /// Relative to the root of the repository.
    Inside(PathBuf),
    /// Above the root, by `..`.
    Outside,
    Home,
    Absolute,
}

impl PathTarget {
    /// `dir` holds the settings file.
    pub fn new(path: &str, dir: &Path) -> Self {
        let path = json::trim(path);
        match path.as_bytes() {
            [b'~'] | [b'~', b'/' | b'\\', ..] => Self::Home,
            [b'/', ..] | [b'\\', b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..] => Self::Absolute,
            _ if path.starts_with("file://") => Self::Absolute,
            _ => tree::join(dir, path).map_or(Self::Outside, Self::Inside),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_repository_gives_one_identity() {
        for text in [
            "git:example.com/a/b@v1",
            "git:git@example.com:a/b.git",
            "git:https://example.com/a/b@v1",
            "https://user:token@example.com/a/b/",
            "ssh://git@example.com:22/a/b",
        ] {
            let source = PackageSource::parse(text);
            assert!(
                matches!(source, PackageSource::Git { host: "example.com", path: "a/b", fault: None, .. }),
                "{text}"
            );
        }
    }

    #[test]
    fn near_misses_of_a_remote_source_are_paths() {
        for text in ["NPM:x", " npm:x", "github:a/b", "git+https://h.io/a/b", "git://h.io/a/b", "https://h.io/x.tgz"] {
            assert!(!PackageSource::parse(text).is_remote(), "{text}");
        }
    }
}
