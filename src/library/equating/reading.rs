//! How an equating reads, is worked by hand and is drawn.

use super::equate::Equating;
use super::method::Method;
use super::table::rows_shown;
use crate::library::cautions::missing_rows;
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::present::CasesUsed;
use crate::stats::equating::{Conversion, Counts, Summary};
use crate::value::show::condition;

impl Method {
    fn name(self) -> &'static str {
        match self {
            Self::Equipercentile => "equipercentile",
            Self::Mean => "mean",
            Self::Linear => "linear",
            Self::Tucker => "Tucker",
            Self::Levine => "Levine observed-score",
            Self::ChainedLinear => "chained linear",
            Self::FrequencyEstimation => "frequency estimation",
            Self::ChainedEquipercentile => "chained equipercentile",
        }
    }
}

impl Equating {
    pub fn summaries(&self) -> [Summary; 2] {
        self.work.groups.each_ref().map(Counts::summary)
    }

    /// The place of the new form's lowest score that this share of its group doesn't exceed.
    fn quantile(&self, share: f64) -> usize {
        let mut left = share * self.work.groups[0].n();
        let is_reached = |n: f64| {
            left -= n;
            left <= 0.0
        };
        self.work.groups[0].of_totals().into_iter().position(is_reached).unwrap_or(0)
    }

    /// The places of the scores of the middle 90% of the new form's group.
    fn middle(&self) -> std::ops::RangeInclusive<usize> {
        self.quantile(0.05)..=self.quantile(0.95)
    }

    /// The root mean square of those people's standard errors.
    pub fn typical_error(&self) -> f64 {
        let people = self.work.groups[0].of_totals();
        let each = self.middle().map(|place| (people[place], self.se(place)));
        let add = |(people, squares): (f64, f64), (n, se): (f64, f64)| (people + n, squares + n * se * se);
        let (people, squares) = each.filter(|(_, se)| se.is_finite()).fold((0.0, 0.0), add);
        (squares / people).sqrt()
    }

    /// The new group's mean on the anchor minus the old group's, in their pooled SD.
    pub fn anchor_gap(&self) -> f64 {
        let [new, old] = self.summaries();
        let squares = (new.n - 1.0) * new.anchor_variance + (old.n - 1.0) * old.anchor_variance;
        (new.anchor_mean - old.anchor_mean) / (squares / (new.n + old.n - 2.0)).sqrt()
    }

    fn margin(&self, place: usize) -> f64 {
        Normal.critical(USUAL_LEVEL) * self.se(place)
    }

    fn format(&self, digits: Digits) -> Format {
        digits.usual(Notation::Plain)
    }

    fn anchor_kind(&self) -> &'static str {
        if self.plan.is_external { "external" } else { "internal" }
    }

    /// `the Tucker method with an internal anchor`.
    fn described(&self) -> String {
        let anchor = self.plan.method.has_anchor().then(|| format!("an {} anchor", self.anchor_kind()));
        let smoothing = self.plan.smooth.map(|degree| format!("log-linear presmoothing of degree {degree}"));
        let extras = Vec::from_iter([anchor, smoothing].into_iter().flatten());
        let with = if extras.is_empty() { String::new() } else { format!(" with {}", listed(extras, "and")) };
        format!("the {} method{with}", self.plan.method.name())
    }

    fn headline(&self, page: &mut Page) {
        let cases = self.taken.each_ref().map(|group| &*group.total.cases);
        let left_out = cases[0].left_out() + cases[1].left_out();
        let lost = if left_out > 0 {
            format!(" ({} left out)", counted(left_out, "incomplete row"))
        } else {
            String::new()
        };
        let anchor = self.plan.method.has_anchor().then(|| format!("{} anchor", self.anchor_kind()));
        let smoothing = self.plan.smooth.map(|degree| format!("smoothed to degree {degree}"));
        let figures = [
            format!("{} equating", self.plan.method.name()),
            anchor.unwrap_or_default(),
            smoothing.unwrap_or_default(),
            format!("n = {} and {}{lost}", count(cases[0].n()), count(cases[1].n())),
        ];
        let shared = cases[0]
            .rows()
            .condition()
            .filter(|own| cases[1].rows().condition().is_some_and(|other| *other == **own));
        let chosen = if shared.is_some() { condition(cases[0].rows()) } else { Prose::default() };
        page.figures(figures.into_iter().map(Prose::from).chain([chosen]));
        page.caution(cases.into_iter().find_map(|cases| missing_rows(cases, page.digits)));
        page.cases = Some(CasesUsed { n: cases[0].n() + cases[1].n(), left_out, condition: shared });
    }

    fn groups(&self, digits: Digits) -> Grid {
        let columns = if self.plan.method.has_anchor() { 6 } else { 3 };
        let mut grid =
            Grid::labelled(&["form", "mean", "SD", "anchor mean", "anchor SD", "r with anchor"][..columns]);
        for (side, group) in self.summaries().into_iter().enumerate() {
            let figures = [
                self.table.scales[side].low + group.mean,
                group.variance.sqrt(),
                self.anchors.low + group.anchor_mean,
                group.anchor_variance.sqrt(),
            ];
            let figures = figures.map(|figure| self.format(digits).in_table(figure));
            let label = [clipped(&self.table.labels[side], 32)];
            grid.row(label.into_iter().chain(figures).chain([digits.coefficient(group.r())]).take(columns));
        }
        grid
    }

    fn scores(&self, page: &mut Page) -> Grid {
        let (mut grid, format) = (Grid::numbers(["raw", "equated", "se", "n"]), self.format(page.digits));
        let people = self.work.groups[0].of_totals();
        let errors = page.digits.format(Notation::Plain, self.typical_error());
        for place in rows_shown(people.len(), page) {
            let se = Some(self.se(place)).filter(|se| se.is_finite()).map(|se| errors.in_table(se));
            let (raw, equated) = (exact(self.table.raw(place)), format.in_table(self.table.equated[place]));
            grid.row([raw, equated, se.unwrap_or_default(), count(people[place] as usize)]);
        }
        grid
    }

    fn read(&self, page: &mut Page) {
        let (format, median) = (self.format(page.digits), self.quantile(0.5));
        page.say(self.table.difficulty(
            self.middle(),
            "which most people got",
            &|place| self.margin(place),
            format,
        ));
        let error = Some(self.se(median)).filter(|se| se.is_finite());
        let error = error.map(|se| format!(", with a standard error of {}", page.digits.measure(se)));
        page.say(text!("{}{}.", self.table.example(median, format), error.unwrap_or_default()));
        let gap = self.anchor_gap();
        page.say(match self.plan.method.has_anchor() {
            false => "This assumes that the two groups were equally able, as they are if the forms were handed out at random.".into(),
            true if format.as_printed(gap) == 0.0 => "The two groups had about the same mean on the anchor.".into(),
            true => format!(
                "Those who took the new form scored {} SD {} on the anchor, and the table allows for that.",
                format.show(gap.abs()),
                if gap > 0.0 { "higher" } else { "lower" }
            ),
        });
    }
}

