//! Krippendorff's alpha.

use super::agreement::{Counted, few_rated, rated_cases};
use super::icc_plot::side_by_side;
use super::kappa::Wanted;
use super::kappa_categories::{Coded, check_raters, raters, unordered};
use super::kappa_plot::MOST_CATEGORIES;
use crate::diagnostic::limits::RATIO_VALUES;
use crate::library::prelude::*;
use crate::stats::agreement::BeyondChance;
use crate::stats::agreement::krippendorff::{Metric, krippendorff};
use crate::stats::kappa::{Chance, Distance, Ratings};
use crate::stats::kappa_interval::Method;

const METRIC_NEEDS: &str = "This metric needs";

choice! {
    enum Measurement { Nominal = "nominal", Ordinal = "ordinal", Interval = "interval", Ratio = "ratio" }
}

builtins! {
    /// Krippendorff's alpha: how well any number of raters agree beyond chance, from whatever ratings each case has.
    ///
    /// Use it when not every rater rated every case, as is common in content analysis. Every case with two ratings
    /// counts, and `metric` says how large each disagreement is (Krippendorff, 2004).
    ///
    /// The standard error is that of Gwet (2014), and the interval is made on Fisher's z (Moss, 2024). With perfect
    /// agreement, or with two ratings of each case in two categories, it is the goodness-of-fit interval that `kappa` gives.
    /// The standard error takes the ranks of the ordinal metric as fixed, so that interval is slightly too narrow.
    #[formula("α = 1 − D_o / D_e, the disagreement within cases and among all ratings")]
    #[search("krippendorff's alpha", "krippendorff alpha", "kripp.alpha", "kalpha", "intercoder reliability")]
    #[search("content analysis")]
    #[related(kappa, gwet, icc)]
    #[example(
        "let ana = [1, 2, 3, 3, 2, 1, 4, 1, 2, missing, 5, 4]",
        "let ben = [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, missing, 4]",
        "let chi = [missing, 3, 3, 3, 2, 3, 4, 2, 2, 5, 4, 5]",
        r#"krippendorff([ana, ben, chi], metric="ordinal")"#,
    )]
    #[noun("agreement")]
    krippendorff {
        fn(
            /// One column for each rater and one row for each case, such as `[rater1, rater2, rater3]`.
            ratings: WithMissing<Variables>,
            /// How a disagreement counts: always in full, by how many ratings lie between the two, by their
            /// difference, or by their difference over their sum. The last three are squared.
            metric: Measurement = "nominal",
            /// The categories from lowest to highest, which text needs for any metric but the nominal one.
            order: Option<Setting<Values>>,
            /// How the interval is made. `"wald"` is alpha ± t × SE, as in R's irrCAC. It covers too seldom with few cases.
            method: Wanted = "auto",
            level: Level,
            rules: KrippendorffRules,
        ) -> WithLeftOut<Krippendorff> as krippendorff_type {
            let ratings = rated_cases("krippendorff", ratings, Counted::Pairable)?;
            let if_alike = "chance alone gives perfect agreement and alpha is undefined";
            let coded = Coded::new(&raters(&ratings), order, Chance::Fleiss, if_alike)?;
            let metric = [Metric::Nominal, Metric::Ordinal, Metric::Interval, Metric::Ratio][metric as usize];
            let (alpha, left_out) = (estimate(&coded, metric, &ratings.label)?, ratings.cases.left_out());
            let sampling = Sampling::of(&ratings.cases, level);
            let method = if method == Wanted::Wald { Method::Wald } else { usual_method(&coded.ratings, &alpha) };
            (Krippendorff { ratings, coded, metric, alpha, method, rules, sampling }, left_out)
        }
    }
}

fn krippendorff_type(call: &CallTypes) -> Result<Type, Fault> {
    let metric = call.cell("metric").and_then(Cell::text);
    check_raters(call, "krippendorff", metric.filter(|&metric| metric != "nominal").map(|_| METRIC_NEEDS))?;
    Krippendorff::ty(call)
}

