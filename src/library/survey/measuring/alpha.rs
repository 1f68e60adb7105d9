//! Alpha and KR-20 under a design.

use super::{columns, complete, moments_of, part, weights};
use crate::library::correlation::matrix::must_have_pairs;
use crate::library::reliability::alpha::{ALPHA, Alpha, ItemRow, Method, must_be_answered};
use crate::library::reliability::kuder_richardson::{KR20, RightOrWrong};
use crate::library::survey::prelude::*;
use crate::stats::survey::{WeightedMoments, effective_size};

builtins! {
    alpha {
        /// From the weighted covariances of complete rows.
        fn(items: WithMissing<Items>, level: Level, rules: ReliabilityRules) -> Replicated<SurveyAlpha> {
            reliability(&ALPHA, items, level, rules)?
        }
    }

    kr20 {
        /// From the weighted covariances of complete rows.
        fn(items: WithMissing<ItemsIn<RightOrWrong>>, level: Level, rules: ReliabilityRules) -> Replicated<SurveyAlpha> {
            reliability(&KR20, items, level, rules)?
        }
    }
}

pub struct SurveyAlpha {
    estimate: SurveyEstimate,
    alpha: Alpha,
}

result! {
    /// Coefficient alpha under a design, with each item's part in it.
    #[pictured]
    SurveyAlpha(it) as "Alpha": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.estimate.estimate.design_effect(),
        /// The degrees of freedom of its interval.
        df: Number = it.estimate.estimate.df(),
        /// What alpha would be if every item had the same variance.
        standardized["std_alpha", "standardised"]: Coefficient = it.alpha.standardized()?,
        /// The mean correlation between different items.
        mean_r["average_r"]: Coefficient = it.alpha.mean_r()?,
        /// The number of items.
        k["n_items"]: Count = it.alpha.variances.k,
        /// The standard error of measurement of the total score.
        sem: Number = it.alpha.sem()?,
        /// Each item's mean and SD, its correlation with the total of the others, and alpha without it.
        items["item_stats", "alpha_drop", "if_deleted"]: TableOf<ItemRow> = it.alpha.rows(),
    }
}

fn reliability(
    method: &'static Method,
    items: Items,
    level: f64,
    rules: &'static Rule,
) -> Result<Unfinished<SurveyAlpha>, Fault> {
    let items = answered(method, items)?;
    Ok(replicated_all(parts(&items).into(), move |found| {
        let (alpha, estimate) = finished(method, items, &found, level, rules)?;
        Ok(SurveyAlpha { estimate, alpha })
    }))
}

/// The complete rows, if there are enough of them and of the items.
pub fn answered(method: &Method, items: Items) -> Result<Items, Fault> {
    must_have_pairs(method.function, &items)?;
    let items = complete(items);
    must_be_answered(method, &items, false).map(|()| items)
}

/// Alpha itself, and the moments of the items, on which no other weights are spent.
pub fn parts(items: &Items) -> [Part; 2] {
    let columns = columns(items);
    let moments = moments_of(&columns, weights(&items.cases));
    [Statistic::alpha(&columns, moments.means.clone()), Statistic::without_error(moments.listed())]
        .map(|statistic| part(&items.cases, statistic))
}

/// From what has become of its [`parts`].
pub fn finished(
    method: &'static Method,
    items: Items,
    found: &[Surveyed],
    level: f64,
    rules: &'static Rule,
) -> Result<(Alpha, SurveyEstimate), Fault> {
    let moments = WeightedMoments::ending(&found[1].pooled.values(), items.columns.len());
    let mut alpha = of_moments(method, items, &found[0], &moments, level, rules)?;
    let estimate = graded(method, &found[0], level, rules).shown_as(Notation::Coefficient, Scale::Shortfall);
    alpha.worth =
        Some(effective_size(weights(&alpha.items.cases), estimate.estimate.design_effect()) as usize);
    alpha.design = Some(estimate.clone());
    Ok((alpha, estimate))
}

pub fn of_moments(
    method: &'static Method,
    items: Items,
    found: &Surveyed,
    moments: &WeightedMoments,
    level: f64,
    rules: &'static Rule,
) -> Result<Alpha, Fault> {
    let items = Items { cases: found.cases.clone(), ..items };
    Alpha::of_matrix(method, items, moments.of_cases(found.cases.n()), level, rules)
}

/// A reliability, which is the first of the estimates.
pub fn graded(method: &Method, found: &Surveyed, level: f64, rules: &'static Rule) -> SurveyEstimate {
    let mut estimate = SurveyEstimate::new(found, 0, method.name, capitalized(method.name).into(), level);
    estimate.verdict = Some(Arc::new(|value, format| rules.verdict(value, format)));
    estimate
}

impl HasEstimate for SurveyAlpha {
    fn survey_estimate(&self) -> &SurveyEstimate {
        &self.estimate
    }
}

impl Pictured for SurveyAlpha {
    fn plot(&self) -> Result<Plot, Fault> {
        self.alpha.plot()
    }
}

impl Report for SurveyAlpha {
    fn report(&self, page: &mut Page) {
        self.alpha.report(page);
        design_cost(&self.estimate.estimate, self.alpha.method.name, page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.alpha.apa(digits)
    }
}
