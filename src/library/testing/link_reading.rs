//! How a link reads: the line, what it says of the two groups, and the anchors that don't follow it.

use super::link::{AnchorRow, Link, Method};
use super::phrases::named;
use crate::library::items::{MOST_SHOWN, note_shortened};
use crate::library::plots::marks::{dots, labels};
use crate::library::prelude::*;
use crate::stats::bank::{LARGE_GAP, Line, Population};
use crate::stats::distribution::StudentT;
use crate::value::show::spelled;

/// With fewer anchors, one that has drifted can't be told from the rest.
const FEW_ANCHORS: usize = 5;
const LONGEST_NAME: usize = 24;
/// The slopes and the difficulties may suggest lines this far apart before a factor of 1.7 is the likelier cause.
const METRICS_APART: f64 = 1.45;
/// Baker (2001) calls a slope below this very low.
const VERY_LOW_SLOPE: f64 = 0.35;
/// In SDs of the trait, for people within one SD of their mean.
const MATERIAL_MOVE: f64 = 0.1;

impl Link {
    fn method_name(&self) -> [&'static str; 2] {
        match self.method {
            Method::StockingLord => ["Stocking–Lord", "Stocking and Lord, 1983"],
            Method::Haebara => ["Haebara", "Haebara, 1980"],
            Method::MeanSigma => ["mean/sigma", "Marco, 1977"],
        }
    }

    /// For the slope and for the intercept.
    fn formats(&self, digits: Digits) -> [Format; 2] {
        [digits.scaled(self.line.slope.max(0.1)), self.to.levels(digits)]
    }

    /// The slope and the intercept, each with its interval if it has one.
    fn estimates(&self, digits: Digits) -> [(String, Option<[String; 2]>); 2] {
        let (t, formats) = (StudentT { df: self.linking().groups() as f64 - 1.0 }, self.formats(digits));
        [(0, self.line.slope), (1, self.line.intercept)].map(|(at, value)| {
            let error = self
                .errors()
                .ok()
                .filter(|_| at == 1 || !self.linking().shares_unit)
                .map(|errors| errors[at]);
            let interval = error.map(|se| {
                <[f64; 2]>::from(t.interval(value, se, self.level)).map(|end| formats[at].show(end))
            });
            (formats[at].show(value), interval)
        })
    }

    fn grid(&self, rows: &[AnchorRow], digits: Digits) -> Grid {
        type Figure = fn(&AnchorRow) -> f64;
        let (levels, plain, slopes) =
            (self.to.levels(digits), digits.scaled(1.0), digits.scaled(1.0 / self.to.population.sd));
        let columns: [(&str, Figure, Format); 7] = [
            ("a", |row| row.a, slopes),
            ("a_to", |row| row.a_to, slopes),
            ("b", |row| row.b, levels),
            ("b_to", |row| row.b_to, levels),
            ("a_z", |row| row.a_z, plain),
            ("b_z", |row| row.b_z, plain),
            ("gap", |row| row.gap, digits.coefficients()),
        ];
        let has_slopes = !self.linking().shares_unit;
        let applies = |column: &&(&str, Figure, Format)| {
            !column.1(&rows[0]).is_nan() && (has_slopes || !column.0.starts_with('a'))
        };
        let columns = Vec::from_iter(columns.iter().filter(applies));
        let mut grid =
            Grid::labelled(["anchor"].into_iter().chain(columns.iter().map(|it| it.0)).chain([""]))
                .left(columns.len() + 1);
        for row in rows.iter().take(MOST_SHOWN) {
            let cells = columns.iter().map(|(_, figure, format)| format.in_table(figure(row)));
            grid.row(
                [clipped(&row.item, 24)].into_iter().chain(cells).chain([if row.drifted {
                    "drifted"
                } else {
                    ""
                }
                .into()]),
            );
        }
        grid
    }

    /// The two banks, by their names unless one is a longer expression.
    fn names(&self) -> [Prose; 2] {
        let labels = [&self.from.label, &self.to.label];
        match labels.iter().all(|label| label.chars().count() <= LONGEST_NAME) {
            true => labels.map(|label| text!("`{label}`")),
            false => texts!["the first bank", "the second bank"],
        }
    }

