//! How a panel's cut score reads, and its picture.

use super::angoff::{AGREEMENT, Angoff};
use super::angoff_ratings::{Layout, Unit};
use crate::library::items::MOST_NAMED;
use crate::library::plots::intervals::MOST_ROWS;
use crate::library::plots::marks::{dots, titled};
use crate::library::prelude::*;
use crate::present::plot::scales::Direction;
use crate::stats::distribution::StudentT;
use crate::stats::slices::without;
use crate::value::show::condition;

/// With fewer judges, their SD says little of how other judges would differ.
const FEW_JUDGES: usize = 5;
/// How seldom chance alone should single out a judge.
const RARE: f64 = 0.01;

impl Angoff {
    fn judge(&self, place: usize) -> Prose {
        let name = self.ratings.judge(place);
        if self.ratings.layout == Layout::Rows { text!("the judge in {name}") } else { spoken(&*name) }
    }

    /// The judge whose cut score is furthest from the rest, if the test of Grubbs (1969) sets it apart.
    fn outlier(&self, digits: Digits) -> Option<Caution> {
        let (n, distance) =
            (self.cuts.len() as f64, |place: &usize| (self.cuts[*place] - self.value()).abs());
        let place =
            (0..self.cuts.len()).max_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| n > 3.0)?;
        let others = Moments::of(&without(&self.cuts, place));
        let t = (self.cuts[place] - others.mean).abs()
            / (others.variance(Divisor::NMinusOne) * n / (n - 1.0)).sqrt();
        let is_apart = t > StudentT { df: n - 2.0 }.upper_quantile(RARE / (2.0 * n));
        (is_apart && (others.mean - self.value()).abs() >= 0.005 * self.value()).then(|| Caution {
            code: "influential_point",
            text: text!(
                "The cut score of {} is {}, far from the other judges'. Without it the panel's would be {}, not {}. Check how those ratings \
                 were typed, and that the judge understood the task.",
                self.judge(place),
                digits.measure(self.cuts[place]),
                digits.measure(others.mean),
                digits.measure(self.value())
            ),
        })
    }

    fn reversed(&self) -> Option<Caution> {
        let (df, judges) = (self.ratings.k() as f64 - 2.0, self.judges());
        let is_against = |r: f64| {
            df > 1.0 && r * (df / (1.0 - r * r)).sqrt() < StudentT { df }.quantile(RARE / judges.len() as f64)
        };
        let against = Vec::from_iter((0..judges.len()).filter(|&place| is_against(judges[place].r)));
        (!against.is_empty()).then(|| Caution {
            code: "reversed_judge",
            text: text!(
                "The ratings of {} are high where the others' are low. Check that they are the chance of a right answer, and not the item's difficulty.",
                Prose::some_of(against.iter().map(|&place| self.judge(place)), MOST_NAMED)
            ),
        })
    }

    pub fn check(&self, page: &mut Page) {
        let few = (self.cuts.len() < FEW_JUDGES).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {}, both the cut score and its standard error depend heavily on who was asked. Panels usually have 10 or more.",
                counted(self.cuts.len(), "judge")
            ),
        });
        page.caution([few, self.outlier(page.digits), self.reversed()].into_iter().flatten());
    }

    /// The intraclass correlation and its interval as they are printed, unless it is undefined.
    fn agreement(&self, digits: Digits) -> Option<(String, Option<[String; 2]>)> {
        let (icc, (low, high)) =
            (self.two_way.icc(AGREEMENT), self.two_way.interval(AGREEMENT, self.sampling.level));
        let ends =
            (low.is_finite() && high.is_finite()).then(|| [low, high].map(|end| digits.coefficient(end)));
        icc.is_finite().then(|| (digits.coefficient(icc), ends))
    }

    fn read(&self, shown: &Shown, page: &mut Page) {
        let (digits, k) = (page.digits, self.ratings.k());
        let out_of = match self.ratings.unit {
            Unit::Points => format!("points on the {}", counted(k, "item")),
            _ => format!("out of {} ({})", count(k), digits.percent(self.value() / k as f64)),
        };
        page.say(format!(
            "The judges expect a borderline candidate to score {} {out_of}, so the lowest whole score that reaches the cut is {}.",
            shown.value,
            exact(shown.format.as_printed(self.value()).ceil())
        ));
        let (low, high) = extremes(&self.cuts).unwrap_or_default();
        page.say(match low == high {
            true => "Every judge's ratings add up to the same cut score, so the panel shows no sampling error.".into(),
            false => format!(
                "Their own cut scores run from {} to {}, and the mean of all such judges is likely to lie between {} and {}.",
                digits.measure(low),
                digits.measure(high),
                shown.low,
                shown.high
            ),
        });
        let Some((icc, ends)) = self.agreement(digits) else { return };
        let ends = ends.map(|[low, high]| format!(" ({} CI {low} to {high})", shown.level));
        let (value, format) = (self.two_way.icc(AGREEMENT), digits.coefficients());
        page.say(format!(
            "The intraclass correlation of their ratings is {icc}{}. So their agreement on single items is {}{}.",
            ends.unwrap_or_default(),
            self.rules.cited(value, format),
            self.rules.reach(value, self.two_way.interval(AGREEMENT, self.sampling.level), format)
        ));
    }
}

