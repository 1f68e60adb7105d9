use crate::library::prelude::*;
impl Report for super::result::Cfa {
    fn report(&self, _page: &mut Page) {}
}
