//! Draws densities and heat maps, with one path for all the cells of a shade.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::axes::Frame;
use super::canvas::{Anchor, Canvas, Place, Px};
use super::style::{self, Colour, TEXT, WHITE};
use super::text::{SMALL, TINY, Type, typeset};
use crate::present::Digits;
use crate::present::plot::{Density, Ink};

const MOST_SHADES: usize = 7;
/// Steps of colour from 0 to 1 in a heat map.
const TILE_SHADES: f64 = 25.0;

/// The classes of counts that each have a shade.
pub struct Shades {
    /// The least count of each.
    pub starts: Vec<usize>,
    pub most: usize,
}

impl Shades {
    /// They start at round numbers that grow by about the same factor, so that lone cases and the peak both show.
    pub fn up_to(most: usize) -> Self {
        let series = |digits: &'static [usize], powers: usize| {
            let decades =
                std::iter::successors(Some(1_usize), move |decade| decade.checked_mul(10)).step_by(powers);
            let starts =
                decades.flat_map(|decade| digits.iter().map(move |digit| decade.saturating_mul(*digit)));
            starts.take_while(|&start| start <= most).collect::<Vec<_>>()
        };
        let choices =
            [series(&[1, 2, 3, 4, 5, 7], 1), series(&[1, 2, 5], 1), series(&[1, 3], 1), series(&[1], 1)];
        let starts = choices.into_iter().find(|starts| starts.len() <= MOST_SHADES);
        Self { starts: starts.unwrap_or_else(|| series(&[1], 3)), most }
    }

    pub fn opacity(&self, shade: usize) -> f64 {
        match self.starts.len() {
            0 | 1 => 0.6,
            count => 0.2 + 0.75 * shade as f64 / (count - 1) as f64,
        }
    }

    fn of(&self, count: usize) -> Option<usize> {
        self.starts.partition_point(|&start| start <= count).checked_sub(1)
    }
}

impl Frame {
    /// Rightwards and downwards, so the height is negative where the rows go up.
    pub fn cell_size(&self, density: &Density) -> [f64; 2] {
        let from = self.place(density.origin);
        let to = self.place([0, 1].map(|axis| density.origin[axis] + density.cell[axis]));
        [to[0] - from[0], to[1] - from[1]]
    }
}

pub fn density(density: &Density, ink: Ink, shades: &Shades, frame: &Frame, canvas: &mut Canvas) {
    let (corner, cell) = (frame.place(density.origin), frame.cell_size(density));
    let rows = density.counts.chunks(density.columns.max(1));
    let rows = rows.map(|row| row.iter().map(|&count| shades.of(count)).collect());
    let paint =
        |shade| format!("stroke=\"{}\" stroke-opacity=\"{:.2}\"", style::hue(ink), shades.opacity(shade));
    mosaic(rows, corner, cell, paint, canvas);
}

pub fn tiles(rows: &[Vec<f64>], frame: &Frame, grain: f64, canvas: &mut Canvas) {
    let (corner, next) = (frame.place([-0.5; 2]), frame.place([0.5; 2]));
    let cell = [next[0] - corner[0], next[1] - corner[1]];
    let steps = (TILE_SHADES / (1.0 + grain / 3.0)).ceil();
    let shade = |value: &f64| value.is_finite().then(|| (value.clamp(-1.0, 1.0) * steps).round() as i32);
    let paint = |shade| format!("stroke=\"{}\"", Colour::diverging(f64::from(shade) / steps));
    mosaic(rows.iter().map(|row| row.iter().map(shade).collect()), corner, cell, paint, canvas);

    let fits = |kind: &Type| kind.width("−.00") + 3.0 <= cell[0] && kind.line() <= cell[1];
    let Some(kind) = [SMALL, TINY].into_iter().find(fits).filter(|_| grain == 0.0) else { return };
    for (colour, is_on_dark) in [(TEXT, false), (WHITE, true)] {
        canvas.group(&colour.fill(), |canvas| {
            for (row, values) in rows.iter().enumerate() {
                let is_wanted = |value: f64| !(-0.9..0.8).contains(&value) == is_on_dark || value.is_nan();
                for (column, &value) in values.iter().enumerate().filter(|(_, value)| is_wanted(**value)) {
                    let text = match value.is_finite() {
                        true => typeset(&Digits::default().coefficient(value)),
                        false if is_on_dark => continue,
                        false => "–".into(),
                    };
                    if kind.width(&text) <= cell[0] {
                        canvas.text(&text, frame.place([column as f64, row as f64]), Anchor::Middle, kind);
                    }
                }
            }
        });
    }
}

/// Each run of like cells is a stroke one cell thick, on a grid of whole numbers: a few bytes.
fn mosaic<Shade: Ord + Copy>(
    rows: impl Iterator<Item = Vec<Option<Shade>>>,
    corner: Place,
    [width, height]: [f64; 2],
    paint: impl Fn(Shade) -> String,
    canvas: &mut Canvas,
) {
    let mut paths: BTreeMap<Shade, (String, [isize; 2])> = BTreeMap::new();
    for (row, cells) in (0..).zip(rows) {
        let mut column = 0;
        for run in cells.chunk_by(PartialEq::eq) {
            let length = run.len() as isize;
            if let Some(shade) = run[0] {
                let (path, pen) = paths.entry(shade).or_default();
                _ = write!(path, "m{} {}h{length}", column - pen[0], row - pen[1]);
                *pen = [column + length, row];
            }
            column += length;
        }
    }
    let (x, y) = (Px(corner[0]), Px(corner[1] + height / 2.0));
    let grid = format!("transform=\"matrix({width:.3} 0 0 {height:.3} {x} {y})\"");
    canvas.group(&format!("{grid} fill=\"none\" shape-rendering=\"crispEdges\""), |canvas| {
        for (shade, (path, _)) in paths {
            canvas.element(format_args!("path d=\"{path}\" {}", paint(shade)));
        }
    });
}
