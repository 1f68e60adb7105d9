//! Gwet's AC1 and AC2.

use super::agreement::{Counted, few_rated, rated_cases};
use super::kappa::{Wanted, Weights, weights_in};
use super::kappa_categories::{Coded, check_raters, raters};
use super::kappa_cautions::quadratic_weights;
use crate::library::prelude::*;
use crate::stats::agreement::gwet::{Gwet, gwet};
use crate::stats::kappa::{Chance, Distance, Ratings};
use crate::stats::proportion::wilson;

const ONE_CATEGORY: &str = "nothing shows whether the raters can tell cases apart";
/// From this value on, what independent raters would reach is worth a sentence.
const MATERIAL_BASELINE: f64 = 0.1;
/// The interval covers too seldom if fewer cases than this have a disagreement.
const ENOUGH_DISAGREEMENTS: usize = 5;

builtins! {
    /// Gwet's AC1: agreement beyond chance, by a measure that stays high when one category is very common.
    ///
    /// Report it beside kappa when raters agree on most cases and yet kappa is low (Gwet, 2008). With weights it is called
    /// AC2 (Gwet, 2014). It is not 0 for raters who rate independently, so the bands for kappa don't apply to it (Vach and
    /// Gerke, 2023). It depends on the number of categories: list any that nobody used in `order`.
    ///
    /// Every case with two ratings counts. The standard error is Gwet's, and the interval is made on Fisher's z (Honda and
    /// Ohyama, 2020), with Student's t.
    #[formula("AC1 = (p_o − p_e) / (1 − p_e), where p_e = Σ π·(1 − π) / (q − 1) for q categories with shares π")]
    #[search("ac1", "ac2", "gwet's ac1", "gwet.ac1.raw", "irrcac", "kappa paradox")]
    #[related(kappa, krippendorff)]
    #[example(
        r#"let first = rep(["yes", "yes", "no", "no"], times=[4, 6, 6, 84])"#,
        r#"let second = rep(["yes", "no", "yes", "no"], times=[4, 6, 6, 84])"#,
        "gwet(first, second)",
    )]
    #[noun("agreement")]
    gwet {
        /// For two raters.
        fn(
            /// The first rater's categories, as numbers or text.
            a: Grouping,
            /// The second rater's.
            b: Grouping,
            /// How a disagreement counts: always in full, by the distance between the categories, or by its square.
            weights: Weights = "none",
            /// All the categories that could be chosen, from lowest to highest.
            order: Option<Setting<Values>>,
            /// How the interval is made. `"wald"` is the value ± t × SE, as in R's irrCAC.
            method: Wanted = "auto",
            level: Level,
        ) -> AgreementCoefficient as gwet_type {
            let raters = [(a.label, a.categories), (b.label, b.categories)];
            let coded = Coded::new(&raters, order, Chance::Cohen, ONE_CATEGORY)?;
            AgreementCoefficient::new(coded, weights, method, Sampling::of(&a.cases, level))?
        }

        /// For any number of raters.
        fn(
            /// One column for each rater and one row for each case, such as `[rater1, rater2, rater3]`.
            ratings: WithMissing<Variables>,
            /// How a disagreement counts: always in full, by the distance between the categories, or by its square.
            weights: Weights = "none",
            /// All the categories that could be chosen, from lowest to highest.
            order: Option<Setting<Values>>,
            /// How the interval is made. `"wald"` is the value ± t × SE, as in R's irrCAC.
            method: Wanted = "auto",
            level: Level,
        ) -> WithLeftOut<AgreementCoefficient> as gwet_type {
            let ratings = rated_cases("gwet", ratings, Counted::Pairable)?;
            let coded = Coded::new(&raters(&ratings), order, Chance::Fleiss, ONE_CATEGORY)?;
            let sampling = Sampling::of(&ratings.cases, level);
            (AgreementCoefficient::new(coded, weights, method, sampling)?, ratings.cases.left_out())
        }
    }
}

fn gwet_type(call: &CallTypes) -> Result<Type, Fault> {
    check_raters(call, "gwet", weights_in(call))?;
    AgreementCoefficient::ty(call)
}

