//! The printed table of items.

use super::Model;
use super::calibration::{Calibration, Estimates};
use super::reading::two_decimals;
use super::review::Review;
use crate::library::items::{MOST_SHOWN, note_shortened};
use crate::library::prelude::*;

/// With more thresholds than this, the printed table has only the first and the last.
const MOST_STEPS_SHOWN: usize = 6;

impl Calibration {
    /// The steps of the answer scale at which some item has a threshold.
    fn steps_in_use(&self) -> Vec<usize> {
        let is_used = |&step: &usize| self.estimates().iter().any(|item| !item.thresholds[step].b.is_nan());
        let steps = self.threshold_names.len();
        (0..steps).filter(|step| steps == 1 || is_used(step)).collect()
    }

    pub fn grid(&self, review: &Review, digits: Digits) -> Grid {
        type Figure = Box<dyn Fn(&Estimates) -> f64>;
        let column =
            |name: &str, figure: fn(&Estimates) -> f64| (name.to_string(), Box::new(figure) as Figure);
        let mut steps = self.steps_in_use();
        if steps.len() > MOST_STEPS_SHOWN {
            steps = vec![steps[0], steps[steps.len() - 1]];
        }
        let thresholds = (self.threshold_names.iter().cloned().enumerate())
            .filter(|(step, _)| steps.contains(step))
            .map(|(step, name)| (name, Box::new(move |item: &Estimates| item.thresholds[step].b) as Figure));
        let (a_se, b_se) = (column("a_se", |item| item.a_se), column("b_se", |item| item.thresholds[0].se));
        let (is_rasch, has_steps) = (self.model.is_rasch(), self.has_steps());
        let optional = [
            (self.has_guessing(), column("c", |item| item.c)),
            (!is_rasch, a_se),
            (!has_steps, b_se),
            (self.has_guessing() && !has_steps, column("c_se", |item| item.c_se)),
            (is_rasch, column("infit", |item| item.fit.infit)),
            (is_rasch, column("outfit", |item| item.fit.outfit)),
        ];
        let later = optional.into_iter().filter(|own| own.0).map(|own| own.1);
        let slope = (!is_rasch || self.items.iter().any(|item| item.slope != 1.0))
            .then(|| column("a", |item| item.a));
        let columns: Vec<_> = slope
            .into_iter()
            .chain(thresholds)
            .chain(later)
            .chain([column("rmsd", |item| item.fit.rmsd)])
            .collect();
        let headers = ["item"].into_iter().chain(columns.iter().map(|column| &*column.0)).chain([""]);
        let (mut grid, format) = (Grid::labelled(headers).left(columns.len() + 1), two_decimals(digits));
        for (place, name) in self.answers.items.names.iter().enumerate().take(MOST_SHOWN) {
            let item = self.estimates_at(place);
            let is_fixed = self.answers.anchor(place).is_some();
            // What an item's model doesn't have is left blank, and only what the answers fail to give is missing.
            let is_lacked = |name: &str| match name {
                _ if item.is_none() => false,
                "a_se" | "b_se" | "c_se" if is_fixed => true,
                "c" | "c_se" => self.model_at(place) != Model::ThreeParameter,
                _ => name.starts_with('b') && has_steps && self.model_at(place) != Model::Graded,
            };
            let cells = columns.iter().map(|(name, figure)| match item.map(figure) {
                Some(figure) if figure.is_finite() => format.in_table(figure),
                _ if is_lacked(name) => String::new(),
                _ => "missing".into(),
            });
            let remark = match review.at(place) {
                _ if item.is_none() => "left out",
                Some(concern) => concern.word(),
                None if is_fixed => "fixed",
                None => "",
            };
            grid.row([clipped(name, 24)].into_iter().chain(cells).chain([remark.into()]));
        }
        grid
    }

    pub fn note_what_is_hidden(&self, page: &mut Page) {
        if self.steps_in_use().len() > MOST_STEPS_SHOWN {
            page.note("Only the first and last thresholds are shown. `.items` has them all.");
        }
        note_shortened(page, self.answers.used.len(), "`.items`");
    }
}
