//! The table of a questionnaire's scales under a design.

use super::{alpha, complete, moments_of, part, weights};
use crate::library::correlation::matrix::table_of;
use crate::library::items::totals::Answered;
use crate::library::latent::omega::Omega;
use crate::library::reliability::alpha::ALPHA;
use crate::library::reliability::scales::{self, Group, Grouped, ScaleRow, Scales, correlations_type};
use crate::library::survey::prelude::*;
use crate::stats::covariance::Covariances;

/// Those of one scale: two for alpha, and two for its scores.
const PARTS: usize = 4;

builtins! {
    scales {
        /// With weighted figures, and the standard errors of each mean and each alpha.
        fn(battery: Grouped, min_answered: Option<Answered>, rules: ReliabilityRules, progress: RunProgress) -> Replicated<SurveyScales> {
            let Grouped { label, groups } = battery;
            let scores = Items {
                text: label.typed.clone(),
                label,
                names: groups.iter().map(|group| group.name.clone()).collect(),
                columns: groups.iter().map(|group| group.scores(min_answered).into()).collect(),
                cases: groups[0].items.cases.clone(),
            };
            let of_scale = |(place, group): (usize, &Group)| {
                alpha::parts(&complete(group.items.clone())).into_iter().chain(score_parts(&having(&scores, &[place]), group.ends()))
            };
            let pairs = part(&scores.cases, Statistic::without_error(correlations(&scores)));
            replicated_all(groups.iter().enumerate().flat_map(of_scale).chain([pairs]).collect(), move |found| {
                let each = groups.into_iter().zip(found.chunks(PARTS)).map(|(group, found)| scale(group, found, rules, &progress));
                let scales = each.collect::<Result<Vec<_>, _>>()?;
                let Surveyed { pooled, cases } = found[found.len() - 1].clone();
                let (pairs, scores) = (as_pairs(&pooled.values(), scales.len()), Items { cases, ..scores });
                let scales = Scales { scales, scores, pairs, min_answered, rules }.with_scores()?;
                Ok(SurveyScales { scales, means: found.chunks_exact(PARTS).map(|own| own[2].pooled.estimate(0)).collect() })
            })
        }
    }
}

/// Some of the columns, on the rows that have them all.
fn having(scores: &Items, places: &[usize]) -> Items {
    complete(Items {
        columns: places.iter().map(|&place| scores.columns[place].clone()).collect(),
        ..scores.clone()
    })
}

/// The mean of one column, and then its variance and the shares at its `ends`.
fn score_parts(own: &Items, ends: [f64; 2]) -> [Part; 2] {
    let (scores, weights) = (own.columns[0].numbers(), weights(&own.cases));
    let share = |end: f64| {
        let there = scores.iter().zip(weights).map(|(&score, weight)| f64::from(score == end) * weight);
        there.sum::<f64>() / weights.iter().sum::<f64>()
    };
    let variance = moments_of(std::slice::from_ref(&scores), weights).covariances[0];
    let others = Statistic::without_error(vec![variance, share(ends[0]), share(ends[1])]);
    let mean = Statistic::of_sums(Terms::means(vec![scores]), |totals| vec![totals.mean(0, 0)]);
    [mean, others].map(|statistic| part(&own.cases, statistic))
}

/// The correlation and the n of each column with each up to itself.
fn correlations(scores: &Items) -> Vec<f64> {
    let pair = |places: [usize; 2]| {
        let both = having(scores, &places);
        let n = both.cases.n();
        [moments_of(&super::columns(&both), weights(&both.cases)).of_cases(n).r(0, 1), n as f64]
    };
    (0..scores.columns.len()).flat_map(|i| (0..=i).map(move |j| [i, j])).flat_map(pair).collect()
}

/// What [`correlations`] gave, as the moments of standard scores.
fn as_pairs(estimates: &[f64], k: usize) -> Covariances {
    Covariances::from_fn(k, |i, j| {
        let own = &estimates[i * (i + 1) + 2 * j..];
        let standard =
            Moments { n: own[1].round() as usize, mean: 0.0, squares: f64::from(!own[0].is_nan()) };
        Comoments { x: standard, y: standard, products: own[0] }
    })
}

fn scale(
    group: Group,
    found: &[Surveyed],
    rules: &'static Rule,
    progress: &RunProgress,
) -> Result<scales::Scale, Fault> {
    let (mean, others, n) = (found[2].pooled.estimate(0), found[3].pooled.values(), found[2].pooled.n());
    let items = alpha::answered(&ALPHA, group.items.clone());
    let alpha = items.and_then(|items| Ok(alpha::finished(&ALPHA, items, found, 0.95, rules)?.0));
    let omega = alpha.clone().and_then(|alpha| Omega::of(alpha, progress));
    let moments = Moments { n, mean: mean.value(), squares: others[0] * n as f64 };
    Ok(scales::Scale {
        mean_se: Some(mean.se()),
        ..group.scale(moments, alpha, omega, [others[1], others[2]])?
    })
}

pub struct SurveyScales {
    scales: Scales,
    means: Vec<survey::Estimate>,
}

rows! {
    struct SurveyedScale {
        scale: Text,
        k: Count,
        n: Count,
        mean: Number,
        sd: Number,
        alpha: Coefficient,
        omega: Coefficient,
        floor: Proportion,
        ceiling: Proportion,
        mean_se: Number,
        alpha_se: Coefficient,
    }
}

result! {
    /// The scales of a battery, under a design.
    SurveyScales(it) as "Scales" {
        /// A row for each scale, with its number of items `k`, and n, the mean, the SD, alpha, omega, the floor and the
        /// ceiling for people's averages. The standard errors of the mean and of alpha come last.
        summary["table", "statistics"]: TableOf<SurveyedScale> = it.scales.scales.iter().map(row).collect(),
        /// The correlations between people's averages, each on the people who have both.
        correlations["r", "matrix"]: Table as correlations_type = table_of(&it.scales.scores, &it.scales.pairs),
    }
}

fn row(own: &scales::Scale) -> SurveyedScale {
    let ScaleRow { scale, k, n, mean, sd, alpha, omega, floor, ceiling } = own.row();
    let (mean_se, alpha_se) =
        (own.mean_se.unwrap_or(f64::NAN), own.alpha.as_ref().map_or(f64::NAN, Estimator::se));
    SurveyedScale { scale, k, n, mean, sd, alpha, omega, floor, ceiling, mean_se, alpha_se }
}

impl Report for SurveyScales {
    fn report(&self, page: &mut Page) {
        self.scales.report(page);
        let each = self
            .means
            .iter()
            .zip(&self.scales.scales)
            .map(|(mean, scale)| (mean.design_effect(), mean, scale));
        if let Some((_, mean, scale)) = each.filter(|own| !own.0.is_nan()).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            design_cost(mean, text!("the mean of {}", spoken(&scale.name)), page);
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.scales.apa(digits)
    }
}
