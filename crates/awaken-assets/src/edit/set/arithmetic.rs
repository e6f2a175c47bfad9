//! `+=`, `-=` and `*=` on numbers as they are written, in decimal.
//!
//! Invariant: the result is the `f64` nearest to the exact one, so 0.1 + 0.2 is 0.3. Only where that has more than 38
//! digits is it computed in binary.

use awaken_core::json::Kind;
use awaken_core::{FieldType, Json, JsonRef, Result};

use super::assignment::Operator;

pub(super) fn calculate(left: JsonRef<'_>, operator: Operator, right: JsonRef<'_>) -> Result<Json> {
    let number = |json: JsonRef<'_>| {
        json.as_f64().filter(|_| json.kind() == Kind::Number).ok_or_else(|| FieldType::Number.mismatch(json))
    };
    let (a, b) = (number(left)?, number(right)?);
    let exact = Decimal::parse(&left.to_text()).zip(Decimal::parse(&right.to_text()));
    if let Some(result) = exact.and_then(|(a, b)| a.apply(operator, b)) {
        return result.to_json();
    }
    Json::number(match operator {
        Operator::Set => b,
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
    })
}

/// `digits` × 10 ^ `exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    fn parse(number: &str) -> Option<Decimal> {
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let mut digits = 0_i128;
        for digit in mantissa.chars().filter_map(|character| character.to_digit(10)) {
            digits = digits.checked_mul(10)?.checked_add(digit.into())?;
        }
        Some(Decimal {
            digits: if mantissa.starts_with('-') { -digits } else { digits },
            exponent: exponent.parse::<i32>().ok()?.checked_sub(places.try_into().ok()?)?,
        })
    }

    fn apply(self, operator: Operator, other: Decimal) -> Option<Decimal> {
        let exponent = self.exponent.min(other.exponent);
        let digits = match operator {
            Operator::Set => return Some(other),
            Operator::Add => self.digits_at(exponent)?.checked_add(other.digits_at(exponent)?)?,
            Operator::Subtract => self.digits_at(exponent)?.checked_sub(other.digits_at(exponent)?)?,
            Operator::Multiply => {
                let exponent = self.exponent.checked_add(other.exponent)?;
                return Some(Decimal { digits: self.digits.checked_mul(other.digits)?, exponent });
            }
        };
        Some(Decimal { digits, exponent })
    }

    /// Its digits at an exponent that is no greater than its own.
    fn digits_at(self, exponent: i32) -> Option<i128> {
        self.digits.checked_mul(10_i128.checked_pow(self.exponent.abs_diff(exponent))?)
    }

    fn to_json(self) -> Result<Json> {
        if self.exponent == 0
            && let Ok(whole) = i64::try_from(self.digits)
        {
            return Ok(whole.into());
        }
        Json::number(format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(left: &str, operator: Operator, right: &str) -> Option<String> {
        let [left, right] = [left, right].map(|text| text.parse::<Json>().unwrap());
        calculate(left.view(), operator, right.view()).ok().map(|json| json.to_string())
    }

    #[test]
    fn decimals_stay_decimals() {
        assert_eq!(result("0.1", Operator::Add, "0.2").unwrap(), "0.3");
        assert_eq!(result("1.10", Operator::Multiply, "3").unwrap(), "3.3");
        assert_eq!(result("-1e-1", Operator::Subtract, "2E+1").unwrap(), "-20.1");
        assert_eq!(result("9007199254740993", Operator::Add, "2").unwrap(), "9007199254740995");
    }

    #[test]
    fn numbers_far_apart_are_added_in_binary() {
        assert_eq!(result("1e300", Operator::Add, "1e-300").unwrap(), "1e+300");
    }

    #[test]
    fn only_finite_numbers_come_out() {
        assert_eq!(result("1e300", Operator::Multiply, "1e300"), None);
        assert_eq!(result("\"1\"", Operator::Add, "1"), None);
    }
}
