//! Cohen's and Fleiss's kappa, as 1 minus the observed disagreement over the disagreement that chance would give.
//!
//! No table of categories by categories is made, so the work grows with the ratings alone.

use super::distribution::{Normal, StudentT};
use super::moments::{Divisor, Moments, mean};
use super::sum::sum_pairs_by;

/// The code of a case that a rater didn't rate.
pub const UNRATED: u32 = u32::MAX;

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
    /// How many ratings each case has, if some are [`UNRATED`].
    given: Option<Vec<u32>>,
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
    pub(super) by_case: Vec<f64>,
    /// On either side, each category's mean distance from the ratings of the other side.
    by_category: [Vec<f64>; 2],
}

impl Kappa {
    pub fn value(&self) -> f64 {
        let kappa = 1.0 - self.observed / self.expected;
        // What is left of two equal disagreements is rounding.
        if kappa.abs() < 1e-13 { 0.0 } else { kappa }
    }
}

fn pairs_among(ratings: usize) -> f64 {
    (ratings * (ratings - 1) / 2) as f64
}

fn weighted_sum(shares: &[f64], values: &[f64]) -> f64 {
    sum_pairs_by(shares, values, |share, value| [share * value])[0]
}

impl Ratings {
    /// `codes` holds `n` ratings from each rater, and `values` at least two categories' ascending values. For Fleiss's
    /// kappa some may be [`UNRATED`], if every case keeps two. Each case then counts equally, as in Gwet (2014).
    pub fn new(codes: Vec<u32>, n: usize, values: &[f64], chance: Chance) -> Self {
        let of_case = |case: usize| codes[case..].iter().step_by(n).filter(|&&code| code != UNRATED);
        let given: Option<Vec<u32>> =
            codes.contains(&UNRATED).then(|| (0..n).map(|case| of_case(case).count() as u32).collect());
        let shares = |codes: &[u32]| {
            let mut counts = vec![0.0; values.len()];
            let Some(given) = &given else {
                codes.iter().for_each(|&code| counts[code as usize] += 1.0);
                return counts.into_iter().map(|count| count / codes.len() as f64).collect::<Vec<_>>();
            };
            let rated = codes.iter().zip(given.iter().cycle()).filter(|(code, _)| **code != UNRATED);
            rated.for_each(|(&code, &given)| counts[code as usize] += 1.0 / f64::from(given));
            counts.into_iter().map(|count| count / n as f64).collect()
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
        Self { codes, given, positions, n, chance, shares }
    }

    /// The same ratings, with the categories at `places` as equal steps from lowest to highest.
    pub fn in_order(&self, places: &[usize]) -> Self {
        let mut steps = vec![0; places.len()];
        (0..).zip(places).for_each(|(step, &place)| steps[place] = step);
        let values: Vec<f64> = (0..places.len()).map(|step| step as f64).collect();
        let codes = self.codes.iter().map(|&code| steps.get(code as usize).copied().unwrap_or(UNRATED));
        Self::new(codes.collect(), self.n, &values, self.chance)
    }

    /// The other raters' ratings, if every case keeps at least two.
    pub fn without(&self, rater: usize) -> Option<Self> {
        let codes = [&self.codes[..rater * self.n], &self.codes[(rater + 1) * self.n..]].concat();
        (self.per_case()[0].0 > 2).then(|| Self::new(codes, self.n, &self.positions, self.chance))
    }

    pub fn raters(&self) -> usize {
        self.codes.len() / self.n
    }

    pub fn rater(&self, place: usize) -> &[u32] {
        &self.codes[place * self.n..][..self.n]
    }

    /// The ratings that one case was given.
    pub fn of_case(&self, case: usize) -> impl Iterator<Item = u32> {
        self.codes[case..].iter().step_by(self.n).copied().filter(|&code| code != UNRATED)
    }

    pub fn has_gaps(&self) -> bool {
        self.given.is_some()
    }

    /// Each number of ratings that a case has, ascending, with the number of such cases.
    pub fn per_case(&self) -> Vec<(usize, usize)> {
        let Some(given) = &self.given else { return vec![(self.raters(), self.n)] };
        let mut cases = vec![0; self.raters() + 1];
        given.iter().for_each(|&given| cases[given as usize] += 1);
        cases.into_iter().enumerate().filter(|&(_, cases)| cases > 0).collect()
    }

    /// Over all pairs of raters, how often the earlier gives each of these `categories` and the later each.
    pub fn cross(&self, categories: &[usize]) -> Vec<Vec<usize>> {
        let size = categories.len();
        let mut places = vec![None; self.positions.len()];
        categories.iter().enumerate().for_each(|(place, &category)| places[category] = Some(place));
        let (mut counts, mut earlier) = (vec![vec![0; size]; size], vec![0; size]);
        for case in 0..self.n {
            earlier.fill(0);
            for later in self.of_case(case).filter_map(|code| places[code as usize]) {
                counts.iter_mut().zip(&earlier).for_each(|(row, raters)| row[later] += raters);
                earlier[later] += 1;
            }
        }
        counts
    }

    /// The number of pairs of ratings of one case, if it is the same for all.
    pub fn pairs(&self) -> Option<f64> {
        if let [(ratings, _)] = self.per_case()[..] { Some(pairs_among(ratings)) } else { None }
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
        let mut row = vec![];
        let of_case = |case: usize| {
            row.clear();
            row.extend(self.of_case(case));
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
            total / pairs_among(row.len())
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
        let (weight, raters) = ((1.0 - kappa.value()) * 2.0, self.raters() as f64);
        let given = |case: usize| self.given.as_ref().map_or(raters, |given| f64::from(given[case]));
        let mut influences = kappa.by_case.clone();
        for rater in 0..self.raters() {
            let distances = &kappa.by_category[rater.min(1)];
            for (case, &code) in self.rater(rater).iter().enumerate().filter(|(_, code)| **code != UNRATED) {
                influences[case] -= weight / given(case) * distances[code as usize];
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

    /// The two-sided test of no agreement beyond chance. It uses the standard error that holds in that case (Fleiss,
    /// Cohen and Everitt, 1969; Fleiss, Nee and Landis, 1979), or with unequal numbers of ratings Gwet's t test.
    pub fn p(&self, kappa: &Kappa) -> f64 {
        let se = self.pairs().map_or_else(|| self.se(kappa), |pairs| self.chance_se(kappa, pairs));
        match (kappa.value() / se, self.pairs()) {
            (ratio, _) if !ratio.is_finite() => f64::NAN,
            (z, Some(_)) => Normal.two_sided(z),
            (t, None) => StudentT { df: self.n as f64 - 1.0 }.two_sided(t),
        }
    }

    fn chance_se(&self, kappa: &Kappa, pairs: f64) -> f64 {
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
            true => (variance / (self.n as f64 * pairs)).sqrt(),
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
