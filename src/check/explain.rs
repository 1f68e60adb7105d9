//! What `explain` can be seen to have no working for before the run.

use super::Checker;
use super::typed::{Expr, Node};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::tree;
use crate::value::Value;

impl Checker<'_> {
    pub(super) fn explained(&mut self, value: &tree::Expr) -> Expr {
        let value = self.expr(value);
        let error = Diagnostic::new(
            Code::NoWorking,
            value.span,
            "`explain` works through one function's formula, as in `explain sd(x)`.",
        );
        match &value.node {
            _ if value.ty.is_plot() => self.fail(
                error
                    .label("a plot")
                    .help("Leave out `plot` to see the working, or `explain` to see the plot."),
            ),
            Node::Field(whole, _) if matches!(whole.node, Node::Call(..)) => {
                self.fail(error.fix(value.span, self.text(whole.span)))
            }
            Node::By { .. } => self.fail(error.help("Choose one group with `where` in place of `by`.")),
            Node::Constant(Value::Single(_)) | Node::Binary(..) | Node::Negate(_) | Node::Index(_) => {
                self.fail(error.label("not a call"))
            }
            _ => value,
        }
    }
}
