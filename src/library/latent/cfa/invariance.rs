//! Measurement invariance: the same factor model in several groups, with ever more of it held equal.

use rayon::prelude::*;

use super::data::{Data, Method};
use super::model::{NamedModel, Traits, as_in_lavaan};
use super::result::known_factors;
use super::solution::Solution;
use crate::diagnostic::limits::INVARIANCE_GROUPS;
use crate::library::comparing::factors::{Factor, free_name};
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::confirmatory::{Difference, Equal, Implied};

/// A step fails if the CFI falls by more than this (Cheung and Rensvold, 2002), and its test is significant too.
pub const CFI_FALL: f64 = 0.01;
/// A factor needs this many items that are equal in all groups (Byrne, Shavelson and Muthén, 1989).
const ANCHORS: usize = 2;
/// The search for the items that break a step gives up after this many.
const MOST_RELEASED: usize = 8;

builtins! {
    /// Measurement invariance: whether a questionnaire measures the same things in the same way in several groups.
    ///
    /// Use it before you compare groups on their scores. It fits the model of `cfa` to each group (configural), and then
    /// holds equal the loadings (metric), the intercepts too (scalar) and the error variances too (strict). A step fails
    /// if its test is significant and the CFI falls by more than .01 (Cheung and Rensvold, 2002). Ordered items begin
    /// with their thresholds, as Wu and Estabrook (2016) advise, and with an item of two answers they go straight to the
    /// scalar step. Scaled differences follow Satorra and Bentler (2001), or for ordered items Satorra (2000).
    #[formula("Δχ² = χ² of the step − χ² of the step before")]
    #[search("measurement invariance", "multigroup cfa", "measEq", "measurementInvariance", "metric invariance")]
    #[search("scalar invariance", "partial invariance", "latent means", "factorial invariance")]
    #[related(cfa, dif, t_test)]
    #[example(
        r#"let language = rep(["first", "second"], each=200)"#,
        "let calm = normal(400)",
        "fn item() = calm + normal(400, sd=0.8)",
        r#"use [q1 = item(), q2 = item(), q3 = item() + 0.8 * (language == "second"), q4 = item(), q5 = item()]"#,
        "invariance([calmness = q1..q5], group=language)",
    )]
    #[advice(as_in_lavaan)]
    #[noun("tests of measurement invariance")]
    invariance {
        fn(
            /// The factors with their items, as in `[calm = q1..q5, drive = q6..q10]`.
            battery: Traits,
            /// Which group each person is in. The others' means are measured from the first.
            group: Named<Column>,
            /// Items that keep their own parameters in each group, at every step.
            free: Option<Names>,
            /// Whether the items are ratings of a few points, which cut a normal trait.
            ordered: Bool = false,
            /// Whether to allow for scores that aren't normally distributed.
            robust: Bool = false,
            /// Whether to use every row that has an answer, by full-information maximum likelihood.
            fiml: Bool = false,
            /// Pairs of items whose errors may correlate in each group, as in `["q1:q2"]`.
            correlated: Option<Names>,
            level: Level,
            progress: RunProgress,
        ) -> Invariance as invariance_type {
            let Traits { items, ty } = battery;
            let names = NamedModel::new("invariance", (ty.table(), &items.label), items.names.clone(), correlated.as_ref(), None)?;
            let released = released(&names, free.as_ref(), &items.label)?;
            let data = Data::new("invariance", items, Some(&group), Method::new(robust, fiml, ordered)?, &progress)?;
            Invariance::new(data, names, released, level, progress)?
        }
    }
}

fn invariance_type(call: &CallTypes) -> Result<Type, Fault> {
    if let Some((names, battery)) = NamedModel::check("invariance", call)?.zip(call.argument("battery")) {
        released(&names, Some(&Names::of(call.constant("free"))), &battery.label)?;
    }
    Invariance::ty(call)
}

/// The first factor that these items would leave too few that are equal.
fn unanchored(names: &NamedModel, released: &[usize]) -> Option<usize> {
    names
        .model
        .factors
        .iter()
        .position(|items| items.iter().filter(|item| !released.contains(item)).count() < ANCHORS)
}

fn released(names: &NamedModel, free: Option<&Names>, label: &str) -> Result<Vec<usize>, Fault> {
    let released =
        free.map_or(Ok(vec![]), |free| free.find(names.items.iter().map(|name| &**name), label))?;
    match unanchored(names, &released).map(|at| &names.factors[at]) {
        Some(factor) => Err(Fault::undefined(format!(
            "`free=` leaves `{factor}` fewer than two items that are equal in all groups, so nothing could be tested or compared."
        ))
        .help("Free fewer of its items, or leave the factor out.")),
        None => Ok(released),
    }
}

pub fn must_have_few_groups(group: &Grouping) -> Result<(), Fault> {
    let groups = group.categories.values.len();
    let message = || {
        format!(
            "`invariance` takes at most {INVARIANCE_GROUPS} groups, but `{}` has {} values.",
            group.label,
            count(groups)
        )
    };
    if groups > INVARIANCE_GROUPS {
        Err(Fault::new(Code::Limit, message()).help("Make fewer groups with `band` or `recode`."))
    } else {
        Ok(())
    }
}

