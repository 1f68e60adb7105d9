//! A summary of one column by very many small groups, as in `mean(x) by family`.
//!
//! A call costs far more than the mean of four numbers does. So where a built-in declares a shortcut, that gives each
//! group's headline, and the other fields come from ordinary calls once something reads them. The groups that are
//! printed, and those that the shortcut declines, are evaluated as any are.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::calls::shortcut_of;
use super::focus::Focus;
use super::gather::{LEAST_ESTIMATE, field_cell};
use super::grouping::Grouping;
use super::{Evaluator, NODE_WORK};
use crate::check::typed::{Expr, Gather, Node};
use crate::data::{Cells, Column, Deferred, Groups, Kind, NamedColumn};
use crate::library::frame::{Accepts, Shortcut, Site, Surroundings};
use crate::stats::random::Random;
use crate::syntax::tree::Operator;
use crate::value::operators::Live;
use crate::value::show::ALL_ROWS;
use crate::value::{Field, Value};

/// With fewer groups than this there is no time to save.
const MANY_GROUPS: usize = 500;
/// A group with more rows gains nothing, and its call may start parallel work, which a deferred column must not.
const LARGEST_GROUP: usize = 5_000;
/// The groups that a thread takes on at once.
const BATCH: usize = 4096;

/// What the shortcut has found.
pub(super) struct Headlines {
    call: Call,
    values: Vec<f64>,
    /// The cases of each group.
    sizes: Vec<f64>,
    /// The groups that are still to be evaluated, in ascending order.
    pub others: Vec<usize>,
}

/// All that it takes to make the call on one group, without an evaluator.
struct Call {
    site: Arc<Site>,
    /// The constant for each parameter after the first, which has the data.
    settings: Vec<Option<Value>>,
    cells: Cells,
    groups: Arc<Groups>,
}

impl<'a> Evaluator<'a> {
    /// `None` unless `value` is such a summary, or the headline of one.
    pub(super) fn headlines(&mut self, value: &'a Expr, grouping: &Grouping<'a>) -> Option<Headlines> {
        let called = match &value.node {
            Node::Field(whole, field) if field.name == "value" => whole,
            _ => value,
        };
        let (Node::Call(site, arguments), [choice]) = (&called.node, &grouping.versions[..]) else {
            return None;
        };
        let (count, (shortcut, data)) = (grouping.groups.count(), shortcut_of(site, arguments)?);
        if count < MANY_GROUPS || !is_same_in_any_group(data) {
            return None;
        }
        let setting =
            |argument: &Option<Expr>| argument.as_ref()?.constant_cell().cloned().map(Value::Single);
        let settings = arguments[1..].iter().map(setting).collect();
        let focus = Focus::new(choice.base.clone(), choice.chosen.clone(), &grouping.expr.label);
        let Value::Column(column) = self.focused(focus, |evaluator| evaluator.value(data)).ok()? else {
            return None;
        };
        // A column that lacks some of the rows has been filtered, and doesn't line up with the groups.
        if !column.rows().is_same(&choice.chosen) {
            return None;
        }
        let call =
            Call { site: site.clone(), settings, cells: column.cells(), groups: grouping.groups.clone() };
        let (mut values, mut sizes) = (vec![0.0; count], vec![0.0; count]);
        let batches = values.par_chunks_mut(BATCH).zip(sizes.par_chunks_mut(BATCH)).enumerate();
        let left_out =
            batches.map(|(batch, (values, sizes))| call.fill(&shortcut, batch * BATCH, values, sizes));
        let left_out: usize = left_out.sum();
        if !call.is_count() {
            self.note_incomplete(called, left_out);
        }
        self.cost.work += column.len() as f64 + count as f64 * NODE_WORK;
        let others = (0..count).filter(|&group| values[group].is_nan()).collect();
        Some(Headlines { call, values, sizes, others })
    }
}

/// Whether a row has the same value whichever rows it is evaluated with. Arithmetic may not, since it evens out
/// rounding errors across a column.
fn is_same_in_any_group(expr: &Expr) -> bool {
    match &expr.node {
        Node::Read { source, .. } => source.root().is_some(),
        Node::Constant(value) => value.as_cell().is_some(),
        Node::Binary(Operator::Comparison(_), sides) => sides.iter().all(is_same_in_any_group),
        _ => false,
    }
}

impl Call {
    /// Whether it only counts the values, and so leaves none out.
    fn is_count(&self) -> bool {
        matches!(self.site.form.parameters[0].spec.accepts, Accepts::Column)
    }

