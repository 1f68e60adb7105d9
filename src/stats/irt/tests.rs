use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::stats::stopping::go_on;
use crate::stats::testing::{assert_same_on_any_threads, noise, normal_noise};

/// A simulated test: its items, its people's levels and their answers.
struct Simulated {
    items: Vec<Item>,
    thetas: Vec<f64>,
    answers: Vec<Vec<u8>>,
    slopes: Slopes,
}

fn simulate(people: usize, items: usize, categories: usize, slopes: Slopes, missing: f64) -> Simulated {
    let (thetas, own, places) = (normal_noise(1, people), noise(2, items), noise(3, items));
    let item = |item: usize| Item {
        curves: Curves::Graded,
        guessing: 0.0,
        slope: if slopes == Slopes::Common { 1.3 } else { 1.4 + 0.6 * own[item] },
        intercepts: (1..categories)
            .map(|step| 1.5 * places[item] + categories as f64 / 2.0 - step as f64)
            .collect(),
    };
    let items: Vec<Item> = (0..items).map(item).collect();
    let answers = |(seed, item): (u64, &Item)| {
        let answer = |((theta, luck), skip): ((&f64, f64), f64)| {
            let latent = item.slope * theta + libm::log((1.0 + luck) / (1.0 - luck));
            let reached = item.intercepts.iter().filter(|intercept| latent + *intercept > 0.0).count();
            if skip.abs() < missing { NO_ANSWER } else { reached as u8 }
        };
        thetas.iter().zip(noise(2 * seed, people)).zip(noise(2 * seed + 1, people)).map(answer).collect()
    };
    Simulated { answers: (10..).zip(&items).map(answers).collect(), items, thetas, slopes }
}

impl Simulated {
    fn fit(&self) -> Fit {
        Fit::new(Responses::new(&self.answers), self.slopes, &go_on).unwrap()
    }

    /// The items and the people are as far from the truth as their standard errors say, and those are small.
    #[track_caller]
    fn assert_recovered(&self) {
        let (fit, mut misses) = (self.fit(), vec![]);
        assert!(fit.is_converged);
        for ((found, truth), errors) in fit.items.iter().zip(&self.items).zip(fit.errors(&go_on).unwrap()) {
            assert!(errors.slope < 0.3, "{}", errors.slope);
            misses.push((found.slope - truth.slope) / errors.slope);
            let thresholds = found.thresholds().zip(truth.thresholds()).zip(&errors.thresholds);
            misses.extend(thresholds.map(|((found, truth), se)| (found - truth) / se));
        }
        let size = |misses: &[f64]| (misses.iter().map(|z| z * z).sum::<f64>() / misses.len() as f64).sqrt();
        assert!(misses.iter().all(|z| z.abs() < 4.0) && (0.5..1.5).contains(&size(&misses)), "{misses:?}");
        let people =
            fit.scores().into_iter().zip(&self.thetas).map(|(score, truth)| (score.theta - truth) / score.se);
        let people = size(&people.collect::<Vec<_>>());
        assert!((0.9..1.12).contains(&people), "{people}");
    }
}

const MODELS: [(usize, Slopes); 3] = [(2, Slopes::Common), (2, Slopes::Own), (5, Slopes::Own)];

#[test]
fn known_parameters_are_recovered() {
    for (categories, slopes) in MODELS {
        simulate(1500, 15, categories, slopes, 0.0).assert_recovered();
    }
}

#[test]
fn known_parameters_are_recovered_with_three_in_ten_answers_missing() {
    for (categories, slopes) in MODELS {
        simulate(1500, 15, categories, slopes, 0.3).assert_recovered();
    }
}

#[test]
fn known_parameters_are_recovered_with_200_items() {
    for (categories, slopes) in MODELS {
        simulate(700, 200, categories.min(3), slopes, 0.0).assert_recovered();
    }
}

#[test]
fn reversing_items_turns_their_slopes_and_nothing_else() {
    let mut test = simulate(500, 9, 2, Slopes::Own, 0.0);
    let before = test.fit();
    test.answers[..4].iter_mut().flatten().for_each(|answer| *answer = 1 - *answer);
    let after = test.fit();
    assert!((after.log_likelihood - before.log_likelihood).abs() < 1e-4);
    // The trait points the way that the slopes do on balance.
    let turn =
        |item: usize| after.items[item].slope / before.items[item].slope * if item < 4 { -1.0 } else { 1.0 };
    assert!((0..9).all(|item| (turn(item) - turn(0).signum()).abs() < 1e-3));
}

#[test]
fn threads_change_no_digit() {
    // Enough patterns for their sums to be split into several runs.
    let test = simulate(9000, 36, 2, Slopes::Own, 0.2);
    assert_same_on_any_threads(|| {
        let fit = test.fit();
        let errors = fit.errors(&go_on).unwrap().into_iter().map(|errors| errors.slope);
        fit.scores().iter().map(|score| score.theta).chain(errors).chain([fit.log_likelihood]).collect()
    });
}

#[test]
fn a_search_can_be_stopped() {
    let responses = Responses::new(&simulate(100, 5, 2, Slopes::Own, 0.0).answers);
    assert!(Fit::new(responses, Slopes::Own, &|| ControlFlow::Break(())).is_none());
}

#[test]
fn the_standard_errors_count_their_steps_and_can_be_stopped() {
    let (fit, steps) = (simulate(700, 20, 2, Slopes::Own, 0.0).fit(), AtomicUsize::new(0));
    let counting = || {
        steps.fetch_add(1, Ordering::Relaxed);
        go_on()
    };
    assert!(fit.errors(&counting).is_some());
    // Of 700 people, well over 512 have answers of their own.
    assert_eq!([steps.into_inner(), fit.error_steps()], [3, 3]);
    assert!(fit.errors(&|| ControlFlow::Break(())).is_none());
}
