//! Linear regression.

use super::diagnostics::Diagnostics;
use super::interaction::is_part;
use super::predictors::{Model, Predictors, TermName};
use super::simple_slopes::SimpleSlopes;
use super::weight::Weight;
use crate::library::prelude::*;
use crate::stats::least_squares::{Fit, Link, Robust};

builtins! {
    /// Linear regression: the equation that best predicts one variable from one or more others.
    ///
    /// Use it to predict scores, or to see what each predictor adds when the others are held constant. A
    /// predictor that holds text is dummy-coded: each of its groups is compared with the first in
    /// alphabetical order. The weights are those of least squares, and their intervals come from Student's t.
    /// A weight describes how the variables go together; it doesn't show what changing one would do.
    ///
    /// For a hierarchical regression, put the predictors of the first step in `after=`. Both steps then use the same
    /// rows. To test whether one predictor's slope depends on another, add their `interaction`. To check the
    /// assumptions, print or plot the result's `.diagnostics`.
    #[formula("Y′ = a + b·X")]
    #[formula("b = Σxy / Σx² = r·SDy / SDx")]
    #[formula("a = My − b·Mx")]
    #[formula("SEE = √(Σ(Y − Y′)² / (n − p − 1))")]
    #[search("lm", "regression", "linest", "ols", "linregress", "linear regression", "multiple regression")]
    #[search("slope", "intercept", "least squares", "line of best fit", "polyfit", "trend")]
    #[search("reg", "predict", "predicts", "predicting", "linear model")]
    #[search("rsq", "regression line", "regression equation", "regression model", "affect", "affects")]
    #[search("influence", "influences", "effect of", "impact of", "influence of")]
    #[search("hierarchical regression", "r squared change", "incremental validity", "robust standard errors", "hc3")]
    #[search("vif", "variance inflation", "variance inflation factor", "cooks distance", "residual plot")]
    #[related(predict, interaction, logistic, see, r, ancova)]
    #[example(
        "let hours = [2, 4, 5, 7, 8, 3, 9, 6, 1, 5]",
        "let mark = [52, 60, 57, 71, 68, 58, 80, 62, 49, 66]",
        "regress(mark, on=hours)",
    )]
    #[example(
        "let age = normal(80, mean=40, sd=10)",
        "let sleep = normal(80, mean=7)",
        "let mood = 0.1 * age + 2 * sleep + normal(80, sd=4)",
        "regress(mood, on=sleep, after=age)",
    )]
    #[example("regress(r=0.67, mean_x=6.32, mean_y=5.28, sd_x=1.87, sd_y=1.89, n=100)")]
    #[advice(advice)]
    #[noun("regression")]
    regress {
        /// From scores.
        fn(
            /// The variable to predict.
            y: Scores,
            /// The predictor, or several in square brackets.
            on: Predictors,
            /// Predictors that are entered first. The result then tests what those of `on` add to them.
            after: Option<Predictors>,
            /// Whether the standard errors and tests allow for errors that differ in size, by the HC3 method of
            /// MacKinnon and White (1985).
            robust: Bool = false,
            level: Level,
        ) -> Regression as regression_type {
            let (model, earlier) = Model::in_steps(y, after, on)?;
            Regression { earlier, ..Regression::of(model, level)? }.robust_if(robust)?
        }

        /// The line that predicts Y from X, from summary figures.
        fn(
            r: Named<Coefficient>,
            mean_x: Named<Number>,
            mean_y: Named<Number>,
            sd_x: Named<Sd>,
            sd_y: Named<Sd>,
            n: Named<SampleSize>,
            divisor: Divisor,
            level: Level,
        ) -> Regression {
let [x, y] = [(mean_x, sd_x), (mean_y, sd_y)].map(|(mean, sd)| Moments::of_figures(n, mean, sd, divisor));
            let products = r * sd_x * sd_y * divisor.of(n);
            Regression::of_figures(Comoments { x, y, products }, divisor, level)?
        }
    }
}

fn regression_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(slope_only_for_one(Regression::ty(call)?, call.ty("on")))
}

/// A result's type, without its `.slope` if there are several `predictors`.
pub fn slope_only_for_one(result: Type, predictors: &Type) -> Type {
    match predictors {
        Type::Table(table, _) if table.columns.len() > 1 => result.with_fields(|name| name != "slope"),
        _ => result,
    }
}

/// Its columns also tell `predict`, before the run, what the predictors are.
pub fn centre_type(call: &CallTypes) -> Result<Type, Fault> {
    let number = || Content::of(Kind::Number);
    let column = |name: &Arc<str>, content: &Content| {
        (name.clone(), if content.kind == Kind::Text { content.rearranged() } else { number() })
    };
    if call.argument("on").is_none() {
        return Ok(call.new_table(TableType::new([("X", number())])));
    }
    let (mut columns, mut open) = (vec![], false);
    for given in ["after", "on"].into_iter().filter_map(|step| call.argument(step)) {
        match &given.ty {
            Type::Table(table, _) => {
                let variables = table.columns.iter().filter(|(name, _)| !is_part(name));
                columns.extend(variables.map(|(name, content)| column(name, content)));
                open |= table.open;
            }
            ty => columns.extend(ty.content().map(|content| column(&given.label.typed, content))),
        }
    }
    Ok(call.new_table(TableType::new(columns).open(open)))
}

