//! How a factor analysis reads.

use super::cfa::fit_reading::{SCALED_FOR_DESIGN, index_format};
use super::factorable::{
    REASONABLE_RMSEA, SALIENT, heywood, improper, maybe_unrelated, most_allowed, named, remedy,
    shows_factors, strays, worst_pair,
};
use super::factors::{Factors, Rotation, factor_name};
use crate::library::cautions::few_cases;
use crate::library::prelude::*;
use crate::library::survey::estimate::few_clusters;
use crate::stats::factors::fit::Test;
use crate::stats::factors::likelihood::Solution;
use crate::stats::stopping::go_on;

const MOST_ROWS: usize = 60;
/// Up to this many items, it is quick to fit one factor fewer for comparison.
const MOST_REFITTED: usize = 100;
/// The RMSEA up to which a fit is close (Browne and Cudeck, 1993).
const CLOSE_RMSEA: f64 = 0.05;
/// Fewer items than this don't pin a factor down.
const ITEMS_NEEDED: usize = 3;
/// Below this correlation, two factors share less than a tenth of their variance.
const RELATED: f64 = 0.3;
/// An item that correlates less than this with a factor doesn't measure it, whatever its loading.
const BARELY_RELATED: f64 = 0.2;
const NEARLY_ONE: f64 = 0.8;
const STABLE_CASES: usize = 100;

impl Factors {
    /// The factors on which an item's loading is salient as it is printed, strongest first.
    fn homes(&self, item: usize, digits: Digits) -> Vec<usize> {
        let size = |factor: usize| self.rotated.loadings[(item, factor)].abs();
        let mut homes: Vec<usize> = (0..self.m())
            .filter(|&factor| digits.coefficients().as_printed(size(factor)) >= SALIENT)
            .collect();
        homes.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        homes
    }

    /// The items by the factor that they belong to. Those of no factor come last.
    pub fn grouped(&self, digits: Digits) -> Vec<usize> {
        let mut items: Vec<usize> = (0..self.correlations.k()).collect();
        items.sort_by_cached_key(|&item| self.homes(item, digits).first().copied().unwrap_or(usize::MAX));
        items
    }

