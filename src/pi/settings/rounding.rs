//! Rounds amounts of money as pi-stack does.

use super::Setting;
use crate::schema::Generation;

/// Rounding steps per dollar. Every version rounds to four decimals, and 0.8 then rounds to cents.
const FOUR_DECIMALS: f64 = 1e4;
const CENTS: f64 = 100.0;

impl Setting<'_> {
    /// The effective number, after any rounding.
    ///
    /// A number that rounds to 0 at four decimals is dropped. A number that 0.8 rounds to 0 cents is kept as 0.
    pub fn rounded_number(self) -> Option<f64> {
        if !self.key.rounded {
            return self.number();
        }
        let rounded = to_four_decimals(self.number()?);
        if rounded <= 0.0 {
            return None;
        }
        let cents = (rounded * CENTS + 0.5).floor() / CENTS;
        Some(if self.rounds_to_cents() && cents.is_finite() { cents } else { rounded })
    }

    /// The nearest amount to `cost`, in the direction of `round`, that pi-stack's rounding does not change.
    pub fn rounded_number_near(self, cost: f64, round: fn(f64) -> f64) -> f64 {
        let steps = if self.rounds_to_cents() { CENTS } else { FOUR_DECIMALS };
        if (cost * steps).round() / steps == cost { cost } else { round(cost * steps) / steps }
    }

    fn rounds_to_cents(self) -> bool {
        self.generation == Generation::ModelGate
    }
}

/// JavaScript's `toFixed(4)`.
fn to_four_decimals(number: f64) -> f64 {
    let scaled = number * FOUR_DECIMALS;
    // Only odd multiples of 1/32 are exact ties. JavaScript rounds them up, and Rust's formatter to even.
    let is_tie = (number * 32.0) % 2.0 == 1.0;
    if scaled.round() / FOUR_DECIMALS == number {
        number
    } else if is_tie {
        scaled.ceil() / FOUR_DECIMALS
    } else {
        format!("{number:.4}").parse().unwrap_or(number)
    }
}
