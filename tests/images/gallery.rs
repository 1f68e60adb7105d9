//! Plots of every mark, and of the labels, numbers and panels that are hard to draw. The data are simulated.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use truescore::present::plot::{Axis, Density, Ink, Label, Mark, Panel, Plot, Point, Rectangle};

pub const LONG: &str =
    "How satisfied are you, all things considered, with the feedback that you were given this term";
pub const AWKWARD: &str = "</text><script>&amp;]]> \"q\" \0\u{1b}\u{202e}\u{ffff}\n end";

fn cloud(seed: u64, n: usize) -> Vec<[f64; 2]> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut normal = move || random.sample::<f64, _>(StandardNormal);
    (0..n).map(|_| [normal(), normal()]).map(|[x, error]| [x, 0.6 * x + 0.8 * error]).collect()
}

fn points(places: impl IntoIterator<Item = [f64; 2]>) -> Mark {
    Mark::Points(places.into_iter().map(|at| Point { at, count: 1 }).collect())
}

fn density(seed: u64, n: usize) -> Mark {
    let mut counts = vec![0; 100 * 70];
    for [x, y] in cloud(seed, n) {
        counts[(((y + 4.2) / 0.12) as usize).min(69) * 100 + (((x + 4.0) / 0.08) as usize).min(99)] += 1;
    }
    Mark::Density(Density { origin: [-4.0, -4.2], cell: [0.08, 0.12], columns: 100, counts })
}

fn numbers() -> Panel {
    Panel::new(Axis::numbers("math"), Axis::numbers("english"))
}

fn names(start: &str, count: usize) -> Vec<String> {
    (1..=count).map(|place| format!("{start}{place}")).collect()
}

fn single(panel: Panel) -> Plot {
    Plot::single("english against math", "A caption.", panel)
}

fn panels(count: usize, shares_scales: bool, panel: impl Fn(u64) -> Panel) -> Plot {
    let titled = |place| Panel { title: format!("school = {place}"), ..panel(place) };
    Plot { panels: (0..count as u64).map(titled).collect(), shares_scales, ..single(numbers()) }
}

fn bars(names: Vec<String>, lie: bool) -> Panel {
    let bar = |place: usize| {
        let (slot, length) = ([place as f64 - 0.4, place as f64 + 0.4], [0.0, (3 + place * 7 % 11) as f64]);
        if lie { Rectangle { x: length, y: slot } } else { Rectangle { x: slot, y: length } }
    };
    let boxes = Mark::Boxes((0..names.len()).map(bar).collect());
    let (names, counts) = (Axis::categories("answer", names), Axis::counts("cases"));
    if lie { Panel::new(counts, names) } else { Panel::new(names, counts) }.with(boxes, Ink::Series(0))
}

fn tiles(seed: u64, count: usize) -> Panel {
    let mut values: Vec<f64> =
        cloud(seed, count * count).iter().map(|[x, _]| (x / 2.0).clamp(-1.0, 1.0)).collect();
    values[1] = f64::NAN;
    let axis = Axis::categories("", names("item_", count));
    Panel::new(axis.clone(), axis)
        .with(Mark::Tiles(values.chunks(count).map(Vec::from).collect()), Ink::Series(0))
}

fn every_mark() -> Panel {
    let band = |half: f64| Mark::Band([-3.0, 3.0].map(|x| [x, 0.6 * x - half, 0.6 * x + half]).into());
    numbers()
        .with_named("two errors", band(1.6), Ink::Shade(0, 20))
        .with_named("one error", band(0.8), Ink::Shade(0, 100))
        .with_named("a box", Mark::Boxes(vec![Rectangle { x: [1.5, 2.5], y: [-3.0, -2.0] }]), Ink::Series(2))
        .with_named("an interval", Mark::Segments(vec![[[-2.0, 1.0], [-2.0, 3.0]]]), Ink::Series(3))
        .with_named("means", Mark::Vertical(0.0), Ink::Guide)
        .with_named("means", Mark::Horizontal(0.0), Ink::Guide)
        .with_named("pupils", points(cloud(1, 120)), Ink::Series(0))
        .with_named("line", Mark::Line(vec![[-3.0, -1.8], [3.0, 1.8]]), Ink::Series(1))
}