    /// `oblimin rotation`, or nothing for one factor.
    pub fn rotation_name(&self) -> Option<&'static str> {
        (self.m() > 1).then_some(match self.rotation {
            Rotation::Oblimin => "oblimin rotation",
            Rotation::Varimax => "varimax rotation",
            Rotation::Unrotated => "no rotation",
        })
    }

    fn loadings_grid(&self, homes: &[Vec<usize>], digits: Digits) -> Grid {
        let factors = (0..self.m()).map(factor_name);
        let mut grid =
            Grid::labelled(["item".into()].into_iter().chain(factors).chain(["communality".into()]));
        for (item, homes) in homes.iter().enumerate().take(MOST_ROWS) {
            let loading = |factor: usize| {
                digits.coefficients().in_table(self.rotated.loadings[(item, factor)])
                    + if homes.contains(&factor) { "*" } else { "" }
            };
            let (name, communality) = (clipped(&self.items.names[item], 24), self.solution.communality(item));
            grid.row(
                [name]
                    .into_iter()
                    .chain((0..self.m()).map(loading))
                    .chain([digits.coefficients().in_table(communality)]),
            );
        }
        if homes.len() > MOST_ROWS {
            grid.row([format!("{} more", homes.len() - MOST_ROWS)]);
        }
        let shares = self.variances().into_iter().map(|row| row.share).chain([self.explained()]);
        grid.row(
            ["share of variance".into()]
                .into_iter()
                .chain(shares.map(|share| digits.coefficients().in_table(share))),
        );
        grid
    }

    /// Whether the item correlates with no factor, as when loadings of opposite signs on related factors cancel.
    fn is_unrelated(&self, item: usize) -> bool {
        let with_factors = self.rotated.loadings.row(item) * &self.rotated.correlations;
        with_factors.iter().all(|r| r.abs() < BARELY_RELATED)
    }

    fn read_groups(&self, homes: &[Vec<usize>], page: &mut Page) {
        let unrelated = Vec::from_iter(
            (0..homes.len()).filter(|&item| !homes[item].is_empty() && self.is_unrelated(item)),
        );
        let mut homes = homes.to_vec();
        unrelated.iter().for_each(|&item| homes[item].clear());
        let having =
            |test: &dyn Fn(usize) -> bool| (0..homes.len()).filter(|&item| test(item)).collect::<Vec<_>>();
        let say = |page: &mut Page, items: Vec<usize>, [one, many]: [&str; 2]| {
            if !items.is_empty() {
                let (noun, rest) = (agree(items.len(), "Item", "Items"), agree(items.len(), one, many));
                page.say(text!("{noun} {} {rest}.", named(&self.items, &items)));
            }
        };
        for factor in 0..self.m() {
            let (name, members) = (factor_name(factor), having(&|item| homes[item].first() == Some(&factor)));
            match members.len() {
                0 => page.say(format!("No item belongs mainly to {name}.")),
                all if all == homes.len() => page.say(format!("All {all} items belong together, on {name}.")),
                _ => say(
                    page,
                    members,
                    [&format!("stands alone on {name}"), &format!("belong together on {name}")],
                ),
            }
        }
        let against = having(&|item| {
            homes[item].first().is_some_and(|&home| self.rotated.loadings[(item, home)] < 0.0)
        });
        let negative = [
            "loads negatively, so reverse it before you add it to a total",
            "load negatively, so reverse them before you add them to a total",
        ];
        say(page, against, negative);
        say(
            page,
            having(&|item| homes[item].len() > 1),
            ["loads on more than one factor", "load on more than one factor"],
        );
        let homeless =
            ["loads on no factor, so check what it asks", "load on no factor, so check what they ask"];
        say(page, having(&|item| homes[item].is_empty() && !unrelated.contains(&item)), homeless);
        let cancelled = [
            "has loadings that cancel out, so it is hardly related to any factor",
            "have loadings that cancel out, so they are hardly related to any factor",
        ];
        say(page, unrelated, cancelled);
    }

    fn read_correlations(&self, page: &mut Page) {
        let r = |&(i, j): &(usize, usize)| self.rotated.correlations[(i, j)];
        let pairs = (0..self.m()).flat_map(|j| (0..j).map(move |i| (i, j)));
        let Some(pair) = pairs.max_by(|a, b| r(a).abs().total_cmp(&r(b).abs())) else { return };
        if self.rotation == Rotation::Varimax {
            return page
                .say("Varimax keeps the factors unrelated; leave out `rotation` to see whether they are.");
        }
        let meaning = match page.digits.coefficients().as_printed(r(&pair)).abs() {
            NEARLY_ONE.. => "which is so high that they may be one",
            RELATED.. => "so they are related but distinct",
            _ if self.m() == 2 => "so they are largely separate",
            _ => "so all are largely separate",
        };
        let which = match self.m() {
            2 => "The two factors".into(),
            _ => format!("The closest factors, {} and {},", factor_name(pair.0), factor_name(pair.1)),
        };
        page.say(format!("{which} correlate {}, {meaning}.", page.digits.coefficients().in_table(r(&pair))));
    }

    /// The fit of one factor fewer, if that is the better choice.
    fn fewer(&self) -> Option<Test> {
        // The BIC counts on a simple random sample.
        if self.m() == 1 || self.correlations.k() > MOST_REFITTED || self.design.is_some() {
            return None;
        }
        let test = Solution::find(&self.correlations, self.m() - 1, &go_on)?.test;
        (test.bic() < self.solution.test.bic() && (test.p() >= 0.05 || test.rmsea() <= CLOSE_RMSEA))
            .then_some(test)
    }

    fn has_further_component(&self) -> bool {
        shows_factors(&self.correlations, self.m() + 1)
    }

    fn misfits(&self, digits: Digits) -> bool {
        let test = self.solution.test;
        index_format(digits).as_printed(test.rmsea()) > REASONABLE_RMSEA && test.p() < 0.05
    }

    fn read_fit(&self, homes: &[Vec<usize>], page: &mut Page) {
        let (m, test, digits) = (self.m(), self.solution.test, page.digits);
        let (format, (_, high)) = (index_format(digits), test.rmsea_interval());
        let (rmsea, high) = (format.as_printed(test.rmsea()), format.as_printed(high));
        let can_add = m < most_allowed(homes.len());

        let (verdict, limit) = match rmsea {
            ..=CLOSE_RMSEA => {
                ("An RMSEA of .05 or less counts as a close fit (Browne and Cudeck, 1993)", CLOSE_RMSEA)
            }
            ..=REASONABLE_RMSEA => (
                "An RMSEA between .05 and .08 counts as a reasonable fit (Browne and Cudeck, 1993)",
                REASONABLE_RMSEA,
            ),
            _ => (
                "The RMSEA is above .08, the usual limit for a reasonable fit (Browne and Cudeck, 1993)",
                f64::INFINITY,
            ),
        };
        let pair = worst_pair(&self.items, &self.correlations, &self.solution, digits)
            .filter(|_| self.misfits(digits));
        if let Some((pair, _)) = pair {
            let next = match can_add {
                true if self.has_further_component() => text!("⟦Try `n={}`.⟧", m + 1),
                true => {
                    "No further factor stands out from chance, so the cause may be items that overlap.".into()
                }
                false => "No further factor can be fitted to these items.".into(),
            };
            return page.say(text!("{verdict}. For example, {pair}. {next}"));
        }
        page.say(match test.df {
            0 => {
                "The model has as many unknowns as there are correlations, so its fit can't be tested.".into()
            }
            _ if rmsea > REASONABLE_RMSEA => {
                format!("{verdict}, but in a sample of this size that could be chance.")
            }
            _ if high > limit => {
                format!("{verdict}, though the interval reaches up to {}.", format.show(high))
            }
            _ => format!("{verdict}."),
        });
        let is_thin =
            |factor: &usize| homes.iter().filter(|homes| homes.contains(factor)).count() < ITEMS_NEEDED;
        let thin: Vec<String> = (0..m).filter(is_thin).map(factor_name).collect();
        if can_add && self.has_further_component() {
            page.say(text!(
                "The items' {} component is larger than chance would make it⟦, so compare `n={}`⟧.",
                ordinal(m + 1),
                m + 1
            ));
        } else if let Some(fewer) = self.fewer() {
            let rmsea = format.in_table(fewer.rmsea());
            page.say(text!("One factor fewer does about as well (RMSEA = {rmsea})⟦, so try `n={}`⟧.", m - 1));
        } else if m > 1 && !thin.is_empty() && self.rotation != Rotation::Unrotated {
            let thin = listed(thin, "and");
            page.say(text!(
                "Fewer than three items load on {thin}, too few to define a factor⟦, so compare `n={}`⟧.",
                m - 1
            ));
        }
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(strays(&self.items, &self.correlations.sds, page.digits));
        // Fewer factors are no remedy for a fit that is already poor.
        let remedy = remedy(if self.misfits(page.digits) { 1 } else { self.m() });
        page.caution(heywood(&self.items, &self.solution, &remedy));
        page.caution(few_cases(self.items.cases.n(), "another sample could give quite different factors."));
        page.caution(self.design.as_ref().and_then(|design| few_clusters(design.design_df())));
    }

    /// The test of fit and its RMSEA, where there are degrees of freedom for them.
    fn fit_figures(
        &self,
        symbol: &str,
        p: Prose,
        interval: fn([String; 2]) -> String,
        digits: Digits,
    ) -> Vec<Prose> {
        let (test, format) = (self.solution.test, index_format(digits));
        let scaled = if self.design.is_some() { "scaled " } else { "" };
        match test.df {
            0 => vec![],
            _ => vec![
                text!("{scaled}{symbol}({}) = {}", test.df, digits.measure(test.chi2)),
                p,
                text!("RMSEA = {}", format.in_table(test.rmsea())),
                interval(<[f64; 2]>::from(test.rmsea_interval()).map(|end| format.in_table(end))).into(),
            ],
        }
    }
}

