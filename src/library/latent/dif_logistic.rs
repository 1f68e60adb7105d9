//! DIF by logistic regression, which also finds an item whose leaning changes with the total.

use super::dif_mantel::delta_format;
use super::dif_study::{SIGNIFICANT, SIZES, Study};
use crate::library::items::{MOST_NAMED, MOST_SHOWN, note_shortened};
use crate::library::prelude::*;
use crate::stats::distribution::ChiSquare;
use crate::stats::least_squares::{Design, Fit};
use crate::stats::logistic::{LogisticFit, likelihood_ratio};
use crate::stats::model::Term;
use crate::stats::multiple_tests::holm;
use crate::stats::stopping::go_on;

const RULES: &Rule = &LogisticDifRules::RULES[0];

pub struct LogisticDif {
    pub study: Study,
    /// `None` for an item that can't be fitted. At least one can.
    pub tests: Vec<Option<Test>>,
}

/// One item's regressions on the total, then on the group too, and then on their product as well.
pub struct Test {
    /// The likelihood-ratio statistics of the group and of the product.
    chi2: [f64; 2],
    /// Nagelkerke's, from the first regression to the last.
    pub r2_change: f64,
    /// The log of the reference group's odds over the focal group's in the second regression, and its standard error.
    log_odds: (f64, f64),
    full: Fit,
    /// The lowest and highest that occur.
    pub totals: [f64; 2],
}

rows! {
    pub struct RegressedItem {
        item: Text,
        odds_ratio: Number,
        chi2: Number,
        p: PValue,
        p_uniform: PValue,
        p_nonuniform: PValue,
        r2_change: Coefficient,
        class: Option<Text>,
        favours: Option<Text>,
        low: Number,
        high: Number,
    }
}

impl Test {
    fn of(marks: Vec<f64>, totals: Arc<Vec<f64>>, focal: &Term) -> Option<Self> {
        let (ends, total) = (extremes(&totals)?, Term::Numbers(totals));
        let product = total.times(focal);
        let full = Design { terms: vec![total, focal.clone(), product], y: Arc::new(marks) };
        full.fit().ok()?;
        let fit = |terms: usize| LogisticFit::of(&full.leaving_out(terms..3), &go_on).ok();
        let [last, second, first] = [fit(3)?, fit(2)?, fit(1)?];
        let (slope, se) = second.equation.slope(1);
        Some(Self {
            chi2: [(&second, &first), (&last, &second)]
                .map(|(with, without)| likelihood_ratio(with.log_likelihood, without.log_likelihood)),
            r2_change: (last.nagelkerke() - first.nagelkerke()).max(0.0),
            log_odds: (-slope, se),
            full: last.equation,
            totals: ends.into(),
        })
    }

    fn p(&self) -> f64 {
        ChiSquare { df: 2.0 }.upper(self.chi2[0] + self.chi2[1])
    }

    /// Of uniform DIF, and of non-uniform DIF.
    fn p_of_each(&self) -> [f64; 2] {
        self.chi2.map(|chi2| ChiSquare { df: 1.0 }.upper(chi2))
    }

    pub fn logit(&self, side: usize, total: f64) -> f64 {
        self.full.at(&[total, side as f64, total * side as f64]).0
    }

    /// 0 for class A, 1 for B and 2 for C.
    pub fn rank(&self) -> usize {
        if self.p() < SIGNIFICANT { RULES.rank(self.r2_change, r2_format(Digits::default())) } else { 0 }
    }

    fn class(&self) -> &'static str {
        self.rank().checked_sub(1).map_or(RULES.lowest, |band| RULES.bands[band].1)
    }

    /// The side that the item favours at low totals, and that at high ones. They differ only if the curves clearly cross.
    fn favoured(&self) -> [usize; 2] {
        let at_ends = self.totals.map(|total| self.full.rise(&[0.0, 1.0, total], None));
        let is_clear = |(gap, se): (f64, f64)| gap.abs() > Normal.critical(1.0 - SIGNIFICANT) * se;
        match at_ends.map(is_clear) {
            [true, true] => at_ends.map(|(gap, _)| usize::from(gap > 0.0)),
            _ => [usize::from(self.log_odds.0 < 0.0); 2],
        }
    }

    fn is_uniform(&self) -> bool {
        self.p_of_each()[1] >= SIGNIFICANT
    }
}

/// The edges of the classes have three decimals.
fn r2_format(digits: Digits) -> Format {
    Digits(digits.0.or(Some(3))).coefficients()
}

