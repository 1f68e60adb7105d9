//! Writes a number with the fewest digits that read back as the same number.

use std::io::Write;

use crate::arithmetic::rounding::nearest;

pub fn spell_number(number: f64, spelt: &mut String) {
    let mut bytes = Vec::with_capacity(32);
    push_number(number, &mut bytes);
    spelt.push_str(&String::from_utf8_lossy(&bytes));
}

#[inline]
pub(super) fn push_number(number: f64, spelt: &mut Vec<u8>) {
    // Most scores have few decimals. Up to 15 digits, only one decimal reads back as a number, so it needs no search.
    let (size, millionths) = (number.abs(), nearest(number.abs() * 1e6));
    if (size == 0.0 || (1e-5..1e8).contains(&size)) && millionths / 1e6 == size {
        push_millionths(number.is_sign_negative(), millionths as i64 as u64, spelt);
    } else if (1e-5..1e15).contains(&size) {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(number);
        spelt.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
    } else {
        // Writing to memory can't fail.
        _ = write!(spelt, "{number:e}");
    }
}

/// Writes all the digits and takes back the zeros, since a loop over so few digits is mostly wrong guesses at its end.
#[inline]
fn push_millionths(is_negative: bool, millionths: u64, spelt: &mut Vec<u8>) {
    const ZEROS: u64 = u64::from_le_bytes(*b"00000000");
    const POINT: u64 = u64::from_le_bytes(*b".000000 ");
    let mut push = |signs: u64, count: u32| {
        spelt.extend_from_slice(&signs.to_le_bytes());
        spelt.truncate(spelt.len() - 8 + count as usize);
    };
    push(b'-'.into(), is_negative.into());
    let whole = eight_digits(millionths / 1_000_000);
    let leading = (whole.trailing_zeros() / 8).min(7);
    push((whole | ZEROS) >> (8 * leading), 8 - leading);
    let decimals = eight_digits(millionths % 1_000_000) >> 8;
    push(decimals | POINT, 8 - decimals.leading_zeros() / 8);
}

/// The digits of a number below 10⁸, one to a byte, with the first in the lowest. Each step halves all the groups at once.
#[inline]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelt_as_rust_spells_them() {
        let edges = [
            0.0,
            -0.0,
            1e-5,
            1.2e-5,
            100.0,
            10.05,
            0.1 + 0.2,
            99_999_999.999_999,
            1e8,
            999_999_999_999_999.9,
        ];
        let others = (1..2_000).flat_map(|n| [70_000.0, 1e4, 1e5].map(|scale| f64::from(n).powi(4) / scale));
        let groups = (0..10_000).flat_map(|n| [1.0, 1e6].map(|scale| f64::from(n * 10_001) / scale));
        for number in edges.into_iter().chain(others).chain(groups).flat_map(|number| [number, -number]) {
            let mut spelt = String::new();
            spell_number(number, &mut spelt);
            assert_eq!(spelt, number.to_string());
        }
    }
}
