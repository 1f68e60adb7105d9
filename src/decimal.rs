//! Arithmetic that treats scores as the decimals that they were written as.
//!
//! In binary, 85.3 - 85.1 and 2.3 - 2.1 differ, so two people with the same gain would get different ranks. If both
//! operands have at most six decimals, the result here is the number nearest to the decimal answer. Any other
//! operands give the ordinary result.

const MILLION: f64 = 1e6;
/// Below this, millionths lie far enough apart in binary for no error to be taken for one.
const LARGEST: f64 = 1e8;
const FEW: usize = 200;

#[inline]
pub fn sum(a: f64, b: f64) -> f64 {
    if are_decimals(a, b) { (millionths(a) + millionths(b)) / MILLION } else { a + b }
}

#[inline]
pub fn difference(a: f64, b: f64) -> f64 {
    sum(a, -b)
}

/// A product that has more than six decimals stays as binary arithmetic gives it.
#[inline]
pub fn product(a: f64, b: f64) -> f64 {
    if are_decimals(a, b) { nearest_within(a * b, 2.0 * f64::EPSILON * (a * b).abs()) } else { a * b }
}

#[inline]
pub fn quotient(a: f64, b: f64) -> f64 {
    let (a, b) = if are_decimals(a, b) { (millionths(a), millionths(b)) } else { (a, b) };
    a / b
}

/// The sum of a person's few scores over `divisor`, if all are decimals. A long column is left to a faster sum.
#[inline]
pub fn total_over(values: &[f64], divisor: usize) -> Option<f64> {
    let add = |total: i64, &value: &f64| is_decimal(value).then(|| total + millionths(value) as i64);
    let total = Some(values).filter(|values| values.len() <= FEW)?.iter().try_fold(0, add)?;
    (total.abs() < 1 << f64::MANTISSA_DIGITS).then(|| total as f64 / (divisor as f64 * MILLION))
}

/// The decimal that lies within `error` of `x`, or else `x`.
#[inline]
pub fn nearest_within(x: f64, error: f64) -> f64 {
    let decimal = millionths(x) / MILLION;
    if (x.abs() < LARGEST) & ((decimal - x).abs() <= error) { decimal } else { x }
}

#[inline]
pub fn is_decimal(x: f64) -> bool {
    (x.abs() < LARGEST) & (millionths(x) / MILLION == x)
}

#[inline]
fn are_decimals(a: f64, b: f64) -> bool {
    is_decimal(a) & is_decimal(b)
}

/// The nearest whole number of them, for `x` below [`LARGEST`].
#[inline]
pub fn millionths(x: f64) -> f64 {
    // At this size no fraction fits, so adding it rounds, and unlike `round` it vectorises on any processor.
    const WHOLE: f64 = 6_755_399_441_055_744.0;
    (x * MILLION + WHOLE) - WHOLE
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::random::Random;

    fn written(units: i64, decimals: u32) -> f64 {
        format!("{units}e-{decimals}").parse().unwrap()
    }

    #[test]
    fn decimals_give_the_answer_of_whole_numbers() {
        let mut random = Random::seeded(&[b"decimal"]);
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| i64::from(random.below(2_000_000)) - 1_000_000);
            let decimals = random.below(7);
            let (x, y) = (written(a, decimals), written(b, decimals));
            assert_eq!((sum(x, y), difference(x, y)), (written(a + b, decimals), written(a - b, decimals)));
            assert_eq!(quotient(x, y), a as f64 / b as f64);
            assert_eq!(product(written(a, 2), written(b, 3)), written(a * b, 5));
        }
    }

    #[test]
    fn other_numbers_give_what_binary_arithmetic_gives() {
        let others = [1.0 / 3.0, 1e-20, 1.0 + f64::EPSILON, 1e8 + 0.1, -1e300, 0.123_456_7];
        for (a, b) in others.into_iter().flat_map(|a| [(a, 0.1), (-1.0, a), (a, a)]) {
            assert_eq!(
                [sum(a, b), difference(a, b), product(a, b), quotient(a, b)],
                [a + b, a - b, a * b, a / b]
            );
        }
        assert!(sum(f64::NAN, 1.0).is_nan() && product(1.0, f64::NAN).is_nan());
        assert_eq!(product(0.000_001, 0.000_001), 0.000_001 * 0.000_001);
    }
}
