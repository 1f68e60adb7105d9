//! `where`, `by` and the argument of `bootstrap`: evaluating over chosen rows.

use std::sync::Arc;

use super::names::OwnColumns;
use super::reads::{Uses, read};
use super::typed::{Computed, Expr, Gather, Node, Over, Slot};
use super::{Checker, Guard};
use crate::data::Kind;
use crate::diagnostic::{Code, Diagnostic};
use crate::library::cautions::subgroup_norms;
use crate::source::Span;
use crate::syntax::tree::{self, Arithmetic, ExprKind, Operator};
use crate::value::{Content, RowsType, TableType, Type};

/// The condition of a `where`.
struct Condition {
    test: Expr,
    /// The slot through which it reads the columns of the table that it filters, if it does.
    slot: Option<usize>,
}

impl Checker<'_> {
    pub(super) fn select(
        &mut self,
        value: &tree::Expr,
        condition: Option<&tree::Expr>,
        groups: Option<&tree::Expr>,
        span: Span,
    ) -> Expr {
        let (first_own, may_be_table) = (self.found.locals, may_be_table(value));
        let value = self.guarded(Guard::Selection, |checker| checker.expr(value));
        // Under `by`, a result stands for its table if it has no numbers to tabulate.
        let value = match value.ty.plain() {
            Type::Table(..) if groups.is_some() && numeric_fields(&value.ty).is_empty() => {
                self.headline(value)
            }

            _ => value,
        };
        let guard = if groups.is_some() { Guard::Selection } else { Guard::None };
        let condition = condition.map(|condition| {
            self.guarded(guard, |checker| checker.condition(condition, &value, may_be_table))
        });
        let groups = groups.map(|groups| self.groups(groups));
        if [Some(&value), condition.as_ref().map(|condition| &condition.test), groups.as_ref()]
            .into_iter()
            .flatten()
            .any(Expr::is_failed)
        {
            return self.failed(span);
        }
        let filters = |condition: &Condition| {
            let same_rows =
                value.ty.rows().zip(condition.test.ty.rows()).is_some_and(|(a, b)| a.identity == b.identity);
            condition.slot.is_some() || same_rows || keeps_rows(&value, &Uses::of(&value, first_own))
        };
        let filters = condition.as_ref().is_some_and(filters);
        let selected = match (condition, groups) {
            (None, None) => Ok(value),
            (None, Some(groups)) => self.by(value, groups, first_own, span),
            (Some(condition), None) if filters => self.filter(value, condition, span),
            (Some(condition), None) => self.focus(value, condition.test, first_own, span),
            (Some(condition), Some(groups)) if filters && value.ty.content().is_some() => self
                .by(value, groups, first_own, span)
                .and_then(|column| self.filter(column, condition, span)),
            (Some(condition), Some(groups)) if filters => {
                self.filtered_tables(value, condition, groups, first_own, span)
            }
            (Some(condition), Some(groups)) => self
                .by(value, groups, first_own, span)
                .and_then(|table| self.focus(table, condition.test, first_own, span)),
        };
        selected.unwrap_or_else(|error| self.fail(error))
    }

    /// If `value` is a table, its own columns are in scope.
    fn condition(&mut self, condition: &tree::Expr, value: &Expr, may_be_table: bool) -> Condition {
        let slot = matches!(value.ty, Type::Table(..) | Type::Unknown).then(|| self.new_local());
        let own = slot.map(|slot| Expr {
            node: Node::Variable(Slot::Local(slot), None),
            ty: value.ty.clone(),
            span: value.span,
            label: value.label.clone(),
        });
        // An error in a statistic shouldn't hide a misspelt column in its condition, unless it may have been a table.
        let own = own.filter(|own| !own.is_failed() || may_be_table);
        let has_own = own.is_some();
        self.frame.tables.extend(own.map(|own| OwnColumns { table: read(own, false), is_used: false }));
        let mut test = self.plain(condition);
        let used = has_own && self.frame.tables.pop().is_some_and(|own| own.is_used);
        if !self.is_truth(&test, "`where`") {
            test = self.failed(test.span);
        } else if test.ty.rows().is_none() {
            let message = format!(
                "`where` chooses among rows, but `{}` is a single true or false, the same for all of them.",
                test.label
            );
            let error = Diagnostic::new(Code::WrongType, test.span, message).label("not a column");
            test = self.fail(error.help("Compare a column, as in `where math > 60`. To choose groups by a statistic, filter the table that `by` gives: `(mean(math) by school) where value > 60`."));
        }
        // Cautions repeat the condition in the code that they suggest, so it is kept whole.
        if test.label.ends_with('…') && test.span.range().len() <= 1000 {
            test.label = self.text(test.span).split_whitespace().collect::<Vec<_>>().join(" ").into();
        }
        Condition { test, slot: slot.filter(|_| used) }
    }

    fn groups(&mut self, groups: &tree::Expr) -> Expr {
        // `by a + b` and `by a and b` are how R and English list groups.
        let both = match &groups.kind {
            ExprKind::Binary(Operator::And | Operator::Arithmetic(Arithmetic::Add), a, b)
                if [a, b].iter().all(|side| matches!(side.kind, ExprKind::Name(_))) =>
            {
                Some(format!("[{}, {}]", self.text(a.span), self.text(b.span)))
            }
            _ => None,
        };
        let (earlier, groups) = (self.found.errors.len(), self.plain(groups));
        if let Some(both) = both {
            let advice = format!("To group by both columns, write `by {both}`.");
            let misused = self.found.errors[earlier..]
                .iter_mut()
                .filter(|error| matches!(error.code, Code::WrongType | Code::NotTwoValued));
            misused.for_each(|error| error.help = Some(advice.clone()));
            self.found.notes.push(format!(
                "The groups are the values of `{}`, which is one computed column. {advice}",
                groups.label
            ));
        }
        match &groups.ty {
            Type::Column(..) | Type::Unknown => groups,
            Type::Table(table, _) if !table.open => groups,
            other => {
                let message = format!(
                    "`by` needs a column to group by, or a list of columns, but `{}` is {}.",
                    groups.label,
                    other.in_words()
                );
                self.fail(self.with_ways_out(Diagnostic::new(Code::WrongType, groups.span, message), &groups))
            }
        }
    }

    fn filter(
        &mut self,
        value: Expr,
        Condition { test, slot }: Condition,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let ty = self
            .shared_rows([&value, &test])?
            .map_or(Type::Unknown, |rows| value.ty.on_rows(rows.filtered()));
        // A reading gives the condition beside n, so the label needn't.
        let label = value.label.clone();
        Ok(Expr {
            node: Node::Filter { value: Box::new(value), slot, condition: Box::new(test) },
            ty,
            span,
            label,
        })
    }

    /// `table where c by g`. As everywhere, the condition is judged among all rows, unless it is about
    /// columns that each group computes for itself.
    fn filtered_tables(
        &mut self,
        table: Expr,
        mut condition: Condition,
        groups: Expr,
        mut first_own: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let mut lets = vec![];
        let filtered = if matches!(table.node, Node::Read { .. }) {
            let filtered = self.filter(table, condition, span)?;
            let held = self.hold(&filtered.label.clone(), filtered, &mut lets);
            first_own = self.found.locals;
            held
        } else {
            if condition.slot.is_none() {
                condition.test = self.hold(&condition.test.label.clone(), condition.test, &mut lets);
            }
            self.filter(table, condition, span)?
        };
        let stacked = self.by(filtered, groups, first_own, span)?;
        Ok(self.enclose(lets, stacked, false, span))
    }

    fn focus(
        &mut self,
        value: Expr,
        condition: Expr,
        first_own: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let uses = Uses::of(&value, first_own);
        self.reaches(&value, &uses, Some(&condition), "where")?;
        self.caution_on_norms(&uses);
        let ty = value.ty.clone();
        let over = Box::new(Over { value, sources: uses.sources });
        Ok(self.typed(Node::Where { over, condition: Box::new(condition) }, ty, span))
    }

    fn by(&mut self, value: Expr, groups: Expr, first_own: usize, span: Span) -> Result<Expr, Diagnostic> {
        let uses = Uses::of(&value, first_own);
        let rows = self.reaches(&value, &uses, Some(&groups), "by")?;
        let mut by = self.typed(Node::Failed, Type::Unknown, span);
        let named = |name: &str, kind| (Arc::<str>::from(name), Content::of(kind));
        let (gather, columns) = match &value.ty {
            Type::Column(content, own) if keeps_rows(&value, &uses) => {
                if matches!(value.node, Node::Read { .. }) {
                    let (column, groups) = (&value.label, &groups.label);
                    self.found.notes.push(format!("`{column}` is the same within groups as among all rows. To compare the groups: `mean({column}) by {groups}`."));
                }
                by.ty = Type::Column(content.rearranged(), if own.filtered { rows.filtered() } else { rows });
                (Gather::Scatter, vec![])
            }
            Type::Column(content, _) => (Gather::Stack, vec![("value".into(), content.rearranged())]),
            Type::Table(table, _) => (Gather::Stack, table.rearranged().columns),
            plot if plot.is_plot() => {
                by.ty = plot.clone();
                (Gather::Panels, vec![])
            }
            Type::Record(_) => {
                let fields = numeric_fields(&value.ty);
                (
                    Gather::Fields(fields.iter().map(|(field, _)| *field).collect()),
                    fields.iter().map(|(field, kind)| named(field.name, *kind)).collect(),
                )
            }
            single => (Gather::Single, vec![named("value", single.kind().unwrap_or(Kind::Number))]),
        };
        let (keys, key_columns): (Vec<usize>, Vec<_>) =
            key_columns(&groups, &value, &columns).into_iter().unzip();
        if uses.has_model_scores || !keeps_rows(&value, &uses) {
            self.caution_on_norms(&uses);
        }
        if !matches!(gather, Gather::Scatter | Gather::Panels) {
            let open = matches!(&value.ty, Type::Table(table, _) if table.open);
            let table = TableType::new([key_columns, columns].concat()).open(open);
            by.ty = Type::Table(Arc::new(table), RowsType::own(&by.label, None));
        }
        by.node = Node::By {
            over: Box::new(Over { value, sources: uses.sources }),
            groups: Box::new(groups),
            keys,
            gather,
        };
        Ok(by)
    }

    /// The argument of `bootstrap`, which was checked when the statement had `first_own` locals.
    pub(super) fn resample(&mut self, value: Expr, first_own: usize) -> Result<Expr, Diagnostic> {
        let uses = Uses::of(&value, first_own);
        if let Some((computed, used)) = uses.computed.first() {
            let effect = if uses.sources.is_empty() {
                "the same in every resample"
            } else {
                "frozen while the rest is resampled, and the error would come out wrong"
            };
            return Err(self.computed_once(computed, *used, &value, &format!("it would be {effect}")));
        }
        if let Some(call) = uses.expanded {
            let message = "`bootstrap` would draw rows of the frequency table here, and not the scores that it stands for.";
            let help = format!(
                "Write the scores out first, and resample those: `let scores = {}`.",
                self.text(call)
            );
            return Err(Diagnostic::new(Code::RowsDiffer, call, message).help(help));
        }
        let rows = self.reaches(&value, &uses, None, "bootstrap")?;
        if let Some((index, _)) = uses.indexed.iter().find(|(_, counted)| *counted == rows.identity) {
            let error = Diagnostic::new(
                Code::WrongType,
                *index,
                "A resample's rows have no order, so an index picks nobody in particular.",
            );
            return Err(error
                .label("counts resampled rows")
                .help("To hold one person's score fixed, type its value."));
        }
        let (ty, span, label) = (value.ty.clone(), value.span, value.label.clone());
        Ok(Expr { node: Node::Resample(Box::new(Over { value, sources: uses.sources })), ty, span, label })
    }

    /// The rows that `word` chooses among. It must reach all the data that `value` reads, and there must be some.
    fn reaches(
        &self,
        value: &Expr,
        uses: &Uses,
        chooser: Option<&Expr>,
        word: &str,
    ) -> Result<RowsType, Diagnostic> {
        let restricted = |mut error: Diagnostic| {
            error.message +=
                &format!(" `{word}` has to choose the same rows of all the data in the expression.");
            error
        };
        match (
            self.shared_rows(chooser.into_iter().chain(&uses.sources)).map_err(restricted)?,
            uses.computed.first(),
        ) {
            (Some(rows), _) if !uses.sources.is_empty() => Ok(rows),
            (_, Some((computed, used))) => {
                Err(self.computed_once(computed, *used, value, &format!("`{word}` can't change it")))
            }
            _ => {
                let message =
                    format!("`{}` reads no column of data, so `{word}` has no rows to choose.", value.label);
                let error =
                    Diagnostic::new(Code::ComputedOnce, value.span, message).label("the same for any rows");
                Err(if uses.draws {
                    error.help("Values drawn at random aren't data until they are named: `let x = normal(50)`. To draw again and again, use `repeat`.")
                } else {
                    error
                })
            }
        }
    }

    fn computed_once(&self, computed: &Computed, used: Span, value: &Expr, effect: &str) -> Diagnostic {
        let (name, definition) = (&computed.name, self.text(computed.definition));
        let error = Diagnostic::new(
            Code::ComputedOnce,
            used,
            format!("`{name}` was computed once, when it was named, so {effect}."),
        )
        .label("one fixed value")
        .also(computed.definition, "computed here");
        if !value.span.contains(used) || self.text(used) != &**name || !self.calls.is_empty() {
            return error.help(format!("Compute it inside the expression, in place of `{name}`."));
        }
        let mut depth = 0;
        let is_one_piece = definition.chars().all(|c| {
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            depth > 0 || c.is_alphanumeric() || "_.)]".contains(c)
        });
        let inlined = if is_one_piece { definition.to_string() } else { format!("({definition})") };
        error.help("Write its definition in its place, so that it is computed afresh.").fix(used, inlined)
    }

    fn caution_on_norms(&mut self, uses: &Uses) {
        let caution = uses
            .normed
            .as_deref()
            .map(subgroup_norms)
            .filter(|caution| !self.found.cautions.contains(caution));
        self.found.cautions.extend(caution);
    }
}

