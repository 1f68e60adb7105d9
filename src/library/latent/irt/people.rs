//! How well each person's answers fit the model, and random draws of each person's level.

use super::MOST_NAMED;
use super::calibration::Calibration;
use super::dependence::FIRST_LOOK;
use super::reading::two_decimals;
use crate::diagnostic::limits::{GENERATED_VALUES, PLAUSIBLE_VALUES};
use crate::library::plots::marks::dots;
use crate::library::prelude::*;
use crate::stats::bank;
use crate::stats::random::Random;

/// Under the model, fewer than this share of people have an lz below this, though its lower tail is long.
const EXTREME_LZ: f64 = -3.0;
const EXTREME_BY_CHANCE: f64 = 0.007;
/// With fewer items, one surprising answer can make an extreme lz.
const TELLING_ITEMS: usize = 10;
const MOST_DRAWN: usize = 2_000;

builtins! {
    /// Whose answers are unlikely under an item response model, by the lz statistic.
    ///
    /// Someone who fails easy items and passes hard ones gets a low lz (Drasgow et al., 1985), as can happen through
    /// carelessness, random answers or copying. It is worked out at the person's `theta`. An estimated θ fits the answers
    /// better than the true one, so usually fewer people are flagged by chance than the level says, above all in a short
    /// test. A high lz means answers that are more orderly than the model expects, and isn't flagged.
    #[formula("lz = (log-likelihood of the answers − its expected value) / its SD")]
    #[search("personfit", "lz", "zh", "aberrant responses", "appropriateness measurement", "perfit")]
    #[related(irt, item_fit, local_dependence)]
    #[example("let fit = irt(simulate_test(500, items=20, reliability=0.85, binary=true))", "person_fit(fit)")]
    #[noun("check of person fit")]
    person_fit {
        fn(
            /// A model from `irt`.
            fit: Calibration,
            level: Level,
        ) -> PersonFit {
            fit.without_design("person_fit", "The fit's `.lz` has each person's figure.")?;
            PersonFit { lz: fit.if_settled()?.lz(1), fitted: fit, level }
        }
    }

    /// Random draws of each person's level in an item response model, for statistics about groups.
    ///
    /// A person's `theta` is a best guess, so the values of `theta` vary less than the trait does. Plausible values are
    /// drawn from each person's posterior and keep the trait's spread (Mislevy, 1991). Work out a statistic with each
    /// column, and average the results. They reproduce the differences only between groups that `irt` was given as
    /// `group=`. Don't report them for individuals, and don't average the columns first.
    ///
    /// The items' parameters are taken as known. The same statement always draws the same numbers, and `set seed` gives
    /// other ones.
    #[search("plausible values", "tam.pv", "plausible.draws", "posterior draws")]
    #[related(irt)]
    #[example(
        "let fit = irt(simulate_test(500, items=10, reliability=0.8, binary=true))",
        "let drawn = plausible_values(fit, n=5)",
        "sd(fit.theta)",
        "sd(drawn.pv1)",
    )]
    #[noun("plausible values")]
    plausible_values {
        fn(
            /// A model from `irt`.
            fit: Calibration,
            /// How many values each person gets, in the columns `pv1`, `pv2` and so on.
            n: Length = 5,
            random: Random,
        ) -> Table as drawn_type {
            fit.if_sound()?.plausible_values(n, random)?
        }
    }
}

fn rows_of_fit(call: &CallTypes) -> RowsType {
    let Type::Record(fit) = call.ty("fit").plain() else { return RowsType::loose(None) };
    fit.field("theta").and_then(|(_, theta)| theta.rows()).cloned().unwrap_or_else(|| RowsType::loose(None))
}

fn numbers_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(Type::Column(Content::of(Kind::Number), rows_of_fit(call)))
}

fn flags_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(Type::Column(Content::of(Kind::Bool), rows_of_fit(call)))
}

fn drawn_type(call: &CallTypes) -> Result<Type, Fault> {
    let n = call.figures(["n"]).map(|[n]| (n as usize).min(PLAUSIBLE_VALUES));
    let columns = (1..=n.unwrap_or(1)).map(|draw| (format!("pv{draw}"), Content::of(Kind::Number)));
    Ok(Type::Table(Arc::new(TableType::new(columns).open(n.is_none())), rows_of_fit(call)))
}

