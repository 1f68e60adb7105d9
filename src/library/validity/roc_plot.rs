//! The ROC curve as a picture.

use super::roc::Roc;
use crate::library::plots::marks::{dots, labels};
use crate::library::prelude::*;
use crate::stats::classification::Rate;
use crate::stats::roc::Cutoff;

/// The drawn curve strays from the true one by less than this.
const TOLERANCE: f64 = 0.005;

fn place(cutoff: Cutoff) -> [f64; 2] {
    [Rate::FalsePositive, Rate::Sensitivity].map(|rate| cutoff.table.rate(rate))
}

/// A curve that falls from (1, 1) to (0, 0), without the corners that are too small to see.
fn thinned(points: impl Iterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let (mut kept, mut previous) = (vec![[1.0, 1.0]], [1.0, 1.0]);
    for point in points.chain([[0.0, 0.0]]) {
        let last = kept[kept.len() - 1];
        if previous != last && (last[0] - point[0]).max(last[1] - point[1]) > TOLERANCE {
            kept.push(previous);
        }
        previous = point;
    }
    kept.push(previous);
    kept.reverse();
    kept
}

/// `shown` is the area.
pub fn curve_panel(cutoffs: impl Iterator<Item = Cutoff>, shown: &Shown) -> Panel {
    let axis = |label| Axis::written(label, Notation::Percent).including([0.0, 1.0]);
    let curve = Mark::Line(thinned(cutoffs.map(place)));

    Panel::new(axis("non-cases flagged (1 − specificity)"), axis("cases found (sensitivity)"))
        .with_named("chance", Mark::Line(vec![[0.0, 0.0], [1.0, 1.0]]), Ink::Guide)
        .with_named(format!("AUC = {}", shown.value), curve, Ink::Series(0))
}

impl Pictured for Roc {
    fn plot(&self) -> Result<Plot, Fault> {
        let (digits, shown) = (Digits::default(), Shown::of(self, Digits::default()));
        let mut panel = curve_panel(self.curve.cutoffs(), &shown);
        let cutoff = if self.has_worked(&shown) {
            let best = self.curve.best();
            let label = labels([(
                place(best),
                format!("{} ≥ {}", clipped(&self.score, 24), digits.plain(best.score)),
            )]);
            panel = panel
                .with_named("best cut-off", dots([place(best)]), Ink::Series(1))
                .with(label, Ink::Series(1));
            self.best_cutoff(digits)
        } else {
            "No cut-off is marked, because these data don't show that higher scores go with being a case."
                .into()
        };
        let caption = text!(
            "The curve runs through every cut-off; the nearer it comes to the top left corner, the better. The area \
             under it is {}, and guessing gives .50. {cutoff} {}",
            shown.value,
            self.sampling().cases.as_ref().map_or(Prose::default(), |cases| people_shown(cases)),
        );
        Ok(Plot::single(format!("ROC curve of {} for {}", self.score, self.actual), caption, panel))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_curve_keeps_every_corner() {
        let corners = [[1.0, 1.0], [0.5, 1.0], [0.5, 0.5], [0.0, 0.5]];
        assert_eq!(
            thinned(corners.into_iter()),
            [[0.0, 0.0], [0.0, 0.5], [0.5, 0.5], [0.5, 1.0], [1.0, 1.0]]
        );
    }

    #[test]
    fn a_long_curve_keeps_the_corner_before_a_jump() {
        let along_the_top = (25_000..=100_000).rev().map(|step| [f64::from(step) / 1e5, 1.0]);
        let curve = thinned(along_the_top);
        assert!(curve.len() < 200);
        assert_eq!(curve[..2], [[0.0, 0.0], [0.25, 1.0]]);
    }
}