struct AgreementCoefficient {
    coded: Coded,
    distance: Distance,
    gwet: Gwet,
    is_wald: bool,
    sampling: Sampling,
}

result! {
    /// Gwet's coefficient of agreement.
    #[pictured]
    AgreementCoefficient(it) as "GwetAC": Estimate {
        /// The share of cases on which two raters choose exactly the same category.
        agreement["observed", "percent_agreement", "po"]: Proportion = it.exact_agreement(),
        /// The agreement that Gwet's model puts down to chance, with any weights.
        chance["expected"]: Proportion = 1.0 - it.gwet.coefficient.expected,
        /// The number of raters.
        k["raters"]: Count = it.coded.names.len(),
    }
}

/// The coefficient of `ratings` that use the categories of `coded`. Names count as equal steps.
fn on_scale(coded: &Coded, ratings: &Ratings, distance: Distance) -> Gwet {
    let steps = |size: usize| (1..=size).map(|step| step as f64).collect::<Vec<_>>();
    let used = coded.values.clone().unwrap_or_else(|| steps(coded.categories.len()));
    let range = used[used.len() - 1] - used[0];
    gwet(ratings, distance, &coded.listed.map_or(used, steps), range)
}

impl AgreementCoefficient {
    fn new(coded: Coded, weights: Weights, wanted: Wanted, sampling: Sampling) -> Result<Self, Fault> {
        let distance = weights.distance(&coded)?;
        if coded.ratings.n < 2 {
            return Err(Fault::undefined(
                "Gwet's coefficient needs at least two cases, but there is only one.",
            ));
        }
        let gwet = on_scale(&coded, &coded.ratings, distance);
        // AC2 can lie below -1, where Fisher's z has no value.
        let is_wald = wanted == Wanted::Wald || gwet.coefficient.value() <= -1.0;
        Ok(Self { coded, distance, gwet, is_wald, sampling })
    }

    fn is_weighted(&self) -> bool {
        self.distance != Distance::Nominal
    }

    fn symbol(&self) -> &'static str {
        if self.is_weighted() { "AC2" } else { "AC1" }
    }

    fn exact_agreement(&self) -> f64 {
        1.0 - self.coded.ratings.kappa(Distance::Nominal).observed
    }

    fn few_disagreements(&self) -> Option<Caution> {
        let ratings = &self.coded.ratings;
        let is_split = |&case: &usize| ratings.of_case(case).min() != ratings.of_case(case).max();
        let split = (0..ratings.n).filter(is_split).take(ENOUGH_DISAGREEMENTS).count();
        (1..ENOUGH_DISAGREEMENTS).contains(&split).then(|| Caution {
            code: "few_cases",
            text: text!(
                "The raters disagree on only {}, so the standard error and the interval are rough. Have more cases rated.",
                counted(split, "case")
            ),
        })
    }
}

