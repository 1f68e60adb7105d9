//! Many values as few: equal bins, and points that coincide.

use foldhash::HashMap;

/// Bins of equal width. Each holds its lower edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    pub start: f64,
    pub width: f64,
    pub count: usize,
}

impl Bins {
    /// At most `most` bins with round edges. Whole numbers lie inside their bins, each of which holds as many.
    pub fn of(values: &[f64], most: usize) -> Self {
        let (low, high) =
            values.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        let is_whole = values.iter().all(|x| x.fract() == 0.0) && high - low < 1e9;
        let least = (high / most as f64 - low / most as f64).max(high.abs() * 1e-12).max(1e-300);
        if low == high {
            return Self { start: low - 0.5 * least.max(1.0), width: least.max(1.0), count: 1 };
        }
        let powers = (libm::log10(least).floor() as i32).max(if is_whole { 0 } else { i32::MIN })..;
        let mut widths =
            powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * libm::pow(10.0, power.into())));
        let width = widths.find(|&width| width >= least).unwrap_or(least);
        let start = (low / width + 1e-9).floor() * width - if is_whole { 0.5 } else { 0.0 };
        let bins = Self { start, width, count: usize::MAX };
        Self { count: bins.place(high) + 1, ..bins }
    }

    #[inline]
    pub fn place(&self, value: f64) -> usize {
        // 0.3 belongs to the bin that starts at 3 × 0.1.
        ((value / self.width - self.start / self.width + 1e-9) as usize).min(self.count - 1)
    }

    pub fn edges(&self, place: usize) -> [f64; 2] {
        [place, place + 1].map(|place| self.start + place as f64 * self.width)
    }

    pub fn counts(&self, values: &[f64]) -> Vec<usize> {
        let mut counts = vec![0; self.count];
        values.iter().for_each(|&value| counts[self.place(value)] += 1);
        counts
    }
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
    fn coincident_points_are_counted() {
        let (xs, ys) = ([1.0, 2.0, 1.0], [0.0, 0.0, -0.0]);
        assert_eq!(distinct_points(&xs, &ys, 2), Some(vec![([1.0, 0.0], 2), ([2.0, 0.0], 1)]));
        assert_eq!(distinct_points(&xs, &ys, 1), None);
    }
}
