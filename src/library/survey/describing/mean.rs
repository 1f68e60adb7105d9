//! The mean under a design.

use super::described::{Described, Picture, estimate_of, replicated_with, weights};
use crate::library::survey::prelude::*;
use crate::stats::sum::sum_pairs_by;

builtins! {
    mean {
        /// The weighted mean.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            let mean = Statistic::of_sums(Terms::means(vec![x.values.clone()]), |totals: Totals| vec![totals.mean(0, 0)]);
            replicated_with(&x.cases.clone(), mean, vec![sd(&x)], move |found, figures| described(x, found, figures[0], level))
        }
    }
}

/// Only the reading needs it, so no other weights are spent on it.
fn sd(x: &Scores) -> f64 {
    let (n, first) = (x.len() as f64, x[0]);
    let [total, sum, squares] = sum_pairs_by(x, weights(&x.cases), |x, weight| {
        [weight, weight * (x - first), weight * (x - first) * (x - first)]
    });
    ((squares / total - (sum / total).powi(2)).max(0.0) * n / (n - 1.0)).sqrt()
}

fn described(x: Scores, found: &Surveyed, sd: f64, level: f64) -> Described {
    let (mut mean, name) = (estimate_of(found, 0, ["mean"; 2], &x.label, level), spoken(&x.label));
    mean.beside = Some(("SD", sd));
    let mut described = Described::new(mean, move |mean, shown, page| {
        let value = &shown.value;
        page.say(match sd {
            0.0 => text!("The values of {name} are all {value}, so the sample shows no sampling error."),
            _ if sd.is_nan() => text!("There are too few cases to show how the values of {name} spread."),
            _ => text!("The values of {name} average {value}, with an SD of {}.", page.digits.measure(sd)),
        });
        mean.population("mean", shown, page);
    });
    described.picture = Picture::Centre(x);
    described
}
