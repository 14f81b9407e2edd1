//! Turns `{a,b}.ts` into `a.ts` and `b.ts`.

use super::MAX_ALTERNATIVES;

/// None if there are too many results, or if the glob has a range such as `{1..9}`.
pub fn expand(glob: &str) -> Option<Vec<String>> {
    let (mut finished, mut pending) = (Vec::new(), vec![glob.to_owned()]);
    while let Some(glob) = pending.pop() {
        let Some(marks) = first_group(&glob) else {
            if has_range(&glob) {
                return None;
            }
            finished.push(glob);
            continue;
        };
        if finished.len() + pending.len() + marks.len() - 1 > MAX_ALTERNATIVES {
            return None;
        }
        let (before, after) = (&glob[..marks[0]], &glob[marks[marks.len() - 1] + 1..]);
        pending.extend(marks.windows(2).map(|pair| [before, &glob[pair[0] + 1..pair[1]], after].concat()));
    }
    Some(finished)
}

/// The offsets of the `{`, the commas and the `}` of the first group that closes. Braces with no comma are plain text.
fn first_group(glob: &str) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut bytes = glob.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'\\', _) => _ = bytes.next(),
            (b'{', _) => open.push(vec![offset]),
            (b',', Some(marks)) => marks.push(offset),
            (b'}', Some(marks)) if marks.len() > 1 => {
                marks.push(offset);
                return open.pop();
            }
            (b'}', _) => _ = open.pop(),
            _ => {}
        }
    }
    None
}

fn has_range(glob: &str) -> bool {
    let mut groups = glob.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    groups.any(|(inside, _)| inside.contains(".."))
}
