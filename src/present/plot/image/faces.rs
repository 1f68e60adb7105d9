//! The embedded fonts, for PNG and PDF. The machine's own are never used, so an image is the same everywhere.

use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

pub(super) static MAIN: LazyLock<Face> = LazyLock::new(|| Face::new(dejavu::sans::regular()));
/// For Chinese, Japanese and Korean. Only PNG needs it, since an SVG's viewer has fonts of its own.
pub(super) static WIDE: LazyLock<Face> =
    LazyLock::new(|| Face::new(include_bytes!("../fonts/DroidSansFallback.ttf")));

pub(super) struct Face {
    pub file: &'static [u8],
    glyphs: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    em: f64,
}

impl Face {
    fn new(file: &'static [u8]) -> Self {
        let font = FontRef::new(file).expect("the embedded fonts are whole");
        let (size, location) = (Size::unscaled(), LocationRef::default());
        let em = font.metrics(size, location).units_per_em.into();
        Self { file, glyphs: font.charmap(), metrics: font.glyph_metrics(size, location), em }
    }

    pub fn advance(&self, c: char) -> Option<f64> {
        Some(f64::from(self.metrics.advance_width(self.glyphs.map(c)?)?) / self.em)
    }
}

#[test]
fn the_table_of_widths_is_that_of_the_main_font() {
    assert!((char::MIN..=char::MAX).all(|c| super::fonts::main_advance(c) == MAIN.advance(c)));
}
