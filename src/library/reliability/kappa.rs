//! Cohen's and Fleiss's kappa.

use super::agreement::{Counted, few_rated, rated_cases};
use super::kappa_categories::{Coded, check_raters, raters, unordered};
use super::kappa_cautions::quadratic_weights;
use crate::library::prelude::*;
use crate::stats::kappa::{Chance, Distance, Kappa, Ratings};
use crate::stats::kappa_interval::Method;

const WEIGHTS_NEED: &str = "Weights need";
const ONE_CATEGORY: &str = "chance alone gives perfect agreement and kappa is undefined";

choice! {
    pub enum Weights { None = "none", Linear = "linear", Quadratic = "quadratic" }
}

choice! {
    pub enum Wanted { Auto = "auto", Wald = "wald" }
}

builtins! {
    /// Kappa: how well raters who sort cases into categories agree, beyond what chance would give.
    ///
    /// Use it for diagnoses, codes or grades. Two columns give Cohen's (1960) kappa, and a table gives Fleiss's (1971).
    /// For ordered categories, weights give credit for near misses (Cohen, 1968). They go by the categories' values, so
    /// a point of the scale that nobody used still counts. Incomplete rows are left out. But if most rows of a table
    /// are incomplete, the raters are taken to rotate, and every case with two ratings counts (Gwet, 2014).
    ///
    /// The standard error is that of Fleiss, Cohen and Everitt (1969), or for a table Gwet's (2008). For two raters and
    /// two categories, the interval is the goodness-of-fit interval of Donner and Eliasziw (1992), which holds with a
    /// rare category. It assumes that both raters use the categories equally often. If McNemar's (1947) exact test
    /// rejects that, or with more raters or categories, the interval is made on Fisher's z (Moss, 2024). Perfect agreement gets
    /// the goodness-of-fit interval of Altaye, Donner and Eliasziw (2001).
    #[formula("κ = (p_o − p_e) / (1 − p_e), the observed and the chance agreement")]
    #[formula("weighted κ = 1 − d_o / d_e, the observed and the chance mean (squared) distance between ratings")]
    #[search("cohen kappa", "cohens kappa", "kappa2", "cohen_kappa_score", "fleiss kappa", "kappam.fleiss")]
    #[search("weighted kappa", "inter-rater agreement", "percent agreement", "coders")]
    #[related(icc, krippendorff, gwet, crosstab, classify)]
    #[example(
        r#"let first = rep(["ill", "ill", "well", "well"], times=[20, 5, 10, 15])"#,
        r#"let second = rep(["ill", "well", "ill", "well"], times=[20, 5, 10, 15])"#,
        "kappa(first, second)",
    )]
    #[example(r#"kappa([1, 2, 2, 3, 3, 4, 4, 5, 5, 1], [2, 2, 3, 4, 2, 5, 3, 5, 4, 1], weights="quadratic")"#)]
    #[noun("agreement")]
    kappa {
        /// Cohen's kappa, for two raters.
        fn(
            /// The first rater's categories, as numbers or text.
            a: Grouping,
            /// The second rater's.
            b: Grouping,
            /// How a disagreement counts: always in full, by the distance between the categories, or by its square.
            weights: Weights = "none",
            /// The categories from lowest to highest, which text needs for weights.
            order: Option<Setting<Values>>,
            /// How the interval is made. `"wald"` is kappa ± z × SE, as in R's psych and from the standard error that
            /// SPSS prints. It covers too seldom with few cases or a rare category.
            method: Wanted = "auto",
            level: Level,
            rules: KappaRules,
        ) -> Agreement as kappa_type {
            let coded = Coded::new(&[(a.label, a.categories), (b.label, b.categories)], order, Chance::Cohen, ONE_CATEGORY)?;
            Agreement::new(coded, weights, method, Sampling::of(&a.cases, level), rules)?
        }

        /// Fleiss's kappa, for any number of raters.
        fn(
            /// One column for each rater and one row for each case, such as `[rater1, rater2, rater3]`.
            ratings: WithMissing<Variables>,
            /// How a disagreement counts: always in full, by the distance between the categories, or by its square.
            weights: Weights = "none",
            /// The categories from lowest to highest, which text needs for weights.
            order: Option<Setting<Values>>,
            /// How the interval is made. `"wald"` is kappa ± z × SE, as in R's psych and from the standard error that
            /// SPSS prints. It covers too seldom with few cases or a rare category.
            method: Wanted = "auto",
            level: Level,
            rules: KappaRules,
        ) -> WithLeftOut<Agreement> as kappa_type {
            let ratings = rated_cases("kappa", ratings, Counted::UnlessRotating)?;
            let coded = Coded::new(&raters(&ratings), order, Chance::Fleiss, ONE_CATEGORY)?;
            (Agreement::new(coded, weights, method, Sampling::of(&ratings.cases, level), rules)?, ratings.cases.left_out())
        }
    }
}

fn kappa_type(call: &CallTypes) -> Result<Type, Fault> {
    check_raters(call, "kappa", weights_in(call))?;
    Agreement::ty(call)
}

/// The words for a call's weights, if it has any.
pub fn weights_in(call: &CallTypes) -> Option<&'static str> {
    matches!(call.cell("weights").and_then(Cell::text), Some("linear" | "quadratic")).then_some(WEIGHTS_NEED)
}

