//! The parameters' sampling covariances, from the observed information (Louis, 1982).
//!
//! That is the complete-data information, less the variance of each person's score function over their posterior. The
//! score is smooth in θ, so its variance is the sum of squares of its first few coefficients on the posterior's own
//! orthonormal polynomials.

use std::ops::Range;

use multiversion::multiversion;
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::derivatives::{Curvature, Derivatives, complete_data, population_scores};
use super::item::Item;
use super::model::{Placed, Population, Slopes};
use super::posterior::Likelihoods;
use super::search::{Fit, GUESSING_PRIOR};
use crate::stats::model::Estimates;
use crate::stats::stopping::BeforeStep;
use crate::stats::survey::Pooled;

/// Coefficients gathered before their products are added up.
const BATCH: usize = 128;
const PATTERNS_IN_A_STEP: usize = 256;
/// Nodes with less of a posterior than this are left out.
const NEGLIGIBLE: f64 = 1e-7;
/// The information that holds a parameter still.
const HELD: f64 = 1e9;
const MOST_DEGREES: usize = 16;
/// Numbers that are worked on side by side.
const LANES: usize = 4;

type Lanes = [f64; LANES];

/// Up to [`LANES`] parameters that an answer or a group bears on, with their scores at each node.
struct Scores {
    places: Vec<usize>,
    at_nodes: Vec<Lanes>,
}

struct ScoreTables {
    /// For each category of each item.
    answers: Vec<Vec<Vec<Scores>>>,
    groups: Vec<Vec<Scores>>,
    shape: Shape,
}

/// What sets the number of degrees that the scores need.
#[derive(Clone, Copy)]
struct Shape {
    steepest: f64,
    /// With guessing, or for a sandwich, which doubles any error in the information.
    needs_digits: bool,
}

impl Shape {
    /// For a posterior with this SD. With guessing, nearly all of the information on some slopes is lost, so what is left
    /// needs more digits. The standard errors are then within about 0.2%, or 0.5% in the shortest tests.
    fn degrees(self, sd: f64) -> usize {
        let (factor, most) =
            if self.needs_digits { (3.0 + 8.0 * sd, MOST_DEGREES) } else { (3.0, MOST_DEGREES / 2) };
        ((factor * sd * self.steepest).ceil() as usize).clamp(2, most)
    }
}

/// Standard errors, on the scale of [`Fit::unit`]. They are NaN where the data don't settle them or nothing is free.
pub struct Errors {
    pub items: Vec<ItemErrors>,
    /// Of each group's mean and SD.
    pub populations: Vec<Population>,
    /// Under a design: the mean ratio of a parameter's variance to that in a simple random sample.
    pub design_effect: f64,
}

pub struct ItemErrors {
    pub slope: f64,
    pub thresholds: Vec<f64>,
    pub guessing: f64,
}

impl Fit {
    /// The steps that [`Self::errors`] takes.
    pub fn error_steps(&self, has_design: bool) -> usize {
        let people = if has_design { self.responses.pattern_of.len() } else { 0 };
        self.responses.weights.len().div_ceil(PATTERNS_IN_A_STEP) + people.div_ceil(PATTERNS_IN_A_STEP)
    }

    /// Whether they take more than about a second. Each pattern adds to every pair of parameters.
    pub fn errors_take_long(&self) -> bool {
        let (patterns, size) = (self.responses.weights.len() as f64, self.layout.parameters as f64);
        patterns * size * (size + 200.0) > 4e10
    }