pub struct PersonFit {
    fitted: Given<Calibration>,
    /// For each case.
    lz: Vec<f64>,
    level: f64,
}

result! {
    /// How well each person's answers fit an item response model.
    #[pictured]
    PersonFit(it) {
        /// Each person's lz, which is low if their answers are unlikely.
        lz["zh"]: Column as numbers_type = it.fitted.answers.items.cases.spread(it.lz.clone()),
        /// Whether each person's lz is below the `cutoff`.
        misfits["aberrant"]: Column as flags_type = it.flags(),
        /// The lz below which a person is flagged.
        cutoff: Number = it.cut(),
        /// The number of people who are flagged.
        flagged: Count = it.flagged(),
        /// The number of people.
        n: Count = it.lz.len(),
    }
}

impl Calibration {
    /// For one in `every` of the cases.
    pub fn lz(&self, every: usize) -> Vec<f64> {
        let sampled = |answers: &Vec<u8>| answers.iter().copied().step_by(every).collect();
        let thetas = Vec::from_iter(self.standard_scores().iter().step_by(every).map(|score| score.theta));
        bank::person_fit(
            &self.fit.items,
            &Vec::from_iter(self.answers.categories.iter().map(sampled)),
            &thetas,
        )
    }

    /// `rows 4, 17 and 9`, from the lowest lz up, for those below `cut`.
    fn rows_below(&self, lz: &[f64], cut: f64) -> String {
        let mut cases = Vec::from_iter((0..lz.len()).filter(|&case| lz[case] < cut));
        cases.sort_by(|&a, &b| lz[a].total_cmp(&lz[b]));
        cases.truncate(MOST_NAMED / 2 + 1);
        let rows = cases.iter().map(|&case| self.answers.items.cases.row_number(case));
        format!("{} {}", agree(cases.len(), "row", "rows"), listed(rows, "and"))
    }

    /// How many have an extreme lz, if that is over `times` what chance could give.
    fn too_many_extremes(&self, lz: &[f64], times: f64) -> Option<usize> {
        let (extreme, due) =
            (lz.iter().filter(|&&lz| lz < EXTREME_LZ).count(), EXTREME_BY_CHANCE * lz.len() as f64);
        let limit = (due + 3.0 * due.sqrt()).max(2.0 * due);
        (self.form().len() >= TELLING_ITEMS && extreme as f64 > times * limit).then_some(extreme)
    }

    pub fn aberrant_answers(&self, seems_split: bool, digits: Digits) -> Option<Caution> {
        let every = self.n().div_ceil(FIRST_LOOK);
        if every > 1 {
            self.too_many_extremes(&self.lz(every), 0.6)?;
        }
        let lz = self.lz(1);
        let extreme = self.too_many_extremes(&lz, 1.0)?;
        let text = text!(
            "The answers of {} ({}) are very unlikely under the model, with an lz below −3, which chance gives to under 1%. \
             The most unlikely are in {}. Careless or random answers do that, and distort the items' figures too{}. Read those \
             rows before you rely on their θ.⟦ The fit's `.lz` has each person's figure.⟧",
            counted(extreme, "person"),
            digits.percent(extreme as f64 / lz.len() as f64),
            self.rows_below(&lz, EXTREME_LZ),
            if seems_split { ", which can make one trait look like two" } else { "" }
        );
        Some(Caution { code: "aberrant_answers", text })
    }

    fn plausible_values(&self, draws: usize, mut random: Random) -> Result<Table, Fault> {
        let most = PLAUSIBLE_VALUES.min(GENERATED_VALUES / self.n());
        if draws > most {
            let message = format!(
                "Each person here can get at most {most} plausible values, but `n` is {}.",
                count(draws)
            );
            return Err(Fault::new(Code::Limit, message).help("Five or ten are usual."));
        }
        let column = |(draw, values): (usize, Vec<f64>)| NamedColumn {
            name: format!("pv{}", draw + 1).into(),
            column: self
                .shrunken_column(values.into_iter().map(|theta| self.scale.theta(theta)).collect(), true),
            notation: Notation::Plain,
        };
        let columns = self.fit.plausible_values(draws, random.streams()).into_iter().enumerate().map(column);
        Ok(Table::on(self.answers.items.cases.rows().clone(), columns.collect()))
    }
}

