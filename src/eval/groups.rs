//! `by`: finds the groups, and evaluates an expression once for each.

use std::sync::Arc;

use super::focus::{Focus, Note, NoteKind};
use super::gather::{Part, in_panels, in_table, part, scatter};
use super::{Evaluated, Evaluator, is_undefined, kind_of};
use crate::check::typed::{Expr, Gather, Over};
use crate::data::{Cells, Groups, Origin, Rows, Sample, Size, Table};
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::library::frame::Output;
use crate::limits::GENERATED_GROUPS;
use crate::present::Report;
use crate::present::plot::Plot;
use crate::source::Span;
use crate::value::operators::Live;
use crate::value::show::{Grouped, literal};
use crate::value::{Outcome, Type, Value, panels};
use crate::words::count;
use crate::words::listed;

/// Up to this size, each group's result is kept, so that a printed table can point to those with a caution.
const FEW_GROUPS: usize = 12;
const FEW_ROWS: usize = 100_000;

/// The rows, sorted into groups.
pub(super) struct Grouping<'a> {
    /// What follows `by`.
    pub expr: &'a Expr,
    /// Its value.
    pub table: Table,
    /// Those of each column of `table`.
    pub cells: Vec<Cells>,
    /// The places in `table` of each group's rows.
    pub members: Vec<Vec<u32>>,
    /// How many rows are in no group.
    left_out: usize,
    /// The rows that the groups are chosen from.
    base: Rows,
}

/// What is kept of one group's result.
struct Kept {
    part: Part,
    report: Option<Arc<dyn Report>>,
    /// Its name and level, if it is an estimate. Boxed, since each of very many groups has room for it.
    estimate: Option<Box<(String, f64)>>,
}

/// Or why the result is undefined in that group.
type GroupResult = Result<Kept, Diagnostic>;

impl<'a> Evaluator<'a> {
    pub(super) fn by(
        &mut self,
        over: &'a Over,
        groups: &'a Expr,
        keys: &[usize],
        gather: &Gather,
        whole: &Expr,
    ) -> Evaluated<Outcome> {
        let grouping = self.grouping(over, groups)?;
        if matches!(gather, Gather::Panels) {
            panels::allow(grouping.members.len(), &groups.label).map_err(|fault| fault.at(groups.span))?;
        }
        let results = self.in_each_group(&over.value, &grouping, gather, whole.span)?;
        self.note_undefined(&results, &grouping, whole.span)?;

        let estimate = results.iter().flatten().find_map(|kept| kept.estimate.as_deref().cloned());
        let reports = (results.iter().enumerate())
            .filter_map(|(group, result)| Some((result.as_ref().ok()?.report.clone()?, group)))
            .map(|(report, group)| (grouping.name(group), report))
            .collect();
        let parts: Vec<_> = results.into_iter().map(|result| result.ok().map(|kept| kept.part)).collect();
        let subject = &over.value.label;
        match (gather, &whole.ty) {
            (Gather::Panels, _) => in_panels(parts, grouping, subject)
                .and_then(Plot::outcome)
                .map_err(|fault| fault.at(groups.span)),
            (_, Type::Table(ty, _)) => {
                let rows = grouping.table.rows();
                let table = in_table(&parts, &grouping, keys, gather, ty).computed_from(Origin {
                    subject: subject.clone(),
                    sample: Sample::among(rows, Size::Rows(rows.count() - grouping.left_out)),
                    keys: ty.columns[..keys.len()].iter().map(|(name, _)| name.clone()).collect(),
                    estimate,
                    correlation: "",
                });
                let (title, groups) = (format!("{subject} by {}", groups.label), parts.len());
                let report = Grouped { title, groups, rows: rows.clone(), table: table.clone(), reports };
                Ok(Outcome { report: Some(Arc::new(report)), ..Value::Table(table).into() })
            }
            _ => Ok(scatter(&parts, &grouping, kind_of(whole)).into()),
        }
    }

