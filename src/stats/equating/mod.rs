//! Observed-score equating, as in Kolen and Brennan (2014). Scores are counted from the lowest of their scale.

mod counts;
mod percentiles;
mod smoothing;

use rayon::prelude::*;

pub use self::counts::{Counts, Summary};
pub use self::percentiles::Percentiles;
pub use self::smoothing::Smoother;
use super::random::Streams;
use super::stopping::BeforeStep;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Mean,
    Linear,
    Equipercentile,
    Tucker,
    Levine { is_external: bool },
    ChainedLinear,
    FrequencyEstimation,
    ChainedEquipercentile,
}

/// The means and SDs that a linear method matches: of the new form, and then of the old.
#[derive(Clone, Copy)]
pub struct Line {
    pub means: [f64; 2],
    pub sds: [f64; 2],
}

impl Line {
    pub fn slope(&self) -> f64 {
        self.sds[1] / self.sds[0]
    }

    pub fn at(&self, score: f64) -> f64 {
        self.means[1] + self.slope() * (score - self.means[0])
    }

    /// Both forms in the two groups together. `slopes` say how each total follows the anchor.
    fn synthetic(groups: &[Summary; 2], slopes: [f64; 2]) -> Self {
        let each = |own: usize| {
            let (group, other, slope) = (&groups[own], &groups[1 - own], slopes[own]);
            let (weight, gap) = (other.n / (group.n + other.n), other.anchor_mean - group.anchor_mean);
            let wider = other.anchor_variance - group.anchor_variance + (1.0 - weight) * gap * gap;
            (group.mean + weight * slope * gap, (group.variance + weight * slope * slope * wider).sqrt())
        };
        Self { means: [each(0).0, each(1).0], sds: [each(0).1, each(1).1] }
    }

    /// Both forms in the group that took the new one.
    fn chained([new, old]: &[Summary; 2]) -> Self {
        let slope = (old.variance / old.anchor_variance).sqrt();
        Self {
            means: [new.mean, old.mean + slope * (new.anchor_mean - old.anchor_mean)],
            sds: [new.variance.sqrt(), slope * new.anchor_variance.sqrt()],
        }
    }
}

pub enum Conversion {
    Line(Line),
    /// A score goes from the first of each pair to the score with its percentile rank in the second.
    Ranks(Vec<[Percentiles; 2]>),
}

impl Conversion {
    pub fn at(&self, score: f64) -> f64 {
        match self {
            Self::Line(line) => line.at(score),
            Self::Ranks(links) => links.iter().fold(score, |score, [from, to]| from.matched(score, to)),
        }
    }
}

impl Method {
    pub fn is_linear(self) -> bool {
        !matches!(self, Self::Equipercentile | Self::FrequencyEstimation | Self::ChainedEquipercentile)
    }

    /// From the group that took the new form and the one that took the old. `None` if they don't settle it.
    pub fn conversion(self, groups: &[Counts; 2]) -> Option<Conversion> {
        let (summaries, [new, old]) = (groups.each_ref().map(Counts::summary), groups);
        let means = summaries.map(|group| group.mean);
        let synthetic = |slope: &dyn Fn(Summary) -> f64| Line::synthetic(&summaries, summaries.map(slope));
        let ranks = |links: Vec<[Vec<f64>; 2]>| {
            let link = |[from, to]: [Vec<f64>; 2]| Some([Percentiles::of(from)?, Percentiles::of(to)?]);
            links.into_iter().map(link).collect::<Option<_>>().map(Conversion::Ranks)
        };
        let line = match self {
            Self::Mean => Line { means, sds: [1.0; 2] },
            Self::Linear => Line { means, sds: summaries.map(|group| group.variance.sqrt()) },
            Self::Tucker => synthetic(&|it| it.covariance / it.anchor_variance),
            Self::Levine { .. } if summaries.iter().any(|group| group.covariance <= 0.0) => return None,
            Self::Levine { is_external: false } => synthetic(&|it| it.variance / it.covariance),
            Self::Levine { is_external: true } => {
                synthetic(&|it| (it.variance + it.covariance) / (it.anchor_variance + it.covariance))
            }
            Self::ChainedLinear => Line::chained(&summaries),
            Self::Equipercentile => return ranks(vec![[new.of_totals(), old.of_totals()]]),
            Self::FrequencyEstimation => return ranks(vec![estimated_frequencies(groups)]),
            Self::ChainedEquipercentile => {
                return ranks(vec![[new.of_totals(), new.of_anchors()], [old.of_anchors(), old.of_totals()]]);
            }
        };
        (line.at(0.0).is_finite() && line.slope() > 0.0).then_some(Conversion::Line(line))
    }
}

/// How each form's totals would fall in the two groups together. Nothing shows how people would do on the other form
/// at an anchor score that only their own group has, so they count for neither.
fn estimated_frequencies(groups: &[Counts; 2]) -> [Vec<f64>; 2] {
    let anchors = groups.each_ref().map(Counts::of_anchors);
    [0, 1].map(|own| {
        let mut totals = vec![0.0; groups[own].scores[0]];
        for &([total, anchor], count) in &groups[own].cells {
            let [here, there] = [anchors[own][anchor], anchors[1 - own][anchor]];
            if here > 0.0 && there > 0.0 {
                totals[total] += count / here * (here + there);
            }
        }
        totals
    })
}

/// Two groups, and what is done with them.
pub struct Equating {
    pub method: Method,
    pub groups: [Counts; 2],
    pub smoothers: Option<[Smoother; 2]>,
}

impl Equating {
    fn of_groups(&self, groups: &[Counts; 2]) -> Option<Conversion> {
        let Some([new, old]) = &self.smoothers else { return self.method.conversion(groups) };
        self.method.conversion(&[new.smoothed(&groups[0])?, old.smoothed(&groups[1])?])
    }

    pub fn conversion(&self) -> Option<Conversion> {
        self.of_groups(&self.groups)
    }

    /// The SD of each score's equivalent over those resamples of both groups that give one. `None` if it was stopped.
    pub fn errors(&self, times: usize, streams: Streams, before_step: BeforeStep) -> Option<Vec<f64>> {
        const BATCH: usize = 256;
        let scores = self.groups[0].scores[0];
        let resample = |round: usize| {
            before_step().continue_value()?;
            let mut random = streams.stream(round);
            let conversion = self.of_groups(&self.groups.each_ref().map(|it| it.resampled(&mut random)));
            Some(conversion.map(|it| Vec::from_iter((0..scores).map(|score| it.at(score as f64)))))
        };
        let (mut n, mut sums) = (0.0, vec![(0.0, 0.0); scores]);
        for start in (0..times).step_by(BATCH) {
            let batch: Option<Vec<_>> =
                (start..times.min(start + BATCH)).into_par_iter().map(resample).collect();
            for equated in batch?.into_iter().flatten() {
                n += 1.0;
                for ((mean, squares), score) in sums.iter_mut().zip(equated) {
                    let gap = score - *mean;
                    *mean += gap / n;
                    *squares += gap * (score - *mean);
                }
            }
        }
        let sd = |(_, squares): (f64, f64)| if n > 1.0 { (squares / (n - 1.0)).sqrt() } else { f64::NAN };
        Some(sums.into_iter().map(sd).collect())
    }
}
