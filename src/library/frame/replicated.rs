//! How a form for a design gives its statistic, which the evaluator then computes under other weights.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use super::{Accepts, Argument, Categorised, Output, Param, Spec, Surroundings, settled_outcome};
use crate::data::Cases;
use crate::diagnostic::Fault;
use crate::stats::survey::{Pooled, Statistic};
use crate::value::{CallTypes, Declaration, Outcome, Type, Value, hidden_record};

/// A `T` that is made from estimates with their errors. The body gives [`replicated`] or [`replicated_all`].
pub struct Replicated<T>(PhantomData<T>);

/// A statistic and its cases. One without cases of its own has those of the statistics in its arguments.
pub struct Part {
    pub cases: Option<Arc<Cases>>,
    pub statistic: Statistic,
}

/// What has become of a [`Part`].
#[derive(Clone)]
pub struct Surveyed {
    pub pooled: Pooled,
    /// They are for the headline. With plausible values they are those of the first, with the mean n of all.
    pub cases: Arc<Cases>,
}

type Finish<R> = Box<dyn FnOnce(Vec<Surveyed>) -> Result<R, Fault> + Send>;

pub struct Unfinished<R> {
    pub parts: Vec<Part>,
    pub finish: Finish<R>,
    pub(super) categorised: Option<Categorised<R>>,
}

/// The body runs once for each plausible value, and only the first one's `finish` is called. So `finish` may keep
/// names and settings from the body, but must take every figure from what it is given.
pub fn replicated<R>(
    cases: &Arc<Cases>,
    statistic: Statistic,
    finish: impl FnOnce(Surveyed) -> Result<R, Fault> + Send + 'static,
) -> Unfinished<R> {
    replicated_all(vec![Part { cases: Some(cases.clone()), statistic }], |mut found| finish(found.remove(0)))
}

/// As [`replicated`], for statistics that each have cases of their own.
pub fn replicated_all<R>(
    parts: Vec<Part>,
    finish: impl FnOnce(Vec<Surveyed>) -> Result<R, Fault> + Send + 'static,
) -> Unfinished<R> {
    Unfinished { parts, finish: Box::new(finish), categorised: None }
}

impl<T: Output<Rust: 'static>> Output for Replicated<T> {
    type Rust = Unfinished<T::Rust>;
    const NAME: &'static str = T::NAME;
    const DECLARATION: Option<&'static Declaration> = T::DECLARATION;
    const IS_REPLICATED: bool = true;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        T::ty(call)
    }

    fn outcome(unfinished: Self::Rust) -> Result<Outcome, Fault> {
        let unfinished = unfinished.then(settled_outcome::<T>);
        Ok(Value::Record(Arc::new(Waiting(Mutex::new(Some(unfinished))))).into())
    }
}

impl<R: 'static> Unfinished<R> {
    fn then(self, outcome: fn(R) -> Result<Outcome, Fault>) -> Unfinished<Outcome> {
        let Self { parts, finish, categorised } = self;
        let categorised = categorised.map(|Categorised { seen, build }| Categorised {
            seen,
            build: Box::new(move |categories| Ok(build(categories)?.then(outcome))),
        });
        Unfinished { parts, finish: Box::new(move |found| outcome(finish(found)?)), categorised }
    }
}

/// It travels to the evaluator as a result, though no script ever holds or prints one.
struct Waiting(Mutex<Option<Unfinished<Outcome>>>);

impl Unfinished<Outcome> {
    /// From what a replicated form has given.
    pub fn of(outcome: &Outcome) -> Self {
        let Value::Record(record) = &outcome.value else { unreachable!("a replicated form gives a result") };
        record
            .downcast::<Waiting>()
            .0
            .lock()
            .ok()
            .and_then(|mut it| it.take())
            .expect("it is taken only once")
    }
}

hidden_record!(Waiting, WAITING = "Waiting");

/// A hidden parameter: which plausible value is being worked with, from 0.
pub struct PlausibleVersion;

impl Param for PlausibleVersion {
    type Rust = usize;
    const SPEC: Spec = Spec::of(Accepts::Version);

    fn take(_: Argument) -> Result<usize, Fault> {
        unreachable!("no argument is bound to a hidden parameter")
    }

    fn absent(around: &mut Surroundings) -> Option<usize> {
        Some(around.version)
    }
}
