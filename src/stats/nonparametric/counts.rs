//! Exact tests and intervals for one count, and for the counts of a 2 × 2 table.

use crate::stats::dichotomy::Fourfold;
use crate::stats::distribution::{Distribution, FisherF, Normal};
use crate::stats::root::root;

/// Outcomes whose chances differ by less than this share are equally likely, as in R.
pub(super) const SAME: f64 = 1e-7;
/// Beyond this logarithm lies no odds ratio, and no end of its interval.
const LARGEST_LOG: f64 = 80.0;

/// The chances of the counts from `first` on, as far as they can be told from 0.
pub struct Chances {
    first: f64,
    chances: Vec<f64>,
}

impl Chances {
    /// `ratio` gives the chance of the next count over that of this one, and falls as the count rises.
    fn of([least, most]: [f64; 2], ratio: &dyn Fn(f64) -> f64) -> Self {
        let (mut mode, mut above) = (least, most);
        while mode < above {
            let middle = mode.midpoint(above).floor();
            if ratio(middle) > 1.0 { mode = middle + 1.0 } else { above = middle }
        }
        let outwards = |end: f64, step: f64| {
            let (mut chances, mut count, mut chance) = (vec![], mode, 1.0);
            while count != end && chance > 1e-300 {
                chance *= if step > 0.0 { ratio(count) } else { 1.0 / ratio(count - 1.0) };
                count += step;
                chances.push(chance);
            }
            chances
        };
        let mut chances = outwards(least, -1.0);
        let first = mode - chances.len() as f64;
        chances.reverse();
        chances.push(1.0);
        chances.extend(outwards(most, 1.0));
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        Self { first, chances }
    }

    pub fn binomial(n: f64, share: f64) -> Self {
        Self::of([0.0, n], &|count| (n - count) / (count + 1.0) * share / (1.0 - share))
    }

    /// Each count with its chance.
    pub fn each(&self) -> impl Iterator<Item = (f64, f64)> {
        self.chances.iter().enumerate().map(|(place, &chance)| (self.first + place as f64, chance))
    }

    pub fn at(&self, count: f64) -> f64 {
        let place = (count >= self.first).then_some((count - self.first) as usize);
        place.and_then(|place| self.chances.get(place)).copied().unwrap_or(0.0)
    }

    /// The counts that are no more likely than `observed`, with their chances.
    pub fn as_rare_as(&self, observed: f64) -> impl Iterator<Item = (f64, f64)> {
        let observed = self.at(observed);
        self.each().filter(move |&(_, chance)| Self::is_as_rare(chance, observed))
    }

    /// Whether `chance` is no greater than `other`, but for rounding.
    pub fn is_as_rare(chance: f64, other: f64) -> bool {
        chance <= other * (1.0 + SAME)
    }

    pub fn two_sided(&self, observed: f64) -> f64 {
        self.as_rare_as(observed).fold(0.0, |p, (_, chance)| p + chance).min(1.0)
    }

    fn mean_of(&self, term: &dyn Fn(f64) -> f64) -> f64 {
        self.each().map(|(count, chance)| term(count) * chance).sum()
    }
}

/// The interval of Clopper and Pearson (1934) for the share of `hits` among `n`.
pub fn exact_share_interval(hits: f64, n: f64, level: f64) -> (f64, f64) {
    // The least odds of one outcome against the other.
    let odds = |own: f64, other: f64| match own {
        0.0 => 0.0,
        _ => {
            own / (other + 1.0)
                * FisherF { df1: 2.0 * own, df2: 2.0 * other + 2.0 }.quantile((1.0 - level) / 2.0)
        }
    };
    let least = odds(hits, n - hits);
    (least / (1.0 + least), 1.0 / (1.0 + odds(n - hits, hits)))
}

/// The interval of a ratio whose logarithm has the standard error `se`.
pub fn log_interval(ratio: f64, se: f64, level: f64) -> (f64, f64) {
    let factor = libm::exp(Normal.critical(level) * se);
    if factor.is_finite() && se > 0.0 { (ratio / factor, ratio * factor) } else { (f64::NAN, f64::NAN) }
}

