//! Cohen's and Fleiss's kappa, as 1 less the observed disagreement over the disagreement that chance would give.
//!
//! No table of categories by categories is made, so the work grows with the ratings alone.

use super::correlation::unexplained;
use super::distribution::{Normal, StudentT};
use super::moments::{Divisor, Moments, mean};
use super::proportion::wilson;
use super::sum::sum_pairs_by;

/// How much a disagreement counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Nominal,
    Linear,
    Quadratic,
}

/// Whose use of the categories chance follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chance {
    /// Each of two raters' own.
    Cohen,
    /// That of all the raters together.
    Fleiss,
}

pub struct Ratings {
    /// Each rater's categories in turn, as places in `positions`.
    codes: Vec<u32>,
    /// Where each category lies, ascending from 0 to 1.
    positions: Vec<f64>,
    pub n: usize,
    pub chance: Chance,
    /// The share of each category on either side of a pair of ratings.
    pub shares: [Vec<f64>; 2],
}

/// A kappa with its parts. Disagreements run from 0 to 1, which is that between the two furthest categories.
pub struct Kappa {
    pub distance: Distance,
    pub observed: f64,
    pub expected: f64,
    by_case: Vec<f64>,
    /// On either side, each category's mean distance from the ratings of the other side.
    by_category: [Vec<f64>; 2],
}

impl Kappa {
    pub fn value(&self) -> f64 {
        let kappa = 1.0 - self.observed / self.expected;
        // What is left of two equal disagreements is rounding.
        if kappa.abs() < 1e-13 { 0.0 } else { kappa }
    }

    /// Weighted disagreements are no counts, and a weighted kappa varies as a correlation does.
    pub fn suits_fishers_z(&self) -> bool {
        self.distance != Distance::Nominal && self.value().abs() < 1.0
    }
}

fn weighted_sum(shares: &[f64], values: &[f64]) -> f64 {
    sum_pairs_by(shares, values, |share, value| [share * value])[0]
}

impl Ratings {
    /// `codes` holds `n` ratings from each rater, and `values` at least two categories' ascending values.
    pub fn new(codes: Vec<u32>, n: usize, values: &[f64], chance: Chance) -> Self {
        let shares = |codes: &[u32]| {
            let mut counts = vec![0_usize; values.len()];
            codes.iter().for_each(|&code| counts[code as usize] += 1);
            counts.into_iter().map(|count| count as f64 / codes.len() as f64).collect::<Vec<_>>()
        };
        let shares = match chance {
            Chance::Cohen => [shares(&codes[..n]), shares(&codes[n..])],
            Chance::Fleiss => {
                let pooled = shares(&codes);
                [pooled.clone(), pooled]
            }
        };
        // Halves, so that the widest range doesn't overflow.
        let above_lowest = |value: f64| value / 2.0 - values[0] / 2.0;
        let range = above_lowest(values[values.len() - 1]);
        let positions = values.iter().map(|&value| above_lowest(value) / range).collect();
        Self { codes, positions, n, chance, shares }
    }

    /// The same ratings, with the categories at `places` as equal steps from lowest to highest.
    pub fn in_order(&self, places: &[usize]) -> Self {
        let mut steps = vec![0; places.len()];
        (0..).zip(places).for_each(|(step, &place)| steps[place] = step);
        let values: Vec<f64> = (0..places.len()).map(|step| step as f64).collect();
        Self::new(self.codes.iter().map(|&code| steps[code as usize]).collect(), self.n, &values, self.chance)
    }

    /// The other raters' ratings, if at least two are left.
    pub fn without(&self, rater: usize) -> Option<Self> {
        let codes = [&self.codes[..rater * self.n], &self.codes[(rater + 1) * self.n..]].concat();
        (self.raters() > 2).then(|| Self::new(codes, self.n, &self.positions, self.chance))
    }

    pub fn raters(&self) -> usize {
        self.codes.len() / self.n
    }

    pub fn rater(&self, place: usize) -> &[u32] {
        &self.codes[place * self.n..][..self.n]
    }