    fn line_in_words(&self, digits: Digits) -> Prose {
        let ([slope, intercept], [from, to]) = (self.formats(digits), self.names());
        let sign = if intercept.as_printed(self.line.intercept) < 0.0 { "−" } else { "+" };
        let times = if self.linking().shares_unit {
            String::new()
        } else {
            format!("{} × ", slope.show(self.line.slope))
        };
        text!(
            "A θ on the scale of {from} is {times}θ {sign} {} on that of {to}. There, the population of {from} has {}, \
             and that of {to} has {}.",
            intercept.show(self.line.intercept.abs()),
            self.rescaled().population_in_words(digits),
            self.to.population_in_words(digits),
        )
    }

    fn names_of(&self, is_chosen: &dyn Fn(usize) -> bool) -> Vec<&Arc<str>> {
        (0..self.pairs.len()).filter(|&at| is_chosen(at)).map(|at| &self.pairs[at][0].name).collect()
    }

    fn line_without(&self, is_left_out: &dyn Fn(usize) -> bool) -> Option<Line> {
        Some(self.linking().among(&|place| !is_left_out(place))).filter(|rest| rest.anchors.len() > 1)?.line()
    }

    /// The sentences on the `line` that the link has without some anchors.
    fn if_left_out(&self, names: &[&Arc<str>], line: Line, digits: Digits) -> Prose {
        let ([slopes, intercepts], it) = (self.formats(digits), agree(names.len(), "it", "them"));
        let all = self.without.iter().chain(names.iter().copied()).map(|name| as_typed(name));
        let method = match self.method {
            Method::StockingLord => String::new(),
            other => format!(", method=\"{}\"", other.word()),
        };
        text!(
            " Without {it}, the slope is {} and the intercept {}.⟦ To leave {it} out, type `link({}, to={}{method}, without=[{}])`.⟧",
            slopes.show(line.slope),
            intercepts.show(line.intercept),
            self.from.label.code(),
            self.to.label.code(),
            Vec::from_iter(all).join(", ")
        )
    }

    /// Such an anchor's curve is nearly level wherever its difficulty lies, so it never counts as drifted.
    fn flat(&self, digits: Digits) -> Option<Caution> {
        let (anchors, sd) = (self.linking().anchors, self.to.population.sd);
        let is_flat = |place: usize| {
            let own = &anchors[place];
            (own.from.item.slope * self.from.population.sd).max(own.to.item.slope * sd).abs() < VERY_LOW_SLOPE
        };
        let names = Some(self.names_of(&is_flat)).filter(|names| !names.is_empty())?;
        let line = self.line_without(&is_flat)?;
        let Population { mean, sd: own_sd } = self.from.population;
        let moved =
            |theta: f64| (line.slope - self.line.slope) * theta + line.intercept - self.line.intercept;
        [mean - own_sd, mean + own_sd].iter().any(|&theta| moved(theta).abs() >= MATERIAL_MOVE * sd).then(|| {
            let n = names.len();
            let text = text!(
                "{} {} hardly {} people apart in either calibration, so {} on the scale is poorly known, and that moves the line.{}",
                agree(n, "The anchor", "The anchors"),
                named(names.iter().copied()),
                agree(n, "tells", "tell"),
                agree(n, "its place", "their place"),
                self.if_left_out(&names, line, digits)
            );
            Caution { code: "flat_anchor", text }
        })
    }

    fn drifted(&self, digits: Digits) -> Option<Caution> {
        let is_drifted = |place: usize| self.drift()[place].has_drifted;
        let names = self.names_of(&is_drifted);
        let n = Some(names.len()).filter(|&n| n > 0)?;
        let without = self
            .line_without(&is_drifted)
            .map(|line| self.if_left_out(&names, line, digits))
            .unwrap_or_default();
        let text = text!(
            "{} {} changed much more between the two calibrations than the other anchors did, as an item may when it is \
             exposed, reworded or rekeyed.{without}",
            agree(n, "The anchor", "The anchors"),
            named(names)
        );
        Some(Caution { code: "drifted_item", text })
    }