impl Weights {
    pub fn distance(self, coded: &Coded) -> Result<Distance, Fault> {
        match self {
            Self::None => Ok(Distance::Nominal),
            _ if coded.values.is_none() => Err(unordered(Code::Undefined, WEIGHTS_NEED, &coded.names[0])),
            Self::Linear => Ok(Distance::Linear),
            Self::Quadratic => Ok(Distance::Quadratic),
        }
    }
}

pub struct Agreement {
    pub coded: Coded,
    pub kappa: Kappa,
    pub rules: &'static Rule,
    /// Of a weighted kappa.
    unweighted: OnceLock<Kappa>,
    se: OnceLock<f64>,
    method: OnceLock<Method>,
    sampling: Sampling,
}

result! {
    /// Agreement between raters, beyond chance.
    #[pictured]
    Agreement(it) as "Kappa": Estimate {
        /// The share of cases on which two raters choose exactly the same category.
        agreement["observed", "percent_agreement", "po"]: Proportion = 1.0 - it.exact().observed,
        /// The share on which they would do so by chance.
        chance["expected"]: Proportion = 1.0 - it.exact().expected,
        /// The two-sided p-value of the test that the raters agree only by chance.
        p["p_value", "sig"]: PValue = it.sampling.error("p-value", it.coded.ratings.p(&it.kappa))?,
        /// The number of raters.
        k["raters"]: Count = it.coded.names.len(),
    }
}

impl Agreement {
    fn new(
        coded: Coded,
        weights: Weights,
        wanted: Wanted,
        sampling: Sampling,
        rules: &'static Rule,
    ) -> Result<Self, Fault> {
        let distance = weights.distance(&coded)?;
        if coded.ratings.n < 2 {
            return Err(Fault::undefined("Kappa needs at least two cases, but there is only one."));
        }
        let kappa = coded.ratings.kappa(distance);
        let method = if wanted == Wanted::Wald { Method::Wald.into() } else { OnceLock::new() };
        Ok(Self { coded, kappa, rules, unweighted: OnceLock::new(), se: OnceLock::new(), method, sampling })
    }

    pub fn method(&self) -> Method {
        *self.method.get_or_init(|| self.coded.ratings.usual_method(&self.kappa))
    }

    pub fn is_weighted(&self) -> bool {
        self.kappa.distance != Distance::Nominal
    }

    /// The kappa that counts only exact agreement.
    pub fn exact(&self) -> &Kappa {
        match self.is_weighted() {
            true => self.unweighted.get_or_init(|| self.coded.ratings.kappa(Distance::Nominal)),
            false => &self.kappa,
        }
    }

    /// Whether the sample shows no error only because it leaves kappa no room to move.
    fn is_pinned(&self) -> bool {
        self.kappa.observed > 0.0 && self.raw_se() == 0.0
    }

    fn raw_se(&self) -> f64 {
        *self.se.get_or_init(|| self.coded.ratings.se(&self.kappa))
    }
}

/// The interval's method in a few words, and in full.
pub fn method_words(method: Method, ratings: &Ratings) -> [&'static str; 2] {
    match method {
        Method::GoodnessOfFit if ratings.is_fourfold() => {
            ["Donner and Eliasziw", "the goodness-of-fit method of Donner and Eliasziw (1992)"]
        }
        Method::GoodnessOfFit => [
            "Altaye, Donner and Eliasziw",
            "the goodness-of-fit method of Altaye, Donner and Eliasziw (2001)",
        ],
        Method::FisherZ => ["Fisher's z", "Fisher's z transformation and Student's t (Moss, 2024)"],
        Method::Wald if ratings.chance == Chance::Cohen => {
            ["Wald", "the normal curve, with the standard error of Fleiss, Cohen and Everitt (1969)"]
        }
        Method::Wald => ["Wald", "the normal curve, with the standard error of Gwet (2008)"],
    }
}

impl Estimator for Agreement {
    fn about(&self) -> About {
        let whose = if self.coded.ratings.chance == Chance::Fleiss { "Fleiss's " } else { "" };
        let name = format!("{whose}{}kappa", if self.is_weighted() { "weighted " } else { "" });
        About::coefficient(name, method_words(self.method(), &self.coded.ratings)[1], (-1.0, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.kappa.value()
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        if self.is_pinned() { f64::NAN } else { self.raw_se() }
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.coded.ratings.interval(&self.kappa, self.method(), self.raw_se(), level)
    }

    fn method_name(&self) -> &'static str {
        method_words(self.method(), &self.coded.ratings)[0]
    }

    fn cautions(&self, page: &mut Page) {
        let (coded, digits) = (&self.coded, page.digits);
        let by_fit = || self.method() == Method::GoodnessOfFit;
        page.caution(few_rated(coded.ratings.n).or_else(|| coded.few_outside("Kappa", by_fit())));
        let with = |distance: Distance| move |ratings: &Ratings| ratings.kappa(distance).value();
        let ordered = || {
            coded.ordered_categories("kappa", quadratic_weights("kappa"), &with(Distance::Quadratic), digits)
        };
        let stray = coded.stray_column(&self.name(), &with(self.kappa.distance), digits);
        page.caution(stray.or_else(|| (!self.is_weighted()).then(ordered)?));
    }
}
