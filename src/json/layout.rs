//! Writes new values the way that the file around them is written: its indent, line ends and spacing.

use super::{Document, NewValue, Value};

type Member = (Option<String>, NewValue);

/// The indent of the line that a value starts on; none where the file keeps such values on one line.
type Indent<'a> = Option<&'a [u8]>;

/// Each new line repeats the indent, so a longer one is not copied.
const MAX_INDENT_BYTES: usize = 256;

pub(super) struct Layout<'a> {
    pub document: &'a Document,
    line_end: &'static [u8],
    step: &'a [u8],
    colon: &'static [u8],
    comma: &'static [u8],
    is_one_line: bool,
}

impl<'a> Layout<'a> {
    pub fn new(document: &'a Document) -> Self {
        let source = document.source();
        let first = document.root().and_then(|root| root.children().next());
        let is_compact = first.is_some_and(|first| source.bytes()[first.span().start - 1] == b':');
        let step = first.and_then(own_line_indent);
        Self {
            document,
            line_end: if source.uses_crlf() { b"\r\n" } else { b"\n" },
            step: step.unwrap_or(b"  "),
            colon: if is_compact { b":" } else { b": " },
            comma: if is_compact { b"," } else { b", " },
            is_one_line: first.is_some() && step.is_none(),
        }
    }

    pub fn in_place_of(&self, old: Value, new: &NewValue) -> Vec<u8> {
        let mut out = Vec::new();
        self.value(new, self.indent_of(old), &mut out);
        out
    }

    /// What goes between the brackets of a container that has nothing else in it.
    pub fn only_content(&self, container: Value, members: &[Member]) -> Vec<u8> {
        let mut out = Vec::new();
        self.content(members.iter().map(|(name, new)| (name.as_deref(), new)), self.indent_of(container), &mut out);
        out
    }

    /// What follows the last member of a container.
    pub fn after_last(&self, container: Value, members: &[Member]) -> Vec<u8> {
        let indent = container.last_child().and_then(own_line_indent);
        let mut out = Vec::new();
        for (name, new) in members {
            self.separator(indent, &mut out);
            self.member(name.as_deref(), new, indent, &mut out);
        }
        out
    }

    fn indent_of(&self, value: Value<'a>) -> Indent<'a> {
        if value.parent().is_some() { own_line_indent(value) } else { (!self.is_one_line).then_some(b"") }
    }

    fn value(&self, new: &NewValue, indent: Indent, out: &mut Vec<u8>) {
        match new {
            NewValue::Raw(text) => out.extend_from_slice(text.as_bytes()),
            NewValue::Copy(id) => copy(self.document.value(*id), indent, out),
            NewValue::List(items) => {
                let is_short =
                    items.len() <= 3 && items.iter().all(|item| matches!(item, NewValue::Raw(_) | NewValue::Copy(_)));
                out.push(b'[');
                self.content(items.iter().map(|item| (None, item)), if is_short { None } else { indent }, out);
                out.push(b']');
            }
            NewValue::Object(members) => {
                out.push(b'{');
                self.content(members.iter().map(|(name, new)| (Some(name.as_str()), new)), indent, out);
                out.push(b'}');
            }
        }
    }

    fn content<'n>(
        &self,
        members: impl Iterator<Item = (Option<&'n str>, &'n NewValue)>,
        outer: Indent,
        out: &mut Vec<u8>,
    ) {
        let inner = outer.map(|outer| [outer, self.step].concat());
        let start = out.len();
        for (name, new) in members {
            if out.len() == start {
                self.new_line(inner.as_deref(), out);
            } else {
                self.separator(inner.as_deref(), out);
            }
            self.member(name, new, inner.as_deref(), out);
        }
        if out.len() > start {
            self.new_line(outer, out);
        }
    }

    fn member(&self, name: Option<&str>, new: &NewValue, indent: Indent, out: &mut Vec<u8>) {
        if let Some(name) = name {
            // A moved member keeps the exact bytes of its key.
            let moved = if let NewValue::Copy(id) = new { Some(self.document.value(*id)) } else { None };
            match moved.filter(|moved| moved.key() == Some(name)).and_then(Value::key_span) {
                Some(span) => out.extend_from_slice(&self.document.source().bytes()[span.range()]),
                None => out.extend(serde_json::Value::from(name).to_string().bytes()),
            }
            out.extend_from_slice(self.colon);
        }
        self.value(new, indent, out);
    }

    fn separator(&self, indent: Indent, out: &mut Vec<u8>) {
        out.extend_from_slice(if indent.is_some() { b"," } else { self.comma });
        self.new_line(indent, out);
    }

    fn new_line(&self, indent: Indent, out: &mut Vec<u8>) {
        if let Some(indent) = indent {
            out.extend_from_slice(self.line_end);
            out.extend_from_slice(indent);
        }
    }
}

/// The indent of a member or item that starts its line.
fn own_line_indent(value: Value<'_>) -> Indent<'_> {
    let end = value.member_span().start;
    let before = &value.source().bytes()[end.saturating_sub(MAX_INDENT_BYTES + 1)..end];
    let start = before.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'))?;
    (before[start] == b'\n').then(|| &before[start + 1..])
}

/// Writes the bytes of a value, with its lines moved to a new indent.
fn copy(value: Value, indent: Indent, out: &mut Vec<u8>) {
    let Some((old, new)) = own_line_indent(value).zip(indent) else { return out.extend_from_slice(value.bytes()) };
    for (number, line) in value.bytes().split_inclusive(|&byte| byte == b'\n').enumerate() {
        match line.strip_prefix(old) {
            Some(rest) if number > 0 && !rest.trim_ascii().is_empty() => out.extend(new.iter().chain(rest)),
            _ => out.extend_from_slice(line),
        }
    }
}
