//! How omega reads, what it cautions on, and how it follows from the loadings.

use super::factorable::{
    REASONABLE_RMSEA, SALIENT, heywood, improper, maybe_unrelated, named, remedy, shows_factors, worst_pair,
};
use super::omega::{OMEGA, Omega};
use crate::library::prelude::*;
use crate::library::reliability::alpha_cautions;
use crate::stats::proportion::logit_interval;

use crate::library::reliability::phrases::{
    has_caution, reliability_headline, true_share, unsettled, verdict,
};
use crate::library::reliability::suggestion::{same_rows, source};

/// Omega and alpha tell the same story if they are closer than this.
const NOTABLE_GAP: f64 = 0.02;
/// A misfit is clear below this p, and material if a correlation is missed by this much.
const CLEAR_P: f64 = 0.005;
const MATERIAL_MISS: f64 = 0.1;
/// Below this alpha of their best-weighted total, items share too little to point any way.
const FAINT: f64 = 0.35;
const MOST_WORKED: usize = 30;

pub fn cautions(omega: &Omega, page: &mut Page) {
    let items = &omega.alpha.items;
    let mut own = Page::new(page.digits);
    alpha_cautions::cautions(&omega.alpha, &mut own);
    if has_caution(&own, "stray_value") {
        return page.caution(own.cautions);
    }
    if !has_caution(&own, "stray_column") && !has_caution(&own, "multidimensional") {
        own.caution(second_factor(omega, page.digits));
    }
    let has_direction = !is_faint(omega) && maybe_unrelated(&omega.correlations, page.digits).is_none();
    own.cautions.retain(|caution| has_direction || caution.code != "reversed_item");
    page.caution(own.cautions);
    page.caution(heywood(items, &omega.solution, &(remedy(1) + " ⟦`alpha`¦Alpha⟧ needs no such fit.")));
}

/// By Armor's theta, which reversing an item doesn't change.
fn is_faint(omega: &Omega) -> bool {
    let k = omega.correlations.k() as f64;
    k / (k - 1.0) * (1.0 - 1.0 / omega.correlations.eigenvalues[0]) < FAINT
}

/// `(RMSEA = .13): for example, ...`, if one factor clearly misses some correlations.
fn misfit(omega: &Omega, digits: Digits) -> Option<Prose> {
    let test = omega.solution.test;
    let (pair, miss) = worst_pair(&omega.alpha.items, &omega.correlations, &omega.solution, digits)?;
    (test.p() < CLEAR_P && test.rmsea() > REASONABLE_RMSEA && miss >= MATERIAL_MISS)
        .then(|| text!("(RMSEA = {}): for example, {pair}", digits.coefficient(test.rmsea())))
}

fn second_factor(omega: &Omega, digits: Digits) -> Option<Caution> {
    let (items, misfit) = (&omega.alpha.items, misfit(omega, digits)?);
    let advice = match omega.design {
        Some(_) => text!("⟦`factors` shows which items go together.⟧"),
        None => {
            text!("⟦Type `parallel_analysis({}){}` to count the factors.⟧", source(items), same_rows(items))
        }
    };
    shows_factors(&omega.correlations, 2).then(|| Caution {
        code: "multidimensional",
        text: text!(
            "Omega takes the items to measure one thing, but a second factor stands out from chance, and one \
             doesn't fit them {misfit}. {advice}"
        ),
    })
}

impl Omega {
    fn read_loadings(&self, shown: &Shown, page: &mut Page) {
        let (alpha, format) = (shown.format.show(self.alpha.value()), page.digits.coefficients());
        page.say(match shown.format.as_printed(self.value()) - shown.format.as_printed(self.alpha.value()) + 1e-9 {
            NOTABLE_GAP.. => format!(
                "Alpha is lower, at {alpha}, because it assumes that the trait counts equally in every item."
            ),
            gap if gap < -NOTABLE_GAP => format!("Alpha is higher, at {alpha}, which happens when one factor doesn't fit exactly."),
            _ => format!("Alpha is {alpha}, so it matters little which of the two you report."),
        });
        let rows = self.rows();
        let weak: Vec<usize> =
            (0..rows.len()).filter(|&item| format.as_printed(rows[item].loading) < SALIENT).collect();
        if !weak.is_empty() {
            page.say(text!(
                "{} {} {} below {} on the factor, so check what {}.",
                agree(weak.len(), "Item", "Items"),
                named(&self.alpha.items, &weak),
                agree(weak.len(), "loads", "load"),
                format.show(SALIENT),
                agree(weak.len(), "it asks", "they ask"),
            ));
        }
    }
}

