//! Comparisons of pairs of groups, after an analysis under a design.

use super::anova::SurveyAnova;
use super::inference::{interval_plot, why_untested};
use crate::library::comparing::factors::{Factor, cell_count, cell_name, levels_of};
use crate::library::comparing::follow_up::Chosen;
use crate::library::comparing::post_hoc::{PairRow, Request, unused_columns};
use crate::library::plots::intervals::Ranged;
use crate::library::significance::at_level;
use crate::library::survey::prelude::*;
use crate::stats::factorial::Part as Role;
use crate::stats::multiple_tests::{bonferroni, holm};
use crate::stats::survey::wald::Combination;

/// More pairs than this aren't printed, though the table has them.
const MOST_SHOWN: usize = 45;

choice! {
    enum Correction { Holm = "holm", Bonferroni = "bonferroni", Uncorrected = "none" }
}

builtins! {
    post_hoc {
        /// Each pair's difference, with the standard error that the design gives it.
        fn(
            /// A result of `anova` or `ancova`.
            fit: SurveyAnova,
            /// With several factors: the one whose levels are compared. Several, in square brackets, compare their cells.
            of: Option<Names>,
            /// Other factors, at each level of which the pairs are compared and corrected separately.
            at: Option<Names>,
            /// The correction for the number of pairs.
            method: Correction = "holm",
            /// The level that each of the others is compared with, in place of every pair.
            control: Option<Cell>,
            level: Level,
        ) -> SurveyPairs {
            SurveyPairs::new(fit, method, &Request { of, at, method: None, control, level })?
        }
    }
}

struct Pair {
    /// The level of the factors in `at=`, if there are any.
    at: String,
    names: [String; 2],
    difference: Combination,
    /// With the correction.
    p: f64,
    interval: (f64, f64),
}

struct SurveyPairs {
    fit: Given<SurveyAnova>,
    chosen: Chosen,
    pairs: Vec<Pair>,
    correction: Correction,
    sampling: Sampling,
}

result! {
    /// Comparisons of pairs of groups, whose errors allow for the design of the sample.
    #[pictured]
    SurveyPairs(it) as "PostHoc" {
        /// The number of cases used.
        n: Count = it.fit.found.cases.n(),
        /// Each pair's difference, with its standard error and test. `p` and the interval from `low` to `high` have the
        /// correction.
        pairs["table", "comparisons", "contrasts"]: Table as pairs_type =
            PairRow::table_without(it.pairs.iter().map(|pair| it.row(pair)).collect(), &unused_columns(!it.chosen.at.is_empty(), false)),
    }
}

fn pairs_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(call.new_table(PairRow::type_without(&unused_columns(call.argument("at").is_some(), false))))
}

impl SurveyPairs {
    fn new(fit: Given<SurveyAnova>, correction: Correction, request: &Request) -> Result<Self, Fault> {
        let (factors, level) = (&fit.groups.factors, request.level);
        let labels = Vec::from_iter(factors.iter().map(|factor| &*factor.label));
        let chosen = Chosen::new(&labels, request.of.as_ref(), request.at.as_ref())?;
        let [of, at] =
            [&chosen.of, &chosen.at].map(|own| Vec::from_iter(own.iter().map(|&at| factors[at].clone())));
        let names = |factors: &[Factor]| match factors {
            [only] => only.levels.clone(),
            _ => (0..cell_count(factors)).map(|cell| cell_name(cell, factors)).collect(),
        };
        let (levels, mut pairs) = (names(&of), vec![]);
        let places = request.pairs(&levels, cell_count(&at))?;
        for (family, held) in names(&at).into_iter().enumerate() {
            let means = Vec::from_iter((0..levels.len()).map(|own| {
                let mut roles = vec![Role::Averaged; factors.len()];
                let set =
                    chosen.all().into_iter().zip([levels_of(own, &of), levels_of(family, &at)].concat());
                set.for_each(|(factor, level)| roles[factor] = Role::At(level));
                fit.groups.contrasts(&roles)
            }));
            let difference = |&[a, b]: &[usize; 2]| fit.joint.combination((&means[a] - &means[b]).as_slice());
            let differences = Vec::from_iter(places.iter().map(difference));
            let p = Vec::from_iter(differences.iter().map(Combination::p));
            // Holm's steps have no intervals of their own, so Bonferroni's stand beside them.
            let (p, tests) = match correction {
                Correction::Holm => (holm(&p), p.len()),
                Correction::Bonferroni => (bonferroni(&p), p.len()),
                Correction::Uncorrected => (p, 1),
            };
            for ((own, difference), p) in places.iter().zip(differences).zip(p) {
                let interval = difference.interval(1.0 - (1.0 - level) / tests as f64);
                pairs.push(Pair {
                    at: held.clone(),
                    names: own.map(|at| levels[at].clone()),
                    difference,
                    p,
                    interval,
                });
            }
        }
        Ok(Self { sampling: Sampling::of(&fit.found.cases, level), fit, chosen, pairs, correction })
    }

