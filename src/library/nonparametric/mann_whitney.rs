//! The Mann–Whitney test.

use super::effect::{Effect, Measure, judged};
use super::rank_sum::{
    self, Continuity, approach, coarse_shift, explain_tie_term, explain_z, in_population, shift_effect,
};
use super::ranked::{Ranked, RankedGroup, typed_numbers};
use crate::diagnostic::limits::EXACT_RANKS;
use crate::library::cautions::Whole;
use crate::library::comparing::groups::{Grouped, SMALL_GROUP, name_the_groups};
use crate::library::prelude::*;
use crate::library::significance::disagreement;
use crate::stats::nonparametric::two_samples::RankSumOfGroups;
use crate::stats::slices::is_two_valued;

builtins! {
    /// The Mann–Whitney test: whether scores tend to be higher in one group than in another.
    ///
    /// Use it in place of `t_test` for ratings, or for skewed scores in two small groups. The test of Mann and Whitney
    /// (1947), which is also Wilcoxon's (1945) rank-sum test, pairs each case of one group with each of the other.
    /// U counts the pairs in which the first group is higher, and half of the ties. Groups are taken in ascending
    /// order. SPSS prints the smaller of U and n₁·n₂ − U. It is a test of medians only if the groups have the same
    /// shape and spread.
    ///
    /// The p-value is exact if each group has fewer than 50 cases and there are no ties. Otherwise it comes from the
    /// normal curve. The rank-biserial r runs from -1 to 1, and its interval uses the standard error of DeLong et al.
    /// (1988). The shift is the median of the pairs' differences (Hodges and Lehmann, 1963).
    #[formula("U = R₁ − n₁·(n₁ + 1) / 2, where R₁ is the first group's sum of ranks")]
    #[formula("r = 2·U / (n₁·n₂) − 1")]
    #[search("mann whitney u", "mannwhitneyu", "wilcox.test", "rank sum", "wilcoxon rank sum", "u test")]
    #[search("nonparametric t test", "rank biserial", "cliff's delta", "probability of superiority", "hodges lehmann")]
    #[related(t_test, kruskal, wilcoxon)]
    #[example(
        r#"let drink = rep(["coffee", "water"], times=[6, 7])"#,
        "let seconds = [21, 25, 19, 30, 23, 27, 29, 35, 26, 41, 33, 88, 31]",
        "mann_whitney(seconds, group=drink)",
    )]
    #[advice(name_the_groups)]
    #[advice(two_columns)]
    #[noun("Mann–Whitney test")]
    mann_whitney {
        fn(
            /// The scores.
            y: Scores,
            /// Which of two groups each score is in.
            group: Named<Grouping>,
            /// True for the exact p-value even with ties, and false for the normal approximation.
            exact: Option<Bool>,
            /// `"uncorrected"` gives the normal approximation without the correction for continuity, as SPSS does.
            method: Continuity = "corrected",
            level: Level,
        ) -> MannWhitney {
            let (approach, sampling) = (approach(exact, method, y.len())?, Sampling::of(&y.cases, level));
            check_order(&y, &group)?;
            let ranked = Ranked::new(two_groups(Grouped::new(y, group)?)?)?;
            let samples = ranked.samples();
            MannWhitney { sums: RankSumOfGroups::of(&samples[0], &samples[1], approach), ranked, sampling }
        }
    }
}

/// Numbers with more values than this are likelier to be scores than the codes of groups.
const FEW_GROUPS: usize = 4;
const LOGIT: (&str, &str) = ("DeLong", "the standard error of DeLong et al. (1988), on the logit scale");
const SCORE: (&str, &str) = ("Newcombe", "the score method of Newcombe (2006)");
const RANK_BISERIAL: [Measure; 2] = [rank_biserial(LOGIT), rank_biserial(SCORE)];

const fn rank_biserial(method: (&'static str, &'static str)) -> Measure {
    Measure { name: "rank-biserial r", notation: Notation::Coefficient, bounds: (-1.0, 1.0), method }
}

#[derive(Clone)]
struct MannWhitney {
    ranked: Ranked,
    sums: RankSumOfGroups,
    sampling: Sampling,
}

