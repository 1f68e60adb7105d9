//! Rounding as it is done by hand, for results and for printing alike.

/// `x` on 12 significant digits, which undoes binary error: `23 / 40 * 100` becomes exactly 57.5.
pub fn settled(x: f64) -> f64 {
    if !(1e-11..1e11).contains(&x.abs()) {
        return x;
    }
    let scale = power_of_ten(11 - libm::log10(x.abs()).floor() as i32);
    (x * scale).round() / scale
}

/// Rounds half away from zero. Negative `decimals` round to tens, hundreds and so on.
#[inline]
pub fn round(x: f64, decimals: i32) -> f64 {
    let scale = power_of_ten(decimals.abs());
    let scaled = if decimals < 0 { x / scale } else { x * scale };
    if scaled.abs() >= 1e15 {
        return x;
    }
    let near_half = 0.5 - (scaled - nearest(scaled)).abs() < scaled.abs() * 1e-11;
    let whole = nearest(if near_half { settled(scaled) } else { scaled });
    if decimals < 0 { whole * scale } else { whole / scale }
}

/// Rounds down, on 12 significant digits.
#[inline]
pub fn floor(x: f64) -> f64 {
    let whole = nearest(x);
    let reached = (whole <= x) | ((whole - x).abs() < x.abs() * 1e-11 && (whole == x || settled(x) == whole));
    whole - f64::from(u8::from(!reached))
}

/// Rounds up, on 12 significant digits.
#[inline]
pub fn ceil(x: f64) -> f64 {
    0.0 - floor(-x)
}

/// As `f64::round`, which is a slow library call on most processors. It never gives -0.
#[inline]
pub fn nearest(x: f64) -> f64 {
    // From 2^52 on, every number is whole. A hair less than a half keeps 0.49999999999999994 from rounding up.
    if x.abs() < 4_503_599_627_370_496.0 { (x + 0.5_f64.next_down().copysign(x)) as i64 as f64 } else { x }
}

fn power_of_ten(exponent: i32) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}
