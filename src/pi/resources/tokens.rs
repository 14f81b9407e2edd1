//! Splits JavaScript or TypeScript into tokens, just well enough to tell code from comments, strings and expressions.

/// After these words a slash starts a regular expression, as it does after an operator.
const WORDS_BEFORE_A_VALUE: [&str; 14] = [
    "await",
    "case",
    "default",
    "delete",
    "do",
    "else",
    "in",
    "instanceof",
    "of",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    /// What stands between single or double quotes.
    Quoted(&'a str),
    /// A regular expression, or the end of a template.
    Literal,
    /// The `${` inside a template is given as `{`, and its end as `}`.
    Symbol(u8),
}

/// What an open bracket belongs to.
#[derive(PartialEq)]
enum Bracket {
    Plain(u8),
    /// The parenthesis of an `if`, `for` or `while`.
    Condition,
    Template,
}

/// None if a string, comment or bracket is not closed, which may also mean that the text was misread.
pub fn tokenize(text: &str) -> Option<Vec<Token<'_>>> {
    let rest = if text.starts_with("#!") { after_line(text) } else { text };
    let mut lexer = Lexer { rest, tokens: Vec::new(), open: Vec::new(), expects_value: true };
    loop {
        lexer.rest = lexer.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let Some(&first) = lexer.rest.as_bytes().first() else { break };
        lexer.step(first)?;
    }
    lexer.open.is_empty().then_some(lexer.tokens)
}

struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token<'a>>,
    open: Vec<Bracket>,
    /// Whether a slash would start a regular expression here, and not divide.
    expects_value: bool,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, first: u8) -> Option<()> {
        let rest = self.rest;
        match first {
            b'/' if rest.starts_with("//") => self.rest = after_line(rest),
            b'/' if rest.starts_with("/*") => self.rest = rest[2..].split_once("*/")?.1,
            b'/' if self.expects_value => self.push(Token::Literal, regex_length(rest)?),
            b'"' | b'\'' => {
                let length = string_length(rest, first)?;
                self.push(Token::Quoted(&rest[1..length - 1]), length);
            }
            b'`' => self.template_text()?,
            b'(' | b'[' | b'{' => {
                let is_condition =
                    first == b'(' && matches!(self.tokens.last(), Some(Token::Word("if" | "for" | "while")));
                self.open.push(if is_condition { Bracket::Condition } else { Bracket::Plain(first) });
                self.push(Token::Symbol(first), 1);
            }
            b')' | b']' | b'}' => self.close(first)?,
            // After a value, these belong to it: `count++ / 2`, or `total! / 2` in TypeScript.
            b'+' | b'-' if !self.expects_value && rest.as_bytes().get(1) == Some(&first) => self.rest = &rest[2..],
            b'!' if !self.expects_value && !rest.starts_with("!=") && !rest.starts_with("!/") => self.rest = &rest[1..],
            _ if first.is_ascii() && !is_word_char(first.into()) => self.push(Token::Symbol(first), 1),
            _ => {
                let length = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
                self.push(Token::Word(&rest[..length]), length);
            }
        }
        Some(())
    }

    fn push(&mut self, token: Token<'a>, length: usize) {
        self.expects_value = match token {
            Token::Word(word) => {
                WORDS_BEFORE_A_VALUE.contains(&word) && self.tokens.last() != Some(&Token::Symbol(b'.'))
            }
            Token::Quoted(_) | Token::Literal | Token::Symbol(b')' | b']') => false,
            Token::Symbol(_) => true,
        };
        self.tokens.push(token);
        self.rest = &self.rest[length..];
    }

    fn close(&mut self, bracket: u8) -> Option<()> {
        match (self.open.pop()?, bracket) {
            (Bracket::Template, b'}') => {
                self.tokens.push(Token::Symbol(bracket));
                self.template_text()?;
            }
            (Bracket::Condition, b')') => {
                self.push(Token::Symbol(bracket), 1);
                self.expects_value = true;
            }
            (Bracket::Plain(b'('), b')') | (Bracket::Plain(b'['), b']') | (Bracket::Plain(b'{'), b'}') => {
                self.push(Token::Symbol(bracket), 1);
            }
            _ => return None,
        }
        Some(())
    }

    /// Passes over the text of a template, from a backtick or `}` to the next backtick or `${`.
    fn template_text(&mut self) -> Option<()> {
        let text = self.rest;
        let is_end = |&(offset, byte): &(usize, u8)| byte == b'`' || text.as_bytes()[offset..].starts_with(b"${");
        let (end, byte) = unescaped(text).find(is_end)?;
        if byte == b'`' {
            self.push(Token::Literal, end + 1);
        } else {
            self.open.push(Bracket::Template);
            self.push(Token::Symbol(b'{'), end + 2);
        }
        Some(())
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$') || !(c.is_ascii() || c.is_whitespace())
}

fn after_line(text: &str) -> &str {
    &text[text.find(['\n', '\r']).unwrap_or(text.len())..]
}

/// The bytes after the first, with their offsets, but without backslashes and what they escape.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut is_escaped = false;
    text.bytes().enumerate().skip(1).filter(move |&(_, byte)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && !is_escaped
    })
}

fn string_length(text: &str, quote: u8) -> Option<usize> {
    let (end, byte) = unescaped(text).find(|&(_, byte)| byte == quote || byte == b'\n')?;
    (byte == quote).then_some(end + 1)
}

fn regex_length(text: &str) -> Option<usize> {
    let mut is_in_class = false;
    for (offset, byte) in unescaped(text).take_while(|&(_, byte)| byte != b'\n') {
        match byte {
            b'/' if !is_in_class => return Some(offset + 1),
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            _ => {}
        }
    }
    None
}
