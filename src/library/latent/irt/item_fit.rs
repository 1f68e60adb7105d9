//! The test of each item's fit, and the picture of its observed and expected scores.

use super::calibration::Calibration;
use super::reading::two_decimals;
use super::review::MATERIAL_RMSD;
use super::{MOST_NAMED, Model};
use crate::library::items::{MOST_SHOWN, note_shortened};
use crate::library::plots::marks::{dots, titled};
use crate::library::prelude::*;
use crate::library::significance::at_level;
use crate::stats::distribution::ChiSquare;
use crate::stats::irt::{SMALLEST_BOOKLET, SummedFit, Totalled};
use crate::stats::multiple_tests::holm;

const MOST_PANELS: usize = 6;
/// Neighbouring totals are drawn as one point until it has this share of the people.
const SHARE_IN_A_POINT: f64 = 0.04;

builtins! {
    /// Whether each item follows its curve in an item response model, by the S-X² test.
    ///
    /// People are grouped by their total, and each group's answers to an item are compared with what the model expects.
    /// The test is that of Orlando and Thissen (2000), and for more than two answers that of Kang and Chen (2008). Sparse
    /// cells are merged until each expects one person. Holm's correction allows for testing many items. Each booklet of
    /// 50 people or more has its own totals, and an item's statistics are added up over its booklets.
    #[formula("S-X² = Σ (observed − expected)² / expected, over each answer at each total")]
    #[formula("RMSEA = √((S-X² − df) / (df × (n − 1)))")]
    #[search("itemfit", "s-x2", "sx2", "orlando thissen", "item misfit", "empirical plot")]
    #[related(irt, local_dependence, person_fit)]
    #[example("let fit = irt(simulate_test(500, items=10, reliability=0.8, binary=true))", "item_fit(fit)")]
    #[noun("test of item fit")]
    item_fit {
        fn(
            /// A model from `irt`.
            fit: Calibration,
            level: Level,
        ) -> ItemTests {
            ItemTests::new(fit, level)?
        }
    }
}

pub struct ItemTests {
    fitted: Given<Calibration>,
    /// Each of these has an entry for each item of the model.
    fits: Vec<SummedFit>,
    p: Vec<f64>,
    p_holm: Vec<f64>,
    level: f64,
}

rows! {
    struct TestedItem {
        item: Text,
        s_x2: Number,
        df: Number,
        p: PValue,
        p_holm: PValue,
        rmsea: Number,
        misfits: Option<Bool>,
        n: Count,
    }
}

result! {
    /// How well each item follows an item response model.
    #[pictured]
    ItemTests(it) as "ItemFit" {
        /// Each item's S-X² with its `df` and `p`, that p-value after Holm's correction, its RMSEA, whether it `misfits`
        /// after the correction, and the people in its test.
        items["table", "s_x2", "p"]: TableOf<TestedItem> = it.rows(),
        /// The number of items that misfit.
        flagged: Count = it.flagged().len(),
        /// The number of items that could be tested.
        k["n_items"]: Count = it.tested().len(),
        /// The number of people in the tests.
        n: Count = it.cases().n(),
    }
}

impl ItemTests {
    fn new(fitted: Given<Calibration>, level: f64) -> Result<Self, Fault> {
        fitted.without_design(
            "item_fit",
            "The fit's `.items` has each item's weighted `infit`, `outfit` and `rmsd`.",
        )?;
        let fits = fitted.if_settled()?.fit.summed_fits();
        let p_of =
            |own: &SummedFit| if own.df > 0.0 { ChiSquare { df: own.df }.upper(own.chi2) } else { f64::NAN };
        let p = Vec::from_iter(fits.iter().map(p_of));
        let mut tests = Self { fitted, fits, p_holm: p.clone(), p, level };
        let tested = tests.tested();
        if tested.is_empty() {
            return Err(Fault::undefined(
                "No item can be tested, because the people fall into too few totals to leave a degree of freedom.",
            )
            .help("The test takes more items, or more people who answered the same ones. `.items` has each item's `rmsd`."));
        }
        let corrected = holm(&Vec::from_iter(tested.iter().map(|&item| tests.p[item])));
        tested.into_iter().zip(corrected).for_each(|(item, p)| tests.p_holm[item] = p);
        Ok(tests)
    }

    /// The people in the tests, which leave out rare sets of items.
    fn cases(&self) -> Cases {
        self.fitted.answers.items.cases.counted_as(self.fitted.fit.people_in_booklets().round() as usize)
    }

    /// The worst comes first.
    fn tested(&self) -> Vec<usize> {
        let mut items = Vec::from_iter((0..self.p.len()).filter(|&item| !self.p[item].is_nan()));
        let size = |item: usize| self.fits[item].rmsea();
        items.sort_by(|&a, &b| self.p[a].total_cmp(&self.p[b]).then(size(b).total_cmp(&size(a))));
        items
    }