    /// Over all pairs of raters, how often the earlier gives each of these `categories` and the later each.
    pub fn cross(&self, categories: &[usize]) -> Vec<Vec<usize>> {
        let size = categories.len();
        let mut places = vec![None; self.positions.len()];
        categories.iter().enumerate().for_each(|(place, &category)| places[category] = Some(place));
        let (mut counts, mut earlier) = (vec![vec![0; size]; size], vec![0; size]);
        for case in 0..self.n {
            earlier.fill(0);
            for later in self.codes[case..].iter().step_by(self.n).filter_map(|&code| places[code as usize]) {
                counts.iter_mut().zip(&earlier).for_each(|(row, raters)| row[later] += raters);
                earlier[later] += 1;
            }
        }
        counts
    }

    /// The number of pairs of raters.
    pub fn pairs(&self) -> f64 {
        (self.raters() * (self.raters() - 1) / 2) as f64
    }

    pub fn kappa(&self, distance: Distance) -> Kappa {
        let by_case = self.disagreements(distance);
        let by_category = [1, 0].map(|other| self.mean_distances(&self.shares[other], distance));
        let expected = weighted_sum(&self.shares[0], &by_category[0]);
        Kappa { distance, observed: mean(&by_case), expected, by_case, by_category }
    }

    /// For each case, the mean distance between two of its ratings.
    fn disagreements(&self, distance: Distance) -> Vec<f64> {
        let position = |code: u32| self.positions[code as usize];
        if self.raters() == 2 {
            let between = |(&a, &b): (&u32, &u32)| match distance {
                Distance::Nominal => f64::from(a != b),
                Distance::Linear => (position(a) - position(b)).abs(),
                Distance::Quadratic => (position(a) - position(b)).powi(2),
            };
            return self.rater(0).iter().zip(self.rater(1)).map(between).collect();
        }
        let (mut row, pairs) = (vec![0; self.raters()], self.pairs());
        let of_case = |case: usize| {
            row.iter_mut().enumerate().for_each(|(rater, code)| *code = self.codes[rater * self.n + case]);
            row.sort_unstable();
            // The sums, over the ratings below the present one, of their distances from it.
            let (mut unlike, mut gaps, mut squares, mut total) = (0.0, 0.0, 0.0, 0.0);
            for (place, pair) in row.windows(2).enumerate() {
                let (below, step) = (place as f64 + 1.0, position(pair[1]) - position(pair[0]));
                unlike = if pair[0] == pair[1] { unlike } else { below };
                squares += step * (2.0 * gaps + below * step);
                gaps += below * step;
                total += [unlike, gaps, squares][distance as usize];
            }
            total / pairs
        };
        (0..self.n).map(of_case).collect()
    }

    /// The mean and the variance of the positions of ratings with these shares.
    fn spread(&self, shares: &[f64]) -> (f64, f64) {
        let centre = weighted_sum(shares, &self.positions);
        (centre, sum_pairs_by(shares, &self.positions, |share, x| [share * (x - centre).powi(2)])[0])
    }

    /// Each category's mean distance from ratings with these shares.
    fn mean_distances(&self, shares: &[f64], distance: Distance) -> Vec<f64> {
        let (centre, variance) = self.spread(shares);
        let (mut below, mut moment) = (0.0, 0.0);
        let of_category = |(&share, &x): (&f64, &f64)| match distance {
            Distance::Nominal => 1.0 - share,
            Distance::Linear => {
                (below, moment) = (below + share, moment + share * x);
                centre - x + 2.0 * (below * x - moment)
            }
            Distance::Quadratic => variance + (x - centre).powi(2),
        };
        shares.iter().zip(&self.positions).map(of_category).collect()
    }

    /// How far each case moves kappa, up to a constant and a sign.
    fn influences(&self, kappa: &Kappa) -> Vec<f64> {
        let weight = (1.0 - kappa.value()) * 2.0 / self.raters() as f64;
        let mut influences = kappa.by_case.clone();
        for rater in 0..self.raters() {
            let distances = &kappa.by_category[rater.min(1)];
            for (influence, &code) in influences.iter_mut().zip(self.rater(rater)) {
                *influence -= weight * distances[code as usize];
            }
        }
        influences.iter_mut().for_each(|influence| *influence /= kappa.expected);
        influences
    }

