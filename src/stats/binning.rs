//! Many values as few: equal bins, and points that coincide.

use foldhash::HashMap;

use super::order::{extremes, tally};

/// The grain of a long column is told from this many of its values.
const INSPECTED: usize = 4096;
/// How far, in steps, rounding may have moved a value off its place, as when thirds are written as .33 and .67.
const ROUNDING: f64 = 0.15;

/// The even steps that scores move in: 1 for sums of items, or 1/12 for the means of twelve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grain {
    pub step: f64,
    /// The first of the steps from 0 up.
    phase: f64,
}

impl Grain {
    pub fn of(values: &[f64]) -> Option<Self> {
        // A stride that is a large prime can't keep time with a pattern in the rows.
        let pick = |turn: usize| values[(turn as u64 * 2_654_435_761 % values.len() as u64) as usize];
        let sample: Vec<f64> = (0..values.len().min(INSPECTED)).map(pick).collect();
        let distinct: Vec<f64> = tally(&sample).into_iter().map(|(value, _)| value).collect();
        let is_tied = distinct.len() > 2 && 2 * distinct.len() <= sample.len();
        let is_whole = distinct.iter().all(|value| value.fract() == 0.0 && value.abs() < 1e12);
        let found = is_tied.then(|| Self::among(&distinct)).flatten();
        found
            .filter(|grain| !is_whole || grain.is_whole())
            .or(is_whole.then_some(Self { step: 1.0, phase: 0.0 }))
    }

    fn among(ascending: &[f64]) -> Option<Self> {
        let mut gaps: Vec<f64> = ascending.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_by(f64::total_cmp);
        let (usual, first) = (gaps[gaps.len() / 2], ascending[0]);
        let steps: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
        let step = (ascending[gaps.len()] - first) / steps;
        let is_on_a_step = |value: &f64| ((value - first) / step + ROUNDING).fract() <= 2.0 * ROUNDING;
        let phase = first - (first / step + 1e-9).floor() * step;
        (steps < 1e9 && ascending.iter().all(is_on_a_step)).then_some(Self { step, phase })
    }

    pub fn is_whole(&self) -> bool {
        self.step.fract() == 0.0 && self.phase.fract() == 0.0
    }

    /// How many values there can be from `low` to `high`.
    pub fn levels(&self, (low, high): (f64, f64)) -> f64 {
        (high / self.step - low / self.step).round() + 1.0
    }
}

/// Bins of equal width. Each holds its lower edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    pub start: f64,
    pub width: f64,
    pub count: usize,
}

impl Bins {
    /// Round bins, at most one more than `most`. Scores with a grain lie inside them, as many steps to each.
    pub fn of(values: &[f64], most: usize) -> Self {
        Self::round(extremes(values).unwrap_or_default(), Grain::of(values), most)
    }

    /// As [`Bins::of`], for values from `low` to `high`.
    pub fn round((low, high): (f64, f64), grain: Option<Grain>, most: usize) -> Self {
        let least =
            (high / most as f64 - low / most as f64).max(low.abs().max(high.abs()) * 1e-12).max(1e-300);
        if low == high {
            return Self { start: low - 0.5 * least.max(1.0), width: least.max(1.0), count: 1 };
        }
        let (width, phase, inset) = match grain {
            Some(Grain { step, phase }) => (step * round_up((least / step).max(1.0)), phase, step / 2.0),
            None => (round_up(least), 0.0, 0.0),
        };
        let start = (((low - phase + inset) / width + 1e-9).floor() * width + phase - inset).max(f64::MIN);
        Self { start, width, count: usize::MAX }.reaching(high)
    }

    /// `count` bins from `low` to `high`, or fewer if that gives each as many steps of the grain.
    pub fn exactly((low, high): (f64, f64), grain: Option<Grain>, count: usize) -> Self {
        match (grain, high / count as f64 - low / count as f64) {
            (_, width) if !width.is_normal() => Self::round((low, high), None, count.max(2)),
            (Some(grain), _) => {
                let width = grain.step * (grain.levels((low, high)) / count as f64).ceil();
                Self { start: low - grain.step / 2.0, width, count }.reaching(high)
            }
            (None, width) => Self { start: low, width, count },
        }
    }

