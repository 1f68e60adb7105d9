//! How alpha reads, and how it is worked by hand.

use super::alpha::Alpha;
use crate::library::prelude::*;
use crate::stats::alpha::Variances;

/// The least gain in alpha for which dropping an item is worth a mention.
const WORTHWHILE_GAIN: f64 = 0.01;

/// `That is enough for research on groups (Nunnally, 1978), though ...`.
fn verdict(value: f64, shown: &Shown, rules: &Rule) -> String {
    let [own, low, high] =
        [value, shown.interval.0, shown.interval.1].map(|value| rules.grade(value, shown.format));
    let reach = match (low == own, high == own) {
        (true, true) => ", and so is the whole interval".into(),
        (false, true) => format!(
            ", though the interval's lower end is {}{low}",
            if low.starts_with("too") { "" } else { "only " }
        ),
        (true, false) => format!(", though the interval's upper end is {high}"),
        (false, false) => format!(". The interval's lower end is {low}, and its upper end is {high}"),
    };
    format!("That is {own} ({}){reach}.", rules.source)
}

impl Report for Alpha {
    fn report(&self, page: &mut Page) {
        let (alpha, k, digits) = (self.value(), self.variances.k, page.digits);
        let shown = estimate_headline(page, self, [counted(k, "item")]);
        if alpha <= 0.0 {
            page.say(format!(
                "In this sample the {k} items {} on the whole, so their total can't be read as a measure of \
                 anything.",
                if alpha < 0.0 { "run against each other" } else { "are unrelated" }
            ));
            if alpha < 0.0 {
                page.say(
                    "A reliability can't be negative: the usual cause is an item that is scored the wrong \
                     way round.",
                );
            }
        } else if page.cautions.iter().any(|caution| caution.code == "reversed_item") {
            page.say(verdict(alpha, &shown, self.rules));
            page.say(
                "But not all the items point the same way, which pulls alpha down. Settle that before you \
                 use the total.",
            );
        } else if alpha == 1.0 {
            page.say(format!(
                "These {k} items agree perfectly, so each says just what the others say. Check that they \
                 aren't copies of one column."
            ));
        } else {
            let [sem, sd] = [self.variances.sem(), self.variances.total.sqrt()].map(|x| digits.measure(x));
            page.say(format!(
                "By this estimate, {} of the variance in the total of these {k} items is true-score \
                 variance.",
                digits.percent(alpha)
            ));
            page.say(verdict(alpha, &shown, self.rules));
            page.say(format!(
                "One person's total has a standard error of measurement of {sem}, beside an SD of {sd}."
            ));
            let weakest = self.rows().into_iter().filter(|row| row.alpha_without >= alpha + WORTHWHILE_GAIN);
            // The caution on a constant item already says what leaving it out would do.
            let is_sound = page.cautions.iter().all(|caution| caution.code != "constant_item");
            if let Some(row) =
                weakest.max_by(|a, b| a.alpha_without.total_cmp(&b.alpha_without)).filter(|_| is_sound)
            {
                page.say(format!(
                    "Without {}, alpha would be {} in this sample.",
                    row.item,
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
        let (Variances { k, items, total }, digits) = (self.variances, page.digits);
        let shown = if k <= 30 { k } else { 6 };
        let mut grid = Grid::labelled(["item", "mean", "Σ(X − mean)²", "variance"]);
        for (name, item) in self.items.names.iter().zip(&self.moments).take(shown) {
            let figures =
                [item.mean, item.squares, item.variance(Divisor::NMinusOne)].map(|x| digits.worked(x));
            grid.row([clipped(name, 24)].into_iter().chain(figures));
        }
        if shown < k {
            grid.row([format!("{} more", count(k - shown))]);
        }
        let [factor, share, items, total, alpha] =
            [k as f64 / (k as f64 - 1.0), items / total, items, total, self.value()]
                .map(|x| digits.worked(x));
        grid.row(["sum", "", "", &items]);
        page.grid(grid);
        let source = if self.has_gaps {
            "the sum of all the items' variances and covariances"
        } else {
            "the variance of people's total scores"
        };
        page.equation("s²_total", [source.into(), total.clone()]);
        let filled = format!("{k} / {} × (1 − {items} / {total})", k - 1);
        page.equation(
            "α",
            [
                "k / (k − 1) · (1 − Σs²_item / s²_total)".into(),
                filled,
                format!("{factor} × (1 − {share})"),
                alpha,
            ],
        );
    }
}
