//! Confirmatory factor analysis.

use super::data::{Data, Method};
use super::model::{GeneralFactor, NamedModel, Traits, as_in_lavaan, factor_names};
use super::reliability::reliability_type;
use super::scores::scores_type;
use super::solution::Solution;
use crate::library::prelude::*;
use crate::stats::confirmatory::{General, Implied, Model, Modification, Parameter, htmt};
use crate::stats::covariance::distinct_pairs;
use crate::stats::distribution::StudentT;

builtins! {
    /// Confirmatory factor analysis: whether the items measure the factors that they were written for.
    ///
    /// Give it a battery, with a group of items for each factor. An item may be in two groups, and a plain table is one
    /// factor. The factors correlate and have a variance of 1, and each points the way of its first item. The fit is by
    /// maximum likelihood on complete rows, unless an option says otherwise. With `robust` the errors are a sandwich and
    /// the test is that of Yuan and Bentler (2000). With `ordered` the fit is by diagonally weighted least squares
    /// (Muthén, 1984), and the test is scaled and shifted (Asparouhov and Muthén, 2010). The indices then come from the
    /// scaled tests. All of these are as in lavaan (Rosseel, 2012).
    #[formula("Σ = Λ·Φ·Λ′ + Θ")]
    #[formula("CFI = 1 − (χ² − df) / (baseline χ² − baseline df)")]
    #[formula("RMSEA = √((χ² − df) / (df·n))")]
    #[search("confirmatory", "confirmatory factor analysis", "lavaan", "measurement model", "cfi", "srmr", "fit indices")]
    #[search("bifactor", "second order factor", "omega hierarchical", "modification indices", "wlsmv", "mlr", "fiml")]
    #[search("htmt", "average variance extracted", "discriminant validity", "composite reliability", "path diagram")]
    #[related(invariance, factors, omega, scales)]
    #[example(
        "let calm = normal(300)",
        "let drive = 0.4 * calm + normal(300)",
        "fn item(trait) = trait + normal(300)",
        "use [c1 = item(calm), c2 = item(calm), c3 = item(calm), d1 = item(drive), d2 = item(drive), d3 = item(drive)]",
        "cfa([calmness = c1..c3, energy = d1..d3])",
    )]
    #[advice(as_in_lavaan)]
    #[noun("confirmatory factor analysis")]
    cfa {
        fn(
            /// The factors with their items, as in `[calm = q1..q5, drive = q6..q10]`.
            battery: Traits,
            /// Whether the items are ratings of a few points, which cut a normal trait.
            ordered: Bool = false,
            /// Whether to allow for scores that aren't normally distributed.
            robust: Bool = false,
            /// Whether to use every row that has an answer, by full-information maximum likelihood.
            fiml: Bool = false,
            /// Pairs of items whose errors may correlate, as in `["q1:q2"]`.
            correlated: Option<Names>,
            /// A general factor: above the others, or beside them with every item.
            general: Option<GeneralFactor>,
            level: Level,
            progress: RunProgress,
        ) -> Cfa as cfa_type {
            let Traits { items, ty } = battery;
            let names = NamedModel::new("cfa", (ty.table(), &items.label), items.names.clone(), correlated.as_ref(), general)?;
            let data = Data::new("cfa", items, None, Method::new(robust, fiml, ordered)?, &progress)?;
            Cfa { solution: Solution::new(data, names, "The model", &progress)?, level }
        }
    }
}

pub struct Cfa {
    pub solution: Solution,
    pub level: f64,
}

rows! {
    pub struct LoadingRow {
        factor: Text, item: Text, estimate: Number, se: Number, standardized: Coefficient, standardized_se: Coefficient,
        low: Coefficient, high: Coefficient, z: Number, p: PValue
    }
}

rows! {
    pub struct CorrelationRow { first: Text, second: Text, r: Coefficient, se: Coefficient, low: Coefficient, high: Coefficient, htmt: Coefficient }
}

rows! {
    pub struct ErrorRow { first: Text, second: Text, estimate: Number, se: Number, standardized: Coefficient }
}

rows! {
    pub struct ResidualRow { first: Text, second: Text, observed: Coefficient, implied: Coefficient, residual: Coefficient }
}

rows! {
    struct ModificationRow { kind: Text, first: Text, second: Text, chi2: Number, change: Coefficient }
}