    fn reaching(self, high: f64) -> Self {
        Self { count: self.place(high) + 1, ..self }
    }

    #[inline]
    pub fn place(&self, value: f64) -> usize {
        // 0.3 belongs to the bin that starts at 3 × 0.1.
        ((value / self.width - self.start / self.width + 1e-9) as usize).min(self.count - 1)
    }

    pub fn edges(&self, place: usize) -> [f64; 2] {
        [place, place + 1].map(|place| (self.start + place as f64 * self.width).min(f64::MAX))
    }

    pub fn counts(&self, values: &[f64]) -> Vec<usize> {
        let mut counts = vec![0; self.count];
        values.iter().for_each(|&value| counts[self.place(value)] += 1);
        counts
    }
}

/// The least of 1, 2, 5, 10 and so on, or of their tenths, that is at least `least`.
fn round_up(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    let mut round = [1.0, 2.0, 5.0, 10.0].into_iter().map(|digit| digit * power);
    round.find(|&width| width >= least && width.is_finite()).unwrap_or(least)
}

/// Each distinct point with how often it occurs, in order of first appearance. `None` if there are more than `most`.
pub fn distinct_points(xs: &[f64], ys: &[f64], most: usize) -> Option<Vec<([f64; 2], usize)>> {
    let (mut places, mut points) = (HashMap::default(), vec![]);
    for (&x, &y) in xs.iter().zip(ys) {
        let place = *places.entry([x, y].map(|value| (value + 0.0).to_bits())).or_insert(points.len());
        if place == points.len() {
            points.push(([x, y], 0));
        }
        points.get_mut(place).filter(|_| place < most)?.1 += 1;
    }
    Some(points)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_lie_inside_their_bins() {
        let values = [1.0, 2.0, 2.0, 5.0];
        let bins = Bins::of(&values, 10);
        assert_eq!((bins.edges(0), bins.counts(&values)), ([0.5, 1.5], vec![1, 2, 0, 0, 1]));
    }

    #[test]
    fn a_bin_holds_its_lower_edge() {
        let values = [0.05, 0.3, 0.3, 0.39, 0.7];
        assert_eq!(Bins::of(&values, 8).counts(&values), [1, 0, 0, 3, 0, 0, 0, 1]);
    }

    #[test]
    fn evenly_spread_scores_fill_their_bins_evenly_whatever_their_grain() {
        let grains: [fn(f64) -> f64; 5] =
            [|k| k, |k| 5.0 * k, |k| k / 12.0, |k| (k / 0.12).round() / 100.0, |k| (k - 31.7) / 8.3];
        for (grain, most) in grains.into_iter().flat_map(|grain| [7, 30, 100].map(|most| (grain, most))) {
            let values: Vec<f64> = (0..6000).map(|case| grain(f64::from(case % 60))).collect();
            let counts = Bins::of(&values, most).counts(&values);
            let inner = &counts[1..counts.len() - 1];
            assert!(inner.iter().all(|&count| count == inner[0]), "{counts:?}");
        }
    }

    #[test]
    fn a_chosen_number_of_bins_spans_the_values() {
        assert_eq!(Bins::exactly((0.5, 2.0), None, 3).counts(&[0.5, 0.9, 1.0, 2.0]), [2, 1, 1]);
        let whole: Vec<f64> = (1..=9).map(f64::from).collect();
        assert_eq!(Bins::exactly((1.0, 9.0), Grain::of(&whole), 4).counts(&whole), [3, 3, 3]);
    }

    #[test]
    fn coincident_points_are_counted() {
        let (xs, ys) = ([1.0, 2.0, 1.0], [0.0, 0.0, -0.0]);
        assert_eq!(distinct_points(&xs, &ys, 2), Some(vec![([1.0, 0.0], 2), ([2.0, 0.0], 1)]));
        assert_eq!(distinct_points(&xs, &ys, 1), None);
    }
}
