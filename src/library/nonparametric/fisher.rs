//! Fisher's exact test, with the odds ratio and the risk ratio.

use super::crossed::Crossed;
use super::effect::{Effect, Measure, judged, ratio};
use crate::diagnostic::limits::EXACT_STEPS;
use crate::library::cautions::Whole;
use crate::library::plots::bars;
use crate::library::prelude::*;
use crate::stats::dichotomy::Fourfold;
use crate::stats::independence::Independence;
use crate::stats::nonparametric::counts::log_interval;
use crate::stats::nonparametric::exact_tables::{cramers_v_interval, fourfold, independence_p};

builtins! {
    /// Fisher's exact test: whether two columns of categories are related, however small the counts.
    ///
    /// Use it in place of `crosstab` when expected counts are below 5, or to get an odds ratio. The p-value adds up the
    /// chances of all tables with the same totals that are no more likely than this one (Fisher, 1935; Freeman and
    /// Halton, 1951).
    ///
    /// For a 2 × 2 table, give the groups first and the outcome second. Values are taken in ascending order, with
    /// false before true. The ratios are about the outcome's second value, in the second group against the first. The
    /// odds ratio is the conditional estimate, with Cornfield's (1956) exact interval. The risk ratio has the interval
    /// of Katz et al. (1978), and means nothing if the cases were chosen by their outcome. A larger table gets
    /// Cramér's V, with Steiger's (2004) interval, which can be too narrow if the relation lies in rare categories.
    #[formula("odds = share / (1 − share)")]
    #[formula("odds ratio = odds in the second group / odds in the first")]
    #[formula("risk ratio = share in the second group / share in the first")]
    #[search("fisher.test", "fisher exact", "fisher's exact", "fisher's exact test", "exact test", "freeman halton")]
    #[search("odds ratio", "relative risk", "risk ratio")]
    #[related(crosstab, mcnemar, phi)]
    #[example(
        r#"let group = rep(["control", "treated"], times=[12, 12])"#,
        r#"let outcome = rep(["ill", "well", "ill", "well"], times=[9, 3, 3, 9])"#,
        "fisher(group, outcome)",
    )]
    #[noun("exact test of association")]
    fisher {
        fn(
            /// The groups, whose values make the rows.
            a: Grouping,
            /// The outcome, whose values make the columns.
            b: Grouping,
            /// `"sample"` gives the odds ratio as it is worked by hand, with Woolf's (1955) interval, as SPSS does.
            method: OddsMethod = "conditional",
            level: Level,
        ) -> Fisher {
            Fisher::new(Crossed::of(a, b)?, method, level)?
        }
    }
}

choice! {
    enum OddsMethod { Conditional = "conditional", Sample = "sample" }
}

const CONDITIONAL: Measure = ratio("odds ratio", ("exact", "Cornfield's (1956) exact method"));
const SAMPLE: Measure = ratio("odds ratio", ("Woolf", "Woolf's (1955) standard error of its logarithm"));
const RISK: Measure =
    ratio("risk ratio", ("Katz", "the standard error of its logarithm (Katz et al., 1978)"));
const CRAMERS_V: Measure = Measure {
    name: "Cramér's V",
    notation: Notation::Coefficient,
    bounds: (0.0, 1.0),
    method: ("noncentral χ²", "the noncentral chi-square distribution (Steiger, 2004)"),
};
const MOST_WORKED_TABLES: usize = 16;
/// Longer lists are likelier to be scores than the rows of a table.
const MOST_TYPED_COUNTS: usize = 5;

#[derive(Clone)]
struct Fisher {
    table: Crossed,
    pearson: Independence,
    p: f64,
    method: OddsMethod,
    sampling: Sampling,
}

result! {
    /// Fisher's exact test.
    #[pictured]
    Fisher(it) {
        /// The two-sided p-value of the test that the variables are unrelated.
        p["p_value", "sig"]: PValue = it.p,
        /// For a 2 × 2 table, the odds of the outcome's second value in the second group over those in the first.
        odds_ratio["odds", "estimate"]: Effect = it.finite(it.odds_ratio(it.square()?))?,
        /// For a 2 × 2 table, the share with the outcome's second value in the second group over that in the first.
        risk_ratio["relative_risk", "rr"]: Effect = it.finite(it.risk_ratio(it.square()?))?,
        /// Cramér's V, the strength of the relation from 0 to 1.
        cramers_v["v", "cramer"]: Effect = it.cramers_v(),
        /// The number of cases used.
        n: Count = it.table.counts.n,
    }
}

