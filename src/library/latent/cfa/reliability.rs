//! How reliable the totals of a confirmatory model's items are.

use super::result::{Cfa, known_factors};
use crate::library::prelude::*;
use crate::stats::confirmatory::General;
use crate::stats::model::algebra::{Matrix, Vector, times};

fn reliability_names(factors: &[Arc<str>]) -> Vec<String> {
    let ratios = factors.iter().filter(|_| factors.len() > 1).map(|name| format!("htmt_{name}"));
    ["omega", "ave"].map(String::from).into_iter().chain(ratios).collect()
}

pub fn reliability_type(call: &CallTypes) -> Result<Type, Fault> {
    let numbers = reliability_names(&known_factors(call, false))
        .into_iter()
        .map(|name| (name, Content::of(Kind::Number)));
    Ok(call
        .new_table(TableType::new([("factor".into(), Content::of(Kind::Text))].into_iter().chain(numbers))))
}

impl Cfa {
    /// The share of one factor in the total of `items`, whose loadings on it are given.
    fn omega_of(&self, items: &[usize], loadings: &Vector, direction: &Vector) -> f64 {
        let column = Matrix::from_column_slice(loadings.len(), 1, loadings.as_slice());
        self.solution.fit.omega(items, &times(&column, &column.transpose()), direction, &self.data().sds())
    }

    /// In a bifactor model it is what the factor adds to the general one.
    pub fn omega(&self, factor: usize) -> f64 {
        let own = self.implied().loadings_on(factor);
        let direction = if self.model().general == Some(General::Bifactor) {
            self.general_loadings()
        } else {
            own.clone()
        };
        self.omega_of(&self.model().factors[factor], &own, &direction)
    }

    pub fn ave(&self, factor: usize) -> f64 {
        self.solution.fit.ave(factor, &self.data().sds())
    }

    fn general_loadings(&self) -> Vector {
        self.implied().general_loadings(self.model().general.unwrap_or(General::SecondOrder))
    }

    pub fn with_general(&self, figure: fn(&Self) -> f64) -> Result<f64, Fault> {
        self.model()
            .general
            .map(|_| figure(self))
            .ok_or_else(|| Fault::undefined("This model has no general factor."))
    }

    pub fn omega_hierarchical(&self) -> f64 {
        let loadings = self.general_loadings();
        self.omega_of(&Vec::from_iter(0..self.model().items), &loadings, &loadings)
    }

    pub fn omega_total(&self) -> f64 {
        let all = Vec::from_iter(0..self.model().items);
        self.solution.fit.omega(&all, &self.implied().common(), &self.general_loadings(), &self.data().sds())
    }

    pub fn ecv(&self) -> f64 {
        let (implied, general) = (self.implied(), self.general_loadings());
        let shares = |own: Vector| own.component_div(&implied.covariances.diagonal()).sum();
        shares(general.component_mul(&general)) / shares(implied.common().diagonal())
    }

    pub fn reliability(&self) -> Table {
        let factors = &self.names().factors[..self.model().factors.len()];
        let figure = |column: usize, own: usize| match column {
            0 => self.omega(own),
            1 => self.ave(own),
            other if other - 2 == own => f64::NAN,
            other => self.htmt(own, other - 2),
        };
        let numbers = reliability_names(factors).into_iter().enumerate().map(|(column, name)| {
            let cells = (0..factors.len()).map(|own| Number::cell(figure(column, own)));
            NamedColumn::new(name, Cells::collect(Kind::Number, cells)).notation(Notation::Coefficient)
        });
        let names =
            NamedColumn::new("factor", Cells::collect(Kind::Text, factors.iter().cloned().map(Cell::Text)));
        Table::new([names].into_iter().chain(numbers).collect())
    }
}
