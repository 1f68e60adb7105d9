//! How a built-in that iterates shows its progress, and hears that it should stop.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Accepts, Argument, Param, Spec, Surroundings};
use crate::diagnostic::Fault;
use crate::host::Progress;

/// A hidden parameter.
#[derive(Clone)]
pub struct RunProgress {
    progress: Arc<Progress>,
    /// In one round or group of many, those are the progress.
    is_in_round: bool,
}

impl RunProgress {
    /// Runs `work`, which calls its argument before each of at most `steps` steps, and gives `None` if that breaks.
    pub fn over<T>(
        &self,
        name: &str,
        steps: usize,
        work: impl FnOnce(&(dyn Fn() -> ControlFlow<()> + Sync)) -> Option<T>,
    ) -> Result<T, Fault> {
        let task = (!self.is_in_round).then(|| self.progress.begin_at_most(name, steps as u64));
        let before_step = || {
            if task.is_some() {
                self.progress.advance(1);
            }
            if self.progress.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        work(&before_step).ok_or_else(Fault::stopped)
    }
}

impl Param for RunProgress {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::RunProgress);

    fn take(_: Argument) -> Result<Self, Fault> {
        unreachable!("no argument is bound to a hidden parameter")
    }

    fn absent(around: &mut Surroundings) -> Option<Self> {
        Some(Self { progress: around.progress.clone(), is_in_round: around.is_in_round })
    }
}
