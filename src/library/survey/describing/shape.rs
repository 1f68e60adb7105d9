//! Skew and kurtosis under a design.

use super::described::*;
use crate::library::describe::shape::{shape_of, skew_reading, tails_reading};
use crate::library::survey::prelude::*;
use crate::stats::survey::weighted;

builtins! {
    skew {
        /// From the weighted moments.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            shape_of("Skew", &x, 3)?;
            shape(&x, 0, ["skew", "skewness"], skew_reading, level)
        }
    }

    kurtosis {
        /// From the weighted moments.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            shape_of("Kurtosis", &x, 4)?;
            shape(&x, 1, ["kurtosis", "excess kurtosis"], tails_reading, level)
        }
    }
}

fn shape(
    x: &Scores,
    place: usize,
    names: [&'static str; 2],
    reading: fn(&Label, f64, Format) -> Prose,
    level: f64,
) -> Unfinished<Described> {
    let label = x.label.clone();
    replicated(&x.cases, weighted::shape(x), move |found| {
        Ok(Described::new(estimate_of(&found, place, names, &label, level), move |it, shown, page| {
            page.say(reading(&label, it.value(), shown.format));
            if shown.has_interval() {
                page.say("The interval is only rough, and too narrow if the population has extreme values that the sample lacks.");
            }
        }))
    })
}