    fn row(&self, Pair { at, names: [first, second], difference, p, interval }: &Pair) -> PairRow {
        PairRow {
            at: at.clone(),
            first: first.clone(),
            second: second.clone(),
            difference: difference.value,
            se: difference.se,
            t: difference.t(),
            z: f64::NAN,
            df: difference.df,
            p: *p,
            p_uncorrected: difference.p(),
            low: interval.0,
            high: interval.1,
            d: difference.value / self.fit.sd,
            method: self.correction.word().into(),
        }
    }

    fn corrected(&self) -> &'static str {
        match self.correction {
            Correction::Holm => "Holm's correction",
            Correction::Bonferroni => "Bonferroni's correction",
            Correction::Uncorrected => "no correction",
        }
    }

    /// The pairs that differ significantly, the clearest first.
    fn significant(&self) -> Vec<&Pair> {
        let mut clear =
            Vec::from_iter(self.pairs.iter().filter(|pair| apa::is_significant(pair.p, self.sampling.level)));
        clear.sort_by(|a, b| b.difference.t().abs().total_cmp(&a.difference.t().abs()));
        clear
    }

    /// `means of math, averaged over sex`.
    fn subject(&self) -> Prose {
        let (factors, named) = (&self.fit.groups.factors, self.chosen.all());
        let others = Vec::from_iter(
            (0..factors.len()).filter(|at| !named.contains(at)).map(|at| spoken(&factors[at].label)),
        );
        let averaged = if others.is_empty() {
            Prose::default()
        } else {
            text!(" (averaged over {})", Prose::listed(others, "and"))
        };
        text!("{}s of {}{averaged}", self.fit.mean_name(), spoken(&self.fit.groups.y.label))
    }
}

impl Pair {
    fn name(&self) -> String {
        let at = if self.at.is_empty() { String::new() } else { format!("{}: ", clipped(&self.at, 20)) };
        format!("{at}{} − {}", clipped(&self.names[0], 20), clipped(&self.names[1], 20))
    }

    /// `"north" is higher than "south"`, with the verb that is given.
    fn order(&self, verb: &str) -> String {
        let [a, b] = self.names.each_ref().map(|name| quoted(name));
        let (high, low) = if self.difference.value < 0.0 { (b, a) } else { (a, b) };
        let at = if self.at.is_empty() { String::new() } else { format!(" within {}", quoted(&self.at)) };
        format!("{high} {verb} higher than {low}{at}")
    }
}

impl Pictured for SurveyPairs {
    fn plot(&self) -> Result<Plot, Fault> {
        let row = |pair: &Pair| (pair.name(), Ranged { value: pair.difference.value, ends: pair.interval });
        let words = [
            format!("Differences in {} between pairs of groups", self.fit.groups.y.title()),
            "Each point is a difference between two weighted means.".into(),
        ];
        Ok(interval_plot(
            words,
            Axis::numbers("difference"),
            self.pairs.iter().map(row).collect(),
            Some(0.0),
            &self.sampling,
        ))
    }
}

