//! The promises that one fix must keep. They are checked on the text before and after it, not on its patches.

use std::collections::HashMap;

use crate::finding::{Finding, Location, Safety};
use crate::json::{Batch, Document, Kind, SyntaxErrorKind, Value};
use crate::schema::{Key, ROOT};

#[derive(Debug, PartialEq)]
pub enum BrokenPromise {
    ChangesNothing,
    DoesNotParse,
    /// Bytes changed at or near this pointer, although the value there did not.
    ChangesOtherBytes(String),
    /// Only a safe fix makes this promise.
    Loses(Content),
}

/// One thing that the author wrote.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    Name(String),
    Scalar(String),
    Comment(String),
}

pub fn check(finding: &Finding) -> Result<(), BrokenPromise> {
    let (source, fix) = (&finding.location.source, finding.fix.as_ref().unwrap());
    let before = Document::parse(source.clone()).unwrap();
    let after = Document::parse(source.edited(&Batch::edits_of(&before, &fix.patches))).unwrap();
    if after.source().bytes() == source.bytes() {
        return Err(BrokenPromise::ChangesNothing);
    }
    let is_repair = finding.rule == "invalid-json";
    if after.errors().len() + usize::from(is_repair) > before.errors().len() {
        return Err(BrokenPromise::DoesNotParse);
    }
    if is_repair {
        check_repair_is_local(finding, &before, &after)?;
    } else if let (Some(old), Some(new)) = (before.root(), after.root()) {
        if surrounding_text(old) != surrounding_text(new) {
            return Err(BrokenPromise::ChangesOtherBytes(String::new()));
        }
        check_other_bytes(old, new)?;
    }
    if fix.safety == Safety::Safe { check_nothing_is_lost(finding, &before, &after) } else { Ok(()) }
}

/// The bytes before and after the root value, without a byte-order mark.
fn surrounding_text(root: Value<'_>) -> (&[u8], &[u8]) {
    let bytes = root.source().bytes();
    let leading = &bytes[..root.span().start];
    (leading.strip_prefix("\u{feff}".as_bytes()).unwrap_or(leading), &bytes[root.span().end..])
}

/// A syntax repair may not rewrite any scalar apart from the one that has the error.
fn check_repair_is_local(finding: &Finding, before: &Document, after: &Document) -> Result<(), BrokenPromise> {
    let error = finding.location.span;
    for (old, new) in scalars(before.values()).zip(scalars(after.values())) {
        let has_error = old.span().start <= error.end && error.start <= old.span().end;
        if !has_error && old.bytes() != new.bytes() {
            return Err(BrokenPromise::ChangesOtherBytes(old.pointer()));
        }
    }
    Ok(())
}

/// An unchanged value keeps its bytes. In a changed object, the members that stay keep their names and spacing.
fn check_other_bytes(old: Value, new: Value) -> Result<(), BrokenPromise> {
    if old.bytes() == new.bytes() {
        return Ok(());
    }
    if old.same_as(new) && !old.hides_duplicates() {
        return Err(BrokenPromise::ChangesOtherBytes(old.pointer()));
    }
    for (name, old_member) in old.members() {
        // If a fix moves a member away, an earlier one with the same name takes its place.
        let is_repeated = old.children().filter(|member| member.key() == Some(name)).count() > 1;
        let Some(new_member) = new.get(name).filter(|_| !is_repeated) else { continue };
        let has_same_neighbor =
            name_of_next(old_member).is_some() && name_of_next(old_member) == name_of_next(new_member);
        if text_before_value(old_member) != text_before_value(new_member)
            || (has_same_neighbor && text_up_to_next(old_member) != text_up_to_next(new_member))
        {
            return Err(BrokenPromise::ChangesOtherBytes(old_member.pointer()));
        }
        check_other_bytes(old_member, new_member)?;
    }
    if old.items().count() == new.items().count() {
        for (old_item, new_item) in old.items().zip(new.items()) {
            check_other_bytes(old_item, new_item)?;
        }
    }
    Ok(())
}

fn name_of_next(member: Value<'_>) -> Option<&str> {
    member.next_sibling()?.key()
}

fn text_before_value(member: Value<'_>) -> &[u8] {
    &member.source().bytes()[member.member_span().start..member.span().start]
}

fn text_up_to_next(member: Value<'_>) -> Option<&[u8]> {
    Some(&member.source().bytes()[member.span().end..member.next_sibling()?.member_span().start])
}

