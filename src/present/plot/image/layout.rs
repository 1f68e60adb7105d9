//! Places the title, the panels and the labels of their axes. The canvas grows to hold them.

use super::axes::{Edge, Frame};
use super::canvas::{Anchor, Area, Canvas, Place};
use super::text::{LABEL, SMALL, TITLE, Type};
use crate::present::plot::scales::Direction;
use crate::present::plot::{Mark, Panel, Plot, Scale};

pub const MARGIN: f64 = 14.0;
const GAP: f64 = 16.0;
/// Between a label and what it labels.
const PAD: f64 = 7.0;
pub const LEAST_WIDTH: f64 = 480.0;
/// The width and height of all panels together, beyond which the names of categories are thinned.
pub const MOST_ROOM: [f64; 2] = [1500.0, 2400.0];
/// The least room for a category whose name is written.
const SLOT: f64 = 18.0;

pub struct Layout {
    pub frames: Vec<Frame>,
    pub width: f64,
    /// What the panels and their labels take of it.
    pub needed_width: f64,
    /// Where the title and the legend start.
    pub left: f64,
    /// Of all but the legend.
    pub bottom: f64,
    headings: Vec<Heading>,
}

/// A title, or the label of an axis.
struct Heading {
    lines: Vec<String>,
    at: Place,
    kind: Type,
    lie: Lie,
}

enum Lie {
    Flush,
    Centred,
    Upright,
}

/// What stands along one side of the panels.
struct Side {
    edges: Vec<Edge>,
    has_one_scale: bool,
    /// One for each panel, or one for all.
    labels: Vec<Vec<String>>,
    tick_depth: f64,
    label_depth: f64,
}

impl Side {
    /// `length` is that of one panel, and `count` how many lie along this side.
    fn of(plot: &Plot, direction: Direction, length: f64, count: usize) -> Self {
        let edge = if direction == Direction::X { Edge::bottom } else { Edge::side };
        let mut edges: Vec<Edge> = vec![];
        for (place, panel) in plot.panels.iter().enumerate() {
            let is_as_first =
                plot.shares_scales && place > 0 && panel.axis(direction) == plot.panels[0].axis(direction);
            edges.push(if is_as_first { edges[0].clone() } else { edge(plot, panel, length) });
        }
        let mut labels: Vec<&str> = plot.panels.iter().map(|panel| &*panel.axis(direction).label).collect();
        let has_one_label = labels.iter().all(|label| *label == labels[0]);
        labels.truncate(if has_one_label { 1 } else { labels.len() });
        // In a narrow image, a label had better reach into the margins than wrap.
        let overhang =
            if plot.style.width.is_some() && direction == Direction::X { 2.0 * MARGIN } else { 0.0 };
        let room = if has_one_label { length * count as f64 + overhang } else { length };
        let labels: Vec<_> = labels.iter().map(|label| LABEL.wrapped(label, room, 3)).collect();
        Self {
            has_one_scale: has_one_label && plot.shares_scales && edges.iter().all(|edge| *edge == edges[0]),
            tick_depth: most(edges.iter().map(|edge| edge.depth(direction))),
            label_depth: most(labels.iter().map(|lines| padded(LABEL.height(lines)))),
            edges,
            labels,
        }
    }

    fn depth(&self) -> f64 {
        self.tick_depth + self.label_depth
    }

    /// The room that it takes between two panels.
    fn inner_depth(&self) -> f64 {
        match (self.has_one_scale, self.labels.len()) {
            (true, _) => 0.0,
            (false, 1) => self.tick_depth,
            (false, _) => self.depth(),
        }
    }

    /// Each label with the area that it is about, and the depth of the ticks between them.
    fn labelled(&self, direction: Direction, all: Area, frames: &[Frame]) -> Vec<(Vec<String>, Area, f64)> {
        if let [label] = &self.labels[..] {
            return vec![(label.clone(), all, self.tick_depth)];
        }
        let panels = self.labels.iter().zip(frames).zip(&self.edges);
        panels.map(|((label, frame), edge)| (label.clone(), frame.area, edge.depth(direction))).collect()
    }
}

