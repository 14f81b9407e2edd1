//! Sums of money, as pi-stack rounds them.

use super::Setting;
use crate::catalog::Generation;

impl Setting<'_> {
    /// The number in force, after any rounding.
    ///
    /// One that rounds to nothing at four decimals is dropped. One that 0.8 then rounds to no cents is a real 0.
    pub fn figure(self) -> Option<f64> {
        if !self.key.rounded {
            return self.number();
        }
        let rounded = Some(four_decimals(self.number()?)).filter(|rounded| *rounded > 0.0)?;
        let cents = (rounded * 100.0 + 0.5).floor() / 100.0;
        Some(if self.generation == Generation::ModelGate && cents.is_finite() { cents } else { rounded })
    }
}

/// JavaScript's `toFixed(4)`.
fn four_decimals(number: f64) -> f64 {
    let scaled = number * 1e4;
    // Only odd multiples of 1/32 are exact ties. JavaScript rounds them up, and Rust's formatter to even.
    let is_tie = (number * 32.0) % 2.0 == 1.0;
    if scaled.round() / 1e4 == number {
        number
    } else if is_tie {
        scaled.ceil() / 1e4
    } else {
        format!("{number:.4}").parse().unwrap_or(number)
    }
}