    /// Slopes that were typed from a program that multiplies them by 1.7 suggest another line than the difficulties do.
    fn other_metric(&self, rows: &[AnchorRow], digits: Digits) -> Option<Caution> {
        let (linking, (own, other)): (_, (Vec<f64>, Vec<f64>)) =
            (self.linking(), rows.iter().map(|row| (row.b, row.b_to)).unzip());
        let both = Comoments::of(&own, &other);
        let can_tell = rows.len() >= FEW_ANCHORS
            && both.r() > 0.9
            && both.y.sd(Divisor::N) > 0.4 * self.to.population.sd;
        let ratio = linking.median_line().slope / linking.mean_sigma().slope;
        let [from, to] = self.names();
        let (flatter, name, times) =
            if ratio < 1.0 { (&self.from, from, 1.0 / ratio) } else { (&self.to, to, ratio) };
        (can_tell && flatter.is_table && times > METRICS_APART).then(|| Caution {
            code: "anchors_disagree",
            text: text!(
                "The anchors' slopes in {name} are smaller by a factor of {} than their difficulties lead one to expect. \
                 Some programs multiply each slope by D = 1.7, and so report smaller ones.⟦ If that is so here, give \
                 `[{}, D = 1.7]` in its place.⟧",
                digits.measure(times),
                flatter.label.code()
            ),
        })
    }

    fn scattered(&self, rows: &[AnchorRow], digits: Digits) -> Option<Caution> {
        let apart = rows.iter().filter(|row| row.gap > LARGE_GAP && !row.drifted).count();
        (apart > 1 && 4 * apart >= rows.len()).then(|| Caution {
            code: "anchors_disagree",
            text: text!(
                "After the link, the two curves of {apart} of the {} anchors are still more than {} apart, so no line suits \
                 them well. A sample may be too small, or many of the items may have changed.",
                rows.len(),
                digits.coefficient(LARGE_GAP)
            ),
        })
    }

    fn table_in_words(&self, rows: &[AnchorRow]) -> Prose {
        let outlying = self.pairs.iter().zip(self.drift()).filter(|own| own.1.stands_out);
        let line = match self.drift()[0].is_refitted {
            true => text!(
                " It is measured under a line fitted without {}, so it can differ from what the parameters beside it suggest.",
                named(outlying.map(|([own, _], _)| &own.name))
            ),
            false => Prose::default(),
        };
        let rule = match rows.iter().any(|row| !row.b_z.is_nan()) {
            true => {
                " An anchor has drifted only if it has both a z beyond 2.7 either way and a gap that is above .10 and three \
                 times the median gap."
            }
            false => "",
        };
        text!(
            "The table compares each anchor's rescaled parameters with those it is linked to. `gap` is the root mean square \
             difference between its two curves, as a share of its range.{line}{rule}"
        )
    }

    fn drift_in_words(&self, rows: &[AnchorRow], digits: Digits) -> Prose {
        let widest = rows.iter().max_by(|a, b| a.gap.total_cmp(&b.gap)).expect("a link has anchors");
        let verdict = match rows.len() {
            ..FEW_ANCHORS => "With so few anchors, one that has drifted may not stand out from the others.",
            _ => "No anchor has clearly drifted.",
        };
        match digits.coefficients().as_printed(widest.gap) {
            0.0 => text!("After the link, each anchor has practically the same curve in both banks."),
            _ => text!(
                "{verdict} The largest gap between an anchor's two curves is {}, for `{}`, and one below .10 seldom matters.",
                digits.coefficient(widest.gap),
                widest.item
            ),
        }
    }
}

/// As a list of names takes it.
fn as_typed(name: &str) -> String {
    if spelled(name) == name { name.into() } else { quoted(name) }
}