    fn misfits(&self, item: usize) -> bool {
        apa::is_significant(self.p_holm[item], self.level)
    }

    fn flagged(&self) -> Vec<usize> {
        self.tested().into_iter().filter(|&item| self.misfits(item)).collect()
    }

    fn rows(&self) -> Vec<TestedItem> {
        let row = |(item, fit): (usize, &SummedFit)| {
            let known = |figure: f64| if self.p[item].is_nan() { f64::NAN } else { figure };
            TestedItem {
                item: self.fitted.answers.items.names[self.fitted.answers.kept[item]].to_string(),
                s_x2: known(fit.chi2),
                df: known(fit.df),
                p: self.p[item],
                p_holm: self.p_holm[item],
                rmsea: known(fit.rmsea()),
                misfits: (!self.p[item].is_nan()).then(|| self.misfits(item)),
                n: fit.n as usize,
            }
        };
        self.fits.iter().enumerate().map(row).collect()
    }

    fn grid(&self, digits: Digits) -> Grid {
        let mut grid = Grid::labelled(["item", "S-X²", "df", "p", "Holm's p", "RMSEA", ""]).left(6);
        let (number, p) = (two_decimals(digits), digits.usual(Notation::PValue));
        for row in self.rows().into_iter().take(MOST_SHOWN) {
            let cells = match row.misfits {
                None => ["", "", "", "", "", "not tested"].map(String::from),
                Some(misfits) => [
                    number.in_table(row.s_x2),
                    count(row.df as usize),
                    p.in_table(row.p),
                    p.in_table(row.p_holm),
                    digits.format(Notation::Coefficient, 0.005).in_table(row.rmsea),
                    if misfits { "misfits" } else { "" }.into(),
                ],
            };
            grid.row([clipped(&row.item, 24)].into_iter().chain(cells));
        }
        grid
    }

    fn read_flags(&self, flagged: &[usize], page: &mut Page) {
        let (fitted, n) = (&self.fitted, flagged.len());
        page.say(text!(
            "People with the same total don't answer {} as the {} expects. That is statistically significant{}, after Holm's \
             correction.",
            fitted.items_named(flagged),
            fitted.model.name(),
            at_level(self.level),
        ));
        let gap = |item: usize| fitted.estimates()[item].fit.rmsd;
        let widest = flagged.iter().copied().max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
        page.say(text!(
            "{} about {} of the item's range (its `rmsd`){}.⟦ `plot` shows where.⟧",
            match n {
                1 => "The gap between its observed and its modelled curve is".into(),
                _ => text!(
                    "The widest gap between an observed and a modelled curve is for {},",
                    fitted.items_named(&[widest])
                ),
            },
            page.digits.percent(gap(widest)),
            if gap(widest) < MATERIAL_RMSD { ", which may be too little to matter" } else { "" }
        ));
        let is_fixed = |&item: &usize| fitted.answers.anchor(fitted.answers.kept[item]).is_some();
        let fixed = Vec::from_iter(flagged.iter().copied().filter(is_fixed));
        if !fixed.is_empty() {
            page.say(text!(
                "The bank's parameters may no longer hold for {}. Take the worst out of the bank, and fit the model again.",
                fitted.items_named(&fixed)
            ));
        } else if let Some(freer) = fitted.model.freer() {
            page.say(text!(
                "⟦See whether {} better with `model=\"{}\"`.⟧",
                agree(n, "it fits", "they fit"),
                freer.word()
            ));
        }
    }
}

impl Model {
    /// The model to try next when items don't fit this one.
    pub fn freer(self) -> Option<Self> {
        match self {
            Self::RatingScale => Some(Self::PartialCredit),
            _ => Some(self.with_slopes()).filter(|_| self.is_rasch()),
        }
    }
}

