//! Analyses of variance with several factors or with repeated measures.

use super::ancova::Ancova;
use super::effects::{EffectRow, effects_type};
use super::factors::{self, Columns, Factor, crossed, free_name, levels_of, unnamed_factor};
use super::follow_up::Analysis;
use super::groups::{Grouped, Variation, of_test, residuals};
use super::layout::{Layout, typed_call};
use crate::library::prelude::*;
use crate::library::refusals::{must_square, must_vary};
use crate::library::regression::predictors::Predictors;
use crate::stats::factorial::{CellMeans, Correction, Effect, Part};
use crate::stats::one_way::{FTest, OneWay};

choice! {
    pub enum Sphericity { GreenhouseGeisser = "greenhouse_geisser", HuynhFeldt = "huynh_feldt", Assumed = "none" }
}

pub struct Factorial {
    pub layout: Layout,
    pub effects: Vec<Effect>,
    pub measures: Vec<Scores>,
    /// For each measure, its sums in the groups of people.
    pub sums: Vec<OneWay>,
    /// The group of each person.
    pub groups: Arc<Categories>,
    /// With covariates: the analysis that takes each cell as a group.
    pub ancova: Option<Ancova>,
}

result! {
    /// An analysis of variance with several factors or with repeated measures.
    #[pictured]
    Factorial(it): Analysis {
        /// With one effect: its F ratio.
        f["statistic"]: Number = of_test(&it.only()?, "F ratio", FTest::f)?,
        /// With one effect: its p-value, after any correction for sphericity.
        p["p_value", "sig"]: PValue = of_test(&it.only()?, "p-value", FTest::p)?,
        /// With one effect: its degrees of freedom, after that correction.
        df1["df"]: Number = it.only()?.df1,
        /// With one effect: those of its error.
        df2: Number = it.only()?.df2,
        /// With one effect: its share of the variance that it and its error have between them.
        partial_eta2["eta2", "partial_eta_squared"]: Proportion = it.only()?.share(),
        /// The number of people used.
        n: Count = it.sums[0].n,
        /// Each main effect and interaction, and then any covariate. `low` and `high` are the 90% interval of
        /// `partial_eta2`. For repeated measures `df1`, `df2` and `p` have the correction for sphericity, beside
        /// `epsilon`, `p_uncorrected` and Mauchly's test. Groups alone also have Welch's test.
        effects["table", "anova_table", "sphericity", "mauchly", "epsilon"]: Table as effects_type = it.tabulated(it.rows()),
        /// The size, mean and SD of each cell, with the standard error and any adjustment that the analysis gives its mean.
        means["cells", "groups", "emmeans", "adjusted"]: Table as means_type = it.means(),
        /// For each interaction: the test of its other factors at each level of one of them, in the columns of `effects`.
        simple_effects["simple"]: Table as effects_type = it.tabulated(it.simple_rows()),
        /// Without repeated measures: each score minus its cell's mean, or with covariates minus its cell's line.
        residuals["resid"]: PerRow = it.residuals()?,
        /// The source table, with a row for each error.
        sources["ss"]: TableOf<Variation> = it.sources(),
    }
}

/// The names of a call's factors, before the run.
fn factor_names(call: &CallTypes) -> Vec<String> {
    let names = |parameter: &str| match call.argument(parameter).map(|given| (given.ty.plain(), &given.label))
    {
        Some((Type::Table(table, _), _)) => table.names().map(String::from).collect(),
        Some((_, label)) => vec![label.to_string()],
        None => vec![],
    };
    let (between, mut within) = (names("group"), names("within"));
    if call.argument("measures").is_some() && within.is_empty() {
        within.push(unnamed_factor(between.iter().map(String::as_str)));
    }
    [between, within].concat()
}

const CELL_FIGURES: [&str; 5] = ["n", "mean", "sd", "se", "adjusted"];

/// The headings of a cell's figures, of which the last needs covariates.
pub fn figure_names(factors: &[String], has_covariates: bool) -> Vec<String> {
    let names = CELL_FIGURES[..4 + usize::from(has_covariates)].iter();
    names.map(|name| free_name(name, factors.iter().map(String::as_str))).collect()
}

/// Its columns of text also tell `post_hoc`, before the run, what the factors are.
pub fn means_type(call: &CallTypes) -> Result<Type, Fault> {
    let factors = factor_names(call);
    let figures = figure_names(&factors, call.argument("covariate").is_some());
    let column = |kind| move |name: String| (name, Content::of(kind));
    let columns =
        factors.into_iter().map(column(Kind::Text)).chain(figures.into_iter().map(column(Kind::Number)));
    Ok(call.new_table(TableType::new(columns)))
}

/// Several effects have no one F ratio.
pub fn factorial_type(call: &CallTypes) -> Result<Type, Fault> {
    let is_single = factor_names(call).len() <= 1;
    Ok(Factorial::ty(call)?
        .with_fields(|name| is_single || !["f", "p", "df1", "df2", "partial_eta2"].contains(&name)))
}

