//! The results that follow-up tests take, and the factors that those tests name.

use super::ancova::Ancova;
use super::anova::Anova;
use super::factorial::Factorial;
use super::factors::{Factor, check_size};
use super::layout::Layout;
use crate::diagnostic::nearest;
use crate::library::nonparametric::{friedman::Friedman, kruskal::Kruskal, ranked::MeanRanks};
use crate::library::prelude::*;
use crate::value::Declaration;
use crate::value::show::spelled;

/// Any comparison of groups or measures.
pub struct Analysis;

static ANALYSIS: Declaration = Declaration {
    name: "Analysis",
    about: "A result of `anova`, `ancova`, `kruskal` or `friedman`.",
    base: None,
    plot: None,
    fields: &[],
};

impl Analysis {
    pub const DECLARATION: &Declaration = &ANALYSIS;

    /// An analysis is no estimate.
    pub fn of<T>(_: &T) -> Option<&(dyn Estimator + 'static)> {
        None
    }
}

impl Param for Analysis {
    type Rust = Given<Self>;
    const SPEC: Spec = Spec::of(Accepts::Result(&ANALYSIS));

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Ok(Given::new(argument))
    }
}

/// What an analysis compares.
pub enum Summary {
    Means(Box<Layout>),
    Ranks(Box<MeanRanks>),
}

impl Given<Analysis> {
    pub fn compared(&self) -> Result<Summary, Fault> {
        let only = |group: &Grouping| {
            let factors = vec![Factor::of(group)];
            check_size(&factors).map(|()| factors)
        };
        Ok(match () {
            _ if let Some(it) = self.as_a::<Anova>() => {
                Summary::Means(it.data.layout(only(&it.data.group)?).into())
            }
            _ if let Some(it) = self.as_a::<Ancova>() => {
                Summary::Means(it.layout(only(&it.data.group)?).into())
            }
            _ if let Some(it) = self.as_a::<Factorial>() => Summary::Means(it.layout.clone().into()),
            _ if let Some(it) = self.as_a::<Kruskal>() => Summary::Ranks(it.mean_ranks().into()),
            _ if let Some(it) = self.as_a::<Friedman>() => Summary::Ranks(it.mean_ranks().into()),
            _ => unreachable!("only those results are declared as analyses"),
        })
    }
}

fn known_factors(fit: &Type) -> Option<Vec<&str>> {
    let Type::Record(record) = fit else { return None };
    let (_, means) =
        record.field("means").filter(|_| record.declaration.name == <Factorial as Output>::NAME)?;
    let factors = means.table()?.columns.iter().filter(|(_, content)| content.kind == Kind::Text);
    Some(factors.map(|(name, _)| &**name).collect())
}

/// For a follow-up test that is given the data themselves, or isn't told which factor to compare.
pub fn name_the_analysis(site: &Site, error: Diagnostic) -> Diagnostic {
    let (given, Some(first)) =
        (|name| site.written.iter().any(|it| it.name.as_deref() == Some(name)), site.written.first())
    else {
        return error;
    };
    if let Some(factors) =
        known_factors(&first.ty).filter(|_| error.code == Code::WrongArguments && !given("of"))
    {
        return error.fix(first.span, format!("{}, of={}", first.text, spelled(factors[0])));
    }
    let is_data =
        |it: &&Written| it.ty.rows().is_some() && it.name.as_deref().is_none_or(|name| name == "group");
    let data = Vec::from_iter(site.written.iter().take_while(is_data));
    let (analysis, last) = match data[..] {
        [measures] if measures.ty.table().is_some() => (format!("anova({})", measures.text), measures),
        [y, group] => (format!("anova({}, group={})", y.text, group.text), group),
        _ => return error,
    };
    error
        .help(format!(
            "`{}` takes the result of an analysis, and not the data themselves.",
            site.builtin.name
        ))
        .fix(first.span.to(last.span), analysis)
}

/// The factors whose levels are compared, and those at each level of which that is done.
pub struct Chosen {
    pub of: Vec<usize>,
    pub at: Vec<usize>,
}

impl Chosen {
    /// Without `of`, the one factor that `at` leaves.
    pub fn new(factors: &[&str], of: Option<&Names>, at: Option<&Names>) -> Result<Self, Fault> {
        let all = listed(factors.iter().map(code), "and");
        let find = |names: Option<&Names>| -> Result<Vec<usize>, Fault> {
            let place = |name: &Arc<str>| {
                let found = Names(vec![name.clone()]).find(factors.iter().copied(), "");
                found.map(|places| places[0]).map_err(|_| {
                    let fault =
                        Fault::new(Code::UnknownField, format!("This analysis has no factor `{name}`."));
                    fault.help(match nearest(name, factors.iter().copied()) {
                        Some(near) => format!("Did you mean `{near}`?"),
                        None => format!("It has {all}."),
                    })
                })
            };
            names.iter().flat_map(|names| &names.0).map(place).collect()
        };
        let (mut of, at) = (find(of)?, find(at)?);
        if of.is_empty() {
            of = (0..factors.len()).filter(|place| !at.contains(place)).collect();
            if of.len() != 1 {
                let example = spelled(factors[of.first().copied().unwrap_or(0)]);
                let message = match of.is_empty() {
                    true => "`at=` leaves no factor whose levels could be compared.".into(),
                    false => {
                        format!("This analysis has the factors {all}, so say which one's levels to compare.")
                    }
                };
                return Err(Fault::new(Code::WrongArguments, message)
                    .help(format!("Name it with `of=`, as in `of={example}`.")));
            }
        }
        let named = [&of[..], &at].concat();
        match (1..named.len()).find(|&place| named[..place].contains(&named[place])) {
            Some(twice) => Err(Fault::new(Code::WrongArguments, format!("`{}` is named twice.", factors[named[twice]]))
                .help("`of=` names what is compared, and `at=` names other factors, which are held at each of their levels.")),
            None => Ok(Self { of, at }),
        }
    }

    pub fn within(layout: &Layout, of: Option<&Names>, at: Option<&Names>) -> Result<Self, Fault> {
        Self::new(&Vec::from_iter(layout.factors.iter().map(|factor| &*factor.label)), of, at)
    }

    /// Checks the names before the run, if the analysis says what its factors are.
    pub fn check(call: &CallTypes) -> Result<(), Fault> {
        let Some(factors) = known_factors(call.ty("fit")) else { return Ok(()) };
        let [of, at] =
            ["of", "at"].map(|name| call.argument(name).map(|given| Names::of(given.constant.as_ref())));
        Self::new(&factors, of.as_ref(), at.as_ref()).map(drop)
    }

    pub fn all(&self) -> Vec<usize> {
        [&self.of[..], &self.at].concat()
    }

    /// A note if the means are averaged over a factor that their differences depend on. `next` says what to do about it.
    pub fn hidden_interaction(&self, layout: &Layout, next: impl Fn(&[usize]) -> Prose) -> Option<Prose> {
        let (effects, named) = (layout.effects(), self.all());
        let hides = |factors: &[usize]| {
            factors.iter().any(|own| self.of.contains(own)) && factors.iter().any(|own| !named.contains(own))
        };
        let found = effects.iter().find(|own| hides(&own.factors()) && layout.is_significant(own))?;
        let averaged = Vec::from_iter(found.factors().into_iter().filter(|own| !named.contains(own)));
        Some(text!(
            "The interaction of {} is significant, so an average over {} may fit none of its levels. {}",
            layout.spoken(&found.factors()),
            layout.spoken(&averaged),
            next(&averaged),
        ))
    }
}
