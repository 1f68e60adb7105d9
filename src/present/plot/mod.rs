//! One description of a plot, which every renderer draws. It is small however many cases it shows.

mod cropping;
pub mod dates;
pub mod diagram;
pub mod image;
pub mod joining;
pub mod scales;
pub mod style;
#[cfg(test)]
mod tests;
pub(super) mod text;
pub mod turning;
pub mod wording;

use crate::data::{Notation, Sample};
use crate::text::Prose;

use diagram::Diagram;
pub use image::{svg, untitled_svg};
use scales::Direction;
use style::Style;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    pub title: String,
    /// One or two sentences on what is drawn, which also stand in for it where it can't be seen.
    pub caption: Prose,
    pub panels: Vec<Panel>,
    /// Whether the panels are alike, and so share their scales.
    pub shares_scales: bool,
    /// The data behind it. An estimate's picture gets this from its basis.
    pub sample: Option<Sample>,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// What sets it apart from other panels, or what must be known to read it. It may be empty.
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// Later ones lie on top.
    pub layers: Vec<Layer>,
    /// The variable whose values name its series.
    pub series_of: Option<String>,
    /// A histogram's bars in narrower parts, from which it can take the width of its neighbours' bars.
    pub finer_bars: Vec<Rectangle>,
    /// What is drawn in place of axes and layers.
    pub diagram: Option<Diagram>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// Whether its numbers are days, as [`dates::day`] counts them.
    pub has_dates: bool,
    /// The ends that the user chose for it. What lies beyond them isn't drawn.
    pub range: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// It spans what is drawn, and at least `includes`. Ticks are written in `notation`.
    Numbers { includes: Vec<f64>, notation: Notation, is_whole: bool },
    /// Each stands at its place, counted from 0: from the left, or from the top.
    Categories(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub mark: Mark,
    pub ink: Ink,
    /// Its entry in the legend, if it has one. Layers with one name share an entry.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Each series has its own colour, and also its own symbol and dashes for where there is no colour.
    Series(usize),
    /// One series from its lightest (0) to its full strength (255), for bands that lie inside each other.
    Shade(usize, u8),
    /// For what only guides the eye, such as a diagonal.
    Guide,
}

/// Every coordinate is finite, and in the units of its axis.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Points(Vec<Point>),
    /// Too many points to draw, counted in cells.
    Density(Density),
    Line(Vec<[f64; 2]>),
    /// The area between two curves, as `[x, low, high]` from left to right.
    Band(Vec<[f64; 3]>),
    /// Shading across the whole panel, from a lower to a higher value of one axis.
    Stripe(Direction, [f64; 2]),
    /// Bars, boxes and the like.
    Boxes(Vec<Rectangle>),
    /// Each from one point to another, with caps: an interval or a whisker.
    Segments(Vec<[[f64; 2]; 2]>),
    /// A line across the whole panel at this x.
    Vertical(f64),
    Horizontal(f64),
    /// Words beside points. A renderer moves them apart, and leaves out those that still don't fit, last first.
    /// In the ink of a shade they name an area, and stand on their points.
    Labels(Vec<Label>),
    /// A heat map on two axes of categories: for each row, each column's value from -1 to 1, or NaN.
    Tiles(Vec<Vec<f64>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: [f64; 2],
    /// How many cases coincide here.
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Density {
    /// The lower left corner of the first cell.
    pub origin: [f64; 2],
    pub cell: [f64; 2],
    pub columns: usize,
    /// Row by row, from the bottom.
    pub counts: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub x: [f64; 2],
    pub y: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: [f64; 2],
    pub text: String,
}

impl Plot {
    pub fn single(title: impl Into<String>, caption: impl Into<Prose>, panel: Panel) -> Self {
        Self { title: title.into(), caption: caption.into(), panels: vec![panel], ..Self::default() }
    }
}

impl Ink {
    pub fn series(self) -> Option<usize> {
        match self {
            Self::Series(series) | Self::Shade(series, _) => Some(series),
            Self::Guide => None,
        }
    }
}

impl Panel {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            title: String::new(),
            x,
            y,
            layers: vec![],
            series_of: None,
            finer_bars: vec![],
            diagram: None,
        }
    }

    fn has_stripes(&self) -> bool {
        self.layers.iter().any(|layer| matches!(layer.mark, Mark::Stripe(..)))
    }

    /// With a title for the legend.
    pub fn with_series_of(self, variable: impl Into<String>) -> Self {
        Self { series_of: Some(variable.into()), ..self }
    }

    pub fn with(mut self, mark: Mark, ink: Ink) -> Self {
        self.layers.push(Layer { mark, ink, name: None });
        self
    }

    /// With a layer that the legend explains.
    pub fn with_named(mut self, name: impl Into<String>, mark: Mark, ink: Ink) -> Self {
        self.layers.push(Layer { mark, ink, name: Some(name.into()) });
        self
    }
}

impl Axis {
    pub fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale, has_dates: false, range: None }
    }

    pub fn dates(label: impl Into<String>) -> Self {
        Self { has_dates: true, ..Self::numbers(label) }
    }

    pub fn numbers(label: impl Into<String>) -> Self {
        Self::written(label, Notation::Plain)
    }

    pub fn written(label: impl Into<String>, notation: Notation) -> Self {
        Self::new(label, Scale::Numbers { includes: vec![], notation, is_whole: false })
    }

    /// From 0, with ticks at whole numbers.
    pub fn counts(label: impl Into<String>) -> Self {
        Self::new(label, Scale::Numbers { includes: vec![0.0], notation: Notation::Plain, is_whole: true })
    }

    pub fn categories(label: impl Into<String>, names: Vec<String>) -> Self {
        Self::new(label, Scale::Categories(names))
    }

    pub fn including(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        if let Scale::Numbers { includes, .. } = &mut self.scale {
            includes.extend(values);
        }
        self
    }
}
