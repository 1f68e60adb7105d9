//! What a `design` line makes, and the weights that it gives to the rows of a call.

use std::sync::Arc;

use super::hidden_record;
use crate::data::{Rows, Weighting};
use crate::stats::survey::{Design, Replicate};
use crate::text::{Prose, text};

/// How a table was sampled, with the words for that.
pub struct SampleDesign {
    pub design: Arc<Design>,
    /// Whether the weights are counts of cases.
    pub is_counts: bool,
    pub has_zero_weights: bool,
    /// To stand beside n: `weighted by w, in 60 clusters`.
    pub name: Prose,
    /// Whole sentences on how errors are found.
    pub method: Prose,
    /// Why its standard errors may be wrong, which every result repeats.
    pub doubt: Option<Prose>,
}

impl SampleDesign {
    /// For plausible values in a table without a design.
    pub fn simple(rows: usize) -> Self {
        let method = text!("Standard errors treated the cases as a simple random sample.");
        let design = Arc::new(Design::simple(rows));
        Self {
            design,
            is_counts: false,
            has_zero_weights: false,
            name: Prose::default(),
            method,
            doubt: None,
        }
    }
}

hidden_record!(SampleDesign, pub DESIGN = "Design");

/// One set of a design's weights, on the table's rows as they stand now.
pub struct Weights {
    pub design: Arc<SampleDesign>,
    /// For each row, its position when the design was given, if rows have moved since.
    pub earlier: Option<Arc<Vec<u32>>>,
    pub replicate: Replicate,
    /// What takes the place of the design's counts in a resample.
    pub counts: Option<Arc<Vec<f64>>>,
    /// How many plausible values the call reads, or 0.
    pub versions: usize,
}

impl Weights {
    /// For a result that has no n to name the design beside.
    pub fn sentence(&self) -> Prose {
        match (self.design.name.is_empty(), self.versions) {
            (true, 0) => Prose::default(),
            (true, _) => text!(
                "This pools {}, and treats the rows as a simple random sample. ⟦If they come from a survey with weights or \
                 clusters, give its `design` line first.⟧",
                self.name()
            ),
            (false, _) => text!("This allows for the design: {}.", self.name()),
        }
    }

    /// The positions that rows had when the design was given.
    pub fn in_design(&self, mut positions: Vec<u32>) -> Vec<u32> {
        if let Some(earlier) = &self.earlier {
            positions.iter_mut().for_each(|position| *position = earlier[*position as usize]);
        }
        positions
    }
}

impl Weighting for Weights {
    fn name(&self) -> Prose {
        let versions = (self.versions > 0).then(|| text!("{} plausible values", self.versions));
        Prose::joined(
            [self.design.name.clone()].into_iter().chain(versions).filter(|it| !it.is_empty()),
            ", ",
        )
    }

    fn methods(&self) -> Vec<Prose> {
        let pooling = (self.versions > 0).then(|| {
            text!(
                "Estimates from plausible values were computed with each of the {} and pooled by the rules of Rubin (1987), \
                 with the degrees of freedom of Barnard and Rubin (1999).",
                self.versions
            )
        });
        [self.design.method.clone()].into_iter().chain(pooling).collect()
    }

    fn versions(&self) -> usize {
        self.versions
    }

    fn counted(&self, rows: &Rows) -> Option<Rows> {
        let SampleDesign { design, is_counts, has_zero_weights, .. } = &*self.design;
        let all =
            self.counts.as_ref().or(design.weights.as_ref()).filter(|_| *is_counts || *has_zero_weights)?;
        let times = |position: u32| match all[position as usize] {
            count if *is_counts => count as usize,
            weight => usize::from(weight > 0.0),
        };
        let places = (0..).zip(self.in_design(Arc::unwrap_or_clone(rows.positions())));
        Some(rows.repeated(
            places.flat_map(|(place, position)| std::iter::repeat_n(place, times(position))).collect(),
        ))
    }

    fn weights(&self, positions: Vec<u32>) -> Option<Vec<f64>> {
        (!self.design.is_counts)
            .then(|| self.design.design.weights_at(&self.replicate, &self.in_design(positions)))
    }
}
