//! The exact binomial test.

use super::effect::{differed, judged, never_significant};
use crate::diagnostic::limits::BINOMIAL_TRIALS;
use crate::library::plots::estimate::resting_on;
use crate::library::prelude::*;
use crate::stats::nonparametric::counts::{Chances, exact_share_interval};
use crate::stats::proportion::standard_error;

builtins! {
    /// The exact binomial test: whether the share of cases with something differs from a stated share.
    ///
    /// Use it to ask whether people do better than guessing, or whether a rate matches a known one. The two-sided
    /// p-value adds up the chances of all counts that are no more likely than this one. SPSS gives one side unless the
    /// stated share is a half. The interval is that of Clopper and Pearson (1934), which is a little wider than the one
    /// that `proportion` gives. For the sign test, write `binomial_test(after > before) where after != before`.
    #[formula("chance of x = C(n, x) · p^x · (1 − p)^(n − x)")]
    #[search("binom.test", "binomtest", "bitest", "exact binomial test", "sign test", "signtest", "clopper pearson")]
    #[search("better than chance")]
    #[related(proportion, goodness_of_fit, mcnemar)]
    #[example("binomial_test([61, 75, 58, 90, 66, 72, 81, 64, 69, 77] >= 60)")]
    #[example("binomial_test(18, n=40, p=0.25)")]
    #[noun("binomial test")]
    binomial_test {
        /// From data.
        fn(
            /// A column of yes and no, or a comparison.
            x: Flags,
            /// The share to compare with.
            p: Named<Probability> = 0.5,
            level: Level,
        ) -> Binomial {
            let hits = x.values.iter().filter(|&&flag| flag).count();
            Binomial::new(hits, p, Some(x.label), Sampling::of(&x.cases, level))
        }

        /// From a count.
        fn(
            /// The number of successes.
            count: Count,
            /// The number of cases or trials.
            n: Named<SampleSize>,
            /// The share to compare with.
            p: Named<Probability> = 0.5,
            level: Level,
        ) -> Binomial {
            check_count(count, n)?;
            Binomial::new(count, p, None, Sampling::figures(n, level))
        }
    }
}

const MOST_WORKED_COUNTS: usize = 16;
const MOST_BARS: usize = 80;

struct Binomial {
    hits: usize,
    stated: f64,
    p: f64,
    label: Option<Label>,
    sampling: Sampling,
}

result! {
    /// A share with its exact binomial test.
    #[pictured]
    Binomial(it) as "BinomialTest": Estimate {
        /// The two-sided p-value of the test that the population has the stated share.
        p["p_value", "sig"]: PValue = it.p,
        /// The number of successes.
        count["statistic", "successes"]: Count = it.hits,
    }
}

fn check_count(hits: usize, n: usize) -> Result<(), Fault> {
    let [shown_hits, shown_n, most] = [hits, n, BINOMIAL_TRIALS].map(count);
    if hits > n {
        let message = format!("A count of {shown_hits} can't come from only {}.", counted(n, "case"));
        return Err(
            Fault::new(Code::OutOfRange, message).help("`n` is the number of all cases, with the successes.")
        );
    }
    if n > BINOMIAL_TRIALS {
        let message = format!("`n` is {shown_n}, but the limit for a binomial test is {most}.");
        return Err(Fault::new(Code::Limit, message).help("`proportion` gives the share with its interval."));
    }
    Ok(())
}

impl Binomial {
    fn new(hits: usize, stated: f64, label: Option<Label>, sampling: Sampling) -> Self {
        let p = Chances::binomial(sampling.size(), stated).two_sided(hits as f64);
        Self { hits, stated, p, label, sampling }
    }

    fn n(&self) -> usize {
        self.sampling.n.unwrap_or_default()
    }

    fn chances(&self) -> Chances {
        Chances::binomial(self.sampling.size(), self.stated)
    }

    fn few_cases(&self) -> Option<Caution> {
        let (n, chances) = (self.sampling.size(), self.chances());
        let least = chances.two_sided(0.0).min(chances.two_sided(n));
        never_significant(&counted(self.n(), "case"), least, self.sampling.level)
    }
}

