//! How often a pass mark gives the same decision twice, and the right one.

use super::bank::Bank;
use super::link::for_a_link;
use super::phrases::{share, trait_axis};
use crate::library::prelude::*;
use crate::stats::bank::Decisions;

builtins! {
    /// The consistency and the accuracy of passing people at a cut score.
    ///
    /// Use it on a test that is passed or failed, where these say more than reliability does. Consistency is the share
    /// of people who would get the same decision from two sittings. Accuracy is the share whose decision agrees with
    /// their true score, which is their expected raw score. Both follow from the items' parameters and the bank's
    /// population (Lee, 2010), so nobody has to take the test twice.
    #[formula("consistency = the mean of p² + (1 − p)², where p is a person's chance of passing")]
    #[formula("accuracy = the mean of p if the true score reaches the cut, and of 1 − p if it doesn't")]
    #[search("classification consistency", "classification accuracy", "decision consistency", "decision accuracy", "cacirt")]
    #[related(score_table, information, classify)]
    #[example("let bank = [item = 1..20, a = 1.5, b = ((1..20) - 10) / 5]", "decisions(bank, cut=12)")]
    #[noun("decision consistency and accuracy")]
    #[advice(for_a_link)]
    decisions {
        fn(
            bank: Bank,
            /// The lowest raw score that passes. A raw score is the sum of the answers as they are coded.
            cut: Named<Number>,
        ) -> PassMark {
            bank.must_be_one_test("decisions")?;
            must_divide(&bank, cut)?;
            PassMark { found: bank.form().decisions(cut, bank.population), bank, cut }
        }
    }
}

fn must_divide(bank: &Bank, cut: f64) -> Result<(), Fault> {
    let scores = bank.form().raw_scores();
    let (lowest, highest) = (f64::from(*scores.start()), f64::from(*scores.end()));
    let so = match cut {
        _ if cut > 0.0 && cut < 1.0 && highest > 1.0 => {
            let message = format!(
                "`cut` is a raw score, from {}, but {} looks like a share.",
                bank.raw_range(),
                exact(cut)
            );
            let help = format!(
                "For that share of the highest score, write `cut={}`.",
                exact(tidied(cut * highest).ceil())
            );
            return Err(Fault::new(Code::OutOfRange, message).help(help));
        }
        _ if cut <= lowest => "everyone",
        _ if cut > highest => "nobody",
        _ => return Ok(()),
    };
    let message = format!(
        "Raw scores on `{}` run from {}, so {so} would pass at a cut of {}.",
        bank.label,
        bank.raw_range(),
        exact(cut)
    );
    Err(Fault::new(Code::OutOfRange, message).help("`cut` is the lowest raw score that passes."))
}

pub struct PassMark {
    bank: Bank,
    cut: f64,
    found: Decisions,
}

result! {
    /// How well a cut score sorts people into those who pass and those who fail.
    #[pictured]
    PassMark(it) as "Decisions" {
        /// The share of people who would get the same decision from two sittings.
        consistency["agreement"]: Proportion = it.found.consistency,
        /// The share of people whose decision agrees with their true score.
        accuracy: Proportion = it.found.accuracy(),
        /// The consistency, corrected for the agreement that chance would give.
        kappa: Coefficient = it.found.kappa(),
        /// The share of people who pass.
        pass_rate["passing"]: Proportion = it.found.passing,
        /// The share of all people who pass although their true score is below the cut.
        false_passes["false_positives"]: Proportion = it.found.false_passes,
        /// The share of all people who fail although their true score reaches the cut.
        false_failures["false_negatives"]: Proportion = it.found.false_failures,
        /// The level of the trait at which the true score equals the cut.
        theta: Number = it.theta().ok_or_else(|| Fault::undefined("No level of the trait has this cut as its true score."))?,
    }
}

impl PassMark {
    fn theta(&self) -> Option<f64> {
        self.bank.form().theta_at(self.cut)
    }

