//! Merges cases into cells that are large enough to see, and few enough to write.

use super::axes::Frame;
use crate::present::plot::{Density, Layer, Mark, Panel, Point};

const LEAST_CELL: f64 = 3.0;
/// So few points may be means or outliers, and are never merged.
pub const FEW_POINTS: usize = 60;

pub fn layers(panel: &Panel, frame: &Frame, grain: f64) -> Vec<Layer> {
    let coarse = |layer: &Layer| {
        let mark = match &layer.mark {
            Mark::Density(density) => Mark::Density(merged(density, frame, grain.max(LEAST_CELL))),
            Mark::Points(points) if grain > 0.0 && points.len() > FEW_POINTS => {
                Mark::Density(counted(points, frame, grain))
            }
            Mark::Tiles(rows) => Mark::Tiles(averaged(rows, tiles_in_block(frame, grain))),
            mark => mark.clone(),
        };
        Layer { mark, ink: layer.ink, name: layer.name.clone() }
    };
    panel.layers.iter().map(coarse).collect()
}

fn merged(density: &Density, frame: &Frame, least: f64) -> Density {
    let old_columns = density.columns.max(1);
    let old_counts = [old_columns, density.counts.len().div_ceil(old_columns).max(1)];
    let size = frame.cell_size(density);
    let [across, up] =
        [0, 1].map(|axis| ((least / size[axis].abs()).ceil() as usize).clamp(1, old_counts[axis]));
    let (columns, rows) = (old_columns.div_ceil(across), old_counts[1].div_ceil(up));
    let mut counts = vec![0; columns * rows];
    for (place, count) in density.counts.iter().enumerate() {
        counts[place / old_columns / up * columns + place % old_columns / across] += count;
    }
    let cell = [density.cell[0] * across as f64, density.cell[1] * up as f64];
    Density { origin: density.origin, cell, columns, counts }
}

fn counted(points: &[Point], frame: &Frame, grain: f64) -> Density {
    let rulers = [&frame.x.ruler, &frame.y.ruler];
    let cells = [frame.area.width, frame.area.height].map(|length| (length / grain).floor().max(1.0));
    let [columns, rows] = cells.map(|count| count as usize);
    let mut counts = vec![0; columns * rows];
    for point in points {
        let [column, row] = [0, 1].map(|axis| (rulers[axis].share(point.at[axis]) * cells[axis]) as usize);
        counts[row.min(rows - 1) * columns + column.min(columns - 1)] += point.count;
    }
    let cell = [0, 1].map(|axis| rulers[axis].high / cells[axis] - rulers[axis].low / cells[axis]);
    Density { origin: rulers.map(|ruler| ruler.low), cell, columns, counts }
}

/// How many tiles along each side share a colour.
pub fn tiles_in_block(frame: &Frame, grain: f64) -> usize {
    let [width, height] = frame.tile_size();
    ((grain / width.min(height)).ceil() as usize).max(1)
}

fn averaged(rows: &[Vec<f64>], block: usize) -> Vec<Vec<f64>> {
    let strip = |rows: &[Vec<f64>]| {
        let mean = |column: usize| {
            let tiles = rows.iter().flat_map(|row| row.iter().skip(column - column % block).take(block));
            let values: Vec<f64> = tiles.copied().filter(|value| value.is_finite()).collect();
            values.iter().sum::<f64>() / values.len() as f64
        };
        vec![(0..rows[0].len()).map(mean).collect(); rows.len()]
    };
    rows.chunks(block).flat_map(strip).collect()
}
