//! The Kruskal–Wallis test.

use super::effect::{Effect, Measure, differed};
use super::ranked::{MeanRanks, Ranked, RankedGroup, explain_ties, medians, verdict};
use crate::diagnostic::limits::EXACT_RANKS;
use crate::library::cautions::Whole;
use crate::library::comparing::factors::Factor;
use crate::library::comparing::follow_up::Analysis;
use crate::library::comparing::groups::{Grouped, SMALL_GROUP, graded_share, name_the_groups};
use crate::library::prelude::*;
use crate::stats::nonparametric::several::RankVariance;

builtins! {
    /// The Kruskal–Wallis test: whether scores tend to be higher in some groups than in others.
    ///
    /// Use it in place of `anova` for ratings, or for skewed scores in small groups. The test of Kruskal and Wallis
    /// (1952) ranks all the scores together and compares the groups' mean ranks. That is a comparison of medians only
    /// if the groups have the same shape and spread. H is corrected for ties, and p comes from the chi-square
    /// distribution. Epsilon squared is the share of the variance of the ranks that lies between the groups. Its
    /// interval is Steiger's (2004), from an analysis of variance of the ranks (Conover and Iman, 1981).
    #[formula("H = 12 / (n·(n + 1)) · Σ(R² / size of the group) − 3·(n + 1), where R is a group's sum of ranks")]
    #[formula("ε² = H / (n − 1)")]
    #[search("kruskal wallis", "kruskal.test", "kwallis", "h test", "nonparametric anova", "anova on ranks")]
    #[search("epsilon squared")]
    #[related(anova, mann_whitney, friedman)]
    #[example(
        r#"let method = rep(["book", "lecture", "tutor"], times=[5, 5, 5])"#,
        "let minutes = [31, 44, 38, 95, 52, 29, 35, 27, 41, 33, 18, 25, 22, 30, 16]",
        "kruskal(minutes, group=method)",
    )]
    #[advice(name_the_groups)]
    #[noun("Kruskal–Wallis test")]
    kruskal {
        fn(
            /// The scores.
            y: Scores,
            /// Which group each score is in.
            group: Named<Grouping>,
            level: Level,
        ) -> Kruskal {
            Kruskal::new(y, group, level)?
        }
    }
}

const EPSILON_SQUARED: Measure = Measure {
    name: "epsilon²",
    notation: Notation::Coefficient,
    bounds: (0.0, 1.0),
    method: (
        "noncentral F",
        "the noncentral F distribution (Steiger, 2004), for the F ratio of the ranks (Conover and Iman, 1981)",
    ),
};

#[derive(Clone)]
pub struct Kruskal {
    pub ranked: Ranked,
    pub test: RankVariance,
    pub sampling: Sampling,
}

result! {
    /// A Kruskal–Wallis test.
    #[pictured]
    Kruskal(it): Analysis {
        /// H, corrected for ties.
        h["statistic", "chi2"]: Number = it.test.chi2(),
        /// Its degrees of freedom.
        df: Number = it.test.df(),
        /// The p-value of the test that the groups come from the same population.
        p["p_value", "sig"]: PValue = it.test.p(),
        /// The share of the variance of the ranks that lies between the groups, with its interval.
        epsilon2["epsilon_squared", "effect_size"]: Effect = it.epsilon2(),
        /// The number of cases used.
        n: Count = it.ranked.ranks.n,
        /// The size, median and mean rank of each group.
        groups["medians", "ranks"]: TableOf<RankedGroup> = it.ranked.rows(),
    }
}

impl Kruskal {
    fn new(y: Scores, group: Grouping, level: f64) -> Result<Self, Fault> {
        let (sampling, ranked) = (Sampling::of(&y.cases, level), Ranked::new(Grouped::new(y, group)?)?);
        Ok(Self { test: RankVariance::of_groups(&ranked.ranks), ranked, sampling })
    }

    /// For Dunn's (1964) test of each pair of groups, with the correction for ties.
    pub fn mean_ranks(&self) -> MeanRanks {
        let Grouped { y, group, .. } = &self.ranked.data;
        MeanRanks {
            outcome: y.label.clone(),
            factor: Factor::of(group),
            levels: self
                .ranked
                .ranks
                .groups
                .iter()
                .map(|own| (own.mean, self.test.variance() / own.n as f64))
                .collect(),
            tests: ["Dunn's tests", " (Dunn, 1964)"],
            p: self.test.p(),
            cases: y.cases.clone(),
        }
    }

