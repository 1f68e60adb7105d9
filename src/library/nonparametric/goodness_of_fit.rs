//! The chi-square test of goodness of fit.

use super::crossed::QUICK_STEPS;
use super::effect::{Effect, Measure, differed, judged};
use super::expected_shares::{named_shares, odd_total, scaled_shares};
use crate::diagnostic::limits::EXACT_STEPS;
use crate::library::cautions::Whole;
use crate::library::plots::bars::bars;
use crate::library::plots::estimate::resting_on;
use crate::library::plots::layout::fitted;
use crate::library::prelude::*;
use crate::stats::distribution::ChiSquare;
use crate::stats::nonparametric::exact_tables::{goodness_of_fit_p, misfit, misfit_jackknife};

builtins! {
    /// The chi-square test of goodness of fit: whether the counts of some categories match the shares that you expect.
    ///
    /// Use it to ask whether options are chosen equally often, or whether a sample has the make-up of its population.
    /// The test is Pearson's (1900). `expected` has a share, a percentage or a ratio for each value, in the order in which
    /// `freq` lists them, and is scaled to add up to 1. A category that nobody is in doesn't occur in the data, so give
    /// `counts=` if there is one. Cohen's (1988) w is the size of the misfit. Its interval comes from the
    /// jackknife (Miller, 1974), and starts at 0 unless the test is significant.
    #[formula("χ² = Σ(O − E)² / E, where E = n × the expected share")]
    #[formula("w = √(χ² / n)")]
    #[search("goodness of fit test", "gof", "multinomial test", "cohen's w")]
    #[related(freq, crosstab, binomial_test)]
    #[example(r#"goodness_of_fit(rep(["A", "B", "C", "D"], times=[14, 31, 22, 13]))"#)]
    #[example("goodness_of_fit(counts=[315, 108, 101, 32], expected=[9, 3, 3, 1])")]
    #[noun("test of goodness of fit")]
    goodness_of_fit {
        /// From data.
        fn(
            /// The category of each case.
            x: Grouping,
            /// The share of each value, in ascending order of the values. Without it, they are all equal.
            expected: Option<List<Positive>>,
            /// Whether to give the exact p-value (Radlow and Alf, 1975), which holds for small counts.
            exact: Bool = false,
            level: Level,
        ) -> Fit {
            let counts = x.categories.counts().iter().map(|&count| count as f64).collect();
            Fit::new(counts, expected, exact, Sampling::of(&x.cases, level), Some(x))?
        }

        /// From data, with a name for each share.
        fn(
            /// The category of each case.
            x: Grouping,
            /// The share of each value, in any order, as in `[yes = 0.7, no = 0.3]`. It may name values that nobody has.
            expected: Named<Setting<Table>>,
            /// Whether to give the exact p-value (Radlow and Alf, 1975), which holds for small counts.
            exact: Bool = false,
            level: Level,
        ) -> Fit {
            let (x, shares) = named_shares(x, &expected)?;
            let counts = x.categories.counts().iter().map(|&count| count as f64).collect();
            Fit::new(counts, Some(Arc::new(shares)), exact, Sampling::of(&x.cases, level), Some(x))?
        }

        /// From counts.
        fn(
            /// The number of cases in each category.
            counts: Named<List<Count>>,
            /// The share of each category. Without it, they are all equal.
            expected: Option<List<Positive>>,
            /// Whether to give the exact p-value (Radlow and Alf, 1975), which holds for small counts.
            exact: Bool = false,
            level: Level,
        ) -> Fit {
            Fit::new(counts.to_vec(), expected, exact, Sampling::figures(counts.iter().sum::<f64>() as usize, level), None)?
        }
    }
}

const COHENS_W: Measure = Measure {
    name: "w",
    notation: Notation::Coefficient,
    bounds: (0.0, f64::INFINITY),
    method: ("jackknife", "the jackknife (Miller, 1974)"),
};
pub const MOST_SHOWN: usize = 30;

#[derive(Clone)]
struct Fit {
    x: Option<Grouping>,
    counts: Vec<f64>,
    shares: Vec<f64>,
    /// What the expected shares added up to, if they look like shares of which some are missing or mistyped.
    odd_total: Option<f64>,
    chi2: f64,
    exact_p: Option<f64>,
    sampling: Sampling,
}

rows! {
    struct CategoryFit { value: Text, observed: Count, expected: Number, residual: Number }
}

result! {
    /// A test of goodness of fit.
    #[pictured]
    Fit(it) as "GoodnessOfFit" {
        /// Pearson's chi-square.
        chi2["statistic", "chisq"]: Number = it.chi2,
        /// Its degrees of freedom.
        df: Count = it.df(),
        /// The p-value of the test that the population has the expected shares.
        p["p_value", "sig"]: PValue = it.p(),
        /// Cohen's w, the size of the misfit, with its interval.
        w["effect_size", "cohens_w"]: Effect = it.w(),
        /// The number of cases used.
        n: Count = it.n(),
        /// Each value's observed and expected count, and its residual, (O − E) / √E.
        counts["table", "residuals"]: TableOf<CategoryFit> = (0..=it.df()).map(|place| it.row(place)).collect(),
    }
}

