//! What a picture calls its variables, their values and its cases.

use crate::data::{Labels, Sample};
use crate::library::prelude::*;
use crate::present::plot::Scale;
use crate::present::plot::wording::sample_shown;
pub use crate::present::plot::wording::{caption, shortened};
use crate::stats::binning::Grain;
use crate::stats::slices::is_constant;
pub use crate::value::panels::name_of;
use crate::value::show::column_label;

/// For a title or an axis: the label that the file gives the column, or else its name.
pub fn title_of(name: &str, labels: Option<&Labels>) -> String {
    column_label(labels).filter(|label| !label.is_empty()).unwrap_or_else(|| name.into())
}

/// `Counts of school`. A label from a file, which is often a question, stands alone.
pub(super) fn heading(kind: &str, name: &str, title: String) -> String {
    if title == name { format!("{kind} of {name}") } else { title }
}

impl Scores {
    pub fn title(&self) -> String {
        title_of(&self.label, self.column.labels().as_deref())
    }

    /// Whole scores get whole ticks, and a constant gets room on either side.
    pub fn axis(&self) -> Axis {
        let constant = extremes(self).filter(|(low, high)| low == high);
        let includes = constant.map_or(vec![], |(value, _)| vec![value - 3.0, value + 3.0]);
        let is_whole = Grain::of(self).is_some_and(|grain| grain.is_whole());
        Axis::new(self.title(), Scale::Numbers { includes, notation: Notation::Plain, is_whole })
    }
}

impl Grouping {
    pub fn title(&self) -> String {
        title_of(&self.label, self.value_labels.as_deref())
    }

    pub fn name(&self, place: usize) -> String {
        name_of(&self.categories.values[place], self.value_labels.as_deref())
    }
}

/// The last sentence of a caption, with n, any condition and the rows that were left out.
pub fn cases_shown(cases: &Cases) -> Prose {
    sample_shown(&Sample::of(cases), "case")
}

/// As [`cases_shown`], for where a case is someone who has a condition.
pub fn people_shown(cases: &Cases) -> Prose {
    sample_shown(&Sample::of(cases), "person")
}

/// The weights of a design's cases, scaled to average 1. `None` if every case counts alike.
pub fn unequal_weights(cases: &Cases) -> Option<Vec<f64>> {
    let weights = cases.weights().filter(|weights| !is_constant(weights))?;
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    Some(weights.iter().map(|weight| weight / mean).collect())
}

/// The axis up the side of bars that count `cases`.
pub fn count_axis(weights: Option<&[f64]>) -> Axis {
    Axis::counts(if weights.is_some() { "weighted cases" } else { "cases" })
}

/// The categories that a picture has room for.
pub struct Largest {
    /// In their own order.
    pub places: Vec<usize>,
    of: usize,
}

impl Largest {
    pub fn of(sizes: &[usize], most: usize) -> Self {
        let mut places: Vec<usize> = (0..sizes.len()).collect();
        if most < places.len() {
            places.select_nth_unstable_by_key(most, |&place| (std::cmp::Reverse(sizes[place]), place));
            places.truncate(most);
            places.sort_unstable();
        }
        Self { places, of: sizes.len() }
    }

    /// A sentence on those that are left out, if any are.
    pub fn left_out(&self, variable: &str) -> Prose {
        match self.places.len() {
            all if all == self.of => Prose::default(),
            some => text!(
                "Of the {} values of {}, only the {some} commonest are drawn.",
                count(self.of),
                spoken(variable)
            ),
        }
    }

    /// For each of these categories, the weights of its cases, unless every case counts alike.
    pub fn weights(&self, cases: &Cases, codes: &[u32]) -> Vec<Option<Vec<f64>>> {
        match unequal_weights(cases) {
            Some(weights) => self.split(&weights, codes).into_iter().map(Some).collect(),
            None => vec![None; self.places.len()],
        }
    }

    /// For each of these categories, the values that have its code.
    pub fn split(&self, values: &[f64], codes: &[u32]) -> Vec<Vec<f64>> {
        let (mut parts, mut part_of) = (vec![vec![]; self.places.len()], vec![usize::MAX; self.of]);
        self.places.iter().enumerate().for_each(|(part, &place)| part_of[place] = part);
        for (&value, &code) in values.iter().zip(codes) {
            if let Some(part) = parts.get_mut(part_of[code as usize]) {
                part.push(value);
            }
        }
        parts
    }
}
