//! Gwet's (2008) AC1, and with weights his AC2.

use super::{Apart, BeyondChance, Tally, total_distance};
use crate::stats::kappa::{Distance, Ratings};

pub struct Gwet {
    pub coefficient: BeyondChance,
    /// Its value for raters who use the categories as often as these do, but rate independently of each other.
    pub if_independent: f64,
}

/// `scale` holds the ascending values of all the categories that could be chosen, and `used` is the distance between
/// the lowest and the highest that were.
pub fn gwet(ratings: &Ratings, distance: Distance, scale: &[f64], used: f64) -> Gwet {
    let (size, range) = (scale.len() as f64, scale[scale.len() - 1] - scale[0]);
    let (apart, unit) = match distance {
        Distance::Nominal => (Apart::Unlike, 1.0),
        Distance::Linear => (Apart::Gap, used / range),
        Distance::Quadratic => (Apart::SquaredGap, (used / range).powi(2)),
    };
    let each: Vec<Tally> = scale.iter().map(|value| ((value - scale[0]) / range, 1.0)).collect();
    let credit = (size * size - total_distance(&each, apart)) / (size * (size - 1.0));
    let [first, second] = &ratings.shares;
    let shares: Vec<f64> = first.iter().zip(second).map(|(a, b)| a.midpoint(*b)).collect();
    let expected = 1.0 - credit * shares.iter().map(|share| share * (1.0 - share)).sum::<f64>();
    let kappa = ratings.kappa(distance);
    let observed = unit * kappa.observed;
    let influence = |(case, within): (usize, &f64)| {
        let rarity = |(sum, given): (f64, f64), code: u32| (sum + 1.0 - shares[code as usize], given + 1.0);
        let (sum, given) = ratings.of_case(case).fold((0.0, 0.0), rarity);
        (unit * within + 2.0 * observed / expected * credit * sum / given) / expected
    };
    let influences: Vec<f64> = kappa.by_case.iter().enumerate().map(influence).collect();
    Gwet {
        coefficient: BeyondChance::new(observed, expected, &influences),
        if_independent: 1.0 - unit * kappa.expected / expected,
    }
}