impl Layout {
    pub fn natural(plot: &Plot) -> Self {
        let (columns, panel) = grid(plot);
        Self::of(plot, columns, panel, LEAST_WIDTH)
    }

    /// With `columns` of panels that each have this width and height.
    pub fn of(plot: &Plot, columns: usize, [width, height]: [f64; 2], least_width: f64) -> Self {
        let count = plot.panels.len();
        let rows = count.div_ceil(columns).max(1);
        let (x, y) =
            (Side::of(plot, Direction::X, width, columns), Side::of(plot, Direction::Y, height, rows));
        let [before, after] = [0, 1].map(|end| most(x.edges.iter().map(|edge| edge.overhang(width)[end])));
        let kind = if columns > 3 || width < 160.0 { SMALL } else { LABEL };
        let names: Vec<_> = plot.panels.iter().map(|panel| kind.wrapped(&panel.title, width, 2)).collect();
        let name_depth = most(names.iter().map(|lines| padded(kind.height(lines))));

        let step = [
            width + (GAP + y.inner_depth()).max(before + after + PAD),
            height + GAP - PAD + x.inner_depth() + name_depth.max(PAD),
        ];
        let [all_width, all_height] =
            [width + (columns - 1) as f64 * step[0], height + (rows - 1) as f64 * step[1]];
        let left = MARGIN + y.depth().max(before);
        let needed = left + all_width + after.max(4.0) + MARGIN;
        let canvas_width = needed.max(least_width);
        let left = left + (canvas_width - needed) / 2.0;

        // The title stands over the panels, unless long names have pushed them too far to the right.
        let is_narrow = canvas_width < LEAST_WIDTH;
        let title_kind = if is_narrow { LABEL } else { TITLE };
        let (title, subtitle) =
            if plot.style.is_untitled { ("", String::new()) } else { (&*plot.title, plot.subtitle()) };
        let is_indented = !is_narrow && (left < 100.0 || left + TITLE.width(title) + MARGIN < canvas_width);
        let text_left = if is_indented { left } else { MARGIN };
        let title = title_kind.wrapped(title, canvas_width - text_left - MARGIN, 3);
        let subtitle = SMALL.wrapped(&subtitle, canvas_width - text_left - MARGIN, 4);
        let top = MARGIN + padded(title_kind.height(&title) + SMALL.height(&subtitle)) + 3.0 + name_depth;
        let all = Area { left, top, width: all_width, height: all_height };

        let frame = |place: usize| {
            let (column, row) = (place % columns, place / columns);
            let (left, top) = (left + column as f64 * step[0], top + row as f64 * step[1]);
            Frame {
                area: Area { left, top, width, height },
                x: x.edges[place].clone(),
                y: y.edges[place].clone(),
                has_ticks: [!x.has_one_scale || place + columns >= count, !y.has_one_scale || column == 0],
                is_cropped: plot.panels[place].x.range.or(plot.panels[place].y.range).is_some(),
            }
        };
        let frames: Vec<Frame> = (0..count).map(frame).collect();

        let at = [text_left, MARGIN + title_kind.height(&title) / 2.0];
        let below = [text_left, MARGIN + title_kind.height(&title) + 1.0 + SMALL.height(&subtitle) / 2.0];
        let mut headings = vec![
            Heading { lines: title, at, kind: title_kind, lie: Lie::Flush },
            Heading { lines: subtitle, at: below, kind: SMALL, lie: Lie::Flush },
        ];
        for (lines, Frame { area, .. }) in names.into_iter().zip(&frames) {
            let at = [area.centre()[0], area.top - 4.0 - kind.height(&lines) / 2.0];
            headings.push(Heading { lines, at, kind, lie: Lie::Centred });
        }
        for (lines, area, ticks) in x.labelled(Direction::X, all, &frames) {
            let at = [area.centre()[0], area.bottom() + ticks + PAD + LABEL.height(&lines) / 2.0];
            headings.push(Heading { lines, at, kind: LABEL, lie: Lie::Centred });
        }
        for (lines, area, ticks) in y.labelled(Direction::Y, all, &frames) {
            let at = [area.left - ticks - PAD - LABEL.height(&lines) / 2.0, area.centre()[1]];
            headings.push(Heading { lines, at, kind: LABEL, lie: Lie::Upright });
        }
        let bottom = all.bottom() + x.depth();
        Self { frames, width: canvas_width, needed_width: needed, left: text_left, bottom, headings }
    }