/// `sex is "male"`, or the condition itself for a column of yes and no.
fn holds(x: &Grouping, place: usize) -> Prose {
    match &x.categories.values[place] {
        Cell::Bool(truth) => text!("`{}` is {truth}", x.label),
        value => text!("{} is {}", spoken(&x.label), literal(value)),
    }
}

/// Refuses numbers that never repeat, such as the rows of a table of counts.
fn must_be_cases(Crossed { a, b, counts, .. }: &Crossed) -> Result<(), Fault> {
    let is_numeric = |x: &&Grouping| matches!(x.categories.values[0], Cell::Number(_));
    let never_repeats = |x: &&Grouping| counts.n > 1 && x.categories.values.len() == counts.n;
    let Some(x) = [a, b].into_iter().filter(is_numeric).find(never_repeats) else { return Ok(()) };
    let numbers = |x: &Grouping| {
        Vec::from_iter(x.categories.codes.iter().map(|&code| x.categories.values[code as usize].number()))
    };
    let given = (counts.n <= MOST_TYPED_COUNTS && [a, b].iter().all(is_numeric))
        .then(|| [numbers(a), numbers(b)].concat());
    let (lead, cells) = match given.filter(|cells| cells.iter().all(|&x| x >= 0.0 && x.fract() == 0.0)) {
        Some(cells) => ("If these are two rows of counts", cells),
        None => ("Group scores with `band` first. For a table of counts", vec![10.0, 5.0, 3.0, 12.0]),
    };
    let width = cells.len() / 2;
    let list = |entry: &dyn Fn(usize) -> String| Vec::from_iter((0..cells.len()).map(entry)).join(", ");
    let times = list(&|at| cells[at].to_string());
    let [rows, columns] =
        [list(&|at| (at / width + 1).to_string()), list(&|at| (at % width + 1).to_string())];
    Err(Fault::undefined(format!(
        "Each value of `{}` occurs only once, so they don't look like categories.",
        x.label
    ))
    .help(format!(
        "`fisher` takes a value for each case. {lead}, make the cases with `rep`: \
             `fisher(rep([{rows}], times=[{times}]), rep([{columns}], times=[{times}]))`."
    )))
}

impl Fisher {
    fn new(table: Crossed, method: OddsMethod, level: f64) -> Result<Self, Fault> {
        must_be_cases(&table)?;
        let pearson = table.test()?;
        let p = independence_p(&table.counts, EXACT_STEPS).ok_or_else(|| {
            let (a, b, counts) = (&table.a.label, &table.b.label, &table.counts);
            let [height, width, n, most] =
                [counts.row_totals.len(), counts.column_totals.len(), counts.n, EXACT_STEPS].map(count);
            let message = format!(
                "The exact test of a {height} × {width} table of {n} cases would pass the limit of {most} steps."
            );
            Fault::new(Code::Limit, message).help(format!(
                "`crosstab({a}, {b})` gives the chi-square test. If it finds small counts, merge rare values with `recode`."
            ))
        })?;
        Ok(Self { sampling: Sampling::of(&table.a.cases, level), table, pearson, p, method })
    }

    fn square(&self) -> Result<Fourfold, Fault> {
        fourfold(&self.table.counts).ok_or_else(|| {
            let [height, width] = [&self.table.a, &self.table.b].map(|x| x.categories.values.len());
            Fault::undefined(format!(
                "An odds ratio or a risk ratio needs a 2 × 2 table, but this one is {height} × {width}."
            ))
            .help("Choose two values of each variable with `where`, or use `.cramers_v`.")
        })
    }

    /// A sentence on the first empty cell, if there is one.
    fn empty_cell(&self) -> Option<Prose> {
        let cell = self.table.counts.cells().find(|cell| cell.observed == 0)?;
        Some(text!(
            "There is no case where {} and {}",
            holds(&self.table.a, cell.row),
            holds(&self.table.b, cell.column)
        ))
    }