/// Counts names, scalars and comments, so that losing one of two equal values is noticed.
fn check_nothing_is_lost(finding: &Finding, before: &Document, after: &Document) -> Result<(), BrokenPromise> {
    let mut available: HashMap<Content, usize> = HashMap::new();
    let names = after.values().filter_map(name);
    for content in names.chain(after.values().filter_map(scalar)).chain(comments(after)) {
        *available.entry(content).or_default() += 1;
    }
    for content in required_content(finding, before, after) {
        match available.get_mut(&content) {
            Some(count) if *count > 0 => *count -= 1,
            _ => return Err(BrokenPromise::Loses(content)),
        }
    }
    Ok(())
}

/// Everything that was written, apart from what the finding gives its fix the right to change.
fn required_content(finding: &Finding, before: &Document, after: &Document) -> Vec<Content> {
    let subject = value_at(before, &finding.location);
    let copies = redundant_copies(finding, subject, before, after);
    let keeps_scalar_count = scalars(after.values()).count() >= scalars(before.values()).count();
    let mut required: Vec<_> = comments(before).collect();
    for value in before.values() {
        if value.ancestry().any(|ancestor| copies.contains(&ancestor)) {
            continue;
        }
        // The subject may get another name, and the objects around it may be left empty and removed.
        let holds_subject = subject.is_some_and(|subject| subject.ancestry().any(|ancestor| ancestor == value));
        if !holds_subject && successor(value).is_none() {
            required.extend(name(value));
        }
        // The subject may get another spelling, but a scalar must take its place.
        if !(Some(value) == subject && keeps_scalar_count) {
            required.extend(scalar(value));
        }
    }
    required
}

/// The values that a safe fix may delete, because the file has the same value in the place where it is read.
fn redundant_copies<'a>(
    finding: &Finding,
    subject: Option<Value<'a>>,
    before: &'a Document,
    after: &Document,
) -> Vec<Value<'a>> {
    let originals: Vec<_> = finding.related.iter().filter_map(|label| value_at(before, &label.location)).collect();
    let mut copies = Vec::new();
    for original in originals {
        // The copy is the subject itself, or the member of the subject that has the original's name.
        let candidates = [subject, subject.and_then(|subject| subject.get(original.key()?))];
        let is_copy =
            |copy: &Value| *copy != original && copy.same_as(original) && contents(*copy) == contents(original);
        copies.extend(candidates.into_iter().flatten().filter(is_copy));
    }
    for value in before.values() {
        let new = successor(value).and_then(|path| before.root()?.at(path).and(after.root()?.at(path)));
        // A value of another type is a conversion, such as `false` to "sse".
        if new.is_some_and(|new| new.kind().noun() != value.kind().noun() || contents(new) == contents(value)) {
            copies.push(value);
        }
    }
    copies
}

/// The path of the key that replaces this member, if the schemas say that it was renamed.
fn successor(member: Value) -> Option<&'static str> {
    member.key()?;
    let names: Vec<_> = member.ancestry().filter_map(Value::key).collect();
    names.into_iter().rev().try_fold(&ROOT, Key::member)?.lifecycle.replaced_by
}

fn value_at<'a>(document: &'a Document, location: &Location) -> Option<Value<'a>> {
    if location.pointer.is_empty() {
        return None;
    }
    // The pointer alone does not tell repeated keys apart.
    let start = location.span.start;
    document.values().find(|value| value.span().start == start || value.member_span().start == start)
}

/// The names and scalars inside a value, sorted.
fn contents(value: Value) -> Vec<Content> {
    let mut all: Vec<_> = scalar(value).into_iter().collect();
    for child in value.children() {
        all.extend(name(child));
        all.extend(contents(child));
    }
    all.sort();
    all
}

fn scalars<'a>(values: impl Iterator<Item = Value<'a>>) -> impl Iterator<Item = Value<'a>> {
    values.filter(|value| !value.is_object() && !value.is_list())
}

fn name(value: Value) -> Option<Content> {
    value.key().map(|name| Content::Name(name.into()))
}

fn scalar(value: Value) -> Option<Content> {
    let text = match value.kind() {
        Kind::Object | Kind::List => return None,
        // Parsing would round a number that is this long.
        Kind::Number if value.bytes().len() > f64::DIGITS as usize => String::from_utf8_lossy(value.bytes()).into(),
        _ => value.to_json().to_string(),
    };
    Some(Content::Scalar(text))
}

/// Each word counts by itself, because two comments become one error when the comma between them goes.
fn comments(document: &Document) -> impl Iterator<Item = Content> {
    let comments = document.errors().iter().filter(|error| error.kind == SyntaxErrorKind::Comment);
    let words = |text: &str| {
        let words = text.split(|c: char| c.is_whitespace() || matches!(c, '/' | '*')).filter(|word| !word.is_empty());
        Vec::from_iter(words.map(|word| Content::Comment(word.into())))
    };
    comments.flat_map(move |error| words(&document.source().text(error.span)))
}
