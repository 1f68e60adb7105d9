//! Bends two-headed arrows around each other, and finds a clear place on each for its figure.

use super::super::canvas::{Area, Place};
use super::super::text::{SMALL, typeset};
use crate::present::plot::diagram::Link;

/// The pieces in which a curve is tried against a figure.
const SAMPLES: usize = 120;
/// The lanes widen in these steps until no curve crosses a figure.
const WIDENINGS: [f64; 5] = [1.0, 1.25, 1.5, 1.8, 2.2];
/// Of a figure, with a little room around it.
const FIGURE_HEIGHT: f64 = 15.0;

/// A cubic curve: its start, two control points and its end.
pub type Curve = [Place; 4];

pub struct Bow {
    pub curve: Curve,
    pub figure: String,
    pub area: Area,
}

/// The side of a column of nodes on which links are drawn.
pub struct Side<'a> {
    /// Where the links end.
    pub x: f64,
    /// 1 if they bend to the right, and -1 if to the left.
    pub outward: f64,
    /// The height of each node.
    pub heights: &'a [f64],
    /// How far above that height a link from above ends, and how far below it one from below.
    pub parting: f64,
    /// The heights of level lines that pass through.
    pub lines: &'a [f64],
}

impl Side<'_> {
    pub fn bows(&self, links: &[Link], lane: f64) -> Vec<Bow> {
        let mut best: Option<(usize, Vec<Bow>)> = None;
        for widening in WIDENINGS {
            let (clashes, bows) = self.labelled(links, &self.curves(links, widening * lane));
            best = best.filter(|(fewest, _)| *fewest <= clashes).or(Some((clashes, bows)));
            if clashes == 0 {
                break;
            }
        }
        best.map_or(vec![], |(_, bows)| bows)
    }

    /// Each takes the nearest lane that no shorter one beside it has.
    fn curves(&self, links: &[Link], lane: f64) -> Vec<Curve> {
        let span = |link: &Link| {
            let [one, other] = link.ends.map(|end| self.heights[end]);
            [one.min(other) + self.parting, one.max(other) - self.parting]
        };
        let spans = Vec::from_iter(links.iter().map(span));
        let mut order = Vec::from_iter(0..links.len());
        order.sort_by_key(|&link| links[link].ends[0].abs_diff(links[link].ends[1]));
        let mut lanes = vec![0; links.len()];
        for link in order {
            let [top, bottom] = spans[link];
            let beside = || spans.iter().zip(&lanes).filter(|(other, _)| other[0] < bottom && top < other[1]);
            let inner =
                beside().filter(|(other, _)| top <= other[0] && other[1] <= bottom).map(|(_, own)| *own);
            let first = inner.max().unwrap_or(0) + 1;
            lanes[link] = (first..).find(|free| beside().all(|(_, own)| own != free)).unwrap_or(first);
        }
        let curve = |(&[top, bottom], &own): (&[f64; 2], &usize)| {
            // A curve reaches three quarters of the way to its control points.
            let out = self.x + self.outward * (6.0 + own as f64 * lane) / 0.75;
            [[self.x, top], [out, top], [out, bottom], [self.x, bottom]]
        };
        spans.iter().zip(&lanes).map(curve).collect()
    }

    /// With the number of things that their figures touch. Each stands as near the middle of its curve as is clear.
    fn labelled(&self, links: &[Link], curves: &[Curve]) -> (usize, Vec<Bow>) {
        let traces = Vec::from_iter(curves.iter().map(trace));
        let (mut all, mut bows) = (0, Vec::<Bow>::new());
        for (place, link) in links.iter().enumerate() {
            let figure = typeset(&link.figure);
            let size = [SMALL.width(&figure) + 4.0, FIGURE_HEIGHT];
            let clashes = |area: Area| {
                let crosses = |trace: &[Place]| {
                    trace.windows(2).any(|ends| Area::between(ends[0], ends[1]).meets(area))
                };
                let curves =
                    traces.iter().enumerate().filter(|(other, trace)| *other != place && crosses(trace));
                let lines = self.lines.iter().filter(|&&y| area.top - 2.0 < y && y < area.bottom() + 2.0);
                let is_on_heads = (area.centre()[0] - self.x).abs() < area.width / 2.0 + 8.0;
                // A line under a figure does less harm than another figure.
                let figures =
                    bows.iter().filter(|bow| bow.area.meets(area)).count() + usize::from(is_on_heads);
                curves.count() + lines.count() + links.len() * figures
            };
            let (mut fewest, mut area) = (usize::MAX, Area::around(traces[place][SAMPLES / 2], size));
            for sample in (0..SAMPLES / 3).flat_map(|step| [SAMPLES / 2 - step, SAMPLES / 2 + step]) {
                let tried = Area::around(traces[place][sample], size);
                let own = clashes(tried);
                if own < fewest {
                    (fewest, area) = (own, tried);
                }
                if fewest == 0 {
                    break;
                }
            }
            all += fewest;
            bows.push(Bow { curve: curves[place], figure, area });
        }
        (all, bows)
    }
}

pub fn point_on(curve: &Curve, t: f64) -> Place {
    let s = 1.0 - t;
    let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
    [0, 1].map(|axis| curve.iter().zip(weights).map(|(point, weight)| weight * point[axis]).sum())
}

fn trace(curve: &Curve) -> Vec<Place> {
    (0..=SAMPLES).map(|sample| point_on(curve, sample as f64 / SAMPLES as f64)).collect()
}
