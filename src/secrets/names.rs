//! What the name of a key, a variable, a header or a flag says about its value.

use super::{Confidence, data, values};

/// Only the end of a longer name is read.
const MAX_NAME_LENGTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Password,
    Token,
    /// A token if the value is text. A block also holds ordinary settings, such as the method of the login.
    Login,
    /// The name has other uses too, so the value counts only if it looks generated.
    Key,
    /// The value is a URL, perhaps without a scheme.
    Proxy,
    /// The name has a credential's word in it, but means something else: `publicKey`, `tokenFile`.
    Harmless,
}

impl NameKind {
    /// The ending decides, without case, digits and punctuation: `apiKey2` and `API-KEY` are the same name.
    ///
    /// If only an earlier word is a credential's, as in `API_KEY_PROD`, the kind is [`NameKind::Key`].
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let name = &name[name.len().saturating_sub(MAX_NAME_LENGTH)..];
        let (mut letters, mut length) = ([0; MAX_NAME_LENGTH], 0);
        let mut inside = None;
        let mut previous = 0_u8;
        for &byte in name {
            let ends_word = !byte.is_ascii_alphabetic() || (previous.is_ascii_lowercase() && byte.is_ascii_uppercase());
            if ends_word && data::kind_by_ending(&letters[..length]).is_some_and(Self::is_credential) {
                inside = Some(Self::Key);
            }
            if byte.is_ascii_alphabetic() {
                letters[length] = byte.to_ascii_lowercase();
                length += 1;
            }
            previous = byte;
        }
        match data::kind_by_ending(&letters[..length]) {
            Some(Self::Key) if name.ends_with(b"_KEY") => Some(Self::Token),
            kind => kind.or(inside),
        }
    }

    pub fn is_credential(self) -> bool {
        !matches!(self, Self::Proxy | Self::Harmless)
    }

    /// The kind of the members of an object that has this kind of name.
    pub fn in_object(self) -> Self {
        if self == Self::Login { Self::Key } else { self }
    }

    /// How sure it is that `value` is a credential, under a name of this kind.
    pub fn confidence(self, value: &[u8]) -> Option<Confidence> {
        match self {
            Self::Password => values::password_confidence(value),
            Self::Token | Self::Login => values::token_confidence(value),
            Self::Key => values::key_confidence(value),
            Self::Proxy | Self::Harmless => None,
        }
    }
}