    pub fn draw(&self, plot: &Plot, canvas: &mut Canvas) {
        for Heading { lines, at, kind, lie } in self.headings.iter().filter(|own| !own.lines.is_empty()) {
            match lie {
                Lie::Flush => canvas.lines(lines, *at, Anchor::Start, *kind),
                Lie::Centred => canvas.lines(lines, *at, Anchor::Middle, *kind),
                Lie::Upright => canvas.turned(90, lines, *at, Anchor::Middle, *kind),
            }
        }
        plot.panels.iter().zip(&self.frames).for_each(|(panel, frame)| frame.draw(panel, canvas));
    }
}

/// The number of columns, and the size of each panel.
pub fn grid(plot: &Plot) -> (usize, [f64; 2]) {
    let count = plot.panels.len().max(1);
    let columns = if count <= 3 { count } else { (count as f64).sqrt().ceil() as usize };
    let usual = match columns {
        1 => [560.0, 340.0],
        2 => [300.0, 250.0],
        3 => [210.0, 180.0],
        _ => [160.0, 125.0],
    };
    let sizes: Vec<[f64; 2]> = plot.panels.iter().map(|panel| wanted(plot, panel, usual)).collect();
    let [width, height] = [0, 1].map(|axis| most(sizes.iter().map(|size| size[axis])));
    // Wide panels go in fewer columns, but not so few that the picture becomes a ribbon.
    let columns = ((MOST_ROOM[0] / width) as usize).clamp(columns.div_ceil(2), columns);
    let limit = |axis: usize, count: usize| (MOST_ROOM[axis] / count as f64).max(usual[axis]);
    (columns, [width.min(limit(0, columns)), height.min(limit(1, count.div_ceil(columns)))])
}

fn wanted(plot: &Plot, panel: &Panel, [width, height]: [f64; 2]) -> [f64; 2] {
    let slots = |scale: &Scale| match scale {
        Scale::Categories(names) => Some(names.len().max(1) as f64),
        Scale::Numbers { .. } => None,
    };
    let span = |direction| {
        let ruler = plot.ruler(panel, direction, 2);
        [ruler.low, ruler.high]
    };
    match (slots(&panel.x.scale), slots(&panel.y.scale)) {
        (Some(columns), Some(rows))
            if panel.layers.iter().any(|layer| matches!(layer.mark, Mark::Tiles(_))) =>
        {
            let longer = columns.max(rows);
            let least = if longer <= 25.0 && plot.panels.len() <= 4 { 34.0 } else { SLOT };
            let tile = (1.2 * height / longer).clamp(least, 90.0);
            [(tile * columns).max(120.0), (tile * rows).max(90.0)]
        }
        // As in a ROC curve, whose diagonal should lie at 45 degrees.
        (None, None) if span(Direction::X) == span(Direction::Y) => [width.min(1.2 * height); 2],
        (columns, rows) => [
            columns.map_or(width, |count| width.min(200.0 + 90.0 * count).max(SLOT * count)),
            rows.map_or(height, |count| height.min(room_for_rows(panel, count)).max(SLOT * count)),
        ],
    }
}

/// Stripes tie the rows together, so those can stand closer.
fn room_for_rows(panel: &Panel, rows: f64) -> f64 {
    if panel.has_stripes() { 40.0 + 30.0 * rows } else { 70.0 + 45.0 * rows }
}

fn most(lengths: impl Iterator<Item = f64>) -> f64 {
    lengths.fold(0.0, f64::max)
}

fn padded(height: f64) -> f64 {
    if height > 0.0 { height + PAD } else { 0.0 }
}