pub fn step_name(equal: Equal) -> &'static str {
    match equal {
        Equal::Nothing => "configural",
        Equal::Thresholds => "thresholds",
        Equal::Loadings => "metric",
        Equal::Intercepts => "scalar",
        Equal::Residuals => "strict",
    }
}

/// What one step costs beside the step before.
#[derive(Clone, Copy)]
pub struct Change {
    pub test: Difference,
    pub cfi: f64,
}

impl Change {
    fn between(before: &Solution, after: &Solution) -> Self {
        Self { test: before.difference(after), cfi: after.indices().cfi() - before.indices().cfi() }
    }

    pub fn is_significant(self) -> bool {
        apa::is_significant(self.test.p(), USUAL_LEVEL)
    }

    /// Whether the CFI falls too far, as it is printed.
    pub fn is_large(self) -> bool {
        (self.cfi * 1e3).round() < -CFI_FALL * 1e3
    }

    /// A step whose test can't be scaled goes by the CFI alone.
    pub fn fails(self) -> bool {
        self.is_large() && (self.is_significant() || self.test.chi2.is_nan())
    }
}

/// The items that break a step, the worst first.
pub struct Suspects {
    pub step: usize,
    /// Each with what the unscaled chi-square is expected to lose.
    pub items: Vec<(usize, f64)>,
    /// Whether the step holds once they are free.
    pub mend_it: bool,
}

pub struct Invariance {
    pub steps: Vec<Solution>,
    pub released: Vec<usize>,
    pub level: f64,
    progress: RunProgress,
    changes: OnceLock<Vec<Change>>,
    suspects: OnceLock<Option<Suspects>>,
}

rows! {
    pub struct StepRow {
        step: Text, chi2: Number, df: Count, p: PValue, cfi: Coefficient, tli: Coefficient, rmsea: Coefficient, srmr: Coefficient,
        chi2_change: Number, df_change: Number, p_change: PValue, cfi_change: Coefficient, rmsea_change: Coefficient
    }
}

rows! {
    pub struct GapRow { group: Text, factor: Text, difference: Number, se: Number, low: Number, high: Number, p: PValue, sd: Number }
}

rows! {
    struct SuspectRow { item: Text, step: Text, chi2: Number }
}

result! {
    /// The tests of measurement invariance.
    #[pictured]
    Invariance(it) {
        /// The number of rows used.
        n: Count = it.steps[0].fit.n(),
        /// The fit of each model, and its change from the one before.
        steps["table", "models", "fit"]: TableOf<StepRow> = it.step_rows(),
        /// Each group's factor means in the scalar model, in SDs of the first group and measured from its means.
        means["latent_means"]: Table as means_type = it.means(),
        /// The same for each later group and factor, with a standard error, an interval, a test and the group's own SD.
        differences: TableOf<GapRow> = it.gaps(),
        /// The items that were freed, one after another, to mend the first step that fails. `chi2` is what each was
        /// expected to take from the unscaled chi-square.
        items["suspects", "noninvariant"]: TableOf<SuspectRow> = it.suspect_rows(),
    }
}

fn group_heading(factors: &[Arc<str>]) -> String {
    free_name("group", factors.iter().map(|name| &**name))
}

fn means_type(call: &CallTypes) -> Result<Type, Fault> {
    let factors = known_factors(call, false);
    let first = (Arc::from(group_heading(&factors)), Content::of(Kind::Text));
    Ok(call.new_table(TableType::new(
        [first].into_iter().chain(factors.into_iter().map(|name| (name, Content::of(Kind::Number)))),
    )))
}

impl Invariance {
    fn new(
        data: Data,
        names: NamedModel,
        released: Vec<usize>,
        level: f64,
        progress: RunProgress,
    ) -> Result<Self, Fault> {
        let later: &[Equal] = match data.method.ordered {
            true if data.answers.iter().any(|own| own.len() == 2) => &[Equal::Intercepts, Equal::Residuals],
            true => &[Equal::Thresholds, Equal::Loadings, Equal::Intercepts, Equal::Residuals],
            false => &[Equal::Loadings, Equal::Intercepts, Equal::Residuals],
        };
        let mut steps = vec![Solution::new(data, names, "The configural model", &progress)?];
        for &equal in later {
            let name = format!("The {} model", step_name(equal));
            steps.push(steps[steps.len() - 1].with(equal, released.clone(), &name, &progress)?);
        }
        Ok(Self { steps, released, level, progress, changes: OnceLock::new(), suspects: OnceLock::new() })
    }

    pub fn names(&self) -> &NamedModel {
        &self.steps[0].problem.names
    }

    pub fn data(&self) -> &Data {
        &self.steps[0].problem.data
    }

    pub fn groups(&self) -> &Factor {
        self.data().factor.as_ref().expect("`invariance` is given its groups")
    }

    pub fn equal(&self, step: usize) -> Equal {
        self.steps[step].fit.structure.equal
    }

