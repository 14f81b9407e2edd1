//! Settings examples in a Markdown file: finds the fenced blocks, lints each, and places the findings in that file.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::finding::{Finding, Location, Severity};
use crate::json::{Document, LimitError, SyntaxErrorKind, Value};
use crate::rules::Job;
use crate::rules::syntax::invalid_json;
use crate::schema::{Key, ROOT};
use crate::text::{Source, Span};

struct Block {
    text: String,
    /// Where each piece of `text` starts, and where it starts in the file. Quote marks and indents lie between them.
    pieces: Vec<(usize, usize)>,
    /// Its language is `jsonc` or `json5`, so it need not be strict JSON, and its syntax is not judged.
    is_lenient: bool,
    /// The text just before it, or its own heading, names a settings file.
    is_announced: bool,
}

pub fn lint(job: &Job, file: &Arc<Source>) -> Result<Vec<Finding>, LimitError> {
    let mut all = Vec::new();
    for block in blocks(file) {
        let document = Document::parse(file.with_bytes(block.text.as_str()))?;
        if !block.is_settings(&document) {
            continue;
        }
        let comments = document.errors().iter().filter(|error| error.kind == SyntaxErrorKind::Comment);
        let comments: std::collections::HashSet<_> = comments.map(|error| error.span).collect();
        for mut finding in super::lint_document(job, &document) {
            if finding.rule == invalid_json::RULE.id && block.is_lenient {
                continue;
            }
            if finding.rule == invalid_json::RULE.id && comments.contains(&finding.location.span) {
                finding
                    .severity(Severity::Note)
                    .help("mark the block as `jsonc`, and tell readers to leave the comment out");
            }
            finding.fix = None;
            let places = std::iter::once(&mut finding.location)
                .chain(finding.related.iter_mut().map(|label| &mut label.location));
            places
                .filter(|location| Arc::ptr_eq(&location.source, document.source()))
                .for_each(|location| block.move_to(file, location));
            all.push(finding);
        }
    }
    Ok(all)
}

fn blocks(file: &Source) -> Vec<Block> {
    // One byte for each stray one, so that offsets hold.
    let chunks = file.bytes().utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"_".repeat(chunk.invalid().len()));
    let markdown: String = chunks.collect();
    // The Markdown parser knows no lone CR, and a CRLF may as well be a blank and a line end.
    let markdown = markdown.replace("\r\n", " \n").replace('\r', "\n");
    let start = file.line_of(0).start;
    let (mut blocks, mut open, mut lead_in) = (Vec::new(), None, "");
    for (event, range) in Parser::new(&markdown[start..]).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let language = info.split([' ', ',', ':', '{']).next().unwrap_or_default().to_ascii_lowercase();
                let is_announced = names_settings(std::mem::take(&mut lead_in)) || names_settings(&info);
                let block =
                    Block { text: String::new(), pieces: Vec::new(), is_lenient: language != "json", is_announced };
                open = matches!(language.as_str(), "json" | "jsonc" | "json5").then_some(block);
            }
            (Event::Text(text), Some(block)) => {
                // A few members without their braces are a common way to show a part.
                if block.text.is_empty() && text.trim_start().starts_with('"') {
                    block.text.push('{');
                }
                block.pieces.push((block.text.len(), start + range.start));
                block.text.push_str(&text);
            }
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take().map(Block::closed)),
            (Event::Start(Tag::Paragraph | Tag::Heading { .. }), _) => lead_in = &markdown[start..][range],
            _ => {}
        }
    }
    blocks
}

fn names_settings(text: &str) -> bool {
    text.contains(".pi/settings.json") || text.contains("agent/settings.json")
}

impl Block {
    fn closed(mut self) -> Self {
        if self.pieces.first().is_some_and(|(start, _)| *start > 0) {
            self.text.truncate(self.text.trim_end().trim_end_matches(',').len());
            self.text.push('}');
        }
        self
    }

    fn is_settings(&self, document: &Document) -> bool {
        let Some(root) = document.root() else {
            // An ellipsis or a placeholder marks a sketch, which nobody will paste as it is.
            return self.text.contains("\"piStack\"") && !self.text.contains("...") && !self.text.contains(['…', '<']);
        };
        let is_first_party = |(name, block): (&str, Value)| {
            block.is_object()
                && Key::first_party(name)
                    .is_some_and(|key| block.members().any(|(inner, _)| key.member(inner).is_some()))
        };
        if root.get("piStack").is_some()
            || root.members().chain(root.get("extensions").into_iter().flat_map(Value::members)).any(is_first_party)
        {
            return true;
        }
        // Words such as `theme` and `extensions` are keys of many programs; pi's longer names are its own.
        let known: Vec<_> =
            root.members().filter(|(name, _)| *name != "$schema" && ROOT.member(name).is_some()).collect();
        let is_telling = |(name, value): &(&str, Value)| {
            name.contains(char::is_uppercase) || (*name == "packages" && value.is_list())
        };
        let is_mostly_known = known.len() * 2 >= root.members().count();
        !known.is_empty()
            && (self.is_announced || names_settings(&self.text) || (is_mostly_known && known.iter().any(is_telling)))
    }

    fn move_to(&self, file: &Arc<Source>, location: &mut Location) {
        let in_file = |offset: usize| {
            let (piece, start) =
                self.pieces[self.pieces.partition_point(|(piece, _)| *piece <= offset).saturating_sub(1)];
            (start + offset.saturating_sub(piece)).min(file.bytes().len())
        };
        let start = in_file(location.span.start);
        let end = if location.span.end > location.span.start { in_file(location.span.end - 1) + 1 } else { start };
        location.span = Span::new(start, end.clamp(start, file.bytes().len()));
        location.source = file.clone();
    }
}
