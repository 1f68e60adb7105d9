//! Draws the layers of one panel.

use super::axes::Frame;
use super::canvas::{Area, Canvas, Outline, Place};
use super::keys::Keys;
use super::style::{self, WHITE};
use super::{cells, labels};
use crate::present::plot::{Layer, Mark, Point};

const CAP: f64 = 3.5;

pub fn draw(layers: &[Layer], frame: &Frame, keys: &Keys, grain: f64, canvas: &mut Canvas) {
    let (mut is_over_points, mut is_over_cells) = (false, false);
    let curve = |points: &mut dyn Iterator<Item = [f64; 2]>| thinned(points.map(|at| frame.place(at)), grain);
    for Layer { mark, ink, .. } in layers {
        let mut line = |outline: Outline| {
            if is_over_cells {
                canvas.path(&outline, &format!("{} stroke-opacity=\".7\"", WHITE.stroke(3.4)));
            }
            canvas.path(&outline, &style::line(*ink));
        };
        match mark {
            Mark::Line(points) => line(Outline::through(curve(&mut points.iter().copied()))),
            Mark::Vertical(x) => line(Outline::through(frame.vertical(*x))),
            Mark::Horizontal(y) => line(Outline::through(frame.horizontal(*y))),
            Mark::Points(points) => {
                let mut largest_first: Vec<&Point> = points.iter().collect();
                largest_first.sort_by_key(|point| std::cmp::Reverse(point.count));

                canvas.group(&keys.paint(points, *ink), |canvas| {
                    for point in largest_first {
                        style::symbol(*ink, frame.place(point.at), keys.radius(points, point.count), canvas);
                    }
                });
                is_over_points = true;
            }
            Mark::Density(density) => {
                cells::density(density, *ink, &keys.shades, frame, canvas);
                is_over_cells = true;
            }
            Mark::Band(steps) => {
                let above = curve(&mut steps.iter().map(|&[x, _, high]| [x, high]));
                let below = curve(&mut steps.iter().rev().map(|&[x, low, _]| [x, low]));
                let outline = Outline::through(above.into_iter().chain(below)).closed();
                canvas.path(&outline, &style::band(*ink, is_over_points || is_over_cells));
            }
            Mark::Boxes(boxes) => {
                let areas = boxes.iter().map(|own| frame.spanned(own.x, own.y));
                canvas.path(&areas.fold(Outline::default(), Outline::and_box), &style::boxes(*ink));
            }
            Mark::Segments(segments) => {
                let ends = segments.iter().map(|ends| ends.map(|end| frame.place(end)));
                canvas.path(&ends.fold(Outline::default(), and_capped), &style::segment(*ink));
            }
            Mark::Tiles(rows) => cells::tiles(rows, frame, grain == 0.0, canvas),
            Mark::Labels(_) => {}
        }
    }
    labels::draw(layers, frame, keys, canvas);
}

impl Frame {
    fn spanned(&self, x: [f64; 2], y: [f64; 2]) -> Area {
        Area::between(self.place([x[0], y[0]]), self.place([x[1], y[1]]))
    }
}

pub fn and_capped(outline: Outline, [from, to]: [Place; 2]) -> Outline {
    let (run, rise) = (to[0] - from[0], to[1] - from[1]);
    let length = (run * run + rise * rise).sqrt();
    let [across, down] = if length > 0.0 { [CAP * rise / length, -CAP * run / length] } else { [0.0, CAP] };
    let cap = |[x, y]: Place| [[x - across, y - down], [x + across, y + down]];
    outline.and([from, to]).and(cap(from)).and(cap(to))
}

/// Without the steps that are too short to matter at this grain.
fn thinned(places: impl Iterator<Item = Place>, grain: f64) -> Vec<Place> {
    let least = (grain / 2.0).max(0.2);
    let mut places: Vec<Place> = places.collect();
    let end = places.pop();
    places.dedup_by(|next, kept| (next[0] - kept[0]).abs() < least && (next[1] - kept[1]).abs() < least);
    places.extend(end);
    places
}
