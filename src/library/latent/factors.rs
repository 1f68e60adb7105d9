//! Exploratory factor analysis.

use super::factorable::{correlate, must_be_enough, must_have_one_version, must_have_settled, remedy};
use crate::data::Labels;
use crate::library::prelude::*;
use crate::stats::factors::correlations::Correlations;
use crate::stats::factors::fit::most_factors;
use crate::stats::factors::likelihood::{self, Solution};
use crate::stats::factors::rotation::{self, Criterion, Rotated};
use crate::stats::factors::scores::{score_weights, weighted_sums};
use crate::stats::survey::{SurveyMoments, moments_under};

choice! {
    pub enum Rotation { Oblimin = "oblimin", Varimax = "varimax", Unrotated = "none" }
}

numbers! {
    pub FactorCount(usize, Plain) = Domain::from(1.0).whole().limited(crate::diagnostic::limits::FACTORS).called("a number of factors");
}

builtins! {
    /// Exploratory factor analysis: which items belong together.
    ///
    /// Use it to see what a set of items measures, once `parallel_analysis` has suggested how many factors to
    /// ask for. A loading says how strongly an item depends on a factor, and a communality how much of its
    /// variance all the factors account for. The fit is by maximum likelihood, on the Pearson correlations of
    /// complete rows. Factors are ordered by their variance, and signed so that their loadings sum positive.
    #[formula("R ≈ Λ·Φ·Λ′ + Ψ")]
    #[formula("RMSEA = √(max(χ²/df − 1, 0) / (n − 1))")]
    #[search("factanal", "factor analysis", "exploratory factor analysis", "efa", "fa", "factor loadings")]
    #[search("varimax", "oblimin", "communality", "kmo", "bartlett's test of sphericity", "rmsea", "factor")]
    #[related(parallel_analysis, omega, alpha, r)]
    #[advice(how_many)]
    #[example(
        "let worry = normal(300)",
        "let sleep = normal(300)",
        "fn item(trait) = trait + normal(300)",
        "let first = [q1 = item(worry), q2 = item(worry), q3 = item(worry)]",
        "let second = [q4 = item(sleep), q5 = item(sleep), q6 = item(sleep)]",
        "factors([first, second], n=2)",
    )]
    #[noun("factor analysis", n = "factor")]
    factors {
        fn(
            /// The items, such as `q1..q12`.
            items: Items,
            /// The number of factors.
            n: Named<FactorCount>,
            /// `"oblimin"` lets the factors correlate. `"varimax"` keeps them unrelated, with Kaiser's
            /// normalisation. `"none"` leaves them as they were fitted.
            rotation: Rotation = "oblimin",
            progress: RunProgress,
        ) -> Factors as checked_type {
            must_suit(&items.label, items.columns.len(), n)?;
            let correlations = correlate("factors", &items)?;
            Factors::of(items, correlations, n, rotation, &progress)?
        }
    }
}

pub struct Factors {
    pub items: Items,
    pub correlations: Correlations,
    pub solution: Solution,
    pub rotation: Rotation,
    pub rotated: Rotated,
    pub design: Option<SurveyMoments>,
}

rows! {
    pub struct VarianceRow { factor: Text, variance: Number, share: Proportion, cumulative: Proportion }
}

