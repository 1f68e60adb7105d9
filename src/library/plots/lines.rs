//! Scores over visits or dates, joined by lines.

use super::layout::MOST_SERIES;
use super::marks::dots;
use super::naming::{Largest, caption, cases_shown, unequal_weights};
use crate::library::prelude::*;
use crate::present::plot::Scale;
use crate::present::plot::dates::day;

/// A line through more values than this has no points on it.
const MOST_DOTS: usize = 60;
/// Beyond this many, neighbouring values are averaged.
const MOST_STEPS: usize = 1_000;
const MOST_NAMES: usize = 60;

/// Where visits stand along the bottom.
pub struct Visits {
    pub axis: Axis,
    /// One for each visit.
    pub places: Vec<f64>,
}

impl Visits {
    /// Numbers and dates stand at their true distances. Anything else stands evenly, in its order and under its `name`.
    pub fn of(title: String, visits: &[Cell], name: impl Fn(usize) -> String) -> Self {
        let all = |place: fn(&Cell) -> Option<f64>| visits.iter().map(place).collect::<Option<Vec<f64>>>();
        if let Some(places) = all(|cell| day(cell.text()?)) {
            return Self { axis: Axis::dates(title), places };
        }
        if let Some(places) = all(|cell| if let Cell::Number(number) = cell { Some(*number) } else { None }) {
            let is_whole = places.iter().all(|place| place.fract() == 0.0);
            let scale = Scale::Numbers { includes: vec![], notation: Notation::Plain, is_whole };
            return Self { axis: Axis::new(title, scale), places };
        }
        let names = (0..visits.len().min(MOST_NAMES)).map(name).collect();
        Self {
            axis: Axis::categories(title, names),
            places: (0..visits.len()).map(|place| place as f64).collect(),
        }
    }

    fn is_drawn(&self, place: f64) -> bool {
        if let Scale::Categories(names) = &self.axis.scale { place < names.len() as f64 } else { true }
    }
}

/// The line through `points`, from left to right, and the points themselves if they are few.
pub fn joined(mut points: Vec<[f64; 2]>) -> Vec<Mark> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let dots = (points.len() <= MOST_DOTS).then(|| dots(points.clone()));
    [Mark::Line(points)].into_iter().chain(dots).collect()
}

pub(super) fn plot(x: &Grouping, y: &Scores, group: Option<&Grouping>) -> Plot {
    let (visits, codes) = (visits_of(x), &x.categories.codes);
    let places = Vec::from_iter(codes.iter().map(|&code| visits.places[code as usize]));
    let shown = group.map(|group| (group, Largest::of(&group.categories.counts(), MOST_SERIES)));
    let weights = unequal_weights(&y.cases);
    let (is_weighted, weights) = (weights.is_some(), weights.unwrap_or_else(|| vec![1.0; y.len()]));
    let [xs, ys, weights] = [&places[..], y, &weights].map(|values| match &shown {
        Some((group, shown)) => shown.split(values, &group.categories.codes),
        None => vec![values.to_vec()],
    });
    let mut panel =
        Panel { series_of: group.map(Grouping::title), ..Panel::new(visits.axis.clone(), y.axis()) };
    let (mut has_means, mut is_smoothed) = (false, false);
    for (series, ((xs, ys), weights)) in xs.into_iter().zip(ys).zip(weights).enumerate() {
        let cases = xs.into_iter().zip(ys).zip(weights).map(|((x, y), weight)| [x, y, weight]);
        let mut cases = Vec::from_iter(cases.filter(|case| visits.is_drawn(case[0])));
        cases.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let at_one_place =
            |same: &[[f64; 3]]| [same[0][0], centre(same)[1], if is_weighted { weight(same) } else { 1.0 }];
        let points = Vec::from_iter(cases.chunk_by(|a, b| a[0] == b[0]).map(at_one_place));
        has_means |= points.len() < cases.len();
        is_smoothed |= points.len() > MOST_STEPS;
        let points = points.chunks(points.len().div_ceil(MOST_STEPS).max(1)).map(centre).collect();
        for mark in joined(points) {
            panel = match &shown {
                Some((group, shown)) => {
                    panel.with_named(group.name(shown.places[series]), mark, Ink::Series(series))
                }
                None => panel.with(mark, Ink::Series(0)),
            };
        }
    }
    let [over, of] = [&x.label, &y.label].map(spoken);
    let subject =
        group.map_or("The line".into(), |group| text!("For each group of {}, a line", spoken(&group.label)));
    let reading = match (is_smoothed, has_means) {
        (true, _) => text!("{subject} joins the means of {of} over neighbouring values of {over}."),
        (false, true) => text!("{subject} joins the means of {of} at each value of {over}."),
        (false, false) => text!("{subject} joins the values of {of} in the order of {over}."),
    };
    let some = (!visits.places.iter().all(|&place| visits.is_drawn(place))).then(|| {
        text!("Only the first {MOST_NAMES} of the {} values of {over} are drawn.", count(visits.places.len()))
    });
    let left_out = shown.as_ref().map(|(group, shown)| shown.left_out(&group.label));
    let title = format!("{}{} by {}", if has_means { "Mean of " } else { "" }, y.title(), x.title());
    if has_means {
        panel.y = Axis::numbers(format!("mean of {}", y.title()));
    }
    let sentences = [reading].into_iter().chain(some).chain(left_out).chain([cases_shown(&y.cases)]);
    Plot::single(title, caption(sentences), panel).on(&*y.cases)
}

/// Names that each occur once are one person's visits. Their rows say more of their order than the alphabet does.
fn visits_of(x: &Grouping) -> Visits {
    let Categories { codes, values, .. } = &*x.categories;
    let is_alphabetical = values.is_sorted_by_key(|value| value.text().map(str::to_lowercase));
    if values.len() < codes.len() || !is_alphabetical {
        return Visits::of(x.title(), values, |place| x.name(place));
    }
    let in_rows = Vec::from_iter(codes.iter().map(|&code| values[code as usize].clone()));
    let Visits { axis, places: of_rows } = Visits::of(x.title(), &in_rows, |row| x.name(codes[row] as usize));
    let mut places = vec![0.0; values.len()];
    codes.iter().zip(of_rows).for_each(|(&code, place)| places[code as usize] = place);
    Visits { axis, places }
}

/// The third figure of each point is its weight.
fn weight(points: &[[f64; 3]]) -> f64 {
    points.iter().map(|point| point[2]).sum()
}

fn centre(points: &[[f64; 3]]) -> [f64; 2] {
    let total = weight(points);
    [0, 1].map(|axis| points.iter().map(|point| point[axis] * point[2] / total).sum())
}