    /// Under a `design` they are a sandwich (Binder, 1983). The people's weights then average 1.
    pub fn errors(&self, design: Option<&Pooled>, before_step: BeforeStep) -> Option<Errors> {
        let size = self.layout.parameters;
        let mut information = DMatrix::zeros(size, size);
        let mut add = |row, column, value| information[(row, column)] += value;
        complete_data(
            &self.parameters,
            &self.layout,
            &self.grid,
            &self.expected,
            Curvature::Observed,
            &mut add,
        );
        for place in self.layout.items.iter().filter_map(|item| item.guessing) {
            add(place, place, GUESSING_PRIOR.sd.powi(-2));
        }
        // What a group's answers can't settle is held where it is, so that the rest still have standard errors.
        for (group, place) in self.layout.groups.iter().enumerate().filter_map(|own| Some((own.0, (*own.1)?)))
        {
            let [is_far, has_no_sd] = self.is_unbounded(group);
            add(place, place, HELD * f64::from(is_far));
            add(place + 1, place + 1, HELD * f64::from(is_far || has_no_sd));
        }
        let (likelihoods, tables) = (self.likelihoods(&self.grid), self.score_tables(design.is_some()));
        let lost = |patterns| lost(self, &likelihoods, &tables, patterns, before_step);
        for lost in self.responses.runs().map(lost).collect::<Option<Vec<_>>>()? {
            information -= DMatrix::from_fn(size, size, |i, j| lost[i.max(j) * padded(size) + i.min(j)]);
        }
        let (mut estimates, mut design_effect) = (Estimates::new((0..size).collect(), information), f64::NAN);
        if let Some(design) = design {
            let usual = Vec::from_iter((0..size).map(|place| estimates.derived_se(&[(place, 1.0)])));
            estimates =
                estimates.sandwiched(&self.score_covariances(design, &likelihoods, &tables, before_step)?);
            design_effect = (0..size)
                .map(|place| (estimates.derived_se(&[(place, 1.0)]) / usual[place]).powi(2))
                .sum::<f64>()
                / size as f64;
        }
        let se =
            |terms: Vec<(usize, f64)>| if terms.is_empty() { f64::NAN } else { estimates.derived_se(&terms) };
        let (is_common, unit) = (self.layout.slopes == Slopes::Common, self.unit());
        let of_item = |(item, placed): (&Item, &Placed)| {
            let by = |own: usize, derivative: f64| placed.places(own).map(move |place| (place, derivative));
            let threshold = |(own, threshold): (usize, f64)| match is_common {
                true => se(by(own, 1.0).collect()),
                false => se(by(own, 1.0 / item.slope).chain(by(0, threshold / item.slope)).collect()),
            };
            ItemErrors {
                slope: if is_common { f64::NAN } else { se(by(0, 1.0).collect()) },
                thresholds: (1..).zip(item.thresholds()).map(threshold).collect(),
                guessing: se(by(item.categories(), item.guessing * (1.0 - item.guessing)).collect()),
            }
        };
        let of_group = |(place, own): (&Option<usize>, &Population)| {
            let by_slope = |figure: f64| (is_common && figure != 0.0).then_some((0, figure));
            Population {
                mean: se(place.map(|place| (place, unit)).into_iter().chain(by_slope(own.mean)).collect()),
                sd: se(place
                    .map(|place| (place + 1, unit * own.sd))
                    .into_iter()
                    .chain(by_slope(own.sd))
                    .collect()),
            }
        };
        Some(Errors {
            items: self.items.iter().zip(&self.layout.items).map(of_item).collect(),
            populations: self.layout.groups.iter().zip(&self.populations).map(of_group).collect(),
            design_effect,
        })
    }

    /// Of the whole sample's scores. A person's are those that there would be if θ were known, averaged over their posterior.
    fn score_covariances(
        &self,
        design: &Pooled,
        likelihoods: &Likelihoods,
        tables: &ScoreTables,
        before_step: BeforeStep,
    ) -> Option<DMatrix<f64>> {
        let (responses, mut posterior, mut is_stopped) = (&self.responses, likelihoods.blank(), false);
        let (n, mut done) = (responses.pattern_of.len(), 0_usize);
        let mut covariances =
            design.covariances_of_totals(self.layout.parameters, &mut |person, share, sums| {
                is_stopped =
                    is_stopped || done.is_multiple_of(PATTERNS_IN_A_STEP) && before_step().is_break();
                done += 1;
                if is_stopped {
                    return;
                }
                let pattern = responses.pattern_of[person] as usize;
                likelihoods.posterior(pattern, 1.0, &mut posterior);
                let window = window(&posterior.weights);
                let of_answers =
                    responses.answers(pattern).flat_map(|(item, category)| &tables.answers[item][category]);
                for scores in of_answers.chain(&tables.groups[responses.group_of[pattern] as usize]) {
                    let nodes =
                        posterior.weights[window.clone()].iter().zip(&scores.at_nodes[window.clone()]);
                    let means =
                        nodes.fold([0.0; LANES], |sums, (&weight, scores)| plus_times(sums, weight, scores));
                    scores
                        .places
                        .iter()
                        .zip(means)
                        .for_each(|(&place, mean)| sums[place] += share * n as f64 * mean);
                }
            });
        // The prior's own spread belongs to the error, as it does without a design.
        for place in self.layout.items.iter().filter_map(|item| item.guessing) {
            covariances[(place, place)] += GUESSING_PRIOR.sd.powi(-2);
        }
        (!is_stopped).then_some(covariances)
    }

