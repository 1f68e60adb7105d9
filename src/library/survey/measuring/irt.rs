//! Item response models under a design.

use super::must_not_be_pooled;
use crate::library::latent::irt::{Answers, Calibration, Model};
use crate::library::survey::prelude::*;
use crate::library::testing::bank::Bank;

builtins! {
    irt {
        /// By the weighted marginal likelihood, with standard errors from the design.
        fn(
            items: Normed<WithMissing<Items>>,
            model: Option<Model>,
            group: Option<Column>,
            fixed: Option<Bank>,
            level: Level,
            progress: RunProgress,
            plausible: PlausibleVersion,
        ) -> Replicated<Calibration> as without_likelihood {
            must_not_be_pooled("irt", plausible)?;
            let (offered, mut answers) = (items.cases.clone(), Answers::new(items, group, fixed)?);
            answers.items.cases = Arc::new(Cases::clone(&answers.items.cases).weighted_like(&offered));
            // The errors come from each person's scores at the solution, so no other weights are spent on refits.
            replicated(&answers.items.cases.clone(), super::size(), move |found| {
                Calibration::new(answers, model, level, Some(found.pooled), &progress)
            })
        }
    }
}

fn without_likelihood(call: &CallTypes) -> Result<Type, Fault> {
    Ok(Calibration::ty(call)?.with_fields(|name| !["aic", "bic", "log_likelihood"].contains(&name)))
}
