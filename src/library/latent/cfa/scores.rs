//! Each person's score on each factor of a confirmatory model.

use super::super::factorable::must_have_one_version;
use super::data::{Data, codes};
use super::result::{Cfa, known_factors};
use crate::data::Labels;
use crate::library::prelude::*;
use crate::stats::survey::moments_under;

pub fn scores_type(call: &CallTypes) -> Result<Type, Fault> {
    let table =
        TableType::new(known_factors(call, true).into_iter().map(|name| (name, Content::of(Kind::Number))));
    Ok(Type::Table(Arc::new(table), call.rows.clone().unwrap_or_else(|| RowsType::loose(None))))
}

impl Cfa {
    pub fn scores(&self) -> Result<Table, Fault> {
        must_have_one_version(self.data().design.as_ref())?;
        let (Data { items, groups, units, answers, method, .. }, general) =
            (self.data(), self.model().general);
        let scores = match method.ordered {
            true => self.implied().modal_scores(
                &Vec::from_iter(items.columns.iter().zip(answers).map(|(cells, own)| codes(cells, own))),
                general,
            ),
            false => Items::on_groups(groups, |own| {
                self.implied().regression_scores(&own[0], items.cases.n(), units, general)
            }),
        };
        let scores = scores
            .filter(|_| self.solution.fit.unsettled.is_empty())
            .ok_or_else(|| Fault::undefined("This solution isn't a proper one, so it gives no scores."))?;
        let implied = self.implied();
        let column = |(factor, (name, values)): (usize, (&Arc<str>, Vec<f64>))| {
            let variance = implied.factors.get((factor, factor)).copied().unwrap_or(1.0);
            let shrunken_to =
                Some(moments_under(&values, items.cases.weights()).variance(Divisor::N) / variance)
                    .filter(|share| *share < 1.0);
            let column = items.cases.spread(values).labelled(
                Labels { shrunken_to, is_blended: self.names().factors.len() > 1, ..Default::default() }
                    .shared(),
            );
            NamedColumn { column, ..NamedColumn::new(name.clone(), Vec::<f64>::new()) }
        };
        Ok(Table::on(
            items.cases.rows().clone(),
            self.names().factors.iter().zip(scores).enumerate().map(column).collect(),
        ))
    }
}
