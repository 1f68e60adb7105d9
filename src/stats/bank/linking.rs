//! The line that carries one calibration's θ to another's, found from the items that both have.

use super::{CodedItem, Population};
use crate::stats::irt::Item;
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::model::{Objective, Point, Tuning, minimise};
use crate::stats::moments::{Divisor, Moments};
use crate::stats::order::median;
use crate::stats::stopping::go_on;

/// The curves are compared from θ = −4 to 4, in this many steps to each side.
const STEPS: i32 = 80;
const REACH: f64 = 4.0;
const MOST_ITERATIONS: usize = 200;
/// With more anchors, the jackknife leaves out groups of them.
const MOST_GROUPS: usize = 30;

/// One item as both calibrations have it, with the same categories.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub from: &'a CodedItem,
    pub to: &'a CodedItem,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// The squared gaps between the anchors' expected totals (Stocking and Lord, 1983).
    StockingLord,
    /// The squared gaps between the curves of each category of each anchor (Haebara, 1980).
    Haebara,
    /// The thresholds get the same mean and SD (Marco, 1977).
    MeanSigma,
}

#[derive(Clone)]
pub struct Linking<'a> {
    pub anchors: Vec<Anchor<'a>>,
    pub criterion: Criterion,
    /// Whether both scales already have one unit, as in Rasch's models, so that the slope is 1.
    pub shares_unit: bool,
    /// On the scale that is linked to.
    pub population: Population,
}

/// The mean of its thresholds.
pub(super) fn location(item: &Item) -> f64 {
    item.thresholds().sum::<f64>() / item.intercepts.len() as f64
}

impl Anchor<'_> {
    pub fn locations(&self) -> [f64; 2] {
        [location(&self.from.item), location(&self.to.item)]
    }

    /// The logarithm of the line's slope, to judge by this item's own slopes.
    pub(super) fn log_ratio(&self) -> f64 {
        libm::log((self.from.item.slope / self.to.item.slope).abs())
    }

    /// The line's intercept, to judge by this item's own locations.
    pub(super) fn shift(&self, slope: f64) -> f64 {
        location(&self.to.item) - slope * location(&self.from.item)
    }
}

impl Linking<'_> {
    /// `None` if the anchors don't settle it.
    pub fn line(&self) -> Option<Line> {
        self.line_from(self.median_line())
    }

    fn line_from(&self, start: Line) -> Option<Line> {
        let line = match self.criterion {
            Criterion::MeanSigma => self.mean_sigma(),
            _ => {
                let objective = Gaps { linking: self, scale: self.scale(), origin: start };
                let found = minimise(&objective, Vector::zeros(2), MOST_ITERATIONS, &go_on)?;
                found.is_converged.then(|| objective.line(&found.point.parameters))?
            }
        };
        (line.slope.is_normal() && line.intercept.is_finite()).then_some(line)
    }

    /// The scale whose −4 to 4 the curves are compared on. It is θ itself, unless that would miss the people.
    fn scale(&self) -> Population {
        let Population { mean, sd } = self.population;
        if mean.abs() < REACH && (1.0 / REACH..REACH).contains(&sd) {
            Population::STANDARD
        } else {
            self.population
        }
    }

    /// The slope that the anchors' own slopes suggest, and the intercept that their locations then suggest.
    pub fn median_line(&self) -> Line {
        let over = |figure: &dyn Fn(&Anchor) -> f64| median(&Vec::from_iter(self.anchors.iter().map(figure)));
        let slope = if self.shares_unit { 1.0 } else { libm::exp(over(&|anchor| anchor.log_ratio())) };
        Line { slope, intercept: over(&|anchor| anchor.shift(slope)) }
    }

    /// Of all the anchors' thresholds, in each calibration.
    pub fn threshold_moments(&self) -> [Moments; 2] {
        [0, 1].map(|side| {
            let thresholds = self.anchors.iter().flat_map(|own| [own.from, own.to][side].item.thresholds());
            Moments::of(&Vec::from_iter(thresholds)).settled()
        })
    }

    pub fn mean_sigma(&self) -> Line {
        let [from, to] = self.threshold_moments();
        let slope = if self.shares_unit { 1.0 } else { to.sd(Divisor::N) / from.sd(Divisor::N) };
        Line { slope, intercept: to.mean - slope * from.mean }
    }

    /// With only the anchors at the places that `keeps` accepts.
    pub fn among(&self, keeps: &dyn Fn(usize) -> bool) -> Self {
        let kept = (0..self.anchors.len()).filter(|&place| keeps(place));
        Self { anchors: kept.map(|place| self.anchors[place]).collect(), ..*self }
    }

    /// How many times the jackknife finds the line.
    pub fn groups(&self) -> usize {
        self.anchors.len().min(MOST_GROUPS)
    }

    /// The standard errors of the slope and the intercept, by the jackknife over anchors (Monseur and Berezner, 2007).
    pub fn errors(&self, line: Line) -> Option<[f64; 2]> {
        let groups = Some(self.groups()).filter(|&groups| groups > 2)?;
        let without = |group: usize| self.among(&|place| place % groups != group).line_from(line);
        let lines: Vec<Line> = (0..groups).map(without).collect::<Option<_>>()?;
        let error = |figure: fn(&Line) -> f64| {
            let moments = Moments::of(&Vec::from_iter(lines.iter().map(figure)));
            (moments.variance(Divisor::N) * (groups - 1) as f64).sqrt()
        };
        Some([error(|line| line.slope), error(|line| line.intercept)])
    }
}

