//! Where a search starts.

use nalgebra::{DMatrix, DVector};

use super::item::Curves;
use super::model::{Layout, Slopes};
use super::responses::Responses;
use super::search::GUESSING_PRIOR;

/// Intercepts from the shares in each category, and slopes of 1 that point the way in which the items agree.
pub(super) fn start(responses: &Responses, layout: &Layout) -> DVector<f64> {
    let counts = responses.counts();
    let signs = if layout.slopes == Slopes::Own {
        agreeing_signs(responses, &counts)
    } else {
        vec![1.0; counts.len()]
    };
    let mut parameters = DVector::zeros(layout.parameters);
    for ((item, mut counts), sign) in layout.items.iter().zip(counts).zip(signs) {
        // A category of a rating scale, or one whose people have no weight, can be empty.
        counts.iter_mut().filter(|count| **count <= 0.0).for_each(|count| *count = 0.5);
        if let Some(place) = item.guessing {
            parameters[place] = GUESSING_PRIOR.mean;
            let guessed = counts[0] * libm::exp(GUESSING_PRIOR.mean);
            counts = vec![counts[0], (counts[1] - guessed).max(0.25 * counts[1])];
        }
        item.places(0).for_each(|place| parameters[place] = sign);
        for step in 1..counts.len() {
            let (below, above) = counts.split_at(step);
            let odds = match item.base.curves {
                Curves::Graded => above.iter().sum::<f64>() / below.iter().sum::<f64>(),
                Curves::PartialCredit => counts[step] / counts[step - 1],
            };
            // In a rating scale, the first step sets the item's place and the others set their gaps from it.
            let places = Vec::from_iter(item.places(step));
            if let Some((&last, others)) = places.split_last() {
                let rest: f64 = others.iter().map(|&place| parameters[place]).sum();
                parameters[last] = 1.2 * libm::log(odds) - rest - item.base.intercepts[step - 1];
            }
        }
    }
    parameters
}

/// With half the items reversed, equal slopes would start the search on a saddle.
fn agreeing_signs(responses: &Responses, counts: &[Vec<f64>]) -> Vec<f64> {
    let mean = |counts: &Vec<f64>| {
        (0..).zip(counts).map(|(category, count)| f64::from(category) * count).sum::<f64>()
            / counts.iter().sum::<f64>()
    };
    let means: Vec<f64> = counts.iter().map(mean).collect();
    let sampled: Vec<usize> =
        (0..responses.weights.len()).step_by(responses.weights.len().div_ceil(2_000).max(1)).collect();
    let mut centred = DMatrix::zeros(sampled.len(), means.len());
    for (row, &pattern) in sampled.iter().enumerate() {
        for (item, category) in responses.answers(pattern) {
            centred[(row, item)] = responses.weights[pattern].sqrt() * (category as f64 - means[item]);
        }
    }
    let (mut signs, mut total) = (vec![1.0; means.len()], centred.column_sum());
    for item in (0..5).flat_map(|_| 0..means.len()) {
        let own = centred.column(item) * signs[item];
        if own.dot(&total) < own.dot(&own) {
            total -= own * 2.0;
            signs[item] *= -1.0;
        }
    }
    signs
}
