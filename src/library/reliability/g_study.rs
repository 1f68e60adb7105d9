//! Generalisability studies.

use super::d_study::{DStudy, Dependability};
use crate::diagnostic::limits::FACETS;
use crate::library::prelude::*;
use crate::library::refusals::must_vary;
use crate::stats::generalisability::decision::Decision;
use crate::stats::generalisability::{Component, Components, Effect, Factor, Flaw, PERSONS, factors_of};

builtins! {
    /// A generalisability study: how much of the variance in scores comes from people, and how much from each source of error.
    ///
    /// Use it when people are scored under several conditions at once, such as on several tasks by several markers. Each
    /// such kind of condition is a facet. The table has one row for each score, which `long` makes from one column for each
    /// condition. The facets are crossed, and their levels count as a random sample of those that could be used.
    ///
    /// The components come from the analysis of variance (Brennan, 2001), and a negative one counts as 0. Their intervals
    /// are those of Ting et al. (1990), and those of G and phi follow Gui et al. (1995). If some cells have no score, the
    /// components come from the first method of Henderson (1953), and have no intervals.
    #[formula("σ²_p = (MS_p − MS_pt − MS_pm + MS_residual) / (n_t·n_m), for tasks t and markers m")]
    #[search("generalizability", "generalisability", "g theory", "gstudy", "gtheory", "genova", "variance components")]
    #[search("generalizability theory", "generalisability theory", "varcomp")]
    #[related(d_study, icc, alpha, long)]
    #[example(
        "let pupil = rep(1..30, times=12)",
        "let essay = rep(rep(1..4, each=30), times=3)",
        "let marker = rep(1..3, each=120)",
        "let mark = rep(normal(30, mean=10, sd=2), times=12) + rep(normal(120), times=3) + marker / 2 + normal(360)",
        "g_study(mark, person=pupil, facets=[essay, marker])",
    )]
    #[advice(scores_in_columns)]
    #[noun("generalisability study")]
    g_study {
        fn(
            /// The scores, one in each row.
            score: Scores,
            /// Whose score it is.
            person: Named<Grouping>,
            /// One to three columns that say under which conditions it was given, such as `[task, marker]`.
            facets: Named<Variables>,
            level: Level,
            rules: ReliabilityRules,
        ) -> GStudy as g_study_type {
            check_facets(facets.columns.len(), &facets.label)?;
            let own = facets.columns.iter().enumerate().map(|(place, cells)| (facets.label_of(place), Arc::new(Categories::of(cells))));
            let factors = [(person.label, person.categories)].into_iter().chain(own).collect();
            GStudy::new(score, factors, level, rules)?
        }
    }
}

/// For a column of scores for each rater or task, as `icc` takes them.
fn scores_in_columns(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let Some(Written { ty: Type::Table(..), text, span, .. }) = site.argument(0) else { return error };
    if error.span != *span {
        return error;
    }
    error.drop_fix();
    error.help(format!(
        "`g_study` takes one score in each row. If each rater or task has a column, first make those columns into rows \
         with `long`, which `help long` explains. With one facet, `icc({text})` takes the columns as they are."
    ))
}

fn check_facets(facets: usize, label: &str) -> Result<(), Fault> {
    let message = format!(
        "`g_study` takes from 1 to {FACETS} facets, but `{label}` has {}.",
        counted(facets, "column")
    );
    let help = "A facet is one column that names each score's task, marker or occasion. If each of those has a column of scores, use `long` first.";
    if (1..=FACETS).contains(&facets) { Ok(()) } else { Err(Fault::new(Code::Limit, message).help(help)) }
}

fn g_study_type(call: &CallTypes) -> Result<Type, Fault> {
    if let Some((Type::Table(table, _), label)) = call.argument("facets").map(|it| (&it.ty, &it.label)) {
        check_facets(table.columns.len().max(1), label)?;
    }
    GStudy::ty(call)
}

#[derive(Clone)]
pub struct GStudy {
    pub score: Scores,
    /// The persons, and then the facets.
    pub factors: Vec<(Label, Arc<Categories>)>,
    pub components: Arc<Components>,
    pub sampling: Sampling,
    pub rules: &'static Rule,
}

rows! {
    struct ComponentRow {
        source: Text, df: Number, ms: Number, estimate: Number, variance: Number, low: Number, high: Number,
        share: Proportion,
    }
}

result! {
    /// The variance components of people and facets.
    #[pictured]
    GStudy(it) {
        /// Main effects, then interactions, then the residual. `variance` is the `estimate`, or 0 if that is negative,
        /// and `share` is its part of the total.
        components["variances", "effects"]: TableOf<ComponentRow> = it.rows(),
        /// The generalisability coefficient of the study's own design, for comparing people.
        g["rho", "relative"]: Dependability = it.own_design().estimate(Decision::Relative),
        /// Its index of dependability, for holding scores against a standard.
        phi["dependability", "absolute"]: Dependability = it.own_design().estimate(Decision::Absolute),
        /// The number of scores used.
        n: Count = it.score.len(),
        /// The number of people.
        n_people["people", "persons"]: Count = it.components.levels[0],
    }
}