impl Fit {
    fn new(
        counts: Vec<f64>,
        expected: Option<Arc<Vec<f64>>>,
        is_exact: bool,
        sampling: Sampling,
        x: Option<Grouping>,
    ) -> Result<Self, Fault> {
        let (k, n) = (counts.len(), counts.iter().sum::<f64>());
        let (shares, odd_total) = scaled_shares(x.as_ref(), k, n, expected)?;
        let chi2: f64 = counts.iter().zip(&shares).map(|(&count, share)| misfit(count, n * share)).sum();
        if !chi2.is_finite() {
            return Err(Fault::undefined("The expected shares are too large or too small to work with."));
        }
        // Counts that miss the expected ones only by rounding fit them exactly.
        let chi2 = if chi2 < n * 1e-28 { 0.0 } else { chi2 };
        let too_long = || {
            let message = format!(
                "The exact test of {} cases in {} categories would pass the limit of {} steps.",
                exact(n),
                count(k),
                count(EXACT_STEPS)
            );
            Fault::new(Code::Limit, message)
                .help("Leave out `exact=true`, and merge any rare values with `recode`.")
        };
        let exact_p = is_exact
            .then(|| goodness_of_fit_p(chi2, n, &shares, EXACT_STEPS).ok_or_else(too_long))
            .transpose()?;
        Ok(Self { x, counts, shares, odd_total, chi2, exact_p, sampling })
    }

    fn n(&self) -> usize {
        self.sampling.n.unwrap_or_default()
    }

    fn df(&self) -> usize {
        self.counts.len() - 1
    }

    fn p(&self) -> f64 {
        self.exact_p.unwrap_or_else(|| ChiSquare { df: self.df() as f64 }.upper(self.chi2))
    }

    fn expected(&self, place: usize) -> f64 {
        self.shares[place] * self.sampling.size()
    }

    fn residual(&self, place: usize) -> f64 {
        crate::arithmetic::difference(self.counts[place], self.expected(place)) / self.expected(place).sqrt()
    }

    fn row(&self, place: usize) -> CategoryFit {
        let value = self.x.as_ref().map_or_else(|| (place + 1).to_string(), |x| x.name(place));
        CategoryFit {
            value,
            observed: self.counts[place] as usize,
            expected: self.expected(place),
            residual: self.residual(place),
        }
    }

