//! One fitted model, with the errors and indices that are worked out when they are asked for.

use super::data::Data;
use super::model::NamedModel;
use crate::library::prelude::*;
use crate::stats::confirmatory::{
    Difference, Equal, Errors, Failure, Fitted, Indices, MOST_STEPS, Parameter, Structure, Tails,
};

/// What all models of the same data share.
pub struct Problem {
    pub data: Data,
    pub names: NamedModel,
    tails: OnceLock<Tails>,
}

pub struct Solution {
    pub problem: Arc<Problem>,
    pub fit: Fitted,
    errors: OnceLock<Errors>,
    indices: OnceLock<Indices>,
}

impl Problem {
    /// `model` names the one that was being fitted.
    fn refusal(&self, failure: Failure, model: &str) -> Fault {
        let listed =
            |parameters: &[Parameter]| some_of(parameters.iter().map(|&own| self.names.described(own)), 3);
        match failure {
            Failure::Stopped => Fault::stopped(),
            Failure::NotIdentified(parameters) => Fault::undefined(format!(
                "This model isn't identified: no data could settle {}, since other values fit just as well.",
                listed(&parameters)
            ))
            .help("Each factor needs items of its own, and two of them whose errors aren't correlated. For a factor above the others, or beside them, use `general=`."),
            Failure::NotConverged(parameters) => {
                let cause = if parameters.is_empty() {
                    String::new()
                } else {
                    format!(" These data don't settle {}.", listed(&parameters))
                };
                Fault::undefined(format!("{model} didn't converge, so it has no figures to trust.{cause}")).help(
                    "The usual causes are too few people, and a factor whose items share next to nothing. `factors` shows what the items do share.",
                )
            }
        }
    }
}

impl Solution {
    /// With nothing equal across any groups.
    pub fn new(data: Data, names: NamedModel, model: &str, progress: &RunProgress) -> Result<Self, Fault> {
        let (groups, thresholds) =
            (data.groups.len(), data.answers.iter().map(|own| own.len() - 1).collect());
        let structure = Structure::new(
            names.model.clone(),
            groups,
            groups > 1 || data.method.fiml,
            thresholds,
            Equal::Nothing,
            vec![],
        );
        let problem = Arc::new(Problem { data, names, tails: OnceLock::new() });
        let found = progress.over("Fitting", MOST_STEPS, |step| {
            Some(Fitted::new(structure, problem.data.samples.clone(), step))
        })?;
        Ok(Self::of(found.map_err(|failure| problem.refusal(failure, model))?, problem))
    }

    pub fn with(
        &self,
        equal: Equal,
        released: Vec<usize>,
        model: &str,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        let found =
            progress.over("Fitting", MOST_STEPS, |step| Some(self.fit.with(equal, released, step)))?;
        Ok(Self::of(found.map_err(|failure| self.problem.refusal(failure, model))?, self.problem.clone()))
    }

    fn of(fit: Fitted, problem: Arc<Problem>) -> Self {
        Self { problem, fit, errors: OnceLock::new(), indices: OnceLock::new() }
    }

    pub fn errors(&self) -> &Errors {
        let Data { method, groups, units, design, .. } = &self.problem.data;
        self.errors.get_or_init(|| match design {
            Some(design) => self.fit.errors_under(design),
            None if method.robust => {
                Items::on_groups(groups, |columns| self.fit.errors(Some((columns, units))))
            }
            None => self.fit.errors(None),
        })
    }

    pub fn indices(&self) -> &Indices {
        let Problem { data: Data { method, groups, units, design, .. }, tails, .. } = &*self.problem;
        self.indices.get_or_init(|| {
            if let Some(design) = design {
                return self.fit.indices_under(design, self.errors());
            }
            let tails = method.robust.then(|| {
                *tails
                    .get_or_init(|| Items::on_groups(groups, |columns| Tails::of(&self.fit, columns, units)))
            });
            self.fit.indices(|| self.errors(), tails)
        })
    }

    /// The test of a model that lies within this one.
    pub fn difference(&self, stricter: &Self) -> Difference {
        self.fit
            .difference(&stricter.fit, [self, stricter].map(|own| own.indices().scaling), || self.errors())
    }

    /// A figure of the test of fit, or the reason why there is none.
    pub fn tested(&self, figure: f64) -> Result<f64, Fault> {
        match self.indices().test {
            _ if !figure.is_nan() => Ok(figure),
            Difference { df: 0, .. } => Err(Fault::undefined(
                "This model has no degrees of freedom, so it fits any data, and its fit can't be tested.",
            )),
            Difference { chi2, .. } if chi2.is_nan() => Err(Fault::undefined(
                "The scaled test can't be worked out, because these data hardly settle the model.",
            )),
            _ => Err(Fault::undefined(
                "The items correlate no more than chance would make them, so there is no fit to improve on.",
            )),
        }
    }

    pub fn log_likelihood(&self) -> Result<f64, Fault> {
        if self.problem.data.method.weighted {
            return Err(Fault::undefined(
                "A fit under a design has no true likelihood, and so no AIC or BIC.",
            ));
        }
        Some(self.fit.log_likelihood(&self.problem.data.units)).filter(|own| !own.is_nan()).ok_or_else(|| {
            Fault::undefined("A fit to ordered items has no likelihood, and so no AIC or BIC.")
                .help("`compare` tests one such model against another.")
        })
    }

    /// With this `penalty` for each free parameter.
    pub fn criterion(&self, penalty: f64) -> Result<f64, Fault> {
        Ok(penalty * self.fit.structure.unknowns() as f64 - 2.0 * self.log_likelihood()?)
    }
}
