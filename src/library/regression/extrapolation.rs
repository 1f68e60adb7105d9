//! Predictions for values that lie outside the data behind the equation.

use super::people::People;
use super::predict::Prediction;
use super::regress::{FitInput, Regression};
use crate::library::prelude::*;
use crate::stats::model::Term;
use crate::stats::scatter::lone_extreme;
use crate::stats::slices::without;

/// Where only an SD is known, the data are taken to reach this many SDs from their mean.
pub const LIKELY_REACH: f64 = 2.5;
/// New cases often fall outside the old by less than this share of their range.
const JUST_OUTSIDE: f64 = 0.1;
/// Among many new cases, even one hardly ever falls outside by this share.
const FAR_OUTSIDE: f64 = 0.6;
/// The share of cases outside that calls for a caution even if none is far out.
const MANY_OUTSIDE: f64 = 0.25;

/// A new case hardly ever has this many times the greatest leverage of the old.
const UNSEEN_LEVERAGE: f64 = 1.5;

/// The case that lies furthest outside the data in one predictor.
struct Outside {
    term: usize,
    case: usize,
    value: f64,
    ends: (f64, f64),
    /// The row and the value of a fitted case that lies too far from the rest to stretch the ends.
    stray: Option<(usize, f64)>,
    /// How far, as a share of the range.
    excess: f64,
    /// How many cases lie more than just outside.
    clearly: usize,
}

impl People {
    fn outside(&self, regression: &Regression, term: usize) -> Option<Outside> {
        let Term::Numbers(values) = &self.terms[term] else { return None };
        let (ends, stray) = match &regression.source {
            FitInput::Figures(both, divisor) => {
                let reach = LIKELY_REACH * both.x.sd(*divisor);
                ((both.x.mean - reach, both.x.mean + reach), None)
            }
            FitInput::Scores(model) => match &model.design.terms[term] {
                Term::Numbers(fitted) => match lone_extreme(fitted) {
                    Some(case) => (
                        extremes(&without(fitted, case))?,
                        Some((model.y.cases.row_number(case), fitted[case])),
                    ),
                    None => (extremes(fitted)?, None),
                },
                _ => return None,
            },
        };
        let excess = |value: f64| (ends.0 - value).max(value - ends.1) / (ends.1 - ends.0);
        let (case, &value) =
            values.iter().enumerate().max_by(|a, b| excess(*a.1).total_cmp(&excess(*b.1)))?;
        let clearly = values.iter().filter(|&&value| excess(value) > JUST_OUTSIDE).count();
        (excess(value) > 0.0).then(|| Outside {
            term,
            case,
            value,
            ends,
            stray,
            excess: excess(value),
            clearly,
        })
    }

    /// Hidden extrapolation: each value lies within the data, but the case has more leverage than any that was fitted.
    fn unseen_combination(&self, regression: &Regression) -> Option<Caution> {
        let FitInput::Scores(model) = &regression.source else { return None };
        let fit = &regression.fit;
        let most = || fit.leverages_at(&model.design.terms, fit.n).into_iter().fold(0.0, f64::max);
        (self.is_one && model.numeric.len() > 1 && fit.leverages_at(&self.terms, 1)[0] > UNSEEN_LEVERAGE * most()).then(|| {
            let text = "Each of these values lies within the data, but no case that the equation was fitted to has \
                        anything like this combination of them. Nothing shows that the equation holds there, so \
                        check the values.";
            Caution { code: "extrapolation", text: text.into() }
        })
    }

    pub fn extrapolation(&self, regression: &Regression, page: &mut Page) {
        let all = (0..self.terms.len()).filter_map(|term| self.outside(regression, term));
        let Some(Outside { term, case, value, ends, stray, excess, clearly }) =
            all.max_by(|a, b| a.excess.total_cmp(&b.excess))
        else {
            return page.caution(self.unseen_combination(regression));
        };
        let (digits, x) = (page.digits, &regression.names[term]);
        let row =
            if self.is_one { String::new() } else { format!(" in row {}", self.cases.row_number(case)) };
        let seen = text!("The value {} of {}{row} lies", digits.given(value), x.spoken());
        let data = match regression.source {
            FitInput::Scores(_) => {
                let aside = stray.map_or(String::new(), |(row, value)| {
                    format!(" apart from one stray value ({} in row {row})", digits.given(value))
                });
                format!("which run from {} to {}{aside}", digits.given(ends.0), digits.given(ends.1))
            }
            FitInput::Figures(..) => format!(
                "if nearly all of them are within {LIKELY_REACH} SDs of their mean ({} to {})",
                digits.measure(ends.0),
                digits.measure(ends.1)
            ),
        };
        if excess < FAR_OUTSIDE && (clearly as f64) < MANY_OUTSIDE * self.cases.n() as f64 {
            let how = if excess > JUST_OUTSIDE { "" } else { " just" };
            return page.note(text!("{seen}{how} outside the data that the equation was fitted to, {data}."));
        }
        let others = match clearly {
            0 | 1 => String::new(),
            _ => format!(" So {} {}.", agree(clearly - 1, "does", "do"), counted(clearly - 1, "other row")),
        };
        let text = text!(
            "{seen} outside the data that the equation was fitted to, {data}.{others} Nothing shows that \
             the line goes on there, and the interval doesn't allow for a bend. Check the value, or fit \
             the equation to cases that reach that far."
        );
        page.caution([Caution { code: "extrapolation", text }]);
    }
}

impl Prediction {
    /// For an outcome that is never negative, such as a count, a time or an income.
    pub fn below_zero(&self, page: &mut Page) {
        let FitInput::Scores(model) = &self.regression.source else { return };
        let Some((lowest, _)) = extremes(&model.y).filter(|ends| ends.0 >= 0.0) else { return };
        let (format, y) = (self.format(page.digits), spoken(&self.regression.outcome));
        let negative = self.values.iter().filter(|&&value| format.as_printed(value) < 0.0).count();
        let seen = text!("no value of {y} in the data is below {}", page.digits.given(lowest));
        if negative > 0 {
            let which = if self.people.is_one {
                "The prediction is".into()
            } else {
                format!("{} {}", counted(negative, "prediction"), agree(negative, "is", "are"))
            };
            let text = text!(
                "{which} negative, but {seen}. If {y} can't be negative, a straight line doesn't describe it there, so don't use such a prediction."
            );
            page.caution([Caution { code: "impossible_value", text }]);
        } else if self.people.is_one && format.as_printed(self.figures()(0)[1]) < 0.0 {
            page.note(text!("The interval reaches below 0, but {seen}. If {y} can't be negative, the interval is only rough."));
        }
    }
}
