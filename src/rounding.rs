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
pub fn round(x: f64, decimals: i32) -> f64 {
    let scale = power_of_ten(decimals.abs());
    let scaled = if decimals < 0 { x / scale } else { x * scale };
    if scaled.abs() >= 1e15 {
        return x;
    }
    let near_half = (scaled.abs().fract() - 0.5).abs() < scaled.abs() * 1e-11;
    // Adding zero turns -0 into 0.
    let whole = if near_half { settled(scaled) } else { scaled }.round() + 0.0;
    if decimals < 0 { whole * scale } else { whole / scale }
}

fn power_of_ten(exponent: i32) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}
