//! Turns the SVG into plain paths, with its text set in the embedded fonts.

use std::collections::BTreeSet;
use std::io;

use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, Options, Resolvers, Tree};
use unicode_width::UnicodeWidthChar;

use super::Drawing;
use super::faces::{MAIN, WIDE};
use super::fonts::WIDE_FAMILY;
use crate::present::plot::Plot;

pub struct Outlines {
    pub tree: Tree,
    pub size: [f64; 2],
    /// The characters that no embedded font has, which are drawn as boxes.
    pub lacking: BTreeSet<char>,
}

impl Outlines {
    pub fn of(plot: &Plot) -> io::Result<Self> {
        let drawing = Drawing::of(plot);
        let resolvers = Resolvers { font: &Embedded, ..Resolvers::default() };
        let tree =
            Tree::from_str(&drawing.svg(plot), &Options::default(), &resolvers).map_err(io::Error::other)?;
        let lacking = drawing.elements.chars().filter(|&c| !c.is_ascii() && is_lacking(c)).collect();
        Ok(Self { tree, size: drawing.size, lacking })
    }
}

fn is_lacking(c: char) -> bool {
    c.width().is_some_and(|cells| cells > 0) && MAIN.advance(c).is_none() && WIDE.advance(c).is_none()
}

struct Embedded;

impl FontResolver for Embedded {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let is_wide = matches!(font.families().first(), Some(FontFamily::Named(name)) if name == WIDE_FAMILY);
        Some(FontKey(is_wide.into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(if key.0 == 0 { MAIN.file } else { WIDE.file }, 0))
    }
}