impl Report for Link {
    fn report(&self, page: &mut Page) {
        let (digits, rows, [method, source]) = (page.digits, self.rows(), self.method_name());
        page.method(text!(
            "The scales were linked by the {method} method ({source}), with intervals from a jackknife over the anchors \
             (Monseur and Berezner, 2007). Anchors were screened with robust z (Huynh and Meyer, 2010)."
        ));
        page.figures([format!("{} link", capitalized(method)), counted(rows.len(), "anchor")]);
        for (name, (value, interval)) in ["slope", "intercept"].into_iter().zip(self.estimates(digits)) {
            let interval = interval
                .map(|[low, high]| format!("{} CI {low} to {high} (jackknife)", level_percent(self.level)));
            page.figures([format!("{name} = {value}"), interval.unwrap_or_default()]);
        }
        page.grid(self.grid(&rows, digits));
        page.say(self.line_in_words(digits));
        if self.linking().shares_unit {
            page.say("The slope is held at 1, since Rasch's models give both scales the same unit.");
        }
        match self.other_metric(&rows, digits) {
            None => page.caution(
                [self.flat(digits), self.drifted(digits), self.scattered(&rows, digits)]
                    .into_iter()
                    .flatten(),
            ),
            caution => page.caution(caution),
        }
        if page.cautions.is_empty() {
            page.say(self.drift_in_words(&rows, digits));
        }
        page.note(self.table_in_words(&rows));
        if !self.without.is_empty() {
            page.note(text!("As asked, the anchors don't include {}.", named(&self.without)));
        }
        if !self.unlike.is_empty() {
            page.note(text!(
                "The anchors don't include {}, whose answers or models differ between the two banks.",
                named(&self.unlike)
            ));
        }
        [&self.from, &self.to].into_iter().for_each(|bank| bank.note_assumed_model(page));
        note_shortened(page, rows.len(), "`.anchors`");
    }

    fn explain(&self, page: &mut Page) {
        if self.method != Method::MeanSigma {
            return;
        }
        let (digits, [from, to]) = (page.digits, self.linking().threshold_moments());
        let [slope, intercept] = [self.line.slope, self.line.intercept].map(|it| digits.worked(it));
        if !self.linking().shares_unit {
            let [top, bottom] = [to, from].map(|own| digits.worked(own.sd(Divisor::NMinusOne)));
            page.equation(
                "slope",
                ["SD of b_to / SD of b".into(), format!("{top} / {bottom}"), slope.clone()],
            );
        }
        let filled = format!("{} − {slope} × {}", digits.worked(to.mean), digits.operand(from.mean));
        page.equation("intercept", ["mean of b_to − slope × mean of b".into(), filled, intercept]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let [method, source] = self.method_name();
        let [slope, intercept] = self.estimates(digits).map(|(value, interval)| {
            value
                + &interval.map_or(String::new(), |[low, high]| {
                    format!(", {} CI [{low}, {high}]", level_percent(self.level))
                })
        });
        let drift = match self.drift().iter().filter(|it| it.has_drifted).count() {
            0 => String::new(),
            drifted => format!("; {} of the anchors showed drift", count(drifted)),
        };
        Some(text!(
            "The scales were linked through {} by the {method} method ({source}), which gave a slope of {slope}, and an \
             intercept of {intercept}{drift}.",
            counted(self.pairs.len(), "anchor item")
        ))
    }
}

impl Pictured for Link {
    fn plot(&self) -> Result<Plot, Fault> {
        let rows = self.rows();
        let panel = |title: &str, name: &str, at: fn(&AnchorRow) -> [f64; 2]| {
            let (low, high) = extremes(&Vec::from_iter(rows.iter().flat_map(at))).unwrap_or_default();
            let margin = 0.05 * (high - low);
            let axis = |label: String| Axis::numbers(label).including([low - margin, high + margin]);
            let axes = (axis(format!("{name} in {}", self.to.label)), axis(format!("rescaled {name}")));
            let (drifted, steady): (Vec<&AnchorRow>, Vec<&AnchorRow>) =
                rows.iter().partition(|row| row.drifted);
            let panel = Panel { title: title.into(), ..Panel::new(axes.0, axes.1) }
                .with(Mark::Line(vec![[low, low], [high, high]]), Ink::Guide)
                .with(dots(steady.into_iter().map(at)), Ink::Series(0));
            match drifted.is_empty() {
                true => panel,
                false => panel
                    .with_named("drifted", dots(drifted.iter().map(|row| at(row))), Ink::Series(1))
                    .with(labels(drifted.iter().map(|row| (at(row), clipped(&row.item, 24)))), Ink::Guide),
            }
        };
        let mut panels = vec![panel("Difficulties", "b", |row| [row.b_to, row.b])];
        panels.extend((!self.linking().shares_unit).then(|| panel("Slopes", "a", |row| [row.a_to, row.a])));
        let caption = text!(
            "Each point is one of the {} after the link. An item that is the same in both calibrations lies on the line.",
            counted(rows.len(), "anchor")
        );
        Ok(Plot { title: "Anchors on one scale".into(), caption, panels, ..Plot::default() })
    }
}