impl Report for Angoff {
    fn report(&self, page: &mut Page) {
        let (shown, digits, judges) = (Shown::of(self, page.digits), page.digits, self.judges());
        let figures = [
            format!("cut score = {}", shown.value),
            shown.ci(),
            format!("SE = {}", shown.format.show(self.se())),
            format!("{}, {}", counted(judges.len(), "judge"), counted(self.ratings.k(), "item")),
        ];
        page.figures(
            figures.into_iter().map(Prose::from).chain([condition(self.ratings.table.cases.rows())]),
        );
        let mut grid = Grid::labelled(["judge", "cut", "r with the others"]);
        for row in judges.iter().take(MOST_ROWS) {
            let r = if row.r.is_nan() { String::new() } else { digits.coefficients().in_table(row.r) };
            grid.row([clipped(&row.judge, 24), shown.format.in_table(row.cut), r]);
        }
        page.grid(grid);
        self.read(&shown, page);
        self.check(page);
        page.method("The cut score was the mean of the judges' summed ratings (Angoff, 1971).");
        let unit = match self.ratings.unit {
            Unit::Proportion => "proportions",
            Unit::Percent => "percentages",
            Unit::Points => "points",
        };
        page.note(format!(
            "The judges are the {} of the table, and their ratings are read as {unit}.",
            self.ratings.layout.word()
        ));
        if judges.len() > MOST_ROWS {
            page.note(text!("These are the first {MOST_ROWS} judges⟦, and `.judges` has them all⟧."));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (digits, n) = (page.digits, self.cuts.len());
        let terms =
            (n <= 12).then(|| Vec::from_iter(self.cuts.iter().map(|&cut| digits.worked(cut))).join(" + "));
        let steps = [
            Some("Σ(each judge's sum of ratings) / judges".into()),
            terms.map(|terms| format!("({terms}) / {n}")),
            Some(format!("{} / {n}", digits.worked(self.cuts.iter().sum()))),
            Some(digits.worked(self.value())),
        ];
        page.equation("cut", steps.into_iter().flatten());
        self.explain_se(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let claim = text!(
            "By the Angoff method, {} set a cut score of {} on the {} (⟨SE⟩ = {})",
            counted(self.cuts.len(), "judge"),
            shown.value,
            counted(self.ratings.k(), "item"),
            shown.format.show(self.se())
        );
        let agreement = self.agreement(digits).map(|(icc, ends)| {
            let ends = ends.map(|[low, high]| format!(", {} CI [{low}, {high}]", shown.level));
            text!(
                "and their absolute agreement on the items was ICC(2,1) = {icc}{}",
                ends.unwrap_or_default()
            )
        });
        Some(apa::sentence(claim, [apa::ci(&shown), agreement.unwrap_or_default()]))
    }
}

impl Pictured for Angoff {
    fn plot(&self) -> Result<Plot, Fault> {
        let cuts = &self.cuts[..self.cuts.len().min(MOST_ROWS)];
        let names = (0..cuts.len()).map(|place| clipped(&self.ratings.judge(place), 24)).collect();
        let band = Mark::Stripe(Direction::X, self.interval(self.sampling.level).into());
        let panel = Panel::new(Axis::numbers("cut score"), Axis::categories("", names))
            .with(band, Ink::Shade(0, 70))
            .with(Mark::Vertical(self.value()), Ink::Guide)
            .with(dots(cuts.iter().enumerate().map(|(place, &cut)| [cut, place as f64])), Ink::Series(0));
        let reading = format!(
            "Each point is one judge's cut score. The upright line is their mean, and the band is its {} interval.",
            level_percent(self.sampling.level)
        );
        let some =
            (cuts.len() < self.cuts.len()).then(|| format!("Only the first {MOST_ROWS} judges are drawn."));
        let title = titled("Angoff cut scores", &self.ratings.table);
        Ok(Plot::single(title, caption(texts![reading, some.unwrap_or_default()]), panel))
    }
}
