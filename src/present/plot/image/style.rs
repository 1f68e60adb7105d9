//! The colours, symbols and dashes of each ink.

use std::fmt::{self, Display};

use super::canvas::{Canvas, Outline, Place, Px};
use crate::present::plot::Ink;

#[derive(Clone, Copy)]
pub struct Colour(u32);

pub const TEXT: Colour = Colour(0x222222);
pub const GRID: Colour = Colour(0xe9e9e9);
pub const BORDER: Colour = Colour(0x9a9a9a);
pub const WHITE: Colour = Colour(0xffffff);
pub const NO_VALUE: Colour = Colour(0xd9d9d9);
const GUIDE: Colour = Colour(0x707070);
/// Okabe and Ito's colours, without the yellow that is lost on white.
const COLOURS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000];
/// There are fewer of these than colours, so that a colour comes back with another pattern.
const DASHES: [&str; 6] = ["none", "8 4", "2 3", "10 3 2 3", "14 5", "5 3 2 3 2 3"];
/// What tells bars apart in grey.
const FILLS: [f64; 6] = [0.55, 0.25, 0.8, 0.15, 0.7, 0.35];
/// The corners of the symbols that follow the circle. Each has about the area of a circle of radius 1.
const SYMBOLS: [&[Place]; 5] = [
    &[[0.0, -1.55], [1.35, 0.78], [-1.35, 0.78]],
    &[[-0.89, -0.89], [0.89, -0.89], [0.89, 0.89], [-0.89, 0.89]],
    &[[0.0, -1.4], [1.12, 0.0], [0.0, 1.4], [-1.12, 0.0]],
    &[[0.0, 1.55], [1.35, -0.78], [-1.35, -0.78]],
    &[[0.0, -1.6], [0.5, -0.5], [1.6, 0.0], [0.5, 0.5], [0.0, 1.6], [-0.5, 0.5], [-1.6, 0.0], [-0.5, -0.5]],
];

impl Colour {
    /// Mixed with white: all white at 0, and itself at 1.
    fn tint(self, strength: f64) -> Self {
        let mixed = |part: u8| 255 - (f64::from(255 - part) * strength).round() as u8;
        Self(u32::from_be_bytes(self.0.to_be_bytes().map(mixed)) & 0xff_ffff)
    }

    /// Blue for 1, through white, to vermilion for -1.
    pub fn diverging(value: f64) -> Self {
        Self(COLOURS[usize::from(value < 0.0)]).tint(value.abs().min(1.0))
    }

    pub fn stroke(self, width: f64) -> String {
        format!("fill=\"none\" stroke=\"{self}\" stroke-width=\"{width}\"")
    }

    pub fn fill(self) -> String {
        format!("fill=\"{self}\"")
    }

    pub fn wash(self, opacity: f64) -> String {
        format!("fill=\"{self}\" fill-opacity=\"{opacity:.2}\"")
    }
}

impl Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

pub fn series(ink: Ink) -> usize {
    ink.series().unwrap_or(0)
}

pub fn hue(ink: Ink) -> Colour {
    if ink == Ink::Guide { GUIDE } else { Colour(COLOURS[series(ink) % COLOURS.len()]) }
}

/// Of the hue, for an area. `full` is that of a series that has no shades.
fn strength(ink: Ink, full: f64) -> f64 {
    match ink {
        Ink::Series(_) => full,
        Ink::Shade(_, shade) => 0.08 + 0.62 * f64::from(shade) / 255.0,
        Ink::Guide => 0.15,
    }
}

/// For lines and points, which need more colour than an area to be seen.
fn pen(ink: Ink) -> Colour {
    match ink {
        Ink::Shade(_, shade) => hue(ink).tint(0.4 + 0.6 * f64::from(shade) / 255.0),
        _ => hue(ink),
    }
}

/// `pattern` counts from 0, which is solid.
pub fn line(ink: Ink, pattern: usize) -> String {
    let (width, dashes) = match ink {
        Ink::Guide => (1.0, "4 3"),
        _ => (1.8, DASHES[pattern % DASHES.len()]),
    };
    format!("{} stroke-linejoin=\"round\" stroke-dasharray=\"{dashes}\"", pen(ink).stroke(width))
}

/// Without dashes, which would blur where an interval ends.
pub fn segment(ink: Ink) -> String {
    pen(ink).stroke(if ink == Ink::Guide { 1.0 } else { 1.5 })
}

/// On white, it has one colour whether it is opaque or not.
pub fn band(ink: Ink, is_opaque: bool) -> String {
    match ink {
        Ink::Shade(..) if is_opaque => hue(ink).tint(strength(ink, 1.0)).fill(),
        _ => hue(ink).wash(strength(ink, 0.16)),
    }
}

pub fn band_edge(ink: Ink) -> String {
    hue(ink).stroke(1.0)
}

/// What sets a line off from the cells under it.
pub fn halo(width: f64) -> String {
    format!("{} stroke-opacity=\".7\"", WHITE.stroke(width))
}

pub fn boxes(ink: Ink) -> String {
    let fill = hue(ink).wash(strength(ink, FILLS[series(ink) % FILLS.len()]));
    format!("{fill} stroke=\"{}\" stroke-width=\".8\"", pen(ink))
}

pub fn points(ink: Ink, opacity: f64) -> String {
    format!("{} stroke=\"{}\" stroke-width=\".6\"", pen(ink).wash(opacity), pen(ink))
}

/// It takes its paint from its group.
pub fn symbol(ink: Ink, [x, y]: Place, radius: f64, canvas: &mut Canvas) {
    match series(ink) % (SYMBOLS.len() + 1) {
        0 => canvas.element(format_args!("circle cx=\"{}\" cy=\"{}\" r=\"{}\"", Px(x), Px(y), Px(radius))),
        shape => {
            let corners =
                SYMBOLS[shape - 1].iter().map(|[across, down]| [x + radius * across, y + radius * down]);
            canvas.path(&Outline::through(corners).closed(), "");
        }
    }
}
