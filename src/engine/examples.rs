//! Settings examples in a Markdown file: finds the code blocks, lints each, and maps the findings back to the file.

use std::collections::HashMap;
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::finding::{Finding, Location, Severity};
use crate::json::{Document, LimitError, SyntaxError, SyntaxErrorKind, Value};
use crate::rules::syntax::invalid_json;
use crate::rules::{Job, MAX_FINDING_BYTES, MAX_FINDINGS};
use crate::schema::{Key, ROOT};
use crate::text::{Source, Span};

struct CodeBlock {
    text: String,
    /// In the file, quote marks and indentation may lie between two pieces of the text.
    pieces: Vec<TextPiece>,
    /// The language is `jsonc` or `json5`, which allow comments and more.
    is_lenient: bool,
    /// The paragraph before the block, or its opening line, names a settings file.
    is_introduced_as_settings: bool,
}

#[derive(Clone, Copy)]
struct TextPiece {
    start_in_block: usize,
    start_in_file: usize,
}

/// A code block that holds settings.
pub struct SettingsExample {
    pub document: Document,
    block: CodeBlock,
}

impl SettingsExample {
    /// Where a token of the example, such as a string, is in the Markdown file.
    pub fn span_in_file(&self, token: Span) -> Span {
        let start = self.block.offset_in_file(token.start);
        Span::new(start, start + token.range().len())
    }
}

/// Each block is parsed when its turn comes, so that memory holds one at a time.
pub fn settings_examples(file: &Arc<Source>) -> impl Iterator<Item = Result<SettingsExample, LimitError>> {
    code_blocks(file).into_iter().filter_map(|block| match Document::parse(file.with_bytes(block.text.as_str())) {
        Ok(document) => block.is_settings(&document).then_some(Ok(SettingsExample { document, block })),
        Err(error) => Some(Err(error)),
    })
}

pub fn lint(job: &Job, file: &Arc<Source>) -> Result<Vec<Finding>, LimitError> {
    let (mut findings, mut bytes) = (Vec::new(), 0);
    for example in settings_examples(file) {
        // The findings of each block are capped, but a file may hold any number of blocks.
        if findings.len() > MAX_FINDINGS || bytes > MAX_FINDING_BYTES {
            return Err(LimitError::Examples);
        }
        let SettingsExample { document, block } = example?;
        let syntax_errors: HashMap<_, _> = document.errors().iter().map(|error| (error.span, error)).collect();
        for mut finding in super::lint_document(job, &document) {
            if finding.rule == invalid_json::RULE.id
                && let Some(error) = syntax_errors.get(&finding.location.span)
            {
                if block.is_lenient && !block.has_broken_structure(error) {
                    continue;
                }
                if error.kind == SyntaxErrorKind::Comment {
                    finding.severity(Severity::Note);
                    finding.help("mark the block as `jsonc`, and tell readers to leave the comment out");
                }
            }
            finding.fix = None;
            let related = finding.related.iter_mut().map(|label| &mut label.location);
            for location in related.chain([&mut finding.location]) {
                if Arc::ptr_eq(&location.source, document.source()) {
                    block.map_to_file(file, location);
                }
            }
            bytes += finding.text_bytes();
            findings.push(finding);
        }
    }
    Ok(findings)
}

fn code_blocks(file: &Source) -> Vec<CodeBlock> {
    let text = text_for_parser(file);
    let start = file.line_of(0).start;
    let markdown = &text[start..];
    let mut blocks = Vec::new();
    let mut open_block: Option<CodeBlock> = None;
    let mut introduction = "";
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match (event, &mut open_block) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open_block = CodeBlock::new(&info, std::mem::take(&mut introduction));
            }
            (Event::Text(text), Some(block)) => {
                block.pieces.push(TextPiece { start_in_block: block.text.len(), start_in_file: start + range.start });
                block.text.push_str(&text);
            }
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open_block.take().map(CodeBlock::with_braces)),
            (Event::Start(Tag::Paragraph | Tag::Heading { .. }), _) => introduction = &markdown[range],
            _ => {}
        }
    }
    blocks
}

/// The file as UTF-8 with LF line ends, which the Markdown parser needs. Every byte keeps its offset.
fn text_for_parser(file: &Source) -> String {
    let mut text = String::new();
    for chunk in file.bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&"_".repeat(chunk.invalid().len()));
    }
    text.replace("\r\n", " \n").replace('\r', "\n")
}

fn names_settings_file(text: &str) -> bool {
    text.contains(".pi/settings.json") || text.contains("agent/settings.json")
}

fn is_pi_key(name: &str) -> bool {
    name != "$schema" && ROOT.member(name).is_some()
}

/// Many programs have keys such as `theme` and `extensions`. Only pi's keys of several words identify its settings.
fn is_specific_to_pi(name: &str) -> bool {
    name.contains(char::is_uppercase)
}