impl Report for ItemTests {
    fn report(&self, page: &mut Page) {
        let (fitted, flagged, tested) = (&self.fitted, self.flagged(), self.tested());
        let found = format!("Misfit in {} of {}", count(flagged.len()), counted(tested.len(), "item"));
        headline(page, [found, fitted.model.name().into()], &self.cases());
        page.grid(self.grid(page.digits));
        page.method(match fitted.has_steps() {
            true => "The fit of each item was tested with S-X² (Kang and Chen, 2008).",
            false => "The fit of each item was tested with S-X² (Orlando and Thissen, 2000).",
        });
        if flagged.is_empty() {
            let low = tested.iter().filter(|&&item| apa::is_significant(self.p[item], self.level)).count();
            page.say(text!(
                "No item departs significantly{} from the {}, after Holm's correction for {}. That doesn't show that the \
                 model is right, since the test can miss a small departure.",
                at_level(self.level),
                fitted.model.name(),
                counted(tested.len(), "test")
            ));
            if low > 0 {
                page.say(format!(
                    "Without the correction, {} would be significant, and chance alone gives about {}.",
                    count(low),
                    page.digits.plain(((1.0 - self.level) * tested.len() as f64 * 10.0).round() / 10.0)
                ));
            }
        } else {
            self.read_flags(&flagged, page);
        }
        let untested = Vec::from_iter((0..self.p.len()).filter(|item| !tested.contains(item)));
        if !untested.is_empty() {
            page.note(text!(
                "There are too few totals with enough people to test {}.",
                fitted.items_named(&untested)
            ));
        }
        let answered = |item: usize| fitted.answers.n_of(fitted.answers.kept[item]);
        if tested.iter().any(|&item| (self.fits[item].n as usize) < answered(item)) {
            page.note(format!(
                "Totals are comparable only among people who answered the same items. So the tests use the commonest set of \
                 items and others that at least {SMALLEST_BOOKLET} people answered. `.items` has the `n` of each test."
            ));
        }
        note_shortened(page, self.p.len(), "`.items`");
        fitted.pass_on_cautions(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (flagged, fitted) = (self.flagged(), &self.fitted);
        let detail = |&item: &usize| {
            let (fit, p) = (&self.fits[item], apa::p(digits, self.p_holm[item]));
            let chi2 = two_decimals(digits).show(fit.chi2);
            text!("{} (⟨S⟩-⟨X⟩²({}) = {chi2}, {p})", fitted.items_named(&[item]), count(fit.df as usize))
        };
        let claim = text!(
            "By ⟨S⟩-⟨X⟩² tests with Holm's correction, {} of the {} departed significantly from the {}{}",
            if flagged.is_empty() { "none".into() } else { count(flagged.len()) },
            counted(self.tested().len(), "item"),
            fitted.model.name(),
            match flagged.is_empty() {
                true => Prose::default(),
                false => text!(": {}", Prose::some_of(flagged.iter().map(detail), MOST_NAMED / 2)),
            }
        );
        Some(apa::sentence(claim, [apa::n_of(&self.cases())]))
    }
}

/// Fewer levels, each with enough people to show more than noise.
fn pooled(levels: &[Totalled]) -> Vec<Totalled> {
    let enough = SHARE_IN_A_POINT * levels.iter().map(Totalled::people).sum::<f64>();
    let mut points: Vec<Totalled> = vec![];
    for (place, level) in levels.iter().enumerate() {
        let is_thin_end = levels[place..].iter().map(Totalled::people).sum::<f64>() < enough;
        match points.last_mut().filter(|last| last.people() < enough || is_thin_end) {
            Some(last) => last.absorb(level),
            None => points.push(level.clone()),
        }
    }
    points
}

impl Pictured for ItemTests {
    fn plot(&self) -> Result<Plot, Fault> {
        let (fitted, tested) = (&self.fitted, self.tested());
        let panel = |&item: &usize| {
            let points = pooled(&self.fits[item].levels);
            let share = |level: &Totalled, counts: &[f64]| {
                let score: f64 =
                    counts.iter().enumerate().map(|(category, count)| category as f64 * count).sum();
                [level.total, score / level.people() / (counts.len() - 1) as f64]
            };
            let up = if fitted.has_steps() { "share of top score" } else { "share passing" };
            let axes = Panel::new(
                Axis::numbers("total"),
                Axis::written(up, Notation::Coefficient).including([0.0, 1.0]),
            );
            Panel { title: fitted.name(item), ..axes }
                .with_named(
                    "expected",
                    Mark::Line(points.iter().map(|it| share(it, &it.expected)).collect()),
                    Ink::Series(0),
                )
                .with_named("observed", dots(points.iter().map(|it| share(it, &it.observed))), Ink::Series(1))
        };
        let reading = "Each point is the mean score on one item among people with about the same total, and the line is what \
                       the model expects of them. Scores count an item's lowest answer as 0.";
        let chosen = match tested.len() > MOST_PANELS {
            true => format!(
                "Of the {}, the {MOST_PANELS} with the lowest p-values are drawn.",
                counted(tested.len(), "item")
            ),
            false => String::new(),
        };
        let panels = tested.iter().take(MOST_PANELS).map(panel).collect();
        let (mut title, cases) =
            (titled("Observed and expected scores", &fitted.answers.items), self.cases());
        if tested.len() > MOST_PANELS {
            title += &format!(" (the {MOST_PANELS} worst fitting of {})", counted(tested.len(), "item"));
        }
        let caption = caption(texts![reading, chosen, people_shown(&cases)]);
        Ok(Plot { title, caption, panels, shares_scales: true, ..Plot::default() }.on(&cases))
    }
}
