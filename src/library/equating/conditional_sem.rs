//! The standard error of measurement at each raw score.

use crate::diagnostic::limits::RAW_SCORES;
use crate::library::correlation::matrix::must_have_pairs;
use crate::library::items::totals::each_person;
use crate::library::prelude::*;
use crate::library::refusals::must_square;
use crate::stats::conditional_error::{Item, Parabola, binomial, matched_halves, of_each_person};
use crate::stats::moments::mean;

/// Items aren't parallel parts if one has this many times the points of another.
const UNEQUAL_ITEMS: f64 = 1.5;

choice! {
    pub enum Method { Keats = "keats", Lord = "lord", FeldtQualls = "feldt_qualls", Mollenkopf = "mollenkopf" }
}

builtins! {
    /// The standard error of measurement at each raw score.
    ///
    /// Use it where one SEM for everyone isn't enough, as at a pass mark. For items scored 1 and 0, or 2 and 1, `"lord"` is the
    /// binomial error of Lord (1955), which treats each form as a random draw of items. `"keats"` is the default for
    /// them: it shrinks that error to suit forms that are matched in difficulty (Keats, 1957).
    ///
    /// For ratings and partial credit, each person's error variance comes from how much their scores on the parts of the
    /// test differ, and a parabola is fitted to those variances. With `"feldt_qualls"` each item is a part (Feldt and
    /// Qualls, 1996). If one item has at least 1.5 times the points of another, the default is `"mollenkopf"`, whose parts
    /// are two halves of like difficulty and weight (Mollenkopf, 1949). Variances divide by n.
    #[formula("Lord: SEM = √(X(k − X) / (k − 1))")]
    #[formula("Keats: SEM = √(X(k − X) / (k − 1) × (1 − KR-20) / (1 − KR-21))")]
    #[search("csem", "conditional standard error of measurement", "conditional sem", "binomial error", "lord keats")]
    #[related(sem, alpha, equate)]
    #[example("conditional_sem(simulate_test(500, items=20, reliability=0.8, binary=true))")]
    #[noun("conditional standard error of measurement")]
    conditional_sem {
        fn(
            /// The scored items, whose sum is the raw score.
            items: Items,
            /// It otherwise follows from the items.
            method: Option<Method>,
        ) -> ConditionalSem {
            ConditionalSem::of(items, method)?
        }
    }
}

pub struct ConditionalSem {
    pub items: Items,
    pub method: Method,
    pub scores: Vec<ScoreError>,
    /// The mean of people's error variances.
    pub variance: f64,
    pub total: Moments,
    /// What Lord's variances are multiplied by.
    pub factor: f64,
    /// For right and wrong answers, the raw score of someone with none right.
    pub floor: f64,
}

rows! {
    pub struct ScoreError {
        raw: Number,
        sem: Number,
        n: Count,
    }
}

result! {
    /// How precisely a test measures at each raw score.
    #[pictured]
    ConditionalSem(it) {
        /// Each raw score, its standard error of measurement, and how many people got it.
        table["raw", "sem", "csem"]: TableOf<ScoreError> = it.scores.clone(),
        /// The SEM for everyone together: the root of the mean of their error variances.
        sem["overall"]: Number = it.variance.sqrt(),
        /// The method, as it is typed.
        method: Text = it.method.word().into(),
        /// The number of items.
        k["n_items"]: Count = it.items.columns.len(),
        /// The number of people.
        n: Count = it.items.cases.n(),
    }
}

/// Each raw score from `low` to `high` with its number of people. Where totals aren't whole, it is those that occur.
fn raw_scores(totals: &[f64], (low, high): (f64, f64), label: &str) -> Result<Vec<(f64, usize)>, Fault> {
    if totals.iter().all(|total| total.fract() == 0.0) && high - low < RAW_SCORES as f64 {
        let mut scores = Vec::from_iter((0..=(high - low) as usize).map(|step| (low + step as f64, 0)));
        totals.iter().for_each(|total| scores[(total - low) as usize].1 += 1);
        return Ok(scores);
    }
    let mut sorted = totals.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let scores = Vec::from_iter(sorted.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())));
    if scores.len() > RAW_SCORES {
        let message = format!(
            "`conditional_sem` takes at most {} different totals, but `{label}` has {}.",
            count(RAW_SCORES),
            count(scores.len())
        );
        return Err(Fault::new(Code::Limit, message).help("It is for items that are scored in points."));
    }
    Ok(scores)
}