result! {
    /// A confirmatory factor analysis.
    #[pictured]
    Cfa(it) {
        /// The chi-square of the test that the model fits exactly.
        chi2["statistic", "chisq"]: Number = it.solution.tested(it.solution.indices().test.chi2)?,
        /// Its degrees of freedom.
        df["dof"]: Count = it.solution.fit.structure.df(),
        /// Its p-value. A small one says that the model leaves something unexplained.
        p["pvalue", "p_value"]: PValue = it.solution.tested(it.solution.indices().test.p())?,
        /// The comparative fit index: the share of the misfit of unrelated items that the model removes.
        cfi: Coefficient = it.solution.tested(it.solution.indices().cfi())?,
        /// Tucker and Lewis's index, which is the same share for each degree of freedom.
        tli["nnfi"]: Coefficient = it.solution.tested(it.solution.indices().tli())?,
        /// The root mean square error of approximation: the misfit for each degree of freedom.
        rmsea: Coefficient = it.solution.tested(it.solution.indices().rmsea())?,
        /// The lower end of its 90% interval.
        rmsea_low: Coefficient = it.solution.tested(it.solution.indices().rmsea_interval().0)?,
        /// The upper end of its 90% interval.
        rmsea_high: Coefficient = it.solution.tested(it.solution.indices().rmsea_interval().1)?,
        /// The standardized root mean square residual: the usual gap between a correlation and the model's.
        srmr: Coefficient = it.solution.fit.srmr(),
        /// Akaike's criterion. Of two models of the same rows and items, it favours the one where it is lower.
        aic: Number = it.solution.criterion(2.0)?,
        /// The Bayesian criterion, which charges more for each parameter.
        bic: Number = it.solution.criterion(libm::log(it.solution.fit.n() as f64))?,
        /// The log of the likelihood.
        log_likelihood["logl", "loglik"]: Number = it.solution.log_likelihood()?,
        /// With a general factor: its share of the variance of the total of all items.
        omega_hierarchical["omega_h"]: Coefficient = it.with_general(Cfa::omega_hierarchical)?,
        /// With a general factor: the share of that variance that all the factors have.
        omega_total["omega_t"]: Coefficient = it.with_general(Cfa::omega_total)?,
        /// With a general factor: its share of the variance that the factors explain in the standardized items.
        ecv["explained_common_variance"]: Coefficient = it.with_general(Cfa::ecv)?,
        /// The number of rows used.
        n: Count = it.solution.fit.n(),
        /// Each loading in the item's units and standardized. `low` and `high` are the interval of the standardized one.
        /// Those of a general factor come last.
        loadings["estimates", "parameters"]: TableOf<LoadingRow> = it.loadings(),
        /// The correlation of each two factors, with its interval and the heterotrait-monotrait ratio of their items.
        correlations["phi"]: TableOf<CorrelationRow> = it.correlations(),
        /// Each item's error variance, and then the covariances of any correlated errors.
        errors["variances", "uniqueness", "theta"]: TableOf<ErrorRow> = it.errors(),
        /// Each correlation of two items beside the one that the model implies, with the largest gap first.
        residuals["resid"]: TableOf<ResidualRow> = it.residuals(),
        /// For each further loading or correlated error: what the unscaled chi-square would lose, largest first, and the
        /// standardized value that it would take.
        modifications["modindices", "modification_indices", "mi"]: TableOf<ModificationRow> = it.modifications(),
        /// Each factor's omega, its average variance extracted, and its heterotrait-monotrait ratio with each other factor.
        reliability["omega", "ave", "htmt"]: Table as reliability_type = it.reliability(),
        /// Each person's score on each factor, by the regression method or for ordered items the most likely one. Scores on
        /// different factors correlate more than the factors do, so take those correlations from `.correlations`.
        scores["factor_scores", "lavPredict"]: Table as scores_type = it.scores()?,
    }
}

pub fn cfa_type(call: &CallTypes) -> Result<Type, Fault> {
    NamedModel::check("cfa", call)?;
    let is_true = |name| call.cell(name).and_then(Cell::truth) == Some(true);
    Method::new(false, is_true("fiml"), is_true("ordered"))?;
    let applies = |name: &str| {
        call.argument("general").is_some() || !["omega_hierarchical", "omega_total", "ecv"].contains(&name)
    };
    Ok(Cfa::ty(call)?.with_fields(applies))
}

pub fn known_factors(call: &CallTypes, with_general: bool) -> Vec<Arc<str>> {
    let named = |given: &crate::value::ArgumentType| {
        factor_names(
            given.ty.plain().table(),
            &given.label,
            with_general && call.argument("general").is_some(),
        )
    };
    call.argument("battery").map_or(vec![], named)
}

impl Cfa {
    pub fn names(&self) -> &NamedModel {
        &self.solution.problem.names
    }

    pub fn model(&self) -> &Model {
        &self.names().model
    }

    pub fn data(&self) -> &Data {
        &self.solution.problem.data
    }

    pub fn implied(&self) -> Implied {
        self.solution.fit.implied(0)
    }

    /// Each parameter's estimate in the items' units and standardized, each with its standard error.
    fn estimated(&self, parameters: &[Parameter]) -> Vec<[f64; 4]> {
        let sds = self.data().sds();
        let figures = |implied: &Implied| {
            let both = |&parameter: &Parameter| {
                let estimate = match parameter {
                    Parameter::Loading { item, factor } => implied.loadings[(item, factor)] * sds[item],
                    Parameter::General(factor) => implied.general[factor],
                    Parameter::Residuals(i, j) => implied.residuals[(i, j)] * sds[i] * sds[j],
                    other => implied.standardized(other),
                };
                [estimate, implied.standardized(parameter)]
            };
            Vec::from_iter(parameters.iter().flat_map(both))
        };
        let errors = self.solution.fit.standard_errors(self.solution.errors(), 0, &figures);
        figures(&self.implied())
            .chunks(2)
            .zip(errors.chunks(2))
            .map(|(own, se)| [own[0], se[0], own[1], se[1]])
            .collect()
    }