/// Whether the member is the config of one of pi-stack's extensions.
fn is_stack_block((name, block): (&str, Value)) -> bool {
    Key::first_party(name).is_some_and(|key| block.members().any(|(inner, _)| key.member(inner).is_some()))
}

impl CodeBlock {
    /// Returns `None` if the language in `info`, the text after the opening fence, is not a kind of JSON.
    fn new(info: &str, introduction: &str) -> Option<Self> {
        let language = info.split([' ', ',', ':', '{']).next().unwrap_or_default().to_ascii_lowercase();
        matches!(language.as_str(), "json" | "jsonc" | "json5").then(|| Self {
            text: String::new(),
            pieces: Vec::new(),
            is_lenient: language != "json",
            is_introduced_as_settings: names_settings_file(introduction) || names_settings_file(info),
        })
    }

    /// Documents often show a few members without the braces around them. This adds the braces.
    fn with_braces(mut self) -> Self {
        let first_line = self.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"));
        if first_line.is_some_and(|line| line.starts_with('"')) {
            self.text = format!("{{{}\n}}", self.text.trim_end().trim_end_matches(','));
            for piece in &mut self.pieces {
                piece.start_in_block += 1;
            }
        }
        self
    }

    /// Whether this error is also one in `jsonc` and `json5`. Text after the end may be a second example.
    fn has_broken_structure(&self, error: &SyntaxError) -> bool {
        match error.kind {
            SyntaxErrorKind::Unclosed(_)
            | SyntaxErrorKind::UnclosedString
            | SyntaxErrorKind::Expected(_)
            | SyntaxErrorKind::MissingComma
            | SyntaxErrorKind::ConflictMarker => true,
            SyntaxErrorKind::TrailingContent => matches!(self.text.as_bytes().get(error.span.start), Some(b'}' | b']')),
            _ => false,
        }
    }

    fn is_settings(&self, document: &Document) -> bool {
        let Some(root) = document.root() else {
            return document.errors().last().is_some_and(|error| self.is_broken_settings(error));
        };
        let in_extensions = root.get("extensions").into_iter().flat_map(Value::members);
        if root.get("piStack").is_some() || root.members().chain(in_extensions).any(is_stack_block) {
            return true;
        }
        let known: Vec<_> = root.members().filter(|(name, _)| is_pi_key(name)).collect();
        let has_specific_key =
            known.iter().any(|(name, value)| is_specific_to_pi(name) || (*name == "packages" && value.is_list()));
        self.keys_suggest_settings(known.len(), root.members().count(), has_specific_key)
    }

    fn keys_suggest_settings(&self, known_keys: usize, all_keys: usize, has_specific_key: bool) -> bool {
        let is_named_settings = self.is_introduced_as_settings || names_settings_file(&self.text);
        known_keys > 0 && (is_named_settings || (has_specific_key && known_keys * 2 >= all_keys))
    }

    /// Decides from the text alone, for a block that the parser gave up on at `error`.
    fn is_broken_settings(&self, error: &SyntaxError) -> bool {
        // Nobody pastes a block with an ellipsis or a placeholder in it unchanged. If the parser read to the end, there
        // is none outside the strings and comments.
        let has_placeholder = self.text.contains("...") || self.text.contains(['…', '<']);
        if has_placeholder && !matches!(error.kind, SyntaxErrorKind::Unclosed(_)) {
            return false;
        }
        if self.text.contains("\"piStack\"") {
            return true;
        }
        let keys: Vec<_> = self.quoted_keys().collect();
        let known: Vec<_> = keys.iter().filter(|name| is_pi_key(name)).collect();
        let has_specific_key = known.iter().any(|name| is_specific_to_pi(name) || **name == "packages");
        self.has_broken_structure(error) && self.keys_suggest_settings(known.len(), keys.len(), has_specific_key)
    }

    /// Every string in double quotes that is followed by a colon.
    fn quoted_keys(&self) -> impl Iterator<Item = &str> {
        let parts = self.text.split('"');
        parts.clone().zip(parts.skip(1)).filter(|(_, next)| next.trim_start().starts_with(':')).map(|(name, _)| name)
    }

    fn map_to_file(&self, file: &Arc<Source>, location: &mut Location) {
        let length = file.bytes().len();
        let Span { start, end } = location.span;
        let start_in_file = self.offset_in_file(start).min(length);
        let end_in_file = if end > start { self.offset_in_file(end - 1) + 1 } else { start_in_file };
        location.span = Span::new(start_in_file, end_in_file.clamp(start_in_file, length));
        location.source = file.clone();
    }

    fn offset_in_file(&self, offset: usize) -> usize {
        let index = self.pieces.partition_point(|piece| piece.start_in_block <= offset).saturating_sub(1);
        let piece = self.pieces[index];
        piece.start_in_file + offset.saturating_sub(piece.start_in_block)
    }
}