    /// For the groups from `first` on. A value is NaN if it is left to the ordinary call. Gives how many missing values
    /// the others have left out.
    fn fill(&self, shortcut: &Shortcut, first: usize, values: &mut [f64], sizes: &mut [f64]) -> usize {
        let cells = self.cells.gather(self.groups.members_of(first..first + values.len()));
        // Text that is only counted needn't be a yes or a no.
        let numbers = match cells.kind() {
            Kind::Text if self.is_count() => {
                Arc::new(cells.present().iter().map(|&is| if is { 0.0 } else { f64::NAN }).collect())
            }
            _ => cells.numbers(),
        };
        let (mut rest, mut complete, mut left_out) = (&numbers[..], vec![], 0);
        for ((group, value), size) in (first..).zip(values).zip(sizes) {
            let all = rest.split_off(..self.groups.members(group).len()).unwrap_or_default();
            complete.clear();
            complete.extend(all.iter().filter(|number| !number.is_nan()));
            let is_wanted = group >= ALL_ROWS && !complete.is_empty() && all.len() <= LARGEST_GROUP;
            let found = if is_wanted { shortcut(&complete) } else { f64::NAN };
            let is_plain = found == 0.0 || (LEAST_ESTIMATE..f64::INFINITY).contains(&found.abs());
            (*value, *size) = (if is_plain { found } else { f64::NAN }, complete.len() as f64);
            left_out += if is_plain { all.len() - complete.len() } else { 0 };
        }
        left_out
    }

    /// These fields of one group's result.
    fn fields(&self, group: usize, fields: &[&Field], around: Surroundings) -> Option<Vec<f64>> {
        let data = Value::Column(Column::new(self.cells.gather(self.groups.members(group))));
        let values = std::iter::once(Some(data)).chain(self.settings.iter().cloned());
        let given = values.enumerate().map(|(place, value)| self.site.given(place, value?)).collect();
        let Value::Record(record) = self.site.run(given, around, Live::ALL).ok()?.value else { return None };
        Some(fields.iter().map(|field| field_cell(&*record, field).0.number()).collect())
    }

    /// A column for each of `fields`, whose values for the groups `others` are `known`.
    fn deferred(
        self,
        fields: Vec<&'static Field>,
        others: Vec<usize>,
        known: Vec<Arc<Vec<f64>>>,
    ) -> impl Iterator<Item = Deferred> {
        Deferred::columns(self.groups.count(), fields.len(), move |groups: Range<usize>| {
            let (mut random, progress, exclusions) =
                (Random::seeded(&[]), Arc::default(), Default::default());
            let mut columns = vec![Vec::with_capacity(groups.len()); fields.len()];
            for group in groups {
                let around = Surroundings {
                    random: &mut random,
                    progress: &progress,
                    is_in_round: true,
                    weights: &[],
                    version: 0,
                    exclusions: &exclusions,
                };
                let row = match others.binary_search(&group) {
                    Ok(place) => known.iter().map(|column| column[place]).collect(),
                    Err(_) => {
                        self.fields(group, &fields, around).unwrap_or_else(|| vec![f64::NAN; fields.len()])
                    }
                };
                columns.iter_mut().zip(row).for_each(|(column, number)| column.push(number));
            }
            columns
        })
    }
}

impl Headlines {
    /// The columns for all groups, given those of the `others`.
    pub fn complete(self, of_others: Vec<NamedColumn>, gather: &Gather) -> Vec<NamedColumn> {
        let Self { call, values, sizes, others } = self;
        let fields = if let Gather::Fields(fields) = gather { &fields[..] } else { &[] };
        let name = |place: usize| fields.get(place).map_or("value", |field| field.name);
        let mut ready = [("value", values), ("n", sizes)];
        let later = Vec::from_iter((0..fields.len()).filter(|&place| !["value", "n"].contains(&name(place))));
        let known = Vec::from_iter(of_others.iter().map(|named| named.column.cells().numbers()));
        let mut deferred = call.deferred(
            later.iter().map(|&place| fields[place]).collect(),
            others.clone(),
            later.iter().map(|&place| known[place].clone()).collect(),
        );
        let column = |(place, named): (usize, NamedColumn)| {
            let column = match ready.iter_mut().find(|(field, _)| *field == name(place)) {
                Some((_, numbers)) => {
                    others.iter().zip(known[place].iter()).for_each(|(&group, &own)| numbers[group] = own);
                    Column::new(std::mem::take(numbers))
                }
                None => Column::deferred(deferred.next().expect("each other field has a column")),
            };
            NamedColumn { column, ..named }
        };
        of_others.into_iter().enumerate().map(column).collect()
    }
}
