//! Sets the diagrams of a plot side by side under its title, and fits them to the size that was asked for.

mod links;
mod places;
mod sketch;

use super::canvas::{Anchor, Canvas, Px};
use super::layout::{LEAST_WIDTH, MARGIN, MOST_ROOM};
use super::text::{LABEL, SMALL, TITLE, Type};
use super::{Drawing, sizing};
use crate::present::plot::Plot;
use places::Spacing;
use sketch::Sketch;

/// Between two diagrams.
const GAP: f64 = 28.0;
/// Under a title.
const PAD: f64 = 10.0;
/// From the tightest spacing, through the usual one at 0, to the widest.
const STRETCHES: [f64; 9] = [-1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0];

pub(super) fn drawing(plot: &Plot) -> Drawing {
    let (count, asked) = (plot.panels.len(), [plot.style.width, plot.style.height]);
    let usual = Sheet::of(plot, 1, [0.0; 2]);
    let most = ((MOST_ROOM[0] / usual.step) as usize).clamp(1, count);
    let mut columns = count.div_ceil(count.div_ceil(most));
    let mut stretch = [0.0; 2];
    if asked != [None; 2] {
        // The gaps give way first, and the text shrinks only if it must.
        let zoom = |columns, stretch| sizing::fitted(Sheet::of(plot, columns, stretch).size, plot.style).1;
        let zooms = (1..=columns).map(|columns| (columns, zoom(columns, [-1.0; 2])));
        let best;
        (columns, best) = zooms.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((1, 1.0));
        stretch = [-1.0; 2];
        for (axis, length) in asked.iter().enumerate() {
            let with = |own: f64| if axis == 0 { [own, stretch[1]] } else { [stretch[0], own] };
            let choices = STRETCHES.into_iter().filter(|&own| own <= 0.0 || length.is_some());
            stretch = choices.map(with).rfind(|&own| zoom(columns, own) >= best).unwrap_or(stretch);
        }
    }
    Sheet::of(plot, columns, stretch).drawing(plot)
}

struct Sheet {
    title: Vec<String>,
    subtitle: Vec<String>,
    /// Each with the lines of its own title.
    sketches: Vec<(Vec<String>, Sketch)>,
    columns: usize,
    /// From one column to the next.
    step: f64,
    size: [f64; 2],
    title_kind: Type,
}

impl Sheet {
    fn of(plot: &Plot, columns: usize, stretch: [f64; 2]) -> Self {
        let diagrams = plot.diagrams();
        let sketch = |own| Sketch::of(own, Spacing::of(own, stretch), plot.style.theme);
        let sketches = Vec::from_iter(diagrams.iter().map(|(_, own)| sketch(own)));
        let widest = sketches.iter().map(|own| own.area.width).fold(0.0, f64::max);
        let needed = 2.0 * MARGIN + columns as f64 * (widest + GAP) - GAP;
        let width = needed.max(plot.style.width.unwrap_or(LEAST_WIDTH));
        let title_kind = if width < LEAST_WIDTH { LABEL } else { TITLE };
        let unless_untitled = |lines| if plot.style.is_untitled { vec![] } else { lines };
        let titles = diagrams.iter().map(|(title, _)| LABEL.wrapped(title, widest, 8));
        let mut sheet = Self {
            title: unless_untitled(title_kind.wrapped(&plot.title, width - 2.0 * MARGIN, 3)),
            subtitle: unless_untitled(SMALL.wrapped(&plot.subtitle(), width - 2.0 * MARGIN, 4)),
            sketches: titles.zip(sketches).collect(),
            columns,
            step: widest + GAP,
            size: [width, 0.0],
            title_kind,
        };
        let tiers: f64 = sheet.tiers().map(|(_, [title, height])| title + height + GAP).sum();
        sheet.size[1] = sheet.top() + tiers - GAP + MARGIN;
        sheet
    }

    /// Where the diagrams start.
    fn top(&self) -> f64 {
        MARGIN + padded(self.title_kind.height(&self.title) + SMALL.height(&self.subtitle))
    }

    /// Each row of diagrams, with the height of their titles and their own.
    fn tiers(&self) -> impl Iterator<Item = (&[(Vec<String>, Sketch)], [f64; 2])> {
        self.sketches.chunks(self.columns).map(|tier| {
            let heights = tier.iter().map(|(title, own)| [padded(LABEL.height(title)), own.area.height]);
            (tier, heights.fold([0.0_f64; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])]))
        })
    }

    fn drawing(&self, plot: &Plot) -> Drawing {
        let (size, zoom) = sizing::fitted(self.size, plot.style);
        let (mut canvas, title_height) = (Canvas::default(), self.title_kind.height(&self.title));
        canvas.lines(&self.title, [MARGIN, MARGIN + title_height / 2.0], Anchor::Start, self.title_kind);
        let below = MARGIN + title_height + 1.0 + SMALL.height(&self.subtitle) / 2.0;
        canvas.lines(&self.subtitle, [MARGIN, below], Anchor::Start, SMALL);
        let mut top = self.top() + (size[1] / zoom - self.size[1]) / 2.0;
        for (tier, [title_depth, height]) in self.tiers() {
            for (column, (title, Sketch { canvas: own, area, .. })) in tier.iter().enumerate() {
                let middle =
                    size[0] / zoom / 2.0 + (column as f64 - (self.columns - 1) as f64 / 2.0) * self.step;
                canvas.lines(title, [middle, top + LABEL.height(title) / 2.0], Anchor::Middle, LABEL);
                let [x, y] = [middle - area.centre()[0], top + title_depth - area.top].map(Px);
                canvas.group(&format!("transform=\"translate({x} {y})\""), |canvas| canvas.add(own));
            }
            top += title_depth + height + GAP;
        }
        Drawing { size, zoom, elements: canvas.finish() }
    }
}

fn padded(height: f64) -> f64 {
    if height > 0.0 { height + PAD } else { 0.0 }
}
