//! Two confirmatory models, or two item response models.

use super::refusals::{called, equivalent, lower_peak, must_agree_on, must_share_rows, not_nested};
use super::{Candidate, Comparison, Family, Method, Test, simpler_first};
use crate::library::apa::MOST_LISTED;
use crate::library::latent::cfa::result::Cfa;
use crate::library::latent::irt::{Calibration, Freedom};
use crate::library::prelude::*;
use crate::stats::confirmatory::{
    Difference, Equal, Fitted, General, MOST_STEPS, Model, Parameter, Structure,
};
use crate::stats::logistic::likelihood_ratio;

/// A search leaves a chi-square within this of its least.
const SEARCH_ERROR: f64 = 0.01;

const PERFECT_CORRELATION: &str = "The simpler model is the fuller one with factors that correlate perfectly, which is the limit \
                                   of what a correlation can be. The estimates aren't held within that limit, so the test keeps \
                                   its usual degrees of freedom.";
const NO_DISTURBANCE: &str = "The simpler model is the fuller one with factors that are nothing but the general factor, which is \
                              the limit of what they can be. The p-value then tends to be too large.";
const VANISHING_FACTOR: &str = "If the simpler model is right, the data can't settle all the loadings of the bifactor model. The \
                                p-value is then only a rough guide.";

/// The place among `others` of each of `names`.
fn places(names: &[Arc<str>], others: &[Arc<str>]) -> Vec<usize> {
    names.iter().filter_map(|name| others.iter().position(|other| other == name)).collect()
}

fn must_share_items(names: [&[Arc<str>]; 2], called: &[String; 2]) -> Result<(), Fault> {
    for own in [0, 1] {
        let alone = Vec::from_iter(names[own].iter().filter(|name| !names[1 - own].contains(name)).map(code));
        if !alone.is_empty() {
            let message = format!(
                "Two models can be compared only on the same items, but only {} has {}.",
                called[own],
                some_of(alone.iter(), MOST_LISTED)
            );
            return Err(Fault::undefined(message).help(
                "Models of different items account for different data, so their AIC and BIC can't be compared either. Judge each by its own fit.",
            ));
        }
    }
    Ok(())
}

fn other_answers(item: &str) -> Fault {
    Fault::undefined(format!("Two models can be compared only on the same answers, but `{item}` has other values in one than in the other."))
        .help("Reverse or recode the items in the same way for both.")
}

fn candidate(given: &Given<Cfa>) -> Candidate {
    let (solution, indices) = (&given.solution, given.solution.indices());
    let tested = |figure: f64| if indices.test.chi2.is_nan() { f64::NAN } else { figure };
    Candidate {
        label: given.label.clone(),
        parameters: solution.fit.structure.unknowns(),
        log_likelihood: solution.log_likelihood().unwrap_or(f64::NAN),
        figures: vec![
            indices.test.chi2,
            indices.test.df as f64,
            tested(indices.cfi()),
            tested(indices.rmsea()),
        ],
        whole: given.whole(),
    }
}

fn must_share_data([a, b]: [&Cfa; 2], called: &[String; 2]) -> Result<(), Fault> {
    let ([one, other], methods) = ([a, b].map(|own| &own.data().items), [a, b].map(|own| own.data().method));
    must_share_items([&one.names, &other.names], called)?;
    match [a, b].map(|own| &own.data().design) {
        [None, None] => {}
        [Some(one), Some(other)] if one.shares_design_with(other) => {}
        _ => {
            return Err(Fault::new(
                Code::Design,
                "Two models can be compared only if they are fitted under the same design.",
            ));
        }
    }
    must_agree_on("ordered", methods.map(|own| own.ordered), called)?;
    must_agree_on("robust", methods.map(|own| own.robust), called)?;
    must_agree_on("fiml", methods.map(|own| own.fiml), called)?;
    must_share_rows([&one.cases, &other.cases], called)?;
    for (own, place) in places(&one.names, &other.names).into_iter().enumerate() {
        let [x, y] = [&one.columns[own], &other.columns[place]].map(Cells::numbers);
        if x.iter().zip(y.iter()).any(|(x, y)| x != y && !(x.is_nan() && y.is_nan())) {
            return Err(other_answers(&one.names[own]));
        }
    }
    Ok(())
}

/// The model of `simpler`, with its items numbered as those of `fuller` are.
fn renumbered(simpler: &Cfa, fuller: &Cfa) -> Model {
    let (mut model, places) =
        (simpler.model().clone(), places(&simpler.names().items, &fuller.names().items));
    model
        .factors
        .iter_mut()
        .flatten()
        .chain(model.correlated.iter_mut().flatten())
        .for_each(|item| *item = places[*item]);
    model.correlated.iter_mut().for_each(|pair| pair.sort_unstable());
    model
}

