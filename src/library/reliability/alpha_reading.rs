//! How alpha reads, and how it is worked by hand.

use super::alpha::Alpha;
use super::kuder_richardson::KR20;
use super::kuder_richardson_reading::{by_item, explain_kr20, last_steps};
use super::phrases::{
    NEGATIVE, has_caution, reliability_headline, total_error, true_share, unsettled, verdict,
};
use crate::library::prelude::*;
use crate::stats::alpha::Variances;

/// The least gain in alpha for which dropping an item is worth a mention.
const WORTHWHILE_GAIN: f64 = 0.01;

/// Items whose SDs differ by this factor are on different scales.
const UNEQUAL_SCALES: f64 = 3.0;

impl Alpha {
    /// An item on a small scale lowers alpha however good it is, so leaving it out would be bad advice.
    fn unequal_scales(&self, digits: Digits) -> Option<String> {
        let sds =
            Vec::from_iter((0..self.variances.k).map(|item| self.matrix().covariance(item, item).sqrt()));
        let ((least, most), standardized) = (extremes(&sds)?, self.standardized().ok()?);
        (most >= UNEQUAL_SCALES * least && standardized >= self.value() + 2.0 * WORTHWHILE_GAIN).then(|| {
            format!(
                "The items' SDs run from {} to {}, so the items with large SDs dominate the total. For a total of z \
                 scores, alpha is {}.",
                digits.measure(least),
                digits.measure(most),
                digits.coefficient(standardized)
            )
        })
    }
}

impl Report for Alpha {
    fn report(&self, page: &mut Page) {
        let (alpha, k, digits) = (self.value(), self.variances.k, page.digits);
        let name = self.method.name;
        let shown = reliability_headline(page, self, self.design.as_ref(), k);
        if alpha <= 0.0 {
            page.say(format!(
                "In this sample the {k} items {} on the whole, so their total can't be read as a measure of \
                 anything.",
                if alpha < 0.0 { "run against each other" } else { "are unrelated" }
            ));
            if alpha < 0.0 {
                page.say(NEGATIVE);
            }
        } else if has_caution(page, "reversed_item") {
            page.say(verdict(alpha, &shown, self.rules));
            page.say(unsettled(&format!(", which pulls {name} down")));
        } else if alpha == 1.0 {
            page.say(format!(
                "These {k} items agree perfectly, so each says just what the others say. Check that they \
                 aren't copies of one column."
            ));
        } else {
            page.say(true_share(alpha, &format!("the total of these {k} items"), digits));
            page.say(verdict(alpha, &shown, self.rules));
            page.say(total_error(self.variances, digits));
            let weakest = self.rows().into_iter().filter(|row| row.alpha_without >= alpha + WORTHWHILE_GAIN);
            // The caution on a constant item or a stray column already says what leaving it out would do.
            let is_sound = !has_caution(page, "constant_item") && !has_caution(page, "stray_column");
            if let Some(scales) = self.unequal_scales(digits).filter(|_| is_sound) {
                page.say(scales);
            } else if let Some(row) =
                weakest.max_by(|a, b| a.alpha_without.total_cmp(&b.alpha_without)).filter(|_| is_sound)
            {
                page.say(text!(
                    "Without {}, {name} would be {} in this sample.",
                    spoken(&row.item),
                    shown.format.show(row.alpha_without)
                ));
            }
        }
        if self.has_gaps {
            let (fewest, most) = self.matrix().sizes();
            let sizes =
                if fewest == most { count(most) } else { format!("{} to {}", count(fewest), count(most)) };
            page.note(format!(
                "Each pair of items rests on {sizes} people. The interval counts everyone, so it is \
                 somewhat too narrow."
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        if self.method.function == KR20.function {
            return explain_kr20(self, page);
        }
        let (Variances { k, items, total }, digits) = (self.variances, page.digits);
        let line = |(name, item): (&Arc<str>, &Moments)| {
            (name.to_string(), [item.mean, item.squares, item.variance(Divisor::NMinusOne)])
        };
        let lines = self.items.names.iter().zip(&self.moments).map(line);
        by_item(page, ["mean", "Σ(X − mean)²", "variance"], lines, items);
        let [items, total] = [items, total].map(|x| digits.worked(x));
        let source = if self.has_gaps {
            "the sum of all the items' variances and covariances"
        } else {
            "the variance of people's total scores"
        };
        page.equation("s²_total", [source.into(), total.clone()]);
        let formula = "k / (k − 1) · (1 − Σs²_item / s²_total)".into();
        let filled = format!("{k} / {} × (1 − {items} / {total})", k - 1);
        page.equation("α", [formula, filled].into_iter().chain(last_steps(self.variances, digits)));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let claim = text!(
            "The internal consistency of {}{} was {} = {}",
            apa::scale(self.variances.k, &self.items.label),
            if self.has_gaps { ", with pairwise deletion of missing answers," } else { "" },
            apa::symbol(self.method.name),
            shown.value
        );
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(self.sampling())]))
    }
}

impl Estimator for Alpha {
    fn about(&self) -> About {
        let own = || {
            About::coefficient(self.method.name, "the F distribution (Feldt, 1965)", (f64::NEG_INFINITY, 1.0))
        };
        self.design.as_ref().map_or_else(own, Estimator::about)
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.design.as_ref().map_or_else(|| self.variances.alpha(), Estimator::value)
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        self.design
            .as_ref()
            .map_or_else(|| self.variances.se(self.matrix(), self.sampling.size()), Estimator::se)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match &self.design {
            Some(design) => design.interval(level),
            None => self.variances.interval(self.sampling.size(), level),
        }
    }

    fn method_name(&self) -> &'static str {
        self.design.as_ref().map_or("Feldt", Estimator::method_name)
    }

    fn cautions(&self, page: &mut Page) {
        super::alpha_cautions::cautions(self, page);
    }
}
