use crate::library::prelude::*;
impl Report for super::invariance::Invariance {
    fn report(&self, _page: &mut Page) {}
}
impl Pictured for super::invariance::Invariance {
    fn plot(&self) -> Result<Plot, Fault> {
        Err(Fault::undefined("x"))
    }
}
