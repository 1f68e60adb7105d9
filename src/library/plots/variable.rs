//! A column of any kind, and the picture that suits one or two of them.

use super::{MOST_BINS, bars, groups, histogram, scatter};
use crate::library::prelude::*;
use crate::present::plot::dates::day;
use crate::stats::binning::Grain;

/// The complete cases of a column, as scores or as categories.
pub struct Variable {
    label: Label,
    cells: Cells,
    pub cases: Arc<Cases>,
    column: Column,
}

impl Param for Variable {
    type Rust = Self;
    const SPEC: Spec = Grouping::SPEC;

    fn take(mut argument: Argument) -> Result<Self, Fault> {
        let (label, column) = (argument.label(), argument.column());
        let cases = argument.cases.take().unwrap_or_else(|| Arc::new(Cases::all(column.rows().clone())));
        Ok(Self { label, cells: argument.cells.swap_remove(0), cases, column })
    }
}

impl Variable {
    /// `None` if every value is missing. Its cases are weighted as `all` are.
    pub fn of(label: Label, column: Column, all: Option<&Cases>) -> Option<Self> {
        let mut cells = column.cells();
        let cases = Cases::complete(column.rows().clone(), &mut [&mut cells]);
        let cases = Arc::new(all.into_iter().fold(cases, Cases::weighted_like));
        (cases.n() > 0).then_some(Self { label, cells, cases, column })
    }

    pub fn scores(&self) -> Scores {
        let (label, cases, column) = (self.label.clone(), self.cases.clone(), self.column.clone());
        Scores { label, values: self.cells.numbers(), cases, column }
    }

    /// Its categories, if it is text, true and false, or numbers that each have a label in their file.
    fn categories(&self) -> Option<Grouping> {
        let is_labelled = self.column.labels().is_some_and(|labels| {
            !labels.values.is_empty()
                && self.cells.numbers().iter().all(|&value| labels.of_value(value).is_some())
        });
        (self.cells.kind() != Kind::Number || is_labelled).then(|| self.grouping())
    }

    pub fn has_numbers(&self) -> bool {
        self.cells.kind() == Kind::Number
    }

    pub fn has_dates(&self) -> bool {
        self.cells.kind() == Kind::Text
            && !self.cells.test_texts(|text| day(text).is_some()).contains(&Some(false))
    }

    pub fn grouping(&self) -> Grouping {
        Grouping {
            label: self.label.clone(),
            categories: Arc::new(Categories::of(&self.cells)),
            value_labels: self.column.labels(),
            cases: self.cases.clone(),
        }
    }

    pub fn plot(&self, bins: Option<usize>) -> Plot {
        match self.categories().filter(|_| bins.is_none()) {
            Some(categories) => bars::plot(&categories),
            None => histogram::plot(&self.scores(), bins),
        }
    }

    /// With a bar for each value, if there is room.
    pub fn value_by_value(&self) -> Plot {
        let scores = self.categories().is_none().then(|| self.scores());
        let levels = scores.as_ref().and_then(|x| Some(Grain::of(x)?.levels(extremes(x)?)));
        let (levels, values) = (levels.filter(|&levels| levels <= MOST_BINS), self.grouping());
        // On a scale of numbers, the scores that nobody has show as gaps.
        let has_scale =
            levels.is_some() && scores.is_some_and(|x| x.iter().all(|score| score.fract() == 0.0));
        if has_scale || values.categories.values.len() > bars::MOST_BARS {
            self.plot(levels.map(|levels| levels as usize))
        } else {
            bars::plot(&values)
        }
    }

    pub fn within(&self, group: &Grouping) -> Plot {
        match self.categories() {
            Some(categories) => bars::crossed(group, &categories, Prose::default()),
            None => groups::plot(&self.scores(), group, Prose::default()),
        }
    }

    /// With `y` up the side.
    pub fn against(&self, y: &Self) -> Plot {
        match self.categories() {
            Some(group) => y.within(&group),
            None => match y.categories() {
                Some(group) => groups::plot(&self.scores(), &group, Prose::default()),
                None => scatter::plot(&self.scores(), &y.scores()),
            },
        }
    }
}
