//! How an analysis of variance or covariance under a design reads.

use super::anova::{Effect, SurveyAnova};
use super::inference::{interval_plot, verdict, wald_remarks, why_untested};
use crate::library::comparing::factors::cell_case;
use crate::library::comparing::groups::{f_figures, graded_share};
use crate::library::plots::intervals::Ranged;
use crate::library::regression::predictors::predictors_of;
use crate::library::significance::significance;
use crate::library::survey::prelude::*;

/// Slopes must differ this clearly for a caution, so that clean data seldom raise one.
const CLEARLY_UNEQUAL: f64 = 0.01;

impl Effect {
    /// `the main effect of sex`, or `the interaction of sex and track`.
    pub fn spoken(&self) -> Prose {
        let kind = if self.factors.len() > 1 { "interaction" } else { "main effect" };
        text!("the {kind} of {}", Prose::listed(self.variables.iter().map(spoken), "and"))
    }
}

impl SurveyAnova {
    /// What the means are adjusted for.
    pub fn held(&self) -> Option<Prose> {
        let names = predictors_of(&self.covariates);
        (!names.is_empty()).then(|| Prose::some_of(names.into_iter().map(spoken), apa::MOST_LISTED))
    }

    /// `mean`, or `adjusted mean`.
    pub fn mean_name(&self) -> &'static str {
        if self.covariates.is_empty() { "mean" } else { "adjusted mean" }
    }

    pub fn of_factors(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|effect| !effect.factors.is_empty())
    }

    pub fn format(&self, digits: Digits) -> Format {
        digits.scaled(self.sd)
    }

    pub fn means_grid(&self, digits: Digits) -> Grid {
        let (format, level, is_adjusted) =
            (self.format(digits), self.sampling.level, !self.covariates.is_empty());
        let heading = Vec::from_iter(self.groups.factors.iter().map(|factor| &*factor.label)).join(", ");
        let (heading, interval) = (clipped(&heading, 24), format!("{} CI", level_percent(level)));
        let headers = [&heading, "n", "mean", "SD"].into_iter().chain(is_adjusted.then_some("adjusted"));
        let mut grid = Grid::labelled(headers.chain(["SE", &interval]));
        for (cell, own) in self.described.iter().enumerate() {
            let mean = self.joint.one(cell);
            let figures = [own.mean, own.sd].into_iter().chain(is_adjusted.then_some(mean.value));
            let [se, low, high] =
                [mean.se, mean.interval(level).0, mean.interval(level).1].map(|x| format.show(x));
            let error = [se, format!("{low} to {high}")].into_iter().filter(|_| !mean.se.is_nan());
            let names = [clipped(&self.groups.name(cell), 32), count(own.n)];
            grid.row(names.into_iter().chain(figures.map(|x| format.show(x))).chain(error));
        }
        grid
    }

    fn effects_grid(&self, digits: Digits) -> Grid {
        let mut grid = Grid::labelled(["effect", "partial eta²", "F", "df", "p"]);
        for effect @ Effect { test, share, .. } in &self.effects {
            let df = format!("{}, {}", degrees(test.df1, digits), degrees(test.df2, digits));
            let figures = [digits.measure(test.f()), df, digits.usual(Notation::PValue).show(test.p())];
            let figures = figures.into_iter().filter(|_| test.f().is_finite());
            grid.row([clipped(&effect.name(), 40), digits.coefficient(*share)].into_iter().chain(figures));
        }
        grid
    }

    /// The cells with the lowest and the highest mean.
    fn extremes(&self) -> [usize; 2] {
        let mut cells = Vec::from_iter(0..self.groups.count());
        cells.sort_by(|&a, &b| self.joint.values[a].total_cmp(&self.joint.values[b]));
        [cells[0], cells[cells.len() - 1]]
    }

    fn read_range(&self, page: &mut Page) {
        let [low, high] = self.extremes().map(|cell| {
            self.format(page.digits).show(self.joint.values[cell]) + &cell_case(cell, &self.groups.factors)
        });
        let opening = self.held().map_or("The".into(), |held| text!("With {held} held constant, the"));
        let y = spoken(&self.groups.y.label);
        page.say(text!("{opening} {} of {y} runs from {low} to {high}.", self.mean_name()));
    }

    fn read_one(&self, Effect { test, share, .. }: &Effect, page: &mut Page) {
        let (digits, level) = (page.digits, self.sampling.level);
        if test.f().is_finite() {
            page.say(format!("The difference among the groups is {}.", verdict(test.p(), level)));
        }
        let left = self.held().map_or(Prose::default(), |held| text!(" that is left beyond {held}"));
        let (percent, graded) = (as_percent(*share, digits), graded_share(*share, digits));
        page.say(text!("The groups account for {percent} of the variance{left}, which is {graded}."));
        if test.df1 > 1.0 && apa::is_significant(test.p(), level) {
            page.say(text!(
                "The test doesn't say which groups differ⟦; give this result to `post_hoc` for that⟧."
            ));
        }
    }

    fn read_several(&self, page: &mut Page) {
        let tested = self.of_factors().filter(|effect| effect.test.f().is_finite());
        let (clear, unclear): (Vec<_>, Vec<_>) =
            tested.partition(|effect| apa::is_significant(effect.test.p(), self.sampling.level));
        for (effects, p) in [(&clear, 0.0), (&unclear, 1.0)].into_iter().filter(|(own, _)| !own.is_empty()) {
            let names = Prose::some_of(effects.iter().map(|effect| effect.spoken()), 6).capitalized();
            page.say(text!(
                "{names} {} {}.",
                agree(effects.len(), "is", "are"),
                significance(p, self.sampling.level)
            ));
        }
        if clear.iter().any(|effect| effect.factors.len() > 1) {
            page.say(
                "Where factors interact, the differences on one depend on the level of another, so a main effect is only \
                 an average.",
            );
        }
        page.note("A main effect counts the levels of the other factors equally, whatever their share of the population.");
    }

    fn unequal_slopes(&self, digits: Digits) -> Option<Caution> {
        let (test, held) = (self.slopes_test().filter(|test| test.p() < CLEARLY_UNEQUAL)?, self.held()?);
        Some(Caution {
            code: "unequal_slopes",
            text: text!(
                "The groups differ in their slopes on {held} ({}), so the gaps between them depend on where they are \
                 compared.⟦ `regress` with an `interaction` gives each group its own slope.⟧",
                f_figures(&test, digits).join(", ")
            ),
        })
    }
}

