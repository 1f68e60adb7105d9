//! The result that every coefficient of correlation gives, and the sentences that read one.

use super::sides::Sides;
use crate::library::cautions::{VERY_FEW_CASES, few_cases, very_few_cases};
use crate::library::plots::estimate::figure;
use crate::library::prelude::*;
use crate::library::significance::{disagreement, significance};
use crate::stats::correlation::{alienation, efficiency, fisher_interval};

/// What sets one coefficient apart from the others. A number that is undefined is NaN.
pub trait Measure: Send + Sync {
    /// The headline's name, as in `r = .60`.
    fn symbol(&self) -> &'static str;

    fn value(&self) -> f64;

    fn se(&self) -> f64;

    /// The reciprocal of the variance of its Fisher's z, if that z is its sampling scale.
    fn fisher_df(&self) -> Option<f64>;

    fn interval(&self, level: f64) -> (f64, f64) {
        fisher_interval(self.value(), self.fisher_df().unwrap_or(f64::NAN), level)
    }

    fn p(&self) -> f64;

    /// As [`About::method`].
    fn method(&self) -> &'static str;

    /// As [`Estimator::method_name`].
    fn method_name(&self) -> &'static str {
        "Fisher's z"
    }

    /// The name of its test, unless that is the t test of a product-moment correlation.
    fn test_name(&self) -> Option<&'static str> {
        None
    }

    /// The sentences that follow the figures.
    fn read(&self, reading: &Reading, page: &mut Page);

    fn explain(&self, page: &mut Page);

    fn explain_se(&self, page: &mut Page);

    fn cautions(&self, page: &mut Page);

    /// Why the odds of a P.E. fail in a small sample, to end the sentence "With only 12 cases, ...".
    fn odds_fail(&self) -> &'static str {
        "the errors of a correlation are skewed, so these odds don't hold."
    }

    /// Its picture, whose caption opens with the sentence `stated`.
    fn plot(&self, stated: Prose) -> Plot;

    /// Whether its value belongs in a paper.
    fn is_reportable(&self) -> bool {
        true
    }

    /// How a paper names it.
    fn cited(&self) -> Cited;

    /// The two variables, so that the reading can word one that has only two values as groups.
    fn variables(&self) -> Option<[&Scores; 2]>;

    /// The kind of relation that a value of 0 rules out.
    fn relation(&self) -> &'static str {
        "straight-line relation"
    }

    /// The value, if its square is a share of variance.
    fn as_product_moment(&self) -> Result<f64, Fault> {
        Ok(self.value())
    }
}

pub struct Cited {
    /// Such as `rank correlation`.
    pub noun: &'static str,
    pub symbol: Prose,
    /// Those of its t test; NaN if it has none.
    pub df: f64,
    /// The variables that are held constant.
    pub given: Option<Prose>,
}

impl Cited {
    pub fn new(noun: &'static str, symbol: &'static str, df: f64) -> Self {
        Self { noun, symbol: symbol.into(), df, given: None }
    }
}

pub struct Correlation {
    pub measure: Box<dyn Measure>,
    /// The two variables, unless it comes from figures.
    pub names: Option<[Label; 2]>,
    pub sampling: Sampling,
    pub rules: &'static Rule,
}

result! {
    /// A correlation with its sampling error.
    #[pictured]
    Correlation(it): Estimate {
        /// The two-sided p-value of the test that the population's correlation is 0.
        p["p_value", "sig", "significance"]: PValue = it.sampling.error("p-value", it.measure.p())?,
        /// Its square: the share of their variance that the two variables have in common.
        r2["r_squared", "rsq", "determination"]: Proportion = it.measure.as_product_moment()?.powi(2),
        /// √(1 − r²): the share of the error of prediction that remains when the other variable is known.
        alienation["k"]: Proportion = alienation(it.measure.as_product_moment()?),
        /// 1 − √(1 − r²): the share of the error of prediction that knowing the other variable removes.
        efficiency["forecasting_efficiency"]: Proportion = efficiency(it.measure.as_product_moment()?),
    }
}

