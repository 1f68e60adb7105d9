//! What `factors`, `omega` and `parallel_analysis` all ask of their items, and the cautions that they share.

use crate::diagnostic::limits::{FACTORED_ITEMS, FACTORS};
use crate::library::cautions::FEW_COMPLETE_ROWS;
use crate::library::cautions::stray_value::stray_score;
use crate::library::prelude::*;
use crate::library::refusals::must_square_each;
use crate::library::reliability::strays::Strays;
use crate::stats::covariance::Covariances;
use crate::stats::factors::correlations::{Correlations, Flaw};
use crate::stats::factors::fit::most_factors;
use crate::stats::factors::likelihood::Solution;
use crate::stats::factors::parallel;
use crate::stats::stopping::go_on;
use crate::stats::survey::SurveyMoments;

/// One factor has too many unknowns for fewer.
pub const FEWEST_ITEMS: usize = 3;
const MOST_NAMED: usize = 10;
/// Up to this many items, the draws of parallel analysis are quick.
const MOST_DRAWN: usize = 60;
/// The least loading that ties an item to a factor, by the usual rule of thumb.
pub const SALIENT: f64 = 0.3;
/// The RMSEA above which a fit is no longer reasonable (Browne and Cudeck, 1993).
pub const REASONABLE_RMSEA: f64 = 0.08;

pub fn named(items: &Items, places: &[usize]) -> Prose {
    Prose::some_of(places.iter().map(|&place| spoken(items.label_of(place))), MOST_NAMED)
}

/// Refuses `k` items, called `label`, if they are too few or too many.
pub fn must_be_enough(function: &str, label: &str, k: usize) -> Result<(), Fault> {
    match k {
        ..FEWEST_ITEMS => Err(Fault::undefined(format!(
            "`{function}` needs at least three items to tell what they share from what they don't, but \
             `{label}` has {k}."
        ))
        .help("For two items, use `r` or `alpha`.")),
        _ if k > FACTORED_ITEMS => Err(Fault::new(
            Code::Limit,
            format!("`{function}` takes at most {FACTORED_ITEMS} items, but `{label}` has {}.", count(k)),
        )),
        _ => Ok(()),
    }
}

/// The most factors that `factors` fits to `k` items.
pub fn most_allowed(k: usize) -> usize {
    most_factors(k).min(FACTORS)
}

/// The correlations of complete rows.
pub fn correlate(function: &str, items: &Items) -> Result<Correlations, Fault> {
    must_be_enough(function, &items.label, items.columns.len())?;
    factorable(function, items, &items.covariances())
}

/// As [`correlate`], from covariances that are at hand.
pub fn factorable(function: &str, items: &Items, matrix: &Covariances) -> Result<Correlations, Fault> {
    let in_code =
        |places: &[usize]| some_of(places.iter().map(|&place| code(&items.names[place])), MOST_NAMED);
    must_square_each(items, |place| matrix.pair(place, place).x)?;
    Correlations::of(matrix, &(0..matrix.k).collect::<Vec<_>>()).map_err(|flaw| match flaw {
        Flaw::TooFewRows => Fault::undefined(format!(
            "`{function}` needs more people than items, but `{}` has {} and {}.",
            items.label,
            counted(matrix.k, "item"),
            counted(items.cases.n(), "complete row")
        ))
        .help(match items.cases.left_out() > items.cases.n() {
            true => FEW_COMPLETE_ROWS,
            false => {
                "Use fewer items, or collect more answers. Factors are seldom stable with under 100 people."
            }
        }),
        Flaw::Constant(places) => Fault::undefined(format!(
            "{} has the same score on {}, so {} no correlations with other items.",
            crate::library::reliability::phrases::everyone(&items.cases),
            in_code(&places),
            agree(places.len(), "it has", "they have")
        ))
        .help(format!("Leave {} out of the list of items.", agree(places.len(), "it", "them"))),
        Flaw::OutOfRange(item) => Fault::undefined(format!(
            "The values of {} are too large or too small to be squared.",
            in_code(&[item])
        )),
        Flaw::Dependent { item, others } => {
            let (item, from) = (in_code(&[item]), in_code(&others));
            let seen = match others.len() {
                1 => format!("{item} correlates perfectly with {from}, as a copy or a recoding of it would"),
                _ => format!("{item} can be worked out from {from}, as their total or average could"),
            };
            Fault::undefined(format!("{seen}. `{function}` needs each item to add something of its own."))
                .help(format!("Leave {item} out of the list of items."))
        }
    })
}

