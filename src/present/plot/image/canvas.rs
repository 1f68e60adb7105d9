//! Writes SVG elements, with coordinates rounded to keep them short.

use std::fmt::{self, Display, Write};

use super::fonts::{WIDE_FAMILY, needs_wide_font};
use super::text::{SMALL, Type};
use crate::present::html::escaped;

pub type Place = [f64; 2];

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn around([x, y]: Place, [width, height]: [f64; 2]) -> Self {
        Self { left: x - width / 2.0, top: y - height / 2.0, width, height }
    }

    pub fn between([x, y]: Place, [other_x, other_y]: Place) -> Self {
        let (width, height) = ((x - other_x).abs(), (y - other_y).abs());
        Self { left: x.min(other_x), top: y.min(other_y), width, height }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Place {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right()
            && other.left < self.right()
            && self.top < other.bottom()
            && other.top < self.bottom()
    }

    pub fn has_on_edge(self, [x, y]: Place) -> bool {
        let insets = [x - self.left, self.right() - x, y - self.top, self.bottom() - y];
        insets.into_iter().fold(f64::MAX, f64::min).abs() < 0.01
    }

    /// Its point that is nearest to the one given.
    pub fn nearest(self, [x, y]: Place) -> Place {
        [x.clamp(self.left, self.right()), y.clamp(self.top, self.bottom())]
    }
}

/// A length, written to a tenth of a pixel.
pub struct Px(pub f64);

impl Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (10.0 * self.0).round() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        match size % 10 {
            0 => write!(out, "{sign}{}", size / 10),
            tenth => write!(out, "{sign}{}.{tenth}", size / 10),
        }
    }
}

/// The `d` of a `<path>`.
#[derive(Default)]
pub struct Outline(String);

impl Outline {
    pub fn through(places: impl IntoIterator<Item = Place>) -> Self {
        Self::default().and(places)
    }

    /// With one more line, which isn't joined to the others.
    pub fn and(mut self, places: impl IntoIterator<Item = Place>) -> Self {
        for (step, [x, y]) in places.into_iter().enumerate() {
            _ = write!(self.0, "{}{} {}", if step == 0 { 'M' } else { ' ' }, Px(x), Px(y));
        }
        self
    }

    /// With a cubic curve: its start, two control points and its end.
    pub fn and_curve(mut self, places: [Place; 4]) -> Self {
        for (lead, [x, y]) in ['M', 'C', ' ', ' '].into_iter().zip(places) {
            _ = write!(self.0, "{lead}{} {}", Px(x), Px(y));
        }
        self
    }

    pub fn closed(mut self) -> Self {
        self.0.extend((!self.0.is_empty()).then_some('z'));
        self
    }

    pub fn and_box(mut self, area: Area) -> Self {
        let [left, top, right, bottom] = [area.left, area.top, area.right(), area.bottom()].map(Px);
        _ = write!(self.0, "M{left} {top}H{right}V{bottom}H{left}z");
        self
    }
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn finish(self) -> String {
        self.0
    }

    pub fn add(&mut self, other: &Self) {
        self.0.push_str(&other.0);
    }

    pub fn element(&mut self, element: fmt::Arguments) {
        _ = writeln!(self.0, "<{element}/>");
    }

    pub fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        _ = writeln!(self.0, "<g {attributes}>");
        draw(self);
        self.0.push_str("</g>\n");
    }

    pub fn path(&mut self, outline: &Outline, paint: &str) {
        if !outline.0.is_empty() {
            self.element(format_args!("path d=\"{}\" {paint}", outline.0));
        }
    }

    pub fn rectangle(&mut self, area: Area, paint: &str) {
        self.path(&Outline::default().and_box(area), paint);
    }

    /// Lines of text whose middle is at the height of `at`.
    pub fn lines(&mut self, lines: &[String], [x, y]: Place, anchor: Anchor, kind: Type) {
        let first = y - (kind.height(lines) - kind.line()) / 2.0;
        for (place, line) in lines.iter().enumerate() {
            self.text(line, [x, first + place as f64 * kind.line()], anchor, kind);
        }
    }

    /// As `lines`, turned anticlockwise about `at`.
    pub fn turned(&mut self, degrees: u8, lines: &[String], at: Place, anchor: Anchor, kind: Type) {
        let turn = format!("transform=\"rotate(-{degrees} {} {})\"", Px(at[0]), Px(at[1]));
        self.group(&turn, |canvas| canvas.lines(lines, at, anchor, kind));
    }

    pub fn text(&mut self, text: &str, [x, y]: Place, anchor: Anchor, kind: Type) {
        // Word processors ignore `dominant-baseline`.
        _ = write!(self.0, "<text x=\"{}\" y=\"{}\"", Px(x), Px(y + 0.36 * kind.size));
        self.0.push_str(match anchor {
            Anchor::Start => "",
            Anchor::Middle => " text-anchor=\"middle\"",
            Anchor::End => " text-anchor=\"end\"",
        });
        if kind != SMALL {
            _ = write!(self.0, " font-size=\"{}\"", kind.size);
        }
        self.0.push('>');
        // resvg can't change fonts by itself in a line that has a ligature.
        let characters: Vec<char> = escaped(text).chars().collect();
        for run in characters.chunk_by(|&one, &next| needs_wide_font(one) == needs_wide_font(next)) {
            let words = String::from_iter(run);
            _ = match needs_wide_font(run[0]) {
                true => write!(self.0, "<tspan font-family=\"{WIDE_FAMILY},sans-serif\">{words}</tspan>"),
                false => write!(self.0, "{words}"),
            };
        }
        self.0.push_str("</text>\n");
    }
}
