//! The cells inside a frame, and which of two marks in one cell is seen.

use textwrap::core::display_width;

use crate::present::plot::Ink;

/// A cell shows the highest thing drawn in it, and the later of two as high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Height {
    #[default]
    Empty,
    Area,
    Cloud,
    Rule,
    Curve,
    Bar,
    Symbol,
    Segment,
    Notch,
    Point,
    Text,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Empty,
    Glyph(char),
    /// The raised dots of a braille character.
    Dots(u8),
    /// A point's symbol, and how many points share the cell.
    Points(char, usize),
    /// How many cases of a density fall in the cell.
    Cases(f64),
    /// It runs on over the next cells, which hold empty text.
    Text(String),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub content: Content,
    pub height: Height,
    pub ink: Option<Ink>,
}

pub(super) struct Canvas {
    /// From the bottom.
    pub rows: Vec<Vec<Cell>>,
    /// Whether it has tiles that show only a shade.
    pub has_bare_tiles: bool,
}

/// The dots in a cell, across and up.
pub(super) const DOTS: [usize; 2] = [2, 4];

impl Canvas {
    pub fn new(columns: usize, rows: usize) -> Self {
        Self { rows: vec![vec![Cell::default(); columns]; rows], has_bare_tiles: false }
    }

    pub fn get(&self, [column, row]: [usize; 2]) -> Option<&Cell> {
        self.rows.get(row)?.get(column)
    }

    pub fn put(&mut self, [column, row]: [usize; 2], content: Content, height: Height, ink: Option<Ink>) {
        let cell = self.rows.get_mut(row).and_then(|row| row.get_mut(column));
        if let Some(cell) = cell.filter(|cell| cell.height <= height) {
            *cell = Cell { content, height, ink };
        }
    }

    pub fn glyph(&mut self, at: [usize; 2], glyph: char, height: Height, ink: Ink) {
        self.put(at, Content::Glyph(glyph), height, Some(ink));
    }

    /// `x` and `y` count dots.
    pub fn dot(&mut self, [x, y]: [usize; 2], ink: Ink) {
        const BITS: [[u8; 4]; 2] = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]];
        let at = [x / DOTS[0], y / DOTS[1]];
        let raised =
            if let Some(Cell { content: Content::Dots(dots), .. }) = self.get(at) { *dots } else { 0 };
        self.put(at, Content::Dots(raised | BITS[x % DOTS[0]][y % DOTS[1]]), Height::Curve, Some(ink));
    }

    /// The highest thing that text would cover, or `None` if it would leave the canvas.
    pub fn under(&self, [column, row]: [usize; 2], width: usize) -> Option<Height> {
        self.rows.get(row)?.get(column..column + width)?.iter().map(|cell| cell.height).max()
    }

    pub fn write(&mut self, [column, row]: [usize; 2], text: &str, ink: Option<Ink>) {
        for place in 0..display_width(text) {
            let text = if place == 0 { text } else { "" };
            self.put([column + place, row], Content::Text(text.into()), Height::Text, ink);
        }
    }
}
