//! Distractor analysis under a design.

use super::{must_not_be_pooled, part};
use crate::library::items::distractors::{Distractors, distractors_type, one_version};
use crate::library::items::marking::Sheets;
use crate::library::items::versions::Version;
use crate::library::survey::prelude::*;

builtins! {
    distractors {
        /// With weighted shares, and the right answers in the order of the items.
        fn(responses: WeightedTable, key: Named<Setting<Values>>, plausible: PlausibleVersion) -> Replicated<Distractors> as distractors_type {
            must_not_be_pooled("distractors", plausible)?;
            weighted(Sheets::in_order(&responses.table, &key)?, &responses)?
        }

        /// With weighted shares, and the right answers in a table.
        fn(responses: WeightedTable, key: Named<Setting<Table>>, version: Option<Version>, plausible: PlausibleVersion) -> Replicated<Distractors> as distractors_type {
            must_not_be_pooled("distractors", plausible)?;
            let sheets = Sheets::by_name(&responses.table, &key, version.as_ref())?;
            version.iter().try_for_each(|version| one_version(&sheets, version))?;
            weighted(sheets, &responses)?
        }
    }
}

/// A table as it stands, with the weights of all its rows.
struct WeightedTable {
    table: Labelled<Table>,
    cases: Option<Arc<Cases>>,
}

impl Param for WeightedTable {
    type Rust = Self;
    const SPEC: Spec = Table::SPEC;

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok(Self { cases: argument.cases.clone(), table: Table::take(argument)? })
    }
}

/// Only a distractor that may look right needs an error, for its correlation with the rest of the test.
fn weighted(sheets: Sheets, responses: &WeightedTable) -> Result<Unfinished<Distractors>, Fault> {
    let distractors = Distractors::new(sheets, &responses.table.label, responses.cases.as_deref())?;
    let rivals = distractors.rivals();
    let correlation = |columns: &[Arc<Vec<f64>>; 2]| {
        Statistic::of_sums(Terms::products(columns.to_vec()), |sums| {
            vec![sums.covariance(0, 0, 1) / (sums.covariance(0, 0, 0) * sums.covariance(0, 1, 1)).sqrt()]
        })
    };
    let statistics =
        [super::size()].into_iter().chain(rivals.iter().map(|(_, columns)| correlation(columns)));
    Ok(replicated_all(statistics.map(|own| part(&distractors.cases, own)).collect(), move |found| {
        let mut p_values = vec![f64::NAN; distractors.questions.len()];
        rivals
            .iter()
            .zip(&found[1..])
            .for_each(|((item, _), own)| p_values[*item] = own.pooled.estimate(0).p());
        Ok(Distractors { design: Some((p_values, found[0].pooled.estimate(0).design_df)), ..distractors })
    }))
}
