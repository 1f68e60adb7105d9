//! A cut score from judges' ratings of the items.

use super::angoff_ratings::{Layout, Ratings, Unit};
use crate::library::prelude::*;
use crate::library::working::explain_margin;
use crate::stats::intraclass::{Design, Model, TwoWay};
use crate::stats::t_test::TTest;

/// How well one judge's ratings of the items agree with another's, in level as well as in order.
pub const AGREEMENT: Design = Design { model: Model::Agreement, average: false };

builtins! {
    /// A cut score from judges' ratings of the items, by the method of Angoff (1971).
    ///
    /// Each judge gives, for each item, the chance that a borderline candidate gets it right. A judge's cut score is the
    /// sum of those chances, and the panel's is the mean over the judges. Ratings of 1 and 0 give the yes/no method, and
    /// `unit="points"` takes the points expected on items with partial credit.
    ///
    /// The standard error treats the judges as a random sample who rated independently, and the items as fixed. After a
    /// discussion it is too small. Agreement is the intraclass correlation for the absolute agreement of single judges.
    #[formula("cut = the mean over the judges of Σp")]
    #[formula("SE = SD of the judges' cut scores / √judges")]
    #[search("standard setting", "cut score", "pass mark", "passing score", "modified angoff", "extended angoff")]
    #[related(icc, conditional_sem)]
    #[example(
        "let judge1 = [60, 75, 40, 85, 55, 70]",
        "let judge2 = [65, 70, 50, 90, 50, 75]",
        "let judge3 = [50, 70, 35, 80, 60, 60]",
        "let judge4 = [70, 80, 45, 85, 60, 65]",
        "let judge5 = [55, 65, 45, 75, 45, 70]",
        "angoff([judge1, judge2, judge3, judge4, judge5])",
    )]
    #[noun("Angoff cut score")]
    angoff {
        fn(
            /// Every judge's rating of every item.
            ratings: WithMissing<Items>,
            /// Whether each judge is a column or a row. It can be left out if the columns have names such as `judge1` or `item1`.
            judges: Option<Layout>,
            /// What the ratings are. It can be left out if they are plainly proportions or plainly percentages.
            unit: Option<Unit>,
            level: Level,
            rules: IccRules,
        ) -> Angoff {
            Angoff::of(Ratings::of(ratings, judges, unit)?, level, rules)
        }
    }
}

pub struct Angoff {
    pub ratings: Ratings,
    /// Each judge's.
    pub cuts: Vec<f64>,
    pub moments: Moments,
    /// With the items as its cases.
    pub two_way: TwoWay,
    pub sampling: Sampling,
    pub rules: &'static Rule,
}

rows! {
    pub struct JudgeRow {
        judge: Text,
        cut: Number,
        r: Coefficient,
    }
}

rows! {
    pub struct ItemRow {
        item: Text,
        mean: Number,
        sd: Number,
    }
}

result! {
    /// A cut score that a panel of judges set.
    #[pictured]
    Angoff(it): Estimate {
        /// The SD of the judges' cut scores.
        sd: Number = it.test().sd,
        /// The intraclass correlation of single judges' ratings, for absolute agreement.
        icc["agreement"]: Coefficient = it.two_way.icc(AGREEMENT),
        /// Each judge's cut score, and the correlation of their ratings with the mean of the others'.
        judges: TableOf<JudgeRow> = it.judges(),
        /// The mean and SD of each item's ratings, in points.
        items: TableOf<ItemRow> = it.items(),
        /// The number of items.
        k["n_items"]: Count = it.ratings.k(),
    }
}

impl Angoff {
    fn of(ratings: Ratings, level: f64, rules: &'static Rule) -> Self {
        let cuts = Vec::from_iter(ratings.of_judges.iter().map(|own| tidied(own.iter().sum())));
        let two_way = TwoWay::of(&Vec::from_iter(ratings.of_judges.iter().map(Vec::as_slice)));
        let sampling = Sampling::figures(cuts.len(), level);
        Self { moments: Moments::of(&cuts), ratings, cuts, two_way, sampling, rules }
    }

    pub fn test(&self) -> TTest {
        TTest::one_sample(&self.moments, 0.0)
    }

    pub fn items(&self) -> Vec<ItemRow> {
        let row = |item: usize| {
            let moments = Moments::of(&Vec::from_iter(self.ratings.of_judges.iter().map(|own| own[item])));
            ItemRow { item: self.ratings.item(item), mean: moments.mean, sd: moments.sd(Divisor::NMinusOne) }
        };
        (0..self.ratings.k()).map(row).collect()
    }

    pub fn judges(&self) -> Vec<JudgeRow> {
        let (items, judges) = (self.items(), self.cuts.len() as f64);
        let row = |(place, own): (usize, &Vec<f64>)| {
            let others =
                Vec::from_iter(items.iter().zip(own).map(|(item, own)| tidied(item.mean * judges - own)));
            JudgeRow {
                judge: self.ratings.judge(place),
                cut: self.cuts[place],
                r: Comoments::of(own, &others).r(),
            }
        };
        self.ratings.of_judges.iter().enumerate().map(row).collect()
    }
}

impl Estimator for Angoff {
    fn about(&self) -> About {
        About::plain("cut score", "Student's t distribution for the judges' cut scores")
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.moments.mean
    }

    fn se(&self) -> f64 {
        self.test().se
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.test().interval(level)
    }

    fn explain_se(&self, page: &mut Page) {
        let [sd, se] = [self.test().sd, self.se()].map(|figure| page.digits.worked(figure));
        page.equation("SE", ["SD / √judges".into(), format!("{sd} / √{}", self.cuts.len()), se]);
    }

    fn explain_interval(&self, level: f64, page: &mut Page) {
        self.explain_se(page);
        let test = self.test();
        explain_margin(
            page,
            &format!("cut ± t({}) × SE", test.df),
            test.critical(level),
            test.se,
            self,
            level,
        );
    }

    fn cautions(&self, page: &mut Page) {
        self.check(page);
    }
}
