//! A test's expected score and its information, at one level of the trait.

use super::bank::Bank;
use super::phrases::trait_axis;
use crate::library::plots::marks::dots;
use crate::library::prelude::*;
use crate::library::working::cases_shown;
use crate::stats::bank::CodedItem;

builtins! {
    /// The raw score that people at one level of the trait get on average.
    ///
    /// Use it to turn a θ into a raw score, such as a cut score on a new form. As a function of θ it is the test
    /// characteristic curve. A raw score is the sum of the answers as they are coded.
    #[formula("expected score = Σ P(θ) over the items")]
    #[formula("P(θ) = c + (1 − c) / (1 + exp(−a (θ − b)))")]
    #[search("expected.test", "test characteristic curve", "tcc", "expected raw score", "test response function")]
    #[related(information, score_table, irt)]
    #[example(
        "let bank = [item = [\"q1\", \"q2\", \"q3\"], a = [1, 2, 1.5], b = [-1, 0, 1], c = 0.2]",
        "expected_score(bank, theta=0.5)",
        "expected_score(bank, theta=[-1, 0, 1])",
    )]
    #[noun("expected score")]
    expected_score {
        fn each(
            bank: Bank,
            /// The level of the trait.
            theta: Named<Number>,
        ) -> ExpectedScore {
            ExpectedScore { bank, theta }
        }
    }

    /// How much a test tells about people at one level of the trait.
    ///
    /// Use it to see whether a test is precise where it matters, such as at a cut score. The items' information adds
    /// up, and the more there is, the smaller the standard error of measurement (SEM) of θ.
    #[formula("information = Σ P′(θ)² / (P(θ) (1 − P(θ))), which for the 2PL is Σ a² P (1 − P)")]
    #[formula("SEM at θ = 1 / √information")]
    #[search("testinfo", "test information function", "tif", "fisher information", "item information")]
    #[related(expected_score, score_table, irt)]
    #[example(
        "let bank = [item = [\"q1\", \"q2\", \"q3\"], a = [1, 2, 1.5], b = [-1, 0, 1]]",
        "information(bank, theta=0.5)",
        "information(bank, theta=[-1, 0, 1])",
    )]
    #[noun("test information")]
    information {
        fn each(
            bank: Bank,
            /// The level of the trait.
            theta: Named<Number>,
        ) -> Information {
            Information { bank, theta }
        }
    }
}

pub struct ExpectedScore {
    bank: Bank,
    theta: f64,
}

result! {
    /// The mean raw score at one level of the trait.
    #[pictured]
    ExpectedScore(it) {
        /// The expected raw score.
        value["score", "raw"]: Number = it.value(),
        /// The SD of the raw score among people at this level: its conditional standard error of measurement.
        sem["csem", "sd"]: Number = it.sem(),
    }
}

pub struct Information {
    bank: Bank,
    theta: f64,
}

result! {
    /// The information of a test at one level of the trait.
    #[pictured]
    Information(it) {
        /// The sum of the items' information.
        value["information"]: Number = it.value(),
        /// The standard error of measurement of θ at this level.
        se["sem", "csem"]: Number = it.sem(),
        /// The variance of the trait, over that variance plus the squared standard error.
        reliability["rxx"]: Coefficient = it.reliability(),
    }
}

/// A column of a worked table, with its figure for an item.
type Worked<'a> = (&'a str, &'a dyn Fn(&CodedItem) -> f64);

