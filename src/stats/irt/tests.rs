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
        Fit::new(self.responses(People::default()), &self.specification(), None, &go_on).unwrap()
    }

    fn responses(&self, people: People) -> Responses {
        Responses::new(&self.answers, self.items.iter().map(Item::categories).collect(), people)
    }

    fn specification(&self) -> Specification {
        Specification { forms: vec![Form::Free(Curves::Graded); self.items.len()], slopes: self.slopes }
    }

    /// The items and the people are as far from the truth as their standard errors say, and those are small.
    #[track_caller]
    fn assert_recovered(&self) {
        let (fit, mut misses) = (self.fit(), vec![]);
        assert!(fit.is_converged);
        let errors = fit.errors(None, &go_on).unwrap();
        let spread = errors.populations[0].sd;
        for ((found, truth), errors) in fit.items.iter().zip(&self.items).zip(errors.items) {
            let (se, unit) = match self.slopes {
                Slopes::Common => (spread, [found.slope, truth.slope]),
                _ => (errors.slope, [1.0; 2]),
            };
            assert!(se < 0.3, "{se}");
            misses.push((found.slope - truth.slope) / se);
            let [found, truth] = [found.rescaled(unit[0], 0.0), truth.rescaled(unit[1], 0.0)];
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
        let errors = fit.errors(None, &go_on).unwrap().items.into_iter().map(|errors| errors.slope);
        fit.scores().iter().map(|score| score.theta).chain(errors).chain([fit.log_likelihood]).collect()
    });
}

#[test]
fn a_search_can_be_stopped() {
    let test = simulate(100, 5, 2, Slopes::Own, 0.0);
    let responses = test.responses(People::default());
    assert!(Fit::new(responses, &test.specification(), None, &|| ControlFlow::Break(())).is_none());
}

/// A test with every form of item, and two groups that differ.
fn mixed() -> (Simulated, Specification, Vec<u32>) {
    let (mut test, ratings) = (simulate(600, 6, 2, Slopes::Own, 0.1), simulate(600, 10, 4, Slopes::Own, 0.1));
    test.items.extend_from_slice(&ratings.items[6..]);
    test.answers.extend_from_slice(&ratings.answers[6..]);
    let mut forms = vec![Form::Guessed; 4];
    forms.extend([Form::Free(Curves::Graded), Form::Fixed(test.items[5].clone())]);
    forms.extend([Form::Free(Curves::Graded), Form::Free(Curves::PartialCredit), Form::Rated, Form::Rated]);
    let groups = test
        .thetas
        .iter()
        .zip(normal_noise(99, 600))
        .map(|(theta, luck)| u32::from(theta + 3.0 * luck > 0.0));
    let groups = groups.collect();
    (test, Specification { forms, slopes: Slopes::Own }, groups)
}

#[test]
fn a_weight_counts_as_that_many_rows() {
    let (mut test, specification, groups) = mixed();
    let weights = Vec::from_iter((0..600).map(|person| f64::from(person % 4)));
    let fit =
        |test: &Simulated, people| Fit::new(test.responses(people), &specification, None, &go_on).unwrap();
    let weighted = fit(&test, People { groups: Some(&groups), weights: Some(&weights) });
    let rows = Vec::from_iter((0..600).flat_map(|person| std::iter::repeat_n(person, person % 4)));
    test.answers.iter_mut().for_each(|item| *item = rows.iter().map(|&person| item[person]).collect());
    let groups = Vec::from_iter(rows.iter().map(|&person| groups[person]));
    let repeated = fit(&test, People { groups: Some(&groups), weights: None });
    let figures = |fit: &Fit| {
        let errors = fit.errors(None, &go_on).unwrap();
        let tests = fit.summed_fits().into_iter().map(|own| own.chi2 / 100.0);
        let others = [fit.log_likelihood, errors.items[0].guessing, errors.populations[1].mean];
        Vec::from_iter(fit.parameters.iter().copied().chain(tests).chain(others))
    };
    for (one, other) in figures(&weighted).into_iter().zip(figures(&repeated)) {
        assert!((one - other).abs() < 1e-3, "{one} and {other}");
    }
}

#[test]
fn a_search_from_nearby_parameters_is_shorter_and_ends_at_the_same_place() {
    let (test, specification, groups) = mixed();
    let fit = |weights, from| {
        Fit::new(test.responses(People { groups: Some(&groups), weights }), &specification, from, &go_on)
            .unwrap()
    };
    let (first, weights) =
        (fit(None, None), Vec::from_iter(noise(5, 600).iter().map(|luck| 1.0 + luck / 5.0)));
    assert!(fit(None, Some(&first.parameters)).iterations <= 2);
    let [afresh, resumed] = [None, Some(&first.parameters[..])].map(|from| fit(Some(&weights), from));
    assert!(
        resumed.iterations < afresh.iterations
            && (resumed.log_likelihood - afresh.log_likelihood).abs() < 1e-2
    );
}

#[test]
fn the_standard_errors_agree_with_the_likelihood_s_numerical_curvature() {
    let (test, specification, groups) = mixed();
    let responses = test.responses(People { groups: Some(&groups), weights: None });
    let fit = Fit::new(responses, &specification, None, &go_on).unwrap();
    let (size, layout, step) = (fit.parameters.len(), &fit.layout, 1e-3);
    let height = |moves: [(usize, f64); 2]| {
        let mut at = fit.parameters.clone();
        moves.into_iter().for_each(|(place, by)| at[place] += by);
        let likelihoods = posterior::Likelihoods::new(
            &fit.responses,
            &layout.items(&at),
            &layout.populations(&at),
            &fit.grid,
        );
        let prior: f64 =
            layout.items.iter().filter_map(|item| item.guessing).map(|place| (at[place] + 1.4).powi(2)).sum();
        likelihoods.expected().log_likelihood - 2.0 * prior
    };
    let bend = |i: usize, j: usize| height([(i, step), (j, step)]) + height([(i, -step), (j, -step)]);
    let (top, own) = (
        height([(0, 0.0); 2]),
        Vec::from_iter((0..size).map(|i| height([(i, step), (i, 0.0)]) + height([(i, -step), (i, 0.0)]))),
    );
    let lower = |i: usize, j: usize| {
        if j > i { 0.0 } else { (own[i] + own[j] - 2.0 * top - bend(i, j)) / (2.0 * step * step) }
    };
    let covariances = nalgebra::DMatrix::from_fn(size, size, lower).cholesky().unwrap().inverse();
    let errors = fit.errors(None, &go_on).unwrap();
    let slopes = layout
        .items
        .iter()
        .zip(&errors.items)
        .filter_map(|(item, own)| Some((item.places(0).next()?, own.slope)));
    let means =
        layout.groups.iter().flatten().zip(&errors.populations).map(|(&place, own)| (place, own.mean));
    for (place, se) in slopes.chain(means) {
        assert!((se / covariances[(place, place)].sqrt() - 1.0).abs() < 0.01, "{place}: {se}");
    }
}

#[test]
fn the_standard_errors_count_their_steps_and_can_be_stopped() {
    let (fit, steps) = (simulate(700, 20, 2, Slopes::Own, 0.0).fit(), AtomicUsize::new(0));
    let counting = || {
        steps.fetch_add(1, Ordering::Relaxed);
        go_on()
    };
    assert!(fit.errors(None, &counting).is_some());
    // Of 700 people, well over 512 have answers of their own.
    assert_eq!([steps.into_inner(), fit.error_steps(false)], [3, 3]);
    assert!(fit.errors(None, &|| ControlFlow::Break(())).is_none());
}
