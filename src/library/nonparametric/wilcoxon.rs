//! Wilcoxon's signed-rank test.

use super::effect::{Effect, judged};
use super::rank_sum::{
    self, Continuity, approach, coarse_shift, explain_tie_term, explain_z, in_population, shift_effect,
};
use crate::arithmetic::{Operand, Operation, combine};
use crate::library::cautions::{Whole, is_skewed, one_long_tail};
use crate::library::plots::histogram::Histogram;
use crate::library::prelude::*;
use crate::library::refusals::squared;
use crate::library::working::by_case;
use crate::stats::moments::Shape;
use crate::stats::nonparametric::two_samples::{SignedRanks, signed_ranks};
use crate::stats::order::median;

builtins! {
    /// Wilcoxon's signed-rank test: whether the same people tend to score higher on one occasion than on another.
    ///
    /// Use it in place of a paired or one-sample `t_test` for ratings, or for a few scores with outliers. For separate
    /// groups, see `mann_whitney`. Wilcoxon's (1945) test ranks the differences by their size and leaves out those of
    /// 0. V is the sum of the ranks of the positive differences, first minus second. The test assumes that the
    /// differences are symmetric about their centre.
    ///
    /// The p-value is exact for fewer than 50 differences without ties or zeros. Otherwise it comes from the normal
    /// curve. The shift is the median of the means of every two differences (Hodges and Lehmann, 1963). It includes
    /// the differences of 0, which R's `wilcox.test` leaves out.
    #[formula("V = the sum of the ranks of the positive differences")]
    #[formula("r = (V − the sum of the other ranks) / the sum of all ranks")]
    #[search("wilcox", "wilcox.test", "signed rank", "signrank", "wilcoxon signed rank", "wilcoxon matched pairs")]
    #[search("nonparametric paired t test", "pseudomedian")]
    #[related(t_test, friedman, mann_whitney)]
    #[example(
        "let before = [12, 15, 11, 18, 14, 20, 9, 16]",
        "let after = [14, 14, 15, 25, 17, 26, 14, 31]",
        "wilcoxon(after, before)",
    )]
    #[example("wilcoxon([104, 98, 112, 107, 101, 109, 131], mu=100)")]
    #[advice(what_is_compared)]
    #[noun("Wilcoxon signed-rank test")]
    wilcoxon {
        /// Two scores of the same people.
        fn(
            /// The first scores.
            a: Scores,
            /// The scores that are subtracted from them.
            b: Scores,
            /// True for the exact p-value even with ties, and false for the normal approximation.
            exact: Option<Bool>,
            /// `"uncorrected"` gives the normal approximation without the correction for continuity, as SPSS does.
            method: Continuity = "corrected",
            level: Level,
        ) -> Wilcoxon {
            Wilcoxon::new(a, Against::Scores(b), exact, method, level)?
        }

        /// One sample against a stated centre.
        fn(
            /// The scores.
            x: Scores,
            /// The centre to compare with.
            mu: Named<Number>,
            /// True for the exact p-value even with ties, and false for the normal approximation.
            exact: Option<Bool>,
            /// `"uncorrected"` gives the normal approximation without the correction for continuity, as SPSS does.
            method: Continuity = "corrected",
            level: Level,
        ) -> Wilcoxon {
            Wilcoxon::new(x, Against::Value(mu), exact, method, level)?
        }
    }
}

/// With fewer differences than this, the sum of their ranks is far from normal.
const ENOUGH_DIFFERENCES: usize = 10;

#[derive(Clone)]
enum Against {
    Scores(Scores),
    Value(f64),
}

#[derive(Clone)]
struct Wilcoxon {
    x: Scores,
    against: Against,
    differences: Scores,
    ranks: SignedRanks,
    sampling: Sampling,
}

result! {
    /// Wilcoxon's signed-rank test.
    #[pictured]
    Wilcoxon(it) {
        /// The sum of the ranks of the positive differences.
        v["statistic", "w", "t"]: Number = it.ranks.test.statistic,
        /// How far V is from what chance would give, in standard errors.
        z: Number = it.ranks.test.z(),
        /// The two-sided p-value of the test that the differences are symmetric about 0.
        p["p_value", "sig"]: PValue = it.ranks.test.p(),
        /// The rank-biserial correlation, from -1 if every difference is negative to 1 if every one is positive.
        r["rank_biserial", "effect_size"]: Coefficient = it.ranks.test.r(),
        /// The typical difference, with its interval.
        shift["hodges_lehmann", "difference", "estimate"]: Effect = it.shift(),
        /// The number of cases used, with those whose difference is 0.
        n: Count = it.x.len(),
    }
}