/// A stray column or a stray value, for a result that has no figure to give without it.
pub fn strays(items: &Items, sds: &[f64], digits: Digits) -> Option<Caution> {
    let column = Strays::among(items, sds, digits);
    let column = column.map(|column| column.caution("items", "", f64::NAN, digits));
    column.or_else(|| stray_score(items, sds))
}

/// Whether the first `m` components are larger than chance would make them, as `parallel_analysis` judges that.
pub fn shows_factors(correlations: &Correlations, m: usize) -> bool {
    let (k, n, observed) = (correlations.k(), correlations.n, &correlations.eigenvalues[..m]);
    let random = if k <= MOST_DRAWN { parallel::by_chance(k, n, &go_on) } else { None };
    let random = random.unwrap_or_else(|| vec![parallel::chance_edge(k, n); m]);
    observed.iter().zip(random).all(|(&observed, random)| observed > random)
}

/// The sentence for items that may share nothing at all.
pub fn maybe_unrelated(correlations: &Correlations, digits: Digits) -> Option<String> {
    let p = correlations.sphericity().p();
    let test = if correlations.has_design() { "a test scaled for the design" } else { "Bartlett's test" };
    (p >= 0.05).then(|| {
        format!(
            "Chance alone could have given correlations like these ({test}, {}), so the items may \
             have no factor in common.",
            digits.p(p)
        )
    })
}

/// Refuses to score people from several plausible values.
pub fn must_have_one_version(design: Option<&SurveyMoments>) -> Result<(), Fault> {
    match design.is_some_and(|design| design.versions() > 1) {
        true => {
            Err(Fault::undefined("A model that is pooled over plausible values gives no person's score."))
        }
        false => Ok(()),
    }
}

/// `q1 and q2 correlate .61 where the model implies .35`, and the size of that gap.
pub fn worst_pair(
    items: &Items,
    correlations: &Correlations,
    solution: &Solution,
    digits: Digits,
) -> Option<(Prose, f64)> {
    let (i, j, implied) = solution.worst_pair(correlations)?;
    let observed = correlations.r[(i, j)];
    let [seen, expected] = [observed, implied].map(|r| digits.coefficient(r));
    let words = text!("{} correlate {seen} where the model implies {expected}", named(items, &[i, j]));
    Some((words, (observed - implied).abs()))
}

/// `remedy` is a whole sentence.
pub fn heywood(items: &Items, solution: &Solution, remedy: &Prose) -> Option<Caution> {
    let places = solution.heywood();
    (!places.is_empty()).then(|| Caution {
        code: "impossible_value",
        text: text!(
            "The fit leaves {} next to no error variance (a Heywood case), which is hardly believable, so \
             don't rely on these figures. {remedy}",
            named(items, &places)
        ),
    })
}

/// What an APA sentence or a caption adds, after a space, if there is a Heywood case.
pub fn improper(items: &Items, solution: &Solution) -> Prose {
    match &solution.heywood()[..] {
        [] => Prose::default(),
        places => text!(" The solution was improper, with a Heywood case for {}.", named(items, places)),
    }
}

/// Refuses the figures of a `search` that didn't settle, so that no field, group or resample passes them on.
pub fn must_have_settled(converged: bool, search: &str, items: &Items, remedy: &Prose) -> Result<(), Fault> {
    if converged {
        return Ok(());
    }
    let message =
        format!("The {search} for `{}` didn't converge, so it has no figures to trust.", items.label);
    Err(Fault::undefined(message).help(remedy.to_string()))
}

/// What to do when a fit of `m` factors fails, in whole sentences.
pub fn remedy(m: usize) -> Prose {
    match m {
        1 => {
            "The usual causes are too few people, items that share little, and two that are nearly the same."
                .into()
        }
        _ => text!(
            "The usual causes are too many factors, too few people and two items that are nearly the same. ⟦Try \
             `n={}`.⟧",
            m - 1
        ),
    }
}
