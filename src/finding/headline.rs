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

    pub fn headline_fits(&self) -> bool {
        let prefix = self.severity.name().len() + self.rule.len() + "[]: ".len();
        prefix + display_width(&self.message) <= MAX_HEADLINE_WIDTH
    }

    /// Moves a message that does not fit to the start of the help. It is never cut, since half a secret is not masked.
    pub fn fit_headline(&mut self) {
        if !self.headline_fits()
            && let Some(short) = self.short_message.take()
        {
            let full = std::mem::replace(&mut self.message, short.into());
            self.help = Some(match self.help.take() {
                Some(help) => format!("{full}; {help}"),
                None => full,
            });
        }
    }
}