impl Report for Equating {
    fn report(&self, page: &mut Page) {
        self.headline(page);
        page.grid(self.groups(page.digits));
        let scores = self.scores(page);
        page.titled_grid("Equated scores", scores);
        page.method(format!(
            "Forms were equated by {} (Kolen and Brennan, 2014), and standard errors came from {} of each group.",
            self.described(),
            counted(self.plan.times, "bootstrap resample")
        ));
        self.read(page);
        self.cautions(page);
        self.notes(page);
    }

    fn explain(&self, page: &mut Page) {
        let (place, digits, [new, old]) = (self.quantile(0.5), page.digits, self.table.scales);
        let (raw, equated) = (exact(self.table.raw(place)), digits.worked(self.table.equated[place]));
        page.say(text!("This is for a score of {raw} on {}.", spoken(&self.table.labels[0])));
        match self.plan.method {
            Method::Tucker | Method::Levine | Method::FrequencyEstimation => {
                page.say("The figures are estimates, made with the anchor, of how both groups together would do on each form.");
            }
            Method::ChainedLinear => page.say("The old form's mean and SD are estimates, made with the anchor, for the group that took the new form."),
            _ => {}
        }
        match &self.conversion {
            Conversion::Line(line) => {
                let [from, to] =
                    [new.low + line.means[0], old.low + line.means[1]].map(|mean| digits.operand(mean));
                let [narrow, wide] = line.sds.map(|sd| digits.worked(sd));
                let steps = match self.plan.method {
                    Method::Mean => {
                        ["M_old + (raw − M_new)".into(), format!("{to} + ({raw} − {from})"), equated]
                    }
                    _ => [
                        "M_old + (SD_old / SD_new) × (raw − M_new)".into(),
                        format!("{to} + ({wide} / {narrow}) × ({raw} − {from})"),
                        equated,
                    ],
                };
                page.equation("equated", steps);
            }
            Conversion::Ranks(links) => {
                page.say("Those who have a score are taken to be spread evenly from half a point below it to half a point above.");
                let stops =
                    [("the new form", new.low), ("the anchor", self.anchors.low), ("the old form", old.low)];
                let stops = if links.len() == 1 { vec![stops[0], stops[2]] } else { stops.to_vec() };
                let mut score = place as f64;
                for ([from, to], pair) in links.iter().zip(stops.windows(2)) {
                    let (rank, start) =
                        (digits.worked(100.0 * from.rank(score)), digits.worked(pair[0].1 + score));
                    score = from.matched(score, to);
                    page.equation(
                        "rank",
                        [format!("the percentile rank of {start} on {}", pair[0].0), rank.clone()],
                    );
                    page.equation(
                        "score",
                        [
                            format!("the score on {} with a percentile rank of {rank}", pair[1].0),
                            digits.worked(pair[1].1 + score),
                        ],
                    );
                }
            }
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let ([new, old], place) = (self.table.labels.each_ref().map(spoken), self.quantile(0.5));
        let [n, n_to] = self.taken.each_ref().map(|group| count(group.total.len()));
        let error = Some(self.se(place))
            .filter(|se| se.is_finite())
            .map(|se| text!(" (bootstrap ⟨SE⟩ = {})", digits.measure(se)));
        Some(text!(
            "Scores on {new} (⟨n⟩ = {n}) were equated to {old} (⟨n⟩ = {n_to}) by {}; the median score of {} was equivalent to {}{}.",
            self.described(),
            exact(self.table.raw(place)),
            self.format(digits).show(self.table.equated[place]),
            error.unwrap_or_default()
        ))
    }
}

impl Pictured for Equating {
    fn plot(&self) -> Result<Plot, Fault> {
        let places =
            Vec::from_iter((0..self.table.equated.len()).filter(|&place| !self.is_beyond_data(place)));
        if places.is_empty() {
            return Err(Fault::undefined(
                "The groups' anchor scores don't overlap, so no equivalent rests on data.",
            ));
        }
        let beyond = if places.len() < self.table.equated.len() {
            " Scores beyond the data are left out."
        } else {
            ""
        };
        let more =
            text!("The band is a 95% interval at each score, from the bootstrap's standard error.{beyond}");
        Ok(self.table.plot(&places, &|place| self.margin(place), more))
    }
}
