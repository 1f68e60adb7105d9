//! Criterion validity, with its expectancy table.

use super::read_as::{Purpose, ReadAs};
use crate::library::correlation::result::Reading;
use crate::library::describe::working::all_flags;
use crate::library::prelude::*;
use crate::stats::expectancy::{Band, bands, lower_edges};
use crate::stats::scatter::Predicted;

/// A band holds about this many cases or more, so that its share means something.
const CASES_PER_BAND: usize = 10;
const MOST_BANDS: usize = 5;

builtins! {
    /// Criterion validity: the correlation between a test and what it is meant to predict.
    ///
    /// Use it to see how well scores foretell a mark, a rating or a yes/no outcome. Its expectancy table cuts the
    /// test into as many as five bands of about equal size, and shows how many in each reached the criterion.
    /// It holds for this criterion and for people like these. Its standard error and interval are those of `r`.
    #[formula("r_xy = r(test, criterion)")]
    #[search("criterion validity", "predictive validity", "concurrent validity", "validity coefficient")]
    #[search("expectancy table", "expectancy")]
    #[related(disattenuate, correct_range, roc, regress, r)]
    #[example(
        "let aptitude = [42, 55, 61, 48, 70, 66, 53, 58, 45, 74, 63, 50]",
        "let mark = [51, 62, 58, 55, 72, 60, 49, 68, 57, 70, 66, 53]",
        "validity(aptitude, mark, cutoff=60)",
    )]
    validity {
        fn(
            /// The test's scores.
            test: Scores,
            /// What it should predict: numbers, or yes and no.
            criterion: Scores,
            /// The lowest value of the criterion that counts as success in the table. Without it, the middle value.
            cutoff: Option<Number>,
            level: Level,
            rules: CorrelationRules,
        ) -> Validity {
            ReadAs::new([test, criterion], Criterion { cutoff }, level, rules)?
        }
    }
}

struct Criterion {
    cutoff: Option<f64>,
}

type Validity = ReadAs<Criterion>;

rows! {
    struct Expectancy { from: Number, to: Number, n: Count, mean: Number, success: Proportion }
}

result! {
    /// A validity coefficient, with its expectancy table.
    Validity(it): Estimate {
        /// The two-sided p-value of the test that the population's correlation is 0.
        p["p_value", "sig"]: PValue = it.basis().error("p-value", it.correlation.measure.p())?,
        /// The share of the criterion's variance that the test accounts for.
        r2["r_squared"]: Proportion = it.value() * it.value(),
        /// The lowest value of the criterion that counts as success.
        cutoff: Number = it.cutoff(),
        /// For each band of test scores, the criterion's mean and the share who reached the cut-off.
        expectancy["table", "bands"]: TableOf<Expectancy> = it.bands(it.cutoff()).into_iter().map(row).collect(),
    }
}

fn row(Band { lowest, highest, n, mean, success }: Band) -> Expectancy {
    Expectancy { from: lowest, to: highest, n, mean, success }
}

impl Validity {
    fn cutoff(&self) -> f64 {
        self.purpose.cutoff.unwrap_or_else(|| lower_edges(&self.scores[1], 2)[0])
    }

    fn bands(&self, cutoff: f64) -> Vec<Band> {
        let [test, criterion] = &self.scores;
        bands(test, criterion, (test.len() / CASES_PER_BAND).clamp(2, MOST_BANDS), cutoff)
    }

    /// Writes the expectancy table, and gives the sentence that reads it.
    fn expectancy(&self, page: &mut Page) -> String {
        let ([test, criterion], digits, cutoff) = (&self.scores, page.digits, self.cutoff());
        let (bands, is_yes_no) = (self.bands(cutoff), cutoff == 1.0 && all_flags(criterion));
        let success = |label: &str| match is_yes_no {
            true => format!("{label}: yes"),
            false => format!("{label} ≥ {}", digits.plain(cutoff)),
        };
        let ends: Vec<f64> = bands.iter().flat_map(|band| [band.lowest, band.highest]).collect();
        let scores = digits.column(Notation::Plain, &ends);
        let means =
            digits.scaled(bands.iter().map(|band| (band.mean - bands[0].mean).abs()).fold(0.0, f64::max));
        let name = clipped(&criterion.label, 20);
        let headers = [clipped(&test.label, 20), "n".into(), success(&name), format!("mean {name}")];
        let mut grid = Grid::labelled(headers.into_iter().take(if is_yes_no { 3 } else { 4 }));
        for band in bands.iter().rev() {
            let range = match [band.lowest, band.highest].map(|end| scores.show(end)) {
                [lowest, highest] if lowest == highest => lowest,
                [lowest, highest] => format!("{lowest} to {highest}"),
            };
            grid.row([range, count(band.n), digits.percent(band.success), means.show(band.mean)]);
        }
        page.grid(grid);
        let [bottom, top] = [&bands[0], &bands[bands.len() - 1]].map(|band| digits.percent(band.success));
        let outcome = match is_yes_no {
            true => format!("a yes on {}", spoken(&criterion.label)),
            false => format!("{} or more on {}", digits.plain(cutoff), spoken(&criterion.label)),
        };
        format!(
            "In the top band of {}, {top} have {outcome}; in the bottom band, {bottom} do.",
            spoken(&test.label)
        )
    }
}

impl Purpose for Criterion {
    const PREDICTED: Predicted = Predicted::Y;

    fn name(&self) -> &'static str {
        "validity"
    }

    fn read(it: &Validity, shown: Shown, page: &mut Page) {
        let table = it.expectancy(page);
        let names = it.scores.each_ref().map(|scores| spoken(&scores.label));
        let names = names.each_ref().map(String::as_str);
        let reading = Reading { of: &it.correlation, names, shown };
        match all_flags(&it.scores[1]) {
            true => {
                let [test, criterion] = names;
                let chance = format!("chances of a yes on {criterion}");
                page.say(
                    Reading { names: [test, &chance], shown: Shown::of(it, page.digits), ..reading }
                        .direction(),
                );
                page.say(reading.size());
                page.say(table);
                let [test, criterion] = it.scores.each_ref().map(|scores| &scores.label);
                page.say(format!("To choose a cut-off, see `roc({test}, {criterion})`."));
            }
            false => {
                it.correlation.measure.read(&reading, page);
                page.say(table);
            }
        }
    }
}
