//! What evaluating costs, and the bound on it for a script that isn't trusted.

use super::{Evaluated, Evaluator, NODE_WORK};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::value::Value;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Values handled, which stands for time.
    pub work: f64,
    /// Values made outside any round or group, which stands for memory.
    pub values: f64,
}

impl Cost {
    pub const UNLIMITED: Self = Self { work: f64::INFINITY, values: f64::INFINITY };
}

impl Evaluator<'_> {
    /// Counts one node, and the value that it has made if it is new.
    #[inline]
    pub(super) fn spend(&mut self, made: Option<&Value>, span: Span) -> Evaluated<()> {
        let values = made.map_or(0.0, values_in);
        self.cost.work += NODE_WORK + values;
        self.cost.values += if self.is_in_round { 0.0 } else { values };
        if self.cost.work > self.allowed.work || self.cost.values > self.allowed.values {
            return Err(too_costly(span));
        }
        Ok(())
    }
}

#[inline]
pub(super) fn values_in(value: &Value) -> f64 {
    match value {
        Value::Table(table) => (table.width() * table.rows().count()) as f64,
        Value::Column(column) => column.len() as f64,
        Value::Single(_) | Value::Record(_) => 0.0,
    }
}

#[cold]
fn too_costly(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Limit, span, "This takes more work or memory than marking allows.")
        .help("Ask for fewer rounds, or for fewer values.")
}
