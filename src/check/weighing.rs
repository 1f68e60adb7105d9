//! Which calls are made under a design or on plausible values, and the form that each of them then takes.

use std::sync::Arc;

use super::Checker;
use super::binding::Binding;
use super::design::{GivenDesign, Sampling};
use super::reads::Uses;
use super::typed::{Expr, Node};
use crate::diagnostic::{Code, Diagnostic};
use crate::library;
use crate::library::frame::{Accepts, Builtin, Form, Parameter, Role, Site, Weighing};
use crate::text::words::{code, listed};
use crate::value::{RowsType, Type};

impl Checker<'_> {
    /// The form for a design that fits these arguments, if they call for one.
    pub(super) fn survey_form(
        &self,
        builtin: &'static Builtin,
        names: &[Option<&str>],
        values: &[Expr],
    ) -> Option<Binding> {
        let lineage = &self.scope.lineage;
        let is_sampled =
            |rows| matches!(lineage.sampling(rows, &[]), Some(Sampling::Given(design)) if !design.is_counts);
        let forms = library::survey::forms(builtin.name);
        if forms.is_empty() || !(self.scope.has_designs || self.scope.has_versions || self.found.has_versions)
        {
            return None;
        }
        let mut rows = values.iter().filter_map(|value| value.ty.rows()).peekable();
        let is_called_for = match rows.peek() {
            Some(_) => rows.any(|rows| self.is_pooled(rows) || is_sampled(lineage.table_of(rows))),
            None => values.iter().any(|value| {
                value.versions_inside() > 0 || self.scope.basis_of(value).iter().any(|&rows| is_sampled(rows))
            }),
        };
        let types = Vec::from_iter(values.iter().map(|value| &value.ty));
        let fitting =
            |form| Some(Binding::new(form, names).typed(&types)).filter(|binding| binding.misfits.is_empty());
        // A result that only a design gives calls for the form that takes it, whatever the other arguments are.
        let takes_own_result =
            |form: &Form| match (form.parameters.first().map(|it| &it.spec.accepts), types.first()) {
                (Some(Accepts::Result(wanted)), Some(Type::Record(given))) => {
                    std::ptr::eq(*wanted, given.declaration)
                        && builtin
                            .forms
                            .iter()
                            .all(|own| !Binding::new(own, names).typed(&types).misfits.is_empty())
                }
                _ => false,
            };
        forms.iter().filter(|form| is_called_for || takes_own_result(form)).find_map(fitting)
    }

    /// Whether the statistics inside `values` must be checked again, since plausible values have turned up beside them
    /// and all must then be computed in one way.
    pub(super) fn must_pool(&self, values: &[Expr]) -> bool {
        let is_plain = |part: &Expr| matches!(&part.node, Node::Call(site, _) if site.weighing.is_none() && is_statistic(site));
        self.pooled_rows.is_none()
            && self.found.errors.is_empty()
            && values.iter().any(|value| value.descendants().any(is_plain))
    }

    fn is_pooled(&self, rows: &RowsType) -> bool {
        // Loose columns of one length are taken for the same people, as everywhere.
        let is_same = |own: &RowsType| {
            own.identity == rows.identity || (rows.owner.is_none() && rows.total == own.total)
        };
        rows.versions > 0 || self.pooled_rows.as_ref().is_some_and(is_same)
    }

    /// Checks again, now that `beside` is known to read plausible values.
    pub(super) fn pooling<T>(&mut self, beside: &Expr, check: impl FnOnce(&mut Self) -> T) -> T {
        let rows = beside.descendants().find(|part| part.versions() > 0).and_then(|part| part.ty.rows());
        let outer = std::mem::replace(&mut self.pooled_rows, rows.cloned());
        let checked = check(self);
        self.pooled_rows = outer;
        self.found.drop_repeats();
        checked
    }

    /// The weights of a call's rows. `shared` are the rows of its data. `Err(None)` means that a `design` line has failed.
    pub(super) fn weighing(
        &mut self,
        site: &Site,
        arguments: &[Option<Expr>],
        shared: Option<&RowsType>,
        first_own: usize,
    ) -> Result<Option<Arc<Weighing>>, Option<Diagnostic>> {
        let is_survey_form = site.form.is_for_design;
        if !is_survey_form && !is_statistic(site) {
            return Ok(None);
        }
        let (mut designs, mut samples) = (vec![], vec![]);
        for (parameter, argument) in site.form.parameters.iter().zip(arguments) {
            let rows = match (parameter.spec.role, argument.as_ref().and_then(|it| it.ty.rows())) {
                _ if !is_survey_form && !weighs_rows(site, parameter) => None,
                (Role::Data, Some(_)) => shared,
                (Role::Sample, own) => own,
                _ => None,
            };
            let design = rows.map(|rows| self.design_of(rows, site.span)).transpose()?.flatten();
            samples.extend(rows.map(|rows| (rows, design)));
            designs.push(design);
        }
        let versions = arguments.iter().flatten().map(Expr::versions_inside).max().unwrap_or(0);
        let sampled = designs.iter().flatten().find(|design| !design.is_counts).copied();
        let is_plausible = samples.iter().any(|(rows, _)| self.is_pooled(rows));
        if !is_survey_form && (sampled.is_some() || is_plausible) {
            return Err(Some(refusal(site, sampled)));
        }
        if is_survey_form {
            let table = |(rows, _): &(&RowsType, _)| self.scope.lineage.table_of(rows);
            if let Some(counts) = designs.iter().flatten().find(|design| design.is_counts) {
                let message =
                    "Plausible values belong to single people, but here each row stands for several cases.";
                return Err(Some(
                    Diagnostic::new(Code::Design, site.span, message).also(counts.span, "the design"),
                ));
            }
            if samples.iter().any(|own| table(own) != table(&samples[0])) {
                let message = format!(
                    "Under a design, all the data of `{}` must come from one table.",
                    site.builtin.name
                );
                let help =
                    "Compute an estimate in each table, and compare them with `difference(a, b, r=0)`.";
                return Err(Some(Diagnostic::new(Code::Design, site.span, message).help(help)));
            }
            for (parameter, value) in
                site.form.parameters.iter().zip(arguments).filter(|_| site.form.is_replicated)
            {
                let Some(value) = value.as_ref().filter(|_| parameter.spec.role != Role::Setting) else {
                    continue;
                };
                if let Some((computed, used)) = Uses::of(value, first_own).computed.first() {
                    let effect =
                        "it would stay fixed while the weights change, and the standard error would be wrong";
                    return Err(Some(self.computed_once(computed, *used, value, effect)));
                }
            }
        } else if designs.iter().all(Option::is_none) {
            return Ok(None);
        }
        let simple = samples.first().filter(|_| is_survey_form && sampled.is_none());
        Ok(Some(Arc::new(Weighing {
            simple: simple
                .map(|(rows, _)| self.scope.lineage.table_of(self.pooled_rows.as_ref().unwrap_or(rows))),
            designs: designs.iter().map(|design| design.map(|design| design.slot)).collect(),
            versions,
        })))
    }

    /// Refuses plausible values wherever they would stand for single people. Only a name may hold them. It gives
    /// `false` if an error has been reported.
    pub(super) fn pools_all_versions(&mut self, whole: &Expr, is_named: bool) -> bool {
        if !(self.scope.has_versions || self.found.has_versions) || self.defining.is_some() {
            return true;
        }
        let unpooled = |part: &Expr| {
            let takes_versions = match &part.node {
                Node::Call(site, _) => {
                    site.weighing.is_some() && (site.form.is_replicated || part.ty.is_plot())
                }
                Node::Where { over, .. } | Node::By { over, .. } => {
                    over.value.versions() == 0 && !keeps_people(&over.value, &over.sources)
                }
                Node::Block { result, .. } => result.versions() == 0,
                _ => false,
            };
            if part.versions() > 0 || takes_versions {
                return None;
            }
            let child = part.children().into_iter().find(|child| child.versions() > 0)?;
            Some((child.span, child.label.clone()))
        };
        let own = (whole.versions() > 0 && !is_named).then(|| (whole.span, whole.label.clone()));
        if let Some((span, label)) = whole.descendants().find_map(unpooled).or(own) {
            let message = format!(
                "`{label}` has several plausible values for each row. They describe groups, and none of them is a person's score."
            );
            let help = "Use it inside a statistic, as in `mean(maths)` or `proportion(maths > 500)`, or after `where` or `by` to choose the rows of one. `let` can give it a name.";
            self.report(Diagnostic::new(Code::Design, span, message).label("plausible values").help(help));
            return false;
        }
        let mut counts = whole.descendants().filter(|part| part.versions() > 0);
        let first = counts.next().map(Expr::versions);
        if let Some((first, other)) = first.zip(counts.find(|part| Some(part.versions()) != first)) {
            let message = format!(
                "Columns with {first} and with {} plausible values can't be paired version by version.",
                other.versions()
            );
            let help = "Give `plausible` the same number of columns each time.";
            self.report(Diagnostic::new(Code::Design, other.span, message).help(help));
            return false;
        }
        true
    }

    /// The design of the rows that `bootstrap` draws from.
    pub(super) fn resampled_design(
        &mut self,
        rows: &RowsType,
        value: &Expr,
    ) -> Result<Option<GivenDesign>, Option<Diagnostic>> {
        let design = self.design_of(rows, value.span)?;
        let cause = match design {
            _ if value.versions_inside() > 0 || self.is_pooled(rows) => "can't pool plausible values",
            Some(design) if design.has_replicates => {
                "has no clusters to draw, since this design has replicate weights"
            }
            _ => return Ok(design),
        };
        let help = format!("`estimate({})` gives its standard error and interval.", self.text(value.span));
        Err(Some(Diagnostic::new(Code::Design, value.span, format!("`bootstrap` {cause}.")).help(help)))
    }
}