    fn epsilon2(&self) -> Effect {
        let y = spoken(&self.ranked.data.y.label);
        let meaning = text!("the share of the variance in the ranks of {y} that lies between the groups");
        let test = self.test.clone();
        Effect {
            measure: &EPSILON_SQUARED,
            value: test.share(),
            se: f64::NAN,
            interval: Box::new(move |level| test.share_interval(level)),
            meaning,
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    fn figures(&self, digits: Digits) -> [String; 2] {
        [format!("H({}) = {}", self.test.df(), digits.measure(self.test.chi2())), digits.p(self.test.p())]
    }

    fn few_cases(&self) -> Option<Caution> {
        let (data, groups) = (&self.ranked.data, &self.ranked.ranks.groups);
        let [smallest, _] = data.ends(|place| groups[place].n as f64);
        let next = match data.count() {
            2 if data.y.len() <= EXACT_RANKS => text!(
                "⟦`mann_whitney({}, group={}, exact=true)` gives an exact one.⟧",
                data.y.label,
                data.group.label
            ),
            2 => text!("Collect more cases for that group."),
            _ => text!("Collect more cases, or merge small groups⟦ with `recode`⟧."),
        };
        (groups[smallest].n < SMALL_GROUP).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {} in {}, the p-value from the chi-square distribution is rough. {next}",
                counted(groups[smallest].n, "case"),
                data.in_words(smallest)
            ),
        })
    }
}

impl Report for Kruskal {
    fn report(&self, page: &mut Page) {
        let (data, test, digits, effect) = (&self.ranked.data, &self.test, page.digits, self.epsilon2());
        headline(page, [self.figures(digits), effect.figures(&effect.shown(digits))].concat(), &data.y.cases);
        page.grid(self.ranked.grid(digits));
        page.caution(self.few_cases());
        page.notes.extend(effect.note());
        let y = spoken(&data.y.label);
        if test.chi2() == 0.0 {
            return page.say(text!(
                "The groups have the same mean rank on {y}. That doesn't prove that their populations are alike."
            ));
        }
        let [low, high] = data.ends(|place| test.mean_ranks[place]).map(|place| data.in_words(place));
        page.say(text!("In this sample, {y} ranks highest in {high} and lowest in {low}."));
        let call = format!("kruskal({}, group={})", data.y.label.code(), data.group.label.code());
        page.say(verdict(test, self.sampling.level, "groups", &call));
        page.say(format!(
            "The groups account for {} of the variance of the ranks, {}.",
            as_percent(test.share(), digits),
            graded_share(test.share(), digits)
        ));
        if test.chance_share() >= f64::max(test.share() / 4.0, 0.005) {
            let chance = as_percent(test.chance_share(), digits);
            page.say(format!("Groups formed at random would account for {chance} on average."));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (ranked, digits, n) = (&self.ranked, page.digits, self.ranked.ranks.n);
        ranked.explain_ranks(page);
        let term = |place: usize| ranked.rank_sum(place).powi(2) / ranked.ranks.groups[place].n as f64;
        page.grid(ranked.data.grid(&["sum of ranks, R", "R² / size"], |place| {
            vec![digits.worked(ranked.rank_sum(place)), digits.worked(term(place))]
        }));
        let total = digits.worked((0..ranked.data.count()).map(term).sum());
        let plain = 12.0 * ranked.ranks.between / (n as f64 * (n + 1) as f64);
        let filled = format!("12 / ({n} × {0}) × {total} − 3 × {0}", n + 1);
        page.equation(
            "H",
            ["12 / (n·(n + 1)) · Σ(R² / size) − 3·(n + 1)".into(), filled, digits.worked(plain)],
        );
        explain_ties("H", "1 − Σ(t³ − t) / (n³ − n)", plain, &self.test, page);
        let filled = format!("{} / {}", digits.worked(self.test.chi2()), n - 1);
        page.equation("ε²", ["H / (n − 1)".into(), filled, digits.worked(self.test.share())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Grouped { y, group, .. }, test, level) = (&self.ranked.data, &self.test, self.sampling.level);
        let each = self.ranked.rows().into_iter().map(|row| (row.group, row.median)).collect();
        let claim = text!(
            "In a Kruskal–Wallis test, {} {} by {} ({})",
            y.label.noun(),
            differed(test.p(), level),
            group.label.noun(),
            medians(each, "group", self.ranked.format(digits))
        );
        let effect = self.epsilon2().cited("ε²".into(), digits);
        Some(apa::sentence(claim, self.quoted(digits).into_iter().chain(effect).chain([apa::n_of(&y.cases)])))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        let p = apa::p_at(digits, self.test.p(), self.sampling.level);
        Some(text!("⟨H⟩({}) = {}, {p}", self.test.df(), digits.measure(self.test.chi2())))
    }
}

impl Pictured for Kruskal {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(self
            .ranked
            .plot(format!("The Kruskal–Wallis test gives {}.", self.figures(Digits::default()).join(", "))))
    }
}
