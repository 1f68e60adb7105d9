//! A plot as a value.

use std::sync::Arc;

use super::{Declaration, Estimator, Record, Type};
use crate::present::plot::Plot;
use crate::present::{Block, Page, Report};

pub static PLOT: Declaration =
    Declaration { name: "Plot", about: "A picture.", base: None, plot: None, fields: &[] };

pub struct Picture(pub Arc<Plot>);

impl Record for Picture {
    fn declaration(&self) -> &'static Declaration {
        &PLOT
    }

    fn as_estimate(&self) -> Option<&(dyn Estimator + 'static)> {
        None
    }
}

impl Report for Picture {
    fn report(&self, page: &mut Page) {
        page.blocks.push(Block::Plot(self.0.clone()));
        page.say(self.0.caption.clone());
    }
}

impl Type {
    pub fn is_plot(&self) -> bool {
        matches!(self, Self::Record(record) if record.declaration.is(&PLOT))
    }
}