/// For `regress(y, x1, x2)`, where nothing says which variable is predicted.
pub fn advice(site: &Site, error: Diagnostic) -> Diagnostic {
    let is_data = |written: &Written| written.name.is_none() && written.ty.rows().is_some();
    let data: Vec<&Written> = site.written.iter().filter(|written| is_data(written)).collect();
    let [y, on @ ..] = &data[..] else { return error };
    let (Some(first), Some(last), Code::WrongArguments) = (on.first(), on.last(), error.code) else {
        return error;
    };
    let texts = on.iter().map(|written| &*written.text).collect::<Vec<_>>().join(", ");
    error
        .help(format!(
            "The variable to predict comes first, here `{}`, and `on=` gives the predictors.",
            y.label
        ))
        .fix(
            first.span.to(last.span),
            if on.len() == 1 { format!("on={texts}") } else { format!("on=[{texts}]") },
        )
}

/// A fitted equation. In a logistic regression, it is that of the log odds.
#[derive(Clone)]
pub struct Regression {
    pub fit: Fit,
    pub outcome: Label,
    pub names: Vec<TermName>,
    pub sampling: Sampling,
    pub source: FitInput,
    pub link: Link,
    /// The number of terms that were entered in a first step.
    pub earlier: usize,
    pub robust: Option<Arc<Robust>>,
}

#[derive(Clone)]
pub enum FitInput {
    Scores(Model),
    Figures(Comoments, Divisor),
}

rows! {
    pub struct Coefficients { term: Text, estimate: Number, se: Number, t: Number, p: PValue, beta: Number, vif: Number }
}

result! {
    /// A regression equation, with how well it fits.
    #[pictured]
    Regression(it) {
        /// The predicted value where every predictor is 0.
        intercept["a", "constant", "b0"]: Weight = it.weight(None).field_of(it),
        /// With one predictor: how much the predicted value rises for each unit of it.
        slope["b", "b1"]: Weight = it.only_slope(it.earlier)?.holding(&it.names[..it.earlier]).field_of(it),
        /// The share of the variance that the predictors account for.
        r2["r_squared", "rsq", "rsquared"]: Proportion = it.fit.r2(),
        /// That share, minus what so many predictors would account for by chance.
        adjusted_r2["adj_r2"]: Coefficient = it.of_errors("adjusted R²", it.fit.adjusted_r2())?,
        /// The standard error of estimate: the SD of the errors of prediction, on n − p − 1.
        see["sigma", "rmse"]: Number = it.of_errors("standard error of estimate", it.fit.see())?,
        /// The F ratio of the test of all the predictors together.
        f["fstatistic"]: Number = it.of_errors("F ratio", it.test_of(0..it.names.len()).f())?,
        /// The p-value of that test.
        p["p_value", "sig"]: PValue = it.of_errors("p-value", it.test_of(0..it.names.len()).p())?,
        /// With `after=`: how much R² rises in the second step.
        r2_change["delta_r2", "r2_added"]: Proportion = it.added().map(|_| it.r2_change())?,
        /// With `after=`: the F ratio of the test of that rise.
        f_change: Number = it.of_errors("F ratio", it.test_of(it.added()?).f())?,
        /// With `after=`: the p-value of that test.
        p_change: PValue = it.of_errors("p-value", it.test_of(it.added()?).p())?,
        /// The number of cases used.
        n: Count = it.fit.n,
        /// The predicted value for each row.
        fitted["predicted", "fitted_values"]: PerRow = it.per_row(|y, residual| y - residual)?,
        /// The actual value minus the predicted one, for each row.
        residuals["resid", "errors"]: PerRow = it.per_row(|_, residual| residual)?,
        /// Cook's (1977) distance for each row: how far the weights would move without it.
        cooks["cooks_distance", "cook", "influence"]: PerRow = it.cooks()?,
        /// The checks of the residuals, which `plot` draws.
        diagnostics["assumptions", "checks"]: Diagnostics = Diagnostics::of(it)?,
        /// For each interaction: the slope of one predictor at several values of the other.
        simple_slopes["slopes_at", "conditional_effects"]: TableOf<SimpleSlopes> = it.simple_slopes()?,
        /// The intercept and the slope of each predictor, with its test, its standardised weight and its variance
        /// inflation factor.
        coefficients["coef", "params", "weights", "slope", "slopes", "vif"]: TableOf<Coefficients> = it.coefficients(),
        /// One row with each predictor at its mean, or in its first group if it holds text.
        centre["center"]: Table as centre_type = it.centre(),
    }
}
