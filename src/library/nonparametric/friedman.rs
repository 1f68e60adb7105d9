//! Friedman's test.

use super::effect::{Effect, Measure, differed};
use super::ranked::{MeanRanks, explain_ties, medians, verdict};
use crate::library::cautions::Whole;
use crate::library::comparing::factors::Factor;
use crate::library::comparing::follow_up::Analysis;
use crate::library::plots::groups::{MOST_GROUPS, boxes};
use crate::library::plots::layout::fitted;
use crate::library::plots::marks::titled;
use crate::library::prelude::*;
use crate::library::working;
use crate::stats::nonparametric::several::{RankVariance, rank_row};
use crate::stats::order::median;

builtins! {
    /// Friedman's test: whether the same people tend to score higher on some occasions than on others.
    ///
    /// Use it in place of a repeated-measures `anova` for ratings, or for skewed scores of a few people. Each column
    /// is an occasion or a condition, and each row is a person. Friedman's (1937) test ranks each person's own scores
    /// and compares the columns' mean ranks. It is corrected for ties, so for scores of 0 and 1 it is Cochran's Q.
    /// Kendall's W says how well the people agree on the order, from 0 to 1. Its interval comes from the
    /// jackknife (Miller, 1974) of arcsin √W, and starts at 0 unless the test is significant.
    #[formula("χ² = 12 / (n·k·(k + 1)) · ΣR² − 3·n·(k + 1), where R is the sum of ranks of one of k columns")]
    #[formula("W = χ² / (n·(k − 1))")]
    #[search("friedman.test", "friedmanchisquare", "friedman anova", "kendall's w", "coefficient of concordance")]
    #[search("cochran's q")]
    #[related(anova, wilcoxon, kruskal)]
    #[example(
        "let before = [7, 8, 6, 9, 7, 8, 5, 9, 6, 8]",
        "let during = [5, 8, 4, 6, 6, 9, 4, 7, 5, 5]",
        "let after = [4, 5, 5, 3, 6, 6, 2, 4, 3, 6]",
        "friedman([before, during, after])",
    )]
    #[advice(scores_in_rows)]
    #[noun("Friedman test")]
    friedman {
        fn(
            /// A column for each occasion or condition.
            measures: Items,
            level: Level,
        ) -> Friedman {
            Friedman::new(measures, level)?
        }
    }
}

/// For one column of scores, with another that says which occasion each is from.
fn scores_in_rows(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let [y @ Written { ty: Type::Column(..), .. }, group, ..] = &site.written[..] else { return error };
    if group.name.as_deref().map_or(group.ty.kind() != Some(Kind::Text), |name| name != "group") {
        return error;
    }
    error.drop_fix();
    error.help(format!(
        "`friedman` takes a column for each occasion. {} For separate groups, write `kruskal({}, group={})`.",
        super::ranked::widen_first(&y.text, &group.text),
        y.text,
        group.text
    ))
}

const CONCORDANCE: Measure = Measure {
    name: "Kendall's W",
    notation: Notation::Coefficient,
    bounds: (0.0, 1.0),
    method: ("jackknife", "the jackknife (Miller, 1974) of arcsin √W"),
};
/// With fewer scores than this in all, the statistic moves in steps too large for the chi-square distribution.
const ENOUGH_SCORES: usize = 30;
const MOST_SHOWN: usize = 20;

#[derive(Clone)]
pub struct Friedman {
    pub scores: Items,
    pub test: RankVariance,
    pub sampling: Sampling,
}

rows! {
    struct RankedColumn { measure: Text, median: Unsettled<Number>, mean_rank: Number }
}

result! {
    /// Friedman's test.
    #[pictured]
    Friedman(it): Analysis {
        /// Friedman's chi-square, corrected for ties.
        chi2["statistic", "chisq", "q"]: Number = it.test.chi2(),
        /// Its degrees of freedom.
        df: Number = it.test.df(),
        /// The p-value of the test that every order of the columns is equally likely.
        p["p_value", "sig"]: PValue = it.test.p(),
        /// Kendall's W: how well the cases agree on the order of the columns, with its interval.
        w["kendalls_w", "effect_size"]: Effect = it.w(),
        /// The number of cases used.
        n: Count = it.n(),
        /// The median and mean rank of each column.
        measures["columns", "medians", "ranks"]: TableOf<RankedColumn> = (0..it.k()).map(|place| it.row(place)).collect(),
    }
}

fn with_numbers<T>(scores: &Items, work: impl FnOnce(&[&[f64]]) -> T) -> T {
    let columns = Vec::from_iter(scores.columns.iter().map(Cells::numbers));
    work(&Vec::from_iter(columns.iter().map(|column| column.as_slice())))
}

