//! An axis, laid along a run of character cells.

use crate::present::plot::scales::{Direction, Ruler};
use crate::present::plot::{Mark, Panel};

/// A position this close to a cell's edge is on it.
pub(super) const HAIR: f64 = 1e-6;
const MOST_LANES: usize = 6;
/// Up to this many categories have an empty line between them.
const FEW_CATEGORIES: usize = 8;

pub(super) struct Track {
    pub ruler: Ruler,
    pub cells: usize,
    spacing: Spacing,
}

enum Spacing {
    /// The ruler starts at `start` and takes `length` cells.
    Even { start: f64, length: f64 },
    /// Each category has a line for each offset at which something is drawn, and the next starts `pitch` lower.
    Lanes { offsets: Vec<f64>, pitch: usize },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    AtMost,
    About,
    Exactly,
}

impl Track {
    /// Ticks are a whole number of cells apart, so that they look even. They stand in the middle of their cells,
    /// unless bars rise from the frame: a bar that reaches a tick then fills its cell.
    pub fn numbers(ruler: Ruler, cells: usize, fit: Fit, has_bars: bool) -> Self {
        let [first, second, ..] = &ruler.ticks[..] else { return Self::even(ruler, cells) };
        let (first, step) = (ruler.share(first.at), ruler.share(second.at) - ruler.share(first.at));
        let is_grounded = has_bars && first.abs() < HAIR;
        let pitch = step * (cells - usize::from(!is_grounded)) as f64;
        let pitch = (pitch + if fit == Fit::About { 0.5 } else { HAIR }).floor();
        if pitch < 1.0 {
            return Self::even(ruler, cells);
        }
        let length = pitch / step;
        let start = if is_grounded { 0.0 } else { (first * length).round() + 0.5 - first * length };
        let used = (start + length - HAIR).ceil() as usize;
        let (cells, spare) = match fit {
            Fit::About => (used, 0),
            Fit::AtMost => (used.min(cells), 0),
            Fit::Exactly => (cells, if is_grounded { 0 } else { cells.saturating_sub(used) / 2 }),
        };
        Self { ruler, cells, spacing: Spacing::Even { start: start + spare as f64, length } }
    }

    /// Categories side by side, each as wide as the next and at most `widest`.
    pub fn across(ruler: Ruler, cells: usize, widest: usize) -> Self {
        let count = ruler.ticks.len().max(1);
        Self::even(ruler, if count > cells { cells } else { (cells / count).min(widest) * count })
    }

    /// Categories below each other, on as many lines as what is drawn in `panels` needs.
    pub fn down(ruler: Ruler, panels: &[Panel]) -> Self {
        let marks = || panels.iter().flat_map(|panel| &panel.layers).map(|layer| &layer.mark);
        let hundredths = |y: f64| (100.0 * (y - y.round())).round() as i32;
        let mut found: Vec<i32> = marks().flat_map(heights).map(hundredths).collect();
        found.sort_unstable();
        found.dedup();
        let offsets = match found.len() {
            0 => vec![0.0],
            1..=MOST_LANES => found.iter().map(|&offset| f64::from(offset) / 100.0).collect(),
            _ => vec![-0.2, 0.0, 0.2],
        };
        let count = ruler.ticks.len().max(1);
        let is_tiled = marks().any(|mark| matches!(mark, Mark::Tiles(_)));
        let gap = usize::from(!is_tiled && (count <= FEW_CATEGORIES || offsets.len() > 1));
        let pitch = offsets.len() + gap;
        Self { ruler, cells: count * pitch - gap, spacing: Spacing::Lanes { offsets, pitch } }
    }

    fn even(ruler: Ruler, cells: usize) -> Self {
        Self { ruler, cells, spacing: Spacing::Even { start: 0.0, length: cells as f64 } }
    }

    /// The direction in which bars grow, if this is the y axis.
    pub fn bar_direction(&self) -> Direction {
        if matches!(self.spacing, Spacing::Lanes { .. }) { Direction::X } else { Direction::Y }
    }

    /// In cells from the left, or from the bottom.
    pub fn position(&self, value: f64) -> f64 {
        let position = match &self.spacing {
            Spacing::Even { start, length } => start + self.ruler.share(value) * length,
            Spacing::Lanes { offsets, pitch } => {
                let distance = |lane: &usize| (value - value.round() - offsets[*lane]).abs();
                let lane = (0..offsets.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                self.cells as f64 - value.round() * *pitch as f64 - lane.unwrap_or(0) as f64 - 0.5
            }
        };
        position.clamp(0.0, self.cells as f64)
    }

    /// The cell of a tick, or `None` if it is on the frame.
    pub fn tick_cell(&self, value: f64) -> Option<usize> {
        ((self.position(value) - HAIR).ceil() as usize).checked_sub(1)
    }

    pub fn cell(&self, value: f64) -> usize {
        self.tick_cell(value).unwrap_or(0)
    }

    /// The cells whose middle lies between two values, and at least one.
    pub fn cells_between(&self, [from, to]: [f64; 2]) -> std::ops::Range<usize> {
        let edges = [from, to].map(|value| (self.position(value) - HAIR).round() as usize);
        let middle = self.cell(from / 2.0 + to / 2.0);
        if edges[0] == edges[1] { middle..middle + 1 } else { edges[0].min(edges[1])..edges[0].max(edges[1]) }
    }
}

/// The y of everything that needs a line to stand on.
fn heights(mark: &Mark) -> Vec<f64> {
    match mark {
        Mark::Points(points) => points.iter().map(|point| point.at[1]).collect(),
        Mark::Boxes(boxes) => boxes.iter().map(|own| own.y[0].midpoint(own.y[1])).collect(),
        Mark::Segments(segments) => segments.iter().map(|[from, to]| from[1].midpoint(to[1])).collect(),
        _ => vec![],
    }
}
