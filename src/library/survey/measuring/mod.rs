//! How items work in a population: reliability, item analysis and latent traits.
//!
//! These forms build the ordinary results from weighted moments, and give them the design's errors.

mod alpha;
mod cfa;
mod distractors;
mod factors;
mod irt;
mod item_analysis;
mod scales;

use super::prelude::*;
use crate::stats::survey::{SurveyMoments, WeightedMoments};

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    alpha::declared,
    scales::declared,
    item_analysis::declared,
    distractors::declared,
    factors::declared,
    cfa::declared,
    irt::declared,
];

/// The rows that have all of the items, with their weights.
fn complete(mut items: Items) -> Items {
    let cases = Cases::complete(items.cases.rows().clone(), &mut Vec::from_iter(&mut items.columns));
    Items { cases: Arc::new(cases.weighted_like(&items.cases)), ..items }
}

fn columns(items: &Items) -> Vec<Arc<Vec<f64>>> {
    items.columns.iter().map(Cells::numbers).collect()
}

fn weights(cases: &Cases) -> &[f64] {
    cases.weights().unwrap_or_default()
}

fn moments_of(columns: &[Arc<Vec<f64>>], weights: &[f64]) -> WeightedMoments {
    WeightedMoments::of(&Vec::from_iter(columns.iter().map(|own| &own[..])), weights)
}

fn part(cases: &Arc<Cases>, statistic: Statistic) -> Part {
    Part { cases: Some(cases.clone()), statistic }
}

/// The sum of the weights, for a result that needs only the design of its cases.
fn size() -> Statistic {
    Statistic::of_sums(Terms::means(vec![]), |sums| vec![sums.weight(0)])
}

/// Refuses a result that has no estimates to pool, when it is asked for a second plausible value.
fn must_not_be_pooled(function: &str, version: usize) -> Result<(), Fault> {
    let message = format!("The results of `{function}` can't be pooled over plausible values.");
    if version == 0 {
        Ok(())
    } else {
        Err(Fault::new(Code::Design, message).help("Use one of their columns instead."))
    }
}

/// The moments behind a model whose test needs their errors.
fn tested_moments(function: &str, found: &Surveyed, k: usize) -> Result<SurveyMoments, Fault> {
    let design = SurveyMoments::new(found.pooled.clone(), k);
    if design.is_replicated() && design.design_df() < 1.0 {
        let message = format!(
            "These cases come from too few clusters to show any sampling error, so `{function}` can't judge how well a model fits them."
        );
        return Err(Fault::undefined(message).help("Use cases from more clusters."));
    }
    Ok(design)
}