result! {
    /// A Mann–Whitney test.
    #[pictured]
    MannWhitney(it) {
        /// The pairs in which the first group is higher, and half of those that tie. R calls it W.
        u["statistic", "w"]: Number = it.sums.test.statistic,
        /// How far U is from what chance would give, in standard errors.
        z: Number = it.sums.test.z(),
        /// The two-sided p-value of the test that the groups come from the same population.
        p["p_value", "sig"]: PValue = it.sums.test.p(),
        /// The rank-biserial correlation, or Cliff's delta, with its interval. It is positive if the first group is higher.
        r["rank_biserial", "delta", "effect_size"]: Effect = it.r(),
        /// The share of the pairs in which the first group is higher, with ties counted as half.
        superiority["auc", "a"]: Proportion = it.sums.superiority(),
        /// The median of the pairs' differences, first group minus second, with its interval.
        shift["hodges_lehmann", "difference", "estimate"]: Effect = it.shift(),
        /// The number of cases used.
        n: Count = it.ranked.ranks.n,
        /// The size, median and mean rank of each group.
        groups["medians", "ranks"]: TableOf<RankedGroup> = it.ranked.rows(),
    }
}

/// For two columns of scores, as other programs take them.
fn two_columns(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let [a, b @ Written { name: None, .. }] = &site.written[..] else { return error };
    if b.ty.kind() != Some(Kind::Number) {
        return error;
    }
    // Only its values could show that the second column holds groups.
    error.drop_fix();
    let joined = typed_numbers(a).zip(typed_numbers(b)).map_or(String::new(), |(first, second)| {
        let times = format!("{}, {}", first.len(), second.len());
        let scores = [first, second].concat().join(", ");
        format!(
            " If these are two groups, write `mann_whitney([{scores}], group=rep([1, 2], times=[{times}]))`."
        )
    });
    error.help(format!(
        "The scores come in one column, and `group=` says which group each is in.{joined} For two scores of the same \
         people, write `wilcoxon({}, {})`.",
        a.text, b.text
    ))
}

/// Refuses scores that have two values in groups that have many.
fn check_order(y: &Scores, group: &Grouping) -> Result<(), Fault> {
    let values = &group.categories.values;
    if values.len() <= FEW_GROUPS || !matches!(values[0], Cell::Number(_)) || !is_two_valued(y) {
        return Ok(());
    }
    let (y, group) = (&y.label, &group.label);
    let message = format!(
        "The Mann–Whitney test compares two groups, but `{group}` has {} values and `{y}` has two, so they seem to be swapped.",
        count(values.len())
    );
    Err(Fault::new(Code::SwappedArguments, message)
        .help(format!("The scores come first: `mann_whitney({group}, group={y})`.")))
}

fn two_groups(data: Grouped) -> Result<Grouped, Fault> {
    let (y, group, values) = (&data.y.label, &data.group.label, &data.group.categories.values);
    if values.len() == 2 {
        return Ok(data);
    }
    let message = format!(
        "The Mann–Whitney test compares two groups, but `{group}` has {}: {}.",
        count(values.len()),
        some_of(values.iter().map(literal), 4)
    );
    Err(Fault::new(Code::NotTwoValued, message).help(format!(
        "`kruskal({y}, group={group})` compares them all. To compare two, add `where {group} == {} or {group} == {}`.",
        literal(&values[0]),
        literal(&values[1])
    )))
}

impl MannWhitney {
    fn names(&self) -> [Prose; 2] {
        [0, 1].map(|place| self.ranked.data.in_words(place))
    }