impl Report for Omega {
    fn report(&self, page: &mut Page) {
        let (k, digits) = (self.correlations.k(), page.digits);
        let shown = reliability_headline(page, self, self.design.as_ref(), k);
        let alpha = shown.format.show(self.alpha.value());
        let is_unsound = ["multidimensional", "impossible_value"].iter().any(|code| has_caution(page, code));
        if let Some(unrelated) = maybe_unrelated(&self.correlations, digits) {
            page.say(format!("{unrelated} Omega then means little. Alpha is {alpha}."));
        } else if has_caution(page, "stray_value") {
            page.say(
                "One item has a value far from its others, so check that value before you rely on omega.",
            );
        } else if is_faint(self) {
            page.say(format!("These items have too little in common to make a reliable total, even if some were reversed. Alpha is {alpha}."));
        } else if is_unsound {
            page.say(format!(
                "Omega is a reliability only if one factor describes the items, and here that is in doubt. \
                 Alpha is {alpha}."
            ));
        } else if has_caution(page, "reversed_item") {
            page.say(verdict(self.value(), &shown, self.alpha.rules));
            page.say(unsettled(", which pulls omega down"));
        } else {
            page.say(true_share(self.value(), &format!("the total of these {k} items"), digits));
            page.say(verdict(self.value(), &shown, self.alpha.rules));
            self.read_loadings(&shown, page);
            if let Some(misfit) = misfit(self, digits).filter(|_| !has_caution(page, "stray_column")) {
                page.note(text!("No second factor stands out from chance, but one factor fits poorly {misfit}. Items that overlap can make omega somewhat too high."));
            }
        }
    }

    fn explain(&self, page: &mut Page) {
        let (rows, digits, parts) = (self.rows(), page.digits, self.parts);
        let mut grid = Grid::labelled(["item", "loading λ", "error variance ψ"]);
        for row in rows.iter().take(MOST_WORKED) {
            grid.row([
                clipped(&row.item, 24),
                digits.worked(row.raw_loading),
                digits.worked(row.error_variance),
            ]);
        }
        if rows.len() > MOST_WORKED {
            grid.row([format!("{} more", rows.len() - MOST_WORKED)]);
        }
        let square = parts.loadings * parts.loadings;
        let [sum, error, top, bottom, value] =
            [parts.loadings.abs(), parts.error, square, square + parts.error, self.value()]
                .map(|x| digits.worked(x));
        grid.row(["sum", &sum, &error]);
        page.grid(grid);
        let filled = format!("{sum}² / ({sum}² + {error})");
        page.equation("ω", ["(Σλ)² / ((Σλ)² + Σψ)".into(), filled, format!("{top} / {bottom}"), value]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let claim = format!(
            "The reliability of the total of the {} items was ω = {}",
            self.correlations.k(),
            shown.value
        );
        let sentence = apa::sentence(claim, [apa::ci(&shown), apa::n(self.sampling())]);
        Some(sentence + &improper(&self.alpha.items, &self.solution))
    }
}

impl Estimator for Omega {
    fn about(&self) -> About {
        let method = "the delta method, on the logit scale (Kelley and Pornprasertmanit, 2016)";
        self.design
            .as_ref()
            .map_or_else(|| About::coefficient(OMEGA.name, method, (0.0, 1.0)), Estimator::about)
    }

    fn sampling(&self) -> &Sampling {
        self.alpha.sampling()
    }

    fn value(&self) -> f64 {
        self.design.as_ref().map_or_else(|| self.parts.omega(), Estimator::value)
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.alpha.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        let own = || self.parts.se(&self.correlations, &self.solution);
        *self.se.get_or_init(|| self.design.as_ref().map_or_else(own, Estimator::se))
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match &self.design {
            Some(design) => design.interval(level),
            None => logit_interval(self.value(), self.se(), level),
        }
    }

    fn method_name(&self) -> &'static str {
        self.design.as_ref().map_or("delta method, logit", Estimator::method_name)
    }

    fn cautions(&self, page: &mut Page) {
        cautions(self, page);
    }
}