fn estimate(coded: &Coded, metric: Metric, label: &str) -> Result<BeyondChance, Fault> {
    if coded.ratings.n < 2 {
        return Err(Fault::undefined(
            "Alpha needs at least two cases with two ratings, but there is only one.",
        ));
    }
    let values = match &coded.values {
        None if metric != Metric::Nominal => {
            return Err(unordered(Code::Undefined, METRIC_NEEDS, &coded.names[0]));
        }
        values => values.as_deref().unwrap_or_default(),
    };
    if metric == Metric::Ratio && values[0] < 0.0 {
        let message =
            format!("A ratio scale has no negative values, but `{label}` holds {}.", exact(values[0]));
        return Err(Fault::undefined(message).help(r#"Use `metric="interval"`."#));
    }
    if metric == Metric::Ratio && values.len() > RATIO_VALUES {
        let [most, found] = [RATIO_VALUES, values.len()].map(count);
        let message =
            format!("The ratio metric takes at most {most} different values, but `{label}` has {found}.");
        return Err(Fault::new(Code::Limit, message).help("Round the ratings first."));
    }
    let alpha = krippendorff(&coded.ratings, values, metric);
    match alpha.expected.is_normal() && alpha.se.is_finite() {
        true => Ok(alpha),
        false => Err(Fault::undefined(format!(
            "The values of `{label}` are too large or too small to be squared."
        ))),
    }
}

/// In the cases where kappa has a test of fit, alpha estimates the same thing whatever its metric.
fn usual_method(ratings: &Ratings, alpha: &BeyondChance) -> Method {
    if alpha.observed == 0.0 || ratings.is_fourfold() { Method::GoodnessOfFit } else { Method::FisherZ }
}

pub struct Krippendorff {
    ratings: Items,
    pub coded: Coded,
    pub metric: Metric,
    pub alpha: BeyondChance,
    method: Method,
    pub rules: &'static Rule,
    sampling: Sampling,
}

result! {
    /// Agreement beyond chance, from whatever ratings each case has.
    #[pictured]
    Krippendorff(it) as "KrippendorffAlpha": Estimate {
        /// The mean disagreement between two ratings of one case.
        observed: Number = it.alpha.observed,
        /// The mean disagreement between any two ratings.
        expected: Number = it.alpha.expected,
        /// The number of raters.
        k["raters"]: Count = it.coded.names.len(),
    }
}

impl Krippendorff {
    fn method_words(&self) -> [&'static str; 2] {
        match self.method {
            Method::Wald => ["Wald", "Student's t, with the standard error of Gwet (2014)"],
            method => super::kappa::method_words(method, &self.coded.ratings),
        }
    }
}

impl Estimator for Krippendorff {
    fn about(&self) -> About {
        About::coefficient("Krippendorff's alpha", self.method_words()[1], (-1.0, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.alpha.value()
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        if self.alpha.se == 0.0 && self.alpha.observed > 0.0 { f64::NAN } else { self.alpha.se }
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        let ratings = &self.coded.ratings;
        match self.method {
            Method::FisherZ => self.alpha.fisher(level),
            Method::Wald => self.alpha.wald(level),
            Method::GoodnessOfFit => {
                let (low, high) =
                    ratings.interval(&ratings.kappa(Distance::Nominal), self.method, 0.0, level);
                (low, high.max(self.value()))
            }
        }
    }

    fn method_name(&self) -> &'static str {
        self.method_words()[0]
    }

    fn cautions(&self, page: &mut Page) {
        let (coded, digits) = (&self.coded, page.digits);
        let by_fit = self.method == Method::GoodnessOfFit;
        page.caution(few_rated(coded.ratings.n).or_else(|| coded.few_outside("Alpha", by_fit)));
        let values = coded.values.as_deref().unwrap_or_default();
        let with = |metric: Metric| move |ratings: &Ratings| krippendorff(ratings, values, metric).value();
        let remedy = ["the ordinal metric, which gives", "metric=\"ordinal\"", "alpha"];
        let ordered = || coded.ordered_categories("alpha", remedy, &with(Metric::Ordinal), digits);
        let stray = coded.stray_column("alpha", &with(self.metric), digits);
        page.caution(stray.or_else(|| (self.metric == Metric::Nominal).then(ordered)?));
    }
}

impl Pictured for Krippendorff {
    fn plot(&self) -> Result<Plot, Fault> {
        let are_scores = self.metric != Metric::Nominal && self.coded.listed.is_none();
        match are_scores && self.coded.categories.len() > MOST_CATEGORIES {
            true => Ok(side_by_side(&self.ratings, self, !self.coded.ratings.has_gaps(), "")),
            false => self.coded.plot(self, ""),
        }
    }
}
