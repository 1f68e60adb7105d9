//! Exploratory factors and omega under a design.

use super::{alpha, columns, moments_of, tested_moments};
use crate::library::latent::factorable::{factorable, must_be_enough};
use crate::library::latent::factors::{FactorCount, Factors, Rotation, checked_type, must_suit};
use crate::library::latent::omega::{LoadingRow, OMEGA, Omega};
use crate::library::survey::prelude::*;
use crate::stats::factors::correlations::Correlations;
use crate::stats::factors::likelihood::Solution;
use crate::stats::factors::omega::Parts;
use crate::stats::model::algebra::Vector;
use crate::stats::stopping::go_on;
use crate::stats::survey::{SurveyMoments, WeightedMoments};

builtins! {
    factors {
        /// From the weighted correlations, with a test that is scaled for the design.
        fn(items: Items, n: Named<FactorCount>, rotation: Rotation = "oblimin", progress: RunProgress) -> Replicated<Factors> as factors_type {
            let k = items.columns.len();
            must_suit(&items.label, k, n)?;
            replicated(&items.cases.clone(), Statistic::of_moments(columns(&items), |_| vec![]), move |found| {
                let items = Items { cases: found.cases.clone(), ..items };
                let moments = WeightedMoments::ending(&found.pooled.values(), k);
                let correlations = factorable("factors", &items, &moments.of_cases(items.cases.n()))?;
                let design = tested_moments("factors", &found, k)?;
                let mut factors = Factors::of(items, correlations, n, rotation, &progress)?;
                factors.correlations.allow_for(&design);
                factors.solution.allow_for(&design);
                Ok(Factors { design: Some(design), ..factors })
            })
        }
    }

    omega {
        /// From the weighted covariances of complete rows.
        fn(items: WithMissing<Items>, level: Level, rules: ReliabilityRules, progress: RunProgress) -> Replicated<SurveyOmega> {
            let k = items.columns.len();
            must_be_enough("omega", &items.label, k)?;
            let items = alpha::answered(&OMEGA, items)?;
            replicated(&items.cases.clone(), statistic(columns(&items)), move |found| {
                let design = SurveyMoments::new(found.pooled.clone(), k);
                let mut omega = Omega::of(alpha::of_moments(&OMEGA, items, &found, &design.moments, level, rules)?, &progress)?;
                omega.correlations.allow_for(&design);
                omega.solution.allow_for(&design);
                omega.alpha.worth = Some(omega.correlations.n);
                let estimate = alpha::graded(&OMEGA, &found, level, rules).shown_as(Notation::Coefficient, Scale::Logit);
                Ok(SurveyOmega { omega: Omega { design: Some(estimate.clone()), ..omega }, estimate })
            })
        }
    }
}

fn factors_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(checked_type(call)?.with_fields(|name| name != "bic" && !name.starts_with("bartlett")))
}

fn one_factor(moments: &WeightedMoments, n: usize) -> Option<(Correlations, Solution, Parts)> {
    let correlations =
        Correlations::of(&moments.of_cases(n), &Vec::from_iter(0..moments.means.len())).ok()?;
    let solution = Solution::find(&correlations, 1, &go_on).filter(|solution| solution.converged)?;
    let parts = Parts::of(&correlations, &solution, |_| 1.0);
    Some((correlations, solution, parts))
}

/// Omega, which is fitted afresh under each set of weights, and then the moments.
fn statistic(columns: Vec<Arc<Vec<f64>>>) -> Statistic {
    let n = columns[0].len();
    let omega = move |moments: &WeightedMoments| {
        vec![one_factor(moments, n).map_or(f64::NAN, |(.., own)| own.omega())]
    };
    Statistic::of_moments(columns.clone(), omega).with_influence(move |weights| {
        vec![influence(&columns, weights).unwrap_or_else(|| vec![f64::NAN; n])]
    })
}

fn influence(columns: &[Arc<Vec<f64>>], weights: &[f64]) -> Option<Vec<f64>> {
    let (moments, k, total) = (moments_of(columns, weights), columns.len(), weights.iter().sum::<f64>());
    let (correlations, solution, parts) = one_factor(&moments, weights.len())?;
    let (gradient, sds) =
        (parts.gradient(&correlations, &solution)?, moments.covariances.diagonal().map(f64::sqrt));
    let centre = gradient.dot(&correlations.r);
    let of_case = |case: usize| {
        let scores = Vector::from_fn(k, |item, _| (columns[item][case] - moments.means[item]) / sds[item]);
        (gradient.tr_mul(&scores).dot(&scores) - centre) / total
    };
    Some((0..weights.len()).map(of_case).collect())
}

pub struct SurveyOmega {
    estimate: SurveyEstimate,
    omega: Omega,
}

result! {
    /// McDonald's omega under a design, with the one-factor model behind it.
    #[pictured]
    SurveyOmega(it) as "Omega": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.estimate.estimate.design_effect(),
        /// The degrees of freedom of its interval.
        df: Number = it.estimate.estimate.df(),
        /// Cronbach's alpha for the same items.
        alpha: Coefficient = it.omega.alpha.value(),
        /// The number of items.
        k["n_items"]: Count = it.omega.correlations.k(),
        /// The standard error of measurement of the total score.
        sem: Number = it.omega.sem(),
        /// Each item's standardized loading, and its loading and error variance in its own units.
        items["loadings"]: TableOf<LoadingRow> = it.omega.rows(),
        /// The root mean square error of approximation of one factor. It takes four items or more.
        rmsea: Coefficient = it.omega.solution.test.rmsea(),
    }
}

impl HasEstimate for SurveyOmega {
    fn survey_estimate(&self) -> &SurveyEstimate {
        &self.estimate
    }
}

impl Pictured for SurveyOmega {
    fn plot(&self) -> Result<Plot, Fault> {
        self.omega.plot()
    }
}

impl Report for SurveyOmega {
    fn report(&self, page: &mut Page) {
        self.omega.report(page);
        design_cost(&self.estimate.estimate, "omega", page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.omega.apa(digits)
    }
}
