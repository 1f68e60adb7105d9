//! `by`: finds the groups, and evaluates an expression once for each.

use std::sync::Arc;

use super::focus::{Choice, Note, NoteKind};
use super::gather::{Gathered, Scattered, Stacked};
use super::grouping::{Grouping, stacked};
use super::rounds::Batches;
use super::{Evaluated, Evaluator, is_undefined, kind_of};
use crate::check::typed::{Expr, Gather, Over};
use crate::data::{Cells, Groups, NamedColumn, Origin, Sample, Size, Table};
use crate::diagnostic::limits::GENERATED_GROUPS;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::library::frame::Output;
use crate::present::plot::Plot;
use crate::text::Label;
use crate::text::words::count;
use crate::value::operators::Live;
use crate::value::summary::{self, Summary};
use crate::value::{Outcome, Type, Value, panels};

/// What is kept of the results of some consecutive groups.
struct Results {
    gathered: Gathered,
    summary: Summary,
    /// How many groups have no result.
    undefined: usize,
    /// The first of those, and why.
    first_undefined: Option<(usize, Diagnostic)>,
}

impl Results {
    fn new(gather: &Gather, keys: usize, whole: &Expr, summary: Summary) -> Self {
        let gathered = match (gather, &whole.ty) {
            (Gather::Panels, _) => Gathered::Panels(vec![]),
            (_, Type::Table(ty, _)) => Gathered::Table(Stacked::new(ty, keys)),
            _ => Gathered::Column(Scattered::new(kind_of(whole))),
        };
        Self { gathered, summary, undefined: 0, first_undefined: None }
    }

