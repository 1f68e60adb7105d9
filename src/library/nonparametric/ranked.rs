//! What the tests on ranks share.

use crate::library::apa::MOST_LISTED;

use crate::library::comparing::factors::Factor;
use crate::library::comparing::groups::Grouped;
use crate::library::plots::groups;
use crate::library::prelude::*;
use crate::library::refusals::must_vary;
use crate::library::significance::significance;
use crate::library::working::case_lines;
use crate::stats::nonparametric::several::RankVariance;
use crate::stats::one_way::{OneWay, split};
use crate::stats::order::{median, ranks};

/// What the follow-up tests need of a test on the ranks of several groups or columns.
pub struct MeanRanks {
    pub outcome: Label,
    pub factor: Factor,
    /// Each mean rank, and its share of the variance of a difference.
    pub levels: Vec<(f64, f64)>,
    /// What the tests of pairs are called, and their source.
    pub tests: [&'static str; 2],
    /// Of the test of all levels.
    pub p: f64,
    pub cases: Arc<Cases>,
}

rows! {
    pub struct RankedGroup { group: Text, n: Count, median: Unsettled<Number>, mean_rank: Number }
}

/// Scores in groups, ranked all together.
#[derive(Clone)]
pub struct Ranked {
    pub data: Grouped,
    pub ranks: OneWay,
}

impl Ranked {
    pub fn new(data: Grouped) -> Result<Self, Fault> {
        must_vary(&data.y, &data.sums.whole(), "all ranks are tied and there is nothing to test")?;
        Ok(Self { ranks: OneWay::of(&ranks(&data.y), &data.group.categories.codes, data.count()), data })
    }

    pub fn samples(&self) -> Vec<Vec<f64>> {
        split(self.data.y.iter().copied(), &self.data.group.categories.codes, self.data.count())
    }

    pub fn rows(&self) -> Vec<RankedGroup> {
        let row = |(place, sample): (usize, &Vec<f64>)| RankedGroup {
            group: self.data.name(place),
            n: sample.len(),
            median: median(sample),
            mean_rank: self.ranks.groups[place].mean,
        };
        self.samples().iter().enumerate().map(row).collect()
    }

    pub fn format(&self, digits: Digits) -> Format {
        digits.scaled(self.data.sums.whole().sd(Divisor::N))
    }

    pub fn grid(&self, digits: Digits) -> Grid {
        let (rows, format) = (self.rows(), self.format(digits));
        self.data.grid(&["median", "mean rank"], |place| {
            vec![format.show(rows[place].median), digits.measure(rows[place].mean_rank)]
        })
    }

    pub fn rank_sum(&self, place: usize) -> f64 {
        let Moments { n, mean, .. } = self.ranks.groups[place];
        (2.0 * n as f64 * mean).round() / 2.0
    }

    /// The first step by hand: each case with its rank.
    pub fn explain_ranks(&self, page: &mut Page) {
        let (Grouped { y, group, .. }, digits) = (&self.data, page.digits);
        let ranks = ranks(y);
        let mut grid =
            Grid::labelled(["row", &clipped(&group.label, 24), &clipped(&y.label, 24), "rank"]).left(1);
        case_lines(&mut grid, y, |case| {
            [
                self.data.name(group.categories.codes[case] as usize),
                digits.worked(y[case]),
                exact(ranks[case]),
            ]
        });
        page.grid(grid);
    }

    /// `lead` opens the caption.
    pub fn plot(&self, lead: String) -> Plot {
        groups::plot(&self.data.y, &self.data.group, lead.into())
    }
}

/// `drug: ⟨Mdn⟩ = 19.00; placebo: ⟨Mdn⟩ = 23.00`, or their number if they are too many for a sentence.
pub fn medians(each: Vec<(String, f64)>, noun: &str, format: Format) -> Prose {
    match each.len() {
        ..=MOST_LISTED => {
            Prose::joined(each.iter().map(|(name, x)| text!("{name}: ⟨Mdn⟩ = {}", format.show(*x))), "; ")
        }
        many => counted(many, noun).into(),
    }
}

/// The verdict on several `things`. After a significant one it names the follow-up test of `call`.
pub fn verdict(test: &RankVariance, level: f64, things: &str, call: &str) -> Prose {
    let verdict = significance(test.p(), level);
    match apa::is_significant(test.p(), level) {
        _ if test.df() == 1.0 => super::effect::judged("difference", test.p(), level),
        true => text!(
            "The differences are {verdict}, though the test doesn't say which {things} differ⟦; `post_hoc({call})` \
             compares each pair⟧."
        ),
        false => text!("The differences are {verdict}, which doesn't show that there are none."),
    }
}

/// Ends a statistic that is worked by hand from `plain`, its value if there were no ties.
pub fn explain_ties(symbol: &str, formula: &str, plain: f64, test: &RankVariance, page: &mut Page) {
    if plain > 1e-9 && test.chi2() > plain * (1.0 + 1e-9) {
        let [correction, plain, chi2] =
            [plain / test.chi2(), plain, test.chi2()].map(|x| page.digits.worked(x));
        page.equation("t", ["the number of scores in each set of ties"]);
        page.equation("C", [formula.into(), correction.clone()]);
        page.equation(
            format!("{symbol} with ties"),
            [format!("{symbol} / C"), format!("{plain} / {correction}"), chi2],
        );
    }
}

/// What to do if `group` says on which occasion each of the `scores` was taken.
pub fn widen_first(scores: &str, group: &str) -> String {
    format!(
        "If each person has a row for each value of `{group}`, first make those rows into columns with `wide`: \
         `wide(data, id=..., names={group}, values={scores})`, where `id` is the column that says who is who."
    )
}

/// The numbers of an argument that is typed as a list of them.
pub fn typed_numbers(written: &Written) -> Option<Vec<&str>> {
    let entries = written.text.strip_prefix('[')?.strip_suffix(']')?.split(',').map(str::trim);
    entries.map(|entry| entry.parse::<f64>().is_ok().then_some(entry)).collect()
}
