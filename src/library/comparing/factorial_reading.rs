//! How an analysis with several factors or measures reads: interactions first, and then main effects.

use super::effects::SHARE_LEVEL;
use super::factorial::Factorial;
use super::factors::{cell_count, levels_of};
use super::groups::{Variation, f_figures, graded_share};
use crate::library::prelude::*;
use crate::stats::factorial::{Correction, Effect, Part};
use crate::stats::one_way::FTest;

/// The table of means has room for this many.
const MOST_CELLS: usize = 36;
/// A reading describes this many interactions.
const MOST_READ: usize = 2;

impl Factorial {
    /// `3 × 2`.
    pub fn shape(&self) -> String {
        Vec::from_iter(self.layout.factors.iter().map(|factor| factor.levels.len().to_string())).join(" × ")
    }

    /// `mixed`, with its space.
    pub fn kind(&self) -> &'static str {
        match self.layout.cells.between {
            _ if !self.layout.cells.is_repeated() => "",
            0 => "repeated-measures ",
            _ => "mixed ",
        }
    }

    /// The significant interactions that are no part of a larger one, with the largest first.
    pub fn leading_interactions(&self) -> Vec<&Effect> {
        let found =
            self.effects.iter().filter(|own| own.factors().len() > 1 && self.layout.is_significant(own));
        let found = Vec::from_iter(found);
        let mut leading = found.clone();
        leading.retain(|own| !found.iter().any(|other| is_part_of(own, other)));
        leading.sort_by(|a, b| {
            let [size_a, size_b] = [a, b].map(|own| own.factors().len());
            size_b.cmp(&size_a).then(self.layout.test(a).p().total_cmp(&self.layout.test(b).p()))
        });
        leading
    }

    /// The size of each effect, with whatever else its design adds to the source table.
    fn effects_grid(&self, digits: Digits) -> Grid {
        let (rows, interval) = (self.rows(), format!("{} CI", level_percent(SHARE_LEVEL)));
        let spherical = self.effects.iter().any(|own| own.sphericity.is_some());
        let corrected = spherical && self.layout.correction != Correction::None;
        let more = [
            (&*interval, !self.layout.needs_welch()),
            ("generalized eta²", self.layout.cells.is_repeated()),
            ("epsilon", corrected),
            ("Mauchly's p", spherical),
            ("Welch's p", self.layout.needs_welch()),
        ];
        let headers = more.iter().filter(|(_, is_shown)| *is_shown).map(|(name, _)| *name);
        let mut grid = Grid::labelled(["effect", "partial eta²"].into_iter().chain(headers));
        let cell = |format: Format, x: f64| if x.is_nan() { String::new() } else { format.in_table(x) };
        for row in rows.iter().filter(|row| !row.f.is_nan()) {
            let [share, low, high, general, epsilon] =
                [row.partial_eta2, row.low, row.high, row.generalized_eta2, row.epsilon]
                    .map(|x| cell(digits.coefficients(), x));
            let [mauchly, welch] =
                [row.mauchly_p, row.welch_p].map(|p| cell(digits.usual(Notation::PValue), p));
            let further = [format!("{low} to {high}"), general, epsilon, mauchly, welch]
                .into_iter()
                .zip(more)
                .filter(|(_, (_, is_shown))| *is_shown);
            let first = [clipped(&row.effect, 40), share];
            grid.row(first.into_iter().chain(further.map(|(cell, _)| cell)));
        }
        grid
    }

    fn means_grid(&self, digits: Digits) -> Grid {
        let (layout, format) = (&self.layout, self.layout.format(digits));
        let names = layout.factors.iter().map(|factor| clipped(&factor.label, 24));
        let adjusted = if self.ancova.is_some() { &["adjusted", "SE"][..] } else { &[] };
        let shows_columns = layout.factors.len() > layout.cells.between + 1;
        let figures = ["n", "mean", "SD"].iter().chain(adjusted).map(|name| name.to_string());
        let grid = Grid::labelled(names.chain(shows_columns.then(|| "column".into())).chain(figures));
        let mut grid = (0..layout.factors.len() + usize::from(shows_columns)).fold(grid, Grid::left);
        let all = layout.at_each(&layout.others(&[]), &layout.averaged());
        for (place, parts) in all.iter().enumerate().take(MOST_CELLS) {
            let levels = layout.factors.iter().zip(levels_of(place, &layout.factors));
            let column = shows_columns.then(|| self.measures[place % self.measures.len()].label.to_string());
            let (own, fitted) = (self.cell(place), layout.mean(parts));
            let figures = [own.mean, own.sd(Divisor::NMinusOne), fitted.value, fitted.se];
            grid.row(
                (levels.map(|(factor, level)| factor.levels[level].clone()).chain(column))
                    .chain([count(own.n)])
                    .chain(figures[..2 + adjusted.len()].iter().map(|&x| format.show(x))),
            );
        }
        if all.len() > MOST_CELLS {
            grid.row([format!("{} more", count(all.len() - MOST_CELLS))]);
        }
        grid
    }

    /// Two factors are tested both ways round, and more at each level of the last.
    pub fn shown_simple_effects(&self, interaction: &Effect) -> Vec<Effect> {
        let factors = interaction.factors();
        let held = factors.iter().rev().take(if factors.len() == 2 { 2 } else { 1 });
        held.flat_map(|&held| self.simple_effects(interaction, held)).collect()
    }

    fn simple_grid(&self, interactions: &[&Effect], digits: Digits) -> Grid {
        let p = if self.layout.needs_welch() { "Welch's p" } else { "p" };
        let mut grid = Grid::labelled(["simple effect", "df", "error df", "F", p]);
        let all = Vec::from_iter(interactions.iter().flat_map(|own| self.shown_simple_effects(own)));
        for effect in all.iter().take(MOST_CELLS) {
            let test = self.layout.test(effect);
            let figures = [degrees(test.df1, digits), degrees(test.df2, digits), digits.measure(test.f())];
            let tested = figures.into_iter().chain([p_cell(&test, digits)]).filter(|_| test.f().is_finite());
            grid.row([self.layout.effect_name(&effect.parts)].into_iter().chain(tested));
        }
        if all.len() > MOST_CELLS {
            grid.row([format!("{} more", count(all.len() - MOST_CELLS))]);
        }
        grid
    }

    /// Cohen's rule was made for separate groups, so repeated measures are graded with people's differences left in.
    fn size_of(&self, effect: &Effect, digits: Digits) -> String {
        let (rule, format) = (&VarianceRules::RULES[0], digits.coefficients());
        if self.layout.cells.is_repeated() {
            return format!(
                "Its generalized eta² is {}.",
                rule.cited(self.generalized_share(effect), format)
            );
        }
        let share = effect.test.share();
        let reach = rule.reach(share, self.layout.share_interval(effect), format);
        format!("Its size is {}{reach}.", rule.cited(share, format))
    }

    /// The two differences between levels of `compared` that disagree most clearly, at two levels of `held`.
    fn clearest_change(&self, [compared, held]: [usize; 2], digits: Digits) -> Option<Prose> {
        let (layout, format) = (&self.layout, self.layout.format(digits));
        let pairs = |at: usize| {
            let levels = layout.factors[at].levels.len();
            (0..levels).flat_map(move |first| (first + 1..levels).map(move |second| [first, second]))
        };
        let cells = layout.at_each(&[held, compared], &layout.averaged());
        let means = Vec::from_iter(cells.iter().map(|parts| layout.mean(parts)));
        let levels = layout.factors[compared].levels.len();
        let at = |level: usize, pair: [usize; 2]| pair.map(|own| means[level * levels + own]);
        let gap = |level: usize, pair: [usize; 2]| at(level, pair)[0].value - at(level, pair)[1].value;
        let clarity = |(pair, both): &([usize; 2], [usize; 2])| {
            let variance: f64 =
                both.iter().flat_map(|&level| at(level, *pair)).map(|mean| mean.se * mean.se).sum();
            (gap(both[0], *pair) - gap(both[1], *pair)).abs() / variance.sqrt()
        };
        let all = pairs(compared).flat_map(|pair| pairs(held).map(move |both| (pair, both)));
        let (mut pair, mut both) = all.max_by(|a, b| clarity(a).total_cmp(&clarity(b)))?;
        both.sort_by(|a, b| gap(*b, pair).abs().total_cmp(&gap(*a, pair).abs()));
        if gap(both[0], pair) < 0.0 {
            pair.reverse();
        }
        let [first, second] = pair.map(|level| layout.factors[compared].tag(level));
        let [here, there] = both.map(|level| layout.factors[held].case(level));
        let other = match gap(both[1], pair) {
            0.0 => "they are equal".into(),
            gap if gap < 0.0 => format!("it is {} lower", format.show(-gap)),
            gap => format!("it is only {} higher", format.show(gap)),
        };
        Some(text!(
            "The mean for {first} is {} higher than that for {second} {here}, but {other} {there}{}.",
            format.show(gap(both[0], pair)),
            layout.qualified(&[compared, held]),
        ))
    }

    fn read_interaction(&self, interaction: &Effect, page: &mut Page) {
        let (layout, factors) = (&self.layout, interaction.factors());
        let (&held, rest) = factors.split_last().unwrap_or((&0, &[]));
        let what = match rest {
            [_] => text!("the differences between the levels of {} depend", layout.spoken(rest)),
            _ => text!("the way in which {} interact depends", layout.spoken(rest)),
        };
        page.say(text!(
            "The interaction of {} is statistically significant: {what} on {}.",
            layout.spoken(&factors),
            layout.spoken(&[held])
        ));
        page.say(self.size_of(interaction, page.digits));
        if let [compared] = rest {
            page.say(self.clearest_change([*compared, held], page.digits).unwrap_or_default());
        }
    }

    /// `from 18.2 (drug) to 22.4 (control)`.
    fn span(&self, factor: usize, digits: Digits) -> String {
        let layout = &self.layout;
        let means =
            layout.at_each(&[factor], &layout.averaged()).into_iter().map(|parts| layout.mean(&parts).value);
        let mut means = Vec::from_iter(means.enumerate());
        means.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [low, high] = [means[0], means[means.len() - 1]].map(|(level, mean)| {
            format!("{} ({})", layout.format(digits).show(mean), layout.factors[factor].tag(level))
        });
        format!("from {low} to {high}")
    }

    fn read_only_effect(&self, effect: &Effect, page: &mut Page) {
        let (layout, digits) = (&self.layout, page.digits);
        let what = match layout.cells.is_repeated() {
            true => text!("of the {} measures of the same people", count(self.measures.len())),
            false => {
                text!("of {} in the {} groups", spoken(&layout.outcome), count(cell_count(&layout.factors)))
            }
        };
        if effect.test.explained == 0.0 {
            return page.say(text!(
                "The means {what} are all the same. That doesn't prove that they are in the population."
            ));
        }
        page.say(text!("The means {what}{} run {}.", layout.qualified(&[0]), self.span(0, digits)));
        if effect.test.f().is_finite() {
            page.say(match layout.is_significant(effect) {
                true => "They differ significantly.",
                false => "They don't differ significantly, which doesn't prove that they are equal in the population.",
            });
            let (share, name) = match layout.cells.is_repeated() {
                true => (self.generalized_share(effect), " (generalized eta²)"),
                false => (
                    effect.test.share(),
                    if layout.held.is_empty() { "" } else { " that the covariates leave" },
                ),
            };
            page.say(format!(
                "Their differences account for {} of the variance{name}, {}.",
                as_percent(share, digits),
                graded_share(share, digits)
            ));
        }
    }

    fn read_effects(&self, leading: &[&Effect], page: &mut Page) {
        let (layout, digits) = (&self.layout, page.digits);
        let tested = || self.effects.iter().filter(|own| own.test.f().is_finite());
        leading.iter().take(MOST_READ).for_each(|own| self.read_interaction(own, page));
        if let Some(further) = leading.get(MOST_READ..).filter(|further| !further.is_empty()) {
            let names = some_of(further.iter().map(|own| layout.effect_name(&own.parts)), apa::MOST_LISTED);
            page.say(format!("{names} {} significant too.", agree(further.len(), "is", "are")));
        }
        match Vec::from_iter(tested().filter(|own| own.factors().len() > 1))[..] {
            _ if !leading.is_empty() => page.say(
                "A main effect is an average over such differences, so go by the simple effects for factors that interact.",
            ),
            [] => {}
            [only] => page.say(text!(
                "The interaction of {} is not statistically significant, so it is usual to read the main effects by themselves.",
                layout.spoken(&only.factors())
            )),
            _ => page.say("No interaction is statistically significant, so it is usual to read the main effects by themselves."),
        }
        let (found, others): (Vec<_>, Vec<_>) =
            tested().filter(|own| own.factors().len() == 1).partition(|own| layout.is_significant(own));
        for effect in found {
            let factor = effect.factors();
            page.say(text!(
                "The main effect of {} is significant: the means{} run {}. {}",
                layout.spoken(&factor),
                Some(layout.qualified(&factor))
                    .filter(|words| !words.is_empty())
                    .map(|words| words + ",")
                    .unwrap_or_default(),
                self.span(factor[0], digits),
                self.size_of(effect, digits),
            ));
        }
        if !others.is_empty() {
            page.say(text!(
                "The main {} of {} {} not significant, which doesn't prove that {} 0.",
                agree(others.len(), "effect", "effects"),
                layout.spoken(&Vec::from_iter(others.iter().flat_map(|own| own.factors()))),
                agree(others.len(), "is", "are"),
                agree(others.len(), "it is", "they are"),
            ));
        }
    }

    fn read_lack_of_error(&self, page: &mut Page) {
        let untested = Vec::from_iter(self.effects.iter().filter(|own| !own.test.f().is_finite()));
        let Some(first) = untested.first() else { return };
        let cause = match self.is_within(first) {
            true if self.layout.cells.between == 0 => {
                "Everyone's measures differ from each other in exactly the same way"
            }
            true => "Within each group, everyone's measures differ from each other in exactly the same way",
            false if self.layout.cells.is_repeated() => "Within each group everyone has the same mean",
            false if self.ancova.is_some() => "The lines fit every case exactly",
            false => "Within each cell everyone has the same value",
        };
        let names = some_of(untested.iter().map(|own| self.layout.effect_name(&own.parts)), apa::MOST_LISTED);
        page.say(format!("{cause}, so there is no error to test {names} against."));
    }

    /// Two levels need no follow-up test, unless they are to be compared at each level of another factor.
    fn next_step(&self, leading: &[&Effect]) -> Option<Prose> {
        let layout = &self.layout;
        let has_pairs =
            |own: &&Effect| matches!(own.factors()[..], [only] if layout.factors[only].levels.len() > 2);
        let main = || self.effects.iter().filter(has_pairs).find(|own| layout.is_significant(own));
        let factors = leading.first().copied().or_else(main)?.factors();
        let line = layout.post_hoc_line(&factors[..1], &factors[1..]);
        Some(text!("⟦To see which pairs of means differ, type `{line}`.⟧"))
    }
}