fn difference(simpler: &Cfa, fuller: &Cfa, progress: &RunProgress) -> Result<Difference, Fault> {
    let (own, data) = (&fuller.solution, fuller.data());
    if !data.method.ordered || simpler.names().items == fuller.names().items {
        return Ok(own.difference(&simpler.solution));
    }
    // The scaling for ordered items sets the two models' slopes side by side, so their items must be in one order.
    let thresholds = data.answers.iter().map(|own| own.len() - 1).collect();
    let structure = Structure::new(renumbered(simpler, fuller), 1, false, thresholds, Equal::Nothing, vec![]);
    let refitted = progress
        .over("Fitting", MOST_STEPS, |step| Some(Fitted::new(structure, data.samples.clone(), step)))?;
    let refitted = refitted.map_err(|_| {
        Fault::undefined("The simpler model didn't converge with its items in the order of the fuller one.")
            .help("List the items in the same order in both.")
    })?;
    Ok(own
        .fit
        .difference(&refitted, [own, &simpler.solution].map(|it| it.indices().scaling), || own.errors()))
}

/// `the model with 3 factors`.
fn shape(model: &Model) -> String {
    let factors = counted(model.factors.len(), "factor");
    match model.general {
        None => format!("the model with {factors}"),
        Some(General::SecondOrder) => format!("the second-order model with {factors}"),
        Some(General::Bifactor) => {
            format!(
                "the bifactor model with {} beside the general one",
                counted(model.factors.len(), "factor")
            )
        }
    }
}

fn names(simpler: &Cfa, fuller: &Cfa) -> [Prose; 2] {
    let shapes = [simpler, fuller].map(|own| shape(own.model()));
    if shapes[0] != shapes[1] {
        return shapes.map(|shape| text!("{shape}"));
    }
    let (fewer, more, item) =
        (renumbered(simpler, fuller), fuller.model(), |at: usize| spoken(fuller.data().items.label_of(at)));
    let factors = places(&fuller.names().factors, &simpler.names().factors);
    let is_shared = |parameter: Parameter| match parameter {
        Parameter::Loading { item, factor } if factor < more.factors.len() => factors
            .get(factor)
            .and_then(|&own| fewer.factors.get(own))
            .is_some_and(|items| items.contains(&item)),
        Parameter::Residuals(i, j) => i == j || fewer.correlated.contains(&[i, j]),
        _ => true,
    };
    let added = fuller.solution.fit.structure.parameters.iter().filter(|&&own| !is_shared(own));
    let added = Vec::from_iter(added.map(|&parameter| match parameter {
        Parameter::Loading { item: at, factor } => {
            text!("a loading of {} on {}", item(at), spoken(&*fuller.names().factors[factor]))
        }
        Parameter::Residuals(i, j) => {
            text!("a correlation between the errors of {} and {}", item(i), item(j))
        }
        _ => unreachable!("the others are shared"),
    }));
    match added.len() as i64 == fewer.df() - more.df() && added.len() <= MOST_LISTED {
        true => ["the simpler model".into(), text!("the model that adds {}", Prose::listed(added, "and"))],
        false => ["the simpler model", "the fuller model"].map(Prose::from),
    }
}

fn remark(simpler: &Model, fuller: &Model) -> Option<&'static str> {
    let has_fewer_factors = simpler.factors.len() < fuller.factors.len();
    match fuller.general {
        Some(General::Bifactor) if has_fewer_factors => Some(VANISHING_FACTOR),
        Some(General::Bifactor) if fuller.factors.len() < 3 && simpler.general.is_none() => {
            Some(VANISHING_FACTOR)
        }
        Some(General::SecondOrder) if has_fewer_factors => Some(NO_DISTURBANCE),
        None if has_fewer_factors && simpler.general.is_none() => Some(PERFECT_CORRELATION),
        _ => None,
    }
}

fn is_nested(simpler: &Cfa, fuller: &Cfa) -> bool {
    let (fewer, more) = (renumbered(simpler, fuller), fuller.model());
    // A second-order model becomes one factor only as its loadings grow without limit, which no search reaches.
    let is_limit = more.general == Some(General::SecondOrder)
        && fewer.factors.len() == 1
        && fewer.correlated.iter().all(|pair| more.correlated.contains(pair));
    is_limit
        || fuller
            .solution
            .fit
            .contains(&simpler.solution.fit, &places(&fuller.names().items, &simpler.names().items))
}