/// For a call with nothing to compare its scores with, or with groups.
fn what_is_compared(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let is_groups = |it: &Written| match it.name.as_deref() {
        None => it.ty.kind() == Some(Kind::Text),
        name => name == Some("group"),
    };
    let help = match &site.written[..] {
        [y, group, ..] if is_groups(group) => format!(
            "`wilcoxon` compares two scores of the same people. {} For separate groups, write `mann_whitney({}, group={})`.",
            super::ranked::widen_first(&y.text, &group.text), y.text, group.text
        ),
        [Written { text: x, name: None, .. }] if error.code == Code::WrongArguments => {
            format!(
                "Write `wilcoxon({x}, mu=0)` for a stated centre, or give a second score of the same people."
            )
        }
        [_, _, flag] if flag.name.as_deref() == Some("paired") => {
"`wilcoxon` always takes its two columns as pairs, so leave out `paired`. For separate groups, use \
             `mann_whitney`.".into() }
_ => return error,
    };
    error.fix = None;
    error.help(help)
}

impl Wilcoxon {
    fn new(
        x: Scores,
        against: Against,
        exact: Option<bool>,
        method: Continuity,
        level: f64,
    ) -> Result<Self, Fault> {
        let (other, name) = match &against {
            Against::Scores(b) => (Operand::Each(b), b.label.to_string()),
            Against::Value(mu) => (Operand::Same(*mu), Digits::default().given(*mu)),
        };
        let values = Arc::new(combine(Operation::Subtract, Operand::Each(&x), other));
        let second = if name.contains([' ', '-']) { format!("({name})") } else { name.clone() };
        let differences = Scores { label: format!("{} - {second}", x.label).into(), values, ..x.clone() };
        squared(&differences)?;
        let changed = differences.iter().filter(|&&difference| difference != 0.0).count();
        if changed == 0 {
            return Err(Fault::undefined(format!(
                "`{}` equals `{name}` in every row used, so there are no differences to rank.",
                x.label
            )));
        }
        let ranks = SignedRanks::of(&differences, approach(exact, method, changed)?);
        Ok(Self { sampling: Sampling::of(&x.cases, level), x, against, differences, ranks })
    }

    fn names(&self) -> [Prose; 2] {
        let second = match &self.against {
            Against::Scores(b) => spoken(&b.label),
            Against::Value(mu) => Digits::default().given(*mu).into(),
        };
        [spoken(&self.x.label), second]
    }

    fn shift(&self) -> Effect {
        let [first, second] = self.names();
        let meaning = text!("the typical difference ({first} minus {second})");
        shift_effect(self.ranks.shift(&self.differences), meaning, &self.sampling, Whole::of(self))
    }

    fn ranked(&self) -> usize {
        self.ranks.positive + self.ranks.negative
    }

    fn format(&self, digits: Digits) -> Format {
        digits.scaled(Moments::of(&self.x).sd(Divisor::N))
    }

    fn grid(&self, digits: Digits) -> Grid {
        let (mut grid, format) = (Grid::labelled(["", "median"]), self.format(digits));
        grid.row([clipped(&self.x.label, 50), format.show(median(&self.x))]);
        if let Against::Scores(b) = &self.against {
            grid.row([clipped(&b.label, 50), format.show(median(b))]);
        }
        grid.row(["difference".into(), format.show(median(&self.differences))]);
        grid
    }

    fn direction(&self) -> Prose {
        let ([first, second], SignedRanks { positive, negative, .. }) = (self.names(), &self.ranks);
        let [higher, lower] =
            [positive, negative].map(|&cases| if cases == 0 { "none".into() } else { count(cases) });
        let equal = match self.x.len() - self.ranked() {
            0 => String::new(),
            equal => format!(" The test leaves out {} with no difference.", counted(equal, "case")),
        };
        let cases = counted(self.x.len(), "case");
        text!("Of {cases}, {first} is higher than {second} in {higher} and lower in {lower}.{equal}")
    }

    /// Pairs that differ only by chance have symmetric differences, but one sample needn't be symmetric.
    fn skewed(&self, digits: Digits) -> Option<Caution> {
        let Against::Value(mu) = self.against else { return None };
        let (shape, x, mu) = (Shape::of(&self.x), &self.x.label, exact(mu));
        let consequence = text!(
            "The test assumes a symmetric shape, so it can be significant even if the median is {mu}. ⟦To test the \
             median, use the sign test: `binomial_test({x} > {mu}) where {x} != {mu}`.⟧"
        );
        is_skewed(&self.x, &shape).then(|| one_long_tail(&self.x, shape.skew, digits, consequence))
    }
}