    fn w(&self) -> Effect {
        let (p, jackknife) = (self.p(), misfit_jackknife(self.chi2, &self.counts, &self.shares));
        // The worst fit has every case in the rarest category.
        let most = (1.0 / self.shares.iter().copied().fold(1.0, f64::min) - 1.0).sqrt();
        Effect {
            measure: &COHENS_W,
            value: (self.chi2 / self.sampling.size()).sqrt(),
            se: f64::NAN,
            interval: Box::new(move |level| jackknife.interval(level, p, most)),
            meaning: "the size of the difference between the observed and the expected shares".into(),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    fn figures(&self, digits: Digits) -> [String; 2] {
        let exact = if self.exact_p.is_some() { "exact " } else { "" };
        [
            format!("χ²({}) = {}", self.df(), digits.measure(self.chi2)),
            format!("{exact}{}", digits.p(self.p())),
        ]
    }

    fn title(&self) -> String {
        self.x.as_ref().map_or("category".into(), |x| clipped(&x.label, 24))
    }

    fn grid(&self, headers: &[&str], cells: &dyn Fn(usize) -> Vec<String>) -> Grid {
        let mut grid = Grid::labelled([&*self.title()].iter().chain(headers));
        for place in 0..self.counts.len().min(MOST_SHOWN) {
            grid.row([self.row(place).value, exact(self.counts[place])].into_iter().chain(cells(place)));
        }
        if self.counts.len() > MOST_SHOWN {
            grid.row([format!("{} more", count(self.counts.len() - MOST_SHOWN))]);
        }
        grid
    }

    /// The category that adds most to chi-square.
    fn worst(&self, digits: Digits) -> String {
        let order = |a: &usize, b: &usize| self.residual(*a).abs().total_cmp(&self.residual(*b).abs());
        let place = (0..self.counts.len()).max_by(order).unwrap_or_default();
        let name = self
            .x
            .as_ref()
            .map_or(format!("category {}", place + 1), |x| literal(&x.categories.values[place]));
        let shares = [self.counts[place] / self.sampling.size(), self.shares[place]];
        let [own, expected] =
            shares.map(|share| digits.format(Notation::Percent, shares[0] - shares[1]).show(share));
        format!("The fit is worst for {name}, which has {own} of the cases where {expected} were expected.")
    }

    /// Cochran's rule.
    fn few_cases(&self, digits: Digits) -> Option<Caution> {
        let (k, below) = (self.counts.len(), |least: f64| {
            (0..=self.df()).filter(|&at| self.expected(at) < least - 1e-9).count()
        });
        let least = if below(5.0) * 5 > k { 5.0 } else { 1.0 };
        if below(least) == 0 || self.exact_p.is_some() {
            return None;
        }
        let next = match goodness_of_fit_p(self.chi2, self.sampling.size(), &self.shares, QUICK_STEPS) {
            Some(p) => text!("The exact test⟦, with `exact=true`,⟧ gives {}.", digits.p(p)),
            None => text!("Merge rare values⟦ with `recode` or `band`⟧, or collect more cases."),
        };
        let text = text!(
            "The expected count is below {least} in {} of the {} categories, so the p-value is rough. {next}",
            count(below(least)),
            count(k)
        );
        Some(Caution { code: "few_cases", text })
    }
}

impl Report for Fit {
    fn report(&self, page: &mut Page) {
        let (digits, effect, n) = (page.digits, self.w(), self.sampling.size());
        let shown = effect.shown(digits);
        headline_on(page, [self.figures(digits), effect.figures(&shown)].concat(), &self.sampling);
        let format = digits
            .column(Notation::Plain, &Vec::from_iter(self.shares.iter().map(|share| tidied(share * n))));
        page.grid(self.grid(&["observed", "expected", "share", "expected share"], &|place| {
            let [own, expected] =
                [self.counts[place] / n, self.shares[place]].map(|share| digits.percent(share));
            vec![format.show(self.expected(place)), own, expected]
        }));
        if self.chi2 == 0.0 {
            page.say("The counts are exactly those expected. That doesn't prove that the population has these shares.");
        } else {
            page.say(self.worst(digits));
            page.say(judged("difference from the expected shares", self.p(), self.sampling.level));
            page.say(format!(
                "In this sample its size, w, is {}.",
                CorrelationRules::RULES[0].cited(effect.value, shown.format)
            ));
            let by_chance = (self.df() as f64 / n).sqrt();
            if by_chance >= effect.value / 2.0 && by_chance >= 0.05 {
                page.say(format!("Chance alone would give about {}.", digits.coefficient(by_chance)));
            }
        }
        page.notes.extend(effect.note());
        page.caution(self.few_cases(digits));
        page.caution(odd_total(self.odd_total, digits));
    }

    fn explain(&self, page: &mut Page) {
        let (digits, n, chi2) = (page.digits, self.n(), page.digits.worked(self.chi2));
        page.grid(self.grid(&["O", "n × share", "E", "(O − E)² / E"], &|place| {
            let [share, expected, term] =
                [self.shares[place], self.expected(place), self.residual(place).powi(2)]
                    .map(|x| digits.worked(x));
            vec![format!("{n} × {share}"), expected, term]
        }));
        page.equation("χ²", ["Σ(O − E)² / E".into(), chi2.clone()]);
        page.equation(
            "df",
            ["categories − 1".into(), format!("{} − 1", self.counts.len()), self.df().to_string()],
        );
        page.equation("w", ["√(χ² / n)".into(), format!("√({chi2} / {n})"), digits.worked(self.w().value)]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (level, equal) = (self.sampling.level, self.shares.iter().all(|&share| share == self.shares[0]));
        let (opening, what, n) = match &self.x {
            Some(x) => (apa::opening(x.cases.rows()), format!(" of {}", x.label.noun()), apa::size(&x.cases)),
            None => ("The".into(), String::new(), apa::n(&self.sampling)),
        };
        let claim = text!(
            "{opening} frequencies{what} {} from {} proportions",
            differed(self.p(), level),
            if equal { "equal" } else { "the expected" }
        );
        let test = [
            text!("χ²({}, {n}) = {}", self.df(), digits.measure(self.chi2)),
            text!(
                "{}{}",
                if self.exact_p.is_some() { "exact " } else { "" },
                apa::p_at(digits, self.p(), level)
            ),
        ];
        Some(apa::sentence(claim, [test, self.w().cited(text!("⟨w⟩"), digits)].concat()))
    }
}

impl Pictured for Fit {
    fn plot(&self) -> Result<Plot, Fault> {
        let shown = 0..self.counts.len().min(MOST_SHOWN);
        let names =
            Axis::categories(self.title(), shown.clone().map(|place| self.row(place).value).collect());
        let panel = Panel::new(names, Axis::counts("cases"))
            .with_named("observed", bars(shown.clone().map(|place| self.counts[place]), 0, 2), Ink::Series(0))
            .with_named(
                "expected",
                bars(shown.clone().map(|place| self.expected(place)), 1, 2),
                Ink::Series(1),
            );
        let sentences = texts![
            format!("The test of goodness of fit gives {}.", self.figures(Digits::default()).join(", ")),
            "Each pair of bars sets the count of a category beside the count that was expected.",
            if shown.end <= self.df() {
                format!("Only the first {MOST_SHOWN} are drawn.")
            } else {
                String::new()
            },
            resting_on(&self.sampling),
        ];
        Ok(Plot::single("Observed and expected counts", caption(sentences), fitted(panel)))
    }
}