impl Bank {
    /// A line for each item with its parameters and `columns`, and the sum of the last of those.
    fn work_by_item(&self, page: &mut Page, columns: &[Worked]) {
        let (digits, is_marked) = (page.digits, self.items().all(|own| own.codes.len() == 2));
        let parameters: [Worked; 3] = [
            ("a", &|own| own.item.slope),
            ("b", &|own| own.item.thresholds().sum()),
            ("c", &|own| own.item.guessing),
        ];
        let given = if is_marked { 2 + usize::from(self.has_guessing()) } else { 1 };
        let columns = [&parameters[..given], columns].concat();
        let (mut grid, shown) = (
            Grid::labelled(["item"].into_iter().chain(columns.iter().map(|it| it.0))),
            cases_shown(self.k()),
        );
        for (name, own) in self.names().zip(self.items()).take(shown) {
            grid.row(
                [clipped(name, 24)].into_iter().chain(columns.iter().map(|it| digits.worked(it.1(own)))),
            );
        }
        if shown < self.k() {
            grid.row([format!("{} more", count(self.k() - shown))]);
        }
        let total = digits.worked(self.items().map(columns[columns.len() - 1].1).sum());
        grid.row(["Σ".into()].into_iter().chain(vec![String::new(); columns.len() - 1]).chain([total]));
        page.grid(grid);
    }

    fn has_guessing(&self) -> bool {
        self.items().any(|own| own.item.guessing > 0.0)
    }

    fn work_chance(&self, page: &mut Page, theta: f64) {
        let top = if self.has_guessing() { "c + (1 − c)" } else { "1" };
        page.equation("P", [format!("{top} / (1 + exp(−a ({} − b)))", page.digits.worked(theta))]);
    }

    fn picture(
        &self,
        title: &str,
        up: &str,
        theta: f64,
        height: &dyn Fn(f64) -> f64,
        caption: Prose,
    ) -> Plot {
        let panel = Panel::new(trait_axis(), Axis::numbers(up).including([0.0]))
            .with(self.curve(theta, height), Ink::Series(0))
            .with(dots([[theta, height(theta)]]), Ink::Series(1));
        Plot::single(title, caption, panel)
    }
}

impl ExpectedScore {
    fn value(&self) -> f64 {
        self.bank.items().map(|own| own.expected_score(self.theta)).sum::<f64>() + self.bank.constant_score()
    }

    fn sem(&self) -> f64 {
        self.bank.form().error_variance(self.theta).sqrt()
    }

    fn mean_in_words(&self, digits: Digits) -> String {
        format!(
            "People at θ = {} have a mean raw score of {} on the {}, where the possible scores are {}.",
            digits.given(self.theta),
            digits.scaled(1.0).show(self.value()),
            counted(self.bank.k(), "item"),
            self.bank.raw_range()
        )
    }
}

impl Report for ExpectedScore {
    fn report(&self, page: &mut Page) {
        let (digits, points) = (page.digits, page.digits.scaled(1.0));
        page.figures([
            format!("expected score = {}", points.show(self.value())),
            format!("θ = {}", digits.given(self.theta)),
            counted(self.bank.k(), "item"),
        ]);
        page.say(self.mean_in_words(digits));
        page.say(format!(
            "Their scores vary around it with an SD of {}, by chance alone.",
            points.show(self.sem())
        ));
        if self.bank.has_guessing() {
            page.say(format!("Guessing alone gives {}.", points.show(self.bank.form().chance_score())));
        }
        self.bank.raw_score_notes(page);
    }

