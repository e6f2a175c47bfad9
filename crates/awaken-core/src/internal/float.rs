//! `min` and `max` for floats whose bits are written. Of 0 and -0, std's give either, depending on the platform.

/// The smaller, or `first` if they are equal. NaN loses to a number.
pub fn min<T: PartialOrd>(first: T, second: T) -> T {
    if second < first || is_nan(&first) { second } else { first }
}

/// The larger, or `first` if they are equal. NaN loses to a number.
pub fn max<T: PartialOrd>(first: T, second: T) -> T {
    if second > first || is_nan(&first) { second } else { first }
}

fn is_nan<T: PartialOrd>(value: &T) -> bool {
    value.partial_cmp(value).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_zero_wins_and_nan_loses() {
        for pick in [min::<f64>, max::<f64>] {
            assert!(pick(0.0, -0.0).is_sign_positive());
            assert!(pick(-0.0, 0.0).is_sign_negative());
            assert_eq!([pick(f64::NAN, 1.0), pick(1.0, f64::NAN)], [1.0, 1.0]);
        }
        assert_eq!([min(1.0, 2.0), min(2.0, 1.0), max(1.0, 2.0), max(2.0, 1.0)], [1.0, 1.0, 2.0, 2.0]);
    }
}