/// Whether its result depends on how much each row counts.
pub(super) fn is_statistic(site: &Site) -> bool {
    let mut given =
        site.form.parameters.iter().enumerate().filter_map(|(place, own)| Some((own, site.argument(place)?)));
    given.any(|(parameter, argument)| argument.ty.rows().is_some() && weighs_rows(site, parameter))
}

fn weighs_rows(site: &Site, parameter: &Parameter) -> bool {
    let is_by_row =
        parameter.spec.by_row || (site.form.each && matches!(parameter.spec.accepts, Accepts::Number(_)));
    !site.builtin.is_unweighted && !is_by_row && parameter.spec.role != Role::Setting
}

/// Whether a column or table shows some of the rows that it reads, and is no summary of them.
fn keeps_people(value: &Expr, sources: &[Expr]) -> bool {
    let is_statistic = |part: &Expr| matches!(&part.node, Node::Call(site, _) if site.form.is_replicated);
    matches!(value.ty, Type::Column(..) | Type::Table(..))
        && !sources.is_empty()
        && !value.descendants().any(is_statistic)
}

fn refusal(site: &Site, design: Option<GivenDesign>) -> Diagnostic {
    let (name, forms) = (site.builtin.name, library::survey::forms(site.builtin.name));
    let (subject, way_out) = match design {
        Some(_) => (
            "the design of this sample",
            "To count every row alike, as in a simple random sample, type `design none` first.",
        ),
        None => ("plausible values", "To see it for one of the values alone, give it that column."),
    };
    let mut signatures = Vec::from_iter(forms.iter().map(|form| code(form.signature(name))));
    signatures.dedup();
    let (message, help) = match forms {
        [] => (
            format!("`{name}` can't allow for {subject}, and its result would be misleading."),
            format!("`help design` lists the functions that can. {way_out}"),
        ),
        _ => (
            format!("With these arguments, `{name}` can't allow for {subject}."),
            format!("To allow for that, it is written {}. {way_out}", listed(signatures.into_iter(), "or")),
        ),
    };
    let error = Diagnostic::new(Code::Design, site.span, message).help(help);
    design.into_iter().fold(error, |error, design| error.also(design.span, "the design"))
}

impl Expr {
    /// How many plausible values it has for each row, or 0.
    pub fn versions(&self) -> usize {
        self.ty.rows().map_or(0, |rows| rows.versions)
    }

    pub(super) fn versions_inside(&self) -> usize {
        self.descendants().map(Self::versions).max().unwrap_or(0)
    }
}
