//! Where something that takes no account of a design could pass for something that does.

use std::sync::Arc;

use super::Checker;
use super::design::Sampling;
use super::scope::Scope;
use super::typed::{Expr, Node, Slot};
use super::weighing::is_statistic;
use crate::present::Caution;
use crate::syntax::tree::Operator;
use crate::text::text;
use crate::value::{Content, Drawing, Identity, Parent, RowsType, Type};

impl Scope {
    fn is_weighted(&self, rows: &RowsType) -> bool {
        let sampling = self.lineage.sampling(self.lineage.table_of(rows), &[]);
        matches!(sampling, Some(Sampling::Given(design)) if design.has_weights)
    }

    /// Remembers the columns of `value` that rest on a statistic of their own rows while those have no weights, as
    /// `z(x)` does. `since` is older than the columns that its statement has made, and newer than all others.
    pub(super) fn record_unweighted(&mut self, value: &Expr, since: Identity) {
        if let Node::Table(parts, _) = &value.node {
            return parts.iter().for_each(|part| self.record_unweighted(part, since));
        }
        let fields = match &value.ty {
            Type::Record(record) => Vec::from_iter(record.fields.iter().map(|(_, ty)| ty)),
            ty => vec![ty],
        };
        for ty in fields {
            let Some(rows) = ty.rows().filter(|rows| self.rests_on_statistic(value, rows)) else { continue };
            if !self.is_weighted(rows) {
                let origins = contents(ty).map(|content| content.origin);
                self.unweighted.extend(origins.filter(|&origin| origin > since));
            }
        }
    }

    fn rests_on_statistic(&self, value: &Expr, rows: &RowsType) -> bool {
        let table = |rows: &RowsType| self.lineage.successor(self.lineage.table_of(rows));
        let is_own = |ty: &Type| ty.rows().is_some_and(|other| table(other) == table(rows));
        let is_of_own = |basis: &Identity| self.lineage.successor(*basis) == table(rows);
        value.descendants().any(|part| match &part.node {
            Node::Call(site, _) => is_statistic(site) && site.written.iter().any(|given| is_own(&given.ty)),
            Node::Read { .. } => self.is_unweighted(part),
            Node::Variable(Slot::Global(slot), Some(_)) => {
                self.bases.get(slot).is_some_and(|basis| basis.iter().any(is_of_own))
            }
            _ => false,
        })
    }

    /// A table that only passes such a column on, among its others, doesn't count.
    fn is_unweighted(&self, read: &Expr) -> bool {
        !self.unweighted.is_empty()
            && contents(&read.ty).next().is_some()
            && contents(&read.ty).all(|content| self.unweighted.contains(&content.origin))
    }
}

fn contents(ty: &Type) -> impl Iterator<Item = &Content> {
    let columns = ty.table().into_iter().flat_map(|table| &table.columns);
    ty.content().into_iter().chain(columns.map(|(_, content)| content))
}

impl Checker<'_> {
    /// Looks a statement's whole expression over.
    pub(super) fn remark_on_unweighted(&mut self, whole: &Expr) {
        if self.scope.has_designs {
            self.note_earlier_columns(whole);
            self.caution_on_counts(whole);
        }
    }

    fn note_earlier_columns(&mut self, whole: &Expr) {
        let is_stale = |part: &&Expr| {
            matches!(part.node, Node::Read { .. })
                && self.scope.is_unweighted(part)
                && part.ty.rows().is_some_and(|rows| self.scope.is_weighted(rows))
        };
        for Expr { label, .. } in Vec::from_iter(whole.descendants().filter(is_stale)) {
            let note = text!(
                "`{label}` rests on a statistic that was computed without the weights. ⟦To have them count, compute it after \
                 the `design` line.⟧"
            );
            self.found.notes.extend((!self.found.notes.contains(&note)).then_some(note));
        }
    }

    /// Cautions against arithmetic such as `sum(x) / n(x)`, in which only one side is weighted.
    fn caution_on_counts(&mut self, whole: &Expr) {
        let holds = |part: &Expr, counts_rows: bool| {
            part.descendants().any(|own| match &own.node {
                Node::Call(site, _) if site.form.is_for_design && site.builtin.counts_rows == counts_rows => {
                    site.weighing.as_ref().is_some_and(|weighing| weighing.simple.is_none())
                }
                _ => false,
            })
        };
        let mixes = |part: &Expr| match &part.node {
            Node::Binary(Operator::Arithmetic(_), sides) => {
                [true, false].iter().any(|&first| holds(&sides[0], first) && holds(&sides[1], !first))
            }
            _ => false,
        };
        if holds(whole, true) && whole.descendants().any(mixes) {
            let text = text!(
                "This mixes a count of the sample's rows with a weighted statistic, so it is no estimate of a mean, a share or \
                 an error. ⟦`mean`, `proportion` and a result's `.se` allow for the design.⟧"
            );
            let caution = Some(Caution { code: "unweighted_count", text })
                .filter(|own| !self.found.cautions.contains(own));
            self.found.cautions.extend(caution);
        }
    }

    /// Records that the list `made` holds values of `source`. No design says how those were chosen, so if `source` has
    /// one, a statistic of the list is refused.
    pub(super) fn copied_from(&mut self, source: &Expr, made: &Type) {
        let lineage = &self.scope.lineage;
        let Some((rows, own)) = source.ty.rows().zip(made.rows()).filter(|_| self.scope.has_designs) else {
            return;
        };
        let sampling = lineage.sampling(lineage.table_of(rows), &self.found.drawings);
        if sampling.is_some_and(|sampling| !matches!(sampling, Sampling::Plain)) {
            let parents =
                vec![Parent { rows: rows.clone(), label: source.label.clone(), may_lose_rows: true }];
            let drawing = Drawing { parents, is_traced: false, is_random: false };
            self.found.drawings.push((own.identity, Arc::new(drawing)));
        }
    }
}
