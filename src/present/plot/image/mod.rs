//! Draws a plot as SVG, and that SVG as PNG and PDF. Lengths are in CSS pixels, from the top left.

mod axes;
mod canvas;
mod cells;
mod coarsen;
mod diagram;
#[cfg(feature = "png")]
mod faces;
mod fonts;
mod keys;
mod labels;
mod layout;
mod legend;
mod marks;
#[cfg(feature = "png")]
mod outlines;
#[cfg(feature = "png")]
mod pdf;
#[cfg(feature = "png")]
mod raster;
mod sizing;
mod style;
mod text;

use std::path::Path;

use super::style::Style;
use super::{Layer, Plot};
use crate::present::html::escaped;
use canvas::{Canvas, Px};
use keys::Keys;
use layout::{Layout, MARGIN};

#[cfg(feature = "png")]
pub use {
    pdf::{Pdf, pdf},
    raster::{Png, png},
};

const POINTS_A_PIXEL: f64 = 0.75;
const MOST_BYTES: usize = 290_000;
/// The least size of a detail, tried in turn until the drawing is small enough. At 0 every point is drawn.
const GRAINS: [f64; 8] = [0.0, 3.0, 4.0, 6.0, 9.0, 14.0, 24.0, 48.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Pdf,
}

impl Format {
    /// The one that the extension of `path` names.
    pub fn of(path: &str) -> Option<Self> {
        match Path::new(path).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// One `<svg>` element with no ids, styles or references, so it is a file of its own and can also stand in a page.
pub fn svg(plot: &Plot) -> String {
    Drawing::of(plot).svg(plot)
}

/// As [`svg`], with no title or subtitle drawn, for a page that sets its own. Screen readers still get the title.
pub fn untitled_svg(plot: &Plot) -> String {
    svg(&Plot { style: Style { is_untitled: true, ..plot.style }, ..plot.clone() })
}

/// The size in points of the numbers along the axes, if they had to shrink to fit the size that was asked for.
pub fn shrunken_text(plot: &Plot) -> Option<f64> {
    let zoom = plot.style.width.or(plot.style.height).map(|_| Drawing::of(plot).zoom)?;
    (zoom < 0.99).then_some(zoom * text::SMALL.size * POINTS_A_PIXEL)
}

struct Drawing {
    /// Of the image.
    size: [f64; 2],
    /// What its elements are scaled by to fit that size.
    zoom: f64,
    elements: String,
}

impl Drawing {
    fn of(plot: &Plot) -> Self {
        if plot.has_diagrams() {
            return diagram::drawing(plot);
        }
        let layout = sizing::layout(plot);
        let plot = &*plot.cropped();
        let [finer @ .., coarsest] = GRAINS;
        let mut drawings = finer.into_iter().map(|grain| Self::at(grain, plot, &layout));
        drawings
            .find(|drawing| drawing.elements.len() <= MOST_BYTES)
            .unwrap_or_else(|| Self::at(coarsest, plot, &layout))
    }

    fn at(grain: f64, plot: &Plot, layout: &Layout) -> Self {
        let (layers, keys) = layout.contents(plot, grain);
        let panels = || layers.iter().zip(&layout.frames);
        let mut canvas = Canvas::default();
        panels().for_each(|(layers, frame)| marks::stripes(layers, frame, keys.theme, &mut canvas));
        layout.draw(plot, &mut canvas);
        panels().for_each(|(layers, frame)| marks::draw(layers, frame, &keys, grain, &mut canvas));
        let bottom = legend::draw(plot.legend_title(), &layers, &keys, layout, &mut canvas);
        let (size, zoom) = sizing::fitted([layout.width, bottom + MARGIN], plot.style);
        Self { size, zoom, elements: canvas.finish() }
    }

    fn svg(&self, plot: &Plot) -> String {
        let [width, height] = self.size.map(Px);
        let [inner_width, inner_height] = self.size.map(|length| Px(length / self.zoom));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {inner_width} {inner_height}\" font-family=\"{}\" font-size=\"{}\" fill=\"{}\">\n\
             <title>{}</title>\n<desc>{}</desc>\n\
             <rect width=\"{inner_width}\" height=\"{inner_height}\" fill=\"#fff\"/>\n{}</svg>\n",
            fonts::FAMILIES,
            text::SMALL.size,
            style::TEXT,
            escaped(&plot.title),
            escaped(&plot.caption.to_string()),
            self.elements
        )
    }
}

impl Layout {
    /// The layers of each panel at this grain, and the keys that they share.
    fn contents(&self, plot: &Plot, grain: f64) -> (Vec<Vec<Layer>>, Keys) {
        let panels = plot.panels.iter().zip(&self.frames);
        let layers: Vec<_> = panels.map(|(panel, frame)| coarsen::layers(panel, frame, grain)).collect();
        let keys = Keys::of(&layers, self, grain, plot.style.theme);
        (layers, keys)
    }
}
