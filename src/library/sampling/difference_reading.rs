//! How the difference between two estimates reads, and how it is worked by hand.

use super::difference::{Difference, Test};
use crate::library::prelude::*;
use crate::library::significance::{disagreement, significance};
use crate::stats::distribution::PROBABLE_ERROR;

impl Difference {
    /// The error that is shown, with its size in standard errors. Surveys report the standard error itself.
    fn unit(&self) -> (&'static str, f64) {
        if self.is_of_survey() { ("SE", 1.0) } else { ("P.E.", PROBABLE_ERROR) }
    }

    fn is_of_survey(&self) -> bool {
        self.both().iter().any(|it| it.under_design().is_some())
    }

    fn parts(&self, digits: Digits) -> Grid {
        let [a, b] = self.both();
        let has_n = self.both().iter().any(|it| it.sampling().n.is_some());
        let mut grid = Grid::labelled(["", "value", self.unit().0].into_iter().chain(has_n.then_some("n")));
        let format = digits.format(self.notation(), a.se().min(b.se()) / 10.0);
        for it in self.both() {
            let figures = [it.value(), self.unit().1 * it.se()].map(|x| format.show(x));
            grid.row([clipped(&it.label, 50)].into_iter().chain(figures).chain(it.sampling().n.map(count)));
        }
        grid
    }

    /// `Welch's ⟨t⟩(8) = 2.21`.
    fn statistic(&self, test: &Test, digits: Digits) -> Prose {
        let name = test.df.map_or("⟨z⟩".into(), |df| {
            text!("{} ⟨t⟩({})", if self.r == 0.0 { "Welch's" } else { "paired" }, degrees(df, digits))
        });
        text!("{name} = {}", digits.measure(test.ratio))
    }

    fn verdict(&self, p: f64, shown: &Shown) -> String {
        let level = self.sampling().level;
        let rest = match disagreement(p, level, shown.interval) {
            _ if !shown.has_interval() => {
                "One of the two has no interval, so the difference has none.".into()
            }
            Some(doubt) => doubt,
            None => capitalized(&range_of(shown)) + ".",
        };
        let doubt =
            if apa::is_significant(p, level) { "" } else { ", which doesn't show that there is none" };
        format!("The difference is {}{doubt}. {rest}", significance(p, level))
    }
}

fn range_of(Shown { low, high, level, .. }: &Shown) -> String {
    format!(
        "if the samples are random, the populations' difference lies between {low} and {high}, with {level} confidence"
    )
}

impl Report for Difference {
    fn report(&self, page: &mut Page) {
        let (digits, test, misfit) = (page.digits, self.test(), self.misfit());
        let figures = test.as_ref().ok().filter(|_| misfit.is_none()).map(|test| {
            [
                format!(
                    "critical ratio = {} P.E.",
                    digits.measure(self.value() / self.se() / PROBABLE_ERROR)
                ),
                self.statistic(test, digits).to_string(),
                digits.p(test.p),
            ]
        });
        let shown =
            estimate_headline(page, self, figures.into_iter().flatten().skip(self.is_of_survey().into()));
        page.grid(self.parts(digits));
        let size = shown.format.show(self.value().abs());
        page.say(match self.value() {
            0.0 => "The two are equal.".into(),
            gap => {
                format!("The first is {size} {} than the second.", if gap > 0.0 { "higher" } else { "lower" })
            }
        });
        let failed = self.failed_error();
        let test = match (test, misfit) {
            (_, Some(misfit)) => {
                return page.say(misfit.reason + " Don't rely on the interval of this difference.");
            }
            (test, _) if shown.has_interval() && failed.is_some() => {
                let cause = failed.unwrap_or_default();
                page.say(test.map_or_else(
                    |fault| fault.message,
                    |_| format!("The critical ratio and p are a poor guide, because {cause}."),
                ));
                return page.say(format!("Rely on the interval: {}.", range_of(&shown)));
            }
            (Err(fault), _) => return page.say(fault.message),
            (Ok(test), None) => test,
        };
        let source = match self.r {
            0.0 => "If they come from separate groups".into(),
            r => format!("If they correlate {}", digits.coefficient(r)),
        };
        let (symbol, size) = self.unit();
        let error = error_format(self, self.se(), digits).show(size * self.se());
        page.say(format!("{source}, the {symbol} of the difference is {error}."));
        page.say(self.verdict(test.p, &shown));
        // Student's t already allows for few cases.
        if self.means.is_none() {
            self.odds_cautions(page);
        }
    }

    fn explain(&self, page: &mut Page) {
        let (digits, pe) = (page.digits, PROBABLE_ERROR * self.se());
        let [a, gap, se, shown_pe, ratio] =
            [self.both()[0].value(), self.value(), self.se(), pe, self.value() / pe]
                .map(|x| digits.worked(x));
        page.equation(
            "difference",
            [format!("{a} − {}", digits.operand(self.both()[1].value())), gap.clone()],
        );
        if let [Some(first), Some(second)] = self.given_pes() {
            self.explain_error("P.E.", [first, second], page);
        } else {
            self.explain_se(page);
            page.equation("P.E.", ["0.6745 × SE".into(), format!("0.6745 × {se}"), shown_pe.clone()]);
        }
        page.equation("critical ratio", ["difference / P.E.".into(), format!("{gap} / {shown_pe}"), ratio]);
        if let Some(test) = self.means {
            let [se, t, df] = [test.se, test.t(), test.df].map(|x| digits.worked(x));
            page.equation(
                "t",
                ["difference / SE".into(), format!("{gap} / {se}"), format!("{t}, on {df} df")],
            );
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let [first, second] = self.both().map(|it| shown.format.show(it.value()));
        // Where a standard error fails, the reading goes by the interval alone.
        let test = self.test().ok().filter(|_| self.failed_error().is_none());
        let test = test
            .map(|test| [self.statistic(&test, digits), apa::p_at(digits, test.p, self.sampling().level)]);
        let claim = format!(
            "The difference between the first estimate ({first}) and the second ({second}) was {}",
            shown.value
        );
        self.misfit()
            .is_none()
            .then(|| apa::sentence(claim, [apa::ci(&shown)].into_iter().chain(test.into_iter().flatten())))
    }
}