    fn error_of(&self, influences: &[f64]) -> f64 {
        let divisor = if self.chance == Chance::Cohen { Divisor::N } else { Divisor::NMinusOne };
        let sd = Moments::of(influences).sd(divisor);
        if sd < 1e-13 { 0.0 } else { sd / (self.n as f64).sqrt() }
    }

    /// That of Fleiss, Cohen and Everitt (1969) for Cohen's kappa, and of Gwet (2008) for Fleiss's.
    pub fn se(&self, kappa: &Kappa) -> f64 {
        self.error_of(&self.influences(kappa))
    }

    /// The standard error of the difference between two kappas of these ratings.
    pub fn se_of_difference(&self, a: &Kappa, b: &Kappa) -> f64 {
        let gaps: Vec<f64> = self.influences(a).iter().zip(self.influences(b)).map(|(a, b)| a - b).collect();
        self.error_of(&gaps)
    }

    /// It never rules out a kappa of 0 that the test of [`Self::p`] can't.
    pub fn interval(&self, kappa: &Kappa, se: f64, level: f64) -> (f64, f64) {
        let (value, margin) = (kappa.value(), Normal.critical(level) * self.chance_se(kappa));
        match self.own_interval(kappa, se, level) {
            (low, high) if low > 0.0 && value <= margin => ((value - margin).max(-1.0), high),
            (low, high) if high < 0.0 && -value <= margin => (low, (value + margin).min(1.0)),
            interval => interval,
        }
    }

    /// On Fisher's z, or else Wilson's interval for the observed disagreement, at the effective sample size that
    /// gives kappa its standard error `se`. Unlike kappa ± z·SE, both lean away from 1.
    fn own_interval(&self, kappa: &Kappa, se: f64, level: f64) -> (f64, f64) {
        if kappa.suits_fishers_z() {
            // The large-sample error runs low in small samples, so n gives way to n − 3, as it does for r.
            let n = self.n as f64;
            let widened = if self.n > 3 { se * (n / (n - 3.0)).sqrt() } else { f64::NAN };
            let margin = StudentT { df: n - 1.0 }.critical(level) * widened / unexplained(kappa.value());
            let z = libm::atanh(kappa.value());
            return (libm::tanh(z - margin), libm::tanh(z + margin));
        }
        let Kappa { observed, expected, .. } = *kappa;
        let size = match observed * (1.0 - observed) / (se * expected).powi(2) {
            size if size.is_normal() => size,
            _ => self.n as f64,
        };
        let (least, most) = wilson(observed, size, level);
        ((1.0 - most / expected).max(-1.0), 1.0 - least / expected)
    }

    /// The two-sided test of no agreement beyond chance, with the standard error that holds in that case.
    pub fn p(&self, kappa: &Kappa) -> f64 {
        let z = kappa.value() / self.chance_se(kappa);
        if z.is_nan() { z } else { Normal.two_sided(z) }
    }

    fn chance_se(&self, kappa: &Kappa) -> f64 {
        let [first, second] = &self.shares;
        let of_sides = |side: usize| {
            sum_pairs_by(&self.shares[side], &kappa.by_category[side], |share, mean| [share * mean * mean])[0]
        };
        let interaction = |squared: f64| squared - of_sides(0) - of_sides(1) + kappa.expected.powi(2);
        let variance = match kappa.distance {
            Distance::Nominal => interaction(kappa.expected),
            Distance::Linear => {
                interaction(weighted_sum(first, &self.mean_distances(second, Distance::Quadratic)))
            }
            Distance::Quadratic => 4.0 * self.spread(first).1 * self.spread(second).1,
        } / kappa.expected.powi(2);
        match variance > 1e-12 {
            true => (variance / (self.n as f64 * self.pairs())).sqrt(),
            false => f64::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cross_table_counts_each_pair_of_raters_once() {
        // The two cases are rated 0, 0, 1 and 2, 1, 1.
        let ratings = Ratings::new(vec![0, 2, 0, 1, 1, 1], 2, &[0.0, 1.0, 2.0], Chance::Fleiss);
        assert_eq!(ratings.cross(&[0, 1, 2]), [[1, 2, 0], [0, 1, 0], [0, 2, 0]]);
        assert_eq!(ratings.cross(&[1, 2]), [[1, 0], [2, 0]]);
    }
}