    fn append(&mut self, later: Self) {
        self.gathered.append(later.gathered);
        self.summary.append(later.summary);
        self.undefined += later.undefined;
        self.first_undefined = self.first_undefined.take().or(later.first_undefined);
    }
}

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
        let (count, rows) = (grouping.groups.count(), &grouping.versions[0].chosen);
        if count == 0 {
            return Err(grouping.why_none());
        }
        if matches!(gather, Gather::Panels) {
            panels::allow(count, &format!("by {}", groups.label)).map_err(|fault| fault.at(groups.span))?;
        }
        self.reserve(
            count * if let Type::Table(table, _) = &whole.ty { table.columns.len() } else { 1 },
            whole.span,
        )?;
        let (subject, digits) = (&over.value.label, self.state.digits);
        let title = Label::from(format!("{subject} by {}", groups.label));
        let start = || {
            Results::new(
                gather,
                keys.len(),
                whole,
                Summary::new(&title, summary::Over::Groups(rows.clone()), digits),
            )
        };
        let headlines = self.headlines(&over.value, &grouping);
        let only = headlines.as_ref().map(|headlines| &headlines.others[..]);
        let results = self.in_each_group(&over.value, &grouping, only, gather, start, whole.span)?;
        self.note_undefined(&results, &grouping, whole.span)?;

        let Results { gathered, summary, .. } = results;
        match (gathered, &whole.ty) {
            (Gathered::Panels(drawn), _) => panels::combined(drawn, &grouping.table, subject, &groups.label)
                .and_then(Plot::outcome)
                .map_err(|fault| fault.at(groups.span)),
            (Gathered::Column(scattered), _) => Ok(Value::Column(scattered.finish(rows)).into()),
            (Gathered::Table(stacked), Type::Table(ty, _)) => {
                let key = |((name, _), &key): (&(Arc<str>, _), &usize)| {
                    NamedColumn::new(name.clone(), grouping.cells[key].clone())
                        .labelled(grouping.table.column(key).column.labels())
                };
                let all_keys = Table::new(ty.columns.iter().zip(keys).map(key).collect());
                let table = match headlines {
                    Some(headlines) => {
                        let own = headlines.complete(stacked.into_columns(), gather);
                        Table::new(all_keys.gather(&grouping.groups.firsts()).columns().chain(own).collect())
                    }
                    None => stacked.finish(all_keys),
                };
                let table = table.computed_from(Origin {
                    subject: subject.clone(),
                    sample: Sample::among(
                        rows,
                        Size::Rows(
                            (grouping.table.rows().count() - grouping.groups.left_out)
                                / grouping.versions.len(),
                        ),
                    ),
                    keys: ty.columns[..keys.len()].iter().map(|(name, _)| name.clone()).collect(),
                    estimate: summary.estimate(),
                    correlation: "",
                });
                let report =
                    summary.of(table.clone(), subject, keys.len(), count, matches!(gather, Gather::Stack));
                Ok(Outcome { report: Some(Arc::new(report)), ..Value::Table(table).into() })
            }
            (Gathered::Table(_), _) => unreachable!("only a table is stacked"),
        }
    }

    fn grouping(&mut self, over: &'a Over, expr: &'a Expr) -> Evaluated<Grouping<'a>> {
        self.note_fixed_choice(over, expr);
        let versions = self.versions_of_choice(over, expr)?;
        let keys = self.in_each_version(versions, |evaluator| {
            let value = evaluator.value(expr)?;
            Ok(match evaluator.choose_from(over, expr, value)? {
                (base, Value::Table(table)) => (base, table),
                (base, Value::Column(column)) => (base, Table::of_column(expr.column_name(), column)),
                _ => unreachable!("groups are a column or a table"),
            })
        })?;
        let table = stacked(&keys);
        let cells: Vec<Cells> = table.cells().collect();
        let groups = Groups::of(&cells, GENERATED_GROUPS.max(self.budget.free_rows))
            .ok_or_else(|| too_many_groups(expr))?;
        self.note(Note {
            span: expr.span,
            kind: NoteKind::LeftOut(expr.label.clone()),
            count: groups.left_out / keys.len(),
        });
        let versions =
            keys.into_iter().map(|(base, table)| Choice { base, chosen: table.rows().clone() }).collect();
        Ok(Grouping { expr, table, cells, groups: Arc::new(groups), versions })
    }

    /// In all groups, unless `only` names some.
    fn in_each_group(
        &mut self,
        value: &'a Expr,
        grouping: &Grouping<'a>,
        only: Option<&[usize]>,
        gather: &Gather,
        start: impl Fn() -> Results + Sync,
        span: Span,
    ) -> Evaluated<Results> {
        let (groups, rows) = (grouping.groups.count(), grouping.table.rows());
        let (times, is_small) = (self.times, Summary::is_small(groups, rows.count()));
        let add = |evaluator: &mut Self, number: usize, results: &mut Results| {
            let group = only.map_or(number, |only| only[number]);
            let members = grouping.groups.members(group);
            let alike = (rows.count() / members.len()).min(groups);
            evaluator.times = times * alike as f64;
            let focus = grouping.focus(members);
            let evaluate = |evaluator: &mut Self| {
                evaluator.focused(focus, |evaluator| evaluator.outcome(value, Live::ALL))
            };
            let value = match evaluator.as_one_of_groups((members.len(), alike), span, evaluate) {
                Ok(outcome) => {
                    results.summary.add(group, Some(&outcome), is_small, || grouping.name(group));
                    Some(outcome.value)
                }
                Err(error) if is_undefined(&error) => {
                    results.undefined += 1;
                    results.first_undefined.get_or_insert((group, error));
                    None
                }
                Err(error) => return Err(error),
            };
            results.gathered.add(value, gather, members, rows);
            Ok(())
        };
        let mut all = start();
        let rows_of = |only: &[usize]| only.iter().map(|&group| grouping.groups.members(group).len()).sum();
        let (count, size) = only.map_or((groups, rows.count()), |only| (only.len(), rows_of(only)));
        self.each_group(count, size, span, Batches { start, add, keep: |later| all.append(later) })?;
        Ok(all)
    }

    /// Says which groups have no result. It is an error if none has one.
    fn note_undefined(&mut self, results: &Results, grouping: &Grouping, span: Span) -> Evaluated<()> {
        let Some((group, error)) = &results.first_undefined else { return Ok(()) };
        if results.undefined == grouping.groups.count() {
            let mut error = error.clone();
            error.message =
                format!("No group has a result. For {}: {}", grouping.name(*group), error.message);
            return Err(error);
        }
        let kind = NoteKind::Undefined("group", grouping.name(*group), error.message.clone());
        self.note(Note { span, kind, count: results.undefined });
        Ok(())
    }
}

fn too_many_groups(groups: &Expr) -> Diagnostic {
    let message =
        format!("`{}` makes more than {} groups, which is the limit.", groups.label, count(GENERATED_GROUPS));
    Diagnostic::new(Code::Limit, groups.span, message)
        .help("Generate fewer rows, or put them in wider groups with `band`.")
}