fn sizes(factors: &[Factor]) -> Vec<usize> {
    factors.iter().map(|factor| factor.levels.len()).collect()
}

fn must_leave_error(n: usize, groups: usize, label: &str) -> Result<(), Fault> {
    match groups {
        _ if n > groups => Ok(()),
        1 => Err(Fault::undefined("Only one person has all of the measures, so nothing shows how much people vary.")),
        _ => Err(Fault::undefined(format!(
            "Each group of `{label}` has only one case, so nothing shows how much scores vary within a group."
        ))
        .help("If the rows are measures of the same people, `wide` makes columns of them, which `anova` can compare.")),
    }
}

impl Factorial {
    pub fn between(
        y: Scores,
        groups: Columns<Grouping>,
        covariates: Option<(Predictors, f64)>,
    ) -> Result<Self, Fault> {
        let (cells, factors) = crossed(&groups, &y.cases)?;
        must_leave_error(y.len(), cells.categories.values.len(), &groups.label)?;
        let data = Grouped::new(y.clone(), cells)?;
        must_vary(&y, &data.sums.whole(), "there are no differences to test")?;
        let ancova =
            covariates.map(|(covariates, level)| Ancova::new(data.clone(), covariates, level)).transpose()?;
        let layout =
            ancova.as_ref().map_or_else(|| data.layout(factors.clone()), |it| it.layout(factors.clone()));
        let Grouped { sums, group, .. } = data;
        Ok(Self {
            effects: layout.effects(),
            layout,
            measures: vec![y],
            sums: vec![sums],
            groups: group.categories,
            ancova,
        })
    }

    pub fn repeated(
        Columns { label, each: measures }: Columns<Scores>,
        groups: Option<Columns<Grouping>>,
        within: Option<Labelled<Table>>,
        method: Sphericity,
    ) -> Result<Self, Fault> {
        let y =
            measures.first().ok_or_else(|| Fault::undefined(format!("`{label}` has no columns.")))?.clone();
        let everyone = Columns { label: Label::default(), each: vec![] };
        let (cells, between) = crossed(groups.as_ref().unwrap_or(&everyone), &y.cases)?;
        let names = Vec::from_iter(measures.iter().map(|measure| &*measure.label));
        let repeated = factors::within(&names, within.as_deref(), &between)?;
        let factors = [&between[..], &repeated].concat();
        factors::check_size(&factors)?;
        let Categories { codes, values, .. } = &*cells.categories;
        must_leave_error(y.len(), values.len(), &cells.label)?;
        let sums = Vec::from_iter(measures.iter().map(|measure| OneWay::of(measure, codes, values.len())));
        measures.iter().zip(&sums).try_for_each(|(own, sums)| must_square(&own.label, own, &sums.whole()))?;
        if sums.iter().all(|own| own.total() == 0.0 && own.mean == sums[0].mean) {
            let message =
                format!("Every value of `{label}` is {}, so there are no differences to test.", exact(y[0]));
            return Err(Fault::undefined(message));
        }
        let columns = Vec::from_iter(measures.iter().map(|measure| &**measure));
        let (group, layout) = (groups.as_ref().map(|it| &it.label), within.as_ref().map(|it| &it.label));
        let layout = Layout {
            cells: CellMeans::repeated(sizes(&between), &sizes(&repeated), &columns, codes, &sums),
            correction: match method {
                Sphericity::GreenhouseGeisser => Correction::GreenhouseGeisser,
                Sphericity::HuynhFeldt => Correction::HuynhFeldt,
                Sphericity::Assumed => Correction::None,
            },
            call: typed_call("anova", &[("", Some(&label)), ("group", group), ("within", layout)]),
            held: vec![],
            outcome: label,
            noun: match &names[..] {
                [first, _, _, _, .., last] => format!("the {} measures from {first} to {last}", names.len()),
                few => listed(few, "and"),
            },
            factors,
            y,
        };
        Ok(Self { effects: layout.effects(), layout, measures, sums, groups: cells.categories, ancova: None })
    }

    fn only(&self) -> Result<FTest, Fault> {
        match &self.effects[..] {
            [only] => Ok(only.corrected(self.layout.correction)),
            _ => Err(Fault::undefined("This analysis has several effects, whose tests are in `.effects`.")),
        }
    }

    /// The test whose error is the variation between people.
    pub fn people(&self) -> FTest {
        self.layout.cells.effect(&self.layout.averaged()).test
    }

    /// The effects, in runs that share an error.
    pub fn strata(&self) -> impl Iterator<Item = &[Effect]> {
        let between = self.layout.cells.between;
        self.effects.chunk_by(move |a, b| a.parts[between..] == b.parts[between..])
    }

    /// An effect's share of its own variance and all that of error, people's differences included (Olejnik and Algina, 2003).
    pub fn generalized_share(&self, effect: &Effect) -> f64 {
        let within = self.strata().filter(|own| self.is_within(&own[0])).map(|own| own[0].test.residual);
        effect.test.explained / (effect.test.explained + self.people().residual + within.sum::<f64>())
    }

    pub fn is_within(&self, effect: &Effect) -> bool {
        effect.parts[self.layout.cells.between..].contains(&Part::Compared)
    }

