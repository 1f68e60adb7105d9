//! Draws one diagram. Every arrow ends in a level stretch of its own, which holds its figure, so nothing crosses that.

use super::super::canvas::{Anchor, Area, Canvas, Outline, Place, Px};
use super::super::style::{Colour, WHITE};
use super::super::text::{LABEL, SMALL, TINY, typeset};
use super::links::{Side, point_on};
use super::places::{NOTE_DEPTH, Places, Shape, Spacing};
use crate::present::plot::Ink;
use crate::present::plot::diagram::{Diagram, Link, Node, Target};
use crate::present::plot::style::Theme;

/// The length of an arrow after its figure.
const TIP: f64 = 16.0;
/// The length and half the width of an arrow's head.
const HEAD: [f64; 2] = [7.0, 2.8];
/// Between a figure and its arrow.
const PAD: f64 = 3.0;
/// Between a line and the figure that follows it.
const BEFORE: f64 = 5.0;
/// The first hues, which are all but black. That is kept for a hub.
const HUES: usize = 6;

pub struct Sketch {
    pub canvas: Canvas,
    /// What it covers.
    pub area: Area,
    theme: Theme,
    spacing: Spacing,
}

impl Sketch {
    pub fn of(diagram: &Diagram, spacing: Spacing, theme: Theme) -> Self {
        let mut sketch =
            Self { canvas: Canvas::default(), area: Area::around([0.0; 2], [0.0; 2]), theme, spacing };
        let stretch = level_stretch(&diagram.ovals);
        let places = Places::of(diagram, spacing, -stretch - spacing.fan);
        for (place, (node, oval)) in diagram.ovals.iter().zip(&places.ovals).enumerate() {
            let hue = theme.hue(Ink::Series(place % HUES));
            let landings = node.arrows.iter().map(|(target, _)| [0.0, places.landing(place, *target)]);
            sketch.oval(node, oval, &Vec::from_iter(landings), stretch, hue);
        }
        let outline = places.boxes.iter().fold(Outline::default(), |outline, own| outline.and_box(own.area));
        sketch.canvas.path(&outline, &theme.hue(Ink::Guide).stroke(1.0));
        for Shape { area, lines } in &places.boxes {
            sketch.canvas.lines(lines, area.centre(), Anchor::Middle, SMALL);
            sketch.cover(*area);
        }
        sketch.heading(diagram.headings.arrows, -(stretch + TIP) / 2.0);
        sketch.left_of_ovals(diagram, &places.ovals);
        sketch.right_of_boxes(diagram, &places.boxes);
        sketch
    }

    fn left_of_ovals(&mut self, diagram: &Diagram, ovals: &[Shape]) {
        let left = ovals.first().map_or(0.0, |oval| oval.area.left);
        let heights = Vec::from_iter(ovals.iter().map(Shape::middle));
        self.links(
            &diagram.oval_links,
            Side { x: left, outward: -1.0, heights: &heights, parting: 4.0, lines: &[] },
        );
        if let Some(hub) = diagram.hub_of(Target::Ovals) {
            self.hub(hub, [left, left], &heights, -1.0);
        }
    }

    fn right_of_boxes(&mut self, diagram: &Diagram, boxes: &[Shape]) {
        let (right, hub) = (boxes.first().map_or(0.0, |own| own.area.right()), diagram.hub_of(Target::Boxes));
        let shifted = |by: f64| Vec::from_iter(boxes.iter().map(|own| own.middle() + by));
        let (heights, lines) =
            if hub.is_some() { (shifted(4.5), shifted(-5.0)) } else { (shifted(0.0), vec![]) };
        let width = widest(diagram.boxes.iter().flat_map(|node| &node.note));
        let end = right + TIP + PAD + width;
        let mut arrows = Arrows::default();
        for (node, &y) in diagram.boxes.iter().zip(&heights) {
            if let Some(note) = &node.note {
                arrows = arrows.straight([right + TIP, y], [right, y]);
                self.canvas.text(&typeset(note), [end, y], Anchor::End, SMALL);
            }
        }
        arrows.draw(self.theme.hue(Ink::Guide), &mut self.canvas);
        self.cover(Area::between([right, 0.0], [end, 0.0]));
        let heading_end = self.heading(diagram.headings.notes, end - width / 2.0);
        let side = Side { x: end + PAD, outward: 1.0, heights: &heights, parting: 0.0, lines: &lines };
        self.links(&diagram.box_links, side);
        if let Some(hub) = hub {
            let clear = self.area.right().max(heading_end);
            self.hub(hub, [right, clear], &lines, 1.0);
            self.heading(diagram.headings.arrows, clear + (level_stretch([hub]) + TIP) / 2.0 + 4.0);
        }
    }

    /// Its arrows end at `edge` and these heights. Their figures stand further out than `clear`.
    fn hub(&mut self, hub: &Node, [edge, clear]: [f64; 2], heights: &[f64], outward: f64) {
        let (mut shape, stretch) = (Shape::oval(&hub.name), level_stretch([hub]));
        let landings = Vec::from_iter(hub.arrows.iter().map(|(target, _)| [edge, heights[*target]]));
        let middle = landings.iter().map(|[_, y]| y).sum::<f64>() / landings.len().max(1) as f64;
        let fan = self.spacing.fan * if landings.len() > 20 { 1.5 } else { 1.0 };
        let centre = [clear + outward * (stretch + fan + shape.area.width / 2.0), middle];
        shape.area = Area::around(centre, [shape.area.width, shape.area.height]);
        self.oval(hub, &shape, &landings, stretch + (clear - edge).abs(), self.theme.hue(Ink::Series(HUES)));
    }

