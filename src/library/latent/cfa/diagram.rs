//! The path diagram of a confirmatory factor analysis.

use super::result::Cfa;
use crate::library::prelude::*;

impl Pictured for Cfa {
    fn plot(&self) -> Result<Plot, Fault> {
        Err(Fault::undefined("DIAGRAM"))
    }
}