    fn score_tables(&self, has_design: bool) -> ScoreTables {
        let nodes = &self.grid.nodes;
        let of_item = |(item, placed): (&Item, &Placed)| {
            let (mut derivatives, nobody) = (Derivatives::new(item), vec![0.0; item.categories()]);
            let at_node = |&theta: &f64| {
                derivatives.take(item, theta, &nobody, Curvature::Expected);
                derivatives.first.clone()
            };
            let at_nodes = Vec::from_iter(nodes.iter().map(at_node));
            let of_category = |category: usize| {
                let scores = |own: usize| {
                    at_nodes.iter().map(|first| first[category * derivatives.size + own]).collect()
                };
                in_lanes(placed.links.iter().map(|&(own, place)| (place, scores(own))).collect())
            };
            (0..item.categories()).map(of_category).collect()
        };
        let of_group = |(place, &population): (&Option<usize>, &Population)| {
            place.map_or(vec![], |place| {
                in_lanes((place..).zip(population_scores(population, &self.grid)).collect())
            })
        };
        ScoreTables {
            answers: self.items.iter().zip(&self.layout.items).map(of_item).collect(),
            groups: self.layout.groups.iter().zip(&self.populations).map(of_group).collect(),
            shape: Shape {
                steepest: self.items.iter().map(steepness).fold(0.0, f64::max),
                needs_digits: has_design || self.items.iter().any(|item| item.guessing > 0.0),
            },
        }
    }
}

/// A partial credit item's curves can change as fast as all its steps together.
fn steepness(item: &Item) -> f64 {
    item.slope.abs() * if item.has_steps() { item.intercepts.len() as f64 } else { 1.0 }
}

fn in_lanes(mut scores: Vec<(usize, Vec<f64>)>) -> Vec<Scores> {
    scores.retain(|(_, own)| own.iter().any(|&score| score != 0.0));
    let packed = |some: &[(usize, Vec<f64>)]| {
        let at = |node: usize| std::array::from_fn(|lane| some.get(lane).map_or(0.0, |own| own.1[node]));
        Scores {
            places: some.iter().map(|own| own.0).collect(),
            at_nodes: (0..some[0].1.len()).map(at).collect(),
        }
    };
    scores.chunks(LANES).map(packed).collect()
}

/// The nodes of a posterior that matter.
#[inline(always)]
fn window(posterior: &[f64]) -> Range<usize> {
    let matters = |weight: &f64| *weight > NEGLIGIBLE;
    posterior.iter().position(matters).unwrap_or(0)
        ..posterior.iter().rposition(matters).map_or(0, |last| last + 1)
}

fn padded(size: usize) -> usize {
    size.next_multiple_of(2 * LANES)
}

/// The information that some patterns lose because θ isn't known, as the lower triangle of a [`padded`] square.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn lost(
    fit: &Fit,
    likelihoods: &Likelihoods,
    tables: &ScoreTables,
    patterns: Range<usize>,
    before_step: BeforeStep,
) -> Option<Vec<f64>> {
    let (size, nodes, responses) = (padded(fit.layout.parameters), &fit.grid.nodes, &fit.responses);
    let (mut lost, mut batch) = (vec![0.0; size * size], Vec::with_capacity(size * (BATCH + MOST_DEGREES)));
    let (mut posterior, mut projections) = (likelihoods.blank(), Projections::default());
    let mut bearing: Vec<&Scores> = vec![];
    for pattern in patterns.clone() {
        if pattern.is_multiple_of(PATTERNS_IN_A_STEP) {
            before_step().continue_value()?;
        }
        likelihoods.posterior(pattern, 1.0, &mut posterior);
        let posterior = &posterior.weights;
        let window = window(posterior);
        let scale = responses.weights[pattern].sqrt();
        let degrees =
            projections.find(&nodes[window.clone()], &posterior[window.clone()], tables.shape, scale);
        bearing.clear();
        bearing.extend(&tables.groups[responses.group_of[pattern] as usize]);
        responses
            .answers(pattern)
            .for_each(|(item, category)| bearing.extend(&tables.answers[item][category]));
        let start = batch.len();
        batch.resize(start + size * degrees, 0.0);
        for (rows, weights) in batch[start..].chunks_mut(size * LANES).zip(&projections.weights) {
            for scores in &bearing {
                let mut sums = [[0.0; LANES]; LANES];
                for (weights, scores) in weights.iter().zip(&scores.at_nodes[window.clone()]) {
                    for degree in 0..LANES {
                        sums[degree] = plus_times(sums[degree], weights[degree], scores);
                    }
                }
                for (row, sums) in rows.chunks_mut(size).zip(&sums) {
                    scores.places.iter().zip(sums).for_each(|(&place, sum)| row[place] += sum);
                }
            }
        }
        if batch.len() >= size * BATCH || pattern + 1 == patterns.end {
            add_products(&mut lost, &batch, size);
            batch.clear();
        }
    }
    Some(lost)
}

