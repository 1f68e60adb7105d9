//! McDonald's omega.

use super::factorable::{FEWEST_ITEMS, factorable, must_be_enough, must_have_settled, remedy};
use crate::library::prelude::*;
use crate::library::reliability::alpha::{Alpha, Deletion, Method};
use crate::library::survey::estimate::SurveyEstimate;
use crate::stats::factors::correlations::Correlations;
use crate::stats::factors::likelihood::{Solution, most_steps};
use crate::stats::factors::omega::Parts;
use crate::stats::stopping::go_on;

builtins! {
    /// McDonald's omega: the reliability of a total score, from the items' loadings on one factor.
    ///
    /// Use it in place of `alpha` when some items measure the trait better than others, which makes alpha too
    /// low. Like alpha, it takes the items to measure one thing, and never reverses or drops one by itself. One
    /// factor is fitted by maximum likelihood to the covariances of complete rows. The standard error is by the
    /// delta method (Raykov, 2002), as in R's lavaan, and the interval applies it on the logit scale (Kelley and
    /// Pornprasertmanit, 2016). Both assume roughly normal items, so use `bootstrap` for very skewed ones.
    #[formula("ω = (Σλ)² / ((Σλ)² + Σψ)")]
    #[search("mcdonald", "mcdonald's omega", "omega total", "coefficient omega", "composite reliability")]
    #[search("congeneric reliability")]
    #[related(alpha, factors, parallel_analysis, sem)]
    #[example(
        "let worry = normal(300)",
        "fn item(weight) = weight * worry + normal(300)",
        "omega([q1 = item(2), q2 = item(1), q3 = item(0.6), q4 = item(0.5)])",
    )]
    omega {
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
            level: Level,
            rules: ReliabilityRules,
            progress: RunProgress,
        ) -> Omega {
            Omega::new(items, level, rules, &progress)?
        }
    }
}

pub const OMEGA: Method = Method { name: "omega", function: "omega", rescored };

/// Omega with each item counted as often as its key says: 1, -1 if it is reversed, or 0 if it is dropped.
fn rescored(alpha: &Alpha, keys: &[f64]) -> f64 {
    let kept: Vec<usize> = (0..keys.len()).filter(|&item| keys[item] != 0.0).collect();
    let omega = || {
        let correlations = Correlations::of(alpha.matrix(), &kept).ok()?;
        let solution = Solution::find(&correlations, 1, &go_on).filter(|solution| solution.converged)?;
        Some(Parts::of(&correlations, &solution, |place| keys[kept[place]]).omega())
    };
    if kept.len() < FEWEST_ITEMS { f64::NAN } else { omega().unwrap_or(f64::NAN) }
}

pub struct Omega {
    /// Of the same items and rows.
    pub alpha: Alpha,
    pub correlations: Correlations,
    pub solution: Solution,
    pub parts: Parts,
    pub se: OnceLock<f64>,
    /// Under a design, this gives its error and its interval.
    pub design: Option<SurveyEstimate>,
}

rows! {
    pub struct LoadingRow { item: Text, loading: Coefficient, raw_loading: Number, error_variance: Number }
}

result! {
    /// McDonald's omega, with the one-factor model behind it.
    #[pictured]
    Omega(it): Estimate {
        /// Cronbach's alpha for the same items.
        alpha: Coefficient = it.alpha.value(),
        /// The number of items.
        k["n_items"]: Count = it.correlations.k(),
        /// The standard error of measurement of the total score.
        sem: Number = it.sem(),
        /// Each item's standardized loading, and its loading and error variance in its own units.
        items["loadings"]: TableOf<LoadingRow> = it.rows(),
        /// The chi-square of the test that one factor is enough, with Bartlett's correction.
        chi2: Number = it.solution.test.chi2,
        /// Its degrees of freedom.
        df: Count = it.solution.test.df,
        /// The root mean square error of approximation of one factor. It takes four items or more.
        rmsea: Coefficient = it.solution.test.rmsea(),
    }
}

impl Omega {
    pub fn new(
        items: Items,
        level: f64,
        rules: &'static Rule,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        must_be_enough("omega", &items.label, items.columns.len())?;
        Self::of(Alpha::by(&OMEGA, items, Deletion::Listwise, level, rules)?, progress)
    }

    /// From the covariances behind `alpha`.
    pub fn of(alpha: Alpha, progress: &RunProgress) -> Result<Self, Fault> {
        let k = alpha.variances.k;
        must_be_enough("omega", &alpha.items.label, k)?;
        let correlations = factorable("omega", &alpha.items, alpha.matrix())?;
        let solution =
            progress.over("Fitting", most_steps(k, 1), |step| Solution::find(&correlations, 1, step))?;
        must_have_settled(solution.converged, "fit", &alpha.items, &remedy(1))?;
        let parts = Parts::of(&correlations, &solution, |_| 1.0);
        Ok(Self { alpha, correlations, solution, parts, se: OnceLock::new(), design: None })
    }

    pub fn sem(&self) -> f64 {
        (self.alpha.variances.total * (1.0 - self.value())).sqrt()
    }

    /// The factor points the way of the total.
    pub fn rows(&self) -> Vec<LoadingRow> {
        let row = |(place, sd): (usize, &f64)| {
            let loading = self.solution.loadings[place] * self.parts.loadings.signum();
            let (item, error_variance) =
                (self.alpha.items.names[place].to_string(), sd * sd * self.solution.uniquenesses[place]);
            LoadingRow { item, loading, raw_loading: loading * sd, error_variance }
        };
        self.correlations.sds.iter().enumerate().map(row).collect()
    }
}