impl GStudy {
    fn new(
        score: Scores,
        factors: Vec<(Label, Arc<Categories>)>,
        level: f64,
        rules: &'static Rule,
    ) -> Result<Self, Fault> {
        if let Some((name, only)) = factors.iter().find(|(_, own)| own.values.len() < 2) {
            let only = literal(&only.values[0]);
            return Err(Fault::undefined(format!(
                "`{name}` is {only} in every row used, so its variance can't be estimated."
            )));
        }
        let moments = Moments::of(&score).settled();
        must_vary(&score, &moments, "there is no variance to divide up")?;
        let deviations: Vec<f64> = score.iter().map(|x| x - moments.mean).collect();
        let coded: Vec<Factor> =
            factors.iter().map(|(_, own)| Factor { codes: &own.codes, levels: own.values.len() }).collect();
        let components =
            Components::of(&deviations, &coded).map_err(|flaw| refusal(flaw, &factors, &score.cases))?;
        if components.each.iter().all(|it| it.effect & PERSONS == 0 || it.variance() == 0.0) {
            let label = &score.label;
            return Err(Fault::undefined(format!(
                "Under the same conditions everyone has the same `{label}`, so nothing tells the people apart."
            )));
        }
        let sampling = Sampling::of(&score.cases, level);
        Ok(Self { score, factors, components: Arc::new(components), sampling, rules })
    }

    pub fn facets(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.factors[1..].iter().map(|(name, _)| name)
    }

    /// With empty cells, it has as many levels as a person typically met.
    pub fn own_design(&self) -> DStudy {
        DStudy {
            study: self.clone(),
            sizes: self.components.met.iter().map(|met| met.round()).collect(),
            search: None,
        }
    }

    pub fn is_residual(&self, effect: Effect) -> bool {
        effect.count_ones() as usize == self.factors.len()
    }

    /// `person × task`.
    pub fn source(&self, effect: Effect) -> String {
        let names = factors_of(effect).map(|factor| self.factors[factor].0.to_string());
        if self.is_residual(effect) { "residual".into() } else { names.collect::<Vec<_>>().join(" × ") }
    }

    fn rows(&self) -> Vec<ComponentRow> {
        let row = |(it, (low, high)): (&Component, (f64, f64))| ComponentRow {
            source: self.source(it.effect),
            df: it.source.map_or(f64::NAN, |source| source.df),
            ms: it.source.map_or(f64::NAN, |source| source.mean_square()),
            estimate: it.estimate,
            variance: it.variance(),
            low,
            high,
            share: it.variance() / self.components.total(),
        };
        self.components.each.iter().zip(self.components.intervals(self.sampling.level)).map(row).collect()
    }
}

/// `person = 3, task = "a"`, for the level that `code` gives of each factor.
pub fn cell_name(factors: &[(Label, Arc<Categories>)], code: &dyn Fn(usize) -> usize) -> String {
    let level = |(place, (name, own)): (usize, &(Label, Arc<Categories>))| {
        format!("{name} = {}", literal(&own.values[code(place)]))
    };
    factors.iter().enumerate().map(level).collect::<Vec<_>>().join(", ")
}

fn refusal(flaw: Flaw, factors: &[(Label, Arc<Categories>)], cases: &Cases) -> Fault {
    match flaw {
        Flaw::Doubled(pair) => {
            let [first, second] = pair.map(|case| cases.row_number(case));
            let cell = cell_name(factors, &|factor| factors[factor].1.codes[pair[0]] as usize);
            Fault::undefined(format!("Rows {first} and {second} are both for {cell}, but each combination can have only one score."))
                .help("If another column tells such rows apart, add it to `facets`. If a row was entered twice, `distinct` removes it.")
        }
        Flaw::Nested { within, factor } => {
            let names = listed(factors_of(within).map(|place| code(&factors[place].0)), "and");
            let each = if within.count_ones() == 1 { "value" } else { "combination" };
            Fault::undefined(format!(
                "Each {each} of {names} occurs with only one value of `{}`, so their effects can't be told apart.",
                factors[factor].0
            ))
            .help("`g_study` needs crossed facets, so that different people share the same levels of each. If each person has raters of their own, use `icc` with `same_raters=false`.")
        }
        Flaw::TooSparse => Fault::undefined(
            "Too many combinations have no score for the sources of variance to be told apart.",
        )
        .help("Leave out a facet, or collect the missing scores."),
    }
}
