//! Variance components of crossed designs, and the coefficients of generalisability theory (Brennan, 2001).

mod bounds;
mod cells;
pub mod decision;

use super::intraclass::VarianceSource;
use super::model::algebra::Matrix;
use bounds::Bounds;
use cells::Cells;

/// A sum of squares or a component below this share of the total is what rounding leaves of 0.
const ROUNDING: f64 = 1e-12;
/// Equations whose pivots differ by more than this factor have no single solution.
const SINGULAR: f64 = 1e-9;

/// A set of factors, with one bit for each. The lowest is that of the persons.
pub type Effect = usize;
pub const PERSONS: Effect = 1;

pub struct Factor<'a> {
    /// For each score, its level, from 0.
    pub codes: &'a [u32],
    pub levels: usize,
}

/// Why a design has no components.
#[derive(Debug, PartialEq)]
pub enum Flaw {
    /// These two scores are in one cell.
    Doubled([usize; 2]),
    /// Each cell of the effect occurs with only one level of the factor.
    Nested {
        within: Effect,
        factor: usize,
    },
    TooSparse,
}

#[derive(Clone, Copy, Debug)]
pub struct Component {
    pub effect: Effect,
    /// It may be negative.
    pub estimate: f64,
    /// Its line in the analysis of variance, if no cell is empty.
    pub source: Option<VarianceSource>,
}

impl Component {
    pub fn variance(&self) -> f64 {
        self.estimate.max(0.0)
    }
}

pub struct Components {
    /// Main effects, then interactions. The last is that of all the factors, which is the residual.
    pub each: Vec<Component>,
    pub levels: Vec<usize>,
    /// The share of the cells that have no score.
    pub empty: f64,
    /// For each facet, the mean number of its levels under which a person was scored.
    pub met: Vec<f64>,
}

pub fn factors_of(effect: Effect) -> impl Iterator<Item = usize> {
    (0..Effect::BITS as usize - effect.leading_zeros() as usize)
        .filter(move |factor| effect >> factor & 1 == 1)
}

fn contains(effect: Effect, part: Effect) -> bool {
    effect & part == part
}

/// The sign of one effect's term in another's sum by inclusion and exclusion.
fn sign(a: Effect, b: Effect) -> f64 {
    if (a ^ b).count_ones().is_multiple_of(2) { 1.0 } else { -1.0 }
}

impl Components {
    /// `scores` are deviations from their mean. The first factor is the persons, and each has at least two levels.
    pub fn of(scores: &[f64], factors: &[Factor]) -> Result<Self, Flaw> {
        let all: Effect = (1 << factors.len()) - 1;
        let mut cells = vec![Cells::whole(scores.len())];
        for effect in 1..=all {
            let last = effect.ilog2() as usize;
            cells.push(cells[effect ^ 1 << last].split(&factors[last]));
        }
        if let Some(pair) = cells[all].doubled() {
            return Err(Flaw::Doubled(pair));
        }
        let mut effects: Vec<Effect> = (1..=all).collect();
        effects.sort_by_key(|effect| (effect.count_ones(), !effect.reverse_bits()));
        let levels: Vec<usize> = factors.iter().map(|factor| factor.levels).collect();
        let empty = 1.0 - scores.len() as f64 / levels.iter().map(|&levels| levels as f64).product::<f64>();
        let met = |facet: usize| cells[PERSONS | 1 << facet].filled as f64 / levels[0] as f64;
        let mut study = Self { each: vec![], met: (1..levels.len()).map(met).collect(), levels, empty };
        let squares: Vec<f64> = cells.iter().map(|cells| cells.squares(scores)).collect();
        study.each = if empty == 0.0 {
            study.balanced(&effects, &squares)
        } else {
            henderson(&effects, &squares, &cells)?
        };
        let noise = ROUNDING * squares[all] / scores.len() as f64;
        study.each.iter_mut().filter(|it| it.estimate.abs() < noise).for_each(|it| it.estimate = 0.0);
        Ok(study)
    }

    fn all(&self) -> Effect {
        (1 << self.levels.len()) - 1
    }

