//! Places the boxes of a diagram in a column, and its ovals to the left of them.

use super::super::canvas::Area;
use super::super::text::{LABEL, SMALL};
use crate::present::plot::diagram::{Diagram, Link, Node, Target, names};

/// The height that the figure on one arrow needs.
const SLOT: f64 = 15.0;
/// Between the boxes of one oval and those of the next.
const GROUP_GAP: f64 = 9.0;
/// From one box to the next, if the figure of a link must stand between them.
const LINKED_ROW: f64 = 38.0;
/// What a note and its arrow take above an oval.
pub const NOTE_DEPTH: f64 = 28.0;

#[derive(Clone, Copy)]
pub struct Spacing {
    /// The width in which the arrows of an oval spread out.
    pub fan: f64,
    /// The least width from one link to the next.
    pub lane: f64,
    /// The most width of a line of a box's name.
    name: f64,
    /// From one box to the next.
    row: f64,
}

impl Spacing {
    /// The usual one at a stretch of 0, across and down. It runs from -1 to 1.
    pub fn of(diagram: &Diagram, [across, down]: [f64; 2]) -> Self {
        let stretched = |stretch: f64, [least, usual, most]: [f64; 3]| {
            usual + stretch * if stretch < 0.0 { usual - least } else { most - usual }
        };
        let longest = diagram.ovals.iter().map(|oval| oval.arrows.len()).max().unwrap_or(0) as f64;
        // The arrow of a hub comes in above that of the note.
        let least_row = if diagram.hub_of(Target::Boxes).is_some() { 22.0 } else { 18.0 };
        let row = (720.0 / diagram.boxes.len() as f64).clamp(least_row, 28.0);
        Self {
            fan: stretched(across, [26.0, (50.0 + 3.0 * longest).min(150.0), 220.0]),
            lane: stretched(across, [22.0, 30.0, 40.0]),
            name: stretched(across, [100.0, 230.0, 340.0]),
            row: stretched(down, [least_row, row, 48.0]),
        }
    }
}

pub struct Shape {
    pub area: Area,
    pub lines: Vec<String>,
}

impl Shape {
    /// Around the origin.
    pub fn oval(name: &str) -> Self {
        let room = [96.0, 130.0].into_iter().find(|&room| LABEL.wraps_whole(name, room, 2)).unwrap_or(130.0);
        let lines = LABEL.wrapped(name, room, 3);
        // The corners of several lines come nearer to the edge than those of one.
        let margin = if lines.len() > 1 { 1.3 } else { 1.1 };
        let size = [(margin * LABEL.widest(&lines) + 20.0).max(72.0), 1.5 * LABEL.height(&lines) + 14.0];
        Self { area: Area::around([0.0; 2], size), lines }
    }

    pub fn middle(&self) -> f64 {
        self.area.centre()[1]
    }
}

pub struct Places {
    /// Their left edges are at 0.
    pub boxes: Vec<Shape>,
    /// All are as wide. Their right edges are at `right`.
    pub ovals: Vec<Shape>,
    /// For each box, the ovals that point at it, from the top down.
    sources: Vec<Vec<usize>>,
}

impl Places {
    pub fn of(diagram: &Diagram, spacing: Spacing, right: f64) -> Self {
        let mut sources = vec![vec![]; diagram.boxes.len()];
        for (oval, node) in diagram.ovals.iter().enumerate() {
            node.arrows.iter().for_each(|(target, _)| sources[*target].push(oval));
        }
        let mut ovals = Vec::from_iter(names(&diagram.ovals).iter().map(|name| Shape::oval(name)));
        let width = ovals.iter().map(|oval| oval.area.width).fold(0.0, f64::max);
        let height = ovals.iter().map(|oval| oval.area.height).fold(0.0, f64::max);
        let has_notes = diagram.ovals.iter().any(|oval| oval.note.is_some());
        let pitch = height + if has_notes { NOTE_DEPTH + 8.0 } else { 22.0 };

        let boxes = column(diagram, &sources, spacing, pitch);
        let mut middles =
            Vec::from_iter(diagram.ovals.iter().map(|oval| beside(oval, &boxes, &sources)).enumerate());
        middles.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut least = f64::MIN;
        for (oval, middle) in middles {
            ovals[oval].area = Area::around([right - width / 2.0, middle.max(least)], [width, height]);
            least = middle.max(least) + pitch;
        }
        for own in &mut sources {
            own.sort_by(|&a, &b| ovals[a].middle().total_cmp(&ovals[b].middle()));
        }
        Self { boxes, ovals, sources }
    }

    /// The height at which the arrow of an oval meets a box. Each has its own, so that their figures stay apart.
    pub fn landing(&self, oval: usize, target: usize) -> f64 {
        let sources = &self.sources[target];
        let place = sources.iter().position(|&own| own == oval).unwrap_or(0);
        self.boxes[target].middle() + SLOT * (place as f64 - (sources.len() - 1) as f64 / 2.0)
    }
}

/// `pitch` is the height that an oval needs, which the boxes beside it must take too.
fn column(diagram: &Diagram, sources: &[Vec<usize>], spacing: Spacing, pitch: f64) -> Vec<Shape> {
    let lines = Vec::from_iter(names(&diagram.boxes).iter().map(|name| SMALL.wrapped(name, spacing.name, 2)));
    let width = (SMALL.widest(lines.iter().flatten()) + 14.0).max(40.0);
    let least = (spacing.row - 3.0).min(21.0);
    let (mut boxes, mut top, mut group_top) = (vec![], 0.0, 0.0);
    for (place, lines) in lines.into_iter().enumerate() {
        if place > 0 && sources[place].first() != sources[place - 1].first() {
            top = f64::max(top + GROUP_GAP, group_top + pitch);
            group_top = top;
        }
        let further = (lines.len().max(sources[place].len()).max(1) - 1) as f64 * SLOT;
        boxes.push(Shape { area: Area { left: 0.0, top, width, height: least + further }, lines });
        let is_linked = |link: &Link| link.ends.contains(&place) && link.ends.contains(&(place + 1));
        top += (spacing.row + further).max(if diagram.box_links.iter().any(is_linked) {
            LINKED_ROW
        } else {
            0.0
        });
    }
    boxes
}

/// The height of the middle of the boxes that an oval has to itself, or else of all that it has.
fn beside(oval: &Node, boxes: &[Shape], sources: &[Vec<usize>]) -> f64 {
    let targets = || oval.arrows.iter().map(|(target, _)| *target);
    let fewest = targets().map(|target| sources[target].len()).min();
    let own = Vec::from_iter(targets().filter(|&target| Some(sources[target].len()) == fewest));
    own.iter().map(|&target| boxes[target].middle()).sum::<f64>() / own.len().max(1) as f64
}