impl Estimator for Binomial {
    fn about(&self) -> About {
        About::coefficient("proportion", "the exact method of Clopper and Pearson (1934)", (0.0, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.hits as f64 / self.sampling.size()
    }

    fn se(&self) -> f64 {
        standard_error(self.value(), self.sampling.size())
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        exact_share_interval(self.hits as f64, self.sampling.size(), level)
    }

    fn method_name(&self) -> &'static str {
        "exact"
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(self.few_cases());
    }
}

impl Report for Binomial {
    fn report(&self, page: &mut Page) {
        let (digits, level) = (page.digits, self.sampling.level);
        let shown = estimate_headline(page, self, [format!("exact {}", digits.p(self.p))]);
        let (low, high) = shown.interval;
        let format = digits.format(Notation::Percent, (high - low) / 4.0);
        let (hits, cases, share) = (count(self.hits), counted(self.n(), "case"), format.show(self.value()));
        page.say(match &self.label {
            Some(label) => text!("`{label}` holds for {hits} of {cases}, or {share}."),
            None => text!("The count is {hits} of {cases}, or {share}."),
        });
        let stated = format!("{}%", digits.given(tidied(100.0 * self.stated)));
        let expected = digits.given(tidied(self.stated * self.sampling.size()));
        page.say(format!("A share of {stated} would give {expected} on average."));
        page.say(judged("difference", self.p, level));
        page.say(format!(
            "In the population, the share lies between {} and {}, with {} confidence.",
            format.show(low),
            format.show(high),
            shown.level
        ));
        let includes = (low..=high).contains(&self.stated);
        if includes == apa::is_significant(self.p, level) {
            page.say(format!(
                "That {} {stated}, however. The test and the interval use different methods, so the evidence is unclear.",
                if includes { "includes" } else { "excludes" }
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (digits, chances, x, n) = (page.digits, self.chances(), self.hits, self.n());
        let [share, rest, own] =
            [self.stated, 1.0 - self.stated, chances.at(x as f64)].map(|x| digits.worked(x));
        let filled = format!("C({n}, {x}) × {share}^{x} × {rest}^{}", n - x);
        page.equation(format!("chance of {x}"), ["C(n, x) · p^x · (1 − p)^(n − x)".into(), filled, own]);
        let rare = Vec::from_iter(chances.as_rare_as(x as f64).take(MOST_WORKED_COUNTS + 1));
        if (1..=MOST_WORKED_COUNTS).contains(&rare.len()) {
            let mut grid = Grid::labelled(["x", "chance"]);
            rare.iter().for_each(|&(count, chance)| grid.row([exact(count), digits.worked(chance)]));
            page.grid(grid);
        }
        let rule = format!("the sum of the chances that are no greater than that of {x}");
        page.equation("p-value", [rule, digits.worked(self.p)]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, level) = (Shown::of(self, digits), self.sampling.level);
        let stated = match digits.coefficients().as_printed(self.stated) == self.stated {
            true => digits.coefficient(self.stated),
            false => digits.given(self.stated).trim_start_matches('0').into(),
        };
        let what = self.label.as_ref().map_or("successes".into(), |label| text!("cases with `{label}`"));
        let claim = text!(
            "In an exact binomial test, the proportion of {what} ({} of {}) {} from {}",
            count(self.hits),
            count(self.n()),
            differed(self.p, level),
            stated
        );
        let share = text!("proportion = {}", shown.value);
        Some(apa::sentence(
            claim,
            [apa::p_at(digits, self.p, level), share, apa::ci(&shown), apa::n(&self.sampling)],
        ))
    }
}

impl Pictured for Binomial {
    fn plot(&self) -> Result<Plot, Fault> {
        let (chances, hits, digits) = (self.chances(), self.hits as f64, Digits::default());
        let peak = chances.each().fold(0.0, |peak, (_, chance)| chance.max(peak));
        let seen = Vec::from_iter(chances.each().filter(|&(_, chance)| chance >= peak / 2000.0));
        let step = seen.len().div_ceil(MOST_BARS);
        let [mut rare, mut common] = [vec![], vec![]];
        for &(count, chance) in seen.iter().step_by(step) {
            let bar = Rectangle { x: [-0.45, 0.45].map(|side| count + side * step as f64), y: [0.0, chance] };
            if Chances::is_as_rare(chance, chances.at(hits)) { rare.push(bar) } else { common.push(bar) }
        }
        let mut panel =
            Panel::new(Axis::numbers("count").including([hits]), Axis::numbers("chance").including([0.0]));
        for (name, bars, ink) in
            [("more likely", common, Ink::Shade(0, 80)), ("no more likely", rare, Ink::Series(1))]
        {
            if !bars.is_empty() {
                panel = panel.with_named(name, Mark::Boxes(bars), ink);
            }
        }
        let reading = format!(
            "The bars show the chance of each count if the share is {}. The chances of the counts that are no more \
             likely than the observed {} add up to {}.",
            digits.given(self.stated),
            count(self.hits),
            digits.p(self.p)
        );
        Ok(Plot::single(
            format!("Counts that chance would give in {}", counted(self.n(), "case")),
            caption(texts![reading, resting_on(&self.sampling)]),
            panel.with_named("observed", Mark::Vertical(hits), Ink::Guide),
        ))
    }
}