/// The mean squared gap between the curves. Its parameters are how far the line is from `origin`: the logarithm of
/// a stretch about the middle of the scale, and a shift in its SDs.
struct Gaps<'a> {
    linking: &'a Linking<'a>,
    scale: Population,
    origin: Line,
}

impl Gaps<'_> {
    fn line(&self, parameters: &Vector) -> Line {
        let (stretch, Population { mean, sd }) = (libm::exp(parameters[0]), self.scale);
        let intercept = mean + stretch * (self.origin.intercept - mean) + sd * parameters[1];
        Line { slope: stretch * self.origin.slope, intercept }
    }
}

impl Objective for Gaps<'_> {
    /// The curvature, as Gauss and Newton's method takes it.
    type Work = Matrix;

    const TUNING: Tuning = Tuning { remembered: 0, longest_step: 0.5, flat: 1e-11, least_gain: 0.0 };

    fn at(&self, parameters: Vector) -> Option<Point<Matrix>> {
        let (line, anchors) = (self.line(&parameters), &self.linking.anchors);
        let mut sums = [0.0; 6];
        for z in (-STEPS..=STEPS).map(|step| REACH * f64::from(step) / f64::from(STEPS)) {
            let theta = self.scale.theta(z);
            // A curve's gap, and how fast the curve rises with the θ of its own calibration.
            let mut add = |gap: f64, rise: f64| {
                let by_shift = -rise * self.scale.sd / line.slope;
                let by_stretch = if self.linking.shares_unit { 0.0 } else { by_shift * (z - parameters[1]) };
                let terms = [gap * gap / 2.0, gap * by_stretch, gap * by_shift];
                let products = [by_stretch * by_stretch, by_stretch * by_shift, by_shift * by_shift];
                sums.iter_mut().zip(terms.iter().chain(&products)).for_each(|(sum, term)| *sum += term);
            };
            let mut total = [0.0; 2];
            for Anchor { from, to } in anchors {
                let own = from.item.chances((theta - line.intercept) / line.slope);
                for ((own, goal), &code) in own.iter().zip(to.item.probabilities(theta)).zip(&to.codes) {
                    let (gap, points) = (own.probability - goal, f64::from(code));
                    match self.linking.criterion {
                        Criterion::Haebara => add(gap, own.first),
                        _ => total = [total[0] + points * gap, total[1] + points * own.first],
                    }
                }
            }
            add(total[0], total[1]);
        }
        let [value, by_stretch, by_shift, first, both, second] =
            sums.map(|sum| sum / f64::from(2 * STEPS + 1) / anchors.len() as f64);
        let first = if self.linking.shares_unit { 1.0 } else { first };
        let (gradient, work) =
            (vec![by_stretch, by_shift].into(), Matrix::from_vec(2, 2, vec![first, both, both, second]));
        Some(Point { parameters, value, rounding: 1e-13 * value + 1e-28, gradient, work })
    }

    fn over_curvature(&self, point: &Point<Matrix>, gradient: &Vector) -> Option<Vector> {
        Some(point.work.clone().cholesky()?.solve(gradient))
    }
}