    /// The number of scores in each cell of an effect, if no cell is empty.
    pub fn per_cell(&self, effect: Effect) -> f64 {
        factors_of(self.all() ^ effect).map(|factor| self.levels[factor] as f64).product()
    }

    /// What the mean square of `other` is multiplied by in the component of `effect`.
    pub fn weight(&self, effect: Effect, other: Effect) -> f64 {
        if contains(other, effect) { sign(effect, other) / self.per_cell(effect) } else { 0.0 }
    }

    fn balanced(&self, effects: &[Effect], squares: &[f64]) -> Vec<Component> {
        let source = |&effect: &Effect| {
            let parts = (0..=effect).filter(|&part| contains(effect, part));
            let own: f64 = parts.map(|part| sign(effect, part) * squares[part]).sum();
            VarianceSource {
                squares: if own < ROUNDING * squares[self.all()] { 0.0 } else { own },
                df: factors_of(effect).map(|factor| self.levels[factor] as f64 - 1.0).product(),
            }
        };
        let sources: Vec<VarianceSource> = effects.iter().map(source).collect();
        let component = |(&effect, &source): (&Effect, &VarianceSource)| {
            let terms = effects
                .iter()
                .zip(&sources)
                .map(|(&other, its)| self.weight(effect, other) * its.mean_square());
            Component { effect, estimate: terms.sum(), source: Some(source) }
        };
        effects.iter().zip(&sources).map(component).collect()
    }

    pub fn total(&self) -> f64 {
        self.each.iter().map(Component::variance).sum()
    }

    fn sources(&self) -> Option<Vec<VarianceSource>> {
        self.each.iter().map(|component| component.source).collect()
    }

    /// A weighted sum of the components, as the terms that each mean square adds to it.
    fn terms(&self, weight: &dyn Fn(Effect) -> f64) -> Vec<f64> {
        let term = |of: &Component| {
            let parts = self.each.iter().map(|it| weight(it.effect) * self.weight(it.effect, of.effect));
            let (sum, size) = parts.fold((0.0, 0.0), |(sum, size), part| (sum + part, size + part.abs()));
            if sum.abs() < ROUNDING * size {
                0.0
            } else {
                sum * of.source.map_or(f64::NAN, VarianceSource::mean_square)
            }
        };
        self.each.iter().map(term).collect()
    }

    /// The interval of each component (Ting et al., 1990), or NaN if cells are empty. An end that would be negative is 0.
    pub fn intervals(&self, level: f64) -> Vec<(f64, f64)> {
        let bounds = self.sources().map(|sources| Bounds::new(&sources, level));
        let interval = |component: &Component| {
            let Some(bounds) = &bounds else { return (f64::NAN, f64::NAN) };
            let terms = self.terms(&|effect| f64::from(effect == component.effect));
            (bounds.lower(&terms).max(0.0), bounds.upper(&terms).max(0.0))
        };
        self.each.iter().map(interval).collect()
    }
}

/// Henderson's (1953) first method, which sets each effect's sum of squares equal to its expectation.
fn henderson(effects: &[Effect], squares: &[f64], cells: &[Cells]) -> Result<Vec<Component>, Flaw> {
    for &within in effects {
        let mut others = factors_of((cells.len() - 1) ^ within);
        if let Some(factor) = others.find(|factor| cells[within | 1 << factor].filled == cells[within].filled)
        {
            return Err(Flaw::Nested { within, factor });
        }
    }
    let expected = |effect: Effect, of: Effect| cells[effect].expected_squares(&cells[effect | of]);
    let (size, of_mean) = (effects.len(), Vec::from_iter(effects.iter().map(|&of| expected(0, of))));
    let equations =
        Matrix::from_fn(size, size, |row, column| expected(effects[row], effects[column]) - of_mean[column])
            .lu();
    let pivots = equations.u().diagonal().abs();
    let observed = Matrix::from_fn(size, 1, |row, _| squares[effects[row]] - squares[0]);
    let solution = equations.solve(&observed).filter(|_| pivots.min() > SINGULAR * pivots.max());
    let solution = solution.ok_or(Flaw::TooSparse)?;
    Ok(effects
        .iter()
        .zip(&solution)
        .map(|(&effect, &estimate)| Component { effect, estimate, source: None })
        .collect())
}