impl Report for Factors {
    fn report(&self, page: &mut Page) {
        let (k, digits) = (self.correlations.k(), page.digits);
        let homes: Vec<Vec<usize>> = (0..k).map(|item| self.homes(item, digits)).collect();
        let what = format!("{} of {k} items", counted(self.m(), "factor"));
        headline(page, [what, self.rotation_name().unwrap_or_default().into()], &self.items.cases);
        let rotation = self.rotation_name().map_or(String::new(), |rotation| format!(", with {rotation}"));
        page.method(text!(
            "Factors were extracted from Pearson correlations by maximum likelihood{rotation}."
        ));
        if self.design.is_some() && self.solution.test.df > 0 {
            page.method(SCALED_FOR_DESIGN);
            page.note("The correlations are weighted, and the test and the RMSEA allow for the design (Satorra and Bentler, 1994).");
        }
        let kmo = format!("KMO = {}", digits.coefficient(self.correlations.kmo()));
        page.figures(
            self.fit_figures(
                "chi-square",
                digits.p(self.solution.test.p()).into(),
                |[low, high]| format!("90% CI {low} to {high}"),
                digits,
            )
            .into_iter()
            .chain([kmo.into()]),
        );
        page.grid(self.loadings_grid(&homes, digits));
        if self.rotation == Rotation::Oblimin && self.m() > 2 {
            let mut grid = Grid::labelled(["r".into()].into_iter().chain((0..self.m() - 1).map(factor_name)));
            for i in 1..self.m() {
                grid.row([factor_name(i)].into_iter().chain(
                    (0..i).map(|j| digits.coefficients().in_table(self.rotated.correlations[(i, j)])),
                ));
            }
            page.titled_grid("Correlations of the factors", grid);
        }
        self.cautions(page);
        page.note(format!("* marks a loading of {} or more in size.", digits.coefficient(SALIENT)));
        if let Some(unrelated) = maybe_unrelated(&self.correlations, digits) {
            return page.say(unrelated + " Don't read meaning into these loadings.");
        }
        // A poor fit is the main news, and qualifies the rest.
        let misfits = self.misfits(digits);
        if misfits {
            self.read_fit(&homes, page);
        }
        if !self.solution.heywood().is_empty() {
            return page.say(
                "This solution has an impossible value, so don't use it to say which items belong together.",
            );
        }
        if misfits {
            page.say("What follows is only a rough guide.");
        }
        if self.rotation == Rotation::Unrotated && self.m() > 1 {
            page.say("Unrotated factors seldom show which items belong together; leave out `rotation` to see that.");
        } else {
            self.read_groups(&homes, page);
            self.read_correlations(page);
        }
        if !misfits {
            self.read_fit(&homes, page);
        }
        if self.items.cases.n() < STABLE_CASES && page.cautions.is_empty() {
            page.say(format!(
                "With {} people, expect the loadings to shift in another sample.",
                self.items.cases.n()
            ));
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let claim = format!(
            "In a maximum-likelihood factor analysis of the {} items{}, {} accounted for {} of the variance",
            self.correlations.k(),
            self.rotation_name().map_or(String::new(), |name| format!(" with {name}")),
            counted(self.m(), "factor"),
            digits.percent(self.explained())
        );
        let fit = self.fit_figures(
            "χ²",
            apa::p(digits, self.solution.test.p()),
            |[low, high]| format!("90% CI [{low}, {high}]"),
            digits,
        );
        let rest = texts![
            format!("KMO = {}", digits.coefficient(self.correlations.kmo())),
            apa::n_of(&self.items.cases)
        ];
        Some(apa::sentence(claim, fit.into_iter().chain(rest)) + &improper(&self.items, &self.solution))
    }
}