impl PersonFit {
    fn cut(&self) -> f64 {
        Normal.upper_quantile(self.level)
    }

    fn flags(&self) -> Column {
        let cut = self.cut();
        self.fitted
            .answers
            .items
            .cases
            .spread(Vec::from_iter(self.lz.iter().map(|&lz| (!lz.is_nan()).then_some(lz < cut))))
    }

    fn flagged(&self) -> usize {
        let cut = self.cut();
        self.lz.iter().filter(|&&lz| lz < cut).count()
    }
}

impl Report for PersonFit {
    fn report(&self, page: &mut Page) {
        let (fitted, digits, flagged, n) = (&self.fitted, page.digits, self.flagged(), self.lz.len());
        let (cut, by_chance) = (two_decimals(digits).show(self.cut()), level_percent(1.0 - self.level));
        let share = digits.percent(flagged as f64 / n as f64);
        let found = format!("Misfit in {} ({share})", counted(flagged, "person"));
        headline(page, [found, format!("lz below {cut}")], &fitted.answers.items.cases);
        page.method("The fit of each person's answers was measured with lz (Drasgow et al., 1985).");
        page.say(text!(
            "A low lz marks answers that are unlikely for anyone at that level of the trait, such as {}.",
            if fitted.has_steps() {
                "high scores on some items and low ones on similar items"
            } else {
                "passing hard items and failing easy ones"
            }
        ));
        let due = (1.0 - self.level) * n as f64;
        page.say(match fitted.too_many_extremes(&self.lz, 1.0) {
            _ if flagged == 0 => format!("Nobody's is below {cut}, though chance can put up to about {by_chance} there."),
            Some(extreme) => format!(
                "Chance can put up to about {by_chance} below {cut}. But the lz of {} is below −3, which is clearly more \
                 than chance gives.",
                counted(extreme, "person")
            ),
            None if flagged as f64 > due + 3.0 * due.sqrt() => {
                format!("Chance can put up to about {by_chance} below {cut}, and clearly more are there.")
            }
            None => format!("Chance can put up to about {by_chance} below {cut}, so this many is no cause for concern."),
        });
        if flagged > 0 {
            page.say(format!(
                "The lowest {} in {}. A low lz is a reason to read the answers, and doesn't show why they are odd.",
                agree(flagged, "is", "are"),
                fitted.rows_below(&self.lz, self.cut())
            ));
        }
        if fitted.form().len() < 2 * TELLING_ITEMS {
            page.note(format!(
                "With only {}, lz misses many odd patterns.",
                counted(fitted.form().len(), "item")
            ));
        }
        fitted.pass_on_cautions(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let claim = text!(
            "The person-fit statistic ⟨lz⟩ was below {} for {} ({})",
            two_decimals(digits).show(self.cut()),
            counted(self.flagged(), "person"),
            digits.percent(self.flagged() as f64 / self.lz.len() as f64)
        );
        Some(apa::sentence(claim, [apa::n_of(&self.fitted.answers.items.cases)]))
    }
}

impl Pictured for PersonFit {
    fn plot(&self) -> Result<Plot, Fault> {
        let every = self.lz.len().div_ceil(MOST_DRAWN);
        let people =
            self.fitted.thetas().into_iter().zip(&self.lz).step_by(every).map(|(theta, &lz)| [theta, lz]);
        let panel = Panel::new(Axis::numbers("trait (θ)"), Axis::numbers("lz").including([self.cut()]))
            .with(dots(people.filter(|at| at[1].is_finite())), Ink::Series(0))
            .with_named("flagged below this", Mark::Horizontal(self.cut()), Ink::Guide);
        let reading =
            "Each point is one person. The lower it lies, the less likely their answers are under the model.";
        let thinned =
            if every > 1 { format!("One person in {} is drawn.", count(every)) } else { String::new() };
        Ok(self.fitted.picture("Person fit", texts![reading, thinned], vec![panel], false))
    }
}
