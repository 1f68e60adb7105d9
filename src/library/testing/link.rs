//! Puts one bank's items on the scale of another, through the items that both have.

use super::bank::{Bank, Entry};
use super::origin::Origin;
use super::phrases::{MOST_NAMED, named};
use crate::library::prelude::*;
use crate::stats::bank::{Anchor, CodedItem, Criterion, Drift, Line, Linking, Population, drift};

choice! {
    pub enum Method { StockingLord = "stocking_lord", Haebara = "haebara", MeanSigma = "mean_sigma" }
}

builtins! {
    /// Puts the items of one calibration on the scale of another, through the items that both have.
    ///
    /// Use it when two groups were fitted apart, since each fit gives its own group a mean of 0. The shared items are
    /// the anchors. `"stocking_lord"` brings their expected totals together (Stocking and Lord, 1983), and `"haebara"`
    /// their separate curves (Haebara, 1980), both evenly from θ = −4 to 4. `"mean_sigma"` gives their difficulties
    /// the same mean and SD (Marco, 1977). If both sides follow one of Rasch's models, the slope is 1.
    ///
    /// An anchor has drifted if the robust z of its change in slope or in difficulty is beyond 2.7 (Huynh and Meyer,
    /// 2010), and the gap between its two curves is above .10 (Wells et al., 2014) and three times the median gap.
    /// It stays in the link until `without`
    /// leaves it out. Standard errors come from leaving out each anchor in turn (Monseur and Berezner, 2007), so they
    /// show how much the line depends on the anchors, and not how well the people represent their populations.
    #[formula("θ on the other scale = slope × θ + intercept")]
    #[formula("a becomes a / slope, and b becomes slope × b + intercept")]
    #[search("stocking lord", "haebara", "mean sigma", "plink", "scale linking", "anchor items", "item parameter drift")]
    #[related(irt, score, dif)]
    #[example(
        "let old = [item = 1..5, a = [1, 2, 1.5, 1, 1.2], b = [-1, -0.5, 0, 0.5, 1]]",
        "let new = [item = 2..6, a = [2.3, 1.8, 1.2, 1.5, 1], b = [-0.8, -0.4, 0.1, 0.4, 1]]",
        "let linked = link(new, to=old)",
        "linked",
        "linked.items",
    )]
    #[noun("scale linking")]
    link {
        fn(
            /// The items to rescale: a fit from `irt`, or a table such as its `.items`.
            bank: Bank,
            /// The fit or the table whose scale is kept.
            to: Named<Bank>,
            /// How the line is found.
            method: Method = "stocking_lord",
            /// Shared items that are not to be anchors. They are still rescaled.
            without: Option<Names>,
            level: Level,
        ) -> Link {
            Link::new(bank, to, method, without.map_or(vec![], |names| names.0), level)?
        }
    }
}

/// For a link that is given where its items are wanted.
pub fn for_a_link(site: &Site, error: Diagnostic) -> Diagnostic {
    let is_link = |ty: &Type| matches!(ty, Type::Record(record) if record.declaration.name == "Link");
    match site.written.iter().find(|written| written.span == error.span && is_link(&written.ty)) {
        Some(link) => error
            .help("A link's `.items` is the bank of its rescaled items.")
            .fix(link.span, format!("{}.items", link.text)),
        None => error,
    }
}

rows! {
    pub struct AnchorRow {
        item: Text, a: Number, a_to: Number, b: Number, b_to: Number, a_z: Number, b_z: Number, gap: Proportion, drifted: Bool,
    }
}

fn items_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(call.new_table(TableType::new(Bank::first_columns()).open(true)))
}

result! {
    /// The line from one calibration's scale to another's.
    #[pictured]
    Link(it) {
        /// What θ is multiplied by.
        slope["A"]: Number = it.line.slope,
        /// What is then added.
        intercept["B"]: Number = it.line.intercept,
        /// The standard error of the slope, from the choice of anchors.
        slope_se: Number = it.errors()?[0],
        /// The standard error of the intercept, from the choice of anchors.
        intercept_se["linking_error"]: Number = it.errors()?[1],
        /// All the items of the first bank on the other's scale, as a bank. Its population is still the first bank's.
        items["bank", "rescaled"]: Table as items_type = it.rescaled().table(),
        /// Each anchor's rescaled `a` and `b` beside `a_to` and `b_to`, the robust z of each change (`a_z`, `b_z`), the
        /// `gap` between its two curves and whether it has `drifted`. With several thresholds, `b` is their mean.
        anchors["drift", "drifted"]: TableOf<AnchorRow> = it.rows(),
        /// The number of anchors.
        k["n_anchors"]: Count = it.pairs.len(),
    }
}

pub struct Link {
    pub from: Bank,
    pub to: Bank,
    pub method: Method,
    pub level: f64,
    /// Each anchor, as the two banks have it.
    pub pairs: Vec<[Entry; 2]>,
    /// Shared items that the user left out.
    pub without: Vec<Arc<str>>,
    /// Shared items whose answers or kinds of curve differ.
    pub unlike: Vec<Arc<str>>,
    pub line: Line,
    errors: OnceLock<Option<[f64; 2]>>,
    drift: OnceLock<Vec<Drift>>,
}

fn anchor([from, to]: &[Entry; 2]) -> Option<Anchor<'_>> {
    Some(Anchor { from: from.coded.as_ref()?, to: to.coded.as_ref()? })
}

fn is_alike(Anchor { from, to }: Anchor) -> bool {
    from.codes.len() == 2 && to.codes.len() == 2
        || from.codes == to.codes && from.item.curves == to.item.curves
}