fn tests(study: &Study) -> Vec<Option<Test>> {
    let totals = Arc::new(study.totals());
    let focal = Term::Numbers(Arc::new(study.is_focal().map(f64::from).collect()));
    let test = |j: usize| {
        let marks = study.items.columns[j].numbers().iter().map(|score| score - study.ends[j][0]).collect();
        Test::of(marks, study.own_totals(j, &totals).map_or(totals.clone(), Arc::new), &focal)
    };
    (0..study.k()).map(|j| if study.is_constant(j) { None } else { test(j) }).collect()
}

impl LogisticDif {
    pub fn of(mut study: Study, purify: bool) -> Result<Self, Fault> {
        if let Some(j) = (0..study.k()).find(|&j| study.is_rating(j)) {
            let ([low, high], name) = (study.ends[j].map(exact), &study.items.names[j]);
            let message = format!(
                "The logistic method needs items with two scores, but `{name}` runs from {low} to {high}."
            );
            return Err(Fault::new(Code::NotTwoValued, message)
                .help("Leave out `method=` to get Mantel's test for ratings and partial credit."));
        }
        let tests = study.tested(purify, &tests, &|test| test.as_ref().is_some_and(|test| test.rank() > 0));
        if tests.iter().all(Option::is_none) {
            let message = format!(
                "No item's regression can be fitted: in a group of `{}`, the total either doesn't vary or tells exactly who passes.",
                study.group.label
            );
            return Err(Fault::undefined(message).help("It takes more people or more items."));
        }
        Ok(Self { study, tests })
    }

    /// The items that were fitted with their places, the gravest first.
    pub fn by_gravity(&self) -> Vec<(usize, &Test)> {
        let mut all =
            Vec::from_iter(self.tests.iter().enumerate().filter_map(|(j, test)| Some((j, test.as_ref()?))));
        all.sort_by(|(_, a), (_, b)| b.rank().cmp(&a.rank()).then(b.r2_change.total_cmp(&a.r2_change)));
        all
    }

    pub fn flagged(&self) -> Vec<(usize, &Test)> {
        self.by_gravity().into_iter().filter(|(_, test)| test.rank() > 0).collect()
    }

    pub fn rows(&self) -> Vec<RegressedItem> {
        let z = Normal.critical(self.study.level);
        let row = |(name, test): (&Arc<str>, &Option<Test>)| {
            let figure = |of: &dyn Fn(&Test) -> f64| test.as_ref().map_or(f64::NAN, of);
            let odds = |errors: f64| figure(&|test| libm::exp(test.log_odds.0 + errors * test.log_odds.1));
            let favours = test.as_ref().filter(|test| test.rank() > 0).map(|test| match test.favoured() {
                [low, high] if low == high => self.study.name(low),
                _ => "varies".into(),
            });
            RegressedItem {
                item: name.to_string(),
                odds_ratio: odds(0.0),
                chi2: figure(&|test| test.chi2[0] + test.chi2[1]),
                p: figure(&Test::p),
                p_uniform: figure(&|test| test.p_of_each()[0]),
                p_nonuniform: figure(&|test| test.p_of_each()[1]),
                r2_change: figure(&|test| test.r2_change),
                class: test.as_ref().map(|test| test.class().into()),
                favours,
                low: odds(-z),
                high: odds(z),
            }
        };
        self.study.items.names.iter().zip(&self.tests).map(row).collect()
    }

    fn grid(&self, digits: Digits) -> Grid {
        let headers = ["item", "odds_ratio", "p", "p_uniform", "p_nonuniform", "ΔR²", "class", "favours"];
        let mut grid = Grid::labelled(headers).left(6).left(7);
        for row in self.rows().into_iter().take(MOST_SHOWN) {
            let figures = [delta_format(digits).in_table(row.odds_ratio)].into_iter();
            let figures = figures
                .chain(
                    [row.p, row.p_uniform, row.p_nonuniform].map(|p| digits.usual(Notation::PValue).show(p)),
                )
                .chain([r2_format(digits).in_table(row.r2_change)])
                .map(|figure| if row.p.is_nan() { String::new() } else { figure });
            let verdict = [row.class, row.favours].map(|words| clipped(&words.unwrap_or_default(), 24));
            grid.row([clipped(&row.item, 24)].into_iter().chain(figures).chain(verdict));
        }
        grid
    }

