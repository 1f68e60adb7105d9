//! How kappa reads, and how it is worked by hand.

use super::kappa::Agreement;
use super::kappa_categories::Coded;
use crate::library::prelude::*;
use crate::library::significance::{disagreement, significance};
use crate::stats::kappa::{Chance, Distance};

/// Agreement from this share on looks high, and a kappa below this one looks low beside it.
const HIGH_AGREEMENT: f64 = 0.75;
const LOW_KAPPA: f64 = 0.605;

/// Up to this many categories are worked in a table.
const ALL_CATEGORIES: usize = 10;

impl Coded {
    /// `3`, or `2 to 4`.
    pub fn ratings_per_case(&self) -> String {
        let sizes = self.ratings.per_case();
        match [sizes[0].0, sizes[sizes.len() - 1].0].map(count) {
            [fewest, most] if fewest == most => most,
            [fewest, most] => format!("{fewest} to {most}"),
        }
    }

    /// Who agreed, for a paper: `between ana and ben`.
    pub fn among(&self) -> Prose {
        match &self.names[..] {
            names if self.ratings.has_gaps() => {
                text!("among {} raters with {} ratings per case", count(names.len()), self.ratings_per_case())
            }
            [a, b] => text!("between {} and {}", spoken(a), spoken(b)),
            names => text!("among the {} raters", count(names.len())),
        }
    }
}

impl Agreement {
    fn observed(&self, digits: Digits) -> Prose {
        let (exact, n) = (self.exact(), self.coded.ratings.n);
        let [agreement, chance] = [exact.observed, exact.expected].map(|unlike| digits.percent(1.0 - unlike));
        let how = if self.is_weighted() { " exactly" } else { "" };
        match &self.coded.names[..] {
            _ if exact.observed == 0.0 => text!(
                "The raters agree on {} {} cases, where chance alone would give {chance} agreement.",
                if n == 2 { "the" } else { "all" },
                count(n)
            ),
            _ if self.coded.ratings.has_gaps() => text!(
                "The raters rotate, so each case has {} of a possible {} ratings. On average, two ratings of one case \
                 agree{how} {agreement} of the time, where chance alone would give {chance}.",
                self.coded.ratings_per_case(),
                count(self.coded.names.len())
            ),
            [a, b] => text!(
                "The ratings of {} and {} agree{how} on {} of the {} cases ({agreement}), where chance alone would \
                 give {chance}.",
                spoken(a),
                spoken(b),
                count(((1.0 - exact.observed) * n as f64).round() as usize),
                count(n)
            ),
            names => text!(
                "On average, two of the {} raters agree{how} on {agreement} of the cases, where chance alone would \
                 give {chance}.",
                count(names.len())
            ),
        }
    }

    fn beyond_chance(&self, digits: Digits) -> String {
        let start = if self.is_weighted() { "With credit for near misses, they" } else { "So they" };
        match self.value() {
            0.0 => format!("{start} do no better than chance."),
            ..0.0 => format!("{start} do worse than chance in this sample."),
            kappa => {
                format!("{start} get {} of the way from chance to perfect agreement.", digits.percent(kappa))
            }
        }
    }

    fn cross_table(&self) -> Grid {
        let coded = &self.coded;
        let counts = coded.ratings.cross(&Vec::from_iter(0..coded.categories.len()));
        let corner = format!("{} \\ {}", clipped(&coded.names[0], 16), clipped(&coded.names[1], 16));
        let mut grid = Grid::labelled([corner].into_iter().chain(coded.categories.iter().map(bare)));
        for (category, row) in coded.categories.iter().zip(counts) {
            grid.row([bare(category)].into_iter().chain(row.into_iter().map(count)));
        }
        grid
    }

    fn shares_table(&self, digits: Digits) -> Grid {
        let (coded, [first, second]) = (&self.coded, &self.coded.ratings.shares);
        let is_cohen = coded.ratings.chance == Chance::Cohen;
        let mut headers = vec!["category".to_string()];
        match is_cohen {
            true => headers.extend(coded.names.iter().map(|name| format!("share for {}", clipped(name, 16)))),
            false => headers.push("share".into()),
        }
        let values = coded.values.as_ref().filter(|_| self.is_weighted());
        let last = if is_cohen { "product" } else { "share²" };
        headers.push(if values.is_some() { "value" } else { last }.into());
        let mut grid = Grid::labelled(headers);
        for (place, category) in coded.categories.iter().enumerate().take(ALL_CATEGORIES) {
            let last = values.map_or(first[place] * second[place], |values| values[place]);
            let figures = [Some(first[place]), is_cohen.then_some(second[place]), Some(last)];
            grid.row(
                [bare(category)].into_iter().chain(figures.into_iter().flatten().map(|x| digits.worked(x))),
            );
        }
        if coded.categories.len() > ALL_CATEGORIES {
            grid.row([format!("{} more", count(coded.categories.len() - ALL_CATEGORIES))]);
        }
        grid
    }
}