result! {
    /// A factor analysis: its loadings, and how well it fits.
    #[pictured]
    Factors(it) {
        /// Each item's loadings `f1`, `f2` and so on, and its communality. After oblimin they are the pattern.
        loadings["pattern", "communalities"]: Table as loadings_type = it.loadings(),
        /// The correlations between the factors.
        correlations["phi"]: Table as correlations_type = it.factor_correlations(),
        /// The variance that each factor accounts for, and its share of the standardized items' variance.
        variance["ss_loadings", "vaccounted"]: TableOf<VarianceRow> = it.variances(),
        /// The share of the standardized items' variance that all the factors account for.
        explained["variance_explained"]: Proportion = it.explained(),
        /// Kaiser, Meyer and Olkin's measure of how well the correlations suit factoring.
        kmo["msa"]: Coefficient = it.correlations.kmo(),
        /// The chi-square of Bartlett's test that the items are all unrelated.
        bartlett["sphericity"]: Number = it.correlations.sphericity().chi2,
        /// The degrees of freedom of Bartlett's test.
        bartlett_df: Count = it.correlations.sphericity().df,
        /// The p-value of Bartlett's test.
        bartlett_p: PValue = it.correlations.sphericity().p(),
        /// The chi-square of the test that this many factors are enough, with Bartlett's correction or a design's scaling.
        chi2["statistic", "chisq"]: Number = it.solution.test.chi2,
        /// Its degrees of freedom.
        df["dof"]: Count = it.solution.test.df,
        /// Its p-value. A small one says that the factors leave something unexplained.
        p["pval"]: PValue = it.tested(it.solution.test.p())?,
        /// The root mean square error of approximation: the misfit for each degree of freedom.
        rmsea: Coefficient = it.tested(it.solution.test.rmsea())?,
        /// The lower end of its 90% interval.
        rmsea_low: Coefficient = it.tested(it.solution.test.rmsea_interval().0)?,
        /// The upper end of its 90% interval.
        rmsea_high: Coefficient = it.tested(it.solution.test.rmsea_interval().1)?,
        /// Tucker and Lewis's index, which is near 1 for a good fit.
        tli: Coefficient = it.tested(it.solution.test.tli(it.correlations.sphericity()))?,
        /// The Bayesian information criterion. Of two numbers of factors, it favours the one where it is lower.
        bic: Number = it.solution.test.bic(),
        /// The number of items.
        k["n_items"]: Count = it.correlations.k(),
        /// The number of complete rows.
        n: Count = it.items.cases.n(),
        /// Each person's score on each factor, `f1`, `f2` and so on, by the regression method.
        scores["factor_scores"]: Table as scores_type = it.scores()?,
    }
}

pub fn factor_name(place: usize) -> String {
    format!("f{}", place + 1)
}

fn how_many(site: &Site, error: Diagnostic) -> Diagnostic {
    match &site.written[..] {
        [items] if matches!(items.ty, Type::Table(..)) => error.help(format!(
            "Say how many factors to look for, as in `n=2`. `parallel_analysis({})` suggests a number.",
            items.text
        )),
        _ => error,
    }
}

pub fn must_suit(label: &str, k: usize, m: usize) -> Result<(), Fault> {
    must_be_enough("factors", label, k)?;
    let most = most_factors(k);
    if m <= most {
        return Ok(());
    }
    let needed = (k..).find(|&k| most_factors(k) >= m).unwrap_or(k);
    let message =
        format!("It takes at least {needed} items to tell {m} factors apart, but `{label}` has {k}.");
    Err(Fault::new(Code::OutOfRange, message)
        .help(format!("The most that {k} items allow is `n={most}`. `parallel_analysis` suggests a number.")))
}

/// The number of factors, if it is known before the run and allowed.
fn known_count(call: &CallTypes) -> Option<usize> {
    FactorCount::from_number(call.cell("n")?.number())
}

pub fn checked_type(call: &CallTypes) -> Result<Type, Fault> {
    if let (Some(items), Some(m)) = (call.argument("items"), known_count(call))
        && let Type::Table(table, _) = &items.ty
        && !table.open
        && call.is_certain
    {
        must_suit(&items.label, table.names().count(), m)?;
    }
    <Factors as Output>::ty(call)
}

/// A column of names, one for each factor, and perhaps a last one.
fn table_type(call: &CallTypes, first: &str, last: Option<&str>) -> Type {
    let m = known_count(call);
    let numbers = (0..m.unwrap_or(1)).map(factor_name).chain(last.map(String::from));
    let columns = numbers.map(|name| (name, Content::of(Kind::Number)));
    call.new_table(
        TableType::new([(first.into(), Content::of(Kind::Text))].into_iter().chain(columns))
            .open(m.is_none()),
    )
}

fn loadings_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(table_type(call, "item", Some("communality")))
}

fn correlations_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(table_type(call, "factor", None))
}

fn scores_type(call: &CallTypes) -> Result<Type, Fault> {
    let m = known_count(call);
    let columns = (0..m.unwrap_or(1)).map(|place| (factor_name(place), Content::of(Kind::Number)));
    let rows = call.rows.clone().unwrap_or_else(|| RowsType::loose(None));
    Ok(Type::Table(Arc::new(TableType::new(columns).open(m.is_none())), rows))
}