    fn explain(&self, page: &mut Page) {
        let is_marked = self.bank.items().all(|own| own.codes == [0, 1]);
        match is_marked {
            true => self.bank.work_chance(page, self.theta),
            false => page.equation("E", ["Σ answer × its probability at θ"]),
        }
        let symbol = if is_marked { "P" } else { "E" };
        self.bank.work_by_item(page, &[(symbol, &|own| own.expected_score(self.theta))]);
        if self.bank.constant_score() != 0.0 {
            page.say(format!(
                "The items to which everyone gave the same answer add {} to this sum.",
                exact(self.bank.constant_score())
            ));
        }
        page.equation("expected score", [format!("Σ{symbol}"), page.digits.worked(self.value())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(text!(
            "At θ = {}, the expected raw score on the {} was {} (possible range: {}).",
            digits.given(self.theta),
            counted(self.bank.k(), "item"),
            digits.scaled(1.0).show(self.value()),
            self.bank.raw_range()
        ))
    }
}

impl Pictured for ExpectedScore {
    fn plot(&self) -> Result<Plot, Fault> {
        let (form, point) = (self.bank.form(), self.mean_in_words(Digits::default()));
        let caption = text!("The curve is the mean raw score at each level of the trait. {point}");
        let height = |theta| form.expected_score(theta);
        Ok(self.bank.picture("Test characteristic curve", "expected raw score", self.theta, &height, caption))
    }
}

impl Information {
    fn value(&self) -> f64 {
        self.bank.items().map(|own| own.item.information(self.theta)).sum()
    }

    fn sem(&self) -> f64 {
        1.0 / self.value().sqrt()
    }

    fn reliability(&self) -> f64 {
        1.0 - 1.0 / (1.0 + self.value() * self.bank.population.sd.powi(2))
    }

    /// The θ with the most information, within 5 SDs of the mean, and that information.
    fn peak(&self) -> (f64, f64) {
        let (form, population) = (self.bank.form(), self.bank.population);
        let thetas = (-500..=500).map(|step| population.theta(f64::from(step) / 100.0)).chain([self.theta]);
        thetas
            .map(|theta| (theta, form.information(theta)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    fn precision_in_words(&self, digits: Digits) -> String {
        let theta = digits.given(self.theta);
        if self.reliability() < 0.005 {
            return format!("At θ = {theta} the test tells next to nothing about a person.");
        }
        format!(
            "At θ = {theta} the standard error of measurement (SEM) is {}. A test that was as precise for everyone in the \
             bank's population would have a reliability of {}.",
            self.bank.levels(digits).show(self.sem()),
            digits.coefficient(self.reliability())
        )
    }
}

impl Report for Information {
    fn report(&self, page: &mut Page) {
        let (digits, levels, (best, most)) = (page.digits, self.bank.levels(page.digits), self.peak());
        page.figures([
            format!("information = {}", digits.measure(self.value())),
            format!("θ = {}", digits.given(self.theta)),
            counted(self.bank.k(), "item"),
        ]);
        page.say(self.precision_in_words(digits));
        match levels.show(1.0 / most.sqrt()) {
            _ if most == 0.0 => {}
            sem if sem == levels.show(self.sem()) => {
                page.say("The test is about as precise here as it is anywhere.")
            }
            sem => page
                .say(format!("The test measures best at θ = {}, where the SEM is {sem}.", levels.show(best))),
        }
        self.bank.notes(page);
    }

    fn explain(&self, page: &mut Page) {
        let information: Worked = ("I", &|own| own.item.information(self.theta));
        if self.bank.items().all(|own| own.codes.len() == 2) {
            self.bank.work_chance(page, self.theta);
            let formula = if self.bank.has_guessing() {
                "a² × (1 − P) / P × ((P − c) / (1 − c))²"
            } else {
                "a² × P × (1 − P)"
            };
            page.equation("I", [formula]);
            self.bank.work_by_item(page, &[("P", &|own| own.item.probability(1, self.theta)), information]);
        } else {
            page.equation("I", ["Σ P′² / P, over the item's answers"]);
            self.bank.work_by_item(page, &[information]);
        }
        let value = page.digits.worked(self.value());
        page.equation("SEM", ["1 / √ΣI".into(), format!("1 / √{value}"), page.digits.worked(self.sem())]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.sem().is_finite().then(|| {
            text!(
                "At θ = {}, the test information of the {} was {}, ⟨SEM⟩ = {}.",
                digits.given(self.theta),
                counted(self.bank.k(), "item"),
                digits.measure(self.value()),
                self.bank.levels(digits).show(self.sem())
            )
        })
    }
}

impl Pictured for Information {
    fn plot(&self) -> Result<Plot, Fault> {
        let (form, point) = (self.bank.form(), self.precision_in_words(Digits::default()));
        let caption =
            text!("The higher the curve, the more precisely the test measures at that level. {point}");
        Ok(self.bank.picture(
            "Test information",
            "information",
            self.theta,
            &|theta| form.information(theta),
            caption,
        ))
    }
}