impl Friedman {
    fn new(scores: Items, level: f64) -> Result<Self, Fault> {
        if scores.columns.len() < 2 {
            return Err(Fault::undefined(
                "Friedman's test compares two or more columns, but there is only one.",
            )
            .help("Give a column for each occasion, as in `friedman([before, during, after])`."));
        }
        if scores.cases.n() < 2 {
            return Err(Fault::undefined(
                "Friedman's test needs at least 2 complete rows, but there is only 1.",
            ));
        }
        let test = with_numbers(&scores, RankVariance::of_rows);
        if test.variance() == 0.0 {
            return Err(Fault::undefined(format!(
                "Each row of `{}` has the same score in every column, so all ranks are tied and there is nothing to test.",
                scores.label
            )));
        }
        Ok(Self { sampling: Sampling::of(&scores.cases, level), scores, test })
    }

    /// For the test of each pair of columns that Siegel and Castellan (1988) give. It has no correction for ties.
    pub fn mean_ranks(&self) -> MeanRanks {
        let variance = self.k() as f64 * (self.k() + 1) as f64 / (12.0 * self.n() as f64);
        MeanRanks {
            outcome: self.scores.label.clone(),
            factor: Factor::of_columns(
                "measure",
                &Vec::from_iter(self.scores.names.iter().map(|name| &**name)),
            ),
            levels: self.test.mean_ranks.iter().map(|&mean| (mean, variance)).collect(),
            tests: ["comparisons of mean ranks", " (Siegel and Castellan, 1988)"],
            p: self.test.p(),
            cases: self.scores.cases.clone(),
        }
    }

    fn n(&self) -> usize {
        self.scores.cases.n()
    }

    fn k(&self) -> usize {
        self.scores.columns.len()
    }

    fn row(&self, place: usize) -> RankedColumn {
        let (column, mean_rank) = (self.scores.names[place].to_string(), self.test.mean_ranks[place]);
        RankedColumn { measure: column, median: median(&self.scores.columns[place].numbers()), mean_rank }
    }

    fn format(&self, digits: Digits) -> Format {
        digits.scaled(Moments::of(&self.scores.columns[0].numbers()).sd(Divisor::N))
    }

    fn w(&self) -> Effect {
        let meaning = text!("the agreement among the cases on the order of the {} columns", count(self.k()));
        let (p, jackknife) =
            (self.test.p(), with_numbers(&self.scores, |columns| self.test.concordance_jackknife(columns)));
        let interval = Box::new(move |level| {
            let (low, high) = jackknife.interval(level, p, std::f64::consts::FRAC_PI_2);
            [low, high].map(|angle| libm::sin(angle).powi(2)).into()
        });
        Effect {
            measure: &CONCORDANCE,
            value: self.test.share(),
            se: f64::NAN,
            interval,
            meaning,
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    fn figures(&self, digits: Digits) -> [String; 2] {
        [format!("χ²({}) = {}", self.test.df(), digits.measure(self.test.chi2())), digits.p(self.test.p())]
    }

    fn grid(&self, digits: Digits) -> Grid {
        let (mut grid, format) = (Grid::labelled(["", "median", "mean rank"]), self.format(digits));
        for RankedColumn { measure: column, median, mean_rank } in (0..self.k().min(MOST_SHOWN)).map(|at| self.row(at))
        {
            grid.row([clipped(&column, 40), format.show(median), digits.measure(mean_rank)]);
        }
        if self.k() > MOST_SHOWN {
            grid.row([format!("{} more", count(self.k() - MOST_SHOWN))]);
        }
        grid
    }

    fn few_cases(&self) -> Option<Caution> {
        let next = match &self.scores.names[..] {
            [a, b] => text!(
                "⟦`wilcoxon({}, {}, exact=true)` is an exact test.⟧",
                self.scores.typed(a),
                self.scores.typed(b)
            ),
            _ => "Collect more cases if it is near the level that you test at.".into(),
        };
        (self.n().saturating_mul(self.k()) < ENOUGH_SCORES).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {} in {} columns, the p-value from the chi-square distribution is rough. {next}",
                counted(self.n(), "case"),
                self.k()
            ),
        })
    }
}

