//! "Did you mean": which known name a written one is a slip for.

/// How a written name differs from a known one. The closer kinds sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misspelling {
    /// Letter case or outer blanks: there is one reading.
    Case,
    /// `snake_case` for `camelCase`, and the like.
    Separators,
    /// This many letters are wrong.
    Typo(usize),
}

/// The one candidate that is nearest. Short names allow fewer slips, since other words are never far from them.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, Misspelling)> {
    let ours = letters(written);
    let set = letter_set(written);
    // Slips at both ends are rare, and leaving them out spares most of the work.
    let ends = |text: &str| [text.bytes().next(), text.bytes().next_back()].map(|end| end.map(|end| end | 0x20));
    let [first, last] = ends(&ours);
    let may_be_near = |name: &&str| {
        name.len() + 2 >= ours.len()
            && name.len() <= written.len() + 2
            && (ends(name)[0] == first || ends(name)[1] == last)
    };
    let candidates = candidates.into_iter().filter(may_be_near);
    let mut near: Vec<_> = candidates.filter_map(|name| Some((slip(written, (&ours, set), name)?, name))).collect();
    near.sort_unstable();
    near.dedup();
    match near[..] {
        [(best, _), (second, _), ..] if best == second => None,
        _ => near.first().map(|&(slip, name)| (name, slip)),
    }
}

/// The nearest candidate however far it is, for a name that must be one of them.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // No name is this long, and each comparison would read all of it.
    let start = written.chars().take(200).collect::<String>().to_lowercase();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&start, &name.to_lowercase()), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

fn slip(written: &str, (ours, set): (&str, u32), name: &str) -> Option<Misspelling> {
    if written.trim().eq_ignore_ascii_case(name) {
        return Some(Misspelling::Case);
    }
    let allowed = |length: usize| match length {
        0..4 => 0,
        4..10 => 1,
        _ => 2,
    };
    // Each slip brings in or takes out at most two letters, which rules out most names at a glance.
    if (set ^ letter_set(name)).count_ones() as usize > 2 * allowed(ours.len()) {
        return None;
    }
    let theirs = letters(name);
    let allowed = allowed(theirs.len().min(ours.len()));
    match strsim::osa_distance(ours, &theirs) {
        0 => Some(Misspelling::Separators),
        distance => (distance <= allowed).then_some(Misspelling::Typo(distance)),
    }
}

/// Lower case, without separators.
pub fn letters(name: &str) -> String {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| !matches!(c, '-' | '_' | '.' | ' '));
    letters
}

fn letter_set(name: &str) -> u32 {
    name.bytes().filter(u8::is_ascii_alphabetic).fold(0, |set, letter| set | 1 << (letter & 31))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_apart_and_other_words_are_left_alone() {
        let near = |written| nearest(written, ["defaultModel", "theme", "themes", "retry"]);
        assert_eq!(near("defaultmodel"), Some(("defaultModel", Misspelling::Case)));
        assert_eq!(near("default_model"), Some(("defaultModel", Misspelling::Separators)));
        assert_eq!(near("defaultModle"), Some(("defaultModel", Misspelling::Typo(1))));
        assert_eq!(near("themez"), None, "two names are as near");
        assert_eq!(near("entry"), None);
    }

    #[test]
    fn the_closest_name_is_judged_by_the_start_of_a_long_text() {
        let padding = "!".repeat(1000);
        let written = format!("R{padding}theme{padding}{padding}");
        assert_eq!(closest(&written, ["retry", "theme"]), Some("retry"));
    }
}
