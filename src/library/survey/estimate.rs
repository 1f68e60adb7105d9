//! An estimate whose error comes from a design, and the sentences on what that design has cost.

use crate::library::plots;
use crate::library::prelude::*;
use crate::stats::distribution::StudentT;
use crate::stats::survey::{self, Method};

/// With fewer degrees of freedom, a standard error is itself very uncertain.
const FEW_DF: f64 = 8.0;

/// The scale on which an interval is symmetric, so that it stays inside the estimate's bounds.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Plain,
    /// For a share.
    Logit,
    /// Fisher's z, for a correlation.
    Fisher,
    /// For a variance or a ratio.
    Log,
    /// The log of its distance from 1, for alpha.
    Shortfall,
}

type Grading = Arc<dyn Fn(f64, Format) -> Option<Verdict> + Send + Sync>;
type Reading = Arc<dyn Fn(&SurveyEstimate, &Shown, &mut Page) + Send + Sync>;

#[derive(Clone)]
pub struct SurveyEstimate {
    pub estimate: survey::Estimate,
    pub name: String,
    pub notation: Notation,
    pub scale: Scale,
    pub sampling: Sampling,
    /// What it is, to start a paper's sentence: `The mean of math`.
    pub subject: Prose,
    /// Whether the test that it is 0 is worth printing.
    pub is_tested: bool,
    pub beside: Option<(&'static str, f64)>,
    pub meaning: Option<String>,
    pub verdict: Option<Grading>,
    /// It goes between the line of figures and the sentences on the design.
    reading: Reading,
}

result! {
    /// An estimate whose sampling error allows for the design of the sample.
    #[pictured]
    SurveyEstimate(it) as "Estimate": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.estimate.design_effect(),
        /// The estimate over its standard error.
        t["statistic"]: Number = it.estimate.t(),
        /// The degrees of freedom of its interval.
        df: Number = it.estimate.df(),
        /// The two-sided p-value of the test that it is 0 in the population.
        p["p_value", "sig"]: PValue = it.estimate.p(),
    }
}

/// The type of an estimate such as a mean, which nobody tests against 0.
pub fn untested(call: &CallTypes) -> Result<Type, Fault> {
    Ok(SurveyEstimate::ty(call)?.with_fields(|name| !["t", "p"].contains(&name)))
}

impl SurveyEstimate {
    /// The estimate at `place`, in plain notation and without a reading of its own.
    pub fn new(found: &Surveyed, place: usize, name: impl Into<String>, subject: Prose, level: f64) -> Self {
        Self::of(found.pooled.estimate(place), &found.cases, name, subject, level)
    }

    pub fn of(
        estimate: survey::Estimate,
        cases: &Arc<Cases>,
        name: impl Into<String>,
        subject: Prose,
        level: f64,
    ) -> Self {
        Self {
            estimate,
            name: name.into(),
            notation: Notation::Plain,
            scale: Scale::Plain,
            sampling: Sampling::of(cases, level),
            subject,
            is_tested: false,
            beside: None,
            meaning: None,
            verdict: None,
            reading: Arc::new(|_, _, _| {}),
        }
    }

    pub fn shown_as(self, notation: Notation, scale: Scale) -> Self {
        Self { notation, scale, ..self }
    }

    pub fn tested(self) -> Self {
        Self { is_tested: true, ..self }
    }

    pub fn read_as(self, reading: impl Fn(&Self, &Shown, &mut Page) + Send + Sync + 'static) -> Self {
        Self { reading: Arc::new(reading), ..self }
    }

    /// Writes its line of figures, with `more` before n.
    pub fn headline(&self, page: &mut Page, more: impl IntoIterator<Item = String>) -> Shown {
        let (shown, digits) = (Shown::of(self, page.digits), page.digits);
        if self.estimate.method().is_none() {
            headline_on(
                page,
                [format!("{} = {}", self.name, shown.value)].into_iter().chain(more),
                &self.sampling,
            );
            return shown;
        }
        let error = shown.has_interval().then(|| format!("SE = {}", self.se_shown(digits)));
        let test = p_figure(self.estimate.p(), digits).filter(|_| self.is_tested);
        estimate_headline(page, self, error.into_iter().chain(test).chain(more))
    }