pub fn confirmatory(both: [Given<Cfa>; 2], level: f64, progress: &RunProgress) -> Result<Comparison, Fault> {
    must_share_data(both.each_ref().map(|own| &**own), &called(both.each_ref().map(|own| &own.label)))?;
    let candidates = both.each_ref().map(candidate);
    let [simpler, fuller] = simpler_first(both.each_ref(), |own| own.solution.fit.structure.unknowns());
    let ([fewer, more], cases) =
        ([simpler, fuller].map(|own| &own.solution.fit), fuller.data().items.cases.clone());
    if !is_nested(simpler, fuller) {
        return Err(not_nested("Each can fit correlations that the other can't.", &candidates, cases.n()));
    }
    let unscaled = fewer.chi2 - more.chi2;
    if unscaled < -SEARCH_ERROR && candidates[0].parameters != candidates[1].parameters {
        return Err(lower_peak());
    }
    let test = match difference(simpler, fuller, progress)? {
        Difference { df: 0, .. } => return Err(equivalent()),
        test if test.chi2.is_nan() => {
            return Err(Fault::undefined("The scaled difference can't be worked out, because its scaling factor isn't positive in these data.")
                .help("That happens with few people, or a model that fits badly. Print each model, and compare their indices."));
        }
        test => test,
    };
    let method = match fuller.data().method {
        own if own.ordered => Method::Shifted(unscaled.max(0.0)),
        own if own.is_scaled() => Method::Scaled(unscaled.max(0.0)),
        _ => Method::Usual,
    };
    Ok(Comparison {
        family: Family::Confirmatory,
        models: simpler_first(candidates, |own| own.parameters),
        names: names(simpler, fuller),
        test: Test::ChiSquare(test),
        method,
        remark: remark(simpler.model(), fuller.model()),
        cases,
        level,
    })
}

pub fn item_response(both: [Given<Calibration>; 2], level: f64) -> Result<Comparison, Fault> {
    for own in &both {
        own.without_design("compare", "Print each model, and see in which the items' `rmsd` is lower.")?;
    }
    let ([a, b], called) =
        (both.each_ref().map(|own| &own.answers), called(both.each_ref().map(|own| &own.label)));
    let [one, other] =
        [a, b].map(|own| Vec::from_iter(own.kept.iter().map(|&place| own.items.names[place].clone())));
    must_share_rows([&a.items.cases, &b.items.cases], &called)?;
    must_share_items([&one, &other], &called)?;
    let matched = places(&one, &other);
    let differs =
        |&own: &usize| (0..a.items.cases.n()).any(|case| a.rank(own, case) != b.rank(matched[own], case));
    if let Some(own) = (0..one.len()).find(differs) {
        return Err(other_answers(&one[own]));
    }
    let candidate = |own: &Given<Calibration>| Candidate {
        label: own.label.clone(),
        parameters: own.fit.parameters.len(),
        log_likelihood: own.fit.log_likelihood,
        figures: vec![own.fit.log_likelihood],
        whole: own.whole(),
    };
    let (called, n) = (both.each_ref().map(candidate), a.items.cases.n());
    let both = simpler_first(both, |own| own.fit.parameters.len());
    let freed = both[1].freedom_beyond(&both[0]).map_err(|why| not_nested(why, &called, n))?;
    let models = both.each_ref().map(candidate);
    let [simpler, fuller] = &models;
    if simpler.parameters == fuller.parameters {
        return Err(equivalent().help(
            "For items that are right or wrong, compare `model=\"rasch\"` with `model=\"2pl\"`, and for ratings \
             `model=\"pcm\"` with `model=\"gpcm\"`.",
        ));
    }
    if let Some(own) = both.iter().find(|own| !own.fit.is_converged) {
        return Err(Fault::undefined(format!(
            "The search for the {} didn't settle, so its likelihood can't be compared.",
            own.model.name()
        ))
        .help("Print that fit to see what to do about it."));
    }
    // A prior can leave the likelihood of the fuller model a little lower.
    if 2.0 * (simpler.log_likelihood - fuller.log_likelihood) > SEARCH_ERROR && !both[1].has_guessing() {
        return Err(lower_peak());
    }
    let (chi2, df) = (
        likelihood_ratio(fuller.log_likelihood, simpler.log_likelihood),
        fuller.parameters - simpler.parameters,
    );
    Ok(Comparison {
        family: Family::ItemResponse,
        names: both.each_ref().map(|own| match (freed.contains(&Freedom::Groups), own.populations.len()) {
            (false, _) => text!("the {}", own.model.name()),
            (true, 1) => text!("the {} without groups", own.model.name()),
            (true, groups) => text!("the {} with {}", own.model.name(), counted(groups, "group")),
        }),
        models,
        test: Test::ChiSquare(Difference { chi2, df }),
        method: Method::Usual,
        remark: if let [only] = freed[..] { Some(only.finding()) } else { None },
        cases: both[1].answers.items.cases.clone(),
        level,
    })
}