impl Correlation {
    pub fn of(measure: impl Measure + 'static, level: f64, rules: &'static Rule, n: Option<usize>) -> Self {
        let variables = measure.variables();
        let sampling = variables.map_or(Sampling::figures(n, level), |[x, _]| Sampling::of(&x.cases, level));
        let names = variables.map(|both| both.map(|scores| scores.label.clone()));
        Self { measure: Box::new(measure), names, sampling, rules }
    }
}

impl Estimator for Correlation {
    fn about(&self) -> About {
        About::coefficient(self.measure.symbol(), self.measure.method(), (-1.0, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.measure.value()
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.rules.verdict(self.value().abs(), format)
    }

    fn se(&self) -> f64 {
        self.measure.se()
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.measure.interval(level)
    }

    fn method_name(&self) -> &'static str {
        self.measure.method_name()
    }

    fn explain_se(&self, page: &mut Page) {
        self.measure.explain_se(page);
    }

    fn cautions(&self, page: &mut Page) {
        let consequence = "even unrelated variables often correlate strongly, and one more case could \
                           change the picture. Collect more before you rely on this.";
        page.caution(very_few_cases(self.sampling.n, consequence));
        self.measure.cautions(page);
    }

    fn odds_cautions(&self, page: &mut Page) {
        let consequence = text!(
            "{} ⟦`ci` gives an interval that¦A confidence interval⟧ allows for this.",
            self.measure.odds_fail()
        );
        if let Some(caution) = self.sampling.n.and_then(|n| few_cases(n, &consequence)) {
            // It takes the place of the general caution on very few cases.
            page.cautions.retain(|caution| caution.code != "few_cases");
            page.caution([caution]);
        }
    }
}

impl Pictured for Correlation {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(self.measure.plot(text!("Here {} = {}.", self.name(), figure(self))))
    }
}

impl Report for Correlation {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.measure.is_reportable().then_some(())?;
        let (Cited { noun, symbol, df, given }, shown) = (self.measure.cited(), Shown::of(self, digits));
        let between = self
            .names
            .as_ref()
            .map_or(Prose::default(), |[x, y]| text!(" between {} and {}", spoken(x), spoken(y)));
        let opening = given.map_or("The".into(), |given| text!("With {given} held constant, the"));
        let (p, sign) = (self.measure.p(), if self.value() < 0.0 { "negative" } else { "positive" });
        let verdict = match apa::is_significant(p, self.sampling.level) {
            _ if p.is_nan() => "was ".into(),
            true => format!("was {sign} and statistically significant, "),
            false => "was not statistically significant, ".into(),
        };
        let df = if df >= 1.0 { format!("({})", count(df as usize)) } else { String::new() };
        let claim = text!("{opening} {noun}{between} {verdict}{symbol}{df} = {}", shown.value);
        Some(apa::sentence(
            claim,
            [apa::ci(&shown), apa::p_at(digits, p, self.sampling.level), apa::n(&self.sampling)],
        ))
    }

    fn report(&self, page: &mut Page) {
        let test = self.measure.test_name().map_or(String::new(), |name| format!(" ({name})"));
        let p = p_figure(self.measure.p(), page.digits).map(|p| p + &test);
        let shown = estimate_headline(page, self, p);
        let names = self
            .names
            .as_ref()
            .map_or(texts!["one variable", "the other"], |both| both.each_ref().map(spoken));
        self.measure.read(&Reading { of: self, names, shown }, page);
    }

    fn explain(&self, page: &mut Page) {
        self.measure.explain(page);
    }
}

/// The sentences that coefficients share.
pub struct Reading<'a> {
    pub of: &'a Correlation,
    /// The two variables, as they stand in a sentence.
    pub names: [Prose; 2],
    pub shown: Shown,
}