    /// Under a design, tests and intervals have its degrees of freedom.
    fn student(&self) -> Option<StudentT> {
        self.data().design.as_ref().map(|design| StudentT { df: design.df() })
    }

    fn critical(&self, student: Option<StudentT>) -> f64 {
        student
            .map_or_else(|| Normal.critical(self.level), |own| own.upper_quantile((1.0 - self.level) / 2.0))
    }

    fn parameters(&self, is_wanted: impl Fn(&Parameter) -> bool) -> Vec<Parameter> {
        self.solution.fit.structure.parameters.iter().copied().filter(is_wanted).collect()
    }

    pub fn loadings(&self) -> Vec<LoadingRow> {
        let (NamedModel { items, factors, .. }, student) = (self.names(), self.student());
        let critical = self.critical(student);
        let all = self.parameters(|own| matches!(own, Parameter::Loading { .. } | Parameter::General(_)));
        let row = |(parameter, [estimate, se, standardized, standardized_se]): (&Parameter, [f64; 4])| {
            let [factor, item] = match *parameter {
                Parameter::Loading { item, factor } => [&factors[factor], &items[item]],
                Parameter::General(own) => [&factors[factors.len() - 1], &factors[own]],
                _ => unreachable!("only loadings were chosen"),
            }
            .map(|name| name.to_string());
            let ([low, high], z) =
                ([-critical, critical].map(|times| standardized + times * standardized_se), estimate / se);
            LoadingRow {
                factor,
                item,
                estimate,
                se,
                standardized,
                standardized_se,
                low,
                high,
                z,
                p: student.map_or_else(|| Normal.two_sided(z), |own| 2.0 * own.upper(z.abs())),
            }
        };
        all.iter().zip(self.estimated(&all)).map(row).collect()
    }

    pub fn htmt(&self, first: usize, second: usize) -> f64 {
        htmt(
            &self.data().samples[0].correlations(),
            &self.model().factors[first],
            &self.model().factors[second],
        )
    }

    /// A bifactor model has none.
    pub fn correlations(&self) -> Vec<CorrelationRow> {
        let m = if self.model().general == Some(General::Bifactor) { 0 } else { self.model().factors.len() };
        let (pairs, critical) = (
            Vec::from_iter(distinct_pairs(m).map(|(a, b)| Parameter::Factors(a, b))),
            self.critical(self.student()),
        );
        let row = |((a, b), [.., r, se]): ((usize, usize), [f64; 4])| {
            let [first, second] = [a, b].map(|at| self.names().factors[at].to_string());
            CorrelationRow {
                first,
                second,
                r,
                se,
                low: r - critical * se,
                high: r + critical * se,
                htmt: self.htmt(a, b),
            }
        };
        distinct_pairs(m).zip(self.estimated(&pairs)).map(row).collect()
    }

    pub fn errors(&self) -> Vec<ErrorRow> {
        let pairs =
            (0..self.model().items).map(|item| [item; 2]).chain(self.model().correlated.iter().copied());
        let row = |(pair, [estimate, se, standardized, _]): ([usize; 2], [f64; 4])| {
            let [first, second] = pair.map(|at| self.names().items[at].to_string());
            ErrorRow { first, second, estimate, se, standardized }
        };
        pairs
            .clone()
            .zip(self.estimated(&Vec::from_iter(pairs.map(|[i, j]| Parameter::Residuals(i, j)))))
            .map(row)
            .collect()
    }

    pub fn residuals(&self) -> Vec<ResidualRow> {
        let (observed, implied) = (self.data().samples[0].correlations(), self.implied().correlations());
        let row = |at: (usize, usize)| {
            let [first, second] = [at.0, at.1].map(|item| self.names().items[item].to_string());
            ResidualRow {
                first,
                second,
                observed: observed[at],
                implied: implied[at],
                residual: observed[at] - implied[at],
            }
        };
        let mut rows = Vec::from_iter(distinct_pairs(self.model().items).map(row));
        rows.sort_by(|a, b| b.residual.abs().total_cmp(&a.residual.abs()));
        rows
    }

    fn modifications(&self) -> Vec<ModificationRow> {
        let (fit, NamedModel { items, factors, .. }) = (&self.solution.fit, self.names());
        let row = |Modification { parameter, chi2, change }| {
            let (kind, first, second) = match parameter {
                Parameter::Loading { item, factor } => ("loading", &factors[factor], &items[item]),
                Parameter::Residuals(i, j) => ("errors", &items[i], &items[j]),
                _ => return None,
            };
            Some(ModificationRow {
                kind: kind.into(),
                first: first.to_string(),
                second: second.to_string(),
                chi2,
                change,
            })
        };
        fit.modifications(&fit.candidates(), true).into_iter().filter_map(row).collect()
    }
}