    fn se_shown(&self, digits: Digits) -> String {
        error_format(self, self.se(), digits).show(self.se())
    }

    /// What the interval says of the population's `what`.
    pub fn population(&self, what: &str, shown: &Shown, page: &mut Page) {
        let Shown { low, high, level, .. } = shown;
        if shown.has_interval() && low != high {
            let start =
                if self.estimate.is_of_simple_sample() { "If this is a random sample, the" } else { "The" };
            page.say(format!(
                "{start} population's {what} lies between {low} and {high}, with {level} confidence."
            ));
        }
    }
}

/// Says what the design and the plausible values have done to the precision of an estimate, or why it has no error.
/// `what` names it: `this estimate`, or `the slope of ses`.
pub fn design_cost(estimate: &survey::Estimate, what: impl Into<Prose>, page: &mut Page) {
    let (what, digits, n) = (what.into(), page.digits, estimate.n());
    if estimate.method().is_none() {
        return;
    }
    if estimate.se().is_nan() {
        return page.say(text!(
            "The design gives no standard error for {what}, because too few cases or clusters bear on it."
        ));
    }
    let effect = estimate.design_effect();
    let (shown, equal) = (digits.usual(Notation::Plain).show(effect), n as f64 / effect);
    // A figure that is itself an estimate deserves no more than two digits.
    let step = 10f64.powf((equal.log10().floor() - 1.0).max(0.0));
    let equal = count(((equal / step).round() * step).max(1.0) as usize);
    match effect {
        _ if effect.is_nan() || effect < 0.01 || estimate.is_of_simple_sample() => {}
        1.1.. => page.say(text!(
            "The design effect is {shown}: for {what}, these {} are worth a simple random sample of about {equal}.",
            counted(n, "case")
        )),
        0.9.. => page.say(text!(
            "The design effect is {shown}: {what} is about as precise as in a simple random sample of the same size."
        )),
        _ => page.say(text!(
            "The design effect is {shown}: {what} is more precise than in a simple random sample of the same size."
        )),
    }
    let share = estimate.measurement_variance() / estimate.se().powi(2);
    if estimate.versions() > 1 && share > 1e-6 {
        page.say(format!(
            "Differences among the {} plausible values account for {} of its error variance.",
            estimate.versions(),
            digits.percent(share)
        ));
    }
    if estimate.method() == Some(Method::Bootstrap) {
        let sentence = format!(
            "The standard error comes from {} resamples, by the bootstrap of Rao and Wu (1988).",
            count(survey::RESAMPLES)
        );
        page.note(sentence.clone());
        page.method(sentence);
    }
    page.caution(few_clusters(estimate.design_df));
}

/// For any result whose errors have `df` degrees of freedom.
pub fn few_clusters(df: f64) -> Option<Caution> {
    (1.0..FEW_DF).contains(&df).then(|| Caution {
        code: "few_cases",
        text: text!(
            "These cases give the standard error only {} of freedom, so it is itself very uncertain. The interval is wider to allow for that, and may still be too narrow if a few clusters or cases carry most of the weight.",
            counted(df as usize, "degree")
        ),
    })
}

/// A result that stands for an estimate under a design, and so has its fields.
pub trait HasEstimate: Report {
    fn survey_estimate(&self) -> &SurveyEstimate;
}

impl HasEstimate for SurveyEstimate {
    fn survey_estimate(&self) -> &SurveyEstimate {
        self
    }
}