#[inline(always)]
fn plus_times(sums: Lanes, factor: f64, other: &Lanes) -> Lanes {
    // Written out, it is several times as fast in a build without optimisation.
    let ([a, b, c, d], [e, f, g, h]) = (sums, *other);
    [a + factor * e, b + factor * f, c + factor * g, d + factor * h]
}

/// Adds each row's products with itself to the lower triangle of `sums`, in tiles that the processor's registers hold.
#[inline(always)]
fn add_products(sums: &mut [f64], rows: &[f64], size: usize) {
    let (rows, sums, width) = (rows.as_chunks::<LANES>().0, sums.as_chunks_mut::<LANES>().0, size / LANES);
    for (down, across) in (0..width).flat_map(|down| (0..=down).step_by(2).map(move |across| (down, across)))
    {
        let (mut left, mut right) = ([[0.0; LANES]; LANES], [[0.0; LANES]; LANES]);
        for row in rows.chunks_exact(width) {
            let (factors, first, second) = (&row[down], &row[across], &row[across + 1]);
            for line in 0..LANES {
                left[line] = plus_times(left[line], factors[line], first);
                right[line] = plus_times(right[line], factors[line], second);
            }
        }
        for line in 0..LANES {
            let at = (down * LANES + line) * width + across;
            sums[at] = plus_times(sums[at], 1.0, &left[line]);
            sums[at + 1] = plus_times(sums[at + 1], 1.0, &right[line]);
        }
    }
}

/// For each degree from 1, a posterior times its orthonormal polynomial.
#[derive(Default)]
struct Projections {
    /// At each node, for [`LANES`] degrees at a time.
    weights: [Vec<Lanes>; MOST_DEGREES / LANES],
    /// The polynomial of the last degree but one, and of the last.
    polynomials: [Vec<f64>; 2],
}

impl Projections {
    /// Gives how many degrees it took.
    #[inline(always)]
    fn find(&mut self, nodes: &[f64], posterior: &[f64], shape: Shape, scale: f64) -> usize {
        self.weights.iter_mut().for_each(|own| own.resize(nodes.len(), [0.0; LANES]));
        for (polynomial, constant) in self.polynomials.iter_mut().zip([0.0, 1.0]) {
            polynomial.clear();
            polynomial.resize(nodes.len(), constant);
        }
        let [before, now] = &mut self.polynomials;
        let (mut found, mut norm, mut degrees) = (0, 0.0, 1);
        while found < degrees.min(nodes.len().saturating_sub(1)) {
            let terms = || nodes.iter().zip(posterior).zip(now.iter());
            let centre: f64 = terms().map(|((theta, weight), now)| weight * theta * now * now).sum();
            let mut squares = 0.0;
            for (((theta, weight), now), next) in terms().zip(before.iter_mut()) {
                *next = (theta - centre) * now - norm * *next;
                squares += weight * *next * *next;
            }
            norm = squares.sqrt();
            std::mem::swap(before, now);
            let shrink = 1.0 / norm;
            for ((now, weight), own) in now.iter_mut().zip(posterior).zip(&mut self.weights[found / LANES]) {
                *now *= shrink;
                own[found % LANES] = scale * *now * weight;
            }
            if found == 0 {
                degrees = shape.degrees(norm);
            }
            found += 1;
        }
        found
    }
}
