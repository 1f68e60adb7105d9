//! Histograms whose bars are equally wide in every panel, so that their heights can be compared.

use std::collections::BTreeMap;

use crate::present::digits::significant;
use crate::present::plot::{Axis, Layer, Mark, Panel, Rectangle, Scale};

/// Edges this close, in widths of a bar, are the same.
const HAIR: f64 = 1e-6;

/// If the panels are histograms with bars of different widths, it joins bars where that makes them equal, and gives
/// a sentence on what they count now.
pub fn align(panels: &mut [Panel]) -> Option<String> {
    let bars: Vec<[f64; 2]> = panels.iter().map(bars).collect::<Option<Vec<_>>>()?.concat();
    let width = |bar: &[f64; 2]| bar[1] - bar[0];
    let widest = bars.iter().max_by(|a, b| width(a).total_cmp(&width(b)))?;
    if bars.iter().all(|bar| width(bar) > (1.0 - HAIR) * width(widest)) {
        return None;
    }
    let parts = |panel: &Panel| match &panel.finer_bars[..] {
        [] => self::bars(panel).unwrap_or_default(),
        finer => finer.iter().map(|bar| bar.x).collect(),
    };
    let bars: Vec<[f64; 2]> = panels.iter().flat_map(parts).collect();
    // Without finer parts, widths of 2 and 5 first meet at 10, which starts at every second edge of the wider.
    let mut grids = [(widest[0], 1.0), (widest[0], 2.0), (widest[1], 2.0)].into_iter();
    let grid = grids.find_map(|(start, times)| {
        let grid = Grid { start, width: times * width(widest) };
        bars.iter()
            .all(|bar| (bar[1] - start) / grid.width - HAIR <= grid.place(bar) as f64 + 1.0)
            .then_some(grid)
    });
    let Some(grid) = grid.filter(|_| panels.iter().all(|panel| panel.layers.len() == 1)) else {
        return Some(
            "The bars differ in width between panels, so compare their shapes and not their heights.".into(),
        );
    };
    for Panel { layers, finer_bars, .. } in panels {
        if let Mark::Boxes(boxes) = &mut layers[0].mark {
            *boxes = grid.joined(if finer_bars.is_empty() { boxes } else { finer_bars });
        }
    }
    Some(format!("Each bar counts the cases in a stretch that is {} wide.", significant(grid.width, 3)))
}

fn bars(panel: &Panel) -> Option<Vec<[f64; 2]>> {
    let is_histogram =
        matches!(panel.x.scale, Scale::Numbers { .. }) && panel.y.scale == Axis::counts("").scale;
    let edges = |layer: &Layer| match &layer.mark {
        Mark::Boxes(boxes) => Some(boxes.iter().map(|own| own.x).collect()),
        _ => None,
    };
    panel.layers.iter().find_map(edges).filter(|_| is_histogram)
}

struct Grid {
    start: f64,
    width: f64,
}

impl Grid {
    fn place(&self, bar: &[f64; 2]) -> i64 {
        ((bar[0] - self.start) / self.width + HAIR).floor() as i64
    }

    fn joined(&self, bars: &[Rectangle]) -> Vec<Rectangle> {
        let mut counts = BTreeMap::new();
        bars.iter().for_each(|bar| *counts.entry(self.place(&bar.x)).or_insert(0.0) += bar.y[1]);
        let edges = |place: i64| [0.0, 1.0].map(|edge| self.start + (place as f64 + edge) * self.width);
        counts.into_iter().map(|(place, count)| Rectangle { x: edges(place), y: [0.0, count] }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::plot::Ink;

    fn histogram(start: f64, width: f64, counts: &[f64]) -> Panel {
        let edges = |place: usize| [place, place + 1].map(|edge| start + edge as f64 * width);
        let bars =
            counts.iter().enumerate().map(|(place, &count)| Rectangle { x: edges(place), y: [0.0, count] });
        Panel::new(Axis::numbers("x"), Axis::counts("cases"))
            .with(Mark::Boxes(bars.collect()), Ink::Series(0))
    }

    #[test]
    fn bars_of_two_and_of_five_become_bars_of_ten() {
        let mut panels = [histogram(4.0, 2.0, &[1.0, 2.0, 4.0, 8.0]), histogram(5.0, 5.0, &[1.0, 2.0, 4.0])];
        assert!(align(&mut panels).unwrap().contains("10 wide"));
        assert_eq!(panels, [histogram(0.0, 10.0, &[7.0, 8.0]), histogram(0.0, 10.0, &[1.0, 6.0])]);
    }

    #[test]
    fn bars_of_two_that_know_their_halves_become_bars_of_five() {
        let finer_bars = Grid { start: 0.0, width: 1.0 }.joined(
            &[(4.0, 1.0), (5.0, 2.0)].map(|(x, count)| Rectangle { x: [x, x + 1.0], y: [0.0, count] }),
        );
        let mut panels = [Panel { finer_bars, ..histogram(4.0, 2.0, &[3.0]) }, histogram(5.0, 5.0, &[1.0])];
        assert!(align(&mut panels).unwrap().contains(" 5 wide"));
        assert_eq!(panels[0].layers, histogram(0.0, 5.0, &[1.0, 2.0]).layers);
    }

    #[test]
    fn bars_that_would_have_to_be_cut_stay_as_they_are() {
        let before = [histogram(0.0, 3.0, &[1.0; 9]), histogram(0.0, 7.0, &[1.0; 4])];
        let mut panels = before.clone();
        assert!(align(&mut panels).unwrap().contains("differ in width"));
        assert_eq!(panels, before);
    }
}