    /// `q7 (large DIF) is easier for group "first"`, for the gravest of `items`.
    fn findings(&self, items: &[(usize, &Test)], detail: &dyn Fn(&Test) -> Prose, verb: &str) -> Prose {
        let clause = |&(j, test): &(usize, &Test)| {
            let [low, high] = test.favoured().map(|side| self.study.side(side));
            let leaning = match low == high {
                false => format!("{low} at low totals and for {high} at high ones"),
                true if test.is_uniform() => low,
                true => format!("{low} on the whole, by an amount that depends on the total"),
            };
            text!("{} ({}) {verb} easier for {leaning}", self.study.named(&[j]), detail(test))
        };
        let more = (items.len() > MOST_NAMED)
            .then(|| text!("and the table has {} more", count(items.len() - MOST_NAMED)));
        Prose::joined(items.iter().take(MOST_NAMED).map(clause).chain(more), "; ")
    }

    fn read(&self, page: &mut Page) {
        let (all, flagged) = (self.by_gravity(), self.flagged());
        page.say(match flagged.len() {
            0 => "Among people with the same total, no item is flagged as easier for either group.".into(),
            items => text!(
                "Among people with the same total, {}. DIF is not yet bias: read {} for anything that it demands beyond what the test is meant to measure.",
                self.findings(&flagged, &|test| text!("{} DIF", SIZES[test.rank()]), "is"),
                agree(items, "the item", "each item")
            ),
        });
        let corrected = holm(&Vec::from_iter(all.iter().map(|(_, test)| test.p())));
        let slight = all.iter().zip(corrected).filter(|((_, test), p)| test.rank() == 0 && *p < SIGNIFICANT);
        let slight = Vec::from_iter(slight.map(|((j, _), _)| *j));
        if !slight.is_empty() {
            page.say(text!(
                "The DIF in {} is statistically significant, even after Holm's correction for testing {}, but too small for class B. These classes are lenient⟦, so run `dif` without `method=` too¦ compared with those of ETS⟧.",
                self.study.named(&slight),
                counted(all.len(), "item")
            ));
        } else if flagged.is_empty() {
            page.say("That doesn't prove the test fair, since only strong DIF is flagged, and a bias that all items share wouldn't show.");
        }
    }
}

impl Report for LogisticDif {
    fn report(&self, page: &mut Page) {
        let study = &self.study;
        study.headline(self.flagged().len(), page);
        page.grid(self.grid(page.digits));
        page.method(format!(
            "Differential item functioning was tested by logistic regression on the {}, the group and their product (Swaminathan and Rogers, 1990), with likelihood-ratio tests.",
            study.matched_on()
        ));
        self.read(page);
        study.read_totals(page);
        study.cautions(page);
        page.caution(study.those(&|j| self.tests[j].is_none() && !study.is_constant(j)).map(|items| Caution {
            code: "empty_cell",
            text: text!(
                "No regression can be fitted for {items}: in one group everyone has the same score there, or the total tells exactly who passes. \
                 That can be a sign of very large DIF⟦, which `dif` tests if you leave out `method=`⟧."
            ),
        }));
        page.note(format!(
            "The reference is {}: an odds ratio above 1 favours it. Uniform DIF is the same at every total, non-uniform DIF changes with the total, \
             and p tests both together. By ΔR², the gain in Nagelkerke's R², class A is negligible, B moderate and C large ({}).",
            study.side(0),
            RULES.source
        ));
        study.note_purity(page);
        note_shortened(page, study.k(), "`.items`");
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (flagged, study) = (self.flagged(), &self.study);
        let detail = |test: &Test| {
            let (chi2, gain) = (
                delta_format(digits).show(test.chi2[0] + test.chi2[1]),
                r2_format(digits).show(test.r2_change),
            );
            text!("class {}, Δ⟨R⟩² = {gain}, χ²(2) = {chi2}, {}", test.class(), apa::p(digits, test.p()))
        };
        let opening = format!(
            "Logistic regressions comparing {} with {}, matched on the {}, flagged {} of the {} for differential item functioning by the rules of {}",
            study.side(1),
            study.side(0),
            study.matched_on(),
            if flagged.is_empty() { "none".into() } else { count(flagged.len()) },
            counted(study.k(), "item"),
            RULES.authors(),
        );
        let found = if flagged.is_empty() {
            Prose::default()
        } else {
            text!(": {}", self.findings(&flagged, &detail, "was"))
        };
        Some(apa::sentence(text!("{opening}{}", found), [apa::n_of(&study.items.cases)]))
    }
}
