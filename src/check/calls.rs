//! Resolves a call of a built-in to one of its forms.

use std::sync::Arc;

use super::binding::{Binding, Misfit};
use super::mismatch::unquoted_choice;
use super::reads::{exempt, expands, written_out};
use super::scope::Closure;
use super::typed::{Expr, Node};
use super::{Checker, Guard};
use crate::data::{Cell, Cells, Column, Kind, Memory};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::library;
use crate::library::frame::{Accepts, Builtin, Parameter, Role, Site, Written};
use crate::syntax::tree::{self, Arithmetic, Comparison, Entry, ExprKind, Name, Operator};
use crate::text::text;
use crate::value::{ArgumentType, CallTypes, Drawing, RowsType, Type, Value};

impl<'a> Checker<'a> {
    /// The user's function of this name. It holds `None` if its definition failed.
    pub(super) fn own_function(&self, name: &str) -> Option<&'a Option<Arc<Closure>>> {
        self.scope.functions.get(name, &self.frame.view)
    }

    pub(super) fn call(&mut self, function: &Name, arguments: &[Entry], span: Span) -> Expr {
        let builtin = library::find(&function.text);
        // In its own body, a name that a built-in has too means what it meant before.
        let own = self
            .own_function(&function.text)
            .filter(|_| builtin.is_some() || self.defining.as_ref() != Some(&function.text));
        if let Some(builtin) = builtin.filter(|_| own.is_none()) {
            return self.builtin_call(builtin, arguments, span);
        }
        match own {
            Some(Some(closure)) => return self.own_call(closure, arguments, span),
            Some(None) => self.found.blocked = true,
            None if self.scope.lacks_names => self.found.blocked = true,
            None if self.is_reporting() => {
                let error = self
                    .statement_as_call(function, arguments, span)
                    .unwrap_or_else(|| self.unknown_function(function, arguments, span));
                self.report(error);
            }
            None => {}
        }
        // A named argument may be meant for a parameter that takes bare names, so it is left alone.
        arguments
            .iter()
            .filter(|argument| argument.label.is_none())
            .for_each(|argument| drop(self.expr(&argument.value)));
        self.failed(span)
    }

    pub(super) fn builtin_call(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Entry],
        span: Span,
    ) -> Expr {
        let names: Vec<Option<&str>> =
            arguments.iter().map(|argument| argument.label.as_ref().map(|label| &*label.text)).collect();
        let by_name = || builtin.forms.iter().map(|form| Binding::new(form, &names));
        let Some(likeliest) = by_name().min_by_key(Binding::distance) else { return self.failed(span) };
        let first_own = self.found.locals;
        let values: Vec<Expr> = arguments
            .iter()
            .enumerate()
            .map(|(at, argument)| self.argument(&argument.value, likeliest.accepts(at)))
            .collect();
        let types: Vec<&Type> = values.iter().map(|value| &value.ty).collect();
        let for_design = self.survey_form(builtin, &names, &values);
        if for_design.is_some()
            && let Some(plausible) = values.iter().find(|value| value.versions_inside() > 0)
            && self.must_pool(&values)
        {
            return self.pooling(plausible, |checker| checker.builtin_call(builtin, arguments, span));
        }
        let closest = || by_name().map(|binding| binding.typed(&types)).min_by_key(Binding::distance);
        let binding = for_design.or_else(closest).unwrap_or(likeliest);
        let written = names.iter().zip(&values).map(|(name, value)| self.written(*name, value)).collect();
        let site = Site {
            builtin,
            form: binding.form,
            span,
            written,
            bound: binding.bound.clone(),
            constants_admitted: self.guard != Guard::Branch,
            keeps_rows: false,
            weighing: None,
        };
        if let Some(error) = self.decimal_comma(&site, !binding.misfits.is_empty()) {
            return self.fail(error);
        }
        // With an argument of unknown type, the closest form may not be the one that was meant.
        let is_sure = builtin.forms.len() == 1 || !values.iter().any(Expr::is_failed);
        let misfits: Vec<Misfit> = binding
            .misfits
            .iter()
            .copied()
            .filter(|misfit| is_sure || matches!(misfit, Misfit::UnknownName(_)))
            .collect();
        self.report_misfits(&site, &misfits, arguments, &values);
        if !binding.misfits.is_empty() || values.iter().any(Expr::is_failed) {
            if is_sure && binding.misfits.iter().all(|misfit| matches!(misfit, Misfit::WrongType(_))) {
                self.in_domains(&site, false);
            }
            return self.failed(span);
        }
        arguments.iter().for_each(|argument| self.note_formula(builtin, argument));
        let call = self.has_own_key(&values).and_then(|()| self.apply(site, values, first_own));
        call.unwrap_or_else(|error| self.fail(error))
    }

    /// `a + b` and `a * b` list variables in R's formulas. Here they are arithmetic, even where a list could stand.
    fn note_formula(&mut self, builtin: &Builtin, Entry { label, value, .. }: &Entry) {
        let (
            Some(name),
            ExprKind::Binary(Operator::Arithmetic(sign @ (Arithmetic::Add | Arithmetic::Multiply)), a, b),
        ) = (label, &value.kind)
        else {
            return;
        };
        let mut parameters = builtin.forms.iter().flat_map(|form| &form.parameters);
        let takes_lists = parameters.any(|own| {
            own.name == &*name.text && matches!(own.spec.accepts, Accepts::Table | Accepts::Columns)
        });
        if takes_lists && [a, b].iter().all(|side| matches!(side.kind, ExprKind::Name(_))) {
            let (what, [a, b]) = (
                if *sign == Arithmetic::Add { "sum" } else { "product" },
                [a, b].map(|side| self.text(side.span).to_string()),
            );
            self.found.notes.push(text!("`{}=` was given one column, the {what} of {a} and {b}. ⟦To use both, write `{}=[{a}, {b}]`.⟧", name.text, name.text));
        }
    }

    /// Checks an argument in the way that its parameter asks for.
    fn argument(&mut self, argument: &tree::Expr, accepts: Option<Accepts>) -> Expr {
        match (accepts, &argument.kind) {
            (Some(Accepts::Resampled), _) => self.guarded(Guard::Selection, |checker| checker.expr(argument)),
            (Some(Accepts::Names), _) => {
                match self.column_names(argument) {
                    Some(names) => exempt(self.constant(
                        Value::Column(Column::new(Cells::collect(Kind::Text, names))),
                        argument.span,
                    )),
                    None => self.failed(argument.span),
                }
            }
            (Some(Accepts::Pattern), _) => match self.expr(argument) {
                failed if failed.is_failed() => failed,
                pattern => match pattern.constant_text() {
                    Some(text) => self.matching(text, argument.span),
                    None => self.fail(Diagnostic::new(
                        Code::WrongType,
                        argument.span,
                        "A pattern is text in quotes, such as \"q*\".",
                    )),
                },
            },
            (Some(Accepts::Choice(choices)), ExprKind::Name(name))
                if choices().contains(&&*name.text)
                    && !matches!(self.meaning(name), Ok(Some(Expr { ty: Type::Single(Kind::Text), .. }))) =>
            {
                self.fail(unquoted_choice(&name.text, name.span))
            }
            (Some(Accepts::Battery), _) => self.expr(argument),
            _ => {
                let value = self.expr(argument);
                self.flat(value)
            }
        }
    }

    /// The names in `id`, `"id"` or `[q3, q7..q9]`. `None` if that was reported as something else.
    fn column_names(&mut self, argument: &tree::Expr) -> Option<Vec<Cell>> {
        let argument = argument.bare();
        let value = match &argument.kind {
            ExprKind::List(entries) => {
                return entries
                    .iter()
                    .map(|entry| self.column_names(&entry.value))
                    .collect::<Option<Vec<_>>>()
                    .map(|names| names.concat());
            }
            ExprKind::Name(name) => match self.meaning(name) {
                Ok(Some(value)) if value.constant().is_some() && value.ty.kind() == Some(Kind::Text) => value,
                Ok(Some(value))
                    if matches!(value.ty, Type::Table(..)) || self.frame.has_local(&name.text) =>
                {
                    value
                }
                _ => return Some(vec![Cell::Text(name.text.clone())]),
            },
            _ => self.plain(argument),
        };
        match (&value.ty, value.constant()) {
            (Type::Unknown, _) => None,
            (ty, Some(names)) if ty.kind() == Some(Kind::Text) => Some(names.cells().iter().collect()),
            (Type::Table(table, _), _) => {
                Some(table.columns.iter().map(|(name, _)| Cell::Text(name.clone())).collect())
            }
            (Type::Column(..), _) if value.root().is_some() => Some(vec![Cell::Text(value.column_name())]),
            _ => {
                let error = Diagnostic::new(
                    Code::WrongType,
                    argument.span,
                    "This must be the name of a column, bare or in quotes.",
                );
                self.report(
                    error.help("To use a computed column, add it to the table first: `[data, name = ...]`."),
                );
                None
            }
        }
    }

    pub(super) fn written(&self, name: Option<&str>, value: &Expr) -> Written {
        let opposite = |comparison| match comparison {
            Comparison::Equal => "≠",
            Comparison::NotEqual => "=",
            Comparison::Less => "≥",
            Comparison::AtMost => ">",
            Comparison::Greater => "≤",
            Comparison::AtLeast => "<",
        };
        let opposite = match &value.node {
            Node::Binary(Operator::Comparison(comparison), sides) => {
                Some(format!("{} {} {}", sides[0].label, opposite(*comparison), sides[1].label).into())
            }
            Node::Not(inner) => Some(inner.label.typed.clone()),
            _ => None,
        };
        // Calls nest, so a copy of each one's whole text could be many times the script.
        let text = Some(self.spelled(value.span))
            .filter(|text| text.len() <= 1000)
            .map_or(value.label.typed.clone(), Arc::from);
        let (label, ty, constant) = (value.label.clone(), value.ty.clone(), value.constant().cloned());
        let (name, span, copies) = (name.map(Arc::from), value.span, Box::default());
        Written { name, label, copies, opposite, text, span, ty, constant, memory: Memory::default() }
    }

    /// The current table, for the parameter at `place`. A function may be defined before there is one.
    fn current_argument(&mut self, site: &mut Site, place: usize) -> Option<Expr> {
        if self.defining.is_some() {
            return None;
        }
        let purpose = format!("`{}` works on the rows of the current table", site.builtin.name);
        let table = Some(self.current_table(&purpose, site.span)).filter(|table| !table.is_failed())?;
        site.bound[place] = Some(site.written.len());
        site.written.push(self.written(Some(site.form.parameters[place].name), &table));
        Some(table)
    }

    /// For a call that writes out the values of its first argument, as `rep` does.
    fn note_copy(&mut self, call: &Expr) {
        let origin = |ty: &Type| ty.content().map(|content| content.origin);
        if let Some(source) = call.children().first().filter(|first| origin(&first.ty) == origin(&call.ty)) {
            self.copied_from(source, &call.ty);
        }
    }

    /// The typed call, from arguments that fit the site's form.
    fn apply(&mut self, mut site: Site, values: Vec<Expr>, first_own: usize) -> Result<Expr, Diagnostic> {
        let span = site.span;
        let mut values: Vec<Option<Expr>> = values.into_iter().map(Some).collect();
        let mut arguments = vec![];
        for (place, parameter) in site.form.parameters.iter().enumerate() {
            let argument = match (site.bound[place].and_then(|at| values[at].take()), parameter.spec.accepts)
            {
                (None, _) if parameter.spec.current => match self.current_argument(&mut site, place) {
                    None => return Ok(self.failed(span)),
                    table => table,
                },
                (None, _) if parameter.spec.implied.is_some() => self.implied(&mut site, place, &arguments),
                (None, _) => self.default(&mut site, place),
                (Some(value), Accepts::Result(_) | Accepts::Pictured | Accepts::Anything) => Some(value),
                (Some(value), Accepts::Resampled) => Some(self.resample(value, first_own)?),
                (Some(value), _) if parameter.spec.role == Role::Setting => {
                    Some(exempt(self.headline(value)))
                }
                (Some(value), _) => Some(self.headline(value)),
            };
            arguments.push(argument);
        }
        if site.form.parameters.iter().any(|parameter| matches!(parameter.spec.accepts, Accepts::Exclusions))
            && self.defining.is_none()
            && self
                .current_table(&format!("`{}` tells of the current table", site.builtin.name), span)
                .is_failed()
        {
            return Ok(self.failed(span));
        }
        let given = || {
            site.form
                .parameters
                .iter()
                .zip(&arguments)
                .filter_map(|(parameter, value)| Some((parameter, value.as_ref()?)))
        };
        let rows = self.shared_rows(
            given().filter(|(parameter, _)| parameter.spec.role == Role::Data).map(|(_, value)| value),
        );
        let rows = rows.map_err(|error| site.advised(error))?;
        if !self.in_domains(&site, rows.as_ref().is_some_and(|rows| rows.filtered)) {
            return Ok(self.failed(span));
        }
        site.weighing = match self.weighing(&site, &arguments, rows.as_ref(), first_own) {
            Ok(weighing) => weighing,
            Err(error) => return error.map_or_else(|| Ok(self.blocked(span)), Err),
        };
        let mut call = self.typed(Node::Failed, Type::Unknown, span);
        let typed = |(parameter, value): (&Parameter, &Expr)| ArgumentType {
            parameter: parameter.name,
            label: value.label.clone(),
            ty: value.ty.clone(),
            constant: value.constant().cloned(),
        };
        let types = CallTypes {
            label: call.label.clone(),
            rows,
            arguments: given().map(typed).collect(),
            is_certain: self.guard == Guard::None,
        };
        call.ty = match &types.rows {
            Some(rows) if site.form.each => Type::spread(Kind::Number, Some(rows.clone())),
            _ => (site.form.ty)(&types).map_err(|fault| site.advised(fault.at(span)))?,
        };
        // Drawn under a selection, a column pairs off with the chosen rows, whose number isn't known yet.
        if let Some(rows) = call
            .ty
            .rows()
            .filter(|rows| rows.owner.is_none() && site.form.is_random() && self.guard != Guard::None)
        {
            call.ty = call.ty.on_rows(RowsType { total: None, ..rows.clone() });
        }
        // What a function makes of a battery's own columns stays in their groups.
        if let (Type::Table(table, _), Some(first)) = (&mut call.ty, types.arguments.first())
            && let Some(grouped) = first.ty.table().and_then(|source| table.grouped_like(source))
        {
            *table = Arc::new(grouped);
        }
        if let Type::Column(_, rows) | Type::Table(_, rows) = &mut call.ty {
            let drawn =
                |drawing| Drawing { is_random: site.form.is_random(), ..Arc::unwrap_or_clone(drawing) };
            self.found
                .drawings
                .extend(rows.drawing.take().map(|drawing| (rows.identity, Arc::new(drawn(drawing)))));
            self.found.has_versions |= rows.versions > 0;
            site.keeps_rows = types.rows.as_ref().is_some_and(|data| data.identity == rows.identity);
        }
        call.node = Node::Call(Arc::new(site), arguments);
        if expands(&call) {
            self.note_copy(&call);
            call = written_out(call);
        }
        // A result that was named earlier may give a column on the rows of that time.
        Ok(self.followed(call))
    }
}
