//! The model that a battery stands for, and what can be told of it before any data are seen.

use crate::diagnostic::limits::{CONFIRMED_ITEMS, FACTORS};
use crate::library::prelude::*;
use crate::stats::confirmatory::{General, Model, Parameter};
use crate::syntax::is_plain_name;

/// The name of a second-order factor, or of a bifactor model's general one.
pub const GENERAL: &str = "general";

choice! {
    pub enum GeneralFactor { SecondOrder = "second_order", Bifactor = "bifactor" }
}

/// A battery or a plain table of numbers, with every row.
pub struct Traits {
    pub items: Items,
    pub ty: Type,
}

impl Param for Traits {
    type Rust = Self;
    const SPEC: Spec = WithMissing::<Items>::SPEC;

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok(Self { ty: argument.written.ty.plain().clone(), items: WithMissing::<Items>::take(argument)? })
    }
}

/// For the model and the options as lavaan has them.
pub fn as_in_lavaan(site: &Site, error: Diagnostic) -> Diagnostic {
    let has = |name: &str| {
        error.code == Code::UnknownArgument && site.written.iter().any(|it| it.name.as_deref() == Some(name))
    };
    let help = match site.written.first().map(|first| first.ty.plain()) {
        _ if has("estimator") => "`robust=true` gives MLR, and `ordered=true` gives WLSMV.",
        _ if has("missing") => "`fiml=true` uses every row that has an answer.",
        _ if has("group") && site.builtin.name == "cfa" => {
            "`invariance` takes `group=`, and tests whether the model is the same in the groups. `by` fits each group alone."
        }
        Some(Type::Single(_) | Type::Column(..)) => {
            "A model is a list of factors with their items, as in `[calm = q1..q5, drive = q6..q10]`."
        }
        _ => return error,
    };
    error.help(help)
}

/// A model with the names of its parts.
#[derive(Clone)]
pub struct NamedModel {
    pub model: Model,
    pub items: Vec<Arc<str>>,
    /// With any general factor last.
    pub factors: Vec<Arc<str>>,
}

/// A plain table is one factor, which takes the table's name if it has one.
pub fn factor_names(table: Option<&TableType>, label: &Label, has_general: bool) -> Vec<Arc<str>> {
    let mut names: Vec<Arc<str>> = match table.and_then(|table| table.battery.as_ref()) {
        Some(battery) => battery.groups.iter().map(|group| group.name.clone()).collect(),
        None => vec![
            Some(&**label).filter(|name| is_plain_name(name) && *name != "data").unwrap_or("factor").into(),
        ],
    };
    if has_general {
        names.push(
            crate::library::comparing::factors::free_name(GENERAL, names.iter().map(|name| &**name)).into(),
        );
    }
    names
}

fn pair_of(text: &str, items: &[Arc<str>], label: &str) -> Result<[usize; 2], Fault> {
    let how = || {
        format!(
            "Name two items with a colon between them, as in `correlated=[\"{}:{}\"]`.",
            items[0], items[1]
        )
    };
    let find = |(at, mark): (usize, &str)| {
        Names([&text[..at], &text[at + mark.len()..]].map(|name| name.trim().into()).into())
            .find(items.iter().map(|name| &**name), label)
    };
    let tried = Vec::from_iter(text.match_indices(':').chain(text.match_indices("~~")).map(find));
    let unpaired = || {
        Err(Fault::new(Code::OutOfRange, format!("{} doesn't name a pair of items.", quoted(text)))
            .help(how()))
    };
    let best = tried.iter().position(Result::is_ok).unwrap_or(0);
    match tried.into_iter().nth(best).unwrap_or_else(unpaired)?[..] {
        [a, b] if a != b => Ok([a.min(b), a.max(b)]),
        _ => Err(Fault::new(Code::OutOfRange, format!("{} names one item twice.", quoted(text))).help(how())),
    }
}

impl NamedModel {
    pub fn new(
        function: &str,
        (table, label): (Option<&TableType>, &Label),
        items: Vec<Arc<str>>,
        correlated: Option<&Names>,
        general: Option<GeneralFactor>,
    ) -> Result<Self, Fault> {
        let factors = match table.and_then(|table| table.battery.as_ref()) {
            Some(battery) => battery.groups.iter().map(|group| group.places.clone()).collect(),
            None => vec![Vec::from_iter(0..items.len())],
        };
        for (size, limit, noun) in
            [(items.len(), CONFIRMED_ITEMS, "items"), (factors.len(), FACTORS, "factors")]
        {
            if size > limit {
                let message =
                    format!("`{function}` takes at most {limit} {noun}, but `{label}` has {}.", count(size));
                return Err(Fault::new(Code::Limit, message));
            }
        }
        let general = general
            .map(|own| if own == GeneralFactor::Bifactor { General::Bifactor } else { General::SecondOrder });
        let model = Model { items: items.len(), factors, correlated: vec![], general };
        let mut named = Self { model, items, factors: factor_names(table, label, general.is_some()) };
        named.must_have_items()?;
        for text in correlated.iter().flat_map(|names| &names.0) {
            let pair = pair_of(text, &named.items, label)?;
            named.model.correlated.extend((!named.model.correlated.contains(&pair)).then_some(pair));
        }
        named.must_be_countable().map(|()| named)
    }

