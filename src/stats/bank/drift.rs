//! Anchors that don't behave in one calibration as they do in the other.

use super::{Anchor, Line, Linking, Population};
use crate::stats::moments::mean;
use crate::stats::order::{median, quantiles};

/// A robust z beyond this stands out (Huynh and Meyer, 2010).
const LARGE_Z: f64 = 2.7;
/// A gap between an item's two curves beyond this matters (Wells et al., 2014).
pub const LARGE_GAP: f64 = 0.1;
/// In small samples every gap is large, so it must also be this many times the median one.
const TIMES_USUAL_GAP: f64 = 3.0;
/// Among fewer anchors, none can be told from the rest.
const FEWEST_ANCHORS: usize = 4;
/// Parameters are not known more closely than this, in SDs, however well most of them agree.
const LEAST_SPREAD: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Drift {
    /// Robust z of the change in the logarithm of the slope, which is positive if the item became steeper.
    pub slope_z: f64,
    /// Robust z of the change in location, which is positive if the item became harder.
    pub location_z: f64,
    /// The root mean squared gap between its two expected scores over the population, as a share of its range.
    pub gap: f64,
    /// Whether a z is large, or its slope has changed sign.
    pub stands_out: bool,
    /// Whether the `gap` is under a line that was found without the anchors that stand out.
    pub is_refitted: bool,
    pub has_drifted: bool,
}

/// Each value's distance from the median, over 0.74 times the interquartile range.
fn robust_z(values: &[f64], unit: f64) -> Vec<f64> {
    let quartiles = quantiles(values, &[0.25, 0.5, 0.75]);
    let spread = (0.74 * (quartiles[2] - quartiles[0])).max(LEAST_SPREAD * unit);
    let z =
        |value: &f64| if values.len() < FEWEST_ANCHORS { f64::NAN } else { (value - quartiles[1]) / spread };
    values.iter().map(z).collect()
}

fn gap(anchor: &Anchor, line: Line, population: Population) -> f64 {
    let (mut squares, mut total) = (0.0, 0.0);
    for z in (-40..=40).map(|step| f64::from(step) / 10.0) {
        let (theta, weight) = (population.theta(z), libm::exp(-0.5 * z * z));
        let share = |own: &super::CodedItem, theta| {
            (own.expected_score(theta) - f64::from(own.lowest())) / own.range() as f64
        };
        let gap = share(anchor.from, (theta - line.intercept) / line.slope) - share(anchor.to, theta);
        (squares, total) = (squares + weight * gap * gap, total + weight);
    }
    (squares / total).sqrt()
}

/// For each anchor. One has drifted if it stands out from the others and its curves differ by enough to matter. The
/// curves are compared on the line of the anchors that don't stand out, since the others pull the line their way.
pub fn drift(linking: &Linking, line: Line) -> Vec<Drift> {
    let anchors = &linking.anchors;
    let ratios: Vec<f64> = anchors.iter().map(Anchor::log_ratio).collect();
    let slope_zs = if linking.shares_unit { vec![f64::NAN; anchors.len()] } else { robust_z(&ratios, 1.0) };
    let is_steady = |place: usize| {
        let Anchor { from, to } = anchors[place];
        from.item.slope * to.item.slope > 0.0
            && (slope_zs[place].is_nan() || slope_zs[place].abs() <= LARGE_Z)
    };
    let steady: Vec<f64> =
        (0..anchors.len()).filter(|&place| is_steady(place)).map(|place| ratios[place]).collect();
    let slope = if steady.is_empty() { line.slope } else { libm::exp(mean(&steady)) };
    let changes: Vec<f64> = anchors.iter().map(|anchor| -anchor.shift(slope)).collect();
    let location_zs = robust_z(&changes, linking.population.sd);
    let stands_out = |place: usize| !is_steady(place) || location_zs[place].abs() > LARGE_Z;
    let rest = linking.among(&|place| !stands_out(place));
    let is_part = (2..anchors.len()).contains(&rest.anchors.len());
    let refitted = is_part.then(|| rest.line()).flatten();
    let (line, is_refitted) = (refitted.unwrap_or(line), refitted.is_some());
    let gaps: Vec<f64> = anchors.iter().map(|anchor| gap(anchor, line, linking.population)).collect();
    let large = LARGE_GAP.max(TIMES_USUAL_GAP * median(&gaps));
    let of_anchor = |(place, &gap): (usize, &f64)| {
        let stands_out = stands_out(place);
        let has_drifted = stands_out && gap > large;
        Drift {
            slope_z: slope_zs[place],
            location_z: location_zs[place],
            gap,
            stands_out,
            is_refitted,
            has_drifted,
        }
    };
    gaps.iter().enumerate().map(of_anchor).collect()
}