/// Whether an expression could be a table, going by its shape alone.
fn may_be_table(value: &tree::Expr) -> bool {
    match &value.bare().kind {
        ExprKind::Call { function, .. } => library::find(&function.text).is_none_or(Builtin::gives_table),
        ExprKind::Binary(..) | ExprKind::In(..) | ExprKind::Negate(_) | ExprKind::Not(_) => false,
        _ => true,
    }
}

/// Whether a column or table stands on the rows of the data that it reads, and not on rows that it made from them.
fn keeps_rows(value: &Expr, uses: &Uses) -> bool {
    let read_there = |rows: &RowsType| {
        uses.sources.iter().any(|source| source.ty.rows().is_some_and(|read| read.identity == rows.identity))
    };
    value.ty.rows().is_some_and(|rows| !uses.depends_on_data() || read_there(rows))
}

/// The fields of a result that `by` makes columns of.
fn numeric_fields(ty: &Type) -> Vec<(&'static crate::value::Field, Kind)> {
    let Type::Record(record) = ty else { return vec![] };
    let single = |(field, ty): &(&'static crate::value::Field, Type)| match ty.plain() {
        Type::Single(kind) if *kind == Kind::Number || field.name == "value" => Some((*field, *kind)),
        _ => None,
    };
    record.fields.iter().filter_map(single).collect()
}

/// The columns that say which group a row is, each with its place among the groups' columns. One that the stacked
/// tables have themselves isn't repeated.
fn key_columns(
    groups: &Expr,
    value: &Expr,
    taken: &[(Arc<str>, Content)],
) -> Vec<(usize, (Arc<str>, Content))> {
    let keys = match &groups.ty {
        Type::Table(table, _) => table.columns.clone(),
        other => other.content().map(|content| (groups.column_name(), content.clone())).into_iter().collect(),
    };
    let own = if let Type::Table(table, _) = &value.ty { &table.columns[..] } else { &[] };
    let is_own = |(name, key): &(Arc<str>, Content)| {
        own.iter().any(|(own, content)| own == name && content.origin == key.origin)
    };
    let is_free = |name: &String| taken.iter().all(|(taken, _)| **taken != **name);
    let renamed = |(name, content): (Arc<str>, Content)| {
        let free =
            std::iter::successors(Some(name.to_string()), |name| Some(format!("{name}_group"))).find(is_free);
        (free.map_or(name, Arc::from), content.rearranged())
    };
    keys.into_iter()
        .enumerate()
        .filter(|(_, key)| !is_own(key))
        .map(|(place, key)| (place, renamed(key)))
        .collect()
}