impl Report for Agreement {
    fn report(&self, page: &mut Page) {
        let (kappa, digits, rules, exact) = (self.value(), page.digits, self.rules, self.exact());
        let (p, level) = (self.coded.ratings.p(&self.kappa), self.sampling().level);
        let agreement = format!("agreement = {}", digits.percent(1.0 - exact.observed));
        let shown = estimate_headline(page, self, p_figure(p, digits).into_iter().chain([agreement]));
        page.say(self.observed(digits));
        if let Some(rater) = self.coded.constant_rater().map(spoken) {
            return page.say(text!(
                "But {rater} puts every case in the same category, so kappa is 0 whatever the other rater does."
            ));
        }
        if exact.expected > 1.0 - 1e-12 && !self.is_weighted() {
            return page
                .say("They have no category in common. Check that both use the same codes, spelled alike.");
        }
        if kappa < 1.0 {
            page.say(self.beyond_chance(digits));
        }
        let reach = rules.reach(kappa, shown.interval, shown.format);
        page.say(format!("That is {} ({}){reach}.", rules.grade(kappa, shown.format), rules.source));
        if let Some(doubt) = disagreement(p, level, shown.interval) {
            page.say(format!("Its difference from 0 is {}. {doubt}", significance(p, level)));
        }
        let is_paradox = 1.0 - exact.observed >= HIGH_AGREEMENT && kappa < LOW_KAPPA;
        if let Some((category, share)) = self.coded.dominant().filter(|_| is_paradox) {
            page.say(format!(
                "Chance agreement is high because {} of all ratings are {category}, so report both kappa and the agreement.",
                digits.percent(share)
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (digits, is_cohen) = (page.digits, self.coded.ratings.chance == Chance::Cohen);
        if is_cohen && self.coded.categories.len() <= ALL_CATEGORIES {
            page.grid(self.cross_table());
        }
        page.grid(self.shares_table(digits));
        let (observed, expected, kappa) =
            (self.kappa.observed, self.kappa.expected, digits.worked(self.value()));
        if let Some(values) = self.coded.values.as_ref().filter(|_| self.is_weighted()) {
            let range = values[values.len() - 1] - values[0];
            let (what, unit) = match self.kappa.distance {
                Distance::Quadratic => ("squared distance", range * range),
                _ => ("distance", range),
            };
            let [observed, expected] = [observed, expected].map(|share| digits.worked(share * unit));
            page.equation(
                "d_o",
                [format!("the mean {what} between two ratings of one case"), observed.clone()],
            );
            let pairs = format!("Σ share × share × {what}, over all pairs of categories");
            page.equation("d_e", [pairs, expected.clone()]);
            return page
                .equation("κ_w", ["1 − d_o / d_e".into(), format!("1 − {observed} / {expected}"), kappa]);
        }
        let ratings = &self.coded.ratings;
        let pairs = ratings.n as f64 * ratings.pairs().unwrap_or(f64::NAN);
        let [agreeing, pairs, p_o, p_e, top, bottom] = [
            ((1.0 - observed) * pairs).round(),
            pairs,
            1.0 - observed,
            1.0 - expected,
            self.value() * expected,
            expected,
        ]
        .map(|x| digits.worked(x));
        let share = if is_cohen { "agreements / n" } else { "agreeing pairs of ratings / all pairs" };
        page.equation(
            "p_o",
            match ratings.pairs() {
                Some(_) => vec![share.into(), format!("{agreeing} / {pairs}"), p_o.clone()],
                None => {
                    vec!["the mean of each case's share of agreeing pairs of ratings".into(), p_o.clone()]
                }
            },
        );
        page.equation("p_e", [if is_cohen { "Σ product" } else { "Σ share²" }.into(), p_e.clone()]);
        let filled = format!("({p_o} − {p_e}) / (1 − {p_e})");
        page.equation("κ", ["(p_o − p_e) / (1 − p_e)".into(), filled, format!("{top} / {bottom}"), kappa]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, ratings) = (Shown::of(self, digits), &self.coded.ratings);
        let raters = self.coded.among();
        let claim = text!(
            "Agreement {raters} ({} exact agreement) was {} {}κ = {}",
            digits.percent(1.0 - self.exact().observed),
            if ratings.chance == Chance::Cohen { "Cohen's" } else { "Fleiss's" },
            match self.kappa.distance {
                Distance::Nominal => "",
                Distance::Linear => "linearly weighted ",
                Distance::Quadratic => "quadratically weighted ",
            },
            shown.value
        );
        let p = apa::p(digits, ratings.p(&self.kappa));
        Some(apa::sentence(claim, [apa::ci(&shown), p, apa::n(self.sampling())]))
    }
}
