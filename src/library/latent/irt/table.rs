//! The table of items, which is a bank. One that was left out of the model keeps its row.

use super::Model;
use super::calibration::{Calibration, Estimates};
use crate::library::prelude::*;
use crate::library::testing::bank::Bank;

const FIT_COLUMNS: [&str; 4] = ["infit", "outfit", "rmsd", "n"];

pub fn items_type(call: &CallTypes) -> Result<Type, Fault> {
    let model = call.cell("model").and_then(Cell::text).and_then(Model::named);
    let is_known =
        matches!(model, Some(Model::Rasch | Model::TwoParameter)) && call.argument("fixed").is_none();
    let later = ["b", "a_se", "b_se"].into_iter().chain(FIT_COLUMNS).chain(Bank::SCALE_COLUMNS);
    let later = later.filter(|_| is_known).map(|name| (name.into(), Content::of(Kind::Number)));
    Ok(call.new_table(TableType::new(Bank::first_columns().into_iter().chain(later)).open(!is_known)))
}

impl Calibration {
    pub fn estimates_at(&self, place: usize) -> Option<&Estimates> {
        self.answers.kept.binary_search(&place).ok().map(|item| &self.estimates()[item])
    }

    pub fn table(&self) -> Table {
        let places = || 0..self.answers.items.names.len();
        let column = |name: &str, figure: &dyn Fn(&Estimates) -> f64| {
            let cell = |place| Number::cell(self.estimates_at(place).map_or(f64::NAN, figure));
            NamedColumn::new(name, Cells::collect(Kind::Number, places().map(cell)))
        };
        let bank = self.bank();
        let [item, model] = [0, 1].map(|place| bank.parameter_columns().swap_remove(place));
        let (mut estimates, mut errors) =
            (vec![column("a", &|it| it.a)], vec![column("a_se", &|it| it.a_se)]);
        for (step, name) in self.threshold_names.iter().enumerate() {
            estimates.push(column(name, &|it| it.thresholds[step].b));
            errors.push(column(&format!("{name}_se"), &|it| it.thresholds[step].se));
        }
        if self.has_guessing() {
            estimates.push(column("c", &|it| it.c));
            errors.push(column("c_se", &|it| it.c_se));
        }
        let [infit, outfit, rmsd, n] = FIT_COLUMNS;
        let sizes = places().map(|place| Number::cell(self.answers.n_of(place) as f64));
        let fit = vec![
            column(infit, &|it| it.fit.infit),
            column(outfit, &|it| it.fit.outfit),
            column(rmsd, &|it| it.fit.rmsd),
            NamedColumn::new(n, Cells::collect(Kind::Number, sizes)),
        ];
        Table::new([vec![item, model], estimates, errors, fit, bank.scale_columns()].concat())
    }
}
