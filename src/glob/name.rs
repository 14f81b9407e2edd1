//! The part of a glob between two slashes, which matches one name.

use std::cell::Cell;
use std::ops::RangeInclusive;

const MAX_GROUP_DEPTH: usize = 8;

#[derive(Debug)]
pub struct NameGlob(Vec<GlobToken>);

#[derive(Debug)]
enum GlobToken {
    Char(char),
    /// `[a-z]` or `[!a-z]`. A `?` is a negated class with no members.
    Class {
        is_negated: bool,
        members: Vec<RangeInclusive<char>>,
    },
    Star,
    /// `@(a|b)`, or the same with another sign.
    Group {
        sign: char,
        choices: Vec<Vec<GlobToken>>,
    },
}

impl NameGlob {
    /// None if a group is not closed or is nested too deeply, and for a named class such as `[[:alpha:]]`.
    pub fn new(glob: &str) -> Option<Self> {
        if glob.contains("[:") {
            return None;
        }
        let chars: Vec<_> = glob.chars().collect();
        parse_sequence(&mut chars.as_slice(), 0).map(Self)
    }

    /// `steps_left` is shared by all names of a path. The result is None if it runs out.
    pub fn matches(&self, name: &str, is_hidden: bool, steps_left: &Cell<usize>) -> Option<bool> {
        // Most globs end with a file ending, which rules out most names at once.
        if matches!(self.0.last(), Some(GlobToken::Char(last)) if !name.ends_with(*last)) {
            return Some(false);
        }
        if matches!(name, "." | "..") && !self.0.iter().all(|token| matches!(token, GlobToken::Char(_))) {
            return Some(false);
        }
        let matcher = NameMatcher { name, is_hidden, steps_left };
        Some(matcher.sequence(&self.0, vec![0])?.last() == Some(&name.len()))
    }
}

/// Reads to the end of the glob or, inside a group, to the end of one choice.
fn parse_sequence(rest: &mut &[char], depth: usize) -> Option<Vec<GlobToken>> {
    let mut tokens = Vec::new();
    loop {
        let token;
        (token, *rest) = match *rest {
            [] => return Some(tokens),
            ['|' | ')', ..] if depth > 0 => return Some(tokens),
            [sign @ ('@' | '!' | '+' | '*' | '?'), '(', after @ ..] => parse_group(*sign, after, depth + 1)?,
            ['\\', escaped, after @ ..] => (GlobToken::Char(*escaped), after),
            ['*', after @ ..] => (GlobToken::Star, after),
            ['?', after @ ..] => (GlobToken::Class { is_negated: true, members: Vec::new() }, after),
            ['[', after @ ..] => parse_class(after).unwrap_or((GlobToken::Char('['), after)),
            [other, after @ ..] => (GlobToken::Char(*other), after),
        };
        tokens.push(token);
    }
}

fn parse_group(sign: char, mut rest: &[char], depth: usize) -> Option<(GlobToken, &[char])> {
    if depth > MAX_GROUP_DEPTH {
        return None;
    }
    let mut choices = Vec::new();
    loop {
        choices.push(parse_sequence(&mut rest, depth)?);
        if *rest.split_off_first()? == ')' {
            return Some((GlobToken::Group { sign, choices }, rest));
        }
    }
}

/// None if the class is not closed.
fn parse_class(class: &[char]) -> Option<(GlobToken, &[char])> {
    let is_negated = matches!(class, ['!' | '^', ..]);
    let (mut members, mut rest) = (Vec::new(), &class[usize::from(is_negated)..]);
    loop {
        let member;
        (member, rest) = match rest {
            [] => return None,
            [']', after @ ..] if !members.is_empty() => return Some((GlobToken::Class { is_negated, members }, after)),
            ['\\', escaped, after @ ..] => (*escaped..=*escaped, after),
            [first, '-', last, after @ ..] if *last != ']' => (*first..=*last, after),
            [only, after @ ..] => (*only..=*only, after),
        };
        members.push(member);
    }
}