    /// The model of a call, if all that it takes is known before the run.
    pub fn check(function: &str, call: &CallTypes) -> Result<Option<Self>, Fault> {
        let Some((given, table)) =
            call.argument("battery").and_then(|given| Some((given, given.ty.plain().table()?)))
        else {
            return Ok(None);
        };
        let general = match call.cell("general").and_then(Cell::text) {
            Some("bifactor") => Some(GeneralFactor::Bifactor),
            Some("second_order") => Some(GeneralFactor::SecondOrder),
            _ if call.argument("general").is_some() => return Ok(None),
            _ => None,
        };
        let (items, correlated) =
            (table.names().map(Arc::from).collect(), Names::of(call.constant("correlated")));
        (!table.open)
            .then(|| Self::new(function, (Some(table), &given.label), items, Some(&correlated), general))
            .transpose()
    }

    fn must_have_items(&self) -> Result<(), Fault> {
        let Model { factors, general, .. } = &self.model;
        let short = |least: usize| {
            factors
                .iter()
                .position(|items| items.len() < least)
                .map(|at| (&self.factors[at], factors[at].len()))
        };
        let (message, help) = match (factors.len(), general) {
            (1, _) if let Some((_, k)) = short(3) => (
                format!(
                    "One factor by itself needs at least three items, but there {}.",
                    agree(k, "is only one", "are only two")
                ),
                "For two items, use `r` or `alpha`. For two factors, list each one's items, as in `[calm = [q1, q2, q3], drive = q4..q6]`.",
            ),
            _ if let Some((name, _)) = short(2) => (
                format!(
                    "The factor `{name}` has only one item, so nothing tells the factor from that item's error."
                ),
                "Give it more items, or leave it out.",
            ),
            (m @ ..3, Some(General::SecondOrder)) => (
                format!(
                    "A second-order factor needs at least three factors beneath it, but there {}.",
                    agree(m, "is only one", "are only two")
                ),
                "Leave out `general=`: with so few factors, their correlation says all that it could.",
            ),
            (1, Some(General::Bifactor)) => (
                "A bifactor model needs at least two groups of items beside its general factor.".into(),
                "Name the groups, as in `[calm = q1..q5, drive = q6..q10]`.",
            ),
            (_, Some(General::Bifactor)) if let Some((name, _)) = short(3) => (
                format!("In a bifactor model each group needs at least three items, but `{name}` has two."),
                "Give it more items, or use `general=\"second_order\"`.",
            ),
            _ => return Ok(()),
        };
        Err(Fault::undefined(message).help(help))
    }

    fn must_be_countable(&self) -> Result<(), Fault> {
        let (p, df) = (self.items.len() as i64, self.model.df());
        let known = p * (p + 1) / 2;
        match df {
            0.. => Ok(()),
            _ => Err(Fault::undefined(format!(
                "This model isn't identified: it has {} unknowns, but {p} items have only {known} variances and covariances.",
                known - df
            ))
            .help("Free fewer residuals or loadings, or use more items.")),
        }
    }

    /// `the loading of q1 on calm`.
    pub fn described(&self, parameter: Parameter) -> String {
        let (item, factor) = (|at: usize| code(&self.items[at]), |at: usize| code(&self.factors[at]));
        match parameter {
            Parameter::Loading { item: i, factor: f } => {
                format!("the loading of {} on {}", item(i), factor(f))
            }
            Parameter::General(f) => format!("the loading of {} on the general factor", factor(f)),
            Parameter::Factors(a, b) if a == b => format!("the variance of {}", factor(a)),
            Parameter::Factors(a, b) => format!("the correlation of {} with {}", factor(a), factor(b)),
            Parameter::Residuals(i, j) if i == j => format!("the error variance of {}", item(i)),
            Parameter::Residuals(i, j) => format!("the correlated errors of {} and {}", item(i), item(j)),
            Parameter::Intercept(i) => format!("the intercept of {}", item(i)),
            Parameter::Mean(f) => format!("the mean of {}", factor(f)),
            Parameter::Threshold { item: i, .. } => format!("a threshold of {}", item(i)),
        }
    }
}