    /// For each step but the first.
    pub fn changes(&self) -> &[Change] {
        self.changes
            .get_or_init(|| self.steps.windows(2).map(|two| Change::between(&two[0], &two[1])).collect())
    }

    pub fn step_rows(&self) -> Vec<StepRow> {
        let row = |(step, own): (usize, &Solution)| {
            let (indices, before) = (own.indices(), step.checked_sub(1));
            let change =
                |figure: &dyn Fn(Change) -> f64| before.map_or(f64::NAN, |at| figure(self.changes()[at]));
            StepRow {
                step: step_name(self.equal(step)).into(),
                chi2: indices.test.chi2,
                df: indices.test.df,
                p: indices.test.p(),
                cfi: indices.cfi(),
                tli: indices.tli(),
                rmsea: indices.rmsea(),
                srmr: own.fit.srmr(),
                chi2_change: change(&|it| it.test.chi2),
                df_change: change(&|it| it.test.df as f64),
                p_change: change(&|it| it.test.p()),
                cfi_change: change(&|it| it.cfi),
                rmsea_change: before
                    .map_or(f64::NAN, |at| indices.rmsea() - self.steps[at].indices().rmsea()),
            }
        };
        self.steps.iter().enumerate().map(row).collect()
    }

    /// The last step is the strict one.
    pub fn scalar(&self) -> &Solution {
        &self.steps[self.steps.len() - 2]
    }

    fn means(&self) -> Table {
        let (factors, levels) = (&self.names().factors, &self.groups().levels);
        let names = Cells::collect(Kind::Text, levels.iter().map(|name| Cell::Text(name.as_str().into())));
        let means =
            Vec::from_iter((0..levels.len()).map(|group| self.scalar().fit.implied(group).factor_means));
        let column = |(at, name): (usize, &Arc<str>)| {
            NamedColumn::new(name.clone(), Vec::from_iter(means.iter().map(|own| own[at] + 0.0)))
        };
        Table::new(
            [NamedColumn::new(group_heading(factors), names)]
                .into_iter()
                .chain(factors.iter().enumerate().map(column))
                .collect(),
        )
    }

    pub fn gaps(&self) -> Vec<GapRow> {
        let (scalar, critical, mut rows) = (self.scalar(), Normal.critical(self.level), vec![]);
        for (place, group) in self.groups().levels.iter().enumerate().skip(1) {
            let (implied, means) =
                (scalar.fit.implied(place), |implied: &Implied| implied.factor_means.as_slice().to_vec());
            for (at, se) in scalar.fit.standard_errors(scalar.errors(), place, &means).into_iter().enumerate()
            {
                let (difference, sd) = (implied.factor_means[at], implied.factors[(at, at)].sqrt());
                let [low, high] = [-critical, critical].map(|times| difference + times * se);
                let (group, factor) = (group.clone(), self.names().factors[at].to_string());
                rows.push(GapRow {
                    group,
                    factor,
                    difference,
                    se,
                    low,
                    high,
                    p: Normal.two_sided(difference / se),
                    sd,
                });
            }
        }
        rows
    }

    /// What the release of each item would take from a model's chi-square, for those that their factors can spare.
    pub fn gains(&self, solution: &Solution) -> Vec<(usize, f64)> {
        let released = &solution.fit.structure.released;
        let is_spare = |item: &usize| {
            !released.contains(item)
                && unanchored(self.names(), &[&released[..], &[*item]].concat()).is_none()
        };
        let spare = (0..self.names().items.len()).into_par_iter().filter(is_spare);
        spare
            .map(|item| (item, solution.fit.gain_from_releasing(item)))
            .filter(|(_, gain)| gain.is_finite())
            .collect()
    }

    pub fn worst_item(&self, solution: &Solution) -> Option<(usize, f64)> {
        self.gains(solution).into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Frees the worst item and fits the first failing step again, until it holds.
    pub fn suspects(&self) -> Option<&Suspects> {
        let search = || {
            let step = self.changes().iter().position(|change| change.fails())? + 1;
            let (mut found, mut refitted) = (Suspects { step, items: vec![], mend_it: false }, None);
            while found.items.len() < MOST_RELEASED && !found.mend_it {
                let last: &Solution = refitted.as_ref().unwrap_or(&self.steps[step]);
                let Some((item, gain)) = self.worst_item(last) else { break };
                let released = [&last.fit.structure.released[..], &[item]].concat();
                found.items.push((item, gain));
                let [before, after] = [step - 1, step]
                    .map(|at| self.steps[at].with(self.equal(at), released.clone(), "", &self.progress));
                let (Ok(before), Ok(after)) = (before, after) else { break };
                (found.mend_it, refitted) = (!Change::between(&before, &after).fails(), Some(after));
            }
            Some(found)
        };
        self.suspects.get_or_init(search).as_ref()
    }

    fn suspect_rows(&self) -> Vec<SuspectRow> {
        let Some(Suspects { step, items, .. }) = self.suspects() else { return vec![] };
        let row = |&(item, chi2): &(usize, f64)| SuspectRow {
            item: self.names().items[item].to_string(),
            step: step_name(self.equal(*step)).into(),
            chi2,
        };
        items.iter().map(row).collect()
    }
}