fn is_part_of(effect: &Effect, other: &Effect) -> bool {
    let is_shared = |(own, other): (&Part, &Part)| *own != Part::Compared || *other == Part::Compared;
    effect.parts != other.parts && effect.parts.iter().zip(&other.parts).all(is_shared)
}

fn p_cell(test: &FTest, digits: Digits) -> String {
    digits.usual(Notation::PValue).show(test.p())
}

impl Report for Factorial {
    fn report(&self, page: &mut Page) {
        let (layout, digits, mut leading) = (&self.layout, page.digits, self.leading_interactions());
        let name = if self.ancova.is_some() { "covariance" } else { "variance" };
        let figures = match &self.effects[..] {
            [only] if only.test.f().is_finite() => {
                let mut figures = f_figures(&layout.test(only), digits);
                figures[0].insert_str(0, if layout.needs_welch() { "Welch's " } else { "" });
                [figures, vec![format!("partial eta² = {}", digits.coefficient(only.test.share()))]].concat()
            }
            [_] => vec![],
            _ => vec![format!("{} {}analysis of {name}", self.shape(), self.kind())],
        };
        headline(page, figures, &layout.y.cases);
        page.grid(self.means_grid(digits));
        page.titled_grid("Sources of variance", Variation::grid(self.sources(), digits));
        if self.effects.iter().any(|own| own.test.f().is_finite()) {
            page.titled_grid("Effects", self.effects_grid(digits));
        }
        match &self.effects[..] {
            [only] => self.read_only_effect(only, page),
            _ => self.read_effects(&leading, page),
        }
        self.read_lack_of_error(page);
        leading.truncate(MOST_READ);
        if !leading.is_empty() {
            page.titled_grid("Simple effects", self.simple_grid(&leading, digits));
            page.method("Simple effects used the pooled error of the measures concerned, with no correction for their number.");
        }
        page.say(self.next_step(&leading).unwrap_or_default());
        self.cautions(page);
    }

    fn explain(&self, page: &mut Page) {
        self.work(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        let named =
            |own: &Effect| text!("{}, {}", self.layout.effect_name(&own.parts), self.figures_of(own, digits));
        (self.effects.len() > 1).then(|| Prose::joined(self.effects.iter().map(named), "; "))
    }
}