    /// With its arrows, whose last `stretch` is level and starts with the figure.
    fn oval(
        &mut self,
        node: &Node,
        Shape { area, lines }: &Shape,
        landings: &[Place],
        stretch: f64,
        hue: Colour,
    ) {
        let ([x, y], mut arrows) = (area.centre(), Arrows::default());
        for ((_, figure), &[end, level]) in node.arrows.iter().zip(landings) {
            let onward = (end - x).signum();
            let (start, bend) = (x + onward * area.width / 2.0, end - onward * stretch);
            // All lines break off at one place, so that none is taken for a minus sign.
            let (last, resumed) = match onward > 0.0 {
                true => (end - TIP - PAD, end - TIP),
                false => (bend - PAD, bend - level_stretch([node]) + TIP),
            };
            let part = |share: f64| start + share * (bend - start);
            let curve = [[start, y], [part(0.35), y + 0.45 * (level - y)], [part(0.5), level], [bend, level]];
            arrows.lines = arrows.lines.and_curve(curve);
            arrows = arrows.straight([resumed, level], [end, level]);
            self.canvas.text(&typeset(figure), [last, level], Anchor::End, SMALL);
        }
        arrows.draw(hue, &mut self.canvas);
        let [cx, cy, rx, ry] = [x, y, area.width / 2.0, area.height / 2.0].map(Px);
        self.canvas.element(format_args!(
            "ellipse cx=\"{cx}\" cy=\"{cy}\" rx=\"{rx}\" ry=\"{ry}\" {} stroke=\"{hue}\" stroke-width=\"1.3\"",
            hue.wash(0.1)
        ));
        self.canvas.lines(lines, [x, y], Anchor::Middle, LABEL);
        self.cover(*area);
        if let Some(note) = &node.note {
            let arrow = Arrows::default().straight([x, area.top - 14.0], [x, area.top]);
            arrow.draw(self.theme.hue(Ink::Guide), &mut self.canvas);
            self.canvas.text(&typeset(note), [x, area.top - NOTE_DEPTH + 7.0], Anchor::Middle, SMALL);
            self.cover(Area { top: area.top - NOTE_DEPTH, ..*area });
        }
    }

    fn links(&mut self, links: &[Link], side: Side) {
        let (bows, mut arrows) = (side.bows(links, self.spacing.lane), Arrows::default());
        for curve in bows.iter().map(|bow| bow.curve) {
            let [start, out, _, end] = curve;
            arrows.lines = arrows.lines.and_curve(curve);
            arrows = arrows.head(out, start).head([out[0], end[1]], end);
            self.cover(Area::between(start, point_on(&curve, 0.5)));
        }
        arrows.draw(self.theme.hue(Ink::Guide), &mut self.canvas);
        let patches = bows.iter().fold(Outline::default(), |outline, bow| outline.and_box(bow.area));
        self.canvas.path(&patches, &WHITE.fill());
        for bow in &bows {
            self.canvas.text(&bow.figure, bow.area.centre(), Anchor::Middle, SMALL);
            self.cover(bow.area);
        }
    }

    /// Above the boxes, with a word on each line. Gives its right edge.
    fn heading(&mut self, words: &str, x: f64) -> f64 {
        let lines = Vec::from_iter(words.split_whitespace().map(String::from));
        let size = [TINY.widest(&lines), TINY.height(&lines)];
        let area = Area::around([x, -4.0 - size[1] / 2.0], size);
        let paint = self.theme.hue(Ink::Guide).fill();
        self.canvas.group(&paint, |canvas| canvas.lines(&lines, area.centre(), Anchor::Middle, TINY));
        self.cover(area);
        area.right()
    }

    fn cover(&mut self, area: Area) {
        let (old, new) = (self.area, area);
        self.area = Area::between(
            [old.left.min(new.left), old.top.min(new.top)],
            [old.right().max(new.right()), old.bottom().max(new.bottom())],
        );
    }
}

/// The length that the arrows of these nodes need for their figures and heads.
fn level_stretch<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> f64 {
    widest(nodes.into_iter().flat_map(|node| &node.arrows).map(|(_, figure)| figure)) + PAD + BEFORE + TIP
}

fn widest<'a>(figures: impl Iterator<Item = &'a String>) -> f64 {
    figures.map(|figure| SMALL.width(&typeset(figure))).fold(0.0, f64::max)
}

/// Arrows of one colour.
#[derive(Default)]
struct Arrows {
    lines: Outline,
    heads: Outline,
}

impl Arrows {
    fn straight(self, from: Place, to: Place) -> Self {
        Self { lines: self.lines.and([from, to]), ..self }.head(from, to)
    }

    /// At `tip`, for a level or upright line that comes from `from`.
    fn head(self, from: Place, tip @ [x, y]: Place) -> Self {
        let [back_x, back_y] =
            [from[0] - x, from[1] - y].map(|step| if step == 0.0 { 0.0 } else { step.signum() });
        let corner = |side: f64| [x + HEAD[0] * back_x + side * back_y, y + HEAD[0] * back_y + side * back_x];
        Self { heads: self.heads.and([tip, corner(HEAD[1]), corner(-HEAD[1])]).closed(), ..self }
    }

    fn draw(&self, colour: Colour, canvas: &mut Canvas) {
        canvas.path(&self.lines, &colour.stroke(1.0));
        canvas.path(&self.heads, &colour.fill());
    }
}