impl Report for SurveyPairs {
    fn report(&self, page: &mut Page) {
        let (digits, level, all) = (page.digits, self.sampling.level, self.pairs.len());
        headline_on(page, [counted(all, "pair"), self.corrected().into()], &self.sampling);
        let (format, interval) = (self.fit.format(digits), format!("{} CI", level_percent(level)));
        let mut grid = Grid::labelled(["", "difference", "d", "SE", &interval, "t", "p"]);
        for pair in self.pairs.iter().take(MOST_SHOWN) {
            let row = self.row(pair);
            let [difference, se, low, high] =
                [row.difference, row.se, row.low, row.high].map(|x| format.show(x));
            let [d, t] = [row.d, row.t].map(|x| digits.usual(Notation::Plain).show(x));
            let test = [se, format!("{low} to {high}"), t, digits.usual(Notation::PValue).show(row.p)];
            grid.row(
                [pair.name(), difference, d].into_iter().chain(test.into_iter().filter(|_| !row.p.is_nan())),
            );
        }
        page.grid(grid);
        page.say(text!("The table compares the {}.", self.subject()));
        let (clear, at) = (self.significant(), at_level(level));
        let untested = self.pairs.iter().filter(|pair| pair.p.is_nan()).count();
        let orders = some_of(clear.iter().map(|pair| pair.order("is")), apa::MOST_LISTED);
        match clear.len() {
            0 if untested == all => {}
            0 => page.say(format!(
                "No pair differs significantly{at}, which doesn't show that the groups are equal."
            )),
            _ if all == 1 => page.say(format!("The difference is statistically significant{at}: {orders}.")),
            some => page.say(format!(
                "Of the {} pairs, {} {} significantly{at}: {orders}.",
                count(all),
                count(some),
                agree(some, "differs", "differ")
            )),
        }
        if untested > 0 {
            page.say(format!(
                "There is no test for {}, because {}.",
                counted(untested, "pair"),
                why_untested(&self.fit.joint)
            ));
        }
        let hides = |factors: &[usize]| {
            factors.iter().any(|own| self.chosen.of.contains(own))
                && factors.iter().any(|own| !self.chosen.all().contains(own))
        };
        if let Some(effect) =
            self.fit.of_factors().find(|own| hides(&own.factors) && apa::is_significant(own.test.p(), level))
        {
            page.note(text!(
                "{} is significant, so these averages may fit none of the groups.⟦ `at=` compares the pairs at each level of another factor.⟧",
                effect.spoken().capitalized()
            ));
        }
        if self.correction == Correction::Holm && all > 1 {
            page.method("The intervals of the pairs have Bonferroni's correction.");
            if clear.iter().any(|pair| pair.interval.0 * pair.interval.1 <= 0.0) {
                page.note(
                    "The intervals are Bonferroni's, so one may include 0 though Holm's test is significant.",
                );
            }
        }
        if all > MOST_SHOWN {
            page.note(text!("These are the first {MOST_SHOWN} pairs.⟦ `.pairs` has them all.⟧"));
        }
        page.method(text!(
            "Pairs were compared by ⟨t⟩ tests with the design's standard errors, and {}.",
            self.corrected()
        ));
        page.caution(few_clusters(self.fit.joint.df));
        page.caution(self.fit.groups.small_group(&self.fit.described));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.pairs.iter().any(|pair| !pair.p.is_nan()).then_some(())?;
        let (clear, level) = (self.significant(), self.sampling.level);
        let claim = text!(
            "In pairwise comparisons of the {} with {}, {} of {} differed significantly",
            self.subject(),
            self.corrected(),
            count(clear.len()),
            counted(self.pairs.len(), "pair"),
        );
        let each = clear.iter().filter(|_| clear.len() <= apa::MOST_LISTED).map(|pair| {
            let test = apa::t_figure(pair.difference.t().abs(), pair.difference.df, digits);
            let d = text!("⟨d⟩ = {}", digits.measure(pair.difference.value.abs() / self.fit.sd));
            apa::sentence(
                format!("The group {}", pair.order("was")),
                [test, apa::p_at(digits, pair.p, level), d],
            )
        });
        Some(caption([apa::sentence(claim, [apa::n(&self.sampling)])].into_iter().chain(each)))
    }
}
