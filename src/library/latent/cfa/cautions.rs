//! What a confirmatory model's data and estimates call for a word on.

use super::super::factorable::strays;
use super::data::Data;
use super::solution::Solution;
use crate::library::items::for_items;
use crate::library::prelude::*;
use crate::stats::confirmatory::{General, Implied, Parameter};
use crate::stats::covariance::distinct_pairs;
use crate::stats::moments::Shape;

/// Below this many people in a group, loadings are unstable and the test rejects too often.
const STABLE_CASES: usize = 100;
/// Up to this many answers, maximum likelihood understates the loadings (Rhemtulla, Brosseau-Liard and Savalei, 2012).
const FEW_ANSWERS: usize = 4;
/// From this average kurtosis on, the usual test rejects good models far too often.
const LONG_TAILS: f64 = 1.0;
const CLEAR_KURTOSIS: f64 = 3.0;
/// An item runs against its factor if its loading is this far below 0, in size and in standard errors of a correlation.
const REVERSED: f64 = 0.2;
const CLEARLY_REVERSED: f64 = 2.5;
const MOST_NAMED: usize = 8;

impl Solution {
    fn items(&self, places: &[usize]) -> Prose {
        Prose::some_of(
            places.iter().map(|&place| spoken(self.problem.data.items.label_of(place))),
            MOST_NAMED,
        )
    }

