//! Keeps the first line of a finding within the width of a terminal, however long the names in the user's file are.

use std::borrow::Cow;

use textwrap::core::display_width;

use super::Finding;

/// This counts the level and the rule too, as in `warning[rule-id]: message`.
const MAX_HEADLINE_WIDTH: usize = 100;

impl Finding {
    /// A rule gives this whenever its message holds a name or a path that may be long.
    pub fn short_message(&mut self, message: impl Into<Cow<'static, str>>) -> &mut Self {
        self.short_message = Some(message.into());
        self
    }

    /// The message, or its short form if it does not fit. It is never cut, since half a secret is not masked.
    pub fn headline(&self) -> &str {
        self.needed_short_message().unwrap_or(&self.message)
    }

    /// The help. It starts with the full message if that is not the headline.
    pub fn full_help(&self) -> Option<Cow<'_, str>> {
        match (self.needed_short_message(), &self.help) {
            (None, help) => help.as_deref().map(Cow::from),
            (Some(_), None) => Some(self.message.as_str().into()),
            (Some(_), Some(help)) => Some(format!("{}; {help}", self.message).into()),
        }
    }

    pub fn fits_in_headline(&self, message: &str) -> bool {
        let prefix = self.severity.name().len() + self.rule.len() + "[]: ".len();
        prefix + display_width(message) <= MAX_HEADLINE_WIDTH
    }

    fn needed_short_message(&self) -> Option<&str> {
        self.short_message.as_deref().filter(|_| !self.fits_in_headline(&self.message))
    }
}