    fn grid(&self, digits: Digits) -> Grid {
        let Decisions { passing, false_passes, false_failures, .. } = self.found;
        let (cut, cell) = (digits.given(self.cut), |share: f64| format!("{:.1}%", 100.0 * share.max(0.0)));
        let mut grid =
            Grid::labelled([String::new(), format!("true score ≥ {cut}"), format!("true score < {cut}")]);
        grid.row(["pass".into(), cell(passing - false_passes), cell(false_passes)]);
        grid.row(["fail".into(), cell(false_failures), cell(1.0 - passing - false_failures)]);
        grid
    }

    fn accuracy_in_words(&self, digits: Digits) -> String {
        let (form, accuracy) = (self.bank.form(), share(self.found.accuracy(), digits));
        match self.theta() {
            Some(theta) => format!(
                "For {accuracy}, the decision agrees with their true score, which is their mean raw score over many sittings. \
                 Wrong decisions are likeliest near θ = {}, where the true score equals the cut.",
                self.bank.levels(digits).show(theta)
            ),
            None if self.cut >= f64::from(*form.raw_scores().end()) => {
                "Nobody's true score reaches the highest raw score, so the accuracy counts every pass as wrong.".into()
            }
            None if self.cut <= form.chance_score() + 1e-9 => format!(
                "Guessing alone gives a true score of {}, so the accuracy counts every failure as wrong.",
                digits.scaled(1.0).show(form.chance_score())
            ),
            None => format!("The decision agrees with the true score for {accuracy}."),
        }
    }
}

impl Report for PassMark {
    fn report(&self, page: &mut Page) {
        let (digits, found) = (page.digits, &self.found);
        page.method(
            "The consistency and accuracy of decisions were found from the item parameters (Lee, 2010).",
        );
        page.figures([
            format!("consistency = {}", digits.coefficient(found.consistency)),
            format!("accuracy = {}", digits.coefficient(found.accuracy())),
            if found.kappa().is_nan() {
                String::new()
            } else {
                format!("kappa = {}", digits.coefficient(found.kappa()))
            },
            format!("cut = {} of {}", digits.given(self.cut), self.bank.form().raw_scores().end()),
        ]);
        page.grid(self.grid(digits));
        page.say(format!(
            "In a population whose trait is normal with {}, {} pass. Two sittings would give the same decision to {} of \
             the people, and chance alone would do so for {}.",
            self.bank.population_in_words(digits),
            share(found.passing, digits),
            share(found.consistency, digits),
            share(found.by_chance(), digits),
        ));
        self.bank.name_population(page);
        page.say(self.accuracy_in_words(digits));
        self.bank.check_slopes(page);
        self.bank.check_form(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let kappa = Some(self.found.kappa()).filter(|kappa| !kappa.is_nan());
        Some(text!(
            "With a cut score of {} on the {}, classification consistency was {}{} and classification accuracy was {} (Lee, 2010).",
            digits.given(self.cut),
            counted(self.bank.k(), "item"),
            digits.coefficient(self.found.consistency),
            kappa.map_or(String::new(), |kappa| format!(" (κ = {})", digits.coefficient(kappa))),
            digits.coefficient(self.found.accuracy())
        ))
    }
}

impl Pictured for PassMark {
    fn plot(&self) -> Result<Plot, Fault> {
        let (form, theta) = (self.bank.form(), self.theta());
        let curve = self.bank.curve(theta.unwrap_or(self.bank.population.mean), &|theta| {
            form.chance_of_passing(self.cut, theta)
        });
        let up = Axis::written("chance of passing", Notation::Coefficient).including([0.0, 1.0]);
        let mut panel = Panel::new(trait_axis(), up).with(curve, Ink::Series(0));
        if let Some(theta) = theta {
            panel = panel.with_named("true score at the cut", Mark::Vertical(theta), Ink::Guide);
        }
        let caption = text!(
            "The curve is the chance of a raw score of {} or more at each level of the trait. The steeper it is, the fewer \
             people's decisions depend on luck.",
            Digits::default().given(self.cut)
        );
        Ok(Plot::single("The chance of passing", caption, panel))
    }
}