    fn flaw(&self, implied: &Implied, digits: Digits) -> Option<Prose> {
        let factor = |place: usize| spoken(&*self.problem.names.factors[place]);
        let (negative, m) = (implied.negative_variances(), implied.factors.nrows());
        let correlations =
            distinct_pairs(m).map(|(a, b)| (a, b, implied.standardized(Parameter::Factors(a, b))));
        let largest = correlations.max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()));
        Some(match largest {
            _ if !negative.is_empty() => text!(
                "the error variance of {} is negative (a Heywood case), which no variance can be. The usual causes are too few people, a factor \
                 with too few good items, and a model that is wrong.",
                self.items(&negative)
            ),
            _ if let Some(own) = (0..m).find(|&own| implied.factors[(own, own)] < 0.0) => {
                text!("the variance of {} is negative, which no variance can be. Its items may share next to nothing there.", factor(own))
            }
            Some((a, b, r)) if r.abs() >= 1.0 => text!(
                "{} and {} correlate {}, which no two things can. They are probably one factor, so try their items together.",
                factor(a),
                factor(b),
                digits.coefficient(r)
            ),
            _ if implied.has_impossible_factors() => {
                "the factors' correlations can't all hold at once. One factor is probably no more than a mixture of others, so try fewer.".into()
            }
            _ if implied.has_impossible_residuals() => "the errors' correlations can't all hold at once. Try fewer of them.".into(),
            _ => return None,
        })
    }

    fn unsettled(&self) -> Option<Caution> {
        let (names, unsettled) = (&self.problem.names, &self.fit.unsettled);
        let absorbed = unsettled.iter().find_map(|own| match *own {
            Parameter::General(factor) if self.fit.implied(0).standardized(*own).abs() > 0.99 => {
                Some(&names.factors[factor])
            }
            _ => None,
        });
        let text = match absorbed {
            _ if unsettled.is_empty() => return None,
            Some(factor) => text!(
                "The general factor takes all of the variance of {}, and would take more if it could (a Heywood case). So there are no \
                 standard errors, and that factor's unstandardized loadings are arbitrary. Try the factors without a general one.",
                spoken(&**factor)
            ),
            None => text!(
                "These data don't settle {}. Very different values fit about as well, so those shown are arbitrary, and there are no \
                 standard errors. The usual causes are too few people, and a factor whose items share next to nothing.",
                some_of(unsettled.iter().map(|&own| names.described(own).replace('`', "")), 3)
            ),
        };
        Some(Caution { code: "not_converged", text })
    }

    pub fn improper(&self, digits: Digits) -> Option<Caution> {
        if let unsettled @ Some(_) = self.unsettled() {
            return unsettled;
        }
        let in_group = |group: usize| {
            let place = self
                .problem
                .data
                .factor
                .as_ref()
                .map_or("this solution".into(), |it| format!("the group {}", it.case(group)));
            Some(text!("In {place}, {}", self.flaw(&self.fit.implied(group), digits)?))
        };
        (0..self.fit.samples.len()).find_map(in_group).map(|text| Caution { code: "impossible_value", text })
    }

    /// A factor points the way of its first item, so one that is reversed turns the whole factor round.
    pub fn reversed(&self) -> Option<Caution> {
        let (names, implied) = (&self.problem.names, self.fit.implied(0));
        let cost =
            if self.problem.data.method.weighted { self.indices().scaling.factor.max(1.0) } else { 1.0 };
        let least = REVERSED.max(CLEARLY_REVERSED / (self.fit.samples[0].n() as f64 / cost).sqrt());
        let sds = implied.covariances.diagonal().map(f64::sqrt);
        let common = implied.common().map_with_location(|i, j, own| own / (sds[i] * sds[j]));
        let mut against: Vec<usize> = vec![];
        for items in &names.model.factors {
            // This is an item's correlation with what the total of its group measures.
            let with_total = |item: usize| items.iter().map(|&other| common[(item, other)]).sum::<f64>();
            let sd = items.iter().map(|&item| with_total(item)).sum::<f64>().sqrt();
            against.extend(Vec::from_iter(
                items.iter().filter(|&&item| with_total(item) < -least * sd && !against.contains(&item)),
            ));
        }
        let columns = names.model.columns();
        let first = if names.model.general == Some(General::Bifactor) { columns.len() - 1 } else { 0 };
        let way = |factor: usize| {
            columns[factor]
                .iter()
                .map(|&item| implied.standardized(Parameter::Loading { item, factor }))
                .sum::<f64>()
        };
        let turned = Vec::from_iter(
            (first..columns.len())
                .filter(|&factor| way(factor) < 0.0)
                .map(|factor| spoken(&*names.factors[factor])),
        );
        let (they, them) = (
            agree(
                against.len(),
                "runs against the other items of its factor",
                "run against the other items of their factors",
            ),
            agree(against.len(), "it", "them"),
        );
        let direction = match turned.len() {
            0 => Prose::default(),
            k => text!(
                " A factor points the way of its first item, so a high score on {} goes with low answers to most of {} items. Bear that in mind when you read {} correlations or means.",
                Prose::listed(turned, "or"),
                agree(k, "its", "their"),
                agree(k, "its", "their")
            ),
        };
        let text = match against.is_empty() {
            true if direction.is_empty() => return None,
            true => text!(
                "A first item runs against the rest of its factor, if only weakly.{direction} Put another item first."
            ),
            false => text!(
                "{} {they}. The fit is the same either way.⟦ Reverse {them} with `scale` before you add up the items.⟧{direction}",
                text!("{} {}", agree(against.len(), "Item", "Items"), self.items(&against)),
            ),
        };
        Some(Caution { code: "reversed_item", text })
    }

    fn few_cases(&self) -> Option<Caution> {
        let Data { samples, factor, .. } = &self.problem.data;
        let (place, n) = samples
            .iter()
            .map(|own| own.n())
            .enumerate()
            .min_by_key(|(_, n)| *n)
            .filter(|(_, n)| *n < STABLE_CASES)?;
        let text = match factor {
            Some(factor) => text!(
                "The group {} has only {}. With so few, the steps can miss real differences, and the CFI moves a good deal by chance.",
                factor.case(place),
                counted(n, "case")
            ),
            None => text!(
                "With only {}, the loadings would change a good deal in a new sample, and good models often seem to fit badly.",
                counted(n, "case")
            ),
        };
        Some(Caution { code: "few_cases", text })
    }

    /// The shape of the answers, if it doesn't suit the method.
    fn shape(&self, digits: Digits) -> Option<Caution> {
        let Data { items, method, .. } = &self.problem.data;
        let (k, n) = (items.columns.len(), items.cases.n());
        let coarse = for_items(k, n, |item| {
            let mut seen = vec![];
            for value in items.columns[item].numbers().iter().filter(|value| !value.is_nan()) {
                seen.extend((!seen.contains(value)).then_some(*value));
                if seen.len() > FEW_ANSWERS {
                    return false;
                }
            }
            true
        });
        // One item of a longer scale often leaves an answer unused.
        let coarse = Vec::from_iter((0..k).filter(|&item| coarse[item]));
        if 2 * coarse.len() >= k {
            let which = if coarse.len() == k {
                "The items have".into()
            } else {
                text!("Items {} have", self.items(&coarse))
            };
            let next = if method.weighted {
                ""
            } else if method.fiml {
                "⟦ Use `ordered=true` in place of `fiml=true`.⟧"
            } else {
                "⟦ Add `ordered=true`.⟧"
            };
            let text = text!(
                "{which} four answers or fewer. Taking such ratings for scores understates the loadings, and can make a good model fit badly \
                 (Rhemtulla, Brosseau-Liard and Savalei, 2012).{}",
                Prose::from(next)
            );
            return Some(Caution { code: "few_categories", text });
        }
        let shapes = for_items(k, n, |item| {
            Shape::of(&Vec::from_iter(
                items.columns[item].numbers().iter().copied().filter(|own| !own.is_nan()),
            ))
        });
        let mut kurtoses = Vec::from_iter(shapes.iter().map(|own| own.kurtosis));
        kurtoses.sort_by(f64::total_cmp);
        // The median leaves one stray value to the caution of its own.
        let kurtosis = kurtoses[(k - 1) / 2];
        (!method.is_scaled() && kurtosis >= LONG_TAILS.max(CLEAR_KURTOSIS * shapes[0].kurtosis_se)).then(|| Caution {
            code: "skewed",
            text: text!(
                "The items have longer tails than a normal distribution (a median kurtosis of {}), so the chi-square is likely to be too large and \
                 the standard errors too small.⟦ Add `robust=true`.⟧",
                digits.measure(kurtosis)
            ),
        })
    }

    /// Those on the data, which hold for every model of them.
    pub fn cautions(&self, page: &mut Page) {
        let (Data { items, method, units, .. }, digits) = (&self.problem.data, page.digits);
        page.caution(self.few_cases());
        if !self.errors().are_known() && self.fit.unsettled.is_empty() {
            let text = "The likelihood has no clear peak at these estimates, so they have no standard errors. Try a simpler model.".into();
            page.caution(Some(Caution { code: "not_converged", text }));
        }
        page.caution(strays(items, &units.sds, digits));
        if !method.ordered {
            page.caution(self.shape(digits));
        }
        if let Some(pair) = self.fit.ordered().find_map(|sample| sample.at_limit.first()) {
            let text = text!(
                "The answers to {} are in perfect order, so their polychoric correlation was held at .999 in size. That can distort the fit. \
                 Merge rare answers, or leave one of the two out.",
                self.items(pair)
            );
            page.caution(Some(Caution { code: "impossible_value", text }));
        }
        match (method.fiml, items.cases.left_out()) {
            (true, _) if items.has_missing() => {
                let gaps: usize = items.columns.iter().map(Cells::missing_count).sum();
                page.note(format!(
                    "Of the answers, {} are missing. The estimates assume that whether an answer is missing depends only on the person's other answers.",
                    digits.percent(gaps as f64 / (items.cases.n() as f64 * items.columns.len() as f64))
                ));
            }
            (false, left_out) if !method.ordered && !method.weighted && 20 * left_out >= items.cases.n() => {
                page.note(text!("⟦`fiml=true` would also use the answers in the incomplete rows.⟧"));
            }
            _ => {}
        }
    }
}