impl Reading<'_> {
    pub fn spans_zero(&self) -> bool {
        self.shown.interval.0 <= 0.0 && self.shown.interval.1 >= 0.0
    }

    fn is_tiny(&self) -> bool {
        self.of.sampling.n.is_some_and(|n| n < VERY_FEW_CASES)
    }

    /// `Higher math goes with higher english, and the correlation is statistically significant.`
    pub fn direction(&self) -> Prose {
        let (r, [x, y]) = (self.of.value(), &self.names);
        let slightly =
            if self.of.rules.rank(r.abs(), self.shown.format) == 0 { "very slightly " } else { "" };
        let way = if r > 0.0 { "higher" } else { "lower" };
        // A reading that has renamed a variable has found its own words for the groups.
        let as_named =
            |[first, second]: &[&Scores; 2]| [spoken(&first.label), spoken(&second.label)] == self.names;
        let groups = self
            .of
            .measure
            .variables()
            .filter(as_named)
            .and_then(|both| Sides::link(both, r > 0.0, slightly));
        let link = groups.unwrap_or_else(|| match self.of.names {
            Some(_) => text!("higher {x} goes with {slightly}{way} {y}"),
            None => text!("higher scores on {x} go with {slightly}{way} scores on {y}"),
        });
        let relation = self.of.measure.relation();
        let between = if self.of.names.is_some() { text!("{x} and {y}") } else { "the two variables".into() };
        let (p, level) = (self.of.measure.p(), self.of.sampling.level);
        let (is_significant, is_slight) =
            (apa::is_significant(p, level), is_next_to_none(r, self.shown.format));
        let doubt = disagreement(p, level, self.shown.interval);
        let seen = match r {
            0.0 => return text!("This sample shows no {relation} between {between}."),
            _ if is_slight => text!("This sample shows almost no {relation} between {between}"),
            _ if !self.shown.has_interval() && self.is_tiny() => text!("In these few cases {link}"),
            _ if is_significant && self.shown.has_interval() && doubt.is_none() => link.capitalized(),
            _ => text!("In this sample {link}"),
        };
        if p.is_nan() {
            return seen + ".";
        }
        let joiner = if is_significant == is_slight { "but" } else { "and" };
        let tested = text!("{seen}, {joiner} the correlation is {}.", significance(p, level));
        doubt.into_iter().fold(tested, |tested, doubt| text!("{tested} {doubt}"))
    }

    /// `That is a large correlation (Cohen, 1988), though the interval reaches down to medium.`
    pub fn size(&self) -> String {
        graded(self.of.value(), self.of.rules, &self.shown, self.is_tiny())
    }

    /// What it is worth in a prediction by a straight line.
    pub fn worth(&self, digits: Digits) -> Prose {
        let (r, [x, y]) = (self.of.value(), &self.names);
        let (shared, cut) = (digits.percent(r * r), digits.percent(efficiency(r)));
        let knowing = text!("knowing {x} cuts the error in predicting {y} by");
        match efficiency(r) {
            ..0.001 => {
                text!("Here, knowing {x} is almost no help in predicting {y} along a straight line.")
            }
            ..0.5 => text!(
                "The two share {shared} of their variance, {} {knowing} only {cut}.",
                if r * r < 0.25 { "and" } else { "yet" }
            ),
            _ => text!("The two share {shared} of their variance, and {knowing} {cut}."),
        }
    }
}

/// The sentence on the size of a correlation and of its interval. `is_tiny` says that the sample is.
pub fn graded(r: f64, rules: &Rule, shown: &Shown, is_tiny: bool) -> String {
    let (size, Shown { format, interval: (low, high), .. }) = (r.abs(), shown);
    let (near, far) = (low.abs().min(high.abs()), low.abs().max(high.abs()));
    let graded = match rules.rank(size, *format) {
        0 => rules.cited(size, *format),
        _ => format!("a {} correlation ({})", rules.grade(size, *format), rules.source),
    };
    if !shown.has_interval() && is_tiny {
        return format!(
            "That is {graded}, but so few cases say very little about its size in the population."
        );
    }
    if *low <= 0.0 && *high >= 0.0 && rules.rank(far, *format) > 0 {
        let end = |end: f64, sign: &str| match rules.rank(end.abs(), *format) {
            0 => "almost no correlation".into(),
            _ => format!("a {} {sign} correlation", rules.grade(end.abs(), *format)),
        };
        let (from, to) = (end(*low, "negative"), end(*high, "positive"));
        return format!("That is {graded}, but the interval allows anything from {from} to {to}.");
    }
    format!("That is {graded}{}.", rules.reach(size, (near, far), *format))
}