    fn grouping(&mut self, over: &'a Over, expr: &'a Expr) -> Evaluated<Grouping<'a>> {
        let value = self.value(expr)?;
        let (base, value) = self.choose_from(over, expr, value)?;
        let table = match value {
            Value::Table(table) => table,
            Value::Column(column) => Table::of_column(expr.column_name(), column),
            _ => unreachable!("groups are a column or a table"),
        };
        let cells: Vec<Cells> = table.cells().collect();
        let Groups { members, left_out } = Groups::of(&cells, GENERATED_GROUPS.max(self.holding.free_rows))
            .ok_or_else(|| too_many_groups(expr))?;
        self.note(Note { span: expr.span, kind: NoteKind::LeftOut(expr.label.clone()), count: left_out });
        Ok(Grouping { expr, table, cells, members, left_out, base })
    }

    fn in_each_group(
        &mut self,
        value: &'a Expr,
        grouping: &Grouping<'a>,
        gather: &Gather,
        span: Span,
    ) -> Evaluated<Vec<GroupResult>> {
        let (members, rows, label) = (&grouping.members, grouping.table.rows(), &*grouping.expr.label);
        let (times, is_small) = (self.times, members.len() <= FEW_GROUPS && rows.count() <= FEW_ROWS);
        self.each_group(members.len(), rows.count(), span, |evaluator, group| {
            let size = members[group].len();
            let alike = (rows.count() / size).min(members.len());
            evaluator.times = times * alike as f64;
            let focus =
                Focus { base: grouping.base.clone(), chosen: rows.pick(members[group].clone()), label };
            let evaluate = |evaluator: &mut Self| {
                evaluator.focused(focus, |evaluator| evaluator.outcome(value, Live::ALL))
            };
            match evaluator.as_one_of_groups((size, alike), span, evaluate) {
                Ok(Outcome { value, report, .. }) => {
                    let estimate = (group < FEW_GROUPS).then(|| name_and_level(&value)).flatten();
                    Ok(Ok(Kept { part: part(value, gather), report: report.filter(|_| is_small), estimate }))
                }
                Err(error) if is_undefined(&error) => Ok(Err(error)),
                Err(error) => Err(error),
            }
        })
    }

    /// Says which groups have no result. It is an error if none has one.
    fn note_undefined(&mut self, results: &[GroupResult], grouping: &Grouping, span: Span) -> Evaluated<()> {
        let count = results.iter().filter(|result| result.is_err()).count();
        match results.iter().enumerate().find_map(|(group, result)| Some((group, result.as_ref().err()?))) {
            None if results.is_empty() => Err(grouping.why_none()),
            None => Ok(()),
            Some((group, error)) if count == results.len() => {
                let mut error = error.clone();
                error.message =
                    format!("No group has a result. For {}: {}", grouping.name(group), error.message);
                Err(error)
            }
            Some((group, error)) => {
                self.note(Note {
                    span,
                    kind: NoteKind::Undefined(grouping.name(group), error.message.clone()),
                    count,
                });
                Ok(())
            }
        }
    }
}

impl Grouping<'_> {
    /// As in `school = "North" and grade = 8`.
    fn name(&self, group: usize) -> String {
        let first = self.members[group][0] as usize;
        let key = |(name, cells): (&str, &Cells)| format!("{name} = {}", literal(&cells.get(first)));
        listed(self.table.names().zip(&self.cells).map(key), "and")
    }

    fn why_none(&self) -> Diagnostic {
        let rows = self.table.rows();
        let cause = match rows.condition() {
            _ if rows.count() > 0 => format!("`{}` is missing in every row", self.expr.label),
            Some(condition) => format!("there are no rows where `{condition}`"),
            None => "there are no rows".into(),
        };
        Fault::undefined(format!("There are no groups, since {cause}.")).at(self.expr.span)
    }
}

fn name_and_level(value: &Value) -> Option<Box<(String, f64)>> {
    let Value::Record(record) = value else { return None };
    record.as_estimate().map(|estimate| Box::new((estimate.name(), estimate.basis().level)))
}

fn too_many_groups(groups: &Expr) -> Diagnostic {
    let message =
        format!("`{}` makes more than {} groups, which is the limit.", groups.label, count(GENERATED_GROUPS));
    Diagnostic::new(Code::Limit, groups.span, message)
        .help("Generate fewer rows, or put them in wider groups with `band`.")
}