impl Report for Wilcoxon {
    fn report(&self, page: &mut Page) {
        let (test, digits, level, shift) = (&self.ranks.test, page.digits, self.sampling.level, self.shift());
        let (shown, [first, second], n) = (shift.shown(digits), self.names(), self.ranked());
        let r = format!("rank-biserial r = {}", digits.coefficient(test.r()));
        headline(page, rank_sum::figures("V", test, digits).into_iter().chain([r]), &self.x.cases);
        page.grid(self.grid(digits));
        page.say(self.direction());
        page.say(judged("difference", test.p(), level));
        page.say(text!(
            "The typical difference, {first} minus {second}, is {}{} by the estimate of Hodges and Lehmann (1963).",
            shown.value,
            in_population(&shown)
        ));
        page.sentences.extend(coarse_shift(test, &shown, level).map(Prose::from));
        let cases = format!("{} to rank", counted(n, "difference"));
        page.caution(rank_sum::few_cases(
            test,
            &cases,
            libm::exp2(1.0 - n as f64),
            n < ENOUGH_DIFFERENCES,
            level,
        ));
        page.caution(self.skewed(digits));
        rank_sum::method("Wilcoxon signed-rank", test, page);
    }

    fn explain(&self, page: &mut Page) {
        let (test, n, signed) = (&self.ranks.test, self.ranked(), signed_ranks(&self.differences));
        page.equation("d", [self.differences.label.to_string()]);
        let line = |case: usize| [self.differences[case], signed[case].abs(), signed[case].max(0.0)];
        by_case(page, &self.x, ["d", "rank of |d|", "if d > 0"], line, [2.0 * test.mean, test.statistic]);
        let [v, all, other] = [test.statistic, 2.0 * test.mean, 2.0 * test.mean - test.statistic].map(exact);
        page.equation("V", ["the sum of the ranks of the positive differences".into(), v.clone()]);
        page.equation("n", ["the number of differences other than 0".into(), n.to_string()]);
        let (formula, filled) = ("n·(n + 1)·(2n + 1) / 24", format!("{n} × {} × {} / 24", n + 1, 2 * n + 1));
        let sd = match explain_tie_term(test, page) {
            Some(ties) => [format!("√({formula} − T / 48)"), format!("√({filled} − {ties} / 48)")],
            None => [format!("√({formula})"), format!("√({filled})")],
        };
        explain_z("V", test, ["n·(n + 1) / 4".into(), format!("{n} × {} / 4", n + 1)], sd, page);
        let (formula, r) = ("(V − the other ranks) / all ranks".into(), page.digits.worked(test.r()));
        page.equation("r", [formula, format!("({v} − {other}) / {all}"), r]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (test, format) = (&self.ranks.test, self.format(digits));
        let described = |x: &Scores| text!("{} (⟨Mdn⟩ = {})", x.label.noun(), format.show(median(x)));
        let second = match &self.against {
            Against::Scores(b) => described(b),
            Against::Value(mu) => Digits::default().given(*mu).into(),
        };
        let relation = apa::compared(test.r(), apa::is_significant(test.p(), self.sampling.level));
        let claim = text!("In a Wilcoxon signed-rank test, {} {relation} {second}", described(&self.x));
        let figures = (self.quoted(digits).into_iter())
            .chain([text!("rank-biserial ⟨r⟩ = {}", digits.coefficient(test.r()))])
            .chain(self.shift().cited("Hodges–Lehmann difference".into(), digits));
        Some(apa::sentence(claim, figures.chain([apa::n_of(&self.x.cases)])))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        Some(rank_sum::cited("V", &self.ranks.test, self.sampling.level, digits))
    }
}

impl Pictured for Wilcoxon {
    fn plot(&self) -> Result<Plot, Fault> {
        let Histogram { mut panel, reading, .. } = Histogram::of(&self.differences, &[0.0]);
        panel.x.label = self.differences.label.to_string();
        let figures = rank_sum::figures("V", &self.ranks.test, Digits::default()).join(", ");
        let sentences = texts![
            format!(
                "Wilcoxon's test gives {figures}. Chance alone would spread the differences evenly to both sides of 0."
            ),
            reading,
            cases_shown(&self.x.cases),
        ];
        let panel = panel.with_named("no difference", Mark::Vertical(0.0), Ink::Guide);
        Ok(Plot::single(format!("Differences: {}", self.differences.label), caption(sentences), panel)
            .on(&*self.x.cases))
    }
}