    fn tabulated(&self, rows: Vec<EffectRow>) -> Table {
        EffectRow::tabulated(rows, self.layout.cells.is_repeated(), self.ancova.is_some())
    }

    fn row(&self, effect: &Effect) -> EffectRow {
        let (Layout { cells, correction, .. }, sphericity) = (&self.layout, effect.sphericity);
        let is_whole = !effect.parts.iter().any(|part| matches!(part, Part::At(_)));
        let plain = EffectRow::of(self.layout.effect_name(&effect.parts), &effect.corrected(*correction));
        EffectRow {
            generalized_eta2: if is_whole { self.generalized_share(effect) } else { f64::NAN },
            epsilon: if self.is_within(effect) { effect.epsilon(*correction) } else { f64::NAN },
            p_uncorrected: of_test(&effect.test, "", FTest::p).unwrap_or(f64::NAN),
            mauchly_w: sphericity.map_or(f64::NAN, |it| it.w),
            mauchly_p: sphericity.map_or(f64::NAN, |it| it.p),
            ..plain.with_welch(cells.welch(&effect.parts))
        }
    }

    /// The name and test of each covariate.
    pub fn covariates(&self) -> Vec<(String, FTest)> {
        self.ancova.iter().flat_map(|ancova| ancova.tests().into_iter().skip(1)).collect()
    }

    pub fn rows(&self) -> Vec<EffectRow> {
        let covariates = self.covariates().into_iter().map(|(name, test)| EffectRow::of(name, &test));
        self.effects.iter().map(|effect| self.row(effect)).chain(covariates).collect()
    }

    /// The rest of an interaction, at each level of its factor `held`.
    pub fn simple_effects(&self, interaction: &Effect, held: usize) -> Vec<Effect> {
        self.layout
            .at_each(&[held], &interaction.parts)
            .iter()
            .map(|own| self.layout.cells.effect(own))
            .collect()
    }

    fn simple_rows(&self) -> Vec<EffectRow> {
        let interactions = self.effects.iter().filter(|effect| effect.factors().len() > 1);
        let simple = interactions.flat_map(|own| {
            own.factors().into_iter().rev().flat_map(move |held| self.simple_effects(own, held))
        });
        simple.map(|effect| self.row(&effect)).collect()
    }

    pub fn sources(&self) -> Vec<Variation> {
        let Layout { cells, correction, .. } = &self.layout;
        let error = |name: &str, test: FTest| Variation::untested(name, test.residual, test.df2);
        let mut rows = Vec::from_iter((cells.between == 0).then(|| error("between people", self.people())));
        for effects in self.strata() {
            let name = |effect: &Effect| self.layout.effect_name(&effect.parts);
            rows.extend(
                effects.iter().map(|own| Variation::explained(&name(own), &own.corrected(*correction))),
            );
            rows.extend(self.covariates().iter().map(|(name, test)| Variation::explained(name, test)));
            let own = match self.is_within(&effects[0]) {
                true => format!("error ({})", name(&effects[0])),
                false if cells.is_repeated() => "error (people)".into(),
                false => "error".into(),
            };
            rows.push(error(&own, effects[0].corrected(*correction)));
        }
        rows
    }

    fn residuals(&self) -> Result<Column, Fault> {
        match (&self.ancova, &self.sums[..]) {
            (Some(ancova), _) => ancova.regression.per_row(|_, residual| residual),
            (None, [sums]) => Ok(residuals(&self.layout.y, &self.groups.codes, sums)),
            _ => Err(Fault::undefined("Repeated measures have several residuals for each person.")
                .help("What their tests assume to be normal is the differences between them, such as `after - before`.")),
        }
    }

    /// The cell at `place` as it was observed.
    pub fn cell(&self, place: usize) -> Moments {
        self.sums[place % self.sums.len()].groups[place / self.sums.len()]
    }

    fn means(&self) -> Table {
        let Layout { factors, .. } = &self.layout;
        let all = self.layout.at_each(&self.layout.others(&[]), &self.layout.averaged());
        let figures = Vec::from_iter(all.iter().enumerate().map(|(place, parts)| {
            let (own, fitted) = (self.cell(place), self.layout.mean(parts));
            [own.n as f64, own.mean, own.sd(Divisor::NMinusOne), fitted.se, fitted.value]
        }));
        let names = Vec::from_iter(factors.iter().map(|factor| factor.label.to_string()));
        let levels = names.iter().enumerate().map(|(at, name)| {
            let level = |place| Cell::Text(factors[at].levels[levels_of(place, factors)[at]].as_str().into());
            NamedColumn::new(&**name, Cells::collect(Kind::Text, (0..all.len()).map(level)))
        });
        let figures =
            figure_names(&names, self.ancova.is_some()).into_iter().enumerate().map(|(at, name)| {
                NamedColumn::new(
                    name,
                    Cells::collect(Kind::Number, figures.iter().map(|row| Number::cell(row[at]))),
                )
            });
        Table::new(levels.chain(figures).collect())
    }
}
