//! `if`. Both branches see all rows, but a fault counts only in the rows that take its branch.

use super::{Evaluated, Evaluator, is_undefined, kind_of};
use crate::check::typed::Expr;
use crate::data::Cell;
use crate::value::Value;
use crate::value::operators::{Branch, Live, choose};

impl<'a> Evaluator<'a> {
    pub(super) fn choice(
        &mut self,
        [condition, then, otherwise]: &'a [Expr; 3],
        whole: &Expr,
        live: Live,
    ) -> Evaluated {
        let test = self.truth(condition, live)?;
        let (a, b) = (self.branch(then, &test, true, live)?, self.branch(otherwise, &test, false, live)?);
        let parts = [(&test, &*condition.label), (&a, &*then.label), (&b, &*otherwise.label)];
        choose(kind_of(whole), parts).map_err(|fault| fault.at(whole.span))
    }

    fn branch(&mut self, branch: &'a Expr, test: &Value, taken: bool, outer: Live) -> Evaluated {
        let rows = match test {
            Value::Column(condition) => Branch { condition, taken, outer },
            single if single.as_cell().and_then(Cell::truth) == Some(taken) => {
                return self.operand(branch, outer);
            }
            // Its rows still shape the result, though none of its values is wanted.
            _ if branch.ty.rows().is_some() => return self.operand(branch, Live::NONE),
            _ => return Ok(Value::MISSING),
        };
        let is_taken = || Live::of(&rows).mask(rows.condition.rows()).contains(&true);
        match self.operand(branch, Live::of(&rows)) {
            Err(fault) if is_undefined(&fault) && !is_taken() => Ok(Value::MISSING),
            value => value,
        }
    }
}
