//! Pairs of items whose answers go together more than the trait explains.

use super::MOST_NAMED;
use super::calibration::Calibration;
use crate::library::plots::marks::{dots, labels};
use crate::library::prelude::*;
use crate::stats::irt::{ResidualPair, residual_pairs};

/// How far above the mean of all pairs a Q3 must lie (Christensen et al., 2017).
const MATERIAL_EXCESS: f64 = 0.2;
/// The chance that some pair of independent items is significant.
const FALSE_ALARMS: f64 = 0.01;
const PAIRS_SHOWN: usize = 5;
/// A first look at about this many people shows whether a caution needs them all.
pub const FIRST_LOOK: usize = 5_000;

builtins! {
    /// Which pairs of items go together more than the trait of an item response model explains, by Yen's Q3.
    ///
    /// The model assumes that nothing but the trait links the answers. Items that share a passage or their wording break
    /// that, and make the test seem more precise than it is. Q3 is the correlation of two items' residuals (Yen, 1984). It
    /// tends to be a little below 0, so a pair is flagged if it lies .20 or more above the mean of all pairs (Christensen
    /// et al., 2017), and is significantly above 0 at the .01 level with Bonferroni's correction.
    #[formula("residual = answer − expected score at the person's θ")]
    #[formula("Q3 = r(residuals of one item, residuals of the other)")]
    #[search("q3", "yen's q3", "local independence", "local item dependence", "testlet")]
    #[related(irt, item_fit, person_fit)]
    #[example("let fit = irt(simulate_test(500, items=10, reliability=0.8, binary=true))", "local_dependence(fit)")]
    #[noun("check of local dependence")]
    local_dependence {
        fn(
            /// A model from `irt`.
            fit: Calibration,
        ) -> LocalDependence {
            fit.without_design("local_dependence", "`cfa` shows which items go together more than one factor explains.")?;
            let found = fit.if_settled()?.dependence(1);
            if found.pairs.is_empty() {
                return Err(Fault::undefined("Too few people answered any pair of items to correlate their residuals."));
            }
            LocalDependence { found, fitted: fit }
        }
    }
}

struct Dependence {
    /// The highest Q3 comes first.
    pairs: Vec<ResidualPair>,
    mean: f64,
}

pub struct LocalDependence {
    fitted: Given<Calibration>,
    found: Dependence,
}

rows! {
    struct PairRow { first: Text, second: Text, q3: Coefficient, excess: Number, dependent: Bool, n: Count }
}

result! {
    /// The correlations of the items' residuals in an item response model.
    #[pictured]
    LocalDependence(it) {
        /// Each pair's Q3 from the highest down, its `excess` over the mean, whether it is flagged as `dependent`, and
        /// the people who answered both.
        pairs["table", "q3"]: TableOf<PairRow> = it.found.pairs.iter().map(|pair| it.row(pair)).collect(),
        /// The mean Q3 of all pairs.
        mean: Coefficient = it.found.mean,
        /// The highest Q3.
        max["largest"]: Coefficient = it.found.pairs[0].q3,
        /// The number of pairs that are flagged.
        flagged: Count = it.found.flagged().len(),
        /// The number of people in the model.
        n: Count = it.fitted.n(),
    }
}

impl Dependence {
    fn is_flagged(&self, pair: &ResidualPair) -> bool {
        let z = libm::atanh(pair.q3) * (pair.n as f64 - 3.0).sqrt();
        pair.q3 - self.mean >= MATERIAL_EXCESS && Normal.upper(z) * (self.pairs.len() as f64) < FALSE_ALARMS
    }

    fn flagged(&self) -> Vec<&ResidualPair> {
        self.pairs.iter().filter(|pair| self.is_flagged(pair)).collect()
    }
}

impl Calibration {
    /// Among one in `every` of the people.
    fn dependence(&self, every: usize) -> Dependence {
        let mut pairs =
            residual_pairs(&self.fit.items, &self.answers.categories, self.standard_scores(), every);
        pairs.sort_by(|a, b| b.q3.total_cmp(&a.q3));
        Dependence { mean: pairs.iter().map(|pair| pair.q3).sum::<f64>() / pairs.len() as f64, pairs }
    }

    fn pairs_named(&self, pairs: &[&ResidualPair], digits: Digits) -> Prose {
        let said = |pair: &&ResidualPair| {
            let [first, second] = pair.items.map(|item| self.items_named(&[item]));
            text!("{first} with {second} (Q3 = {})", digits.coefficient(pair.q3))
        };
        Prose::some_of(pairs.iter().map(said), MOST_NAMED / 2)
    }

    pub fn dependent_items(&self, most_pairs: usize, digits: Digits) -> Option<Caution> {
        let every = self.n().div_ceil(FIRST_LOOK);
        let mut found = self.dependence(every);
        if every > 1 {
            (found.pairs.first()?.q3 - found.mean > MATERIAL_EXCESS * 0.75).then_some(())?;
            found = self.dependence(1);
        }
        let flagged = found.flagged();
        let text = text!(
            "Some answers go together more than the trait explains: {}. The model takes them for separate evidence, so the \
             test seems more precise than it is. If the items share a passage or their wording, keep one of them, or add them \
             up as one item.⟦ `local_dependence` lists every pair.⟧",
            self.pairs_named(&flagged, digits)
        );
        (1..=most_pairs).contains(&flagged.len()).then_some(Caution { code: "dependent_items", text })
    }
}

