//! The test of goodness of fit under a design.

use super::categories::*;
use super::described::figures_of;
use super::pictures::share_bars;
use crate::library::nonparametric::effect::{differed, judged};
use crate::library::nonparametric::expected_shares::{named_shares, odd_total, scaled_shares};
use crate::library::nonparametric::goodness_of_fit::MOST_SHOWN;
use crate::library::plots::intervals::Ranged;
use crate::library::survey::prelude::*;
use crate::stats::survey::rao_scott::{self, misfit};

builtins! {
    goodness_of_fit {
        /// Whether the weighted shares match those that you expect, by the test of Rao and Scott (1984).
        fn(
            /// The category of each case.
            x: Grouping,
            /// The share of each value, in ascending order of the values. Without it, they are all equal.
            expected: Option<List<Positive>>,
            level: Level,
        ) -> Replicated<Fit> {
            test(x, level, move |x| Ok((x, expected.clone())))?
        }

        /// With a name for each share.
        fn(
            /// The category of each case.
            x: Grouping,
            /// The share of each value, in any order, as in `[yes = 0.7, no = 0.3]`. It may name values that nobody has.
            expected: Named<Setting<Table>>,
            level: Level,
        ) -> Replicated<Fit> {
            test(x, level, move |x| named_shares(x, &expected).map(|(x, shares)| (x, Some(Arc::new(shares)))))?
        }
    }
}

/// With fewer degrees of freedom, the chi-square distribution understates the p-value.
const ENOUGH_DF: f64 = 15.0;

type Expected = Option<Arc<Vec<f64>>>;

/// `expect` gives the expected shares, and may add categories that nobody is in.
fn test(
    x: Grouping,
    level: f64,
    expect: impl Fn(Grouping) -> Result<(Grouping, Expected), Fault> + Send + 'static,
) -> Result<Unfinished<Fit>, Fault> {
    replicated_over(vec![x.categories.clone()], move |all| {
        let (x, given) = expect(Grouping { categories: all[0].clone(), ..x.clone() })?;
        must_have_few_values(&x)?;
        let (codes, count) = (&x.categories.codes, x.categories.values.len());
        let statistic = in_categories(codes.clone(), count, |totals| [shares(&totals), totals].concat());
        let parts = vec![
            Part { cases: Some(x.cases.clone()), statistic },
            figures_of(&x.cases, counts(codes, count)),
        ];
        Ok(replicated_all(parts, move |found| {
            let (expected, odd_total) = scaled_shares(Some(&x), count, found[0].cases.n() as f64, given)?;
            let test = rao_scott::Fit::of(&estimates(&found[0], 2 * count)[count..], &expected);
            Ok(Fit {
                x,
                counts: found[1].pooled.values(),
                found: found[0].clone(),
                expected,
                odd_total,
                test,
                level,
            })
        }))
    })
}

struct Fit {
    x: Grouping,
    counts: Vec<f64>,
    /// The share of each category, and then its total.
    found: Surveyed,
    expected: Vec<f64>,
    odd_total: Option<f64>,
    test: Option<rao_scott::Fit>,
    level: f64,
}

rows! {
    struct CategoryFit { value: Text, observed: Number, percent: Number, se: Number, expected_percent: Number }
}

result! {
    /// A test of goodness of fit that allows for the design of the sample.
    #[pictured]
    Fit(it) as "GoodnessOfFit" {
        /// Pearson's chi-square, with Rao and Scott's correction.
        chi2["statistic", "chisq"]: Number = it.test()?.chi2,
        /// Its degrees of freedom, which need not be whole.
        df: Number = it.test()?.df,
        /// The p-value of the test that the population has the expected shares.
        p["p_value", "sig"]: PValue = it.test()?.p(),
        /// Cohen's w of the weighted shares, the size of the misfit.
        w["effect_size", "cohens_w"]: Number = misfit(&it.shares(), &it.expected).sqrt(),
        /// The number of cases used.
        n: Count = it.found.cases.n(),
        /// Each value's cases, its weighted percentage with a standard error, and the percentage that was expected.
        counts["table"]: TableOf<CategoryFit> = (0..it.counts.len()).map(|place| it.row(place)).collect(),
    }
}

impl Fit {
    fn test(&self) -> Result<rao_scott::Fit, Fault> {
        self.test.ok_or_else(no_test)
    }

    fn shares(&self) -> Vec<f64> {
        self.found.pooled.values()[..self.counts.len()].to_vec()
    }

    fn row(&self, place: usize) -> CategoryFit {
        let share = self.found.pooled.estimate(place);
        let [percent, se, expected_percent] =
            [share.value(), share.se(), self.expected[place]].map(|own| 100.0 * own);
        CategoryFit { value: self.x.name(place), observed: self.counts[place], percent, se, expected_percent }
    }

