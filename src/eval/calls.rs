//! A call of a built-in: evaluates each argument in the way that its parameter asks for, and runs the form.

use std::sync::Arc;

use super::usage::Given;
use super::{Evaluated, Evaluator, NODE_WORK, budget, number};
use crate::check::typed::{Expr, Node};
use crate::library::frame::{Accepts, Argument, Shortcut, Site, Surroundings};
use crate::value::operators::Live;
use crate::value::{Outcome, Value, Weights};

/// The shortcut of a call and the data to give it, if it has one and all its other arguments are constants.
pub(super) fn shortcut_of<'a>(site: &Site, arguments: &'a [Option<Expr>]) -> Option<(Shortcut, &'a Expr)> {
    let (shortcut, (data, settings)) = (site.shortcut()?, arguments.split_first()?);
    let is_plain = site.weighing.is_none() && site.constants_admitted;
    (is_plain && settings.iter().flatten().all(|setting| setting.constant_cell().is_some()))
        .then_some((shortcut, data.as_ref()?))
}

impl<'a> Evaluator<'a> {
    pub(super) fn call(
        &mut self,
        site: &'a Site,
        arguments: &'a [Option<Expr>],
        call: &Expr,
        live: Live,
    ) -> Evaluated<Outcome> {
        if site.form.is_replicated {
            return self.replicated(site, arguments, call);
        }
        let (mut outcome, weights) = self.call_once(site, arguments, call, live)?;
        if weights.is_some_and(|weights| weights.versions > 0) && self.version.is_none() {
            outcome.notes.push("The picture shows the first of the plausible values.".into());
        }
        Ok(outcome)
    }

    /// The headline of `call` by its built-in's shortcut, since a round of a simulation has no use for the rest.
    #[inline]
    pub(super) fn headline_in_round(&mut self, call: &'a Expr) -> Evaluated<Option<f64>> {
        let Node::Call(site, arguments) = &call.node else { return Ok(None) };
        if !(self.is_in_round && self.is_simulating) {
            return Ok(None);
        }
        let Some((shortcut, data)) = shortcut_of(site, arguments) else { return Ok(None) };
        let (random, budget) = (self.random.clone(), self.budget);
        let mut numbers = self.value(data)?.cells().numbers();
        let all = numbers.len();
        if numbers.iter().fold(false, |any, number| any | number.is_nan()) {
            Arc::make_mut(&mut numbers).retain(|number| !number.is_nan());
        }
        let headline = if numbers.is_empty() { f64::NAN } else { shortcut(&numbers) };
        if headline.is_finite() {
            self.cost.work += NODE_WORK + all as f64;
            self.note_incomplete(call, all - numbers.len());
            return Ok(Some(headline));
        }
        // The ordinary call must draw the same numbers.
        (self.random, self.budget) = (random, budget);
        Ok(None)
    }

    /// Also gives the weights of the call's rows, if they have any.
    #[inline]
    pub(super) fn call_once(
        &mut self,
        site: &'a Site,
        arguments: &'a [Option<Expr>],
        call: &Expr,
        live: Live,
    ) -> Evaluated<(Outcome, Option<Arc<Weights>>)> {
        self.go_on(site.span)?;
        let start = self.usages.len();
        let live = if site.form.keeps_rows_apart() { live } else { Live::ALL };
        let accepts = |place: usize| site.form.parameters[place].spec.accepts;
        let mut given = Vec::with_capacity(arguments.len());
        let (mut deferred, mut rounds) = (None, 0);
        for (place, argument) in arguments.iter().enumerate() {
            let value = match (argument, accepts(place)) {
                (Some(argument), Accepts::Repeated | Accepts::Resampled) => {
                    deferred.replace((place, argument)).and(None)
                }
                (Some(times), Accepts::Rounds) => {
                    let times = self.operand(times, live)?;
                    rounds = site.admit(place, &times, live).map(|()| number(&times).round() as usize)?;
                    Some(times)
                }
                (Some(argument), Accepts::Anything) => {
                    let Outcome { value, report, .. } = self.outcome(argument, live)?;
                    given.push(site.given(place, value).map(|given| Argument { report, ..given }));
                    continue;
                }
                // The rounds of a simulation meet their constants again and again.
                (Some(Expr { node: Node::Constant(Value::Single(cell)), .. }), _) => {
                    given.push(site.given(place, Value::Single(cell.unshared())));
                    continue;
                }
                (Some(argument), _) => Some(self.operand(argument, live)?),
                (None, _) => None,
            };
            // A random draw costs what it gives, however much it has to draw from.
            if let Some(value) =
                value.as_ref().filter(|value| value.rows().is_some() && !site.form.is_random())
            {
                self.cost.work += budget::values_beyond(0, value) as f64;
            }
            given.push(value.and_then(|value| site.given(place, value)));
        }
        if let Some((place, argument)) = deferred {
            let outer = std::mem::replace(&mut self.is_simulating, true);
            let value = match &argument.node {
                Node::Resample(over, design) => self.resample(over, *design, rounds, site.span),
                _ => self.repeat(argument, rounds, site.span),
            };
            self.is_simulating = outer;
            given[place] = site.given(place, value?);
        }
        let data =
            (self.is_watching() && call.ty.rows().is_none()).then(|| Given::of(site, &given)).flatten();
        let all_weights = self.weights_for(site, &given)?;
        let weighted = all_weights
            .iter()
            .zip(&given)
            .find_map(|(weights, argument)| weights.clone().zip(argument.as_ref()));
        let weights = weighted.map(|(weights, argument)| {
            self.note_weights(site, &weights, argument.value.rows().cloned());
            weights
        });
        let around = Surroundings {
            random: &mut self.random,
            progress: self.progress,
            is_in_round: self.is_in_round,
            weights: &all_weights,
            version: self.version.unwrap_or(0),
            exclusions: &self.state.exclusions,
        };
        let outcome = site.run(given, around, live)?;
        data.into_iter().for_each(|data| self.record_usage(data, call, outcome.left_out, start));
        Ok((outcome, weights))
    }
}