    fn finite(&self, effect: Effect) -> Result<Effect, Fault> {
        match self.empty_cell().filter(|_| effect.value.is_infinite()) {
            Some(cause) => {
                Err(Fault::undefined(format!("{cause}, so the {} is infinite.", effect.measure.name)))
            }
            None => Ok(effect),
        }
    }

    fn ratio(&self, measure: &'static Measure, what: &str, value: f64, se: f64) -> Effect {
        let (a, b) = (&self.table.a, &self.table.b);
        Effect {
            measure,
            value,
            se: value * se,
            interval: Box::new(move |level| log_interval(value, se, level)),
            meaning: text!(
                "the ratio of the {what} that {} (where {}, against where {})",
                holds(b, 1),
                holds(a, 1),
                holds(a, 0)
            ),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    fn odds_ratio(&self, table: Fourfold) -> Effect {
        match self.method {
            OddsMethod::Sample => self.ratio(&SAMPLE, "odds", table.odds_ratio(), table.log_odds_se()),
            OddsMethod::Conditional => Effect {
                interval: Box::new(move |level| table.conditional_interval(level)),
                ..self.ratio(&CONDITIONAL, "odds", table.conditional_odds_ratio(), f64::NAN)
            },
        }
    }

    fn risk_ratio(&self, table: Fourfold) -> Effect {
        let [second, first] = table.risks();
        self.ratio(&RISK, "chances", second / first, table.log_risk_se())
    }

    fn cramers_v(&self) -> Effect {
        let (pearson, n) = (self.pearson, self.sampling.size());
        let [a, b] = [&self.table.a, &self.table.b].map(|x| spoken(&x.label));
        Effect {
            measure: &CRAMERS_V,
            value: pearson.cramers_v,
            se: f64::NAN,
            interval: Box::new(move |level| cramers_v_interval(pearson, n, level)),
            meaning: text!("the strength of the association between {a} and {b}"),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    /// The one that the headline gives.
    fn effect(&self) -> Effect {
        self.square().map_or_else(|_| self.cramers_v(), |table| self.odds_ratio(table))
    }

    fn read_square(&self, table: Fourfold, odds: &Effect, shown: &Shown, page: &mut Page) {
        let (digits, a, [second, first]) = (page.digits, &self.table.a, table.risks());
        let format = digits.format(Notation::Percent, second - first);
        page.say(text!(
            "Where {}, {} in {} of the cases, against {} where {}.",
            holds(a, 1),
            holds(&self.table.b, 1),
            format.show(second),
            format.show(first),
            holds(a, 0)
        ));
        let risk = self.risk_ratio(table).shown(digits);
        if risk.has_interval() {
            page.say(format!("That is a risk ratio of {} ({}).", risk.value, risk.ci()));
        }
        page.say(judged("association", self.p, self.sampling.level));
        let (low, level) = (shown.interval.0, &shown.level);
        if let Some(cause) = self.empty_cell() {
            page.say(text!(
                "{cause}, so the odds ratio is {}.",
                if odds.value == 0.0 { "0" } else { "infinite" }
            ));
            if odds.value > 0.0 && low > 0.0 {
                page.say(format!("Its {level} interval starts at {} and has no upper end.", shown.low));
            }
        } else if (odds.value / (second / first)).max(second / first / odds.value) > 1.25 {
            page.say(
                "The odds ratio compares odds. Only the risk ratio says how many times as likely the outcome is.",
            );
        }
        let is_significant = apa::is_significant(self.p, self.sampling.level);
        let differs = |(_, (low, high)): &(&str, (f64, f64))| {
            !low.is_nan() && (*low > 1.0 || *high < 1.0) != is_significant
        };
        if let Some((name, _)) = [("odds", shown.interval), ("risk", risk.interval)].into_iter().find(differs)
        {
            page.say(format!(
                "The interval of the {name} ratio {} 1, however. The test and the interval use different methods, so the \
                 evidence is unclear.",
if is_significant { "includes" } else { "excludes" } ));
        }
    }

    /// Each table with these totals that counts towards p.
    fn explain_p(&self, table: Fourfold, page: &mut Page) {
        let (digits, chances) = (page.digits, table.chances(1.0));
        let [yes, no, other_yes, _] = table.margins();
        page.equation(
            "x",
            [
                text!("the count where {} and {}", holds(&self.table.a, 1), holds(&self.table.b, 1)),
                exact(table.0[0]).into(),
            ],
        );
        page.equation(
            "chance of x",
            [format!("C({yes}, x) · C({no}, {other_yes} − x) / C({}, {other_yes})", table.n())],
        );
        let rare = Vec::from_iter(chances.as_rare_as(table.0[0]).take(MOST_WORKED_TABLES + 1));
        if (1..=MOST_WORKED_TABLES).contains(&rare.len()) {
            let mut grid = Grid::labelled(["x", "chance"]);
            rare.iter().for_each(|&(count, chance)| grid.row([exact(count), digits.worked(chance)]));
            page.grid(grid);
        }
        page.equation(
            "p",
            [
                "the sum of the chances that are no greater than that of this table".into(),
                digits.worked(self.p),
            ],
        );
    }
}

impl Report for Fisher {
    fn report(&self, page: &mut Page) {
        let (digits, effect) = (page.digits, self.effect());
        let shown = effect.shown(digits);
        let size = effect.figures(&shown).into_iter().filter(|_| effect.value.is_finite());
        headline(page, [format!("exact {}", digits.p(self.p))].into_iter().chain(size), &self.table.a.cases);
        self.table.grid().into_iter().for_each(|grid| page.grid(grid));
        if let Ok(table) = self.square() {
            return self.read_square(table, &effect, &shown, page);
        }
        let ([a, b], level) = ([&self.table.a, &self.table.b].map(|x| spoken(&x.label)), self.sampling.level);
        page.say(judged(text!("association between {a} and {b}"), self.p, level));
        if apa::is_significant(self.p, level) {
            page.sentences.extend(self.table.largest_excess(digits));
        }
        page.notes.extend(effect.note());
        // The mean of chi-square for unrelated variables, given the totals.
        let by_chance = self.pearson.df as f64 / ((self.sampling.size() - 1.0) * self.pearson.shorter as f64);
        page.say(format!(
            "V runs from 0 to 1, and chance alone would give about {} in a table like this.",
            digits.coefficient(by_chance.sqrt())
        ));
    }

    fn explain(&self, page: &mut Page) {
        self.table.grid().into_iter().for_each(|grid| page.grid(grid));
        let (digits, Ok(table)) = (page.digits, self.square()) else {
            let rule = "the sum of the chances of all tables with these totals that are no more likely than this one";
            return page.equation("p", [rule.into(), page.digits.worked(self.p)]);
        };
        self.explain_p(table, page);
        let [a, b, c, d] = table.0;
        if b * c > 0.0 {
            let filled = format!("({a} / {b}) / ({c} / {d})");
            page.equation("sample odds ratio", [filled, digits.worked(table.odds_ratio())]);
        }
        if a * b * c * d > 0.0 && self.method == OddsMethod::Conditional {
            let rule = "the one that makes this table most likely, given its totals";
            page.equation("odds ratio", [rule.into(), digits.worked(table.conditional_odds_ratio())]);
        }
        if c > 0.0 {
            let filled = format!("({a} / {}) / ({c} / {})", a + b, c + d);
            page.equation("risk ratio", [filled, digits.worked(self.risk_ratio(table).value)]);
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Crossed { a, b, .. }, level, effect) = (&self.table, self.sampling.level, self.effect());
        let not = if apa::is_significant(self.p, level) { "" } else { "not " };
        let claim = text!(
            "In Fisher's exact test, the association between {} and {} was {not}statistically significant",
            a.label.noun(),
            b.label.noun()
        );
        let symbol = if self.square().is_ok() { text!("⟨OR⟩") } else { text!("Cramér's ⟨V⟩") };
        let size = effect.cited(symbol, digits).into_iter().filter(|_| effect.value.is_finite());
        Some(apa::sentence(
            claim,
            [apa::p_at(digits, self.p, level)].into_iter().chain(size).chain([apa::n_of(&a.cases)]),
        ))
    }
}

impl Pictured for Fisher {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(bars::crossed(
            &self.table.a,
            &self.table.b,
            text!("Fisher's exact test gives {}.", Digits::default().p(self.p)),
        ))
    }
}