    fn r(&self) -> Effect {
        let (sums, [first, second]) = (self.sums.clone(), self.names());
        Effect {
            measure: &RANK_BISERIAL[usize::from(sums.lacks_error())],
            value: sums.test.r(),
            se: if sums.lacks_error() { f64::NAN } else { 2.0 * sums.se },
            interval: Box::new(move |level| {
                let (low, high) = sums.superiority_interval(level);
                (2.0 * low - 1.0, 2.0 * high - 1.0)
            }),
            meaning: text!(
                "the share of pairs of cases in which {first} is higher minus the share in which {second} is higher"
            ),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    fn shift(&self) -> Effect {
        let (samples, [first, second]) = (self.ranked.samples(), self.names());
        let y = spoken(&self.ranked.data.y.label);
        let meaning = text!("the median difference in {y} over all pairs of cases ({first} minus {second})");
        shift_effect(self.sums.shift(&samples[0], &samples[1]), meaning, &self.sampling, Whole::of(self))
    }

    fn direction(&self, digits: Digits) -> Prose {
        let (y, share, mut names) =
            (spoken(&self.ranked.data.y.label), self.sums.superiority(), self.names());
        if share < 0.5 {
            names.reverse();
        }
        let ([higher, lower], ties) =
            (names, if self.sums.test.is_untied { "" } else { ", if ties count as half" });
        text!(
            "A case from {higher} is higher on {y} than a case from {lower} in {} of all such pairs{ties}.",
            digits.percent(share.max(1.0 - share))
        )
    }

    fn few_cases(&self) -> Option<Caution> {
        let [a, b] = self.sums.sizes.map(|size| size as usize);
        let is_small = a.min(b) < SMALL_GROUP && a + b <= EXACT_RANKS;
        let cases =
            format!("{} in one group and {} in the other", counted(a.min(b), "case"), count(a.max(b)));
        rank_sum::few_cases(&self.sums.test, &cases, self.sums.least_p(), is_small, self.sampling.level)
    }
}

impl Report for MannWhitney {
    fn report(&self, page: &mut Page) {
        let (test, digits, level, r) = (&self.sums.test, page.digits, self.sampling.level, self.r());
        let (shown, shift) = (r.shown(digits), self.shift().shown(digits));
        let figures = rank_sum::figures("U", test, digits).into_iter().chain(r.figures(&shown));
        headline(page, figures, &self.ranked.data.y.cases);
        page.grid(self.ranked.grid(digits));
        page.say(self.direction(digits));
        page.say(judged("difference", test.p(), level));
        let size = CorrelationRules::RULES[0].cited(r.value.abs(), shown.format);
        page.say(format!("In this sample the size of r is {size}."));
        page.sentences.extend(disagreement(test.p(), level, shown.interval).map(Prose::from));
        page.say(format!(
            "Over all pairs, the median difference, first group minus second, is {}{}.",
            shift.value,
            in_population(&shift)
        ));
        page.sentences.extend(coarse_shift(test, &shift, level).map(Prose::from));
        page.caution(self.few_cases());
        rank_sum::method("Mann–Whitney", test, page);
    }

    fn explain(&self, page: &mut Page) {
        let (ranked, test, digits) = (&self.ranked, &self.sums.test, page.digits);
        ranked.explain_ranks(page);
        page.grid(ranked.data.grid(&["sum of ranks, R"], |place| vec![exact(ranked.rank_sum(place))]));
        let ([a, b], n, u) = (self.sums.sizes, ranked.ranks.n, exact(test.statistic));
        let filled = format!("{} − {a} × {} / 2", exact(ranked.rank_sum(0)), a + 1.0);
        page.equation("U", ["R₁ − n₁·(n₁ + 1) / 2".into(), filled, u.clone()]);
        let sd = match explain_tie_term(test, page) {
            Some(ties) => [
                "√(n₁·n₂ / 12 · (n + 1 − T / (n·(n − 1))))".into(),
                format!("√({a} × {b} / 12 × ({} − {ties} / ({n} × {})))", n + 1, n - 1),
            ],
            None => ["√(n₁·n₂·(n + 1) / 12)".into(), format!("√({a} × {b} × {} / 12)", n + 1)],
        };
        explain_z("U", test, ["n₁·n₂ / 2".into(), format!("{a} × {b} / 2")], sd, page);
        page.equation(
            "r",
            ["2·U / (n₁·n₂) − 1".into(), format!("2 × {u} / ({a} × {b}) − 1"), digits.worked(test.r())],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (y, test, rows) = (&self.ranked.data.y, &self.sums.test, self.ranked.rows());
        let [first, second] = [0, 1].map(|place| {
            let (median, n) = (self.ranked.format(digits).show(rows[place].median), count(rows[place].n));
            text!("{} (⟨Mdn⟩ = {median}, ⟨n⟩ = {n})", self.ranked.data.in_words(place))
        });
        let relation = apa::compared(test.r(), apa::is_significant(test.p(), self.sampling.level));
        let claim =
            text!("In a Mann–Whitney test, {} in {first} {relation} that in {second}", y.label.noun());
        let effect = self.r().cited(text!("rank-biserial ⟨r⟩"), digits);
        Some(apa::sentence(claim, self.quoted(digits).into_iter().chain(effect).chain([apa::n_of(&y.cases)])))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        Some(rank_sum::cited("U", &self.sums.test, self.sampling.level, digits))
    }
}

impl Pictured for MannWhitney {
    fn plot(&self) -> Result<Plot, Fault> {
        let figures = rank_sum::figures("U", &self.sums.test, Digits::default());
        Ok(self.ranked.plot(format!("The Mann–Whitney test gives {}.", figures.join(", "))))
    }
}