impl LocalDependence {
    fn row(&self, pair: &ResidualPair) -> PairRow {
        let answers = &self.fitted.answers;
        let [first, second] = pair.items.map(|item| answers.items.names[answers.kept[item]].to_string());
        let (excess, dependent) = (pair.q3 - self.found.mean, self.found.is_flagged(pair));
        PairRow { first, second, q3: pair.q3, excess, dependent, n: pair.n }
    }
}

impl Report for LocalDependence {
    fn report(&self, page: &mut Page) {
        let (Dependence { pairs, mean }, flagged, digits) = (&self.found, self.found.flagged(), page.digits);
        let figures = [
            format!("Local dependence in {} of {}", count(flagged.len()), counted(pairs.len(), "pair")),
            format!("mean Q3 = {}", digits.coefficient(*mean)),
        ];
        headline(page, figures, &self.fitted.answers.items.cases);
        let (mut grid, format) =
            (Grid::labelled(["items", "Q3", "above the mean", "n", ""]).left(4), digits.coefficients());
        let last_flagged =
            pairs.iter().rposition(|pair| self.found.is_flagged(pair)).map_or(0, |last| last + 1);
        let shown = last_flagged.clamp(PAIRS_SHOWN, 4 * PAIRS_SHOWN);
        for row in pairs.iter().take(shown).map(|pair| self.row(pair)) {
            let names = format!("{}, {}", clipped(&row.first, 24), clipped(&row.second, 24));
            let remark = if row.dependent { "dependent" } else { "" };
            grid.row([
                names,
                format.in_table(row.q3),
                format.in_table(row.excess),
                count(row.n),
                remark.into(),
            ]);
        }
        page.grid(grid);
        page.method("Local dependence was checked with Q3 (Yen, 1984).");
        page.say(match flagged.len() {
            0 if pairs[0].q3 - mean >= MATERIAL_EXCESS => {
                "Q3 is the correlation of two items after the trait is allowed for. The highest is .20 or more above the mean of \
                 all pairs, but it isn't significantly above 0 at the .01 level with Bonferroni's correction, so it isn't flagged."
                    .into()
            }
            0 => "Q3 is the correlation of two items after the trait is allowed for. No pair lies .20 or more above the mean of \
                  all pairs (Christensen et al., 2017), so there is no sign that anything but the trait links the answers."
                .into(),
            _ => text!(
                "Some answers go together more than the trait explains: {}. That is at least .20 above the mean of all pairs \
                 (Christensen et al., 2017). The model takes such items for separate evidence, so the test seems more precise \
                 than it is. If they share a passage or their wording, keep one of them, or add them up as one item.",
                self.fitted.pairs_named(&flagged, digits)
            ),
        });
        if pairs.len() > shown {
            page.note(format!("Only the {shown} highest pairs are shown. `.pairs` has them all."));
        }
        self.fitted.pass_on_cautions(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Dependence { pairs, mean }, flagged) = (&self.found, self.found.flagged());
        let claim = text!(
            "The correlations of the items' residuals (⟨Q⟩₃) had a mean of {} and a maximum of {}, and {} of the {} showed \
             local dependence",
            digits.coefficient(*mean),
            digits.coefficient(pairs[0].q3),
            if flagged.is_empty() { "none".into() } else { count(flagged.len()) },
            counted(pairs.len(), "pair")
        );
        Some(apa::sentence(claim, [apa::n_of(&self.fitted.answers.items.cases)]))
    }
}

impl Pictured for LocalDependence {
    fn plot(&self) -> Result<Plot, Fault> {
        let Dependence { pairs, mean } = &self.found;
        let at = |rank: usize| [rank as f64 + 1.0, pairs[rank].q3];
        let ranks = || (0..pairs.len()).filter(|rank| *rank < 200 || rank % pairs.len().div_ceil(1_000) == 0);
        let name = |rank: usize| (at(rank), pairs[rank].items.map(|item| self.fitted.name(item)).join(", "));
        let named = ranks().filter(|&rank| self.found.is_flagged(&pairs[rank])).take(MOST_NAMED).map(name);
        let up = Axis::written("Q3", Notation::Coefficient).including([0.0, mean + MATERIAL_EXCESS]);
        let panel = Panel::new(Axis::counts("pairs, from the highest to the lowest"), up)
            .with_named(".20 above the mean", Mark::Horizontal(mean + MATERIAL_EXCESS), Ink::Guide)
            .with(dots(ranks().map(at)), Ink::Series(0))
            .with(labels(named), Ink::Guide);
        let reading = "Each point is the correlation of two items after the trait is allowed for. A pair that lies above the line \
                       may be linked by something else.";
        Ok(self.fitted.picture("Local dependence", texts![reading, ""], vec![panel], false))
    }
}