impl Report for Friedman {
    fn report(&self, page: &mut Page) {
        let (test, digits, effect) = (&self.test, page.digits, self.w());
        let shown = effect.shown(digits);
        headline(page, [self.figures(digits), effect.figures(&shown)].concat(), &self.scores.cases);
        page.grid(self.grid(digits));
        page.caution(self.few_cases());
        page.notes.extend(effect.note());
        if test.chi2() == 0.0 {
            return page
                .say("The columns have the same mean rank. That doesn't prove that they are alike in the population.");
        }
        let (lowest, highest) = extremes(&test.mean_ranks).unwrap_or_default();
        let [low, high] = [lowest, highest].map(|end| {
            let places = Vec::from_iter((0..self.k()).filter(|&place| test.mean_ranks[place] == end));
            some_of(places.iter().map(|&place| spoken(self.scores.label_of(place))), 3)
        });
        page.say(text!("When each case's own scores are ranked, the mean rank is highest for {high} and lowest for {low}."));
        let typed = if self.scores.text.len() <= 80 { &*self.scores.text } else { "..." };
        page.say(verdict(test, self.sampling.level, "columns", &format!("friedman({typed})")));
        page.say(match test.share() {
            1.0 => "Every case puts the columns in the same order.".into(),
            _ => format!(
                "W shows how well the cases agree on the order: 1 is complete agreement, and chance alone would give \
                 about {}.",
                digits.coefficient(test.chance_share())
            ),
        });
    }

    fn explain(&self, page: &mut Page) {
        let (digits, n, k, test) = (page.digits, self.n(), self.k(), &self.test);
        let sums = Vec::from_iter(test.mean_ranks.iter().map(|mean| (2.0 * mean * n as f64).round() / 2.0));
        let names =
            self.scores.names.iter().take(MOST_SHOWN).map(|name| format!("rank of {}", clipped(name, 16)));
        let (mut grid, shown) =
            (Grid::labelled(["row".into()].into_iter().chain(names)), working::cases_shown(n));
        with_numbers(&self.scores, |columns| {
            let (mut order, mut ranks) = (Vec::from_iter(0..k), vec![String::new(); k]);
            for case in 0..shown {
                rank_row(columns, case, &mut order, &mut |column, rank| ranks[column] = exact(rank));
                grid.row(
                    [&self.scores.cases.row_number(case).to_string()]
                        .into_iter()
                        .chain(ranks.iter().take(MOST_SHOWN)),
                );
            }
        });
        if shown < n {
            grid.row([format!("{} more", count(n - shown))]);
        }
        grid.row(["R".into()].into_iter().chain(sums.iter().take(MOST_SHOWN).map(|&sum| exact(sum))));
        page.grid(grid);
        let squares = digits.worked(sums.iter().map(|sum| sum * sum).sum());
        let plain = test.chi2() * test.variance() * 12.0 / (k as f64 * (k + 1) as f64);
        let filled = format!("12 / ({n} × {k} × {0}) × {squares} − 3 × {n} × {0}", k + 1);
        page.equation("χ²", ["12 / (n·k·(k + 1)) · ΣR² − 3·n·(k + 1)".into(), filled, digits.worked(plain)]);
        explain_ties("χ²", "1 − Σ(t³ − t) / (n·(k³ − k))", plain, test, page);
        let filled = format!("{} / ({n} × {})", digits.worked(test.chi2()), k - 1);
        page.equation("W", ["χ² / (n·(k − 1))".into(), filled, digits.worked(test.share())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (test, level) = (&self.test, self.sampling.level);
        let each =
            (0..self.k()).map(|place| (self.scores.label_of(place).noun(), self.row(place).median)).collect();
        let claim = text!(
            "{} repeated scores ({}) {} in a Friedman test",
            apa::opening(self.scores.cases.rows()),
            medians(each, "measure", self.format(digits)),
            differed(test.p(), level),
        );
        let chi2 =
            text!("χ²({}, {}) = {}", test.df(), apa::size(&self.scores.cases), digits.measure(test.chi2()));
        let effect = self.w().cited(text!("Kendall's ⟨W⟩"), digits);
        Some(apa::sentence(claim, [[chi2, apa::p_at(digits, test.p(), level)], effect].concat()))
    }
}

impl Pictured for Friedman {
    fn plot(&self) -> Result<Plot, Fault> {
        let shown = self.k().min(MOST_GROUPS);
        let names =
            Axis::categories("", self.scores.names[..shown].iter().map(|name| clipped(name, 24)).collect());
        let (panel, reading) = with_numbers(&self.scores, |columns| {
            boxes(Panel::new(names, Axis::numbers("score")), &columns[..shown])
        });
        let sentences = texts![
            format!("Friedman's test gives {}.", self.figures(Digits::default()).join(", ")),
            "It ranks each case's own scores, so the columns can differ clearly even if their boxes overlap.",
            reading,
            if shown < self.k() {
                format!("Only the first {shown} columns are drawn.")
            } else {
                String::new()
            },
            cases_shown(&self.scores.cases),
        ];
        Ok(Plot::single(titled("Repeated scores", &self.scores), caption(sentences), fitted(panel))
            .on(&*self.scores.cases))
    }
}
