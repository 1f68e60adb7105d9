//! True-score equating of two forms whose items are on one scale (Kolen and Brennan, 2014, section 6.5).

use super::Form;
use crate::stats::root::root;

/// How often the search for a θ may double its reach.
const MOST_DOUBLINGS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrueScore {
    pub raw: i32,
    /// Where `raw` is the expected score. There is none at the highest score, or at or below what guessing gives.
    pub theta: Option<f64>,
    pub equated: f64,
}

impl Form<'_> {
    /// The θ at which `score` is expected, if the curve rises through it.
    pub fn theta_at(&self, score: f64) -> Option<f64> {
        if score <= self.chance_score() + 1e-9 || score >= f64::from(*self.raw_scores().end()) {
            return None;
        }
        let gap = |theta| self.expected_score(theta) - score;
        let mut reaches = std::iter::successors(Some(1.0), |reach| Some(2.0 * reach)).take(MOST_DOUBLINGS);
        let reach = reaches.find(|&reach| gap(-reach) < 0.0 && gap(reach) > 0.0)?;
        Some(root(gap, [-reach, reach], 1e-12 * reach))
    }

    /// The place of the first item whose curve falls. With one, a raw score may be expected at several θs.
    pub fn falling_item(&self) -> Option<usize> {
        self.items.iter().position(|own| own.item.slope < 0.0)
    }
}

/// For each raw score of `from`, the score on `to` that is expected at the same θ. Neither has a falling item.
///
/// No θ expects less than the sum of the c's. Below it, a straight line joins the two forms' lowest scores to their
/// sums of c's, and the highest scores are equated to each other.
pub fn true_score_equating(from: &Form, to: &Form) -> Vec<TrueScore> {
    let [lowest, other_lowest] = [from, to].map(|form| f64::from(*form.raw_scores().start()));
    let row = |raw: i32| {
        let (score, theta) = (f64::from(raw), from.theta_at(raw.into()));
        let equated = match theta {
            Some(theta) => to.expected_score(theta),
            None if score == lowest => other_lowest,
            None if raw == *from.raw_scores().end() => f64::from(*to.raw_scores().end()),
            None => {
                other_lowest
                    + (score - lowest) * (to.chance_score() - other_lowest) / (from.chance_score() - lowest)
            }
        };
        TrueScore { raw, theta, equated }
    };
    from.raw_scores().map(row).collect()
}