impl Pictured for SurveyAnova {
    fn plot(&self) -> Result<Plot, Fault> {
        let (y, name) = (&self.groups.y, self.mean_name());
        let row = |cell: usize| {
            let mean = self.joint.one(cell);
            (self.groups.name(cell), Ranged { value: mean.value, ends: mean.interval(self.sampling.level) })
        };
        let words = [
            format!("The {name} of {} in each group", y.title()),
            "Each point is a weighted mean. Two groups may differ significantly though their intervals overlap.".into(),
        ];
        Ok(interval_plot(words, y.axis(), (0..self.groups.count()).map(row).collect(), None, &self.sampling))
    }
}

impl Report for SurveyAnova {
    fn report(&self, page: &mut Page) {
        let (digits, first, is_single) = (page.digits, &self.effects[0], self.groups.factors.len() == 1);
        let partial = if self.covariates.is_empty() { "" } else { "partial " };
        let mut figures = f_figures(&first.test, digits);
        figures.push(format!("{partial}eta² = {}", digits.coefficient(first.share)));
        let title = vec![format!("Wald tests of {}", self.groups.y.label)];
        headline(page, if is_single { figures } else { title }, &self.found.cases);
        if self.effects.len() > 1 {
            page.grid(self.effects_grid(digits));
        }
        page.titled_grid("Means", self.means_grid(digits));
        self.read_range(page);
        if is_single {
            self.read_one(first, page)
        } else {
            self.read_several(page)
        }
        if self.effects.iter().any(|effect| !effect.test.f().is_finite()) {
            page.say(format!("There is no test, because {}.", why_untested(&self.joint)));
        } else {
            let [low, high] = self.extremes().map(|cell| self.found.pooled.estimate(cell));
            design_cost(&high.minus(&low).with_df(self.joint.df), "the widest gap between two groups", page);
        }
        let name = |effect: &Effect| Prose::listed(effect.variables.iter().map(spoken), "by");
        let tests = Vec::from_iter(self.effects.iter().map(|effect| (name(effect), effect.test)));
        wald_remarks(&self.joint, &self.found, &tests, self.sampling.level, page);
        page.caution(self.groups.small_group(&self.described));
        page.caution(self.unequal_slopes(digits));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (y, level) = (spoken(&self.groups.y.label), self.sampling.level);
        let opening = self.held().map_or("For".into(), |held| text!("With {held} held constant, for"));
        let partial = if self.effects.len() > 1 { "partial " } else { "" };
        let sentence = |(place, effect): (usize, &Effect)| {
            let f = apa::f_test(&effect.test, digits).into_iter().next()?;
            let not = if apa::is_significant(effect.test.p(), level) { "" } else { "not " };
            let claim = text!("{} was {not}statistically significant", effect.spoken());
            let claim = if place == 0 { text!("{opening} {y}, {claim}") } else { claim.capitalized() };
            let share = text!("{partial}η² = {}", digits.coefficient(effect.share));
            let figures = [text!("Wald {f}"), apa::p_at(digits, effect.test.p(), level), share];
            Some(apa::sentence(
                claim,
                figures.into_iter().chain((place == 0).then(|| apa::n(&self.sampling))),
            ))
        };
        self.of_factors().enumerate().map(sentence).collect::<Option<Vec<_>>>().map(caption)
    }
}
