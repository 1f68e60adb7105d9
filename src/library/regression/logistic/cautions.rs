//! The traps that a logistic regression looks for in its own data.

use super::Logistic;
use crate::library::cautions::scatter::powers;
use crate::library::prelude::*;
use crate::library::regression::cautions::{CASES_PER_WEIGHT, stray_case};
use crate::library::regression::predictors::is_tied;
use crate::stats::distribution::{ChiSquare, StudentT};
use crate::stats::logistic::{LogisticFit, SUBSAMPLE, Spread, likelihood_ratio};
use crate::stats::model::Term;
use crate::stats::scatter::{CLEAR_OUTLIER, Curve};
use crate::stats::stopping::go_on;

/// A case can't move a weight far with less than this share of its predictor's sum of squares.
const LEAST_SHARE: f64 = 0.001;
/// It matters if it moves the weight by a standard error, and by this share of its size.
const MATERIAL_SHIFT: f64 = 0.2;
/// A curve is clear below this p, and material if it adds this much to Nagelkerke's R².
const CLEAR_CURVE: f64 = 0.005;
const MATERIAL_CURVE: f64 = 0.03;

impl Logistic {
    pub fn cautions(&self, digits: Digits) -> impl Iterator<Item = Caution> {
        // A stray case also bends a curve.
        self.few_events().into_iter().chain(self.stray(digits).or_else(|| self.curved(digits)))
    }

    fn few_events(&self) -> Option<Caution> {
        let (events, n, slopes) = (self.fit.events, self.fit.equation.n, self.regression.names.len());
        let (fewer, side) = (events, "with").min((n - events, "without"));
        (fewer < CASES_PER_WEIGHT * (slopes + 1)).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {} {side} the outcome for {}, the odds ratios tend to lie too far from 1, and their intervals are \
                 rough. A common rule asks for 10 such cases for each slope (Peduzzi et al., 1996). Collect more cases{}.",
                counted(fewer, "case"),
                counted(slopes, "slope"),
                agree(slopes, "", ", or use fewer predictors"),
            ),
        })
    }

    /// The terms that hold numbers, with their values.
    fn measured(&self) -> impl Iterator<Item = (usize, &[f64])> {
        let numbers = self
            .design()
            .terms
            .iter()
            .map(|term| if let Term::Numbers(x) = term { Some(&x[..]) } else { None });
        numbers.enumerate().filter_map(|(term, x)| Some((term, x?)))
    }

    /// The case that lies furthest out in any predictor, if it is far from the rest and moves that predictor's weight.
    fn stray(&self, digits: Digits) -> Option<Caution> {
        let n = self.fit.equation.n as f64;
        let share = |term: usize| {
            let Spread { moments, reach } = self.fit.spreads[term];
            reach * reach / moments.squares * n / (n - 1.0)
        };
        let (term, x) = self.measured().max_by(|a, b| share(a.0).total_cmp(&share(b.0)))?;
        // The t of that case against the others.
        let t = (share(term) * (n - 2.0) / (1.0 - share(term)).max(0.0)).sqrt();
        let tries = n * self.measured().count() as f64;
        if share(term) < LEAST_SHARE
            || !(..CLEAR_OUTLIER).contains(&(StudentT { df: n - 2.0 }.two_sided(t) * tries))
        {
            return None;
        }
        let mean = self.fit.spreads[term].moments.mean;
        let case = (0..x.len()).max_by(|&a, &b| (x[a] - mean).abs().total_cmp(&(x[b] - mean).abs()))?;
        let Ok(rest) = LogisticFit::of(&self.design().without(case), &go_on) else {
            return Some(stray_case(self.model(), case, None, digits));
        };
        let (with, (without, se)) = (self.fit.equation.slopes()[term], rest.equation.slope(term));
        ((with - without).abs() >= se.max(MATERIAL_SHIFT * without.abs())).then(|| {
            let [with, without] = [with, without].map(|slope| digits.measure(slope));
            let name = self.regression.names[term].spoken();
            let change =
                text!("With it the weight of {name} is {with}, and without it the weight is {without}.");
            stray_case(self.model(), case, Some(change), digits)
        })
    }

    /// Adds the square of the predictor whose residuals bend most, and tests it by the likelihood ratio.
    fn curved(&self, digits: Digits) -> Option<Caution> {
        let mut design = self.design().thinned(SUBSAMPLE);
        let straight = LogisticFit::of(&design, &go_on).ok()?;
        let residuals =
            Vec::from_iter(design.y.iter().zip(straight.chances(&design)).map(|(y, chance)| y - chance));
        let bend = |(term, _): (usize, &[f64])| {
            let x = design.terms[term].centred(0..residuals.len(), straight.equation.means[term]);
            Some((Curve::in_residuals(&x, &residuals, 0.0), term, x)).filter(|(curve, ..)| curve.gain > 0.0)
        };
        let curves = Vec::from_iter(
            self.measured().filter(|(term, _)| !is_tied(&self.regression.names, *term)).filter_map(bend),
        );
        let (curve, term, x) = curves.iter().max_by(|a, b| a.0.gain.total_cmp(&b.0.gain))?;
        design.terms.push(Term::Numbers(Arc::new(x.iter().map(|x| x * x).collect())));
        let bent = LogisticFit::of(&design, &go_on).ok()?;
        let p = ChiSquare { df: 1.0 }.upper(likelihood_ratio(bent.log_likelihood, straight.log_likelihood));
        let name = &self.regression.names[*term].predictor;
        (p * (curves.len() as f64) < CLEAR_CURVE && bent.nagelkerke() - straight.nagelkerke() >= MATERIAL_CURVE).then(|| {
            let about = if design.y.len() < self.fit.equation.n { "about " } else { "" };
            let text = text!(
                "The log odds don't follow a straight line in {}. With a curve, Nagelkerke's R² is {about}{}, against {} \
                 without one. To fit the curve, add `{}` to the predictors.",
                spoken(name),
                digits.coefficient(bent.nagelkerke()),
                digits.coefficient(self.fit.nagelkerke()),
                powers(name, curve)[0],
            );
            Caution { code: "nonlinear", text }
        })
    }
}
