//! One `.gitignore` file. A long one is indexed, so that a path is matched against only a few of its patterns.

use std::path::Path;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use gix::glob::Pattern;
use gix::glob::pattern::Case;
use gix::glob::wildmatch::Mode;
use rustc_hash::{FxHashMap, FxHashSet};

use super::to_slash;

/// A larger file ignores nothing, so more is checked rather than less. Git does the same above 100 MB.
const MAX_BYTES: usize = 2 << 20;

/// The most patterns that are tried in turn: all of a file without an index, or those with the same literal text in it.
const MAX_TRIED_IN_TURN: usize = 1_000;

#[derive(Default)]
pub struct IgnoreFile {
    /// The directory that the patterns start at, with a slash at its end unless it is the root.
    base: String,
    patterns: Vec<Pattern>,
    index: Option<LiteralIndex>,
}

impl IgnoreFile {
    pub fn parse(dir: &Path, text: &[u8]) -> Self {
        if text.len() > MAX_BYTES {
            return Self::default();
        }
        let base = if dir.as_os_str().is_empty() { String::new() } else { to_slash(dir) + "/" };
        let mut patterns: Vec<_> = gix::ignore::parse(text, false).map(|(pattern, ..)| pattern).collect();
        if patterns.len() <= MAX_TRIED_IN_TURN {
            return Self { base, patterns, index: None };
        }
        // Of a repeated line only the last can decide.
        let mut seen = FxHashSet::default();
        patterns = patterns.into_iter().rev().filter(|pattern| seen.insert(pattern.clone())).collect();
        patterns.reverse();
        match LiteralIndex::new(&patterns) {
            Some(index) => Self { base, patterns, index: Some(index) },
            None => Self::default(),
        }
    }

    /// What the last matching pattern says about a path, which starts at the root. None if no pattern matches.
    pub fn ignores(&self, path: &str, is_dir: bool) -> Option<bool> {
        let path = path.strip_prefix(&self.base)?;
        let name_start = path.rfind('/').map(|slash| slash + 1);
        let matches = |pattern: &&Pattern| {
            let mode = Mode::NO_MATCH_SLASH_LITERAL;
            may_end_alike(&pattern.text, path)
                && pattern.matches_repo_relative_path(path.into(), name_start, Some(is_dir), Case::Sensitive, mode)
        };
        let last = match &self.index {
            Some(index) => index.candidates(path).into_iter().map(|position| &self.patterns[position]).rfind(matches),
            None => self.patterns.iter().rfind(matches),
        };
        last.map(|pattern| !pattern.is_negative())
    }
}

/// A glob that ends with a letter or a digit matches only a path that ends with it too. This rules out most patterns.
fn may_end_alike(glob: &[u8], path: &str) -> bool {
    glob.last().is_none_or(|last| !last.is_ascii_alphanumeric() || Some(last) == path.as_bytes().last())
}

/// Groups patterns by their longest literal text. A pattern can match only a path that contains this text.
struct LiteralIndex {
    literals: AhoCorasick,
    /// For each literal, the positions of its patterns.
    groups: Vec<Vec<usize>>,
}

impl LiteralIndex {
    /// None if a group is so large that the index would not help.
    fn new(patterns: &[Pattern]) -> Option<Self> {
        let mut by_literal: FxHashMap<&[u8], Vec<usize>> = FxHashMap::default();
        for (position, pattern) in patterns.iter().enumerate() {
            by_literal.entry(longest_literal(&pattern.text)).or_default().push(position);
        }
        let (literals, groups): (Vec<_>, Vec<_>) = by_literal.into_iter().unzip();
        if groups.iter().any(|group| group.len() > MAX_TRIED_IN_TURN) {
            return None;
        }
        // These options give the automaton that needs the least memory.
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).dense_depth(0);
        Some(Self { literals: builder.build(literals).ok()?, groups })
    }

    /// The positions of the patterns that may match, in the order written.
    fn candidates(&self, path: &str) -> Vec<usize> {
        let found: FxHashSet<_> = self.literals.find_overlapping_iter(path).map(|found| found.pattern()).collect();
        let mut positions: Vec<_> = found.into_iter().flat_map(|id| &self.groups[id.as_usize()]).copied().collect();
        positions.sort_unstable();
        positions
    }
}

/// The longest part of a glob that has no special meaning. It may be empty.
fn longest_literal(glob: &[u8]) -> &[u8] {
    // Only the text before the first bracket or escape, and after the last, is surely outside a character class.
    let mut parts = glob.split(|byte| matches!(byte, b'[' | b']' | b'\\'));
    let outer_parts = [parts.next(), parts.next_back()].into_iter().flatten();
    let literals = outer_parts.flat_map(|part| part.split(|byte| matches!(byte, b'*' | b'?')));
    // A slash next to `**` need not be in the path.
    let literals = literals.map(|literal| literal.strip_prefix(b"/").unwrap_or(literal));
    literals.max_by_key(|literal| literal.len()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_filler(lines: &str, filler: fn(usize) -> String) -> IgnoreFile {
        let filler: String = (0..=MAX_TRIED_IN_TURN).map(filler).collect();
        IgnoreFile::parse(Path::new("sub"), (filler + lines).as_bytes())
    }

    #[test]
    fn the_index_changes_no_answer() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut text =
            |pieces: &[&str], count| (0..count).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>();
        let mut answers = FxHashSet::default();
        for _ in 0..30 {
            let lines =
                text(&["a", "b", "ab", "/", "*", "**/", "/**", "?", "[ab]", "[!a]", "\\a", "\n", "\n", "\n!"], 60);
            let plain = IgnoreFile::parse(Path::new("sub"), lines.as_bytes());
            let indexed = with_filler(&lines, |number| format!("filler{number}\n"));
            assert!(plain.index.is_none() && indexed.index.is_some());
            for round in 0..200 {
                let path = format!("sub/{}b", text(&["a", "b", "a/", "b/"], round % 5));
                let expected = plain.ignores(&path, round % 2 == 0);
                assert_eq!(indexed.ignores(&path, round % 2 == 0), expected, "{path} against {lines:?}");
                answers.insert(expected);
            }
        }
        assert_eq!(answers.len(), 3);
    }

    #[test]
    fn a_path_is_matched_against_few_patterns_of_a_long_file() {
        let file = with_filler("*.log\n", |number| format!("out-{number}-*.js\n"));
        assert_eq!(file.index.unwrap().candidates("out-17-a.js.log").len(), 2);
    }

    #[test]
    fn a_file_past_the_limits_ignores_nothing() {
        assert_eq!(with_filler("dist\n", |_| "same\n".into()).ignores("sub/dist", true), Some(true));
        assert_eq!(with_filler("dist\n", |number| format!("*[{number}]\n")).ignores("sub/dist", true), None);
        assert_eq!(with_filler("dist\n", |_| "#".repeat(4000) + "\n").ignores("sub/dist", true), None);
    }
}
