//! One weight of a regression equation, as an estimate.

use super::predictors::TermName;
use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::stats::distribution::StudentT;
use crate::stats::least_squares::Link;

pub struct Weight {
    pub value: f64,
    pub se: f64,
    pub df: f64,
    pub link: Link,
    pub is_robust: bool,
    /// The predictors that its reading says are held constant.
    pub held: Vec<TermName>,
    /// `None` for the intercept.
    pub term: Option<TermName>,
    pub outcome: Label,
    pub sampling: Sampling,
    pub whole: Whole,
}

result! {
    /// A slope or an intercept, with its sampling error.
    Weight(it): Estimate {
        /// The weight over its standard error.
        t: Number = it.sampling.error("t ratio", it.t())?,
        /// The two-sided p-value of the test that the population's weight is 0.
        p["p_value", "sig"]: PValue = it.sampling.error("p-value", it.p())?,
    }
}

impl Weight {
    /// As a field of `result`, whose cautions it shows.
    pub fn field_of(self, result: &(impl Report + Clone + 'static)) -> Self {
        Self { whole: Whole::of(result), ..self }
    }

    pub fn holding(self, terms: &[TermName]) -> Self {
        Self { held: terms.iter().filter(|term| term.starts_predictor).cloned().collect(), ..self }
    }

    pub fn is_significant(&self) -> bool {
        apa::is_significant(self.p(), self.sampling.level)
    }

    /// For a weight of the log odds: its odds ratio, and the ends of the interval.
    pub fn odds_ratio(&self) -> [f64; 3] {
        let (low, high) = self.interval(self.sampling.level);
        [self.value, low, high].map(libm::exp)
    }

    /// Each has enough digits to show its own size and its distance from the others.
    pub fn shown_odds_ratio(&self, digits: Digits) -> [String; 3] {
        self.odds_ratio().map(|ratio| match ratio {
            100.0..1e6 if digits.0.is_none() && self.se > 0.01 => count(ratio.round() as usize),
            1e-6..1e6 => digits.format(Notation::Plain, (ratio * self.se).min(ratio / 2.0)).show(ratio),
            ..1.0 => "< 0.000001".into(),
            _ => "> 1,000,000".into(),
        })
    }

    /// Its line in a table, in the order of [`Regression::weight_headers`](super::regress::Regression::weight_headers).
    pub fn cells(&self, digits: Digits) -> Vec<String> {
        let shown = Shown::of(self, digits);
        let [t, p] = [(Notation::Plain, self.t()), (Notation::PValue, self.p())]
            .map(|(notation, x)| digits.usual(notation).show(x));
        let se = shown.format.show(self.se);
        if self.link == Link::Logit {
            let [ratio, low, high] = self.shown_odds_ratio(digits);
            return vec![shown.value, se, t, p, ratio, format!("{low} to {high}")];
        }
        let interval = if shown.has_interval() {
            format!("{} to {}", shown.low, shown.high)
        } else {
            "undefined".into()
        };
        vec![shown.value, se, interval, t, p]
    }

    /// NaN if the fit leaves no error.
    pub fn t(&self) -> f64 {
        if self.se > 0.0 { self.value / self.se } else { f64::NAN }
    }

    pub fn p(&self) -> f64 {
        StudentT { df: self.df }.two_sided(self.t())
    }

    /// What it says of the cases, as a clause that begins in lower case.
    pub fn meaning(&self, digits: Digits) -> Prose {
        let (y, format) = (spoken(&self.outcome), Shown::of(self, digits).format);
        let (size, way) = (format.show(self.value.abs()), if self.value < 0.0 { "lower" } else { "higher" });
        match self.term.as_ref().map(|term| (spoken(&term.predictor), &term.contrast)) {
            None => text!("where every predictor is 0, the predicted {y} is {}", format.show(self.value)),
            Some((predictor, _)) if self.value == 0.0 => {
                text!("the predicted {y} doesn't change with {predictor}")
            }
            Some((predictor, None)) => {
                text!("cases one unit higher in {predictor} are on average {size} {way} in {y}")
            }
            Some((predictor, Some([group, first]))) => {
                let [group, first] = [group, first].map(bare);
                text!(
                    "cases whose {predictor} is {group} are on average {size} {way} in {y} than those whose \
                     {predictor} is {first}"
                )
            }
        }
    }

    pub fn read(&self, page: &mut Page) {
        let meaning = self.meaning(page.digits);
        page.say(match &self.held[..] {
            [] => meaning.capitalized() + ".",
            held => text!(
                "With {} held constant, {meaning}.",
                Prose::some_of(held.iter().map(TermName::whole), 4)
            ),
        });
        page.sentences.extend(self.doubt(page.digits).map(Prose::from));
    }

    /// What the interval adds, if there is one.
    pub fn doubt(&self, digits: Digits) -> Option<String> {
        let shown = Shown::of(self, digits);
        let Shown { low, high, level, interval, .. } = &shown;
        let either_way = if self.term.is_some() && interval.0 < 0.0 && interval.1 > 0.0 {
            ", so it could go either way"
        } else {
            ""
        };
        (shown.has_interval() && self.se > 0.0).then(|| {
            format!(
                "The population's {} lies between {low} and {high}, with {level} confidence{either_way}.",
                self.name()
            )
        })
    }
}

impl Estimator for Weight {
    fn about(&self) -> About {
        let method = match self.is_robust {
            true => "Student's t distribution, with the HC3 standard error of MacKinnon and White (1985)",
            false => "Student's t distribution",
        };
        About::plain(if self.term.is_some() { "slope" } else { "intercept" }, method)
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn method_name(&self) -> &'static str {
        if self.is_robust { "t, HC3" } else { "t" }
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn se(&self) -> f64 {
        self.se
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        StudentT { df: self.df }.interval(self.value, self.se, level)
    }

    fn cautions(&self, page: &mut Page) {
        self.whole.cautions(page);
    }
}

impl Report for Weight {
    fn report(&self, page: &mut Page) {
        let p = p_figure(self.p(), page.digits);
        estimate_headline(page, self, p);
        self.read(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }
}