fn linking<'a>(pairs: &'a [[Entry; 2]], method: Method, to: &Bank) -> Linking<'a> {
    let criterion = match method {
        Method::StockingLord => Criterion::StockingLord,
        Method::Haebara => Criterion::Haebara,
        Method::MeanSigma => Criterion::MeanSigma,
    };
    let shares_unit = pairs.iter().flatten().all(|entry| entry.model.is_rasch());
    Linking {
        anchors: pairs.iter().filter_map(anchor).collect(),
        criterion,
        shares_unit,
        population: to.population,
    }
}

impl Link {
    fn new(from: Bank, to: Bank, method: Method, without: Vec<Arc<str>>, level: f64) -> Result<Self, Fault> {
        let names: Vec<Arc<str>> = from.entries.iter().map(|entry| entry.name.clone()).collect();
        let shared = from
            .entries
            .iter()
            .zip(to.find(&names))
            .filter_map(|(own, other)| Some([own.clone(), other?.clone()]));
        let mut pairs: Vec<[Entry; 2]> = shared.collect();
        let mut left_out = vec![];
        for (name, entry) in without.iter().zip(from.find(&without)) {
            let Some(entry) = entry.filter(|entry| pairs.iter().any(|[own, _]| own.name == entry.name))
            else {
                let message = format!(
                    "`{name}` isn't an anchor, since it isn't in both `{}` and `{}`.",
                    from.label, to.label
                );
                let shared = some_of(pairs.iter().map(|[own, _]| code(&own.name)), MOST_NAMED);
                let fault = Fault::new(Code::UnknownValue, message);
                return Err(if pairs.is_empty() {
                    fault
                } else {
                    fault.help(format!("They share {shared}."))
                });
            };
            left_out.push(entry.name.clone());
        }
        pairs.retain(|pair| anchor(pair).is_some() && !left_out.contains(&pair[0].name));
        let (pairs, unlike): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|pair| anchor(pair).is_some_and(is_alike));
        let unlike: Vec<Arc<str>> = unlike.into_iter().map(|[own, _]| own.name).collect();
        if pairs.len() < 2 {
            let has = if pairs.is_empty() { "none".into() } else { format!("only `{}`", pairs[0][0].name) };
            let message = format!(
                "A link needs at least two anchors, but `{}` and `{}` have {has}.",
                from.label, to.label
            );
            return Err(Fault::undefined(message).help(match unlike.is_empty() {
                true => format!(
                    "An anchor is an item that has the same name, and parameters, in both. The first has {}, and the \
                     second has {}.",
                    some_of(from.entries.iter().map(|entry| code(&entry.name)), MOST_NAMED / 2),
                    some_of(to.entries.iter().map(|entry| code(&entry.name)), MOST_NAMED / 2)
                ),
                false => format!("The answers or the models of {} differ between the two.", named(&unlike)),
            }));
        }
        let line = linking(&pairs, method, &to).line().ok_or_else(|| match method {
            Method::MeanSigma => Fault::undefined("The anchors' difficulties don't vary, so their SDs can't give a slope.")
                .help("`method=\"stocking_lord\"` uses the items' slopes too."),
            _ => Fault::undefined(format!("No line brings the anchors' curves in `{}` near those in `{}`.", from.label, to.label))
                .help("Check that items with the same name are the same item, and that both fits score them in the same direction."),
        })?;
        let (errors, drift) = Default::default();
        Ok(Self { from, to, method, level, pairs, without: left_out, unlike, line, errors, drift })
    }

    pub fn linking(&self) -> Linking<'_> {
        linking(&self.pairs, self.method, &self.to)
    }

    pub fn errors(&self) -> Result<[f64; 2], Fault> {
        self.errors.get_or_init(|| self.linking().errors(self.line)).ok_or_else(|| {
            Fault::undefined(
                "A standard error needs at least three anchors, and a line without each one of them.",
            )
        })
    }

    pub fn drift(&self) -> &[Drift] {
        self.drift.get_or_init(|| drift(&self.linking(), self.line))
    }

    pub fn rescaled(&self) -> Bank {
        let (Line { slope, intercept }, Population { mean, sd }) = (self.line, self.from.population);
        let entry = |own: &Entry| {
            let moved = |own: &CodedItem| CodedItem {
                item: own.item.rescaled(slope, intercept),
                codes: own.codes.clone(),
            };
            let model = if slope == 1.0 { own.model } else { own.model.with_slopes() };
            Entry { model, coded: own.coded.as_ref().map(moved), ..own.clone() }
        };
        let population = Population { mean: slope * mean + intercept, sd: slope * sd };
        let origin = Origin { booklets: self.from.origin.booklets.clone(), ..Origin::default() }.into();
        Bank {
            origin,
            ..Bank::new(self.from.label.clone(), self.from.entries.iter().map(entry).collect(), population)
        }
    }

    pub fn rows(&self) -> Vec<AnchorRow> {
        let Line { slope, intercept } = self.line;
        let row = |(pair, drift): (&[Entry; 2], &Drift)| {
            let own = anchor(pair)?;
            let [b, b_to] = own.locations();
            Some(AnchorRow {
                item: pair[0].name.to_string(),
                a: own.from.item.slope / slope,
                a_to: own.to.item.slope,
                b: slope * b + intercept,
                b_to,
                a_z: drift.slope_z,
                b_z: drift.location_z,
                gap: drift.gap,
                drifted: drift.has_drifted,
            })
        };
        self.pairs.iter().zip(self.drift()).filter_map(row).collect()
    }
}
