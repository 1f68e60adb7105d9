//! How limits of agreement read, how they are worked by hand, and Bland and Altman's plot.

use super::limits::{LimitMethod, LimitsOfAgreement};
use crate::library::plots::scatter::{cloud, cloud_reading};
use crate::library::prelude::*;
use crate::library::working::{by_case, deviation, mean_step};
use crate::present::plot::scales::Direction;

impl LimitsOfAgreement {
    fn format(&self, digits: Digits) -> Format {
        digits.format(Notation::Plain, self.limits.se(0.0))
    }

    /// The bias, the lower limit and the upper limit, in one format.
    fn shown(&self, digits: Digits) -> [Shown; 3] {
        let (format, level) = (self.format(digits), self.sampling.level);
        [0.0, -1.0, 1.0].map(|side| {
            let interval = self.line(side).interval(level);
            let [value, low, high] = [self.limits.at(side), interval.0, interval.1].map(|x| format.show(x));
            Shown { format, interval, value, low, high, level: level_percent(level) }
        })
    }

    fn on_average(&self, bias: &Shown) -> Prose {
        let [a, b] = [&self.a, &self.b].map(|scores| spoken(&scores.label));
        if self.limits.bias == 0.0 {
            return text!("The means of {a} and {b} are equal.");
        }
        let doubt = if bias.interval.0 <= 0.0 && bias.interval.1 >= 0.0 {
            ", though the interval of that bias includes 0"
        } else {
            ""
        };
        let way = if self.limits.bias > 0.0 { "higher" } else { "lower" };
        text!("On average, {a} is {} {way} than {b}{doubt}.", bias.format.show(self.limits.bias.abs()))
    }

    fn verdict(&self, lower: &Shown, upper: &Shown, digits: Digits) -> Prose {
        let furthest = self.limits.bias.abs() + self.limits.z * self.limits.sd;
        let Some(tolerance) = self.tolerance else {
            return text!(
                "One can stand in for the other only if a difference of {} wouldn't matter in practice.",
                lower.format.show(furthest)
            );
        };
        let allowed = digits.given(tolerance);
        match (furthest <= tolerance, (-lower.interval.0).max(upper.interval.1) <= tolerance) {
            (_, true) => text!(
                "Both limits and their intervals lie within your tolerance of ±{allowed}, so the two agree well enough."
            ),
            (true, _) => text!(
                "Both limits lie within your tolerance of ±{allowed}, but an interval reaches beyond it, so more cases are needed to be sure."
            ),
            _ => text!(
                "The limits reach beyond your tolerance of ±{allowed}, so these data don't show that the two agree well enough."
            ),
        }
    }
}

impl Report for LimitsOfAgreement {
    fn report(&self, page: &mut Page) {
        let (digits, share) = (page.digits, level_percent(self.share));
        let [bias, lower, upper] = self.shown(digits);
        let figures = [
            format!("{share} limits of agreement = {} to {}", lower.value, upper.value),
            format!("SD of differences = {}", bias.format.show(self.limits.sd)),
        ];
        headline(page, figures, &self.a.cases);
        if self.limits.sd == 0.0 {
            page.caution(self.few_cases());
            return page.say(text!(
                "In every case, {} is {}, so the limits have no width.",
                self.pair(),
                bias.value
            ));
        }
        let method = if self.method == LimitMethod::Mover { "MOVER" } else { "t" };
        let mut grid =
            Grid::labelled(["".into(), "value".into(), format!("{} CI", bias.level), "method".into()])
                .left(3);
        for (name, shown, method) in
            [("bias", &bias, "t"), ("lower limit", &lower, method), ("upper limit", &upper, method)]
        {
            grid.row([name, &shown.value, &format!("{} to {}", shown.low, shown.high), method]);
        }
        page.grid(grid);
        page.say(self.on_average(&bias));
        page.say(text!(
            "For about {share} of cases, {} is expected to lie between {} and {}.",
            self.pair(),
            lower.value,
            upper.value
        ));
        page.say(self.verdict(&lower, &upper, digits));
        self.cautions(page);
    }

    fn explain(&self, page: &mut Page) {
        let (limits, n, digits) = (self.limits, self.a.len(), page.digits);
        let squares = limits.sd * limits.sd * (n as f64 - 1.0);
        mean_step(page, "M_d", "d", limits.bias, n);
        let line = |case: usize| {
            let difference = self.differences[case];
            [self.a[case], self.b[case], difference, deviation(difference, limits.bias).powi(2)]
        };
        let headers = [&clipped(&self.a.label, 16), &clipped(&self.b.label, 16), "d", "(d − M_d)²"];
        by_case(page, &self.a, headers, line, [limits.bias * n as f64, squares]);
        let [squares, sd, bias, z, lower, upper] =
            [squares, limits.sd, limits.bias, limits.z, limits.at(-1.0), limits.at(1.0)]
                .map(|x| digits.worked(x));
        page.equation(
            "SD_d",
            ["√(Σ(d − M_d)² / (n − 1))".into(), format!("√({squares} / {})", n - 1), sd.clone()],
        );
        page.equation(
            "limits",
            ["M_d ± z·SD_d".into(), format!("{bias} ± {z} × {sd}"), format!("{lower} to {upper}")],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let [bias, lower, upper] = self.shown(digits);
        Some(text!(
            "The mean difference ({}) was {}, {}, and the {} limits of agreement were {}, {}, and {}, {}, {}.",
            self.pair(),
            bias.value,
            apa::ci(&bias),
            level_percent(self.share),
            lower.value,
            apa::ci(&lower),
            upper.value,
            apa::ci(&upper),
            apa::n(&self.sampling)
        ))
    }
}

impl Pictured for LimitsOfAgreement {
    fn plot(&self) -> Result<Plot, Fault> {
        let ([bias, lower, upper], [a, b]) = (self.shown(Digits::default()), [&self.a.label, &self.b.label]);
        let margin = self.limits.sd / 2.0;
        let up = Axis::numbers(format!("{a} minus {b}")).including([
            0.0,
            lower.interval.0 - margin,
            upper.interval.1 + margin,
        ]);
        let mut panel = Panel::new(Axis::numbers(format!("mean of {a} and {b}")), up);
        let limits = format!("limits: {} and {}", lower.value, upper.value);
        for (side, Shown { interval: (low, high), level, .. }) in [(-1.0, &lower), (1.0, &upper)] {
            panel = panel
                .with_named(
                    format!("{level} CI"),
                    Mark::Stripe(Direction::Y, [*low, *high]),
                    Ink::Shade(1, 60),
                )
                .with_named(&limits, Mark::Horizontal(self.limits.at(side)), Ink::Series(1));
        }
        let cloud = cloud(&self.means(), &self.differences);
        let reading = text!(
            "{} The limits of agreement are expected to hold {} of the differences, if these are alike from left to right.",
            cloud_reading(&cloud),
            level_percent(self.share)
        );
        let panel = panel
            .with_named(format!("bias: {}", bias.value), Mark::Horizontal(self.limits.bias), Ink::Guide)
            .with(cloud, Ink::Series(0));
        let title = format!("Agreement of {a} and {b}");
        Ok(Plot::single(title, caption([reading, cases_shown(&self.a.cases)]), panel).on(&*self.a.cases))
    }
}
