//! The forms that built-ins take under a `design`, or on plausible values.
//!
//! No ordinary form ever sees weights, so none can ignore them. A built-in without a form here is refused.

mod describing;
mod design;
pub(super) mod estimate;
mod expressions;
mod measuring;
pub(super) mod plausible;
pub(super) mod relating;
mod weights;

use std::sync::LazyLock;

use foldhash::HashMap;

use super::frame::{Builtin, Form};

type Files = &'static [fn() -> Vec<Builtin>];

/// Each file declares further forms for built-ins of the same names.
const TOPICS: &[Files] = &[describing::FILES, relating::FILES, measuring::FILES, &[expressions::declared]];

pub fn forms(name: &str) -> &'static [Form] {
    static FORMS: LazyLock<HashMap<&str, Vec<Form>>> = LazyLock::new(|| {
        let marked =
            |forms: Vec<Form>| forms.into_iter().map(|form| Form { is_for_design: true, ..form }).collect();
        TOPICS
            .iter()
            .copied()
            .flatten()
            .flat_map(|file| file())
            .map(|builtin| (builtin.name, marked(builtin.forms)))
            .collect()
    });
    FORMS.get(name).map_or(&[], Vec::as_slice)
}

/// The `design` statement, whose options are declared as the parameters of a built-in are.
pub fn statement() -> &'static Builtin {
    static DESIGN: LazyLock<Builtin> = LazyLock::new(|| design::declared().remove(0));
    &DESIGN
}

/// What a file of forms for a design needs.
mod prelude {
    pub(super) use super::estimate::*;
    pub(super) use crate::library::prelude::*;
    pub(super) use crate::stats::survey::{self, Statistic, Terms, Totals};
}