/// `wrong` is the lowest answer to any item.
fn chosen(items: &Items, method: Option<Method>, each: &[Item], wrong: f64) -> Result<Method, Fault> {
    let is_marked = |j: usize| items.columns[j].numbers().iter().all(|&x| x == wrong || x == wrong + 1.0);
    let rated = (0..each.len()).find(|&j| !is_marked(j));
    let spans = Vec::from_iter(each.iter().map(|item| item.span).filter(|&span| span > 0.0));
    let (shortest, longest) = extremes(&spans).unwrap_or_default();
    match (method, rated) {
        (Some(method @ (Method::Keats | Method::Lord)), Some(j)) => {
            let message = format!(
                "The method \"{}\" needs items that are scored 1 and 0, but `{}` has other values.",
                method.word(),
                items.names[j]
            );
            Err(Fault::new(Code::NotTwoValued, message)
                .help("Leave out `method=` to get one that suits ratings and partial credit."))
        }
        (Some(method), _) => Ok(method),
        (None, None) => Ok(Method::Keats),
        _ if longest >= UNEQUAL_ITEMS * shortest => Ok(Method::Mollenkopf),
        _ => Ok(Method::FeldtQualls),
    }
}

impl ConditionalSem {
    fn of(items: Items, method: Option<Method>) -> Result<Self, Fault> {
        must_have_pairs("conditional_sem", &items)?;
        let (totals, k, label) = (each_person(&items, |sum, _| sum), items.columns.len(), &items.label);
        let (total, column) = (Moments::of(&totals), |j: usize| items.columns[j].numbers());
        must_square(label, &totals, &total)?;
        let each = Vec::from_iter((0..k).map(column).map(|scores| {
            let ((low, high), both) =
                (extremes(&scores).unwrap_or_default(), Comoments::of(&scores, &totals));
            Item { span: high - low, mean: both.x.mean, covariance: both.covariance(Divisor::N) }
        }));
        let ends = Vec::from_iter((0..k).filter_map(|j| extremes(&column(j))).flat_map(<[f64; 2]>::from));
        // If every answer is 1, they are all right.
        let wrong = extremes(&ends).filter(|&ends| ends != (1.0, 1.0)).unwrap_or_default().0;
        let (method, floor) = (chosen(&items, method, &each, wrong)?, wrong * k as f64);
        let too_few = || {
            Fault::undefined(format!("The totals of `{label}` take too few different values to show how the error changes with the score."))
                .help("It takes more people or more items.")
        };
        let variances = match method {
            Method::Lord => totals.iter().map(|&total| binomial(total - floor, k as f64)).collect(),
            Method::Keats | Method::FeldtQualls => of_each_person(&totals, k, &column),
            Method::Mollenkopf => {
                let halves = matched_halves(&each).map(|half| Items {
                    columns: half.iter().map(|&j| items.columns[j].clone()).collect(),
                    ..items.clone()
                });
                of_each_person(&totals, 2, &|half| Arc::new(each_person(&halves[half], |sum, _| sum)))
            }
        };
        let (variance, mut factor) = (mean(&variances), f64::NAN);
        let (ends, at): (_, Box<dyn Fn(f64) -> f64>) = if matches!(method, Method::Keats | Method::Lord) {
            // The mean error variance by KR-20 over that by KR-21 is the ratio that Keats gives.
            let by_lord =
                mean(&Vec::from_iter(totals.iter().map(|&total| binomial(total - floor, k as f64))));
            factor = if method == Method::Lord { 1.0 } else { variance / by_lord };
            if method == Method::Keats && (by_lord == 0.0 || total.squares == 0.0) {
                return Err(too_few());
            }
            ((floor, floor + k as f64), Box::new(move |raw| factor * binomial(raw - floor, k as f64)))
        } else {
            let parabola = Parabola::of(&totals, variances).ok_or_else(too_few)?;
            (extremes(&totals).unwrap_or_default(), Box::new(move |raw| parabola.at(raw)))
        };
        let row = |(raw, n): (f64, usize)| ScoreError { raw, sem: at(raw).sqrt(), n };
        let scores = raw_scores(&totals, ends, label)?.into_iter().map(row).collect();
        Ok(Self { items, method, scores, variance, total, factor, floor })
    }
}