fn coefficients(name: String, values: impl Iterator<Item = f64>) -> NamedColumn {
    NamedColumn::new(name, values.collect::<Vec<_>>()).notation(Notation::Coefficient)
}

impl Factors {
    pub fn of(
        items: Items,
        correlations: Correlations,
        m: usize,
        rotation: Rotation,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        let k = items.columns.len();
        let solution = progress
            .over("Fitting", likelihood::most_steps(k, m), |step| Solution::find(&correlations, m, step))?;
        must_have_settled(solution.converged, "fit", &items, &remedy(m))?;
        let criterion = match rotation {
            Rotation::Oblimin => Some(Criterion::Oblimin),
            Rotation::Varimax => Some(Criterion::Varimax),
            Rotation::Unrotated => None,
        };
        let rotated = progress.over("Rotating", rotation::most_steps(k, m), |step| {
            Rotated::find(&solution.loadings, criterion, step)
        })?;
        must_have_settled(rotated.converged, "rotation", &items, &remedy(m))?;
        Ok(Self { items, correlations, solution, rotation, rotated, design: None })
    }

    /// The number of factors.
    pub fn m(&self) -> usize {
        self.rotated.variances.len()
    }

    pub fn explained(&self) -> f64 {
        self.rotated.variances.iter().sum::<f64>() / self.correlations.k() as f64
    }

    /// A figure that needs degrees of freedom.
    fn tested(&self, figure: f64) -> Result<f64, Fault> {
        match self.solution.test.df {
            0 => Err(Fault::undefined(format!(
                "With {} for {} items there are no degrees of freedom, so the fit can't be tested.",
                counted(self.m(), "factor"),
                self.correlations.k()
            ))),
            _ => Ok(figure),
        }
    }

    fn loadings(&self) -> Table {
        let names = Cells::collect(Kind::Text, self.items.names.iter().cloned().map(Cell::Text));
        let factor = |j: usize| coefficients(factor_name(j), self.rotated.loadings.column(j).iter().copied());
        let communalities = (0..self.correlations.k()).map(|item| self.solution.communality(item));
        let last = coefficients("communality".into(), communalities);
        Table::new(
            [NamedColumn::new("item", names)]
                .into_iter()
                .chain((0..self.m()).map(factor))
                .chain([last])
                .collect(),
        )
    }

    fn factor_correlations(&self) -> Table {
        let names = Cells::collect(Kind::Text, (0..self.m()).map(|j| Cell::Text(factor_name(j).into())));
        let factor =
            |j: usize| coefficients(factor_name(j), self.rotated.correlations.column(j).iter().copied());
        Table::new([NamedColumn::new("factor", names)].into_iter().chain((0..self.m()).map(factor)).collect())
    }

    fn scores(&self) -> Result<Table, Fault> {
        must_have_one_version(self.design.as_ref())?;
        let of_cases = self.items.cases.weights();
        let weights = score_weights(&self.correlations.r, &self.rotated).ok_or_else(|| {
            Fault::undefined("One item is a mixture of the others, so no weights give the scores.")
        })?;
        let columns = Vec::from_iter(self.items.columns.iter().map(Cells::numbers));
        let scores = weighted_sums(&Vec::from_iter(columns.iter().map(|own| &own[..])), &weights, of_cases);
        let column = |(place, values): (usize, Vec<f64>)| {
            // A factor has a variance of 1, so that of its scores is their reliability.
            let shrunken_to = Some(moments_under(&values, of_cases).variance(Divisor::NMinusOne))
                .filter(|share| *share < 1.0);
            let column =
                self.items.cases.spread(values).labelled(
                    Labels { shrunken_to, is_blended: self.m() > 1, ..Default::default() }.shared(),
                );
            NamedColumn { column, ..NamedColumn::new(factor_name(place), Vec::<f64>::new()) }
        };
        Ok(Table::on(self.items.cases.rows().clone(), scores.into_iter().enumerate().map(column).collect()))
    }

    pub fn variances(&self) -> Vec<VarianceRow> {
        let mut cumulative = 0.0;
        let row = |(place, &variance): (usize, &f64)| {
            let share = variance / self.correlations.k() as f64;
            cumulative += share;
            VarianceRow { factor: factor_name(place), variance, share, cumulative }
        };
        self.rotated.variances.iter().enumerate().map(row).collect()
    }
}