impl Fourfold {
    /// Of the count in the first cell, given the margins and the population's odds ratio.
    pub fn chances(&self, odds_ratio: f64) -> Chances {
        let [yes, no, other_yes, _] = self.margins();
        let ratio =
            |a: f64| odds_ratio * (yes - a) * (other_yes - a) / ((a + 1.0) * (no - other_yes + a + 1.0));
        Chances::of([(other_yes - no).max(0.0), yes.min(other_yes)], &ratio)
    }

    /// The two-sided p of Fisher's exact test.
    pub fn exact_p(&self) -> f64 {
        self.chances(1.0).two_sided(self.0[0])
    }

    /// The odds ratio at which `term` of the first cell's count has the mean `target`. That mean rises with it.
    fn odds_ratio_where(&self, term: &dyn Fn(f64) -> f64, target: f64) -> f64 {
        let excess = |log: f64| self.chances(libm::exp(log)).mean_of(term) - target;
        let near = Self(self.0.map(|count| count + 0.5));
        let (centre, mut reach) = (libm::log(near.odds_ratio()), 3.0 * near.log_odds_se());
        while reach < LARGEST_LOG && (excess(centre - reach) > 0.0 || excess(centre + reach) < 0.0) {
            reach *= 2.0;
        }
        libm::exp(root(excess, [centre - reach, centre + reach], 1e-12))
    }

    /// The odds ratio that makes the table most likely, given its margins. An empty cell makes it 0 or infinite.
    pub fn conditional_odds_ratio(&self) -> f64 {
        match self.0.contains(&0.0) {
            true => self.odds_ratio(),
            false => self.odds_ratio_where(&|count| count - self.0[0], 0.0),
        }
    }

    /// Cornfield's (1956) exact interval.
    pub fn conditional_interval(&self, level: f64) -> (f64, f64) {
        let ([a, b, c, d], tail) = (self.0, (1.0 - level) / 2.0);
        let low =
            if a * d == 0.0 { 0.0 } else { self.odds_ratio_where(&|count| f64::from(count >= a), tail) };
        match b * c {
            0.0 => (low, f64::INFINITY),
            _ => (low, self.odds_ratio_where(&|count| -f64::from(count <= a), -tail)),
        }
    }

    pub fn odds_ratio(&self) -> f64 {
        let [a, b, c, d] = self.0;
        a * d / (b * c)
    }

    /// Woolf's (1955) standard error of the logarithm of the odds ratio.
    pub fn log_odds_se(&self) -> f64 {
        self.0.iter().map(|count| 1.0 / count).sum::<f64>().sqrt()
    }

    /// The share with yes on the second variable, among those with yes and with no on the first.
    pub fn risks(&self) -> [f64; 2] {
        let [a, b, c, d] = self.0;
        [a / (a + b), c / (c + d)]
    }

    /// The standard error of the logarithm of their ratio (Katz et al., 1978).
    pub fn log_risk_se(&self) -> f64 {
        let [a, b, c, d] = self.0;
        (b / (a * (a + b)) + d / (c * (c + d))).sqrt()
    }

    /// McNemar's (1947) chi-square, with Edwards's (1948) correction if it is `corrected`.
    pub fn mcnemar(&self, corrected: bool) -> f64 {
        let [_, b, c, _] = self.0;
        ((b - c).abs() - f64::from(corrected)).max(0.0).powi(2) / (b + c)
    }

    /// The share with yes on the first variable minus that on the second, and its standard error.
    pub fn paired_difference(&self) -> (f64, f64) {
        let [_, first, second, _] = self.0.map(|count| count / self.n());
        (first - second, ((first + second - (first - second).powi(2)) / self.n()).sqrt())
    }

    /// The interval of Bonett and Price (2012), which adds a case to each cell where the two differ.
    pub fn paired_interval(&self, level: f64) -> (f64, f64) {
        let [a, b, c, d] = self.0;
        let (centre, se) = Self([a, b + 1.0, c + 1.0, d]).paired_difference();
        let (low, high) = Normal.interval(centre, se, level);
        (low.max(-1.0), high.min(1.0))
    }
}
