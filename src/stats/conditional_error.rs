//! The variance of the errors of measurement at each total score.

use std::sync::Arc;

use super::least_squares::{Design, Fit};
use super::model::Term;
use super::moments::mean;

/// Lord's (1955) binomial error variance of someone who gets `score` of `k` items right.
pub fn binomial(score: f64, k: f64) -> f64 {
    score * (k - score) / (k - 1.0)
}

/// Each person's error variance, from how their scores on `parts` parallel parts differ by more than the parts' means
/// do (Feldt and Qualls, 1996). `part` gives everyone's score on one.
pub fn of_each_person(totals: &[f64], parts: usize, part: &dyn Fn(usize) -> Arc<Vec<f64>>) -> Vec<f64> {
    let (mut variances, count, mean_total) = (vec![0.0; totals.len()], parts as f64, mean(totals));
    for scores in (0..parts).map(part) {
        let level = mean(&scores);
        for ((variance, score), total) in variances.iter_mut().zip(&*scores).zip(totals) {
            *variance += (score - level - (total - mean_total) / count).powi(2) * count / (count - 1.0);
        }
    }
    variances
}

/// The parabola that fits people's error variances to their totals (Mollenkopf, 1949).
pub struct Parabola {
    centre: f64,
    fit: Fit,
}

impl Parabola {
    /// `None` with fewer than three different totals.
    pub fn of(totals: &[f64], variances: Vec<f64>) -> Option<Self> {
        let centre = mean(totals);
        let distance = Term::Numbers(Arc::new(totals.iter().map(|total| total - centre).collect()));
        let design =
            Design { terms: vec![distance.clone(), distance.times(&distance)], y: Arc::new(variances) };
        Some(Self { centre, fit: design.fit().ok()? })
    }

    pub fn at(&self, total: f64) -> f64 {
        self.fit.at(&[total - self.centre, (total - self.centre).powi(2)]).0
    }
}

/// What makes two items alike.
pub struct Item {
    /// Its highest score minus its lowest.
    pub span: f64,
    pub mean: f64,
    /// With the total, which is its part of the total's variance.
    pub covariance: f64,
}

/// Two halves of like difficulty and weight. From the longest and easiest on, each item joins the lighter half.
pub fn matched_halves(items: &[Item]) -> [Vec<usize>; 2] {
    let mut order = Vec::from_iter(0..items.len());
    let key = |place: usize| [items[place].span, items[place].mean, items[place].covariance];
    order.sort_by(|&a, &b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
    let (mut halves, mut weights) = ([vec![], vec![]], [0.0; 2]);
    for place in order {
        let lighter = usize::from((weights[1], halves[1].len()) < (weights[0], halves[0].len()));
        halves[lighter].push(place);
        weights[lighter] += items[place].covariance.abs();
    }
    halves
}
