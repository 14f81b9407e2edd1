//! How the runtime reads one written value. The rules and the resolver both use this, so they cannot disagree.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Converts, Key, Matching, OnBad, OutOfRange, Scalar, Type};
use crate::json::{self, Kind, Value};

/// What [`Converts::Booleans`] understands, in any case.
pub const TRUE_WORDS: [&str; 4] = ["true", "yes", "on", "1"];
pub const FALSE_WORDS: [&str; 4] = ["false", "no", "off", "0"];

/// How a value differs from its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    /// The runtime understands it anyway, such as a quoted number in some places.
    Tolerated,
    Null,
    Type,
    Choice,
    Blank,
    Low,
    High,
    Fraction,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading<'a> {
    /// The scalar in force. None for a container, and where the value is thrown away.
    pub value: Option<Scalar<'a>>,
    pub violation: Option<ViolationKind>,
}

impl Key {
    /// Looks at the value itself, not at what it contains.
    pub fn read<'a>(&self, written: Value<'a>) -> Reading<'a> {
        let scalar = match written.kind() {
            Kind::String => written.as_str().map(Scalar::Text),
            Kind::Number => written.as_f64().map(Scalar::Number),
            _ => written.as_bool().map(Scalar::Flag),
        };
        if scalar.is_some_and(|scalar| self.constraints.choices.contains(&scalar)) {
            return Reading { value: scalar, violation: None };
        }
        match scalar {
            Some(Scalar::Text("")) if self.constraints.rejects_empty => {
                Reading { value: None, violation: Some(ViolationKind::Blank) }
            }
            Some(Scalar::Text(_)) if self.constraints.pattern.is_none() && self.takes(Kind::String) => {
                Reading { value: scalar, violation: None }
            }
            Some(Scalar::Text(text)) => self.read_text(text),
            Some(Scalar::Number(number)) if self.takes(Kind::Number) => self.read_number(number, None),
            _ if written.is_list() && self.takes(Kind::List) => self.read_list(written),
            _ if self.takes(written.kind()) => Reading { value: scalar, violation: None },
            _ => self.read_other_type(written),
        }
    }

    fn read_list(&self, list: Value) -> Reading<'static> {
        let violation = if self.constraints.max_items.is_some_and(|most| list.items().count() > most) {
            Some(ViolationKind::High)
        } else if self.constraints.contains.is_some_and(|needed| list.strings().all(|(item, _)| item != needed)) {
            Some(ViolationKind::Choice)
        } else {
            None
        };
        Reading { value: None, violation }
    }

    fn read_text<'a>(&self, text: &'a str) -> Reading<'a> {
        let tolerated = |value| Reading { value: Some(value), violation: Some(ViolationKind::Tolerated) };
        let rejected = |kind| Reading { value: None, violation: Some(kind) };
        if self.takes(Kind::String) && self.constraints.pattern.is_some_and(|pattern| matches(pattern, text)) {
            return Reading { value: Some(Scalar::Text(text)), violation: None };
        }
        let trimmed = json::trim(text);
        let is_choice = |choice: &&Scalar| match (choice, self.matching) {
            (Scalar::Text(choice), Matching::Trim) => *choice == trimmed,
            (Scalar::Text(choice), Matching::Fold) => choice.eq_ignore_ascii_case(trimmed),
            _ => false,
        };
        if let Some(&choice) = self.constraints.choices.iter().find(is_choice) {
            return tolerated(choice);
        }
        if self.matching == Matching::Trim && self.constraints.pattern.is_some_and(|pattern| matches(pattern, trimmed))
        {
            return tolerated(Scalar::Text(trimmed));
        }
        let is_one_of = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(trimmed));
        match (self.strings, javascript_number(trimmed)) {
            (Converts::Numbers | Converts::Anything, Some(number)) => {
                self.read_number(number, Some(ViolationKind::Tolerated))
            }
            (Converts::Anything, None) if trimmed.is_empty() => self.read_number(0.0, Some(ViolationKind::Type)),
            (Converts::Booleans, _) if is_one_of(TRUE_WORDS) => tolerated(Scalar::Flag(true)),
            (Converts::Booleans, _) if is_one_of(FALSE_WORDS) => tolerated(Scalar::Flag(false)),
            _ if self.on_bad == OnBad::Truthy => {
                Reading { value: Some(Scalar::Flag(!text.is_empty())), violation: Some(ViolationKind::Type) }
            }
            _ if !self.constraints.choices.is_empty() => rejected(ViolationKind::Choice),
            _ if self.takes(Kind::String) => rejected(ViolationKind::Blank),
            _ => rejected(ViolationKind::Type),
        }
    }

    /// `conversion` is set where the number was written as something else.
    pub fn read_number(&self, number: f64, conversion: Option<ViolationKind>) -> Reading<'static> {
        let reading = |value: Option<f64>, kind| Reading {
            value: value.map(Scalar::Number),
            violation: if conversion == Some(ViolationKind::Type) { conversion } else { kind },
        };
        let rounded = if self.types.contains(&Type::Integer) { number.floor() } else { number };
        match (self.constraints.minimum, self.constraints.maximum) {
            _ if !number.is_finite() => {
                reading(None, Some(if number > 0.0 { ViolationKind::High } else { ViolationKind::Low }))
            }
            (Some(low), _) if number < low || (number == low && self.constraints.minimum_excluded) => {
                let clamps =
                    self.below == OutOfRange::Clamp || (self.below == OutOfRange::ClampIfPositive && number > 0.0);
                reading(clamps.then_some(low), Some(ViolationKind::Low))
            }
            (_, Some(high)) if number > high => {
                reading((self.above == OutOfRange::Clamp).then_some(high), Some(ViolationKind::High))
            }
            _ if rounded != number => {
                reading((self.on_bad == OnBad::Default).then_some(rounded), Some(ViolationKind::Fraction))
            }
            _ => reading(Some(number), conversion),
        }
    }

    fn read_other_type(&self, written: Value) -> Reading<'static> {
        match written.kind() {
            Kind::Null | Kind::False | Kind::True if self.strings == Converts::Anything => {
                self.read_number(f64::from(written.is_truthy()), Some(ViolationKind::Type))
            }
            _ if self.strings == Converts::Anything && written.is_list() && written.items().next().is_none() => {
                self.read_number(0.0, Some(ViolationKind::Type))
            }
            Kind::Null => Reading { value: None, violation: Some(ViolationKind::Null) },
            _ => Reading {
                value: (self.on_bad == OnBad::Truthy).then(|| Scalar::Flag(written.is_truthy())),
                violation: Some(if self.types.is_empty() { ViolationKind::Choice } else { ViolationKind::Type }),
            },
        }
    }
}

/// Nearly every pattern only forbids a blank, and that needs no regex to be compiled.
fn matches(pattern: &'static str, text: &str) -> bool {
    static COMPILED: Mutex<BTreeMap<&str, regex_lite::Regex>> = Mutex::new(BTreeMap::new());
    if pattern == r"\S" {
        return !json::trim(text).is_empty();
    }
    let mut compiled = COMPILED.lock().expect("no holder panics");
    compiled.entry(pattern).or_insert_with(|| pattern.parse().expect("the schemas hold valid patterns")).is_match(text)
}

/// JavaScript's `Number(text)`, if it is finite. `text` is trimmed, and an empty one gives None.
pub fn javascript_number(text: &str) -> Option<f64> {
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => return text.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    let digits = &text[2..];
    if digits.is_empty() {
        return None;
    }
    let add = |sum: f64, digit: char| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?));
    digits.chars().try_fold(0.0, add).filter(|number| number.is_finite())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_in_another_base_has_no_sign_and_any_length() {
        let read = ["0x1F", "0b11", "0x10000000000000000", "0x+1", "0x", "0o8"].map(super::javascript_number);
        assert_eq!(read, [Some(31.0), Some(3.0), Some(2_f64.powi(64)), None, None, None]);
    }
}