impl<T: HasEstimate> Estimator for T {
    fn about(&self) -> About {
        let it = self.survey_estimate();
        let (method, bounds) = match it.scale {
            _ if it.estimate.woodruff(it.sampling.level).is_some() => (
                "the method of Woodruff (1952), with the design's standard error",
                (f64::NEG_INFINITY, f64::INFINITY),
            ),
            Scale::Plain => (
                "Student's t distribution, with the design's standard error",
                (f64::NEG_INFINITY, f64::INFINITY),
            ),
            Scale::Logit => {
                ("Student's t distribution on the logit scale, with the design's standard error", (0.0, 1.0))
            }
            Scale::Fisher => (
                "Student's t distribution on the scale of Fisher's z, with the design's standard error",
                (-1.0, 1.0),
            ),
            Scale::Log => (
                "Student's t distribution on the log scale, with the design's standard error",
                (0.0, f64::INFINITY),
            ),
            Scale::Shortfall => (
                "Student's t distribution on the scale of ln(1 − α) (Bonett, 2002), with the design's standard error",
                (f64::NEG_INFINITY, 1.0),
            ),
        };
        About { name: it.name.clone(), method, notation: it.notation, bounds }
    }

    fn sampling(&self) -> &Sampling {
        &self.survey_estimate().sampling
    }

    fn value(&self) -> f64 {
        self.survey_estimate().estimate.value()
    }

    fn se(&self) -> f64 {
        self.survey_estimate().estimate.se()
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        let (SurveyEstimate { estimate, scale, .. }, x) = (self.survey_estimate(), self.value());
        let margin = || StudentT { df: estimate.df() }.upper_quantile((1.0 - level) / 2.0) * estimate.se();
        let around = |centre: f64, slope: f64, back: fn(f64) -> f64| {
            (back(centre - margin() * slope), back(centre + margin() * slope))
        };
        match scale {
            Scale::Plain => estimate.interval(level),
            Scale::Logit => {
                around(libm::log(x / (1.0 - x)), 1.0 / (x * (1.0 - x)), |z| 1.0 / (1.0 + libm::exp(-z)))
            }
            Scale::Fisher => around(libm::atanh(x), 1.0 / (1.0 - x * x), libm::tanh),
            Scale::Log => around(libm::log(x), 1.0 / x, libm::exp),
            Scale::Shortfall => around(-libm::log(1.0 - x), 1.0 / (1.0 - x), |z| 1.0 - libm::exp(-z)),
        }
    }

    fn method_name(&self) -> &'static str {
        let it = self.survey_estimate();
        match it.scale {
            _ if it.estimate.woodruff(it.sampling.level).is_some() => "Woodruff",
            Scale::Plain => "t",
            Scale::Logit => "logit",
            Scale::Fisher => "Fisher",
            Scale::Log => "log",
            Scale::Shortfall => "log of 1 − α",
        }
    }

    fn beside(&self) -> Option<(&'static str, f64)> {
        self.survey_estimate().beside
    }

    fn meaning(&self) -> Option<String> {
        self.survey_estimate().meaning.clone()
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.survey_estimate().verdict.as_ref()?(self.value(), format)
    }

    fn under_design(&self) -> Option<&survey::Estimate> {
        Some(&self.survey_estimate().estimate)
    }
}

impl Pictured for SurveyEstimate {
    fn plot(&self) -> Result<Plot, Fault> {
        plots::estimate::centre(self, None)
    }
}

impl Report for SurveyEstimate {
    fn report(&self, page: &mut Page) {
        let shown = self.headline(page, []);
        (self.reading)(self, &shown, page);
        design_cost(&self.estimate, "this estimate", page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, estimate) = (Shown::of(self, digits), &self.estimate);
        let mut figures = vec![];
        if shown.has_interval() {
            figures.extend([text!("⟨SE⟩ = {}", self.se_shown(digits)), apa::ci(&shown)]);
        }
        if self.is_tested && !estimate.p().is_nan() {
            figures.extend([
                apa::t_figure(estimate.t(), estimate.df(), digits),
                apa::p_at(digits, estimate.p(), self.sampling.level),
            ]);
        }
        figures.push(apa::n(&self.sampling));
        Some(apa::sentence(text!("{} was {}", self.subject, shown.value), figures))
    }
}
