//! How wide text is. An SVG needs no more of a font than that, which keeps the browser's download small.

use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_width::UnicodeWidthChar;

/// The others are narrower than the first, so text that was measured in it fits in them too.
pub const FAMILIES: &str = "DejaVu Sans,Helvetica,Arial,sans-serif";
pub const WIDE_FAMILY: &str = "Droid Sans Fallback";

/// Each line has a code point, and then the widths in DejaVu Sans of that character and of those after it.
const WIDTHS: &str = include_str!("../fonts/widths.txt");
const UNITS_PER_EM: f64 = 2048.0;

pub(super) fn main_advance(c: char) -> Option<f64> {
    static ADVANCES: LazyLock<HashMap<u32, u32>> = LazyLock::new(|| {
        let of_line = |line: &'static str| {
            let mut numbers =
                line.split(' ').map(|number| number.parse().expect("the table holds whole numbers"));
            (numbers.next().unwrap_or(0)..).zip(numbers)
        };
        WIDTHS.lines().flat_map(of_line).collect()
    });
    ADVANCES.get(&c.into()).map(|&units| f64::from(units) / UNITS_PER_EM)
}

/// In ems. What the main font lacks gets a full one, and an emoji more.
pub fn advance(c: char) -> f64 {
    match (c, c.width()) {
        ('\u{1f000}'..='\u{1faff}', _) => 1.3,
        (_, Some(2)) => main_advance(c).unwrap_or(1.0).max(1.0),
        (_, Some(0)) => main_advance(c).unwrap_or(0.0),
        _ => main_advance(c).unwrap_or(1.0),
    }
}

pub fn needs_wide_font(c: char) -> bool {
    #[cfg(feature = "png")]
    let is_wide = super::faces::WIDE.advance(c).is_some();
    #[cfg(not(feature = "png"))]
    let is_wide = c.width() == Some(2);
    is_wide && main_advance(c).is_none()
}
