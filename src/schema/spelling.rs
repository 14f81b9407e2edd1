//! "Did you mean": finds the known name that a written one is a misspelling of.

const MAX_TYPOS: usize = 2;

/// How a written name differs from a known one. The closer kinds sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misspelling {
    /// Letter case or outer spaces: there is one reading.
    Case,
    /// `snake_case` for `camelCase`, and the like.
    Separators,
    /// This many letters are wrong.
    Typo(usize),
}

/// The one candidate that is nearest, if it is near enough to be a misspelling.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, Misspelling)> {
    let written = Written { text: written, letters: letters(written), letter_set: letter_set(written) };
    let mut near: Vec<_> =
        candidates.into_iter().filter_map(|name| Some((written.misspelling_of(name)?, name))).collect();
    near.sort_unstable();
    near.dedup();
    match near[..] {
        [(best, _), (second, _), ..] if best == second => None,
        _ => near.first().map(|&(misspelling, name)| (name, misspelling)),
    }
}

/// As [`nearest`], for models and providers: a name with another number is another thing, and not a misspelling.
pub fn nearest_with_same_digits<'a>(written: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: Vec<_> = digits(written).collect();
    let same_digits = candidates.filter(|name| digits(name).eq(wanted.iter().copied()));
    nearest(written, same_digits).map(|(name, _)| name)
}

fn digits(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(u8::is_ascii_digit)
}

/// The nearest candidate however far it is, for a name that must be one of them.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // No name is this long, and each comparison would read all of it.
    let start = written.chars().take(200).collect::<String>().to_lowercase();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&start, &name.to_lowercase()), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// A written name, prepared for many comparisons.
struct Written<'a> {
    text: &'a str,
    letters: String,
    letter_set: u32,
}

impl Written<'_> {
    fn misspelling_of(&self, name: &str) -> Option<Misspelling> {
        if name.len() + MAX_TYPOS < self.letters.len() || name.len() > self.text.len() + MAX_TYPOS {
            return None;
        }
        if self.text.trim().eq_ignore_ascii_case(name) {
            return Some(Misspelling::Case);
        }
        // One typo adds or removes at most two different letters. Ruling out most names this way saves about a fifth
        // of the instructions of a run on a real pi-stack file.
        let different_letters = (self.letter_set ^ letter_set(name)).count_ones() as usize;
        if different_letters > 2 * allowed_typos(self.letters.len()) {
            return None;
        }
        let name = letters(name);
        match strsim::osa_distance(&self.letters, &name) {
            0 => Some(Misspelling::Separators),
            typos if typos <= allowed_typos(name.len().min(self.letters.len())) => Some(Misspelling::Typo(typos)),
            _ => None,
        }
    }
}

/// Short names allow fewer typos, because other real words are close to them.
fn allowed_typos(length: usize) -> usize {
    match length {
        0..4 => 0,
        4..10 => 1,
        _ => MAX_TYPOS,
    }
}

/// One bit for each letter of the alphabet that is in the name.
fn letter_set(name: &str) -> u32 {
    let letters = name.bytes().filter(u8::is_ascii_alphabetic);
    letters.fold(0, |set, letter| set | 1 << (letter.to_ascii_lowercase() - b'a'))
}

/// The name in lower case, without separators.
pub fn letters(name: &str) -> String {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| !is_separator(c));
    letters
}

fn is_separator(c: char) -> bool {
    matches!(c, '-' | '_' | '.' | ' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misspellings_are_told_apart_and_other_words_are_left_alone() {
        let near = |written| nearest(written, ["defaultModel", "theme", "themes", "retry"]);
        assert_eq!(near("defaultmodel"), Some(("defaultModel", Misspelling::Case)));
        assert_eq!(near("default_model"), Some(("defaultModel", Misspelling::Separators)));
        assert_eq!(near("defaultModle"), Some(("defaultModel", Misspelling::Typo(1))));
        assert_eq!(near("fefaultModek"), Some(("defaultModel", Misspelling::Typo(2))));
        assert_eq!(near("themez"), None, "two names are as near");
        assert_eq!(near("entry"), None);
    }

    #[test]
    fn the_closest_name_is_chosen_by_the_start_of_a_long_text() {
        let padding = "!".repeat(1000);
        let written = format!("R{padding}theme{padding}{padding}");
        assert_eq!(closest(&written, ["retry", "theme"]), Some("retry"));
    }
}