/// Offsets into a name, in rising order.
type Offsets = Vec<usize>;

/// Each method takes the offsets at which its tokens may start, and gives those at which they may end.
struct NameMatcher<'a> {
    name: &'a str,
    /// Whether the name starts with a dot that no wildcard matches.
    is_hidden: bool,
    steps_left: &'a Cell<usize>,
}

impl NameMatcher<'_> {
    fn sequence(&self, tokens: &[GlobToken], mut offsets: Offsets) -> Option<Offsets> {
        for token in tokens {
            if offsets.is_empty() {
                break;
            }
            offsets = self.token(token, offsets)?;
            self.spend(offsets.len() + 1)?;
        }
        Some(offsets)
    }

    fn token(&self, token: &GlobToken, mut starts: Offsets) -> Option<Offsets> {
        if self.is_hidden
            && matches!(token, GlobToken::Class { .. } | GlobToken::Star | GlobToken::Group { sign: '!', .. })
        {
            starts.retain(|start| *start > 0);
        }
        match token {
            GlobToken::Char(expected) => Some(self.one_char(starts, |found| found == *expected)),
            GlobToken::Class { is_negated, members } => {
                self.spend(starts.len() * members.len())?;
                Some(self.one_char(starts, |found| members.iter().any(|range| range.contains(&found)) != *is_negated))
            }
            GlobToken::Star => Some(starts.first().into_iter().flat_map(|start| self.offsets_from(*start)).collect()),
            GlobToken::Group { sign: '@', choices } => self.once(choices, &starts),
            GlobToken::Group { sign: '?', choices } => Some(union(self.once(choices, &starts)?, starts)),
            GlobToken::Group { sign: '*', choices } => self.repeated(choices, starts),
            GlobToken::Group { sign: '+', choices } => self.repeated(choices, self.once(choices, &starts)?),
            GlobToken::Group { choices, .. } => self.anything_but(choices, starts),
        }
    }

    fn one_char(&self, starts: Offsets, accepts: impl Fn(char) -> bool) -> Offsets {
        let end = |start: usize| {
            let found = self.name[start..].chars().next()?;
            accepts(found).then_some(start + found.len_utf8())
        };
        starts.into_iter().filter_map(end).collect()
    }

    fn once(&self, choices: &[Vec<GlobToken>], starts: &Offsets) -> Option<Offsets> {
        let mut ends = Vec::new();
        for choice in choices {
            self.spend(starts.len() + ends.len() + 1)?;
            ends = union(ends, self.sequence(choice, starts.clone())?);
        }
        Some(ends)
    }

    fn repeated(&self, choices: &[Vec<GlobToken>], mut ends: Offsets) -> Option<Offsets> {
        let mut newest = ends.clone();
        while !newest.is_empty() {
            self.spend(ends.len())?;
            newest = self.once(choices, &newest)?;
            newest.retain(|end| ends.binary_search(end).is_err());
            ends = union(ends, newest.clone());
        }
        Some(ends)
    }

    fn anything_but(&self, choices: &[Vec<GlobToken>], starts: Offsets) -> Option<Offsets> {
        let mut ends = Vec::new();
        for start in starts {
            self.spend(self.name.len())?;
            let refused = self.once(choices, &vec![start])?;
            ends = union(ends, self.offsets_from(start).filter(|end| refused.binary_search(end).is_err()));
        }
        Some(ends)
    }

    fn offsets_from(&self, start: usize) -> impl Iterator<Item = usize> {
        (start..=self.name.len()).filter(|offset| self.name.is_char_boundary(*offset))
    }

    fn spend(&self, steps: usize) -> Option<()> {
        self.steps_left.set(self.steps_left.get().checked_sub(steps)?);
        Some(())
    }
}

fn union(mut offsets: Offsets, others: impl IntoIterator<Item = usize>) -> Offsets {
    offsets.extend(others);
    offsets.sort();
    offsets.dedup();
    offsets
}
