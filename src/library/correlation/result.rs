//! The result that every coefficient of correlation gives, and the sentences that read one.

use crate::library::cautions::{VERY_FEW_CASES, few_cases};
use crate::library::prelude::*;
use crate::stats::correlation::{alienation, efficiency};

/// What sets one coefficient apart from the others. A number that is undefined is NaN.
pub trait Measure: Send + Sync {
    /// The headline's name, as in `r = .60`.
    fn symbol(&self) -> &'static str;

    fn value(&self) -> f64;

    fn se(&self) -> f64;

    fn interval(&self, level: f64) -> (f64, f64);

    fn p(&self) -> f64;

    /// As [`Estimator::method`].
    fn method(&self) -> &'static str;

    /// The sentences that follow the figures.
    fn read(&self, reading: &Reading, page: &mut Page);

    fn explain(&self, page: &mut Page);

    fn explain_se(&self, page: &mut Page);

    fn cautions(&self, page: &mut Page);

    fn odds_cautions(&self, page: &mut Page);
}

pub struct Correlation {
    pub measure: Box<dyn Measure>,
    /// The two variables, unless it comes from figures.
    pub names: Option<[Arc<str>; 2]>,
    pub basis: Basis,
    pub rules: &'static Rule,
}

result! {
    /// A correlation with its sampling error.
    Correlation(it): Estimate {
        /// The two-sided p-value of the test that the population's correlation is 0.
        p["p_value", "sig", "significance"]: PValue = it.basis.error("p-value", it.measure.p())?,
        /// Its square: the share of their variance that the two variables have in common.
        r2["r_squared", "rsq", "determination"]: Proportion = it.value() * it.value(),
        /// √(1 − r²): the share of the error of prediction that remains when the other variable is known.
        alienation["k"]: Proportion = alienation(it.value()),
        /// 1 − √(1 − r²): the share of the error of prediction that knowing the other variable removes.
        efficiency["forecasting_efficiency"]: Proportion = efficiency(it.value()),
    }
}

impl Estimator for Correlation {
    fn name(&self) -> String {
        self.measure.symbol().into()
    }

    fn basis(&self) -> &Basis {
        &self.basis
    }

    fn value(&self) -> f64 {
        self.measure.value()
    }

    fn se(&self) -> f64 {
        self.measure.se()
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.measure.interval(level)
    }

    fn method(&self) -> &'static str {
        self.measure.method()
    }

    fn notation(&self) -> Notation {
        Notation::Coefficient
    }

    fn bounds(&self) -> (f64, f64) {
        (-1.0, 1.0)
    }

    fn explain_se(&self, page: &mut Page) {
        self.measure.explain_se(page);
    }

    fn cautions(&self, page: &mut Page) {
        let consequence = "even unrelated variables often correlate strongly, and one more case could \
                           change the picture. Collect more before you rely on this.";
        page.caution(self.basis.n.filter(|&n| n < VERY_FEW_CASES).and_then(|n| few_cases(n, consequence)));
        self.measure.cautions(page);
    }

    fn odds_cautions(&self, page: &mut Page) {
        self.measure.odds_cautions(page);
    }
}

impl Report for Correlation {
    fn report(&self, page: &mut Page) {
        let p = Some(self.measure.p()).filter(|p| !p.is_nan()).map(|p| page.digits.p(p));
        let shown = estimate_headline(page, self, p);
        let names = self.names.as_ref().map_or(["one variable", "the other"], |[x, y]| [&**x, &**y]);
        self.measure.read(&Reading { of: self, names, shown }, page);
    }

    fn explain(&self, page: &mut Page) {
        self.measure.explain(page);
    }
}

/// The sentences that coefficients share.
pub struct Reading<'a> {
    pub of: &'a Correlation,
    pub names: [&'a str; 2],
    pub shown: Shown,
}

impl Reading<'_> {
    fn spans_zero(&self) -> bool {
        self.shown.interval.0 <= 0.0 && self.shown.interval.1 >= 0.0
    }

    /// `Higher math goes with higher english.`
    pub fn direction(&self) -> String {
        let (r, [x, y]) = (self.of.value(), self.names);
        let slightly =
            if self.of.rules.rank(r.abs(), self.shown.format) == 0 { "very slightly " } else { "" };
        let way = if r > 0.0 { "higher" } else { "lower" };
        let link = match self.of.names {
            Some(_) => format!("higher {x} goes with {slightly}{way} {y}"),
            None => format!("higher scores on {x} go with {slightly}{way} scores on {y}"),
        };
        match r {
            0.0 if self.of.names.is_none() => "This sample shows no straight-line relation.".into(),
            0.0 => format!("This sample shows no straight-line relation between {x} and {y}."),
            _ if !self.shown.has_interval() => format!("In these few cases {link}."),
            _ if self.spans_zero() => format!(
                "In this sample {link}, but the interval includes 0, so in the population it could go \
                 either way."
            ),
            _ => capitalized(&link) + ".",
        }
    }

    /// `That is a large correlation (Cohen, 1988), though the interval reaches down to medium.`
    pub fn size(&self) -> String {
        let (rules, size, Shown { format, interval: (low, high), .. }) =
            (self.of.rules, self.of.value().abs(), &self.shown);
        let (near, far) = (low.abs().min(high.abs()), low.abs().max(high.abs()));
        let (grade, furthest) = (rules.grade(size, *format), rules.grade(far, *format));
        let reach = match self.spans_zero() {
            true if furthest != grade => format!(", and the interval leaves room for a {furthest} one"),
            true if rules.rank(size, *format) > 0 => ", if it holds up in a larger sample".into(),
            _ if furthest == grade && rules.grade(near, *format) == grade && self.shown.has_interval() => {
                ", as are both ends of the interval".into()
            }
            _ => rules.reach(size, (near, far), *format),
        };
        format!("That is a {grade} correlation ({}){reach}.", rules.source)
    }

    /// What it is worth in a prediction by a straight line.
    pub fn worth(&self, digits: Digits) -> String {
        let (r, [x, y]) = (self.of.value(), self.names);
        let (shared, cut) = (digits.percent(r * r), digits.percent(efficiency(r)));
        let knowing = format!("knowing {x} cuts the error in predicting {y} by");
        match efficiency(r) {
            ..0.001 => format!("For predicting {y} along a straight line, knowing {x} is next to no help."),
            ..0.5 => format!(
                "The two share {shared} of their variance, {} {knowing} only {cut}.",
                if r * r < 0.25 { "and" } else { "yet" }
            ),
            _ => format!("The two share {shared} of their variance, and {knowing} {cut}."),
        }
    }
}
