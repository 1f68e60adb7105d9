//! The sample at which an interval is as narrow as was asked.

use super::sample_size::too_many;
use super::study::cases;
use crate::library::prelude::*;
use crate::stats::power::precision::Expected;

#[derive(Clone, Copy)]
pub struct SizeForWidth {
    pub expected: Expected,
    pub wanted: f64,
    pub level: f64,
    pub n: usize,
}

result! {
    /// The sample at which an interval has the width that was asked for.
    #[pictured]
    SizeForWidth(it) {
        /// The number of cases, in each group if there are two.
        value["n", "size"]: Count = it.n,
        /// The number of cases in all groups together.
        total: Number = it.total(),
        /// The width of the interval at that size, if the sample shows the expected figures.
        width: Number = it.expected.width(it.n, it.level),
    }
}

impl SizeForWidth {
    pub fn new(expected: Expected, wanted: f64, level: f64) -> Result<Self, Fault> {
        let n = expected
            .size(wanted, level)
            .ok_or_else(|| too_many("so narrow an interval", "Allow a larger `width`."))?;
        Ok(Self { expected, wanted, level, n })
    }

    fn total(&self) -> f64 {
        self.n as f64 * self.expected.groups() as f64
    }

    pub fn unit(&self) -> &'static str {
        if self.expected.groups() == 1 { "cases" } else { "cases in each group" }
    }

    pub fn sample(&self, n: usize) -> String {
        format!("{} {}", count(n), self.unit())
    }

    pub fn notation(&self) -> Notation {
        match self.expected {
            Expected::Mean { .. } | Expected::Difference { .. } | Expected::D(_) => Notation::Plain,
            _ => Notation::Coefficient,
        }
    }

    pub fn format(&self, digits: Digits) -> Format {
        digits.format(self.notation(), self.wanted / 10.0)
    }

    /// What is estimated, and what the sample is expected to show.
    pub fn subject(&self, digits: Digits) -> [Prose; 2] {
        let with_sd = |sd: f64| text!("an ⟨SD⟩ of {}", digits.given(sd));
        let shown = |value: f64| self.format(digits).show(value);
        match self.expected {
            Expected::Mean { sd } => texts!["the mean", with_sd(sd)],
            Expected::Difference { sd } => texts!["the difference between the means", with_sd(sd)],
            Expected::D(d) => [text!("⟨d⟩"), text!("⟨d⟩ = {}", shown(d))],
            Expected::Correlation(r) => texts!["the correlation", text!("⟨r⟩ = {}", shown(r))],
            Expected::Proportion(share) => {
                texts!["the proportion", text!("a proportion of {}", shown(share))]
            }
            Expected::Alpha { alpha, items } => {
                texts![
                    "Cronbach's alpha",
                    text!("an alpha of {} for {}", shown(alpha), counted(items, "item"))
                ]
            }
            Expected::Icc { icc, raters } => texts![
                "the intraclass correlation",
                text!("an ICC of {} with {} of each case", shown(icc), counted(raters, "rating"))
            ],
        }
    }

    /// What would make the interval wider than planned.
    fn risk(&self) -> &'static str {
        match self.expected {
            Expected::Mean { .. } | Expected::Difference { .. } => "A larger SD would make it wider.",
            Expected::D(_) => "A d further from 0 would make it a little wider.",
            Expected::Correlation(0.0) => "No other correlation gives a wider interval.",
            Expected::Correlation(_) => "A correlation nearer to 0 would make it wider.",
            Expected::Proportion(0.5) => "No other proportion gives a wider interval.",
            Expected::Proportion(_) => "A proportion nearer to .50 would make it wider.",
            Expected::Alpha { .. } => "A lower alpha would make it wider.",
            Expected::Icc { .. } => {
                "The width depends on the ICC, so try other likely values too. If the same few raters rate every case \
                 and differ in level, the interval of absolute agreement can be much wider."
            }
        }
    }
}

impl Report for SizeForWidth {
    fn report(&self, page: &mut Page) {
        let (Self { expected, wanted, level, n }, format) = (*self, self.format(page.digits));
        let ([estimate, figures], (low, high)) = (self.subject(page.digits), expected.interval(n, level));
        let sizes = match expected.groups() {
            1 => [format!("n = {}", count(n)), String::new()],
            _ => [format!("n = {} in each group", count(n)), format!("{} in all", cases(self.total()))],
        };
        let percent = level_percent(level);
        page.figures(
            sizes.into_iter().chain([format!("width of the {percent} CI = {}", format.show(high - low))]),
        );
        let reach = match expected {
            Expected::Mean { .. } | Expected::Difference { .. } => {
                format!("reach {} to either side", format.show(high))
            }
            _ => format!("run from {} to {}", format.show(low), format.show(high)),
        };
        page.say(text!(
            "If the sample shows {figures}, it takes {} for the {percent} interval of {estimate} to be no wider than \
             {}. It would then {reach}.",
            self.sample(n),
            format.show(wanted)
        ));
        page.say(self.risk());
        if let Some(more) = expected.size(wanted / 2.0, level).filter(|&more| more > n) {
            page.say(format!("Half the width takes {}.", self.sample(more)));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (Self { expected, wanted, level, n }, digits) = (*self, page.digits);
        let z = Normal.critical(level);
        let by_hand = match expected {
            Expected::Mean { sd } => Some(("SD²", format!("{}²", digits.worked(sd)), sd * sd)),
            Expected::Difference { sd } => {
                Some(("2·SD²", format!("2 × {}²", digits.worked(sd)), 2.0 * sd * sd))
            }
            Expected::Proportion(p) => Some((
                "p·(1 − p)",
                format!("{} × {}", digits.worked(p), digits.worked(1.0 - p)),
                p * (1.0 - p),
            )),
            _ => None,
        };
        if let Some((formula, filled, variance)) = by_hand {
            let steps = [
                format!("{formula}·(2·z / width)²"),
                format!("{filled} × (2 × {} / {})²", digits.worked(z), digits.worked(wanted)),
                digits.worked(variance * (2.0 * z / wanted).powi(2)),
            ];
            page.equation("approximate n", steps);
        }
        let mut grid = Grid::numbers([self.unit(), "width"]);
        for n in (n - 1).max(expected.fewest())..=n {
            grid.row([count(n), digits.plain(expected.width(n, level))]);
        }
        page.grid(grid);
        page.equation("n", [format!("the smallest with a width of at most {}", exact(wanted)), count(n)]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let [estimate, figures] = self.subject(digits);
        Some(text!(
            "Assuming {figures}, {} are needed for the {} confidence interval of {estimate} to be no wider than {}.",
            self.sample(self.n),
            level_percent(self.level),
            self.format(digits).show(self.wanted)
        ))
    }
}
