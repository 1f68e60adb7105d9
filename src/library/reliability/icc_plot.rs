//! The ratings of each case, side by side.

use super::icc::Icc;
use crate::library::plots::layout::MOST_SERIES;
use crate::library::plots::marks::dots;
use crate::library::prelude::*;
use crate::stats::intraclass::Model;

const MOST_CASES: usize = 15;
/// Those that are drawn are picked from at most this many.
const MOST_RANKED: usize = 20_000;
/// More points than this would only fill the line of a case.
const MOST_RATINGS: usize = 100;

/// At most `most` places among `n`, each in the middle of an equal stretch.
fn spread(n: usize, most: usize) -> impl Iterator<Item = usize> {
    (0..n.min(most)).map(move |step| (2 * step + 1) * n / (2 * n.min(most)))
}

impl Pictured for Icc {
    fn plot(&self) -> Result<Plot, Fault> {
        let remark = match self.design.model {
            Model::Consistency => {
                " This form doesn't count it as error if a rater is always higher by the same amount."
            }
            _ => "",
        };
        Ok(side_by_side(&self.ratings, self, self.design.model != Model::OneWay, remark))
    }
}

/// `by_rater` gives each rater a colour, and needs ratings without gaps.
pub fn side_by_side(ratings: &Items, estimate: &dyn Estimator, by_rater: bool, remark: &str) -> Plot {
    let Items { names, columns, cases, .. } = ratings;
    let (n, k, has_gaps) =
        (cases.n(), columns.len(), columns.iter().any(|column| column.missing_count() > 0));
    let columns: Vec<_> = columns.iter().map(Cells::numbers).collect();
    let ratings =
        |case: usize| columns.iter().map(move |column| column[case]).filter(|rating| !rating.is_nan());
    let mut ranked: Vec<(f64, usize)> = spread(n, MOST_RANKED)
        .map(|case| (ratings(case).sum::<f64>() / ratings(case).count() as f64, case))
        .collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let drawn: Vec<Vec<f64>> =
        spread(ranked.len(), MOST_CASES).map(|rank| ratings(ranked[rank].1).collect()).collect();
    let placed = || (1..).map(f64::from).zip(&drawn);
    let span = |(x, ratings): (f64, &Vec<f64>)| {
        extremes(ratings).filter(|(low, high)| low < high).map(|(low, high)| [[x, low], [x, high]])
    };
    let across = Axis::counts("cases, in order of their mean rating").including([drawn.len() as f64 + 1.0]);
    let mut panel = Panel::new(across, Axis::numbers("rating"))
        .with(Mark::Segments(placed().filter_map(span).collect()), Ink::Guide);
    if k <= MOST_SERIES && by_rater {
        for (rater, name) in names.iter().enumerate() {
            // Each rater stands a little aside, so that equal ratings don't hide each other.
            let aside = 0.75 * ((rater as f64 + 0.5) / k as f64 - 0.5);
            let own = dots(placed().map(|(x, ratings)| [x + aside, ratings[rater]]));
            panel = panel.with_named(&**name, own, Ink::Series(rater));
        }
    } else {
        let all = placed().flat_map(|(x, ratings)| {
            spread(ratings.len(), MOST_RATINGS).map(move |rater| [x, ratings[rater]])
        });
        panel = panel.with(dots(all), Ink::Series(0));
    }
    let mut caption = text!(
        "Each upright line spans the {} of one case. The shorter the lines beside the differences between the \
         cases, the better the raters agree: {} is {}.",
        if has_gaps { "ratings".into() } else { counted(k, "rating") },
        estimate.name(),
        Shown::of(estimate, Digits::default()).value
    );
    caption += text!("{remark}");
    if n > MOST_CASES {
        caption += text!(" Only {MOST_CASES} cases are shown, picked at even steps from low to high.");
    }
    caption += text!(" {}", cases_shown(cases));
    let of = if n > MOST_CASES { format!("{MOST_CASES} of the ") } else { String::new() };
    let title = format!("Ratings of {of}{} by {}", counted(n, "case"), counted(k, "rater"));
    Plot::single(title, caption, panel)
}
