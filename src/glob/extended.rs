//! Globs as minimatch reads them for pi, with the extended groups `@(a|b)`, `!(a)`, `+(a)`, `*(a)` and `?(a)`.

use std::cell::Cell;

use super::name::NameGlob;
use super::{MAX_GLOB_BYTES, braces};

/// Nested groups can need very many steps for one path. An ordinary glob needs a few hundred.
const MAX_STEPS: usize = 20_000;

#[derive(Debug)]
pub struct Glob {
    /// One list of parts for each way to choose from the braces.
    alternatives: Vec<Vec<Part>>,
    /// Whether it starts with `!`, which reverses the result even before a `(`.
    is_negated: bool,
    matches_hidden_names: bool,
}

#[derive(Debug)]
enum Part {
    /// `**`.
    AnyDirs,
    Literal(String),
    Name(NameGlob),
}

impl Glob {
    /// None if the glob is too large, or uses a rare form that is not supported.
    pub fn new(glob: &str) -> Option<Self> {
        if glob.len() > MAX_GLOB_BYTES {
            return None;
        }
        let body = glob.trim_start_matches('!');
        let is_comment = glob.starts_with('#');
        let expanded = if is_comment { Vec::new() } else { braces::expand(body)? };
        if expanded.iter().map(String::len).sum::<usize>() > MAX_GLOB_BYTES {
            return None;
        }
        Some(Self {
            alternatives: expanded.iter().map(|glob| parse_parts(glob)).collect::<Option<_>>()?,
            is_negated: (glob.len() - body.len()) % 2 == 1,
            matches_hidden_names: false,
        })
    }

    /// Lets wildcards match the dot at the start of a name, which they do not for pi.
    pub fn with_hidden_names(self) -> Self {
        Self { matches_hidden_names: true, ..self }
    }

    /// None if the answer takes too many steps.
    pub fn matches(&self, path: &str) -> Option<bool> {
        let names: Vec<_> = path.split('/').collect();
        let steps_left = Cell::new(MAX_STEPS);
        for parts in &self.alternatives {
            if self.parts_match(parts, &names, &steps_left)? {
                return Some(!self.is_negated);
            }
        }
        Some(self.is_negated)
    }

    pub fn matches_any<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Option<bool> {
        paths.into_iter().map(|path| self.matches(path)).find(|result| *result != Some(false)).unwrap_or(Some(false))
    }

    fn parts_match(&self, parts: &[Part], names: &[&str], steps_left: &Cell<usize>) -> Option<bool> {
        steps_left.set(steps_left.get().checked_sub(1)?);
        let (Some((part, later_parts)), Some((&name, later_names))) = (parts.split_first(), names.split_first()) else {
            return Some(parts.is_empty() && names.is_empty());
        };
        let is_hidden = name.starts_with('.') && !self.matches_hidden_names;
        let is_match = match part {
            Part::AnyDirs => return self.any_dirs_match(later_parts, names, steps_left),
            Part::Literal(text) => text == name,
            Part::Name(glob) => !name.is_empty() && glob.matches(name, is_hidden, steps_left)?,
        };
        Some(is_match && self.parts_match(later_parts, later_names, steps_left)?)
    }

    /// Matches a `**` and the parts after it.
    fn any_dirs_match(&self, later_parts: &[Part], names: &[&str], steps_left: &Cell<usize>) -> Option<bool> {
        for (index, &name) in names.iter().enumerate() {
            if self.parts_match(later_parts, &names[index..], steps_left)? {
                return Some(true);
            }
            if matches!(name, "." | "..") || (name.starts_with('.') && !self.matches_hidden_names) {
                return Some(false);
            }
        }
        Some(later_parts.is_empty())
    }
}

fn parse_parts(glob: &str) -> Option<Vec<Part>> {
    let mut names: Vec<&str> = Vec::new();
    for name in glob.split('/') {
        // Two slashes count as one, and `a/..` as nothing.
        if names.len() > 1 {
            names.pop_if(|last| last.is_empty());
        }
        match (names.last(), name) {
            (Some(&"**"), "**") => {}
            (Some(&last), "..") if !matches!(last, "" | "." | ".." | "**") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    let parse = |name: &str| match name {
        "**" => Some(Part::AnyDirs),
        _ if name.contains(['*', '?', '[', '(', '\\']) => NameGlob::new(name).map(Part::Name),
        _ => Some(Part::Literal(name.into())),
    };
    names.into_iter().map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(glob: &str, path: &str) -> Option<bool> {
        Glob::new(glob)?.matches(path)
    }

    /// Each row has a glob, the paths that minimatch accepts for it, and some that it refuses.
    const CASES: &[(&str, &[&str], &[&str])] = &[
        ("@(a|b).ts", &["a.ts", "b.ts"], &["ab.ts", ".ts", "x/a.ts"]),
        ("x/!(a|b).ts", &["x/c.ts", "x/ab.ts"], &["x/a.ts", "x/.c.ts"]),
        ("x/!(*.@(test|spec)).ts", &["x/a.ts"], &["x/a.test.ts", "x/a.spec.ts"]),
        ("+(ab|c)", &["ab", "cabc"], &["a", "abb"]),
        ("a*(b)c", &["ac", "abbc"], &["axc"]),
        ("a?(.test).ts", &["a.ts", "a.test.ts"], &["a.test.test.ts"]),
        ("!(a).ts", &["a.ts", "b.ts"], &["(a).ts"]),
        ("(a)/*", &["(a)/b"], &["a/b"]),
        ("{a,b/{c,d}}/[!x-z]?", &["a/ab", "b/d/é1"], &["a/xb", "b/ab"]),
        ("**/a.ts", &["a.ts", "/x/y/a.ts"], &["../a.ts", "/x/.pi/a.ts"]),
        ("x/**", &["x/a", "x/a/b"], &["x", "x/.a"]),
        ("**/.pi/*", &["/x/.pi/a"], &["/x/.pi/.a"]),
        ("x//y/../*.ts", &["x/a.ts"], &["x/y/a.ts"]),
        ("#*", &[], &["#a"]),
    ];

    #[test]
    fn globs_match_as_in_minimatch() {
        for (glob, accepted, refused) in CASES {
            for path in accepted.iter().chain(*refused) {
                assert_eq!(matches(glob, path), Some(accepted.contains(path)), "{glob} on {path}");
            }
        }
    }

    #[test]
    fn a_costly_or_rare_glob_gives_no_answer() {
        let nested = "x!(*!(*!(*!(*a))))";
        assert_eq!(matches(nested, &"x".repeat(200)), None);
        for glob in [&"{a,b}".repeat(9), "a{1..3}", "[[:alpha:]]", "@(a", "@(a/b)"] {
            assert!(Glob::new(glob).is_none(), "{glob}");
        }
    }
}