impl Estimator for AgreementCoefficient {
    fn about(&self) -> About {
        let method = match self.is_wald {
            true => "Student's t, with the standard error of Gwet (2008)",
            false => "Fisher's z transformation (Honda and Ohyama, 2020) and Student's t",
        };
        About::coefficient(format!("Gwet's {}", self.symbol()), method, (f64::NEG_INFINITY, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.gwet.coefficient.value()
    }

    fn se(&self) -> f64 {
        Some(self.gwet.coefficient.se).filter(|&se| se > 0.0).unwrap_or(f64::NAN)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        if self.is_wald { self.gwet.coefficient.wald(level) } else { self.gwet.coefficient.fisher(level) }
    }

    fn method_name(&self) -> &'static str {
        if self.is_wald { "Wald" } else { "Fisher's z" }
    }

    fn cautions(&self, page: &mut Page) {
        let (coded, digits) = (&self.coded, page.digits);
        page.caution(few_rated(coded.ratings.n).or_else(|| self.few_disagreements()));
        let with = |distance: Distance| {
            move |ratings: &Ratings| on_scale(coded, ratings, distance).coefficient.value()
        };
        let ordered = || {
            coded.ordered_categories(
                "coefficient",
                quadratic_weights("AC2"),
                &with(Distance::Quadratic),
                digits,
            )
        };
        // A stray column brings categories of its own, so the coefficient without it would be on another scale.
        let stray = coded.stray_column(self.symbol(), &|_| f64::NAN, digits);
        page.caution(stray.or_else(|| (!self.is_weighted()).then(ordered)?));
    }
}

impl Report for AgreementCoefficient {
    fn report(&self, page: &mut Page) {
        let (ratings, digits, symbol) = (&self.coded.ratings, page.digits, self.symbol());
        let agreement = format!("agreement = {}", digits.percent(self.exact_agreement()));
        let shown = estimate_headline(page, self, [agreement]);
        let coefficient = self.gwet.coefficient;
        if coefficient.observed == 0.0 {
            let lowest = wilson(1.0, ratings.n as f64, self.sampling.level).0;
            return page.say(format!(
                "The raters agree on every case, so {symbol} is 1 and has no interval. The share of cases on which they \
                 would agree in the population could still be as low as {} (Wilson, 1927).",
                digits.percent(lowest)
            ));
        }
        let [observed, chance] =
            [coefficient.observed, coefficient.expected].map(|unlike| digits.percent(1.0 - unlike));
        page.say(match self.is_weighted() {
            true => format!("With credit for near misses, agreement is {observed}, and Gwet's chance agreement is {chance}."),
            false => format!("Two ratings of the same case agree {observed} of the time, and Gwet's chance agreement is {chance}."),
        });
        page.say(match self.value() {
            ..=0.0 => "So the raters do no better than that.".into(),
            value => format!(
                "So the raters get {} of the way from there to perfect agreement.",
                as_percent(value, digits)
            ),
        });
        let kappa = shown.format.show(ratings.kappa(self.distance).value());
        let whose = if ratings.chance == Chance::Cohen { "Cohen's" } else { "Fleiss's" };
        page.say(format!("{whose} {}kappa is {kappa}.", if self.is_weighted() { "weighted " } else { "" }));
        if self.gwet.if_independent >= MATERIAL_BASELINE {
            page.say(format!(
                "Raters who used the categories as often as these do, but at random, would have a kappa of 0 and an \
                 {symbol} of {}. So report both, and don't grade {symbol} by the bands for kappa.",
                shown.format.show(self.gwet.if_independent)
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (coded, digits, coefficient) = (&self.coded, page.digits, self.gwet.coefficient);
        let [first, second] = &coded.ratings.shares;
        let spread: f64 =
            first.iter().zip(second).map(|(a, b)| a.midpoint(*b) * (1.0 - a.midpoint(*b))).sum();
        let q = coded.listed.unwrap_or(coded.categories.len()) as f64;
        let credit = (1.0 - coefficient.expected) / spread * q * (q - 1.0);
        let [p_o, p_e, spread, credit] =
            [1.0 - coefficient.observed, 1.0 - coefficient.expected, spread, credit]
                .map(|x| digits.worked(x));
        let [agreement, formula, filled] = match self.is_weighted() {
            true => [
                "the mean weight of two ratings of one case".into(),
                "Σ weights × Σ π·(1 − π) / (q·(q − 1))".into(),
                format!("{credit} × {spread} / ({q} × {})", q - 1.0),
            ],
            false => [
                "the share of pairs of ratings of one case that agree".into(),
                "Σ π·(1 − π) / (q − 1)".into(),
                format!("{spread} / ({q} − 1)"),
            ],
        };
        page.equation("p_o", [agreement, p_o.clone()]);
        page.equation("p_e", [formula + ", for q categories with shares π", filled, p_e.clone()]);
        let filled = format!("({p_o} − {p_e}) / (1 − {p_e})");
        page.equation(self.symbol(), ["(p_o − p_e) / (1 − p_e)".into(), filled, digits.worked(self.value())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let claim = text!(
            "Agreement {} ({} exact agreement) was {}{} = {}",
            self.coded.among(),
            digits.percent(self.exact_agreement()),
            self.name(),
            ["", " (linear weights)", " (quadratic weights)"][self.distance as usize],
            shown.value
        );
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(&self.sampling)]))
    }
}

impl Pictured for AgreementCoefficient {
    fn plot(&self) -> Result<Plot, Fault> {
        self.coded.plot(self, "")
    }
}
