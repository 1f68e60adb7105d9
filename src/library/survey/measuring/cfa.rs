//! Confirmatory factor analysis of continuous items under a design.

use super::{columns, complete, tested_moments};
use crate::library::latent::cfa::data::Data;
use crate::library::latent::cfa::model::{GeneralFactor, NamedModel, Traits};
use crate::library::latent::cfa::result::{Cfa, cfa_type};
use crate::library::latent::cfa::solution::Solution;
use crate::library::latent::factorable::factorable;
use crate::library::survey::prelude::*;
use crate::stats::survey::WeightedMoments;

builtins! {
    cfa {
        /// From the weighted covariances of complete rows, with the design's errors and a test that is scaled for it.
        fn(
            battery: Traits,
            correlated: Option<Names>,
            general: Option<GeneralFactor>,
            level: Level,
            progress: RunProgress,
        ) -> Replicated<Cfa> as without_likelihood {
            let Traits { items, ty } = battery;
            let names = NamedModel::new("cfa", (ty.table(), &items.label), items.names.clone(), correlated.as_ref(), general)?;
            let (k, items) = (items.columns.len(), complete(items));
            replicated(&items.cases.clone(), Statistic::of_moments(columns(&items), |_| vec![]), move |found| {
                let items = Items { cases: found.cases.clone(), ..items };
                let pairs = WeightedMoments::ending(&found.pooled.values(), k).of_cases(items.cases.n());
                factorable("cfa", &items, &pairs)?;
                let data = Data::weighted(items, &pairs, tested_moments("cfa", &found, k)?, &progress)?;
                Ok(Cfa { solution: Solution::new(data, names, "The model", &progress)?, level })
            })
        }
    }
}

fn without_likelihood(call: &CallTypes) -> Result<Type, Fault> {
    Ok(cfa_type(call)?.with_fields(|name| !["aic", "bic", "log_likelihood"].contains(&name)))
}
