//! The types of parameters whose expression the evaluator runs many times before the call.

use std::sync::Arc;

use super::{Accepts, Argument, Count, Given, Param, Role, Spec};
use crate::data::{Cases, Cells, Notation};
use crate::diagnostic::Fault;
use crate::value::{Record, hidden_record};

/// How many times the form's [`Repeated`] or [`Resampled`] expression is evaluated.
pub struct Rounds;

impl Param for Rounds {
    type Rust = usize;
    const SPEC: Spec = Spec::of(Accepts::Rounds);

    fn take(argument: Argument) -> Result<usize, Fault> {
        Count::take(argument)
    }
}

/// The value of an expression in each round.
pub struct Repeated;

impl Param for Repeated {
    type Rust = Cells;
    const SPEC: Spec = Spec::of(Accepts::Repeated).role(Role::Setting);

    fn take(argument: Argument) -> Result<Cells, Fault> {
        Ok(argument.column().cells())
    }
}

/// An expression evaluated on the rows themselves and on resamples of them.
pub struct Resampled {
    pub original: f64,
    /// The result whose headline that is, if the expression gives one.
    pub result: Option<Arc<dyn Record>>,
    /// Its value in each resample where it is defined.
    pub values: Vec<f64>,
    /// The rows that the original value used.
    pub cases: Arc<Cases>,
    pub notation: Notation,
    /// The degrees of freedom of their design, if clusters were drawn.
    pub design_df: Option<f64>,
}

impl Param for Resampled {
    type Rust = Given<Self>;
    const SPEC: Spec = Spec::of(Accepts::Resampled).role(Role::Setting);

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Ok(Given::new(argument))
    }
}

hidden_record!(Resampled, RESAMPLED = "Resampled");