fn series() -> Panel {
    names("group ", 8).iter().enumerate().fold(numbers(), |panel, (series, name)| {
        let curve: Vec<_> =
            (0..6).map(|x| [f64::from(x), f64::from(x).sqrt() * (series + 1) as f64]).collect();
        let ink = Ink::Series(series);
        panel.with_named(name, Mark::Line(curve.clone()), ink).with_named(name, points(curve), ink)
    })
}

fn labelled() -> Panel {
    let places = cloud(2, 60);
    let labels = places.iter().zip(names("item", 60)).map(|(&at, text)| Label { at, text }).collect();
    numbers().with(points(places), Ink::Series(0)).with(Mark::Labels(labels), Ink::Series(0))
}

fn coincident() -> Panel {
    let count = |x: i32, y: i32| (900 >> (3 * (x - y).abs())).max(1) / x as usize + 1;
    let grid =
        (1..=5).flat_map(|x| (1..=5).map(move |y| Point { at: [x.into(), y.into()], count: count(x, y) }));
    numbers().with(Mark::Points(grid.collect()), Ink::Series(0))
}

/// Every piece of text is `text`.
pub fn all_named(text: &str) -> Plot {
    let label = Label { at: [1.0, 1.0], text: text.into() };
    let panel = Panel {
        title: text.into(),
        ..Panel::new(Axis::categories(text, vec![text.into(); 3]), Axis::numbers(text))
    }
    .with_named(text, points([[1.0, 1.0]]), Ink::Series(0))
    .with(Mark::Labels(vec![label]), Ink::Guide);
    Plot::single(text, text.to_string(), panel)
}

pub fn gallery() -> Vec<(&'static str, Plot)> {
    let scatter = |seed, n| numbers().with(points(cloud(seed, n)), Ink::Series(0));
    let scaled = |x_unit: f64, y_unit: f64| {
        numbers().with(points(cloud(3, 20).iter().map(|[x, y]| [x * x_unit, y * y_unit])), Ink::Series(0))
    };
    let binned = |seed, n| {
        let line = Mark::Line(vec![[-4.0, -2.4], [4.0, 2.4]]);
        numbers().with(density(seed, n), Ink::Series(0)).with(line, Ink::Series(1))
    };
    let unlike = |place| if place == 0 { bars(names("option ", 4), false) } else { scaled(1e7, 1e-5) };
    let mut plots = vec![
        ("marks", single(every_mark())),
        ("series", single(series())),
        ("labels", single(labelled())),
        ("coincident", single(coincident())),
        ("density", single(binned(1, 200_000))),
        ("points", single(scatter(1, 2_000))),
        ("tiles", single(tiles(1, 6))),
        ("many-tiles", single(tiles(1, 60))),
        ("wrapped-bars", single(bars(names("Neither agree nor disagree ", 5), false))),
        ("slanted-bars", single(bars(names("a_very_long_name_of_a_questionnaire_item_", 14), false))),
        ("lying-bars", single(bars(names(LONG, 6), true))),
        ("thinned-bars", single(bars(names("q", 300), false))),
        ("long", all_named(&LONG.repeat(4))),
        ("scripts", all_named("first 数学の成績 국어 점수 Ελληνικά русский עברית العربية")),
        ("awkward", all_named(AWKWARD)),
        ("extremes", single(scaled(1e300, 1e-300))),
        ("empty", single(numbers())),
        ("2-panels", panels(2, false, unlike)),
        ("7-panels", panels(7, true, |seed| scatter(seed, 40))),
        (
            "7-scales",
            panels(7, false, |place| scaled(10_f64.powi(2 * place as i32), 0.1_f64.powi(place as i32))),
        ),
        ("36-points", panels(36, true, |seed| scatter(seed, 2_000))),
        ("36-densities", panels(36, true, |seed| binned(seed, 10_000))),
        ("36-tiles", panels(36, true, |seed| tiles(seed, 60))),
        ("36-bars", panels(36, false, |_| bars(names("answer ", 60), false))),
    ];
    plots.extend(super::diagrams::diagrams());
    plots
}