    fn grid(&self, digits: Digits) -> Grid {
        let mut grid =
            Grid::labelled([&*clipped(&self.x.label, 24), "cases", "weighted %", "SE", "expected %"]);
        let format = Digits(digits.0.or(Some(1))).usual(Notation::Plain);
        for place in 0..self.counts.len().min(MOST_SHOWN) {
            let CategoryFit { value, observed, percent, se, expected_percent } = self.row(place);
            let figures = [percent, se, expected_percent]
                .map(|x| if x.is_nan() { NONE.into() } else { format.in_table(x) });
            grid.row([value, whole(observed)].into_iter().chain(figures));
        }
        if self.counts.len() > MOST_SHOWN {
            grid.row([format!("{} more", count(self.counts.len() - MOST_SHOWN))]);
        }
        grid
    }

    /// The category that adds most to chi-square.
    fn worst(&self, digits: Digits) -> String {
        let (shares, expected) = (self.shares(), &self.expected);
        let term = |place: &usize| (shares[*place] - expected[*place]).powi(2) / expected[*place];
        let place = (0..shares.len()).max_by(|a, b| term(a).total_cmp(&term(b))).unwrap_or_default();
        let format = digits.format(Notation::Percent, shares[place] - expected[place]);
        format!(
            "The fit is worst for {}, which has an estimated {} of the population where {} were expected.",
            named(&self.x, place),
            format.show(shares[place]),
            format.show(expected[place])
        )
    }

    fn few_clusters(&self) -> Option<Caution> {
        let df = self.found.pooled.estimate(0).design_df;
        (df < ENOUGH_DF).then(|| Caution {
            code: "few_cases",
            text: text!(
                "These cases give the design only {} of freedom. The test doesn't allow for that, so its p-value tends \
                 to be too small. ⟦The intervals of `freq({})` do allow for it.⟧",
                counted(df as usize, "degree"),
                self.x.label
            ),
        })
    }
}

impl Report for Fit {
    fn report(&self, page: &mut Page) {
        let (digits, cases) = (page.digits, &self.found.cases);
        let figures = self.test.iter().flat_map(|test| {
            let chi2 = format!("Rao–Scott χ²({}) = {}", degrees(test.df, digits), digits.measure(test.chi2));
            [chi2, digits.p(test.p()), format!("w = {}", digits.coefficient(test.w))]
        });
        headline(page, figures, cases);
        page.grid(self.grid(digits));
        note_counts(&self.found, page);
        page.caution(odd_total(self.odd_total, digits));
        let Some(test) = self.test else { return page.say(no_test().message) };
        if test.w == 0.0 {
            page.say("The weighted shares are exactly those expected. That doesn't prove that the population has them.");
        } else {
            page.say(self.worst(digits));
            page.say(judged("difference from the expected shares", test.p(), self.level));
            let size = CorrelationRules::RULES[0].cited(test.w, digits.coefficients());
            page.say(format!("In this sample its size, w, is {size}."));
        }
        test_cost(test.effective_n, cases.n(), page);
        page.caution(self.few_clusters().or_else(|| thin_cells(&self.expected, test.effective_n, cases.n())));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (test, cases) = (self.test?, &self.found.cases);
        let claim = text!(
            "{} weighted frequencies of {} {} from {} proportions",
            apa::opening(cases.rows()),
            self.x.label.noun(),
            differed(test.p(), self.level),
            if self.expected.iter().all(|&share| share == self.expected[0]) {
                "equal"
            } else {
                "the expected"
            }
        );
        let figures = [
            text!(
                "Rao–Scott χ²({}, {}) = {}",
                degrees(test.df, digits),
                apa::size(cases),
                digits.measure(test.chi2)
            ),
            apa::p_at(digits, test.p(), self.level),
            text!("⟨w⟩ = {}", digits.coefficient(test.w)),
        ];
        Some(apa::sentence(claim, figures))
    }
}

impl Pictured for Fit {
    fn plot(&self) -> Result<Plot, Fault> {
        let (found, shown) = (&self.found, self.counts.len().min(MOST_SHOWN));
        let observed =
            estimates(found, shown).into_iter().map(|share| with_interval(found, share, self.level).0);
        let expected = self.expected[..shown].iter().map(|&share| Ranged::around(share, f64::NAN));
        let names = Axis::categories(self.x.title(), (0..shown).map(|place| self.x.name(place)).collect());
        let series = vec![("observed".into(), observed.collect()), ("expected".into(), expected.collect())];
        let sentences = texts![
            format!(
                "Each pair of bars sets the weighted share of a category, with its {} confidence interval, beside the \
                 share that was expected.",
                level_percent(self.level)
            ),
            if shown < self.counts.len() {
                format!("Only the first {MOST_SHOWN} are drawn.")
            } else {
                String::new()
            },
            cases_shown(&found.cases),
        ];
        let panel = share_bars(names, "weighted share", series);
        Ok(Plot::single("Observed and expected shares", caption(sentences), panel).on(&*found.cases))
    }
}
